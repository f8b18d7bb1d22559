package object

// Weighed returns v, a shared object that was just made and is not yet published, after arranging that it counts
// as memory of each interpreter that reaches it. It is for constants, which can outlive the code that had them.
func Weighed(v Value) Value {
	if v.head.flags&flagInterned == 0 { // otherwise it is a well-known name
		v.head.flags |= flagsWeighed
	}
	return v
}

// IsFirstVisit reports whether the walk has not been asked about part before, a pointer to something shared that cannot be marked.
func (w *Walker) IsFirstVisit(part any) bool {
	if w.visited == nil {
		w.visited = map[any]struct{}{}
	}
	before := len(w.visited)
	w.visited[part] = struct{}{}
	return len(w.visited) > before
}

// ChargeCached is Charge for memory that the runtime's cache has too, and reports as its own.
func (w *Walker) ChargeCached(bytes int) {
	w.size += int64(bytes)
	w.cached += int64(bytes)
}

// weighConstants counts the weighed objects that have been reported. They lead only to other shared objects.
func (w *Walker) weighConstants() {
	for n := len(w.constants); n > 0; n = len(w.constants) {
		h := w.constants[n-1]
		if w.constants = w.constants[:n-1]; w.IsFirstVisit(h) {
			w.references(h.Value())
		}
	}
}

// hasMissed reports whether h is weighed, and the walk has not reached it.
func (w *Walker) hasMissed(h *Header) bool {
	if h.flags&flagsWeighed != flagsWeighed || !w.Measures() {
		return false
	}
	_, isReached := w.visited[h]
	return !isReached
}
