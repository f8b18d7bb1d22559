package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/sys"
	"github.com/subpy/subpy/internal/panics"
)

const (
	// cancelGrace is how long a task may take to end once it is cancelled.
	cancelGrace = time.Second
	// idleGrace is how long a response that has begun may be silent once its client has left.
	idleGrace = 2 * halfCloseGrace
	// shutdownGrace is how long a lifespan may take to end.
	shutdownGrace = 30 * time.Second
)

var (
	errNoStart     = errors.New("the event loop ended before it was ready")
	errFinished    = errors.New("the event loop was told to finish")
	errStuck       = errors.New("the event loop was stuck")
	errUncancelled = errors.New("a task went on after it was cancelled")
)

// A Loop is the event loop of one interpreter, on which each ASGI request is a task. Any goroutine may use it.
type Loop struct {
	log  *slog.Logger
	stop context.CancelCauseFunc

	ready, ended chan struct{}
	err          error // why it ended
	fault        atomic.Pointer[error]

	// These are set before it is ready. The bell is a pipe that holds one byte while there are events.
	turn            *ceval.Turn
	bellIn, bellOut int

	lastTask atomic.Int64
	batches  atomic.Int64 // how often the loop has taken its events
	inFlight atomic.Int64 // HTTP requests

	mu      sync.Mutex
	events  []event
	sockets map[*Socket]struct{} // nil once it is finishing
}

// An event is news for the driver. Its task is nil if it is about the loop.
type event struct {
	kind *object.Str
	task *Task
}

// StartLoop returns once the application's lifespan has started. The context bounds only that.
// It calls serve on a goroutine of its own, to give the loop to an [App]. That call lasts as long as the loop.
func StartLoop(ctx context.Context, log *slog.Logger, serve func(context.Context, *Loop) error) (*Loop, error) {
	life, stop := context.WithCancelCause(context.Background())
	l := &Loop{log: panics.Logger(log), stop: stop, ready: make(chan struct{}), ended: make(chan struct{}), sockets: map[*Socket]struct{}{}}
	go func() {
		defer close(l.ended)
		l.err = panics.Catch(func() error { return serve(life, l) })
	}()
	select {
	case <-l.ready:
		return l, nil
	case <-l.ended:
	case <-ctx.Done():
	}
	stop(context.Cause(ctx))
	<-l.ended
	return nil, cmp.Or(l.err, errNoStart)
}

// NativeObject returns what an [App] serves ASGI requests from.
func (l *Loop) NativeObject(t *object.Thread) (object.Value, error) {
	return (&port{Header: t.Header(portType), loop: l}).Value(), nil
}

// Fault returns the first thing that has made the loop unfit for more requests, or nil.
func (l *Loop) Fault() error {
	if fault := l.fault.Load(); fault != nil {
		return *fault
	}
	return nil
}

func (l *Loop) noteFault(err error) { l.fault.CompareAndSwap(nil, &err) }

// run occupies the interpreter's main thread. It leaves an exception as the loop's fault, and fails only if it was stopped.
func (p *port) run(t *object.Thread, app object.Value) error {
	defer t.Release(t.Hold())
	err := p.drive(t, app)
	if stop := t.Sched.Err(); stop != nil {
		return stop
	}
	if err != nil {
		p.loop.noteFault(errors.New(summarize(t, err)))
	}
	return nil
}

func (p *port) drive(t *object.Thread, app object.Value) (err error) {
	l := p.loop
	l.turn = t.Turn
	if l.bellOut, l.bellIn, err = t.Interp.Host.Descriptors.Pipe(); err != nil {
		return t.OSError(err)
	}
	defer l.closeBell(t)
	driver, err := Driver{}.NativeObject(t)
	if err != nil {
		return err
	}
	t.Hold(driver)
	_, err = t.CallMethod(driver, names.serve, p.Value(), app)
	return err
}

// closeBell leaves nothing open in an interpreter that is to be frozen.
func (l *Loop) closeBell(t *object.Thread) {
	for _, fd := range [...]int{l.bellIn, l.bellOut} {
		_ = t.Interp.Host.Descriptors.Close(fd) // a pipe has nothing to lose
	}
	l.bellIn, l.bellOut = -1, -1 // a ring may still be pending
}

// post queues an event, and never waits. The main thread is busy with the loop, so a pending call rings the bell.
func (l *Loop) post(kind *object.Str, task *Task) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.events = append(l.events, event{kind, task}); len(l.events) > 1 {
		return
	}
	if err := l.turn.AddPendingCall(l.ring); err != nil {
		l.stop(err)
	}
}

func (l *Loop) ring(thread *ceval.Thread) error {
	if _, err := thread.Handler().(*object.Thread).Interp.Host.Descriptors.Write(thread, l.bellIn, []byte{0}); err != nil {
		l.stop(fmt.Errorf("waking the event loop: %w", err))
	}
	return nil
}

