package asyncio

import (
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/contextvars"
)

type phase uint8

const (
	pending phase = iota
	cancelled
	finished
)

//py:type _asyncio.Future subclassable dict weakref generic
//py:doc A result that will be known later. It belongs to one event loop, and is not safe for other threads.
type future struct {
	object.Header
	loop      object.Value `py:"_loop"` // null until __init__
	callbacks []callback

	result        object.Value      `py:"_result"`
	exception     *object.Exception `py:"_exception"`
	traceback     object.Value      // of exception, before any waiter added to it
	cancelMessage object.Value      `py:"_cancel_message,writable"`
	cancellation  *object.Exception // what ended a task, for the first waiter
	origin        object.Value      `py:"_source_traceback"`

	awaiter      object.Value // there is seldom more than one
	moreAwaiters *object.Set

	phase      phase
	isBlocking bool // it was yielded by an await
	isUnseen   bool // nothing has retrieved its exception
}

type callback struct{ function, context object.Value }

// asPlainFuture returns v if it is a live future whose methods cannot have been overridden, or else nil.
func asPlainFuture(v object.Value) *future {
	if v.Is(futureType) || v.Is(taskType) {
		if f := object.Unchecked[future](v); !f.loop.IsNull() {
			return f
		}
	}
	return nil
}

//py:new Future(*args, **kwargs)
func newFuture(t *object.Thread, cls *object.Type, _ object.Args) *future {
	f := object.New[future](t, cls)
	if cls == futureType {
		t.Untrack(f.Value()) // until it has an exception to report
	}
	return f
}

//py:init (*, loop=None)
func (f *future) init(t *object.Thread, loop object.Value) (err error) {
	if loop.IsNone() {
		if loop, err = eventLoop(t); err != nil {
			return err
		}
	}
	*f = future{Header: f.Header, loop: loop}
	isDebug, err := ask(t, loop, names.get_debug)
	if isDebug && err == nil {
		f.origin, err = t.CallImported("traceback", names.extract_stack)
	}
	return err
}

func (f *future) checkLive(t *object.Thread) error {
	if f.loop.IsNull() {
		return t.Errorf(object.RuntimeError, "Future object is not initialized.")
	}
	return nil
}

func (f *future) checkPending(t *object.Thread) error {
	if f.phase != pending {
		return invalidState(t, "invalid state")
	}
	return f.checkLive(t)
}

// settle ends the future, and schedules its callbacks.
func (f *future) settle(t *object.Thread, p phase) error {
	callbacks := f.callbacks
	f.phase, f.callbacks = p, nil
	defer t.Release(t.Hold(f.Value()))
	for _, c := range callbacks {
		t.Hold(c.function, c.context)
	}
	for _, c := range callbacks {
		if err := f.schedule(t, c); err != nil {
			return err
		}
	}
	return nil
}

func (f *future) schedule(t *object.Thread, c callback) error {
	_, err := callWithKeyword(t, f.loop, names.call_soon, contextKeyword, c.function, f.Value(), c.context)
	return err
}

//py:method set_result(result, /)
//py:doc Finish with a result.
func (f *future) setResult(t *object.Thread, result object.Value) error {
	if err := f.checkPending(t); err != nil {
		return err
	}
	f.result = result
	return f.settle(t, finished)
}

//py:method set_exception(exception, /)
//py:doc Finish with an exception.
func (f *future) setException(t *object.Thread, v object.Value) (err error) {
	if f.phase == pending && v.IsExceptionClass() {
		if v, err = t.Call(v); err != nil {
			return err
		}
	}
	if err := f.checkPending(t); err != nil {
		return err
	}
	exc, ok := object.AsException(v)
	if !ok {
		return t.TypeErrorf("invalid exception object")
	}
	if v.IsA(object.StopIteration) {
		stop := exc
		exc = t.NewException(object.RuntimeError, t.Text("StopIteration interacts badly with generators and cannot be raised into a Future"))
		exc.Cause, exc.Context, exc.SuppressContext = stop, stop, true
	}
	f.exception, f.traceback, f.isUnseen = exc, exc.Traceback, true
	t.Track(f.Value())
	return f.settle(t, finished)
}

//py:method cancel(msg=None)
//py:doc Cancel the future unless it is done, and return whether that happened.
func (f *future) cancel(t *object.Thread, message object.Value) (bool, error) {
	if f.isUnseen = false; f.loop.IsNull() || f.phase != pending {
		return false, f.checkLive(t)
	}
	f.cancelMessage = message
	return true, f.settle(t, cancelled)
}

//py:method _make_cancelled_error()
//py:doc Return the CancelledError to raise for this future.
func (f *future) makeCancelledError(t *object.Thread) (object.Value, error) {
	if exc := f.cancellation; exc != nil {
		f.cancellation = nil
		return exc.Value(), nil
	}
	class, err := cancelledError(t)
	switch {
	case err != nil:
		return object.Null, err
	case f.cancelMessage.IsAbsent():
		return t.Call(class)
	}
	return t.Call(class, f.cancelMessage)
}

// retrieve marks the outcome as seen. It fails if there is none: with complaint, or because of cancellation.
func (f *future) retrieve(t *object.Thread, complaint string) error {
	switch f.phase {
	case pending:
		return invalidState(t, complaint)
	case cancelled:
		exc, err := f.makeCancelledError(t)
		if err != nil {
			return err
		}
		return t.RaiseValue(exc)
	default:
		f.isUnseen = false
		return nil
	}
}

