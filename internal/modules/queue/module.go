// Package queue is the module _queue.
package queue

import (
	"slices"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _queue.
var Module = &object.ModuleDef{
	Name:  "_queue",
	Doc:   "The unbounded queue that the module queue exports.",
	Types: []*object.Type{simpleQueueType, emptyError},
}

//py:exception _queue.Empty var=emptyError
//py:doc Raised by a get that finds no item in time.

//py:type _queue.SimpleQueue subclassable weakref generic
//py:doc ()
//py:doc --
//py:doc An unbounded first-in, first-out queue, which finalizers and signal handlers may use.
type simpleQueue struct {
	object.Header
	items   []entry
	getters []*ceval.Thread `walk:"shared" copy:"reset"` // longest wait first
}

//py:state
type entry struct {
	item   object.Value
	caller *ceval.Caller `walk:"shared" copy:"reset"` // whose work put it
}

//py:new SimpleQueue(*args, **kwargs)
func newSimpleQueue(t *object.Thread, cls *object.Type, args []object.Value, kwargs *object.Dict) (*simpleQueue, error) {
	switch {
	case cls.Slots.Init != nil:
	case len(args) > 0:
		return nil, t.TypeErrorf("SimpleQueue() takes no positional arguments")
	case kwargs != nil && kwargs.Len() > 0:
		return nil, t.TypeErrorf("SimpleQueue() takes no keyword arguments")
	}
	return object.New[simpleQueue](t, cls), nil
}

//py:method put(item, block=True, timeout=None)
//py:doc Add an item. This never waits, so block and timeout are ignored.
func (q *simpleQueue) put(t *object.Thread, item object.Value, _ bool, _ object.Value) error {
	return q.putNowait(t, item)
}

//py:method put_nowait(item)
//py:doc Add an item.
func (q *simpleQueue) putNowait(t *object.Thread, item object.Value) error {
	items, err := object.Grow(t, q.items, 1)
	if err == nil {
		q.items = append(items, entry{item, t.Sched.Caller()})
		q.wakeGetter(len(items))
	}
	return err
}

// wakeGetter wakes the getter that the item at index i is meant for, so that a put wakes one thread and not all.
func (q *simpleQueue) wakeGetter(i int) {
	if i < len(q.getters) {
		q.getters[i].Wake()
	}
}

//py:method get(block=True, timeout=None)
//py:doc Remove and return the oldest item. Raise Empty if there is none in time.
func (q *simpleQueue) get(t *object.Thread, block bool, timeout object.Value) (object.Value, error) {
	wait := ceval.Wait{What: "queue", On: q}
	if block && !timeout.IsNone() {
		length, err := object.ToSeconds(t, timeout)
		if err != nil {
			return object.Null, err
		}
		if length < 0 {
			return object.Null, t.ValueErrorf("'timeout' must be a non-negative number")
		}
		wait.Deadline = t.Sched.Deadline(time.Duration(length))
	}
	if block && q.empty() {
		q.getters = append(q.getters, t.Sched)
		defer q.leave(t.Sched)
		if err := t.Sched.Wait(wait, func() bool { return !q.empty() }); err != nil && err != ceval.ErrTimeout {
			return object.Null, err
		}
	}
	return q.getNowait(t)
}

// leave takes a getter off the list. If items remain, the next one gets its chance.
func (q *simpleQueue) leave(getter *ceval.Thread) {
	i := slices.Index(q.getters, getter)
	q.getters = slices.Delete(q.getters, i, i+1)
	if !q.empty() {
		q.wakeGetter(0)
	}
}

//py:method get_nowait()
//py:doc Remove and return the oldest item, or raise Empty.
func (q *simpleQueue) getNowait(t *object.Thread) (object.Value, error) {
	if q.empty() {
		return object.Null, t.Raise(t.NewException(emptyError))
	}
	first := q.items[0]
	q.items = object.DropFront(q.items, 1)
	if first.caller != t.Sched.Caller() && isPoolWorker(t) {
		t.Sched.SetCaller(first.caller)
	}
	return first.item, nil
}

// poolWorkers are the loops of the library's thread pools, by module. They serve many calls, so each job is done for
// whoever queued it. Any other getter may be taking a connection or a message for its own ends.
var poolWorkers = map[string][]string{
	"concurrent.futures.thread": {"_worker"},
	"multiprocessing.pool":      {"worker", "_handle_tasks", "_handle_results"},
}

func isPoolWorker(t *object.Thread) bool {
	f := vm.PeekFrame(t, 0)
	if f == nil {
		return false
	}
	module, ok := object.AsStr(f.Globals().GetStr(names.__name__).Or(object.None))
	return ok && slices.Contains(poolWorkers[module.Text()], f.Code().Name().Text())
}

//py:method empty()
//py:doc Return whether the queue has no items.
func (q *simpleQueue) empty() bool { return len(q.items) == 0 }

//py:method qsize()
//py:doc Return the number of items.
func (q *simpleQueue) size() int { return len(q.items) }
