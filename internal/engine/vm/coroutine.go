package vm

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
)

// Coroutine is what calling an async def gives.
//
//py:type coroutine weakref generic
type Coroutine struct {
	resumable
	origin *object.Tuple `py:"cr_origin"`
}

// AsyncSettings are a thread's settings for coroutines and asynchronous generators, which module sys controls.
//
//py:state
type AsyncSettings struct {
	FirstIter, Finalizer object.Value // null if unset
	OriginDepth          int
}

var asyncSettingsKey = object.NewStateKey[AsyncSettings]()

// AsyncSettingsOf returns the settings of t.
func AsyncSettingsOf(t *object.Thread) *AsyncSettings { return asyncSettingsKey.OfThread(t) }

func (s *stack) newCoroutine(t *object.Thread) *resumable {
	c := object.Unchecked[Coroutine](s.newResumable(t, CoroutineType).Value())
	c.origin = nil
	t.Track(c.Value()) // to warn if it is never awaited
	if depth := AsyncSettingsOf(t).OriginDepth; depth > 0 {
		c.origin = t.MakeTuple(min(depth, s.depth-1))
		for i := range c.origin.Items {
			caller := s.frames[s.depth-2-i]
			c.origin.Items[i] = t.Pack(caller.code.Filename.Value(), object.Int(caller.Line()), caller.code.Name().Value())
		}
	}
	return &c.resumable
}

// coroutineIterator is what a coroutine's __await__ returns.
//
//py:type coroutine_wrapper iterator
type coroutineIterator struct {
	object.Header
	coroutine *Coroutine
}

//py:slot Await
func (c *Coroutine) await(t *object.Thread) *coroutineIterator {
	return &coroutineIterator{t.Header(coroutineIteratorType), c}
}

//py:slot Next
func (it *coroutineIterator) next(t *object.Thread) (object.Value, error) {
	return it.coroutine.next(t)
}

//py:method send(value, /)
func (it *coroutineIterator) send(t *object.Thread, v object.Value) (object.Value, error) {
	return it.coroutine.send(t, v)
}

//py:method throw(value, /, *legacy)
func (it *coroutineIterator) throw(t *object.Thread, value object.Value, legacy []object.Value) (object.Value, error) {
	return it.coroutine.throwMethod(t, value, legacy)
}

//py:method close()
func (it *coroutineIterator) close(t *object.Thread) (object.Value, error) {
	return it.coroutine.close(t)
}

// isCoroutine reports whether v is a coroutine, or a generator that types.coroutine has marked as one.
func isCoroutine(v object.Value) bool {
	g := asResumable(v)
	return g != nil && g.frame.code.Flags()&(bytecode.FlagCoroutine|bytecode.FlagIterableCoroutine) != 0
}

// AwaitableIterator returns what "await v" delegates to.
func AwaitableIterator(t *object.Thread, v object.Value) (object.Value, error) {
	if isCoroutine(v) {
		return v, nil
	}
	await := v.Type().Slots.Await
	if await == nil {
		return object.Null, t.TypeErrorf("'%s' object can't be awaited", v.TypeName())
	}
	switch iterator, err := await(t, v); {
	case err != nil:
		return object.Null, err
	case isCoroutine(iterator):
		return object.Null, t.TypeErrorf("__await__() returned a coroutine")
	case !iterator.IsIterator():
		return object.Null, t.TypeErrorf("__await__() returned non-iterator of type '%s'", iterator.TypeName())
	default:
		return iterator, nil
	}
}

// runAwaitOp runs the Stack instructions of await, async for and yield from.
func (f *Frame) runAwaitOp(t *object.Thread, op bytecode.Op, arg int, slots []object.Value) error {
	v := slots[0]
	switch op {
	case bytecode.GetAiter:
		return store(&slots[0])(asyncIterator(t, v))
	case bytecode.GetAnext:
		return store(&slots[1])(asyncNext(t, v))
	case bytecode.GetYieldFromIter:
		if v.Is(CoroutineType) && f.code.Flags()&(bytecode.FlagCoroutine|bytecode.FlagIterableCoroutine) == 0 {
			return t.TypeErrorf("cannot 'yield from' a coroutine object in a non-coroutine generator")
		}
		if asResumable(v) == nil {
			return store(&slots[0])(t.Iter(v))
		}
	case bytecode.EndAsyncFor:
		if !slots[1].IsA(object.StopAsyncIteration) {
			return reraise(t, slots[1])
		}
	case bytecode.CleanupThrow:
		stop, ok := object.AsStopIterationObject(slots[2])
		if !ok {
			return reraise(t, slots[2])
		}
		slots[0], slots[1] = object.None, stop.Result.Or(object.None)
	}
	return nil
}

func awaitOperand(t *object.Thread, v object.Value, source int) (object.Value, error) {
	if source != bytecode.AwaitExpression && v.Type().Slots.Await == nil && !isCoroutine(v) {
		method := names.__aenter__
		if source == bytecode.AwaitAexit {
			method = names.__aexit__
		}
		return object.Null, t.TypeErrorf("'async with' received an object from %s that does not implement __await__: %s", method, v.TypeName())
	}
	if c, ok := AsCoroutine(v); ok && !c.delegate().IsNull() {
		return object.Null, t.Errorf(object.RuntimeError, "coroutine is being awaited already")
	}
	return AwaitableIterator(t, v)
}

func asyncIterator(t *object.Thread, v object.Value) (object.Value, error) {
	slot := v.Type().Slots.AIter
	if slot == nil {
		return object.Null, t.TypeErrorf("'async for' requires an object with __aiter__ method, got %s", v.TypeName())
	}
	iterator, err := slot(t, v)
	if err == nil && iterator.Type().Slots.ANext == nil {
		err = t.TypeErrorf("'async for' received an object from __aiter__ that does not implement __anext__: %s", iterator.TypeName())
	}
	return iterator, err
}

func asyncNext(t *object.Thread, iterator object.Value) (object.Value, error) {
	if g, ok := AsAsyncGenerator(iterator); ok {
		return g.stepForLoop(t)
	}
	slot := iterator.Type().Slots.ANext
	if slot == nil {
		return object.Null, t.TypeErrorf("'async for' requires an iterator with __anext__ method, got %s", iterator.TypeName())
	}
	step, err := slot(t, iterator)
	if err != nil {
		return object.Null, err
	}
	awaited, err := AwaitableIterator(t, step)
	if err != nil {
		return object.Null, t.Chain(t.TypeErrorf("'async for' received an invalid object from __anext__: %s", step.TypeName()), err)
	}
	return awaited, nil
}
