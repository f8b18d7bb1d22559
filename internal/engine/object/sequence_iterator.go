package object

// ReduceToBuiltin returns the __reduce__ value that rebuilds an iterator by calling a function of
// builtins, such as iter, with one argument. state may be null.
func (t *Thread) ReduceToBuiltin(name *Str, argument, state Value) (Value, error) {
	defer t.Release(t.Hold(argument, state))
	fn, err := t.GetAttr(t.Interp.Builtins.Value(), name)
	if err != nil {
		return Null, err
	}
	if state.IsNull() {
		return t.Pack(fn, t.Pack(argument)), nil
	}
	return t.Pack(fn, t.Pack(argument), state), nil
}

// ListIterator steps through a list.
//
//py:type list_iterator iterator
type ListIterator struct {
	Header
	List  *List // nil once exhausted
	Index int   // of the next item; never negative
}

//py:slot Iter
func (l *List) iter(t *Thread) Value {
	return (&ListIterator{Header: t.Header(ListIteratorType), List: l}).Value()
}

// HasNext reports whether Index is that of an item.
func (it *ListIterator) HasNext() bool {
	return it.List != nil && uint(it.Index) < uint(len(it.List.Items))
}

//py:slot Next
func (it *ListIterator) next() Value {
	if !it.HasNext() {
		it.List = nil
		return Null
	}
	it.Index++
	return it.List.Items[it.Index-1]
}

//py:method __length_hint__()
func (it *ListIterator) lengthHint() int {
	if it.List == nil {
		return 0
	}
	return max(len(it.List.Items)-it.Index, 0)
}

//py:method __reduce__()
func (it *ListIterator) reduce(t *Thread) (Value, error) {
	if it.List == nil {
		return t.ReduceToBuiltin(names.iter, t.NewList(nil).Value(), Null)
	}
	return t.ReduceToBuiltin(names.iter, it.List.Value(), Int(it.Index))
}

//py:method __setstate__(index, /)
func (it *ListIterator) setState(index int) {
	if index < 0 {
		it.List = nil
	} else if it.List != nil {
		it.Index = min(index, len(it.List.Items))
	}
}

//py:type list_reverseiterator iterator
type listReverseIterator struct {
	Header
	list  *List // nil once exhausted
	index int
}

//py:method __reversed__()
func (l *List) reversed(t *Thread) Value {
	return (&listReverseIterator{t.Header(listReverseIteratorType), l, len(l.Items) - 1}).Value()
}

//py:slot Next
func (it *listReverseIterator) next() Value {
	if it.lengthHint() == 0 {
		it.list = nil
		return Null
	}
	it.index--
	return it.list.Items[it.index+1]
}

//py:method __length_hint__()
func (it *listReverseIterator) lengthHint() int {
	if it.list == nil || it.index >= len(it.list.Items) {
		return 0
	}
	return it.index + 1
}

//py:method __reduce__()
func (it *listReverseIterator) reduce(t *Thread) (Value, error) {
	if it.list == nil || it.index < 0 {
		return t.ReduceToBuiltin(names.reversed, t.NewList(nil).Value(), Null)
	}
	return t.ReduceToBuiltin(names.reversed, it.list.Value(), Int(it.index))
}

//py:method __setstate__(index, /)
func (it *listReverseIterator) setState(index int) {
	if it.list != nil {
		it.index = min(max(index, -1), len(it.list.Items)-1)
	}
}

// TupleIterator steps through a tuple.
//
//py:type tuple_iterator iterator
type TupleIterator struct {
	Header
	Tuple *Tuple // nil once exhausted
	Index int    // of the next item; never negative
}

//py:slot Iter
func (tp *Tuple) iter(t *Thread) Value {
	return (&TupleIterator{Header: t.Header(TupleIteratorType), Tuple: tp}).Value()
}

//py:slot Next
func (it *TupleIterator) next() Value {
	if it.lengthHint() == 0 {
		it.Tuple = nil
		return Null
	}
	it.Index++
	return it.Tuple.Items[it.Index-1]
}

//py:method __length_hint__()
func (it *TupleIterator) lengthHint() int {
	if it.Tuple == nil {
		return 0
	}
	return len(it.Tuple.Items) - it.Index
}

