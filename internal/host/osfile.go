package host

import (
	"io"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
)

// An osFile is a file that the kernel has a descriptor for.
//
// Its O_NONBLOCK flag stays what the script or the lender made it, since other processes share it.
// So a blocking call waits in ceval until poll(2) says that the kernel will not block.
type osFile struct {
	description
	fd         int
	lender     syscall.RawConn // set if fd belongs to an *os.File, whose owner may close it
	unconfined bool            // opened on the real file system, or inherited
	mutable    bool            // its mode and times may be changed
	poller     *poller
	watched    atomic.Bool // known to the poller

	// Only one thread at a time may act on the news that the file is ready: a second would block.
	reading, writing atomic.Bool

	kindOnce sync.Once
	fileType uint32
}

func (f *osFile) os() *osFile { return f }

// asOSFile returns the osFile that f is or is built on.
func asOSFile(f file) (*osFile, bool) {
	if f, ok := f.(interface{ os() *osFile }); ok {
		return f.os(), true
	}
	return nil, false
}

// borrow wraps a file of the embedding program's. It avoids File.Fd, which can change the file's mode.
func borrow(f *os.File) file {
	conn, err := f.SyscallConn()
	if err != nil {
		return new(nullFile) // f is nil
	}
	borrowed := &osFile{fd: -1, lender: conn}
	_ = conn.Control(func(fd uintptr) { borrowed.fd = int(fd) }) // a closed file gives EBADF on use
	return borrowed
}

func duplicate(fd int) (int, error) { return unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0) }

// control calls f with the descriptor, which stays open meanwhile.
func (f *osFile) control(call func(fd int) error) error {
	if f.lender == nil {
		return call(f.fd)
	}
	var err error
	if f.lender.Control(func(fd uintptr) { err = call(int(fd)) }) != nil {
		return syscall.EBADF
	}
	return err
}

// A transfer is a system call that returns a count.
type transfer func(fd int) (int, error)

// call runs op at once.
func (f *osFile) call(op transfer) (n int, err error) {
	err = f.control(func(fd int) (err error) {
		n, err = restarting(func() (int, error) { return op(fd) })
		return err
	})
	return max(n, 0), err
}

// kind returns the S_IFMT bits of the file's mode.
func (f *osFile) kind() uint32 {
	f.kindOnce.Do(func() {
		st, _ := f.stat() // the call that needs the kind meets the same error
		f.fileType = st.Type()
	})
	return f.fileType
}

// onDisk reports whether the file is always ready.
func (f *osFile) onDisk() bool {
	kind := f.kind()
	return kind == syscall.S_IFREG || kind == syscall.S_IFDIR || kind == syscall.S_IFBLK || kind == 0
}

// forever is the deadline of a call that has none.
var forever time.Time

// whenReady runs op, without the turn, once the file is ready for event. A non-blocking file
// with no deadline gives EAGAIN instead of waiting.
func (f *osFile) whenReady(t *ceval.Thread, event int16, deadline time.Time, op transfer) (n int, err error) {
	nonblocking := f.nonblocking.Load()
	if nonblocking && f.lender == nil {
		if n, err = f.call(op); err != syscall.EAGAIN || deadline.IsZero() {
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
		if f.poll(event) != 0 {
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
			if err := f.waiters.Wait(t, ceval.Wait{What: "io", Deadline: deadline}, claim); err != nil {
				return 0, err
			}
		}
		t.Blocking(func() {
			n, err = f.call(op)
			busy.Store(false)
			f.waiters.WakeAll()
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
func (f *osFile) misdirected(other int) bool {
	flags, err := f.statusFlags()
	return err == nil && flags&unix.O_ACCMODE == other
}

func (f *osFile) statusFlags() (int, error) {
	return f.call(func(fd int) (int, error) { return unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0) })
}

func (f *osFile) read(t *ceval.Thread, p []byte) (n int, err error) {
	if f.onDisk() || len(p) == 0 || f.misdirected(unix.O_WRONLY) {
		t.Blocking(func() { n, err = f.readNow(p) })
		return n, err
	}
	return f.whenReady(t, unix.POLLIN, forever, func(fd int) (int, error) { return unix.Read(fd, p) })
}

func (f *osFile) readNow(p []byte) (int, error) {
	return f.call(func(fd int) (int, error) { return unix.Read(fd, p) })
}

func (f *osFile) write(t *ceval.Thread, p []byte) (n int, err error) {
	if f.onDisk() || len(p) == 0 || f.misdirected(unix.O_RDONLY) {
		t.Blocking(func() { n, err = f.call(func(fd int) (int, error) { return unix.Write(fd, p) }) })
		return n, err
	}
	return f.writeFully(t, p, forever, f.writeSome)
}

// writeSome writes as much of p as a ready file is sure to take without blocking.
func (f *osFile) writeSome(fd int, p []byte) (int, error) {
	if f.kind() == syscall.S_IFSOCK {
		return unix.SendmsgN(fd, p, nil, nil, unix.MSG_DONTWAIT)
	}
	if !f.nonblocking.Load() || f.lender != nil {
		p = p[:min(len(p), PipeBuf)]
	}
	return unix.Write(fd, p)
}

// writeFully calls write until p is gone, as the kernel would for a blocking file.
func (f *osFile) writeFully(t *ceval.Thread, p []byte, deadline time.Time, write func(int, []byte) (int, error)) (int, error) {
	written := 0
	for {
		n, err := f.whenReady(t, unix.POLLOUT, deadline, func(fd int) (int, error) { return write(fd, p[written:]) })
		written += n
		if _, fromKernel := err.(syscall.Errno); fromKernel && written > 0 {
			return written, nil // the next write reports it
		}
		if err != nil || written == len(p) || f.nonblocking.Load() {
			return written, err
		}
	}
}

func (f *osFile) readAt(p []byte, offset int64) (int, error) {
	return f.call(func(fd int) (int, error) { return unix.Pread(fd, p, offset) })
}

func (f *osFile) seek(offset int64, whence int) (position int64, err error) {
	err = f.control(func(fd int) (err error) {
		position, err = unix.Seek(fd, offset, whence)
		return err
	})
	return position, err
}

func (f *osFile) stat() (Stat, error) {
	var st unix.Stat_t
	err := f.control(func(fd int) error { return unix.Fstat(fd, &st) })
	return statFromUnix(&st), err
}

func (f *osFile) list() ([]DirEntry, error) {
	if f.kind() != syscall.S_IFDIR {
		return nil, syscall.ENOTDIR
	}
	fd, err := f.call(duplicate)
	if err != nil {
		return nil, err
	}
	dir := os.NewFile(uintptr(fd), f.dirPath)
	defer dir.Close()
	if _, err := dir.Seek(0, io.SeekStart); err != nil {
		return nil, errno(err)
	}
	entries, err := dir.ReadDir(-1)
	return dirEntries(entries), errno(err)
}

func (f *osFile) poll(events int16) int16 {
	probe := [1]unix.PollFd{{Fd: int32(f.fd), Events: events}}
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
	_, err := restarting(func() (int, error) { return unix.Poll(fds, 0) })
	return err
}

func (f *osFile) close() error {
	if f.watched.Load() {
		f.poller.forget(f)
	}
	switch {
	case f.lender != nil:
		return nil
	case f.fd <= syscall.Stderr:
		return closeStandard(f.fd)
	}
	return unix.Close(f.fd)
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
