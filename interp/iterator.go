package interp

import (
	"context"
	"reflect"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/object"
)

// An iterator is a Go iterator or channel, for "for" and "async for" alike.
//
//py:type subpy.iterator weakref iterator generic
type iterator struct {
	object.Header
	source *source `walk:"more" copy:"more"` // nil once it is closed
}

// sourceSize is about that of a source and the goroutine of its iterator.
const sourceSize = 4 << 10

func (e *encoder) iterator(from reflect.Value) (object.Value, error) {
	if err := e.t.Reserve(sourceSize); err != nil {
		return object.Null, err
	}
	it := &iterator{Header: e.t.Header(iteratorType)}
	switch {
	case from.IsNil():
		return it.Value(), nil
	case from.Kind() == reflect.Chan:
		it.source = e.sourceOfChannel(from)
	default:
		it.source = e.sourceOfSeq(from)
	}
	e.t.Charge(sourceSize)
	e.t.Track(it.Value())
	e.t.Watch(it.Value(), object.RunsCode)
	return it.Value(), nil
}

func (it *iterator) walkMore(w *object.Walker) {
	if it.source != nil {
		w.Charge(sourceSize)
	}
}

func (it *iterator) relinkMore(c *object.Copier) {
	if it.source != nil {
		c.Refuse("an unfinished Go iterator")
	}
}

//py:slot Next
func (it *iterator) next(t *object.Thread) (object.Value, error) {
	s := it.source
	if s == nil {
		return object.Null, nil
	}
	defer t.Release(t.Hold(it.Value()))
	next, failure, err := s.wait(t)
	if err != nil {
		return object.Null, err
	}
	return it.convert(t, s, next, failure)
}

// convert returns null at the end.
func (it *iterator) convert(t *object.Thread, s *source, next item, failure error) (object.Value, error) {
	switch {
	case failure == errEnded || it.source == nil:
		return object.Null, it.close(t)
	case failure != nil:
		return object.Null, s.scope.home.importError(t, failure)
	}
	v, err := (&encoder{t: t, scope: &s.scope}).results(next)
	return v, asTypeError(t, within("item", err))
}

//py:method close()
//py:slot Finalize
//py:doc Stop the Go iterator.
func (it *iterator) close(t *object.Thread) error {
	s := it.source
	if s == nil {
		return nil
	}
	it.source = nil
	t.Untrack(it.Value())
	return s.close(t)
}

//py:slot AIter
func (it *iterator) aiter() *iterator { return it }

//py:slot ANext
func (it *iterator) anext(t *object.Thread) object.Value {
	return newCoroutine(t, "__anext__", advance{it, it.source}, it.Value())
}

//py:method aclose()
//py:doc Stop the Go iterator.
func (it *iterator) aclose(t *object.Thread) (object.Value, error) {
	if err := it.close(t); err != nil {
		return object.Null, err
	}
	return t.CallImported("asyncio", names.sleep, object.Int(0))
}

// An advance is the job of __anext__.
type advance struct {
	it     *iterator
	source *source
}

func (advance) admit(*object.Thread) error { return nil }
func (advance) discard()                   {}
func (advance) weight() int                { return 0 }

func (a advance) run(ctx context.Context) {
	if a.source != nil {
		a.source.fill(ctx)
	}
}

func (a advance) result(t *object.Thread, _ *actor.Lease) (v object.Value, err error) {
	if a.source != nil {
		next, failure := a.source.take()
		if next == nil && failure == nil {
			return object.Null, nil
		}
		v, err = a.it.convert(t, a.source, next, failure)
	}
	if v.IsNull() && err == nil {
		err = t.RaiseValue(object.StopAsyncIteration.Value())
	}
	return v, err
}
