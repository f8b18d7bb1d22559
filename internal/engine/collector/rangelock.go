package collector

import (
	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
)

// LockRange locks, tests or unlocks a part of a file. Closing any descriptor of a file drops its locks,
// so dropped files are closed first: later they would take the new lock with them.
func LockRange(t *object.Thread, fd, command int, lock *unix.Flock_t) error {
	if lock.Type != unix.F_UNLCK {
		Of(t).free(t, everyConcern...)
	}
	return t.Interp.Host.Descriptors.LockRange(t.Sched, fd, command, lock)
}
