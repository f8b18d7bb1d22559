package wasi

import (
	"math"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
)

// The values of an eventtype.
const (
	eventClock = iota
	eventRead
	eventWrite
)

const (
	subscriptionSize = 48
	eventSize        = 32
	// maxTimers is how many subscriptions there may be besides two for each descriptor.
	maxTimers = 1024
)

// A subscription is one thing that a guest waits for.
type subscription struct {
	userdata uint64
	kind     byte
	deadline time.Time         // of a clock
	poll     descriptor.PollFD // whose FD is negative unless a file is waited for
	errno    uint32            // if not zero, the event has come, as a failure
}

func (g *Guest) subscribe(record []byte) (s subscription, err error) {
	s = subscription{userdata: le.Uint64(record), kind: record[8], poll: descriptor.PollFD{FD: -1}}
	switch s.kind {
	case eventClock:
		isAbsolute := le.Uint16(record[40:])&1 != 0
		s.deadline, err = g.deadline(le.Uint32(record[16:]), le.Uint64(record[24:]), isAbsolute)
	case eventRead:
		s.poll, err = g.watch(le.Uint32(record[16:]), unix.POLLIN)
	case eventWrite:
		s.poll, err = g.watch(le.Uint32(record[16:]), unix.POLLOUT)
	default:
		return s, syscall.EINVAL
	}
	s.errno, err = answer(err)
	return s, err
}

func (g *Guest) deadline(clock uint32, timeout uint64, isAbsolute bool) (time.Time, error) {
	if clock == clockProcess || clock == clockThread {
		return time.Time{}, syscall.ENOTSUP
	}
	now, err := g.readClock(clock)
	if isAbsolute {
		timeout -= min(now, timeout)
	}
	return g.Thread.Sched.Deadline(time.Duration(min(timeout, math.MaxInt64))), err
}

func (g *Guest) watch(fd uint32, events int16) (descriptor.PollFD, error) {
	f, err := g.file(fd, rightPoll)
	if err == nil && f.fd == root {
		err = syscall.EBADF
	}
	if err != nil {
		return descriptor.PollFD{FD: -1}, err
	}
	return descriptor.PollFD{FD: f.fd, Events: events}, nil
}

// await waits until some event has come.
func (g *Guest) await(subscriptions []subscription) error {
	var first time.Time
	fds := make([]descriptor.PollFD, len(subscriptions))
	for i, s := range subscriptions {
		if fds[i] = s.poll; s.errno != 0 {
			s.deadline = g.Thread.Sched.Deadline(0)
		}
		if !s.deadline.IsZero() && (first.IsZero() || s.deadline.Before(first)) {
			first = s.deadline
		}
	}
	_, err := g.host().Descriptors.Poll(g.Thread.Sched, fds, first)
	for i := range subscriptions {
		subscriptions[i].poll = fds[i]
	}
	return err
}

// event returns the record of an event, and whether that has come.
func (g *Guest) event(s subscription, now time.Time) (record [eventSize]byte, hasCome bool) {
	switch ready := s.poll.Revents; {
	case s.errno != 0:
	case s.kind == eventClock && now.Before(s.deadline), s.kind != eventClock && ready == 0:
		return record, false
	case ready&unix.POLLNVAL != 0:
		s.errno, _ = answer(syscall.EBADF)
	case ready&(unix.POLLHUP|unix.POLLERR) != 0:
		record[24] = 1 // the other end has hung up
	}
	if s.poll.Revents&unix.POLLIN != 0 {
		unread, _ := g.host().Descriptors.Unread(s.poll.FD) // not every file can say
		le.PutUint64(record[16:], uint64(max(unread, 0)))
	}
	le.PutUint64(record[:], s.userdata)
	le.PutUint16(record[8:], uint16(s.errno))
	record[10] = s.kind
	return record, true
}

func pollOneoff(g *Guest, subscriptionsAt, eventsAt pointer, count uint32, result pointer) error {
	in, err := g.array(subscriptionsAt, count, subscriptionSize)
	if err != nil {
		return err
	}
	out, err := g.array(eventsAt, count, eventSize)
	if err != nil {
		return err
	}
	if _, err := g.bytes(result, 4); err != nil {
		return err
	}
	if count == 0 || (int(count)-maxTimers)/2 > g.host().Descriptors.MaxFiles() {
		return syscall.EINVAL
	}
	if err := g.Thread.Reserve(2 * len(in)); err != nil {
		return err
	}
	subscriptions := make([]subscription, 0, count)
	for record := range slices.Chunk(in, subscriptionSize) {
		s, err := g.subscribe(record)
		if err != nil {
			return err
		}
		subscriptions = append(subscriptions, s)
	}
	if err := g.await(subscriptions); err != nil {
		return err
	}
	now, events := g.Thread.Sched.Deadline(0), 0
	for _, s := range subscriptions {
		if record, hasCome := g.event(s, now); hasCome {
			copy(out[events*eventSize:], record[:])
			events++
		}
	}
	return g.put32(result, uint32(events))
}
