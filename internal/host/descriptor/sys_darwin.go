package descriptor

import (
	"runtime"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/oscall"
)

const (
	// UnreadRequest is the ioctl FIONREAD.
	UnreadRequest = 0x4004667f
	// PipeBuf is how much a pipe that is ready for writing takes without blocking.
	PipeBuf = 512

	settableFlags = unix.O_APPEND
)

// The commands of fcntl(2) for locks that belong to an open file. Package unix lacks them.
const (
	SetOpenFileLock     = 90
	SetOpenFileLockWait = 91
	GetOpenFileLock     = 92
)

// KernelName returns the name by which this process can reach one of the kernel's descriptors.
func KernelName(fd int) string { return "/dev/fd/" + strconv.Itoa(fd) }

// KernelPath returns the path that the kernel has for an open file. It is wrong if the file has been removed.
func KernelPath(fd int) (string, error) {
	name := new([unix.PathMax]byte)
	var pinner runtime.Pinner // its address travels as a number
	pinner.Pin(name)
	defer pinner.Unpin()
	_, err := unix.FcntlInt(uintptr(fd), unix.F_GETPATH, int(uintptr(unsafe.Pointer(name))))
	return unix.ByteSliceToString(name[:]), err
}

// Reopen opens a regular file again, with a position and flags of its own. ENOENT means that there is no way to.
// It goes by name, so it truncates nothing until it knows that it has the same file.
func Reopen(fd, flags int) (int, error) {
	name, err := KernelPath(fd)
	if err != nil {
		return -1, syscall.ENOENT
	}
	again, err := unix.Open(name, flags&^unix.O_TRUNC|unix.O_CLOEXEC|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return -1, err
	}
	was, _ := identify(&OSFile{FD: fd})
	now, err := identify(&OSFile{FD: again})
	if err == nil && now != was {
		err = syscall.ENOENT
	}
	if err == nil && flags&unix.O_TRUNC != 0 {
		err = unix.Ftruncate(again, 0)
	}
	if err != nil {
		_ = unix.Close(again) // nothing was written
		return -1, err
	}
	return again, nil
}

func completeStatfs(*unix.Statfs_t) {}

// Allocate is fallocate(2), which only Linux has.
func Allocate(int, int64, int64) error { return syscall.ENOSYS }

func advise(int, int64, int64, int) error { return syscall.ENOSYS }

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
