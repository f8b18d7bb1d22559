package host

import (
	"path"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
)

// An interpreter may set up any terminal that it was given a descriptor for.

// TerminalMode returns a terminal's settings.
func (h *Host) TerminalMode(fd int) (mode *unix.Termios, err error) {
	err = h.control(fd, syscall.ENOTTY, func(fd int) (err error) {
		mode, err = unix.IoctlGetTermios(fd, getTermios)
		return err
	})
	return mode, err
}

// SetTerminalMode changes a terminal's settings at once.
func (h *Host) SetTerminalMode(fd int, mode *unix.Termios) error {
	return h.control(fd, syscall.ENOTTY, func(fd int) error { return unix.IoctlSetTermios(fd, setTermios, mode) })
}

// Window returns a terminal's size.
func (h *Host) Window(fd int) (size *unix.Winsize, err error) {
	err = h.control(fd, syscall.ENOTTY, func(fd int) (err error) {
		size, err = unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ)
		return err
	})
	return size, err
}

// IsTerminal reports whether a descriptor is open on a terminal.
func (h *Host) IsTerminal(fd int) bool {
	_, err := h.TerminalMode(fd)
	return err == nil
}

// TerminalSize returns the size of a terminal, in characters.
func (h *Host) TerminalSize(fd int) (columns, lines int, err error) {
	size, err := h.Window(fd)
	if err != nil {
		return 0, 0, err
	}
	return int(size.Col), int(size.Row), nil
}

// SetWindow changes a terminal's size.
func (h *Host) SetWindow(fd int, size *unix.Winsize) error {
	return h.control(fd, syscall.ENOTTY, func(fd int) error { return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, size) })
}

// DrainTerminal waits until a terminal has sent its output. It asks again and again, because
// the kernel's wait cannot be cancelled.
func (h *Host) DrainTerminal(t *ceval.Thread, fd int) error {
	if _, err := h.TerminalMode(fd); err != nil {
		return err
	}
	for h.hasUnsentOutput(fd) {
		if err := t.Sleep(retryInterval); err != nil {
			return err
		}
	}
	return nil
}

func (h *Host) hasUnsentOutput(fd int) bool {
	unsent := 0
	err := h.control(fd, syscall.ENOTTY, func(fd int) (err error) {
		unsent, err = unix.IoctlGetInt(fd, unix.TIOCOUTQ)
		return err
	})
	return err == nil && unsent > 0
}

// FlushTerminal discards a terminal's input, output or both, as tcflush(3) does.
func (h *Host) FlushTerminal(fd, queue int) error {
	return h.control(fd, syscall.ENOTTY, func(fd int) error { return flushTerminal(fd, queue) })
}

// SetTerminalFlow suspends or resumes a terminal's input or output, as tcflow(3) does.
func (h *Host) SetTerminalFlow(fd, action int) error {
	return h.control(fd, syscall.ENOTTY, func(fd int) error { return setTerminalFlow(fd, action) })
}

// SendBreak sends zero bits for a fraction of a second.
func (h *Host) SendBreak(fd int) error { return h.control(fd, syscall.ENOTTY, sendBreak) }

// UnlockTerminal lets the other end of a new pseudo-terminal be opened.
func (h *Host) UnlockTerminal(fd int) error { return h.control(fd, syscall.ENOTTY, unlockTerminal) }

// TerminalPeer returns the path of the other end of a pseudo-terminal.
func (h *Host) TerminalPeer(fd int) (name string, err error) {
	err = h.control(fd, syscall.ENOTTY, func(fd int) (err error) {
		name, err = terminalPeer(fd)
		return err
	})
	return name, err
}

// TerminalName looks for a terminal among the devices that the interpreter can see.
func (h *Host) TerminalName(fd int) (string, error) {
	if _, err := h.TerminalMode(fd); err != nil {
		return "", err
	}
	terminal, err := h.Fstat(fd)
	if err != nil {
		return "", err
	}
	for _, dir := range []string{"/dev/pts", "/dev"} {
		entries, _ := h.ReadDir(At(dir)) // either may be missing
		for _, entry := range entries {
			name := path.Join(dir, entry.Name)
			if st, err := h.Stat(At(name), false); err == nil && st.Type() == syscall.S_IFCHR && st.Rdev == terminal.Rdev {
				return name, nil
			}
		}
	}
	return "", syscall.ENODEV
}

// controlJobs is control for the owner of the process.
func (h *Host) controlJobs(fd int, call func(fd int) error) error {
	if !h.process {
		return syscall.EPERM
	}
	return h.control(fd, syscall.ENOTTY, call)
}

// ForegroundGroup returns the process group that has a terminal.
func (h *Host) ForegroundGroup(fd int) (group int, err error) {
	err = h.controlJobs(fd, func(fd int) (err error) {
		group, err = unix.IoctlGetInt(fd, unix.TIOCGPGRP)
		return err
	})
	return group, err
}

// SetForegroundGroup gives a terminal to a process group.
func (h *Host) SetForegroundGroup(fd, group int) error {
	return h.controlJobs(fd, func(fd int) error { return unix.IoctlSetPointerInt(fd, unix.TIOCSPGRP, group) })
}

// AdoptTerminal makes a terminal the controlling one of the process's session.
func (h *Host) AdoptTerminal(fd int) error {
	return h.controlJobs(fd, func(fd int) error { return unix.IoctlSetInt(fd, unix.TIOCSCTTY, 0) })
}
