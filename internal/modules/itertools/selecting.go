package itertools

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// applier is an iterator that calls a function on the items of another.
type applier struct {
	object.Header
	function, source object.Value
}

func (a *applier) start(t *object.Thread, function, iterable object.Value) (err error) {
	defer t.Release(t.Hold(a.Value()))
	a.function = function
	a.source, err = t.Iter(iterable)
	return err
}

// judge returns the next item, or null, and whether the function finds it true.
func (a *applier) judge(t *object.Thread) (item object.Value, isTrue bool, err error) {
	if item, err = t.RawNext(a.source); item.IsNull() || err != nil {
		return object.Null, false, err
	}
	if a.function == object.BoolType.Value() {
		return withTruth(t, item, item)
	}
	verdict, err := t.Call(a.function, item)
	if err != nil {
		return object.Null, false, err
	}
	return withTruth(t, item, verdict)
}

// withTruth returns item and bool(verdict), or null and an error.
func withTruth(t *object.Thread, item, verdict object.Value) (object.Value, bool, error) {
	if verdict.IsBool() || verdict.IsSmallInt() {
		return item, verdict.SmallInt() != 0, nil
	}
	defer t.Release(t.Hold(item, verdict))
	isTrue, err := t.Truth(verdict)
	if err != nil {
		return object.Null, false, err
	}
	return item, isTrue, nil
}

//py:type itertools.dropwhile subclassable iterator relay
//py:doc An iterator of the items from the first that fails a test onwards.
type dropWhile struct {
	applier
	dropped bool
}

//py:new dropwhile(predicate, iterable, /)
func newDropWhile(t *object.Thread, cls *object.Type, predicate, iterable object.Value) (*dropWhile, error) {
	d := object.New[dropWhile](t, cls)
	return d, d.start(t, predicate, iterable)
}

//py:slot Next
func (d *dropWhile) next(t *object.Thread) (object.Value, error) {
	for !d.dropped {
		if item, isTrue, err := d.judge(t); !isTrue {
			d.dropped = !item.IsNull()
			return item, err
		}
	}
	return t.RawNext(d.source)
}

//py:type itertools.takewhile subclassable iterator relay
//py:doc An iterator of the items before the first that fails a test.
type takeWhile struct {
	applier
	stopped bool
}

//py:new takewhile(predicate, iterable, /)
func newTakeWhile(t *object.Thread, cls *object.Type, predicate, iterable object.Value) (*takeWhile, error) {
	w := object.New[takeWhile](t, cls)
	return w, w.start(t, predicate, iterable)
}

//py:slot Next
func (w *takeWhile) next(t *object.Thread) (object.Value, error) {
	if w.stopped {
		return object.Null, nil
	}
	item, isTrue, err := w.judge(t)
	if isTrue || item.IsNull() {
		return item, err
	}
	w.stopped = true
	return object.Null, nil
}

//py:type itertools.filterfalse subclassable iterator relay
//py:doc An iterator of the items for which a function, or if that is None the item itself, is false.
type filterFalse struct{ applier }

//py:new filterfalse(function, iterable, /)
func newFilterFalse(t *object.Thread, cls *object.Type, function, iterable object.Value) (*filterFalse, error) {
	if function.IsNone() {
		function = object.BoolType.Value()
	}
	f := object.New[filterFalse](t, cls)
	return f, f.start(t, function, iterable)
}

//py:slot Next
func (f *filterFalse) next(t *object.Thread) (object.Value, error) {
	for {
		if item, isTrue, err := f.judge(t); !isTrue {
			return item, err
		}
	}
}

//py:type itertools.compress subclassable iterator relay
//py:doc An iterator of the items of data whose counterparts in selectors are true.
type compress struct {
	object.Header
	data, selectors object.Value
}

//py:new compress(data, selectors)
func newCompress(t *object.Thread, cls *object.Type, data, selectors object.Value) (c *compress, err error) {
	c = object.New[compress](t, cls)
	defer t.Release(t.Hold(c.Value()))
	if c.data, err = t.Iter(data); err == nil {
		c.selectors, err = t.Iter(selectors)
	}
	return c, err
}

//py:slot Next
func (c *compress) next(t *object.Thread) (object.Value, error) {
	for {
		item, err := t.RawNext(c.data)
		if item.IsNull() || err != nil {
			return object.Null, err
		}
		mark := t.Hold(item)
		selector, err := t.RawNext(c.selectors)
		if t.Release(mark); selector.IsNull() || err != nil {
			return object.Null, err
		}
		if item, isTrue, err := withTruth(t, item, selector); isTrue || err != nil {
			return item, err
		}
	}
}

//py:type itertools.islice subclassable iterator relay
//py:doc islice(iterable, stop) or islice(iterable, start, stop[, step]): a slice of an iterable, as an iterator.
type islice struct {
	object.Header
	source object.Value // null once exhausted
	taken  uint         // how many items have been read from source
	wanted uint         // the index of the next item to give
	stop   uint
	step   uint
}

//py:new islice(*args, **kwargs)
func newIslice(t *object.Thread, cls *object.Type, args object.Args) (*islice, error) {
	if err := refuseKeywords(t, cls, "islice", args); err != nil {
		return nil, err
	}
	values := args.Positional()
	bounds := [3]object.Value{object.None, object.None, object.None}
	switch n := len(values); {
	case n < 2:
		return nil, t.TypeErrorf("islice expected at least 2 arguments, got %d", n)
	case n > 4:
		return nil, t.TypeErrorf("islice expected at most 4 arguments, got %d", n)
	case n == 2:
		bounds[1] = values[1]
	default:
		copy(bounds[:], values[1:])
	}
	stop, stopOK := sliceBound(t, bounds[1], ^uint(0))
	if !stopOK {
		return nil, t.ValueErrorf("Stop argument for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
	}
	start, startOK := sliceBound(t, bounds[0], 0)
	if !startOK {
		return nil, t.ValueErrorf("Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
	}
	step, stepOK := sliceBound(t, bounds[2], 1)
	if !stepOK || step == 0 {
		return nil, t.ValueErrorf("Step for islice() must be a positive integer or None.")
	}
	source, err := t.Iter(values[0])
	if err != nil {
		return nil, err
	}
	s := object.New[islice](t, cls)
	s.source, s.wanted, s.stop, s.step = source, start, stop, step
	return s, nil
}

func sliceBound(t *object.Thread, v object.Value, fallback uint) (bound uint, ok bool) {
	if v.IsNone() {
		return fallback, true
	}
	n, err := t.ToInt(v)
	return uint(n), err == nil && n >= 0
}

//py:slot Next
func (s *islice) next(t *object.Thread) (object.Value, error) {
	for !s.source.IsNull() && (s.taken < s.wanted || s.taken < s.stop) {
		item, err := t.RawNext(s.source)
		if item.IsNull() || err != nil {
			s.source = object.Null
			return object.Null, err
		}
		if s.taken++; s.taken > s.wanted {
			s.wanted = min(s.wanted+s.step, s.stop)
			return item, nil
		}
	}
	source := s.source
	s.source = object.Null
	vm.EndSource(t, source)
	return object.Null, nil
}
