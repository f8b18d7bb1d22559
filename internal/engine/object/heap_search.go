package object

// Only a whole walk can show that an object is unreachable. That it is reachable can mostly be shown
// for much less: by the trail along which it was last reached, or by a look around the running frames.

import (
	"slices"
	"sort"
)

// A trail is the chain of references by which a walk reached an object. Those of one walk share their beginnings.
type trail struct {
	object          *Header  // nil at the beginning
	root            Walkable // at the beginning: a thread, a module's state, or nil for the interpreter itself
	from            *trail
	onward, sibling *trail // the first of those that go on from it, and the next that has the same from
	position        int    // where the object was last seen, if the one before it is a list, a tuple or a dict
	checked         uint64 // the last search that tested it
	holds           bool   // what that found
	isPlaced        bool   // position is more than a guess
}

// watchSize is about what the heap takes to watch an object: its trail, and its places in a list and a map.
const watchSize = 144

// maxTrail bounds the recursion of testing a trail. An object that lies deeper has none.
const maxTrail = 256

// A search is one call of Unfound.
type search struct {
	t      *Thread
	number uint64
	cost   int
}

// Unfound removes from suspects those that it can show to be reachable, by looking at about effort objects
// beyond their trails. It also returns how many objects it looked at. It runs no Python code.
func (t *Thread) Unfound(suspects []Value, effort int) (_ []Value, cost int) {
	heap := &t.Interp.Heap
	heap.searches++
	s := search{t: t, number: heap.searches}
	suspects = slices.DeleteFunc(suspects, func(v Value) bool { return s.follows(heap.trails[v.head]) || s.followsImage(v) })
	if len(suspects) > 0 {
		suspects = s.lookAround(suspects, effort)
	}
	return suspects, s.cost
}

// follows reports whether a trail, which may be nil, still leads from a root to its object.
func (s *search) follows(tr *trail) bool {
	if tr == nil {
		return false
	}
	if s.cost++; tr.checked != s.number {
		tr.checked = s.number
		if tr.from == nil {
			thread, isThread := tr.root.(*Thread)
			tr.holds = !isThread || slices.Contains(s.t.Interp.Threads, thread)
		} else {
			tr.holds = s.follows(tr.from) && s.leadsTo(tr)
		}
	}
	return tr.holds
}

// leadsTo reports whether the object before the end of a trail still refers to that.
func (s *search) leadsTo(tr *trail) bool {
	if in := s.t.Interp; tr.from.object == nil && tr.from.root == nil {
		return tr.object == &in.Modules.Header || tr.object == &in.Sys.Header || tr.object == &in.Builtins.Header ||
			slices.Contains(in.AuditHooks, tr.object.Value())
	} else if tr.from.object == nil {
		return s.read(tr.from, tr)
	}
	from := tr.from.object.Value()
	if items, ok := from.ExactItems(); ok && tr.position < len(items) && items[tr.position].head == tr.object {
		return true
	}
	if from.Is(DictType) {
		entries := Unchecked[Dict](from).entries
		isAt := func(e dictEntry) bool { return e.value.head == tr.object || e.key.head == tr.object }
		if tr.position < len(entries) && isAt(entries[tr.position]) {
			return true
		}
		if tr.from.onward == tr && tr.sibling == nil || len(entries) < 2048 && !tr.isPlaced {
			position := slices.IndexFunc(entries, isAt)
			tr.position, tr.isPlaced, s.cost = max(position, 0), true, s.cost+len(entries)/8
			return position >= 0
		}
	}
	return s.read(tr.from, tr)
}

// read goes once through the references of a trail's object, and settles every trail that goes on from it.
// It returns the outcome for one of them.
func (s *search) read(from, wanted *trail) bool {
	s.glance(func(w *Walker) {
		if from.object == nil {
			from.root.Walk(w)
		} else {
			w.references(from.object.Value())
		}
	}, func() {
		for tr := from.onward; tr != nil; tr = tr.sibling {
			tr.checked, tr.holds = s.number, tr.object.isLive()
		}
	})
	return wanted.holds
}

// glance calls look while the references that report gives are marked.
func (s *search) glance(report func(*Walker), look func()) {
	w := &s.t.Interp.Heap.glance
	w.isSearch = true
	report(w)
	look()
	w.finish()
	s.cost += len(w.reached)
	clear(w.reached)
	w.reached = withoutSpareRoom(w.reached[:0])
}

