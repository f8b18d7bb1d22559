package asyncio

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// A stepper is the callback that runs a task's next step.
//
//py:type _asyncio.TaskStepMethWrapper
type stepper struct {
	object.Header
	task    *task `py:"__self__"`
	thrown  *object.Exception
	isEager bool // the task is already the current one
}

//py:slot Call
func (s *stepper) call(t *object.Thread, args object.Args) (object.Value, error) {
	switch {
	case len(args.Values) > 0:
		return object.Null, t.TypeErrorf("function takes no arguments")
	case s.isEager:
		return object.None, s.task.advance(t, nil)
	}
	return object.None, s.task.step(t, s.thrown)
}

// A waker is the callback of the future that a task is waiting for.
//
//py:type _asyncio.TaskWakeup
type waker struct {
	object.Header
	task *task `py:"__self__"`
}

// label is what the repr of a future shows for the callback.
//
//py:getter __name__
func (*waker) label() string { return "Task.task_wakeup" }

//py:slot Call
func (w *waker) call(t *object.Thread, args object.Args) (object.Value, error) {
	if len(args.Values) != 1 || args.Keywords != nil {
		return object.Null, t.TypeErrorf("Task.task_wakeup() takes exactly one argument")
	}
	awaited := args.Values[0]
	err := discardAwaiter(t, awaited, w.task.Value())
	if err != nil {
		return object.Null, err
	}
	if f := asPlainFuture(awaited); f != nil {
		_, err = f.getResult(t)
	} else {
		_, err = t.CallMethod(awaited, names.result)
	}
	if err != nil {
		return object.None, w.task.step(t, t.Exception(err))
	}
	return object.None, w.task.step(t, nil)
}

func (k *task) scheduleStep(t *object.Thread, thrown *object.Exception) error {
	s := &stepper{Header: t.Header(stepperType), task: k, thrown: thrown}
	_, err := callWithKeyword(t, k.loop, names.call_soon, contextKeyword, s.Value(), k.context)
	return err
}

// startEagerly runs the first step at once, within whatever task is running.
func (k *task) startEagerly(t *object.Thread) error {
	r, err := runningOn(t, k.loop)
	if err == nil {
		err = k.list(t)
	}
	if err != nil {
		return err
	}
	outer, s := r.task, &stepper{Header: t.Header(stepperType), task: k, isEager: true}
	defer t.Release(t.Hold(outer))
	r.task = k.Value()
	_, err = t.CallMethod(k.context, names.run, s.Value())
	if r.task = outer; k.phase != pending {
		k.coroutine = object.Null
	}
	return err
}

// step runs the coroutine, as the current task, until it next waits.
func (k *task) step(t *object.Thread, thrown *object.Exception) error {
	if thrown != nil {
		defer t.Release(t.Hold(thrown.Value()))
	}
	if err := enterTask(t, k.loop, k.Value()); err != nil {
		return err
	}
	err := k.advance(t, thrown)
	runningKey.OfThread(t).task = object.Null
	return err
}

func (k *task) advance(t *object.Thread, thrown *object.Exception) error {
	if k.phase != pending || k.coroutine.IsNull() {
		return invalidState(t, "__step(): already done")
	}
	defer t.Release(t.Hold())
	defer t.Sched.SetCaller(t.Sched.SetCaller(k.caller))
	wasStopped := t.Sched.Stopped() != nil
	yielded, err := k.resume(t, thrown)
	if err == nil {
		t.Hold(yielded)
		if !wasStopped && t.Sched.Stopped() != nil {
			return k.suspendStopping(t, yielded)
		}
		return k.suspend(t, yielded)
	}
	exc := t.Exception(err)
	t.Hold(exc.Value())
	if t.Sched.Err() != nil || t.Sched.Stopped() != nil && exc.Type() == object.Cancelled {
		return k.concludeStopped(t, exc)
	}
	return k.conclude(t, exc)
}

func (k *task) resume(t *object.Thread, thrown *object.Exception) (_ object.Value, err error) {
	exc := object.Null
	if thrown != nil {
		exc = thrown.Value()
	}
	if k.mustCancel && (thrown == nil || !isCancellation(t, thrown)) {
		if exc, err = k.makeCancelledError(t); err != nil {
			return object.Null, err
		}
	}
	if k.mustCancel, k.waiter = false, object.Null; exc.IsNull() {
		return t.CallMethod(k.coroutine, names.send, object.None)
	}
	return t.CallMethod(k.coroutine, names.throw, exc)
}

