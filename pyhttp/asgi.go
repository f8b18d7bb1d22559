package pyhttp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"sync"

	"github.com/subpy/subpy/interp"
)

// A call joins the two halves of an ASGI request: ServeHTTP, which talks to the client, and a task on a worker's
// loop, which must never block. Either may outlast the other.
type call struct {
	number int64
	parts  chan part     // has room for the one that isSending
	ended  chan struct{} // closed by the task, after it sets the next two

	failure   error
	traceback string

	mu         sync.Mutex // guards the rest, and the request's body in x
	x          *exchange
	worker     *worker // nil while the request is queued
	isSending  bool    // the task is to wait for the client
	isAwaited  bool    // the task wants an event at the next change
	isAnswered bool    // the task has given the whole response
	isDetached bool    // ServeHTTP is done, and x is out of bounds
}

// A part is a piece of a response's body. The first comes with the status and headers.
type part struct {
	start  *response
	data   string
	isLast bool
}

var errNoResponse = errors.New("the application returned before its response was complete")

func (h *Handler) serveASGI(ctx context.Context, x *exchange) error {
	c := &call{x: x, parts: make(chan part, 1), ended: make(chan struct{})}
	outcome := make(chan error, 1)
	go func() { outcome <- h.runTask(ctx, c) }()
	err := c.relay(ctx, outcome)
	var readErr error
	c.change(func() { c.isDetached, x.hasRun, readErr = true, c.worker != nil, x.readErr })
	if x.settle(); ctx.Err() == nil || x.isCommitted {
		x.readErr = readErr // the client is not to blame for a read that was broken off
	}
	if x.readErr != nil && !x.isCommitted {
		return x.readErr
	}
	if err == nil && x.isDuplex {
		_ = interruptible(ctx, x.interruptRead, x.r.Body.Close) // as in finish
	}
	return err
}

// runTask waits for a worker, and keeps its place there until the task ends.
func (h *Handler) runTask(ctx context.Context, c *call) error {
	r := c.x.r
	return h.pool.Do(ctx, func(ctx context.Context, in *interp.Interpreter) error {
		w := actorOf(in).Service.(*worker)
		c.change(func() { c.worker, c.number = w, w.lastCall.Add(1) })
		deadline, _ := ctx.Deadline()
		err := w.serve(c, deadline)
		c.mu.Lock()
		isAnswered := c.isAnswered
		c.mu.Unlock()
		if err != nil && isAnswered {
			h.failed.Add(1)
			h.log(ctx, &exchange{r: r, traceback: c.tracebackSoFar()}, slog.LevelError, "request failed after its response", err)
		}
		return err
	})
}

func (c *call) tracebackSoFar() string {
	select {
	case <-c.ended:
		return c.traceback
	default:
		return ""
	}
}

// change calls f with mu held, and then has the task look again at whatever it is waiting for.
func (c *call) change(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if f(); c.isAwaited {
		c.isAwaited = false
		c.worker.post(names.wake, c)
	}
}

// relay sends the response as the task gives it.
func (c *call) relay(ctx context.Context, outcome <-chan error) error {
	for {
		select {
		case p := <-c.parts:
			if err := c.write(ctx, p); err != nil || p.isLast {
				return err
			}
			c.change(func() { c.isSending = false })
		case err := <-outcome:
			if len(c.parts) > 0 {
				if p := <-c.parts; p.isLast {
					return c.write(ctx, p)
				}
			}
			if err == context.DeadlineExceeded {
				<-ctx.Done() // whose own timer is about to fire
			}
			c.x.traceback = c.tracebackSoFar()
			return cmp.Or(err, errNoResponse)
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (c *call) write(ctx context.Context, p part) error {
	x := c.x
	if p.start != nil {
		x.response = *p.start
	}
	x.add(p.data)
	c.mu.Lock()
	readErr, hasBodyLeft := x.readErr, x.body != nil
	x.keepBody()
	c.mu.Unlock()
	if readErr != nil && !x.isCommitted {
		return readErr // rather than a framework's own response, which is usually a misleading 500
	}
	transmit := sendNow
	if p.isLast && hasBodyLeft && !x.isCommitted && x.r.ProtoMajor == 1 {
		x.w.Header().Set("Connection", "close") // the rest of the body may never come
	}
	if p.isLast && !hasBodyLeft {
		transmit = send // net/http flushes at the end, so one packet can do
	}
	status, parts := x.takePending()
	x.writeErr = interruptible(ctx, x.interruptAll, func() error { return transmit(x.w, status, parts) })
	return x.writeErr
}

// read fetches the next piece of the request's body in the background. It needs mu.
func (c *call) read() {
	x, body := c.x, c.x.body
	if x.isReading.Swap(true) {
		return
	}
	x.transfers.Go(func() {
		data := make([]byte, readSize)
		n, err := body.Read(data)
		c.change(func() {
			if c.isDetached {
				return
			}
			x.isReading.Store(false)
			if x.unread = data[:n]; err == io.EOF {
				x.body = nil
			} else {
				x.readErr = err
			}
		})
	})
}
