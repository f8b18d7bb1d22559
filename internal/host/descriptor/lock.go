package descriptor

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/oscall"
)

// Flock takes or drops a lock on a whole file, as flock(2) does. The file must be one that
// the interpreter may change, since a lock can hold up other programs.
func (tb *Table) Flock(t *ceval.Thread, fd, how int) error {
	return tb.lockFile(t, fd, how&unix.LOCK_NB == 0, func(fd int) error { return unix.Flock(fd, how|unix.LOCK_NB) })
}

// LockRange is Flock for a part of a file. Such locks belong to the process, so they do not
// keep its interpreters from each other.
func (tb *Table) LockRange(t *ceval.Thread, fd int, lock *unix.Flock_t, wait bool) error {
	return tb.lockFile(t, fd, wait, func(fd int) error { return unix.FcntlFlock(uintptr(fd), unix.F_SETLK, lock) })
}

// lockFile tries again and again, because the kernel's wait cannot be cancelled.
func (tb *Table) lockFile(t *ceval.Thread, fd int, wait bool, try func(fd int) error) error {
	return tb.Alter(fd, func(f *OSFile) error {
		for {
			if err := try(f.FD); err != syscall.EAGAIN || !wait {
				return err
			}
			if err := t.Sleep(oscall.RetryInterval); err != nil {
				return err
			}
		}
	})
}
