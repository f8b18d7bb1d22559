package object

// An audit finds values that native code forgot to hold. Each sweep starts an epoch, and every object bears the epoch
// in which it was made or last reached. One that turns up with an older epoch was invisible to a sweep
// while it was in use, and would have been finalized if it had a finalizer.

import (
	"fmt"
	"math"
	"runtime"
	"strings"
)

type audit struct {
	// stacks has, for each epoch, the Go calls that were in progress when a sweep ended it.
	stacks map[uint16]*[auditedCalls]uintptr
}

const auditedCalls = 40

// StartAudit makes every later sweep panic if it finds that an earlier one missed a live object.
// It must be called before any object has an id.
func (t *Thread) StartAudit() {
	heap := &t.Interp.Heap
	t.paidDepth = 0
	heap.audit, heap.epoch = &audit{stacks: map[uint16]*[auditedCalls]uintptr{}}, 1
}

// CheckHolds panics if an earlier epoch missed an object that is reachable now.
func (t *Thread) CheckHolds() {
	w := t.Interp.mark()
	w.finish()
	t.Interp.Heap.verify(w)
}

// RehearseSweep starts an epoch as a sweep does, but ends no object.
func (t *Thread) RehearseSweep() {
	w := t.Interp.mark()
	t.Interp.Heap.nextEpoch(w)
	t.Interp.pardonWeak(w)
	w.finish()
}

// pardonWeak carries over the garbage that weak references and finalizers can still bring back, since no sweep has ended it.
func (in *Interp) pardonWeak(w *Walker) {
	for _, h := range in.Heap.tracked {
		w.Value(h.Value())
	}
	for target, links := range in.Heap.weak.links {
		w.Value(target.Value())
		for _, link := range links {
			w.Value(link.Value())
		}
	}
	for _, class := range in.classes {
		w.Value(class.Value())
	}
	w.scan()
	in.Heap.stamp(w)
}

// auditedAddress is Address when the high bits of an id have no place.
func (t *Thread) auditedAddress(h *Header) int64 {
	if h.id == 0 {
		t.Interp.lastID++
		h.id = uint32(t.Interp.lastID)
	}
	return firstAddress + int64(h.id)<<4
}

// nextEpoch checks what a sweep has reached from the roots, and carries that over to a new epoch.
func (heap *Heap) nextEpoch(w *Walker) {
	heap.verify(w)
	calls := new([auditedCalls]uintptr)
	runtime.Callers(3, calls[:])
	heap.audit.stacks[heap.epoch] = calls
	heap.epoch = heap.epoch%math.MaxUint16 + 1
	heap.stamp(w)
}

// pardonRevived carries over what finalizers have made reachable again.
func (in *Interp) pardonRevived() {
	w := in.mark()
	w.finish()
	in.Heap.stamp(w)
}

func (heap *Heap) stamp(w *Walker) {
	for _, h := range w.reached {
		h.idHigh = heap.epoch
	}
}

func (heap *Heap) verify(w *Walker) {
	for _, h := range w.reached {
		if h.idHigh != heap.epoch && h.idHigh != 0 && !h.isInert() {
			w.finish()
			panic(fmt.Sprintf("object: a %s was not held during this sweep:\n%s", h.typ.Name, describeCalls(heap.audit.stacks[h.idHigh])))
		}
	}
}

// isInert reports whether nothing happens when the object ends, and it keeps no other alive.
func (h *Header) isInert() bool {
	switch h.typ {
	case StrType, BytesType, ByteArrayType, IntType, FloatType, ComplexType, RangeType, RangeIteratorType, ObjectType, bufferPinType:
		return true
	}
	return false
}

func describeCalls(calls *[auditedCalls]uintptr) string {
	var text strings.Builder
	frames := runtime.CallersFrames(calls[:])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); frame.PC != 0 {
			fmt.Fprintf(&text, "\t%s:%d\n", frame.File, frame.Line)
		}
	}
	return text.String()
}

// IsAudited reports whether there is an audit, which takes a reused object for one that a walk missed.
func (t *Thread) IsAudited() bool { return t.Interp.Heap.audit != nil }
