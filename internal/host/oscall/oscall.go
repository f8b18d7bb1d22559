// Package oscall holds what the parts of a host share when they call the operating system: errors as
// bare numbers, restarts after a signal, and ways to wait for a call that cannot be cancelled.
package oscall

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/subpy/subpy/ceval"
)

// Errno reduces an error from Go's library, or from a reader, writer or file system, to its number.
func Errno(err error) error {
	if err == nil {
		return nil
	}
	if number, ok := errors.AsType[syscall.Errno](err); ok {
		return number
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return syscall.ENOENT
	case errors.Is(err, fs.ErrExist):
		return syscall.EEXIST
	case errors.Is(err, fs.ErrPermission):
		return syscall.EACCES
	case errors.Is(err, fs.ErrInvalid):
		return syscall.EINVAL
	case errors.Is(err, fs.ErrClosed):
		return syscall.EBADF
	case errors.Is(err, io.ErrClosedPipe):
		return syscall.EPIPE
	case os.IsTimeout(err):
		return syscall.ETIMEDOUT
	}
	return syscall.EIO
}

// Restarting repeats a system call that a signal interrupted. Go's runtime sends signals of its own.
func Restarting[T any](call func() (T, error)) (T, error) {
	for {
		if result, err := call(); err != syscall.EINTR {
			return result, err
		}
	}
}

// RetryInterval is how often a call is tried again when the system gives no event to wait for,
// as when a FIFO has no reader yet.
const RetryInterval = 5 * time.Millisecond

// A Latch is set by closing it.
type Latch chan struct{}

// IsSet reports whether the latch has been closed.
func (l Latch) IsSet() bool {
	select {
	case <-l:
		return true
	default:
		return false
	}
}

// GoWaking runs f on a new goroutine, then sets the latch and wakes t.
func GoWaking(t *ceval.Thread, f func()) Latch {
	done := make(Latch)
	go func() {
		f()
		close(done)
		t.Wake()
	}()
	return done
}
