package interp

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/host"
)

var (
	// ErrClosed is the error for using an interpreter, a queue or a runtime that is closed.
	ErrClosed = errClosed()
	// ErrCycle is the error for a call to an interpreter that is waiting for the caller, as when A calls B and B calls A.
	ErrCycle = errCycle()
	// ErrInternal is wrapped, along with ErrClosed, by the errors of an interpreter that a bug in subpy has closed.
	ErrInternal = errInternal()
	// ErrUnfinished says that closing an interpreter may have lost data.
	ErrUnfinished = errUnfinished()
)

// These keep the engine's names out of the documentation.
func errClosed() error     { return actor.ErrClosed }
func errCycle() error      { return actor.ErrCycle }
func errInternal() error   { return actor.ErrInternal }
func errUnfinished() error { return actor.ErrUnfinished }

// A PanicError is the cause of the exception that a panic in a Go function raises.
type PanicError struct {
	Value any
	Stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprint("panic in a Go function: ", e.Value) }

// Unwrap returns the value, if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

// A LimitError is the cause of an exception that one of the [Limits] raised. The interpreter
// stays usable, but it may still hold whatever took it to the limit.
type LimitError struct {
	// Limit is the name of the field, such as "Memory".
	Limit string
}

func (e *LimitError) Error() string { return limits.Limit(e.Limit).Error() }

// exportCause turns the Go error inside an exception into a LimitError, if it stands for a limit.
func exportCause(t *object.Thread, err error) error {
	if limit, ok := err.(limits.Limit); ok {
		return &LimitError{string(limit)}
	}
	switch {
	case err == syscall.EMFILE:
		return &LimitError{"OpenFiles"}
	case err == host.ErrOutputLimit && t.Interp.Host.Descriptors.OutputWasCut():
		return &LimitError{"Output"}
	}
	return err
}

// An Error is a copy of a Python exception.
type Error struct {
	// Class is the exception's class, with its module unless that is builtins or __main__: "KeyError", "json.decoder.JSONDecodeError".
	Class string
	// Message is str of the exception.
	Message string
	// Frames is the call stack, from the outermost call to where it was raised.
	Frames []Frame
	// Cause is the exception that led to this one, as an *Error, or else the Go error that it was
	// raised for, such as context.DeadlineExceeded or a *LimitError. It may be nil.
	Cause error

	ancestors []string
}

// A Frame is one call in a traceback.
type Frame struct {
	File     string
	Line     int
	Function string
}

func (e *Error) Error() string {
	if e.Message == "" {
		return e.Class
	}
	return e.Class + ": " + e.Message
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

// IsInstance reports whether the exception belongs to a class, or to a subclass of it. The class is named as in [Error.Class].
func (e *Error) IsInstance(class string) bool { return slices.Contains(e.ancestors, class) }

// Traceback describes the exception and its causes as Python does, without lines of source.
func (e *Error) Traceback() string {
	var b strings.Builder
	if cause, ok := e.Cause.(*Error); ok {
		b.WriteString(cause.Traceback() + "\nThe above exception led to the following exception:\n\n")
	}
	if len(e.Frames) > 0 {
		b.WriteString("Traceback (most recent call last):\n")
	}
	for _, f := range e.Frames {
		fmt.Fprintf(&b, "  File \"%s\", line %d, in %s\n", f.File, f.Line, f.Function)
	}
	return b.String() + e.Error() + "\n"
}

// A ValueError says that a value could not be copied between Go and Python.
type ValueError struct {
	// Path leads from the argument or the result to the part at fault, as in "items[3].price". It may be empty.
	Path   string
	Reason string
}

func (e *ValueError) Error() string {
	if e.Path == "" {
		return e.Reason
	}
	return e.Path + ": " + e.Reason
}

// within adds a step to the front of the path of a ValueError. Any other error passes through.
func within(step string, err error) error {
	if e, ok := err.(*ValueError); ok && len(e.Path) < maxPathLength {
		if e.Path != "" && e.Path[0] != '[' {
			step += "."
		}
		e.Path = step + e.Path
	}
	return err
}

// Bounds on what an error copies. They also end a chain that loops.
const (
	maxCauses     = 32
	maxPathLength = 200
)

// exportError returns err in a form that refers to no Python object.
func exportError(t *object.Thread, err error) error {
	if _, isPlain := err.(*ValueError); isPlain || err == nil {
		return err
	}
	exported := exportException(t, t.Exception(err), maxCauses)
	// A script may turn the stop into an exception of its own, but the caller must still see it.
	if stop, ok := errors.AsType[*ceval.StopError](t.Sched.Err()); ok && !errors.Is(exported, stop.Cause) {
		exported.Cause = stop.Cause
	}
	return exported
}

func exportException(t *object.Thread, exc *object.Exception, causes int) *Error {
	t.Hold(exc.Value())
	e := &Error{Class: exc.Type().FullName(), Cause: exportCause(t, exc.Unwrap())}
	for _, class := range exc.Type().MRO() {
		e.ancestors = append(e.ancestors, class.FullName())
	}
	for tb := vm.TracebackOf(exc); tb != nil; tb = tb.Next {
		code := tb.Frame.Code()
		e.Frames = append(e.Frames, Frame{code.Filename.Text(), tb.Line(), code.Name().Text()})
	}
	var err error
	if stop, ok := errors.AsType[*ceval.StopError](e.Cause); ok {
		e.Message, e.Cause = stop.Cause.Error(), stop.Cause
	} else if e.Message, err = t.StrText(exc.Value()); err != nil {
		e.Message = "<exception str() failed>"
	}
	cause := exc.Cause
	if cause == nil && !exc.SuppressContext {
		cause = exc.Context
	}
	if e.Cause == nil && cause != nil && causes > 0 {
		e.Cause = exportException(t, cause, causes-1)
	}
	return e
}
