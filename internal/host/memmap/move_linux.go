package memmap

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const canMove = true

// move puts a mapping in the place of the pages at to.
func move(from, to unsafe.Pointer, length uintptr) error {
	// MremapPtr would make a pointer of the result, which the race detector refuses.
	_, _, errno := unix.Syscall6(unix.SYS_MREMAP, uintptr(from), length, length, unix.MREMAP_MAYMOVE|unix.MREMAP_FIXED, uintptr(to), 0)
	if errno != 0 {
		return errno
	}
	return nil
}
