package interpchannels

import (
	"maps"
	"slices"

	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/object"
)

var infoType = object.NewStructSequence("_interpchannels.ChannelInfo", []string{
	"open", "closing", "closed", "count",
	"num_interp_send", "num_interp_send_released", "num_interp_recv", "num_interp_recv_released",
	"num_interp_both", "num_interp_both_released", "num_interp_both_send_released", "num_interp_both_recv_released",
	"send_associated", "send_released", "recv_associated", "recv_released",
}, 8)

// A use is how one interpreter stands to one end of a channel.
type use int

const (
	unused use = iota
	associated
	released
)

func useBy(users map[int64]bool, id int64) use {
	switch isOpen, ok := users[id]; {
	case !ok:
		return unused
	case isOpen:
		return associated
	}
	return released
}

//py:function get_info(cid)
//py:doc Return the state of a channel.
func getInfo(t *object.Thread, c channel) object.Value {
	s := c.State()
	var count [released + 1][released + 1]int // by use of the sending end, then of the other
	for id := range s.Senders {
		count[useBy(s.Senders, id)][useBy(s.Receivers, id)]++
	}
	for id := range s.Receivers {
		if useBy(s.Senders, id) == unused {
			count[unused][useBy(s.Receivers, id)]++
		}
	}
	self := crossinterp.VisibleID(crossinterp.Self(t))
	sending, receiving := useBy(s.Senders, self), useBy(s.Receivers, self)
	is, n := object.Bool, object.Int[int]
	return t.NewStructSequence(infoType,
		is(s.Status == crossinterp.Open), is(s.Status == crossinterp.Closing), is(s.Status == crossinterp.Closed), n(s.Count),
		n(count[associated][unused]), n(count[released][unused]), n(count[unused][associated]), n(count[unused][released]),
		n(count[associated][associated]), n(count[released][released]), n(count[released][associated]), n(count[associated][released]),
		is(sending == associated), is(sending == released), is(receiving == associated), is(receiving == released))
}

//py:function list_interpreters(cid, *, send)
//py:doc Return the ids of the interpreters that use one end of a channel.
func listInterpreters(t *object.Thread, c channel, send bool) (*object.List, error) {
	s := c.State()
	if s.Status == crossinterp.Closed || send && s.Status == crossinterp.Closing {
		return nil, raise(t, c.ID, crossinterp.ErrClosed)
	}
	users, list := s.Receivers, t.NewList(nil)
	if send {
		users = s.Senders
	}
	for _, id := range slices.Backward(slices.Sorted(maps.Keys(users))) {
		if users[id] {
			list.Append(t, object.Int(id))
		}
	}
	return list, nil
}

//py:function get_count(cid)
//py:doc Return the number of items in a channel.
func getCount(t *object.Thread, c channel) (int, error) {
	s := c.State()
	if s.Status == crossinterp.Closed {
		return 0, raise(t, c.ID, crossinterp.ErrClosed)
	}
	return s.Count, nil
}

//py:function get_channel_defaults(cid)
//py:doc Return a channel's (unboundop, fallback).
func getDefaults(t *object.Thread, c channel) (object.Value, error) {
	_, err := getCount(t, c)
	return c.Policy.Describe(t), err
}
