// Package interpqueues is the module _interpqueues.
package interpqueues

import (
	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "_interpqueues",
	Doc:       "Queues between interpreters. Use concurrent.interpreters instead.",
	Functions: functions,
	Types:     []*object.Type{QueueError, QueueNotFoundError},
}

//py:exception concurrent.interpreters.QueueError base=object.RuntimeError
//py:doc An operation on a queue failed.

//py:exception concurrent.interpreters.QueueNotFoundError base=QueueError
//py:doc No queue has the id.

// raise turns an error of the queue with an id into its exception. Any other passes through.
func raise(t *object.Thread, id int64, err error) error {
	var class *object.Type
	switch err {
	case crossinterp.ErrNotFound:
		class = QueueNotFoundError
	case crossinterp.ErrNotBound:
		class = QueueError
	case crossinterp.ErrEmpty, crossinterp.ErrFull:
		classes, failure := crossinterp.QueueClasses(t)
		if failure != nil {
			return failure
		}
		if class = classes.QueueEmpty; err == crossinterp.ErrFull {
			class = classes.QueueFull
		}
	default:
		return err
	}
	message, err := t.Sprintf("queue %d %v", id, err)
	if err != nil {
		return err
	}
	exc, err := t.Instantiate(class.Value(), t.Text(message))
	if err != nil {
		return err
	}
	return t.Raise(exc)
}

type queueID int64

func toQueueID(t *object.Thread, v object.Value) (queueID, error) {
	id, err := crossinterp.ParseID(t, v, "queue")
	return queueID(id), err
}

type queue struct{ *crossinterp.Queue }

func toQueue(t *object.Thread, v object.Value) (queue, error) {
	id, err := crossinterp.ParseID(t, v, "queue")
	if err != nil {
		return queue{}, err
	}
	q, err := crossinterp.ExchangeOf(t).Queue(id)
	return queue{q}, raise(t, id, err)
}

//py:function create(maxsize, unboundop=-1, fallback=-1)
//py:doc Make a queue and return its id.
func create(t *object.Thread, capacity, unbound, fallback int) (int64, error) {
	policy, err := crossinterp.DefaultPolicy().With(t, unbound, fallback)
	if err != nil {
		return 0, err
	}
	q, err := crossinterp.NewQueue(t, capacity, policy)
	if err != nil {
		return 0, err
	}
	return q.ID, nil
}

//py:function destroy(qid)
//py:doc Destroy a queue and its items.
func destroy(t *object.Thread, id queueID) error {
	return raise(t, int64(id), crossinterp.ExchangeOf(t).DestroyQueue(int64(id)))
}

//py:function bind(qid)
//py:doc Count a reference to a queue.
func bind(t *object.Thread, id queueID) error {
	return raise(t, int64(id), crossinterp.ExchangeOf(t).BindQueue(int64(id)))
}

//py:function release(qid)
//py:doc Give back a reference. The last one destroys the queue.
func release(t *object.Thread, id queueID) error {
	return raise(t, int64(id), crossinterp.ExchangeOf(t).ReleaseQueue(int64(id)))
}

//py:function list_all()
//py:doc Return (qid, unboundop, fallback) for each queue.
func listAll(t *object.Thread) *object.List {
	list := t.NewList(nil)
	for _, q := range crossinterp.ExchangeOf(t).Queues() {
		list.Append(t, q.Policy.Describe(t, object.Int(q.ID)))
	}
	return list
}

//py:function put(qid, obj, unboundop=-1, fallback=-1)
//py:doc Add a copy of an object, or raise QueueFull.
func put(t *object.Thread, q queue, v object.Value, unbound, fallback int) error {
	policy, err := q.Policy.With(t, unbound, fallback)
	if err != nil {
		return err
	}
	return raise(t, q.ID, q.Put(t, v, policy))
}

//py:function get(qid)
//py:doc Remove the oldest item and return (obj, None), or (None, unboundop) if its sender has ended.
func get(t *object.Thread, q queue) (object.Value, error) {
	pair, err := q.Get(t)
	return pair, raise(t, q.ID, err)
}

//py:function get_maxsize(qid)
//py:doc Return the most items that a queue can hold.
func getMaxSize(q queue) int { return q.Capacity }

//py:function get_queue_defaults(qid)
//py:doc Return a queue's (unboundop, fallback).
func getDefaults(t *object.Thread, q queue) object.Value { return q.Policy.Describe(t) }

//py:function is_full(qid)
//py:doc Return whether a queue has no room.
func isFull(q queue) bool { return q.IsFull() }

//py:function get_count(qid)
//py:doc Return the number of items in a queue.
func getCount(q queue) int { return q.Len() }

//py:function _register_heap_types(queuetype, emptyerror, fullerror)
func registerHeapTypes(t *object.Thread, class, empty, full object.Value) error {
	queueClass, ok := object.AsType(class)
	switch {
	case !ok:
		return t.TypeErrorf("expected a type for 'queuetype'")
	case !empty.IsExceptionClass():
		return t.TypeErrorf("expected an exception type for 'emptyerror'")
	case !full.IsExceptionClass():
		return t.TypeErrorf("expected an exception type for 'fullerror'")
	}
	classes := crossinterp.ClassesOf(t)
	classes.Queue, classes.QueueEmpty, classes.QueueFull = queueClass, object.Unchecked[object.Type](empty), object.Unchecked[object.Type](full)
	return nil
}
