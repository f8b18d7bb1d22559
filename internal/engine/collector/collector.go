// Package collector decides when an interpreter's heap is swept for objects that have ended.
package collector

import (
	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
)

// A Collector is the policy of one interpreter.
type Collector struct {
	// Disabled stops automatic collection, as gc.disable does. The memory limit still holds.
	Disabled bool
	// Observer, if set, is told before and after each collection.
	Observer Observer

	walkAlways bool
	collecting bool
}

// An Observer runs gc.callbacks.
type Observer interface {
	Collecting(t *object.Thread)
	Collected(t *object.Thread, count int)
}

// Install gives a new interpreter its collector.
func Install(t *object.Thread) {
	c := &Collector{walkAlways: t.Interp.Options.XFlag("walkalways")}
	if t.Interp.Collector = c; c.walkAlways {
		t.Turn.Trip(ceval.Collect)
	}
}

// Of returns the collector of t's interpreter.
func Of(t *object.Thread) *Collector { return t.Interp.Collector.(*Collector) }

// Checkpoint implements object.Collector.
func (c *Collector) Checkpoint(t *object.Thread) error {
	heap := &t.Interp.Heap
	if c.walkAlways {
		defer t.Turn.Trip(ceval.Collect)
	}
	switch {
	case !heap.IsDue() && !c.walkAlways:
	case c.Disabled || c.collecting:
		if heap.IsLimited() {
			return t.Reserve(0)
		}
		heap.Renew(heap.Live())
	default:
		Collect(t)
		if !heap.Claim(0) {
			return t.NoMemory()
		}
	}
	return nil
}

// Collect sweeps the heap, unless that is in progress, and returns the number of objects that it ended.
func Collect(t *object.Thread) int {
	c := Of(t)
	if c.collecting {
		return 0
	}
	c.collecting = true
	defer func() { c.collecting = false }()
	if c.Observer != nil {
		c.Observer.Collecting(t)
	}
	count := t.Sweep()
	if c.Observer != nil {
		c.Observer.Collected(t, count)
	}
	return count
}
