package object

import (
	"errors"
	"syscall"
)

// The library often raises an OSError of its own for a number that it was given, as socket.create_server and asyncio do.
// That exception gets the Go error behind the number, so that the Go caller still finds it.

//py:state
type reportedError struct {
	err error `walk:"opaque" copy:"reset"`
}

var reportedErrorKey = NewStateKey[reportedError]()

// NoteReportedError says that the script is being given the number of err, which may be nil, in place of an exception.
func (t *Thread) NoteReportedError(err error) { reportedErrorKey.OfThread(t).err = err }

// causeOfNumber returns the Go error with that number which was just reported, or whose exception is being handled.
func (t *Thread) causeOfNumber(number syscall.Errno) error {
	cause := reportedErrorKey.OfThread(t).err
	t.NoteReportedError(nil)
	if handled := t.Handled(); cause == nil && handled != nil {
		cause = handled.goError
	}
	if _, isBare := cause.(syscall.Errno); isBare {
		return nil // it says no more than the number
	}
	if found, ok := errors.AsType[syscall.Errno](cause); !ok || found != number {
		return nil
	}
	return cause
}
