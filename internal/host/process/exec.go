package process

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/signals"
)

// Exec replaces the process with a program, which gets the inheritable descriptors and starts by blocking mask.
// It returns only if it fails.
func (v *View) Exec(t *ceval.Thread, path string, args, env []string, mask signals.Set) error {
	if !v.Owned() || !v.maySpawn {
		return syscall.EPERM
	}
	handover := v.fds.Handover()
	defer handover.Close()
	fds, err := handover.Arrange(t)
	if err != nil {
		return err
	}
	return v.signals.Replacing(mask, func() error { return execWith(path, args, env, fds) })
}

// execWith gives each real descriptor in fds the number that is its key, and executes a program.
// If that fails, every descriptor is put back.
func execWith(path string, args, env []string, fds map[int]int) error {
	above := func(fd int) (int, error) { return duplicateOutside(fd, fds) }
	// Copy the sources out of the way first: one may have the number that another is moving to.
	sources := map[int]int{}
	for target, fd := range fds {
		if source, err := above(fd); err == nil {
			sources[target] = source
			defer unix.Close(source) //nolint:errcheck // Nothing was written.
		}
	}
	for target, source := range sources {
		saved, err := above(target)
		defer restoreDescriptor(target, saved, err == nil)
		if err := unix.Dup2(source, target); err != nil {
			return err
		}
	}
	return syscall.Exec(path, args, env)
}

func restoreDescriptor(fd, saved int, wasOpen bool) {
	if !wasOpen {
		_ = unix.Close(fd)
		return
	}
	_ = unix.Dup2(saved, fd)
	_ = unix.Close(saved)
	if fd > syscall.Stderr {
		unix.CloseOnExec(fd)
	}
}

// duplicateOutside copies a descriptor to a number that is no key of taken. The copy is closed on exec.
func duplicateOutside(fd int, taken map[int]int) (int, error) {
	for lowest := syscall.Stderr + 1; ; lowest++ {
		if _, isTaken := taken[lowest]; isTaken {
			continue
		}
		duplicate, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, lowest)
		if _, isTaken := taken[duplicate]; err != nil || !isTaken {
			return duplicate, err
		}
		_ = unix.Close(duplicate)
		lowest = duplicate
	}
}
