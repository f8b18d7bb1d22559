package descriptor

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/oscall"
)

const (
	// UnreadRequest is the ioctl FIONREAD.
	UnreadRequest = 0x4004667f
	// PipeBuf is how much a pipe that is ready for writing takes without blocking.
	PipeBuf = 512
)

func futimes(fd int, times []unix.Timespec) error {
	var coarse []unix.Timeval
	for _, ts := range times {
		coarse = append(coarse, unix.NsecToTimeval(ts.Nano()))
	}
	return unix.Futimes(fd, coarse)
}

func pipe() (fds [2]int, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err = unix.Pipe(fds[:]); err == nil {
		unix.CloseOnExec(fds[0])
		unix.CloseOnExec(fds[1])
	}
	return fds, err
}

// newQueue makes a kqueue, which child processes never inherit.
func newQueue() (int, error) { return unix.Kqueue() }

func addToQueue(queue, fd int) error {
	readErr := changeQueue(queue, fd, unix.EVFILT_READ, unix.EV_ADD|unix.EV_CLEAR)
	if changeQueue(queue, fd, unix.EVFILT_WRITE, unix.EV_ADD|unix.EV_CLEAR) == nil {
		return nil // one end of a pipe may refuse the other's filter
	}
	return readErr
}

func removeFromQueue(queue, fd int) {
	_ = changeQueue(queue, fd, unix.EVFILT_READ, unix.EV_DELETE)
	_ = changeQueue(queue, fd, unix.EVFILT_WRITE, unix.EV_DELETE)
}

func changeQueue(queue, fd, filter, flags int) error {
	var change [1]unix.Kevent_t
	unix.SetKevent(&change[0], fd, filter, flags)
	_, err := unix.Kevent(queue, change[:], nil, nil)
	return err
}

func drainQueue(queue int, wake func(fd int)) {
	var events [64]unix.Kevent_t
	for n := len(events); n == len(events); {
		n, _ = oscall.Restarting(func() (int, error) { return unix.Kevent(queue, nil, events[:], &unix.Timespec{}) })
		for _, e := range events[:max(n, 0)] {
			wake(int(e.Ident))
		}
	}
}
