package terminal

import (
	"strconv"

	"golang.org/x/sys/unix"
)

const (
	getTermios = unix.TCGETS
	setTermios = unix.TCSETS
)

func flushTerminal(fd, queue int) error    { return unix.IoctlSetInt(fd, unix.TCFLSH, queue) }
func setTerminalFlow(fd, action int) error { return unix.IoctlSetInt(fd, unix.TCXONC, action) }
func sendBreak(fd int) error               { return unix.IoctlSetInt(fd, unix.TCSBRK, 0) }
func unlockTerminal(fd int) error          { return unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0) }

func terminalPeer(fd int) (string, error) {
	number, err := unix.IoctlGetUint32(fd, unix.TIOCGPTN)
	return "/dev/pts/" + strconv.Itoa(int(number)), err
}
