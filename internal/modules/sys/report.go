package sys

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/traceback"
	"github.com/subpy/subpy/internal/engine/vm"
)

// ReportUncaught hands an exception that ended the program to sys.excepthook.
func ReportUncaught(t *object.Thread, exc *object.Exception) {
	sys := t.Interp.Sys
	class, value, tb := exc.Type().Value(), exc.Value(), exc.Traceback.Or(object.None)
	defer t.Release(t.Hold(value, tb))
	sys.Set(t, names.last_exc, value)
	sys.Set(t, names.last_type, class)
	sys.Set(t, names.last_value, value)
	sys.Set(t, names.last_traceback, tb)
	hook := sys.Get(names.excepthook)
	if err := t.Audit("sys.excepthook", hook.Or(object.None), class, value, tb); object.Matches(err, object.RuntimeError) {
		return
	} else if err != nil {
		t.Unraisable(err, "Exception ignored in audit hook", object.Null)
	}
	if hook.IsNull() {
		WriteStderr(t, "sys.excepthook is missing\n")
	} else if _, err := t.Call(hook, class, value, tb); err == nil {
		return
	} else {
		failure := t.Exception(err)
		t.Hold(failure.Value())
		WriteStderr(t, "Error in sys.excepthook:\n")
		PrintException(t, failure)
		WriteStderr(t, "\nOriginal exception was:\n")
	}
	PrintException(t, exc)
}

//py:function excepthook(exctype, value, traceback, /)
//py:doc Print an exception and its traceback to sys.stderr.
func exceptHook(t *object.Thread, _, value, tb object.Value) {
	exc, ok := object.AsException(value)
	if !ok {
		WriteStderr(t, "TypeError: print_exception(): Exception expected for value, "+value.TypeName()+" found\n")
		return
	}
	if exc.Traceback.IsNull() && tb.Is(vm.TracebackType) {
		exc.Traceback = tb
	}
	PrintException(t, exc)
}

// PrintException writes an exception to sys.stderr. That is left to the module traceback, which
// has colours and which scripts may patch, unless it is missing or fails.
func PrintException(t *object.Thread, exc *object.Exception) {
	defer t.Release(t.Hold(exc.Value()))
	if t.Interp.Sys.Get(names.stderr).IsNone() {
		return
	}
	if _, err := t.CallImported("traceback", names._print_exception_bltin, exc.Value()); err != nil {
		writeFormatted(t, traceback.Capture(t, exc).Format)
	}
}

// writeFormatted calls format without the turn, since it reads source files.
func writeFormatted(t *object.Thread, format func() string) {
	var text string
	t.Sched.Blocking(func() { text = format() })
	WriteStderr(t, text)
}

// summarize returns the class and message of an exception that was ignored.
func summarize(t *object.Thread, class *object.Type, value object.Value) string {
	if value.IsNone() {
		return class.FullName() + "\n"
	}
	message, err := t.StrText(value)
	if err != nil {
		message = "<exception str() failed>"
	}
	return class.FullName() + ": " + message + "\n"
}

var unraisableArgsType = object.NewStructSequence("UnraisableHookArgs", []string{"exc_type", "exc_value", "exc_traceback", "err_msg", "object"}, 5)

// reporter implements object.Reporter.
type reporter struct{}

func (reporter) WriteStderr(t *object.Thread, text string) { WriteStderr(t, text) }

func (reporter) Unraisable(t *object.Thread, exc *object.Exception, message string, culprit object.Value) {
	if exc.Type() == object.Cancelled { // raised again at the next checkpoint, so not lost
		return
	}
	args := unraisableArgs(t, exc, message, culprit)
	defer t.Release(t.Hold(args))
	if hook := t.Interp.Sys.Get(names.unraisablehook); !hook.IsAbsent() {
		t.Hold(hook)
		if err := t.Audit("sys.unraisablehook", hook, args); err != nil {
			args = unraisableArgs(t, t.Exception(err), "Exception ignored in audit hook", object.Null)
		} else if _, err := t.Call(hook, args); err != nil {
			args = unraisableArgs(t, t.Exception(err), "Exception ignored in sys.unraisablehook", hook)
		} else {
			return
		}
		t.Hold(args)
	}
	_ = unraisableHook(t, args) // it fails only for arguments of another type
}

func unraisableArgs(t *object.Thread, exc *object.Exception, message string, culprit object.Value) object.Value {
	return t.NewStructSequence(unraisableArgsType,
		exc.Type().Value(), exc.Value(), exc.Traceback.Or(object.None), osTextOrNone(t, message), culprit.Or(object.None))
}

//py:function unraisablehook(unraisable, /)
//py:doc Print an exception that had nowhere to propagate to.
func unraisableHook(t *object.Thread, args object.Value) error {
	if !args.Is(unraisableArgsType) {
		return t.TypeErrorf("sys.unraisablehook argument type must be UnraisableHookArgs")
	}
	fields := object.StructFields(args)
	heading, err := unraisableHeading(t, fields[3], fields[4])
	if err != nil {
		return err
	}
	class, ok := object.AsType(fields[0])
	if !ok {
		WriteStderr(t, heading)
		return nil
	}
	tb, _ := vm.AsTraceback(fields[2])
	stack, summary := traceback.CaptureStack(t, tb), summarize(t, class, fields[1])
	writeFormatted(t, func() string { return heading + stack.FormatPlainly() + summary })
	return nil
}

func unraisableHeading(t *object.Thread, message, culprit object.Value) (heading string, err error) {
	heading = "Exception ignored in"
	if !message.IsNone() {
		if heading, err = t.StrText(message); err != nil {
			return "", err
		}
	}
	switch {
	case !culprit.IsNone():
		description, err := t.ReprText(culprit)
		if err != nil {
			description = "<object repr() failed>"
		}
		return heading + ": " + description + "\n", nil
	case !message.IsNone():
		return heading + ":\n", nil
	}
	return "", nil
}

// Audit hides the hook from tracing, unless it has a true __cantrace__.
func (reporter) Audit(t *object.Thread, hook, event, args object.Value) error {
	defer t.Release(t.Hold(event, args))
	mark, err := t.LookupAttr(hook, names.__cantrace__)
	if err != nil {
		return err
	}
	traceable, err := t.Truth(mark.Or(object.False))
	if err != nil {
		return err
	}
	if !traceable {
		defer vm.MuteEvents(t)()
	}
	_, err = t.Call(hook, event, args)
	return err
}
