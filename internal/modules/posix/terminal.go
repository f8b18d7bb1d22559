package posix

import (
	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/filesys"
)

//py:function posix_openpt(oflag, /)
func openFirstEnd(t *object.Thread, flags int32) (int, error) {
	return collector.NewDescriptor(t, func() (int, error) { return t.Interp.Host.Files.Open(t.Sched, filesys.At("/dev/ptmx"), int(flags), 0) })
}

//py:function grantpt(fd, /)
func grantTerminal(t *object.Thread, fd openFile) error {
	_, err := peerName(t, fd) // the kernel has set the owner already
	return err
}

//py:function unlockpt(fd, /)
func unlockTerminal(t *object.Thread, fd openFile) error {
	return t.OSErrorOr(t.Interp.Host.Terminals.Unlock(int(fd)))
}

//py:function ptsname(fd, /)
func peerName(t *object.Thread, fd openFile) (string, error) {
	name, err := t.Interp.Host.Terminals.Peer(int(fd))
	return name, t.OSErrorOr(err)
}

//py:function openpty()
func openTerminal(t *object.Thread) (object.Value, error) {
	const flags = unix.O_RDWR | unix.O_NOCTTY
	first, err := openFirstEnd(t, flags)
	if err != nil {
		return object.Null, err
	}
	var second int
	err = creating(t, func(h *host.Host) error {
		name, err := h.Terminals.Peer(first)
		if err == nil {
			err = h.Terminals.Unlock(first)
		}
		if err == nil {
			second, err = h.Files.Open(t.Sched, filesys.At(name), flags, 0)
		}
		return err
	})
	if err != nil {
		_ = t.Interp.Host.Descriptors.Close(first) // it was never used
	}
	return t.Pack(object.Int(first), object.Int(second)), err
}

//py:function ttyname(fd, /)
func terminalName(t *object.Thread, fd int32) (_ object.Value, err error) {
	var name string
	err = blocking(t, func(h *host.Host) (err error) { name, err = h.Terminals.Name(int(fd)); return err })
	return t.FSDecode(name), err
}

//py:function ctermid()
func controllingTerminal() string { return "/dev/tty" }

//py:function tcgetpgrp(fd, /)
func foregroundGroup(t *object.Thread, fd int32) (int, error) {
	group, err := t.Interp.Host.Terminals.ForegroundGroup(int(fd))
	return group, t.OSErrorOr(err)
}

//py:function tcsetpgrp(fd, pgid, /)
func setForegroundGroup(t *object.Thread, fd, group int32) error {
	return t.OSErrorOr(t.Interp.Host.Terminals.SetForegroundGroup(int(fd), int(group)))
}

//py:function login_tty(fd, /)
func loginTerminal(t *object.Thread, fd openFile) error {
	h := t.Interp.Host
	_ = h.Process.NewSession() // a leader has one already
	if err := h.Terminals.Adopt(int(fd)); err != nil {
		return t.OSErrorOr(err)
	}
	return t.OSErrorOr(makeStandard(h.Descriptors, int(fd)))
}

// makeStandard moves a descriptor to all three standard ones.
func makeStandard(files *descriptor.Table, fd int) (err error) {
	for standard := 0; standard <= unix.Stderr && err == nil; standard++ {
		err = files.Dup2(fd, standard, true)
	}
	if err == nil && fd > unix.Stderr {
		err = files.Close(fd)
	}
	return err
}
