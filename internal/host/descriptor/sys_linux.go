package descriptor

import (
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/oscall"
)

const (
	// UnreadRequest is the ioctl FIONREAD.
	UnreadRequest = unix.TIOCINQ
	// PipeBuf is how much a pipe that is ready for writing takes without blocking.
	PipeBuf = 4096

	settableFlags = unix.O_APPEND | unix.O_DIRECT | unix.O_NOATIME
)

// The commands of fcntl(2) for locks that belong to an open file.
const (
	GetOpenFileLock     = unix.F_OFD_GETLK
	SetOpenFileLock     = unix.F_OFD_SETLK
	SetOpenFileLockWait = unix.F_OFD_SETLKW
)

// KernelName returns the name by which this process can reach one of the kernel's descriptors.
func KernelName(fd int) string { return "/proc/self/fd/" + strconv.Itoa(fd) }

// KernelPath returns the path that the kernel has for an open file. It is wrong if the file has been removed.
func KernelPath(fd int) (string, error) {
	name, err := os.Readlink(KernelName(fd))
	return name, oscall.Errno(err)
}

// Reopen opens a regular file again, with a position and flags of its own. ENOENT means that there is no way to.
func Reopen(fd, flags int) (int, error) {
	return oscall.Restarting(func() (int, error) { return unix.Open(KernelName(fd), flags|unix.O_CLOEXEC, 0) })
}

// PipeSize returns the capacity of a pipe.
func (tb *Table) PipeSize(fd int) (size int, err error) {
	err = tb.Control(fd, syscall.EBADF, func(fd int) (err error) {
		size, err = unix.FcntlInt(uintptr(fd), unix.F_GETPIPE_SZ, 0)
		return err
	})
	return size, err
}

// SetPipeSize changes the capacity of a pipe, and returns what it has become. No limit counts the kernel's
// memory, so only the owner of the process can go beyond what Linux allows an ordinary user.
func (tb *Table) SetPipeSize(fd, size int) (int, error) {
	const most = 1 << 20
	return With(tb, fd, func(f File) (int, error) {
		real, ok := AsOSFile(f)
		switch {
		case !ok:
			return 0, syscall.EBADF
		case real.Lent() || (size < 0 || size > most) && !tb.ownsProcess:
			return 0, syscall.EPERM
		}
		return unix.FcntlInt(uintptr(real.FD), unix.F_SETPIPE_SZ, size)
	})
}

func completeStatfs(st *unix.Statfs_t) { st.Frsize, st.Namelen = st.Bsize, unix.NAME_MAX }

// Allocate is fallocate(2).
func Allocate(fd int, offset, length int64) error { return unix.Fallocate(fd, 0, offset, length) }

func advise(fd int, offset, length int64, advice int) error {
	return unix.Fadvise(fd, offset, length, advice)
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
		n, _ = oscall.Restarting(func() (int, error) { return unix.EpollWait(queue, events[:], 0) })
		for _, e := range events[:max(n, 0)] {
			wake(int(e.Fd))
		}
	}
}
