package terminal

import (
	"fmt"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	getTermios = unix.TIOCGETA
	setTermios = unix.TIOCSETA
)

// flushTerminal relies on the queues having the numbers of FREAD and FWRITE.
func flushTerminal(fd, queue int) error {
	if queue < unix.TCIFLUSH || queue > unix.TCIOFLUSH {
		return syscall.EINVAL
	}
	return unix.IoctlSetPointerInt(fd, unix.TIOCFLUSH, queue)
}

func setTerminalFlow(fd, action int) error {
	switch action {
	case unix.TCOOFF:
		return unix.IoctlSetInt(fd, unix.TIOCSTOP, 0)
	case unix.TCOON:
		return unix.IoctlSetInt(fd, unix.TIOCSTART, 0)
	case unix.TCIOFF:
		return unix.IoctlSetInt(fd, unix.TIOCIXOFF, 0)
	case unix.TCION:
		return unix.IoctlSetInt(fd, unix.TIOCIXON, 0)
	}
	return syscall.EINVAL
}

func sendBreak(fd int) error {
	if err := unix.IoctlSetInt(fd, unix.TIOCSBRK, 0); err != nil {
		return err
	}
	time.Sleep(400 * time.Millisecond)
	return unix.IoctlSetInt(fd, unix.TIOCCBRK, 0)
}

func unlockTerminal(fd int) error {
	if err := unix.IoctlSetInt(fd, unix.TIOCPTYGRANT, 0); err != nil {
		return err
	}
	return unix.IoctlSetInt(fd, unix.TIOCPTYUNLK, 0)
}

// terminalPeer relies on the two ends having one minor number.
func terminalPeer(fd int) (string, error) {
	if err := unix.IoctlSetInt(fd, unix.TIOCPTYGRANT, 0); err != nil {
		return "", err // it is not the first end of a pseudo-terminal
	}
	var st unix.Stat_t
	err := unix.Fstat(fd, &st)
	return fmt.Sprintf("/dev/ttys%03d", unix.Minor(uint64(st.Rdev))), err
}
