package vfs

import (
	"errors"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
)

// The bytes of a database that are locked. SQLite keeps no data there.
const (
	pendingByte  = 0x40000000
	reservedByte = pendingByte + 1
	sharedFirst  = pendingByte + 2
	sharedSize   = 510
)

// A DiskFile is a file of the interpreter's mounts. Its locks belong to it alone, so they also keep out the
// other connections of this process, and outlast the closing of other descriptors.
type DiskFile struct {
	fs    *FS
	fd    int
	name  string
	level Level
	isNew bool // its folder has yet to be synced
}

func (f *DiskFile) table() *descriptor.Table { return f.fs.Host.Descriptors }

// adopt gives a new file the permissions that the umask took from it, so that all who share the database can use it.
func (f *DiskFile) adopt(permissions uint32) {
	if st, err := f.table().Fstat(f.fd); err == nil && st.Size == 0 && st.Mode&0o777 != permissions {
		_ = f.table().Fchmod(f.fd, permissions) // it may be another user's
	}
}

// Read implements File.
func (f *DiskFile) Read(p []byte, offset int64) Code {
	for len(p) > 0 {
		n, err := descriptor.With(f.table(), f.fd, func(file descriptor.File) (int, error) { return f.readSome(file, p, offset) })
		if err != nil {
			return IORead
		}
		if n == 0 {
			clear(p)
			return ShortRead
		}
		p, offset = p[n:], offset+int64(n)
	}
	return OK
}

func (f *DiskFile) readSome(file descriptor.File, p []byte, offset int64) (int, error) {
	if file, ok := descriptor.AsOSFile(file); ok {
		return file.Call(func(fd int) (int, error) { return unix.Pread(fd, p, offset) })
	}
	if file, ok := file.(descriptor.Virtual); ok {
		return file.ReadAt(f.fs.Owner.Thread(), p, offset)
	}
	own := make([]byte, len(p)) // the embedding program must not keep SQLite's memory
	n, err := file.ReadAt(f.fs.Owner.Thread(), own, offset)
	if err != nil {
		return 0, err
	}
	return copy(p, own[:n]), nil
}

// Write implements File.
func (f *DiskFile) Write(p []byte, offset int64) Code {
	for len(p) > 0 {
		n, err := f.table().WriteAt(f.fd, p, offset)
		switch {
		case errors.Is(f.fs.note(err), syscall.ENOSPC) || err == syscall.EDQUOT || err == nil && n == 0:
			return Full
		case err != nil && err != syscall.EINTR:
			return IOWrite
		}
		p, offset = p[n:], offset+int64(n)
	}
	return OK
}

// Truncate implements File.
func (f *DiskFile) Truncate(size int64) Code {
	return IOTruncate.onError(f.fs.note(f.table().Ftruncate(f.fd, size)))
}

// Sync implements File.
func (f *DiskFile) Sync() Code {
	var err error
	f.fs.Owner.Thread().Blocking(func() { err = f.table().Fsync(f.fd) })
	if err == nil && f.isNew {
		f.isNew = false
		f.fs.syncFolderOf(f.name)
	}
	return IOSync.onError(err)
}

// Size implements File.
func (f *DiskFile) Size() (int64, Code) {
	st, err := f.table().Fstat(f.fd)
	return st.Size, IOStat.onError(err)
}

// HasMoved reports whether the file has lost its name, so that its journal would be another file's.
func (f *DiskFile) HasMoved() bool {
	own, err := f.table().Fstat(f.fd)
	if err != nil || f.name == "" {
		return false
	}
	named, err := f.fs.stat(f.name)
	return err == syscall.ENOENT || err == nil && named.Ino != own.Ino
}

// Lock implements File.
func (f *DiskFile) Lock(level Level) Code {
	code := f.tryLock(level)
	if code == Busy && f.fs.Owner.FreeLocks() {
		code = f.tryLock(level)
	}
	return code
}

func (f *DiskFile) tryLock(level Level) (code Code) {
	switch {
	case f.level >= level:
		return OK
	case level == Shared:
		if code = f.refuseIfLocked(pendingByte, 1); code == OK { // a writer is waiting for the readers to leave
			code = f.setLock(unix.F_RDLCK, sharedFirst, sharedSize)
		}
	case level == Reserved:
		code = f.setLock(unix.F_WRLCK, reservedByte, 1)
	default:
		if f.level == Reserved {
			if code = f.setLock(unix.F_WRLCK, pendingByte, 1); code != OK {
				return code
			}
			f.level = Pending
		}
		code = f.setLock(unix.F_WRLCK, sharedFirst, sharedSize)
	}
	if code == OK {
		f.level = level
	}
	return code
}

// Unlock implements File.
func (f *DiskFile) Unlock(level Level) Code {
	if f.level <= level {
		return OK
	}
	if f.level = level; level == Unlocked {
		return f.setLock(unix.F_UNLCK, 0, 0)
	}
	if code := f.setLock(unix.F_RDLCK, sharedFirst, sharedSize); code != OK {
		return code
	}
	return f.setLock(unix.F_UNLCK, pendingByte, 2)
}

// IsReserved implements File.
func (f *DiskFile) IsReserved() (bool, Code) {
	if f.level >= Reserved {
		return true, OK
	}
	kind, code := f.lockOfOthers(reservedByte, 1)
	return kind == unix.F_WRLCK, code
}

// canLock reports whether the interpreter may lock the file, which it may not in a read-only mount.
func (f *DiskFile) canLock() bool {
	var none unix.Flock_t
	none.Type = unix.F_UNLCK
	return f.table().LockRange(f.fs.Owner.Thread(), f.fd, descriptor.SetOpenFileLock, &none) != syscall.EROFS
}

func (f *DiskFile) setLock(kind int16, start, length int64) Code {
	err := f.table().LockRange(f.fs.Owner.Thread(), f.fd, descriptor.SetOpenFileLock, &unix.Flock_t{Type: kind, Start: start, Len: length})
	if err == syscall.EAGAIN || err == syscall.EACCES {
		return Busy
	}
	return IOLock.onError(err)
}

// lockOfOthers returns the kind of a lock that someone else has on some bytes. Asking holds nobody up, so any mount allows it.
func (f *DiskFile) lockOfOthers(start, length int64) (int16, Code) {
	lock := unix.Flock_t{Type: unix.F_WRLCK, Start: start, Len: length}
	err := f.table().TestLock(f.fd, &lock)
	if err == syscall.ENOTSUP {
		return unix.F_UNLCK, OK
	}
	return lock.Type, IOLock.onError(err)
}

func (f *DiskFile) refuseIfLocked(start, length int64) Code {
	kind, code := f.lockOfOthers(start, length)
	if code == OK && kind == unix.F_WRLCK {
		return Busy
	}
	return code
}

// Close implements File.
func (f *DiskFile) Close() Code {
	f.Unlock(Unlocked) // closing is not enough while a child that has yet to exec has the file too
	return IOClose.onError(f.table().Close(f.fd))
}
