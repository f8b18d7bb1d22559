package object

//py:type set_iterator iterator
type setIterator struct {
	Header
	set       *Set   // nil once exhausted
	order     *Tuple // its items, if the table does not give their order
	position  int
	size      int32 // of the set when iteration began, or -1 once that has changed
	remaining int32
}

//py:slot set.Iter
//py:slot frozenset.Iter
func (s *Set) iter(t *Thread) Value {
	return (&setIterator{t.Header(setIteratorType), s, s.seededOrder(t), 0, s.used, s.used}).Value()
}

//py:slot Next
func (it *setIterator) next(t *Thread) (Value, error) {
	if it.set == nil {
		return Null, nil
	}
	if it.size != it.set.used {
		it.size = -1
		return Null, t.Errorf(RuntimeError, "Set changed size during iteration")
	}
	if it.order != nil {
		if it.remaining == 0 {
			it.set = nil
			return Null, nil
		}
		it.remaining--
		return it.order.Items[it.remaining], nil
	}
	for table := it.set.table; it.position < len(table); {
		it.position++
		if key := table[it.position-1].Value(); !key.IsNull() {
			it.remaining--
			return key, nil
		}
	}
	it.set = nil
	return Null, nil
}

//py:method __length_hint__()
func (it *setIterator) lengthHint() int32 {
	if it.set == nil || it.size != it.set.used {
		return 0
	}
	return max(it.remaining, 0)
}

//py:method __reduce__()
func (it *setIterator) reduce(t *Thread) (Value, error) {
	clone := *it
	clone.Header = t.Header(setIteratorType)
	return t.ReduceToRemainingItems(clone.Value())
}
