package interp

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// awaiter runs the coroutines that calls return. One event loop serves them all, so that what is tied
// to a loop, such as a connection, lasts from call to call.
//
//py:state
type awaiter struct {
	loop      object.Value
	stopped   bool // a call was stopped, so whatever loop it ran may not have cleaned up
	isSpoiled bool // loop is to be closed
	isParked  bool // see parkLoop
}

var awaiterKey = object.NewStateKey[awaiter]()

func (a *awaiter) await(t *object.Thread, coroutine object.Value) (_ object.Value, err error) {
	t.Hold(coroutine)
	if a.loop.IsNull() {
		if a.loop, err = t.CallImported("asyncio", names.new_event_loop); err != nil {
			return object.Null, err
		}
	}
	if err := a.unpark(t); err != nil {
		return object.Null, err
	}
	result, err := t.CallMethod(a.loop, names.run_until_complete, coroutine)
	if err != nil && t.Sched.Stopped() != nil {
		t.HoldError(err)
		t.Sched.CleanUp(func() { a.cancelTasks(t) })
	}
	return result, err
}

// cancelTasks lets the tasks of a stopped call clean up. The stop may have come inside the loop's own code, so that is given up.
func (a *awaiter) cancelTasks(t *object.Thread) {
	a.isSpoiled = true
	_, _ = t.CallImported("asyncio.runners", names._cancel_all_tasks, a.loop) // the caller gets the stop, whatever happens here
}

// noteStop is called as a request ends.
func (a *awaiter) noteStop(t *object.Thread) {
	a.stopped = a.stopped || vm.Depth(t) == 0 && t.Sched.Err() != nil
}

// recover closes the loop of a stopped call, with any tasks that are left, and opens a parked one. It is called as a request begins.
func (a *awaiter) recover(t *object.Thread) {
	_ = a.unpark(t) // await reports it
	if !a.stopped || vm.Depth(t) > 0 || t != t.Interp.Threads[0] {
		return
	}
	a.stopped = false
	asyncio := t.Interp.Modules.GetStr(names.asyncio)
	if asyncio.IsAbsent() {
		return
	}
	loop, err := t.CallMethod(asyncio, names._get_running_loop)
	if err == nil && !loop.IsNone() {
		t.Hold(loop)
		_, err = t.CallMethod(loop, names._run_forever_cleanup)
		closeLoop(t, loop, err)
	}
	if a.isSpoiled || loop == a.loop && !loop.IsNull() {
		closeLoop(t, a.loop, nil)
		a.loop, a.isSpoiled = object.Null, false
	}
}

func closeLoop(t *object.Thread, loop object.Value, err error) {
	if err == nil {
		_, err = t.CallMethod(loop, names.close)
	}
	if err != nil {
		t.Unraisable(err, "Exception ignored while closing a stopped event loop", loop)
	}
}
