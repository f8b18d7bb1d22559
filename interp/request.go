package interp

import (
	"cmp"
	"context"
	"errors"
	"reflect"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/modules/sys"
)

// A request is one call from Go. Its functions are called with the turn.
type request struct {
	compute   func(*object.Thread) (object.Value, error)
	store     func(*decoder, object.Value) error // copies the result out; may be nil
	isPending bool
}

// evaluate has an interpreter compute a value, and copies that out.
func evaluate[T any](ctx context.Context, a *actor.Actor, compute func(*object.Thread) (object.Value, error)) (T, error) {
	return fetch[T](ctx, a, request{compute: compute})
}

// fetch performs a request, whose result it stores.
func fetch[T any](ctx context.Context, a *actor.Actor, r request) (T, error) {
	var result T
	r.store = func(d *decoder, v object.Value) error { return d.decode(v, reflect.ValueOf(&result).Elem()) }
	if err := perform(ctx, a, r); err != nil {
		return *new(T), err
	}
	return result, nil
}

func perform(ctx context.Context, a *actor.Actor, r request) (err error) {
	if err := checkNotInPlace(ctx, a); err != nil {
		return err
	}
	if r.isPending {
		err = a.DoPending(ctx, r.serve)
	} else {
		err = a.Do(ctx, r.serve)
	}
	if s, ok := err.(*suspension); ok {
		return s.resume(ctx, a, r)
	}
	return err
}

func (r request) serve(t *object.Thread) error {
	loops := awaiterKey.Get(t)
	loops.recover(t)
	held := t.Hold()
	v, err := r.compute(t)
	if s, ok := err.(*suspension); ok {
		return s
	}
	if err == nil {
		err = cmp.Or(t.Sched.Stopped(), actor.Overspent(t)) // the script may have caught it
	}
	if err == nil && r.store != nil {
		d := decoder{t: t}
		if err = r.store(&d, v); err != nil {
			d.releaseHandles()
		}
	}
	loops.noteStop(t)
	err = exportError(t, err)
	t.Release(held)
	collector.BeforeObserving(t) // the caller may read what the call wrote
	if failure := t.Interp.Host.Descriptors.CatchOutputFailure(func() { sys.Flush(t) }); err == nil {
		err = exportError(t, t.OSError(failure))
	}
	if err == nil && t.Interp.Host.Descriptors.OutputWasCut() {
		err = exportError(t, host.ErrOutputLimit)
	}
	if limit, ok := errors.AsType[*LimitError](err); ok {
		actor.Owning(t).NoteFault(limit)
	}
	return err
}
