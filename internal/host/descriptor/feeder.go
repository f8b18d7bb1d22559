package descriptor

import (
	"context"
	"io"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/oscall"
)

// A feeder passes a Go reader's data to a program through a pipe. When the program
// has ended, what it left unread goes back to the script.
type feeder struct {
	source        *readerFile
	output, input *os.File // the ends of the pipe

	cancel  context.CancelFunc
	done    oscall.Latch
	unsent  []byte
	failure error // of the source; the program saw the end of its input
}

// pipeFrom returns the reading end of a pipe that source fills once the program has started.
func (h *Handover) pipeFrom(source *readerFile) (int, error) {
	fds, err := pipe()
	if err != nil {
		return -1, err
	}
	_ = syscall.SetNonblock(fds[1], true) // so that closing it ends a Write
	h.feeders = append(h.feeders, &feeder{
		source: source, output: os.NewFile(uintptr(fds[0]), "input"), input: os.NewFile(uintptr(fds[1]), "input"),
	})
	return Duplicate(fds[0])
}

func (f *feeder) start(tb *Table) {
	var ctx context.Context
	ctx, f.cancel = context.WithCancel(tb.relays.context())
	f.done = make(oscall.Latch)
	tb.Relay(func() {
		defer close(f.done)
		t := new(ceval.Turn).NewThread(nil) // a file can be awaited only by a thread
		t.SetContext(ctx)
		t.Acquire()
		f.feed(t)
	}, f.input)
}

func (f *feeder) feed(t *ceval.Thread) {
	buffer := make([]byte, streamBuffer)
	hasInput := func() bool { return f.source.Poll(unix.POLLIN) != 0 }
	for f.source.Waiters.Wait(t, ceval.Wait{What: "io"}, hasInput) == nil {
		n, err := f.source.Read(t, buffer)
		if err == syscall.EAGAIN {
			continue // a thread of the script was quicker
		}
		if n == 0 {
			if t.Err() == nil {
				f.failure = err
			}
			return
		}
		if sent, err := f.input.Write(buffer[:n]); err != nil {
			f.unsent = buffer[sent:n]
			return
		}
	}
}

func (f *feeder) stop() {
	defer f.close()
	f.cancel()
	_ = f.input.Close()
	<-f.done
	left, _ := io.ReadAll(f.output) // it has no writer, so this cannot block
	f.source.mu.Lock()
	f.source.unread = slices.Concat(left, f.unsent, f.source.unread)
	if f.failure != nil {
		f.source.err = f.failure
	}
	f.source.mu.Unlock()
	f.source.Announce()
}

func (f *feeder) close() {
	_ = f.input.Close()
	_ = f.output.Close()
}
