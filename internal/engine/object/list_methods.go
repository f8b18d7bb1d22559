package object

import "slices"

//py:new list(*args, **kwargs)
func listNew(t *Thread, cls *Type, _ Args) *List { return New[List](t, cls) }

//py:init list(iterable=(), /)
func (l *List) init(t *Thread, iterable Value) error {
	l.Clear()
	return l.Extend(t, iterable)
}

//py:slot Repr
func (l *List) repr(t *Thread) (Value, error) { return t.reprItems(l.Value(), &l.Items, "[", "]") }

//py:slot Compare
func (l *List) compare(t *Thread, other Value, op CompareOp) (Value, error) {
	right, ok := AsList(other)
	switch {
	case !ok:
		return NotImplemented, nil
	case op.IsEquality() && len(l.Items) != len(right.Items):
		return Bool(op == OpNe), nil
	}
	return t.compareItems(&l.Items, &right.Items, op)
}

//py:slot Len
func (l *List) length() int { return len(l.Items) }

//py:slot Contains
func (l *List) contains(t *Thread, item Value) (bool, error) { return t.containsItem(&l.Items, item) }

//py:slot GetItem
func (l *List) getItem(t *Thread, key Value) (Value, error) {
	if key.Is(SliceType) {
		bounds, err := Unchecked[Slice](key).Bounds(t)
		if err != nil {
			return Null, err
		}
		return l.Slice(t, bounds.Span(len(l.Items))).Value(), nil
	}
	i, err := t.itemIndex(key, "list")
	if err != nil {
		return Null, err
	}
	if i, ok := WrapIndex(i, len(l.Items)); ok {
		return l.Items[i], nil
	}
	return Null, t.Errorf(IndexError, "list index out of range")
}

// Slice returns a new list of the items that span selects.
func (l *List) Slice(t *Thread, span Span) *List {
	result := t.MakeList(span.Count)
	copySpan(result.Items, l.Items, span)
	return result
}

func (l *List) assignedIndex(t *Thread, key Value) (int, error) {
	i, err := t.itemIndex(key, "list")
	i, ok := WrapIndex(i, len(l.Items))
	if err == nil && !ok {
		err = t.Errorf(IndexError, "list assignment index out of range")
	}
	return i, err
}

//py:slot SetItem
func (l *List) setItem(t *Thread, key, value Value) error {
	if key.Is(SliceType) {
		return l.setSlice(t, Unchecked[Slice](key), value)
	}
	i, err := l.assignedIndex(t, key)
	if err == nil {
		l.Items[i] = value
	}
	return err
}

func (l *List) setSlice(t *Thread, slice *Slice, iterable Value) error {
	bounds, err := slice.Bounds(t)
	if err != nil {
		return err
	}
	items, ok := iterable.ExactItems()
	switch {
	case iterable == l.Value():
		items = slices.Clone(l.Items)
	case !iterable.IsIterable():
		return t.TypeErrorf("must assign iterable to extended slice")
	case !ok:
		collected, err := t.ListOf(iterable)
		if err != nil {
			return err
		}
		items = collected.Items
	}
	span := bounds.Span(len(l.Items))
	if span.Step == 1 {
		return l.replace(t, span.Start, span.Count, items)
	}
	if len(items) != span.Count {
		return t.ValueErrorf("attempt to assign sequence of size %d to extended slice of size %d", len(items), span.Count)
	}
	for i, item := range items {
		l.Items[span.Start+i*span.Step] = item
	}
	return nil
}

// replace puts items, which are not the list's own, in place of the count at start.
func (l *List) replace(t *Thread, start, count int, items []Value) error {
	if extra := len(items) - count; len(l.Items)+extra > cap(l.Items) {
		if err := l.grow(t, extra); err != nil {
			return err
		}
	}
	l.Items = slices.Replace(l.Items, start, start+count, items...)
	l.shrink(t)
	return nil
}

//py:slot DelItem
func (l *List) delItem(t *Thread, key Value) error {
	if !key.Is(SliceType) {
		i, err := l.assignedIndex(t, key)
		if err == nil {
			l.delete(t, i, 1)
		}
		return err
	}
	bounds, err := Unchecked[Slice](key).Bounds(t)
	if err == nil {
		l.deleteSpan(t, bounds.Span(len(l.Items)))
	}
	return err
}

func (l *List) deleteSpan(t *Thread, span Span) {
	if span.Count == 0 {
		return
	}
	if span.Step < 0 {
		span.Start, span.Step = span.Start+(span.Count-1)*span.Step, -span.Step
	}
	// Closing the gaps gathers the unwanted places just after the survivors among them.
	end := span.Start
	for i := 1; i < span.Count && span.Step > 1; i++ {
		gap := span.Start + i*span.Step
		end += copy(l.Items[end:], l.Items[gap-span.Step+1:gap])
	}
	l.delete(t, end, span.Count)
}

