package process

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// Session returns the session of a process. Job control is for the owner of the process,
// but any interpreter may ask about its own children.
func (v *View) Session(pid int) (int, error) {
	if !v.Owned() && !v.children.has(pid) {
		return 0, syscall.EPERM
	}
	return unix.Getsid(pid)
}

// NewSession makes the process the leader of a session.
func (v *View) NewSession() error {
	if !v.Owned() {
		return syscall.EPERM
	}
	_, err := unix.Setsid()
	return err
}

// ProcessGroup returns the group of a process.
func (v *View) ProcessGroup(pid int) (int, error) {
	if !v.Owned() && !v.children.has(pid) {
		return 0, syscall.EPERM
	}
	return unix.Getpgid(pid)
}

// SetProcessGroup moves a process to a group.
func (v *View) SetProcessGroup(pid, group int) error {
	if !v.Owned() {
		return syscall.EPERM
	}
	return unix.Setpgid(pid, group)
}
