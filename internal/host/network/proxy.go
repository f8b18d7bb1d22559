package network

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/oscall"
)

// maxProxyOptions bounds the options that one proxySocket remembers.
const maxProxyOptions = 64

type proxyState uint8

const (
	idle proxyState = iota
	connecting
	connected
	binding
	bound
	listening
)

// A proxySocket is a TCP socket that stands on the embedding program's Dial and Listen.
//
// The script holds one end of a real socket pair, and a link joins the other to the net.Conn.
// So the kernel supplies buffering, readiness, peeking and shutdown, and a child process can inherit it.
type proxySocket struct {
	descriptor.OSFile
	far    *os.File
	stack  *Stack
	family int
	ctx    context.Context // done once the socket is closed
	cancel context.CancelFunc
	busy   sync.WaitGroup // the goroutines that call the embedding program for it

	mu          sync.Mutex
	phase       proxyState
	failure     error // of the last connect or bind, until it is reported
	local, peer netip.AddrPort
	options     map[[2]int]uint32

	// Each of these is set on entering a phase that the socket never leaves.
	link     *link
	listener *guardedListener
	unbound  oscall.Latch // set once the listener is closed
	arrivals chan arrival
}

func newProxySocket(st *Stack, family int) (*proxySocket, error) {
	fds, err := socketPair(unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	_ = unix.SetNonblock(fds[1], true) // so that closing it ends a Read
	s := &proxySocket{OSFile: descriptor.OSFile{FD: fds[0]}, far: os.NewFile(uintptr(fds[1]), "socket"), stack: st, family: family}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	return s, nil
}

// work calls the embedding program on another goroutine. A closed socket counts as open until that is done.
func (s *proxySocket) work(job func(), ends ...io.Closer) {
	s.busy.Add(1)
	s.stack.fds.Relay(func() {
		defer s.busy.Done()
		job()
	}, ends...)
}

// settle ends the phase of connecting or binding. It calls record with mu held.
func (s *proxySocket) settle(next proxyState, failure error, record func()) {
	s.mu.Lock()
	s.phase, s.failure = next, failure
	record()
	s.mu.Unlock()
	s.Announce()
}

// attach joins the socket to conn. The caller holds mu, or is the only one to know s.
func (s *proxySocket) attach(conn *guardedConn) {
	l := newLink(conn, s.far, s.stack)
	s.phase, s.link, s.local = connected, l, conn.local
	if ip := conn.peer.Addr(); ip.IsValid() && (s.family == unix.AF_INET6 || ip.Unmap().Is4()) || !s.peer.IsValid() {
		s.peer = conn.peer // otherwise the address that was dialled says more
	}
	if s.ctx.Err() != nil {
		l.release()
	}
	remove := s.stack.fds.AddSender(l)
	s.work(func() {
		defer remove()
		l.run()
	}, s.far, conn)
}

// await waits for ready as the socket's mode says, and returns otherwise if that is not at all.
func (s *proxySocket) await(t *ceval.Thread, deadline time.Time, otherwise error, ready func() bool) error {
	if !s.Nonblocking.Load() || !deadline.IsZero() {
		return s.Waiters.Wait(t, ceval.Wait{What: "io", Deadline: deadline}, ready)
	}
	if ready() {
		return nil
	}
	return otherwise
}

func (s *proxySocket) connect(t *ceval.Thread, addr unix.Sockaddr, deadline time.Time) error {
	err := s.startDial(t.CallerContext(), addr)
	if err == nil {
		err = s.await(t, deadline, syscall.EINPROGRESS, func() bool { return s.currentPhase() != connecting })
	}
	if err != nil {
		return err
	}
	return s.takeFailure()
}

// startDial dials with the values of ctx. Closing the socket cancels a dial in progress. A connection may depend on
// the dial's context, so that then lasts as long as the connection does.
func (s *proxySocket) startDial(ctx context.Context, addr unix.Sockaddr) error {
	dial := s.stack.config.Dial
	address, err := s.address(addr)
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case err != nil:
		return err
	case dial == nil:
		return syscall.EACCES
	case s.phase == connecting:
		return syscall.EALREADY
	case s.phase == connected:
		return syscall.EISCONN
	case s.phase != idle:
		return syscall.EINVAL
	case s.failure != nil: // a script may learn how it went by connecting again
		err, s.failure = s.failure, nil
		return err
	}
	s.phase = connecting
	s.peer, _ = AddrPort(addr)
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	detach := context.AfterFunc(s.ctx, cancel)
	s.work(func() {
		conn, err := guardConn(func() (net.Conn, error) { return dial(ctx, "tcp", address) })
		if detach(); err != nil {
			cancel()
			s.settle(idle, refusal(err), func() {})
			return
		}
		conn.afterClose = cancel
		s.settle(connected, nil, func() { s.attach(conn) })
	})
	return nil
}

