package fcntl

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
)

var systemConstants = []constant{{"F_FULLFSYNC", unix.F_FULLFSYNC}}

func systemControl(fds *descriptor.Table, fd, command, _ int) (int, error) {
	if command != unix.F_FULLFSYNC {
		return 0, syscall.EINVAL
	}
	return 0, fds.Control(fd, syscall.EINVAL, func(fd int) error {
		_, err := unix.FcntlInt(uintptr(fd), unix.F_FULLFSYNC, 0)
		return err
	})
}
