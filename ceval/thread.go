package ceval

import (
	"context"
	"sync/atomic"
)

// A Handler acts on the events of one thread. It runs on that thread, with the turn.
type Handler interface {
	// HandleEvent receives one event at a time. An error ends the checkpoint or wait
	// that called it, and leaves other events for the next.
	HandleEvent(Event) error
}

// A StopError says that a thread must unwind, because its context is done or its
// interpreter was aborted. It is returned again at every later checkpoint and wait, except
// that after a context's end a [Cleaner] has 40 ms to clean up.
type StopError struct {
	// Cause is the context's cause, or the argument of [Turn.Abort].
	Cause error
}

func (e *StopError) Error() string {
	if e.Cause == nil {
		return "interpreter stopped"
	}
	return "interpreter stopped: " + e.Cause.Error()
}

func (e *StopError) Unwrap() error { return e.Cause }

// A Thread is a goroutine that competes for a [Turn].
//
// Any goroutine may call ID, Turn, Handler, Interrupt and Wake. The other methods belong to the
// thread's own goroutine and, except for Acquire, SetContext and Context, need the turn.
type Thread struct {
	turn    *Turn
	id      uint64
	handler Handler
	events  Breaker // directed at this thread alone

	ctx     context.Context
	unwatch func() bool // stops watching ctx
	grace   grace
	stretch stretch

	served *Caller // the call whose context ctx is, if any
	caller *Caller // whom the work in hand is for

	granted   chan struct{}          // receives the turn; made on first contention
	parker    atomic.Pointer[parker] // made on first wait
	onRunning func(bool)             // see OnRunning
	isWaiting bool                   // it is handling an event in the middle of a wait
}

// ID returns the thread's number. The threads of a turn count up from 1.
func (t *Thread) ID() uint64 { return t.id }

// Turn returns the turn that t competes for.
func (t *Thread) Turn() *Turn { return t.turn }

// Handler returns the handler that t was made with.
func (t *Thread) Handler() Handler { return t.handler }

// Acquire blocks until t holds the turn.
func (t *Thread) Acquire() {
	t.noteRunning(false)
	tn := t.turn
	if tn.scheduler != nil {
		tn.scheduler.Enter(t)
	} else if !tn.state.CompareAndSwap(free, held) {
		t.stopWatch()
		tn.acquireSlow(t)
	}
	t.beginStretch()
	t.noteRunning(true)
	t.showEvents()
}

// Release gives up the turn.
func (t *Thread) Release() {
	t.leaveTurn()
	t.stopWatch()
	t.release()
}

func (t *Thread) release() {
	t.noteRunning(false)
	tn := t.turn
	if tn.scheduler != nil {
		tn.scheduler.Leave(t)
	} else {
		tn.release()
	}
}

// Blocking runs f without the turn. Nothing can interrupt f, so it is for work that ends
// by itself, such as reading a file. Under a [Scheduler], f is one step.
func (t *Thread) Blocking(f func()) {
	if t.turn.scheduler != nil {
		t.Step("blocking", nil)
		f()
		return
	}
	t.leaveTurn()
	t.stretch.watch.mayBlock = true
	t.release()
	defer t.Acquire()
	t.noteRunning(true)
	f()
}

// OnRunning has f told when t starts or stops running, that is, holding the turn or being inside Blocking.
func (t *Thread) OnRunning(f func(isRunning bool)) { t.onRunning = f }

func (t *Thread) noteRunning(isRunning bool) {
	if t.onRunning != nil {
		t.onRunning(isRunning)
	}
}

// Context returns the context whose end stops t. While t cleans up, it lasts until the time for that is over.
func (t *Thread) Context() context.Context {
	if t.grace.isOpen() {
		return t.grace.context(t.ctx)
	}
	return t.ctx
}

