package sys

import (
	"fmt"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// ReportUncaught hands an exception that ended the program to sys.excepthook.
func ReportUncaught(t *object.Thread, exc *object.Exception) {
	sys := t.Interp.Sys
	class, value, traceback := exc.Type().Value(), exc.Value(), exc.Traceback.Or(object.None)
	defer t.Release(t.Hold(value, traceback))
	sys.Set(t, names.last_exc, value)
	sys.Set(t, names.last_type, class)
	sys.Set(t, names.last_value, value)
	sys.Set(t, names.last_traceback, traceback)
	hook := sys.Get(names.excepthook)
	if err := t.Audit("sys.excepthook", hook.Or(object.None), class, value, traceback); object.Matches(err, object.RuntimeError) {
		return
	} else if err != nil {
		t.Unraisable(err, "Exception ignored in audit hook", object.Null)
	}
	if hook.IsNull() {
		WriteStderr(t, "sys.excepthook is missing\n")
	} else if _, err := t.Call(hook, class, value, traceback); err == nil {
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
func exceptHook(t *object.Thread, _, value, traceback object.Value) {
	exc, ok := object.AsException(value)
	if !ok {
		WriteStderr(t, "TypeError: print_exception(): Exception expected for value, "+value.TypeName()+" found\n")
		return
	}
	if exc.Traceback.IsNull() && traceback.Is(vm.TracebackType) {
		exc.Traceback = traceback
	}
	PrintException(t, exc)
}

// PrintException writes an exception to sys.stderr. The module traceback does that best; if it is
// missing or fails, the chain is written plainly.
func PrintException(t *object.Thread, exc *object.Exception) {
	defer t.Release(t.Hold(exc.Value()))
	if t.Interp.Sys.Get(names.stderr).IsNone() {
		return
	}
	if _, err := t.CallImported("traceback", names._print_exception_bltin, exc.Value()); err != nil {
		WriteStderr(t, describeChain(t, exc))
	}
}

// maxChain bounds a plain description, which also ends a chain that loops.
const maxChain = 16

func describeChain(t *object.Thread, exc *object.Exception) (text string) {
	for range maxChain {
		text = describe(t, exc.Type(), exc.Value(), exc.Traceback) + text
		switch {
		case exc.Cause != nil:
			exc, text = exc.Cause, "\nThe above exception was the direct cause of the following exception:\n\n"+text
		case exc.Context != nil && !exc.SuppressContext:
			exc, text = exc.Context, "\nDuring handling of the above exception, another exception occurred:\n\n"+text
		default:
			return text
		}
	}
	return text
}

// describe returns a traceback, without source lines, and then the class and message.
func describe(t *object.Thread, class *object.Type, value, traceback object.Value) string {
	var b strings.Builder
	if tb, ok := vm.AsTraceback(traceback.Or(object.None)); ok {
		b.WriteString("Traceback (most recent call last):\n")
		for ; tb != nil; tb = tb.Next {
			code := tb.Frame.Code()
			fmt.Fprintf(&b, "  File \"%s\", line %d, in %s\n", code.Filename, tb.Line(), code.Name())
		}
	}
	b.WriteString(class.FullName())
	if !value.IsNone() {
		message, err := t.StrText(value)
		if err != nil {
			message = "<exception str() failed>"
		}
		b.WriteString(": " + message)
	}
	return b.String() + "\n"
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
	text, err := unraisableHeading(t, fields[3], fields[4])
	if err != nil {
		return err
	}
	if class, ok := object.AsType(fields[0]); ok {
		text += describe(t, class, fields[1], fields[2])
	}
	WriteStderr(t, text)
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
