// Package interp calls into one Python interpreter. Package runtime makes them.
//
// An interpreter is an actor: one goroutine owns it and serves calls, one at a time, from any
// number of other goroutines. Values are copied in and out, so no Python object is ever shared.
// A call stops, however busy the script, when its context is done, and the interpreter stays usable.
//
// # Values
//
//	Go                            Python
//	nil, a nil pointer            None
//	bool                          bool
//	integers, *big.Int            int
//	float32, float64              float (from an int too)
//	complex64, complex128         complex
//	string                        str
//	[]byte                        bytes (from any bytes-like object)
//	slices, arrays                list (from a tuple or set too)
//	maps                          dict
//	structs                       dict (from any object with those attributes, such as a dataclass)
//	time.Time, time.Duration      datetime.datetime, datetime.timedelta
//	*Queue                        concurrent.interpreters.Queue
//	functions                     a function, as in [NewModule] (into Python only)
//
// A pointer stands for what it points to. An exported field is named by its "py" tag, or else its
// "json" tag, or else its own name in snake case; the name "-" leaves it out. A field that Python's
// value lacks keeps its zero value.
//
// A result of type any is nil, bool, int (*big.Int if need be), float64, complex128, string, []byte,
// []any, map[string]any (map[any]any if some key is not a str), time.Time or time.Duration.
// A dataclass becomes a map[string]any.
package interp

import (
	"context"
	"reflect"
	"strings"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/crossinterp"
	"github.com/subpy/subpy/internal/frontend"
	"github.com/subpy/subpy/internal/object"
	"github.com/subpy/subpy/internal/syntax"
	"github.com/subpy/subpy/internal/vm"
)

//go:generate go run github.com/subpy/subpy/internal/pygen

// An Interpreter has its own modules, globals and threads. Any goroutine may use it.
type Interpreter actor.Handle

func (in *Interpreter) actor() *actor.Actor { return actor.Of((*actor.Handle)(in)) }

// ID returns the interpreter's number, which no other of its runtime ever has.
func (in *Interpreter) ID() int64 { return in.actor().ID() }

// Close stops whatever the interpreter is running, flushes its files and releases all that it
// holds. Calls in progress, and later ones, fail with [ErrClosed]. It always returns nil.
func (in *Interpreter) Close() error {
	in.actor().Close()
	return nil
}

// Shutdown lets the interpreter end as Python does, after the call in hand: it waits for its threads
// and runs its atexit handlers and finalizers. If ctx ends first, it returns the cause. Either way it then closes it.
func (in *Interpreter) Shutdown(ctx context.Context) error { return in.actor().Shutdown(ctx) }

// Interrupt raises KeyboardInterrupt in the call in hand, as Ctrl-C would. Unlike the end of a
// context, a script can catch that and go on. It does nothing to an idle interpreter.
func (in *Interpreter) Interrupt() { in.actor().Interrupt() }

// Exec runs statements in the module __main__.
func (in *Interpreter) Exec(ctx context.Context, source string) error {
	return in.actor().Do(ctx, func(t *object.Thread) error {
		_, err := runSource(t, source, syntax.ModeExec)
		return conclude(t, err)
	})
}

// Eval returns the value of an expression in the module __main__.
func Eval[T any](ctx context.Context, in *Interpreter, expression string) (T, error) {
	return evaluate[T](ctx, in.actor().Do, func(t *object.Thread) (object.Value, error) {
		return runSource(t, strings.TrimLeft(expression, " \t"), syntax.ModeEval)
	})
}

// Call calls a function and returns its result. The target is "module:name", which imports the
// module if need be, or a bare name in __main__ or builtins. The name may have dots, as in
// "shop.rules:Rules.check".
func Call[T any](ctx context.Context, in *Interpreter, target string, args ...any) (T, error) {
	return evaluate[T](ctx, in.actor().Do, func(t *object.Thread) (object.Value, error) { return callTarget(t, target, args) })
}

// CallPending is [Call] as a pending call, which does not wait for the call in hand to end. Like a signal
// handler, it runs between two instructions of some thread or during its wait, so it must be brief and
// take no lock. Pending calls run one at a time, in order. Beyond 300, it fails with [ceval.ErrPendingFull].
func CallPending[T any](ctx context.Context, in *Interpreter, target string, args ...any) (T, error) {
	return evaluate[T](ctx, in.actor().DoPending, func(t *object.Thread) (object.Value, error) { return callTarget(t, target, args) })
}

func callTarget(t *object.Thread, target string, args []any) (object.Value, error) {
	fn, err := resolve(t, target)
	if err != nil {
		return object.Null, err
	}
	t.Hold(fn)
	values, err := encodeArguments(t, args)
	if err != nil {
		return object.Null, err
	}
	return t.Call(fn, values...)
}

// conclude ends a request, and returns its error.
func conclude(t *object.Thread, err error) error {
	err = exportError(t, err)
	actor.Flush(t)
	return err
}

// evaluate makes a request with do, and copies out its result.
func evaluate[T any](ctx context.Context, do func(context.Context, actor.Job) error, compute func(*object.Thread) (object.Value, error)) (T, error) {
	var result T
	err := do(ctx, func(t *object.Thread) error {
		v, err := compute(t)
		if err == nil {
			err = (&decoder{t: t}).decode(v, reflect.ValueOf(&result).Elem())
		}
		return conclude(t, err)
	})
	if err != nil {
		return *new(T), err
	}
	return result, nil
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
	return vm.Exec(t, code, globals, object.Null, nil)
}

// resolve finds the target of a Call.
func resolve(t *object.Thread, target string) (v object.Value, err error) {
	module, path, hasModule := strings.Cut(strings.ToValidUTF8(target, "\uFFFD"), ":")
	if !hasModule {
		module, path = "__main__", module
	}
	if v, err = t.Import(module); err != nil {
		return object.Null, err
	}
	for name := range strings.SplitSeq(path, ".") {
		t.Hold(v)
		key := t.InternText(name)
		if builtin := t.Interp.Builtins.Get(key); !hasModule && !builtin.IsNull() && v.OwnAttr(key).IsNull() {
			v = builtin
		} else if v, err = t.GetAttr(v, key); err != nil {
			return object.Null, err
		}
		hasModule = true
	}
	return v, nil
}
