// Package fcntl is the module fcntl. Descriptors are the interpreter's and not the kernel's, and a request
// can carry pointers, so only known requests are served.
package fcntl

import (
	"encoding/binary"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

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

type constant struct {
	name  string
	value int
}

var constants = []constant{
	{"FD_CLOEXEC", unix.FD_CLOEXEC}, {"F_DUPFD", unix.F_DUPFD}, {"F_DUPFD_CLOEXEC", unix.F_DUPFD_CLOEXEC},
	{"F_GETFD", unix.F_GETFD}, {"F_SETFD", unix.F_SETFD}, {"F_GETFL", unix.F_GETFL}, {"F_SETFL", unix.F_SETFL},
	{"F_GETLK", unix.F_GETLK}, {"F_SETLK", unix.F_SETLK}, {"F_SETLKW", unix.F_SETLKW},
	{"F_OFD_GETLK", descriptor.GetOpenFileLock}, {"F_OFD_SETLK", descriptor.SetOpenFileLock}, {"F_OFD_SETLKW", descriptor.SetOpenFileLockWait},
	{"F_RDLCK", unix.F_RDLCK}, {"F_WRLCK", unix.F_WRLCK}, {"F_UNLCK", unix.F_UNLCK},
	{"LOCK_SH", unix.LOCK_SH}, {"LOCK_EX", unix.LOCK_EX}, {"LOCK_NB", unix.LOCK_NB}, {"LOCK_UN", unix.LOCK_UN},
}

func addConstants(add func(string, object.Value)) {
	for _, c := range slices.Concat(constants, systemConstants) {
		add(c.name, object.Int(c.value))
	}
}

// maxArgument is the longest buffer that CPython passes on.
const maxArgument = 1024

// copyArgument returns a copy of the bytes of a str or a buffer.
func copyArgument(t *object.Thread, function string, arg object.Value) (given []byte, err error) {
	if text, ok := object.AsStr(arg); ok {
		given = object.ViewBytes(text.Text())
	} else if given, err = t.ToBytes(arg); err != nil {
		return nil, err
	}
	if len(given) > maxArgument {
		return nil, t.ValueErrorf("%s argument 3 is too long", function)
	}
	return slices.Clone(given), nil
}

//py:function fcntl(fd, cmd, arg=?, /)
//py:doc Duplicate a descriptor, get or set its flags or the size of its pipe, or lock a part of its file.
func fcntl(t *object.Thread, fd object.Descriptor, command int32, arg object.Value) (object.Value, error) {
	if err := t.Audit("fcntl.fcntl", object.Int(int(fd)), object.Int(command), arg.Or(object.None)); err != nil {
		return object.Null, err
	}
	if arg = arg.Or(object.Int(0)); !arg.HasIndex() {
		packed, err := copyArgument(t, "fcntl", arg)
		if err == nil {
			err = t.OSError(lockPacked(t, int(fd), int(command), packed))
		}
		return t.AdoptBytes(packed).Value(), err
	}
	number, err := t.ToInt64(arg)
	if err != nil {
		return object.Null, err
	}
	result, err := control(t.Interp.Host, int(fd), command, int(int32(number)))
	return object.Int(result), t.OSError(err)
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
		return 0, h.Descriptors.SetStatusFlags(fd, arg)
	case unix.F_DUPFD, unix.F_DUPFD_CLOEXEC:
		return h.Descriptors.DupAbove(fd, arg, command == unix.F_DUPFD)
	case unix.F_GETLK, unix.F_SETLK, unix.F_SETLKW, descriptor.GetOpenFileLock, descriptor.SetOpenFileLock, descriptor.SetOpenFileLockWait:
		return 0, syscall.EFAULT // the number would be an address
	}
	return systemControl(h.Descriptors, fd, int(command), arg)
}

//py:function ioctl(fd, request, arg=?, mutate_flag=True, /)
//py:doc Ask for a terminal's size (TIOCGWINSZ) or for the number of unread bytes (FIONREAD).
func ioctl(t *object.Thread, fd object.Descriptor, request int64, arg object.Value, mutate bool) (object.Value, error) {
	if err := t.Audit("fcntl.ioctl", object.Int(int(fd)), object.Int(request), arg.Or(object.None)); err != nil {
		return object.Null, err
	}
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
	result, err := copyArgument(t, "ioctl", arg)
	copy(result, answer)
	return t.AdoptBytes(result).Value(), err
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