//py:method __reduce__()
func (it *TupleIterator) reduce(t *Thread) (Value, error) {
	if it.Tuple == nil {
		return t.ReduceToBuiltin(names.iter, EmptyTuple.Value(), Null)
	}
	return t.ReduceToBuiltin(names.iter, it.Tuple.Value(), Int(it.Index))
}

//py:method __setstate__(index, /)
func (it *TupleIterator) setState(index int) {
	if it.Tuple != nil {
		it.Index = min(max(index, 0), len(it.Tuple.Items))
	}
}

//py:type iterator iterator
type sequenceIterator struct {
	Header
	sequence Value // null once exhausted
	index    int
}

// NewSequenceIterator iterates over v by indexing it from 0.
func (t *Thread) NewSequenceIterator(v Value) Value {
	return (&sequenceIterator{Header: t.Header(sequenceIteratorType), sequence: v}).Value()
}

// itemOrEnd is sequence[index], or null if that says there are no more.
func (t *Thread) itemOrEnd(sequence Value, index int) (Value, error) {
	if typ := sequence.Type(); typ.IsShared() && typ.Slots.Len != nil && typ.Slots.GetAttr == nil { // not a proxy, so no exception is needed
		if n, err := typ.Slots.Len(t, sequence); err == nil && index >= n {
			return Null, nil
		}
	}
	item, err := t.GetItem(sequence, Int(index))
	if Matches(err, IndexError) || Matches(err, StopIteration) {
		return Null, nil
	}
	return item, err
}

//py:slot Next
func (it *sequenceIterator) next(t *Thread) (Value, error) {
	if it.sequence.IsNull() {
		return Null, nil
	}
	if it.index == unbounded {
		return Null, t.Errorf(OverflowError, "iter index too large")
	}
	item, err := t.itemOrEnd(it.sequence, it.index)
	switch {
	case err != nil:
		return Null, err
	case item.IsNull():
		it.sequence = Null
	default:
		it.index++
	}
	return item, nil
}

//py:method __length_hint__()
func (it *sequenceIterator) lengthHint(t *Thread) (Value, error) {
	switch {
	case it.sequence.IsNull():
		return Int(0), nil
	case it.sequence.Type().Slots.Len == nil:
		return NotImplemented, nil
	}
	n, err := t.Len(it.sequence)
	return Int(max(n-it.index, 0)), err
}

//py:method __reduce__()
func (it *sequenceIterator) reduce(t *Thread) (Value, error) {
	if it.sequence.IsNull() {
		return t.ReduceToBuiltin(names.iter, EmptyTuple.Value(), Null)
	}
	return t.ReduceToBuiltin(names.iter, it.sequence, Int(it.index))
}

//py:method __setstate__(index, /)
func (it *sequenceIterator) setState(index int) { it.index = max(index, 0) }

//py:type callable_iterator iterator
type callableIterator struct {
	Header
	fn, sentinel Value // null once exhausted
}

// NewCallableIterator is iter(fn, sentinel).
func (t *Thread) NewCallableIterator(fn, sentinel Value) Value {
	return (&callableIterator{t.Header(callableIteratorType), fn, sentinel}).Value()
}

//py:slot Next
func (it *callableIterator) next(t *Thread) (Value, error) {
	if it.fn.IsNull() {
		return Null, nil
	}
	item, err := t.Call(it.fn)
	done := it.fn.IsNull() || Matches(err, StopIteration)
	if err == nil && !done {
		defer t.Release(t.Hold(item))
		done, err = t.Equal(it.sentinel, item)
	}
	if done && (err == nil || Matches(err, StopIteration)) {
		it.fn, it.sentinel = Null, Null
		return Null, nil
	}
	return item, err
}

//py:method __reduce__()
func (it *callableIterator) reduce(t *Thread) (Value, error) {
	fn, err := t.GetAttr(t.Interp.Builtins.Value(), names.iter)
	if err != nil {
		return Null, err
	}
	if it.fn.IsNull() {
		return t.Pack(fn, t.Pack(EmptyTuple.Value())), nil
	}
	return t.Pack(fn, t.Pack(it.fn, it.sentinel)), nil
}
