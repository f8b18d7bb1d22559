package crossinterp

import (
	"bytes"
	"math/big"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:exception concurrent.interpreters.NotShareableError base=object.TypeError
//py:doc A value cannot be sent to another interpreter.

// A Parcel is a value in transit, which refers to no interpreter's objects. Open it at most once, and then discard it.
type Parcel struct {
	root   piece
	size   int64
	origin *Exchange
	// isActive says that it is more than data: opening it runs the sender's code, or gives access to something.
	isActive bool
	leases   []lease
}

// A piece is a parcel's copy of one object.
type piece interface {
	open(o *opener) (object.Value, error)
}

// A lease keeps a queue or a channel from being destroyed. If ending it does that, it returns what was inside.
type lease interface{ end() []*item }

func endLease(l lease) { discard(l.end()) }

// pieceCost is about the memory of a piece, apart from its text.
const pieceCost = 32

// Discard lets go of the queues and channels that p refers to. p may be nil.
func (p *Parcel) Discard() {
	if p != nil && len(p.leases) > 0 {
		discard([]*item{{parcel: p}})
	}
}

// Author returns the family whose code opening p may run, or nil if p holds only built-in data.
func (p *Parcel) Author() *Exchange {
	if !p.isActive {
		return nil
	}
	return p.origin
}

// Open makes the value in t's interpreter.
func (p *Parcel) Open(t *object.Thread) (object.Value, error) {
	if p.isActive && !ExchangeOf(t).trusts(p.origin) {
		return object.Null, t.Errorf(NotShareableError, "only plain data can pass between unrelated interpreters")
	}
	if err := t.Reserve(int(p.size)); err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold())
	return p.root.open(&opener{t: t})
}

type opener struct {
	t    *object.Thread
	made map[*container]object.Value // those that recur
}

type (
	// An immediate is a value that belongs to no interpreter, such as None or a small int.
	immediate     struct{ value object.Value }
	bigInteger    struct{ n *big.Int }
	complexNumber complex128
	text          string
	byteString    string
)

func (p immediate) open(*opener) (object.Value, error)    { return p.value, nil }
func (p bigInteger) open(o *opener) (object.Value, error) { return o.t.BigInt(p.n), nil }
func (p text) open(o *opener) (object.Value, error)       { return o.t.Text(string(p)), nil }

func (p byteString) open(o *opener) (object.Value, error) {
	return o.t.NewBytes(string(p)).Value(), nil
}

func (p complexNumber) open(o *opener) (object.Value, error) {
	return o.t.NewComplex(complex128(p)).Value(), nil
}

// scalar copies a None, bool, int of 64 bits, float, str or bytes. It returns nil for anything else.
func (p *packer) scalar(v object.Value) piece {
	switch {
	case v.IsNone(), v.IsBool(), v.IsSmallInt():
		return immediate{v}
	case v.Is(object.FloatType):
		f, _ := object.AsFloat(v)
		return immediate{object.SharedFloat(f)}
	case v.Is(object.StrType):
		return text(p.clone(object.Unchecked[object.Str](v).Text()))
	case v.Is(object.BytesType):
		return byteString(p.clone(object.Unchecked[object.Bytes](v).Data()))
	}
	return nil
}

// clone copies s, which may be a small part of something that the parcel must not keep alive.
func (p *packer) clone(s string) string {
	p.size += int64(len(s))
	return strings.Clone(s)
}

// A container is a tuple, list, dict, set, frozenset or bytearray.
type container struct {
	class  *object.Type
	items  []piece // keys and values by turns, for a dict
	data   []byte  // of a bytearray
	recurs bool
}

func (c *container) open(o *opener) (object.Value, error) {
	t := o.t
	if v, ok := o.made[c]; ok {
		return v, nil
	}
	if err := t.Enter(); err != nil {
		return object.Null, err
	}
	defer t.Leave()
	v := c.empty(t)
	if c.recurs {
		if o.made == nil {
			o.made = map[*container]object.Value{}
		}
		o.made[c] = v
	}
	defer t.Release(t.Hold(v))
	var previous object.Value
	for i, p := range c.items {
		mark := t.Hold(previous)
		item, err := p.open(o)
		if err == nil {
			t.Hold(item)
			err = c.store(t, v, i, previous, item)
		}
		if err == nil {
			err = t.Poll()
		}
		if err != nil {
			return object.Null, err
		}
		t.Release(mark)
		previous = item
	}
	return v, nil
}

func (c *container) empty(t *object.Thread) object.Value {
	switch c.class {
	case object.TupleType:
		tuple := t.MakeTuple(len(c.items))
		for i := range tuple.Items {
			tuple.Items[i] = object.None
		}
		return tuple.Value()
	case object.ListType:
		return t.NewList(make([]object.Value, 0, len(c.items))).Value()
	case object.DictType:
		return t.NewDictSized(len(c.items) / 2).Value()
	case object.SetType:
		return t.NewSet().Value()
	case object.FrozenSetType:
		return t.NewFrozenSet().Value()
	}
	return t.NewByteArray(bytes.Clone(c.data)).Value()
}

// store adds the item with index i to v.
func (c *container) store(t *object.Thread, v object.Value, i int, previous, item object.Value) error {
	switch c.class {
	case object.TupleType:
		object.Unchecked[object.Tuple](v).Items[i] = item
	case object.ListType:
		object.Unchecked[object.List](v).Append(t, item)
	case object.DictType:
		if i%2 == 1 {
			return object.Unchecked[object.Dict](v).Set(t, previous, item)
		}
	default:
		set, _ := object.AsAnySet(v)
		return set.Add(t, item)
	}
	return nil
}
