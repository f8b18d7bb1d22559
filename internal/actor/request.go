package actor

import (
	"context"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/modules/sys"
)

// A Job is what a request does, with the turn. No Python object may leave it, not even as its error.
// What it holds on the thread is released when it ends.
type Job = func(*object.Thread) error

type request struct {
	ctx   context.Context
	run   Job
	reply chan error
}

var requests = sync.Pool{New: func() any { return &request{reply: make(chan error, 1)} }}

// Do has the main thread call run, which stops when ctx is done. If ctx comes from a CallOut of one of
// the actor's own threads, that thread calls it at once.
func (a *Actor) Do(ctx context.Context, run Job) error { return redirected(ctx, run, a.do) }

// redirected makes a request whose output goes to the writers of ctx, if it has any.
func redirected(ctx context.Context, run Job, do func(context.Context, Job) error) error {
	ctx, output := descriptor.Redirect(ctx)
	err := do(ctx, run)
	if output != nil {
		patience, giveUp := context.WithCancel(ctx)
		defer giveUp()
		if err != nil {
			giveUp()
		}
		output.End(patience)
	}
	return err
}

func (a *Actor) do(ctx context.Context, run Job) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	from := callerOf(ctx)
	switch {
	case from == nil:
		return a.send(ctx, run)
	case from.actor == a:
		if nested := from.nest(ctx, run); nested != nil {
			return <-nested.reply
		}
		return a.send(ctx, run)
	}
	defer from.stopAwaiting(a)
	if err := from.await(a); err != nil {
		return err
	}
	return a.send(ctx, run)
}

// TryDo is Do for a caller that will not wait for its turn.
func (a *Actor) TryDo(ctx context.Context, run Job) error {
	if !a.requests.CompareAndSwap(0, 1) {
		return crossinterp.ErrRunning
	}
	defer a.requests.Add(-1)
	return a.Do(ctx, run)
}

// IsRunning reports whether the main thread has a request.
func (a *Actor) IsRunning() bool { return a.requests.Load() > 0 }

func (a *Actor) send(ctx context.Context, run Job) error {
	r := requests.Get().(*request)
	r.ctx, r.run = ctx, run
	a.requests.Add(1)
	defer func() {
		a.requests.Add(-1)
		r.ctx, r.run = nil, nil
		requests.Put(r)
	}()
	select {
	case a.mailbox <- r: // the usual case, which spares the longer select
		return <-r.reply
	default:
	}
	if err := a.queue(r); err != nil {
		return err
	}
	return <-r.reply
}

// queue waits until the main thread takes r.
func (a *Actor) queue(r *request) error {
	ctx := r.ctx
	a.waiting.Add(1)
	defer a.waiting.Add(-1)
	select {
	case a.mailbox <- r:
		return nil
	case <-a.aborted:
		return a.cause
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (a *Actor) serve() {
	debug.SetPanicOnFault(true) // a view of a mapped file can lose its pages
	labels := a.label()
	a.logEvent("interpreter started")
	a.contain(func() { a.serveMailbox(labels) })
	a.finish()
}

func (a *Actor) serveMailbox(labels labeller) {
	for {
		select {
		case r := <-a.mailbox:
			a.main.ForgetInterrupt()
			isLabelled := labels.add(r.ctx)
			err := a.performCall(r.ctx, r.run)
			if isLabelled {
				labels.reset()
			}
			if r.reply != nil {
				a.calls.Add(1)
				a.runtime.calls.Inc()
				r.reply <- err
			}
		case <-a.reviewDue:
			a.review()
		case <-a.aborted:
			return
		}
	}
}

func (a *Actor) askForReview() {
	select {
	case a.reviewDue <- struct{}{}:
	default:
	}
}

// review ends what the last calls dropped. No caller's deadline applies, so it has its own.
func (a *Actor) review() {
	if a.isOutOfCPU() {
		return // the next call will
	}
	const grace = 5 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	_ = a.perform(ctx, func(t *object.Thread) error { // nobody is waiting, and Fault has it
		if collector.ReviewIdle(t) {
			sys.Flush(t)
		}
		return nil
	})
}

// perform calls run with the turn. A panic retires the interpreter.
func (a *Actor) perform(ctx context.Context, run Job) (err error) {
	t := a.main
	service := t.Sched.Serve(ctx) // first, since another thread may be slow to give up the turn
	t.Sched.Acquire()
	mark := t.Hold()
	defer func() {
		if bug := recover(); bug != nil {
			err = a.Panicked(bug, debug.Stack())
		}
		t.Release(mark)
		service.End()
		a.meter.note(t.Interp)
		t.Sched.Release()
	}()
	if stop, ok := t.Sched.Err().(*ceval.StopError); ok {
		return stop.Cause
	}
	err = run(t)
	a.noteStop(t)
	return err
}

// performInside serves r on a thread that is in the middle of other work, whose context still applies.
func (r *request) performInside(t *object.Thread) {
	outer := t.Sched.Context()
	ctx, cancel := context.WithCancelCause(r.ctx)
	unlink := context.AfterFunc(outer, func() { cancel(context.Cause(outer)) })
	service := t.Sched.Serve(ctx)
	mark := t.Hold()
	err := ErrClosed // if run panics
	t.NestedCalls++
	defer func() {
		t.NestedCalls--
		t.Release(mark)
		service.End()
		unlink()
		cancel(nil)
		r.reply <- err
	}()
	err = r.run(t)
	Owning(t).noteStop(t)
}

// runPending is the request that lets an idle actor see its pending calls. It gets no reply.
var runPending = &request{ctx: context.Background(), run: func(t *object.Thread) error { return t.Sched.RunPendingCalls() }}

// DoPending is Do as a pending call: whichever thread next reaches a checkpoint, or is waiting, calls run.
func (a *Actor) DoPending(ctx context.Context, run Job) error {
	return redirected(ctx, run, a.doPending)
}

func (a *Actor) doPending(ctx context.Context, run Job) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if a.isOutOfCPU() || a.budget().HasRefusedGoCall() { // an idle actor renews them, before a waiting thread takes the call
		_ = a.TryDo(ctx, func(*object.Thread) error { return nil })
	}
	r := &request{ctx: ctx, run: run, reply: make(chan error, 1)}
	var claimed atomic.Bool // by the thread that runs it, or by the caller that gives up
	started := make(chan struct{})
	err := a.turn.AddPendingCall(func(thread *ceval.Thread) error {
		if claimed.CompareAndSwap(false, true) {
			close(started)
			r.performInside(thread.Handler().(*object.Thread))
		}
		return nil
	})
	for err == nil {
		select {
		case a.mailbox <- runPending:
		case <-started:
			return <-r.reply
		case <-a.aborted:
			err = a.cause
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
	}
	if claimed.CompareAndSwap(false, true) {
		return err
	}
	return <-r.reply
}
