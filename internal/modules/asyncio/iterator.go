package asyncio

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// A futureIterator is what an await of a future runs. It yields the future to the task, and then returns its result.
//
//py:type _asyncio.FutureIter iterator
type futureIterator struct {
	object.Header
	future *future // nil once it is closed
}

//py:slot Await Iter
func (f *future) await(t *object.Thread) (*futureIterator, error) {
	return &futureIterator{Header: t.Header(futureIteratorType), future: f}, f.checkLive(t)
}

//py:slot Next
func (it *futureIterator) next(t *object.Thread) (object.Value, error) {
	f := it.future
	switch {
	case f == nil:
		return object.Null, nil
	case f.phase == pending && f.isBlocking:
		return object.Null, t.Errorf(object.RuntimeError, "await wasn't used with future")
	case f.phase == pending:
		f.isBlocking = true
		return f.Value(), nil
	}
	result, err := f.getResult(t)
	if err != nil || result.IsNone() {
		return object.Null, err
	}
	stop, err := t.Call(object.StopIteration.Value(), result)
	if err != nil {
		return object.Null, err
	}
	return object.Null, t.RaiseValue(stop)
}

//py:method send(value, /)
//py:doc Advance the await. The value is ignored.
func (it *futureIterator) send(t *object.Thread, _ object.Value) (object.Value, error) {
	v, err := it.next(t)
	if v.IsNull() && err == nil {
		err = t.RaiseValue(object.StopIteration.Value())
	}
	return v, err
}

//py:method throw(type, value=?, traceback=?, /)
//py:doc End the await with an exception.
func (it *futureIterator) throw(t *object.Thread, class, value, traceback object.Value) (err error) {
	if !value.IsNull() {
		const complaint = "the (type, exc, tb) signature of throw() is deprecated, use the single-arg signature instead."
		if err := t.Warn(object.DeprecationWarning, complaint); err != nil {
			return err
		}
	}
	exc, isInstance := object.AsException(class)
	switch {
	case !traceback.IsAbsent() && !traceback.Is(vm.TracebackType):
		return t.TypeErrorf("throw() third argument must be a traceback")
	case isInstance && !value.IsAbsent():
		return t.TypeErrorf("instance exception may not have a separate value")
	case isInstance:
	case !class.IsExceptionClass():
		return t.TypeErrorf("exceptions must be classes deriving BaseException or instances of such a class")
	case value.IsAbsent():
		exc, err = t.Instantiate(class)
	case value.IsA(object.Unchecked[object.Type](class)):
		exc, _ = object.AsException(value)
	default:
		exc, err = t.Instantiate(class, value)
	}
	if err != nil {
		return err
	}
	if it.future = nil; !traceback.IsAbsent() {
		exc.Traceback = traceback
	}
	return exc
}

//py:method close()
//py:doc End the await.
func (it *futureIterator) close() { it.future = nil }
