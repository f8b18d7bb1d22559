package descriptor

import (
	"io"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/inode"
	"github.com/subpy/subpy/internal/host/oscall"
)

const streamBuffer = 32 << 10

// A readerFile is an io.Reader that acts as a pipe. Nothing can interrupt a Read, so each runs on a
// goroutine of its own, which a cancelled thread leaves behind until the Read returns.
type readerFile struct {
	Description
	reader io.Reader

	mu       sync.Mutex
	fetching bool
	buffer   []byte
	unread   []byte            // the part of buffer that is yet to be delivered
	err      error             // delivered after it
	empty    oscall.EmptyReads // belongs to the fetch in progress
}

func newReaderFile(r io.Reader) File { return &readerFile{reader: r} }

func (f *readerFile) Stat() (inode.Stat, error) {
	return inode.Virtual(syscall.S_IFIFO|0o400, "reader"), nil
}

// fetch reports whether there is something to deliver, and otherwise asks for up to size bytes. The caller holds mu.
func (f *readerFile) fetch(size int) bool {
	if len(f.unread) > 0 || f.err != nil {
		return true
	}
	if !f.fetching {
		f.fetching = true
		if f.buffer == nil {
			f.buffer = make([]byte, streamBuffer)
		}
		go f.fill(f.buffer[:min(size, streamBuffer)])
	}
	return false
}

func (f *readerFile) fill(space []byte) {
	n, err := oscall.GuardTransfer(f.reader.Read, space)
	f.empty.Note(n, err)
	if err != io.EOF {
		err = oscall.Fail(err, syscall.EIO)
	}
	f.mu.Lock()
	if space = space[:n]; len(f.unread) > 0 { // a program has left input unread meanwhile
		space = append(f.unread, space...)
	}
	f.fetching, f.unread, f.err = false, space, err
	f.mu.Unlock()
	f.Announce()
}

func (f *readerFile) Poll(events int16) int16 {
	f.mu.Lock()
	defer f.mu.Unlock()
	if events&unix.POLLIN != 0 && f.fetch(streamBuffer) {
		return unix.POLLIN
	}
	return 0
}

func (f *readerFile) Read(t *ceval.Thread, p []byte) (n int, err error) {
	defer f.observers.tell(observer.fileChanged)
	deliver := func() bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		if !f.fetch(len(p)) {
			return false
		}
		n = copy(p, f.unread)
		f.unread = f.unread[n:]
		if n == 0 {
			if err, f.err = f.err, nil; err == io.EOF {
				err = nil
			}
		}
		return true
	}
	if len(p) == 0 || deliver() {
		return n, err
	}
	if f.Nonblocking.Load() {
		return 0, syscall.EAGAIN
	}
	if err := f.Waiters.Wait(t, ceval.Wait{What: "io"}, deliver); err != nil {
		return 0, err
	}
	return n, err
}

// A writerFile stands for standard output or standard error, and acts as a pipe which is always ready.
type writerFile struct {
	Description
	table  *Table
	stream int
}

func (f *writerFile) Stat() (inode.Stat, error) {
	return inode.Virtual(syscall.S_IFIFO|0o200, "writer"), nil
}

func (f *writerFile) Poll(events int16) int16 { return events & unix.POLLOUT }

func (f *writerFile) Write(t *ceval.Thread, p []byte) (int, error) {
	return f.table.writeStream(t, f.stream, p)
}
