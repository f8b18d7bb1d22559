package oscall

import (
	"errors"
	"syscall"
)

// A Failure is an error of the embedding program's. A script sees only the number, and the Go caller gets the cause too.
type Failure struct {
	Number syscall.Errno
	Cause  error
	text   string
}

func (f *Failure) Error() string   { return f.text }
func (f *Failure) Unwrap() []error { return []error{f.Number, f.Cause} }

// Fail wraps cause, which may be nil, in a [Failure]. The number is the one that cause holds or stands for, and
// otherwise the fallback. It is never one that would make a script try again.
func Fail(cause error, fallback syscall.Errno) error {
	if cause == nil {
		return nil
	}
	// Every method of the cause is tried here, so that a broken one does not panic later.
	return Guard(func() error {
		number, _ := Errno(cause).(syscall.Errno)
		switch timeout, ok := errors.AsType[timeoutError](cause); {
		case number == syscall.EIO && errors.Is(cause, syscall.EIO):
		case number == syscall.EIO && ok && timeout.Timeout():
			number = syscall.ETIMEDOUT
		case number == syscall.EIO, number == 0, number == syscall.EAGAIN, number == syscall.EINTR,
			number == syscall.EINPROGRESS, number == syscall.EALREADY:
			number = fallback
		}
		return &Failure{number, cause, cause.Error()}
	})
}

type timeoutError interface {
	error
	Timeout() bool
}
