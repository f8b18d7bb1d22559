package itertools

import "github.com/subpy/subpy/internal/engine/object"

//py:type itertools.accumulate subclassable iterator
//py:doc An iterator of running totals, or of the running results of a function of two arguments.
type accumulate struct {
	applier
	total   object.Value // null before the first item
	pending bool         // total is the initial value, and has not been given
}

//py:new accumulate(iterable, func=None, *, initial=None)
func newAccumulate(t *object.Thread, cls *object.Type, iterable, function, initial object.Value) (*accumulate, error) {
	a := object.New[accumulate](t, cls)
	if !initial.IsNone() {
		a.total, a.pending = initial, true
	}
	return a, a.start(t, function, iterable)
}

//py:slot Next
func (a *accumulate) next(t *object.Thread) (object.Value, error) {
	if a.pending {
		a.pending = false
		return a.total, nil
	}
	total, err := t.RawNext(a.source)
	switch {
	case total.IsNull() || err != nil:
		return object.Null, err
	case a.total.IsNull():
	case a.function.IsNone():
		total, err = t.Binary(object.OpAdd, a.total, total)
	default:
		total, err = t.Call(a.function, a.total, total)
	}
	if err == nil {
		a.total = total
	}
	return total, err
}

//py:type itertools.starmap subclassable iterator relay
//py:doc An iterator of function(*item) for each item of an iterable.
type starMap struct{ applier }

//py:new starmap(function, iterable, /)
func newStarMap(t *object.Thread, cls *object.Type, function, iterable object.Value) (*starMap, error) {
	s := object.New[starMap](t, cls)
	return s, s.start(t, function, iterable)
}

//py:slot Next
func (s *starMap) next(t *object.Thread) (object.Value, error) {
	item, err := t.RawNext(s.source)
	if item.IsNull() || err != nil {
		return object.Null, err
	}
	args, err := t.TupleOf(item)
	if err != nil {
		return object.Null, err
	}
	return t.Call(s.function, args.Items...)
}

//py:type itertools.chain subclassable iterator relay generic
//py:doc An iterator of the items of several iterables, one after another.
type chain struct {
	object.Header
	iterables object.Value // an iterator; null once exhausted
	active    object.Value // null between iterables
}

//py:new chain(*iterables)
func newChain(t *object.Thread, cls *object.Type, args object.Args) (*chain, error) {
	if err := refuseKeywords(t, cls, "chain", args); err != nil {
		return nil, err
	}
	return chainFrom(t, cls, t.Pack(args.Positional()...))
}

//py:classmethod chain.from_iterable(iterable, /)
//py:doc Chain the iterables that an iterable gives, reading each only when it is needed.
func chainFrom(t *object.Thread, cls *object.Type, iterable object.Value) (*chain, error) {
	iterables, err := t.Iter(iterable)
	if err != nil {
		return nil, err
	}
	c := object.New[chain](t, cls)
	c.iterables = iterables
	return c, nil
}

//py:slot Next
func (c *chain) next(t *object.Thread) (object.Value, error) {
	for !c.iterables.IsNull() {
		if !c.active.IsNull() {
			if item, err := t.Next(c.active); !item.IsNull() || err != nil {
				return item, err
			}
			c.active = object.Null
			continue
		}
		iterable, err := t.RawNext(c.iterables)
		if !iterable.IsNull() && err == nil {
			iterable, err = t.Iter(iterable)
		}
		if iterable.IsNull() || err != nil {
			c.iterables = object.Null
			return object.Null, err
		}
		c.active = iterable
	}
	return object.Null, nil
}

//py:type itertools.zip_longest subclassable iterator slots=fillZipLongestSlots
//py:doc An iterator of tuples that hold one item from each iterable, with fillvalue for those that have ended.
type zipLongest struct {
	object.Header
	sources []object.Value // each null once exhausted
	active  int
	fill    object.Value
}

//py:new zip_longest(*iterables, fillvalue=None)
func newZipLongest(t *object.Thread, cls *object.Type, iterables []object.Value, fill object.Value) (z *zipLongest, err error) {
	z = object.New[zipLongest](t, cls)
	defer t.Release(t.Hold(z.Value()))
	z.sources, z.fill = make([]object.Value, len(iterables)), fill
	t.Charge(object.SliceSize(z.sources))
	for ; z.active < len(iterables) && err == nil; z.active++ {
		z.sources[z.active], err = t.Iter(iterables[z.active])
	}
	return z, err
}

//py:slot Next
func (z *zipLongest) next(t *object.Thread) (object.Value, error) {
	row := t.MakeTuple(len(z.sources))
	if step, err := z.stepInto(t, row.Items); step != object.Stepped {
		return object.Null, err
	}
	return row.Value(), nil
}

func fillZipLongestSlots(s *object.Slots) {
	s.NextParts = func(t *object.Thread, self object.Value, parts []object.Value) (object.Step, error) {
		return object.Unchecked[zipLongest](self).stepInto(t, parts)
	}
}

func (z *zipLongest) stepInto(t *object.Thread, row []object.Value) (object.Step, error) {
	switch {
	case len(row) != len(z.sources):
		return object.Declined, nil
	case z.active <= 0:
		return object.Exhausted, nil
	}
	defer t.Release(t.Hold())
	for i := range row {
		item, err := z.nextOf(t, i)
		if z.active <= 0 || err != nil {
			z.active = 0
			return object.Exhausted, err
		}
		row[i] = item.Or(z.fill)
		t.Hold(item)
	}
	return object.Stepped, nil
}

func (z *zipLongest) nextOf(t *object.Thread, i int) (object.Value, error) {
	if z.sources[i].IsNull() {
		return object.Null, nil
	}
	item, err := t.Next(z.sources[i])
	if item.IsNull() && !z.sources[i].IsNull() { // a nested call may have counted it already
		z.sources[i] = object.Null
		z.active--
	}
	return item, err
}
