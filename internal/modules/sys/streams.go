package sys

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/io"
)

func openStdin(t *object.Thread, _ *object.Module) (object.Value, error) {
	return io.NewStandardStream(t, 0)
}

func openStdout(t *object.Thread, _ *object.Module) (object.Value, error) {
	return io.NewStandardStream(t, 1)
}

func openStderr(t *object.Thread, _ *object.Module) (object.Value, error) {
	return io.NewStandardStream(t, 2)
}

func originalStdin(t *object.Thread, m *object.Module) (object.Value, error) {
	return entryOrNone(t, m, names.__stdin__)
}

func originalStdout(t *object.Thread, m *object.Module) (object.Value, error) {
	return entryOrNone(t, m, names.__stdout__)
}

func originalStderr(t *object.Thread, m *object.Module) (object.Value, error) {
	return entryOrNone(t, m, names.__stderr__)
}

func entryOrNone(t *object.Thread, m *object.Module, name *object.Str) (object.Value, error) {
	v, err := m.Lookup(t, name)
	return v.Or(object.None), err
}

func write(t *object.Thread, file object.Value, text string) error {
	_, err := t.CallMethod(file, names.write, t.Text(text))
	return err
}

// WriteStderr writes to sys.stderr and flushes it, if there is one. A failure has nowhere to be reported.
func WriteStderr(t *object.Thread, text string) {
	file, err := t.Interp.Sys.Lookup(t, names.stderr)
	if err != nil || file.IsAbsent() {
		return
	}
	defer t.Release(t.Hold(file))
	if write(t, file, text) == nil {
		_, _ = t.CallMethod(file, names.flush)
	}
}

//py:function displayhook(object, /)
//py:doc Print the value of an interactive statement, and keep it as builtins._.
func displayHook(t *object.Thread, v object.Value) error {
	if v.IsNone() {
		return nil
	}
	underscore := t.Char('_')
	t.Interp.Builtins.Set(t, underscore, object.None)
	file, err := t.Interp.Sys.Lookup(t, names.stdout)
	switch {
	case err != nil:
		return err
	case file.IsAbsent():
		return t.Errorf(object.RuntimeError, "lost sys.stdout")
	}
	defer t.Release(t.Hold(file))
	text, err := t.ReprText(v)
	if err != nil {
		return err
	}
	if err = write(t, file, text); object.Matches(err, object.UnicodeEncodeError) {
		err = writeEscaped(t, file, text)
	}
	if err != nil {
		return err
	}
	t.Interp.Builtins.Set(t, underscore, v)
	return write(t, file, "\n")
}

// writeEscaped writes text with backslash escapes for what the file's encoding lacks.
func writeEscaped(t *object.Thread, file object.Value, text string) error {
	attribute, err := t.GetAttr(file, names.encoding)
	if err != nil {
		return err
	}
	encoding, err := t.StrText(attribute)
	if err != nil {
		return err
	}
	escaped, err := t.Encode(t.NewStr(text), encoding, "backslashreplace")
	if err == nil {
		escaped, err = t.Decode(escaped, encoding, "strict")
	}
	if err == nil {
		_, err = t.CallMethod(file, names.write, escaped)
	}
	return err
}
