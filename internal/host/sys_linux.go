package host

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// UnreadRequest is the ioctl FIONREAD.
	UnreadRequest = unix.TIOCINQ
	getTermios    = unix.TCGETS
	// PipeBuf is how much a pipe that is ready for writing takes without blocking.
	PipeBuf = 4096
	// SignalLimit is one more than the highest signal number.
	SignalLimit = 65
)

func fileTimes(st *syscall.Stat_t) (atime, mtime, ctime syscall.Timespec) {
	return st.Atim, st.Mtim, st.Ctim
}

func futimes(fd int, times []unix.Timespec) error {
	return unix.UtimesNanoAt(fd, "", times, unix.AT_EMPTY_PATH)
}

func pipe() (fds [2]int, err error) {
	err = unix.Pipe2(fds[:], unix.O_CLOEXEC)
	return fds, err
}

func newQueue() (int, error) { return unix.EpollCreate1(unix.EPOLL_CLOEXEC) }

func addToQueue(queue, fd int) error {
	const events = unix.EPOLLIN | unix.EPOLLOUT | unix.EPOLLPRI | unix.EPOLLRDHUP | unix.EPOLLET
	return unix.EpollCtl(queue, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: events, Fd: int32(fd)})
}

// removeFromQueue is needed because closing is not enough while a child process has the file open.
func removeFromQueue(queue, fd int) { _ = unix.EpollCtl(queue, unix.EPOLL_CTL_DEL, fd, nil) }

func drainQueue(queue int, wake func(fd int)) {
	var events [64]unix.EpollEvent
	for n := len(events); n == len(events); {
		n, _ = restarting(func() (int, error) { return unix.EpollWait(queue, events[:], 0) })
		for _, e := range events[:max(n, 0)] {
			wake(int(e.Fd))
		}
	}
}

// restoreDefaultAction takes a signal away from Go's runtime, which package signal cannot do.
func restoreDefaultAction(sig syscall.Signal) {
	var action [4]uint64 // a zero struct sigaction is SIG_DFL
	const maskSize = 8
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(sig), uintptr(unsafe.Pointer(&action)), 0, maskSize, 0, 0)
}

// closeRightsOnExec keeps descriptors that arrive on a socket from child processes.
const closeRightsOnExec = unix.MSG_CMSG_CLOEXEC

func newSocket(family, kind, protocol int) (int, error) {
	return unix.Socket(family, kind|unix.SOCK_CLOEXEC, protocol)
}

func socketPair(kind, protocol int) ([2]int, error) {
	return unix.Socketpair(unix.AF_UNIX, kind|unix.SOCK_CLOEXEC, protocol)
}

func acceptSocket(fd int) (int, unix.Sockaddr, error) { return unix.Accept4(fd, unix.SOCK_CLOEXEC) }
