package descriptor

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/inode"
)

// With calls f with the file of a descriptor.
func With[T any](tb *Table, fd int, f func(File) (T, error)) (T, error) {
	opened, err := tb.Get(fd)
	if err != nil {
		var none T
		return none, err
	}
	defer Release(opened) //nolint:errcheck // If this closes the file, Close has already answered.
	return f(opened)
}

// Use is [With] for a call that has no result.
func (tb *Table) Use(fd int, f func(File) error) error {
	_, err := With(tb, fd, func(opened File) (struct{}, error) { return struct{}{}, f(opened) })
	return err
}

// Control calls call with the kernel's descriptor for a file, or returns otherwise if it has none.
func Control(f File, otherwise syscall.Errno, call func(fd int) error) error {
	if f, ok := AsOSFile(f); ok {
		return f.Control(call)
	}
	return otherwise
}

// Control is [Control] for the file of a descriptor.
func (tb *Table) Control(fd int, otherwise syscall.Errno, call func(fd int) error) error {
	return tb.Use(fd, func(f File) error { return Control(f, otherwise, call) })
}

// alter makes a change of metadata, which the kernel allows even through a read-only descriptor, in the way that suits the file.
func (tb *Table) alter(fd int, virtual func(Virtual) error, real func(*OSFile) error) error {
	return tb.Use(fd, func(f File) error {
		if f, ok := f.(Virtual); ok {
			return virtual(f)
		}
		if f, ok := AsOSFile(f); ok && f.Mutable {
			return real(f)
		}
		return syscall.EROFS
	})
}

// Read reads up to len(p) bytes. Zero bytes and no error mean the end of the file.
func (tb *Table) Read(t *ceval.Thread, fd int, p []byte) (int, error) {
	return With(tb, fd, func(f File) (int, error) { return f.Read(t, p) })
}

// Write writes up to len(p) bytes. A blocking descriptor takes them all, unless the wait
// fails: then both the count and the error are returned.
func (tb *Table) Write(t *ceval.Thread, fd int, p []byte) (int, error) {
	n, err := With(tb, fd, func(f File) (int, error) { return tb.write(t, f, p) })
	tb.output.noteWrite(fd, len(p), n, err)
	return n, err
}

// ReadAt reads at an offset, without moving the file's position.
func (tb *Table) ReadAt(t *ceval.Thread, fd int, p []byte, offset int64) (int, error) {
	return With(tb, fd, func(f File) (int, error) { return f.ReadAt(t, p, offset) })
}

// WriteAt writes at an offset, without moving the file's position.
func (tb *Table) WriteAt(fd int, p []byte, offset int64) (int, error) {
	return With(tb, fd, func(f File) (n int, err error) {
		if f, ok := f.(Bounded); ok {
			return f.WriteAt(p, offset)
		}
		err = Control(f, syscall.ESPIPE, func(fd int) (err error) {
			n, err = unix.Pwrite(fd, p, offset)
			return err
		})
		return max(n, 0), err
	})
}

// WriteNow writes without waiting for the file to be ready. One that is neither the kernel's nor [Bounded] gives otherwise.
func WriteNow(f File, otherwise syscall.Errno, p []byte) (int, error) {
	if f, ok := f.(Bounded); ok {
		return f.WriteNow(p)
	}
	if f, ok := AsOSFile(f); ok {
		return f.Call(func(fd int) (int, error) { return unix.Write(fd, p) })
	}
	return 0, otherwise
}

// Seek moves a file's position, as lseek(2) does.
func (tb *Table) Seek(t *ceval.Thread, fd int, offset int64, whence int) (int64, error) {
	return With(tb, fd, func(f File) (int64, error) { return f.Seek(t, offset, whence) })
}

// Fstat describes an open file.
func (tb *Table) Fstat(fd int) (inode.Stat, error) { return With(tb, fd, File.Stat) }

// Ftruncate sets the size of an open file.
func (tb *Table) Ftruncate(fd int, size int64) error {
	return tb.Use(fd, func(f File) error { return Truncate(f, size) })
}

