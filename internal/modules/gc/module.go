// Package gc is the module gc, over the heap walk. There are no generations: every collection is a full one.
package gc

import (
	"slices"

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
	callbacks   *object.List
	thresholds  [generations]int
	disabled    bool
	debug       int
	frozen      int
	generation  int // that the collection in progress was asked for
	collections [generations]int
	collected   [generations]int
}

var stateKey = object.NewStateKey[state]()

func addConstants(add func(string, object.Value)) {
	add("DEBUG_STATS", object.Int(1))
	add("DEBUG_COLLECTABLE", object.Int(2))
	add("DEBUG_UNCOLLECTABLE", object.Int(4))
	add("DEBUG_SAVEALL", object.Int(32))
	add("DEBUG_LEAK", object.Int(2|4|32))
}

func initModule(t *object.Thread, m *object.Module) error {
	s := stateKey.Get(t)
	if s.callbacks == nil {
		s.callbacks, s.thresholds, s.generation = t.NewList(nil), [generations]int{2000, 10, 10}, generations-1
		collector.Of(t).Observer = s
	}
	m.Set(t, names.callbacks, s.callbacks.Value())
	m.Set(t, names.garbage, t.NewList(nil).Value())
	return nil
}

// Collecting implements collector.Observer.
func (s *state) Collecting(t *object.Thread) { s.notify(t, names.start, 0) }

// Collected implements collector.Observer.
func (s *state) Collected(t *object.Thread, count int) {
	s.collections[s.generation]++
	s.collected[s.generation] += count
	s.notify(t, names.stop, count)
	s.generation = generations - 1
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
	stateKey.Get(t).generation = generation
	return collector.Collect(t), t.Poll()
}

//py:function enable()
func enable(t *object.Thread) { stateKey.Get(t).setDisabled(t, false) }

//py:function disable()
func disable(t *object.Thread) { stateKey.Get(t).setDisabled(t, true) }

// setDisabled stops automatic collection if asked to, or if the first threshold is zero.
func (s *state) setDisabled(t *object.Thread, disabled bool) {
	s.disabled = disabled
	collector.Of(t).Disabled = disabled || s.thresholds[0] == 0
}

//py:function isenabled()
func isEnabled(t *object.Thread) bool { return !stateKey.Get(t).disabled }

//py:function get_debug()
func getDebug(t *object.Thread) int { return stateKey.Get(t).debug }

//py:function set_debug(flags, /)
func setDebug(t *object.Thread, flags int) { stateKey.Get(t).debug = flags }

//py:function get_threshold()
func getThreshold(t *object.Thread) object.Value {
	n := stateKey.Get(t).thresholds
	return t.Pack(object.Int(n[0]), object.Int(n[1]), object.Int(n[2]))
}

//py:function set_threshold(threshold0, threshold1=?, threshold2=?, /)
func setThreshold(t *object.Thread, first, second, third object.Value) error {
	s := stateKey.Get(t)
	thresholds := s.thresholds
	for i, v := range []object.Value{first, second, third} {
		n, err := t.ToInt32(v.Or(object.Int(thresholds[i])))
		if err != nil {
			return err
		}
		thresholds[i] = int(n)
	}
	s.thresholds = thresholds
	s.setDisabled(t, s.disabled)
	return nil
}

//py:function get_count()
func getCount(t *object.Thread) object.Value {
	const typicalSize = 64 // allocations are counted in bytes, not objects
	return t.Pack(object.Int(t.Interp.Heap.Spent()/typicalSize), object.Int(0), object.Int(0))
}

//py:function get_stats()
func getStats(t *object.Thread) *object.List {
	s, stats := stateKey.Get(t), t.NewList(nil)
	for generation := range generations {
		stats.Append(t, summary(t, names.collections, s.collections[generation], s.collected[generation]))
	}
	return stats
}

//py:function is_tracked(obj, /)
func isTracked(v object.Value) bool {
	switch v.Type() {
	case object.IntType, object.FloatType, object.ComplexType, object.StrType, object.BytesType, object.ByteArrayType, object.ObjectType:
		return false
	}
	return !v.IsShared()
}

//py:function is_finalized(obj, /)
func isFinalized(v object.Value) bool { return v.IsFinalized() }

func containers(t *object.Thread) []object.Value {
	return slices.DeleteFunc(t.Objects(), func(v object.Value) bool { return !isTracked(v) })
}

//py:function get_objects(generation=None)
func getObjects(t *object.Thread, given object.Value) (*object.List, error) {
	const all = -1
	if given.IsNone() {
		given = object.Int(all)
	}
	generation, err := t.ToInt(given)
	if err == nil {
		err = t.Audit("gc.get_objects", object.Int(generation))
	}
	switch {
	case err != nil:
		return nil, err
	case generation >= generations:
		return nil, t.ValueErrorf("generation parameter must be less than the number of available generations (%d)", generations)
	case generation < all:
		return nil, t.ValueErrorf("generation parameter cannot be negative")
	}
	return t.NewList(containers(t)), nil
}

//py:function get_referents(*objs)
func getReferents(t *object.Thread, objects []object.Value) (*object.List, error) {
	if err := t.Audit("gc.get_referents", t.NewTuple(objects...).Value()); err != nil {
		return nil, err
	}
	referents := t.NewList(nil)
	for _, v := range objects {
		if err := referents.AppendAll(t, object.Referents(v)); err != nil {
			return nil, err
		}
	}
	return referents, nil
}

//py:function get_referrers(*objs)
func getReferrers(t *object.Thread, objects []object.Value) (*object.List, error) {
	if err := t.Audit("gc.get_referrers", t.NewTuple(objects...).Value()); err != nil {
		return nil, err
	}
	referrers := t.NewList(nil)
	for _, candidate := range containers(t) {
		if err := t.Poll(); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(object.Referents(candidate), func(v object.Value) bool { return slices.Contains(objects, v) }) {
			referrers.Append(t, candidate)
		}
	}
	return referrers, nil
}

//py:function freeze()
func freeze(t *object.Thread) { stateKey.Get(t).frozen = len(containers(t)) }

//py:function unfreeze()
func unfreeze(t *object.Thread) { stateKey.Get(t).frozen = 0 }

//py:function get_freeze_count()
func getFreezeCount(t *object.Thread) int { return stateKey.Get(t).frozen }
