package actor

import (
	"cmp"
	"context"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/object"
)

func (a *Actor) budget() *limits.Budget { return &a.main.Interp.Heap.Quota().Budget }

func (a *Actor) cpu() time.Duration {
	if m := a.budget().CPU; m != nil {
		return m.Total()
	}
	return 0
}

// performCall is perform with new budgets. A child has none of its own: its work counts towards the call of its root.
func (a *Actor) performCall(ctx context.Context, run Job) error {
	if a.profile != nil {
		return a.perform(ctx, run)
	}
	a.main.Interp.Host.Descriptors.RenewOutput()
	b := a.budget()
	if b.CPU != nil && b.CPU.Limit > 0 {
		var stop context.CancelCauseFunc
		ctx, stop = context.WithCancelCause(ctx)
		defer stop(nil)
		b.CPU.Renew(stop)
	}
	b.Refill(1)
	return a.perform(ctx, run)
}

// isOutOfCPU reports whether whatever runs before the next call would be stopped.
func (a *Actor) isOutOfCPU() bool {
	m := a.budget().CPU
	return m != nil && m.IsSpent()
}

// liftBudget lets a root that is closing flush its files, whatever its last call has used.
func (a *Actor) liftBudget() {
	if m := a.budget().CPU; m != nil && a.profile == nil {
		m.Lift()
	}
}

// CountGoCall comes before each call of a Go function. It returns the exception to raise if that is one too many.
func CountGoCall(t *object.Thread) error {
	if t.Interp.Heap.Quota().Budget.TakeGoCall() {
		return nil
	}
	return tooManyGoCalls(t)
}

func tooManyGoCalls(t *object.Thread) error {
	return t.Exceeded(limits.GoCalls, object.RuntimeError, "too many calls of Go functions")
}

// Overspent returns the exception for a budget that the call in hand has gone past, or nil. The script may have caught the first.
func Overspent(t *object.Thread) error {
	b := &t.Interp.Heap.Quota().Budget
	if b.CPU != nil && b.CPU.Limit > 0 {
		if t.Sched.Settle(); b.CPU.IsSpent() {
			return cmp.Or[error](t.Sched.Stop(), &ceval.StopError{Cause: b.CPU.Cause})
		}
	}
	if b.HasRefusedGoCall() {
		return tooManyGoCalls(t)
	}
	return nil
}
