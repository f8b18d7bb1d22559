package object

import "iter"

// IsIterable reports whether the class of v has __iter__ or the old sequence protocol.
func (v Value) IsIterable() bool { return v.head.typ.Slots.Iter != nil || v.IsSequence() }

// IsIterator reports whether the class of v has __next__.
func (v Value) IsIterator() bool { return v.head.typ.Slots.Next != nil }

// Iter is iter(v).
func (t *Thread) Iter(v Value) (Value, error) {
	slot := v.head.typ.Slots.Iter
	if slot == nil {
		if v.IsSequence() {
			return t.NewSequenceIterator(v), nil
		}
		return Null, t.TypeErrorf("'%s' object is not iterable", v.TypeName())
	}
	iterator, err := slot(t, v)
	if err == nil && !iterator.IsIterator() {
		return Null, t.TypeErrorf("iter() returned non-iterator of type '%s'", iterator.TypeName())
	}
	return iterator, err
}

// IterSelf is the Iter slot of every iterator.
func IterSelf(_ *Thread, self Value) (Value, error) { return self, nil }

// Next is next(iterator), but returns null instead of StopIteration. It polls for interruption.
func (t *Thread) Next(iterator Value) (Value, error) {
	item, err := t.RawNext(iterator)
	if err != nil && Matches(err, StopIteration) {
		return Null, nil
	}
	return item, err
}

// RawNext is Next, but passes on a StopIteration, and so its value, if the iterator raised one.
func (t *Thread) RawNext(iterator Value) (Value, error) {
	if !t.Turn.Tripped() {
		switch iterator.head.typ {
		case ListIteratorType:
			return Unchecked[ListIterator](iterator).next(), nil
		case TupleIteratorType:
			return Unchecked[TupleIterator](iterator).next(), nil
		case RangeIteratorType:
			return Unchecked[RangeIterator](iterator).nextItem(), nil
		}
	}
	next := iterator.head.typ.Slots.Next
	if next == nil {
		return Null, t.TypeErrorf("'%s' object is not an iterator", iterator.TypeName())
	}
	if err := t.Poll(); err != nil {
		return Null, err
	}
	if err := t.Enter(); err != nil {
		return Null, err
	}
	item, err := next(t, iterator)
	t.Leave()
	return item, err
}

// Items ranges over an iterable. An error is yielded last. The iterator and the current item are
// kept reachable, and whatever the loop body holds is released after each step.
func (t *Thread) Items(iterable Value) iter.Seq2[Value, error] {
	return func(yield func(Value, error) bool) {
		mark := t.Hold(iterable, Null, Null) // and the iterator and the item
		var cursor cursor
		for {
			item, err := cursor.next(t, iterable, mark)
			if item.IsNull() && err == nil || !yield(item, err) || err != nil {
				break
			}
		}
		t.Release(mark)
	}
}

// cursor steps through an iterable, without allocating if it is a list or tuple.
type cursor struct {
	iterator Value
	index    int
}

func (c *cursor) next(t *Thread, iterable Value, mark Mark) (item Value, err error) {
	t.Release(mark + 3)
	if items, ok := iterable.ExactItems(); ok {
		if c.index >= len(items) {
			return Null, nil
		}
		item = items[c.index]
		c.index++
		t.Rehold(mark+2, item)
		return item, t.Poll()
	}
	if c.iterator.IsNull() {
		if c.iterator, err = t.Iter(iterable); err != nil {
			return Null, err
		}
		t.Rehold(mark+1, c.iterator)
	}
	if item, err = t.RawNext(c.iterator); err != nil && Matches(err, StopIteration) {
		return Null, nil
	}
	t.Rehold(mark+2, item)
	return item, err
}

// ExactItems returns the present items of v if it is exactly a list or a tuple.
func (v Value) ExactItems() ([]Value, bool) {
	switch v.head.typ {
	case ListType:
		return Unchecked[List](v).Items, true
	case TupleType:
		return Unchecked[Tuple](v).Items, true
	}
	return nil, false
}

