package filesys

import (
	"sync/atomic"
	"syscall"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/inode"
	"github.com/subpy/subpy/internal/host/oscall"
)

// readChunk bounds the buffer of a read that may be left behind.
const readChunk = 256 << 10

// An fsFile is an open regular file of an fs.FS. It keeps its own position, so a read that a stop
// has left behind loses no data.
type fsFile struct {
	descriptor.Description
	position atomic.Int64
	stream   fsStream
}

func (f *fsFile) Read(t *ceval.Thread, p []byte) (int, error) {
	return f.advance(func(offset int64) (int, error) { return f.ReadAt(t, p, offset) })
}

// ReadNow is Read for a goroutine that has no thread to stop.
func (f *fsFile) ReadNow(p []byte) (int, error) {
	return f.advance(func(offset int64) (int, error) { return f.stream.readAt(p, offset) })
}

// advance reads at the position and moves it. If another thread has moved it meanwhile, the data is that thread's.
func (f *fsFile) advance(readAt func(offset int64) (int, error)) (int, error) {
	for {
		offset := f.position.Load()
		n, err := readAt(offset)
		if err != nil {
			return 0, err
		}
		if f.position.CompareAndSwap(offset, offset+int64(n)) {
			return n, nil
		}
	}
}

func (f *fsFile) ReadAt(t *ceval.Thread, p []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, syscall.EINVAL
	}
	if !f.stream.volume.canStall {
		t.Blocking(func() { n, err = f.stream.readAt(p, offset) })
		return n, err
	}
	chunk := make([]byte, min(len(p), readChunk))
	for n < len(p) {
		part, from := chunk[:min(len(p)-n, readChunk)], offset+int64(n)
		got, err := oscall.Aside(t, func() (int, error) { return f.stream.readAt(part, from) }, nil)
		if err != nil {
			return 0, err
		}
		if n += copy(p[n:], part[:got]); got < len(part) || n == len(p) {
			break
		}
		if err := t.Poll(); err != nil {
			return 0, err
		}
	}
	return n, nil
}

func (f *fsFile) Seek(t *ceval.Thread, offset int64, whence int) (int64, error) {
	position, err := descriptor.SeekTarget(f.position.Load(), offset, whence, func() (int64, error) { return oscall.Aside(t, f.stream.measure, nil) })
	if err == nil {
		f.position.Store(position)
	}
	return position, err
}

func (f *fsFile) Stat() (inode.Stat, error) { return f.stream.info, nil }

func (f *fsFile) Close() error { return f.stream.close() }
