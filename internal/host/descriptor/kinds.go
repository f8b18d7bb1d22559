package descriptor

import (
	"math"
	"syscall"

	"golang.org/x/sys/unix"
)

// ErrQuota is ENOSPC from the quota of a mount, and not from a device that is full.
var ErrQuota error = quotaError{}

type quotaError struct{}

func (quotaError) Error() string { return syscall.ENOSPC.Error() }
func (quotaError) Unwrap() error { return syscall.ENOSPC }

// CountableDir are the permissions that a real directory under a quota always keeps, so that it can be counted.
const CountableDir = 0o500

// A Bounded file lies under a quota, so whatever can make it grow goes through these methods and never
// straight to the kernel. A write takes what fits, and fails with [ErrQuota] if nothing does.
type Bounded interface {
	File
	measured
	// WriteNow is Write for a goroutine that has no thread.
	WriteNow(p []byte) (int, error)
	WriteAt(p []byte, offset int64) (int, error)
	Truncate(size int64) error
	Allocate(offset, length int64) error
	SetAppending(appends bool) error
}

// A Virtual file can be changed although the kernel does not have it. None of these methods waits.
type Virtual interface {
	Bounded
	// Flags returns the access mode and status flags.
	Flags() int
	Sync() error
	Chmod(mode uint32) error
	SetTimes(times []unix.Timespec) error
	Flock(how int) error
	// SetLock and TestLock are F_SETLK and F_GETLK. Closing the file drops the locks whose owner is its Description.
	SetLock(owner any, lock *unix.Flock_t) error
	TestLock(owner any, lock *unix.Flock_t) error
	DropLocks(owner any)
}

// A measured file can tell the capacity of its mount, which is the zero value if that has no quota.
type measured interface{ Capacity() (Capacity, error) }

// Capacity is the state of a quota, in bytes.
type Capacity struct {
	Quota, Used int64
	// NameCost is what an empty file counts.
	NameCost   int64
	IsReadOnly bool
}

// Statfs describes the file system that holds a file. One with a quota has that for its size.
func Statfs(f File) (st unix.Statfs_t, err error) {
	if f, ok := f.(measured); ok {
		if c, err := f.Capacity(); err != nil || c.NameCost > 0 {
			return c.statfs(), err
		}
	}
	err = Control(f, syscall.EPERM, func(fd int) error { return unix.Fstatfs(fd, &st) })
	return st, err
}

func (c Capacity) statfs() unix.Statfs_t {
	const block = 512
	free, perName := uint64(max(c.Quota-c.Used, 0)), uint64(max(c.NameCost, 1))
	st := unix.Statfs_t{
		Bsize: block, Blocks: uint64(c.Quota) / block, Bfree: free / block, Bavail: free / block,
		Files: uint64(c.Quota) / perName, Ffree: free / perName,
	}
	if c.IsReadOnly {
		st.Flags = 1 // on every system
	}
	completeStatfs(&st)
	return st
}

// SeekTarget returns where lseek(2) moves to in a file that has no holes. It calls measure only if it needs the size.
func SeekTarget(position, offset int64, whence int, measure func() (int64, error)) (int64, error) {
	var from int64
	switch whence {
	case unix.SEEK_SET:
	case unix.SEEK_CUR:
		from = position
	case unix.SEEK_END, unix.SEEK_DATA, unix.SEEK_HOLE:
		size, err := measure()
		switch {
		case err != nil:
			return 0, err
		case whence == unix.SEEK_END:
			from = size
		case offset < 0 || offset >= size:
			return 0, syscall.ENXIO
		case whence == unix.SEEK_HOLE:
			offset = size
		}
	default:
		return 0, syscall.EINVAL
	}
	if offset > math.MaxInt64-from || from+offset < 0 {
		return 0, syscall.EINVAL
	}
	return from + offset, nil
}