// PlainItems is ExactItems, but also for a class, such as a named tuple, that iterates as tuple does.
func (v Value) PlainItems() ([]Value, bool) {
	if typ := v.head.typ; typ.native == TupleType && typ != TupleType && typ.Lookup(names.__iter__) == TupleType.Lookup(names.__iter__) {
		return Unchecked[Tuple](v).Items, true
	}
	return v.ExactItems()
}

// Extend appends the items of iterable to l.
func (l *List) Extend(t *Thread, iterable Value) error {
	if iterable.Type().IsShared() {
		return l.appendEach(t, iterable)
	}
	defer t.Release(t.Hold(l.Value(), iterable))
	iterator, err := t.Iter(iterable)
	if err != nil {
		return err
	}
	t.Hold(iterator)
	// The hint is of no use, but a class can tell whether it is asked for one.
	if _, err := t.LengthHint(iterable, 0); err != nil {
		return err
	}
	for {
		item, err := t.Next(iterator)
		if item.IsNull() || err != nil {
			return err
		}
		if err := l.Push(t, item); err != nil {
			return err
		}
	}
}

func (l *List) appendEach(t *Thread, iterable Value) error {
	if items, ok := iterable.ExactItems(); ok {
		return l.AppendAll(t, items)
	}
	defer t.Release(t.Hold(l.Value()))
	// A built-in collection knows its length, and asking has no effect.
	if length := iterable.head.typ.Slots.Len; length != nil && iterable.head.typ.IsShared() && len(l.Items) == 0 {
		if n, err := length(t, iterable); err == nil && n > cap(l.Items) && t.ReserveItems(n, ValueSize) == nil {
			l.resize(t, max(n, 4))
		}
	}
	for item, err := range t.Items(iterable) {
		if err != nil {
			return err
		}
		if err := l.Push(t, item); err != nil {
			return err
		}
	}
	return nil
}

// ListOf is list(iterable), except that it asks for no length.
func (t *Thread) ListOf(iterable Value) (*List, error) {
	if items, ok := iterable.ExactItems(); ok && len(items) < pollStride {
		return t.NewListCopy(items), nil
	}
	if l := t.listOfTable(iterable); l != nil {
		return l, nil
	}
	if length := iterable.Type().Slots.Len; length != nil && iterable.Type().IsShared() {
		n, _ := length(t, iterable) // a failure only costs the guess
		l := t.MakeList(min(max(n, 0), maxInlineItems))
		l.Items = l.Items[:0]
		return l, l.appendEach(t, iterable)
	}
	mark := t.Hold(iterable)
	b, err := t.gather(iterable)
	l := b.finish()
	t.Release(mark)
	return l, err
}

// listOfTable is ListOf for a short dict, view or set. It returns nil for anything else.
func (t *Thread) listOfTable(v Value) *List {
	var d *Dict
	part := DictKeys
	switch v.head.typ {
	case DictType:
		d = Unchecked[Dict](v)
	case DictViewType, DictValuesViewType, DictItemsViewType:
		d, part = Unchecked[DictView](v).Dict, Unchecked[DictView](v).Part
	case SetType, FrozenSetType:
		if s := Unchecked[Set](v); len(s.table) < pollStride {
			return s.itemList(t)
		}
	}
	if d == nil || max(len(d.entries), d.Len()) >= pollStride {
		return nil
	}
	l, next := t.MakeList(d.Len()), 0
	for key, value := range d.All() {
		l.Items[next] = part.Of(t, key, value)
		next++
	}
	return l
}

// gather returns a builder that has the items of iterable, and leaves its iterator held.
func (t *Thread) gather(iterable Value) (listBuilder, error) {
	iterator, err := t.Iter(iterable)
	t.Hold(iterator)
	b := t.newListBuilder()
	for err == nil {
		var item Value
		if item, err = t.Next(iterator); item.IsNull() || err != nil {
			break
		}
		b.add(item)
	}
	return b, err
}

// TupleOf is tuple(iterable).
func (t *Thread) TupleOf(iterable Value) (*Tuple, error) {
	if iterable.Is(TupleType) {
		return Unchecked[Tuple](iterable), nil
	}
	items, ok := iterable.ExactItems()
	if !ok {
		defer t.Release(t.Hold(iterable))
		b, err := t.gather(iterable)
		if items = b.items(); err != nil {
			return nil, err
		}
	}
	return t.NewTuple(items...), nil
}