// delete removes count items, moving the shorter side so that a list makes a tolerable queue.
func (l *List) delete(t *Thread, start, count int) {
	if start < len(l.Items)-start-count && len(l.Items) > 32 {
		copy(l.Items[count:], l.Items[:start])
		clear(l.Items[:count])
		l.Items, l.skipped = l.Items[count:], l.skipped+count
	} else {
		l.Items = slices.Delete(l.Items, start, start+count)
	}
	l.shrink(t)
}

func (l *List) shrink(t *Thread) {
	if places := l.skipped + cap(l.Items); places > 256 && len(l.Items) < places/8 {
		l.resize(t, l.capacityFor(t, 0))
	}
}

//py:slot Concat
func (l *List) concat(t *Thread, other Value) (Value, error) {
	right, ok := AsList(other)
	if !ok {
		return Null, t.TypeErrorf(`can only concatenate list (not "%s") to list`, other.TypeName())
	}
	if err := t.ReserveItems(len(l.Items)+len(right.Items), ValueSize); err != nil {
		return Null, err
	}
	result := t.MakeList(len(l.Items) + len(right.Items))
	copy(result.Items[copy(result.Items, l.Items):], right.Items)
	return result.Value(), nil
}

//py:slot InPlaceConcat
func (l *List) concatInPlace(t *Thread, other Value) (Value, error) {
	return l.Value(), l.extend(t, other)
}

//py:slot Repeat
func (l *List) repeat(t *Thread, count int) (Value, error) {
	n, err := t.reserveRepeat(len(l.Items), count)
	if err != nil {
		return Null, err
	}
	result := t.MakeList(n)
	return valueUnless(result.Value(), t.fillRepeating(result.Items, l.Items))
}

//py:slot InPlaceRepeat
func (l *List) repeatInPlace(t *Thread, count int) (Value, error) {
	repeated, err := l.repeat(t, count)
	if err != nil {
		return Null, err
	}
	l.use(Unchecked[List](repeated).Items)
	return l.Value(), nil
}

//py:method extend(iterable, /)
//py:doc Add the items of an iterable at the end.
func (l *List) extend(t *Thread, iterable Value) error {
	if iterable == l.Value() {
		return l.AppendAll(t, l.Items)
	}
	return l.Extend(t, iterable)
}

// Insert adds an item before an index, which is clamped.
//
//py:method insert(index, object, /)
//py:doc Add an item before the given index.
func (l *List) Insert(t *Thread, index int, item Value) error {
	index = ClampIndex(index, len(l.Items))
	if err := l.Push(t, item); err != nil {
		return err
	}
	copy(l.Items[index+1:], l.Items[index:])
	l.Items[index] = item
	return nil
}

// Pop removes and returns the item at an index.
//
//py:method pop(index=-1, /)
//py:doc Remove and return the item at the given index, by default the last.
func (l *List) Pop(t *Thread, index int) (Value, error) {
	n := len(l.Items)
	index, ok := WrapIndex(index, n)
	switch {
	case n == 0:
		return Null, t.Errorf(IndexError, "pop from empty list")
	case !ok:
		return Null, t.Errorf(IndexError, "pop index out of range")
	}
	item := l.Items[index]
	if index < n-1 {
		l.delete(t, index, 1)
		return item, nil
	}
	l.Items[index] = Null
	l.Items = l.Items[:index]
	l.shrink(t)
	return item, nil
}

//py:method remove(value, /)
//py:doc Remove the first item that equals value.
func (l *List) remove(t *Thread, value Value) error {
	switch i, err := t.findItem(&l.Items, value, 0, unbounded); {
	case err != nil:
		return err
	case i < 0:
		return t.ValueErrorf("list.remove(x): x not in list")
	case i < len(l.Items):
		l.delete(t, i, 1)
	}
	return nil
}

// Clear removes every item.
//
//py:method clear()
//py:doc Remove every item.
func (l *List) Clear() {
	if cap(l.Items) > 0 { // Sort tells by the slice itself whether the list was changed
		l.use(nil)
	}
}

//py:method copy()
//py:doc Return a new list of the same items.
func (l *List) copy(t *Thread) (*List, error) {
	if err := t.ReserveGrowth(0, len(l.Items), ValueSize); err != nil {
		return nil, err
	}
	return t.NewListCopy(l.Items), nil
}

//py:method reverse()
//py:doc Reverse the order of the items in place.
func (l *List) reverse() { slices.Reverse(l.Items) }

//py:method index(value, start=0, stop=sys.maxsize, /)
//py:doc Return the position of the first item that equals value.
func (l *List) index(t *Thread, value Value, start, stop SearchBound) (int, error) {
	return t.indexOfItem(&l.Items, value, start, stop, "list")
}

//py:method count(value, /)
//py:doc Return the number of items that equal value.
func (l *List) count(t *Thread, value Value) (int, error) { return t.countItems(&l.Items, value) }

//py:method __sizeof__()
func (l *List) sizeof() int { return l.typ.layout.size + SliceSize(l.Items) }
