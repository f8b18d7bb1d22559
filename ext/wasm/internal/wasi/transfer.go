package wasi

import (
	"io"
	"slices"
	"syscall"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/modules/sys"
)

// A mover reads or writes some buffers, which hold size bytes together.
type mover func(f *file, buffers [][]byte, size int) (int, error)

// transfer checks the arguments of a read or write, and stores how many bytes were moved.
func (g *Guest) transfer(fd uint32, needed rights, iovecs pointer, count uint32, result pointer, move mover) error {
	f, err := g.file(fd, needed)
	if err != nil {
		return err
	}
	out, err := g.bytes(result, 4)
	if err != nil {
		return err
	}
	buffers, size, err := g.buffers(iovecs, count)
	if err != nil {
		return err
	}
	n, err := move(f, buffers, size)
	if number, _ := answer(err); number != 0 && n > 0 && err != host.ErrOutputLimit {
		err = nil // the next call will meet it again
	}
	if err == nil {
		le.PutUint32(out, uint32(n))
	}
	return err
}

// scatter fills buffers from one read, since a second might wait although there is data.
func (g *Guest) scatter(buffers [][]byte, size int, read func([]byte) (int, error)) (int, error) {
	if len(buffers) == 1 {
		return read(buffers[0])
	}
	size = min(size, chunk)
	if err := g.Thread.Reserve(size); err != nil {
		return 0, err
	}
	data := make([]byte, size)
	n, err := read(data)
	data = data[:max(n, 0)]
	for _, buffer := range buffers {
		data = data[copy(buffer, data):]
	}
	return n, err
}

// gather writes buffers, in one piece unless they are large. It tells write how many bytes have gone before.
func (g *Guest) gather(buffers [][]byte, size int, write func(p []byte, done int) (int, error)) (done int, err error) {
	if len(buffers) > 1 && size <= chunk {
		if err := g.Thread.Reserve(size); err != nil {
			return 0, err
		}
		buffers = [][]byte{slices.Concat(buffers...)}
	}
	for _, buffer := range buffers {
		for piece := range slices.Chunk(buffer, chunk) {
			if err := g.Thread.Poll(); err != nil {
				return done, err
			}
			n, err := write(piece, done)
			if done += max(n, 0); err != nil || n < len(piece) {
				return done, err
			}
		}
	}
	return done, nil
}

func fdRead(g *Guest, fd uint32, iovecs pointer, count uint32, result pointer) error {
	return g.transfer(fd, rightRead, iovecs, count, result, func(f *file, buffers [][]byte, size int) (int, error) {
		return g.scatter(buffers, size, func(p []byte) (int, error) { return g.host().Descriptors.Read(g.Thread.Sched, f.fd, p) })
	})
}

func fdPread(g *Guest, fd uint32, iovecs pointer, count uint32, offset int64, result pointer) error {
	if offset < 0 {
		return syscall.EINVAL
	}
	return g.transfer(fd, rightRead|rightSeek, iovecs, count, result, func(f *file, buffers [][]byte, size int) (int, error) {
		return g.scatter(buffers, size, func(p []byte) (int, error) {
			return g.host().Descriptors.ReadAt(g.Thread.Sched, f.fd, p, offset)
		})
	})
}

func fdWrite(g *Guest, fd uint32, iovecs pointer, count uint32, result pointer) error {
	return g.transfer(fd, rightWrite, iovecs, count, result, func(f *file, buffers [][]byte, size int) (int, error) {
		if f.isStream() {
			sys.Flush(g.Thread) // what Python has printed comes first
		}
		return g.gather(buffers, size, func(p []byte, _ int) (n int, err error) {
			err = collector.RetryIfFull(g.Thread, func() (err error) {
				n, err = g.host().Descriptors.Write(g.Thread.Sched, f.fd, p)
				return err
			})
			return n, err
		})
	})
}

func fdPwrite(g *Guest, fd uint32, iovecs pointer, count uint32, offset int64, result pointer) error {
	if offset < 0 {
		return syscall.EINVAL
	}
	return g.transfer(fd, rightWrite|rightSeek, iovecs, count, result, func(f *file, buffers [][]byte, size int) (int, error) {
		return g.gather(buffers, size, func(p []byte, done int) (n int, err error) {
			err = g.blocking(func(h *host.Host) (err error) {
				n, err = h.Descriptors.WriteAt(f.fd, p, offset+int64(done))
				return err
			})
			return n, err
		})
	})
}

// fdSeek takes a whence that has the values of package io.
func fdSeek(g *Guest, fd uint32, offset int64, whence uint32, result pointer) error {
	needed := rightSeek
	if offset == 0 && whence == io.SeekCurrent {
		needed = rightTell
	}
	f, err := g.file(fd, needed)
	if err != nil {
		return err
	}
	if whence > io.SeekEnd {
		return syscall.EINVAL
	}
	out, err := g.bytes(result, 8)
	if err != nil {
		return err
	}
	position, err := g.host().Descriptors.Seek(g.Thread.Sched, f.fd, offset, int(whence))
	if err == nil {
		le.PutUint64(out, uint64(position))
	}
	return err
}

func fdTell(g *Guest, fd uint32, result pointer) error {
	return fdSeek(g, fd, 0, io.SeekCurrent, result)
}

func fdSync(g *Guest, fd uint32) error { return g.onFile(fd, rightSync, (*descriptor.Table).Fsync) }
func fdDatasync(g *Guest, fd uint32) error {
	return g.onFile(fd, rightDatasync, (*descriptor.Table).Fsync)
}

func fdAllocate(g *Guest, fd uint32, offset, length int64) error {
	return g.onFile(fd, rightAllocate, func(tb *descriptor.Table, fd int) error { return tb.Allocate(fd, offset, length) })
}

// fdAdvise only checks its arguments, since advice may be ignored.
func fdAdvise(g *Guest, fd uint32, offset, length int64, advice uint32) error {
	const lastAdvice = 5
	_, err := g.file(fd, rightAdvise)
	if err == nil && (offset < 0 || length < 0 || advice > lastAdvice) {
		return syscall.EINVAL
	}
	return err
}
