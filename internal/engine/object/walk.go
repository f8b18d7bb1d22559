package object

import (
	"errors"
	"math"

	"github.com/subpy/subpy/internal/engine/limits"
)

// Walkable is anything that refers to Python objects. Command pygen writes most Walk methods.
type Walkable interface {
	Walk(w *Walker)
}

// Walker finds the objects that can be reached from some roots, and their size.
// Shared objects are invisible to it, except for the size of those that are Weighed.
type Walker struct {
	reached []*Header // each is marked until finish
	scanned int       // how many of reached have had their references followed
	size    int64

	constants []*Header        // weighed objects yet to be counted
	cached    int64            // the part of size that is from ChargeCached
	visited   map[any]struct{} // see IsFirstVisit

	// firstFinds has, for each object scanned, the position in reached from which come those that were first found through it.
	firstFinds  []int32
	roots       []rootFinds
	keepsTrails bool // otherwise scan records no firstFinds
	isSearch    bool
	isRough     bool // it finds every object, but not the size
	isAudited   bool

	taker  *Thread    // if set, takes over each Lazy that is reported
	beyond *imageWalk // nil unless objects of an image may have ended

	counted *Header // see CountReferences
	repeats int     // the references to counted after the first
}

// rootFinds says that the objects from a position in reached on were first found through a thread or a module's state.
type rootFinds struct {
	root  Walkable
	first int
}

func (w *Walker) root(root Walkable) {
	w.roots = append(w.roots, rootFinds{root, len(w.reached)})
	root.Walk(w)
}

// Value reports a reference. v may be null.
func (w *Walker) Value(v Value) {
	switch h := v.head; {
	case h == nil:
	case h.flags&(flagShared|flagMarked) == 0:
		h.flags |= flagMarked
		w.reached = append(w.reached, h)
	case h.flags&flagsWeighed == flagsWeighed && w.Measures():
		w.constants = append(w.constants, h)
	case h == w.counted:
		w.repeats++
	}
}

// Values reports references.
func (w *Walker) Values(values []Value) {
	for _, v := range values {
		w.Value(v)
	}
}

// IsSearch reports whether the walk is a quick look for some object. It does not measure, so it should drop no cache.
func (w *Walker) IsSearch() bool { return w.isSearch }

// Measures reports whether the size that the walk finds will be used.
func (w *Walker) Measures() bool { return !w.isSearch && !w.isRough }

// Spare reports an empty object that is kept for reuse, and that Python code must not see.
func (w *Walker) Spare(v Value) {
	if w.Charge(v.head.typ.layout.size); w.isAudited {
		v.head.idHigh = 0
	}
}

// Error reports the exception, if any, that err holds.
func (w *Walker) Error(err error) {
	if exc, ok := errors.AsType[*Exception](err); ok {
		w.Value(exc.Value())
	}
}

// Charge reports memory that an object owns beyond its struct.
func (w *Walker) Charge(bytes int) { w.size += limits.Rounded(bytes) }

// scan follows references until no new object appears.
func (w *Walker) scan() {
	for w.scanUntil(math.MaxInt); w.scanned < len(w.reached); {
		w.scanUntil(math.MaxInt)
	}
}

// scanUntil is scan, but stops once some number of objects have been scanned.
func (w *Walker) scanUntil(end int) {
	for ; w.scanned < min(len(w.reached), end); w.scanned++ {
		if w.keepsTrails {
			w.firstFinds = append(w.firstFinds, int32(len(w.reached)))
		}
		w.references(w.reached[w.scanned].Value())
	}
	if w.weighConstants(); w.beyond != nil && w.scanned == len(w.reached) {
		w.lookThroughImage()
	}
}

func (w *Walker) references(v Value) {
	typ := v.head.typ
	w.Charge(typ.layout.size)
	w.Value(typ.Value())
	if typ.HasAttrs() {
		w.attrs(v)
	}
	if typ.layout.walk != nil {
		typ.layout.walk(v, w)
	}
}

// finish clears the marks. No Python code may run between the start of a walk and its finish.
func (w *Walker) finish() {
	for _, h := range w.reached {
		h.flags &^= flagMarked
	}
}

// isLive reports whether the walk in progress has reached h.
func (h *Header) isLive() bool { return h.flags&(flagShared|flagMarked) != 0 }
