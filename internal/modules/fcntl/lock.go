package fcntl

import (
	"encoding/binary"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:function flock(fd, operation, /)
//py:doc Lock or unlock a whole file.
func flock(t *object.Thread, fd object.Descriptor, operation int32) error {
	if err := t.Audit("fcntl.flock", object.Int(int(fd)), object.Int(operation)); err != nil {
		return err
	}
	return t.OSError(collector.RetryIfBusy(t, func() error { return t.Interp.Host.Descriptors.Flock(t.Sched, int(fd), int(operation)) }))
}

//py:function lockf(fd, cmd, len=0, start=0, whence=0, /)
//py:doc Lock or unlock a part of a file. A length of 0 reaches to its end.
func lockf(t *object.Thread, fd object.Descriptor, command int32, length, start int64, whence int32) error {
	if err := t.Audit("fcntl.lockf", object.Int(int(fd)), object.Int(command), object.Int(length), object.Int(start), object.Int(whence)); err != nil {
		return err
	}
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
	return t.OSError(collector.LockRange(t, int(fd), request, lock))
}

// lockPacked serves a command whose argument is a struct flock, and writes the answer over that.
func lockPacked(t *object.Thread, fd, command int, packed []byte) error {
	var lock unix.Flock_t
	whole := make([]byte, binary.Size(lock)) // programs leave out the last fields, or the padding after them
	copy(whole, packed)
	_, err := binary.Decode(whole, binary.NativeEndian, &lock)
	if err != nil {
		return err
	}
	asked := lock
	err = collector.LockRange(t, fd, command, &lock)
	if err == nil && lock != asked {
		_, err = binary.Encode(whole, binary.NativeEndian, &lock)
		copy(packed, whole)
	}
	return err
}
