package descriptor

import (
	"bytes"
	"io"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/inode"
	"github.com/subpy/subpy/internal/host/oscall"
)

const (
	streamBuffer = 32 << 10

	// writeGrace is how long a thread that must stop waits for its last write. A writer that is
	// merely slow is then no longer in use when its owner gets control back.
	writeGrace = 20 * time.Millisecond
)

// A readerFile is an io.Reader that acts as a pipe. Nothing can interrupt a Read, so each runs on a
// goroutine of its own, which a cancelled thread leaves behind until the Read returns.
type readerFile struct {
	Description
	reader io.Reader

	mu       sync.Mutex
	fetching bool
	buffer   []byte
	unread   []byte // the part of buffer that is yet to be delivered
	err      error  // delivered after it
}

func newReaderFile(r io.Reader) File { return &readerFile{reader: r} }

func (f *readerFile) Stat() (inode.Stat, error) {
	return inode.Virtual(syscall.S_IFIFO|0o400, "reader"), nil
}

// fetch reports whether there is something to deliver, and otherwise asks for it. The caller holds mu.
func (f *readerFile) fetch() bool {
	if len(f.unread) > 0 || f.err != nil {
		return true
	}
	if !f.fetching {
		f.fetching = true
		if f.buffer == nil {
			f.buffer = make([]byte, streamBuffer)
		}
		go f.fill()
	}
	return false
}

func (f *readerFile) fill() {
	n, err := oscall.GuardTransfer(f.reader.Read, f.buffer)
	f.mu.Lock()
	f.fetching, f.unread, f.err = false, f.buffer[:n], err
	f.mu.Unlock()
	f.Waiters.WakeAll()
}

func (f *readerFile) Poll(events int16) int16 {
	f.mu.Lock()
	defer f.mu.Unlock()
	if events&unix.POLLIN != 0 && f.fetch() {
		return unix.POLLIN
	}
	return 0
}

func (f *readerFile) Read(t *ceval.Thread, p []byte) (n int, err error) {
	deliver := func() bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		if !f.fetch() {
			return false
		}
		n = copy(p, f.unread)
		f.unread = f.unread[n:]
		if n == 0 {
			_, err = EndOfFile(0, f.err)
			f.err = nil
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

// A writerFile is an io.Writer that acts as a pipe which is always ready.
type writerFile struct {
	Description
	writer io.Writer
	meter  *outputMeter
	busy   chan struct{} // holds a token during each Write
}

func newWriterFile(w io.Writer, meter *outputMeter) File {
	return &writerFile{writer: w, meter: meter, busy: make(chan struct{}, 1)}
}

func (f *writerFile) Stat() (inode.Stat, error) {
	return inode.Virtual(syscall.S_IFIFO|0o200, "writer"), nil
}

func (f *writerFile) Poll(events int16) int16 { return events & unix.POLLOUT }

// forward calls the writer when no other call is in progress.
func (f *writerFile) forward(p []byte) (int, error) {
	f.busy <- struct{}{}
	return f.writeClaimed(p)
}

func (f *writerFile) claim() bool {
	select {
	case f.busy <- struct{}{}:
		return true
	default:
		return false
	}
}

func (f *writerFile) writeClaimed(p []byte) (n int, err error) {
	admitted := f.meter.admit(p)
	if len(admitted) > 0 {
		n, err = oscall.GuardTransfer(f.writer.Write, admitted)
	}
	if err == nil && len(admitted) < len(p) {
		n, err = len(p), ErrOutputLimit // the rest is dropped, or a buffer would bring it to the next call
	}
	<-f.busy
	f.Waiters.WakeAll()
	return n, oscall.Guard(func() error { return oscall.Errno(err) }) // which calls the methods of the writer's error
}

func (f *writerFile) Write(t *ceval.Thread, p []byte) (int, error) {
	switch f.writer.(type) {
	case *bytes.Buffer, *strings.Builder:
		return f.forward(p) // these never block
	}
	if err := f.Waiters.Wait(t, ceval.Wait{What: "io"}, f.claim); err != nil {
		return 0, err
	}
	return f.writeAside(t, bytes.Clone(p))
}

// writeAside writes on another goroutine, so that t can be stopped while the writer blocks.
func (f *writerFile) writeAside(t *ceval.Thread, p []byte) (int, error) {
	var n int
	var err error
	done := oscall.GoWaking(t, func() { n, err = f.writeClaimed(p) })
	waitErr := t.Wait(ceval.Wait{What: "io"}, done.IsSet)
	if waitErr == nil {
		return n, err
	}
	t.Blocking(func() {
		select {
		case <-done:
		case <-time.After(writeGrace):
		}
	})
	// The data is on its way, so it must not be written again.
	return len(p), waitErr
}
