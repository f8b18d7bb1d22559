package ceval

import (
	"errors"
	"slices"
	"sync"
	"time"
)

// ErrTimeout is returned by a wait whose deadline has passed.
var ErrTimeout = errors.New("timed out")

// A Wait describes one wait.
type Wait struct {
	// What names the kind of wait, such as "lock" or "sleep", and On is the thing awaited.
	// Only a [Scheduler] reads them.
	What string
	On   any
	// Deadline is measured against [Turn.Now]. The zero time means no deadline.
	Deadline time.Time
	// Uninterruptible puts off signals and pending calls until the wait is over.
	// Cancellation and abort still end it.
	Uninterruptible bool
}

// Deadline returns the deadline for a time-out that starts now. A negative one never ends.
func (t *Thread) Deadline(timeout time.Duration) time.Time {
	if timeout < 0 {
		return time.Time{}
	}
	return t.turn.Now().Add(timeout)
}

// Wait gives up the turn until ready returns true. It calls ready with the turn held: first
// of all, and again after each [Thread.Wake]. A nil ready is never true.
//
// Signals and pending calls are served during the wait, which then goes on unless they fail.
// Wait returns nil, [ErrTimeout], a [StopError] or that failure, always with the turn held.
func (t *Thread) Wait(w Wait, ready func() bool) error {
	if t.parker.Load() == nil {
		t.parker.Store(&parker{woken: make(chan struct{}, 1)})
	}
	if ready != nil && ready() {
		return nil
	}
	t.turn.waiting.Add(t)
	defer t.turn.waiting.Remove(t)
	defer t.rouse()
	for {
		if err := t.interruption(w); err != nil {
			return err
		}
		// A handler may have made ready true, or used up a wake in a wait of its own.
		if ready != nil && ready() {
			return nil
		}
		if !w.Deadline.IsZero() && !t.turn.Now().Before(w.Deadline) {
			return ErrTimeout
		}
		t.park(t.withinGrace(w))
	}
}

// withinGrace shortens a wait, so that a thread that is cleaning up wakes when the time for that is over.
func (t *Thread) withinGrace(w Wait) Wait {
	if g := &t.grace; g.isOpen() && (w.Deadline.IsZero() || g.ends().Before(w.Deadline)) {
		w.Deadline = g.ends()
	}
	return w
}

func (t *Thread) interruption(w Wait) error {
	if w.Uninterruptible {
		return t.Err()
	}
	wasWaiting := t.isWaiting
	t.isWaiting = true
	err := t.handle(wakingEvents)
	isCancelled := t.events.has(cancel) && !t.grace.isOpen()
	if t.isWaiting = wasWaiting; err == nil && (isCancelled || t.events.has(wakingEvents) || t.turn.has(abort)) {
		t.Wake() // it arrived during a handler, which may have used up its wake
	}
	return err
}

// IsWaiting reports whether the event or pending call in hand has interrupted a wait.
func (t *Thread) IsWaiting() bool { return t.isWaiting }

// Sleep waits for d to pass. It returns nil, a [StopError] or the failure of a handler.
func (t *Thread) Sleep(d time.Duration) error {
	if d <= 0 {
		t.Blocking(func() {})
		return t.Err()
	}
	if err := t.Wait(Wait{What: "sleep", Deadline: t.Deadline(d)}, nil); err != ErrTimeout {
		return err
	}
	return nil
}

// Wake makes t test the condition it is waiting for. Change the condition first.
// A needless Wake is harmless.
func (t *Thread) Wake() {
	if s := t.turn.scheduler; s != nil {
		s.Ready(t)
	} else if p := t.parker.Load(); p != nil {
		select {
		case p.woken <- struct{}{}:
		default:
		}
	}
}

// A parker is what a thread needs in order to block. Many threads never do.
type parker struct {
	woken chan struct{}
	timer *time.Timer
}

// park gives up the turn until t is woken or the deadline passes.
func (t *Thread) park(w Wait) {
	if s := t.turn.scheduler; s != nil {
		s.Park(t, w)
		t.showEvents()
		return
	}
	p := t.parker.Load()
	t.Release()
	t.stretch.budget, t.stretch.isDozing = nil, true
	defer t.Acquire()
	if w.Deadline.IsZero() {
		<-p.woken
		return
	}
	if p.timer == nil {
		p.timer = time.NewTimer(time.Until(w.Deadline))
	} else {
		p.timer.Reset(time.Until(w.Deadline))
	}
	select {
	case <-p.woken:
		p.timer.Stop()
	case <-p.timer.C:
	}
}

// A WaitList holds the threads to wake when some state changes. They may belong to different
// turns. The zero value is empty, and any goroutine may use it.
type WaitList struct {
	mu      sync.Mutex
	threads []*Thread
}

// Add puts t on the list. Call it before [Thread.Wait], and pair it with Remove.
func (l *WaitList) Add(t *Thread) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.threads = append(l.threads, t)
}

// Remove undoes one Add.
func (l *WaitList) Remove(t *Thread) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.Index(l.threads, t); i >= 0 {
		l.threads = slices.Delete(l.threads, i, i+1)
	}
}

// WakeAll wakes the threads on the list, and leaves them on it.
func (l *WaitList) WakeAll() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, t := range l.threads {
		t.Wake()
	}
}

// Wait is [Thread.Wait] with t on the list for its length.
func (l *WaitList) Wait(t *Thread, w Wait, ready func() bool) error {
	l.Add(t)
	defer l.Remove(t)
	return t.Wait(w, ready)
}
