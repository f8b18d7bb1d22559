package array

import (
	"bytes"
	"cmp"
	"math"

	"github.com/subpy/subpy/internal/algo/binfmt"
	"github.com/subpy/subpy/internal/algo/textops"
	"github.com/subpy/subpy/internal/engine/object"
)

// position converts an index. what is "array" or "array assignment".
func (a *array) position(t *object.Thread, key object.Value, what string) (i int, err error) {
	if key.IsSmallInt() {
		i = int(key.SmallInt())
	} else if !key.HasIndex() {
		return 0, t.TypeErrorf("array indices must be integers")
	} else if i, err = t.ToSize(key, object.IndexError); err != nil {
		return 0, err
	}
	i, ok := object.WrapIndex(i, a.length())
	if !ok {
		return 0, t.Errorf(object.IndexError, "%s index out of range", what)
	}
	return i, nil
}

func (a *array) span(t *object.Thread, slice *object.Slice) (object.Span, error) {
	bounds, err := slice.Bounds(t)
	if err != nil {
		return object.Span{}, err
	}
	return bounds.Span(a.length()), nil
}

//py:slot GetItem
func (a *array) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	if slice, ok := object.AsSlice(key); ok {
		return a.getSlice(t, slice)
	}
	i, err := a.position(t, key, "array")
	if err != nil {
		return object.Null, err
	}
	return a.get(t, i)
}

func (a *array) getSlice(t *object.Thread, slice *object.Slice) (object.Value, error) {
	span, err := a.span(t, slice)
	if err != nil {
		return object.Null, err
	}
	size := span.Count * a.item.Size
	part, err := a.blank(t, size)
	if err != nil {
		return object.Null, err
	}
	if span.Step == 1 {
		part.data = append(part.data, a.data[span.Start*a.item.Size:][:size]...)
		return part.Value(), nil
	}
	for i := range span.Count {
		part.data = append(part.data, a.at(span.Start+i*span.Step)...)
	}
	return part.Value(), nil
}

//py:slot SetItem
func (a *array) setItem(t *object.Thread, key, value object.Value) error {
	if slice, ok := object.AsSlice(key); ok {
		return a.setSlice(t, slice, value)
	}
	i, err := a.position(t, key, "array assignment")
	if err != nil {
		return err
	}
	bits, err := a.item.encode(t, value)
	if err != nil {
		return err
	}
	if i*a.item.Size >= len(a.data) {
		return t.Errorf(object.IndexError, "array assignment index out of range")
	}
	a.item.PutUint(a.at(i), bits)
	return nil
}

func (a *array) setSlice(t *object.Thread, slice *object.Slice, value object.Value) error {
	span, err := a.span(t, slice)
	if err != nil {
		return err
	}
	source, ok := asArray(value)
	switch {
	case !ok:
		return t.TypeErrorf(`can only assign array (not "%s") to array slice`, value.TypeName())
	case source.item != a.item:
		return t.TypeErrorf("bad argument type for built-in operation")
	case len(source.data) == 0:
		return a.deleteSpan(t, span)
	case span.Step == 1:
		return a.splice(t, span.Start, span.Count, source.data)
	case source.length() != span.Count:
		return t.ValueErrorf("attempt to assign array of size %d to extended slice of size %d", source.length(), span.Count)
	}
	data := source.data
	if source == a {
		data = bytes.Clone(data)
	}
	for i := range span.Count {
		copy(a.at(span.Start+i*span.Step), data[i*a.item.Size:])
	}
	return nil
}

//py:slot DelItem
func (a *array) delItem(t *object.Thread, key object.Value) error {
	if slice, ok := object.AsSlice(key); ok {
		span, err := a.span(t, slice)
		if err != nil {
			return err
		}
		return a.deleteSpan(t, span)
	}
	i, err := a.position(t, key, "array assignment")
	if err != nil {
		return err
	}
	return a.splice(t, i, 1, nil)
}

func (a *array) deleteSpan(t *object.Thread, span object.Span) error {
	if span.Step == 1 {
		return a.splice(t, span.Start, span.Count, nil)
	}
	if err := a.prepareResize(t, -span.Count*a.item.Size); err != nil {
		return err
	}
	a.data = span.DeleteItems(a.data, a.item.Size)
	return nil
}

//py:slot Concat
func (a *array) concat(t *object.Thread, other object.Value) (*array, error) {
	tail, ok := asArray(other)
	if !ok {
		return nil, t.TypeErrorf(`can only append array (not "%s") to array`, other.TypeName())
	}
	if tail.item != a.item {
		return nil, t.TypeErrorf("bad argument type for built-in operation")
	}
	sum, err := a.blank(t, len(a.data)+len(tail.data))
	if err == nil {
		sum.data = append(append(sum.data, a.data...), tail.data...)
	}
	return sum, err
}

