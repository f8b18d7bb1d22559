package host

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
)

// Flock takes or drops a lock on a whole file, as flock(2) does. The file must be one that
// the interpreter may change, since a lock can hold up other programs.
func (h *Host) Flock(t *ceval.Thread, fd, how int) error {
	return h.lockFile(t, fd, how&unix.LOCK_NB == 0, func(fd int) error { return unix.Flock(fd, how|unix.LOCK_NB) })
}

// LockRange is Flock for a part of a file. Such locks belong to the process, so they do not
// keep its interpreters from each other.
func (h *Host) LockRange(t *ceval.Thread, fd int, lock *unix.Flock_t, wait bool) error {
	return h.lockFile(t, fd, wait, func(fd int) error { return unix.FcntlFlock(uintptr(fd), unix.F_SETLK, lock) })
}

// lockFile tries again and again, because the kernel's wait cannot be cancelled.
func (h *Host) lockFile(t *ceval.Thread, fd int, wait bool, try func(fd int) error) error {
	return h.alter(fd, func(f *osFile) error {
		for {
			if err := try(f.fd); err != syscall.EAGAIN || !wait {
				return err
			}
			if err := t.Sleep(retryInterval); err != nil {
				return err
			}
		}
	})
}