// IsTransparent implements [descriptor.Proxy].
func (s *proxySocket) IsTransparent() bool { return s.currentPhase() == connected }

func (s *proxySocket) currentPhase() proxyState {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.phase
}

func (s *proxySocket) takeFailure() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err, s.failure = s.failure, nil
	return err
}

// takePending returns the failure that SO_ERROR stands for.
func (s *proxySocket) takePending() error {
	if s.currentPhase() == connected {
		return s.link.takeFailure(&s.link.forWriter, nil)
	}
	return s.takeFailure()
}

func (s *proxySocket) localAddr() (unix.Sockaddr, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Sockaddr(s.family, s.local), nil
}

func (s *proxySocket) peerAddr() (unix.Sockaddr, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.phase != connected {
		return nil, syscall.ENOTCONN
	}
	return Sockaddr(s.family, s.peer), nil
}

func (s *proxySocket) option(level, name int, value []byte) (int, error) {
	var result uint32
	switch key := [2]int{level, name}; key {
	case [2]int{unix.SOL_SOCKET, unix.SO_TYPE}:
		result = unix.SOCK_STREAM
	case [2]int{unix.SOL_SOCKET, unix.SO_ERROR}:
		number, _ := errors.AsType[syscall.Errno](s.takePending())
		result = uint32(number)
	case [2]int{unix.SOL_SOCKET, unix.SO_ACCEPTCONN}:
		if s.currentPhase() == listening {
			result = 1
		}
	default:
		s.mu.Lock()
		result = s.options[key]
		s.mu.Unlock()
	}
	return copy(value, binary.NativeEndian.AppendUint32(nil, result)), nil
}

// setOption only remembers an option: tuning the connection is up to Dial and Listen.
func (s *proxySocket) setOption(level, name int, value []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(value) < 4 || len(s.options) >= maxProxyOptions {
		return syscall.EINVAL
	}
	if s.options == nil {
		s.options = map[[2]int]uint32{}
	}
	s.options[[2]int{level, name}] = binary.NativeEndian.Uint32(value)
	return nil
}

func (s *proxySocket) stream() (*descriptor.OSFile, error) {
	if s.currentPhase() != connected {
		return nil, syscall.ENOTCONN
	}
	return &s.OSFile, nil
}

func (s *proxySocket) shutdown(how int) error {
	f, err := s.stream()
	if err != nil {
		return err
	}
	if how == unix.SHUT_WR && !s.link.conn.canCloseWrite() {
		return syscall.EOPNOTSUPP // the peer would wait for the end for ever
	}
	return f.Control(func(fd int) error { return unix.Shutdown(fd, how) })
}

func (s *proxySocket) endOfStream() error { return s.link.takeFailure(&s.link.forReader, nil) }

func (s *proxySocket) sendFailure(err error) error {
	if err == syscall.EPIPE {
		return s.link.takeFailure(&s.link.forWriter, err)
	}
	return err
}

func (s *proxySocket) Read(t *ceval.Thread, p []byte) (int, error) {
	f, err := s.stream()
	if err != nil {
		return 0, err
	}
	n, err := f.Read(t, p)
	if n == 0 && err == nil && len(p) > 0 {
		err = s.endOfStream()
	}
	return n, err
}

func (s *proxySocket) Write(t *ceval.Thread, p []byte) (int, error) {
	f, err := s.stream()
	if err != nil {
		return 0, err
	}
	n, err := f.Write(t, p)
	return n, s.sendFailure(err)
}

func (s *proxySocket) Poll(events int16) int16 {
	switch s.currentPhase() {
	case connected:
		return s.OSFile.Poll(events)
	case idle, bound:
		return events&unix.POLLOUT | unix.POLLHUP
	case listening:
		if len(s.arrivals) > 0 {
			return events & unix.POLLIN
		}
	}
	return 0
}

func (s *proxySocket) Close() error {
	s.mu.Lock()
	s.cancel()
	if s.link != nil {
		s.link.release() // it has data to deliver first
	} else {
		_ = s.far.Close()
	}
	unbound := s.unbound
	s.mu.Unlock()
	end := s.stack.fds.Linger()
	s.stack.fds.Relay(func() {
		s.busy.Wait()
		end()
	})
	if unbound != nil { // the script may want the port again at once
		unbound.Await(descriptor.LingerGrace)
	}
	return s.OSFile.Close()
}

func (s *proxySocket) address(addr unix.Sockaddr) (string, error) {
	if ap, ok := AddrPort(addr); ok {
		if name, ok := s.stack.aliases.nameOf(ap.Addr()); ok {
			return net.JoinHostPort(name, strconv.Itoa(int(ap.Port()))), nil
		}
		return ap.String(), nil
	}
	return "", syscall.EAFNOSUPPORT
}
