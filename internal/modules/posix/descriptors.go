package posix

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host"
)

// creating is collector.NewDescriptor for an operation that keeps its own results.
func creating(t *object.Thread, op func(*host.Host) error, filenames ...object.Value) error {
	_, err := collector.NewDescriptor(t, func() (int, error) { return 0, op(t.Interp.Host) }, filenames...)
	return err
}

//py:function open(path, flags, mode=511, *, dir_fd=None)
func open(t *object.Thread, v object.Value, flags, mode int32, dir dirFD) (fd int, err error) {
	file, err := byName("open").convert(t, v, dir)
	if err != nil {
		return 0, err
	}
	defer t.Release(t.Hold(file.given))
	if err := t.Audit("open", file.given, object.None, object.Int(flags)); err != nil {
		return 0, err
	}
	collector.BeforeObserving(t)
	err = creating(t, func(h *host.Host) (err error) {
		fd, err = h.Files.Open(t.Sched, file.Path, int(flags), uint32(mode))
		return err
	}, file.given)
	return fd, err
}

//py:function close(fd)
func closeFD(t *object.Thread, fd int32) error {
	return blocking(t, func(h *host.Host) error { return h.Descriptors.Close(int(fd)) })
}

//py:function closerange(fd_low, fd_high, /)
func closeRange(t *object.Thread, low, high int32) {
	t.Sched.Blocking(func() { t.Interp.Host.Descriptors.CloseRange(int(low), int(high)) })
}

//py:function dup(fd, /)
func dup(t *object.Thread, fd int32) (duplicate int, err error) {
	err = creating(t, func(h *host.Host) (err error) { duplicate, err = h.Descriptors.Dup(int(fd)); return err })
	return duplicate, err
}

//py:function dup2(fd, fd2, inheritable=True)
func dup2(t *object.Thread, fd, target int32, inheritable bool) (int32, error) {
	return target, blocking(t, func(h *host.Host) error { return h.Descriptors.Dup2(int(fd), int(target), inheritable) })
}

//py:function pipe()
func pipe(t *object.Thread) (object.Value, error) {
	var r, w int
	err := creating(t, func(h *host.Host) (err error) { r, w, err = h.Descriptors.Pipe(); return err })
	return t.Pack(object.Int(r), object.Int(w)), err
}

//py:function lseek(fd, position, whence, /)
func lseek(t *object.Thread, fd int32, offset int64, whence int32) (int64, error) {
	position, err := t.Interp.Host.Descriptors.Seek(t.Sched, int(fd), offset, int(whence))
	return position, t.OSErrorOr(err)
}

// readBytes returns what fill puts in a buffer of the given size.
func readBytes(t *object.Thread, size int, fill func([]byte) (int, error)) ([]byte, error) {
	if size < 0 {
		return nil, t.OSError(syscall.EINVAL)
	}
	if err := t.ReserveItems(size, 1); err != nil {
		return nil, err
	}
	buffer := make([]byte, size)
	n, err := fill(buffer)
	switch {
	case err != nil:
		return nil, t.OSErrorOr(err)
	case n < size:
		return append([]byte{}, buffer[:n]...), nil // so that the rest can be freed
	}
	return buffer, nil
}

//py:function read(fd, length, /)
func read(t *object.Thread, fd int32, length int) ([]byte, error) {
	return readBytes(t, length, func(buffer []byte) (int, error) { return t.Interp.Host.Descriptors.Read(t.Sched, int(fd), buffer) })
}

//py:function pread(fd, length, offset, /)
func pread(t *object.Thread, fd int32, length int, offset int64) ([]byte, error) {
	return readBytes(t, length, func(buffer []byte) (int, error) {
		return t.Interp.Host.Descriptors.ReadAt(t.Sched, int(fd), buffer, offset)
	})
}

//py:function readinto(fd, buffer, /)
func readInto(t *object.Thread, fd int32, buffer object.Writable) (int, error) {
	n, err := t.Interp.Host.Descriptors.Read(t.Sched, int(fd), buffer)
	return n, t.OSErrorOr(err)
}

//py:function write(fd, data, /)
func write(t *object.Thread, fd int32, data []byte) (n int, err error) {
	err = collector.RetryIfFull(t, func() (err error) {
		n, err = t.Interp.Host.Descriptors.Write(t.Sched, int(fd), data)
		return err
	})
	if _, isErrno := err.(syscall.Errno); isErrno && n > 0 && err != host.ErrOutputLimit {
		return n, nil
	}
	return n, t.OSErrorOr(err)
}

