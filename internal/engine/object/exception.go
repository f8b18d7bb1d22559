package object

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/subpy/subpy/ceval"
)

// Exception is an instance of BaseException. It is also the Go error that raises it.
//
//py:type BaseException var=BaseException subclassable dict
//py:doc The base of all exceptions.
type Exception struct {
	Header
	Args            *Tuple // nil stands for the empty tuple
	Traceback       Value  // null if there is none
	Cause, Context  *Exception
	SuppressContext bool `py:"__suppress_context__,writable"`
	// Unseen says that native code made it and no Python code has been given it, so nothing needs its traceback.
	Unseen bool
	// Discarded says that the handler which is running for it has no name for it.
	Discarded bool
	goError   error `walk:"opaque" copy:"shared"`
}

// Error returns the class name and, if that needs no Python code, the message.
func (e *Exception) Error() string {
	if e.Args != nil && len(e.Args.Items) == 1 {
		if message, ok := AsStr(e.Args.Items[0]); ok {
			return e.typ.Name + ": " + message.text
		}
	}
	return e.typ.Name
}

// Unwrap returns the Go error that the exception was made from, if any.
func (e *Exception) Unwrap() error { return e.goError }

// Wrapping makes e unwrap to err, and returns e.
func (e *Exception) Wrapping(err error) *Exception {
	e.goError = err
	return e
}

// NewException returns an instance of the built-in exception class cls, without raising it.
func (t *Thread) NewException(cls *Type, args ...Value) *Exception {
	e := New[Exception](t, cls)
	e.Args, e.Unseen = t.NewTuple(args...), true
	if cls.native != BaseException && cls.Slots.Init != nil {
		// This only copies args to attributes. If they do not suit, the attributes stay None.
		_ = cls.Slots.Init(t, e.Value(), e.Args.Items, nil)
	}
	return e
}

// Raise returns e as an error, with the exception being handled as its context.
func (t *Thread) Raise(e *Exception) error {
	handled := t.Handled()
	if handled == nil || handled == e {
		return e
	}
	// Cut e out of the chain that it is about to lead. slow detects a loop that was already there.
	for link, slow, steps := handled, handled, 0; link.Context != nil; steps++ {
		if link.Context == e {
			link.Context = nil
			break
		}
		if link = link.Context; link == slow {
			break
		}
		if steps%2 == 1 {
			slow = slow.Context
		}
	}
	e.Context = handled
	return e
}

// RaiseValue is "raise v", for an exception or an exception class.
func (t *Thread) RaiseValue(v Value) error {
	e, err := t.Instantiate(v)
	switch {
	case err != nil:
		return err
	case e == nil:
		return t.TypeErrorf("exceptions must derive from BaseException")
	}
	return t.Raise(e)
}

// Instantiate returns v if it is an exception, v(args...) if it is an exception class, and otherwise nil.
func (t *Thread) Instantiate(v Value, args ...Value) (*Exception, error) {
	if e, ok := AsException(v); ok {
		e.Unseen = false
		return e, nil
	}
	if !v.IsExceptionClass() {
		return nil, nil
	}
	instance, err := t.Call(v, args...)
	if err != nil {
		return nil, err
	}
	e, ok := AsException(instance)
	if !ok {
		return nil, t.TypeErrorf("calling %s should have returned an instance of BaseException, not %s", v, instance.Type().Value())
	}
	return e, nil
}

// IsExceptionClass reports whether v is BaseException or a class derived from it.
func (v Value) IsExceptionClass() bool {
	cls, ok := AsType(v)
	return ok && cls.HasLayout(BaseException)
}

// Errorf raises an exception of the built-in class cls. As in Sprintf, a Value stands for its repr.
func (t *Thread) Errorf(cls *Type, format string, args ...any) error {
	message, err := t.Sprintf(format, args...)
	if err != nil {
		return err
	}
	return t.Raise(t.NewException(cls, t.Text(message)))
}

// TypeErrorf is Errorf for TypeError.
func (t *Thread) TypeErrorf(format string, args ...any) error {
	return t.Errorf(TypeError, format, args...)
}

// ValueErrorf is Errorf for ValueError.
func (t *Thread) ValueErrorf(format string, args ...any) error {
	return t.Errorf(ValueError, format, args...)
}

// KeyError raises KeyError(key).
func (t *Thread) KeyError(key Value) error { return t.Raise(t.NewException(KeyError, key)) }

// Chain makes cause the __cause__ of err, as "raise err from cause" does, and returns err.
func (t *Thread) Chain(err, cause error) error {
	e, from := t.Exception(err), t.Exception(cause)
	e.Cause, e.Context, e.SuppressContext = from, from, true
	return e
}

// Matches reports whether err is a Python exception of class cls. err may be nil.
func Matches(err error, cls *Type) bool {
	e, ok := err.(*Exception)
	return ok && e.Value().IsA(cls)
}

// Exception returns the Python exception for any error. A system error becomes an OSError, a stop
// becomes Cancelled, and any other Go error a RuntimeError. Each unwraps to the original.
func (t *Thread) Exception(err error) *Exception {
	if e, ok := err.(*Exception); ok {
		return e
	}
	return t.exceptionFromGo(err)
}

func (t *Thread) exceptionFromGo(err error) *Exception {
	if derived, ok := err.(interface{ Value() Value }); ok { // a struct that embeds Exception
		return Unchecked[Exception](derived.Value())
	}
	var raised error
	if stop, ok := errors.AsType[*ceval.StopError](err); ok {
		raised = t.Errorf(Cancelled, "%v", stop.Cause)
	} else if _, ok := errors.AsType[syscall.Errno](err); ok {
		raised = t.OSError(err)
	} else if _, ok := errors.AsType[*fs.PathError](err); ok {
		raised = t.OSError(err)
	} else {
		raised = t.Errorf(RuntimeError, "%s", fmt.Sprint(err))
	}
	e := t.Exception(raised)
	e.goError = err
	return e
}
