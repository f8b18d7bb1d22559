// Package gc is the module gc, over the heap walk. Every collection is a full one, whichever generation it is reported as.
package gc

import (
	"time"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is gc.
var Module = &object.ModuleDef{
	Name:      "gc",
	Doc:       "Control of the heap walk that runs finalizers and clears weak references.",
	Functions: functions,
	Constants: addConstants,
	Init:      initModule,
}

const generations = 3

//py:state
type state struct {
	callbacks, garbage *object.List
	thresholds         [generations]int
	counts             [generations]int // of collections of the generation below, since each was last collected
	disabled           bool
	debug              int
	frozen             int
	requested          int // the generation that collect asked for, or automatic
	generation         int // of the collection in progress
	began              time.Time
	collections        [generations]int
	collected          [generations]int
}

const automatic = -1

var stateKey = object.NewStateKey[state]()

func initModule(t *object.Thread, m *object.Module) error {
	s := stateKey.Get(t)
	if s.callbacks == nil {
		s.callbacks, s.garbage = t.NewList(nil), t.NewList(nil)
		s.thresholds, s.requested = [generations]int{defaultThreshold, 10, 10}, automatic
		collector.Of(t).Observer = s
	}
	m.Set(t, names.callbacks, s.callbacks.Value())
	m.Set(t, names.garbage, s.garbage.Value())
	return nil
}

// AfterCopy gives the collector of a template's copy the settings and callbacks that it has inherited.
func AfterCopy(t *object.Thread) {
	s := stateKey.Get(t)
	if s.callbacks == nil {
		return
	}
	collector.Of(t).Observer = s
	if s.setDisabled(t, s.disabled); s.thresholds[0] != defaultThreshold {
		t.Interp.Heap.SetPace(paceFor(s.thresholds[0]))
	}
}

// Collecting implements collector.Observer.
func (s *state) Collecting(t *object.Thread) {
	if s.generation = s.requested; s.generation == automatic {
		s.generation = s.dueGeneration()
	}
	s.countCollection()
	s.notify(t, names.start, 0)
	s.reportStart(t)
}

// Collected implements collector.Observer.
func (s *state) Collected(t *object.Thread, count int) {
	s.collections[s.generation]++
	s.collected[s.generation] += count
	s.reportEnd(t, count)
	s.notify(t, names.stop, count)
}

func (s *state) notify(t *object.Thread, phase *object.Str, count int) {
	for i := 0; i < len(s.callbacks.Items) && t.Poll() == nil; i++ {
		callback := s.callbacks.Items[i]
		if _, err := t.Call(callback, phase.Value(), summary(t, names.generation, s.generation, count)); err != nil {
			t.Unraisable(err, "Exception ignored while calling GC callback", callback)
		}
	}
}

func summary(t *object.Thread, key *object.Str, value, collected int) object.Value {
	d := t.NewDict()
	d.SetStr(t, key, object.Int(value))
	d.SetStr(t, names.collected, object.Int(collected))
	d.SetStr(t, names.uncollectable, object.Int(0))
	return d.Value()
}

//py:function collect(generation=2)
func collect(t *object.Thread, generation int) (int, error) {
	if generation < 0 || generation >= generations {
		return 0, t.ValueErrorf("invalid generation")
	}
	s := stateKey.Get(t)
	s.requested = generation
	defer func() { s.requested = automatic }()
	return collector.Collect(t), t.Poll()
}

//py:function get_stats()
func getStats(t *object.Thread) *object.List {
	s, stats := stateKey.Get(t), t.NewList(nil)
	for generation := range generations {
		stats.Append(t, summary(t, names.collections, s.collections[generation], s.collected[generation]))
	}
	return stats
}
