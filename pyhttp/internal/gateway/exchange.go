package gateway

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/panics"
)

// maxPrefetch bounds the bodies that are read before an interpreter is taken, so that a slow client does not tie one up.
const maxPrefetch = 64 << 10

// readSize is how much of a streamed body is read at a time.
const readSize = 32 << 10

// An Exchange is one request and its response, whatever protocol the application speaks.
// It belongs to whoever holds the interpreter's turn until isOver, and otherwise to ServeHTTP.
type Exchange struct {
	w      http.ResponseWriter
	r      *http.Request
	prefix string

	unread  []byte    // of the body, received but not yet taken
	body    io.Reader // the rest, or nil
	readErr error

	response
	writeErr error

	// A read or write has a goroutine of its own, which outlasts the wait for it if the script is stopped.
	transfers            sync.WaitGroup
	isReading, isWriting atomic.Bool

	hasRun, isOver bool
	failure        error // what the application raised
	fault          error // the same, if it was fatal
	traceback      string
}

// NewExchange returns the exchange for a request whose path begins with prefix.
func NewExchange(w http.ResponseWriter, r *http.Request, prefix string) *Exchange {
	return &Exchange{w: w, r: r, prefix: prefix, response: response{length: unknownLength}}
}

// A Report says how far a request got.
type Report struct {
	ReadErr, WriteErr error  // from the client
	HasRun            bool   // an interpreter took it
	Traceback         string // of what the application raised
}

// Report may be called once the request has been served, or has failed.
func (x *Exchange) Report() Report { return Report{x.readErr, x.writeErr, x.hasRun, x.traceback} }

// OpenBody bounds the body of the request, and reads it now if it is small.
func (x *Exchange) OpenBody(ctx context.Context, limit int64) error {
	size := x.r.ContentLength
	if size == 0 || x.r.Body == nil {
		return nil
	}
	if x.body = http.MaxBytesReader(nil, x.r.Body, limit); size > limit {
		return &http.MaxBytesError{Limit: limit}
	}
	if size < 0 || size > maxPrefetch {
		return nil
	}
	x.unread = make([]byte, size)
	x.readErr = interruptible(ctx, x.interruptRead, func() error {
		_, err := io.ReadFull(x.body, x.unread)
		return err
	})
	if x.readErr == nil {
		x.body = nil
	}
	return x.readErr
}

// receive adds to x.unread, or else sets x.body to nil.
func (x *Exchange) receive(t *object.Thread) (err error) {
	if x.readErr != nil {
		return clientError(t, x.readErr)
	}
	if x.unread, err = t.GrowBytes(x.unread, readSize); err != nil {
		return err
	}
	body, room, n := x.body, x.unread[len(x.unread):cap(x.unread)], 0
	var failure error
	switch err := x.transfer(t, &x.isReading, func() { n, failure = readBody(body, room) }); {
	case err != nil:
		return err
	case failure == io.EOF:
		x.body = nil
	case failure != nil:
		x.readErr = failure
		return clientError(t, failure)
	}
	x.unread = x.unread[:len(x.unread)+n]
	return nil
}

// readBody is body.Read for a goroutine on which net/http cannot recover.
func readBody(body io.Reader, room []byte) (n int, err error) {
	err = panics.Catch(func() error {
		count, err := body.Read(room)
		n = len(room[:count])
		return err
	})
	return n, err
}

// transfer runs f, a read or a write that does not panic, while t waits. If it fails, f may still be running, and no more may start.
func (x *Exchange) transfer(t *object.Thread, inProgress *atomic.Bool, f func()) error {
	if inProgress.Swap(true) {
		return t.Errorf(object.RuntimeError, "the connection is in use by another thread, or was interrupted")
	}
	var isDone atomic.Bool
	waiter := t.Sched
	x.transfers.Go(func() {
		defer waiter.Wake()
		defer isDone.Store(true)
		f()
	})
	err := waiter.Wait(ceval.Wait{What: "HTTP client"}, isDone.Load)
	if err != nil {
		return err
	}
	if err = x.checkOpen(t); err == nil {
		inProgress.Store(false)
	}
	return err
}

// checkOpen fails for a script that has kept part of a request beyond its end.
func (x *Exchange) checkOpen(t *object.Thread) error {
	if x.isOver {
		return t.ValueErrorf("the request is over")
	}
	return nil
}

func clientError(t *object.Thread, err error) error {
	return t.Errorf(object.ConnectionError, "%s", err.Error())
}

// endTransfers ends any read or write that the script left, since none may outlast ServeHTTP.
func (x *Exchange) endTransfers() {
	if x.isWriting.Load() {
		x.interruptAll()
		x.isComplete, x.writeErr = false, errInterrupted
	} else if x.isReading.Load() {
		x.interruptRead()
		x.readErr = errInterrupted
	}
	x.transfers.Wait()
}

var errInterrupted = errors.New("the request ended while it was waiting for the client")

// interruptRead, like interruptAll, spoils the connection. If the ResponseWriter has no deadlines, nothing can be done.
func (x *Exchange) interruptRead() {
	_ = http.NewResponseController(x.w).SetReadDeadline(time.Unix(1, 0))
}

// interruptAll ends reads too, since net/http may drain the body before it writes.
func (x *Exchange) interruptAll() {
	x.interruptRead()
	_ = http.NewResponseController(x.w).SetWriteDeadline(time.Unix(1, 0))
}

// interruptible calls f, and meanwhile calls interrupt if ctx ends.
func interruptible(ctx context.Context, interrupt func(), f func() error) error {
	var interrupting sync.WaitGroup
	interrupting.Add(1)
	stop := context.AfterFunc(ctx, func() {
		defer interrupting.Done()
		_ = panics.Catch(func() error { // f meets the same ResponseWriter
			interrupt()
			return nil
		})
	})
	err := f()
	if stop() {
		return err
	}
	interrupting.Wait()
	return context.Cause(ctx)
}
