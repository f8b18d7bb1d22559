// Package fcntl is the module fcntl. Descriptors are the interpreter's and not the kernel's, and a request
// can carry pointers, so only known requests are served.
package fcntl

import (
	"encoding/binary"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/modules/preexec"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "fcntl",
	Doc:       "Flags and locks of open files.",
	Functions: preexec.Guard("fcntl", functions, childFunctions, ""),
	Constants: addConstants,
}

func addConstants(add func(string, object.Value)) {
	add("FD_CLOEXEC", object.Int(unix.FD_CLOEXEC))
	add("F_DUPFD", object.Int(unix.F_DUPFD))
	add("F_DUPFD_CLOEXEC", object.Int(unix.F_DUPFD_CLOEXEC))
	add("F_GETFD", object.Int(unix.F_GETFD))
	add("F_SETFD", object.Int(unix.F_SETFD))
	add("F_GETFL", object.Int(unix.F_GETFL))
	add("F_SETFL", object.Int(unix.F_SETFL))
	add("LOCK_SH", object.Int(unix.LOCK_SH))
	add("LOCK_EX", object.Int(unix.LOCK_EX))
	add("LOCK_NB", object.Int(unix.LOCK_NB))
	add("LOCK_UN", object.Int(unix.LOCK_UN))
}

//py:function fcntl(fd, cmd, arg=0, /)
//py:doc Duplicate a descriptor, or get or set its flags. Of the status flags, only O_NONBLOCK can be changed.
func fcntl(t *object.Thread, fd object.Descriptor, command, arg int32) (int, error) {
	result, err := control(t.Interp.Host, int(fd), command, int(arg))
	return result, t.OSError(err)
}

func control(h *host.Host, fd int, command int32, arg int) (int, error) {
	switch command {
	case unix.F_GETFD:
		if inheritable, err := h.Descriptors.Inheritable(fd); inheritable || err != nil {
			return 0, err
		}
		return unix.FD_CLOEXEC, nil
	case unix.F_SETFD:
		return 0, h.Descriptors.SetInheritable(fd, arg&unix.FD_CLOEXEC == 0)
	case unix.F_GETFL:
		return h.Descriptors.StatusFlags(fd)
	case unix.F_SETFL:
		return 0, h.Descriptors.SetBlocking(fd, arg&unix.O_NONBLOCK == 0)
	case unix.F_DUPFD, unix.F_DUPFD_CLOEXEC:
		return h.Descriptors.DupAbove(fd, arg, command == unix.F_DUPFD)
	}
	return 0, syscall.EINVAL
}

//py:function ioctl(fd, request, arg=?, mutate_flag=True, /)
//py:doc Ask for a terminal's size (TIOCGWINSZ) or for the number of unread bytes (FIONREAD).
func ioctl(t *object.Thread, fd object.Descriptor, request int64, arg object.Value, mutate bool) (object.Value, error) {
	answer, err := ask(t.Interp.Host, int(fd), request)
	if err != nil {
		return object.Null, t.OSError(err)
	}
	if arg.IsNull() || arg.HasIndex() {
		return object.Null, t.OSError(syscall.EFAULT)
	}
	defer t.Release(t.Hold())
	if buffer, err := object.ToWritable(t, arg); err == nil && mutate {
		copy(buffer, answer)
		return object.Int(0), nil
	}
	var given []byte
	if text, ok := object.AsStr(arg); ok {
		given = object.ViewBytes(text.Text())
	} else if given, err = t.ToBytes(arg); err != nil {
		return object.Null, err
	}
	result := append([]byte(nil), given...)
	copy(result, answer)
	return t.AdoptBytes(result).Value(), nil
}

func ask(h *host.Host, fd int, request int64) ([]byte, error) {
	switch request {
	case unix.TIOCGWINSZ:
		columns, lines, err := h.Terminals.Size(fd)
		if err != nil {
			return nil, err
		}
		return binary.Append(nil, binary.NativeEndian, unix.Winsize{Row: uint16(lines), Col: uint16(columns)})
	case descriptor.UnreadRequest:
		n, err := h.Descriptors.Unread(fd)
		return binary.NativeEndian.AppendUint32(nil, uint32(n)), err
	}
	return nil, syscall.ENOTTY
}

//py:function flock(fd, operation, /)
//py:doc Lock or unlock a whole file.
func flock(t *object.Thread, fd object.Descriptor, operation int32) error {
	return t.OSError(collector.RetryIfBusy(t, func() error { return t.Interp.Host.Descriptors.Flock(t.Sched, int(fd), int(operation)) }))
}

//py:function lockf(fd, cmd, len=0, start=0, whence=0, /)
//py:doc Lock or unlock a part of a file. A length of 0 reaches to its end.
func lockf(t *object.Thread, fd object.Descriptor, command int32, length, start int64, whence int32) error {
	lock := &unix.Flock_t{Start: start, Len: length, Whence: int16(whence)}
	switch {
	case command == unix.LOCK_UN:
		lock.Type = unix.F_UNLCK
	case command&unix.LOCK_SH != 0:
		lock.Type = unix.F_RDLCK
	case command&unix.LOCK_EX != 0:
		lock.Type = unix.F_WRLCK
	default:
		return t.ValueErrorf("unrecognized lockf argument")
	}
	request := unix.F_SETLKW
	if command&unix.LOCK_NB != 0 {
		request = unix.F_SETLK
	}
	return t.OSError(t.Interp.Host.Descriptors.LockRange(t.Sched, int(fd), request, lock))
}
