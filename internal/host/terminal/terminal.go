// Package terminal sets up terminals and pseudo-terminals. An interpreter may do so with any that it has
// a descriptor for.
package terminal

import (
	"path"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/internal/host/oscall"
)

// A Controller works the terminals that one interpreter has open.
type Controller struct {
	fds        *descriptor.Table
	files      *filesys.View
	jobControl bool
}

// New returns a controller for the terminals in fds, whose names it looks for in files.
// Only the owner of the process should have jobControl.
func New(fds *descriptor.Table, files *filesys.View, jobControl bool) Controller {
	return Controller{fds, files, jobControl}
}

// Mode returns a terminal's settings.
func (c *Controller) Mode(fd int) (mode *unix.Termios, err error) {
	err = c.fds.Control(fd, syscall.ENOTTY, func(fd int) (err error) {
		mode, err = unix.IoctlGetTermios(fd, getTermios)
		return err
	})
	return mode, err
}

// SetMode changes a terminal's settings at once.
func (c *Controller) SetMode(fd int, mode *unix.Termios) error {
	return c.fds.Control(fd, syscall.ENOTTY, func(fd int) error { return unix.IoctlSetTermios(fd, setTermios, mode) })
}

// Window returns a terminal's size.
func (c *Controller) Window(fd int) (size *unix.Winsize, err error) {
	err = c.fds.Control(fd, syscall.ENOTTY, func(fd int) (err error) {
		size, err = unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ)
		return err
	})
	return size, err
}

// IsTerminal reports whether a descriptor is open on a terminal.
func (c *Controller) IsTerminal(fd int) bool {
	_, err := c.Mode(fd)
	return err == nil
}

// Size returns the size of a terminal, in characters.
func (c *Controller) Size(fd int) (columns, lines int, err error) {
	size, err := c.Window(fd)
	if err != nil {
		return 0, 0, err
	}
	return int(size.Col), int(size.Row), nil
}

// SetWindow changes a terminal's size.
func (c *Controller) SetWindow(fd int, size *unix.Winsize) error {
	return c.fds.Control(fd, syscall.ENOTTY, func(fd int) error { return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, size) })
}

// Drain waits until a terminal has sent its output. It asks again and again, because
// the kernel's wait cannot be cancelled.
func (c *Controller) Drain(t *ceval.Thread, fd int) error {
	if _, err := c.Mode(fd); err != nil {
		return err
	}
	for c.hasUnsentOutput(fd) {
		if err := t.Sleep(oscall.RetryInterval); err != nil {
			return err
		}
	}
	return nil
}

func (c *Controller) hasUnsentOutput(fd int) bool {
	unsent := 0
	err := c.fds.Control(fd, syscall.ENOTTY, func(fd int) (err error) {
		unsent, err = unix.IoctlGetInt(fd, unix.TIOCOUTQ)
		return err
	})
	return err == nil && unsent > 0
}

// Flush discards a terminal's input, output or both, as tcflush(3) does.
func (c *Controller) Flush(fd, queue int) error {
	return c.fds.Control(fd, syscall.ENOTTY, func(fd int) error { return flushTerminal(fd, queue) })
}

// SetFlow suspends or resumes a terminal's input or output, as tcflow(3) does.
func (c *Controller) SetFlow(fd, action int) error {
	return c.fds.Control(fd, syscall.ENOTTY, func(fd int) error { return setTerminalFlow(fd, action) })
}

// SendBreak sends zero bits for a fraction of a second.
func (c *Controller) SendBreak(fd int) error { return c.fds.Control(fd, syscall.ENOTTY, sendBreak) }

// Unlock lets the other end of a new pseudo-terminal be opened.
func (c *Controller) Unlock(fd int) error { return c.fds.Control(fd, syscall.ENOTTY, unlockTerminal) }

// Peer returns the path of the other end of a pseudo-terminal.
func (c *Controller) Peer(fd int) (name string, err error) {
	err = c.fds.Control(fd, syscall.ENOTTY, func(fd int) (err error) {
		name, err = terminalPeer(fd)
		return err
	})
	return name, err
}

// Name looks for a terminal among the devices that the interpreter can see.
func (c *Controller) Name(fd int) (string, error) {
	if _, err := c.Mode(fd); err != nil {
		return "", err
	}
	device, err := c.fds.Fstat(fd)
	if err != nil {
		return "", err
	}
	for _, dir := range []string{"/dev/pts", "/dev"} {
		entries, _ := c.files.ReadDir(filesys.At(dir)) // either may be missing
		for _, entry := range entries {
			name := path.Join(dir, entry.Name)
			if st, err := c.files.Stat(filesys.At(name), false); err == nil && st.Type() == syscall.S_IFCHR && st.Rdev == device.Rdev {
				return name, nil
			}
		}
	}
	return "", syscall.ENODEV
}

// controlJobs makes a call of job control.
func (c *Controller) controlJobs(fd int, call func(fd int) error) error {
	if !c.jobControl {
		return syscall.EPERM
	}
	return c.fds.Control(fd, syscall.ENOTTY, call)
}

// ForegroundGroup returns the process group that has a terminal.
func (c *Controller) ForegroundGroup(fd int) (group int, err error) {
	err = c.controlJobs(fd, func(fd int) (err error) {
		group, err = unix.IoctlGetInt(fd, unix.TIOCGPGRP)
		return err
	})
	return group, err
}

// SetForegroundGroup gives a terminal to a process group.
func (c *Controller) SetForegroundGroup(fd, group int) error {
	return c.controlJobs(fd, func(fd int) error { return unix.IoctlSetPointerInt(fd, unix.TIOCSPGRP, group) })
}

// Adopt makes a terminal the controlling one of the process's session.
func (c *Controller) Adopt(fd int) error {
	return c.controlJobs(fd, func(fd int) error { return unix.IoctlSetInt(fd, unix.TIOCSCTTY, 0) })
}
