package process

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// Exec replaces the process with a program, which gets the inheritable descriptors.
// It returns only if it fails.
func (v *View) Exec(path string, args, env []string) error {
	if !v.Owned() || !v.maySpawn {
		return syscall.EPERM
	}
	if env == nil {
		env = v.env.All()
	}
	handover := v.fds.Handover()
	defer handover.Close()
	fds, err := handover.Arrange(nil, false)
	if err != nil {
		return err
	}
	return execWith(path, args, env, fds)
}

// execWith moves each real descriptor in fds to its index and executes a program.
// If that fails, every descriptor is put back.
func execWith(path string, args, env []string, fds []uintptr) error {
	above := func(fd int) (int, error) { return unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, len(fds)) }
	// Copy the sources out of the way first: one may have the number that another is moving to.
	sources := map[int]int{}
	for target, fd := range fds {
		if source, err := above(int(fd)); err == nil {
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