// lookAround walks out from the threads' frames, and returns the suspects that it did not reach.
func (s *search) lookAround(suspects []Value, effort int) []Value {
	w := &Walker{isSearch: true}
	if in := s.t.Interp; in.Sys != nil && effort > 1000 { // it has redirected streams, but a hundred other things
		w.Value(in.Sys.Value())
	}
	w.root(s.t)
	for _, other := range s.t.Interp.Threads {
		if other != s.t && len(w.reached) < effort {
			w.root(other)
		}
	}
	isFound := func(v Value) bool { return v.head.isLive() }
	for found := 0; w.scanned < len(w.reached) && len(w.reached) < effort; w.scanned++ {
		for found < len(suspects) && isFound(suspects[found]) {
			found++
		}
		if found == len(suspects) {
			break
		}
		w.firstFinds = append(w.firstFinds, int32(len(w.reached)))
		if v := w.reached[w.scanned].Value(); isNearby(v, effort) || w.scanned == 0 { // the first is sys, or a frame
			w.references(v)
		}
	}
	s.t.Interp.Heap.noteTrails(w)
	suspects = slices.DeleteFunc(suspects, isFound)
	w.finish()
	s.cost += len(w.reached)
	return suspects
}

// isNearby reports whether a search should look inside v. Classes and modules lead to everything.
func isNearby(v Value, effort int) bool {
	switch v.head.typ.native {
	case TypeType, ModuleType:
		return false
	case ListType:
		return len(Unchecked[List](v).Items) < effort
	case TupleType:
		return len(Unchecked[Tuple](v).Items) < effort
	case DictType:
		return Unchecked[Dict](v).Len() < effort
	case SetType, FrozenSetType:
		return Unchecked[Set](v).Len() < effort
	}
	return true
}

// trailMaker makes the trails of one walk, by position in reached or in roots.
type trailMaker struct {
	w                   *Walker
	objects, beginnings map[int]*trail
}

// to returns the trail to the i-th object reached, or nil if it would be longer than room.
func (m trailMaker) to(i, room int) *trail {
	if tr := m.objects[i]; tr != nil || room == 0 {
		return tr
	}
	w := m.w
	tr := &trail{object: w.reached[i]}
	if referrer := sort.Search(len(w.firstFinds), func(k int) bool { return int(w.firstFinds[k]) > i }) - 1; referrer < 0 {
		tr.from = m.beginning(sort.Search(len(w.roots), func(k int) bool { return w.roots[k].first > i }) - 1)
	} else if tr.from = m.to(referrer, room-1); tr.from == nil {
		return nil
	} else {
		tr.position = i - int(w.firstFinds[referrer]) // a guess, which is right for a list of distinct objects
	}
	m.objects[i], tr.sibling, tr.from.onward = tr, tr.from.onward, tr
	return tr
}

// beginning returns the trail of the i-th root. What comes before the first is the interpreter's own.
func (m trailMaker) beginning(i int) *trail {
	if m.beginnings[i] == nil {
		if m.beginnings[i] = new(trail); i >= 0 {
			m.beginnings[i].root = m.w.roots[i].root
		}
	}
	return m.beginnings[i]
}

// noteTrails records how a walk reached each watched object.
func (heap *Heap) noteTrails(w *Walker) {
	maker := trailMaker{w, map[int]*trail{}, map[int]*trail{}}
	for i, h := range w.reached {
		if h.flags&flagWatched == 0 {
			continue
		}
		if heap.trails == nil {
			heap.trails = map[*Header]*trail{}
		}
		heap.trails[h] = maker.to(i, maxTrail)
	}
}

// Unreachable is Unfound with no limit, so the suspects that it returns are garbage. It fails if the thread is stopped.
func (t *Thread) Unreachable(suspects []Value) (_ []Value, cost int, err error) {
	w, err := t.markUnlessStopped(true)
	if err != nil {
		return nil, 0, err
	}
	defer w.finish()
	if w.keepsTrails {
		t.Interp.Heap.noteTrails(w)
	}
	return slices.DeleteFunc(suspects, func(v Value) bool { return v.head.isLive() }), len(w.reached), nil
}
