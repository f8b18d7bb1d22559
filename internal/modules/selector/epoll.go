package selector

import (
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/descriptor"
)

//py:type select.epoll
//py:doc A set of descriptors to wait for, at a cost that does not grow with those that are idle.
type epoll struct {
	object.Header
	fd int // -1 once closed
}

//py:new epoll(sizehint=-1, flags=0)
func newEpoll(t *object.Thread, cls *object.Type, sizeHint, flags int32) (*epoll, error) {
	switch {
	case sizeHint != -1 && sizeHint <= 0:
		return nil, t.ValueErrorf("negative sizehint")
	case flags != 0 && flags != unix.O_CLOEXEC:
		return nil, t.Errorf(object.OSError, "invalid flags")
	}
	fd, err := collector.NewDescriptor(t, t.Interp.Host.Descriptors.NewEpoll)
	if err != nil {
		return nil, err
	}
	return adoptEpoll(t, cls, int32(fd)), nil
}

//py:classmethod epoll.fromfd(fd, /)
//py:doc Return an epoll that owns a descriptor.
func adoptEpoll(t *object.Thread, cls *object.Type, fd int32) *epoll {
	e := object.New[epoll](t, cls)
	e.fd = int(fd)
	t.Unwatch(e.Value())
	t.Watch(e.Value(), object.HoldsDescriptor)
	return e
}

//py:getter closed
func (e *epoll) isClosed() bool { return e.fd < 0 }

func (e *epoll) checkOpen(t *object.Thread) error {
	if e.isClosed() {
		return t.ValueErrorf("I/O operation on closed epoll object")
	}
	return nil
}

//py:method fileno()
//py:doc Return the epoll's own descriptor.
func (e *epoll) fileno(t *object.Thread) (int, error) { return e.fd, e.checkOpen(t) }

//py:method close()
//py:doc Close the epoll's own descriptor.
func (e *epoll) close(t *object.Thread) {
	_ = t.Interp.Host.Descriptors.Close(e.fd) // it may be closed already, which CPython ignores too
	e.fd = -1
	t.Untrack(e.Value())
}

//py:slot Finalize
func (e *epoll) finalize(t *object.Thread) error {
	e.close(t)
	return nil
}

//py:method __enter__()
func (e *epoll) enter(t *object.Thread) (*epoll, error) { return e, e.checkOpen(t) }

//py:method __exit__(exc_type=None, exc_value=None, exc_tb=None, /)
func (e *epoll) exit(t *object.Thread, _, _, _ object.Value) { e.close(t) }

func (e *epoll) control(t *object.Thread, op descriptor.EpollOp, fd object.Descriptor, events int64) error {
	if err := e.checkOpen(t); err != nil {
		return err
	}
	return t.OSError(t.Interp.Host.Descriptors.EpollControl(e.fd, op, int(fd), uint32(events)))
}

// The default is EPOLLIN | EPOLLPRI | EPOLLOUT.
//
//py:method register(fd, eventmask=7)
//py:doc Wait for some events on a descriptor.
func (e *epoll) register(t *object.Thread, fd object.Descriptor, events int64) error {
	return e.control(t, descriptor.EpollAdd, fd, events)
}

//py:method modify(fd, eventmask)
//py:doc Change the events of a registered descriptor.
func (e *epoll) modify(t *object.Thread, fd object.Descriptor, events int64) error {
	return e.control(t, descriptor.EpollModify, fd, events)
}

//py:method unregister(fd)
//py:doc Stop waiting for a descriptor.
func (e *epoll) unregister(t *object.Thread, fd object.Descriptor) error {
	return e.control(t, descriptor.EpollDelete, fd, 0)
}

//py:method poll(timeout=None, maxevents=-1)
//py:doc Wait for at most timeout seconds, and return a (descriptor, events) pair for up to maxevents that are ready.
func (e *epoll) poll(t *object.Thread, timeout object.Value, most int32) (*object.List, error) {
	const defaultMost = 1023
	if err := e.checkOpen(t); err != nil {
		return nil, err
	}
	deadline, err := pollDeadline(t, timeout, time.Second)
	switch {
	case err != nil:
		return nil, err
	case most == -1:
		most = defaultMost
	case most < 1:
		return nil, t.ValueErrorf("maxevents must be greater than 0, got %d", most)
	}
	events, err := t.Interp.Host.Descriptors.EpollWait(t.Sched, e.fd, int(most), deadline)
	if err != nil {
		return nil, t.OSError(err)
	}
	ready := make([]object.Value, len(events))
	for i, event := range events {
		ready[i] = t.Pack(object.Int(event.FD), object.Int(event.Events))
	}
	return t.NewList(ready), nil
}

func (e *epoll) relinkMore(c *object.Copier) {
	if e.fd >= 0 {
		c.Refuse("an open selector")
	}
}
