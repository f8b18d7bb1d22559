package descriptor

import (
	"bytes"
	"context"
	"io"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/oscall"
)

// writeGrace is how long a thread that must stop waits for its last write. A writer that is
// merely slow is then no longer in use when its owner gets control back.
const writeGrace = 20 * time.Millisecond

// A sink is a writer of the embedding program's, which takes one Write at a time.
type sink struct {
	writer   io.Writer
	lent     File // if the writer is an *os.File that threads write to themselves
	isPrompt bool // the writer never blocks

	busy    chan struct{} // holds a token during each write
	user    atomic.Pointer[ceval.Thread]
	waiters ceval.WaitList
}

// newSinks returns those of standard output and standard error, which are the same if the writers are.
func newSinks(stdout, stderr io.Writer) [2]*sink {
	out := newSink(stdout)
	if reflect.ValueOf(stdout).Comparable() && stdout == stderr {
		return [2]*sink{out, out}
	}
	return [2]*sink{out, newSink(stderr)}
}

// newSink returns nil for a nil writer.
func newSink(w io.Writer) *sink {
	if w == nil {
		return nil
	}
	s := &sink{writer: w, isPrompt: w == io.Discard, busy: make(chan struct{}, 1)}
	switch w.(type) {
	case *bytes.Buffer, *strings.Builder:
		s.isPrompt = true
	}
	return s
}

func (s *sink) claim() bool {
	select {
	case s.busy <- struct{}{}:
		return true
	default:
		return false
	}
}

func (s *sink) release() {
	<-s.busy
	s.waiters.WakeAll()
}

// A console is where standard output and standard error go: an interpreter's own writers, or those of one call.
// It holds a line back until that is complete, or until other output must follow it. Any goroutine may use it.
type console struct {
	lanes [2]*lane // nil drops the output
}

func newConsole(sinks [2]*sink) (c console) {
	for i, s := range sinks {
		if i > 0 && s == sinks[0] {
			c.lanes[i] = c.lanes[0]
		} else if s != nil {
			c.lanes[i] = &lane{sink: s}
		}
	}
	return c
}

// A lane is a console's way to one sink.
type lane struct {
	*sink

	mu         sync.Mutex
	held       []byte
	wasRefused bool         // all that is held has been offered before
	isClosed   bool         // no write may begin
	writing    oscall.Latch // made by close, if it must wait for a write
	writes     int
}

func (l *lane) holds() int {
	if l == nil {
		return 0
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.held)
}

// print adds text to a stream, and delivers it if that ends a line.
func (c *console) print(t *ceval.Thread, stream int, text string) error {
	l := c.lanes[stream]
	if err := c.makeWay(t, stream); err != nil {
		return err
	}
	if l.holds()+len(text) > streamBuffer {
		if err := l.flush(t); err != nil {
			return err
		}
	}
	l.mu.Lock()
	l.held, l.wasRefused = append(l.held, text...), false
	l.mu.Unlock()
	if len(text) < streamBuffer && !strings.ContainsAny(text, "\n\r") {
		return nil
	}
	return l.flush(t)
}

// makeWay delivers what the other stream holds. If its writer refuses that, this stream must still work.
func (c *console) makeWay(t *ceval.Thread, stream int) error {
	other := c.lanes[1-stream]
	if other == c.lanes[stream] || !other.hasNews() {
		return nil
	}
	if err := other.flush(t); !isRefusal(err) {
		return err
	}
	return nil
}

func (l *lane) hasNews() bool {
	if l == nil {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.held) > 0 && !l.wasRefused
}

// write delivers p at once, after all that is held.
func (c *console) write(t *ceval.Thread, stream int, p []byte) (int, error) {
	l := c.lanes[stream]
	if err := c.makeWay(t, stream); err != nil {
		return 0, err
	}
	if err := l.flush(t); err != nil {
		return 0, err
	}
	if l.lent == nil && !l.isPrompt {
		p = bytes.Clone(p) // the write may be left behind
	}
	n, isPending, err := l.use(t, func(write writerFunc) (int, error) { return write(p) })
	if isPending {
		n = len(p) // the data is on its way, so it must not be written again
	}
	return n, err
}

