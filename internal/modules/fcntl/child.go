package fcntl

import (
	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/preexec"
)

// These stand in for their namesakes in a preexec_fn.

//py:function child.ioctl(fd, request, arg=?, mutate_flag=True, /)
func childIoctl(t *object.Thread, fd object.Descriptor, request int64, _ object.Value, _ bool) (int, error) {
	if request != unix.TIOCSCTTY {
		return 0, preexec.Refuse(t, "this request of fcntl.ioctl")
	}
	return 0, t.OSErrorOr(preexec.Child(t).SetTerminal(t.Sched, int(fd)))
}

//py:function child.fcntl(fd, cmd, arg=0, /)
func childFcntl(t *object.Thread, fd object.Descriptor, command, arg int32) (int, error) {
	files := preexec.Child(t).Handover.Files()
	switch command {
	case unix.F_SETFD:
		return 0, t.OSErrorOr(files.SetInheritable(int(fd), arg&unix.FD_CLOEXEC == 0))
	case unix.F_GETFD:
		inheritable, err := files.Inheritable(int(fd))
		if inheritable {
			return 0, nil
		}
		return unix.FD_CLOEXEC, t.OSErrorOr(err)
	}
	return 0, preexec.Refuse(t, "this command of fcntl.fcntl")
}
