package interp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/traceback"
)

var (
	// ErrClosed is the error for using an interpreter, a queue, a pool, a template or a runtime that is closed.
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
	// Limit is the name of the field, such as "Memory", or "Quota" for that of a [Mount] or a [Scratch].
	Limit string
}

func (e *LimitError) Error() string { return limits.Limit(e.Limit).Error() }

// exportCause returns the Go error behind an exception as a caller knows it.
func exportCause(err error) error {
	if limit, ok := err.(limits.Limit); ok {
		return &LimitError{string(limit)}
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

	copied  *traceback.Exception // nil if Go made the Error
	members []*Error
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

// Is lets [errors.Is] look among the members of an exception group that [Error.Traceback] shows.
func (e *Error) Is(target error) bool {
	return slices.ContainsFunc(e.members, func(member *Error) bool { return errors.Is(member, target) })
}

// As lets [errors.As] look among the same members.
func (e *Error) As(target any) bool {
	return slices.ContainsFunc(e.members, func(member *Error) bool { return errors.As(member, target) })
}

// IsInstance reports whether the exception belongs to a class, or to a subclass of it. The class is named as in [Error.Class].
func (e *Error) IsInstance(class string) bool {
	return class == e.Class || e.copied != nil && slices.ContainsFunc(e.copied.Ancestors, func(a traceback.Ancestor) bool { return a.Name == class })
}

// Traceback returns what Python prints for the exception: lines of source, causes, the members of a group, notes
// and suggestions. It reads source files when it is called, through the interpreter's mounts, and works after Close.
func (e *Error) Traceback() string { return e.describe(maxCauses).Format() }

// describe returns the copy of the exception, with any changes that were made to the fields of e.
func (e *Error) describe(causes int) *traceback.Exception {
	var d traceback.Exception
	if e.copied != nil {
		d = *e.copied
	}
	d.Class, d.Message = e.Class, e.Message
	if !slices.Equal(e.Frames, exportFrames(d.Stack)) {
		d.Stack = traceback.Stack{}
		for _, f := range e.Frames {
			d.Stack.Frames = append(d.Stack.Frames, traceback.NewFrame(f.File, f.Line, f.Function))
		}
	}
	switch cause, ok := e.Cause.(*Error); {
	case !ok || causes == 0:
	case cause.copied != nil && cause.copied == d.Earlier:
		d.Earlier = cause.describe(causes - 1)
	case e.copied == nil || len(cause.Frames) > 0: // a Go function passed on the failure of another call
		d.Earlier, d.IsCause = cause.describe(causes-1), true
	}
	return &d
}

// A ValueError says that a value could not be copied between Go and Python.
type ValueError struct {
	// Path leads from the argument or the result to the part at fault, as in "items[3].price". It may be empty.
	Path   string
	Reason string

	cause error
}

func (e *ValueError) Error() string {
	if e.Path == "" {
		return e.Reason
	}
	return e.Path + ": " + e.Reason
}

// Unwrap returns the error of the marshaler that failed, or a [*PanicError] if it panicked. Otherwise it returns nil.
func (e *ValueError) Unwrap() error { return e.cause }

// keyStep names the value of a key, in a path.
func keyStep(key any) string { return fmt.Sprintf("[%.60s]", fmt.Sprintf("%#v", key)) }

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

// Bounds on what an error describes. They also end a chain that loops.
const (
	maxCauses     = 32
	maxPathLength = 200
)

// exportError returns err in a form that refers to no Python object.
func exportError(t *object.Thread, err error) error {
	if _, isPlain := err.(*ValueError); isPlain || err == nil {
		return err
	}
	exported := exportException(t, t.Exception(err))
	// A script may turn the stop into an exception of its own, but the caller must still see it.
	if stop, ok := errors.AsType[*ceval.StopError](cmp.Or(t.Sched.Err(), t.Sched.Stopped())); ok && !errors.Is(exported, stop.Cause) {
		exported.Cause = stop.Cause
	}
	return exported
}

func exportException(t *object.Thread, exc *object.Exception) *Error {
	return newError(traceback.Capture(t, exc))
}

func newError(copied *traceback.Exception) *Error {
	e := &Error{Class: copied.Class, Message: copied.Message, Frames: exportFrames(copied.Stack), Cause: exportCause(copied.Err), copied: copied}
	if stop, ok := errors.AsType[*ceval.StopError](e.Cause); ok {
		e.Message, e.Cause = stop.Cause.Error(), stop.Cause
		copied.Message = e.Message
	}
	if e.Cause == nil && copied.Earlier != nil {
		e.Cause = newError(copied.Earlier)
	}
	for _, member := range copied.Members {
		e.members = append(e.members, newError(member))
	}
	return e
}

func exportFrames(stack traceback.Stack) (frames []Frame) {
	for _, f := range stack.Frames {
		for range 1 + f.Repeats {
			frames = append(frames, Frame{f.File, int(f.Line), f.Function})
		}
	}
	return frames
}
