package crossinterp

import (
	"bytes"
	"math/big"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// A Fallback says what to do with a value that is not shareable.
type Fallback int

// The fallbacks, numbered as in CPython.
const (
	NoFallback   Fallback = iota // refuse it
	FullFallback                 // send a stateless function as its code, and anything else as pickle would
)

type packer struct {
	*Parcel
	t        *object.Thread
	fallback Fallback

	// What plain has found in the outermost value that is not shareable.
	seen      map[object.Value]piece
	queues    []*Queue
	hasOthers bool
}

// Pack copies v out of t's interpreter.
func Pack(t *object.Thread, v object.Value, fallback Fallback) (*Parcel, error) {
	p := packer{Parcel: &Parcel{origin: ExchangeOf(t).principal}, t: t, fallback: fallback}
	var err error
	if p.root, err = p.descend(v, p.value); err != nil {
		p.Discard()
		return nil, err
	}
	return p.Parcel, nil
}

// IsShareable reports whether values of v's type can be sent with no fallback.
func IsShareable(t *object.Thread, v object.Value) bool {
	switch v.Type() {
	case object.NoneType, object.BoolType, object.IntType, object.FloatType, object.StrType, object.BytesType,
		object.TupleType, object.MemoryViewType, ChannelIDType:
		return true
	}
	return IsQueue(t, v) || isChannelEnd(t, v)
}

// descend calls pack for v, within the limits on depth, memory and time.
func (p *packer) descend(v object.Value, pack func(object.Value) (piece, error)) (piece, error) {
	t := p.t
	if p.size += pieceCost; p.size > t.Interp.Heap.Limit() {
		return nil, t.NoMemory()
	}
	defer t.Release(t.Hold(v))
	if err := t.Poll(); err != nil {
		return nil, err
	}
	if err := t.Enter(); err != nil {
		return nil, err
	}
	defer t.Leave()
	return pack(v)
}

func (p *packer) fill(c *container, items []object.Value, pack func(object.Value) (piece, error)) (err error) {
	c.items = make([]piece, len(items))
	for i, item := range items {
		if c.items[i], err = p.descend(item, pack); err != nil {
			return err
		}
	}
	return nil
}

func (p *packer) value(v object.Value) (piece, error) {
	if copied := p.scalar(v); copied != nil {
		return copied, nil
	}
	switch {
	case v.Is(object.TupleType):
		c := &container{class: object.TupleType}
		err := p.fill(c, object.Unchecked[object.Tuple](v).Items, p.value)
		if object.Matches(err, NotShareableError) {
			err = p.refuse(v, err)
		}
		return c, err
	case v.Is(object.MemoryViewType):
		return p.memory(v)
	case v.Is(ChannelIDType), isChannelEnd(p.t, v):
		return p.channel(v)
	case IsQueue(p.t, v):
		return p.queue(v)
	case p.fallback == FullFallback:
		return p.unshareable(v)
	case v.Is(object.IntType):
		return nil, p.refuse(v, p.t.Errorf(object.OverflowError, "try sending as bytes"))
	}
	return nil, p.refuse(v, nil)
}

// refuse returns the error for a value that cannot be sent. cause may be nil.
func (p *packer) refuse(v object.Value, cause error) error {
	if cause != nil {
		defer p.t.Release(p.t.Hold(p.t.Exception(cause).Value()))
	}
	return NotShareable(p.t, cause, "%s does not support cross-interpreter data", v)
}

// NotShareable returns a NotShareableError with a cause, which may be nil.
func NotShareable(t *object.Thread, cause error, format string, args ...any) error {
	err := t.Errorf(NotShareableError, format, args...)
	if cause != nil {
		err = t.Chain(err, cause)
	}
	return err
}

func (p *packer) unshareable(v object.Value) (piece, error) {
	t := p.t
	fn, isFunction := vm.AsFunction(v)
	if isFunction && stateOf(t, fn) == "" {
		return p.function(fn)
	}
	size := p.size
	p.seen, p.queues, p.hasOthers = map[object.Value]piece{}, nil, false
	copied, err := p.plain(v)
	if err == nil && p.hasOthers {
		p.size = size
		copied, err = p.pickle(v)
	}
	switch {
	case !object.Matches(err, object.ExceptionType), object.Matches(err, object.MemoryError):
		return copied, err
	case isFunction:
		return nil, NotShareable(t, t.ValueErrorf("%s not supported", stateOf(t, fn)), "only stateless functions are shareable")
	}
	return nil, p.refuse(v, err)
}

// longText is the length from which a str or bytes that recurs is copied only once.
const longText = 64

// plain copies built-in data to the same effect as pickle, but faster and with nothing for the receiver to run.
// If v holds anything else, it sets hasOthers and the copy is of no use.
func (p *packer) plain(v object.Value) (piece, error) {
	if earlier, ok := p.seen[v]; ok {
		if c, ok := earlier.(*container); ok {
			c.recurs = true
		}
		return earlier, nil
	}
	size := p.size
	if copied := p.scalar(v); copied != nil {
		if p.size-size >= longText {
			p.seen[v] = copied
		}
		return copied, nil
	}
	switch v.Type() {
	case object.IntType:
		p.size += int64(object.BitLength(v) / 8)
		return bigInteger{new(big.Int).Set(v.Big())}, nil
	case object.ComplexType:
		return complexNumber(object.Unchecked[object.Complex](v).Number()), nil
	case object.ByteArrayType:
		c := &container{class: v.Type(), data: bytes.Clone(object.Unchecked[object.ByteArray](v).Data())}
		p.seen[v], p.size = c, p.size+int64(len(c.data))
		return c, nil
	case object.TupleType, object.ListType, object.DictType, object.SetType, object.FrozenSetType:
		c, items := &container{class: v.Type()}, contents(v)
		p.seen[v] = c
		defer p.t.Release(p.t.Hold(items...))
		return c, p.fill(c, items, p.plain)
	}
	switch {
	case IsQueue(p.t, v):
		return p.queue(v)
	case p.origin.isGo: // its values are trees, so each leaf can go alone, and the queues among them stay queues
		return p.pickle(v)
	}
	p.hasOthers = true
	return immediate{object.None}, nil
}

// contents returns a snapshot of a container's items.
func contents(v object.Value) (items []object.Value) {
	if dict, ok := object.AsDict(v); ok {
		for key, value := range dict.All() {
			items = append(items, key, value)
		}
		return items
	}
	if set, ok := object.AsAnySet(v); ok {
		for key := range set.All() {
			items = append(items, key)
		}
		return items
	}
	items, _ = v.ExactItems()
	return slices.Clone(items)
}
