package ceval

import (
	"context"
	"slices"
	"time"
)

const (
	// urgentInterval replaces a longer switch interval while a cancelled thread waits for the turn.
	urgentInterval = time.Millisecond
	// evictionGrace is how long native code may keep such a thread waiting.
	evictionGrace = 20 * time.Millisecond
)

// Poll is [Thread.Err] for a long loop that cannot give up the turn. A cancelled thread needs the turn to
// unwind, so if t keeps one waiting for too long, Poll fails with that thread's cause.
func (t *Thread) Poll() error {
	t.rouse()
	if err := t.Err(); err != nil || !t.turn.urgent.Load() {
		return err
	}
	return t.turn.eviction()
}

// IsOverdue reports whether whoever holds the turn would fail a Poll, even if its own context is not done.
// Any goroutine may call it.
func (tn *Turn) IsOverdue() bool {
	return tn.aborted.Load() != nil || tn.urgent.Load() && tn.eviction() != nil || tn.holderHasOverspent()
}

func (tn *Turn) eviction() error {
	tn.mu.Lock()
	defer tn.mu.Unlock()
	for _, waiter := range tn.queue {
		if waiter.ctx.Err() == nil {
			continue
		}
		if tn.overstayed.IsZero() {
			tn.overstayed = time.Now()
		}
		if time.Since(tn.overstayed) < evictionGrace {
			return nil
		}
		return &StopError{Cause: context.Cause(waiter.ctx)}
	}
	tn.urgent.Store(false)
	return nil
}

// hurry asks for the turn at once, if t, which is cancelled, is waiting for it.
func (tn *Turn) hurry(t *Thread) {
	tn.mu.Lock()
	defer tn.mu.Unlock()
	if slices.Contains(tn.queue, t) {
		tn.urgent.Store(true)
		tn.set(yield)
	}
}
