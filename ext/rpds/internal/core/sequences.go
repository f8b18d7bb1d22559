package core

import "github.com/subpy/subpy/internal/engine/object"

//py:type rpds.List
//py:doc A linked list that never changes. Its methods return new ones.
type list struct{ linked }

//py:new List(*elements)
func newList(t *object.Thread, _ *object.Type, args []object.Value) (object.Value, error) {
	if len(args) == 0 {
		return newLinked(t, listType, chain{}), nil
	}
	backward, err := t.Call(object.ReversedType.Value(), itemsOf(t, args))
	if err != nil {
		return object.Null, err
	}
	front, size, err := pushAll(t, backward)
	return newLinked(t, listType, chain{front: front, size: size}), err
}

const listIsEmpty = "empty list has no first element"

//py:getter first
//py:doc The first item.
func (l *list) getFirst(t *object.Thread) (object.Value, error) { return l.first(t, listIsEmpty) }

//py:getter rest
//py:doc The list of all items but the first.
func (l *list) getRest(t *object.Thread) (object.Value, error) {
	if l.chain.size == 0 {
		return l.Value(), nil
	}
	return l.dropFirst(t)
}

//py:method drop_first()
//py:doc Return the list of all items but the first, or raise IndexError if there are none.
func (l *list) dropFirst(t *object.Thread) (object.Value, error) {
	return l.withoutFirst(t, listIsEmpty)
}

//py:method __reversed__()
func (l *list) reversed(t *object.Thread) (object.Value, error) {
	front, err := l.chain.front.reversed(t)
	return newLinked(t, listType, chain{front: front, size: l.chain.size}), err
}

//py:method __reduce__()
func (l *list) reduce(t *object.Thread) (object.Value, error) {
	return reduceTo(t, listType, l.Value())
}

//py:type rpds.Stack
//py:doc A stack that never changes. Its methods return new ones.
type stack struct{ linked }

//py:new Stack(*args)
func newStack(t *object.Thread, _ *object.Type, args []object.Value) (object.Value, error) {
	top, size, err := pushAll(t, itemsOf(t, args))
	return newLinked(t, stackType, chain{front: top, size: size}), err
}

//py:method peek()
//py:doc Return the item that was pushed last.
func (s *stack) peek(t *object.Thread) (object.Value, error) {
	return s.first(t, "peeked an empty stack")
}

//py:method pop()
//py:doc Return a stack without the item that was pushed last.
func (s *stack) pop(t *object.Thread) (object.Value, error) {
	return s.withoutFirst(t, "popped an empty stack")
}

//py:type rpds.Queue
//py:doc A queue that never changes. Its methods return new ones.
type queue struct{ linked }

//py:new Queue(*elements)
func newQueue(t *object.Thread, _ *object.Type, args []object.Value) (object.Value, error) {
	back, size, err := pushAll(t, itemsOf(t, args))
	if err != nil {
		return object.Null, err
	}
	front, err := back.reversed(t)
	return newLinked(t, queueType, chain{front: front, size: size}), err
}

//py:method is_empty()
//py:doc Return whether there are no items.
func (q *queue) isEmpty() bool { return q.chain.size == 0 }

//py:method peek()
//py:doc Return the oldest item.
func (q *queue) peek(t *object.Thread) (object.Value, error) {
	return q.first(t, "peeked an empty queue")
}

//py:method enqueue(value)
//py:doc Return a queue that has another item, as its newest.
func (q *queue) enqueue(t *object.Thread, item object.Value) object.Value {
	if q.isEmpty() {
		return q.withFirst(t, item)
	}
	return newLinked(t, queueType, chain{q.chain.front, q.chain.back.push(t, item), q.chain.size + 1})
}

//py:method dequeue()
//py:doc Return a queue without the oldest item.
func (q *queue) dequeue(t *object.Thread) (object.Value, error) {
	return q.withoutFirst(t, "dequeued an empty queue")
}
