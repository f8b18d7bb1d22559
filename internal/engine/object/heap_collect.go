package object

import (
	"slices"
	"time"
)

// mark walks the heap from its roots, and leaves the marks set.
func (in *Interp) mark() *Walker {
	w := in.markRoots(false)
	w.scan()
	in.Heap.Cached = w.cached
	return w
}

func (in *Interp) markRoots(isRough bool) *Walker {
	w := &Walker{isRough: isRough, isAudited: in.Heap.audit != nil, keepsTrails: in.Heap.WatchesAny()}
	// Growing these took a fifth of a walk.
	room := in.Heap.lastReached + in.Heap.lastReached/4
	if w.reached = make([]*Header, 0, room); w.keepsTrails {
		w.firstFinds = make([]int32, 0, room)
	}
	if in.origin != nil {
		w.beyond = &imageWalk{origin: in.origin}
	}
	in.Walk(w)
	return w
}

// objectsPerPoll takes a walk about a millisecond.
const objectsPerPoll = 1 << 14

// markUnlessStopped is mark, but gives up, leaving no marks, if the thread must stop.
func (t *Thread) markUnlessStopped(isRough bool) (*Walker, error) {
	w := t.Interp.markRoots(isRough)
	for w.scanUntil(objectsPerPoll); w.scanned < len(w.reached); w.scanUntil(w.scanned + objectsPerPoll) {
		if err := t.Sched.Poll(); err != nil {
			w.finish()
			return nil, err
		}
	}
	if t.Interp.Heap.lastReached = len(w.reached); !isRough {
		t.Interp.Heap.Cached = w.cached
	}
	return w, nil
}

// Swept is the outcome of a sweep.
type Swept struct {
	Took    time.Duration // to walk, without the finalizers
	Reached int           // objects
	Ended   int           // the objects that had a finalizer or weak references, or else those in the cycles that were reported
	Spared  int           // the objects that were left because of cycles

	leftLinks bool
}

// Sweep walks the heap, clears the weak references to what it does not reach, and runs their callbacks and then finalizers.
// If it spares cycles, it ends only what counting references would. It fails if the thread is stopped, and what it
// has not done by then is left for the next sweep. Only a Collector calls it.
func (t *Thread) Sweep(sparesCycles bool) (Swept, error) {
	swept, err := t.sweepOnce(sparesCycles)
	if err == nil && swept.leftLinks {
		var second Swept
		second, err = t.sweepOnce(sparesCycles)
		swept.Took, swept.Reached = swept.Took+second.Took, swept.Reached+second.Reached
	}
	return swept, err
}

// sweepOnce leaves the weak references to what a finalizer can reach, unless that is in a cycle. Counting references
// clears them after the finalizer, and GzipFile relies on that.
func (t *Thread) sweepOnce(sparesCycles bool) (Swept, error) {
	in, heap, began := t.Interp, &t.Interp.Heap, time.Now()
	w, err := t.markUnlessStopped(sparesCycles && !heap.IsDue() && heap.audit == nil) // weighing code takes a third of a walk
	if err != nil {
		return Swept{}, err
	}
	w.copyEnded()
	swept := Swept{Reached: len(w.reached)}
	if heap.audit != nil {
		heap.nextEpoch(w)
	}
	if heap.trails = nil; w.keepsTrails {
		heap.noteTrails(w)
		heap.unwatchUnreached()
		w.keepsTrails = false
	}
	var cycles []Value
	census := heap.census
	if sparesCycles {
		swept.Spared, census = heap.spareCycles(w), nil
	} else if census != nil {
		cycles = census.takeCycles(w)
	}
	if w.Measures() {
		heap.Renew(w.size)
	}
	severed, unreached := 0, heap.weak.countUnreached()
	if !sparesCycles && unreached > 0 {
		for _, v := range cyclicGarbage(heap.trackedGarbage()) {
			severed += heap.weak.severLinksTo(v.head)
		}
	}
	doomed := heap.takeDoomed(w) // marks what their finalizers could revive
	severed += heap.weak.sever()
	swept.leftLinks = severed < unreached
	w.Values(cycles)
	w.scan()
	in.forgetUnreached(w)
	w.finish()
	swept.Took, swept.Ended = time.Since(began), max(severed+len(doomed), len(cycles))

	held := t.Hold(doomed...)
	defer t.Release(held)
	t.Hold(cycles...)
	heap.weak.runCallbacks(t)
	for _, v := range doomed {
		if t.Sched.Err() != nil {
			t.reprieve(v)
		} else {
			_ = t.runFinalizer(v) // it has been reported
		}
	}
	if census != nil {
		census.report(t, cycles)
	}
	if heap.audit != nil && len(doomed)+len(cycles) > 0 {
		t.Release(held)
		in.pardonRevived()
	}
	return swept, t.Sched.Err()
}

