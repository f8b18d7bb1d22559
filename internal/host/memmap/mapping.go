package memmap

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
)

// maxMappings keeps an interpreter far from the kernel's limit, at which Go's own memory would run out.
const maxMappings = 4096

const plainProtection = unix.PROT_READ | unix.PROT_WRITE

// A Mapping is a file, or anonymous memory, that is mapped over the pages of a Go allocation.
// So a slice of it never dangles: it keeps the pages from being reused, and once the mapping
// is closed they are plain memory again.
//
// Touching a page that the file has lost is a fault. See [Guard].
type Mapping struct {
	Data []byte

	first *byte // of the allocation
	pages pages
}

// pages locates the mapped part of an allocation, without keeping that alive.
type pages struct {
	offset, length uintptr
	count          *atomic.Int32
}

func (p pages) cover(first *byte, fd int, offset int64, protection, flags int) error {
	_, err := unix.MmapPtr(fd, offset, unsafe.Add(unsafe.Pointer(first), p.offset), p.length, protection, flags|unix.MAP_FIXED)
	return err
}

// restore gives the pages back to Go. If it cannot, the allocation is kept for another try.
func (p pages) restore(first *byte) {
	if p.cover(first, -1, 0, plainProtection, unix.MAP_PRIVATE|unix.MAP_ANON) != nil {
		runtime.SetFinalizer(first, p.restore)
		return
	}
	p.count.Add(-1)
}

// Map is mmap(2), with -1 for no file. Of the flags only sharing and MAP_ANON have an effect,
// and the memory is never executable.
func (mp *Mapper) Map(fd int, offset int64, size, protection, flags int) (m *Mapping, err error) {
	protection &= plainProtection
	flags &= unix.MAP_SHARED | unix.MAP_PRIVATE | unix.MAP_ANON
	if fd == -1 {
		return mp.mapOverHeap(fd, offset, size, protection, flags|unix.MAP_ANON)
	}
	err = mp.fds.Use(fd, func(f descriptor.File) error {
		if _, ok := descriptor.AsOSFile(f); !ok && (flags&unix.MAP_SHARED == 0 || protection&unix.PROT_WRITE == 0) {
			m, err = mp.mapCopy(f, offset, size)
			return err
		}
		return descriptor.Control(f, syscall.EACCES, func(fd int) (err error) {
			m, err = mp.mapOverHeap(fd, offset, size, protection, flags)
			return err
		})
	})
	return m, err
}

// mapCopy serves a file that the kernel does not have, and that therefore cannot be written.
func (mp *Mapper) mapCopy(f descriptor.File, offset int64, size int) (*Mapping, error) {
	m, err := mp.mapOverHeap(-1, 0, size, plainProtection, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	if _, err := f.ReadAt(m.Data, offset); err != nil {
		m.Close()
		return nil, syscall.ENODEV
	}
	return m, nil
}

// Footprint returns the memory that a mapping of a size takes: whole pages, and one more to align them.
func Footprint(size int) int {
	page := os.Getpagesize()
	return (size+page-1)&^(page-1) + page
}

func (mp *Mapper) mapOverHeap(fd int, offset int64, size, protection, flags int) (*Mapping, error) {
	// Go cannot survive being refused memory, so ask the kernel first.
	trial, err := unix.Mmap(-1, 0, size, plainProtection, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	if err := unix.Munmap(trial); err != nil {
		return nil, err
	}
	count := mp.mappings
	if count.Load() >= maxMappings {
		return nil, syscall.ENOMEM
	}
	count.Add(1)
	page := uintptr(os.Getpagesize())
	block := make([]byte, Footprint(size))
	length := uintptr(len(block)) - page
	start := -uintptr(unsafe.Pointer(&block[0])) & (page - 1)
	m := &Mapping{Data: block[start:][:size:size], first: &block[0], pages: pages{start, length, count}}
	runtime.SetFinalizer(m.first, m.pages.restore)
	if err := m.pages.cover(m.first, fd, offset, protection, flags); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// Close unmaps the file. Later calls do nothing.
func (m *Mapping) Close() {
	if m.first != nil {
		runtime.SetFinalizer(m.first, nil)
		m.pages.restore(m.first)
		m.first, m.Data = nil, nil
	}
}

// Sync writes a part of a mapping to its file.
func Sync(part []byte) error { return unix.Msync(part, unix.MS_SYNC) }

// Advise is madvise(2) for a part of a mapping. It refuses advice that reaches beyond the memory itself.
func Advise(part []byte, advice int) error {
	switch advice {
	case unix.MADV_NORMAL, unix.MADV_RANDOM, unix.MADV_SEQUENTIAL, unix.MADV_WILLNEED, unix.MADV_DONTNEED, unix.MADV_FREE:
		return unix.Madvise(part, advice)
	}
	return syscall.EINVAL
}

// Guard runs f, which touches mapped memory, and returns EFAULT if some of that is gone.
func Guard(f func()) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = syscall.EFAULT
		default:
			panic(failure)
		}
	}()
	f()
	return nil
}
