package builtins

import "github.com/subpy/subpy/internal/engine/object"

// lockstep takes one item from each of several iterators at a time.
type lockstep struct {
	object.Header
	iterators []object.Value  `walk:"more" copy:"more"`
	few       [2]object.Value // the array of iterators, if they fit
	strict    bool
}

func (l *lockstep) walkMore(w *object.Walker) {
	if len(l.iterators) > len(l.few) {
		w.Values(l.iterators)
		w.Charge(object.SliceSize(l.iterators))
	}
}

func (l *lockstep) relinkMore(c *object.Copier) {
	if len(l.iterators) <= len(l.few) {
		l.iterators = l.few[:len(l.iterators)]
		return
	}
	l.iterators = object.CloneSlice(c, l.iterators)
	for i, iterator := range l.iterators {
		l.iterators[i] = c.Value(iterator)
	}
}

//py:type zip subclassable iterator relay slots=fillZipSlots
//py:doc An iterator of tuples that hold one item from each iterable.
//py:doc
//py:doc >>> list(zip('ab', [1, 2, 3]))
//py:doc [('a', 1), ('b', 2)]
type zipper struct{ lockstep }

//py:type map subclassable iterator relay
//py:doc (function, iterable, /, *iterables, strict=False)
//py:doc --
//py:doc An iterator of the results of calling a function with one item from each iterable.
type mapper struct {
	lockstep
	function object.Value
}

//py:type filter subclassable iterator relay
//py:doc An iterator of the items for which a function, or if that is None the item itself, is true.
type filter struct {
	object.Header
	predicate, iterator object.Value
}

func (l *lockstep) start(t *object.Thread, iterables []object.Value, strict bool) (err error) {
	defer t.Release(t.Hold(l.Value()))
	if l.strict = strict; len(iterables) <= len(l.few) {
		l.iterators = l.few[:len(iterables)]
	} else {
		l.iterators = make([]object.Value, len(iterables))
	}
	for i := 0; i < len(iterables) && err == nil; i++ {
		l.iterators[i], err = t.Iter(iterables[i])
	}
	return err
}

// step fills items, which it leaves held, and reports whether every iterator had one.
func (l *lockstep) step(t *object.Thread, name string, items []object.Value) (bool, error) {
	for i, iterator := range l.iterators {
		item, err := t.RawNext(iterator)
		switch {
		case !item.IsNull() && err == nil:
			items[i] = item
			t.Hold(item)
		case l.strict && (err == nil || object.Matches(err, object.StopIteration)):
			return false, l.checkAllEnded(t, name, i)
		default:
			return false, err
		}
	}
	return len(items) > 0, nil
}

func (l *lockstep) checkAllEnded(t *object.Thread, name string, ended int) error {
	mismatch := func(i int, how string) error {
		if i == 1 {
			return t.ValueErrorf("%s() argument 2 is %s than argument 1", name, how)
		}
		return t.ValueErrorf("%s() argument %d is %s than arguments 1-%d", name, i+1, how, i)
	}
	if ended > 0 {
		return mismatch(ended, "shorter")
	}
	for i := 1; i < len(l.iterators); i++ {
		if item, err := t.Next(l.iterators[i]); err != nil {
			return err
		} else if !item.IsNull() {
			return mismatch(i, "longer")
		}
	}
	return nil
}

func (l *lockstep) reduceWith(t *object.Thread, leading ...object.Value) object.Value {
	args := t.Pack(append(leading, l.iterators...)...)
	if l.strict {
		return t.Pack(l.Type().Value(), args, object.True)
	}
	return t.Pack(l.Type().Value(), args)
}

//py:method zip.__setstate__(state, /)
//py:method map.__setstate__(state, /)
func (l *lockstep) setStrict(strict bool) { l.strict = strict }

//py:new zip(*iterables, strict=False)
func newZipper(t *object.Thread, cls *object.Type, iterables []object.Value, strict bool) (*zipper, error) {
	z := object.New[zipper](t, cls)
	return z, z.start(t, iterables, strict)
}

//py:slot Next
func (z *zipper) next(t *object.Thread) (object.Value, error) {
	tuple := t.MakeTuple(len(z.iterators))
	mark := t.Hold()
	ok, err := z.step(t, "zip", tuple.Items)
	if t.Release(mark); !ok {
		return object.Null, err
	}
	return tuple.Value(), nil
}

func fillZipSlots(s *object.Slots) {
	s.NextParts = func(t *object.Thread, self object.Value, parts []object.Value) (object.Step, error) {
		z := object.Unchecked[zipper](self)
		if len(parts) != len(z.iterators) {
			return object.Declined, nil
		}
		mark := t.Hold()
		ok, err := z.step(t, "zip", parts)
		if t.Release(mark); !ok {
			return object.Exhausted, err
		}
		return object.Stepped, nil
	}
}

//py:method __reduce__()
func (z *zipper) reduce(t *object.Thread) object.Value { return z.reduceWith(t) }

//py:new map(*args, strict=False)
func newMapper(t *object.Thread, cls *object.Type, args []object.Value, strict bool) (*mapper, error) {
	if len(args) < 2 {
		return nil, t.TypeErrorf("map() must have at least two arguments.")
	}
	m := object.New[mapper](t, cls)
	m.function = args[0]
	return m, m.start(t, args[1:], strict)
}

//py:slot Next
func (m *mapper) next(t *object.Thread) (object.Value, error) {
	if len(m.iterators) == 1 {
		item, err := t.RawNext(m.iterators[0])
		if item.IsNull() || err != nil {
			return object.Null, err
		}
		return t.Call(m.function, item)
	}
	defer t.Release(t.Hold())
	args := append(make([]object.Value, 0, 4), m.iterators...)
	if ok, err := m.step(t, "map", args); !ok {
		return object.Null, err
	}
	return t.Call(m.function, args...)
}

//py:method __reduce__()
func (m *mapper) reduce(t *object.Thread) object.Value { return m.reduceWith(t, m.function) }

//py:new filter(function, iterable, /)
func newFilter(t *object.Thread, cls *object.Type, predicate, iterable object.Value) (*filter, error) {
	iterator, err := t.Iter(iterable)
	if err != nil {
		return nil, err
	}
	f := object.New[filter](t, cls)
	f.predicate, f.iterator = predicate, iterator
	return f, nil
}

//py:slot Next
func (f *filter) next(t *object.Thread) (object.Value, error) {
	for {
		item, err := t.RawNext(f.iterator)
		if item.IsNull() || err != nil {
			return object.Null, err
		}
		verdict := item
		if !f.predicate.IsNone() {
			if verdict, err = t.Call(f.predicate, item); err != nil {
				return object.Null, err
			}
		}
		mark := t.Hold(item)
		keep, err := t.Truth(verdict)
		t.Release(mark)
		if keep || err != nil {
			return item, err
		}
	}
}

//py:method __reduce__()
func (f *filter) reduce(t *object.Thread) object.Value {
	return t.Pack(f.Type().Value(), t.Pack(f.predicate, f.iterator))
}
