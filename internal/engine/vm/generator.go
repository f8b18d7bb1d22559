package vm

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

// Generator is a generator. Most of its methods also serve coroutines.
//
//py:type generator weakref iterator generic
type Generator struct{ resumable }

//py:slot generator.Next
func (g *resumable) next(t *object.Thread) (object.Value, error) {
	result, returned, err := g.resume(t, object.None, nil)
	if returned && result.IsNone() {
		return object.Null, nil
	}
	return stopIfReturned(t)(result, returned, err)
}

//py:method generator.send(value, /)
//py:method coroutine.send(value, /)
//py:doc Resume with a value, and return the next one that is yielded.
func (g *resumable) send(t *object.Thread, v object.Value) (object.Value, error) {
	return stopIfReturned(t)(g.resume(t, v, nil))
}

//py:method generator.throw(value, /, *legacy)
//py:method coroutine.throw(value, /, *legacy)
//py:doc Raise an exception where it is suspended, and return the next value that is yielded.
func (g *resumable) throwMethod(t *object.Thread, value object.Value, legacy []object.Value) (object.Value, error) {
	if err := checkLegacyThrow(t, "throw", legacy); err != nil {
		return object.Null, err
	}
	return stopIfReturned(t)(g.throwArgs(t, append([]object.Value{value}, legacy...), true))
}

func checkLegacyThrow(t *object.Thread, method string, legacy []object.Value) error {
	switch {
	case len(legacy) > 2:
		return t.TypeErrorf("%s expected at most 3 arguments, got %d", method, 1+len(legacy))
	case len(legacy) > 0:
		return t.Warn(object.DeprecationWarning,
			"the (type, exc, tb) signature of %s() is deprecated, use the single-arg signature instead.", method)
	}
	return nil
}

// throwArgs is throw for an exception, or a class with an optional value and traceback.
func (g *resumable) throwArgs(t *object.Thread, args []object.Value, closing bool) (object.Value, bool, error) {
	class, value, traceback := args[0], object.None, object.None
	if len(args) > 1 {
		value = args[1]
	}
	if len(args) > 2 {
		traceback = args[2]
	}
	exc, isInstance := object.AsException(class)
	var err error
	switch {
	case !traceback.IsNone() && !traceback.Is(TracebackType):
		return object.Null, false, t.TypeErrorf("throw() third argument must be a traceback object")
	case isInstance && !value.IsNone():
		return object.Null, false, t.TypeErrorf("instance exception may not have a separate value")
	case isInstance:
	case !class.IsExceptionClass():
		return object.Null, false, t.TypeErrorf("exceptions must be classes or instances deriving from BaseException, not %s", class.TypeName())
	case value.IsNone():
		exc, err = t.Instantiate(class)
	case value.IsA(object.Unchecked[object.Type](class)):
		exc, err = t.Instantiate(value)
	case value.Is(object.TupleType):
		exc, err = t.Instantiate(class, object.Unchecked[object.Tuple](value).Items...)
	default:
		exc, err = t.Instantiate(class, value)
	}
	if err != nil {
		exc = t.Exception(err) // the failure is thrown in its place
	} else if exc == nil {
		return object.Null, false, t.TypeErrorf("exceptions must derive from BaseException")
	} else if !traceback.IsNone() {
		exc.Traceback = traceback
	}
	return g.throw(t, exc, args, closing)
}

//py:method generator.close()
//py:method coroutine.close()
//py:doc Raise GeneratorExit where it is suspended.
func (g *resumable) close(t *object.Thread) (object.Value, error) {
	switch {
	case g.status == finished:
		return object.None, nil
	case g.status == created, g.status == suspended && g.frame.pc().X&lower.YieldProtected == 0:
		if g.status == suspended {
			g.status = running // so that a finalizer cannot resume it
			mark := t.Hold(g.Value())
			g.frame.regs[g.frame.code.locals+int(g.frame.origin().Depth)-1] = object.None // what it yielded
			g.frame.leaveLoops(t, 0, nil)
			t.Release(mark)
		}
		clear(g.frame.regs)
		g.finish(t)
		return object.None, nil
	}
	result, returned, err := g.throw(t, t.Exception(t.Raise(t.NewException(object.GeneratorExit))), nil, true)
	switch {
	case object.Matches(err, object.GeneratorExit):
		return object.None, nil
	case err == nil && !returned:
		return object.Null, t.Errorf(object.RuntimeError, "%s ignored GeneratorExit", g.kind())
	}
	return result, err
}

//py:slot generator.Finalize coroutine.Finalize
func (g *resumable) finalize(t *object.Thread) error {
	if g.status == created && g.Type() == CoroutineType {
		_, err := t.CallImported("warnings", names._warn_unawaited_coroutine, g.Value())
		return err
	}
	if _, err := g.close(t); err != nil {
		description, _ := t.ReprText(g.Value()) // the repr of a generator fails only when the thread must stop
		t.Unraisable(err, "Exception ignored while closing generator "+description, object.Null)
	}
	return nil
}

//py:slot generator.Repr coroutine.Repr async_generator.Repr
func (g *resumable) repr(t *object.Thread) (string, error) {
	return t.Sprintf("<%s object %s at %#x>", g.Type().Name, g.qualName, t.Address(g.Value()))
}

//py:getter generator.__name__
//py:getter coroutine.__name__
//py:getter async_generator.__name__
func (g *resumable) getName() *object.Str { return g.name }

//py:setter generator.__name__
//py:setter coroutine.__name__
//py:setter async_generator.__name__
func (g *resumable) setName(t *object.Thread, v object.Value) error {
	return assign(t, &g.name, v, object.AsStr, false, "__name__", "string object")
}

//py:getter generator.__qualname__
//py:getter coroutine.__qualname__
//py:getter async_generator.__qualname__
func (g *resumable) getQualName() *object.Str { return g.qualName }

//py:setter generator.__qualname__
//py:setter coroutine.__qualname__
//py:setter async_generator.__qualname__
func (g *resumable) setQualName(t *object.Thread, v object.Value) error {
	return assign(t, &g.qualName, v, object.AsStr, false, "__qualname__", "string object")
}

//py:getter generator.gi_running
//py:getter coroutine.cr_running
func (g *resumable) isRunning() bool { return g.status == running }

//py:getter generator.gi_suspended
//py:getter coroutine.cr_suspended
//py:getter async_generator.ag_suspended
func (g *resumable) isSuspended() bool { return g.status == suspended }

//py:getter generator.gi_yieldfrom
//py:getter coroutine.cr_await
//py:getter async_generator.ag_await
func (g *resumable) getDelegate() object.Value { return reveal(g.delegate()).Or(object.None) }

//py:getter generator.gi_code
//py:getter coroutine.cr_code
//py:getter async_generator.ag_code
func (g *resumable) getCode() *Code { return g.frame.code }

//py:getter generator.gi_frame
//py:getter coroutine.cr_frame
//py:getter async_generator.ag_frame
func (g *resumable) getFrame() *Frame {
	if g.status == finished {
		return nil
	}
	return g.frame.escape()
}