func isCancellation(t *object.Thread, exc *object.Exception) bool {
	v, err := cancelledError(t)
	if err != nil {
		return false
	}
	class, ok := object.AsType(v)
	return ok && exc.Value().IsA(class)
}

// conclude finishes the task with what ended its coroutine.
func (k *task) conclude(t *object.Thread, exc *object.Exception) (err error) {
	if k.isListed = false; k.Value().Is(taskType) {
		t.Untrack(k.Value()) // unless it gets an exception to report
	}
	switch stop, hasReturned := object.AsStopIterationObject(exc.Value()); {
	case hasReturned && k.mustCancel:
		k.mustCancel = false
		_, err = k.cancel(t, k.cancelMessage)
	case hasReturned:
		err = k.setResult(t, stop.Result.Or(object.None))
	case isCancellation(t, exc):
		k.cancellation = exc
		_, err = k.cancel(t, object.None)
	default:
		err = k.setException(t, exc.Value())
		if err == nil && (exc.Value().IsA(object.KeyboardInterrupt) || exc.Value().IsA(object.SystemExit)) {
			return exc
		}
	}
	return err
}

// suspend arranges for the next step, given what the coroutine yielded.
func (k *task) suspend(t *object.Thread, yielded object.Value) error {
	if yielded.IsNone() {
		return k.scheduleStep(t, nil)
	}
	complaint, err := k.checkYield(t, yielded)
	switch {
	case err != nil:
		return err
	case complaint != nil:
		return k.scheduleStep(t, t.Exception(complaint))
	}
	if err := k.waitFor(t, yielded); err != nil || !k.mustCancel {
		return err
	}
	isPassedOn, err := k.cancelWaiter(t, k.cancelMessage.Or(object.None))
	k.mustCancel = k.mustCancel && !isPassedOn
	return err
}

// checkYield returns a complaint for the coroutine unless it is awaiting another future of the task's loop.
func (k *task) checkYield(t *object.Thread, yielded object.Value) (complaint, err error) {
	var blocking object.Value
	if f := asPlainFuture(yielded); f != nil {
		blocking = object.Bool(f.isBlocking)
	} else if blocking, err = t.LookupAttr(yielded, names._asyncio_future_blocking); err != nil {
		return nil, err
	}
	switch {
	case blocking.IsAbsent() && yielded.Is(vm.GeneratorType):
		return t.Errorf(object.RuntimeError, "yield was used instead of yield from for generator in task %s with %s", k.Value(), yielded), nil
	case blocking.IsAbsent():
		return t.Errorf(object.RuntimeError, "Task got bad yield: %s", yielded), nil
	}
	isBlocking, err := t.Truth(blocking)
	if err != nil {
		return nil, err
	}
	switch loop, err := loopOf(t, yielded); {
	case err != nil:
		return nil, err
	case loop != k.loop:
		return t.Errorf(object.RuntimeError, "Task %s got Future %s attached to a different loop", k.Value(), yielded), nil
	case !isBlocking:
		return t.Errorf(object.RuntimeError, "yield was used instead of yield from in task %s with %s", k.Value(), yielded), nil
	case yielded == k.Value():
		return t.Errorf(object.RuntimeError, "Task cannot await on itself: %s", yielded), nil
	}
	return nil, nil
}

func (k *task) waitFor(t *object.Thread, v object.Value) error {
	if k.waker == nil {
		k.waker = &waker{Header: t.Header(wakerType), task: k}
	}
	err := addAwaiter(t, v, k.Value())
	if err != nil {
		return err
	}
	if f := asPlainFuture(v); f != nil {
		f.isBlocking = false
		err = f.addCallback(t, k.waker.Value(), k.context)
	} else if err = t.SetAttr(v, names._asyncio_future_blocking, object.False); err == nil {
		_, err = callWithKeyword(t, v, names.add_done_callback, contextKeyword, k.waker.Value(), k.context)
	}
	if err == nil {
		k.waiter = v
	}
	return err
}
