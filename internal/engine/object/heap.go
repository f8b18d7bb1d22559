package object

import (
	"slices"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/limits"
)

// Heap accounts for an interpreter's memory. Go's collector frees it; a walk of the heap finds
// its true size, and the unreachable objects whose finalizers and weak references are due.
type Heap struct {
	limits.Account
	// IsAttended says that the collector will look at the watched objects without being asked.
	IsAttended bool

	tracked []*Header // objects with a finalizer; those without flagTracked are stale entries
	weak    weakTable

	watched  [concernCount][]*Header // those without flagWatched are stale entries
	trails   map[*Header]*trail
	searches uint64
	glance   Walker // for the references of one object

	lastReached int // objects, in the last walk

	census *census // nil unless cycles are reported
	epoch  uint16  // 0 unless there is an audit
	audit  *audit
}

// listsSize returns the bytes that the heap's own lists take.
func (heap *Heap) listsSize() int {
	size := SliceSize(heap.tracked) + SliceSize(heap.weak.targets) + MapSize(heap.weak.links)
	for _, list := range heap.watched {
		size += len(list) * watchSize
	}
	return size
}

// markListed extends a walk to the garbage that waits for a sweep.
func (heap *Heap) markListed(w *Walker) {
	for _, h := range slices.Concat(heap.tracked, heap.weak.targets) {
		w.Value(h.Value())
	}
	w.scan()
}

// Charge records an allocation that is small or already made.
func (t *Thread) Charge(bytes int) {
	if t.Interp.Heap.Spend(bytes) {
		t.Turn.Trip(ceval.Collect)
	}
}

// Reserve fails with MemoryError unless bytes more may be allocated. Call it before making anything
// whose size Python code chose. It charges nothing: constructors do.
func (t *Thread) Reserve(bytes int) error {
	heap, size := &t.Interp.Heap, int64(bytes)
	if !heap.CouldFit(size) {
		return t.NoMemory()
	}
	if heap.Affords(size) {
		return nil
	}
	w, err := t.markUnlessStopped(false)
	if err != nil {
		return err
	}
	if heap.IsSweepOwed() { // native code has gone on without a checkpoint, and Go keeps what is listed until there is one
		heap.markListed(w)
	}
	w.finish()
	heap.Renew(w.size)
	heap.OweSweep()
	t.Turn.Trip(ceval.Collect)
	if !heap.Claim(size) {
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
func (t *Thread) NoMemory() error {
	return t.Raise(t.NewException(MemoryError).Wrapping(limits.Memory))
}

// Exceeded raises an exception on behalf of a limit.
func (t *Thread) Exceeded(l limits.Limit, class *Type, message string) error {
	return t.Raise(t.NewException(class, t.Text(message)).Wrapping(l))
}
