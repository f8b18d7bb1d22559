package ceval

import (
	"context"
	"sync"
	"time"
)

// A Caller stands for one call from Go. The work that the call starts, on any thread, carries it, and
// so reaches the host with that call's context and never with another's. A nil Caller stands for nobody,
// as does one that has ended. Any goroutine may use it.
type Caller struct {
	baggage any

	mu   sync.Mutex
	ctx  context.Context // nil once the call has ended
	loan *loan           // made on demand
}

// NewCaller returns the Caller for a call with ctx. Call End when the call is over.
func NewCaller(ctx context.Context) *Caller { return &Caller{ctx: ctx, baggage: BaggageOf(ctx)} }

type baggageKey struct{}

// WithBaggage returns a context whose Callers carry v, even after they have ended.
func WithBaggage(ctx context.Context, v any) context.Context {
	return context.WithValue(ctx, baggageKey{}, v)
}

// BaggageOf returns the value of the innermost [WithBaggage], or nil.
func BaggageOf(ctx context.Context) any { return ctx.Value(baggageKey{}) }

// Baggage returns that of the call's context. It is nil for a nil Caller.
func (c *Caller) Baggage() any {
	if c == nil {
		return nil
	}
	return c.baggage
}

// End takes the context away from whatever work is left, which may go on to serve others.
func (c *Caller) End() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.loan != nil && c.ctx != nil && c.ctx.Err() == nil {
		c.loan.unlink()
	}
	c.ctx, c.loan = nil, nil
}

// HasEnded reports whether c stands for nobody.
func (c *Caller) HasEnded() bool {
	if c == nil {
		return true
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.ctx == nil
}

func (c *Caller) lend() context.Context {
	if c == nil {
		return context.Background()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx == nil {
		return context.Background()
	}
	if c.loan == nil {
		gate, open := context.WithCancel(context.Background())
		c.loan = &loan{Context: c.ctx, gate: gate, unlink: context.AfterFunc(c.ctx, open)}
	}
	return c.loan
}

// A loan is a call's context for work that may outlive the call. It is done only if that context ends
// during the call, and so not by the cancel that a caller defers.
type loan struct {
	context.Context
	gate   context.Context
	unlink func() bool
}

func (l *loan) Done() <-chan struct{} { return l.gate.Done() }

func (l *loan) Err() error {
	if l.gate.Err() == nil {
		return nil
	}
	return l.Context.Err()
}

// AfterFunc spares a derived context the goroutine that would watch this one.
func (l *loan) AfterFunc(f func()) func() bool { return context.AfterFunc(l.gate, f) }

// Caller returns whom t is working for.
func (t *Thread) Caller() *Caller { return t.caller }

// SetCaller has t work for c, in place of the Caller that it returns. It does not change what stops t.
func (t *Thread) SetCaller(c *Caller) (previous *Caller) {
	previous, t.caller = t.caller, c
	return previous
}

// IsServing reports whether t is inside a call that [Thread.Serve] began.
func (t *Thread) IsServing() bool { return t.served != nil }

// CallerContext returns the context to give to the host's code: that of the call that t is working for.
func (t *Thread) CallerContext() context.Context {
	if t.caller == t.served {
		return t.Context()
	}
	return t.caller.lend()
}

// LastingContext is [Thread.CallerContext] for the host's work that may outlive the call. It is done only if the call is stopped.
func (t *Thread) LastingContext() context.Context {
	if t.grace.isOpen() {
		return t.CallerContext()
	}
	return t.caller.lend()
}

// A Service is a call that a thread is serving.
type Service struct {
	thread *Thread
	// What the call displaced.
	ctx            context.Context
	grace          grace
	served, caller *Caller
}

// Serve begins a call on t, which then stops when ctx is done and works for a new [Caller]. It does not need the turn.
func (t *Thread) Serve(ctx context.Context) Service {
	s := Service{thread: t, grace: t.grace, served: t.served, caller: t.caller}
	t.grace, t.stretch.budget, t.stretch.obeyed = grace{}, nil, nil
	s.ctx, t.served = t.SetContext(ctx), NewCaller(ctx)
	t.caller = t.served
	return s
}

// End ends the call, and returns its thread to what it was doing.
func (s *Service) End() {
	t := s.thread
	t.served.End()
	var began time.Time
	if s.ctx.Err() != nil { // nested calls that stop together share one grace
		began = t.grace.began
	}
	t.grace.reset()
	t.SetContext(s.ctx)
	t.stretch.obeyed = nil // a stop for the budget has gone with the call's context
	if t.grace, t.served, t.caller = s.grace, s.served, s.caller; t.grace.began.IsZero() {
		t.grace.began = began
	}
}
