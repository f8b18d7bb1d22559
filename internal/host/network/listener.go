package network

import (
	"context"
	"errors"
	"net"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/oscall"
)

// longestAcceptPause bounds the pause after a failed Accept, which doubles with each failure in a row.
const longestAcceptPause = 500 * time.Millisecond

// An arrival is the outcome of an Accept.
type arrival struct {
	conn *guardedConn
	err  error
}

func (a arrival) discard() {
	if a.err == nil {
		_ = a.conn.Close()
	}
}

// bind starts to listen, since the script may ask for the port before it calls listen.
func (s *proxySocket) bind(t *ceval.Thread, addr unix.Sockaddr) error {
	address, err := s.address(addr)
	if err == nil {
		err = s.startListen(t.CallerContext(), address)
	}
	if err == nil {
		err = s.Waiters.Wait(t, ceval.Wait{What: "io"}, func() bool { return s.currentPhase() != binding })
	}
	if err != nil {
		return err
	}
	return s.takeFailure()
}

func (s *proxySocket) startListen(ctx context.Context, address string) error {
	listen := s.stack.config.Listen
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case listen == nil:
		return syscall.EACCES
	case s.phase != idle:
		return syscall.EINVAL
	}
	s.phase, s.failure = binding, nil
	s.work(func() {
		listener, err := guardListener(func() (net.Listener, error) { return listen(ctx, "tcp", address) })
		if err != nil {
			s.settle(idle, refusal(err), func() {})
			return
		}
		unbound := make(oscall.Latch)
		s.settle(bound, nil, func() { s.listener, s.local, s.unbound = listener, listener.local, unbound })
		<-s.ctx.Done()
		listener.close()
		close(unbound)
	})
	return nil
}

func (s *proxySocket) listen(*ceval.Thread, int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch s.phase {
	case listening:
	case bound:
		s.phase, s.arrivals = listening, make(chan arrival, 1)
		s.work(s.admit)
	case idle:
		return syscall.EDESTADDRREQ
	default:
		return syscall.EINVAL
	}
	return nil
}

// admit accepts connections until the socket is closed. No failure ends it, since only the listener knows whether one
// is final. The script is spared those that are temporary, unless they last.
func (s *proxySocket) admit() {
	var pause time.Duration
	for s.ctx.Err() == nil {
		conn, err := s.listener.accept()
		if err == nil {
			pause = 0
			s.offer(arrival{conn: conn})
			continue
		}
		pause = min(max(2*pause, oscall.RetryInterval), longestAcceptPause)
		if pause == longestAcceptPause || !isTemporary(err) {
			s.offer(arrival{err: acceptFailure(err)})
		}
		select {
		case <-time.After(pause):
		case <-s.ctx.Done():
		}
	}
	for len(s.arrivals) > 0 {
		(<-s.arrivals).discard()
	}
}

func (s *proxySocket) offer(a arrival) {
	select {
	case s.arrivals <- a:
		s.Announce()
	case <-s.ctx.Done():
		a.discard()
	}
}

func acceptFailure(err error) error {
	return oscall.Guard(func() error {
		if errors.Is(err, net.ErrClosed) {
			return oscall.Fail(err, syscall.EINVAL) // as for a socket that does not listen
		}
		return oscall.Fail(err, syscall.EIO)
	})
}

func (s *proxySocket) accept(t *ceval.Thread, deadline time.Time) (descriptor.File, unix.Sockaddr, error) {
	if s.currentPhase() != listening {
		return nil, nil, syscall.EINVAL
	}
	var next arrival
	for next == (arrival{}) {
		if err := s.await(t, deadline, syscall.EAGAIN, func() bool { return len(s.arrivals) > 0 }); err != nil {
			return nil, nil, err
		}
		if err := s.stack.fds.AwaitRoom(t); err != nil {
			return nil, nil, err
		}
		select {
		case next = <-s.arrivals:
			s.Announce()
		default: // another thread has taken it
		}
	}
	if next.err != nil {
		return nil, nil, next.err
	}
	accepted, err := newProxySocket(s.stack, s.family)
	if err != nil {
		s.work(next.discard)
		return nil, nil, err
	}
	accepted.attach(next.conn)
	return accepted, Sockaddr(s.family, accepted.peer), nil
}
