package object

import "slices"

// Track arranges for the finalizer of v to run once v is unreachable. New does it for a class with one.
func (t *Thread) Track(v Value) {
	if v.head.flags&(flagTracked|flagFinalized) == 0 {
		v.head.flags |= flagTracked
		t.Interp.Heap.tracked = append(t.Interp.Heap.tracked, v.head)
	}
}

// Untrack says that v, such as a finished generator, no longer needs its finalizer.
func (t *Thread) Untrack(v Value) {
	heap := &t.Interp.Heap
	v.head.flags &^= flagTracked
	for n := len(heap.tracked); n > 0 && heap.tracked[n-1].flags&flagTracked == 0; n-- {
		heap.tracked[n-1] = nil
		heap.tracked = heap.tracked[:n-1]
	}
}

// mark walks the heap from its roots, and leaves the marks set.
func (in *Interp) mark() *Walker {
	w := &Walker{isAudited: in.Heap.audit != nil}
	in.Walk(w)
	w.scan()
	in.Heap.Cached = w.cached
	return w
}

// Sweep walks the heap, clears the weak references to what it does not reach, and runs their callbacks and
// then finalizers. It returns the number of objects that had either, or of those in the cycles that it reported.
// Only a Collector calls it.
func (t *Thread) Sweep() int {
	in, heap := t.Interp, &t.Interp.Heap
	w := in.mark()
	heap.Renew(w.size)
	if heap.audit != nil {
		heap.nextEpoch(w)
	}
	var cycles []Value
	census := heap.census
	if census != nil {
		cycles = census.takeCycles(w)
	}
	callbacks, severed := heap.weak.sever()
	doomed := heap.takeDoomed(w) // marks what their finalizers could revive
	w.Values(cycles)
	w.scan()
	in.forgetUnreached(w)
	w.finish()

	held := t.Hold(doomed...)
	defer t.Release(held)
	t.Hold(cycles...)
	for _, link := range callbacks {
		t.Hold(link.Value())
	}
	for _, link := range callbacks {
		link.runCallback(t)
	}
	t.finalize(doomed)
	if census != nil {
		census.report(t, cycles)
	}
	if heap.audit != nil && len(doomed)+len(cycles) > 0 {
		t.Release(held)
		in.pardonRevived()
	}
	return max(severed+len(doomed), len(cycles))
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
	heap.tracked = slices.DeleteFunc(heap.tracked, func(h *Header) bool { return h.flags&flagTracked == 0 })
	return doomed
}

// forgetUnreached drops from the interpreter's weak lists whatever the walk in progress has not marked.
func (in *Interp) forgetUnreached(w *Walker) {
	in.Heap.weak.prune()
	isGone := func(class *Type) bool { return !class.isLive() }
	in.classes = slices.DeleteFunc(in.classes, isGone)
	for _, class := range in.classes {
		class.subclasses = slices.DeleteFunc(class.subclasses, isGone)
	}
	in.forgetUnreachedNames(w)
}

func (t *Thread) finalize(doomed []Value) {
	for _, v := range doomed {
		if finalize := v.Type().Slots.Finalize; finalize != nil {
			if err := finalize(t, v); err != nil {
				t.unraisableIn(err, "Exception ignored while calling deallocator", v.Type().Lookup(names.__del__).Or(v))
			}
		}
	}
}

// unraisableIn reports a failure of fn, whose repr ends the message.
func (t *Thread) unraisableIn(err error, message string, fn Value) {
	defer t.Release(t.Hold(t.Exception(err).Value()))
	if description, reprErr := t.ReprText(fn); reprErr == nil {
		message += " " + description
	}
	t.Unraisable(err, message, Null)
}

// FinalizeAll runs the finalizers of all objects, reachable or not, as an interpreter ends. It spares
// the standard streams, which finalizers may write to, and what daemon threads are using, whose locks they may hold.
func (t *Thread) FinalizeAll() {
	in, heap := t.Interp, &t.Interp.Heap
	const maxRounds = 4 // finalizers may make more work
	for round := 0; round < maxRounds && len(heap.tracked) > 0; round++ {
		// Through the modules everything refers to everything, so they are left out when ordering.
		w := new(Walker)
		for _, v := range in.Modules.All() {
			if module, ok := AsModule(v); ok {
				w.Value(v)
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
		t.finalize(doomed)
		t.Release(mark)
	}
}

// IsFinalized reports whether the finalizer of v has run.
func (v Value) IsFinalized() bool { return v.head.flags&flagFinalized != 0 }

// Objects returns every reachable object that the interpreter owns.
func (t *Thread) Objects() []Value {
	w := t.Interp.mark()
	return w.finishWithValues()
}

// Referents returns the objects, other than shared ones, that v refers to directly.
func Referents(v Value) []Value {
	w := new(Walker)
	if !v.IsShared() {
		w.references(v)
	}
	return w.finishWithValues()
}

func (w *Walker) finishWithValues() []Value {
	w.finish()
	values := make([]Value, len(w.reached))
	for i, h := range w.reached {
		values[i] = h.Value()
	}
	return values
}

// HasFinalizers reports whether FinalizeAll may have anything to do.
func (heap *Heap) HasFinalizers() bool { return len(heap.tracked) > 0 }
