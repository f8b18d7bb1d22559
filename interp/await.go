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
	loop    object.Value
	stopped bool // a call was stopped, so whatever loop it ran could not clean up
}

var awaiterKey = object.NewStateKey[awaiter]()

func (a *awaiter) await(t *object.Thread, coroutine object.Value) (_ object.Value, err error) {
	t.Hold(coroutine)
	if a.loop.IsNull() {
		if a.loop, err = t.CallImported("asyncio", names.new_event_loop); err != nil {
			return object.Null, err
		}
	}
	return t.CallMethod(a.loop, names.run_until_complete, coroutine)
}

// noteStop is called as a request ends.
func (a *awaiter) noteStop(t *object.Thread) {
	a.stopped = a.stopped || vm.Depth(t) == 0 && t.Sched.Err() != nil
}

// recover closes the loop that a stopped call left running, with its tasks. It is called as a request begins.
func (a *awaiter) recover(t *object.Thread) {
	if !a.stopped || vm.Depth(t) > 0 || t != t.Interp.Threads[0] {
		return
	}
	a.stopped = false
	asyncio := t.Interp.Modules.GetStr(names.asyncio)
	if asyncio.IsAbsent() {
		return
	}
	loop, err := t.CallMethod(asyncio, names._get_running_loop)
	if err != nil || loop.IsNone() {
		return
	}
	if t.Hold(loop); loop == a.loop {
		a.loop = object.Null
	}
	if _, err = t.CallMethod(loop, names._run_forever_cleanup); err == nil {
		_, err = t.CallMethod(loop, names.close)
	}
	if err != nil {
		t.Unraisable(err, "Exception ignored while closing a stopped event loop", loop)
	}
}
