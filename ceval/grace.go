package ceval

import (
	"context"
	"time"
)

// A thread whose context is done gets a short time in which code that cleans up is not stopped.
const (
	// cleanupGrace is that time, counted from when the thread notices.
	cleanupGrace = 40 * time.Millisecond
	// stopDelay is how much of it may go to clean-up that was under way already.
	stopDelay = 10 * time.Millisecond
)

// A Cleaner is a [Handler] that can tell when its thread is cleaning up, as in a finally block.
// Without one, a thread gets no time to clean up.
type Cleaner interface {
	IsCleaningUp() bool
}

// grace is how far a thread has got with stopping for its context.
type grace struct {
	began      time.Time // zero until the thread notices
	isRaised   bool      // a stop is on its way up the stack, so every check fails until it is caught
	wasRaised  bool
	isAssisted bool // CleanUp is running

	ctx    context.Context // made on demand
	cancel context.CancelFunc
}

// graceKey carries grace.began in a context, so that calls made while cleaning up do not start the time afresh.
type graceKey struct{}

func (g *grace) ends() time.Time {
	if g.wasRaised {
		return g.began.Add(cleanupGrace)
	}
	return g.began.Add(stopDelay)
}

// isOpen reports whether the thread is going on although its context is done.
func (g *grace) isOpen() bool { return !g.began.IsZero() && !g.isRaised }

// context returns a context with the values of done, that lasts as long as the grace.
func (g *grace) context(done context.Context) context.Context {
	if g.ctx == nil {
		values := context.WithValue(context.WithoutCancel(done), graceKey{}, g.began)
		g.ctx, g.cancel = context.WithDeadlineCause(values, g.began.Add(cleanupGrace), context.Cause(done))
	}
	return g.ctx
}

func (g *grace) reset() {
	if g.cancel != nil {
		g.cancel()
	}
	*g = grace{}
}

func (t *Thread) beginGrace() {
	if g := &t.grace; g.began.IsZero() {
		if g.began, _ = t.ctx.Value(graceKey{}).(time.Time); g.began.IsZero() {
			g.began = time.Now()
		}
	}
}

// mayGoOn decides whether t, whose context is done, is spared this once.
func (t *Thread) mayGoOn() bool {
	g := &t.grace
	if t.beginGrace(); !g.isRaised && t.turn.scheduler == nil && time.Now().Before(g.ends()) {
		if cleaner, ok := t.handler.(Cleaner); g.isAssisted || ok && cleaner.IsCleaningUp() {
			return true
		}
	}
	g.isRaised, g.wasRaised = true, true
	return false
}

// CatchStop is called as t enters an exception handler. If t is being stopped, it may clean up from here on.
func (t *Thread) CatchStop() { t.grace.isRaised = false }

// CleanUp calls f as code that cleans up, after a stop. If the time for that is over, f is stopped at once.
func (t *Thread) CleanUp(f func()) {
	g := &t.grace
	wasAssisted, wasRaised := g.isAssisted, g.isRaised
	g.isAssisted, g.isRaised = true, false
	defer func() { g.isAssisted, g.isRaised = wasAssisted, g.isRaised || wasRaised }()
	f()
}

// Stopped returns a [StopError] if t has been told to stop for its present context, whether or not it obeyed, and otherwise nil.
func (t *Thread) Stopped() error {
	if !t.grace.wasRaised {
		return nil
	}
	return &StopError{Cause: context.Cause(t.ctx)}
}

// Stop returns the error that stops t now, even if it is cleaning up, or nil if its context is not done.
// It is for an operation that the context has cut short.
func (t *Thread) Stop() error {
	if t.Context().Err() == nil {
		return nil
	}
	t.beginGrace()
	t.grace.isRaised, t.grace.wasRaised = true, true
	t.direct(cancel)
	return t.Err()
}
