package object

import (
	"math/big"

	"github.com/subpy/subpy/internal/algo/arith"
)

// Range is a range object. All its fields are exact ints.
//
//py:type range sequence
//py:doc The integers from start up to, but not including, stop, step apart.
type Range struct {
	Header
	start  Value `py:"start"`
	stop   Value `py:"stop"`
	step   Value `py:"step"`
	length Value
}

//py:new range(*args)
func rangeNew(t *Thread, _ *Type, args []Value) (*Range, error) {
	bounds := [3]Value{Int(0), Int(0), Int(1)}
	given := bounds[:]
	switch {
	case len(args) == 0:
		return nil, t.TypeErrorf("range expected at least 1 argument, got 0")
	case len(args) > len(bounds):
		return nil, t.TypeErrorf("range expected at most 3 arguments, got %d", len(args))
	case len(args) == 1:
		given = bounds[1:]
	}
	for i, arg := range args {
		if given[i] = arg; !arg.IsSmallInt() {
			var err error
			if given[i], err = t.Index(arg); err != nil {
				return nil, err
			}
		}
	}
	if bounds[2] == Int(0) {
		return nil, t.ValueErrorf("range() arg 3 must not be zero")
	}
	return t.newRange(bounds[0], bounds[1], bounds[2])
}

func (t *Thread) newRange(start, stop, step Value) (*Range, error) {
	r := &Range{t.Header(RangeType), start, stop, step, Int(0)}
	switch {
	case CompareInts(stop, start) != step.IntSign():
	case start.IsSmallInt() && stop.IsSmallInt() && step.IsSmallInt():
		distance := uint64(max(start.SmallInt(), stop.SmallInt()) - min(start.SmallInt(), stop.SmallInt()))
		r.length = t.Uint((distance-1)/arith.Abs(step.SmallInt()) + 1)
	default:
		// Flooring the negated quotient rounds it up.
		negated, _, err := arith.BigDivMod(new(big.Int).Sub(start.Big(), stop.Big()), step.Big(), t.Poll)
		if err != nil {
			return nil, err
		}
		r.length = t.BigInt(new(big.Int).Neg(negated))
	}
	return r, nil
}

// isSmall reports whether 64 bits hold every field, and so every item.
func (r *Range) isSmall() bool {
	return r.start.IsSmallInt() && r.stop.IsSmallInt() && r.step.IsSmallInt() && r.length.IsSmallInt()
}

// advance returns the int that is count steps from start.
func (t *Thread) advance(start, step, count Value) (Value, error) {
	distance, err := intMul(t, step, count)
	if err != nil {
		return Null, err
	}
	return intAdd(t, start, distance)
}

//py:slot Len
func (r *Range) size(t *Thread) (int, error) { return t.ToInt(r.length) }

//py:slot Bool
func (r *Range) truth() bool { return r.length != Int(0) }

//py:slot Repr
func (r *Range) repr(t *Thread) (string, error) {
	if r.step == Int(1) {
		return t.Sprintf("range(%s, %s)", r.start, r.stop)
	}
	return t.Sprintf("range(%s, %s, %s)", r.start, r.stop, r.step)
}

//py:slot GetItem
func (r *Range) getItem(t *Thread, key Value) (Value, error) {
	if slice, ok := AsSlice(key); ok {
		return r.slice(t, slice)
	}
	if !key.HasIndex() {
		return Null, t.TypeErrorf("range indices must be integers or slices, not %s", key.TypeName())
	}
	i, err := t.Index(key)
	if err == nil && i.IntSign() < 0 {
		i, err = intAdd(t, i, r.length)
	}
	switch {
	case err != nil:
		return Null, err
	case i.IntSign() < 0 || CompareInts(i, r.length) >= 0:
		return Null, t.Errorf(IndexError, "range object index out of range")
	}
	return t.advance(r.start, r.step, i)
}

