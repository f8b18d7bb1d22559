package host

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
)

// with calls f with the file of a descriptor.
func with[T any](h *Host, fd int, f func(file) (T, error)) (T, error) {
	file, err := h.files.get(fd)
	if err != nil {
		var none T
		return none, err
	}
	defer release(file) //nolint:errcheck // If this closes the file, CloseFD has already answered.
	return f(file)
}

// use is with for a call that has no result.
func (h *Host) use(fd int, f func(file) error) error {
	_, err := with(h, fd, func(file file) (struct{}, error) { return struct{}{}, f(file) })
	return err
}

// control calls f with the kernel's descriptor for a file, or returns otherwise if it has none.
func control(f file, otherwise syscall.Errno, call func(fd int) error) error {
	if f, ok := asOSFile(f); ok {
		return f.control(call)
	}
	return otherwise
}

func (h *Host) control(fd int, otherwise syscall.Errno, call func(fd int) error) error {
	return h.use(fd, func(f file) error { return control(f, otherwise, call) })
}

// alter is control for a change of metadata, which the kernel allows even through a read-only descriptor.
func (h *Host) alter(fd int, call func(f *osFile) error) error {
	return h.use(fd, func(f file) error {
		if f, ok := asOSFile(f); ok && f.mutable {
			return call(f)
		}
		return syscall.EROFS
	})
}

// Read reads up to len(p) bytes. Zero bytes and no error mean the end of the file.
func (h *Host) Read(t *ceval.Thread, fd int, p []byte) (int, error) {
	return with(h, fd, func(f file) (int, error) { return f.read(t, p) })
}

// Write writes up to len(p) bytes. A blocking descriptor takes them all, unless the wait
// fails: then both the count and the error are returned.
func (h *Host) Write(t *ceval.Thread, fd int, p []byte) (int, error) {
	return with(h, fd, func(f file) (int, error) { return f.write(t, p) })
}

// ReadAt reads at an offset, without moving the file's position.
func (h *Host) ReadAt(fd int, p []byte, offset int64) (int, error) {
	return with(h, fd, func(f file) (int, error) { return f.readAt(p, offset) })
}

// WriteAt writes at an offset, without moving the file's position.
func (h *Host) WriteAt(fd int, p []byte, offset int64) (n int, err error) {
	err = h.control(fd, syscall.ESPIPE, func(fd int) (err error) {
		n, err = unix.Pwrite(fd, p, offset)
		return err
	})
	return max(n, 0), err
}

// SeekFD moves a file's position, as lseek(2) does.
func (h *Host) SeekFD(fd int, offset int64, whence int) (int64, error) {
	return with(h, fd, func(f file) (int64, error) { return f.seek(offset, whence) })
}

// Fstat describes an open file.
func (h *Host) Fstat(fd int) (Stat, error) { return with(h, fd, file.stat) }

// Ftruncate sets the size of an open file.
func (h *Host) Ftruncate(fd int, size int64) error {
	return h.control(fd, syscall.EINVAL, func(fd int) error { return unix.Ftruncate(fd, size) })
}

// Fsync waits until a file's data is on its device.
func (h *Host) Fsync(fd int) error { return h.control(fd, syscall.EINVAL, unix.Fsync) }

// Fchmod is Chmod for an open file.
func (h *Host) Fchmod(fd int, mode uint32) error {
	return h.alter(fd, func(f *osFile) error {
		if !f.unconfined {
			mode &= 0o777
		}
		return unix.Fchmod(f.fd, mode)
	})
}

// Fchown is Chown for an open file.
func (h *Host) Fchown(fd, uid, gid int) error {
	return h.alter(fd, func(f *osFile) error {
		if !f.unconfined {
			return syscall.EPERM
		}
		return unix.Fchown(f.fd, uid, gid)
	})
}

// Futimes is Utimes for an open file.
func (h *Host) Futimes(fd int, times []unix.Timespec) error {
	return h.alter(fd, func(f *osFile) error { return futimes(f.fd, times) })
}

