package object

import (
	"cmp"
	"strings"
)

// This file holds what lists and tuples have in common. Functions that run Python code take a
// pointer to the items, since that code may resize a list.

// itemIndex converts the key of a subscription. kind names the sequence in the error.
func (t *Thread) itemIndex(key Value, kind string) (int, error) {
	switch {
	case key.IsSmallInt():
		return int(key.SmallInt()), nil
	case !key.HasIndex():
		return 0, t.TypeErrorf("%s indices must be integers or slices, not %s", kind, key.TypeName())
	}
	return t.ToSize(key, IndexError)
}

// WrapIndex applies an index, which may count from the end, to a length, and reports whether it is in range.
func WrapIndex(i, length int) (int, bool) {
	if i < 0 {
		i += length
	}
	return i, uint(i) < uint(length)
}

// ClampIndex applies a bound, which may count from the end, to a length.
func ClampIndex(i, length int) int {
	if i < 0 {
		return max(i+length, 0)
	}
	return min(i, length)
}

// SearchBound is the start or stop argument of a sequence's index method.
type SearchBound int

// ToSearchBound converts a bound that, unlike those of a slice, may not be None.
func ToSearchBound(t *Thread, v Value) (SearchBound, error) {
	if !v.HasIndex() {
		return 0, t.TypeErrorf("slice indices must be integers or have an __index__ method")
	}
	i, err := t.ToSize(v, nil)
	return SearchBound(i), err
}

// copySpan fills dst with the items that span selects.
func copySpan(dst, items []Value, span Span) {
	if span.Step == 1 {
		copy(dst, items[span.Start:])
		return
	}
	for i := range dst {
		dst[i] = items[span.Start+i*span.Step]
	}
}

// reserveRepeat returns the length of count copies of n items, if there is room for them.
func (t *Thread) reserveRepeat(n, count int) (int, error) {
	if n == 0 {
		return 0, nil
	}
	if count > MaxSize/n {
		return 0, t.NoMemory()
	}
	return n * count, t.ReserveItems(n*count, ValueSize)
}

// fillRepeating fills dst with copies of items.
func (t *Thread) fillRepeating(dst, items []Value) error {
	const maxBlock = 1 << 16
	if len(items) == 1 && len(dst) <= maxBlock {
		for i, item := 0, items[0]; i < len(dst); i++ {
			dst[i] = item
		}
		return nil
	}
	block := copy(dst, items)
	for filled := block; filled < len(dst); {
		filled += copy(dst[filled:], dst[:block])
		if block < maxBlock {
			block = filled
		}
		if err := t.Poll(); err != nil {
			return err
		}
	}
	return nil
}

// findItem returns the position of the first item from start to stop that equals want, or -1.
func (t *Thread) findItem(items *[]Value, want Value, start, stop int) (int, error) {
	for i := start; i < stop && i < len(*items); i++ {
		if equal, err := t.Equal((*items)[i], want); equal || err != nil {
			return i, err
		}
		if err := t.Poll(); err != nil {
			return -1, err
		}
	}
	return -1, nil
}

// indexOfItem is the index method of the sequence that kind names.
func (t *Thread) indexOfItem(items *[]Value, want Value, start, stop SearchBound, kind string) (int, error) {
	if stop < 0 {
		stop += SearchBound(len(*items))
	}
	i, err := t.findItem(items, want, ClampIndex(int(start), len(*items)), int(stop))
	if i < 0 && err == nil {
		return 0, t.ValueErrorf("%s.index(x): x not in %s", kind, kind)
	}
	return i, err
}

func (t *Thread) containsItem(items *[]Value, want Value) (bool, error) {
	i, err := t.findItem(items, want, 0, unbounded)
	return i >= 0, err
}

func (t *Thread) countItems(items *[]Value, want Value) (count int, err error) {
	for i := 0; ; i++ {
		if i, err = t.findItem(items, want, i, unbounded); i < 0 || err != nil {
			return count, err
		}
		count++
	}
}

// pollStride is how many trivial steps a loop takes between polls.
const pollStride = 1024

// compareItems compares two sequences lexicographically.
func (t *Thread) compareItems(a, b *[]Value, op CompareOp) (Value, error) {
	for i := 0; i < len(*a) && i < len(*b); i++ {
		if x, y := (*a)[i], (*b)[i]; x == y && i%pollStride != pollStride-1 {
			continue
		} else if x.IsSmallInt() && y.IsSmallInt() && x != y {
			return Bool(op.Holds(cmp.Compare(x.SmallInt(), y.SmallInt()))), nil
		}
		equal, err := t.Equal((*a)[i], (*b)[i])
		if err == nil {
			err = t.Poll()
		}
		switch {
		case err != nil:
			return Null, err
		case equal, i >= len(*a), i >= len(*b):
		case op.IsEquality():
			return Bool(op == OpNe), nil
		default:
			return t.RichCompare(op, (*a)[i], (*b)[i])
		}
	}
	return Bool(op.Holds(cmp.Compare(len(*a), len(*b)))), nil
}

// ReprWriter builds the repr of a container, keeping it within the limits on size.
// After a failure it does nothing, and Finish reports the error.
type ReprWriter struct {
	t    *Thread
	text strings.Builder
	err  error
}

// NewReprWriter returns a writer that starts with some text.
func (t *Thread) NewReprWriter(opening string) *ReprWriter {
	w := &ReprWriter{t: t}
	w.text.WriteString(opening)
	return w
}

// Write adds some text and then repr(v). It reports whether all is still well.
func (w *ReprWriter) Write(before string, v Value) bool {
	if w.err != nil {
		return false
	}
	mark := w.t.Hold(v)
	text, err := w.t.ReprText(v)
	w.t.Release(mark)
	if size := w.text.Len() + len(before) + len(text); err == nil && size > w.text.Cap() {
		err = w.t.ReserveItems(size, 1)
	}
	w.text.WriteString(before)
	w.text.WriteString(text)
	w.err = err
	return err == nil
}

// WriteAll adds the reprs of items, with commas between them.
func (w *ReprWriter) WriteAll(items *[]Value) {
	for i, comma := 0, ""; i < len(*items) && w.Write(comma, (*items)[i]); i++ {
		comma = ", "
	}
}

// Finish adds the closing text and returns the str.
func (w *ReprWriter) Finish(closing string) (Value, error) {
	if w.err != nil {
		return Null, w.err
	}
	w.text.WriteString(closing)
	return w.t.Text(w.text.String()), nil
}

// reprItems describes a sequence, which may contain itself.
func (t *Thread) reprItems(self Value, items *[]Value, opening, closing string) (Value, error) {
	if !t.EnterRepr(self) {
		return t.Text(opening + "..." + closing[len(closing)-1:]), nil
	}
	defer t.LeaveRepr()
	w := t.NewReprWriter(opening)
	w.WriteAll(items)
	return w.Finish(closing)
}
