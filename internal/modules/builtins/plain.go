package builtins

import (
	"github.com/subpy/subpy/internal/algo/arith"
	"github.com/subpy/subpy/internal/engine/object"
)

// The functions here go through a built-in container of unboxed numbers, which needs no iterator, holds nothing
// and has no effect. At any other item, or if the thread has an event to see to, they return null, and the
// caller starts again in the general way.

func plainSum(t *object.Thread, iterable, start object.Value) object.Value {
	items, ok := iterable.ExactItems()
	if !ok || !start.IsSmallInt() {
		return object.Null
	}
	whole := start.SmallInt()
	for ; len(items) > 0 && items[0].IsSmallInt(); items = items[1:] {
		if whole, ok = arith.Add(whole, items[0].SmallInt()); !ok || t.Turn.Tripped() {
			return object.Null
		}
	}
	switch {
	case len(items) == 0:
		return object.Int(whole)
	case !items[0].IsUnboxedFloat():
		return object.Null
	}
	total, allLost := float64(whole)+items[0].UnboxedFloat(), 0.0
	for _, item := range items[1:] {
		x, isReal := plainReal(item)
		if !isReal || t.Turn.Tripped() {
			return object.Null
		}
		sum, lost := twoSum(total, x)
		total, allLost = sum, allLost+lost
	}
	return object.Float(restore(total, allLost))
}

func plainExtreme(t *object.Thread, iterable object.Value, wantsLeast bool) (best object.Value) {
	items, _ := iterable.ExactItems()
	for _, item := range items {
		if best = better(best.Or(item), item, wantsLeast); best.IsNull() || t.Turn.Tripped() {
			return object.Null
		}
	}
	if iterable.Is(object.SetType) || iterable.Is(object.FrozenSetType) {
		for item := range object.Unchecked[object.Set](iterable).All() {
			if best = better(best.Or(item), item, wantsLeast); best.IsNull() || t.Turn.Tripped() {
				return object.Null
			}
		}
	}
	return best
}

// better chooses between two numbers of one type, and takes the first in a tie.
func better(first, second object.Value, wantsLeast bool) object.Value {
	var isLess, isGreater bool
	switch {
	case first.IsSmallInt() && second.IsSmallInt():
		isLess, isGreater = second.SmallInt() < first.SmallInt(), second.SmallInt() > first.SmallInt()
	case first.IsUnboxedFloat() && second.IsUnboxedFloat():
		isLess, isGreater = second.UnboxedFloat() < first.UnboxedFloat(), second.UnboxedFloat() > first.UnboxedFloat()
	default:
		return object.Null
	}
	if wantsLeast && isLess || !wantsLeast && isGreater {
		return second
	}
	return first
}
