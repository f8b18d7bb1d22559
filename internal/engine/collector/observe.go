package collector

import (
	"math"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

// observations is what the collector has learnt from operations that could tell that an object has not ended.
type observations struct {
	observed int // how many there have been, which shows whether finalizers made any
	// futile counts, by the address of their class, the sweeps in a row that objects caused for nothing:
	// they were reachable, or their ends did nothing outside. Most objects with a __del__ were closed properly.
	futile     map[int64]uint8
	isFlushing bool
}

const (
	// newest is how many objects that run code are asked about at each operation. The others wait for a review.
	newest = 64
	// maxFutile is the count at which the objects of a class cause a sweep only if the budget allows.
	maxFutile = 4
)

// BeforeObserving ends the dropped objects whose end could change what an operation on files or processes sees or leaves.
// It may run finalizers, so the caller holds its values.
func BeforeObserving(t *object.Thread) {
	c, heap := Of(t), &t.Interp.Heap
	c.observed++
	c.allowance = min(c.allowance+visitsPerCall, maxAllowance)
	if c.auditor != nil && c.sweeper == nil {
		c.auditor.entering(t)
	}
	if !c.awaitSweep(t) {
		FlushDropped(t)
		return
	}
	if c.suspects = heap.AppendWatched(c.suspects, object.RunsCode, newest); len(c.suspects) > 0 && c.sweepForCode(t) {
		return
	}
	c.listWriters(t, true)
	effort := c.affordableEffort(t)
	if effort == quick {
		effort = glance
	}
	switch lost := c.unfound(t, effort); {
	case len(lost) == 0:
	case c.maySweep(t):
		clear(lost)
		c.spend(c.endDropped(t).Reached)
	default:
		c.flush(t, lost)
	}
}

// sweepForCode sweeps if any of c.suspects is lost, unless that has been futile for all their classes. It reports whether it did.
func (c *Collector) sweepForCode(t *object.Thread) bool {
	isPromising := func(v object.Value) bool { return c.futile[t.Address(v.Type().Value())] < maxFutile }
	isFutile := func(v object.Value) bool { return !isPromising(v) }
	if slices.ContainsFunc(c.suspects, isFutile) && !c.isSolvent(t) && !c.hasFreeSweep(t) && !c.hasLostWriter(t) {
		// Nothing would come of missing them, and looking took 40% of a loop over NamedTemporaryFile.
		c.suspects = slices.DeleteFunc(c.suspects, isFutile)
	}
	lost := c.unfound(t, quick)
	if c.isSolvent(t) || slices.ContainsFunc(lost, isPromising) {
		c.suspects = lost
		lost = c.unfound(t, thorough)
	}
	if len(lost) == 0 {
		return false
	}
	isDemanded, classes := slices.ContainsFunc(lost, isPromising), map[int64]bool{}
	for _, v := range lost {
		classes[t.Address(v.Type().Value())] = true
	}
	if clear(lost); !isDemanded && !c.maySweep(t) && !c.hasLostWriter(t) {
		return false
	}
	before := c.observed
	c.spend(c.endDropped(t).Reached)
	c.learn(classes, c.observed == before)
	return true
}

// hasLostWriter reports whether an open file is lost, which shows that what was lost with it, such as a ZipFile, was not closed.
// It leaves c.suspects as they are.
func (c *Collector) hasLostWriter(t *object.Thread) bool {
	others := c.suspects
	c.suspects = others[len(others):]
	c.listWriters(t, false)
	lost := c.unfound(t, thorough)
	clear(lost)
	c.suspects = others
	return len(lost) > 0
}

func (c *Collector) learn(classes map[int64]bool, wasFutile bool) {
	if c.futile == nil || len(c.futile) > maxSites {
		c.futile = map[int64]uint8{}
	}
	for class := range classes {
		if c.futile[class] = min(c.futile[class]+1, maxFutile); !wasFutile {
			delete(c.futile, class)
		}
	}
}

// listWriters makes suspects of the files that are open for writing.
func (c *Collector) listWriters(t *object.Thread, onlyIfUnwritten bool) {
	if c.suspects = t.Interp.Heap.AppendWatched(c.suspects, object.Writes, math.MaxInt); onlyIfUnwritten {
		c.suspects = slices.DeleteFunc(c.suspects, func(v object.Value) bool {
			hasUnwritten := v.Type().Slots.HasUnwritten
			return hasUnwritten == nil || !hasUnwritten(v)
		})
	}
}

// FlushDropped writes out what dropped files still hold. It runs no finalizer, so it may be called in the middle of an operation on a stream.
func FlushDropped(t *object.Thread) {
	if !t.Interp.Heap.Watches(object.Writes) {
		return
	}
	if c := Of(t); !c.isFlushing {
		c.listWriters(t, true)
		c.flush(t, c.likelyGarbage(t))
	}
}

// FlushAll writes out what every file holds, dropped or not.
func FlushAll(t *object.Thread) {
	c := Of(t)
	c.listWriters(t, true)
	files := c.suspects
	c.suspects = nil
	c.flush(t, files)
}

// flush does for files all that matters of closing them. Should one be reachable after all, its data is only early.
func (c *Collector) flush(t *object.Thread, files []object.Value) {
	if len(files) == 0 {
		return
	}
	files, c.isFlushing = slices.Clone(files), true
	defer func() { c.isFlushing = false }()
	defer t.Release(t.Hold(files...))
	for _, file := range files {
		_, _ = t.CallMethod(file, names.flush) // closing it will report the failure
	}
}

// FreeLocks ends the dropped objects that run code, for an operation that has found a lock held.
// It reports whether there were any, so that the operation should be tried again. The caller holds its values.
func FreeLocks(t *object.Thread) bool { return Of(t).free(t, object.RunsCode) }

func (c *Collector) free(t *object.Thread, concerns ...object.Concern) bool {
	wasSweeping := c.sweeper != nil
	if !c.awaitSweep(t) {
		return false
	}
	c.list(t, newest, concerns)
	return c.endIfLost(t) || wasSweeping
}

// BeforeLeaving ends every dropped object, for an interpreter that is about to go without running finalizers.
func BeforeLeaving(t *object.Thread) {
	if c := Of(t); c.awaitSweep(t) && t.Interp.Heap.WatchesAny() {
		c.endDropped(t)
	}
}

var everyConcern = []object.Concern{object.RunsCode, object.Writes, object.HoldsDescriptor}

// list makes suspects of the newest objects of some concerns.
func (c *Collector) list(t *object.Thread, most int, concerns []object.Concern) {
	for _, concern := range concerns {
		c.suspects = t.Interp.Heap.AppendWatched(c.suspects, concern, most)
	}
}

// Matters implements object.Collector. The callbacks of weak sets and dictionaries only tidy their container.
func (c *Collector) Matters(t *object.Thread, callback object.Value) bool {
	switch typ := callback.Type(); {
	case !typ.IsShared(): // as weakref.finalize is not
		return true
	case !typ.Has(object.FlagMethodDescriptor):
		return typ == object.MethodType
	}
	name, _ := t.GenericGetAttr(callback, names.__name__) // a function has one
	text, ok := object.AsStr(name.Or(object.None))
	return !ok || text.Text() != "remove" && text.Text() != "_remove"
}
