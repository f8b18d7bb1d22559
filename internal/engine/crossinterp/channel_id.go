package crossinterp

import (
	"fmt"
	"strconv"

	"github.com/subpy/subpy/internal/engine/object"
)

// A ChannelID names a channel or one of its ends. A channel is destroyed with the last of them.
//
//py:type _interpchannels.ChannelID
//py:doc The id of a channel, which can be used as an int.
type ChannelID struct {
	object.Header
	id   int64
	end  End
	held lease `walk:"shared" copy:"more"` // nil if there was no such channel
}

// NewChannelID returns an id, whether or not the channel exists.
func NewChannelID(t *object.Thread, id int64, end End) *ChannelID {
	cid := object.New[ChannelID](t, ChannelIDType)
	cid.id, cid.end = id, end
	if c, err := ExchangeOf(t).Channel(id); err == nil {
		cid.held = c.hold()
	}
	return cid
}

// End returns the end that c names.
func (c *ChannelID) End() End { return c.end }

//py:slot Finalize
func (c *ChannelID) finalize() {
	if c.held != nil {
		endLease(c.held)
		c.held = nil
	}
}

//py:slot Repr
func (c *ChannelID) repr() string {
	if c.end == Both {
		return fmt.Sprintf("ChannelID(%d)", c.id)
	}
	return fmt.Sprintf("ChannelID(%d, %s=True)", c.id, c.endName())
}

//py:slot Str
func (c *ChannelID) str() string { return strconv.FormatInt(c.id, 10) }

//py:slot Index Int
func (c *ChannelID) index() object.Value { return object.Int(c.id) }

//py:slot Hash
func (c *ChannelID) hash(t *object.Thread) (int64, error) { return t.Hash(c.index()) }

//py:slot Compare
func (c *ChannelID) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	if !op.IsEquality() {
		return object.NotImplemented, nil
	}
	if o, ok := AsChannelID(other); ok {
		return object.Bool((c.id == o.id && c.end == o.end) == (op == object.OpEq)), nil
	}
	return t.RichCompare(op, c.index(), other)
}

//py:getter end
func (c *ChannelID) endName() string { return [...]string{"both", "send", "recv"}[c.end] }

//py:getter send
func (c *ChannelID) sendEnd(t *object.Thread) *ChannelID { return NewChannelID(t, c.id, SendEnd) }

//py:getter recv
func (c *ChannelID) recvEnd(t *object.Thread) *ChannelID { return NewChannelID(t, c.id, RecvEnd) }

func isChannelEnd(t *object.Thread, v object.Value) bool {
	classes := ClassesOf(t)
	return v.Type() == classes.SendChannel || v.Type() == classes.RecvChannel
}

// A channelRef is a ChannelID in transit, or an instance of a registered class that wraps one.
type channelRef struct {
	id     int64
	end    End
	module string // where the class is defined, if there is one
}

func (p *packer) channel(v object.Value) (piece, error) {
	var ref channelRef
	cid, ok := AsChannelID(v)
	if !ok {
		attr, err := p.t.GetAttr(v, names._id)
		if err != nil {
			return nil, p.refuse(v, err)
		}
		if cid, ok = AsChannelID(attr); !ok {
			return nil, p.refuse(v, nil)
		}
		ref.module = p.clone(v.Type().ModuleName())
	}
	ref.id, ref.end, p.isActive = cid.id, cid.end, true
	if c, err := p.origin.Channel(cid.id); err == nil {
		p.leases = append(p.leases, c.hold())
	}
	return ref, nil
}

func (r channelRef) open(o *opener) (object.Value, error) {
	t, classes := o.t, ClassesOf(o.t)
	if r.module != "" && classes.SendChannel == nil {
		if _, err := t.Import(r.module); err != nil && !object.Matches(err, object.ImportError) {
			return object.Null, err
		}
	}
	cid := NewChannelID(t, r.id, r.end).Value()
	switch {
	case r.module == "" || classes.SendChannel == nil:
		return cid, nil
	case r.end == SendEnd:
		return t.Call(classes.SendChannel.Value(), cid)
	}
	return t.Call(classes.RecvChannel.Value(), cid)
}

func (c *ChannelID) relinkMore(copier *object.Copier) {
	if c.held != nil {
		copier.Refuse("a channel between interpreters")
	}
}
