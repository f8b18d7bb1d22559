package crossinterp

import (
	"slices"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/object"
)

// An UnboundOp says what becomes of a waiting item when the interpreter that sent it ends.
type UnboundOp int

// The operations, numbered as in CPython. The library tells the last two apart.
const (
	UnboundRemove UnboundOp = iota + 1
	UnboundError
	UnboundReplace
)

// A Policy says how to send an item.
type Policy struct {
	Unbound  UnboundOp
	Fallback Fallback
}

// DefaultPolicy is that of a queue or channel that sets none.
func DefaultPolicy() Policy { return Policy{UnboundReplace, FullFallback} }

// With returns p with the settings that a script gave. A negative one changes nothing.
func (p Policy) With(t *object.Thread, unbound, fallback int) (Policy, error) {
	switch {
	case unbound == 0, unbound > int(UnboundReplace):
		return p, t.ValueErrorf("unsupported unboundop %d", unbound)
	case fallback > int(FullFallback):
		return p, t.ValueErrorf("unsupported fallback %d", fallback)
	}
	if unbound > 0 {
		p.Unbound = UnboundOp(unbound)
	}
	if fallback >= 0 {
		p.Fallback = Fallback(fallback)
	}
	return p, nil
}

// Describe returns the tuple of some values and then p's settings.
func (p Policy) Describe(t *object.Thread, first ...object.Value) object.Value {
	return t.Pack(append(first, object.Int(p.Unbound), object.Int(p.Fallback))...)
}

// An item waits in a queue or a channel.
type item struct {
	parcel  *Parcel // nil once its sender has ended
	sender  int64
	unbound UnboundOp
	charge
	receipt *receipt // if the sender is waiting
}

// A charge is memory outside any heap that counts against a quota. The zero value is none.
type charge struct {
	quota *limits.Quota
	bytes int64
}

// itemCost is about the memory of an item and its parcel, apart from the pieces.
const itemCost = 160

func newCharge(t *object.Thread, bytes int64) (charge, error) {
	quota := t.Interp.Heap.Quota()
	if !quota.Charge(bytes) {
		if collector.Collect(t); !quota.Charge(bytes) {
			return charge{}, t.NoMemory()
		}
	}
	return charge{quota, bytes}, nil
}

func (c *charge) refund() {
	if c.quota != nil {
		c.quota.Refund(c.bytes)
		c.quota = nil
	}
}

func newItem(t *object.Thread, v object.Value, policy Policy) (*item, error) {
	parcel, err := Pack(t, v, policy.Fallback)
	if err != nil {
		return nil, err
	}
	it := &item{parcel: parcel, sender: t.Interp.ID, unbound: policy.Unbound}
	if it.charge, err = newCharge(t, itemCost+parcel.size); err != nil {
		parcel.Discard()
		return nil, err
	}
	return it, nil
}

// deliver returns the pair (value, None), or (None, operation) if the sender has ended.
func (it *item) deliver(t *object.Thread) (object.Value, error) {
	it.refund()
	if it.parcel == nil {
		return t.Pack(object.None, object.Int(it.unbound)), nil
	}
	defer it.parcel.Discard()
	v, err := it.parcel.Open(t)
	if err != nil {
		return object.Null, err
	}
	return t.Pack(v, object.None), nil
}

// discard frees items, and whatever only they kept alive. Call it with no lock.
// It does not recurse, since queues can hold each other to any depth.
func discard(items []*item) {
	for len(items) > 0 {
		it := items[0]
		items = items[1:]
		if it.refund(); it.parcel != nil {
			for _, l := range it.parcel.leases {
				items = append(items, l.end()...)
			}
			it.parcel.leases = nil
		}
	}
}

// A line holds items, oldest first.
type line []*item

func (l *line) pop() *item {
	it := (*l)[0]
	(*l)[0], *l = nil, (*l)[1:]
	return it
}

func (l *line) popAll() (items []*item) {
	items, *l = *l, nil
	return items
}

// unbind applies the operation of each item from a sender, and returns what to discard.
func (l *line) unbind(sender int64) (dropped []*item) {
	*l = slices.DeleteFunc(*l, func(it *item) bool {
		switch {
		case it.sender != sender || it.parcel == nil:
			return false
		case it.unbound == UnboundRemove:
			dropped = append(dropped, it)
			return true
		}
		dropped = append(dropped, &item{parcel: it.parcel, charge: charge{it.quota, it.bytes - itemCost}})
		it.parcel, it.bytes = nil, itemCost
		return false
	})
	return dropped
}
