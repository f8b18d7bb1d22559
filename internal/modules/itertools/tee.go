package itertools

import "github.com/subpy/subpy/internal/engine/object"

const teeBlockSize = 57

// teeBlock is a link in the list of items that some of a family of tees have yet to give.
//
//py:type itertools._tee_dataobject
type teeBlock struct {
	object.Header
	source  object.Value
	items   [teeBlockSize]object.Value
	filled  int
	reading bool
	later   *teeBlock
}

//py:type itertools._tee iterator weakref
//py:doc An iterator that can be copied cheaply.
type tee struct {
	object.Header
	block *teeBlock
	index int
}

//py:function tee(iterable, n=2, /)
//py:doc Return n independent iterators over one iterable.
func makeTees(t *object.Thread, iterable object.Value, n int) (object.Value, error) {
	switch {
	case n < 0:
		return object.Null, t.ValueErrorf("n must be >= 0")
	case n == 0:
		return object.EmptyTuple.Value(), nil
	}
	if err := t.ReserveItems(n, 4*object.ValueSize); err != nil {
		return object.Null, err
	}
	first, err := newTee(t, teeType, iterable)
	if err != nil {
		return object.Null, err
	}
	tees := t.MakeTuple(n)
	defer t.Release(t.Hold(tees.Value()))
	tees.Items[0] = first.Value()
	for i := 1; i < n && err == nil; i++ {
		tees.Items[i], err = first.clone(t).Value(), t.Poll()
	}
	return tees.Value(), err
}

//py:new _tee(iterable, /)
func newTee(t *object.Thread, cls *object.Type, iterable object.Value) (*tee, error) {
	source, err := t.Iter(iterable)
	if err != nil {
		return nil, err
	}
	if other, ok := asTee(source); ok {
		return other.clone(t), nil
	}
	x := object.New[tee](t, cls)
	x.block = newTeeBlock(t, source)
	return x, nil
}

func newTeeBlock(t *object.Thread, source object.Value) *teeBlock {
	return &teeBlock{Header: t.Header(teeBlockType), source: source}
}

//py:method __copy__()
//py:doc Return an independent iterator at the same position.
func (x *tee) clone(t *object.Thread) *tee {
	c := object.New[tee](t, teeType)
	c.block, c.index = x.block, x.index
	return c
}

//py:slot Next
func (x *tee) next(t *object.Thread) (object.Value, error) {
	if x.index == teeBlockSize {
		if x.block.later == nil {
			x.block.later = newTeeBlock(t, x.block.source)
		}
		x.block, x.index = x.block.later, 0
	}
	block, index := x.block, x.index
	if index == block.filled {
		if ok, err := block.read(t); !ok {
			return object.Null, err
		}
	}
	x.index++
	return block.items[index], nil
}

// read adds an item to a block that has room, and reports whether there was one.
func (b *teeBlock) read(t *object.Thread) (bool, error) {
	if b.reading {
		return false, t.Errorf(object.RuntimeError, "cannot re-enter the tee iterator")
	}
	b.reading = true
	item, err := t.RawNext(b.source)
	b.reading = false
	if item.IsNull() || err != nil {
		return false, err
	}
	b.items[b.filled] = item
	b.filled++
	return true, nil
}
