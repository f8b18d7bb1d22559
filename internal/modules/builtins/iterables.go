package builtins

import "github.com/subpy/subpy/internal/engine/object"

//py:function iter(object, sentinel=?, /)
//py:doc Return an iterator over object or, with a sentinel, one that calls object until it returns that.
func iterate(t *object.Thread, v, sentinel object.Value) (object.Value, error) {
	switch {
	case sentinel.IsNull():
		return t.Iter(v)
	case !v.IsCallable():
		return object.Null, t.TypeErrorf("iter(v, w): v must be callable")
	}
	return t.NewCallableIterator(v, sentinel), nil
}

//py:function next(iterator, default=?, /)
//py:doc Return the iterator's next item, or default, if given, when there is none.
func next(t *object.Thread, iterator, fallback object.Value) (object.Value, error) {
	if !fallback.IsNull() {
		item, err := t.Next(iterator)
		return item.Or(fallback), err
	}
	item, err := t.RawNext(iterator)
	if item.IsNull() && err == nil {
		err = t.Raise(t.NewException(object.StopIteration))
	}
	return item, err
}

//py:function all(iterable, /)
//py:doc Tell whether no item is false.
func all(t *object.Thread, iterable object.Value) (bool, error) {
	found, err := findTruth(t, iterable, false)
	return !found, err
}

//py:function any(iterable, /)
//py:doc Tell whether some item is true.
func some(t *object.Thread, iterable object.Value) (bool, error) { return findTruth(t, iterable, true) }

func findTruth(t *object.Thread, iterable object.Value, wanted bool) (bool, error) {
	for item, err := range t.Items(iterable) {
		if err != nil {
			return false, err
		}
		if truth, err := t.Truth(item); truth == wanted || err != nil {
			return true, err
		}
	}
	return false, nil
}

//py:function sorted(iterable, /, *, key=None, reverse=False)
//py:doc Return a new list of the items, in rising order of themselves or of key(item).
func sorted(t *object.Thread, iterable, key object.Value, reverse bool) (*object.List, error) {
	list := t.NewList(nil)
	if err := list.Extend(t, iterable); err != nil {
		return nil, err
	}
	defer t.Release(t.Hold(list.Value()))
	return list, list.Sort(t, key, reverse)
}

//py:function min(*args, key=None, default=?)
//py:doc min(iterable, *, key=None[, default]) or min(a, b, *others, key=None)
//py:doc Return the smallest of the arguments, or of the items of the only one.
func minimum(t *object.Thread, args []object.Value, key, fallback object.Value) (object.Value, error) {
	return extreme(t, "min", object.OpLt, args, key, fallback)
}

//py:function max(*args, key=None, default=?)
//py:doc max(iterable, *, key=None[, default]) or max(a, b, *others, key=None)
//py:doc Return the largest of the arguments, or of the items of the only one.
func maximum(t *object.Thread, args []object.Value, key, fallback object.Value) (object.Value, error) {
	return extreme(t, "max", object.OpGt, args, key, fallback)
}

func extreme(t *object.Thread, name string, beats object.CompareOp, args []object.Value, key, fallback object.Value) (object.Value, error) {
	switch {
	case len(args) == 0:
		return object.Null, t.TypeErrorf("%s expected at least 1 argument, got 0", name)
	case len(args) > 1 && !fallback.IsNull():
		return object.Null, t.TypeErrorf("Cannot specify a default for %s() with multiple positional arguments", name)
	case len(args) > 1 && len(args) <= 8 && key.IsNone():
		best := args[0]
		for _, item := range args[1:] {
			if wins, err := t.Compare(beats, item, best); err != nil {
				return object.Null, err
			} else if wins {
				best = item
			}
		}
		return best, nil
	case len(args) == 1 && key.IsNone():
		if best := plainExtreme(t, args[0], beats == object.OpLt); !best.IsNull() {
			return best, nil
		}
	}
	candidates := args[0]
	if len(args) > 1 {
		candidates = t.Pack(args...)
	}
	var best, bestScore object.Value
	mark := t.Hold(best, bestScore)
	defer t.Release(mark)
	for item, err := range t.Items(candidates) {
		score, wins := item, true
		if err == nil && !key.IsNone() {
			score, err = t.Call(key, item)
		}
		if err == nil && !best.IsNull() {
			wins, err = t.Compare(beats, score, bestScore)
		}
		if err != nil {
			return object.Null, err
		}
		if wins {
			best, bestScore = item, score
			t.Rehold(mark, best)
			t.Rehold(mark+1, bestScore)
		}
	}
	if result := best.Or(fallback); !result.IsNull() {
		return result, nil
	}
	return object.Null, t.ValueErrorf("%s() iterable argument is empty", name)
}
