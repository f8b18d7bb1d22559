package host

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// UnreadRequest is the ioctl FIONREAD.
	UnreadRequest = 0x4004667f
	getTermios    = unix.TIOCGETA
	// PipeBuf is how much a pipe that is ready for writing takes without blocking.
	PipeBuf = 512
	// SignalLimit is one more than the highest signal number.
	SignalLimit = 32
)

func fileTimes(st *syscall.Stat_t) (atime, mtime, ctime syscall.Timespec) {
	return st.Atimespec, st.Mtimespec, st.Ctimespec
}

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
		n, _ = restarting(func() (int, error) { return unix.Kevent(queue, nil, events[:], &unix.Timespec{}) })
		for _, e := range events[:max(n, 0)] {
			wake(int(e.Ident))
		}
	}
}

// restoreDefaultAction takes a signal away from Go's runtime, which package signal cannot do.
func restoreDefaultAction(sig syscall.Signal) {
	var action [4]uint64 // a zero struct sigaction is SIG_DFL
	_, _, _ = syscall.RawSyscall(syscall.SYS_SIGACTION, uintptr(sig), uintptr(unsafe.Pointer(&action)), 0)
}

// closeRightsOnExec would keep descriptors that arrive on a socket from child processes.
const closeRightsOnExec = 0

func newSocket(family, kind, protocol int) (int, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, err := unix.Socket(family, kind, protocol)
	if err == nil {
		unix.CloseOnExec(fd)
	}
	return fd, err
}

func socketPair(kind, protocol int) ([2]int, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := unix.Socketpair(unix.AF_UNIX, kind, protocol)
	if err == nil {
		unix.CloseOnExec(fds[0])
		unix.CloseOnExec(fds[1])
	}
	return fds, err
}

func acceptSocket(fd int) (int, unix.Sockaddr, error) {
	conn, addr, err := unix.Accept(fd)
	if err == nil {
		unix.CloseOnExec(conn)
		_ = unix.SetNonblock(conn, false) // it inherits the listener's mode
	}
	return conn, addr, err
}
