package descriptor

import (
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/inode"
	"github.com/subpy/subpy/internal/host/oscall"
)

// An OSFile is a file that the kernel has a descriptor for.
//
// Its O_NONBLOCK flag stays what the script or the lender made it, since other processes share it.
// So a blocking call waits in ceval until poll(2) says that the kernel will not block.
type OSFile struct {
	Description
	FD         int
	lender     syscall.RawConn // set if FD belongs to an *os.File, whose owner may close it
	Unconfined bool            // opened on the real file system, or inherited
	Mutable    bool            // its mode and times may be changed
	Metered    bool            // it lies under a quota
	poller     *poller
	watched    atomic.Bool // known to the poller

	// Only one thread at a time may act on the news that the file is ready: a second would block.
	reading, writing atomic.Bool

	listing  sync.Mutex // a listing moves the position
	kindOnce sync.Once
	fileType uint32
}

func (f *OSFile) os() *OSFile { return f }

// AsOSFile returns the OSFile that f is or is built on.
func AsOSFile(f File) (*OSFile, bool) {
	if f, ok := f.(interface{ os() *OSFile }); ok {
		return f.os(), true
	}
	return nil, false
}

// borrow wraps a file of the embedding program's. It avoids File.Fd, which can change the file's mode.
func borrow(f *os.File) File {
	conn, err := f.SyscallConn()
	if err != nil {
		return new(NullFile) // f is nil
	}
	borrowed := &OSFile{FD: -1, lender: conn}
	_ = conn.Control(func(fd uintptr) { borrowed.FD = int(fd) }) // a closed file gives EBADF on use
	return borrowed
}

// Duplicate copies a descriptor of the kernel's. The copy is closed on exec.
func Duplicate(fd int) (int, error) { return unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0) }

// Control calls call with the descriptor, which stays open meanwhile.
func (f *OSFile) Control(call func(fd int) error) error {
	if f.lender == nil {
		return call(f.FD)
	}
	var err error
	if f.lender.Control(func(fd uintptr) { err = call(int(fd)) }) != nil {
		return syscall.EBADF
	}
	return err
}

// Lent reports whether the file belongs to the embedding program.
func (f *OSFile) Lent() bool { return f.lender != nil }

// A transfer is a system call that returns a count.
type transfer func(fd int) (int, error)

// Call runs op at once.
func (f *OSFile) Call(op transfer) (n int, err error) {
	err = f.Control(func(fd int) (err error) {
		n, err = oscall.Restarting(func() (int, error) { return op(fd) })
		return err
	})
	return max(n, 0), err
}

// Kind returns the S_IFMT bits of the file's mode.
func (f *OSFile) Kind() uint32 {
	f.kindOnce.Do(func() {
		st, _ := f.Stat() // the call that needs the kind meets the same error
		f.fileType = st.Type()
	})
	return f.fileType
}

// OnDisk reports whether the file is always ready.
func (f *OSFile) OnDisk() bool {
	kind := f.Kind()
	return kind == syscall.S_IFREG || kind == syscall.S_IFDIR || kind == syscall.S_IFBLK || kind == 0
}

// forever is the deadline of a call that has none.
var forever time.Time

// WhenReady runs op, without the turn, once the file is ready for event. A non-blocking file
// with no deadline gives EAGAIN instead of waiting.
func (f *OSFile) WhenReady(t *ceval.Thread, event int16, deadline time.Time, op transfer) (n int, err error) {
	nonblocking := f.Nonblocking.Load()
	if nonblocking && f.lender == nil {
		if n, err = f.Call(op); err != syscall.EAGAIN || deadline.IsZero() {
			return n, err
		}
	}
	busy := &f.reading
	if event == unix.POLLOUT {
		busy = &f.writing
	}
	claim := func() bool {
		if !busy.CompareAndSwap(false, true) {
			return false
		}
		if f.Poll(event) != 0 {
			return true
		}
		busy.Store(false)
		return false
	}
	for {
		if !claim() {
			if nonblocking && deadline.IsZero() {
				return 0, syscall.EAGAIN
			}
			if err := f.Waiters.Wait(t, ceval.Wait{What: "io", Deadline: deadline}, claim); err != nil {
				return 0, err
			}
		}
		t.Blocking(func() {
			n, err = f.Call(op)
			busy.Store(false)
			f.Waiters.WakeAll()
		})
		if err != syscall.EAGAIN {
			return n, err
		}
		if err := t.Err(); err != nil {
			return 0, err
		}
	}
}

