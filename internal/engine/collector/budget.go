package collector

import "github.com/subpy/subpy/internal/engine/object"

// A budget pays for the searches and sweeps that make subpy act as CPython does where the rule does not demand it.
// It counts objects visited and not time, so that a program ends its objects at the same points on any machine.
type budget struct {
	allowance int
	earnedTo  int64             // the allocation that has been added to the allowance
	heapSize  int               // in objects, at the last sweep
	asked     map[uintptr]uint8 // how many free sweeps each instruction has had
	suspects  []object.Value    // scratch space
}

const (
	// maxAllowance is about 20 ms of walking.
	maxAllowance = 100_000
	// bytesPerVisit and visitsPerCall earn the allowance about 2% of the time that allocating and system calls take.
	bytesPerVisit = 2 << 10
	visitsPerCall = 2

	// Code that runs only a few times gets exact answers, however large the heap.
	freeSweepsPerSite = 3
	maxSites          = 4096
	// smallHeap is the size, in objects, up to which that holds for mere output too.
	smallHeap = 15_000

	// The effort of a search with an allowance, and without.
	thorough = 4096
	quick    = 128
	// glance is the effort without one where a miss only flushes a file early.
	glance = 16
)

// isSolvent reports whether any of the allowance is left.
func (c *Collector) isSolvent(t *object.Thread) bool {
	if c.allowance <= 0 {
		earned := (t.Interp.Heap.Allocated() - c.earnedTo) / bytesPerVisit
		c.earnedTo += earned * bytesPerVisit
		c.allowance = int(min(int64(c.allowance)+earned, maxAllowance))
	}
	return c.allowance > 0
}

// maySweep reports whether a sweep that is not demanded may run, and counts it if it is one of an instruction's free ones.
func (c *Collector) maySweep(t *object.Thread) bool {
	if c.isSolvent(t) {
		return true
	}
	if !c.hasFreeSweep(t) {
		return false
	}
	if c.asked == nil {
		c.asked = map[uintptr]uint8{}
	}
	c.asked[t.Stack.Site()]++
	return true
}

func (c *Collector) hasFreeSweep(t *object.Thread) bool {
	return t.Stack != nil && len(c.asked) < maxSites && c.asked[t.Stack.Site()] < freeSweepsPerSite
}

// spend takes from the allowance. Debt is bounded, so that a burst of sweeps that were demanded is soon forgotten.
func (c *Collector) spend(visits int) {
	c.allowance = max(c.allowance-visits, -max(c.heapSize, maxAllowance))
}

// unfound returns those of c.suspects that a search did not reach. They are valid until Python code runs.
func (c *Collector) unfound(t *object.Thread, effort int) []object.Value {
	if len(c.suspects) == 0 {
		return nil
	}
	lost, cost := t.Unfound(c.suspects, effort)
	c.spend(cost)
	c.suspects = c.suspects[:0]
	return lost
}

// affordableEffort is for a search whose failure does not lead to a sweep unless the budget allows.
func (c *Collector) affordableEffort(t *object.Thread) int {
	if c.isSolvent(t) {
		return thorough
	}
	return quick
}

// Dropped ends v if it is now unreachable, and the budget allows. The VM calls it when a name or a loop lets go of
// an object that ends visibly. The caller must not hold v.
func Dropped(t *object.Thread, v object.Value) {
	if c := Of(t); c.sweeper == nil && c.maySweep(t) {
		c.suspects = append(c.suspects, v)
		c.endIfLost(t)
	}
}

// BeforeOutput ends the dropped objects that run code, if the budget allows, so that what they print comes first.
func BeforeOutput(t *object.Thread) {
	if !t.Interp.Heap.Watches(object.RunsCode) {
		return
	}
	if c := Of(t); c.sweeper == nil && (c.isSolvent(t) || c.heapSize < smallHeap && c.maySweep(t)) {
		c.suspects = t.Interp.Heap.AppendWatched(c.suspects, object.RunsCode, newest)
		c.endIfLost(t)
	}
}

// endIfLost sweeps unless a search reaches all of c.suspects, and reports whether it did.
func (c *Collector) endIfLost(t *object.Thread) bool {
	lost := c.unfound(t, thorough)
	if clear(lost); len(lost) > 0 {
		c.spend(c.endDropped(t).Reached)
	}
	return len(lost) > 0
}

// MayBeReachable implements object.Collector.
func (c *Collector) MayBeReachable(t *object.Thread, v object.Value) bool {
	c.suspects = append(c.suspects, v)
	return len(c.likelyGarbage(t)) == 0
}

// likelyGarbage returns those of c.suspects that are unreachable, or, if the budget is spent, that a search did not reach.
func (c *Collector) likelyGarbage(t *object.Thread) []object.Value {
	lost := c.unfound(t, c.affordableEffort(t))
	if len(lost) == 0 || !c.maySweep(t) {
		return lost
	}
	garbage, cost, _ := t.Unreachable(lost) // a stopped thread finds none
	c.spend(cost)
	return garbage
}
