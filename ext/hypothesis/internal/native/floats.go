package native

import (
	"encoding/binary"
	"math"

	"github.com/subpy/subpy/internal/algo/binfmt"
	"github.com/subpy/subpy/internal/engine/object"
)

// A format is one of IEEE 754's binary formats.
type format struct {
	item           binfmt.Item
	smallestNormal float64
}

func formatOf(t *object.Thread, width int) (format, error) {
	item := binfmt.Item{Kind: binfmt.Float, Size: width / 8}
	switch width {
	case 16:
		return format{item, 0x1p-14}, nil
	case 32:
		return format{item, 0x1p-126}, nil
	case 64:
		return format{item, 0x1p-1022}, nil
	}
	return format{}, t.Errorf(object.ValueError, "invalid width %d", width)
}

func (f format) signBit() uint64 { return 1 << (8*f.item.Size - 1) }

func (f format) encode(t *object.Thread, x float64) (uint64, error) {
	var b [8]byte
	if !f.item.PutFloat(b[:], x) {
		return 0, t.Errorf(object.OverflowError, "float too large to pack")
	}
	return binary.LittleEndian.Uint64(b[:]), nil
}

func (f format) decode(bits uint64) float64 {
	var b [8]byte
	binary.LittleEndian.PutUint64(b[:], bits)
	return f.item.Float(b[:])
}

// rank numbers the floats in their order: 0.0 is 0, and -0.0 is -1.
func (f format) rank(t *object.Thread, x float64) (int64, error) {
	bits, err := f.encode(t, x)
	if bits&f.signBit() != 0 {
		return ^int64(bits &^ f.signBit()), err
	}
	return int64(bits), err
}

func (f format) ofRank(rank int64) float64 {
	if rank < 0 {
		return f.decode(uint64(^rank) | f.signBit())
	}
	return f.decode(uint64(rank))
}

//py:function floats.float_of(x, width)
func floatOf(t *object.Thread, x float64, width int) (float64, error) {
	f, err := formatOf(t, width)
	if err != nil {
		return 0, err
	}
	bits, err := f.encode(t, x)
	return f.decode(bits), err
}

//py:function floats.is_negative(x)
func isNegative(x float64) bool { return math.Signbit(x) }

//py:function floats.count_between_floats(x, y, width=64)
func countBetween(t *object.Thread, x, y float64, width int) (object.Value, error) {
	f, err := formatOf(t, width)
	if err != nil {
		return object.Null, err
	}
	low, err := f.rank(t, x)
	if err != nil {
		return object.Null, err
	}
	high, err := f.rank(t, y)
	if err != nil {
		return object.Null, err
	}
	if math.IsNaN(x) || math.IsNaN(y) || x > y || low > high {
		return object.Null, t.Errorf(object.ValueError, "x must be at most y")
	}
	return t.Uint(uint64(high) - uint64(low) + 1), nil
}

//py:function floats.float_to_int(value, width=64)
func floatToInt(t *object.Thread, value float64, width int) (object.Value, error) {
	f, err := formatOf(t, width)
	if err != nil {
		return object.Null, err
	}
	bits, err := f.encode(t, value)
	return t.Uint(bits), err
}

//py:function floats.int_to_float(value, width=64)
func intToFloat(t *object.Thread, value object.Value, width int) (float64, error) {
	bits, err := t.ToBig(value)
	if err != nil {
		return 0, err
	}
	f, err := formatOf(t, width)
	switch {
	case err != nil:
		return 0, err
	case bits.Sign() < 0:
		return 0, t.Errorf(object.OverflowError, "can't convert negative int to unsigned")
	case bits.BitLen() > width:
		return 0, t.Errorf(object.OverflowError, "int too big to convert")
	}
	return f.decode(bits.Uint64()), nil
}

//py:function floats.next_up(value, width=64)
func nextUp(t *object.Thread, value float64, width int) (float64, error) {
	return nextUpNormal(t, value, width, true)
}

//py:function floats.next_down(value, width=64)
func nextDown(t *object.Thread, value float64, width int) (float64, error) {
	return nextDownNormal(t, value, width, true)
}

//py:function floats.next_down_normal(value, width, *, allow_subnormal)
func nextDownNormal(t *object.Thread, value float64, width int, allowSubnormal bool) (float64, error) {
	next, err := nextUpNormal(t, -value, width, allowSubnormal)
	return -next, err
}

//py:function floats.next_up_normal(value, width, *, allow_subnormal)
func nextUpNormal(t *object.Thread, value float64, width int, allowSubnormal bool) (float64, error) {
	if math.IsNaN(value) || math.IsInf(value, 1) {
		return value, nil
	}
	f, err := formatOf(t, width)
	if err != nil {
		return 0, err
	}
	rank, err := f.rank(t, value)
	switch next := f.ofRank(rank + 1); {
	case allowSubnormal || next == 0 || math.Abs(next) >= f.smallestNormal:
		return next, err
	case next < 0:
		return math.Copysign(0, -1), err
	}
	return f.smallestNormal, err
}

//py:function floats.width_smallest_normals(width)
func smallestNormal(t *object.Thread, width int) (float64, error) {
	f, err := formatOf(t, width)
	return f.smallestNormal, err
}