// Fstatfs is Statfs for an open file.
func (h *Host) Fstatfs(fd int) (st unix.Statfs_t, err error) {
	err = h.control(fd, syscall.EPERM, func(fd int) error { return unix.Fstatfs(fd, &st) })
	return st, err
}

// CloseFD closes a descriptor.
func (h *Host) CloseFD(fd int) error { return h.files.remove(fd) }

// CloseRange closes the descriptors from low up to, but not including, high.
func (h *Host) CloseRange(low, high int) {
	for _, fd := range h.files.descriptors(func(fd int, _ slot) bool { return low <= fd && fd < high }) {
		_ = h.files.remove(fd) // closerange ignores errors
	}
}

// Dup returns another descriptor for the same file. It is not inheritable.
func (h *Host) Dup(fd int) (int, error) { return with(h, fd, h.files.add) }

// DupAbove is Dup with the first free number from lowest on.
func (h *Host) DupAbove(fd, lowest int, inheritable bool) (int, error) {
	if lowest < 0 || lowest >= h.files.limit {
		return -1, syscall.EINVAL
	}
	return with(h, fd, func(f file) (int, error) { return h.files.addAbove(f, lowest, inheritable) })
}

// Dup2 makes target refer to the file of fd, closing what it referred to.
func (h *Host) Dup2(fd, target int, inheritable bool) error {
	return h.use(fd, func(f file) error { return h.files.replace(target, f, inheritable) })
}

// Inheritable reports whether child processes get the descriptor.
func (h *Host) Inheritable(fd int) (inheritable bool, err error) {
	err = h.files.edit(fd, func(s *slot) { inheritable = s.inheritable })
	return inheritable, err
}

// SetInheritable says whether child processes get the descriptor.
func (h *Host) SetInheritable(fd int, inheritable bool) error {
	return h.files.edit(fd, func(s *slot) { s.inheritable = inheritable })
}

// Blocking reports whether reads and writes wait, rather than fail with EAGAIN.
func (h *Host) Blocking(fd int) (bool, error) {
	return with(h, fd, func(f file) (bool, error) { return !f.state().nonblocking.Load(), nil })
}

// SetBlocking says whether reads and writes wait. The owner of a borrowed file sees no change.
func (h *Host) SetBlocking(fd int, blocking bool) error {
	return h.use(fd, func(f file) error {
		if f, ok := asOSFile(f); ok && f.lender == nil {
			if err := unix.SetNonblock(f.fd, !blocking); err != nil {
				return err
			}
		}
		f.state().nonblocking.Store(!blocking)
		return nil
	})
}

// MaxFiles returns the bound on descriptor numbers.
func (h *Host) MaxFiles() int { return h.files.limit }

// Pipe returns the two ends of a new pipe. They are not inheritable.
func (h *Host) Pipe() (r, w int, err error) {
	fds, err := pipe()
	if err != nil {
		return -1, -1, err
	}
	return h.files.addPair(&osFile{fd: fds[0]}, &osFile{fd: fds[1]})
}

// StatusFlags returns a descriptor's access mode and status flags, as F_GETFL does.
func (h *Host) StatusFlags(fd int) (int, error) {
	return with(h, fd, func(f file) (flags int, err error) {
		switch f.(type) {
		case *writerFile:
			flags = unix.O_WRONLY
		case *nullFile:
			flags = unix.O_RDWR
		}
		if real, ok := asOSFile(f); ok {
			flags, err = real.statusFlags()
		}
		if flags &^= unix.O_NONBLOCK; f.state().nonblocking.Load() {
			flags |= unix.O_NONBLOCK
		}
		return flags, err
	})
}

// Unread returns how many bytes a read would get at once.
func (h *Host) Unread(fd int) (n int, err error) {
	err = h.control(fd, syscall.ENOTTY, func(fd int) (err error) {
		n, err = unix.IoctlGetInt(fd, UnreadRequest)
		return err
	})
	return int(int32(n)), err
}
