package crossinterp

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

// The errors of queues and channels, which the modules turn into exceptions.
var (
	ErrNotFound = errors.New("not found")
	ErrEmpty    = errors.New("is empty")
	ErrFull     = errors.New("is full")
	ErrNotBound = errors.New("never bound")
	ErrClosed   = errors.New("is closed")
	ErrReleased = errors.New("is already closed")
	ErrNotEmpty = errors.New("may not be closed if not empty (try force=True)")
	ErrNotTaken = errors.New("has closed")
)

// An Exchange lists the queues and channels that one family can open. Any goroutine may use it.
type Exchange struct {
	queueIDs *atomic.Int64 // the runtime's, so that a queue has one id in every family
	isGo     bool          // its one interpreter converts values for the Go end of a queue
	// principal is the family whose items that interpreter opens, and whose code it may therefore run. For any other, it is itself.
	principal *Exchange

	mu          sync.Mutex // taken before that of a queue; it also guards the channels
	queues      map[int64]*binding
	channels    map[int64]*Channel
	nextChannel int64
}

// NewExchange returns an empty exchange.
func NewExchange(queueIDs *atomic.Int64, isGo bool) *Exchange {
	x := &Exchange{queueIDs: queueIDs, isGo: isGo, queues: map[int64]*binding{}, channels: map[int64]*Channel{}}
	x.principal = x
	return x
}

// ActFor has x trusted, and trusting, exactly as a sender is. Only its one interpreter may call it, before it runs any code.
func (x *Exchange) ActFor(sender *Exchange) { x.principal = sender }

// trusts reports whether the family takes more than data from a sender. Sharing a queue must not let
// one tenant run code in another. What Go sends holds no script's code.
func (x *Exchange) trusts(sender *Exchange) bool { return x.principal == sender || sender.isGo }

// Forget unbinds the items of a child that has ended, and releases its ends of channels.
func (x *Exchange) Forget(child int64) {
	var dropped []*item
	x.mu.Lock()
	for _, b := range x.queues {
		dropped = append(dropped, b.queue.unbind(child)...)
	}
	for _, c := range x.channels {
		dropped = append(dropped, c.forget(child)...)
	}
	x.mu.Unlock()
	discard(dropped)
}

// Close destroys all that Go does not hold, when the whole family has ended.
func (x *Exchange) Close() {
	var dropped []*item
	x.mu.Lock()
	for _, b := range x.queues {
		dropped = append(dropped, b.remove()...)
	}
	for _, c := range x.channels {
		dropped = append(dropped, c.remove()...)
	}
	x.mu.Unlock()
	discard(dropped)
}

// newestFirst returns the values of a table in falling order of id.
func newestFirst[T any](table map[int64]T) (values []T) {
	for _, id := range slices.Backward(slices.Sorted(maps.Keys(table))) {
		values = append(values, table[id])
	}
	return values
}
