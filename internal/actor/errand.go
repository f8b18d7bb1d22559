package actor

import (
	"context"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
)

// An Errand is a CallOut that no thread waits for. Whoever started it is told of news, and then calls Serve.
type Errand struct {
	caller   caller
	lease    *Lease
	worksFor *ceval.Caller
	wake     func()
}

// goroutineSize is what an errand's goroutine is taken to weigh.
const goroutineSize = 8 << 10

// Start runs f on a goroutine of its own. That, and size more bytes, count in [Actor.ErrandBytes] until f returns.
// Any goroutine may call wake, which must not block. Pair Start with End.
func Start(t *object.Thread, size int, f func(context.Context), wake func()) (*Errand, error) {
	if err := t.Sched.Err(); err != nil {
		return nil, err
	}
	size += goroutineSize
	if err := t.Reserve(size); err != nil {
		return nil, err
	}
	t.Charge(size)
	a, e := Owning(t), &Errand{lease: NewLease(t), worksFor: t.Sched.Caller(), wake: wake}
	c := &e.caller
	c.actor, c.thread, c.outer, c.errand = a, t, callerOf(t.Sched.Context()), e
	e.lease.waiting.Store(c)
	a.outside.errandBytes.Add(int64(size))
	go func() {
		defer c.end()
		defer a.outside.errandBytes.Add(-int64(size))
		a.contain(func() { f(e.lease) })
	}()
	return e, nil
}

// ErrandBytes returns the weight of the errands that are running, whether or not anyone still awaits them.
func (a *Actor) ErrandBytes() int { return int(a.outside.errandBytes.Load()) }

// HasNews reports whether Serve has something to do.
func (e *Errand) HasNews() bool {
	e.caller.mu.Lock()
	defer e.caller.mu.Unlock()
	return e.caller.ended || len(e.caller.nested) > 0
}

// Serve performs the requests that the function has made with its context, and reports whether it has returned.
func (e *Errand) Serve(t *object.Thread) (hasReturned bool) {
	hasReturned = e.caller.hasEnded()
	for r := e.caller.next(); r != nil; r = e.caller.next() {
		r.performInside(t)
	}
	return hasReturned
}

// End ends the function's context, and does not wait for it.
func (e *Errand) End(cause error) {
	e.lease.Release(cause)
	e.caller.dismiss(cause)
}

// ServedErrand reports whether t is serving the request of an errand, and if so whom that works for.
func ServedErrand(t *object.Thread) (worksFor *ceval.Caller, ok bool) {
	if c := callerOf(t.Sched.Context()); c != nil && c.errand != nil && c.actor == Owning(t) && t.NestedCalls > 0 {
		return c.errand.worksFor, true
	}
	return nil, false
}

// Lease returns the function's context.
func (e *Errand) Lease() *Lease { return e.lease }
