package object

// DictPart says what an iterator or a view gives for each entry of a dict.
type DictPart uint8

// The parts of an entry.
const (
	DictKeys DictPart = iota
	DictValues
	DictItems
)

// Of returns the part of one entry.
func (part DictPart) Of(t *Thread, key, value Value) Value {
	switch part {
	case DictKeys:
		return key
	case DictValues:
		return value
	}
	return t.Pack(key, value)
}

// DictIterator steps through a dict. The other five iterator types embed it.
//
//py:type dict_keyiterator iterator
type DictIterator struct {
	Header
	dict      *Dict // nil once exhausted
	position  int   // of the next entry to look at
	size      int32 // of the dict when iteration began, or -1 once that has changed
	remaining int32
	step      int8
	part      DictPart
}

//py:type dict_valueiterator iterator
type dictValueIterator struct{ DictIterator }

// DictItemIterator steps through a dict's items.
//
//py:type dict_itemiterator iterator slots=fillItemIteratorSlots
type DictItemIterator struct{ DictIterator }

func fillItemIteratorSlots(s *Slots) {
	s.NextParts = func(t *Thread, self Value, parts []Value) (Step, error) {
		if len(parts) != 2 {
			return Declined, nil
		}
		key, value, err := Unchecked[DictIterator](self).NextPair(t)
		return storePair(parts, key, value), err
	}
}

//py:type dict_reversekeyiterator iterator
type dictReverseKeyIterator struct{ DictIterator }

//py:type dict_reversevalueiterator iterator
type dictReverseValueIterator struct{ DictIterator }

//py:type dict_reverseitemiterator iterator
type dictReverseItemIterator struct{ DictIterator }

func (d *Dict) forward(t *Thread, part DictPart) Value {
	d.complete()
	typ := [...]*Type{DictIteratorType, dictValueIteratorType, DictItemIteratorType}[part]
	return (&DictIterator{t.Header(typ), d, d.FirstPosition(), d.live, d.live, 1, part}).Value()
}

func (d *Dict) backward(t *Thread, part DictPart) Value {
	d.complete()
	typ := [...]*Type{dictReverseKeyIteratorType, dictReverseValueIteratorType, dictReverseItemIteratorType}[part]
	return (&DictIterator{t.Header(typ), d, d.lastPosition(), d.live, d.live, -1, part}).Value()
}

//py:slot Iter
func (d *Dict) iter(t *Thread) Value { return d.forward(t, DictKeys) }

//py:method __reversed__()
func (d *Dict) reversed(t *Thread) Value { return d.backward(t, DictKeys) }

// Remaining returns how many entries are to come, unless the dict changes.
func (it *DictIterator) Remaining() int { return int(it.remaining) }

// NextPair returns the next entry, whichever part the iterator gives. The key is null at the end.
func (it *DictIterator) NextPair(t *Thread) (key, value Value, err error) {
	d := it.dict
	if d == nil {
		return Null, Null, nil
	}
	if it.size != d.live {
		it.size = -1
		return Null, Null, t.Errorf(RuntimeError, "dictionary changed size during iteration")
	}
	for uint(it.position) < uint(len(d.entries)) {
		e := &d.entries[it.position]
		if it.position += int(it.step); e.key.IsNull() {
			continue
		}
		if it.remaining == 0 {
			it.dict = nil
			return Null, Null, t.Errorf(RuntimeError, "dictionary keys changed during iteration")
		}
		it.remaining--
		return e.key.Value(), e.value, nil
	}
	it.dict = nil
	return Null, Null, nil
}

//py:slot dict_keyiterator.Next
//py:slot dict_valueiterator.Next
//py:slot dict_itemiterator.Next
//py:slot dict_reversekeyiterator.Next
//py:slot dict_reversevalueiterator.Next
//py:slot dict_reverseitemiterator.Next
func (it *DictIterator) next(t *Thread) (Value, error) {
	key, value, err := it.NextPair(t)
	if key.IsNull() {
		return Null, err
	}
	return it.part.Of(t, key, value), nil
}

//py:method dict_keyiterator.__length_hint__()
//py:method dict_valueiterator.__length_hint__()
//py:method dict_itemiterator.__length_hint__()
//py:method dict_reversekeyiterator.__length_hint__()
//py:method dict_reversevalueiterator.__length_hint__()
//py:method dict_reverseitemiterator.__length_hint__()
func (it *DictIterator) lengthHint() int32 {
	if it.dict == nil || it.size != it.dict.live {
		return 0
	}
	return it.remaining
}

//py:method dict_keyiterator.__reduce__()
//py:method dict_valueiterator.__reduce__()
//py:method dict_itemiterator.__reduce__()
//py:method dict_reversekeyiterator.__reduce__()
//py:method dict_reversevalueiterator.__reduce__()
//py:method dict_reverseitemiterator.__reduce__()
func (it *DictIterator) reduce(t *Thread) (Value, error) {
	clone := *it
	clone.Header = t.Header(it.typ)
	return t.ReduceToRemainingItems(clone.Value())
}

// ReduceToRemainingItems is __reduce__ for an iterator that pickles as a list of what is left.
// It exhausts the clone that it is given.
func (t *Thread) ReduceToRemainingItems(clone Value) (Value, error) {
	rest, err := t.ListOf(clone)
	if err != nil {
		return Null, err
	}
	return t.ReduceToBuiltin(names.iter, rest.Value(), Null)
}
