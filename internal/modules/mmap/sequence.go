package mmap

import (
	"math"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:slot Len
func (m *mapping) length(t *object.Thread) (int, error) {
	data, err := m.data(t)
	return len(data), err
}

// locate returns the memory, and the part of it that an index or a slice selects.
func (m *mapping) locate(t *object.Thread, key object.Value) (data []byte, span object.Span, err error) {
	if slice, ok := object.AsSlice(key); ok {
		bounds, err := slice.Bounds(t)
		if err != nil {
			return nil, span, err
		}
		data, err = m.data(t)
		span = bounds.Span(len(data))
		span.Start = max(span.Start, 0)
		return data, span, err
	}
	if !key.HasIndex() {
		return nil, span, t.TypeErrorf("mmap indices must be integers")
	}
	i, err := t.ToSize(key, object.IndexError)
	if err == nil {
		data, err = m.data(t)
	}
	i, ok := object.WrapIndex(i, len(data))
	if err == nil && !ok {
		err = t.Errorf(object.IndexError, "mmap index out of range")
	}
	return data, object.Span{Start: i, Step: 1, Count: 1}, err
}

//py:slot GetItem
func (m *mapping) getItem(t *object.Thread, key object.Value) (item object.Value, err error) {
	data, span, err := m.locate(t, key)
	switch {
	case err != nil:
		return object.Null, err
	case key.Is(object.SliceType):
		return copyOut(t, data, span)
	}
	err = touch(t, func() { item = object.Int(data[span.Start]) })
	return item, err
}

// assigned returns the bytes that value stands for under key.
func assigned(t *object.Thread, key, value object.Value) ([]byte, error) {
	if key.Is(object.SliceType) {
		return t.ToBytes(value)
	}
	if !value.HasIndex() {
		return nil, t.TypeErrorf("mmap item value must be an int")
	}
	b, err := t.ToSize(value, object.TypeError)
	if err == nil && (b < 0 || b > math.MaxUint8) {
		err = t.ValueErrorf("mmap item value must be in range(0, 256)")
	}
	return []byte{byte(b)}, err
}

//py:slot SetItem
func (m *mapping) setItem(t *object.Thread, key, value object.Value) error {
	if _, err := m.writableData(t); err != nil {
		return err
	}
	if key.IsSmallInt() { // a bad index is reported before a bad value
		if _, _, err := m.locate(t, key); err != nil {
			return err
		}
	}
	source, err := assigned(t, key, value)
	if err != nil {
		return err
	}
	data, span, err := m.locate(t, key)
	if err != nil {
		return err
	}
	if len(source) != span.Count {
		return t.Errorf(object.IndexError, "mmap slice assignment is wrong size")
	}
	return touch(t, func() {
		if span.Step == 1 {
			copy(data[span.Start:], source)
			return
		}
		for i, b := range source {
			data[span.Start+i*span.Step] = b
		}
	})
}

//py:slot DelItem
func (*mapping) deleteItem(t *object.Thread, _ object.Value) error {
	return t.TypeErrorf("mmap doesn't support item deletion")
}

// iterate yields bytes objects, although indexing gives integers.
//
//py:slot Iter
func (m *mapping) iterate(t *object.Thread) (object.Value, error) {
	cursor := object.New[iterator](t, iteratorType)
	cursor.over = m
	return cursor.Value(), nil
}

//py:type mmap.iterator iterator
type iterator struct {
	object.Header
	over  *mapping
	index int
}

//py:slot Next
func (it *iterator) next(t *object.Thread) (object.Value, error) {
	data, err := it.over.data(t)
	if err != nil || it.index >= len(data) {
		return object.Null, err
	}
	it.index++
	return copyOut(t, data, object.Span{Start: it.index - 1, Step: 1, Count: 1})
}
