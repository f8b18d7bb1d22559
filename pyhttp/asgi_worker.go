package pyhttp

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/interp"
)

//go:embed asgi_driver.py
var asgiDriver string

// cancelGrace is how long a task may take to end once it is cancelled.
const cancelGrace = time.Second

var (
	errStuck       = errors.New("the event loop was stuck")
	errUncancelled = errors.New("a task went on after it was cancelled")
)

// A worker is the event loop of one interpreter. It is an [actor.Service].
type worker struct {
	actor  *actor.Actor
	config *Config
	stop   context.CancelCauseFunc

	ready, ended chan struct{}
	err          error // why it ended

	// These are set before it is ready. The bell is a pipe that holds one byte while there are events.
	turn            *ceval.Turn
	bellIn, bellOut int

	lastCall atomic.Int64
	batches  atomic.Int64 // how often the loop has taken its events

	mu     sync.Mutex
	events []event
}

// An event is news for the driver. Its call is nil if it is about the worker.
type event struct {
	kind *object.Str
	call *call
}

// startWorker returns once the application's lifespan has started.
func startWorker(ctx context.Context, a *actor.Actor, c *Config) error {
	life, stop := context.WithCancelCause(context.Background())
	w := &worker{actor: a, config: c, stop: stop, ready: make(chan struct{}), ended: make(chan struct{})}
	go func() {
		defer close(w.ended)
		w.err = a.Do(life, w.run)
	}()
	select {
	case <-w.ready:
		a.Service = w
		return nil
	case <-w.ended:
	case <-ctx.Done():
	}
	stop(context.Cause(ctx))
	<-w.ended
	return w.err
}

// run occupies the interpreter's main thread.
func (w *worker) run(t *object.Thread) error {
	err := w.drive(t)
	if stop, ok := errors.AsType[*ceval.StopError](t.Sched.Err()); ok {
		return stop.Cause
	}
	if err != nil {
		err = errors.New(summarize(t, err))
		w.actor.NoteFault(err)
	}
	actor.Flush(t)
	return err
}

func (w *worker) drive(t *object.Thread) (err error) {
	w.turn = t.Turn
	if w.bellOut, w.bellIn, err = t.Interp.Host.Descriptors.Pipe(); err != nil {
		return t.OSError(err)
	}
	globals, p := t.NewDict(), &port{Header: t.Header(portType), worker: w}
	t.Hold(globals.Value(), p.Value())
	globals.SetStr(t, names.__name__, names.pyhttp.Value())
	code, err := t.CallImported("builtins", names.compile, t.Text(asgiDriver), t.Text("<pyhttp>"), names.exec.Value())
	if err != nil {
		return err
	}
	t.Hold(code)
	if _, err = t.CallImported("builtins", names.exec, code, globals.Value()); err != nil {
		return err
	}
	_, err = t.Call(globals.GetStr(names.serve), p.Value(), applicationKey.Get(t).callable)
	return err
}

// post queues an event, and never waits. The main thread is busy with the loop, so a pending call rings the bell.
func (w *worker) post(kind *object.Str, c *call) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.events = append(w.events, event{kind, c}); len(w.events) > 1 {
		return
	}
	if err := w.turn.AddPendingCall(w.ring); err != nil {
		w.stop(err)
	}
}

func (w *worker) ring(thread *ceval.Thread) error {
	if _, err := thread.Handler().(*object.Thread).Interp.Host.Descriptors.Write(thread, w.bellIn, []byte{0}); err != nil {
		w.stop(fmt.Errorf("waking the event loop: %w", err))
	}
	return nil
}

// serve runs the task of a request to its end, which may come after that of the response. A zero deadline means none.
func (w *worker) serve(c *call, deadline time.Time) error {
	var late <-chan time.Time
	if !deadline.IsZero() {
		timer := time.NewTimer(time.Until(deadline))
		defer timer.Stop()
		late = timer.C
	}
	w.post(names.start, c)
	select {
	case <-c.ended:
		return c.failure
	case <-w.ended:
		return fmt.Errorf("the worker has ended: %w", w.err)
	case <-late:
		w.cancel(c)
		return context.DeadlineExceeded
	}
}

// cancel ends a task. If that does not work, the pool replaces the worker: at once if its
// loop is stuck, and otherwise when its other requests are over.
func (w *worker) cancel(c *call) {
	before := w.batches.Load()
	w.post(names.cancel, c)
	select {
	case <-c.ended:
	case <-w.ended:
	case <-time.After(cancelGrace):
		if w.batches.Load() != before {
			w.actor.NoteFault(errUncancelled)
			return
		}
		w.actor.NoteFault(errStuck)
		w.stop(errStuck)
	}
}

// Capacity implements [actor.Service].
func (w *worker) Capacity() int { return w.config.Concurrency }

// Finish implements [actor.Service]. It ends the application's lifespan.
func (w *worker) Finish(ctx context.Context) {
	limit := defaultTimeout
	if w.actor.Fault() != nil {
		limit = cancelGrace // its replacement is waiting
	}
	if ctx.Err() == nil {
		w.post(names.finish, nil)
	}
	select {
	case <-w.ended:
	case <-ctx.Done():
	case <-time.After(limit):
		w.config.Logger.ErrorContext(ctx, "the lifespan's shutdown timed out", "limit", limit)
	}
	w.stop(interp.ErrClosed)
}

// A port is a worker as the driver sees it.
//
//py:type pyhttp.Port
type port struct {
	object.Header
	worker  *worker `walk:"-"`
	isReady bool
}

//py:method fileno()
func (p *port) fileno() int { return p.worker.bellOut }

//py:method ready()
func (p *port) ready(t *object.Thread) {
	if actor.Flush(t); !p.isReady {
		p.isReady = true
		close(p.worker.ready)
	}
}

//py:method report(what, error, /)
func (p *port) report(t *object.Thread, what string, exc *object.Exception) {
	p.worker.config.Logger.Error(what, "error", summarize(t, exc), "traceback", formatTraceback(t, exc))
}

//py:method take_events()
func (p *port) takeEvents(t *object.Thread) (*object.List, error) {
	w := p.worker
	if _, err := t.Interp.Host.Descriptors.Read(t.Sched, w.bellOut, make([]byte, 1)); err != nil {
		return nil, t.OSError(err)
	}
	w.mu.Lock()
	events := w.events
	w.events = nil
	w.mu.Unlock()
	w.batches.Add(1)
	items := make([]object.Value, len(events))
	for i, e := range events {
		number, request := object.None, object.None
		if e.call != nil {
			number = object.Int(e.call.number)
		}
		if e.kind == names.start {
			request = (&link{Header: t.Header(linkType), call: e.call}).Value()
		}
		items[i] = t.Pack(e.kind.Value(), number, request)
	}
	return t.NewList(items), nil
}
