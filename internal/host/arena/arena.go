// Package arena is memory outside Go's heap that grows without moving, so that a file can be mapped into the middle of it.
// It is for code that was translated from WebAssembly, which addresses all its data as one slice.
package arena

import (
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
)

// PageSize is the unit of every size and offset. It is a multiple of each system's own.
const PageSize = 64 << 10

const (
	readWrite = unix.PROT_READ | unix.PROT_WRITE
	anonymous = unix.MAP_PRIVATE | unix.MAP_ANON
)

// An Arena is a range of addresses, of which the first part is in use. One that is dropped is unmapped.
type Arena struct {
	// Data is the part in use. Slices of it dangle once the arena is closed or dropped.
	Data []byte

	reserved []byte
	cleanup  runtime.Cleanup
}

// New returns an empty arena that can grow to about limit, or to less if the process is short of addresses.
func New(limit int) (*Arena, error) {
	const shareOfAddresses = 16
	var addresses unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &addresses) == nil {
		limit = int(min(uint64(limit), addresses.Cur/shareOfAddresses))
	}
	reserved, err := unix.Mmap(-1, 0, limit&^(PageSize-1), unix.PROT_NONE, anonymous)
	if err != nil {
		return nil, err
	}
	a := &Arena{Data: reserved[:0:0], reserved: reserved}
	a.cleanup = runtime.AddCleanup(a, unmap, reserved)
	return a, nil
}

func unmap(reserved []byte) { _ = unix.Munmap(reserved) } // it fails only for what is not mapped

// Grow adds zeroed pages to Data.
func (a *Arena) Grow(size int) error {
	end := len(a.Data) + size
	if end > len(a.reserved) {
		return syscall.ENOMEM
	}
	if err := unix.Mprotect(a.reserved[len(a.Data):end], readWrite); err != nil {
		return err
	}
	a.Data = a.reserved[:end:end]
	return nil
}

// Forbid makes any use of the page at an offset a fault.
func (a *Arena) Forbid(at int) error { return unix.Mprotect(a.Data[at:at+PageSize], unix.PROT_NONE) }

// Revoke makes any use of the arena a fault. Any goroutine may call it, until Close.
func (a *Arena) Revoke() error { return unix.Mprotect(a.reserved, unix.PROT_NONE) }

// Share makes the page at an offset show a part of a file. Touching what lies past the file's end is a fault.
func (a *Arena) Share(at int, f descriptor.File, offset int64, isWritable bool) error {
	protection := unix.PROT_READ
	if isWritable {
		protection = readWrite
	}
	return descriptor.Control(f, syscall.ENODEV, func(fd int) error { return a.cover(at, fd, offset, protection, unix.MAP_SHARED) })
}

// Unshare undoes Share.
func (a *Arena) Unshare(at int) error { return a.cover(at, -1, 0, readWrite, anonymous) }

func (a *Arena) cover(at, fd int, offset int64, protection, flags int) error {
	_, err := unix.MmapPtr(fd, offset, unsafe.Pointer(&a.Data[at]), PageSize, protection, flags|unix.MAP_FIXED)
	return err
}

// Close gives the memory back. Later calls do nothing.
func (a *Arena) Close() {
	if a.reserved != nil {
		a.cleanup.Stop()
		unmap(a.reserved)
		a.Data, a.reserved = nil, nil
	}
}
