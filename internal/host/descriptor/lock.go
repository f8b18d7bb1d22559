package descriptor

import (
	"io"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/inode"
	"github.com/subpy/subpy/internal/host/oscall"
)

// Flock takes or drops a lock on a whole file, as flock(2) does. The file must be one that
// the interpreter may change, since a lock can hold up other programs.
func (tb *Table) Flock(t *ceval.Thread, fd, how int) error {
	wait := how&unix.LOCK_NB == 0
	return tb.alter(fd, func(f Virtual) error {
		return retryLock(t, wait, func() error { return f.Flock(how) })
	}, func(f *OSFile) error {
		return retryLock(t, wait, func() error { return unix.Flock(f.FD, how|unix.LOCK_NB) })
	})
}

// retryLock tries again and again, because the kernel's wait cannot be cancelled.
func retryLock(t *ceval.Thread, wait bool, try func() error) error {
	for {
		if err := try(); err != syscall.EAGAIN || !wait {
			return err
		}
		if err := t.Sleep(oscall.RetryInterval); err != nil {
			return err
		}
	}
}

// LockRange is Flock for a part of a file. The command is one of fcntl(2)'s for getting or setting a lock.
// The table stands for the process of POSIX: its descriptors share their locks, closing any one of a file's
// drops them all, and other tables are kept out.
func (tb *Table) LockRange(t *ceval.Thread, fd, command int, lock *unix.Flock_t) error {
	wait := command == unix.F_SETLKW || command == SetOpenFileLockWait
	return retryLock(t, wait, func() error {
		tb.locks.mu.Lock() // first, so that a descriptor which is being closed gets no lock
		defer tb.locks.mu.Unlock()
		return tb.alter(fd, func(f Virtual) error { return tb.lockVirtual(f, command, lock) }, func(f *OSFile) error {
			switch command {
			case unix.F_GETLK:
				return tb.locks.apply(f, unix.F_GETLK, GetOpenFileLock, lock)
			case unix.F_SETLK, unix.F_SETLKW:
				if lock.Type == unix.F_RDLCK && !Allows(f, unix.O_RDONLY) || lock.Type == unix.F_WRLCK && !Allows(f, unix.O_WRONLY) {
					return syscall.EBADF
				}
				return tb.locks.apply(f, unix.F_SETLK, SetOpenFileLock, lock)
			case GetOpenFileLock:
				return unix.FcntlFlock(uintptr(f.FD), GetOpenFileLock, lock)
			case SetOpenFileLock, SetOpenFileLockWait:
				return unix.FcntlFlock(uintptr(f.FD), SetOpenFileLock, lock)
			}
			return syscall.EINVAL
		})
	})
}

func (tb *Table) lockVirtual(f Virtual, command int, lock *unix.Flock_t) error {
	switch command {
	case unix.F_GETLK:
		return f.TestLock(&tb.locks, lock)
	case unix.F_SETLK, unix.F_SETLKW:
		return f.SetLock(&tb.locks, lock)
	case GetOpenFileLock:
		return f.TestLock(f.State(), lock)
	case SetOpenFileLock, SetOpenFileLockWait:
		return f.SetLock(f.State(), lock)
	}
	return syscall.EINVAL
}

// TestLock is LockRange with [GetOpenFileLock], but for any mount, since asking holds nobody up.
// A file that nobody can lock gives ENOTSUP.
func (tb *Table) TestLock(fd int, lock *unix.Flock_t) error {
	return tb.Use(fd, func(f File) error {
		if f, ok := f.(Virtual); ok {
			return tb.lockVirtual(f, GetOpenFileLock, lock)
		}
		return Control(f, syscall.ENOTSUP, func(fd int) error { return unix.FcntlFlock(uintptr(fd), GetOpenFileLock, lock) })
	})
}

// OwnProcess says that no other table is in the process. Its locks are then the process's, and carry its id.
func (tb *Table) OwnProcess() { tb.ownsProcess, tb.locks.ofProcess = true, true }

// rangeLocks are a table's locks on parts of files. The kernel's belong either to the whole process or to one open
// file. So each locked file is opened once more, and that holder has the locks for all of the table's descriptors.
type rangeLocks struct {
	ofProcess bool // no holders are needed

	mu      sync.Mutex
	holders map[inode.ID]int
}

func identify(f *OSFile) (inode.ID, error) {
	st, err := f.Stat()
	return st.ID(), err
}

// apply runs a command, given in its forms for a process and for an open file. The caller holds mu.
func (l *rangeLocks) apply(f *OSFile, forProcess, forOpenFile int, lock *unix.Flock_t) error {
	holder, err := l.holder(f)
	if err != nil {
		return err
	}
	if l.ofProcess {
		return unix.FcntlFlock(uintptr(f.FD), forProcess, lock)
	}
	request := *lock
	if request.Pid = 0; request.Whence == io.SeekCurrent { // the holder has a position of its own
		position, err := unix.Seek(f.FD, 0, io.SeekCurrent)
		if err != nil {
			return err
		}
		request.Whence, request.Start = io.SeekStart, request.Start+position
	}
	switch err := unix.FcntlFlock(uintptr(holder), forOpenFile, &request); {
	case err == syscall.EBADF:
		return syscall.ENOLCK // the holder could not be opened for both reading and writing
	case err != nil || forProcess != unix.F_GETLK:
		return err
	case request.Type == unix.F_UNLCK:
		lock.Type = unix.F_UNLCK
	default:
		*lock = request
	}
	return nil
}

func (l *rangeLocks) holder(f *OSFile) (int, error) {
	id, err := identify(f)
	holder, ok := l.holders[id]
	if ok || err != nil {
		return holder, err
	}
	if holder = -1; !l.ofProcess {
		if f.Kind() == syscall.S_IFREG { // opening anything else has effects
			holder, err = Reopen(f.FD, unix.O_RDWR)
		}
		if err != nil || holder < 0 {
			if holder, err = Duplicate(f.FD); err != nil {
				return -1, err
			}
		}
	}
	if l.holders == nil {
		l.holders = map[inode.ID]int{}
	}
	l.holders[id] = holder
	return holder, nil
}

// drop ends the locks on a file, because one of its descriptors has been closed.
func (l *rangeLocks) drop(closed File) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if f, ok := closed.(Virtual); ok {
		f.DropLocks(l)
	}
	f, ok := AsOSFile(closed)
	if !ok || len(l.holders) == 0 {
		return
	}
	id, _ := identify(f) // a file that cannot be described was never locked
	if holder, ok := l.holders[id]; ok {
		// Closing is not enough while a child that has yet to exec has the holder too.
		_ = l.apply(f, unix.F_SETLK, SetOpenFileLock, &unix.Flock_t{Type: unix.F_UNLCK})
		if delete(l.holders, id); holder >= 0 {
			_ = unix.Close(holder) // nothing was written
		}
	}
}