//py:method result()
//py:doc Return the result, or raise the exception.
func (f *future) getResult(t *object.Thread) (object.Value, error) {
	if err := f.retrieve(t, "Result is not set."); err != nil {
		return object.Null, err
	}
	if f.exception != nil {
		f.exception.Traceback = f.traceback
		return object.Null, t.Raise(f.exception)
	}
	return f.result, nil
}

//py:method exception()
//py:doc Return the exception, or None if there is a result.
func (f *future) getException(t *object.Thread) (*object.Exception, error) {
	return f.exception, f.retrieve(t, "Exception is not set.")
}

//py:method add_done_callback(fn, /, *, context=None)
//py:doc Have the loop call fn with the future once it is done.
func (f *future) addCallback(t *object.Thread, function, context object.Value) error {
	if err := f.checkLive(t); err != nil {
		return err
	}
	if context.IsNone() {
		context = contextvars.CopyContext(t)
	}
	if f.phase != pending {
		return f.schedule(t, callback{function, context})
	}
	before := object.SliceSize(f.callbacks)
	f.callbacks = append(f.callbacks, callback{function, context})
	t.Charge(object.SliceSize(f.callbacks) - before)
	return nil
}

//py:method remove_done_callback(fn, /)
//py:doc Remove every callback that equals fn, and return how many there were.
func (f *future) removeCallback(t *object.Thread, function object.Value) (int, error) {
	// A comparison may change the callbacks, so matches are found first, and then removed by identity.
	var matches map[object.Value]bool
	defer t.Release(t.Hold())
	for i := 0; i < len(f.callbacks); i++ {
		candidate := f.callbacks[i].function
		t.Hold(candidate)
		isEqual, err := t.Equal(candidate, function)
		if err != nil {
			return 0, err
		}
		if isEqual {
			if matches == nil {
				matches = map[object.Value]bool{}
			}
			matches[candidate] = true
		}
	}
	before := len(f.callbacks)
	f.callbacks = slices.DeleteFunc(f.callbacks, func(c callback) bool { return matches[c.function] })
	return before - len(f.callbacks), f.checkLive(t)
}

//py:method done()
//py:doc Return whether the future has finished or was cancelled.
func (f *future) isDone() bool { return f.phase != pending }

//py:method cancelled()
//py:doc Return whether the future was cancelled.
func (f *future) isCancelled() bool { return f.phase == cancelled }

//py:method get_loop()
//py:doc Return the event loop that the future belongs to.
func (f *future) getLoop(t *object.Thread) (object.Value, error) { return f.loop, f.checkLive(t) }

//py:getter _state
func (f *future) phaseName(t *object.Thread) (*object.Str, error) {
	return [...]*object.Str{pending: names.PENDING, cancelled: names.CANCELLED, finished: names.FINISHED}[f.phase], f.checkLive(t)
}

//py:getter _callbacks
func (f *future) callbackList(t *object.Thread) (*object.List, error) {
	if len(f.callbacks) == 0 {
		return nil, f.checkLive(t)
	}
	pairs := make([]object.Value, len(f.callbacks))
	for i, c := range f.callbacks {
		pairs[i] = t.Pack(c.function, c.context)
	}
	return t.NewList(pairs), nil
}

// flagValue converts what is assigned to a flag.
func flagValue(t *object.Thread, v object.Value) (bool, error) {
	if v.IsNull() {
		return false, t.Errorf(object.AttributeError, "cannot delete attribute")
	}
	return t.Truth(v)
}

func setFlag(t *object.Thread, flag *bool, v object.Value) error {
	on, err := flagValue(t, v)
	if err == nil {
		*flag = on
	}
	return err
}

//py:getter _asyncio_future_blocking
func (f *future) blocking() bool { return f.isBlocking }

//py:setter _asyncio_future_blocking
func (f *future) setBlocking(t *object.Thread, v object.Value) error {
	return setFlag(t, &f.isBlocking, v)
}

//py:getter _log_traceback
func (f *future) logTraceback() bool { return f.isUnseen }

//py:setter _log_traceback
func (f *future) setLogTraceback(t *object.Thread, v object.Value) error {
	switch on, err := flagValue(t, v); {
	case err != nil:
		return err
	case on:
		return t.ValueErrorf("_log_traceback can only be set to False")
	}
	f.isUnseen = false
	return nil
}

//py:slot Repr
func (f *future) repr(t *object.Thread) (object.Value, error) {
	return t.CallImported("asyncio.base_futures", names._future_repr, f.Value())
}

//py:slot Finalize
func (f *future) finalize(t *object.Thread) error {
	if !f.isUnseen {
		return nil
	}
	f.isUnseen = false
	context := t.NewDict()
	context.SetStr(t, names.message, t.Text(f.Type().ShortName()+" exception was never retrieved"))
	context.SetStr(t, names.exception, f.exception.Value())
	context.SetStr(t, names.future, f.Value())
	return f.report(t, context)
}

// report passes a problem to the loop's exception handler.
func (f *future) report(t *object.Thread, context *object.Dict) error {
	if f.loop.IsNull() { // __init__ has not run
		return nil
	}
	if !f.origin.IsNull() {
		context.SetStr(t, names.source_traceback, f.origin)
	}
	_, err := t.CallMethod(f.loop, names.call_exception_handler, context.Value())
	return err
}
