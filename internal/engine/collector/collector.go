// Package collector decides when an interpreter's heap is swept for objects that have ended.
//
// There are no reference counts, but programs rely on them. So whatever the end of an object does to files, descriptors, locks,
// threads or peers must have happened before anyone can see that it had not. A sweep costs milliseconds, so the heap lists the
// objects that matter, and the collector sweeps only when one of them cannot be shown to be reachable.
//
// It asks before each operation that could tell (observe.go), where a script lets go of such an object if a budget
// allows (budget.go), and every few milliseconds while code runs (review.go).
package collector

import (
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// A Collector is the policy of one interpreter.
type Collector struct {
	// Disabled stops the automatic collection of cycles, as gc.disable does.
	Disabled bool
	// Observer, if set, is told before and after each collection of cycles.
	Observer Observer
	// WakeIdle has the main thread call ReviewIdle, if it is not running. It is called on another goroutine.
	WakeIdle func()

	auditor *auditor // nil without -X walkalways

	sweeper     *object.Thread // the one that is sweeping, or nil
	sweepEnded  ceval.WaitList
	isSweepLate bool  // a thread has given up waiting for it
	collectedAt int64 // what had been allocated at the last collection of cycles
	hasCycles   bool  // a sweep since then has spared some

	openAfterSweep int // descriptors

	budget
	observations
	review
}

// An Observer runs gc.callbacks.
type Observer interface {
	Collecting(t *object.Thread)
	Collected(t *object.Thread, count int)
}

// Install gives a new interpreter its collector.
func Install(t *object.Thread) {
	c := &Collector{budget: budget{allowance: maxAllowance}}
	if t.Interp.Collector = c; t.Interp.Options.XFlag("walkalways") {
		c.auditor = newAuditor(t)
	}
}

// Of returns the collector of t's interpreter.
func Of(t *object.Thread) *Collector { return t.Interp.Collector.(*Collector) }

// Checkpoint implements object.Collector.
func (c *Collector) Checkpoint(t *object.Thread) error {
	c.resumeReviews(t)
	if c.auditor != nil {
		defer t.Turn.Trip(ceval.Collect)
		if c.sweeper == nil {
			c.auditor.checkpoint(t)
		}
	}
	heap := &t.Interp.Heap
	switch {
	case !heap.IsDue():
		return nil
	case c.sweeper != nil && heap.IsLimited():
		return t.Reserve(0)
	case c.sweeper != nil:
		heap.Renew(heap.Estimate())
		return nil
	}
	isOverdrawn := heap.IsOverdrawn() // otherwise the walk that owed this sweep has raised any error
	if _, err := c.sweep(t, !c.Disabled); err != nil || !isOverdrawn || heap.Claim(0) {
		return err
	}
	return t.NoMemory()
}

// Entering implements object.Collector.
func (c *Collector) Entering(t *object.Thread) {
	if c.sweeper == nil {
		c.auditor.entering(t)
	}
}

// Produced implements object.Collector. Code with no loop or call has no checkpoint, so this is what keeps it to the limit.
func (c *Collector) Produced(t *object.Thread, result object.Value) (object.Value, error) {
	c.resumeReviews(t)
	if c.auditor != nil && c.sweeper == nil {
		c.auditor.produced(t, result)
	}
	if heap := &t.Interp.Heap; !heap.IsOverdrawn() || !heap.IsLimited() {
		return result, nil
	}
	defer t.Release(t.Hold(result))
	return result, t.Reserve(0)
}

// Collect sweeps the heap, cycles too, unless that is in progress. It returns the number of objects that it ended.
func Collect(t *object.Thread) int {
	c := Of(t)
	c.awaitSweep(t)
	swept, _ := c.sweep(t, true) // the thread finds out for itself that it is stopped
	return swept.Ended
}

// endDropped sweeps as counting references would. It collects cycles too if that is due.
func (c *Collector) endDropped(t *object.Thread) object.Swept {
	swept, _ := c.sweep(t, c.areCyclesDue(t)) // as in Collect
	return swept
}

// areCyclesDue reports whether enough has been allocated. Cycles that are known to hold something up wait for less.
func (c *Collector) areCyclesDue(t *object.Thread) bool {
	const leastInterval = 1 << 20
	heap := &t.Interp.Heap
	since := heap.Allocated() - c.collectedAt
	return !c.Disabled && (since > heap.Interval() || c.hasCycles && since > max(heap.Live(), leastInterval))
}

func (c *Collector) sweep(t *object.Thread, withCycles bool) (object.Swept, error) {
	if c.sweeper != nil {
		return object.Swept{}, nil
	}
	c.sweeper, c.isSweepLate = t, false
	defer c.release(t)
	isObserved := withCycles && c.Observer != nil
	if isObserved {
		c.Observer.Collecting(t)
	}
	swept, err := t.Sweep(!withCycles)
	if err != nil {
		c.remind(t, reviewPeriod) // to finish under no deadline, or every later call might meet its own here
		return swept, err
	}
	if c.heapSize, c.hasCycles = swept.Reached, swept.Spared > 0; withCycles {
		c.collectedAt = t.Interp.Heap.Allocated()
	}
	if isObserved {
		c.Observer.Collected(t, swept.Ended)
	}
	return swept, nil
}

func (c *Collector) release(t *object.Thread) {
	if c.sweeper == t {
		c.sweeper = nil
		c.sweepEnded.WakeAll()
	}
}

// BeforeSettingAside lets other sweeps begin, if t is about to set aside a strand that is running finalizers, since it may
// never take that up again. An audit would take the objects that are being finalized for ones that it had missed.
func BeforeSettingAside(t *object.Thread) {
	if c := Of(t); c.auditor == nil {
		c.release(t)
	}
}

// awaitSweep waits for another thread that is running finalizers, and reports whether t may now sweep.
// The wait is short, since those finalizers may need a lock that t holds.
func (c *Collector) awaitSweep(t *object.Thread) bool {
	const patience = 250 * time.Millisecond
	if c.sweeper != nil && c.sweeper != t && !c.isSweepLate {
		wait := ceval.Wait{What: "finalizers", Deadline: t.Sched.Deadline(patience), Uninterruptible: true}
		c.isSweepLate = c.sweepEnded.Wait(t.Sched, wait, func() bool { return c.sweeper == nil }) == ceval.ErrTimeout
	}
	return c.sweeper == nil
}
