package mmap

import (
	"math"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/memmap"
)

//py:type mmap.mmap subclassable weakref
//py:doc A file, or anonymous memory, that acts both as a bytearray and as a file.
type mapping struct {
	object.Header
	memory            *memmap.Mapping `walk:"more" copy:"more"` // nil once closed
	exports           object.Exports
	position          int
	fd                int // a duplicate, or -1
	tracksFile        bool
	offset            int64
	access            int32
	protection, flags int
}

func (m *mapping) walkMore(w *object.Walker) {
	if m.memory != nil {
		w.Charge(memmap.Footprint(len(m.memory.Data)))
	}
}

//py:new mmap(fileno, length, flags=1, prot=3, access=0, offset=0, *, trackfd=True)
func newMapping(t *object.Thread, cls *object.Type, fd int32, size int, flags, protection, access int32, offset int64, track bool) (*mapping, error) {
	switch {
	case size < 0:
		return nil, t.Errorf(object.OverflowError, "memory mapped length must be positive")
	case offset < 0:
		return nil, t.Errorf(object.OverflowError, "memory mapped offset must be positive")
	}
	m := object.New[mapping](t, cls)
	m.fd, m.tracksFile, m.offset, m.access, m.protection, m.flags = -1, track, offset, access, int(protection), int(flags)
	defer t.Release(t.Hold(m.Value()))
	if err := m.reconcileAccess(t); err != nil {
		return nil, err
	}
	err := t.Audit("mmap.__new__", object.Int(fd), object.Int(size), object.Int(m.access), object.Int(offset))
	if err == nil && fd != -1 {
		collector.FlushDropped(t)
		size, err = sizeWithin(t, int(fd), offset, size)
	}
	if err == nil {
		m.memory, err = m.mapFile(t, int(fd), size)
	}
	if err == nil {
		t.Watch(m.Value(), object.HoldsDescriptor)
	}
	if err == nil && fd != -1 && track {
		var duplicate int
		if duplicate, err = collector.NewDescriptor(t, func() (int, error) { return t.Interp.Host.Descriptors.Dup(int(fd)) }); err == nil {
			m.fd = duplicate
		}
	}
	return m, err
}

// reconcileAccess derives the flags and protection from the access, or the reverse.
func (m *mapping) reconcileAccess(t *object.Thread) error {
	const readWrite = unix.PROT_READ | unix.PROT_WRITE
	switch {
	case m.access != accessDefault && (m.flags != unix.MAP_SHARED || m.protection != readWrite):
		return t.ValueErrorf("mmap can't specify both access and flags, prot.")
	case m.access < accessDefault || m.access > accessCopy:
		return t.ValueErrorf("mmap invalid access parameter.")
	case m.access == accessRead:
		m.protection = unix.PROT_READ
	case m.access == accessCopy:
		m.flags = unix.MAP_PRIVATE
	case m.protection&unix.PROT_WRITE == 0:
		m.access = accessRead
	case m.protection&unix.PROT_READ == 0:
		m.access = accessWrite
	}
	return nil
}

// sizeWithin checks a size against a regular file, and replaces 0 by the rest of that.
func sizeWithin(t *object.Thread, fd int, offset int64, size int) (int, error) {
	st, err := t.Interp.Host.Descriptors.Fstat(fd)
	switch {
	case err != nil || !st.IsRegular():
		return size, t.OSError(err)
	case size > 0 && int64(size) > st.Size-offset:
		return 0, t.ValueErrorf("mmap length is greater than file size")
	case size > 0:
		return size, nil
	case st.Size == 0:
		return 0, t.ValueErrorf("cannot mmap an empty file")
	case offset >= st.Size:
		return 0, t.ValueErrorf("mmap offset is greater than file size")
	}
	return int(st.Size - offset), nil
}

func (m *mapping) mapFile(t *object.Thread, fd, size int) (*memmap.Mapping, error) {
	if err := t.Reserve(size); err != nil {
		return nil, err
	}
	memory, err := t.Interp.Host.Memory.Map(t.Sched, fd, m.offset, size, m.protection, m.flags)
	if err == syscall.ENOMEM { // forgotten mappings may have used up the allowance
		collector.Collect(t)
		memory, err = t.Interp.Host.Memory.Map(t.Sched, fd, m.offset, size, m.protection, m.flags)
	}
	if err == nil {
		t.Charge(memmap.Footprint(size))
	}
	return memory, t.OSError(err)
}

// data returns the memory. Call it after converting arguments, which can close or resize the mapping.
func (m *mapping) data(t *object.Thread) ([]byte, error) {
	if m.memory == nil {
		return nil, t.ValueErrorf("mmap closed or invalid")
	}
	return m.memory.Data, nil
}

func (m *mapping) writableData(t *object.Thread) ([]byte, error) {
	if m.memory != nil && m.access == accessRead {
		return nil, t.TypeErrorf("mmap can't modify a readonly memory map.")
	}
	return m.data(t)
}

// touch runs f, and raises OSError if the file has lost the pages that it uses.
func touch(t *object.Thread, f func()) error { return t.OSError(memmap.Guard(f)) }

//py:method close()
func (m *mapping) close(t *object.Thread) error {
	if m.exports.MayBeInUse(t) {
		return t.Errorf(object.BufferError, "cannot close exported pointers exist")
	}
	return m.finalize(t)
}

