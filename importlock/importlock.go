// Package importlock has the locks that let several threads of one interpreter
// import at once: a lock for each module, and the interpreter's import lock.
//
// The locks belong to the threads of one [ceval.Turn], and every method needs that
// turn. They are re-entrant. Waiting for one ends when its thread is cancelled,
// and a [ceval.Scheduler] sees each operation.
package importlock

import (
	"errors"

	"github.com/subpy/subpy/ceval"
)

// ErrNotHeld is the error for releasing a lock that the thread does not hold.
var ErrNotHeld = errors.New("lock is not held by this thread")

// ownership is the state of a re-entrant lock.
type ownership struct {
	owner   *ceval.Thread
	depth   int
	waiters ceval.WaitList
}

// tryAcquire and release take the lock that o belongs to, for a scheduler to see.
func (o *ownership) tryAcquire(t *ceval.Thread, lock any) bool {
	if o.owner != nil && o.owner != t {
		return false
	}
	o.owner = t
	if o.depth++; o.depth == 1 {
		t.Note("acquired", lock)
	}
	return true
}

func (o *ownership) release(t *ceval.Thread, lock any) error {
	if o.owner != t {
		return ErrNotHeld
	}
	if o.depth--; o.depth == 0 {
		o.owner = nil
		t.Note("released", lock)
		o.waiters.WakeAll()
	}
	return nil
}

// An ImportLock is held while a meta-path finder searches, and never while a
// module's body runs. The zero value is unlocked.
type ImportLock struct {
	state ownership
}

// Acquire takes the lock. Its errors are those of [ceval.Thread.Wait].
func (l *ImportLock) Acquire(t *ceval.Thread) error {
	t.Step("acquire import lock", l)
	if l.state.tryAcquire(t, l) {
		return nil
	}
	w := ceval.Wait{What: "import lock", On: l}
	return l.state.waiters.Wait(t, w, func() bool { return l.state.tryAcquire(t, l) })
}

// Release undoes one Acquire, or returns [ErrNotHeld].
func (l *ImportLock) Release(t *ceval.Thread) error {
	t.Step("release import lock", l)
	return l.state.release(t, l)
}

// Owner returns the thread that holds the lock, or nil.
func (l *ImportLock) Owner() *ceval.Thread { return l.state.owner }
