package interp

import (
	"context"
	"sync/atomic"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/object"
)

// A job is work for Go that a task can await.
type job interface {
	// admit comes before each run, and discard in its place if there is to be none.
	admit(*object.Thread) error
	discard()
	// weight is the memory that the job holds, in bytes.
	weight() int
	// run is called without the turn.
	run(context.Context)
	// result follows run, whose context it is given. Null with no error asks for another run.
	result(*object.Thread, *actor.Lease) (object.Value, error)
}

// A coroutine runs a job as an errand when it is first awaited. It speaks asyncio's protocol: it yields a future for its task to wait on.
//
//py:type subpy.coroutine weakref iterator
type coroutine struct {
	object.Header
	name      string       `py:"__name__"`
	job       job          `walk:"more" copy:"more"`    // nil once it has finished
	flight    *flight      `walk:"shared" copy:"reset"` // nil unless the job has started
	subject   object.Value // what the job refers to, or null
	isServing bool         // it is in the middle of a step
}

// A flight is a job that has started.
type flight struct {
	errand *actor.Errand
	alarm  atomic.Pointer[summons] // resumes the task; nil unless that is waiting
}

func newCoroutine(t *object.Thread, name string, j job, subject object.Value) object.Value {
	c := object.New[coroutine](t, coroutineType)
	c.name, c.job, c.subject = name, j, subject
	t.Charge(j.weight())
	return c.Value()
}

func (c *coroutine) walkMore(w *object.Walker) {
	if c.job != nil && c.flight == nil { // an errand is weighed with the handles
		w.Charge(c.job.weight())
	}
}

func (c *coroutine) relinkMore(copier *object.Copier) {
	if c.job != nil {
		copier.Refuse("an unfinished call of a Go function")
	}
}

//py:slot Await
func (c *coroutine) await(t *object.Thread) (object.Value, error) {
	if c.flight != nil {
		return object.Null, t.Errorf(object.RuntimeError, "coroutine is being awaited already")
	}
	return c.Value(), nil
}

//py:getter __qualname__
func (c *coroutine) qualName() string { return c.name }

//py:slot Repr
func (c *coroutine) repr(t *object.Thread) (string, error) {
	return t.Sprintf("<coroutine object %s at %#x>", c.name, t.Address(c.Value()))
}

//py:method send(value, /)
//py:doc Advance the coroutine. The value is ignored.
func (c *coroutine) send(t *object.Thread, _ object.Value) (object.Value, error) { return c.next(t) }

//py:slot Next
func (c *coroutine) next(t *object.Thread) (object.Value, error) {
	switch {
	case c.isServing:
		return object.Null, t.ValueErrorf("coroutine already executing")
	case c.job == nil:
		return object.Null, t.Errorf(object.RuntimeError, "cannot reuse already awaited coroutine")
	}
	defer t.Release(t.Hold(c.Value()))
	c.isServing = true
	v, isFinal, err := c.step(t)
	if c.isServing = false; err == nil && !isFinal {
		return v, nil
	}
	if c.finish(t, err); err != nil {
		return object.Null, err
	}
	t.Hold(v)
	stop, err := t.Call(object.StopIteration.Value(), v)
	if err != nil {
		return object.Null, err
	}
	return object.Null, t.RaiseValue(stop)
}

// step returns the job's result, or else a future to wait on.
func (c *coroutine) step(t *object.Thread) (_ object.Value, isFinal bool, _ error) {
	for {
		if c.flight != nil && c.flight.errand.Serve(t) {
			if v, err := c.job.result(t, c.flight.errand.Lease()); !v.IsNull() || err != nil {
				return v, true, err
			}
			c.land(nil)
		}
		loop, err := t.CallImported("asyncio", names.get_running_loop)
		if err == nil && c.flight == nil {
			err = c.start(t)
		}
		if err != nil {
			return object.Null, false, err
		}
		if future, err := c.flight.wait(t, loop); !future.IsNull() || err != nil {
			return future, false, err
		}
	}
}

func (c *coroutine) start(t *object.Thread) (err error) {
	if err := c.job.admit(t); err != nil {
		return err
	}
	f := &flight{}
	if f.errand, err = actor.Start(t, c.job.weight(), c.job.run, f.wake); err == nil {
		c.flight = f
	}
	return err
}

// wait returns a future that is settled when there is news, or null if there is some already.
func (f *flight) wait(t *object.Thread, loop object.Value) (object.Value, error) {
	future, err := t.CallMethod(loop, names.create_future)
	if err != nil {
		return object.Null, err
	}
	f.disarm()
	t.Hold(future)
	if f.alarm.Store(newSummons(t, loop, t.NewBuiltin(&loopFunctions[0], object.Null).Value(), future)); f.errand.HasNews() {
		return object.Null, nil
	}
	return future, t.SetAttr(future, names._asyncio_future_blocking, object.True)
}

func (f *flight) wake() {
	if s := f.alarm.Swap(nil); s != nil {
		s.send()
	}
}

func (f *flight) disarm() {
	if s := f.alarm.Swap(nil); s != nil {
		s.withdraw()
	}
}

// land ends the context of the job, which err may have cut short.
func (c *coroutine) land(err error) {
	c.flight.disarm()
	c.flight.errand.End(actor.CauseOf(err))
	c.flight = nil
}

func (c *coroutine) finish(t *object.Thread, err error) {
	if c.flight != nil {
		c.land(err)
	} else if c.job != nil {
		c.job.discard()
	}
	c.job = nil
	t.Untrack(c.Value())
}

//py:method throw(exception, value=?, traceback=?, /)
//py:doc End the coroutine with an exception, and the Go function's context with it.
func (c *coroutine) throw(t *object.Thread, exception, _, _ object.Value) error {
	if err := c.close(t); err != nil {
		return err
	}
	return t.RaiseValue(exception)
}

//py:method close()
//py:doc End the coroutine, and the Go function's context with it.
func (c *coroutine) close(t *object.Thread) error {
	if c.isServing {
		return t.ValueErrorf("coroutine already executing")
	}
	c.finish(t, t.Sched.Stopped())
	return nil
}

//py:slot Finalize
func (c *coroutine) finalize(t *object.Thread) error {
	isUnawaited := c.job != nil && c.flight == nil
	if err := c.close(t); err != nil || !isUnawaited {
		return err
	}
	return t.Warn(object.RuntimeWarning, "coroutine '%s' was never awaited", c.name)
}

//py:type subpy.async_function var=asyncFunctionType base=object.BuiltinType

// coroutineMarker is how inspect.iscoroutinefunction knows one that is not written in Python.
//
//py:getter async_function._is_coroutine_marker
func coroutineMarker(t *object.Thread, _ object.Value) (object.Value, error) {
	return t.ImportAttr("inspect", names._is_coroutine_mark)
}

// asyncFunctionDoc would otherwise be hidden by the docstring of the class.
//
//py:getter async_function.__doc__
func asyncFunctionDoc(f object.Value) string { return object.Unchecked[object.Builtin](f).Def.Doc }

// newBuiltin returns f as a Python function of a module, which may be null.
func (f *function) newBuiltin(t *object.Thread, def *object.FuncDef, module object.Value) object.Value {
	if !f.Async {
		return t.NewBuiltin(def, module).Value()
	}
	return (&object.Builtin{Header: t.Header(asyncFunctionType), Def: def, Self: module}).Value()
}
