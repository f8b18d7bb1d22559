package decnum

import (
	"math/big"
	"math/bits"
)

// A double is an integer of 128 bits. The 28 digits of the usual precision fit in one, with room to
// divide, and package big takes several times as long over so few words.
type double struct{ high, low uint64 }

// doubles returns n and m, if both fit.
func doubles(n, m natural) (x, y double, ok bool) {
	x, xFits := n.double()
	y, yFits := m.double()
	return x, y, xFits && yFits
}

func (n natural) double() (double, bool) {
	if bits.UintSize != 64 {
		return double{}, false
	}
	if n.large == nil {
		return double{low: n.small}, true
	}
	words := n.large.Bits()
	return double{uint64(words[1]), uint64(words[0])}, len(words) == 2
}

func (x double) natural() natural {
	if x.high == 0 {
		return word(x.low)
	}
	both := &struct {
		big.Int
		words [2]big.Word
	}{words: [2]big.Word{big.Word(x.low), big.Word(x.high)}}
	return natural{large: both.SetBits(both.words[:])}
}

func (x double) plus(y double) (sum double, fits bool) {
	low, carry := bits.Add64(x.low, y.low, 0)
	high, carry := bits.Add64(x.high, y.high, carry)
	return double{high, low}, carry == 0
}

func (x double) minus(y double) double {
	low, borrow := bits.Sub64(x.low, y.low, 0)
	return double{x.high - y.high - borrow, low}
}

func (x double) times(y double) (product double, fits bool) {
	if y.high != 0 {
		x, y = y, x
	}
	carried, low := bits.Mul64(x.low, y.low)
	excess, high := bits.Mul64(x.high, y.low)
	high, carry := bits.Add64(high, carried, 0)
	return double{high, low}, y.high|excess|carry == 0
}

func (x double) quoRem(divisor uint64) (q double, r uint64) {
	q.high = x.high / divisor
	q.low, r = bits.Div64(x.high%divisor, x.low, divisor)
	return q, r
}