// flush delivers what is held. What the writer refuses stays.
func (l *lane) flush(t *ceval.Thread) error {
	if l.holds() == 0 {
		return nil
	}
	_, _, err := l.use(t, l.sendHeld)
	return err
}

func (l *lane) sendHeld(write writerFunc) (n int, err error) {
	l.mu.Lock()
	p := l.held
	l.held = nil
	l.mu.Unlock()
	for more := 1; n < len(p) && more > 0 && err == nil; n += more {
		more, err = write(p[n:])
		more = max(more, 0)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if rest := p[n:]; len(rest) > 0 {
		l.held, l.wasRefused = append(bytes.Clone(rest[:min(len(rest), streamBuffer)]), l.held...), len(l.held) == 0
	} else if l.held == nil && cap(p) <= 2*streamBuffer {
		l.held = p[:0]
	}
	return n, err
}

// use calls send when the sink is free. If the writer may block, that is on another goroutine, which a stop leaves pending.
func (l *lane) use(t *ceval.Thread, send func(writerFunc) (int, error)) (_ int, isPending bool, _ error) {
	toLent := func(p []byte) (int, error) { return l.lent.Write(t, p) }
	if l.user.Load() == t { // a signal handler has interrupted its thread's write
		n, err := send(toLent)
		return n, false, err
	}
	if !l.claim() {
		if err := l.waiters.Wait(t, ceval.Wait{What: "io"}, l.claim); err != nil {
			return 0, false, err
		}
	}
	switch {
	case l.lent != nil:
		defer l.release()
		l.user.Store(t)
		defer l.user.Store(nil)
		n, err := send(toLent)
		return n, false, err
	case l.isPrompt:
		n, err := l.sendClaimed(send)
		return n, false, err
	}
	var n int
	var err error
	done := oscall.GoWaking(t, func() { n, err = l.sendClaimed(send) })
	if stop := t.Wait(ceval.Wait{What: "io"}, done.IsSet); stop != nil {
		t.Blocking(func() { done.Await(writeGrace) })
		return 0, true, stop
	}
	return n, false, err
}

func (l *lane) sendClaimed(send func(writerFunc) (int, error)) (int, error) {
	defer l.release()
	return send(l.callWriter)
}

// callWriter drops p if the lane has been closed meanwhile.
func (l *lane) callWriter(p []byte) (int, error) {
	l.mu.Lock()
	if l.isClosed {
		l.mu.Unlock()
		return len(p), nil
	}
	l.writes++
	l.mu.Unlock()
	n, err := oscall.WriteAll(l.writer, p)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.writes--; l.writing != nil {
		close(l.writing)
	}
	return n, oscall.Fail(err, syscall.EIO)
}

// forward is write for a goroutine that is no thread, and may block.
func (l *lane) forward(p []byte) (int, error) {
	l.busy <- struct{}{}
	return l.sendClaimed(func(write writerFunc) (int, error) {
		if _, err := l.sendHeld(write); err != nil || len(p) == 0 {
			return 0, err
		}
		return write(p)
	})
}

// close delivers what is held, and sees to it that the writers are not called again. It waits for them until
// patience ends, and then for a moment.
func (c *console) close(patience context.Context) {
	await := func(l *lane, done oscall.Latch) {
		select {
		case <-done:
		case <-patience.Done():
			if !done.Await(writeGrace) && l.isPrompt {
				<-done
			}
		}
	}
	for _, l := range c.lanes {
		if l.hasNews() {
			done := make(oscall.Latch)
			go func() {
				defer close(done)
				_, _ = l.forward(nil) // whoever printed it is past telling
			}()
			await(l, done)
		}
		if writing := l.shut(); writing != nil {
			await(l, writing)
		}
	}
}

// shut returns a latch if a write is in progress.
func (l *lane) shut() oscall.Latch {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.isClosed {
		return nil
	}
	if l.isClosed, l.held = true, nil; l.writes > 0 {
		l.writing = make(oscall.Latch)
	}
	return l.writing
}
