// Package asyncio is the module _asyncio: futures, tasks, and the record of which loop and task each thread is running.
package asyncio

import (
	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _asyncio.
var Module = &object.ModuleDef{
	Name:      "_asyncio",
	Doc:       "The native parts of asyncio.",
	Functions: functions,
	Types:     []*object.Type{futureType, taskType},
}

//py:state
type state struct {
	cancelledError object.Value // asyncio.CancelledError, once it is needed
	lastTask       int64

	// tasks has a reference to every unfinished native task, and stale ones until it reaches pruneAt.
	tasks   []*object.WeakRef
	pruneAt int
	// The tasks of other classes: a WeakSet, and the set of those in their eager first step.
	foreign, foreignEager object.Value
}

var stateKey = object.NewStateKey[state]()

// running is what a thread is in the middle of.
//
//py:state
type running struct {
	loop, task object.Value      // either may be null
	starter    *ceval.Caller     `walk:"shared" copy:"reset"` // whom the thread was working for when the loop began
	stopped    *object.Exception // the stop that ended a task of the loop
}

var runningKey = object.NewStateKey[running]()

func cancelledError(t *object.Thread) (class object.Value, err error) {
	s := stateKey.Get(t)
	if s.cancelledError.IsNull() {
		s.cancelledError, err = t.ImportAttr("asyncio.exceptions", names.CancelledError)
	}
	return s.cancelledError, err
}

func invalidState(t *object.Thread, message string) error {
	exc, err := t.CallImported("asyncio.exceptions", names.InvalidStateError, t.Text(message))
	if err != nil {
		return err
	}
	return t.RaiseValue(exc)
}

// callWithKeyword calls a method. The last argument is passed by the one name in keyword.
func callWithKeyword(t *object.Thread, self object.Value, name *object.Str, keyword *object.Tuple, args ...object.Value) (object.Value, error) {
	defer t.Release(t.Hold(args...))
	t.Hold(self)
	method, err := t.GetAttr(self, name)
	if err != nil {
		return object.Null, err
	}
	return t.CallVector(method, args, keyword)
}

var (
	contextKeyword = object.SharedTuple(object.WellKnownName("context").Value())
	messageKeyword = object.SharedTuple(object.WellKnownName("msg").Value())
)

// ask calls a method that answers yes or no.
func ask(t *object.Thread, self object.Value, name *object.Str) (bool, error) {
	answer, err := t.CallMethod(self, name)
	if err != nil {
		return false, err
	}
	return t.Truth(answer)
}

//py:function _get_running_loop()
//py:doc Return the event loop that this thread is running, or None.
func peekRunningLoop(t *object.Thread) object.Value {
	return runningKey.OfThread(t).loop.Or(object.None)
}

//py:function _set_running_loop(loop, /)
//py:doc Record the event loop that this thread is running, or None.
func setRunningLoop(t *object.Thread, loop object.Value) {
	// The loop itself works for nobody, so that a callback runs for the caller that scheduled it, and for no other.
	switch r := runningKey.OfThread(t); {
	case r.loop.IsAbsent() && !loop.IsNone():
		r.starter = t.Sched.SetCaller(nil)
	case !r.loop.IsAbsent() && loop.IsNone():
		if r.explainStop(t); t.Sched.Caller() == nil {
			t.Sched.SetCaller(r.starter)
		}
		r.starter = nil
	}
	runningKey.OfThread(t).loop = loop
}

//py:function get_running_loop()
//py:doc Return the event loop that this thread is running, or raise RuntimeError.
func runningLoop(t *object.Thread) (object.Value, error) {
	loop := peekRunningLoop(t)
	if loop.IsNone() {
		return object.Null, t.Errorf(object.RuntimeError, "no running event loop")
	}
	return loop, nil
}

//py:function get_event_loop()
//py:doc Return the running event loop, or else the one that was set for this thread.
func eventLoop(t *object.Thread) (object.Value, error) {
	if loop := peekRunningLoop(t); !loop.IsNone() {
		return loop, nil
	}
	policy, err := t.CallImported("asyncio.events", names._get_event_loop_policy)
	if err != nil {
		return object.Null, err
	}
	return t.CallMethod(policy, names.get_event_loop)
}

// loopOf returns the loop of anything that acts as a future.
func loopOf(t *object.Thread, v object.Value) (object.Value, error) {
	if f := asPlainFuture(v); f != nil {
		return f.loop, nil
	}
	getter, err := t.LookupAttr(v, names.get_loop)
	switch {
	case err != nil:
		return object.Null, err
	case getter.IsNull():
		return t.GetAttr(v, names._loop)
	}
	return t.Call(getter)
}
