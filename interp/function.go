package interp

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/object"
)

// A function is a Go function as Python calls it.
type function struct {
	name         string
	fn           reflect.Value
	params       []reflect.Type // those that Python gives; the last is a slice if fn is variadic
	takesContext bool
	canFail      bool
}

func newFunction(name string, fn reflect.Value) (object.FuncDef, error) {
	if fn.IsNil() {
		return object.FuncDef{}, &ValueError{Path: name, Reason: "the function is nil"}
	}
	f := &function{name: name, fn: fn, params: slices.Collect(fn.Type().Ins())}
	if f.takesContext = len(f.params) > 0 && f.params[0] == reflect.TypeFor[context.Context](); f.takesContext {
		f.params = f.params[1:]
	}
	results := slices.Collect(fn.Type().Outs())
	if f.canFail = len(results) > 0 && results[len(results)-1] == reflect.TypeFor[error](); f.canFail {
		results = results[:len(results)-1]
	}
	for _, typ := range slices.Concat(f.params, results) {
		if kind := typ.Kind(); kind == reflect.Chan || kind == reflect.UnsafePointer {
			return object.FuncDef{}, &ValueError{Path: name, Reason: fmt.Sprintf("Python has no counterpart of %v", typ)}
		}
	}
	return object.FuncDef{Name: name, Doc: fn.Type().String(), Kind: object.KindFunction, IsHosted: true, Call: f.call}, nil
}

func (f *function) call(t *object.Thread, _ object.Value, args []object.Value, keywords *object.Tuple) (object.Value, error) {
	defer t.Release(t.Hold())
	inputs, err := f.bind(t, object.Args{Values: args, Keywords: keywords})
	if err != nil {
		return object.Null, asTypeError(t, within(f.name+"()", err))
	}
	var outputs []reflect.Value
	failure := errors.New("the function ended its goroutine")
	if err := actor.CallOut(t, func(ctx context.Context) { f.run(ctx, inputs, &outputs, &failure) }); err != nil {
		return object.Null, err
	}
	if failure != nil {
		return object.Null, importError(t, failure)
	}
	result, err := encodeResults(t, outputs)
	return result, asTypeError(t, within(f.name+"()", within("result", err)))
}

// run calls the function. If that neither returns nor panics, the results stay as they were.
func (f *function) run(ctx context.Context, inputs []reflect.Value, outputs *[]reflect.Value, failure *error) {
	defer func() {
		if value := recover(); value != nil {
			*failure = &PanicError{Value: value, Stack: debug.Stack()}
		}
	}()
	if f.takesContext {
		inputs = slices.Insert(inputs, 0, reflect.ValueOf(ctx))
	}
	*outputs, *failure = f.fn.Call(inputs), nil
	if last := len(*outputs) - 1; f.canFail {
		*failure, _ = (*outputs)[last].Interface().(error)
		*outputs = (*outputs)[:last]
	}
}

// bind copies the arguments out of the interpreter.
func (f *function) bind(t *object.Thread, args object.Args) ([]reflect.Value, error) {
	values, err := f.gatherKeywords(t, args)
	if err != nil {
		return nil, err
	}
	fixed, qualifier := len(f.params), ""
	if f.fn.Type().IsVariadic() {
		fixed, qualifier = fixed-1, "at least "
	}
	if len(values) < fixed || len(values) > fixed && qualifier == "" {
		return nil, t.TypeErrorf("%s() takes %s%s (%d given)", f.name, qualifier, object.Plural(fixed, "argument"), len(values))
	}
	inputs, d := make([]reflect.Value, len(values), len(values)+1), decoder{t: t, refusesUnknownKeys: true}
	for i, v := range values {
		if i < fixed {
			inputs[i] = reflect.New(f.params[i]).Elem()
		} else {
			inputs[i] = reflect.New(f.params[fixed].Elem()).Elem()
		}
		if err := d.decode(v, inputs[i]); err != nil {
			d.releaseHandles()
			return nil, within(fmt.Sprintf("args[%d]", i), err)
		}
	}
	return inputs, nil
}

// gatherKeywords returns the arguments, with the keywords as a dict in the place of a last parameter that is a struct.
func (f *function) gatherKeywords(t *object.Thread, args object.Args) ([]object.Value, error) {
	positional, last := args.Positional(), len(f.params)-1
	if len(positional) != last || !isRecord(f.params[last]) {
		if args.Keywords != nil {
			return nil, t.TypeErrorf("%s() takes no keyword arguments here", f.name)
		}
		return positional, nil
	}
	keywords := args.KeywordDict(t)
	if keywords == nil {
		keywords = t.NewDict()
	}
	t.Hold(keywords.Value())
	for key := range keywords.All() {
		if name, record := object.Unchecked[object.Str](key), formOf(f.params[last]); !record.unmarshalsJSON && !record.hasField(name) {
			return nil, t.TypeErrorf("%s() got an unexpected keyword argument '%s'", f.name, name)
		}
	}
	return append(slices.Clip(positional), keywords.Value()), nil
}

func isRecord(typ reflect.Type) bool {
	return typ.Kind() == reflect.Struct && (len(formOf(typ).fields) > 0 || typ.NumField() == 0)
}

func encodeResults(t *object.Thread, results []reflect.Value) (object.Value, error) {
	values, e := make([]object.Value, len(results)), encoder{t: t}
	for i, result := range results {
		var err error
		if values[i], err = e.encode(result); err != nil {
			return object.Null, err
		}
	}
	switch len(values) {
	case 0:
		return object.None, nil
	case 1:
		return values[0], nil
	}
	return t.Pack(values...), nil
}

// asTypeError turns a failure to copy a value into an exception.
func asTypeError(t *object.Thread, err error) error {
	if _, ok := err.(*ValueError); ok {
		return t.Exception(t.TypeErrorf("%v", err)).Wrapping(err)
	}
	return err
}

// importError returns the exception for the error of a Go function.
func importError(t *object.Thread, err error) error {
	if stop := t.Sched.Stop(); stop != nil {
		return stop
	}
	if e, ok := errors.AsType[*Error](err); ok {
		if exc := e.instantiate(t); exc != nil {
			return t.Raise(exc.Wrapping(err))
		}
	}
	return t.Exception(err)
}
