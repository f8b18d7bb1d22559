package fcntl

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
)

var systemConstants = []constant{
	{"F_GETPIPE_SZ", unix.F_GETPIPE_SZ}, {"F_SETPIPE_SZ", unix.F_SETPIPE_SZ},
	{"F_GETLK64", unix.F_GETLK}, {"F_SETLK64", unix.F_SETLK}, {"F_SETLKW64", unix.F_SETLKW},
}

func systemControl(fds *descriptor.Table, fd, command, arg int) (int, error) {
	switch command {
	case unix.F_GETPIPE_SZ:
		return fds.PipeSize(fd)
	case unix.F_SETPIPE_SZ:
		return fds.SetPipeSize(fd, arg)
	}
	return 0, syscall.EINVAL
}
