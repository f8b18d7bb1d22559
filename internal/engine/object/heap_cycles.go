package object

// A walk sees only what is reachable, so garbage can be found only among objects that were listed beforehand.

// A census lists objects, so that the cycles among them can be found once they are garbage.
type census struct {
	objects []*Header
	report  func(t *Thread, garbage []Value)
}

// ReportCycles has each later sweep pass the cyclic garbage that it finds to report, after running finalizers. It finds the
// cycles of objects that the last sweep reached and of new instances of classes. A nil report ends this.
func (t *Thread) ReportCycles(report func(t *Thread, garbage []Value)) {
	heap := &t.Interp.Heap
	if heap.census = nil; report != nil {
		w := t.Interp.mark()
		w.finish()
		heap.census = &census{objects: w.reached, report: report}
	}
}

// takeCycles returns the listed garbage that is cyclic, and lists what w has reached instead.
func (c *census) takeCycles(w *Walker) []Value {
	garbage := cyclicGarbage(c.objects)
	c.objects = append(c.objects[:0], w.reached...)
	return garbage
}

// cyclicGarbage returns the unmarked objects, among seeds and what they lead to, that counting references would not
// free: those on a cycle and those that a cycle leads to. It is called between a walk and its finish.
func cyclicGarbage(seeds []*Header) (garbage []Value) {
	type node struct {
		referents []*Header
		referrers int
	}
	var order []*Header
	nodes := map[*Header]*node{}
	find := func(h *Header) *node {
		if nodes[h] == nil {
			nodes[h], order = new(node), append(order, h)
		}
		return nodes[h]
	}
	for _, h := range seeds {
		if !h.isLive() {
			find(h)
		}
	}
	for i := 0; i < len(order); i++ {
		var w Walker
		w.references(order[i].Value())
		w.finish()
		nodes[order[i]].referents = w.reached
		for _, h := range w.reached {
			find(h).referrers++
		}
	}
	var freed []*Header
	for _, h := range order {
		if nodes[h].referrers == 0 {
			freed = append(freed, h)
		}
	}
	for i := 0; i < len(freed); i++ {
		for _, h := range nodes[freed[i]].referents {
			if nodes[h].referrers--; nodes[h].referrers == 0 {
				freed = append(freed, h)
			}
		}
	}
	for _, h := range order {
		if nodes[h].referrers > 0 && !h.isInert() {
			garbage = append(garbage, h.Value())
		}
	}
	return garbage
}

// spareCycles marks the garbage that would end visibly, if counting references would not free it, and all that it leads to.
// It returns the number of objects that it marked.
func (heap *Heap) spareCycles(w *Walker) int {
	reached := len(w.reached)
	w.Values(cyclicGarbage(append(heap.trackedGarbage(), heap.weak.targets...)))
	if w.scan(); heap.audit != nil {
		heap.stamp(w)
	}
	return len(w.reached) - reached
}

// trackedGarbage returns those that have a finalizer to run, and that the walk in progress has not marked.
func (heap *Heap) trackedGarbage() (objects []*Header) {
	for _, h := range heap.tracked {
		if h.flags&flagTracked != 0 && !h.isLive() {
			objects = append(objects, h)
		}
	}
	return objects
}
