package lzma

import "encoding/binary"

// A probability is the chance, out of 2048, that a bit is 0. It is stored
// less one half, so that the zero value is what a stream starts with.
type probability int16

const (
	probabilityBits = 11
	oneHalf         = 1 << (probabilityBits - 1)
	adaptationBits  = 5
	narrowestRange  = 1 << 24

	// longestSymbol is the most input that one symbol can take.
	longestSymbol = 21
)

// A rangeDecoder reads bits. It takes a byte only when the next bit depends on it.
type rangeDecoder struct {
	in          *input
	arrived     []byte // borrowed from the source, between borrow and settle
	used        int
	width, code uint32
	isCut       bool // the input ended, and zeros stood in for it
}

func (r *rangeDecoder) start() error {
	first, err := r.in.take(5)
	if err != nil || first[0] != 0 {
		return errCorrupt
	}
	r.width, r.code = 1<<32-1, binary.BigEndian.Uint32(first[1:])
	return nil
}

func (r *rangeDecoder) borrow() { r.arrived = r.in.source.Arrived() }

func (r *rangeDecoder) settle() {
	r.in.source.Skip(r.used)
	r.in.count += uint64(r.used)
	r.arrived, r.used = nil, 0
}

// mayWait reports whether the next symbol could need input that has not arrived.
func (r *rangeDecoder) mayWait() bool { return len(r.arrived)-r.used < longestSymbol }

// widen takes the next byte, and waits for it if need be.
func (r *rangeDecoder) widen() {
	var next byte
	if r.used < len(r.arrived) {
		next = r.arrived[r.used]
		r.used++
	} else {
		r.settle()
		var err error
		next, err = r.in.source.ReadByte()
		r.in.count++
		r.isCut = err != nil
		r.borrow()
	}
	r.width, r.code = r.width<<8, r.code<<8|uint32(next)
}

// isAtEnd reports whether an encoder could have stopped here.
func (r *rangeDecoder) isAtEnd() bool {
	r.borrow()
	defer r.settle()
	if r.width < narrowestRange {
		r.widen()
	}
	return r.code == 0 && !r.isCut
}

func (r *rangeDecoder) bit(p *probability) uint32 {
	if r.width < narrowestRange {
		r.widen()
	}
	chance := uint32(*p + oneHalf)
	bound := r.width >> probabilityBits * chance
	if r.code < bound {
		r.width = bound
		*p += probability((2*oneHalf - chance) >> adaptationBits)
		return 0
	}
	r.width, r.code = r.width-bound, r.code-bound
	*p -= probability(chance >> adaptationBits)
	return 1
}

// tree reads a number from the highest bit down, each under a probability that those before it choose.
func (r *rangeDecoder) tree(nodes []probability) uint32 {
	node := uint32(1)
	for node < uint32(len(nodes)) {
		node = node<<1 | r.bit(&nodes[node])
	}
	return node - uint32(len(nodes))
}

// reversedTree is tree from the lowest bit up.
func (r *rangeDecoder) reversedTree(nodes []probability, bits uint32) (number uint32) {
	node := uint32(1)
	for i := range bits {
		bit := r.bit(&nodes[node])
		node, number = node<<1|bit, number|bit<<i
	}
	return number
}

// evenBits reads bits that are as likely 0 as 1.
func (r *rangeDecoder) evenBits(bits uint32) (number uint32) {
	for range bits {
		if r.width < narrowestRange {
			r.widen()
		}
		if r.width, number = r.width>>1, number<<1; r.code >= r.width {
			r.code, number = r.code-r.width, number|1
		}
	}
	return number
}
