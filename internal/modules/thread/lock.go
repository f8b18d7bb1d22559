package thread

import (
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

//py:type _thread.lock weakref
type lock struct {
	object.Header
	mutex ceval.Lock `walk:"opaque" copy:"more"`
}

//py:type _thread.RLock subclassable weakref
type rlock struct {
	object.Header
	mutex ceval.Lock `walk:"opaque" copy:"more"`
	owner int64
	depth int
}

// acquire takes mutex as the arguments of an acquire method ask, and reports whether it did.
func acquire(t *object.Thread, mutex *ceval.Lock, blocking bool, timeout object.Seconds) (bool, error) {
	if err := checkTimeout(t, blocking, timeout); err != nil {
		return false, err
	}
	if mutex.TryLock(t.Sched) {
		return true, nil
	}
	if !blocking || timeout == 0 {
		return isFreedByDropped(t) && mutex.TryLock(t.Sched), nil
	}
	err := mutex.LockBefore(t.Sched, t.Sched.Deadline(time.Duration(timeout)))
	if err == ceval.ErrTimeout {
		return isFreedByDropped(t) && mutex.TryLock(t.Sched), nil
	}
	return err == nil, err
}

// isFreedByDropped ends the dropped generators and other objects that may hold a lock, before that is reported as busy.
// It reports whether there were any. A Condition tries its own lock to see that it has it, and no finalizer should run then.
func isFreedByDropped(t *object.Thread) bool {
	if !t.Interp.Heap.Watches(object.RunsCode) {
		return false
	}
	if caller := vm.PeekFrame(t, 0); caller != nil && caller.Code().Name().Equal(names._is_owned) {
		return false
	}
	return collector.FreeLocks(t)
}

func isLocked(t *object.Thread, mutex *ceval.Lock) bool {
	if mutex.Locked() {
		isFreedByDropped(t)
	}
	return mutex.Locked()
}

const forever = object.Seconds(-time.Second)

func checkTimeout(t *object.Thread, blocking bool, timeout object.Seconds) error {
	switch {
	case timeout == forever:
	case !blocking:
		return t.ValueErrorf("can't specify a timeout for a non-blocking call")
	case timeout < 0:
		return t.ValueErrorf("timeout value must be a non-negative number")
	}
	return nil
}

func lockedWord(mutex *ceval.Lock) string {
	if mutex.Locked() {
		return "locked"
	}
	return "unlocked"
}

//py:function allocate_lock()
//py:function allocate()
func allocateLock(t *object.Thread) *lock { return &lock{Header: t.Header(lockType)} }

//py:new lock()
func newLock(t *object.Thread, _ *object.Type) *lock { return allocateLock(t) }

//py:method acquire(blocking=True, timeout=-1)
//py:method acquire_lock(blocking=True, timeout=-1)
//py:method __enter__(blocking=True, timeout=-1)
func (l *lock) acquire(t *object.Thread, blocking bool, timeout object.Seconds) (bool, error) {
	taken, err := acquire(t, &l.mutex, blocking, timeout)
	t.Sched.Step("after acquire", nil) // CPython keeps its global lock until such a call has returned
	return taken, err
}

//py:method release()
//py:method release_lock()
func (l *lock) release(t *object.Thread) error {
	if !l.mutex.Unlock() {
		return t.Errorf(object.RuntimeError, "release unlocked lock")
	}
	t.Sched.Step("after release", nil)
	return nil
}

//py:method __exit__(*exc_info)
func (l *lock) exit(t *object.Thread, _ []object.Value) error { return l.release(t) }

//py:method locked()
//py:method locked_lock()
func (l *lock) locked(t *object.Thread) bool { return isLocked(t, &l.mutex) }

//py:method _at_fork_reinit()
func (l *lock) reset() { l.mutex.Unlock() }

//py:slot Repr
func (l *lock) repr(t *object.Thread) (string, error) {
	return t.Sprintf("<%s _thread.lock object at %#x>", lockedWord(&l.mutex), t.Address(l.Value()))
}

//py:new RLock(*args, **kwargs)
func newRLock(t *object.Thread, cls *object.Type, _ object.Args) *rlock {
	return object.New[rlock](t, cls)
}

//py:method _is_owned()
func (l *rlock) isOwned(t *object.Thread) bool { return l.depth > 0 && l.owner == identOf(t) }

//py:method acquire(blocking=True, timeout=-1)
//py:method __enter__(blocking=True, timeout=-1)
func (l *rlock) acquire(t *object.Thread, blocking bool, timeout object.Seconds) (bool, error) {
	if err := checkTimeout(t, blocking, timeout); err != nil {
		return false, err
	}
	if !l.isOwned(t) {
		if taken, err := acquire(t, &l.mutex, blocking, timeout); !taken {
			return false, err
		}
		l.owner = identOf(t)
	}
	l.depth++
	t.Sched.Step("after acquire", nil)
	return true, nil
}

//py:method release()
func (l *rlock) release(t *object.Thread) error {
	if !l.isOwned(t) {
		return t.Errorf(object.RuntimeError, "cannot release un-acquired lock")
	}
	if l.depth--; l.depth == 0 {
		l.reset()
	}
	t.Sched.Step("after release", nil)
	return nil
}

//py:method __exit__(*exc_info)
func (l *rlock) exit(t *object.Thread, _ []object.Value) error { return l.release(t) }

//py:method locked()
func (l *rlock) locked(t *object.Thread) bool { return isLocked(t, &l.mutex) }

//py:method _recursion_count()
func (l *rlock) recursionCount(t *object.Thread) int {
	if l.isOwned(t) {
		return l.depth
	}
	return 0
}

//py:method _release_save()
func (l *rlock) releaseAll(t *object.Thread) (object.Value, error) {
	if l.depth == 0 {
		return object.Null, t.Errorf(object.RuntimeError, "cannot release un-acquired lock")
	}
	defer l.reset()
	return t.Pack(object.Int(l.depth), object.Int(l.owner)), nil
}

//py:method _acquire_restore(state, /)
func (l *rlock) restore(t *object.Thread, saved *object.Tuple) error {
	if len(saved.Items) != 2 || !saved.Items[0].IsSmallInt() || !saved.Items[1].IsSmallInt() {
		return t.TypeErrorf("_acquire_restore() argument must be the result of _release_save()")
	}
	err := l.mutex.Lock(t.Sched)
	if err == nil {
		l.depth, l.owner = int(saved.Items[0].SmallInt()), saved.Items[1].SmallInt()
	}
	return err
}

//py:method _at_fork_reinit()
func (l *rlock) reset() {
	l.depth, l.owner = 0, 0
	l.mutex.Unlock()
}

//py:slot Repr
func (l *rlock) repr(t *object.Thread) (string, error) {
	return t.Sprintf("<%s %s object owner=%d count=%d at %#x>", lockedWord(&l.mutex), l.Type().Name, l.owner, l.depth, t.Address(l.Value()))
}

func (l *lock) relinkMore(c *object.Copier)  { c.Lock(&l.mutex) }
func (l *rlock) relinkMore(c *object.Copier) { c.Lock(&l.mutex) }