//py:slot InPlaceConcat
func (a *array) concatInPlace(t *object.Thread, other object.Value) (*array, error) {
	if !other.IsA(arrayType) {
		return nil, t.TypeErrorf(`can only extend array with array (not "%s")`, other.TypeName())
	}
	return a, a.extend(t, other)
}

//py:slot Repeat
func (a *array) repeat(t *object.Thread, count int) (*array, error) {
	count = max(count, 0)
	product, err := a.blank(t, textops.Size(0, count, len(a.data)))
	if err == nil {
		product.data = textops.AppendRepeated(product.data, object.ViewString(a.data), count)
	}
	return product, err
}

//py:slot InPlaceRepeat
func (a *array) repeatInPlace(t *object.Thread, count int) (*array, error) {
	if count <= 0 {
		return a, a.clear(t)
	}
	if err := a.prepareResize(t, textops.Size(0, count-1, len(a.data))); err != nil {
		return nil, err
	}
	a.data = textops.AppendRepeated(a.data, object.ViewString(a.data), count-1)
	return a, nil
}

//py:slot Compare
func (a *array) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	b, ok := asArray(other)
	switch {
	case !ok:
		return object.NotImplemented, nil
	case op.IsEquality() && a.length() != b.length():
		return object.Bool(op == object.OpNe), nil
	case op.IsEquality() && a.item == b.item && a.item.Kind != binfmt.Float:
		return object.Bool(bytes.Equal(a.data, b.data) == (op == object.OpEq)), nil
	}
	for i := 0; i < a.length() && i < b.length(); i++ {
		y, err := b.get(t, i)
		if err != nil {
			return object.Null, err
		}
		x, equal, err := a.matches(t, i, y)
		if err != nil {
			return object.Null, err
		}
		if !equal {
			return t.RichCompare(op, x, y)
		}
	}
	return object.Bool(op.Holds(cmp.Compare(a.length(), b.length()))), nil
}

// matches returns an item, and whether it equals want. It is one step of a long loop.
func (a *array) matches(t *object.Thread, i int, want object.Value) (item object.Value, equal bool, err error) {
	if item, err = a.get(t, i); err != nil {
		return object.Null, false, err
	}
	if equal, err = t.Equal(item, want); err == nil {
		err = t.Poll()
	}
	return item, equal, err
}

// find returns the position of the first item from start to stop that equals want, or -1.
func (a *array) find(t *object.Thread, want object.Value, start, stop int) (int, error) {
	for i := start; i < stop && i < a.length(); i++ {
		if _, equal, err := a.matches(t, i, want); equal || err != nil {
			return i, err
		}
	}
	return -1, nil
}

//py:slot Contains
func (a *array) contains(t *object.Thread, v object.Value) (bool, error) {
	i, err := a.find(t, v, 0, math.MaxInt)
	return i >= 0, err
}

//py:method count(v, /)
//py:doc Return the number of items that equal v.
func (a *array) count(t *object.Thread, v object.Value) (count int, err error) {
	for i := 0; ; i++ {
		if i, err = a.find(t, v, i, math.MaxInt); i < 0 || err != nil {
			return count, err
		}
		count++
	}
}

//py:method index(v, start=0, stop=sys.maxsize, /)
//py:doc Return the position of the first item that equals v.
func (a *array) index(t *object.Thread, v object.Value, start, stop object.SearchBound) (int, error) {
	i, err := a.find(t, v, object.ClampIndex(int(start), a.length()), object.ClampIndex(int(stop), a.length()))
	if i < 0 && err == nil {
		return 0, t.ValueErrorf("array.index(x): x not in array")
	}
	return i, err
}

//py:type array.arrayiterator iterator
type iterator struct {
	object.Header
	array *array // nil once exhausted
	index int
}

//py:slot Iter
func (a *array) iter(t *object.Thread) *iterator {
	return &iterator{Header: t.Header(iteratorType), array: a}
}

//py:slot Next
func (it *iterator) next(t *object.Thread) (object.Value, error) {
	a := it.array
	if a == nil || it.index*a.item.Size >= len(a.data) {
		it.array = nil
		return object.Null, nil
	}
	it.index++
	return a.get(t, it.index-1)
}

//py:method __reduce__()
func (it *iterator) reduce(t *object.Thread) (object.Value, error) {
	if it.array == nil {
		return t.ReduceToBuiltin(names.iter, object.EmptyTuple.Value(), object.Null)
	}
	return t.ReduceToBuiltin(names.iter, it.array.Value(), object.Int(it.index))
}

//py:method __setstate__(state, /)
func (it *iterator) setState(index int) {
	if it.array != nil {
		it.index = min(max(index, 0), it.array.length())
	}
}
