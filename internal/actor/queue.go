package actor

import (
	"context"
	"errors"
	"sync"

	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/settings"
)

const (
	// scratchMemory is the limit of a scratch interpreter, and so bounds one item at Go's end of a queue.
	scratchMemory = 256 << 20
	scratchID     = -1
)

// ErrUnbound is the error for an item that was lost with its sender, before Go held the queue.
var ErrUnbound = errors.New("the item's interpreter was destroyed")

// A Queue is Go's end of a queue. Any goroutine may use it.
type Queue struct {
	Face Face

	runtime *Runtime
	items   *crossinterp.Queue

	mu       sync.Mutex
	isClosed bool
	// Values are converted in scratch interpreters, started on first use. Opening an item can run a
	// script's pickle, so that has one of its own, where it cannot touch what Go sends.
	packer, opener *Actor
}

// NewQueue returns an empty queue, with no bound unless capacity is positive.
func (rt *Runtime) NewQueue(capacity int) *Queue {
	return rt.pin(&crossinterp.Queue{ID: rt.lastQueueID.Add(1), Capacity: max(capacity, 0), Policy: crossinterp.DefaultPolicy()})
}

// PinQueue returns Go's end of the queue behind v, for which crossinterp.IsQueue holds.
func PinQueue(t *object.Thread, v object.Value) (*Queue, error) {
	items, err := crossinterp.QueueOf(t, v)
	if err != nil {
		return nil, err
	}
	return Owning(t).runtime.pin(items), nil
}

func (rt *Runtime) pin(items *crossinterp.Queue) *Queue {
	items.Pin()
	q := &Queue{runtime: rt, items: items}
	q, _ = rt.queues.LoadOrStore(items.ID, q)
	rt.closing.RLock()
	tooLate := rt.isClosed
	rt.closing.RUnlock()
	if tooLate {
		q.items.Close() // it can start no scratch interpreter either
	}
	return q
}

// Expose lets t's family open q, and returns it as a Python object. That is null if q is another runtime's.
func (q *Queue) Expose(t *object.Thread) (object.Value, error) {
	if Owning(t).runtime != q.runtime {
		return object.Null, nil
	}
	return q.items.Expose(t)
}

// Len returns the number of items.
func (q *Queue) Len() int { return q.items.Len() }

// Put waits for room, and adds the parcel that pack makes in a scratch interpreter.
func (q *Queue) Put(ctx context.Context, pack func(*object.Thread) (*crossinterp.Parcel, error)) error {
	a, err := q.scratch(&q.packer)
	if err != nil {
		return err
	}
	var p *crossinterp.Parcel
	err = a.Do(ctx, func(t *object.Thread) (err error) {
		p, err = pack(t)
		return err
	})
	if err != nil {
		return err
	}
	return closedIfGone(q.items.Send(ctx, p))
}

// Get waits for an item, and has a scratch interpreter call open with it.
func (q *Queue) Get(ctx context.Context, open func(*object.Thread, *crossinterp.Parcel) error) error {
	a, err := q.scratch(&q.opener)
	if err != nil {
		return err
	}
	p, err := q.items.Receive(ctx)
	switch {
	case err != nil:
		return closedIfGone(err)
	case p == nil:
		return ErrUnbound
	}
	defer p.Discard()
	if p.IsPlain() { // opening it is sure to end, so a deadline need not lose it
		ctx = context.WithoutCancel(ctx)
	}
	return a.Do(ctx, func(t *object.Thread) error { return open(t, p) })
}

func closedIfGone(err error) error {
	if err == crossinterp.ErrNotFound {
		return ErrClosed
	}
	return err
}

// scratch returns the interpreter in a field of q, which it starts if need be. It has no rights.
func (q *Queue) scratch(field **Actor) (_ *Actor, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.isClosed {
		return nil, ErrClosed
	}
	if *field == nil {
		quota := limits.NewQuota(scratchMemory)
		quota.Threads.Max, quota.Children.Max = 0, 0
		*field, err = q.runtime.Start(Config{Options: settings.Embedded(), Quota: quota, isScratch: true})
	}
	return *field, err
}

// Close destroys the queue and its items.
func (q *Queue) Close() {
	q.items.Close()
	q.mu.Lock()
	q.isClosed = true
	scratch := [...]*Actor{q.packer, q.opener}
	q.mu.Unlock()
	for _, a := range scratch {
		if a != nil {
			a.Close()
		}
	}
	q.runtime.queues.Delete(q.items.ID)
}
