package object

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"
)

// osErrorClass returns the subclass of OSError for an error number.
func osErrorClass(errno syscall.Errno) *Type {
	switch errno {
	case syscall.EAGAIN, syscall.EALREADY, syscall.EINPROGRESS:
		return BlockingIOError
	case syscall.EPIPE, syscall.ESHUTDOWN:
		return BrokenPipeError
	case syscall.ECHILD:
		return ChildProcessError
	case syscall.ECONNABORTED:
		return ConnectionAbortedError
	case syscall.ECONNREFUSED:
		return ConnectionRefusedError
	case syscall.ECONNRESET:
		return ConnectionResetError
	case syscall.EEXIST:
		return FileExistsError
	case syscall.ENOENT:
		return FileNotFoundError
	case syscall.EISDIR:
		return IsADirectoryError
	case syscall.ENOTDIR:
		return NotADirectoryError
	case syscall.EINTR:
		return InterruptedError
	case syscall.EACCES, syscall.EPERM:
		return PermissionError
	case syscall.ESRCH:
		return ProcessLookupError
	case syscall.ETIMEDOUT:
		return TimeoutError
	}
	return OSError
}

// Strerror returns the C library's description of an error number.
func Strerror(errno syscall.Errno) string {
	text := errno.Error()
	switch {
	case errno == 0:
		return "Success"
	case strings.HasPrefix(text, "errno "):
		return fmt.Sprintf("Unknown error %d", int(errno))
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// OSError raises the subclass of OSError that suits a system error, with up to two file names,
// which may be null. Any other error, such as a stop or a Python exception, is returned as it is.
func (t *Thread) OSError(err error, filenames ...Value) error {
	if _, ok := err.(*Exception); ok {
		return err
	}
	errno, ok := errors.AsType[syscall.Errno](err)
	if pathErr, isPath := errors.AsType[*fs.PathError](err); isPath && !ok {
		errno, ok = syscall.EIO, true
		for _, known := range []syscall.Errno{syscall.ENOENT, syscall.EEXIST, syscall.EACCES} {
			if known.Is(pathErr.Err) {
				errno = known
			}
		}
	}
	if !ok {
		return err
	}
	e := New[OSErrorObject](t, osErrorClass(errno))
	e.Errno, e.Strerror, e.goError = Int(int(errno)), t.Text(Strerror(errno)), err
	e.Args = t.NewTuple(e.Errno, e.Strerror)
	for i, field := range []*Value{&e.Filename, &e.Filename2} {
		if i < len(filenames) && !filenames[i].IsAbsent() {
			*field = filenames[i]
		}
	}
	return t.Raise(&e.Exception)
}

// parsesInInit reports whether a subclass of OSError overrides __init__ alone, and so may take other arguments.
func (typ *Type) parsesInInit() bool {
	return typ.Lookup(names.__init__) != OSError.Lookup(names.__init__) && typ.Lookup(names.__new__) == OSError.Lookup(names.__new__)
}

//py:new OSError(*args, **kwargs)
func osErrorNew(t *Thread, cls *Type, args Args) (*OSErrorObject, error) {
	if cls.parsesInInit() {
		return New[OSErrorObject](t, cls), nil
	}
	var cause error
	if values := args.Positional(); cls == OSError && len(values) >= 2 && len(values) <= 5 && values[0].IsInt() {
		number, _ := values[0].IntParts()
		cls, cause = osErrorClass(syscall.Errno(number)), t.causeOfNumber(syscall.Errno(number))
	}
	e := New[OSErrorObject](t, cls)
	e.goError = cause
	return e, e.parse(t, args)
}

//py:init (*args, **kwargs)
func (e *OSErrorObject) initNumber(t *Thread, args Args) error {
	if !e.typ.parsesInInit() && !e.Errno.IsNull() || !e.typ.parsesInInit() && !e.typ.IsShared() {
		return nil // __new__ has done it
	}
	return e.parse(t, args)
}

func (e *OSErrorObject) parse(t *Thread, args Args) error {
	if err := e.init(t, args); err != nil || len(args.Values) < 2 || len(args.Values) > 5 {
		return err
	}
	e.Errno, e.Strerror = args.Values[0], args.Values[1]
	switch third, second := e.argument(2), e.argument(4); {
	case third.IsAbsent():
	case e.typ == BlockingIOError && (third.HasIndex() || third.Type().Slots.Float != nil):
		return e.setWritten(t, third)
	default:
		if e.Filename = third; !second.IsAbsent() {
			e.Filename2 = second
		}
		e.Args = t.NewTuple(e.Errno, e.Strerror)
	}
	return nil
}

//py:slot Str
func (e *OSErrorObject) describe(t *Thread) (string, error) {
	if e.Filename.IsNull() && (e.Errno.IsNull() || e.Strerror.IsNull()) {
		return textOf(e.str(t))
	}
	number, err := t.StrText(e.Errno.Or(None))
	if err != nil {
		return "", err
	}
	switch message, err := t.StrText(e.Strerror.Or(None)); {
	case err != nil:
		return "", err
	case e.Filename.IsNull():
		return t.Sprintf("[Errno %s] %s", number, message)
	case e.Filename2.IsNull():
		return t.Sprintf("[Errno %s] %s: %s", number, message, e.Filename)
	default:
		return t.Sprintf("[Errno %s] %s: %s -> %s", number, message, e.Filename, e.Filename2)
	}
}

//py:method __reduce__()
func (e *OSErrorObject) reduceWithFilenames(t *Thread) Value {
	args := e.arguments()
	switch {
	case len(args.Items) != 2 || e.Filename.IsNull():
	case e.Filename2.IsNull():
		args = t.NewTuple(args.Items[0], args.Items[1], e.Filename)
	default:
		args = t.NewTuple(args.Items[0], args.Items[1], e.Filename, None, e.Filename2)
	}
	return e.reduceTo(t, args)
}

//py:getter characters_written
func (e *OSErrorObject) getWritten(t *Thread) (Value, error) {
	if e.Written.IsNull() {
		return Null, t.Errorf(AttributeError, "characters_written")
	}
	return e.Written, nil
}

//py:setter characters_written
func (e *OSErrorObject) setWritten(t *Thread, v Value) error {
	if v.IsNull() {
		_, err := e.getWritten(t)
		e.Written = Null
		return err
	}
	n, err := t.ToSize(v, ValueError)
	if err == nil {
		e.Written = Int(n)
	}
	return err
}

// OSErrorOr is OSError for a system error. It returns nil, an exception and any other error as they are.
func (t *Thread) OSErrorOr(err error, filenames ...Value) error {
	if _, ok := errors.AsType[syscall.Errno](err); ok {
		return t.OSError(err, filenames...)
	}
	return err
}
