package builtins

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

//py:function aiter(async_iterable, /)
//py:doc Return an asynchronous iterator over an asynchronous iterable.
func asyncIterate(t *object.Thread, v object.Value) (object.Value, error) {
	slot := v.Type().Slots.AIter
	if slot == nil {
		return object.Null, t.TypeErrorf("'%s' object is not an async iterable", v.TypeName())
	}
	iterator, err := slot(t, v)
	if err == nil && iterator.Type().Slots.ANext == nil {
		err = t.TypeErrorf("aiter() returned not an async iterator of type '%s'", iterator.TypeName())
	}
	return iterator, err
}

//py:function anext(aiterator, default=?, /)
//py:doc Return an awaitable of the iterator's next item, or of default, if given, when there is none.
func asyncNext(t *object.Thread, iterator, fallback object.Value) (object.Value, error) {
	slot := iterator.Type().Slots.ANext
	if slot == nil {
		return object.Null, t.TypeErrorf("'%s' object is not an async iterator", iterator.TypeName())
	}
	step, err := slot(t, iterator)
	if err != nil || fallback.IsNull() {
		return step, err
	}
	return (&stepWithDefault{Header: t.Header(stepWithDefaultType), step: step, fallback: fallback}).Value(), nil
}

// stepWithDefault turns the StopAsyncIteration of an awaitable into a result.
//
//py:type anext_awaitable iterator
type stepWithDefault struct {
	object.Header
	step, fallback object.Value
	iterator       object.Value // of step, once it has been asked for
}

//py:slot Await
func (s *stepWithDefault) await() object.Value { return s.Value() }

func (s *stepWithDefault) forward(t *object.Thread, method *object.Str, args ...object.Value) (result object.Value, err error) {
	if s.iterator.IsNull() {
		iterator, err := vm.AwaitableIterator(t, s.step)
		if err == nil && !iterator.IsIterator() { // a coroutine
			iterator, err = t.CallSpecial(iterator, names.__await__)
		}
		if err != nil {
			return object.Null, err
		}
		s.iterator = iterator
	}
	if result, err = t.CallMethod(s.iterator, method, args...); object.Matches(err, object.StopAsyncIteration) {
		err = t.Raise(t.NewException(object.StopIteration, s.fallback))
	}
	return result, err
}

//py:slot Next
func (s *stepWithDefault) next(t *object.Thread) (object.Value, error) {
	return s.forward(t, names.__next__)
}

//py:method send(value, /)
func (s *stepWithDefault) send(t *object.Thread, v object.Value) (object.Value, error) {
	return s.forward(t, names.send, v)
}

//py:method throw(*args)
func (s *stepWithDefault) throw(t *object.Thread, args []object.Value) (object.Value, error) {
	return s.forward(t, names.throw, args...)
}

//py:method close()
func (s *stepWithDefault) close(t *object.Thread) (object.Value, error) {
	return s.forward(t, names.close)
}
