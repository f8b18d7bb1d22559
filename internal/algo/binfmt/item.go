// Package binfmt describes how struct, array and memoryview lay scalars out in memory, and reads
// and writes them. "Native" means the little-endian LP64 machines that subpy runs on.
package binfmt

import (
	"encoding/binary"
	"math"

	"github.com/subpy/subpy/internal/algo/libm"
)

// A Kind is what an item holds.
type Kind uint8

// The kinds of item, with their format codes.
const (
	Padding  Kind = iota // x
	Signed               // b h i l q n
	Unsigned             // B H I L Q N P
	Bool                 // ?
	Float                // e f d
	Complex              // F D
	Char                 // c
	String               // s
	Pascal               // p
)

// An Item is the format of one scalar. Its methods take a slice that starts with the scalar.
type Item struct {
	Code      byte
	Kind      Kind
	BigEndian bool
	Size      int
}

// Native returns the item that a format code stands for in native size and order.
func Native(code byte) (Item, bool) {
	it := Item{Code: code}
	switch code {
	case 'b', 'h', 'i', 'l', 'q', 'n':
		it.Kind = Signed
	case 'B', 'H', 'I', 'L', 'Q', 'N', 'P':
		it.Kind = Unsigned
	case '?':
		it.Kind = Bool
	case 'e', 'f', 'd':
		it.Kind = Float
	case 'F', 'D':
		it.Kind = Complex
	case 'c':
		it.Kind = Char
	case 's':
		it.Kind = String
	case 'p':
		it.Kind = Pascal
	case 'x':
		it.Kind = Padding
	default:
		return Item{}, false
	}
	switch code {
	case 'h', 'H', 'e':
		it.Size = 2
	case 'i', 'I', 'f':
		it.Size = 4
	case 'l', 'L', 'q', 'Q', 'n', 'N', 'P', 'd', 'F':
		it.Size = 8
	case 'D':
		it.Size = 16
	default:
		it.Size = 1
	}
	return it, true
}

// standard returns the item that a format code stands for after one of = < > !.
func standard(code byte, bigEndian bool) (Item, bool) {
	it, ok := Native(code)
	switch code {
	case 'n', 'N', 'P':
		return Item{}, false
	case 'l', 'L':
		it.Size = 4
	}
	it.BigEndian = bigEndian
	return it, ok
}

func (it Item) alignment() int {
	if it.Kind == Complex {
		return it.Size / 2
	}
	return it.Size
}

// Range returns the least and greatest values of an integer item.
func (it Item) Range() (least int64, greatest uint64) {
	spare := 64 - 8*it.Size
	if it.Kind == Signed {
		return math.MinInt64 >> spare, math.MaxInt64 >> spare
	}
	return 0, math.MaxUint64 >> spare
}

// Holds reports whether n is in the range of an integer item.
func (it Item) Holds(n int64) bool {
	least, greatest := it.Range()
	return n >= least && (n < 0 || uint64(n) <= greatest)
}

// Uint reads an unsigned integer.
func (it Item) Uint(b []byte) uint64 {
	switch {
	case it.Size == 1:
		return uint64(b[0])
	case it.Size == 2 && it.BigEndian:
		return uint64(binary.BigEndian.Uint16(b))
	case it.Size == 2:
		return uint64(binary.LittleEndian.Uint16(b))
	case it.Size == 4 && it.BigEndian:
		return uint64(binary.BigEndian.Uint32(b))
	case it.Size == 4:
		return uint64(binary.LittleEndian.Uint32(b))
	case it.BigEndian:
		return binary.BigEndian.Uint64(b)
	}
	return binary.LittleEndian.Uint64(b)
}

// Int reads a signed integer.
func (it Item) Int(b []byte) int64 {
	spare := 64 - 8*it.Size
	return int64(it.Uint(b)<<spare) >> spare
}

// PutUint writes the low bits of n, which serves for signed integers too.
func (it Item) PutUint(b []byte, n uint64) {
	switch {
	case it.Size == 1:
		b[0] = byte(n)
	case it.Size == 2 && it.BigEndian:
		binary.BigEndian.PutUint16(b, uint16(n))
	case it.Size == 2:
		binary.LittleEndian.PutUint16(b, uint16(n))
	case it.Size == 4 && it.BigEndian:
		binary.BigEndian.PutUint32(b, uint32(n))
	case it.Size == 4:
		binary.LittleEndian.PutUint32(b, uint32(n))
	case it.BigEndian:
		binary.BigEndian.PutUint64(b, n)
	default:
		binary.LittleEndian.PutUint64(b, n)
	}
}

// Float reads a floating-point number.
func (it Item) Float(b []byte) float64 {
	switch bits := it.Uint(b); it.Size {
	case 2:
		return libm.FromHalf(uint16(bits))
	case 4:
		return widen(uint32(bits))
	default:
		return math.Float64frombits(bits)
	}
}

// PutFloat writes a floating-point number, and reports false if it overflowed to infinity.
func (it Item) PutFloat(b []byte, f float64) bool {
	switch it.Size {
	case 2:
		bits, ok := libm.ToHalf(f)
		it.PutUint(b, uint64(bits))
		return ok
	case 4:
		it.PutUint(b, uint64(narrow(f)))
		return math.IsInf(f, 0) || !math.IsInf(float64(float32(f)), 0)
	}
	it.PutUint(b, math.Float64bits(f))
	return true
}

// The processor's conversions make a signalling NaN quiet, so NaNs are converted by their bits.
const (
	payloadShift = 52 - 23
	payload32    = 1<<23 - 1
	quietBit32   = 1 << 22
)

func widen(bits uint32) float64 {
	f := float64(math.Float32frombits(bits))
	if math.IsNaN(f) {
		return math.Float64frombits(uint64(bits>>31)<<63 | 0x7FF<<52 | uint64(bits&payload32)<<payloadShift)
	}
	return f
}

func narrow(f float64) uint32 {
	if !math.IsNaN(f) {
		return math.Float32bits(float32(f))
	}
	bits := math.Float64bits(f)
	payload := uint32(bits>>payloadShift) & payload32
	if payload == 0 {
		payload = quietBit32
	}
	return uint32(bits>>63)<<31 | 0xFF<<23 | payload
}

// Complex reads a complex number.
func (it Item) Complex(b []byte) complex128 {
	it.Size /= 2
	return complex(it.Float(b), it.Float(b[it.Size:]))
}

// PutComplex writes a complex number.
func (it Item) PutComplex(b []byte, z complex128) {
	it.Size /= 2
	it.PutFloat(b, real(z))
	it.PutFloat(b[it.Size:], imag(z))
}

// Bytes returns the part of b that a Char, String or Pascal item holds.
func (it Item) Bytes(b []byte) []byte {
	if it.Kind == Pascal && it.Size > 0 {
		return b[1:min(1+int(b[0]), it.Size)]
	}
	return b[:it.Size]
}

// PutBytes writes as much of s as fits in a Char, String or Pascal item, and pads it with zeros.
func (it Item) PutBytes(b []byte, s []byte) {
	b = b[:it.Size]
	if it.Kind == Pascal && it.Size > 0 {
		b[0] = byte(min(len(s), it.Size-1, math.MaxUint8))
		b = b[1:]
	}
	clear(b[copy(b, s):])
}
