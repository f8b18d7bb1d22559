package oscall

import (
	"syscall"
	"unsafe"
)

// A Raw is a system call that is prepared in advance, so that a forked child can make it without Go's runtime.
type Raw struct {
	trap uintptr
	args [4]uintptr
	kept [4]unsafe.Pointer // keeps what args point to alive, and off the stack, which can move
}

// NewRaw prepares a call. Each argument is an int or an unsafe.Pointer.
func NewRaw(trap uintptr, args ...any) Raw {
	call := Raw{trap: trap}
	for i, arg := range args {
		if pointer, ok := arg.(unsafe.Pointer); ok {
			call.args[i], call.kept[i] = uintptr(pointer), pointer
		} else {
			call.args[i] = uintptr(arg.(int))
		}
	}
	return call
}

// Do makes the call.
//
//go:nosplit
//go:norace
func (c *Raw) Do() (r1, r2 uintptr, errno syscall.Errno) {
	return syscall.RawSyscall6(c.trap, c.args[0], c.args[1], c.args[2], c.args[3], 0, 0)
}