// misdirected reports whether the file is open only for the other direction, and so is never ready.
func (f *OSFile) misdirected(other int) bool {
	flags, err := f.statusFlags()
	return err == nil && flags&unix.O_ACCMODE == other
}

func (f *OSFile) statusFlags() (int, error) {
	return f.Call(func(fd int) (int, error) { return unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0) })
}

func (f *OSFile) Read(t *ceval.Thread, p []byte) (n int, err error) {
	if f.OnDisk() || len(p) == 0 || f.misdirected(unix.O_WRONLY) {
		t.Blocking(func() { n, err = f.ReadNow(p) })
		return n, err
	}
	return f.WhenReady(t, unix.POLLIN, forever, func(fd int) (int, error) { return unix.Read(fd, p) })
}

// ReadNow reads without waiting for the file to be ready.
func (f *OSFile) ReadNow(p []byte) (int, error) {
	return f.Call(func(fd int) (int, error) { return unix.Read(fd, p) })
}

func (f *OSFile) Write(t *ceval.Thread, p []byte) (n int, err error) {
	if f.OnDisk() || len(p) == 0 || f.misdirected(unix.O_RDONLY) {
		t.Blocking(func() { n, err = f.Call(func(fd int) (int, error) { return unix.Write(fd, p) }) })
		return n, err
	}
	return f.WriteFully(t, p, forever, f.writeSome)
}

// writeSome writes as much of p as a ready file is sure to take without blocking.
func (f *OSFile) writeSome(fd int, p []byte) (int, error) {
	if f.Kind() == syscall.S_IFSOCK {
		return unix.SendmsgN(fd, p, nil, nil, unix.MSG_DONTWAIT)
	}
	if !f.Nonblocking.Load() || f.lender != nil {
		p = p[:min(len(p), PipeBuf)]
	}
	return unix.Write(fd, p)
}

// WriteFully calls write until p is gone, as the kernel would for a blocking file.
func (f *OSFile) WriteFully(t *ceval.Thread, p []byte, deadline time.Time, write func(int, []byte) (int, error)) (int, error) {
	written := 0
	for {
		n, err := f.WhenReady(t, unix.POLLOUT, deadline, func(fd int) (int, error) { return write(fd, p[written:]) })
		written += n
		if _, fromKernel := err.(syscall.Errno); fromKernel && written > 0 {
			return written, nil // the next write reports it
		}
		if err != nil || written == len(p) || f.Nonblocking.Load() {
			return written, err
		}
	}
}

func (f *OSFile) ReadAt(t *ceval.Thread, p []byte, offset int64) (n int, err error) {
	t.Blocking(func() { n, err = f.Call(func(fd int) (int, error) { return unix.Pread(fd, p, offset) }) })
	return n, err
}

func (f *OSFile) Seek(_ *ceval.Thread, offset int64, whence int) (position int64, err error) {
	err = f.Control(func(fd int) (err error) {
		position, err = unix.Seek(fd, offset, whence)
		return err
	})
	return position, err
}

func (f *OSFile) Stat() (inode.Stat, error) {
	var st unix.Stat_t
	err := f.Control(func(fd int) error { return unix.Fstat(fd, &st) })
	return inode.FromUnix(&st), err
}

func (f *OSFile) Poll(events int16) int16 {
	probe := [1]unix.PollFd{{Fd: int32(f.FD), Events: events}}
	for {
		if err := pollNow(probe[:]); err != nil {
			return unix.POLLERR
		}
		if probe[0].Revents != 0 || f.watched.Load() {
			return probe[0].Revents
		}
		if f.poller.watch(f) != nil {
			return events // a file that cannot be watched is left to block in the kernel
		}
	}
}

func pollNow(fds []unix.PollFd) error {
	_, err := oscall.Restarting(func() (int, error) { return unix.Poll(fds, 0) })
	return err
}

func (f *OSFile) Close() error {
	if f.watched.Load() {
		f.poller.forget(f)
	}
	switch {
	case f.lender != nil:
		return nil
	case f.FD <= syscall.Stderr:
		return closeStandard(f.FD)
	}
	return unix.Close(f.FD)
}

// closeStandard closes one of the process's standard streams but keeps its number taken,
// since Go writes to it whatever it has become.
func closeStandard(fd int) error {
	if fd == syscall.Stderr {
		return nil // a crash must still be able to say why
	}
	null, err := unix.Open(os.DevNull, unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(null) //nolint:errcheck // Nothing was written.
	return unix.Dup2(null, fd)
}
