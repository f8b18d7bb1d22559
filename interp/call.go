package interp

import (
	"context"
	"errors"
	"reflect"
	"strings"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/modules/sys"
)

// Exec runs statements in the module __main__.
func (in *Interpreter) Exec(ctx context.Context, source string) error {
	_, err := evaluate[any](ctx, in.actor.Do, func(t *object.Thread) (object.Value, error) {
		return runSource(t, source, syntax.ModeExec)
	})
	return err
}

// Eval returns the value of an expression in the module __main__.
func Eval[T any](ctx context.Context, in *Interpreter, expression string) (T, error) {
	return evaluate[T](ctx, in.actor.Do, func(t *object.Thread) (object.Value, error) {
		return runSource(t, strings.TrimLeft(expression, " \t"), syntax.ModeEval)
	})
}

// Call calls a function and returns its result. The target is "module:name", which imports the
// module if need be, or a bare name in __main__ or builtins. The name may have dots, as in
// "shop.rules:Rules.check".
//
// An async function is run to its end, on an asyncio loop that the interpreter keeps between calls.
func Call[T any](ctx context.Context, in *Interpreter, target string, args ...any) (T, error) {
	return evaluate[T](ctx, in.actor.Do, func(t *object.Thread) (object.Value, error) { return callTarget(t, target, args) })
}

// CallPending is [Call] as a pending call, which does not wait for the call in hand to end. Like a signal
// handler, it runs between two instructions of some thread or during its wait, so it must be brief and
// take no lock. Pending calls run one at a time, in order. Beyond 300, it fails with ceval.ErrPendingFull.
func CallPending[T any](ctx context.Context, in *Interpreter, target string, args ...any) (T, error) {
	return evaluate[T](ctx, in.actor.DoPending, func(t *object.Thread) (object.Value, error) { return callTarget(t, target, args) })
}

// Keywords, as the last argument of a call, gives keyword arguments.
type Keywords map[string]any

// evaluate makes a request with do, and copies out its result.
func evaluate[T any](ctx context.Context, do func(context.Context, actor.Job) error, compute func(*object.Thread) (object.Value, error)) (T, error) {
	var result T
	err := do(ctx, func(t *object.Thread) error {
		loops := awaiterKey.Get(t)
		loops.recover(t)
		held := t.Hold()
		v, err := compute(t)
		if err == nil {
			err = t.Sched.Stopped() // the script may have caught it
		}
		if err == nil {
			err = decodeResult(t, v, reflect.ValueOf(&result).Elem())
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
	})
	if err != nil {
		return *new(T), err
	}
	return result, nil
}

func decodeResult(t *object.Thread, v object.Value, into reflect.Value) error {
	d := decoder{t: t}
	err := d.decode(v, into)
	if err != nil {
		d.releaseHandles()
	}
	return err
}

func callTarget(t *object.Thread, target string, args []any) (object.Value, error) {
	fn, err := resolve(t, target)
	if err != nil {
		return object.Null, err
	}
	return call(t, fn, args)
}

func call(t *object.Thread, fn object.Value, args []any) (object.Value, error) {
	t.Hold(fn)
	values, err := encodeArguments(t, args)
	if err != nil {
		return object.Null, err
	}
	var result object.Value
	if last := len(args) - 1; last >= 0 && reflect.TypeOf(args[last]) == reflect.TypeFor[Keywords]() {
		keywords, _ := object.AsDict(values[last])
		result, err = t.CallDict(fn, values[:last], keywords)
	} else {
		result, err = t.Call(fn, values...)
	}
	if err == nil && result.Is(vm.CoroutineType) {
		return awaiterKey.Get(t).await(t, result)
	}
	return result, err
}

func runSource(t *object.Thread, source string, mode syntax.Mode) (object.Value, error) {
	globals, err := crossinterp.MainGlobals(t)
	if err != nil {
		return object.Null, err
	}
	text := t.FSDecode(strings.TrimPrefix(source, "\uFEFF"))
	t.Hold(globals.Value(), text)
	code, err := frontend.Compile(t, text, frontend.Options(t, "<string>", mode))
	if err != nil {
		return object.Null, err
	}
	code.KeepSource(t, object.Unchecked[object.Str](text).Text())
	return vm.Exec(t, code, globals, object.Null, nil)
}

// resolve finds the target of a Call.
func resolve(t *object.Thread, target string) (object.Value, error) {
	name, path, hasModule := strings.Cut(strings.ToValidUTF8(target, "\uFFFD"), ":")
	if !hasModule {
		name, path = "__main__", name
	}
	module, err := t.Import(name)
	if err != nil {
		return object.Null, err
	}
	if !hasModule {
		first, _, _ := strings.Cut(path, ".")
		if key := t.InternText(first); module.OwnAttr(key).IsNull() && !t.Interp.Builtins.Get(key).IsNull() {
			module = t.Interp.Builtins.Value()
		}
	}
	return attributePath(t, module, path)
}

// attributePath follows names with dots between them.
func attributePath(t *object.Thread, v object.Value, path string) (_ object.Value, err error) {
	for name := range strings.SplitSeq(strings.ToValidUTF8(path, "\uFFFD"), ".") {
		t.Hold(v)
		if v, err = t.GetAttr(v, t.InternText(name)); err != nil {
			return object.Null, err
		}
	}
	return v, nil
}
