package core

// What lists, stacks and queues have in common.

import "github.com/subpy/subpy/internal/engine/object"

// A link is an item, and those that come after it. nil is none.
//
//py:type rpds.link
type link struct {
	object.Header
	item object.Value
	next *link
}

func (l *link) orNull() object.Value {
	if l == nil {
		return object.Null
	}
	return l.Value()
}

func (l *link) push(t *object.Thread, item object.Value) *link {
	return &link{t.Header(linkType), item, l}
}

// pushAll pushes the items of an iterable, so that its last comes first. It also returns their number.
func pushAll(t *object.Thread, iterable object.Value) (l *link, size int, _ error) {
	mark := t.Hold(object.Null)
	defer t.Release(mark)
	for item, err := range t.Items(iterable) {
		if err != nil {
			return nil, 0, err
		}
		l, size = l.push(t, item), size+1
		t.Rehold(mark, l.Value())
	}
	return l, size, nil
}

func (l *link) reversed(t *object.Thread) (result *link, _ error) {
	mark := t.Hold(object.Null, l.orNull())
	defer t.Release(mark)
	for ; l != nil; l = l.next {
		result = result.push(t, l.item)
		t.Rehold(mark, result.Value())
		if err := t.Poll(); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// A chain has the items of front, and then those of back in reverse. front is nil only if there are none.
type chain struct {
	front, back *link // only a queue has a back
	size        int
}

// inOrder returns the links from which the items come, one after the other. It holds them.
func (c chain) inOrder(t *object.Thread) (cursor, error) {
	later, err := c.back.reversed(t)
	t.Hold(later.orNull())
	return cursor{c.front, later}, err
}

// A cursor steps through one run of links, and then another.
type cursor struct{ now, later *link }

// next returns null at the end.
func (c *cursor) next() (item object.Value) {
	if c.now == nil {
		c.now, c.later = c.later, nil
	}
	if c.now != nil {
		item, c.now = c.now.item, c.now.next
	}
	return item
}

// linked is the layout of every collection that is a chain.
type linked struct {
	object.Header
	chain chain
}

func newLinked(t *object.Thread, class *object.Type, c chain) object.Value {
	return (&linked{t.Header(class), c}).Value()
}

// itemsOf returns the iterable that the arguments of a constructor stand for: the only one, or else all of them.
func itemsOf(t *object.Thread, args []object.Value) object.Value {
	if len(args) == 1 {
		return args[0]
	}
	return t.Pack(args...)
}

//py:slot List.Len
//py:slot Stack.Len
//py:slot Queue.Len
func (c *linked) length() int { return c.chain.size }

// first returns the item at the front, or raises IndexError.
func (c *linked) first(t *object.Thread, complaint string) (object.Value, error) {
	if c.chain.front == nil {
		return object.Null, t.Errorf(object.IndexError, "%s", complaint)
	}
	return c.chain.front.item, nil
}

// withoutFirst returns the collection after the item at the front, or raises IndexError.
func (c *linked) withoutFirst(t *object.Thread, complaint string) (object.Value, error) {
	_, err := c.first(t, complaint)
	if err != nil {
		return object.Null, err
	}
	rest := chain{c.chain.front.next, c.chain.back, c.chain.size - 1}
	if rest.front == nil {
		rest.front, err = rest.back.reversed(t)
		rest.back = nil
	}
	return newLinked(t, c.Type(), rest), err
}

//py:method List.push_front(other)
//py:method Stack.push(other)
//py:doc Return one that has another item, which iteration gives first.
func (c *linked) withFirst(t *object.Thread, item object.Value) object.Value {
	return newLinked(t, c.Type(), chain{c.chain.front.push(t, item), c.chain.back, c.chain.size + 1})
}

//py:slot List.Repr
//py:slot Stack.Repr
//py:slot Queue.Repr
func (c *linked) repr(t *object.Thread) (string, error) {
	defer t.Release(t.Hold())
	shown := c.chain
	if c.Type() == stackType { // in the order in which they were pushed
		shown = chain{back: shown.front}
	}
	items, err := shown.inOrder(t)
	if err != nil {
		return "", err
	}
	var d description
	for item := items.next(); !item.IsNull() && d.add(t, item, reprFailed); {
		item = items.next()
	}
	return d.between(c.Type().ShortName()+"([", "])")
}

//py:slot List.Hash
//py:slot Stack.Hash
//py:slot Queue.Hash
func (c *linked) hash(t *object.Thread) (int64, error) {
	defer t.Release(t.Hold())
	items, err := c.chain.inOrder(t)
	var sum uint64
	for i := 0; i < c.chain.size && err == nil; i++ {
		item := items.next()
		hash, failure := t.Hash(item)
		if failure != nil {
			return 0, unhashable(t, failure, "Unhashable type at %s element in "+c.Type().ShortName()+": %s", object.Int(i), item)
		}
		sum, err = mix(sum, hash), t.Poll()
	}
	return asHash(sum), err
}

//py:slot List.Compare
//py:slot Stack.Compare
//py:slot Queue.Compare
func (c *linked) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	if other.Type() != c.Type() || !op.IsEquality() {
		return object.NotImplemented, nil
	}
	isAlike, err := c.chain.isAlike(t, object.Unchecked[linked](other).chain, op)
	return object.Bool(isAlike == (op == object.OpEq)), err
}

func (c chain) isAlike(t *object.Thread, other chain, op object.CompareOp) (bool, error) {
	if c.size != other.size {
		return false, nil
	}
	defer t.Release(t.Hold())
	left, err := c.inOrder(t)
	if err != nil {
		return false, err
	}
	right, err := other.inOrder(t)
	isAlike := err == nil
	for i := 0; i < c.size && isAlike; i++ {
		isAlike, err = areAlike(t, left.next(), right.next(), op)
	}
	return isAlike, err
}

// A chainIterator is the layout of the iterators of chains.
type chainIterator struct {
	object.Header
	items cursor
}

//py:type rpds.ListIterator iterator
type listIterator struct{ chainIterator }

//py:type rpds.StackIterator iterator
type stackIterator struct{ chainIterator }

//py:type rpds.QueueIterator iterator
type queueIterator struct{ chainIterator }

//py:slot List.Iter
//py:slot Stack.Iter
//py:slot Queue.Iter
func (c *linked) iterate(t *object.Thread) (object.Value, error) {
	class := listIteratorType
	switch c.Type() {
	case stackType:
		class = stackIteratorType
	case queueType:
		class = queueIteratorType
	}
	defer t.Release(t.Hold())
	items, err := c.chain.inOrder(t)
	return (&chainIterator{t.Header(class), items}).Value(), err
}

//py:slot ListIterator.Next
//py:slot StackIterator.Next
//py:slot QueueIterator.Next
func (it *chainIterator) next() object.Value { return it.items.next() }
