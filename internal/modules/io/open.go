package io

import (
	"cmp"
	"strings"

	"github.com/subpy/subpy/codec"
	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// An openMode is the mode argument of open.
type openMode struct {
	file   string // the mode for FileIO
	binary bool
}

func parseOpenMode(t *object.Thread, mode string) (openMode, error) {
	actions := 0
	for i, c := range mode {
		if !strings.ContainsRune("rwxa+tb", c) || strings.ContainsRune(mode[:i], c) {
			return openMode{}, t.ValueErrorf("invalid mode: '%s'", mode)
		}
		if strings.ContainsRune("rwxa", c) {
			actions++
		}
	}
	m := openMode{strings.ReplaceAll(strings.ReplaceAll(mode, "t", ""), "b", ""), strings.Contains(mode, "b")}
	if m.binary && strings.Contains(mode, "t") {
		return m, t.ValueErrorf("can't have text and binary mode at once")
	}
	if actions > 1 {
		return m, t.ValueErrorf("must have exactly one of create/read/write/append mode")
	}
	return m, nil
}

func checkBinaryOptions(t *object.Thread, buffering int32, encoding, errors, newline *object.Str) error {
	switch {
	case encoding != nil:
		return t.ValueErrorf("binary mode doesn't take an encoding argument")
	case errors != nil:
		return t.ValueErrorf("binary mode doesn't take an errors argument")
	case newline != nil:
		return t.ValueErrorf("binary mode doesn't take a newline argument")
	case buffering == 1:
		return t.Warn(object.RuntimeWarning, "line buffering (buffering=1) isn't supported in binary mode, the default buffer size will be used")
	}
	return nil
}

//py:function open(file, mode='r', buffering=-1, encoding=None, errors=None, newline=None, closefd=True, opener=None)
//py:doc Open a file, given its path or descriptor, and return a stream.
func open(t *object.Thread, file object.Value, mode string, buffering int32, encoding, errors, newline *object.Str, closeFD bool, opener object.Value) (object.Value, error) {
	m, err := parseOpenMode(t, mode)
	if err == nil && m.binary {
		err = checkBinaryOptions(t, buffering, encoding, errors, newline)
	}
	if err == nil && !file.HasIndex() {
		file, err = t.FSPath(file)
	}
	if err != nil {
		return object.Null, err
	}
	raw := object.New[fileIO](t, fileIOType)
	defer t.Release(t.Hold(raw.Value(), file))
	if err := raw.init(t, file, m.file, closeFD, opener); err != nil {
		return object.Null, err
	}
	stream, err := raw.Value(), error(nil)
	if buffering != 0 {
		stream, err = raw.withBuffer(t, int(buffering))
	} else if !m.binary {
		err = t.ValueErrorf("can't have unbuffered text I/O")
	}
	if err == nil && !m.binary {
		terminal, _ := raw.isTerminal(t) // it is open
		options := textOptions{mode, encoding, errors, newline, buffering == 1 || buffering < 0 && terminal, false}
		stream, err = options.wrap(t, stream)
	}
	if err != nil {
		return object.Null, finally(t, err, func() error { return raw.close(t) })
	}
	stream.SetPrivate(vm.IsFileTemporary(t))
	return stream, nil
}

// withBuffer returns the buffered stream that suits the file. A size below 2 means the default.
func (f *fileIO) withBuffer(t *object.Thread, size int) (object.Value, error) {
	const largestDefault = 8 << 20
	if size <= 1 {
		size = max(min(f.blockSize, largestDefault), defaultBufferSize)
	}
	class := bufferedReaderType
	if f.mode.update {
		class = bufferedRandomType
	} else if f.mode.writes() {
		class = bufferedWriterType
	}
	return t.Call(class.Value(), f.Value(), object.Int(size))
}

type textOptions struct {
	mode                        string
	encoding, errors, newline   *object.Str // nil for the default
	lineBuffering, writeThrough bool
}

func (o textOptions) wrap(t *object.Thread, buffer object.Value) (_ object.Value, err error) {
	newline := translateNewlines
	if o.newline != nil {
		if newline, err = toNewlineMode(t, o.newline.Value()); err != nil {
			return object.Null, err
		}
	}
	w := object.New[textWrapper](t, textWrapperType)
	defer t.Release(t.Hold(w.Value(), buffer))
	if err := w.init(t, buffer, o.encoding, o.errors, newline.value(t), o.lineBuffering, o.writeThrough); err != nil {
		return object.Null, err
	}
	t.SetOwnAttr(w.Value(), names.mode, t.Text(o.mode))
	return w.Value(), nil
}

//py:function open_code(path)
//py:doc Open a file of code for reading, in binary mode.
func openCode(t *object.Thread, path *object.Str) (object.Value, error) {
	return open(t, path.Value(), "rb", -1, nil, nil, nil, true, object.None)
}

var utf8Name = object.SharedStr("utf-8")

// resolveEncoding replaces nil and "locale" with the locale's encoding, which is always UTF-8.
func resolveEncoding(encoding *object.Str) *object.Str {
	if encoding == nil || encoding.Equal(names.locale) {
		return utf8Name
	}
	return encoding
}

// setting returns an environment variable that configures Python, unless those are ignored.
func setting(t *object.Thread, name string) string {
	if t.Interp.Options.IgnoreEnvironment {
		return ""
	}
	value, _ := t.Interp.Host.Env.Get(name)
	return wtf8.FromOS(value)
}

func warnOfDefaultEncoding(t *object.Thread, stackLevel int32) error {
	if !t.Interp.Options.XFlag("warn_default_encoding") {
		return nil
	}
	_, err := t.CallImported("_warnings", names.warn, t.Text("'encoding' argument not specified"), object.EncodingWarning.Value(), object.Int(stackLevel))
	return err
}

//py:function text_encoding(encoding, stacklevel=2, /)
//py:doc Return encoding, or the default if it is None.
func textEncoding(t *object.Thread, encoding object.Value, stackLevel int32) (object.Value, error) {
	if !encoding.IsNone() {
		return encoding, nil
	}
	return utf8Name.Value(), warnOfDefaultEncoding(t, stackLevel)
}

// NewStandardStream returns sys.stdin, sys.stdout or sys.stderr for descriptor 0, 1 or 2, or None if that is closed.
func NewStandardStream(t *object.Thread, fd int) (object.Value, error) {
	const stdin, stderr = 0, 2
	mode := "w"
	if fd == stdin {
		mode = "r"
	}
	raw := object.New[fileIO](t, fileIOType)
	defer t.Release(t.Hold(raw.Value()))
	if err := raw.init(t, object.Int(fd), mode, false, object.None); object.Matches(err, object.OSError) {
		return object.None, nil
	} else if err != nil {
		return object.Null, err
	}
	t.SetOwnAttr(raw.Value(), names.name, t.Text([...]string{"<stdin>", "<stdout>", "<stderr>"}[fd]))
	unbuffered := t.Interp.Options.Unbuffered
	raw.isConsole = fd != stdin && t.Interp.Host.Descriptors.HasConsole()
	buffer, err := raw.Value(), error(nil)
	if !unbuffered || fd == stdin {
		if buffer, err = raw.withBuffer(t, 0); err != nil {
			return object.Null, err
		}
		t.Hold(buffer)
	}
	encoding, errors, err := standardCodec(t)
	if err != nil {
		return object.Null, err
	}
	if fd == stderr {
		errors = names.backslashreplace
	}
	terminal, _ := raw.isTerminal(t) // it is open
	return textOptions{mode, encoding, errors, t.NewStr("\n"), !unbuffered && (terminal || fd == stderr || raw.isConsole), unbuffered}.wrap(t, buffer)
}

// standardCodec returns the encoding and error handler of the standard streams.
func standardCodec(t *object.Thread) (encoding, errors *object.Str, err error) {
	name, handler, _ := strings.Cut(setting(t, "PYTHONIOENCODING"), ":")
	if handler == "" && name == "" && hasPlainLocale(t) {
		handler = "surrogateescape"
	}
	errors = t.NewStr(cmp.Or(handler, "strict"))
	if builtin, ok, err := t.BuiltinEncoding(name, ""); err != nil || ok && builtin == codec.UTF8 {
		return utf8Name, errors, err
	}
	info, err := t.LookupCodec(name)
	if err != nil {
		return nil, nil, err
	}
	canonical, err := t.GetAttr(info.Value(), names.name)
	if err != nil {
		return nil, nil, err
	}
	encoding, err = t.Str(canonical)
	return encoding, errors, err
}

// hasPlainLocale reports whether the locale is one in which Python lets undecodable bytes pass.
func hasPlainLocale(t *object.Thread) bool {
	for _, variable := range [...]string{"LC_ALL", "LC_CTYPE", "LANG"} {
		if locale, _ := t.Interp.Host.Env.Get(variable); locale != "" {
			return locale == "C" || locale == "POSIX" || strings.HasPrefix(locale, "C.")
		}
	}
	return true
}
