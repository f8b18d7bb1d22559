package host

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// Session returns the session of a process. This and the rest of job control are for the owner of the process.
func (h *Host) Session(pid int) (int, error) {
	if !h.process {
		return 0, syscall.EPERM
	}
	return unix.Getsid(pid)
}

// NewSession makes the process the leader of a session.
func (h *Host) NewSession() error {
	if !h.process {
		return syscall.EPERM
	}
	_, err := unix.Setsid()
	return err
}

// ProcessGroup returns the group of a process.
func (h *Host) ProcessGroup(pid int) (int, error) {
	if !h.process {
		return 0, syscall.EPERM
	}
	return unix.Getpgid(pid)
}

// SetProcessGroup moves a process to a group.
func (h *Host) SetProcessGroup(pid, group int) error {
	if !h.process {
		return syscall.EPERM
	}
	return unix.Setpgid(pid, group)
}
