package object

import "math"

// FinalizeAll runs the finalizers of all objects, reachable or not, as an interpreter ends. It spares
// the standard streams, which finalizers may write to, and what daemon threads are using, whose locks they may hold.
// It gives each object to supervise, which reports whether it has dealt with it, as it does by calling end.
func (t *Thread) FinalizeAll(supervise func(v Value, end func() error) bool) {
	in, heap := t.Interp, &t.Interp.Heap
	if in.origin != nil && len(in.origin.image.noticed) > 0 {
		in.origin.copyNoticed(func(*Header) bool { return true })
	}
	const maxRounds = 4 // finalizers may make more work
	for round := 0; round < maxRounds && len(heap.tracked) > 0; round++ {
		// Through the modules everything refers to everything, so they are left out when ordering.
		w := new(Walker)
		for _, e := range in.Modules.entries { // not All, which would copy every module of an image
			if module, ok := AsModule(e.value.Or(None)); ok {
				w.Value(e.value)
				w.Value(module.Dict(t).Value())
			}
		}
		w.scanned = len(w.reached)
		for _, name := range []*Str{names.stdin, names.__stdin__, names.stdout, names.stderr, names.__stdout__, names.__stderr__} {
			w.Value(in.Sys.Get(name))
		}
		for _, daemon := range in.Threads {
			if daemon != t {
				daemon.Walk(w)
			}
		}
		w.scan()
		doomed := heap.takeDoomed(w)
		w.finish()
		if len(doomed) == 0 {
			return
		}
		mark := t.Hold(doomed...)
		for _, v := range doomed {
			if !supervise(v, func() error { return t.runFinalizer(v) }) {
				t.reprieve(v)
			}
		}
		t.Release(mark)
	}
}

// HasFinalizers reports whether FinalizeAll may have anything to do.
func (in *Interp) HasFinalizers() bool {
	return len(in.Heap.tracked) > 0 || in.origin != nil && len(in.origin.image.noticed) > 0
}

// RunDroppedCallbacks runs the callbacks of the weak references to unreachable objects, as an interpreter ends.
func (t *Thread) RunDroppedCallbacks() {
	heap := &t.Interp.Heap
	const effort = 256
	if lost, _ := t.Unfound(heap.AppendWatched(nil, RunsCode, math.MaxInt), effort); len(lost) == 0 && len(heap.weak.due) == 0 {
		return
	}
	if w, err := t.markUnlessStopped(true); err == nil {
		w.copyEnded()
		for _, h := range heap.trackedGarbage() { // their finalizers may need their weak references
			w.Value(h.Value())
		}
		w.scan()
		heap.weak.sever()
		w.finish()
		heap.weak.runCallbacks(t)
	}
}
