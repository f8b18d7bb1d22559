// Package warnings is the module _warnings. It filters a warning without importing anything,
// and leaves showing it to the module warnings.
package warnings

import (
	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/contextvars"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module defines _warnings.
var Module = &object.ModuleDef{Name: "_warnings", Doc: "Issues and filters warnings.", Functions: functions, Init: initModule}

// state holds the settings last seen in the module warnings, whose attributes scripts may rebind.
//
//py:state
type state struct {
	filters       object.Value
	onceRegistry  object.Value
	defaultAction object.Value
	context       *contextvars.Variable

	version   int        // of the filters; a registry of another version is out of date
	lock      ceval.Lock `walk:"opaque" copy:"more"`
	lockDepth int
}

var stateKey = object.NewStateKey[state]()

func stateOf(t *object.Thread) *state {
	s := stateKey.Get(t)
	if s.context == nil {
		s.filters, s.onceRegistry, s.defaultAction = defaultFilters(t), t.NewDict().Value(), names.default_.Value()
		s.context = contextvars.NewVariable(t, names._warnings_context)
	}
	return s
}

func defaultFilters(t *object.Thread) object.Value {
	filter := func(action *object.Str, category *object.Type, module object.Value) object.Value {
		return t.Pack(action.Value(), object.None, category.Value(), module, object.Int(0))
	}
	return t.NewList([]object.Value{
		filter(names.default_, object.DeprecationWarning, names.__main__.Value()),
		filter(names.ignore, object.DeprecationWarning, object.None),
		filter(names.ignore, object.PendingDeprecationWarning, object.None),
		filter(names.ignore, object.ImportWarning, object.None),
		filter(names.ignore, object.ResourceWarning, object.None),
	}).Value()
}

func initModule(t *object.Thread, m *object.Module) error {
	s := stateOf(t)
	m.Set(t, names.filters, s.filters)
	m.Set(t, names._onceregistry, s.onceRegistry)
	m.Set(t, names._defaultaction, s.defaultAction)
	m.Set(t, names._warnings_context, s.context.Value())
	return nil
}

// setting returns an attribute of the module warnings, if it has been imported, or else *last.
func setting(t *object.Thread, name *object.Str, last *object.Value) (object.Value, error) {
	module := t.Interp.Modules.GetStr(names.warnings)
	if module.IsNull() && len(t.Interp.Options.WarnOptions) > 0 && !t.Interp.Finalizing {
		var err error
		if module, err = t.Import("warnings"); err != nil { // it is what applies the options
			return object.Null, err
		}
	}
	if module.IsNull() {
		return *last, nil
	}
	v, err := t.LookupAttr(module, name)
	*last = v.Or(*last)
	return *last, err
}

//py:function _acquire_lock()
func acquireLock(t *object.Thread) error {
	s := stateOf(t)
	if s.lockDepth == 0 || s.lock.Owner() != t.Sched {
		if err := s.lock.Lock(t.Sched); err != nil {
			return err
		}
	}
	s.lockDepth++
	return nil
}

//py:function _release_lock()
func releaseLock(t *object.Thread) error {
	s := stateOf(t)
	if s.lockDepth == 0 || s.lock.Owner() != t.Sched {
		return t.Errorf(object.RuntimeError, "cannot release un-acquired lock")
	}
	if s.lockDepth--; s.lockDepth == 0 {
		s.lock.Unlock()
	}
	return nil
}

//py:function _filters_mutated_lock_held()
func filtersMutated(t *object.Thread) error {
	s := stateOf(t)
	if s.lockDepth == 0 {
		return t.Errorf(object.RuntimeError, "warnings lock is not held")
	}
	s.version++
	return nil
}

func (s *state) relinkMore(c *object.Copier) { c.Lock(&s.lock) }
