package interp

import (
	"context"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/subpy/subpy/internal/engine/object"
)

// A callback is a Python callable as Go calls it.
type callback struct {
	target *Object
	typ    reflect.Type
	origin *scope // of the Go function that was given it, or nil

	results               []reflect.Type
	takesContext, canFail bool
}

// A tether ties callbacks to the call of a Go function that was given them. If one that can return no error fails, so does that call.
type tether struct {
	ctx     context.Context // set before the function runs
	failure atomic.Pointer[error]
}

// note reports whether the call will fail.
func (t *tether) note(err error) bool {
	return t.failure.CompareAndSwap(nil, &err) || *t.failure.Load() != nil
}

// cut returns the first failure, if any, and accepts no more. t may be nil.
func (t *tether) cut() error {
	if t != nil {
		if err := t.failure.Swap(new(error)); err != nil {
			return *err
		}
	}
	return nil
}

// callable stores a Go function that calls v.
func (d *decoder) callable(v object.Value, into reflect.Value) error {
	if !v.IsCallable() {
		return &ValueError{Reason: "want a callable, got " + v.TypeName()}
	}
	c := &callback{typ: into.Type()}
	_, c.takesContext = cutContext(slices.Collect(c.typ.Ins()))
	if c.results, c.canFail = cutError(slices.Collect(c.typ.Outs())); !c.canFail && d.scope == nil {
		return &ValueError{Reason: fmt.Sprintf("%v must return an error last, since Python may raise", c.typ)}
	}
	if c.origin = d.scope; d.scope != nil && d.scope.tether == nil {
		d.scope.tether = &tether{}
	}
	c.target = newObject(d.t, v)
	d.handles = append(d.handles, c.target)
	runtime.AddCleanup(c, (*Object).Release, c.target)
	into.Set(reflect.MakeFunc(c.typ, c.call))
	return nil
}

func (c *callback) call(inputs []reflect.Value) []reflect.Value {
	defer runtime.KeepAlive(c)
	var ctx context.Context
	if c.takesContext {
		ctx, _ = inputs[0].Interface().(context.Context)
		inputs = inputs[1:]
	}
	owner := c.target.table.owner
	if ctx == nil {
		if ctx = context.Background(); c.origin != nil {
			ctx = c.origin.tether.ctx
		}
		if checkNotInPlace(ctx, owner) == nil {
			ctx = owner.Rejoin(ctx)
		}
	}
	if last := len(inputs) - 1; c.typ.IsVariadic() {
		rest := inputs[last]
		inputs = inputs[:last:last]
		for _, input := range rest.Seq2() {
			inputs = append(inputs, input)
		}
	}
	outputs := c.zeroResults()
	err := perform(ctx, owner, request{
		compute: func(t *object.Thread) (object.Value, error) { return c.invoke(t, inputs) },
		store:   func(d *decoder, v object.Value) error { return d.results(v, outputs) },
	})
	if err != nil {
		outputs = c.zeroResults()
	}
	if c.canFail {
		return append(outputs, reflect.ValueOf(&err).Elem())
	}
	if err != nil && !c.origin.tether.note(err) {
		c.report(ctx, err)
	}
	return outputs
}

func (c *callback) zeroResults() []reflect.Value {
	outputs := make([]reflect.Value, len(c.results), len(c.results)+1)
	for i, typ := range c.results {
		outputs[i] = reflect.New(typ).Elem()
	}
	return outputs
}

func (c *callback) invoke(t *object.Thread, inputs []reflect.Value) (object.Value, error) {
	fn, err := c.target.valueIn(t)
	if err != nil {
		return object.Null, err
	}
	args, e := make([]object.Value, len(inputs)), encoder{t: t}
	if s := c.origin; s != nil {
		e.scope = &scope{home: s.home, receiver: s.receiver, grants: s.grants}
	}
	for i, input := range inputs {
		if args[i], err = e.encode(input); err != nil {
			return object.Null, within(fmt.Sprintf("args[%d]", i), err)
		}
	}
	result, err := t.Call(fn, args...)
	if err != nil {
		return object.Null, err
	}
	return awaitIfCoroutine(t, result)
}

// report prints a failure that nobody can be told of, as Python does for a __del__.
func (c *callback) report(ctx context.Context, failure error) {
	owner := c.target.table.owner
	_ = perform(ctx, owner, request{compute: func(t *object.Thread) (object.Value, error) { // if that fails, it is closed or stopping
		t.Unraisable(c.origin.home.importError(t, failure), "Exception ignored in a callback from Go", object.Null)
		return object.Null, nil
	}})
}

// results stores nothing, one value or the items of a tuple.
func (d *decoder) results(v object.Value, into []reflect.Value) error {
	switch len(into) {
	case 0:
		return nil
	case 1:
		return d.decode(v, into[0])
	}
	tuple, ok := object.AsTuple(v)
	if !ok || len(tuple.Items) != len(into) {
		return &ValueError{Reason: fmt.Sprintf("want a tuple of %d, got %s", len(into), v.TypeName())}
	}
	for i, item := range tuple.Items {
		if err := d.decode(item, into[i]); err != nil {
			return within(fmt.Sprintf("[%d]", i), err)
		}
	}
	return nil
}