//py:slot Finalize
func (m *mapping) finalize(t *object.Thread) error {
	memory, fd := m.memory, m.fd
	if memory == nil {
		return nil
	}
	m.memory, m.fd = nil, -1
	t.Unwatch(m.Value())
	memory.Close()
	if fd < 0 {
		return nil
	}
	return t.OSError(t.Interp.Host.Descriptors.Close(fd))
}

//py:getter closed
func (m *mapping) closed() bool { return m.memory == nil }

//py:method __enter__()
func (m *mapping) enter(t *object.Thread) (*mapping, error) {
	_, err := m.data(t)
	return m, err
}

//py:method __exit__(*args)
func (m *mapping) exit(t *object.Thread, _ []object.Value) error { return m.close(t) }

//py:slot Repr
func (m *mapping) repr(t *object.Thread) (string, error) {
	if m.memory == nil {
		return t.Sprintf("<%s closed=True>", m.Value().TypeName())
	}
	return t.Sprintf("<%s closed=False, access=%s, length=%d, pos=%d, offset=%d>",
		m.Value().TypeName(), accessNames[m.access], len(m.memory.Data), m.position, m.offset)
}

//py:slot Buffer
func (m *mapping) buffer(t *object.Thread, _ bool) (object.Buffer, error) {
	if m.memory != nil {
		if err := m.memory.Anchor(); err != nil { // a borrower may outlast the mapping
			return object.Buffer{}, t.OSError(err)
		}
	}
	data, err := m.data(t)
	if err == nil && len(data) > 0 {
		// The borrower has no guard, so find a file that has already shrunk.
		err = touch(t, func() { runtime.KeepAlive(data[len(data)-1]) })
	}
	return object.Buffer{Data: data, ReadOnly: m.access == accessRead, Exports: &m.exports}, err
}

//py:method __release_buffer__(buffer, /)
func (m *mapping) releaseBuffer(t *object.Thread, view object.Value) error {
	return object.ReleaseBuffer(t, m.Value(), view)
}

//py:method size()
//py:doc Return the size of the file, which can exceed that of the mapping.
func (m *mapping) fileSize(t *object.Thread) (int64, error) {
	if _, err := m.data(t); err != nil {
		return 0, err
	}
	st, err := t.Interp.Host.Descriptors.Fstat(m.fd)
	return st.Size, t.OSError(err)
}

//py:method resize(newsize, /)
//py:doc Change the size of the mapping and of its file.
func (m *mapping) resize(t *object.Thread, size int) error {
	_, err := m.data(t)
	switch {
	case err != nil:
		return err
	case m.exports.MayBeInUse(t):
		return t.Errorf(object.BufferError, "mmap can't resize with extant buffers exported.")
	case !m.tracksFile:
		return t.ValueErrorf("mmap can't resize with trackfd=False.")
	case m.access == accessRead || m.access == accessCopy:
		return t.TypeErrorf("mmap can't resize a readonly or copy-on-write memory map.")
	case size < 0 || int64(size) > math.MaxInt64-m.offset:
		return t.ValueErrorf("new size out of range")
	}
	resized, err := m.mapFile(t, m.fd, size)
	if err != nil {
		return err
	}
	old, err := m.data(t) // making room can run finalizers
	if err == nil && m.fd >= 0 {
		err = t.OSError(t.Interp.Host.Descriptors.Ftruncate(m.fd, m.offset+int64(size)))
	}
	if err == nil && (m.fd < 0 || m.flags&unix.MAP_PRIVATE != 0) {
		err = touch(t, func() { copy(resized.Data, old) })
	}
	if err == nil {
		m.memory, resized = resized, m.memory
	}
	resized.Close()
	return err
}

//py:method flush(offset=0, size=?, /)
//py:doc Write the changes to the file.
func (m *mapping) flush(t *object.Thread, offset int, given object.Value) (err error) {
	size := 0
	if !given.IsNull() {
		if size, err = t.ToInt(given); err != nil {
			return err
		}
	}
	data, err := m.data(t)
	if given.IsNull() {
		size = len(data) - max(offset, 0)
	}
	switch {
	case err != nil:
		return err
	case !fits(data, offset, size):
		return t.ValueErrorf("flush values out of range")
	case m.access == accessRead || m.access == accessCopy:
		return nil
	}
	t.Sched.Blocking(func() { err = memmap.Sync(data[offset:][:size]) })
	return t.OSError(err)
}

func fits(data []byte, offset, size int) bool {
	return offset >= 0 && size >= 0 && size <= len(data)-offset
}

//py:method madvise(option, start=0, length=?, /)
//py:doc Tell the kernel how the memory will be used.
func (m *mapping) advise(t *object.Thread, advice int32, start int, given object.Value) (err error) {
	length := math.MaxInt - max(start, 0)
	if !given.IsNull() {
		if length, err = t.ToInt(given); err != nil {
			return err
		}
	}
	data, err := m.data(t)
	switch {
	case err != nil:
		return err
	case start < 0 || start >= len(data):
		return t.ValueErrorf("madvise start out of bounds")
	case length < 0:
		return t.ValueErrorf("madvise length invalid")
	case length > math.MaxInt-start:
		return t.Errorf(object.OverflowError, "madvise length too large")
	}
	return t.OSError(memmap.Advise(data[start:min(start+length, len(data))], int(advice)))
}

func (m *mapping) relinkMore(c *object.Copier) {
	if m.memory != nil {
		c.Refuse("an open memory map")
	}
}