func (r *Range) slice(t *Thread, slice *Slice) (Value, error) {
	first, last, stride, err := r.indices(t, slice)
	if err != nil {
		return Null, err
	}
	start, err := t.advance(r.start, r.step, first)
	if err != nil {
		return Null, err
	}
	stop, err := t.advance(r.start, r.step, last)
	if err != nil {
		return Null, err
	}
	step, err := intMul(t, r.step, stride)
	if err != nil {
		return Null, err
	}
	part, err := t.newRange(start, stop, step)
	if err != nil {
		return Null, err
	}
	return part.Value(), nil
}

// indices is slice.indices(len(r)).
func (r *Range) indices(t *Thread, slice *Slice) (first, last, stride Value, err error) {
	if r.length.IsSmallInt() && slice.Step.IsNone() {
		bounds, err := slice.Bounds(t)
		if err != nil {
			return Null, Null, Null, err
		}
		span := bounds.Span(int(r.length.SmallInt()))
		return Int(span.Start), Int(span.Stop), Int(1), nil
	}
	start, stop, step, err := slice.BigIndices(t, r.length.Big())
	if err != nil {
		return Null, Null, Null, err
	}
	return t.BigInt(start), t.BigInt(stop), t.BigInt(step), nil
}

// locate returns the position of an int, or null.
func (r *Range) locate(t *Thread, n Value) (Value, error) {
	direction := r.step.IntSign()
	if CompareInts(n, r.start) == -direction || CompareInts(r.stop, n) != direction {
		return Null, nil
	}
	distance, err := intSub(t, n, r.start)
	if err != nil {
		return Null, err
	}
	if remainder, err := intMod(t, distance, r.step); err != nil || remainder != Int(0) {
		return Null, err
	}
	return intFloorDiv(t, distance, r.step)
}

// search returns the position of the first item that equals v, or null, and the number of such
// items. Unless all is set, it stops at the first.
func (r *Range) search(t *Thread, v Value, all bool) (position Value, count int, err error) {
	if v.Is(IntType) || v.IsBool() {
		if position, err = r.locate(t, v); !position.IsNull() {
			count = 1
		}
		return position, count, err
	}
	i := 0
	for item, err := range t.Items(r.Value()) {
		equal := false
		if err == nil {
			equal, err = t.Equal(item, v)
		}
		if err != nil {
			return Null, 0, err
		}
		if equal {
			if position, count = position.Or(Int(i)), count+1; !all {
				break
			}
		}
		i++
	}
	return position, count, nil
}

//py:slot Contains
func (r *Range) contains(t *Thread, v Value) (bool, error) {
	_, count, err := r.search(t, v, false)
	return count > 0, err
}

//py:method count(object, /)
//py:doc Return the number of items that equal object.
func (r *Range) count(t *Thread, v Value) (int, error) {
	_, count, err := r.search(t, v, true)
	return count, err
}

//py:method index(object, /)
//py:doc Return the position of the item that equals object.
func (r *Range) index(t *Thread, v Value) (Value, error) {
	switch position, count, err := r.search(t, v, false); {
	case err != nil || count > 0:
		return position, err
	case v.Is(IntType) || v.IsBool():
		return Null, t.ValueErrorf("range.index(x): x not in range")
	}
	return Null, t.ValueErrorf("sequence.index(x): x not in sequence")
}

// key returns a tuple that is equal for ranges of the same items.
func (r *Range) key(t *Thread) Value {
	switch r.length {
	case Int(0):
		return t.Pack(r.length, None, None)
	case Int(1):
		return t.Pack(r.length, r.start, None)
	}
	return t.Pack(r.length, r.start, r.step)
}

//py:slot Hash
func (r *Range) hash(t *Thread) (int64, error) { return t.Hash(r.key(t)) }

//py:slot Compare
func (r *Range) compare(t *Thread, other Value, op CompareOp) (Value, error) {
	right, ok := AsRange(other)
	if !ok || !op.IsEquality() {
		return NotImplemented, nil
	}
	return t.RichCompare(op, r.key(t), right.key(t))
}

//py:method __reduce__()
func (r *Range) reduce(t *Thread) Value {
	return t.Pack(RangeType.Value(), t.Pack(r.start, r.stop, r.step))
}
