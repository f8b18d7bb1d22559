// Package multiprocessing is the module _multiprocessing: locks and semaphores that work across processes.
package multiprocessing

import (
	"math"
	"syscall"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/memmap"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module defines _multiprocessing.
var Module = &object.ModuleDef{
	Name:      "_multiprocessing",
	Doc:       "Semaphores that processes share.",
	Functions: functions,
	Types:     []*object.Type{semLockType},
	Init:      initModule,
}

func initModule(t *object.Thread, m *object.Module) error {
	m.Set(t, names.flags, t.NewDict().Value())
	return nil
}

// recursiveMutex is the kind of a lock that its owner may take again.
const recursiveMutex = 0

//py:type _multiprocessing.SemLock subclassable attrs=addLimit
type semLock struct {
	object.Header
	semaphore semaphore     `walk:"opaque" copy:"more"`
	owner     *ceval.Thread `walk:"shared" copy:"more"`
	held      int           // acquisitions less releases, in this process
	kind      int32         `py:"kind"`
	limit     int32         `py:"maxvalue"`
	name      object.Value  `py:"name"`
}

func addLimit(add func(string, object.Value)) { add("SEM_VALUE_MAX", object.Int(math.MaxInt32)) }

func openLock(t *object.Thread, cls *object.Type, kind, limit int32, open func() (*memmap.Semaphore, error)) (*semLock, error) {
	var shared *memmap.Semaphore
	if _, err := collector.NewDescriptor(t, func() (_ int, err error) { shared, err = open(); return 0, err }); err != nil {
		return nil, err
	}
	return newLock(t, cls, kind, limit, shared), nil
}

func newLock(t *object.Thread, cls *object.Type, kind, limit int32, s semaphore) *semLock {
	l := object.New[semLock](t, cls)
	l.semaphore, l.kind, l.limit = s, kind, limit
	return l
}

//py:new SemLock(kind, value, maxvalue, name, unlink)
func newSemLock(t *object.Thread, cls *object.Type, kind, value, limit int32, name string, unlinkNow bool) (*semLock, error) {
	switch {
	case kind != recursiveMutex && kind != 1:
		return nil, t.ValueErrorf("unrecognized kind")
	case value < 0:
		return nil, t.OSError(syscall.EINVAL)
	case unlinkNow || !canShare(t): // with no name, the library starts no program to track it
		l := newLock(t, cls, kind, limit, &privateSemaphore{count: value})
		t.Untrack(l.Value())
		return l, nil
	}
	l, err := openLock(t, cls, kind, limit, func() (*memmap.Semaphore, error) { return t.Interp.Host.Memory.NewSemaphore(t.Sched, name, value) })
	if err != nil {
		return nil, err
	}
	l.name = t.Text(name)
	return l, nil
}

//py:classmethod SemLock._rebuild(handle, kind, maxvalue, name, /)
func rebuild(t *object.Thread, cls *object.Type, _ object.Value, kind, limit int32, name *object.Str) (*semLock, error) {
	l, err := openLock(t, cls, kind, limit, func() (*memmap.Semaphore, error) { return t.Interp.Host.Memory.OpenSemaphore(t.Sched, name.Text()) })
	if err == nil {
		l.name = name.Value()
	}
	return l, err
}

//py:function sem_unlink(name, /)
func unlink(t *object.Thread, name string) error {
	return t.OSError(t.Interp.Host.Memory.UnlinkSemaphore(name))
}

//py:slot Finalize
func (l *semLock) finalize(t *object.Thread) error { return t.OSError(l.semaphore.Close()) }

//py:getter handle
func (l *semLock) handle() int { return l.semaphore.FD() }

//py:method acquire(block=True, timeout=None)
func (l *semLock) acquire(t *object.Thread, block bool, timeout object.Value) (bool, error) {
	if l.kind == recursiveMutex && l.isMine(t) {
		l.held++
		return true, nil
	}
	var deadline time.Time
	if !timeout.IsAbsent() {
		seconds, err := object.ToSeconds(t, timeout)
		if err != nil {
			return false, err
		}
		deadline = t.Sched.Deadline(max(time.Duration(seconds), 0))
	}
	taken, err := l.semaphore.TryTake()
	if !taken && err == nil && block {
		taken, err = l.semaphore.Take(t.Sched, deadline)
	}
	if taken {
		l.held++
		l.owner = t.Sched
	}
	return taken, t.OSError(err)
}

//py:method release()
func (l *semLock) release(t *object.Thread) error {
	if l.kind == recursiveMutex {
		if !l.isMine(t) {
			return t.Errorf(object.AssertionError, "attempt to release recursive lock not owned by thread")
		}
		if l.held > 1 {
			l.held--
			return nil
		}
	}
	given, err := l.semaphore.Give(t.Sched, l.limit)
	if given {
		l.held--
	} else if err == nil {
		return t.ValueErrorf("semaphore or lock released too many times")
	}
	return t.OSError(err)
}

//py:method __enter__()
func (l *semLock) enter(t *object.Thread) (bool, error) { return l.acquire(t, true, object.None) }

//py:method __exit__(*args)
func (l *semLock) exit(t *object.Thread, _ []object.Value) error { return l.release(t) }

//py:method _count()
func (l *semLock) count() int { return l.held }

//py:method _is_mine()
func (l *semLock) isMine(t *object.Thread) bool { return l.held > 0 && l.owner == t.Sched }

//py:method _get_value()
func (l *semLock) value(t *object.Thread) (int32, error) {
	count, err := l.semaphore.Count()
	return count, t.OSError(err)
}

//py:method _is_zero()
func (l *semLock) isZero(t *object.Thread) (bool, error) {
	count, err := l.value(t)
	return count == 0, err
}

//py:method _after_fork()
func (l *semLock) forget() { l.held = 0 }

func (l *semLock) relinkMore(c *object.Copier) {
	private, ok := l.semaphore.(*privateSemaphore)
	if !ok {
		c.Refuse("a semaphore that other processes can open")
		return
	}
	wasMine := l.owner == c.Source().Sched
	if l.semaphore, l.owner = (&privateSemaphore{count: private.count}), nil; wasMine {
		l.owner = c.Thread().Sched
	}
}
