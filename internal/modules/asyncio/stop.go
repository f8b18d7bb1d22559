package asyncio

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// When the host stops a thread, its loop is left like any other code. The tasks stay fit to be cancelled afterwards.

// suspendStopping is suspend for a task that the stop has reached, and that awaits something as it cleans up.
func (k *task) suspendStopping(t *object.Thread, yielded object.Value) (err error) {
	k.isStopping = true
	t.Sched.CleanUp(func() { err = k.suspend(t, yielded) })
	return err
}

// concludeStopped ends a task as cancelled. The stop is raised again in the loop, which would only log it if it came from here.
func (k *task) concludeStopped(t *object.Thread, exc *object.Exception) (err error) {
	if r := runningKey.OfThread(t); r.stopped == nil && exc.Type() == object.Cancelled {
		r.stopped = exc
	}
	k.isListed = false
	t.Sched.CleanUp(func() { _, err = k.cancel(t, object.None) })
	return err
}

// explainStop is called as a loop stops running. If the host stopped it, the traceback is made to show where the
// caller's coroutine was, in place of the inside of the loop.
func (r *running) explainStop(t *object.Thread) {
	stopped, exc := r.stopped, t.Handled()
	r.stopped = nil
	if exc == nil || exc.Type() != object.Cancelled || vm.TracebackOf(exc) == nil {
		return
	}
	if stopped == nil {
		stopped = t.NewException(object.Cancelled)
		vm.TraceSuspended(t, stopped, r.firstCoroutine(t))
	}
	if inner := vm.TracebackOf(stopped); inner != nil && stopped != exc {
		vm.TracebackOf(exc).Next = inner
	}
}

// firstCoroutine returns that of the oldest unfinished task that the loop has for the one who started it, or null.
func (r *running) firstCoroutine(t *object.Thread) object.Value {
	for _, ref := range stateKey.Get(t).tasks {
		if v := ref.Target(); !v.IsAbsent() {
			if k := object.Unchecked[task](v); k.phase == pending && k.loop == r.loop && k.caller == r.starter {
				return k.coroutine
			}
		}
	}
	return object.Null
}
