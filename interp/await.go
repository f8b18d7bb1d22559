package interp

import (
	"strings"

	"github.com/subpy/subpy/internal/actor"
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

func awaitIfCoroutine(t *object.Thread, v object.Value) (object.Value, error) {
	if !v.Is(vm.CoroutineType) && !v.Is(coroutineType) {
		return v, nil
	}
	return awaiterKey.Get(t).await(t, v, object.Null)
}

// await runs a coroutine as a task, in a context of module contextvars unless variables is null.
// In a request from an Async function the loop is running already, and the error is a *suspension.
func (a *awaiter) await(t *object.Thread, coroutine, variables object.Value) (_ object.Value, err error) {
	t.Hold(coroutine)
	if worksFor, ok := actor.ServedErrand(t); ok {
		return object.Null, suspend(t, coroutine, worksFor)
	}
	if a.loop.IsNull() {
		if a.loop, err = t.CallImported("asyncio", names.new_event_loop); err != nil {
			return object.Null, err
		}
	}
	if err := a.unpark(t); err != nil {
		return object.Null, err
	}
	if !variables.IsNull() {
		if coroutine, err = a.newTask(t, coroutine, variables); err != nil {
			return object.Null, err
		}
		defer func() { _ = t.SetAttr(coroutine, names._log_traceback, object.False) }() // the caller gets its exception
	}
	result, err := t.CallMethod(a.loop, names.run_until_complete, coroutine)
	if err != nil && t.Sched.Stopped() != nil {
		t.HoldError(err)
		t.Sched.CleanUp(func() { a.cancelTasks(t) })
	}
	return result, withoutPlumbing(t, err)
}

var contextKeyword = object.SharedTuple(names.context.Value())

// newTask returns a task, held, that is not reported if it is lost.
func (a *awaiter) newTask(t *object.Thread, coroutine, variables object.Value) (object.Value, error) {
	create, err := t.GetAttr(a.loop, names.create_task)
	if err != nil {
		return object.Null, err
	}
	t.Hold(create)
	task, err := t.CallVector(create, []object.Value{coroutine, variables}, contextKeyword)
	if err != nil {
		return object.Null, err
	}
	t.Hold(task)
	return task, t.SetAttr(task, names._log_destroy_pending, object.False)
}

// withoutPlumbing starts the traceback of an error at the script's own code, past the event loop's.
func withoutPlumbing(t *object.Thread, err error) error {
	if err == nil {
		return nil
	}
	exc := t.Exception(err)
	for tb := vm.TracebackOf(exc); tb != nil; tb = tb.Next {
		file := tb.Frame.Code().Filename.Text()
		if file != embeddedFile && !strings.HasSuffix(file, "/asyncio/base_events.py") && !strings.HasSuffix(file, "/asyncio/events.py") {
			exc.Traceback = tb.Value()
			break
		}
	}
	return exc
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
