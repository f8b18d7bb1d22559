package ceval

import (
	"slices"
	"time"
)

// A Lock is a mutual exclusion lock for the threads of one [Turn], which its callers must hold.
// It is not re-entrant, and any thread may unlock it. The zero value is unlocked.
type Lock struct {
	owner   *Thread
	waiters []*Thread

	// A running thread may take the lock ahead of a woken waiter, which saves a switch for each
	// use of a busy lock. To rule out starvation, a waiter that has lost such a race is the
	// heir at the next Unlock: nobody else may take the lock.
	passedOver bool
	heir       *Thread
}

// Locked reports whether the lock is held, or is on its way to a waiter.
func (l *Lock) Locked() bool { return l.owner != nil || l.heir != nil }

// Owner returns the thread that took the lock, or nil.
func (l *Lock) Owner() *Thread { return l.owner }

// TryLock takes the lock if that needs no waiting, and reports whether it did.
func (l *Lock) TryLock(t *Thread) bool {
	if l.owner != nil || l.heir != nil && l.heir != t {
		return false
	}
	l.owner, l.heir = t, nil
	l.passedOver = len(l.waiters) > 0 && l.waiters[0] != t
	t.Note("acquired", l)
	return true
}

// Lock takes the lock, waiting for as long as needed. Its errors are those of [Thread.Wait].
func (l *Lock) Lock(t *Thread) error { return l.LockBefore(t, time.Time{}) }

// LockBefore is Lock with a deadline, at which it returns [ErrTimeout].
func (l *Lock) LockBefore(t *Thread, deadline time.Time) error {
	t.Step("lock", l)
	if l.TryLock(t) {
		return nil
	}
	l.waiters = append(l.waiters, t)
	defer l.leave(t)
	return t.Wait(Wait{What: "lock", On: l, Deadline: deadline}, func() bool { return l.TryLock(t) })
}

// leave takes t off the queue. If t was woken but gave up, the next waiter gets its chance.
func (l *Lock) leave(t *Thread) {
	i := slices.Index(l.waiters, t)
	l.waiters = slices.Delete(l.waiters, i, i+1)
	if l.heir == t {
		l.heir = nil
	}
	if l.owner == nil && len(l.waiters) > 0 {
		l.waiters[0].Wake()
	}
}

// Unlock releases the lock, and reports whether it was held.
func (l *Lock) Unlock() bool {
	if l.owner == nil {
		return false
	}
	l.owner.Note("released", l)
	l.owner = nil
	if len(l.waiters) > 0 {
		if l.passedOver {
			l.heir = l.waiters[0]
		}
		l.waiters[0].Wake()
	}
	return true
}
