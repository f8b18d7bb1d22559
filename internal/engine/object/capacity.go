package object

import (
	"math/bits"
	"slices"
)

// smallGrowth is the most bytes that an array grows by without asking first. It is still charged for them.
const smallGrowth = 4 << 10

// shortArray is the size in bytes of an array that is not worth replacing with a smaller one.
const shortArray = 512

// affordable returns the capacity for an array that has used items, needs room for more, and wants room to spare.
// Near the memory limit it leaves little to spare, so that one array can fill the limit and does not leap over it.
func (t *Thread) affordable(used, need, want, itemSize int) int {
	if growth := (want - used) * itemSize; growth <= smallGrowth || t.Interp.Heap.Claim(int64(growth)) {
		return want
	}
	return max(need, used+used/16)
}

// ReserveGrowth is Reserve for an array in the heap that is replaced by one of more items.
func (t *Thread) ReserveGrowth(from, to, itemSize int) error {
	switch {
	case to > MaxSize || !t.Interp.Heap.CouldFit(int64(to*itemSize)):
		return t.NoMemory()
	case (to-from)*itemSize <= smallGrowth:
		return nil
	}
	return t.Reserve((to - from) * itemSize)
}

// ChargeGrowth is Charge for an array that replaces another. A small one may be part of its object, and so is not credited.
func (t *Thread) ChargeGrowth(fromBytes, toBytes int) {
	if fromBytes > smallGrowth {
		toBytes = max(toBytes-fromBytes, 0)
	}
	t.Charge(toBytes)
}

// Grow returns items, a field that the heap walk counts, with room for extra more. It reserves and charges new memory.
func Grow[E any](t *Thread, items []E, extra int) ([]E, error) {
	if extra <= cap(items)-len(items) {
		return items, nil
	}
	if extra > MaxSize-len(items) {
		return items, t.NoMemory()
	}
	used, need, itemSize := len(items), len(items)+extra, SizeOf(new(E))
	want := min(max(need, used+used/4), MaxSize)
	capacity := t.affordable(used, need, want, itemSize)
	if err := t.ReserveGrowth(cap(items), capacity, itemSize); err != nil {
		return items, err
	}
	before := SliceSize(items)
	if capacity == want {
		items = slices.Grow(items, extra)
	} else {
		items = append(make([]E, 0, capacity), items...)
	}
	t.ChargeGrowth(before, SliceSize(items))
	return items, nil
}

// GrowBytes is Grow for a buffer that no object has yet, and that therefore must fit beside the heap.
func (t *Thread) GrowBytes(data []byte, extra int) ([]byte, error) {
	if extra <= cap(data)-len(data) {
		return data, nil
	}
	grown, err := t.GrowBuffer(data, extra)
	if err != nil {
		return data, err
	}
	t.Charge(cap(grown))
	return grown, nil
}

// Fitted returns items, or a copy if they have shrunk to a small part of their array.
func Fitted[E any](items []E) []E {
	if len(items) < cap(items)/4 && SliceSize(items) > shortArray {
		return append([]E(nil), items...)
	}
	return items
}

// DropFront removes the first n items of a queue, in amortised constant time for each. Slicing alone would leave
// their memory held where no walk can see it, so the rest moves before that is a quarter of the capacity.
func DropFront[E any](queue []E, n int) []E {
	if SliceSize(queue) <= shortArray {
		return slices.Delete(queue, 0, n)
	}
	rest := queue[n:]
	if shift := max(bits.Len(uint(cap(queue)))-3, 0); cap(rest)>>shift == cap(queue)>>shift {
		clear(queue[:n])
		return rest
	}
	return append(make([]E, 0, min(cap(rest), 2*len(rest))), rest...)
}

// chargeOutgrown reports the array that was allocated as part of an exact list, dict or set, if that now uses another.
func (h *Header) chargeOutgrown(w *Walker, capacity, itemSize int) {
	if inline := int(h.capacity); inline != capacity && inline > 0 && !h.typ.HasAttrs() {
		w.Charge(inline * itemSize)
	}
}

// chargeOriginal reports the exact value that an instance of a subclass was made from, whose allocation holds its contents.
func (h *Header) chargeOriginal(w *Walker) {
	if !h.typ.IsShared() {
		w.Charge(h.typ.layout.size)
	}
}

// abandon empties an array that h stops using, if that may be part of h, since Go would keep what it refers to.
func abandon[E any](h *Header, array []E) {
	if cap(array) == int(h.capacity) {
		clear(array)
	}
}
