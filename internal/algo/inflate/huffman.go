package inflate

import "math/bits"

const (
	longestCode = 15
	quickBits   = 10

	maxLiterals  = 288
	maxDistances = 32
	// noSymbol is what bits that are no code stand for.
	noSymbol = maxLiterals
)

// A code is a canonical Huffman code (RFC 1951, 3.2.2).
type code struct {
	quick   [1 << quickBits]uint16 // by the next bits of input: a symbol times 16 plus its length, or 0 if that is longer
	counts  [longestCode + 1]uint16
	symbols [maxLiterals]uint16 // in the order of their codes
}

// build makes the code that gives the symbols these lengths. It reports whether every sequence of bits starts
// with exactly one code word. If isSparse, a code of no word, or of one word of one bit, passes too.
func (c *code) build(lengths []uint8, isSparse bool) bool {
	c.quick, c.counts = [1 << quickBits]uint16{}, [longestCode + 1]uint16{}
	for _, length := range lengths {
		c.counts[length]++
	}
	var word, index [longestCode + 2]int
	free := 1
	for length := 1; length <= longestCode; length++ {
		count := int(c.counts[length])
		if free = 2*free - count; free < 0 {
			return false
		}
		word[length+1], index[length+1] = (word[length]+count)<<1, index[length]+count
	}
	if used := index[longestCode+1]; free > 0 && (!isSparse || used != int(c.counts[1])) {
		return false
	}
	for symbol, length := range lengths {
		if length == 0 {
			continue
		}
		c.symbols[index[length]] = uint16(symbol)
		if length <= quickBits {
			for i := int(bits.Reverse16(uint16(word[length])) >> (16 - length)); i < len(c.quick); i += 1 << length {
				c.quick[i] = uint16(symbol)<<4 | uint16(length)
			}
		}
		word[length]++
		index[length]++
	}
	return true
}

// decode returns the symbol that input starts with, and the length of its code word. If
// that is more than the bits that have arrived, the symbol means nothing.
func (c *code) decode(input uint64) (symbol, length uint) {
	entry := c.quick[input%(1<<quickBits)]
	if entry == 0 {
		entry = c.search(input)
	}
	return uint(entry >> 4), uint(entry & 15)
}

func (c *code) search(input uint64) (entry uint16) {
	word, first, index := 0, 0, 0
	for length := uint16(1); length <= longestCode; length++ {
		word, input = word<<1|int(input&1), input>>1
		count := int(c.counts[length])
		if word-first < count {
			return c.symbols[index+word-first]<<4 | length
		}
		first, index = (first+count)<<1, index+count
	}
	return noSymbol<<4 | 1 // only a sparse code has gaps, and one bit leads into them
}
