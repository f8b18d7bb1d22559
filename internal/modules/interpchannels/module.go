// Package interpchannels is the module _interpchannels.
package interpchannels

import (
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "_interpchannels",
	Doc:       "Channels between interpreters.",
	Functions: functions,
	Types: []*object.Type{
		ChannelError, ChannelNotFoundError, ChannelClosedError, ChannelEmptyError, ChannelNotEmptyError,
		infoType, crossinterp.ChannelIDType,
	},
}

//py:exception _interpchannels.ChannelError base=object.RuntimeError

//py:exception _interpchannels.ChannelNotFoundError base=ChannelError

//py:exception _interpchannels.ChannelClosedError base=ChannelError

//py:exception _interpchannels.ChannelEmptyError base=ChannelError

//py:exception _interpchannels.ChannelNotEmptyError base=ChannelError

// raise turns an error of the channel with an id into its exception. Any other passes through.
func raise(t *object.Thread, id int64, err error) error {
	var class *object.Type
	switch err {
	case crossinterp.ErrNotFound:
		class = ChannelNotFoundError
	case crossinterp.ErrClosed, crossinterp.ErrReleased, crossinterp.ErrNotTaken:
		class = ChannelClosedError
	case crossinterp.ErrEmpty:
		class = ChannelEmptyError
	case crossinterp.ErrNotEmpty:
		class = ChannelNotEmptyError
	case ceval.ErrTimeout:
		return t.Errorf(object.TimeoutError, "timed out")
	default:
		return err
	}
	return t.Errorf(class, "channel %d %v", id, err)
}

type channel struct{ *crossinterp.Channel }

func toChannel(t *object.Thread, v object.Value) (channel, error) {
	id, err := crossinterp.ParseID(t, v, "channel")
	if err != nil {
		return channel{}, err
	}
	c, err := crossinterp.ExchangeOf(t).Channel(id)
	return channel{c}, raise(t, id, err)
}

func chosenEnd(send, recv bool) crossinterp.End {
	switch {
	case send == recv:
		return crossinterp.Both
	case send:
		return crossinterp.SendEnd
	}
	return crossinterp.RecvEnd
}

//py:function create(unboundop=-1, fallback=-1)
//py:doc Make a channel and return its id.
func create(t *object.Thread, unbound, fallback int) (object.Value, error) {
	policy, err := crossinterp.DefaultPolicy().With(t, unbound, fallback)
	if err != nil {
		return object.Null, err
	}
	c, err := crossinterp.NewChannel(t, policy)
	if err != nil {
		return object.Null, err
	}
	return crossinterp.NewChannelID(t, c.ID, crossinterp.Both).Value(), nil
}

//py:function destroy(cid)
//py:doc Close a channel and forget its id.
func destroy(c channel) { c.Destroy() }

//py:function list_all()
//py:doc Return (cid, unboundop, fallback) for each open channel.
func listAll(t *object.Thread) *object.List {
	list := t.NewList(nil)
	for _, c := range crossinterp.ExchangeOf(t).Channels() {
		list.Append(t, c.Policy.Describe(t, crossinterp.NewChannelID(t, c.ID, crossinterp.Both).Value()))
	}
	return list
}

//py:function send(cid, obj, unboundop=-1, fallback=-1, *, blocking=True, timeout=None)
//py:doc Add a copy of an object, and by default wait until it is received.
func send(t *object.Thread, c channel, v object.Value, unbound, fallback int, blocking bool, timeout object.Value) error {
	policy, err := c.Policy.With(t, unbound, fallback)
	if err != nil {
		return err
	}
	var deadline time.Time
	if !timeout.IsNone() {
		if !blocking {
			return t.ValueErrorf("can't specify a timeout for a non-blocking call")
		}
		length, err := object.ToSeconds(t, timeout)
		if err != nil {
			return err
		}
		if length < 0 {
			return t.ValueErrorf("timeout value must be a non-negative number")
		}
		deadline = t.Sched.Deadline(time.Duration(length))
	}
	return raise(t, c.ID, c.Send(t, v, policy, blocking, deadline))
}

//py:function send_buffer(cid, obj, unboundop=-1, fallback=-1, *, blocking=True, timeout=None)
//py:doc Send a memoryview of an object.
func sendBuffer(t *object.Thread, c channel, v object.Value, unbound, fallback int, blocking bool, timeout object.Value) error {
	view, err := t.NewMemoryView(v)
	if err != nil {
		return err
	}
	defer t.Release(t.Hold(view.Value()))
	defer view.Release(t)
	return send(t, c, view.Value(), unbound, fallback, blocking, timeout)
}

//py:function recv(cid, default=?)
//py:doc Remove the oldest item and return (obj, None), or (None, unboundop) if its sender has ended.
func recv(t *object.Thread, c channel, ifEmpty object.Value) (object.Value, error) {
	pair, err := c.Recv(t)
	if err == crossinterp.ErrEmpty && !ifEmpty.IsNull() {
		return t.Pack(ifEmpty, object.None), nil
	}
	return pair, raise(t, c.ID, err)
}

//py:function close(cid, *, send=False, recv=False, force=False)
//py:doc Close a channel for every interpreter.
func closeChannel(t *object.Thread, c channel, send, recv, force bool) error {
	return raise(t, c.ID, c.Close(chosenEnd(send, recv), force))
}

//py:function release(cid, *, send=False, recv=False, force=False)
//py:doc Close a channel, or one end, for this interpreter.
func release(t *object.Thread, c channel, send, recv, _ bool) error {
	return raise(t, c.ID, c.Release(t, chosenEnd(send, recv)))
}

//py:function _channel_id(id, *, send=?, recv=?, force=False, _resolve=False)
func channelID(t *object.Thread, v, send, recv object.Value, force, _ bool) (object.Value, error) {
	id, err := crossinterp.ParseID(t, v, "channel")
	if err != nil {
		return object.Null, err
	}
	sends, err := t.Truth(send.Or(object.False))
	if err != nil {
		return object.Null, err
	}
	receives, err := t.Truth(recv.Or(object.False))
	if err != nil {
		return object.Null, err
	}
	if !sends && !receives && !send.IsNull() && !recv.IsNull() {
		return object.Null, t.ValueErrorf("'send' and 'recv' cannot both be False")
	}
	if _, err := crossinterp.ExchangeOf(t).Channel(id); err != nil && !force {
		return object.Null, raise(t, id, err)
	}
	end := chosenEnd(sends, receives)
	if cid, ok := crossinterp.AsChannelID(v); ok && !sends && !receives {
		end = cid.End()
	}
	return crossinterp.NewChannelID(t, id, end).Value(), nil
}

//py:function _register_end_types(send, recv)
func registerEndTypes(t *object.Thread, send, recv object.Value) error {
	sendClass, ok := object.AsType(send)
	if !ok {
		return t.TypeErrorf("expected a type for 'send'")
	}
	recvClass, ok := object.AsType(recv)
	if !ok {
		return t.TypeErrorf("expected a type for 'recv'")
	}
	classes := crossinterp.ClassesOf(t)
	classes.SendChannel, classes.RecvChannel = sendClass, recvClass
	return nil
}