// Truncate sets the size of a file.
func Truncate(f File, size int64) error {
	if f, ok := f.(Bounded); ok {
		return f.Truncate(size)
	}
	return Control(f, syscall.EINVAL, func(fd int) error { return unix.Ftruncate(fd, size) })
}

// Fsync waits until a file's data is on its device.
func (tb *Table) Fsync(fd int) error {
	return tb.Use(fd, func(f File) error {
		if f, ok := f.(Virtual); ok {
			return f.Sync()
		}
		return Control(f, syscall.EINVAL, unix.Fsync)
	})
}

// Fchmod changes the mode of an open file. In a mount only the permission bits can be set.
func (tb *Table) Fchmod(fd int, mode uint32) error {
	return tb.alter(fd, func(f Virtual) error { return f.Chmod(mode) }, func(f *OSFile) error {
		if !f.Unconfined {
			mode &= 0o777
		}
		if f.Metered && f.Kind() == syscall.S_IFDIR {
			mode |= CountableDir
		}
		return unix.Fchmod(f.FD, mode)
	})
}

// Fchown changes the owner of an open file on the real file system.
func (tb *Table) Fchown(fd, uid, gid int) error {
	keep := func(f File) error {
		st, err := f.Stat()
		if err != nil {
			return err
		}
		return st.CheckOwnerStays(uid, gid)
	}
	return tb.alter(fd, func(f Virtual) error { return keep(f) }, func(f *OSFile) error {
		if !f.Unconfined {
			return keep(f)
		}
		return unix.Fchown(f.FD, uid, gid)
	})
}

// Futimes sets an open file's access and modification times, or makes them the present if times is nil.
func (tb *Table) Futimes(fd int, times []unix.Timespec) error {
	return tb.alter(fd, func(f Virtual) error { return f.SetTimes(times) }, func(f *OSFile) error { return futimes(f.FD, times) })
}

// Allocate makes sure that a part of a file has room on its device.
func (tb *Table) Allocate(fd int, offset, length int64) error {
	return tb.Use(fd, func(f File) error {
		if f, ok := f.(Bounded); ok {
			return f.Allocate(offset, length)
		}
		return Control(f, syscall.EBADF, func(fd int) error { return Allocate(fd, offset, length) })
	})
}

// Advise tells the kernel how a part of a file will be used. A file that the kernel does not have needs no advice.
func (tb *Table) Advise(fd int, offset, length int64, advice int) error {
	return tb.Use(fd, func(f File) error {
		if real, ok := AsOSFile(f); ok {
			return real.Control(func(fd int) error { return advise(fd, offset, length, advice) })
		}
		return nil
	})
}

// CloseRange closes the descriptors from low up to, but not including, high.
func (tb *Table) CloseRange(low, high int) {
	for _, fd := range tb.descriptors(func(fd int, _ slot) bool { return low <= fd && fd < high }) {
		_ = tb.Close(fd) // closerange ignores errors
	}
}

// Dup returns another descriptor for the same file. It is not inheritable.
func (tb *Table) Dup(fd int) (int, error) { return With(tb, fd, tb.Add) }

// DupAbove is Dup with the first free number from lowest on.
func (tb *Table) DupAbove(fd, lowest int, inheritable bool) (int, error) {
	if lowest < 0 || lowest >= tb.limit {
		return -1, syscall.EINVAL
	}
	return With(tb, fd, func(f File) (int, error) { return tb.addAbove(f, lowest, inheritable) })
}

// Dup2 makes target refer to the file of fd, closing what it referred to.
func (tb *Table) Dup2(fd, target int, inheritable bool) error {
	return tb.Use(fd, func(f File) error {
		if fd == target {
			return tb.SetInheritable(fd, inheritable) // nothing is closed, so its locks stay
		}
		return tb.replace(target, f, inheritable)
	})
}

