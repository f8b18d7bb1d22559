package descriptor_test

import (
	"context"
	"io"
	"os"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host"
	. "github.com/subpy/subpy/internal/host/hosttest"
)

// rivals returns two guests that are in one folder, which holds "file".
func rivals(t *testing.T) (a, b Guest) {
	config := host.Config{Dir: "/data", Mounts: []host.Mount{{At: "/data", Root: OpenRoot(t, TempTree(t, "file")), Writable: true}}}
	return NewGuest(t, config), NewGuest(t, config)
}

func tryLock(g Guest, fd int, kind int16, start, length int64) error {
	return g.Descriptors.LockRange(g.Thread, fd, unix.F_SETLK, &unix.Flock_t{Type: kind, Start: start, Len: length})
}

func TestRangeLocksAreSharedWithinATableAndExcludeOthers(t *testing.T) {
	a, b := rivals(t)
	reader, writer, other := a.Open("file", os.O_RDONLY), a.Open("file", os.O_WRONLY), b.Open("file", os.O_RDWR)
	WantErr(t, tryLock(a, reader, unix.F_WRLCK, 0, 10), syscall.EBADF)
	WantErr(t, tryLock(a, writer, unix.F_RDLCK, 0, 10), syscall.EBADF)
	Check(t, tryLock(a, reader, unix.F_RDLCK, 0, 20))
	Check(t, tryLock(a, writer, unix.F_WRLCK, 0, 10))
	WantErr(t, tryLock(b, other, unix.F_RDLCK, 9, 1), syscall.EAGAIN)
	Check(t, tryLock(b, other, unix.F_RDLCK, 10, 1))

	own, seen := unix.Flock_t{Type: unix.F_WRLCK, Len: 10}, unix.Flock_t{Type: unix.F_RDLCK}
	Check(t, a.Descriptors.LockRange(a.Thread, reader, unix.F_GETLK, &own))
	Want(t, own, unix.Flock_t{Type: unix.F_UNLCK, Len: 10})
	Check(t, b.Descriptors.LockRange(b.Thread, other, unix.F_GETLK, &seen))
	Want(t, seen, unix.Flock_t{Type: unix.F_WRLCK, Len: 10, Pid: -1})

	Check(t, tryLock(a, reader, unix.F_UNLCK, 0, 5))
	Check(t, tryLock(b, other, unix.F_WRLCK, 0, 5))
}

func TestRangeLockCountsFromTheDescriptorsPosition(t *testing.T) {
	a, b := rivals(t)
	fd, other := a.Open("file", os.O_RDWR), b.Open("file", os.O_RDWR)
	Check(t, ErrorOf(a.Descriptors.Seek(a.Thread, fd, 3, io.SeekStart)))
	Check(t, a.Descriptors.LockRange(a.Thread, fd, unix.F_SETLK, &unix.Flock_t{Type: unix.F_WRLCK, Whence: io.SeekCurrent, Len: 1}))
	Check(t, tryLock(b, other, unix.F_WRLCK, 0, 3))
	WantErr(t, tryLock(b, other, unix.F_WRLCK, 3, 1), syscall.EAGAIN)
}

func TestOnlyItsOwnTablesCloseDropsARangeLock(t *testing.T) {
	for name, end := range map[string]func(a Guest, fd int) error{
		"another descriptor": func(a Guest, _ int) error { return a.Descriptors.Close(a.Open("file", os.O_RDONLY)) },
		"dup2":               func(a Guest, fd int) error { return a.Descriptors.Dup2(0, fd, false) },
		"the table":          func(a Guest, _ int) error { a.Close(); return nil },
	} {
		t.Run(name, func(t *testing.T) {
			a, b := rivals(t)
			fd, other := a.Open("file", os.O_RDWR), b.Open("file", os.O_RDWR)
			Check(t, tryLock(a, fd, unix.F_WRLCK, 0, 0))
			Check(t, b.Descriptors.Close(b.Open("file", os.O_RDONLY)))
			Check(t, a.Descriptors.Dup2(fd, fd, false))
			WantErr(t, tryLock(b, other, unix.F_WRLCK, 0, 0), syscall.EAGAIN)
			Check(t, end(a, fd))
			Check(t, tryLock(b, other, unix.F_WRLCK, 0, 0))
		})
	}
}

func TestWaitForARangeLockEndsWithTheLockOrAStop(t *testing.T) {
	a, b := rivals(t)
	fd, other := a.Open("file", os.O_RDWR), b.Open("file", os.O_RDWR)
	wait := func() error {
		return b.Descriptors.LockRange(b.Thread, other, unix.F_SETLKW, &unix.Flock_t{Type: unix.F_WRLCK})
	}
	Check(t, tryLock(a, fd, unix.F_WRLCK, 0, 0))
	b.CancelWhenWaiting()
	WantErr(t, wait(), context.Canceled)
	b.Thread.SetContext(context.Background())
	b.WhenWaiting(func(Guest) { a.Close() })
	Check(t, wait())
}
