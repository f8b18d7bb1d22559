package interp

import (
	"context"
	_ "embed"
	"iter"
	"reflect"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/descriptor"
)

// Stream is [Call] for a function that returns a generator, an asynchronous generator or any other iterable.
// Each range over the result calls the function anew. An error is the last thing that it yields.
//
// Python works on an item only when the loop asks for it. Each item is a call of its own, with its own budgets, and
// between them the interpreter serves others, the loop's body included. However the loop ends, the generator is closed.
func Stream[T any](ctx context.Context, in *Interpreter, target string, args ...any) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		ctx, output := descriptor.Redirect(ctx)
		defer output.End(ctx)
		s := &stream{actor: in.actor, caller: ceval.NewCaller(ctx)}
		defer s.caller.End()
		defer s.close(ctx)
		err := s.step(ctx, func(t *object.Thread) (object.Value, error) { return callTarget(t, target, args) }, s.open)
		for err == nil {
			var next T
			if err = s.step(ctx, s.advance, func(d *decoder, v object.Value) error {
				return s.store(d, v, reflect.ValueOf(&next).Elem())
			}); err == nil && (s.hasEnded || !yield(next, nil)) {
				return
			}
		}
		s.close(ctx)
		yield(*new(T), err)
	}
}

//go:embed stream.py
var streamSource string

// A stream is one range over a Stream.
type stream struct {
	actor  *actor.Actor
	caller *ceval.Caller // the generator's tasks and threads work for it from item to item

	iterator *Object // or a Pump of stream.py; nil once it is closed
	isAsync  bool
	hasEnded bool
}

func (s *stream) step(ctx context.Context, compute func(*object.Thread) (object.Value, error), store func(*decoder, object.Value) error) error {
	return perform(ctx, s.actor, request{store: store, compute: func(t *object.Thread) (object.Value, error) {
		defer t.Sched.SetCaller(t.Sched.SetCaller(s.caller))
		return compute(t)
	}})
}

func (s *stream) open(d *decoder, iterable object.Value) (err error) {
	t := d.t
	t.Hold(iterable)
	var v object.Value
	if slots := iterable.Type().Slots; slots.AIter != nil && slots.Iter == nil {
		if v, err = embedded(t, streamSource, names.Pump); err == nil {
			v, err = t.Call(v, iterable)
		}
		s.isAsync = true
	} else {
		v, err = t.Iter(iterable)
	}
	if err == nil {
		s.iterator = newObject(t, v)
	}
	return err
}

// advance returns a tuple of the next item, which is empty at the end.
func (s *stream) advance(t *object.Thread) (object.Value, error) {
	iterator, err := s.iterator.valueIn(t)
	if err != nil {
		return object.Null, err
	}
	if s.isAsync {
		return invoke(t, iterator, "advance", nil)
	}
	next, err := t.Next(iterator)
	if next.IsNull() {
		return t.Pack(), err
	}
	return t.Pack(next), nil
}

func (s *stream) store(d *decoder, v object.Value, into reflect.Value) error {
	tuple, ok := object.AsTuple(v)
	if s.hasEnded = !ok || len(tuple.Items) == 0; s.hasEnded {
		return nil
	}
	return d.decode(tuple.Items[0], into)
}

// closeGrace is how long a generator has to clean up once the stream's context is done.
const closeGrace = time.Second

// close has nobody to return an error to, so it prints one as Python does for a generator that is dropped.
func (s *stream) close(ctx context.Context) {
	handle := s.iterator
	if s.iterator = nil; handle == nil {
		return
	}
	defer handle.Release()
	if s.hasEnded {
		return
	}
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), closeGrace)
		defer cancel()
		s.caller = ceval.NewCaller(ctx)
		defer s.caller.End()
	}
	_ = s.step(ctx, func(t *object.Thread) (object.Value, error) { // if it is stopped, the generator ends as any dropped one does
		iterator, _ := handle.valueIn(t)
		t.Hold(iterator)
		method, err := t.LookupAttr(iterator, names.close)
		if !method.IsNull() {
			_, err = call(t, method, nil)
		}
		if _, isSuspended := err.(*suspension); err != nil && !isSuspended && t.Sched.Err() == nil {
			t.Unraisable(err, "Exception ignored while closing a stream", object.Null)
			err = nil
		}
		return object.None, err
	}, nil)
}
