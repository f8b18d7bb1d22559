// Package gateway is the part of pyhttp that touches Python objects: it turns requests into calls of a WSGI or ASGI
// application, and what that gives back into responses. It neither makes nor calls interpreters. An [App], an
// [Exchange] and a [Loop] are arguments for the calls of package interp, and become native objects there.
//
// Copying each request in and its response out, with a driver in Python, took 26 µs where this takes 12.
package gateway

import (
	"context"
	"strings"
	"time"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/modules/sys"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// cleanupGrace is how long a request that was stopped may spend on each step of cleaning up.
const cleanupGrace = 250 * time.Millisecond

// An App names an application. As an argument it imports that, and becomes an object whose
// method serve takes an [Exchange] for WSGI or a [Loop] for ASGI.
type App struct {
	Module, Name string
	// LimitsOutput says that the interpreter has a limit on its output.
	LimitsOutput bool
	// IsAsync is set by the import. It says whether calling the application runs an async def.
	IsAsync bool
}

// NativeObject imports the application.
func (a *App) NativeObject(t *object.Thread) (object.Value, error) {
	v, err := t.Import(strings.ToValidUTF8(a.Module, "\uFFFD"))
	for part := range strings.SplitSeq(strings.ToValidUTF8(a.Name, "\uFFFD"), ".") {
		if err == nil {
			t.Hold(v)
			v, err = t.GetAttr(v, t.InternText(part))
		}
	}
	if err != nil {
		return object.Null, err
	}
	if t.Hold(v); !v.IsCallable() {
		return object.Null, t.TypeErrorf("%s is of type %s, which is not callable", a.Name, v.TypeName())
	}
	a.IsAsync = isAsync(t, v)
	return (&application{Header: t.Header(applicationType), callable: v, limitsOutput: a.LimitsOutput}).Value(), nil
}

//py:type pyhttp.Application
type application struct {
	object.Header
	callable     object.Value
	limitsOutput bool
}

// serve takes each argument only once, since a script can get hold of one.
//
//py:method serve(source, /)
func (a *application) serve(t *object.Thread, source object.Value) error {
	if r, ok := asResponder(source); ok && !r.isTaken {
		r.isTaken = true
		if a.limitsOutput {
			defer forgiveCutOutput(t)
		}
		return r.run(t, a.callable)
	}
	if p, ok := asPort(source); ok && !p.isTaken {
		p.isTaken = true
		return p.run(t, a.callable)
	}
	return t.TypeErrorf("only the server can call serve")
}

// forgiveCutOutput keeps a request that coped with the limit on output from failing as a call would.
// The call flushes again, and doing so twice for every request would cost Flask 1% of its speed.
func forgiveCutOutput(t *object.Thread) {
	withGrace(t, func() { sys.Flush(t) })
	t.Interp.Host.Descriptors.RenewOutput()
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

// isFatal reports whether an exception that a request did not catch leaves the interpreter unfit for another.
func isFatal(t *object.Thread, exc *object.Exception) bool {
	return exc.Value().IsA(object.MemoryError) || t.Interp.Host.Descriptors.OutputWasCut()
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
