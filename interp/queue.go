package interp

import (
	"context"
	"reflect"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/object"
)

// A Queue carries copies of values between Go and interpreters, in order. Any goroutine may use it.
//
// As an argument or a member of a [Module], it becomes a concurrent.interpreters.Queue, which only that interpreter and
// its children can open. A queue that Python made can be a result of type *Queue. Either lasts until it or the runtime is closed.
type Queue struct {
	end *actor.Queue
}

var queueType = reflect.TypeFor[*Queue]()

// Put adds a copy of v, and waits while the queue is full.
func (q *Queue) Put(ctx context.Context, v any) error {
	return q.end.Put(ctx, func(t *object.Thread) (p *crossinterp.Parcel, err error) {
		value, err := (&encoder{t: t}).encode(reflect.ValueOf(v))
		if err == nil {
			p, err = crossinterp.Pack(t, value, crossinterp.FullFallback)
		}
		return p, exportError(t, err)
	})
}

// Get removes the oldest item, and waits while there is none. An item that does not fit T is removed all the same.
func Get[T any](ctx context.Context, q *Queue) (T, error) {
	var result T
	err := q.end.Get(ctx, func(t *object.Thread, p *crossinterp.Parcel) (isHeld bool, _ error) {
		d := decoder{t: t}
		v, err := p.Open(t)
		if err == nil {
			err = d.decode(v, reflect.ValueOf(&result).Elem())
		}
		if err != nil {
			d.releaseHandles()
		}
		return err == nil && len(d.handles) > 0, exportError(t, err)
	})
	if err != nil {
		return *new(T), err
	}
	return result, nil
}

// Len returns the number of items waiting.
func (q *Queue) Len() int { return q.end.Len() }

// Close destroys the queue and its items. Calls that are waiting, and later ones, fail with [ErrClosed]
// in Go and QueueNotFoundError in Python. It always returns nil.
func (q *Queue) Close() error {
	q.end.Close()
	return nil
}

func encodeQueue(t *object.Thread, q *Queue) (object.Value, error) {
	v, err := q.end.Expose(t)
	if err == nil && v.IsNull() {
		err = &ValueError{Reason: "the queue belongs to another runtime"}
	}
	return v, err
}

func decodeQueue(t *object.Thread, v object.Value, into reflect.Value) error {
	if !crossinterp.IsQueue(t, v) {
		return mismatch(v, into)
	}
	q, err := actor.PinQueue(t, v)
	if err == nil {
		into.Set(reflect.ValueOf(queueFace(q)))
	}
	return err
}
