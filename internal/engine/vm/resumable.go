package vm

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

// resumable is a saved frame: what generators, coroutines and asynchronous generators have in common.
type resumable struct {
	object.Header
	frame          Frame `walk:"more" copy:"more"`
	handling       object.Handling
	displaced      *Frame `walk:"more" copy:"reset"` // the spare frame whose place it has while it runs
	name, qualName *object.Str
	status         status
}

type status uint8

const (
	created status = iota
	suspended
	running
	finished
)

func (g *resumable) walkMore(w *object.Walker) {
	w.Value(g.frame.code.Value())
	if g.status != finished {
		w.Value(g.frame.Value())
	}
	if g.displaced != nil && !w.IsSearch() {
		g.displaced.empty(w)
	}
}

// kind names the type in error messages.
func (g *resumable) kind() string {
	if g.Type() == AsyncGeneratorType {
		return "async generator"
	}
	return g.Type().Name
}

// becomeGenerator returns an object of the kind that f's code asks for, with a copy of f.
func (f *Frame) becomeGenerator(t *object.Thread) (object.Value, error) {
	var g *resumable
	s := f.stack
	switch flags := f.code.Flags(); {
	case f.generator != nil:
		return object.Null, badOperand(t, "a plain frame", f.generator.Value())
	case flags&bytecode.FlagCoroutine != 0:
		g = s.newCoroutine(t)
	case flags&bytecode.FlagAsyncGenerator != 0:
		g = &(&AsyncGenerator{resumable: resumable{Header: t.Header(AsyncGeneratorType)}}).resumable
	default:
		g = s.newResumable(t, GeneratorType)
	}
	g.Value().SetPrivate(f.state == 0 && s.frames[s.depth-2].isDrained(len(f.code.program.Handlers) > 1))
	regs := s.newRegisters(t, f.code.registers)
	copy(regs, f.regs[:f.code.locals+int(f.origin().Depth)])
	g.name, g.qualName = f.fn.name, f.fn.qualName
	g.frame.Header, g.frame.regs, g.frame.code, g.frame.fn = t.Header(FrameType), regs, f.code, f.fn
	g.frame.address, g.frame.previous, g.frame.state, g.frame.generator = f.address, f.previous, calledFromGo, g
	if f.state&constructing == 0 {
		g.frame.namespace = f.namespace
	}
	return g.Value(), nil
}

// borrow pushes a generator's frame, for which reserve has made a place, and returns the spare frame that it displaces.
func (s *stack) borrow(f *Frame) (spare *Frame) {
	spare = s.frames[s.depth]
	s.frames[s.depth], f.stack, f.depth = f, s, int32(s.depth)
	s.depth++
	return spare
}

// giveBack undoes borrow for a frame that has not run.
func (s *stack) giveBack(g *resumable) {
	s.depth--
	s.frames[s.depth], g.frame.stack, g.displaced = g.displaced, nil, nil
}

// resume runs the frame until it yields or returns. sent is the value of the yield expression at
// which it stopped, unless thrown is raised there.
func (g *resumable) resume(t *object.Thread, sent object.Value, thrown *object.Exception) (result object.Value, returned bool, err error) {
	if g.status != suspended {
		if ready, err := g.checkIdle(t, sent, thrown); !ready {
			return object.None, err == nil, err
		}
	}
	s, f := stackOf(t), &g.frame
	if err := s.reserve(t); err != nil {
		return object.Null, false, err
	}
	if err := t.Enter(); err != nil {
		return object.Null, false, err
	}
	f.state = f.state&^resumedByLoop | calledFromGo
	s.beginResume(t, g)
	if s.traced && s.traces(f.code) {
		thrown = s.resumeTraced(t, f, thrown)
	}
	if thrown == nil {
		f.produce(sent)
	} else if g.handling.Exception != nil {
		_ = t.Raise(thrown) // only sets its context
	}

	result, err = s.run(t, f, thrown)

	t.Leave()
	s.endResume(t, g)
	return result, g.status == finished && err == nil, err
}

// resumeTraced moves a generator's frame to traced code, and returns what to raise in it, if anything.
func (s *stack) resumeTraced(t *object.Thread, f *Frame, thrown *object.Exception) *object.Exception {
	f.crossOver(t)
	if thrown == nil {
		return nil
	}
	return s.reportException(t, f, EventThrow, f.Offset(), thrown)
}

// checkIdle reports whether a frame that is not suspended can be resumed. If not, and there is no error, it has returned.
func (g *resumable) checkIdle(t *object.Thread, sent object.Value, thrown *object.Exception) (bool, error) {
	switch {
	case g.status == running:
		return false, t.ValueErrorf("%s already executing", g.kind())
	case g.status == finished && g.Type() == CoroutineType:
		return false, t.Errorf(object.RuntimeError, "cannot reuse already awaited coroutine")
	case g.status == finished && thrown != nil:
		return false, thrown
	case g.status == finished:
		return false, nil
	case thrown == nil && !sent.IsNone():
		return false, t.TypeErrorf("can't send non-None value to a just-started %s", g.kind())
	case g.Type() == CoroutineType:
		t.Untrack(g.Value()) // it has been awaited
	}
	return true, nil
}

