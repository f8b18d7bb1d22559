package vm

import "github.com/subpy/subpy/internal/engine/object"

// AsyncGenerator is what calling an async def that yields gives.
//
//py:type async_generator weakref generic
type AsyncGenerator struct {
	resumable
	finalizer object.Value
	hooked    bool // the thread's hooks have seen it
	closed    bool
	stepping  bool `py:"ag_running"` // one of its awaitables has started and not finished

	// Each yield needs both of these, and no code sees them.
	wrapper  *asyncYield `walk:"weak" copy:"reset"`
	loopStep *asyncStep  `walk:"weak" copy:"reset"` // the last that an async for statement used
}

// asyncYield tells a value that the generator yields from one that its awaits pass up.
//
//py:type async_generator_wrapped_value
type asyncYield struct {
	object.Header
	value object.Value
}

// asyncStep is an awaitable that runs an asynchronous generator to its next yield.
type asyncStep struct {
	object.Header
	generator *AsyncGenerator
	method    stepMethod
	args      []object.Value // of the method
	status    status
}

type stepMethod string

const (
	asend  stepMethod = "asend"
	athrow stepMethod = "athrow"
	aclose stepMethod = "aclose"
)

//py:type async_generator_asend iterator
type sendStep struct{ asyncStep }

//py:type async_generator_athrow iterator
type throwStep struct{ asyncStep }

// wrap returns v as a value that the frame f yields.
func (f *Frame) wrap(t *object.Thread, v object.Value) object.Value {
	if f.generator == nil || f.generator.Type() != AsyncGeneratorType {
		return (&asyncYield{t.Header(asyncYieldType), v}).Value()
	}
	g := object.Unchecked[AsyncGenerator](f.generator.Value())
	if g.wrapper == nil || f.stack.traced || t.IsAudited() {
		g.wrapper = &asyncYield{Header: t.Header(asyncYieldType)}
	}
	g.wrapper.value = v
	return g.wrapper.Value()
}

// stepForLoop is anext for an async for statement, which awaits the step at once.
func (g *AsyncGenerator) stepForLoop(t *object.Thread) (object.Value, error) {
	if step := g.loopStep; step != nil && step.status == finished && step.Value().IsPrivate() && !t.IsAudited() {
		step.status = created
		return step.Value(), nil
	}
	step, err := g.anext(t)
	if err == nil {
		step.SetPrivate(true)
		g.loopStep = object.Unchecked[asyncStep](step)
	}
	return step, err
}

func (g *AsyncGenerator) newStep(t *object.Thread, method stepMethod, args ...object.Value) (object.Value, error) {
	if !g.hooked {
		g.hooked = true
		settings := AsyncSettingsOf(t)
		if g.finalizer = settings.Finalizer; !g.finalizer.IsAbsent() {
			t.Track(g.Value())
			t.Watch(g.Value(), object.RunsCode)
		}
		if !settings.FirstIter.IsAbsent() {
			wasPrivate := g.Value().IsPrivate()
			g.Value().SetPrivate(false)
			if _, err := t.Call(settings.FirstIter, g.Value()); err != nil {
				return object.Null, err
			}
			g.Value().SetPrivate(wasPrivate && len(t.WeakLinks(g.Value())) > 0) // as by asyncio, whose hook keeps nothing else
		}
	}
	typ := throwStepType
	if method == asend {
		typ = sendStepType
	}
	step := (&asyncStep{t.Header(typ), g, method, args, created}).Value()
	t.Track(step) // to warn if it is never awaited
	return step, nil
}

//py:slot async_generator_asend.Finalize async_generator_athrow.Finalize
func (s *asyncStep) warnIfUnawaited(t *object.Thread) error {
	if s.status != created {
		return nil
	}
	return t.Warn(object.RuntimeWarning, "coroutine method '%s' of %s was never awaited", s.method, s.generator.qualName.Value())
}

//py:slot async_generator.AIter async_generator_asend.Await async_generator_athrow.Await
func returnSelf(self object.Value) object.Value { return self }

//py:slot ANext
func (g *AsyncGenerator) anext(t *object.Thread) (object.Value, error) { return g.newStep(t, asend) }

//py:method asend(value, /)
//py:doc Return an awaitable that resumes the generator with a value.
func (g *AsyncGenerator) asend(t *object.Thread, v object.Value) (object.Value, error) {
	return g.newStep(t, asend, v)
}

//py:method athrow(value, /, *legacy)
//py:doc Return an awaitable that raises an exception in the generator.
func (g *AsyncGenerator) athrow(t *object.Thread, value object.Value, legacy []object.Value) (object.Value, error) {
	if err := checkLegacyThrow(t, "athrow", legacy); err != nil {
		return object.Null, err
	}
	return g.newStep(t, athrow, append([]object.Value{value}, legacy...)...)
}

//py:method aclose()
//py:doc Return an awaitable that raises GeneratorExit in the generator.
func (g *AsyncGenerator) aclose(t *object.Thread) (object.Value, error) {
	return g.newStep(t, aclose, object.GeneratorExit.Value())
}