// Run runs the task of a request to its end, which may come after that of the response.
// Of the context, only the values and the deadline count. A client that leaves cancels a task only if that is an idle stream,
// which would otherwise never find out.
func (l *Loop) Run(ctx context.Context, task *Task) error {
	work := context.WithoutCancel(ctx)
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		work, cancel = context.WithDeadline(work, deadline)
		defer cancel()
	}
	l.inFlight.Add(1)
	defer l.inFlight.Add(-1)
	l.start(work, task)
	defer task.caller.End()
	left := task.x.r.Context().Done()
	var review <-chan time.Time
	for seen, isDropped := int64(0), false; ; {
		select {
		case <-task.ended:
			if isDropped {
				return ErrClientLeft
			}
			return task.failure
		case <-l.ended:
			return l.endedError()
		case <-work.Done():
			l.cancel(task)
			return context.DeadlineExceeded
		case <-left:
			left = nil
		case <-review:
		}
		switch sent, isOwnBusiness := task.progress(); {
		case isOwnBusiness:
		case sent > 0 && sent == seen:
			isDropped = true
			l.post(names.cancel, task) // not l.cancel: a client must not be able to get the worker replaced
		default:
			seen, review = sent, time.After(idleGrace)
		}
	}
}

func (l *Loop) start(ctx context.Context, task *Task) {
	if task.output != nil {
		ctx = ceval.WithBaggage(ctx, task.output)
	}
	task.caller = ceval.NewCaller(ctx)
	task.change(func() { task.loop, task.number = l, l.lastTask.Add(1) })
	l.post(names.start, task)
}

// renewLimits is called for each request or message. The loop is one call, so the requests in flight pool their budgets.
func (l *Loop) renewLimits(t *object.Thread) {
	t.Interp.Host.Descriptors.RenewOutput()
	t.Interp.Heap.Quota().Budget.Refill(max(int(l.inFlight.Load()), 1))
}

func (l *Loop) endedError() error { return fmt.Errorf("the worker has ended: %w", l.err) }

// cancel ends a task. If that does not work, the loop has a fault, and if it is stuck it is also stopped.
func (l *Loop) cancel(task *Task) {
	before := l.batches.Load()
	l.post(names.cancel, task)
	select {
	case <-task.ended:
	case <-l.ended:
	case <-time.After(cancelGrace):
		if l.batches.Load() != before {
			l.noteFault(errUncancelled)
			return
		}
		l.noteFault(errStuck)
		l.stop(errStuck)
	}
}

// Finish ends the loop's sockets, then the application's lifespan, and then the loop. If ctx ends first, it stops them.
func (l *Loop) Finish(ctx context.Context) {
	limit := shutdownGrace
	if l.Fault() != nil {
		limit = cancelGrace // its replacement is waiting
	}
	if l.dismissSockets(ctx, limit); ctx.Err() == nil {
		l.post(names.finish, nil)
	}
	select {
	case <-l.ended:
	case <-ctx.Done():
	case <-time.After(limit):
		l.log.ErrorContext(ctx, "the lifespan's shutdown timed out", "limit", limit)
	}
	l.stop(cmp.Or(context.Cause(ctx), errFinished))
}

// A port is a Loop as the driver sees it.
//
//py:type pyhttp.Port
type port struct {
	object.Header
	loop             *Loop `walk:"shared" copy:"more"`
	isTaken, isReady bool
}

//py:method fileno()
func (p *port) fileno() int { return p.loop.bellOut }

//py:method ready()
func (p *port) ready(t *object.Thread) {
	if sys.Flush(t); !p.isReady {
		p.isReady = true
		close(p.loop.ready)
	}
}

//py:method report(what, error, /)
func (p *port) report(t *object.Thread, what string, exc *object.Exception) {
	p.loop.log.Error(what, "error", summarize(t, exc), "traceback", formatTraceback(t, exc))
}

//py:method take_events()
func (p *port) takeEvents(t *object.Thread) (*object.List, error) {
	l := p.loop
	if _, err := t.Interp.Host.Descriptors.Read(t.Sched, l.bellOut, make([]byte, 1)); err != nil {
		return nil, t.OSError(err)
	}
	// The first request to arrive wakes the loop ahead of those that arrived with it. Letting them catch up
	// shares the bell and a turn of the loop among them all.
	runtime.Gosched()
	l.mu.Lock()
	events := l.events
	l.events = nil
	l.mu.Unlock()
	l.batches.Add(1)
	items := make([]object.Value, len(events))
	for i, e := range events {
		number, request := object.None, object.None
		if e.task != nil {
			number = object.Int(e.task.number)
		}
		if e.kind == names.start {
			request = (&link{Header: t.Header(linkType), task: e.task}).Value()
		}
		items[i] = t.Pack(e.kind.Value(), number, request)
	}
	return t.NewList(items), nil
}
