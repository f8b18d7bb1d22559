package interp

import (
	"context"
	"reflect"
	"strings"

	"github.com/subpy/subpy/internal/compiler/compile"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// Exec runs statements in the module __main__.
func (in *Interpreter) Exec(ctx context.Context, source string) error {
	_, err := evaluate[any](ctx, in.actor, func(t *object.Thread) (object.Value, error) {
		return runSource(t, source, syntax.ModeExec)
	})
	return err
}

// Eval returns the value of an expression in the module __main__.
func Eval[T any](ctx context.Context, in *Interpreter, expression string) (T, error) {
	return evaluate[T](ctx, in.actor, func(t *object.Thread) (object.Value, error) {
		return runSource(t, strings.TrimLeft(expression, " \t"), syntax.ModeEval)
	})
}

// Call calls a function and returns its result. The target is "module:name", which imports the
// module if need be, or a bare name in __main__ or builtins. The name may have dots, as in
// "shop.rules:Rules.check".
//
// An async function is run to its end, on an asyncio loop that the interpreter keeps between calls.
func Call[T any](ctx context.Context, in *Interpreter, target string, args ...any) (T, error) {
	return evaluate[T](ctx, in.actor, func(t *object.Thread) (object.Value, error) { return callTarget(t, target, args) })
}

// CallPending is [Call] as a pending call, which does not wait for the call in hand to end. Like a signal
// handler, it runs between two instructions of some thread or during its wait, so it must be brief and
// take no lock. Pending calls run one at a time, in order. Beyond 300, it fails with ceval.ErrPendingFull.
func CallPending[T any](ctx context.Context, in *Interpreter, target string, args ...any) (T, error) {
	r := request{isPending: true, compute: func(t *object.Thread) (object.Value, error) { return callTarget(t, target, args) }}
	return fetch[T](ctx, in.actor, r)
}

// Keywords, as the last argument of a call, gives keyword arguments.
type Keywords map[string]any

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
	if err != nil {
		return object.Null, err
	}
	return awaitIfCoroutine(t, result)
}

func runSource(t *object.Thread, source string, mode syntax.Mode) (object.Value, error) {
	code, err := compileSource(t, source, frontend.Options(t, "<string>", mode))
	if err != nil {
		return object.Null, err
	}
	return runInMain(t, code)
}

func compileSource(t *object.Thread, source string, options compile.Options) (*vm.Code, error) {
	text := t.FSDecode(strings.TrimPrefix(source, "\uFEFF"))
	t.Hold(text)
	code, err := frontend.Compile(t, text, options)
	if err == nil {
		t.Hold(code.Value())
		code.KeepSource(t, object.Unchecked[object.Str](text).Text())
	}
	return code, err
}

func runInMain(t *object.Thread, code *vm.Code) (object.Value, error) {
	globals, err := crossinterp.MainGlobals(t)
	if err != nil {
		return object.Null, err
	}
	t.Hold(globals.Value())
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