// SetContext makes t stop when ctx is done, in place of the context that it returns.
// Set that one again afterwards, or ctx keeps the thread alive.
func (t *Thread) SetContext(ctx context.Context) (previous context.Context) {
	if t.unwatch != nil {
		t.unwatch()
		t.unwatch = nil
	}
	previous, t.ctx = t.ctx, ctx
	if ctx.Err() == nil { // going from one done context to another gives no more time
		t.grace.reset()
	}
	switch {
	case ctx.Done() == nil:
	case ctx.Err() != nil:
		t.direct(cancel)
	default:
		t.unwatch = context.AfterFunc(ctx, func() {
			t.direct(cancel)
			t.turn.hurry(t)
			t.Wake()
		})
	}
	return previous
}

// Interrupt has the events handled by t. A [Signal] or a [Review] is handled even while t waits.
func (t *Thread) Interrupt(e Event) {
	t.direct(e & handlerEvents)
	if e&wakingEvents != 0 {
		t.Wake()
	}
}

// TakeEvent reports whether [Thread.Interrupt] has left e for t, and removes it. It is for a thread that is not running code.
func (t *Thread) TakeEvent(e Event) bool { return t.events.take(e & handlerEvents) }

// direct records events for t alone. Another thread that holds the turn clears the shared bit
// at its next checkpoint, and so is not slowed down by events that t cannot yet handle.
func (t *Thread) direct(e Event) {
	t.events.set(e)
	t.turn.set(directed)
}

// showEvents trips the shared breaker if t has events of its own.
func (t *Thread) showEvents() {
	if t.events.Tripped() {
		t.turn.set(directed)
	}
}

// Err returns a [StopError] if t must stop, and otherwise nil. Unlike Checkpoint it keeps
// the turn and runs no handler, so it suits code that cannot let objects change under it.
func (t *Thread) Err() error {
	if t.stretch.hasTurn && t.turn.take(tick) {
		t.Settle()
	}
	if stop := t.turn.aborted.Load(); stop != nil {
		return stop
	}
	// The event may be left over from an earlier context.
	if t.events.take(cancel) && t.ctx.Err() != nil {
		if t.direct(cancel); !t.mayGoOn() {
			return &StopError{Cause: context.Cause(t.ctx)}
		}
	}
	return nil
}

// Checkpoint does what the breaker asks for: it hands the turn round, runs pending calls and
// passes events to the handler. It returns a [StopError] or the first error of those calls.
func (t *Thread) Checkpoint() error {
	if err := t.handOn(); err != nil {
		return err
	}
	return t.handle(handlerEvents)
}

// Yield is [Thread.Checkpoint] for code that must not be entered again: it leaves events and pending calls for later.
func (t *Thread) Yield() error {
	if err := t.handOn(); err != nil {
		return err
	}
	return t.Err()
}

func (t *Thread) handOn() error {
	t.rouse()
	tn := t.turn
	if tn.scheduler != nil {
		t.Step("checkpoint", nil)
	} else if !t.grace.isOpen() && tn.take(yield) { // other threads must not use up the time to clean up
		t.Release()
		t.Acquire()
	}
	if tn.survivor != nil && tn.survivor != t {
		return t.Wait(Wait{What: "halt", Uninterruptible: true}, nil)
	}
	return nil
}

// HaltOthers makes every other thread wait at its next checkpoint until it is aborted or cancelled,
// as daemon threads must while their interpreter ends. It cannot be undone.
func (t *Thread) HaltOthers() {
	t.turn.survivor = t
	t.turn.set(solo)
}

// handle stops t if it must, and otherwise serves the wanted events and the pending calls.
func (t *Thread) handle(wanted Event) error {
	t.turn.take(directed)
	defer t.showEvents()
	if err := t.Err(); err != nil {
		return err
	}
	for e := Signal; e <= Review; e <<= 1 {
		if e&wanted == 0 {
			continue
		}
		own, shared := t.events.take(e), t.turn.take(e)
		if (own || shared) && t.handler != nil {
			if err := t.handler.HandleEvent(e); err != nil {
				return err
			}
		}
	}
	if t.grace.isOpen() {
		return nil // a pending call would be stopped with t
	}
	return t.RunPendingCalls()
}
