package inflate

// The kinds of block.
const (
	storedBlock = iota
	fixedBlock
	dynamicBlock
)

const (
	endOfBlock    = 256
	usedLiterals  = 286
	usedDistances = 30
)

// lengthOrder is the order in which a header gives the code for the lengths of the other two.
var lengthOrder = [...]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

// A header is the description of a block's codes, as far as it has been read.
type header struct {
	literals, distances, lengthCodes int
	lengths                          [maxLiterals + maxDistances]uint8
	read                             int
}

func (d *Decoder) startBlock() error {
	if d.isLast {
		d.state = ended
		return nil
	}
	if !d.has(3) {
		return ErrNeedInput
	}
	switch d.isLast = d.take(1) == 1; d.take(2) {
	case storedBlock:
		d.take(d.count % 8)
		d.state = inStoredLength
	case fixedBlock:
		d.useFixedCodes()
		d.state = inSymbols
	case dynamicBlock:
		d.state = inCounts
	default:
		return Error("invalid block type")
	}
	return nil
}

func (d *Decoder) useFixedCodes() {
	if d.hasFixedCodes {
		return
	}
	lengths, symbol := d.header.lengths[:], 0
	for _, run := range [...]struct {
		end    int
		length uint8
	}{{144, 8}, {256, 9}, {280, 7}, {maxLiterals, 8}, {maxLiterals + maxDistances, 5}} {
		for ; symbol < run.end; symbol++ {
			lengths[symbol] = run.length
		}
	}
	d.hasFixedCodes = d.literals.build(lengths[:maxLiterals], false) && d.distances.build(lengths[maxLiterals:], false)
}

func (d *Decoder) readStoredLength() error {
	if !d.has(32) {
		return ErrNeedInput
	}
	if d.owed = d.take(16); d.owed != d.take(16)^0xffff {
		return Error("invalid stored block lengths")
	}
	d.state = inStored
	return nil
}

func (d *Decoder) copyStored() error {
	d.returnBytes()
	n := copy(d.window[d.end:min(d.stop, d.end+d.owed)], d.input[d.used:])
	d.used, d.end, d.owed = d.used+n, d.end+n, d.owed-n
	switch {
	case d.owed == 0:
		d.state = betweenBlocks
		return nil
	case d.used == len(d.input):
		return ErrNeedInput
	}
	return errFull
}

func (d *Decoder) readCounts() error {
	if !d.has(14) {
		return ErrNeedInput
	}
	d.header = header{literals: 257 + d.take(5), distances: 1 + d.take(5), lengthCodes: 4 + d.take(4)}
	if d.header.literals > usedLiterals || d.header.distances > usedDistances {
		return Error("too many length or distance symbols")
	}
	d.state, d.hasFixedCodes = inLengthCode, false
	return nil
}

// readLengthCode reads the code in which the others are described, and keeps it in d.literals.
func (d *Decoder) readLengthCode() error {
	h := &d.header
	for ; h.read < h.lengthCodes; h.read++ {
		if !d.has(3) {
			return ErrNeedInput
		}
		h.lengths[lengthOrder[h.read]] = uint8(d.take(3))
	}
	if !d.literals.build(h.lengths[:len(lengthOrder)], false) {
		return Error("invalid code lengths set")
	}
	d.state, h.read = inLengths, 0
	return nil
}

func (d *Decoder) readLengths() error {
	h := &d.header
	for h.read < h.literals+h.distances {
		if err := d.readLengthRun(); err != nil {
			return err
		}
	}
	switch {
	case h.lengths[endOfBlock] == 0:
		return Error("invalid code -- missing end-of-block")
	case !d.literals.build(h.lengths[:h.literals], true):
		return Error("invalid literal/lengths set")
	case !d.distances.build(h.lengths[h.literals:h.read], true):
		return Error("invalid distances set")
	}
	d.state = inSymbols
	return nil
}

func (d *Decoder) readLengthRun() error {
	const repeatLast, fewZeros, manyZeros = 16, 17, 18
	d.fill()
	h := &d.header
	symbol, size := d.literals.decode(d.bits)
	length, least, extra := uint8(0), 3, uint(2)
	switch symbol {
	case repeatLast:
		length = h.lengths[max(h.read-1, 0)]
	case fewZeros:
		extra = 3
	case manyZeros:
		least, extra = 11, 7
	default:
		length, least, extra = uint8(symbol), 1, 0
	}
	if size+extra > d.count {
		return ErrNeedInput
	}
	d.take(size)
	end := h.read + least + d.take(extra)
	if end > h.literals+h.distances || symbol == repeatLast && h.read == 0 {
		return Error("invalid bit length repeat")
	}
	for ; h.read < end; h.read++ {
		h.lengths[h.read] = length
	}
	return nil
}
