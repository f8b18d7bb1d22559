package actor

import (
	"context"
	"errors"
	"slices"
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
	// Values are converted in scratch interpreters, started on first use.
	packer  *Actor
	openers []*opener // the most recently used is last
}

// An opener converts the items of one author. Opening an item can run its pickle, which must
// not touch what Go or another family sends.
type opener struct {
	*Actor
	author *crossinterp.Exchange // nil for plain data
	users  int                   // the calls in progress, and those that left handles in it
}

// maxOpeners bounds the openers that a queue keeps for later items.
const maxOpeners = 8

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
	a, err := q.startPacker()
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
// If open reports that Go now holds objects there, that interpreter lasts as long as the queue.
func (q *Queue) Get(ctx context.Context, open func(*object.Thread, *crossinterp.Parcel) (isHeld bool, err error)) error {
	p, err := q.items.Receive(ctx)
	switch {
	case err != nil:
		return closedIfGone(err)
	case p == nil:
		return ErrUnbound
	}
	defer p.Discard()
	author := p.Author()
	if author == nil { // opening it is sure to end, so a deadline need not lose it
		ctx = context.WithoutCancel(ctx)
	}
	o, err := q.borrowOpener(author)
	if err != nil {
		return err
	}
	isHeld := false
	err = o.Do(ctx, func(t *object.Thread) (err error) {
		if author != nil {
			crossinterp.ExchangeOf(t).ActFor(author)
		}
		isHeld, err = open(t, p)
		return err
	})
	if !isHeld {
		q.returnOpener(o)
	}
	return err
}

func (q *Queue) borrowOpener(author *crossinterp.Exchange) (_ *opener, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	var o *opener
	if i := slices.IndexFunc(q.openers, func(o *opener) bool { return o.author == author }); i >= 0 {
		o = q.openers[i]
		q.openers = slices.Delete(q.openers, i, i+1)
	} else {
		o = &opener{author: author}
		if o.Actor, err = q.startScratch(); err != nil {
			return nil, err
		}
	}
	o.users++
	q.openers = append(q.openers, o)
	return o, nil
}

// returnOpener ends a use of o. If there are too many openers, it closes the one that has been idle longest.
func (q *Queue) returnOpener(o *opener) {
	q.mu.Lock()
	o.users--
	var surplus *opener
	if i := slices.IndexFunc(q.openers, func(o *opener) bool { return o.users == 0 }); i >= 0 && len(q.openers) > maxOpeners {
		surplus = q.openers[i]
		q.openers = slices.Delete(q.openers, i, i+1)
	}
	q.mu.Unlock()
	if surplus != nil {
		surplus.Close()
	}
}

func closedIfGone(err error) error {
	if err == crossinterp.ErrNotFound {
		return ErrClosed
	}
	return err
}

func (q *Queue) startPacker() (_ *Actor, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.packer == nil {
		q.packer, err = q.startScratch()
	}
	return q.packer, err
}

// startScratch returns a new interpreter with no rights. q.mu is held.
func (q *Queue) startScratch() (*Actor, error) {
	if q.isClosed {
		return nil, ErrClosed
	}
	quota := limits.NewQuota(scratchMemory)
	quota.Threads.Max, quota.Children.Max = 0, 0
	return q.runtime.Start(Config{Options: settings.Embedded(), Quota: quota, isScratch: true})
}

// Close destroys the queue and its items.
func (q *Queue) Close() {
	q.items.Close()
	q.mu.Lock()
	q.isClosed = true
	packer, openers := q.packer, slices.Clone(q.openers)
	q.mu.Unlock()
	if packer != nil {
		packer.Close()
	}
	for _, o := range openers {
		o.Close()
	}
	q.runtime.queues.Delete(q.items.ID)
}
