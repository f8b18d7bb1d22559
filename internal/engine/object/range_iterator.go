package object

import "math"

// RangeIterator steps through a range whose items fit in 64 bits.
//
//py:type range_iterator iterator
type RangeIterator struct {
	Header
	Next, Step, Remaining int64 // Next may have wrapped around once nothing remains
}

// longRangeIterator steps through any other range. Its fields are exact ints.
//
//py:type longrange_iterator iterator
type longRangeIterator struct {
	Header
	next, step, remaining Value
}

//py:slot Iter
func (r *Range) iter(t *Thread) Value {
	if r.isSmall() {
		return (&RangeIterator{t.Header(RangeIteratorType), r.start.SmallInt(), r.step.SmallInt(), r.length.SmallInt()}).Value()
	}
	return (&longRangeIterator{t.Header(longRangeIteratorType), r.start, r.step, r.length}).Value()
}

//py:method __reversed__()
func (r *Range) reversed(t *Thread) (Value, error) {
	if step, length := r.step.SmallInt(), r.length.SmallInt(); r.isSmall() && step != math.MinInt64 {
		return (&RangeIterator{t.Header(RangeIteratorType), r.start.SmallInt() + (length-1)*step, -step, length}).Value(), nil
	}
	end, err := t.advance(r.start, r.step, r.length)
	if err != nil {
		return Null, err
	}
	last, err := intSub(t, end, r.step)
	return (&longRangeIterator{t.Header(longRangeIteratorType), last, intNeg(t, r.step), r.length}).Value(), err
}

//py:slot Next
func (it *RangeIterator) nextItem() Value {
	if it.Remaining <= 0 {
		return Null
	}
	item := Int(it.Next)
	it.Next += it.Step
	it.Remaining--
	return item
}

//py:method __length_hint__()
func (it *RangeIterator) lengthHint() int64 { return it.Remaining }

//py:method __reduce__()
func (it *RangeIterator) reduce(t *Thread) (Value, error) {
	return t.reduceRangeIterator(Int(it.Next), Int(it.Step), Int(it.Remaining))
}

//py:method __setstate__(index, /)
func (it *RangeIterator) setState(index int64) {
	index = min(max(index, 0), it.Remaining)
	it.Next += index * it.Step
	it.Remaining -= index
}

func (t *Thread) reduceRangeIterator(next, step, remaining Value) (Value, error) {
	stop, err := t.advance(next, step, remaining)
	if err != nil {
		return Null, err
	}
	if !stop.IsSmallInt() && next.IsSmallInt() && remaining != Int(0) {
		// Stopping just past the last item, rather than a whole step past it, may stay within 64 bits.
		if stop, err = intSub(t, stop, step); err == nil {
			stop, err = intAdd(t, stop, Int(step.IntSign()))
		}
		if err != nil {
			return Null, err
		}
	}
	return t.ReduceToBuiltin(names.iter, (&Range{t.Header(RangeType), next, stop, step, remaining}).Value(), None)
}

//py:slot Next
func (it *longRangeIterator) nextItem(t *Thread) (Value, error) {
	if it.remaining == Int(0) {
		return Null, nil
	}
	item := it.next
	return item, it.skip(t, Int(1))
}

func (it *longRangeIterator) skip(t *Thread, count Value) error {
	next, err := t.advance(it.next, it.step, count)
	if err != nil {
		return err
	}
	remaining, err := intSub(t, it.remaining, count)
	if err == nil {
		it.next, it.remaining = next, remaining
	}
	return err
}

//py:method __length_hint__()
func (it *longRangeIterator) lengthHint() Value { return it.remaining }

//py:method __reduce__()
func (it *longRangeIterator) reduce(t *Thread) (Value, error) {
	return t.reduceRangeIterator(it.next, it.step, it.remaining)
}

//py:method __setstate__(index, /)
func (it *longRangeIterator) setState(t *Thread, index Value) error {
	switch {
	case !index.Is(IntType):
		return t.TypeErrorf("state must be an int, not %s", index.TypeName())
	case index.IntSign() < 0:
		return nil
	case CompareInts(index, it.remaining) > 0:
		index = it.remaining
	}
	return it.skip(t, index)
}
