package elementtree

import (
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

func toChild(t *object.Thread, v object.Value) (*element, error) {
	child, ok := asElement(v)
	if !ok {
		return nil, t.TypeErrorf("expected an Element, not \"%s\"", v.TypeName())
	}
	return child, nil
}

// toChildren converts all of the items or none, so that a failure leaves the parent as it was.
func toChildren(t *object.Thread, items []object.Value) ([]*element, error) {
	children, err := object.Grow(t, []*element(nil), len(items))
	if err != nil {
		return nil, err
	}
	for _, item := range items {
		child, err := toChild(t, item)
		if err != nil {
			return nil, err
		}
		children = append(children, child)
	}
	return children, nil
}

func itemsOf(t *object.Thread, iterable object.Value, complaint string) ([]object.Value, error) {
	if items, ok := iterable.ExactItems(); ok {
		return items, nil
	}
	if !iterable.IsIterable() {
		return nil, t.TypeErrorf("%s", complaint)
	}
	list, err := t.ListOf(iterable)
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

// replace puts some children in the place of those from start up to stop.
func (e *element) replace(t *object.Thread, start, stop int, with ...*element) (err error) {
	if e.children, err = object.Grow(t, e.children, max(len(with)-(stop-start), 0)); err == nil {
		e.children = object.Fitted(slices.Replace(e.children, start, stop, with...))
	}
	return err
}

//py:method append(subelement, /)
//py:doc Add a child at the end.
func (e *element) append(t *object.Thread, child *element) (err error) {
	if e.children, err = object.Grow(t, e.children, 1); err == nil {
		e.children = append(e.children, child)
	}
	return err
}

//py:method extend(elements, /)
//py:doc Add children at the end.
func (e *element) extend(t *object.Thread, iterable object.Value) error {
	items, err := itemsOf(t, iterable, "'elements' must be an iterable")
	if err != nil {
		return err
	}
	more, err := toChildren(t, items)
	if err != nil {
		return err
	}
	return e.replace(t, len(e.children), len(e.children), more...)
}

//py:method insert(index, subelement, /)
//py:doc Add a child before the given index.
func (e *element) insert(t *object.Thread, index int, child *element) error {
	index = object.ClampIndex(index, len(e.children))
	return e.replace(t, index, index, child)
}

//py:method remove(subelement, /)
//py:doc Remove the first child that is equal to subelement.
func (e *element) remove(t *object.Thread, unwanted *element) (err error) {
	for i := 0; i < len(e.children); i++ {
		child := e.children[i]
		found := child == unwanted
		if !found && (child.Type() != elementType || unwanted.Type() != elementType) {
			if found, err = equal(t, child.Value(), unwanted.Value()); err != nil {
				return err
			}
		}
		switch {
		case found && i >= len(e.children): // the comparison removed it
			return nil
		case found:
			return e.replace(t, i, i+1)
		}
	}
	return t.ValueErrorf("Element.remove(x): element not found")
}

// equal compares a part of the tree, which the comparison may take out of it.
func equal(t *object.Thread, part, other object.Value) (bool, error) {
	mark := t.Hold(part)
	same, err := t.Equal(part, other)
	t.Release(mark)
	if err == nil {
		err = t.Poll()
	}
	return same, err
}

//py:slot Len
func (e *element) length() int { return len(e.children) }

// The messages are made once, since every loop over an element ends with the first.
var (
	noSuchChild = object.SharedStr("child index out of range")
	noSuchPlace = object.SharedStr("child assignment index out of range")
)

func (e *element) index(t *object.Thread, key object.Value, complaint *object.Str) (int, error) {
	if !key.HasIndex() {
		return 0, t.TypeErrorf("element indices must be integers")
	}
	i, err := t.ToSize(key, object.IndexError)
	if err != nil {
		return 0, err
	}
	i, ok := object.WrapIndex(i, len(e.children))
	if !ok {
		return 0, t.Raise(t.NewException(object.IndexError, complaint.Value()))
	}
	return i, nil
}

func (e *element) listChildren(t *object.Thread, span object.Span) (*object.List, error) {
	if err := t.ReserveItems(span.Count, object.ValueSize); err != nil {
		return nil, err
	}
	list := t.MakeList(span.Count)
	for i := range list.Items {
		list.Items[i] = e.children[span.Start+i*span.Step].Value()
	}
	return list, nil
}

//py:slot GetItem
func (e *element) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	slice, ok := object.AsSlice(key)
	if !ok {
		i, err := e.index(t, key, noSuchChild)
		if err != nil {
			return object.Null, err
		}
		return e.children[i].Value(), nil
	}
	bounds, err := slice.Bounds(t)
	if err != nil {
		return object.Null, err
	}
	list, err := e.listChildren(t, bounds.Span(len(e.children)))
	if err != nil {
		return object.Null, err
	}
	return list.Value(), nil
}

//py:slot SetItem
func (e *element) setItem(t *object.Thread, key, value object.Value) error {
	if slice, ok := object.AsSlice(key); ok {
		return e.setSlice(t, slice, value)
	}
	i, err := e.index(t, key, noSuchPlace)
	if err != nil {
		return err
	}
	child, err := toChild(t, value)
	if err == nil {
		e.children[i] = child
	}
	return err
}

func (e *element) setSlice(t *object.Thread, slice *object.Slice, iterable object.Value) error {
	bounds, err := slice.Bounds(t)
	if err != nil {
		return err
	}
	items, err := itemsOf(t, iterable, "assignment expects an iterable")
	if err != nil {
		return err
	}
	span := bounds.Span(len(e.children)) // only now, since iterating may have changed them
	if span.Step != 1 && span.Count != len(items) {
		return t.ValueErrorf("attempt to assign sequence of size %d to extended slice of size %d", len(items), span.Count)
	}
	children, err := toChildren(t, items)
	if err != nil {
		return err
	}
	if span.Step == 1 {
		return e.replace(t, span.Start, span.Start+span.Count, children...)
	}
	for i, child := range children {
		e.children[span.Start+i*span.Step] = child
	}
	return nil
}

//py:slot DelItem
func (e *element) delItem(t *object.Thread, key object.Value) error {
	slice, ok := object.AsSlice(key)
	if !ok {
		i, err := e.index(t, key, noSuchPlace)
		if err != nil {
			return err
		}
		return e.replace(t, i, i+1)
	}
	bounds, err := slice.Bounds(t)
	if err != nil {
		return err
	}
	span := bounds.Span(len(e.children))
	if span.Step == 1 {
		return e.replace(t, span.Start, span.Start+span.Count)
	}
	for i := range span.Count {
		e.children[span.Start+i*span.Step] = nil
	}
	e.children = object.Fitted(slices.DeleteFunc(e.children, func(child *element) bool { return child == nil }))
	return nil
}
