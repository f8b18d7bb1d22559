package ceval

import (
	"context"
	"iter"
	"sync"
	"sync/atomic"
	"time"
)

// tickInterval is how often a running thread tells its [Meter] what it has used.
const tickInterval = 10 * time.Millisecond

// A stretch is a time in which a thread runs, with the turn or inside Blocking.
type stretch struct {
	watch     stopwatch
	isRunning bool
	hasTurn   bool
	isDozing  bool // it has been woken, but may only go back to its wait
	pauses    int
	budget    *budget // that the thread was last running on; nil after a wait
	obeyed    *budget // that it has been stopped for
}

// timing is what a Turn needs for its Meter.
type timing struct {
	meter     *Meter
	holder    *Thread     // guarded by the turn
	ticker    *time.Timer // guarded by the turn; each tick is asked for by a running thread, so an idle turn has none
	isTicking atomic.Bool

	shownMu sync.Mutex
	shown   stopwatch // the holder's, if there is a limit
}

// beginStretch is called as t gets the turn. It may be running already, in Blocking.
func (t *Thread) beginStretch() {
	if tn := t.turn; tn.meter != nil {
		tn.holder, t.stretch.hasTurn = t, true
		tn.askForTick()
		t.startWatch(newReading)
		t.obeyBudget()
	}
}

func (t *Thread) startWatch(withLimit care) {
	s := &t.stretch
	if s.pauses > 0 {
		return
	}
	if !s.isRunning {
		s.isRunning = true
		s.watch.start(t.turn.meter.care(withLimit))
	}
	t.turn.show(s.watch)
}

func (t *Thread) stopWatch() {
	if s := &t.stretch; s.isRunning {
		s.isRunning = false
		t.turn.meter.charge(s.watch.stop())
	}
}

func (t *Thread) leaveTurn() {
	if tn := t.turn; tn.meter != nil {
		tn.holder, t.stretch.hasTurn = nil, false
		tn.show(stopwatch{})
	}
}

func (tn *Turn) askForTick() {
	if tn.isTicking.Load() {
		return
	}
	if tn.isTicking.Store(true); tn.ticker != nil {
		tn.ticker.Reset(tickInterval)
		return
	}
	tn.ticker = time.AfterFunc(tickInterval, func() {
		tn.isTicking.Store(false)
		tn.set(tick)
	})
}

// StopTicks lets go of the last timer of a turn that no thread will hold again.
func (tn *Turn) StopTicks() {
	if tn.ticker != nil {
		tn.ticker.Stop()
	}
}

// Settle tells the meter what t has used so far. If that spends the budget, t is stopped.
func (t *Thread) Settle() {
	t.stopWatch()
	t.beginStretch()
}

// rouse says that t has work to do after a wait.
func (t *Thread) rouse() {
	if s := &t.stretch; s.isDozing {
		if s.isDozing = false; t.turn.meter != nil {
			t.obeyBudget()
		}
	}
}

// obeyBudget stops t if it has had a part in spending a budget, even one that was renewed while it waited for the turn.
func (t *Thread) obeyBudget() {
	s, m := &t.stretch, t.turn.meter
	if s.isDozing {
		return
	}
	if !s.budget.hasRunOut() {
		s.budget = m.budget.Load()
	}
	if !s.budget.hasRunOut() || s.obeyed == s.budget {
		return
	}
	if s.obeyed = s.budget; t.ctx.Err() == nil {
		ctx, stop := context.WithCancelCause(t.ctx)
		stop(m.Cause)
		t.SetContext(ctx)
	}
	t.direct(cancel)
}

func (tn *Turn) show(w stopwatch) {
	if tn.meter.Limit > 0 {
		tn.shownMu.Lock()
		tn.shown = w
		tn.shownMu.Unlock()
	}
}

// holderHasOverspent looks from outside, since native code may run for long without a look at the breaker.
func (tn *Turn) holderHasOverspent() bool {
	if tn.meter == nil {
		return false
	}
	tn.shownMu.Lock()
	defer tn.shownMu.Unlock()
	b := tn.meter.budget.Load()
	if b == nil || tn.shown.base.thread == 0 {
		return b.hasRunOut()
	}
	if cpu, err := cpuOf(tn.shown.base.thread); err == nil && int64(tn.shown.since(cpu)) > b.left.Load() {
		tn.meter.exhaust(b)
	}
	return b.hasRunOut()
}

// Pause stops counting the time of t, until Resume. Counting pins a goroutine to its OS thread, and Go ends the process if
// that then switches to a coroutine. So pause around any code of the embedding program's, and use [Turn.Pull] for iter.Pull.
func (t *Thread) Pause() {
	if t.turn.meter != nil {
		t.turn.show(stopwatch{})
		t.stopWatch()
		t.stretch.pauses++
	}
}

// Resume undoes one Pause.
func (t *Thread) Resume() {
	if t.turn.meter != nil {
		t.stretch.pauses--
		t.startWatch(ownReading)
	}
}

// Pull is [iter.Pull] for a coroutine that works for whoever holds the turn, and whose time counts as that thread's.
func (tn *Turn) Pull(body iter.Seq[struct{}]) (next func() (struct{}, bool), stop func()) {
	if tn.meter == nil {
		return iter.Pull(body)
	}
	var resume func() (struct{}, bool)
	var end func()
	tn.paused(func() {
		resume, end = iter.Pull(func(yield func(struct{}) bool) {
			tn.resumeHolder()
			defer tn.pauseHolder()
			body(func(struct{}) (goesOn bool) {
				tn.paused(func() { goesOn = yield(struct{}{}) })
				return goesOn
			})
		})
	})
	next = func() (_ struct{}, isSuspended bool) {
		tn.paused(func() { _, isSuspended = resume() })
		return struct{}{}, isSuspended
	}
	return next, func() { tn.paused(end) }
}

func (tn *Turn) paused(f func()) {
	tn.pauseHolder()
	defer tn.resumeHolder()
	f()
}

// pauseHolder finds none while an interpreter that has ended is being taken apart.
func (tn *Turn) pauseHolder() {
	if tn.holder != nil {
		tn.holder.Pause()
	}
}

func (tn *Turn) resumeHolder() {
	if tn.holder != nil {
		tn.holder.Resume()
	}
}
