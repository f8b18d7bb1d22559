package ceval

import (
	"context"
	"sync/atomic"
	"time"
)

// A Meter adds up the CPU time of the threads of some turns, and stops them when they have spent a budget.
// Time in which a thread waits, even for a processor, does not count. Any goroutine may use it.
type Meter struct {
	// Limit is the size of a budget, or zero if there are none. Cause is why a thread that has spent one stops.
	// Neither may change once the meter is in use.
	Limit time.Duration
	Cause error

	total  atomic.Int64
	budget atomic.Pointer[budget]
}

// A budget is the CPU time that is left until the next [Meter.Renew].
type budget struct {
	left    atomic.Int64
	isSpent atomic.Bool
	stop    context.CancelCauseFunc
}

// Total returns the time so far. That of a running thread can be 10 ms behind.
func (m *Meter) Total() time.Duration { return time.Duration(m.total.Load()) }

// Renew starts a new budget, which all threads share. When it is spent, stop is called, and each thread that
// is running then, or that runs before the next Renew, is stopped as if its context were done.
func (m *Meter) Renew(stop context.CancelCauseFunc) {
	b := &budget{stop: stop}
	b.left.Store(int64(m.Limit))
	m.budget.Store(b)
}

// Refill makes the budget, unless it is spent, as large as a number of new ones.
func (m *Meter) Refill(budgets int) {
	if b := m.budget.Load(); b != nil {
		const centuries = 1 << 62
		b.left.Store(int64(min(float64(m.Limit)*float64(budgets), centuries)))
	}
}

// Lift takes the budget away, until the next Renew.
func (m *Meter) Lift() { m.budget.Store(nil) }

// IsSpent reports whether there is a budget, and nothing is left of it.
func (m *Meter) IsSpent() bool { return m.budget.Load().hasRunOut() }

func (b *budget) hasRunOut() bool { return b != nil && b.isSpent.Load() }

// Measure counts the time of f, on a goroutine that is not a running thread. A nil Meter only calls f.
// As for [Thread.Pause], f must resume no coroutine.
func (m *Meter) Measure(f func() error) error {
	if m != nil {
		var w stopwatch
		w.start(m.care(newReading))
		defer func() { m.charge(w.stop()) }()
	}
	return f()
}

// care returns how a stopwatch is to start. Only a limit is worth system calls each time.
func (m *Meter) care(withLimit care) care {
	if m.Limit == 0 {
		return anyReading
	}
	return withLimit
}

func (m *Meter) charge(used time.Duration) {
	m.total.Add(int64(used))
	if b := m.budget.Load(); b != nil && b.left.Add(-int64(used)) < 0 {
		m.exhaust(b)
	}
}

func (m *Meter) exhaust(b *budget) {
	if !b.isSpent.Swap(true) {
		b.stop(m.Cause)
	}
}

// SetMeter has m count the time of the turn's threads. None of them may be running.
func (tn *Turn) SetMeter(m *Meter) { tn.meter = m }

// Meter returns what counts the time of the turn's threads, which may be nil.
func (tn *Turn) Meter() *Meter { return tn.meter }
