package descriptor

import (
	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/oscall"
)

const (
	// UnreadRequest is the ioctl FIONREAD.
	UnreadRequest = unix.TIOCINQ
	// PipeBuf is how much a pipe that is ready for writing takes without blocking.
	PipeBuf = 4096
)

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
		n, _ = oscall.Restarting(func() (int, error) { return unix.EpollWait(queue, events[:], 0) })
		for _, e := range events[:max(n, 0)] {
			wake(int(e.Fd))
		}
	}
}
