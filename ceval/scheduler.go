package ceval

import "time"

// A Scheduler takes over a [Turn]: it decides every switch, sees every wait and keeps the time.
// It must let one thread run at a time. Ready and Now may be called from any goroutine,
// and the other methods are called on the goroutine of t.
type Scheduler interface {
	// Ready says that t is new or has been woken. It must not block. If t is not parked,
	// its next Park must not wait for another Ready.
	Ready(t *Thread)
	// Enter blocks until t is chosen to run. A new thread may be chosen before it gets here.
	Enter(t *Thread)
	// Leave says that t has released the turn, and cannot be chosen until it enters again.
	Leave(t *Thread)
	// Step offers a switch before t does what, and returns when t is chosen again.
	Step(t *Thread, what string, on any)
	// Note says that what has happened to t, and must not switch. Since any thread may unlock a [Lock],
	// it is called on the goroutine that has the turn, which need not be that of t.
	Note(t *Thread, what string, on any)
	// Park returns when t is chosen again, which needs a Ready or the passing of w.Deadline.
	Park(t *Thread, w Wait)
	// Now returns the virtual time.
	Now() time.Time
}

// SetScheduler puts s in charge. It must be called before the first NewThread.
// The breaker stays tripped from then on, so that s sees every checkpoint.
func (tn *Turn) SetScheduler(s Scheduler) {
	tn.scheduler = s
	tn.set(yield)
}

// HasScheduler reports whether a [Scheduler] is in charge, so that nothing may depend on real time.
func (tn *Turn) HasScheduler() bool { return tn.scheduler != nil }

// Step marks a point where a [Scheduler] may switch threads. Without one it does nothing.
func (t *Thread) Step(what string, on any) {
	if t.turn.scheduler != nil {
		t.step(what, on)
	}
}

// Note tells a [Scheduler] of an event. Without one it does nothing.
func (t *Thread) Note(what string, on any) {
	if t.turn.scheduler != nil {
		t.turn.scheduler.Note(t, what, on)
	}
}

func (t *Thread) step(what string, on any) {
	t.turn.scheduler.Step(t, what, on)
	t.showEvents()
}
