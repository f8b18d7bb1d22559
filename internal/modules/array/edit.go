package array

import (
	"math"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:method append(v, /)
//py:doc Add an item at the end.
func (a *array) append(t *object.Thread, v object.Value) error {
	bits, err := a.item.encode(t, v)
	if err == nil {
		err = a.prepareResize(t, a.item.Size)
	}
	if err != nil {
		return err
	}
	end := len(a.data)
	a.data = a.data[:end+a.item.Size]
	a.item.PutUint(a.data[end:], bits)
	return nil
}

func (a *array) appendAll(t *object.Thread, iterable object.Value) error {
	for v, err := range t.Items(iterable) {
		if err == nil {
			err = a.append(t, v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

//py:method extend(bb, /)
//py:doc Add the items of an iterable, or of an array of the same type, at the end.
func (a *array) extend(t *object.Thread, iterable object.Value) error {
	tail, ok := asArray(iterable)
	if !ok {
		return a.appendAll(t, iterable)
	}
	if tail.item != a.item {
		return t.TypeErrorf("can only extend with array of same kind")
	}
	return a.appendBytes(t, tail.data)
}

//py:method insert(i, v, /)
//py:doc Add an item before position i.
func (a *array) insert(t *object.Thread, i int, v object.Value) error {
	bits, err := a.item.encode(t, v)
	if err != nil {
		return err
	}
	var packed [8]byte
	a.item.PutUint(packed[:], bits)
	return a.splice(t, object.ClampIndex(i, a.length()), 0, packed[:a.item.Size])
}

//py:method pop(i=-1, /)
//py:doc Remove and return the item at position i.
func (a *array) pop(t *object.Thread, i int) (object.Value, error) {
	if len(a.data) == 0 {
		return object.Null, t.Errorf(object.IndexError, "pop from empty array")
	}
	i, ok := object.WrapIndex(i, a.length())
	if !ok {
		return object.Null, t.Errorf(object.IndexError, "pop index out of range")
	}
	v, err := a.get(t, i)
	if err != nil {
		return object.Null, err
	}
	return v, a.splice(t, i, 1, nil)
}

//py:method remove(v, /)
//py:doc Remove the first item that equals v.
func (a *array) remove(t *object.Thread, v object.Value) error {
	switch i, err := a.find(t, v, 0, math.MaxInt); {
	case err != nil || i >= a.length():
		return err
	case i < 0:
		return t.ValueErrorf("array.remove(x): x not in array")
	default:
		return a.splice(t, i, 1, nil)
	}
}

//py:method clear()
//py:doc Remove every item.
func (a *array) clear(t *object.Thread) error { return a.splice(t, 0, a.length(), nil) }

//py:method reverse()
//py:doc Reverse the order of the items in place.
func (a *array) reverse() {
	slices.Reverse(a.data)
	a.byteSwap()
}

//py:method byteswap()
//py:doc Reverse the order of the bytes within each item.
func (a *array) byteSwap() {
	for item := range slices.Chunk(a.data, a.item.Size) {
		slices.Reverse(item)
	}
}

//py:method __copy__()
func (a *array) copy(t *object.Thread) (*array, error) { return a.repeat(t, 1) }

//py:method __deepcopy__(unused, /)
func (a *array) deepCopy(t *object.Thread, _ object.Value) (*array, error) { return a.copy(t) }
