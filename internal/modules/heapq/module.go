// Package heapq is the module _heapq: binary heaps kept in lists.
package heapq

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _heapq.
var Module = &object.ModuleDef{
	Name:      "_heapq",
	Doc:       "The heap operations of module heapq.",
	Functions: functions,
	Init: func(t *object.Thread, m *object.Module) error {
		m.Set(t, names.__about__, t.Text("A heap is a list in which a[k] <= a[2*k+1] and a[k] <= a[2*k+2], so a[0] is the smallest item."))
		return nil
	},
}

//py:function heappush(heap, item, /)
//py:doc Add an item to a min-heap.
func push(t *object.Thread, heap *object.List, item object.Value) error {
	return smallestFirst.push(t, heap, item)
}

//py:function heappush_max(heap, item, /)
//py:doc Add an item to a max-heap.
func pushMax(t *object.Thread, heap *object.List, item object.Value) error {
	return largestFirst.push(t, heap, item)
}

//py:function heappop(heap, /)
//py:doc Remove and return the smallest item of a min-heap.
func pop(t *object.Thread, heap *object.List) (object.Value, error) {
	return smallestFirst.pop(t, heap)
}

//py:function heapreplace(heap, item, /)
//py:doc Pop the smallest item of a min-heap, then push item.
func replace(t *object.Thread, heap *object.List, item object.Value) (object.Value, error) {
	return smallestFirst.replace(t, heap, item)
}

//py:function heappushpop(heap, item, /)
//py:doc Push item on a min-heap, then pop the smallest item.
func pushPop(t *object.Thread, heap *object.List, item object.Value) (object.Value, error) {
	return smallestFirst.pushPop(t, heap, item)
}

//py:function heapify(heap, /)
//py:doc Rearrange a list into a min-heap, in linear time.
func heapify(t *object.Thread, heap *object.List) error {
	return smallestFirst.heapify(t, heap)
}

//py:function heappop_max(heap, /)
//py:doc Remove and return the largest item of a max-heap.
func popMax(t *object.Thread, heap *object.List) (object.Value, error) {
	return largestFirst.pop(t, heap)
}

//py:function heapreplace_max(heap, item, /)
//py:doc Pop the largest item of a max-heap, then push item.
func replaceMax(t *object.Thread, heap *object.List, item object.Value) (object.Value, error) {
	return largestFirst.replace(t, heap, item)
}

//py:function heappushpop_max(heap, item, /)
//py:doc Push item on a max-heap, then pop the largest item.
func pushPopMax(t *object.Thread, heap *object.List, item object.Value) (object.Value, error) {
	return largestFirst.pushPop(t, heap, item)
}

//py:function heapify_max(heap, /)
//py:doc Rearrange a list into a max-heap, in linear time.
func heapifyMax(t *object.Thread, heap *object.List) error {
	return largestFirst.heapify(t, heap)
}
