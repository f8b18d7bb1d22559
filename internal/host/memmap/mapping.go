package memmap

import (
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
)

// maxMappings keeps an interpreter far from the kernel's limit, at which Go's own memory would run out.
const maxMappings = 4096

const plainProtection = unix.PROT_READ | unix.PROT_WRITE

// leastApart is the size from which a mapping starts outside Go's heap, which never gives address space back.
const leastApart = 16 << 20

// A Mapping is a file, or anonymous memory, that is mapped over the pages of a Go allocation.
// So a slice of it never dangles: it keeps the pages from being reused, and once the mapping
// is closed they are plain memory again. For a large mapping that is so only after [Mapping.Anchor].
//
// Touching a page that the file has lost is a fault. See [Guard].
type Mapping struct {
	Data []byte

	first   *byte // of the allocation; nil while the mapping is apart from the heap
	pages   pages
	cleanup runtime.Cleanup // of one that is apart
	unpin   func()          // nil unless the file lies under a quota
}

// pages locates the mapped part of an allocation, without keeping that alive.
type pages struct {
	offset, length uintptr
	count          *atomic.Int32
}

// cover maps a file over the pages. The race detector would refuse the address that comes back, since it is in Go's heap.
//
//go:nocheckptr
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

// unmap ends a mapping that is apart from the heap.
func (p pages) unmap(address unsafe.Pointer) {
	if unix.MunmapPtr(address, p.length) == nil {
		p.count.Add(-1)
	}
}

// Map is mmap(2), with -1 for no file. Of the flags only sharing and MAP_ANON have an effect,
// and the memory is never executable.
func (mp *Mapper) Map(t *ceval.Thread, fd int, offset int64, size, protection, flags int) (m *Mapping, err error) {
	protection &= plainProtection
	flags &= unix.MAP_SHARED | unix.MAP_PRIVATE | unix.MAP_ANON
	if fd == -1 {
		return mp.mapDescriptor(fd, offset, size, protection, flags|unix.MAP_ANON)
	}
	err = mp.fds.Use(fd, func(f descriptor.File) error {
		real, isReal := descriptor.AsOSFile(f)
		_, isVirtual := f.(descriptor.Virtual)
		writesFile := flags&unix.MAP_SHARED != 0 && protection&unix.PROT_WRITE != 0
		switch {
		case isReal:
			err = real.Control(func(fd int) (err error) {
				m, err = mp.mapDescriptor(fd, offset, size, protection, flags)
				return err
			})
			if err == nil && real.Metered {
				m.pin(f)
			}
		case isVirtual && writesFile && descriptor.Allows(f, unix.O_RDWR):
			err = syscall.ENODEV // as on any file system that cannot map
		case writesFile || isVirtual && !descriptor.Allows(f, unix.O_RDONLY):
			err = syscall.EACCES
		default:
			m, err = mp.mapCopy(t, f, offset, size)
		}
		return err
	})
	return m, err
}

// pin keeps a file open while it is mapped. It takes room until then even if it is removed, so its quota must go on counting it.
func (m *Mapping) pin(f descriptor.File) {
	descriptor.Retain(f)
	m.unpin = sync.OnceFunc(func() { _ = descriptor.Release(f) })     // whoever closed its last descriptor has had an answer
	runtime.AddCleanup(m, func(unpin func()) { go unpin() }, m.unpin) // it may have to wait
}

// mapCopy serves a file that the kernel does not have. The copy does not show later changes.
func (mp *Mapper) mapCopy(t *ceval.Thread, f descriptor.File, offset int64, size int) (*Mapping, error) {
	m, err := mp.mapDescriptor(-1, 0, size, plainProtection, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	for done := 0; done < size; {
		n, err := f.ReadAt(t, m.Data[done:size], offset+int64(done))
		if err == syscall.ESPIPE {
			err = syscall.ENODEV
		} else if err == nil && n == 0 {
			err = syscall.EIO // it is shorter than it claims to be
		}
		if err != nil {
			m.Close()
			return nil, err
		}
		done += n
	}
	return m, nil
}

// Footprint returns the memory that a mapping of a size takes: whole pages, and one more to align them.
func Footprint(size int) int {
	page := os.Getpagesize()
	return (size+page-1)&^(page-1) + page
}

func (mp *Mapper) mapDescriptor(fd int, offset int64, size, protection, flags int) (*Mapping, error) {
	if mp.mappings.Load() >= maxMappings {
		return nil, syscall.ENOMEM
	}
	m := &Mapping{pages: pages{length: uintptr(Footprint(size) - os.Getpagesize()), count: mp.mappings}}
	if canMove && size >= leastApart {
		address, err := unix.MmapPtr(fd, offset, nil, m.pages.length, protection, flags)
		if err != nil {
			return nil, err
		}
		m.pages.count.Add(1)
		m.Data, m.cleanup = unsafe.Slice((*byte)(address), size), runtime.AddCleanup(m, m.pages.unmap, address)
		return m, nil
	}
	block, err := allocate(size)
	if err != nil {
		return nil, err
	}
	m.pages.count.Add(1)
	m.settle(block, size)
	if err := m.pages.cover(m.first, fd, offset, protection, flags); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// allocate returns Go memory with room for the pages of a mapping.
func allocate(size int) ([]byte, error) {
	// Go cannot survive being refused memory, so ask the kernel first.
	trial, err := unix.Mmap(-1, 0, size, plainProtection, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err == nil {
		err = unix.Munmap(trial)
	}
	if err != nil {
		return nil, err
	}
	return make([]byte, Footprint(size)), nil
}

// firstPage returns the offset of the first whole page in block.
func firstPage(block []byte) uintptr {
	return -uintptr(unsafe.Pointer(&block[0])) & uintptr(os.Getpagesize()-1)
}

// settle makes block the memory of m.
func (m *Mapping) settle(block []byte, size int) {
	m.first, m.pages.offset = &block[0], firstPage(block)
	m.Data = block[m.pages.offset:][:size:size]
	runtime.SetFinalizer(m.first, m.pages.restore)
}

// Anchor makes it safe to keep slices of Data after Close. It may change Data, and earlier slices then dangle.
func (m *Mapping) Anchor() error {
	if m.first != nil {
		return nil
	}
	block, err := allocate(len(m.Data))
	if err != nil {
		return err
	}
	if err := move(unsafe.Pointer(&m.Data[0]), unsafe.Pointer(&block[firstPage(block)]), m.pages.length); err != nil {
		m.pages.count.Add(1) // the kernel may have unmapped the block's pages first
		pages{firstPage(block), m.pages.length, m.pages.count}.restore(&block[0])
		return err
	}
	m.cleanup.Stop()
	m.settle(block, len(m.Data))
	return nil
}

// Close unmaps the file. Later calls do nothing.
func (m *Mapping) Close() {
	if m.first != nil {
		runtime.SetFinalizer(m.first, nil)
		m.pages.restore(m.first)
	} else if m.Data != nil {
		m.cleanup.Stop()
		m.pages.unmap(unsafe.Pointer(&m.Data[0]))
	}
	if m.first, m.Data = nil, nil; m.unpin != nil {
		m.unpin()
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
		// The fault's address is no guide, since arm64 under qemu reports none.
		failure := recover()
		if fault, ok := failure.(runtime.Error); ok && strings.Contains(fault.Error(), "invalid memory address") {
			err = syscall.EFAULT
		} else if failure != nil {
			panic(failure)
		}
	}()
	f()
	return nil
}
