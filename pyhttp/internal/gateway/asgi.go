package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/panics"
)

// halfCloseGrace delays http.disconnect for a client that may only have finished sending, since Django cancels its view at that.
const halfCloseGrace = time.Second

// A Task joins the two halves of an ASGI request: ServeHTTP, which talks to the client, and a task on a [Loop],
// which must never block. Either may outlast the other.
type Task struct {
	number int64
	caller *ceval.Caller
	output *descriptor.Redirection // nil unless the request has writers of its own
	socket *Socket                 // nil unless the request is for a WebSocket
	sent   atomic.Int64            // messages of the response
	parts  chan part               // has room for the one that isSending
	ended  chan struct{}           // closed by the task, after it sets the next two

	failure   error
	traceback string

	mu         sync.Mutex // guards the rest, and the request's body in x
	x          *Exchange
	loop       *Loop // nil while the request is queued
	isSending  bool  // the task is to wait for the client
	isAwaited  bool  // the task wants an event at the next change
	isAnswered bool  // the task has given the whole response
	isDetached bool  // ServeHTTP is done, and x is out of bounds
	hasLeft    bool  // the client has closed its side, and may or may not be listening
	isOrphan   bool  // ServeHTTP is done because the client is gone
	isTold     bool  // the task has had http.disconnect, or an error from send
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
	task := newTask(x)
	defer task.redirect(ctx).End(ctx)
	return task.serve(ctx, run)
}

// redirect gives the task the writers of ctx, if there are any. It may outlast its request, but its use of them may not.
func (task *Task) redirect(ctx context.Context) *descriptor.Redirection {
	_, task.output = descriptor.Redirect(ctx)
	return task.output
}

func newTask(x *Exchange) *Task {
	return &Task{x: x, parts: make(chan part, 1), ended: make(chan struct{})}
}

func (task *Task) serve(ctx context.Context, run func(*Task) error) error {
	x, outcome := task.x, make(chan error, 1)
	go func() { outcome <- panics.Catch(func() error { return run(task) }) }()
	err := task.relay(ctx, outcome)
	isOrphan := err == ErrClientLeft || x.writeErr != nil && ctx.Err() == nil
	task.change(func() { task.isDetached, task.isOrphan, x.hasRun = true, isOrphan, task.loop != nil })
	x.endTransfers()
	if x.readErr != nil && !x.isCommitted {
		return x.readErr
	}
	return err
}

// IsUnheard reports whether a failure of the task is news that ServeASGI cannot give: the response
// was complete, or the client was gone and the task did not know.
func (task *Task) IsUnheard() bool {
	task.mu.Lock()
	defer task.mu.Unlock()
	return task.isAnswered || task.isOrphan && !task.isTold
}

// progress counts the messages of an unfinished response, or is 0 while the task waits for the client to take one.
// Once the response is complete, or the task knows that the client has left, ending is the task's own business.
func (task *Task) progress() (sent int64, isOwnBusiness bool) {
	task.mu.Lock()
	defer task.mu.Unlock()
	if !task.isSending || task.isDetached {
		sent = task.sent.Load()
	}
	return sent, task.isAnswered || task.isTold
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
	x := task.x
	var patience <-chan time.Time
	for left := x.r.Context().Done(); ; {
		select {
		case <-left:
			if left = nil; x.isGone() {
				return ErrClientLeft
			}
			patience = time.After(halfCloseGrace)
		case <-patience:
			task.change(func() { task.hasLeft = x.hasLeft() })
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
			x.traceback = task.Traceback()
			return task.explain(cmp.Or(err, errNoResponse))
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// explain puts the failure of a task down to its client, if the task knew that the client had left.
func (task *Task) explain(err error) error {
	task.mu.Lock()
	defer task.mu.Unlock()
	if task.hasLeft && task.isTold {
		return fmt.Errorf("%w: %w", ErrClientLeft, err)
	}
	return err
}

func (task *Task) write(ctx context.Context, p part) error {
	x := task.x
	if p.start != nil {
		if x.response = *p.start; x.status == http.StatusSwitchingProtocols {
			return task.socket.upgrade(x)
		}
		if !p.isLast {
			if err := task.askForBody(ctx); err != nil {
				return err
			}
		}
	}
	x.add(p.data)
	task.mu.Lock()
	readErr, isEarly := x.readErr, x.awaitsClient()
	task.mu.Unlock()
	if readErr != nil && !x.isCommitted {
		return readErr // rather than a framework's own response, which is usually a misleading 500
	}
	b := x.takePending(isEarly)
	b.flushes = !p.isLast || isEarly // net/http flushes at the end, so one packet can do
	return x.transmitWithin(ctx, b)
}

// askForBody waits for the start of a body that the client holds back until it is asked.
func (task *Task) askForBody(ctx context.Context) error {
	x := task.x
	task.mu.Lock()
	isOwed := x.owesContinue()
	if isOwed {
		task.read()
	}
	done := x.reading.done
	task.mu.Unlock()
	if !isOwed {
		return nil
	}
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// read fetches the next piece of the request's body in the background, unless that is under way. It needs mu.
func (task *Task) read() {
	x, body := task.x, task.x.body
	x.reading.start(func() {
		data := make([]byte, readSize)
		n, err := readBody(body, data)
		task.change(func() {
			if task.isDetached {
				return
			}
			x.reading.isBusy.Store(false)
			x.hasBeenAsked = true
			if x.unread = data[:n]; err == io.EOF {
				x.body = nil
			} else {
				x.readErr = err
			}
		})
	}, nil)
}
