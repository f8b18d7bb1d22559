package gateway

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/panics"
)

// readGrace is how long a read may take to end once it is interrupted.
const readGrace = 250 * time.Millisecond

var errInterrupted = errors.New("the request ended while it was waiting for the client")

// A lane runs the reads, or the writes, of an exchange. Each has a goroutine of its own, which may outlast the wait for it.
type lane struct {
	isBusy atomic.Bool   // the last one has not been taken note of
	done   chan struct{} // closed as the last one ends; nil before the first
}

// start runs f, which must not panic, and then wake, if that is not nil. It reports false if the lane is busy.
func (l *lane) start(f, wake func()) bool {
	if l.isBusy.Swap(true) {
		return false
	}
	done := make(chan struct{})
	l.done = done
	go func() {
		if wake != nil {
			defer wake()
		}
		defer close(done)
		f()
	}()
	return true
}

func (l *lane) isDone() bool {
	select {
	case <-l.done:
		return true
	default:
		return false
	}
}

// transfer runs f in a lane while t waits. If it fails, f may still be running, and no more may start.
func (x *Exchange) transfer(t *object.Thread, l *lane, f func()) error {
	if !l.start(f, t.Sched.Wake) {
		return t.Errorf(object.RuntimeError, "the connection is in use by another thread, or was interrupted")
	}
	err := t.Sched.Wait(ceval.Wait{What: "HTTP client"}, l.isDone)
	if err != nil {
		return err
	}
	if err = x.checkOpen(t); err == nil {
		l.isBusy.Store(false)
	}
	return err
}

// endTransfers ends any read or write that is left, and reports whether there was a read from the client.
//
// A write must not outlast ServeHTTP, since net/http reuses its buffers. A read that middleware gives
// no way to interrupt is left to end with the connection, as http.TimeoutHandler leaves it.
func (x *Exchange) endTransfers() (wasReading bool) {
	if x.writing.isBusy.Load() {
		x.interruptAll()
		<-x.writing.done
		x.isComplete, x.writeErr = false, errInterrupted
	}
	if !x.reading.isBusy.Load() || x.isFetched {
		return false
	}
	x.interruptRead()
	select {
	case <-x.reading.done:
	case <-time.After(readGrace):
	}
	return true
}

// control uses the ResponseWriter in a way that is not essential: it may lack the method, or even panic.
func (x *Exchange) control(use func(*http.ResponseController) error) {
	_ = panics.Catch(func() error { return use(http.NewResponseController(x.w)) })
}

// interruptRead, like interruptAll, spoils the connection.
func (x *Exchange) interruptRead() {
	x.control(func(c *http.ResponseController) error { return c.SetReadDeadline(time.Unix(1, 0)) })
}

// interruptAll ends reads too, since net/http drains the body before it closes a connection.
func (x *Exchange) interruptAll() {
	x.interruptRead()
	x.control(func(c *http.ResponseController) error { return c.SetWriteDeadline(time.Unix(1, 0)) })
}

// transmitWithin is transmit on the goroutine of ServeHTTP. It is interrupted if ctx ends.
func (x *Exchange) transmitWithin(ctx context.Context, b batch) error {
	x.interrupting.Add(1)
	stop := context.AfterFunc(ctx, func() {
		defer x.interrupting.Done()
		x.interruptAll()
	})
	if x.writeErr = x.transmit(b); stop() {
		x.interrupting.Done()
	} else {
		x.interrupting.Wait()
		x.writeErr = context.Cause(ctx)
	}
	return x.writeErr
}
