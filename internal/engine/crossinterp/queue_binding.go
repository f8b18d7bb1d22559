package crossinterp

import "github.com/subpy/subpy/internal/engine/object"

// A binding lets one family open a queue, until its last reference is released.
type binding struct {
	exchange *Exchange
	queue    *Queue
	refs     int
}

// remove takes the queue from the family, whose lock is held, and returns what to discard.
func (b *binding) remove() []*item {
	if b.exchange.queues[b.queue.ID] != b {
		return nil
	}
	delete(b.exchange.queues, b.queue.ID)
	return b.queue.close(false)
}

func (b *binding) release() []*item {
	if b.refs--; b.refs > 0 {
		return nil
	}
	return b.remove()
}

func (b *binding) end() []*item {
	b.exchange.mu.Lock()
	defer b.exchange.mu.Unlock()
	return b.release()
}

// adopt lets the family open q, at least until the lease ends.
func (x *Exchange) adopt(q *Queue) lease {
	x.mu.Lock()
	defer x.mu.Unlock()
	b := x.queues[q.ID]
	if b == nil {
		b = &binding{exchange: x, queue: q}
		x.queues[q.ID] = b
	}
	b.refs++
	return b
}

// NewQueue returns a queue of t's family.
func NewQueue(t *object.Thread, capacity int, policy Policy) (*Queue, error) {
	cost, err := newCharge(t, carrierCost)
	if err != nil {
		return nil, err
	}
	x := ExchangeOf(t)
	q := &Queue{ID: x.queueIDs.Add(1), Capacity: capacity, Policy: policy, cost: cost}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.queues[q.ID] = &binding{exchange: x, queue: q}
	return q, nil
}

// withBinding calls f with the lock, and then discards what it returns.
func (x *Exchange) withBinding(id int64, f func(*binding) []*item) error {
	x.mu.Lock()
	b := x.queues[id]
	if b == nil {
		x.mu.Unlock()
		return ErrNotFound
	}
	dropped := f(b)
	x.mu.Unlock()
	discard(dropped)
	return nil
}

// Queue returns the queue with an id.
func (x *Exchange) Queue(id int64) (*Queue, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if b := x.queues[id]; b != nil && b.queue.isOpen() {
		return b.queue, nil
	}
	return nil, ErrNotFound
}

// Queues returns the family's queues, newest first.
func (x *Exchange) Queues() (queues []*Queue) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, b := range newestFirst(x.queues) {
		if b.queue.isOpen() {
			queues = append(queues, b.queue)
		}
	}
	return queues
}

// BindQueue counts a reference to a queue.
func (x *Exchange) BindQueue(id int64) error {
	return x.withBinding(id, func(b *binding) []*item {
		b.refs++
		return nil
	})
}

// ReleaseQueue undoes a BindQueue. The last one destroys the queue.
func (x *Exchange) ReleaseQueue(id int64) error {
	wasBound := false
	err := x.withBinding(id, func(b *binding) []*item {
		if wasBound = b.refs > 0; !wasBound {
			return nil
		}
		return b.release()
	})
	if err == nil && !wasBound {
		return ErrNotBound
	}
	return err
}

// DestroyQueue destroys a queue. If Go holds it, the family only loses it.
func (x *Exchange) DestroyQueue(id int64) error { return x.withBinding(id, (*binding).remove) }

// Classes are those that the library registers in one interpreter. Any may be nil.
//
//py:state
type Classes struct {
	Queue, QueueEmpty, QueueFull *object.Type
	SendChannel, RecvChannel     *object.Type
}

var classesKey = object.NewStateKey[Classes]()

// ClassesOf returns those of t's interpreter.
func ClassesOf(t *object.Thread) *Classes { return classesKey.Get(t) }

// QueueClasses is ClassesOf, once the library has registered the classes for queues.
func QueueClasses(t *object.Thread) (*Classes, error) {
	c := ClassesOf(t)
	if c.Queue != nil {
		return c, nil
	}
	_, err := t.Import("concurrent.interpreters._queues")
	if err == nil && c.Queue == nil {
		err = t.Errorf(object.RuntimeError, "the class Queue is not registered")
	}
	return c, err
}

// IsQueue reports whether v is a concurrent.interpreters.Queue.
func IsQueue(t *object.Thread, v object.Value) bool { return v.Type() == ClassesOf(t).Queue }

// QueueOf returns the queue behind v, for which IsQueue holds.
func QueueOf(t *object.Thread, v object.Value) (*Queue, error) {
	attr, err := t.GetAttr(v, names._id)
	if err != nil {
		return nil, err
	}
	id, err := ParseID(t, attr, "queue")
	if err != nil {
		return nil, err
	}
	q, err := ExchangeOf(t).Queue(id)
	if err != nil {
		return nil, t.ValueErrorf("queue %d %v", id, err)
	}
	return q, nil
}

// Expose lets t's family open q, and returns it as a concurrent.interpreters.Queue.
func (q *Queue) Expose(t *object.Thread) (object.Value, error) {
	classes, err := QueueClasses(t)
	if err != nil {
		return object.Null, err
	}
	defer endLease(ExchangeOf(t).adopt(q))
	return t.Call(classes.Queue.Value(), object.Int(q.ID))
}

func (q *Queue) open(o *opener) (object.Value, error) { return q.Expose(o.t) }

func (p *packer) queue(v object.Value) (piece, error) {
	q, err := QueueOf(p.t, v)
	if err != nil {
		return nil, p.refuse(v, err)
	}
	p.isActive, p.leases, p.queues = true, append(p.leases, p.origin.adopt(q)), append(p.queues, q)
	return q, nil
}
