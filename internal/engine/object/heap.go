package object

import (
	"math"

	"github.com/subpy/subpy/ceval"
)

// Heap accounts for an interpreter's memory. Go's collector frees it; a walk of the heap finds
// its true size, and the unreachable objects whose finalizers and weak references are due.
type Heap struct {
	// Disabled stops automatic collection, as gc.disable does. The limit still holds.
	Disabled bool
	// WalkAlways collects at every checkpoint, so that tests find values that native code forgot to hold.
	WalkAlways bool
	// Observer, if set, is told before and after each collection.
	Observer CollectionObserver

	credit     int64 // bytes that may be allocated before the next walk
	granted    int64 // the credit just after the last walk
	live       int64 // the size that the last walk found
	reported   int64 // the size that the quota knows of
	quota      *Quota
	tracked    []*Header // objects with a finalizer; those without flagTracked are stale entries
	weak       weakTable
	collecting bool
}

// CollectionObserver runs gc.callbacks.
type CollectionObserver interface {
	Collecting(t *Thread)
	Collected(t *Thread, count int)
}

const (
	// minCredit keeps walks of a small heap rare.
	minCredit = 32 << 20
	// creditPerLiveByte keeps the cost of walks a small share of the cost of allocation.
	creditPerLiveByte = 8
	// maxAllocation bounds one allocation when there is no limit, since Go cannot survive a failed one.
	maxAllocation = 16 << 30
	// roomToRaise is the credit that no large object may take, so that its MemoryError can be raised and caught.
	roomToRaise = 16 << 10
)

// Estimate returns an upper bound of the heap's size: the last walk's result plus all charges since.
func (h *Heap) Estimate() int64 { return h.live + h.granted - h.credit }

func (h *Heap) isLimited() bool { return h.quota.memory != math.MaxInt64 }

// Charge records an allocation that is small or already made.
func (t *Thread) Charge(bytes int) {
	heap := &t.Interp.Heap
	heap.credit -= int64(bytes)
	if heap.credit < 0 {
		t.Turn.Trip(ceval.Collect)
	}
}

// Reserve fails with MemoryError unless bytes more may be allocated. Call it before making anything
// whose size Python code chose. It charges nothing: constructors do.
func (t *Thread) Reserve(bytes int) error {
	heap := &t.Interp.Heap
	size := int64(bytes)
	if size < 0 || size > min(heap.quota.memory, maxAllocation) {
		return t.NoMemory()
	}
	if size <= heap.credit-roomToRaise || !heap.isLimited() || heap.claim(size) {
		return nil
	}
	w := t.Interp.mark()
	w.finish()
	heap.renewCredit(w.size)
	t.Turn.Trip(ceval.Collect)
	if !heap.claim(size) {
		return t.NoMemory()
	}
	return nil
}

// ReserveItems is Reserve for count items of one size, at most MaxSize of them.
func (t *Thread) ReserveItems(count, itemSize int) error {
	if count < 0 || count > MaxSize || itemSize > MaxSize {
		return t.NoMemory()
	}
	return t.Reserve(count * itemSize)
}

// NoMemory returns a MemoryError.
func (t *Thread) NoMemory() error { return t.Raise(t.NewException(MemoryError).Wrapping(MemoryLimit)) }

// AllocatedSinceWalk returns the bytes charged since the last walk.
func (h *Heap) AllocatedSinceWalk() int64 { return h.granted - h.credit }

// Limit returns the most bytes that the interpreter may hold, which is the largest int64 if there is no limit.
func (h *Heap) Limit() int64 { return h.quota.memory }

// Quota returns the limits that the interpreter shares with its relatives.
func (in *Interp) Quota() *Quota { return in.Heap.quota }