//py:slot Finalize
func (g *AsyncGenerator) finalizeAsync(t *object.Thread) error {
	if g.finalizer.IsAbsent() || g.closed || g.status == finished {
		return g.finalize(t)
	}
	_, err := t.Call(g.finalizer, g.Value())
	return err
}

// begin checks that the step may run, and reports whether this is its first time.
func (s *asyncStep) begin(t *object.Thread) (first bool, err error) {
	t.Untrack(s.Value())
	switch {
	case s.status == finished && s.method == asend:
		return false, t.Errorf(object.RuntimeError, "cannot reuse already awaited __anext__()/asend()")
	case s.status == finished:
		return false, t.Errorf(object.RuntimeError, "cannot reuse already awaited aclose()/athrow()")
	case s.status == created && s.generator.stepping:
		s.status = finished
		if s.method == asend {
			return false, t.Errorf(object.RuntimeError, "anext(): asynchronous generator is already running")
		}
		return false, t.Errorf(object.RuntimeError, "%s(): asynchronous generator is already running", s.method)
	}
	return s.status == created, nil
}

//py:slot async_generator_asend.Next async_generator_athrow.Next
func (s *asyncStep) next(t *object.Thread) (object.Value, error) { return s.send(t, object.None) }

//py:method async_generator_asend.send(value, /)
//py:method async_generator_athrow.send(value, /)
func (s *asyncStep) send(t *object.Thread, v object.Value) (object.Value, error) {
	return stopIfReturned(t)(s.resume(t, v))
}

// resume is send, with the results of resumable.resume.
func (s *asyncStep) resume(t *object.Thread, v object.Value) (result object.Value, returned bool, err error) {
	g := s.generator
	if s.method != asend && s.status != finished && g.status == finished {
		s.status = finished
		return object.None, true, nil
	}
	first, err := s.begin(t)
	switch {
	case err != nil:
		return object.Null, false, err
	case first && s.method != asend && g.closed:
		s.status = finished
		return object.Null, false, t.Raise(t.NewException(object.StopAsyncIteration))
	case first && s.method != asend && !v.IsNone():
		return object.Null, false, t.Errorf(object.RuntimeError, "can't send non-None value to a just-started coroutine")
	}
	s.status, g.stepping = running, true
	if first && s.method != asend {
		g.closed = g.closed || s.method == aclose
		return s.settle(t)(g.throwArgs(t, s.args, false))
	}
	if first && v.IsNone() && len(s.args) > 0 {
		v = s.args[0]
	}
	return s.settle(t)(g.resume(t, v, nil))
}

//py:method async_generator_asend.throw(value, /, *legacy)
//py:method async_generator_athrow.throw(value, /, *legacy)
func (s *asyncStep) throw(t *object.Thread, value object.Value, legacy []object.Value) (object.Value, error) {
	if _, err := s.begin(t); err != nil {
		return object.Null, err
	}
	if err := checkLegacyThrow(t, "throw", legacy); err != nil {
		return object.Null, err
	}
	s.status, s.generator.stepping = running, true
	return stopIfReturned(t)(s.settle(t)(s.generator.throwArgs(t, append([]object.Value{value}, legacy...), true)))
}

// settle returns a function that takes the results of resuming the generator, and gives those of the step.
func (s *asyncStep) settle(t *object.Thread) func(object.Value, bool, error) (object.Value, bool, error) {
	return func(result object.Value, returned bool, err error) (object.Value, bool, error) {
		if returned {
			err = t.Raise(t.NewException(object.StopAsyncIteration))
		}
		if err == nil && !result.Is(asyncYieldType) {
			return result, false, nil // an await inside the generator is waiting
		}
		s.status, s.generator.stepping = finished, false
		ended := object.Matches(err, object.StopAsyncIteration) || object.Matches(err, object.GeneratorExit)
		s.generator.closed = s.generator.closed || ended
		switch {
		case s.method == aclose && ended:
			return object.None, true, nil
		case s.method == aclose && err == nil:
			err = t.Errorf(object.RuntimeError, "async generator ignored GeneratorExit")
		case err == nil:
			wrapper := object.Unchecked[asyncYield](result)
			result, wrapper.value = wrapper.value, object.None
			return result, true, nil
		}
		return object.Null, false, err
	}
}

//py:method async_generator_asend.close()
//py:method async_generator_athrow.close()
func (s *asyncStep) close(t *object.Thread) error {
	if s.status == finished {
		return nil
	}
	switch _, err := s.throw(t, object.GeneratorExit.Value(), nil); {
	case err == nil:
		return t.Errorf(object.RuntimeError, "coroutine ignored GeneratorExit")
	case object.Matches(err, object.StopIteration), object.Matches(err, object.StopAsyncIteration), object.Matches(err, object.GeneratorExit):
		return nil
	default:
		return err
	}
}