func (g *resumable) finish(t *object.Thread) {
	t.Untrack(g.Value())
	g.status, g.handling.Exception, g.frame.generator = finished, nil, nil
	if g.frame.state&escaped == 0 {
		g.frame.regs, g.frame.fn = nil, nil
	}
}

// delegate returns the iterator of the yield from or await at which the frame is suspended, or null.
func (g *resumable) delegate() object.Value {
	if g.status == suspended {
		if pc := g.frame.pc(); pc.X&lower.YieldDelegates != 0 {
			return *g.frame.base().at(pc.B - lower.RegisterSize)
		}
	}
	return object.Null
}

// reveal returns v, which may be null, and notes that Python code may now see it.
func reveal(v object.Value) object.Value {
	if !v.IsNull() && v.IsPrivate() {
		v.SetPrivate(false)
	}
	return v
}

// asResumable returns v if it is a generator or a coroutine, and otherwise nil.
func asResumable(v object.Value) *resumable {
	if v.Is(GeneratorType) || v.Is(CoroutineType) {
		return object.Unchecked[resumable](v)
	}
	return nil
}

// throw raises exc in the innermost delegate. args are the arguments for the throw method of a foreign one.
// If closing, a GeneratorExit closes the delegate instead.
func (g *resumable) throw(t *object.Thread, exc *object.Exception, args []object.Value, closing bool) (object.Value, bool, error) {
	held := t.Hold(exc.Value(), g.Value())
	defer t.Release(held)
	delegate := g.delegate()
	if delegate.IsNull() {
		return g.resume(t, object.None, exc)
	}
	if err := t.Enter(); err != nil {
		return object.Null, false, err
	}
	defer t.Leave()
	s := stackOf(t)
	if err := s.reserve(t); err != nil {
		return object.Null, false, err
	}
	var yielded object.Value
	var err error
	g.status = running
	g.displaced = s.borrow(&g.frame) // the delegate sees the same callers as when it is sent a value
	if closing && exc.Value().IsA(object.GeneratorExit) {
		err = closeIterator(t, delegate)
	} else if inner := asResumable(delegate); inner != nil {
		yielded, err = stopIfReturned(t)(inner.throw(t, exc, args, closing))
	} else if yielded, err = t.LookupAttr(delegate, names.throw); err != nil {
		s.giveBack(g)
		g.status = suspended
		return object.Null, false, err
	} else if !yielded.IsNull() {
		yielded, err = t.Call(yielded, args...)
	}
	s.giveBack(g)
	g.status = suspended
	if err != nil {
		exc = t.Exception(err)
		t.Rehold(held, exc.Value())
	} else if !yielded.IsNull() {
		return yielded, false, nil
	}
	return g.resume(t, object.None, exc)
}

func closeIterator(t *object.Thread, iterator object.Value) error {
	if inner := asResumable(iterator); inner != nil {
		_, err := inner.close(t)
		return err
	}
	method, err := t.LookupAttr(iterator, names.close)
	if err != nil {
		t.Unraisable(err, "Exception ignored while closing generator", iterator)
		return nil
	}
	if !method.IsNull() {
		_, err = t.Call(method)
	}
	return err
}

// stopIfReturned returns a function that takes the results of resume, and turns a return into StopIteration.
func stopIfReturned(t *object.Thread) func(object.Value, bool, error) (object.Value, error) {
	return func(result object.Value, returned bool, err error) (object.Value, error) {
		if returned {
			return object.Null, stopIteration(t, result)
		}
		return result, err
	}
}

func stopIteration(t *object.Thread, result object.Value) error {
	if result.IsNone() {
		return t.Raise(t.NewException(object.StopIteration))
	}
	return t.Raise(t.NewException(object.StopIteration, result))
}

// stopValue returns the value of a StopIteration, or null for any other error.
func stopValue(err error) object.Value {
	if exc, ok := err.(*object.Exception); ok {
		if stop, ok := object.AsStopIterationObject(exc.Value()); ok {
			return stop.Result.Or(object.None)
		}
	}
	return object.Null
}

// send passes v to the iterator of a yield from or an await.
func send(t *object.Thread, receiver, v object.Value) (result object.Value, returned bool, err error) {
	if g := asResumable(receiver); g != nil {
		return g.resume(t, v, nil)
	}
	if receiver.Is(sendStepType) {
		return object.Unchecked[asyncStep](receiver).resume(t, v)
	}
	if result, err = sendToIterator(t, receiver, v); result.IsNull() && err == nil {
		return object.None, true, nil
	}
	if value := stopValue(err); !value.IsNull() {
		return value, true, nil
	}
	return result, false, err
}

// sendToIterator is send for anything but a generator or a coroutine. It ends with null or a StopIteration.
func sendToIterator(t *object.Thread, receiver, v object.Value) (object.Value, error) {
	if v.IsNone() && receiver.IsIterator() {
		return t.RawNext(receiver)
	}
	return t.CallMethod(receiver, names.send, v)
}
