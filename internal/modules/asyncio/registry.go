package asyncio

import (
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

// list makes a native task known to all_tasks, without keeping it alive.
func (k *task) list(t *object.Thread) error {
	if k.isListed = true; k.hasEntry {
		return nil
	}
	ref, err := t.NewWeakRef(k.Value(), object.None)
	if err != nil {
		return err
	}
	s := stateKey.Get(t)
	if len(s.tasks) >= s.pruneAt {
		s.prune()
	}
	s.tasks, k.hasEntry = append(s.tasks, ref), true
	return nil
}

func (s *state) prune() {
	const slack = 32
	s.tasks = slices.DeleteFunc(s.tasks, func(ref *object.WeakRef) bool {
		if ref.Target().IsAbsent() {
			return true
		}
		k := object.Unchecked[task](ref.Target())
		k.hasEntry = k.isListed
		return !k.isListed
	})
	s.pruneAt = 2*len(s.tasks) + slack
}

//py:function _register_task(task)
//py:doc Make a task known to all_tasks, for as long as it lives.
func registerTask(t *object.Thread, v object.Value) (err error) {
	if k, ok := asTask(v); ok {
		return k.list(t)
	}
	s := stateKey.Get(t)
	if s.foreign.IsNull() {
		if s.foreign, err = t.CallImported("weakref", names.WeakSet); err != nil {
			return err
		}
	}
	_, err = t.CallMethod(s.foreign, names.add, v)
	return err
}

//py:function _register_eager_task(task)
//py:doc Make a task known to all_tasks during its eager first step.
func registerEagerTask(t *object.Thread, v object.Value) error {
	if k, ok := asTask(v); ok {
		return k.list(t)
	}
	s := stateKey.Get(t)
	if s.foreignEager.IsNull() {
		s.foreignEager = t.NewSet().Value()
	}
	_, err := t.CallMethod(s.foreignEager, names.add, v)
	return err
}

//py:function _unregister_task(task)
//py:doc Undo _register_task.
func unregisterTask(t *object.Thread, v object.Value) error {
	return unlist(t, stateKey.Get(t).foreign, v)
}

//py:function _unregister_eager_task(task)
//py:doc Undo _register_eager_task.
func unregisterEagerTask(t *object.Thread, v object.Value) error {
	return unlist(t, stateKey.Get(t).foreignEager, v)
}

func unlist(t *object.Thread, set, v object.Value) (err error) {
	if k, ok := asTask(v); ok {
		k.isListed = false
	} else if !set.IsNull() {
		_, err = t.CallMethod(set, names.discard, v)
	}
	return err
}

// knownTasks returns the registered tasks of all loops.
func knownTasks(t *object.Thread) (*object.List, error) {
	s, known := stateKey.Get(t), t.NewList(nil)
	defer t.Release(t.Hold(known.Value()))
	s.prune()
	for _, ref := range s.tasks {
		known.Append(t, ref.Target())
	}
	for _, set := range []object.Value{s.foreignEager, s.foreign} {
		if set.IsNull() {
			continue
		}
		if err := known.Extend(t, set); err != nil {
			return nil, err
		}
	}
	return known, nil
}

//py:function all_tasks(loop=None)
//py:doc Return the set of a loop's unfinished tasks.
func allTasks(t *object.Thread, loop object.Value) (_ *object.Set, err error) {
	if loop.IsNone() {
		if loop, err = runningLoop(t); err != nil {
			return nil, err
		}
	}
	known, err := knownTasks(t)
	if err != nil {
		return nil, err
	}
	found := t.NewSet()
	defer t.Release(t.Hold(known.Value(), found.Value()))
	for _, v := range known.Items {
		isWanted, err := isUnfinishedOn(t, v, loop)
		if isWanted && err == nil {
			err = found.Add(t, v)
		}
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

func isUnfinishedOn(t *object.Thread, v, loop object.Value) (bool, error) {
	if owner, err := loopOf(t, v); err != nil || owner != loop {
		return false, err
	}
	isDone, err := ask(t, v, names.done)
	return !isDone, err
}

//py:function current_task(loop=None)
//py:doc Return the task that a loop is running, or None.
func currentTask(t *object.Thread, loop object.Value) (object.Value, error) {
	if r := runningKey.OfThread(t); loop.IsNone() || loop == r.loop {
		_, err := runningLoop(t)
		return r.task.Or(object.None), err
	}
	for _, thread := range t.Interp.Threads {
		if r := runningKey.OfThread(thread); r.loop == loop {
			return r.task.Or(object.None), nil
		}
	}
	return object.None, nil
}

// runningOn returns the thread's record, if it is running loop.
func runningOn(t *object.Thread, loop object.Value) (*running, error) {
	r := runningKey.OfThread(t)
	if r.loop.Or(object.None) != loop {
		return nil, t.Errorf(object.RuntimeError, "loop %s is not the running loop", loop)
	}
	return r, nil
}

//py:function _enter_task(loop, task)
//py:doc Make a task the current one.
func enterTask(t *object.Thread, loop, v object.Value) error {
	r, err := runningOn(t, loop)
	if err != nil {
		return err
	}
	if !r.task.IsAbsent() {
		return t.Errorf(object.RuntimeError, "Cannot enter into task %s while another task %s is being executed.", v, r.task)
	}
	r.task = v
	return nil
}

//py:function _leave_task(loop, task)
//py:doc Undo _enter_task.
func leaveTask(t *object.Thread, loop, v object.Value) error {
	r, err := runningOn(t, loop)
	if err != nil {
		return err
	}
	if r.task != v {
		return t.Errorf(object.RuntimeError, "Invalid attempt to leave task %s while task %s is entered.", v, r.task.Or(object.None))
	}
	r.task = object.Null
	return nil
}

//py:function _swap_current_task(loop, task)
//py:doc Make a task, or None, the current one, and return the one that was.
func swapCurrentTask(t *object.Thread, loop, v object.Value) (object.Value, error) {
	r, err := runningOn(t, loop)
	if err != nil {
		return object.Null, err
	}
	previous := r.task.Or(object.None)
	r.task = v
	return previous, nil
}

//py:function future_add_to_awaited_by(fut, waiter, /)
//py:doc Record that one future is waiting for another.
func addAwaiter(t *object.Thread, v, waiter object.Value) error {
	f, ok := asFuture(v)
	switch {
	case !ok || !waiter.IsA(futureType) || f.awaiter == waiter:
		return nil
	case f.awaiter.IsNull() && f.moreAwaiters == nil:
		f.awaiter = waiter
		return nil
	case f.moreAwaiters == nil:
		f.moreAwaiters = t.NewSet()
	}
	return f.moreAwaiters.Add(t, waiter)
}

//py:function future_discard_from_awaited_by(fut, waiter, /)
//py:doc Undo future_add_to_awaited_by.
func discardAwaiter(t *object.Thread, v, waiter object.Value) (err error) {
	switch f, ok := asFuture(v); {
	case !ok || !waiter.IsA(futureType):
	case f.awaiter == waiter:
		f.awaiter = object.Null
	case f.moreAwaiters != nil:
		_, err = f.moreAwaiters.Discard(t, waiter)
	}
	return err
}

//py:getter _asyncio_awaited_by
func (f *future) awaitedBy(t *object.Thread) (_ object.Value, err error) {
	if f.awaiter.IsNull() && f.moreAwaiters == nil {
		return object.None, nil
	}
	all := t.NewFrozenSet()
	defer t.Release(t.Hold(all.Value()))
	if f.moreAwaiters != nil {
		err = all.Update(t, f.moreAwaiters.Value())
	}
	if err == nil && !f.awaiter.IsNull() {
		err = all.Add(t, f.awaiter)
	}
	return all.Value(), err
}
