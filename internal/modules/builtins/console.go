package builtins

import (
	"strings"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:function print(*args, sep=' ', end='\n', file=None, flush=False)
//py:doc Write the arguments to file, by default sys.stdout, with sep between them and end after.
func printValues(t *object.Thread, values []object.Value, sep, end, file object.Value, flush bool) (err error) {
	if file.IsNone() {
		if file, err = sysAttr(t, names.stdout); err != nil || file.IsNone() {
			return err
		}
	}
	defer t.Release(t.Hold(file))
	collector.BeforeOutput(t)
	if sep, err = separator(t, sep, "sep", " "); err != nil {
		return err
	}
	if end, err = separator(t, end, "end", "\n"); err != nil {
		return err
	}
	for i, v := range values {
		if i > 0 {
			err = write(t, file, sep)
		}
		if err == nil {
			err = write(t, file, v)
		}
		if err != nil {
			return err
		}
	}
	if err = write(t, file, end); err == nil && flush {
		_, err = t.CallMethod(file, names.flush)
	}
	return err
}

func separator(t *object.Thread, v object.Value, name, fallback string) (object.Value, error) {
	switch {
	case v.IsNone():
		return t.Text(fallback), nil
	case !v.IsA(object.StrType):
		return object.Null, t.TypeErrorf("%s must be None or a string, not %s", name, v.TypeName())
	}
	return v, nil
}

func write(t *object.Thread, file, v object.Value) error {
	text, err := t.Str(v)
	if err == nil {
		_, err = t.CallMethod(file, names.write, text.Value())
	}
	return err
}

//py:function input(prompt=?, /)
//py:doc (prompt='', /)
//py:doc --
//py:doc Show prompt, read a line from sys.stdin, and return it without its newline.
func input(t *object.Thread, prompt object.Value) (object.Value, error) {
	var streams [3]object.Value
	for i, name := range []*object.Str{names.stdin, names.stdout, names.stderr} {
		var err error
		if streams[i], err = sysAttr(t, name); err != nil {
			return object.Null, err
		}
		if streams[i].IsNone() {
			return object.Null, t.Errorf(object.RuntimeError, "lost sys.%s", name)
		}
	}
	defer t.Release(t.Hold(streams[:]...))
	stdin, stdout, stderr := streams[0], streams[1], streams[2]
	_, _ = t.CallMethod(stderr, names.flush) // failing to flush is no reason not to read
	if !prompt.IsNull() {
		if err := write(t, stdout, prompt); err != nil {
			return object.Null, err
		}
	}
	_, _ = t.CallMethod(stdout, names.flush)
	v, err := t.CallMethod(stdin, names.readline)
	if err != nil {
		return object.Null, err
	}
	line, ok := object.AsStr(v)
	switch {
	case !ok:
		return object.Null, t.TypeErrorf("object.readline() returned non-string")
	case line.Len() == 0:
		return object.Null, t.Errorf(object.EOFError, "EOF when reading a line")
	}
	return t.Text(strings.TrimSuffix(line.Text(), "\n")), nil
}
