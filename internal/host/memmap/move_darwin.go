package memmap

import (
	"syscall"
	"unsafe"
)

const canMove = false

func move(_, _ unsafe.Pointer, _ uintptr) error { return syscall.ENOSYS }
