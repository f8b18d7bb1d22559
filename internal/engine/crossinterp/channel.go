package crossinterp

import (
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
)

// A Channel is a queue with no bound, whose senders can wait to be received and whose ends can be closed.
// It belongs to one family, whose exchange's lock guards it.
type Channel struct {
	ID     int64
	Policy Policy

	exchange *Exchange
	refs     int
	cost     charge
	items    line
	status   Status
	// senders and receivers list the interpreters that have used an end, and whether each has yet to release it.
	senders, receivers map[int64]bool
}

// A Status is a stage in the life of a channel.
type Status int

// The stages.
const (
	Open    Status = iota
	Closing        // it closes once it is empty
	Closed
)

// An End is one end of a channel, or both.
type End int

// The ends.
const (
	Both End = iota
	SendEnd
	RecvEnd
)

// A receipt tells a waiting sender what became of its item.
type receipt struct {
	sender         *ceval.Thread
	settled, taken atomic.Bool
}

func (r *receipt) settle(taken bool) {
	if r != nil {
		r.taken.Store(taken)
		r.settled.Store(true)
		r.sender.Wake()
	}
}

// NewChannel returns a channel of t's family.
func NewChannel(t *object.Thread, policy Policy) (*Channel, error) {
	cost, err := newCharge(t, carrierCost)
	if err != nil {
		return nil, err
	}
	x := ExchangeOf(t)
	x.mu.Lock()
	defer x.mu.Unlock()
	c := &Channel{ID: x.nextChannel, Policy: policy, exchange: x, cost: cost, senders: map[int64]bool{}, receivers: map[int64]bool{}}
	x.channels[c.ID] = c
	x.nextChannel++
	return c, nil
}

// Channel returns the channel with an id, even if it is closed.
func (x *Exchange) Channel(id int64) (*Channel, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if c := x.channels[id]; c != nil {
		return c, nil
	}
	return nil, ErrNotFound
}

// Channels returns those that are not closed, newest first.
func (x *Exchange) Channels() []*Channel {
	x.mu.Lock()
	defer x.mu.Unlock()
	return slices.DeleteFunc(newestFirst(x.channels), func(c *Channel) bool { return c.status == Closed })
}

// change calls f with the lock, unless the channel is closed, and then discards what it returns.
func (c *Channel) change(f func() ([]*item, error)) error {
	dropped, err := []*item(nil), ErrClosed
	c.exchange.mu.Lock()
	if c.status != Closed {
		dropped, err = f()
	}
	c.exchange.mu.Unlock()
	discard(dropped)
	return err
}

func associate(users map[int64]bool, t *object.Thread) error {
	id := VisibleID(Self(t))
	if isOpen, ok := users[id]; ok && !isOpen {
		return ErrReleased
	}
	users[id] = true
	return nil
}

// Send adds a copy of v. If blocking, it waits for that to be received, and takes it back at the deadline, which may be zero.
func (c *Channel) Send(t *object.Thread, v object.Value, policy Policy, blocking bool, deadline time.Time) error {
	it, err := newItem(t, v, policy)
	if err != nil {
		return err
	}
	if blocking {
		it.receipt = &receipt{sender: t.Sched}
	}
	err = c.change(func() ([]*item, error) {
		if c.status == Closing {
			return nil, ErrClosed
		}
		err := associate(c.senders, t)
		if err == nil {
			c.items = append(c.items, it)
		}
		return nil, err
	})
	if err != nil {
		discard([]*item{it})
	}
	if err != nil || !blocking {
		return err
	}
	err = t.Sched.Wait(ceval.Wait{What: "channel", On: c, Deadline: deadline}, it.receipt.settled.Load)
	if err != nil {
		c.withdraw(it)
	}
	switch {
	case err != nil && err != ceval.ErrTimeout, !it.receipt.settled.Load():
		return err
	case it.receipt.taken.Load():
		return nil
	}
	return ErrNotTaken
}

