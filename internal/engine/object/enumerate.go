package object

import "math"

// Enumerate is an enumerate object.
//
//py:type enumerate subclassable iterator relay generic slots=fillEnumerateSlots
//py:doc An iterator of pairs: a count from start, and an item of the iterable.
type Enumerate struct {
	Header
	iterator Value
	count    Value // an exact int
}

//py:new enumerate(iterable, start=0)
func enumerateNew(t *Thread, cls *Type, iterable, start Value) (*Enumerate, error) {
	count, err := t.Index(start)
	if err != nil {
		return nil, err
	}
	iterator, err := t.Iter(iterable)
	if err != nil {
		return nil, err
	}
	e := New[Enumerate](t, cls)
	e.iterator, e.count = iterator, count
	return e, nil
}

// NextPair is the next step without its tuple. The item is null at the end.
func (e *Enumerate) NextPair(t *Thread) (count, item Value, err error) {
	if item, err = t.Next(e.iterator); err != nil || item.IsNull() {
		return Null, Null, err
	}
	count = e.count
	if count.IsSmallInt() && count.SmallInt() < math.MaxInt64 {
		e.count = Int(count.SmallInt() + 1)
		return count, item, nil
	}
	following, err := t.Binary(OpAdd, count, Int(1))
	if err != nil {
		return Null, Null, err
	}
	e.count = following
	return count, item, nil
}

func fillEnumerateSlots(s *Slots) {
	s.NextParts = func(t *Thread, self Value, parts []Value) (Step, error) {
		if len(parts) != 2 {
			return Declined, nil
		}
		count, item, err := Unchecked[Enumerate](self).NextPair(t)
		return storePair(parts, count, item), err
	}
}

// storePair takes the results of a NextPair method.
func storePair(parts []Value, first, second Value) Step {
	if first.IsNull() {
		return Exhausted
	}
	parts[0], parts[1] = first, second
	return Stepped
}

//py:slot Next
func (e *Enumerate) next(t *Thread) (Value, error) {
	count, item, err := e.NextPair(t)
	if err != nil || item.IsNull() {
		return Null, err
	}
	return t.Pack(count, item), nil
}

//py:method __reduce__()
func (e *Enumerate) reduce(t *Thread) Value {
	return t.Pack(e.typ.Value(), t.Pack(e.iterator, e.count))
}

// Reversed steps backwards through a sequence that has no __reversed__.
//
//py:type reversed subclassable iterator
//py:doc An iterator over the items of a sequence, from the last to the first.
type Reversed struct {
	Header
	sequence Value // null once exhausted
	index    int
}

//py:new reversed(sequence, /)
func reversedNew(t *Thread, cls *Type, sequence Value) (Value, error) {
	method := sequence.Type().Lookup(names.__reversed__)
	switch {
	case !method.IsAbsent():
		return t.CallUnbound(method, sequence, nil, nil)
	case method.IsNone() || !sequence.IsSequence():
		return Null, t.TypeErrorf("'%s' object is not reversible", sequence.TypeName())
	}
	n, err := t.Len(sequence)
	if err != nil {
		return Null, err
	}
	r := New[Reversed](t, cls)
	r.sequence, r.index = sequence, n-1
	return r.Value(), nil
}

//py:slot Next
func (r *Reversed) next(t *Thread) (item Value, err error) {
	if !r.sequence.IsNull() && r.index >= 0 {
		r.index--
		item, err = t.itemOrEnd(r.sequence, r.index+1)
	}
	if err != nil || item.IsNull() {
		r.sequence = Null
	}
	return item, err
}

//py:method __length_hint__()
func (r *Reversed) lengthHint(t *Thread) (int, error) {
	if r.sequence.IsNull() {
		return 0, nil
	}
	n, err := t.Len(r.sequence)
	if r.index >= n {
		return 0, err
	}
	return r.index + 1, err
}

//py:method __reduce__()
func (r *Reversed) reduce(t *Thread) Value {
	if r.sequence.IsNull() {
		return t.Pack(r.typ.Value(), t.Pack(EmptyTuple.Value()))
	}
	return t.Pack(r.typ.Value(), t.Pack(r.sequence), Int(r.index))
}

//py:method __setstate__(index, /)
func (r *Reversed) setState(t *Thread, index int) error {
	if r.sequence.IsNull() {
		return nil
	}
	n, err := t.Len(r.sequence)
	if err == nil {
		r.index = min(max(index, -1), n-1)
	}
	return err
}
