package object

import "slices"

// A Concern says why others would notice that an object has ended.
type Concern uint8

// The concerns.
const (
	RunsCode        Concern = iota // a __del__, a finally block or a callback, which may do anything
	Writes                         // a file that is open for writing
	HoldsDescriptor                // any other file, a socket or a mapping
	concernCount
)

// Track arranges for the finalizer of v to run once v is unreachable. New does it for a class with one.
func (t *Thread) Track(v Value) {
	if v.head.flags&(flagTracked|flagFinalized) == 0 {
		v.head.flags |= flagTracked
		t.Interp.Heap.tracked = append(t.Interp.Heap.tracked, v.head)
	}
}

func (t *Thread) trackInstance(v Value) {
	if t.Track(v); !v.head.typ.IsShared() {
		t.Watch(v, RunsCode)
	}
}

// Untrack says that v, such as a finished generator, no longer needs its finalizer.
func (t *Thread) Untrack(v Value) {
	if v.head.flags&(flagTracked|flagWatched) != 0 {
		t.untrack(v)
	}
}

func (t *Thread) untrack(v Value) {
	if v.head.flags &^= flagTracked; v.head.flags&flagWatched != 0 {
		t.Unwatch(v)
	}
	trimStale(&t.Interp.Heap.tracked, flagTracked)
}

// Watch lists v for the collector, which then sees to it that v ends before anyone can tell that it has not.
func (t *Thread) Watch(v Value, concern Concern) {
	if v.head.flags&(flagWatched|flagFinalized) == 0 {
		v.head.flags |= flagWatched
		t.Charge(watchSize)
		heap := &t.Interp.Heap
		if heap.watched[concern] = append(heap.watched[concern], v.head); !heap.IsAttended {
			t.Interp.Collector.Attend(t)
		}
	}
}

// Unwatch undoes Watch.
func (t *Thread) Unwatch(v Value) {
	v.head.flags &^= flagWatched
	for concern := range concernCount {
		trimStale(&t.Interp.Heap.watched[concern], flagWatched)
	}
}

// trimStale drops from the end of a list the objects that have lost its flag. Most leave in the reverse order of their coming.
func trimStale(list *[]*Header, flag objectFlags) {
	for n := len(*list); n > 0 && (*list)[n-1].flags&flag == 0; n-- {
		(*list)[n-1] = nil
		*list = (*list)[:n-1]
	}
}

// Watches reports whether any object may be watched for a concern.
func (heap *Heap) Watches(concern Concern) bool { return len(heap.watched[concern]) > 0 }

// WatchesAny is Watches for every concern.
func (heap *Heap) WatchesAny() bool {
	return heap.Watches(RunsCode) || heap.Watches(Writes) || heap.Watches(HoldsDescriptor)
}

// AppendWatched appends the newest objects that are watched for a concern, up to some number.
func (heap *Heap) AppendWatched(to []Value, concern Concern, most int) []Value {
	list := heap.watched[concern]
	start := max(len(list)-most, 0)
	kept := slices.DeleteFunc(list[start:], func(h *Header) bool { return h.flags&flagWatched == 0 })
	heap.watched[concern] = list[:start+len(kept)]
	for _, h := range kept {
		to = append(to, h.Value())
	}
	return to
}

// unwatchUnreached leaves in the lists, once each, the objects that the walk in progress has marked.
func (heap *Heap) unwatchUnreached() {
	for concern, list := range heap.watched {
		heap.watched[concern] = withoutSpareRoom(slices.DeleteFunc(list, func(h *Header) bool {
			isKept := h.flags&flagWatched != 0 && h.isLive()
			h.flags &^= flagWatched
			return !isKept
		}))
	}
	for _, list := range heap.watched {
		for _, h := range list {
			h.flags |= flagWatched
		}
	}
}

func withoutSpareRoom(list []*Header) []*Header {
	if cap(list) > 4*len(list)+64 {
		return slices.Clone(list)
	}
	return list
}

// IsWatched reports whether v is listed by Watch.
func (v Value) IsWatched() bool { return v.head.flags&flagWatched != 0 }

// EndsVisibly reports whether Python code could tell when v ends.
func (v Value) EndsVisibly() bool {
	return v.head.flags&(flagTracked|flagWatched|flagWeaklyReferenced) != 0
}

// IsPrivate reports whether only the statement that made v has seen it, so that v ends when that lets it go.
func (v Value) IsPrivate() bool { return v.head.flags&flagPrivate != 0 }

// SetPrivate sets what IsPrivate reports. v must not be shared.
func (v Value) SetPrivate(isPrivate bool) {
	if v.head.flags &^= flagPrivate; isPrivate {
		v.head.flags |= flagPrivate
	}
}

// End runs the finalizer of v now, if it has one to run. Nothing else may refer to v.
func (t *Thread) End(v Value) {
	if v.head.flags&flagTracked == 0 || t.Sched.Err() != nil { // a stopped thread could not finish it
		return
	}
	defer t.Release(t.Hold(v))
	t.Untrack(v)
	v.head.flags |= flagFinalized
	_ = t.runFinalizer(v) // it has been reported
}