// Inheritable reports whether child processes get the descriptor.
func (tb *Table) Inheritable(fd int) (inheritable bool, err error) {
	err = tb.edit(fd, func(s *slot) { inheritable = s.inheritable })
	return inheritable, err
}

// SetInheritable says whether child processes get the descriptor.
func (tb *Table) SetInheritable(fd int, inheritable bool) error {
	return tb.edit(fd, func(s *slot) { s.inheritable = inheritable })
}

// Blocking reports whether reads and writes wait, rather than fail with EAGAIN.
func (tb *Table) Blocking(fd int) (bool, error) {
	return With(tb, fd, func(f File) (bool, error) { return !f.State().Nonblocking.Load(), nil })
}

// SetBlocking says whether reads and writes wait. The owner of a borrowed file sees no change.
func (tb *Table) SetBlocking(fd int, blocking bool) error {
	return tb.Use(fd, func(f File) error {
		if f, ok := AsOSFile(f); ok && f.lender == nil {
			if err := unix.SetNonblock(f.FD, !blocking); err != nil {
				return err
			}
		}
		f.State().Nonblocking.Store(!blocking)
		return nil
	})
}

// MaxFiles returns the bound on descriptor numbers.
func (tb *Table) MaxFiles() int { return tb.limit }

// Pipe returns the two ends of a new pipe. They are not inheritable.
func (tb *Table) Pipe() (r, w int, err error) {
	fds, err := pipe()
	if err != nil {
		return -1, -1, err
	}
	return tb.AddPair(&OSFile{FD: fds[0]}, &OSFile{FD: fds[1]})
}

// StatusFlags returns a descriptor's access mode and status flags, as F_GETFL does.
func (tb *Table) StatusFlags(fd int) (int, error) { return With(tb, fd, statusFlags) }

func statusFlags(f File) (flags int, err error) {
	switch f := f.(type) {
	case Virtual:
		flags = f.Flags()
	case *writerFile:
		flags = unix.O_WRONLY
	case *NullFile:
		flags = unix.O_RDWR
	}
	if real, ok := AsOSFile(f); ok {
		flags, err = real.statusFlags()
	}
	if flags &^= unix.O_NONBLOCK; f.State().Nonblocking.Load() {
		flags |= unix.O_NONBLOCK
	}
	return flags, err
}

// Allows reports whether f is open for the access mode in flags.
func Allows(f File, flags int) bool {
	has, err := statusFlags(f)
	return err == nil && (has&unix.O_ACCMODE == unix.O_RDWR || has&unix.O_ACCMODE == flags&unix.O_ACCMODE)
}

// SetStatusFlags changes a descriptor's status flags, as F_SETFL does. It refuses O_ASYNC, whose signal
// would go to the whole process, and any change that the owner of a borrowed file would see.
func (tb *Table) SetStatusFlags(fd, flags int) error {
	err := tb.Use(fd, func(f File) error {
		if f, ok := f.(Bounded); ok {
			return f.SetAppending(flags&unix.O_APPEND != 0)
		}
		real, ok := AsOSFile(f)
		if !ok {
			return nil // it has no position to write at, and no device
		}
		old, err := real.statusFlags()
		changed := (old ^ flags) & (settableFlags | unix.O_ASYNC)
		switch {
		case err != nil || changed == 0:
			return err
		case real.Lent():
			return syscall.EPERM
		case changed&flags&unix.O_ASYNC != 0:
			return syscall.EINVAL
		}
		_, err = unix.FcntlInt(uintptr(real.FD), unix.F_SETFL, old^changed)
		return err
	})
	if err != nil {
		return err
	}
	return tb.SetBlocking(fd, flags&unix.O_NONBLOCK == 0)
}

// Unread returns how many bytes a read would get at once.
func (tb *Table) Unread(fd int) (n int, err error) {
	err = tb.Control(fd, syscall.ENOTTY, func(fd int) (err error) {
		n, err = unix.IoctlGetInt(fd, UnreadRequest)
		return err
	})
	return int(int32(n)), err
}
