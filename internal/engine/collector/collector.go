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

	auditor    *auditor // nil without -X walkalways
	collecting bool
}

// An Observer runs gc.callbacks.
type Observer interface {
	Collecting(t *object.Thread)
	Collected(t *object.Thread, count int)
}

// Install gives a new interpreter its collector.
func Install(t *object.Thread) {
	c := new(Collector)
	if t.Interp.Collector = c; t.Interp.Options.XFlag("walkalways") {
		c.auditor = newAuditor(t)
	}
}

// Of returns the collector of t's interpreter.
func Of(t *object.Thread) *Collector { return t.Interp.Collector.(*Collector) }

// Checkpoint implements object.Collector.
func (c *Collector) Checkpoint(t *object.Thread) error {
	heap := &t.Interp.Heap
	if c.auditor != nil {
		defer t.Turn.Trip(ceval.Collect)
		if !c.collecting && !c.Disabled {
			c.auditor.checkpoint(t)
		}
	}
	switch {
	case !heap.IsDue():
	case (c.Disabled || c.collecting) && !heap.IsLimited():
		heap.Renew(heap.Live())
	case c.collecting:
		return t.Reserve(0)
	default:
		isOverdrawn := heap.IsOverdrawn() // otherwise the walk that owed this sweep has raised any error
		if c.Disabled {                   // the limit cannot hold unless garbage ends
			c.sweep(t, nil)
		} else {
			Collect(t)
		}
		if isOverdrawn && !heap.Claim(0) {
			return t.NoMemory()
		}
	}
	return nil
}

// Entering implements object.Collector.
func (c *Collector) Entering(t *object.Thread) {
	if !c.collecting {
		c.auditor.entering(t)
	}
}

// Produced implements object.Collector.
func (c *Collector) Produced(t *object.Thread, result object.Value) (object.Value, error) {
	if c.auditor != nil && !c.collecting {
		c.auditor.produced(t, result)
	}
	return result, nil
}

// Collect sweeps the heap, unless that is in progress, and returns the number of objects that it ended.
func Collect(t *object.Thread) int {
	c := Of(t)
	return c.sweep(t, c.Observer)
}

func (c *Collector) sweep(t *object.Thread, observer Observer) int {
	if c.collecting {
		return 0
	}
	c.collecting = true
	defer func() { c.collecting = false }()
	if observer != nil {
		observer.Collecting(t)
	}
	count := t.Sweep()
	if observer != nil {
		observer.Collected(t, count)
	}
	return count
}
