package lzma

import (
	"io"
	"math"
)

// The decoder is subpy's own because the library's holds output back until its dictionary is full.

const (
	maxPositions = 1 << 4
	literalNodes = 0x300
	endMarker    = math.MaxUint32 // as a distance
)

// A history stands for the kinds of the last few symbols. Below afterMatch, the last was a literal.
type history uint8

const afterMatch history = 7

const histories = 12

func (h history) withLiteral() history {
	return [histories]history{0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 4, 5}[h]
}
func (h history) withMatch() history   { return h.choose(7, 10) }
func (h history) withRepeat() history  { return h.choose(8, 11) }
func (h history) withOneByte() history { return h.choose(9, 11) }

func (h history) choose(ifLiteral, ifMatch history) history {
	if h < afterMatch {
		return ifLiteral
	}
	return ifMatch
}

type lengthModel struct {
	isNotShort, isLong probability
	short, middle      [maxPositions][8]probability
	long               [256]probability
}

// A model is what the decoder has learnt of a stream, apart from its literals.
type model struct {
	history   history
	distances [4]uint32 // the latest first

	isMatch, isLongRepeat                        [histories][maxPositions]probability
	isRepeat, isNotLatest, isNotSecond, isFourth [histories]probability
	matchLength, repeatLength                    lengthModel

	slots        [4][64]probability
	nearDistance [115]probability
	lowBits      [16]probability
}

// A decoder turns LZMA symbols into bytes.
type decoder struct {
	rangeDecoder
	model
	dictionary dictionary
	literals   []probability
	lc, lp, pb uint32
	owed       int // of the last match
}

func newDecoder(in *input, f *filter) (*decoder, error) {
	if uint64(f.capacity())+coderStateSize > in.memoryLimit {
		return nil, errMemory
	}
	return &decoder{rangeDecoder: rangeDecoder{in: in}, dictionary: dictionary{capacity: f.capacity()}}, nil
}

func (d *decoder) reset(lc, lp, pb uint32) {
	d.model, d.lc, d.lp, d.pb = model{}, lc, lp, pb
	d.literals = append(d.literals[:0], make([]probability, literalNodes<<(lc+lp))...)
}

// read decodes into p, and gives io.EOF for an end marker. It never waits for input while it has output.
func (d *decoder) read(p []byte) (int, error) {
	size, err := d.dictionary.makeRoom(d.in, len(p))
	start, end := d.dictionary.next, d.dictionary.next+size
	d.borrow()
	for err == nil && d.dictionary.next < end {
		if d.owed > 0 {
			n := min(d.owed, end-d.dictionary.next)
			d.dictionary.repeat(d.distances[0], n)
			d.owed -= n
		} else if d.dictionary.next > start && d.mayWait() {
			break
		} else {
			err = d.readSymbol()
		}
	}
	if d.settle(); d.isCut {
		return 0, errCorrupt
	}
	return copy(p, d.dictionary.ring[start:d.dictionary.next]), err
}

func (d *decoder) readSymbol() error {
	h, position := d.history, d.dictionary.total&(1<<d.pb-1)
	switch {
	case d.bit(&d.isMatch[h][position]) == 0:
		d.dictionary.put(d.readLiteral())
		d.history = h.withLiteral()
		return nil
	case d.bit(&d.isRepeat[h]) == 0:
		d.history, d.owed = h.withMatch(), d.readLength(&d.matchLength, position)
		d.distances = [4]uint32{d.readDistance(d.owed), d.distances[0], d.distances[1], d.distances[2]}
	case d.bit(&d.isNotLatest[h]) == 1:
		rank := 1 + d.bit(&d.isNotSecond[h])
		if rank > 1 {
			rank += d.bit(&d.isFourth[h])
		}
		for ; rank > 0; rank-- {
			d.distances[rank], d.distances[rank-1] = d.distances[rank-1], d.distances[rank]
		}
		d.history, d.owed = h.withRepeat(), d.readLength(&d.repeatLength, position)
	case d.bit(&d.isLongRepeat[h][position]) == 1:
		d.history, d.owed = h.withRepeat(), d.readLength(&d.repeatLength, position)
	default:
		d.history, d.owed = h.withOneByte(), 1
	}
	switch {
	case d.distances[0] == endMarker:
		return io.EOF
	case !d.dictionary.holds(d.distances[0]):
		return errCorrupt
	}
	return nil
}

func (d *decoder) readLiteral() byte {
	var last byte
	if d.dictionary.total > 0 {
		last = d.dictionary.at(0)
	}
	context := uint32(d.dictionary.total)&(1<<d.lp-1)<<d.lc + uint32(last)>>(8-d.lc)
	nodes, node := d.literals[context*literalNodes:][:literalNodes], uint32(1)
	if d.history >= afterMatch { // the byte that would have continued the match is a guide, until a bit differs
		for guide, agrees := d.dictionary.at(d.distances[0]), true; agrees && node < 0x100; guide <<= 1 {
			expected := uint32(guide >> 7)
			bit := d.bit(&nodes[(1+expected)<<8+node])
			node, agrees = node<<1|bit, bit == expected
		}
	}
	for node < 0x100 {
		node = node<<1 | d.bit(&nodes[node])
	}
	return byte(node)
}

func (d *decoder) readLength(m *lengthModel, position uint64) int {
	switch {
	case d.bit(&m.isNotShort) == 0:
		return 2 + int(d.tree(m.short[position][:]))
	case d.bit(&m.isLong) == 0:
		return 10 + int(d.tree(m.middle[position][:]))
	}
	return 18 + int(d.tree(m.long[:]))
}

// readDistance reads a slot, which gives the size and the top two bits of a distance, and then its other bits.
func (d *decoder) readDistance(length int) uint32 {
	const firstFarSlot, modelledBits = 14, 4
	slot := d.tree(d.slots[min(length-2, len(d.slots)-1)][:])
	if slot < 4 {
		return slot
	}
	bits := slot/2 - 1
	distance := (2 | slot&1) << bits
	if slot < firstFarSlot {
		return distance + d.reversedTree(d.nearDistance[distance-slot:], bits)
	}
	distance += d.evenBits(bits-modelledBits) << modelledBits
	return distance + d.reversedTree(d.lowBits[:], modelledBits)
}
