// Package bisect is the module _bisect: binary search in sorted sequences.
package bisect

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _bisect.
var Module = &object.ModuleDef{Name: "_bisect", Doc: "The searches of module bisect.", Functions: functions}

// A side says where an item goes among those that equal it.
type side bool

const (
	left  side = false
	right side = true
)

// wholeSequence, as the upper bound of a search, stands for the length.
const wholeSequence = -1

func upperBound(t *object.Thread, v object.Value) (int, error) {
	if v.IsAbsent() {
		return wholeSequence, nil
	}
	if !v.HasIndex() {
		return 0, t.TypeErrorf("argument should be integer or None, not '%s'", v.TypeName())
	}
	return t.ToInt(v)
}

func (s side) search(t *object.Thread, a, x object.Value, lo int, bound, key object.Value) (int, error) {
	hi, err := upperBound(t, bound)
	if err != nil {
		return 0, err
	}
	if lo < 0 {
		return 0, t.ValueErrorf("lo must be non-negative")
	}
	if hi == wholeSequence {
		if hi, err = t.Len(a); err != nil {
			return 0, err
		}
	}
	if !a.Is(object.ListType) && !a.IsSequence() {
		return 0, t.TypeErrorf("%s is not a sequence", a.TypeName())
	}
	for lo < hi {
		middle := lo + (hi-lo)/2
		item, err := keyAt(t, a, middle, key)
		if err != nil {
			return 0, err
		}
		before, err := s.goesBefore(t, x, item)
		switch {
		case err != nil:
			return 0, err
		case before:
			hi = middle
		default:
			lo = middle + 1
		}
	}
	return lo, nil
}

func keyAt(t *object.Thread, a object.Value, i int, key object.Value) (item object.Value, err error) {
	if items, _ := a.ExactItems(); i < len(items) {
		item = items[i]
	} else {
		item, err = t.GetItem(a, object.Int(i))
	}
	if err != nil || key.IsNone() {
		return item, err
	}
	return t.Call(key, item)
}

func (s side) goesBefore(t *object.Thread, x, item object.Value) (bool, error) {
	if x.IsSmallInt() && item.IsSmallInt() {
		return x.SmallInt() < item.SmallInt() || s == left && x == item, nil
	}
	defer t.Release(t.Hold(item))
	if s == right {
		return t.Less(x, item)
	}
	after, err := t.Less(item, x)
	return !after, err
}

func (s side) insert(t *object.Thread, a, x object.Value, lo int, hi, key object.Value) (err error) {
	sought := x
	if !key.IsNone() {
		if sought, err = t.Call(key, x); err != nil {
			return err
		}
		defer t.Release(t.Hold(sought))
	}
	i, err := s.search(t, a, sought, lo, hi, key)
	switch {
	case err != nil:
	case a.Is(object.ListType):
		err = object.Unchecked[object.List](a).Insert(t, i, x)
	default:
		_, err = t.CallMethod(a, names.insert, object.Int(i), x)
	}
	return err
}

//py:function bisect_left(a, x, lo=0, hi=None, *, key=None)
//py:doc Return where x belongs in the sorted sequence a, to the left of any equal items.
func bisectLeft(t *object.Thread, a, x object.Value, lo int, hi, key object.Value) (int, error) {
	return left.search(t, a, x, lo, hi, key)
}

//py:function insort_left(a, x, lo=0, hi=None, *, key=None)
//py:doc Insert x in the sorted sequence a, to the left of any equal items.
func insortLeft(t *object.Thread, a, x object.Value, lo int, hi, key object.Value) error {
	return left.insert(t, a, x, lo, hi, key)
}

//py:function bisect_right(a, x, lo=0, hi=None, *, key=None)
//py:doc Return where x belongs in the sorted sequence a, to the right of any equal items.
func bisectRight(t *object.Thread, a, x object.Value, lo int, hi, key object.Value) (int, error) {
	return right.search(t, a, x, lo, hi, key)
}

//py:function insort_right(a, x, lo=0, hi=None, *, key=None)
//py:doc Insert x in the sorted sequence a, to the right of any equal items.
func insortRight(t *object.Thread, a, x object.Value, lo int, hi, key object.Value) error {
	return right.insert(t, a, x, lo, hi, key)
}