// takeDoomed untracks the objects that w has not reached, and returns them in an order in which an
// object mostly comes before those it refers to, so that a text file is closed before its buffer.
func (heap *Heap) takeDoomed(w *Walker) []Value {
	var doomed []Value
	for _, h := range slices.Backward(heap.tracked) {
		if h.flags&flagTracked == 0 || h.isLive() {
			continue
		}
		first := len(w.reached)
		w.Value(h.Value())
		w.scan()
		for _, found := range slices.Backward(w.reached[first:]) {
			if found.flags&flagTracked != 0 {
				found.flags = found.flags&^flagTracked | flagFinalized
				doomed = append(doomed, found.Value())
			}
		}
	}
	slices.Reverse(doomed)
	heap.tracked = withoutSpareRoom(slices.DeleteFunc(heap.tracked, func(h *Header) bool { return h.flags&flagTracked == 0 }))
	return doomed
}

// forgetUnreached drops from the interpreter's weak lists whatever the walk in progress has not marked.
func (in *Interp) forgetUnreached(w *Walker) {
	w.forgetEnded()
	in.Heap.weak.prune()
	isGone := func(class *Type) bool { return !class.isLive() }
	in.classes = slices.DeleteFunc(in.classes, isGone)
	for _, class := range in.classes {
		class.subclasses = slices.DeleteFunc(class.subclasses, isGone)
	}
	in.forgetUnreachedNames(w)
}

// reprieve leaves a doomed object for a later sweep.
func (t *Thread) reprieve(v Value) {
	v.head.flags &^= flagFinalized
	t.Track(v)
}

// runFinalizer calls the finalizer of v, unless it has lost that with its class. It reports a failure, and returns it.
func (t *Thread) runFinalizer(v Value) (err error) {
	if finalize := v.Type().Slots.Finalize; finalize != nil {
		if err = finalize(t, v); err != nil {
			t.unraisableIn(err, "Exception ignored while calling deallocator", v.Type().Lookup(names.__del__).Or(v))
		}
	}
	if dispose := v.Type().Slots.Dispose; dispose != nil {
		if err := dispose(t, v); err != nil {
			t.Unraisable(err, "", v)
			return err
		}
	}
	return err
}

// unraisableIn reports a failure of fn, whose repr ends the message.
func (t *Thread) unraisableIn(err error, message string, fn Value) {
	defer t.Release(t.Hold(t.Exception(err).Value()))
	if description, reprErr := t.ReprText(fn); reprErr == nil {
		message += " " + description
	}
	t.Unraisable(err, message, Null)
}

// IsFinalized reports whether the finalizer of v has run.
func (v Value) IsFinalized() bool { return v.head.flags&(flagFinalized|flagShared) == flagFinalized }

// Objects returns every reachable object that the interpreter owns.
func (t *Thread) Objects() []Value {
	t.Interp.CopyEverything()
	w := t.Interp.mark()
	return w.finishWithValues()
}

// CountReferences returns the number of references to v from all that is reachable. It takes a whole walk.
func (t *Thread) CountReferences(v Value) int {
	w := &Walker{isSearch: true, counted: v.head}
	t.Interp.Walk(w)
	w.scan()
	w.finish()
	return 1 + w.repeats
}

// Referents returns the objects, other than shared ones, that v refers to directly.
func Referents(v Value) []Value {
	w := new(Walker)
	if v.Is(DictType) {
		Unchecked[Dict](v).complete()
	}
	if !v.IsShared() {
		w.references(v)
	}
	return w.finishWithValues()
}

// PrivateReferents is Referents for a caller that shows them to no Python code.
func PrivateReferents(v Value) (values []Value) {
	w := Walker{isSearch: true}
	w.references(v)
	w.finish()
	for _, h := range w.reached {
		values = append(values, h.Value())
	}
	return values
}

func (w *Walker) finishWithValues() []Value {
	w.finish()
	values := make([]Value, len(w.reached))
	for i, h := range w.reached {
		values[i] = h.Value()
		h.flags &^= flagPrivate
	}
	return values
}
