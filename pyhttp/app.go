package pyhttp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/interp"
)

// cleanupGrace is how long a request that was stopped may spend on each step of cleaning up.
const cleanupGrace = 250 * time.Millisecond

// application is what an interpreter keeps between requests.
//
//py:state
type application struct {
	callable object.Value
}

var applicationKey = object.NewStateKey[application]()

func actorOf(in *interp.Interpreter) *actor.Actor { return actor.Of((*actor.Handle)(in)) }

func loadApp(ctx context.Context, in *interp.Interpreter, module, name string) (found Protocol, err error) {
	// Through package interp, so that the caller gets the traceback of an import that fails.
	imported, err := interp.Call[*interp.Object](ctx, in, "builtins:__import__", module)
	if err != nil {
		return found, err
	}
	imported.Release()
	err = actorOf(in).Do(ctx, func(t *object.Thread) error {
		v, err := t.Import(module)
		for part := range strings.SplitSeq(strings.ToValidUTF8(name, "\uFFFD"), ".") {
			if err == nil {
				t.Hold(v)
				v, err = t.GetAttr(v, t.InternText(part))
			}
		}
		switch {
		case err != nil:
			return errors.New(summarize(t, err))
		case !v.IsCallable():
			return fmt.Errorf("%s is of type %s, which is not callable", name, v.TypeName())
		}
		applicationKey.Get(t).callable = v
		if found = WSGI; isAsync(t, v) {
			found = ASGI
		}
		return nil
	})
	return found, err
}

// isAsync reports whether calling v runs an async def, perhaps by way of a method, a __call__ or a partial.
func isAsync(t *object.Thread, v object.Value) bool {
	const maxWrappers = 16
	for range maxWrappers {
		if function, ok := vm.AsFunction(v); ok {
			code, _ := t.GetAttr(function.Value(), names.__code__)
			c, ok := vm.AsCode(code)
			return ok && c.Flags()&bytecode.FlagCoroutine != 0
		}
		var err error
		switch {
		case v.Is(object.MethodType):
			v, err = t.GetAttr(v, names.__func__)
		case v.Type().FullName() == "functools.partial":
			v, err = t.GetAttr(v, names.func_)
		default:
			v = v.Type().Lookup(names.__call__)
		}
		if err != nil || v.IsNull() {
			break
		}
	}
	return false
}

// runJob serves x in an interpreter. It leaves an exception in x, and fails only if the request was stopped.
func runJob(t *object.Thread, x *exchange, protocol func(*object.Thread, *exchange) error) error {
	defer func() { x.isOver = true }()
	err := protocol(t, x)
	if err == nil {
		actor.Flush(t)
		return nil
	}
	exc := t.Exception(err)
	t.Hold(exc.Value())
	withGrace(t, func() {
		x.failure, x.traceback = errors.New(summarize(t, exc)), formatTraceback(t, exc)
		actor.Flush(t)
	})
	if stop, ok := errors.AsType[*ceval.StopError](t.Sched.Err()); ok {
		x.failure = stop.Cause
		return stop.Cause
	}
	if exc.Value().IsA(object.MemoryError) || t.Interp.Host.Descriptors.OutputWasCut() {
		actor.Owning(t).NoteFault(x.failure) // so that the pool replaces it
	}
	return nil
}

// withGrace calls f, and lets it run Python for a moment even if the request has been stopped.
func withGrace(t *object.Thread, f func()) {
	if t.Sched.Err() != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Sched.Context()), cleanupGrace)
		defer cancel()
		defer t.Sched.SetContext(t.Sched.SetContext(ctx))
	}
	f()
}

// summarize returns the last line of a traceback.
func summarize(t *object.Thread, err error) string {
	exc := t.Exception(err).Value()
	t.Hold(exc)
	if message, err := t.StrText(exc); err == nil && message != "" {
		return exc.Type().FullName() + ": " + message
	}
	return exc.Type().FullName()
}

// formatTraceback returns "" if the interpreter cannot do it, as when it has no standard library or is closing.
func formatTraceback(t *object.Thread, exc *object.Exception) string {
	lines, err := t.CallImported("traceback", names.format_exception, exc.Value())
	if err != nil {
		return ""
	}
	items, _ := lines.ExactItems()
	text, err := t.JoinStrs(items)
	if err != nil {
		return ""
	}
	return text.Text()
}
