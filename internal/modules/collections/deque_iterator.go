package collections

import "github.com/subpy/subpy/internal/engine/object"

//py:type collections._deque_iterator iterator
type dequeIterator struct {
	object.Header
	deque     *deque
	changes   uint64
	remaining int
}

//py:type collections._deque_reverse_iterator iterator
type dequeReverseIterator struct{ dequeIterator }

//py:new _deque_iterator(deque, index=0, /)
//py:new _deque_reverse_iterator(deque, index=0, /)
func newDequeIterator(t *object.Thread, cls *object.Type, d *deque, skipped int) object.Value {
	return (&dequeIterator{t.Header(cls), d, d.changes, d.size - min(max(skipped, 0), d.size)}).Value()
}

//py:slot Iter
func (d *deque) iter(t *object.Thread) object.Value {
	return newDequeIterator(t, dequeIteratorType, d, 0)
}

//py:method __reversed__()
func (d *deque) reversed(t *object.Thread) object.Value {
	return newDequeIterator(t, dequeReverseIteratorType, d, 0)
}

// step returns the item at index, unless the iterator has finished or the deque has changed.
func (it *dequeIterator) step(t *object.Thread, index int) (object.Value, error) {
	if it.changes != it.deque.changes {
		it.remaining = 0
		return object.Null, t.Errorf(object.RuntimeError, "deque mutated during iteration")
	}
	if it.remaining == 0 {
		return object.Null, nil
	}
	it.remaining--
	return *it.deque.at(index), nil
}

//py:slot Next
func (it *dequeIterator) next(t *object.Thread) (object.Value, error) {
	return it.step(t, it.deque.size-it.remaining)
}

//py:slot Next
func (it *dequeReverseIterator) next(t *object.Thread) (object.Value, error) {
	if it.remaining == 0 {
		return object.Null, nil
	}
	return it.step(t, it.remaining-1)
}

//py:method _deque_iterator.__length_hint__()
//py:method _deque_reverse_iterator.__length_hint__()
func (it *dequeIterator) lengthHint() int { return it.remaining }

//py:method _deque_iterator.__reduce__()
//py:method _deque_reverse_iterator.__reduce__()
func (it *dequeIterator) reduce(t *object.Thread) object.Value {
	return t.Pack(it.Type().Value(), t.Pack(it.deque.Value(), object.Int(it.deque.size-it.remaining)))
}
