// Package core is the module greenlet._greenlet.
//
// A greenlet is a coroutine of package iter with an [object.Strand]. All greenlets of a thread use its one object.Thread, so
// they share its identity, its local values and its turn. The main greenlet runs on the thread's own goroutine. While it is
// suspended, that goroutine resumes whichever greenlet is current.
package core

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module defines greenlet._greenlet.
var Module = &object.ModuleDef{
	Name:      "greenlet._greenlet",
	Doc:       "Coroutines that have stacks of their own.",
	Functions: functions,
	Types:     []*object.Type{greenletType, switchError, greenletExit},
	Constants: addConstants,
}

//py:exception greenlet.error var=switchError
//py:exception greenlet.GreenletExit var=greenletExit base=object.BaseException

// There is no C API, but the package imports _C_API.
//
//py:type PyCapsule var=capsuleType

func addConstants(add func(string, object.Value)) {
	for _, feature := range []string{"GC", "TRACING", "CONTEXT_VARS", "STANDARD_THREADING"} {
		add("GREENLET_USE_"+feature, object.Int(1))
	}
	add("CLOCKS_PER_SEC", object.Int(1_000_000))
	add("_C_API", (&object.Instance{Header: object.SharedHeader(capsuleType)}).Value())
}

//py:state
type state struct {
	goroutines        int // of the greenlets of all threads
	isCleanupDisabled bool
}

var stateKey = object.NewStateKey[state]()

//py:function getcurrent()
//py:staticmethod greenlet.getcurrent()
//py:doc Return the greenlet that called this function.
func getCurrent(t *object.Thread) (*greenlet, error) {
	if t.Interp.Finalizing {
		return nil, t.Errorf(object.RuntimeError, "greenlet is being finalized")
	}
	tr := treeOf(t)
	tr.killDropped(t)
	return tr.current, nil
}

//py:function settrace(callback, /)
//py:staticmethod greenlet.settrace(callback, /)
//py:doc Have callback(event, (origin, target)) called after each switch in this thread, and return the previous callback.
func setTrace(t *object.Thread, callback object.Value) object.Value {
	tr := treeOf(t)
	previous := tr.tracer
	tr.tracer = callback
	return previous
}

//py:function gettrace()
//py:staticmethod greenlet.gettrace()
//py:doc Return this thread's callback for switches, or None.
func getTrace(t *object.Thread) object.Value { return treeOf(t).tracer }

//py:function set_thread_local(key, value, /)
//py:doc Keep a value until the thread ends. It is for debugging.
func setThreadLocal(t *object.Thread, key, value object.Value) error {
	s := threadKey.OfThread(t)
	if s.locals == nil {
		s.locals = t.NewDict()
	}
	return s.locals.Set(t, key, value)
}

//py:function enable_optional_cleanup(enabled, /)
//py:doc Choose what get_clocks_used_doing_optional_cleanup returns. A thread that ends leaves nothing to clean up.
func enableOptionalCleanup(t *object.Thread, enabled bool) {
	stateKey.Get(t).isCleanupDisabled = !enabled
}

//py:function get_clocks_used_doing_optional_cleanup()
//py:doc Return 0, since no optional clean-up is needed, or None if that is disabled.
func clocksOfOptionalCleanup(t *object.Thread) object.Value {
	if stateKey.Get(t).isCleanupDisabled {
		return object.None
	}
	return object.Int(0)
}

//py:function get_pending_cleanup_count()
//py:doc Return 0, since each thread ends its own greenlets.
func pendingCleanups() int { return 0 }

//py:function get_total_main_greenlets()
//py:doc Return the number of threads that have a main greenlet.
func countMainGreenlets(t *object.Thread) (count int) {
	for _, thread := range t.Interp.Threads {
		if s := threadKey.PeekThread(thread); s != nil && s.tree != nil {
			count++
		}
	}
	return count
}
