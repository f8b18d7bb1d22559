package heapq

import "github.com/subpy/subpy/internal/engine/object"

// An order says which item is at the root of a heap.
type order bool

const (
	smallestFirst order = false
	largestFirst  order = true
)

// precedes reports whether the item at i belongs above the one at j. A comparison can run any
// code, so items are only ever swapped, and the heap's size is checked afterwards.
func (o order) precedes(t *object.Thread, heap *object.List, i, j int) (bool, error) {
	a, b, size := heap.Items[i], heap.Items[j], len(heap.Items)
	if o == largestFirst {
		a, b = b, a
	}
	if a.IsSmallInt() && b.IsSmallInt() {
		return a.SmallInt() < b.SmallInt(), nil
	}
	if a.IsUnboxedFloat() && b.IsUnboxedFloat() {
		return a.UnboxedFloat() < b.UnboxedFloat(), nil
	}
	less, err := t.Less(a, b)
	if err == nil && len(heap.Items) != size {
		err = t.Errorf(object.RuntimeError, "list changed size during iteration")
	}
	return less, err
}

// raise moves the item at i up to its place, but no higher than top.
func (o order) raise(t *object.Thread, heap *object.List, top, i int) error {
	for i > top {
		parent := (i - 1) >> 1
		if above, err := o.precedes(t, heap, i, parent); err != nil || !above {
			return err
		}
		heap.Items[i], heap.Items[parent] = heap.Items[parent], heap.Items[i]
		i = parent
	}
	return nil
}

// sink moves the item at top down to its place. Most items belong near the bottom, so going all
// the way and coming back takes half the comparisons of stopping on the way.
func (o order) sink(t *object.Thread, heap *object.List, top int) error {
	i := top
	for child := 2*i + 1; child < len(heap.Items); child = 2*i + 1 {
		if child+1 < len(heap.Items) {
			left, err := o.precedes(t, heap, child, child+1)
			if err != nil {
				return err
			}
			if !left {
				child++
			}
		}
		heap.Items[i], heap.Items[child] = heap.Items[child], heap.Items[i]
		i = child
	}
	return o.raise(t, heap, top, i)
}

func (o order) push(t *object.Thread, heap *object.List, item object.Value) error {
	if err := heap.Push(t, item); err != nil {
		return err
	}
	return o.raise(t, heap, 0, len(heap.Items)-1)
}

func (o order) pop(t *object.Thread, heap *object.List) (object.Value, error) {
	if len(heap.Items) == 0 {
		return object.Null, emptyError(t)
	}
	last, err := heap.Pop(t, len(heap.Items)-1)
	if err != nil || len(heap.Items) == 0 {
		return last, err
	}
	return o.replace(t, heap, last)
}

func (o order) replace(t *object.Thread, heap *object.List, item object.Value) (object.Value, error) {
	if len(heap.Items) == 0 {
		return object.Null, emptyError(t)
	}
	root := heap.Items[0]
	defer t.Release(t.Hold(root))
	heap.Items[0] = item
	return root, o.sink(t, heap, 0)
}

func (o order) pushPop(t *object.Thread, heap *object.List, item object.Value) (object.Value, error) {
	if len(heap.Items) == 0 {
		return item, nil
	}
	a, b := heap.Items[0], item
	if o == largestFirst {
		a, b = b, a
	}
	if rootFirst, err := t.Less(a, b); err != nil || !rootFirst {
		return item, err
	}
	return o.replace(t, heap, item)
}

func (o order) heapify(t *object.Thread, heap *object.List) error {
	for i := len(heap.Items)/2 - 1; i >= 0; i-- {
		if err := t.Poll(); err != nil {
			return err
		}
		if err := o.sink(t, heap, i); err != nil {
			return err
		}
	}
	return nil
}

func emptyError(t *object.Thread) error { return t.Errorf(object.IndexError, "index out of range") }
