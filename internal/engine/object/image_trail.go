package object

// An image knows one trail to each of its objects. Following that shows that a copy is reachable without a walk of the whole image.

import "slices"

// A referrer is the number of the object before another on its trail, or one of these.
type referrer int32

const (
	noReferrer referrer = -1 - iota
	rootReferrer
	firstStateReferrer // and below, by StateKey
)

// findTrails gives each object the shortest.
func (image *Image) findTrails() {
	var found []uint32
	reach := func(number uint32, from referrer) {
		if o := &image.objects[number]; o.referrer == noReferrer {
			o.referrer, found = from, append(found, number)
		}
	}
	reachAll := func(r run, from referrer) {
		for _, number := range image.references[r.start:r.end] {
			reach(number, from)
		}
	}
	in := image.main.Interp
	for _, root := range [...]*Header{&in.Modules.Header, &in.Sys.Header, &in.Builtins.Header} {
		reach(root.id, rootReferrer)
	}
	for index, next := -1, 0; index < len(image.stateRuns); index++ {
		if index >= 0 {
			reachAll(image.stateRuns[index], firstStateReferrer-referrer(index))
		}
		for ; next < len(found); next++ {
			reachAll(image.runs[found[next]], referrer(found[next]))
		}
	}
	for number, o := range image.objects {
		if o.head.idHigh&frozenLazy == 0 {
			continue
		}
		for position, e := range Unchecked[Dict](o.head.Value()).entries {
			if !e.key.IsNull() && !e.value.IsShared() && image.objects[e.value.head.id].referrer == referrer(number) {
				image.objects[e.value.head.id].position = int32(position)
			}
		}
	}
}

// followsImage reports whether v is a watched copy whose original's trail still leads to it.
func (s *search) followsImage(v Value) bool {
	o := s.t.Interp.origin
	if o == nil || o.watched[v.head] == nil {
		return false
	}
	for end, room := &o.image.objects[o.watched[v.head].id], maxTrail; room > 0; room-- {
		s.cost++
		switch from := end.referrer; {
		case from == noReferrer:
			return false
		case from == rootReferrer:
			return true
		case from <= firstStateReferrer:
			state := o.t.Interp.allStates()[firstStateReferrer-from]
			return state == nil || s.isAmong(o.copies.get(end.head), state.Walk)
		}
		before := &o.image.objects[end.referrer]
		if twin := o.copies.get(before.head); twin != nil && !s.stillRefers(o, twin, end) {
			return false
		}
		end = before
	}
	return false
}

func (s *search) stillRefers(o *origin, twin *Header, to *frozenObject) bool {
	if twin.isLazyDict() && Unchecked[lazyDict](twin.Value()).isPending(int(to.position)) {
		return true
	}
	wanted := o.copies.get(to.head)
	if twin.typ == DictType {
		entries := Unchecked[Dict](twin.Value()).entries
		s.cost += len(entries) / 8
		return slices.ContainsFunc(entries, func(e dictEntry) bool { return wanted != nil && (e.value.head == wanted || e.key.head == wanted) })
	}
	return s.isAmong(wanted, func(w *Walker) { w.references(twin.Value()) })
}

// isAmong reports whether h, which may be nil, is one of the references that report gives.
func (s *search) isAmong(h *Header, report func(*Walker)) (isFound bool) {
	s.glance(report, func() { isFound = h != nil && h.isLive() })
	return isFound
}
