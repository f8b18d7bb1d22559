package importlib

import (
	"errors"
	"fmt"

	"github.com/subpy/subpy/importlock"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:exception _frozen_importlib._DeadlockError var=deadlockError base=object.RuntimeError

// lockError turns the errors of a module lock into exceptions.
func lockError(t *object.Thread, err error) error {
	if deadlock, ok := errors.AsType[*importlock.DeadlockError](err); ok {
		return t.Errorf(deadlockError, "deadlock detected by _ModuleLock(%s)", t.Text(deadlock.Cycle[0]))
	}
	if err == importlock.ErrNotHeld {
		return t.Errorf(object.RuntimeError, "cannot release un-acquired lock")
	}
	return err
}

func (r *run) withModuleLock(name string, steps func()) {
	locks, t := &r.sys.locks, r.t
	if r.attempt(func() error { return lockError(t, locks.Acquire(t.Sched, name)) }) {
		steps()
		r.check(lockError(t, locks.Release(t.Sched, name)))
	}
}

func (r *run) withImportLock(steps func()) {
	if r.attempt(func() error { return acquireImportLock(r.t) }) {
		steps()
		r.check(releaseImportLock(r.t))
	}
}

//py:function imp.acquire_lock()
func acquireImportLock(t *object.Thread) error { return Locks(t).Import.Acquire(t.Sched) }

//py:function imp.release_lock()
func releaseImportLock(t *object.Thread) error {
	if Locks(t).Import.Release(t.Sched) != nil {
		return t.Errorf(object.RuntimeError, "not holding the import lock")
	}
	return nil
}

//py:function imp.lock_held()
func isImportLockHeld(t *object.Thread) bool { return Locks(t).Import.Owner() != nil }

//py:function bootstrap._lock_unlock_module(name)
func awaitModule(t *object.Thread, name string) error { return Locks(t).Await(t.Sched, name) }

// bootstrapAttribute gives _module_locks, and _blocking_on: a snapshot of the locks that threads wait for, by thread identifier.
//
//py:function bootstrap.__getattr__(name)
func bootstrapAttribute(t *object.Thread, name *object.Str) (object.Value, error) {
	r := begin(t)
	if name.Text() == "_module_locks" {
		return r.end(r.liveLocks().Value())
	}
	if name.Text() != "_blocking_on" {
		module := r.classes().bootstrap.Get(names.__name__).Or(object.None)
		return r.end(r.raise(object.AttributeError, "module %s has no attribute %s", module, name.Value()))
	}
	waits := r.keep(t.NewDict().Value(), nil)
	for waiter, modules := range Locks(t).Waiting() {
		locks := make([]object.Value, len(modules))
		for i, module := range modules {
			locks[i] = r.keep(newLockManager(t, t.NewStr(module)).Value(), nil)
		}
		r.store(waits, object.Int(t.Interp.ThreadIdent(waiter)), r.list(locks...))
	}
	return r.end(waits)
}

// A moduleLock takes part in deadlock detection, but guards no module.
//
//py:type _frozen_importlib._ModuleLock weakref
type moduleLock struct {
	object.Header
	lock *importlock.ModuleLock `walk:"shared" copy:"refused"`
}

//py:new _ModuleLock(name)
func newModuleLock(t *object.Thread, cls *object.Type, name string) *moduleLock {
	return &moduleLock{t.Header(cls), Locks(t).NewLock(name)}
}

//py:getter name
func (l *moduleLock) name() string { return l.lock.Name() }

//py:method acquire()
func (l *moduleLock) acquire(t *object.Thread) (bool, error) {
	return true, lockError(t, l.lock.Acquire(t.Sched))
}

//py:method release()
func (l *moduleLock) release(t *object.Thread) error { return lockError(t, l.lock.Release(t.Sched)) }

//py:method locked()
func (l *moduleLock) locked() bool { return l.lock.Owner() != nil }

//py:slot Repr
func (l *moduleLock) repr(t *object.Thread) (string, error) {
	return t.Sprintf("_ModuleLock(%s) at %s", t.Text(l.name()), fmt.Sprint(t.Address(l.Value())))
}

// A lockManager stands for the lock that imports of a module take.
//
//py:type _frozen_importlib._ModuleLockManager weakref
type lockManager struct {
	object.Header
	Name *object.Str `py:"name"`
}

//py:new _ModuleLockManager(name)
func constructLockManager(t *object.Thread, _ *object.Type, name *object.Str) *lockManager {
	return newLockManager(t, name)
}

// liveLocks returns the table of the locks that scripts have asked for and still have.
func (r *run) liveLocks() *object.Dict {
	m, live := r.classes(), r.t.NewDict()
	if m.lockRefs != nil {
		for name, v := range m.lockRefs.All() {
			if ref, ok := object.AsWeakRef(v); ok && name.Is(object.StrType) && !ref.Target().IsAbsent() {
				live.SetStr(r.t, object.Unchecked[object.Str](name), v)
			}
		}
	}
	m.lockRefs = live
	return live
}

//py:function bootstrap._get_module_lock(name)
func getModuleLock(t *object.Thread, name *object.Str) (object.Value, error) {
	r := begin(t)
	locks := r.liveLocks()
	if ref := locks.GetStr(name); !ref.IsNull() {
		return r.end(object.Unchecked[object.WeakRef](ref).Target())
	}
	lock := r.keep(newLockManager(t, name).Value(), nil)
	ref, err := t.NewWeakRef(lock, object.None)
	if r.check(err); err == nil {
		locks.SetStr(t, name, ref.Value())
	}
	return r.end(lock)
}

func newLockManager(t *object.Thread, name *object.Str) *lockManager {
	return &lockManager{t.Header(lockManagerType), name}
}

//py:method acquire()
//py:method __enter__()
func (m *lockManager) acquire(t *object.Thread) error {
	return lockError(t, Locks(t).Acquire(t.Sched, m.Name.Text()))
}

//py:method release(*unused)
//py:method __exit__(*exc_info)
func (m *lockManager) release(t *object.Thread, _ []object.Value) error {
	return lockError(t, Locks(t).Release(t.Sched, m.Name.Text()))
}
