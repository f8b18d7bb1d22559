package selector

import (
	"math"
	"slices"
	"syscall"
	"time"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/descriptor"
)

//py:type select.poll
type poll struct {
	object.Header
	watched   *object.Dict        // descriptor to events
	fds       []descriptor.PollFD // the same, or nil after a change
	isPolling bool
}

//py:function poll()
//py:doc Return an object with which descriptors can be registered and then waited for.
func newPoll(t *object.Thread) *poll { return &poll{Header: t.Header(pollType), watched: t.NewDict()} }

// eventMask is a combination of POLL bits.
type eventMask uint16

func toEventMask(t *object.Thread, v object.Value) (eventMask, error) {
	n, err := t.ToSize(v, nil)
	switch {
	case err != nil:
		return 0, err
	case n < 0:
		return 0, t.ValueErrorf("Cannot convert negative int")
	case n > math.MaxUint16:
		return 0, t.Errorf(object.OverflowError, "Python int too large for C unsigned short")
	}
	return eventMask(n), nil
}

// The default is POLLIN | POLLPRI | POLLOUT.
//
//py:method register(fd, eventmask=7, /)
//py:doc Wait for some events on a descriptor.
func (p *poll) register(t *object.Thread, fd object.Descriptor, events eventMask) error {
	p.fds = nil
	return p.watched.Set(t, object.Int(fd), object.Int(events))
}

//py:method modify(fd, eventmask, /)
//py:doc Change the events of a registered descriptor.
func (p *poll) modify(t *object.Thread, fd object.Descriptor, events eventMask) error {
	if known, err := p.watched.Contains(t, object.Int(fd)); err != nil {
		return err
	} else if !known {
		return t.OSError(syscall.ENOENT)
	}
	return p.register(t, fd, events)
}

//py:method unregister(fd, /)
//py:doc Stop waiting for a descriptor.
func (p *poll) unregister(t *object.Thread, fd object.Descriptor) error {
	p.fds = nil
	return t.DelItem(p.watched.Value(), object.Int(fd))
}

//py:method poll(timeout=None, /)
//py:doc Wait for at most timeout milliseconds, and return a (descriptor, events) pair for each that is ready.
func (p *poll) poll(t *object.Thread, timeout object.Value) (*object.List, error) {
	deadline, err := pollDeadline(t, timeout, time.Millisecond)
	if err != nil {
		return nil, err
	}
	if p.isPolling {
		return nil, t.Errorf(object.RuntimeError, "concurrent poll() invocation")
	}
	p.isPolling = true
	defer func() { p.isPolling = false }()
	if p.fds == nil {
		p.fds = slices.Grow(p.fds, p.watched.Len())
		t.Charge(object.SliceSize(p.fds))
		for fd, events := range p.watched.All() {
			p.fds = append(p.fds, descriptor.PollFD{FD: int(fd.SmallInt()), Events: int16(events.SmallInt())})
		}
	}
	fds := p.fds
	count, err := t.Interp.Host.Descriptors.Poll(t.Sched, fds, deadline)
	if err != nil {
		return nil, t.OSError(err)
	}
	ready := make([]object.Value, 0, count)
	for _, fd := range fds {
		if fd.Revents != 0 {
			ready = append(ready, t.Pack(object.Int(fd.FD), object.Int(uint16(fd.Revents))))
		}
	}
	return t.NewList(ready), nil
}

func pollDeadline(t *object.Thread, timeout object.Value, unit time.Duration) (time.Time, error) {
	if timeout.IsNone() {
		return time.Time{}, nil
	}
	ms, err := t.ToFloat(timeout)
	ms *= float64(unit / time.Millisecond)
	switch {
	case object.Matches(err, object.TypeError):
		err = t.TypeErrorf("timeout must be an integer or None")
	case math.IsNaN(ms):
		err = t.ValueErrorf("Invalid value NaN (not a number)")
	case ms < math.MinInt32 || ms > math.MaxInt32:
		err = t.Errorf(object.OverflowError, "timeout is too large")
	}
	if ms < 0 {
		return time.Time{}, err
	}
	return t.Sched.Deadline(time.Duration(math.Ceil(ms * float64(time.Millisecond)))), err
}