//py:function pwrite(fd, data, offset, /)
func pwrite(t *object.Thread, fd int32, data []byte, offset int64) (n int, err error) {
	err = blocking(t, func(h *host.Host) (err error) { n, err = h.Descriptors.WriteAt(int(fd), data, offset); return err })
	return n, err
}

//py:function ftruncate(fd, length, /)
func ftruncate(t *object.Thread, fd int32, length int64) error {
	if err := t.Audit("os.truncate", object.Int(fd), object.Int(length)); err != nil {
		return err
	}
	return blocking(t, func(h *host.Host) error { return h.Descriptors.Ftruncate(int(fd), length) })
}

//py:function linux.posix_fallocate(fd, offset, length, /)
func allocate(t *object.Thread, fd int32, offset, length int64) error {
	return blocking(t, func(h *host.Host) error { return h.Descriptors.Allocate(int(fd), offset, length) })
}

//py:function linux.posix_fadvise(fd, offset, length, advice, /)
func advise(t *object.Thread, fd int32, offset, length int64, advice int32) error {
	return blocking(t, func(h *host.Host) error { return h.Descriptors.Advise(int(fd), offset, length, int(advice)) })
}

// The commands of lockf(3).
const (
	lockRelease = iota
	lockWait
	lockTry
	lockTest
)

//py:function lockf(fd, command, length, /)
func lockf(t *object.Thread, fd, command int32, length int64) error {
	if err := t.Audit("os.lockf", object.Int(fd), object.Int(command), object.Int(length)); err != nil {
		return err
	}
	request, lock := unix.F_SETLK, unix.Flock_t{Type: unix.F_WRLCK, Whence: io.SeekCurrent, Len: length}
	switch command {
	case lockRelease:
		lock.Type = unix.F_UNLCK
	case lockWait:
		request = unix.F_SETLKW
	case lockTry:
	case lockTest:
		request, lock.Type = unix.F_GETLK, unix.F_RDLCK
	default:
		return t.OSError(syscall.EINVAL)
	}
	err := collector.LockRange(t, int(fd), request, &lock)
	if err == nil && command == lockTest && lock.Type != unix.F_UNLCK {
		err = syscall.EACCES
	}
	return t.OSErrorOr(err)
}

//py:function fsync(fd)
//py:function fdatasync(fd)
func fsync(t *object.Thread, fd openFile) error {
	return blocking(t, func(h *host.Host) error { return h.Descriptors.Fsync(int(fd)) })
}

//py:function get_inheritable(fd, /)
func getInheritable(t *object.Thread, fd int32) (bool, error) {
	inheritable, err := t.Interp.Host.Descriptors.Inheritable(int(fd))
	return inheritable, t.OSErrorOr(err)
}

//py:function set_inheritable(fd, inheritable, /)
func setInheritable(t *object.Thread, fd, inheritable int32) error {
	return t.OSErrorOr(t.Interp.Host.Descriptors.SetInheritable(int(fd), inheritable != 0))
}

//py:function get_blocking(fd, /)
func getBlocking(t *object.Thread, fd int32) (bool, error) {
	blocks, err := t.Interp.Host.Descriptors.Blocking(int(fd))
	return blocks, t.OSErrorOr(err)
}

//py:function set_blocking(fd, blocking, /)
func setBlocking(t *object.Thread, fd int32, blocks bool) error {
	return t.OSErrorOr(t.Interp.Host.Descriptors.SetBlocking(int(fd), blocks))
}

//py:function isatty(fd, /)
func isatty(t *object.Thread, fd int32) bool { return t.Interp.Host.Terminals.IsTerminal(int(fd)) }

//py:function device_encoding(fd)
func deviceEncoding(t *object.Thread, fd int32) object.Value {
	if !isatty(t, fd) {
		return object.None
	}
	return t.Text("utf-8")
}

var terminalSizeType = object.NewStructSequence("os.terminal_size", []string{"columns", "lines"}, 2)

//py:function get_terminal_size(fd=1, /)
func getTerminalSize(t *object.Thread, fd int32) (object.Value, error) {
	columns, lines, err := t.Interp.Host.Terminals.Size(int(fd))
	return t.NewStructSequence(terminalSizeType, object.Int(columns), object.Int(lines)), t.OSErrorOr(err)
}