func (c *Channel) withdraw(it *item) {
	_ = c.change(func() ([]*item, error) { // closing has dropped it already
		i := slices.Index(c.items, it)
		if i < 0 {
			return nil, nil
		}
		c.items = slices.Delete(c.items, i, i+1)
		c.finishClosing()
		return []*item{it}, nil
	})
}

// Recv is as Queue.Get.
func (c *Channel) Recv(t *object.Thread) (object.Value, error) {
	var it *item
	err := c.change(func() ([]*item, error) {
		if err := associate(c.receivers, t); err != nil {
			return nil, err
		}
		if len(c.items) == 0 {
			return nil, ErrEmpty
		}
		it = c.items.pop()
		it.receipt.settle(true)
		c.finishClosing()
		return nil, nil
	})
	if err != nil {
		return object.Null, err
	}
	return it.deliver(t)
}

func (c *Channel) finishClosing() {
	if c.status == Closing && len(c.items) == 0 {
		c.status = Closed
	}
}

// Close closes the channel for every interpreter. Without force, it must be empty, unless only the
// sending end is closed: then it closes once it is.
func (c *Channel) Close(end End, force bool) error {
	return c.change(func() ([]*item, error) {
		switch {
		case force || len(c.items) == 0:
			return c.shut(), nil
		case end != SendEnd:
			return nil, ErrNotEmpty
		case c.status == Closing:
			return nil, ErrClosed
		}
		c.status = Closing
		return nil, nil
	})
}

func (c *Channel) shut() []*item {
	c.status = Closed
	for _, it := range c.items {
		it.receipt.settle(false)
	}
	return c.items.popAll()
}

// Release closes an end for t's interpreter. The channel closes when nobody who has used it is left.
func (c *Channel) Release(t *object.Thread, end End) error {
	id := VisibleID(Self(t))
	return c.change(func() ([]*item, error) {
		if end != RecvEnd {
			c.senders[id] = false
		}
		if end != SendEnd {
			c.receivers[id] = false
		}
		return c.shutIfAbandoned(), nil
	})
}

func (c *Channel) shutIfAbandoned() []*item {
	for _, users := range [...]map[int64]bool{c.senders, c.receivers} {
		for _, isOpen := range users {
			if isOpen {
				return nil
			}
		}
	}
	return c.shut()
}

func (c *Channel) forget(child int64) []*item {
	dropped := c.items.unbind(child)
	c.finishClosing()
	for _, users := range [...]map[int64]bool{c.senders, c.receivers} {
		if users[child] {
			users[child] = false
			dropped = append(dropped, c.shutIfAbandoned()...)
		}
	}
	return dropped
}

// Destroy closes the channel and forgets its id.
func (c *Channel) Destroy() {
	c.exchange.mu.Lock()
	dropped := c.remove()
	c.exchange.mu.Unlock()
	discard(dropped)
}

func (c *Channel) remove() []*item {
	delete(c.exchange.channels, c.ID)
	c.cost.refund()
	return c.shut()
}

func (c *Channel) hold() lease {
	c.exchange.mu.Lock()
	defer c.exchange.mu.Unlock()
	c.refs++
	return c
}

func (c *Channel) end() []*item {
	c.exchange.mu.Lock()
	defer c.exchange.mu.Unlock()
	if c.refs--; c.refs > 0 {
		return nil
	}
	return c.remove()
}

// ChannelState is a snapshot of a channel.
type ChannelState struct {
	Status Status
	Count  int
	// Senders and Receivers list the interpreters that have used an end, and whether each has yet to release it.
	Senders, Receivers map[int64]bool
}

// State returns a snapshot. That of a closed channel has only its status.
func (c *Channel) State() ChannelState {
	c.exchange.mu.Lock()
	defer c.exchange.mu.Unlock()
	if c.status == Closed {
		return ChannelState{Status: Closed}
	}
	return ChannelState{c.status, len(c.items), maps.Clone(c.senders), maps.Clone(c.receivers)}
}
