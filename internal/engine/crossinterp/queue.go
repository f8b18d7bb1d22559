package crossinterp

import (
	"context"
	"sync"

	"github.com/subpy/subpy/internal/engine/object"
)

// A Queue carries items between interpreters, and to and from Go. Any goroutine may use it.
type Queue struct {
	ID       int64
	Capacity int // none if not positive
	Policy   Policy

	mu       sync.Mutex
	items    line
	cost     charge
	isPinned bool // Go holds it, so only Go destroys it, and items outlive their senders
	isClosed bool
	changed  chan struct{} // closed at the next change; nil if nobody waits
}

// carrierCost is about the memory of an empty queue or channel.
const carrierCost = 256

// Len returns the number of items.
func (q *Queue) Len() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.items)
}

// IsFull reports whether there is no room for an item.
func (q *Queue) IsFull() bool { return q.Capacity > 0 && q.Len() >= q.Capacity }

// Put adds a copy of v, without waiting.
func (q *Queue) Put(t *object.Thread, v object.Value, policy Policy) error {
	it, err := newItem(t, v, policy)
	if err != nil {
		return err
	}
	q.mu.Lock()
	err = q.push(it)
	q.mu.Unlock()
	if err != nil {
		discard([]*item{it})
	}
	return err
}

// Get removes the oldest item, without waiting. It returns (value, None), or (None, operation) if the sender has ended.
func (q *Queue) Get(t *object.Thread) (object.Value, error) {
	q.mu.Lock()
	it, err := q.pop()
	q.mu.Unlock()
	if err != nil {
		return object.Null, err
	}
	return it.deliver(t)
}

// Send waits for room, and adds a parcel of Go's to a pinned queue.
func (q *Queue) Send(ctx context.Context, p *Parcel) error {
	err := q.retry(ctx, ErrFull, func() error { return q.push(&item{parcel: p}) })
	if err != nil {
		p.Discard()
	}
	return err
}

// Receive waits for an item of a pinned queue. The parcel is nil if the sender ended before the queue was pinned.
func (q *Queue) Receive(ctx context.Context) (p *Parcel, err error) {
	err = q.retry(ctx, ErrEmpty, func() error {
		it, err := q.pop()
		if err == nil {
			it.refund()
			p = it.parcel
		}
		return err
	})
	return p, err
}

// retry calls try, with the lock, after each change until it does not fail with notYet.
func (q *Queue) retry(ctx context.Context, notYet error, try func() error) error {
	for ctx.Err() == nil {
		q.mu.Lock()
		if err := try(); err != notYet {
			q.mu.Unlock()
			return err
		}
		if q.changed == nil {
			q.changed = make(chan struct{})
		}
		changed := q.changed
		q.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

func (q *Queue) push(it *item) error {
	switch {
	case q.isClosed:
		return ErrNotFound
	case q.Capacity > 0 && len(q.items) >= q.Capacity:
		return ErrFull
	}
	q.items = append(q.items, it)
	q.announce()
	return nil
}

func (q *Queue) pop() (*item, error) {
	switch {
	case q.isClosed:
		return nil, ErrNotFound
	case len(q.items) == 0:
		return nil, ErrEmpty
	}
	q.announce()
	return q.items.pop(), nil
}

func (q *Queue) announce() {
	if q.changed != nil {
		close(q.changed)
		q.changed = nil
	}
}

// Pin gives the queue to Go, which must close it.
func (q *Queue) Pin() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.isPinned = true
}

// Close destroys the queue and its items.
func (q *Queue) Close() { discard(q.close(true)) }

func (q *Queue) close(evenIfPinned bool) []*item {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.isPinned && !evenIfPinned {
		return nil
	}
	q.isClosed = true
	q.cost.refund()
	q.announce()
	return q.items.popAll()
}

func (q *Queue) isOpen() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return !q.isClosed
}

func (q *Queue) unbind(sender int64) []*item {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.isPinned {
		return nil
	}
	return q.items.unbind(sender)
}
