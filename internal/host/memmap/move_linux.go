package memmap

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const canMove = true

// move puts a mapping in the place of the pages at to.
func move(from, to unsafe.Pointer, length uintptr) error {
	_, err := unix.MremapPtr(from, length, to, length, unix.MREMAP_MAYMOVE|unix.MREMAP_FIXED)
	return err
}
