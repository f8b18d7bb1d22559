package interp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime/debug"
	"sync/atomic"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/object"
)

// A scope is what a value's conversion knows of the Go function that it goes to or comes from. The zero value knows nothing.
type scope struct {
	home     *Module      // declares exceptions and exposes objects, or is nil
	receiver *grant       // of a method
	grants   []*grant     // the exposed objects among the arguments
	lease    *actor.Lease // the function's context, if its results may need it
	tether   *tether      // made for the first callback among the arguments
}

// An invocation is one call of a Go function.
type invocation struct {
	*function
	scope
	ctx     context.Context
	inputs  []reflect.Value // the one for the context points to ctx
	slots   []reflect.Value // what the arguments are copied into
	handles []*Object
	size    int // of the inputs

	// These belong to the function's goroutine until it has returned.
	outputs []reflect.Value
	failure error
	keep    func() bool // spares the outputs from being closed
}

// callIn returns how the engine calls f as a function of home, which may be nil.
func (f *function) callIn(home *Module) object.CallFunc {
	return func(t *object.Thread, _ object.Value, args []object.Value, keywords *object.Tuple) (object.Value, error) {
		return f.call(t, scope{home: home}, object.Args{Values: args, Keywords: keywords})
	}
}

func (f *function) call(t *object.Thread, s scope, args object.Args) (object.Value, error) {
	defer t.Release(t.Hold())
	call, err := f.prepare(t, s, args)
	if err != nil {
		return object.Null, asTypeError(t, within(f.name+"()", err))
	}
	if f.Async {
		return newCoroutine(t, f.name, call, object.Null), nil
	}
	if err := call.admit(t); err != nil {
		return object.Null, err
	}
	if f.needsLease {
		call.lease = actor.NewLease(t)
		defer func() { call.lease.Release(actor.CauseOf(err)) }()
	}
	if f.NonBlocking {
		call.runInPlace(t)
	} else if err = actor.CallOut(t, call.runLeased); err != nil {
		return object.Null, err
	}
	result, failure := call.result(t, call.lease)
	call.recycle()
	return result, failure
}

func (f *function) prepare(t *object.Thread, s scope, args object.Args) (_ *invocation, err error) {
	call, _ := f.spares.Get().(*invocation)
	if call == nil {
		call = &invocation{function: f, inputs: make([]reflect.Value, 0, f.fn.Type().NumIn())}
	}
	if call.scope = s; f.isMethod {
		call.inputs = append(call.inputs, s.receiver.value)
	}
	if f.takesContext {
		call.inputs = append(call.inputs, reflect.ValueOf(&call.ctx).Elem())
	}
	d := decoder{t: t, scope: &call.scope, refusesUnknownKeys: true}
	if err = call.bind(&d, args); err != nil {
		d.releaseHandles()
		return nil, err
	}
	call.handles, call.size = d.handles, int(d.size)
	return call, nil
}

// recycle follows a call that has returned. Allocating is half of the cost of a NonBlocking one.
func (call *invocation) recycle() {
	if call.tether != nil || call.needsLease || call.isVariadic { // something may still refer to it, or it may be large
		return
	}
	for _, slot := range call.slots {
		if slot.IsValid() {
			slot.SetZero()
		}
	}
	clear(call.inputs)
	*call = invocation{function: call.function, inputs: call.inputs[:0], slots: call.slots}
	call.spares.Put(call)
}

// admit comes just before the function runs.
func (call *invocation) admit(t *object.Thread) error {
	err := actor.CountGoCall(t)
	if err != nil {
		call.discard()
	}
	return err
}

// discard is for a call that will not be made.
func (call *invocation) discard() {
	for _, o := range call.handles {
		o.Release()
	}
}

func (call *invocation) weight() int { return call.size }

// runLeased is run for the context of a CallOut.
func (call *invocation) runLeased(ctx context.Context) {
	if call.lease != nil {
		call.lease.Join(ctx)
		ctx = call.lease
	}
	call.run(ctx)
}

// inPlace is the context of a NonBlocking function, whose actor can serve no request until it has returned.
type inPlace struct {
	context.Context
	actor       *actor.Actor
	hasReturned atomic.Bool
}

type inPlaceKey struct{}

func (p *inPlace) Value(key any) any {
	if key == (inPlaceKey{}) {
		return p
	}
	return p.Context.Value(key)
}

func checkNotInPlace(ctx context.Context, a *actor.Actor) error {
	if p, ok := ctx.Value(inPlaceKey{}).(*inPlace); ok && p.actor == a && !p.hasReturned.Load() {
		return fmt.Errorf("%w: a NonBlocking function calls its own interpreter", ErrCycle)
	}
	return nil
}

func (call *invocation) runInPlace(t *object.Thread) {
	t.Sched.Pause()
	defer t.Sched.Resume()
	if !call.takesContext && !call.needsLease && call.tether == nil {
		call.run(context.Background())
		return
	}
	ctx := &inPlace{Context: t.Sched.CallerContext(), actor: actor.Owning(t)}
	if call.lease != nil {
		ctx.Context = call.lease
	}
	call.run(ctx)
	ctx.hasReturned.Store(true)
}

func (call *invocation) run(ctx context.Context) {
	if call.ctx = ctx; call.tether != nil {
		call.tether.ctx = ctx
	}
	attempt(&call.failure, func() (err error) {
		if call.outputs = call.fn.Call(call.inputs); call.canFail {
			err, _ = call.outputs[len(call.results)].Interface().(error)
		}
		return err
	})
	if call.needsLease && call.failure == nil { // the script may have left
		call.keep = context.AfterFunc(ctx, call.closeOutputs)
	}
}

func (call *invocation) closeOutputs() {
	for i, typ := range call.results {
		if closer, ok := call.outputs[i].Interface().(io.Closer); ok && isClosedByScript(typ) {
			attempt(new(error), closer.Close) // nobody is left to tell
		}
	}
}

var errExited = errors.New("the function ended its goroutine")

// attempt calls the host's code, and stores its error or panic. It cannot return that, since f may end the goroutine.
func attempt(failure *error, f func() error) {
	defer func() {
		if value := recover(); value != nil {
			*failure = &PanicError{Value: value, Stack: debug.Stack()}
		}
	}()
	*failure = errExited
	*failure = f()
}

// result returns what the function did, once it has returned.
func (call *invocation) result(t *object.Thread, lease *actor.Lease) (object.Value, error) {
	if failure := call.tether.cut(); failure != nil {
		return object.Null, call.home.importError(t, failure)
	}
	if call.failure != nil {
		return object.Null, call.home.importError(t, call.failure)
	}
	call.lease = lease
	result, err := (&encoder{t: t, scope: &call.scope}).results(call.outputs[:len(call.results)])
	if err != nil {
		return object.Null, asTypeError(t, within(call.name+"()", within("result", err)))
	}
	if call.keep != nil {
		call.keep()
	}
	return result, nil
}

// results returns None, one value or a tuple.
func (e *encoder) results(from []reflect.Value) (_ object.Value, err error) {
	switch len(from) {
	case 0:
		return object.None, nil
	case 1:
		return e.encode(from[0])
	}
	values := make([]object.Value, len(from))
	for i, result := range from {
		if values[i], err = e.encode(result); err != nil {
			return object.Null, err
		}
	}
	return e.t.Pack(values...), nil
}

// asTypeError turns a failure to copy a value into an exception.
func asTypeError(t *object.Thread, err error) error {
	if _, ok := err.(*ValueError); ok {
		return t.Exception(t.TypeErrorf("%v", err)).Wrapping(err)
	}
	return err
}
