// Package inflate decompresses DEFLATE streams (RFC 1951) that arrive in pieces. Unlike Go's readers, it gives
// every byte that the input so far determines, can be copied at any point, and names damage in zlib's words.
package inflate

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"unsafe"
)

const (
	windowSize = 32 << 10
	// stepSize bounds the input that one step uses, and the output that it makes.
	stepSize = 96 << 10
	// longestSymbol is the bits of a length and a distance, each with its extra bits.
	longestSymbol = 15 + 5 + 15 + 13
)

var (
	// ErrNeedInput means that all of the input is used.
	ErrNeedInput = errors.New("more input is needed")
	errFull      = errors.New("there is no room for more output")
)

// An Error says how a stream is damaged.
type Error string

func (e Error) Error() string { return string(e) }

type state uint8

const (
	betweenBlocks state = iota
	inStoredLength
	inStored
	inCounts
	inLengthCode
	inLengths
	inSymbols
	ended
)

// A Decoder is one stream. It takes each symbol whole or not at all, so it can stop wherever the input does.
type Decoder struct {
	state                 state
	isLast, hasFixedCodes bool
	header                header
	literals, distances   code

	input []byte // only during a step
	used  int
	bits  uint64 // read from the input, and not yet taken
	count uint

	window    []byte // the output so far, or at least its last windowSize bytes, up to end
	end, stop int
	isFull    bool
	// What is decoded but not yet written: owed bytes from distance back, or with a distance of 0, one literal.
	owed, distance int
	literal        byte
}

// New returns a decoder for a stream that may refer to a dictionary.
func New(dictionary []byte) *Decoder {
	window := slices.Clone(dictionary[max(0, len(dictionary)-windowSize):])
	return &Decoder{window: window, end: len(window)}
}

// Clone returns a decoder in the same state.
func (d *Decoder) Clone() *Decoder {
	twin := *d
	twin.window = slices.Clone(d.window[max(0, d.end-windowSize):d.end])
	twin.end = len(twin.window)
	return &twin
}

// Size is the memory that d holds.
func (d *Decoder) Size() int { return int(unsafe.Sizeof(*d)) + cap(d.window) }

// HasOutput reports whether the last step left bytes that it had decoded, or could have.
func (d *Decoder) HasOutput() bool { return d.isFull }

// Step does a bounded amount of work. It returns up to limit bytes of output, which are valid until the next step, and
// the count of input bytes used. The error is io.EOF at the end of the stream, ErrNeedInput, or an [Error].
func (d *Decoder) Step(input []byte, limit int) (output []byte, used int, err error) {
	d.input, d.used = input[:min(len(input), stepSize)], 0
	d.makeRoom(min(limit, 4*len(d.input)+1024))
	start := d.end
	d.stop = start + min(limit, len(d.window)-start)
	for err == nil {
		err = d.advance()
	}
	if err != ErrNeedInput {
		d.returnBytes()
	}
	if d.isFull = err == errFull; d.isFull || err == ErrNeedInput && len(d.input) < len(input) {
		err = nil
	}
	d.input = nil
	return d.window[start:d.end], d.used, err
}

// makeRoom grows the window as the stream proves long, and then slides it.
func (d *Decoder) makeRoom(size int) {
	const largest = windowSize + stepSize
	switch {
	case len(d.window)-d.end >= min(size, windowSize):
	case len(d.window) < largest:
		grown := make([]byte, min(max(d.end+size, 2*len(d.window)), largest))
		copy(grown, d.window[:d.end])
		d.window = grown
	default:
		d.end = copy(d.window, d.window[d.end-windowSize:d.end])
	}
}

func (d *Decoder) advance() error {
	switch d.state {
	case betweenBlocks:
		return d.startBlock()
	case inStoredLength:
		return d.readStoredLength()
	case inStored:
		return d.copyStored()
	case inCounts:
		return d.readCounts()
	case inLengthCode:
		return d.readLengthCode()
	case inLengths:
		return d.readLengths()
	case inSymbols:
		return d.readSymbols()
	}
	return io.EOF
}

// fill reads ahead, far enough for any symbol unless the input ends first.
func (d *Decoder) fill() {
	if rest := d.input[d.used:]; len(rest) >= 8 {
		n := (63 - d.count) / 8
		d.bits |= binary.LittleEndian.Uint64(rest) & (1<<(8*n) - 1) << d.count
		d.used, d.count = d.used+int(n), d.count+8*n
		return
	}
	for ; d.count < longestSymbol && d.used < len(d.input); d.used++ {
		d.bits, d.count = d.bits|uint64(d.input[d.used])<<d.count, d.count+8
	}
}

// returnBytes undoes the reading ahead, which may have passed the end of the stream.
func (d *Decoder) returnBytes() {
	n := min(int(d.count/8), d.used)
	d.used, d.count = d.used-n, d.count-8*uint(n)
	d.bits &= 1<<d.count - 1
}

func (d *Decoder) has(count uint) bool {
	d.fill()
	return d.count >= count
}

func (d *Decoder) take(count uint) int {
	value := int(d.bits & (1<<count - 1))
	d.bits, d.count = d.bits>>count, d.count-count
	return value
}

// readSymbols decodes one symbol past the room for output, so that a stream that fits exactly is seen to end.
func (d *Decoder) readSymbols() error {
	for {
		if d.owed > 0 && !d.pay() {
			return errFull
		}
		if d.count < longestSymbol {
			d.fill()
		}
		symbol, size := d.literals.decode(d.bits)
		switch {
		case size > d.count:
			return ErrNeedInput
		case symbol < endOfBlock && d.end < d.stop:
			d.take(size)
			d.window[d.end] = byte(symbol)
			d.end++
		case symbol < endOfBlock:
			d.take(size)
			d.owed, d.distance, d.literal = 1, 0, byte(symbol)
		case symbol == endOfBlock:
			d.take(size)
			d.state = betweenBlocks
			return nil
		case symbol >= usedLiterals:
			return Error("invalid literal/length code")
		default:
			if err := d.readMatch(symbol-endOfBlock-1, size); err != nil {
				return err
			}
		}
	}
}

// readMatch reads a length and a distance, of which the first size bits gave the length's symbol (RFC 1951, 3.2.5).
func (d *Decoder) readMatch(symbol, size uint) error {
	const shortest, longest, longestsSymbol = 3, 258, 28
	length := shortest + symbol
	if symbol == longestsSymbol {
		length = longest
	} else if symbol >= 8 {
		extra := symbol/4 - 1
		length, size = shortest+(4+symbol%4)<<extra+uint(d.bits>>size)&(1<<extra-1), size+extra
	}
	distance, more := d.distances.decode(d.bits >> size)
	if size += more; distance >= usedDistances && size <= d.count {
		return Error("invalid distance code")
	} else if distance >= 4 {
		extra := distance/2 - 1
		distance, size = (2+distance%2)<<extra+uint(d.bits>>size)&(1<<extra-1), size+extra
	}
	switch {
	case size > d.count:
		return ErrNeedInput
	case int(distance) >= d.end:
		return Error("invalid distance too far back")
	}
	d.take(size)
	d.owed, d.distance = int(length), int(distance)+1
	return nil
}

// pay writes what is owed, and reports whether all of it fitted.
func (d *Decoder) pay() bool {
	end := min(d.end+d.owed, d.stop)
	d.owed -= end - d.end
	if d.distance == 0 && d.end < end {
		d.window[d.end] = d.literal
		d.end++
	}
	for from := d.end - d.distance; d.end < end; { // a match may repeat itself
		d.end += copy(d.window[d.end:end], d.window[from:d.end])
	}
	return d.owed == 0
}
