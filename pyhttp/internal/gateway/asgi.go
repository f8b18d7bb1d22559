package gateway

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"

	"github.com/subpy/subpy/internal/panics"
)

// A Task joins the two halves of an ASGI request: ServeHTTP, which talks to the client, and a task on a [Loop],
// which must never block. Either may outlast the other.
type Task struct {
	number int64
	parts  chan part     // has room for the one that isSending
	ended  chan struct{} // closed by the task, after it sets the next two

	failure   error
	traceback string

	mu         sync.Mutex // guards the rest, and the request's body in x
	x          *Exchange
	loop       *Loop // nil while the request is queued
	isSending  bool  // the task is to wait for the client
	isAwaited  bool  // the task wants an event at the next change
	isAnswered bool  // the task has given the whole response
	isDetached bool  // ServeHTTP is done, and x is out of bounds
}

// A part is a piece of a response's body. The first comes with the status and headers.
type part struct {
	start  *response
	data   string
	isLast bool
}

var errNoResponse = errors.New("the application returned before its response was complete")

// ServeASGI calls run, which is to hand the task to [Loop.Run], and sends the response meanwhile.
// Run has a goroutine of its own, and may go on after ServeASGI has returned.
func (x *Exchange) ServeASGI(ctx context.Context, run func(*Task) error) error {
	task := &Task{x: x, parts: make(chan part, 1), ended: make(chan struct{})}
	outcome := make(chan error, 1)
	go func() { outcome <- panics.Catch(func() error { return run(task) }) }()
	err := task.relay(ctx, outcome)
	var readErr error
	task.change(func() { task.isDetached, x.hasRun, readErr = true, task.loop != nil, x.readErr })
	if x.endTransfers(); ctx.Err() == nil || x.isCommitted {
		x.readErr = readErr // the client is not to blame for a read that was broken off
	}
	if x.readErr != nil && !x.isCommitted {
		return x.readErr
	}
	if err == nil && x.isDuplex {
		_ = interruptible(ctx, x.interruptRead, x.r.Body.Close) // as in Finish
	}
	return err
}

// IsAnswered reports whether the application has given the whole response.
func (task *Task) IsAnswered() bool {
	task.mu.Lock()
	defer task.mu.Unlock()
	return task.isAnswered
}

// Traceback is that of what the application raised, once the task has ended.
func (task *Task) Traceback() string {
	select {
	case <-task.ended:
		return task.traceback
	default:
		return ""
	}
}

// change calls f with mu held, and then has the task look again at whatever it is waiting for.
func (task *Task) change(f func()) {
	task.mu.Lock()
	defer task.mu.Unlock()
	if f(); task.isAwaited {
		task.isAwaited = false
		task.loop.post(names.wake, task)
	}
}

// relay sends the response as the task gives it.
func (task *Task) relay(ctx context.Context, outcome <-chan error) error {
	for {
		select {
		case p := <-task.parts:
			if err := task.write(ctx, p); err != nil || p.isLast {
				return err
			}
			task.change(func() { task.isSending = false })
		case err := <-outcome:
			if len(task.parts) > 0 {
				if p := <-task.parts; p.isLast {
					return task.write(ctx, p)
				}
			}
			if err == context.DeadlineExceeded {
				<-ctx.Done() // whose own timer is about to fire
			}
			task.x.traceback = task.Traceback()
			return cmp.Or(err, errNoResponse)
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (task *Task) write(ctx context.Context, p part) error {
	x := task.x
	if p.start != nil {
		x.response = *p.start
	}
	x.add(p.data)
	task.mu.Lock()
	readErr, hasBodyLeft := x.readErr, x.body != nil
	x.keepBody()
	task.mu.Unlock()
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
func (task *Task) read() {
	x, body := task.x, task.x.body
	if x.isReading.Swap(true) {
		return
	}
	x.transfers.Go(func() {
		data := make([]byte, readSize)
		n, err := readBody(body, data)
		task.change(func() {
			if task.isDetached {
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
