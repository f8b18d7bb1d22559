package network

import (
	"context"
	"encoding/binary"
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
	listening
)

// A proxySocket is a TCP socket that stands on the embedding program's Dial and Listen.
//
// The script holds one end of a real socket pair, and a relay joins the other to the net.Conn.
// So the kernel supplies buffering, readiness, peeking and shutdown, and a child process can inherit it.
type proxySocket struct {
	descriptor.OSFile
	far    *os.File
	stack  *Stack
	family int
	ctx    context.Context // done once the socket is closed
	cancel context.CancelFunc

	mu          sync.Mutex
	phase       proxyState
	failure     error // of the last connect, until it is reported
	local, peer netip.AddrPort
	listener    net.Listener
	arrivals    chan *guardedConn
	options     map[[2]int]uint32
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

// attach relays between the socket and conn. The caller holds mu, or is the only one to know s.
func (s *proxySocket) attach(conn *guardedConn) {
	s.phase, s.local, s.peer = connected, conn.local, conn.peer
	s.stack.fds.Relay(func() {
		var inbound sync.WaitGroup
		inbound.Go(func() {
			_, _ = io.Copy(s.far, conn) // the script sees any failure as the end of the stream
			shutdown(s.far, unix.SHUT_WR)
		})
		_, _ = io.Copy(conn, s.far)
		shutdown(s.far, unix.SHUT_RD)
		conn.closeWrite()
		<-s.ctx.Done()
		_ = conn.Close()
		inbound.Wait()
	}, conn, s.far)
}

func shutdown(f *os.File, how int) {
	if conn, err := f.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _ = unix.Shutdown(int(fd), how) })
	}
}

func (s *proxySocket) bind(t *ceval.Thread, addr unix.Sockaddr) error {
	listen := s.stack.config.Listen
	if listen == nil {
		return syscall.EACCES
	}
	address, err := s.address(addr)
	if err != nil {
		return err
	}
	// Listening starts here, since the script may ask for the port before it listens.
	var listener net.Listener
	ctx := t.Context()
	t.Blocking(func() {
		err = oscall.Guard(func() (err error) {
			listener, err = listen(ctx, "tcp", address)
			return err
		})
	})
	if err != nil {
		return refusal(err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.listener != nil || s.phase != idle {
		_ = listener.Close()
		return syscall.EINVAL
	}
	s.listener, s.local = listener, addrPort(listener.Addr())
	return nil
}

// refusal is [oscall.Errno] for Dial and Listen, whose own errors are taken to mean "not allowed".
func refusal(err error) error {
	if number := oscall.Errno(err); number != syscall.EIO {
		return number
	}
	return syscall.EACCES
}

func (s *proxySocket) listen(*ceval.Thread, int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.phase == listening:
		return nil
	case s.listener == nil:
		return syscall.EDESTADDRREQ
	}
	listener, arrivals := s.listener, make(chan *guardedConn, 1)
	s.phase, s.arrivals = listening, arrivals
	s.stack.fds.Relay(func() {
		defer func() {
			<-s.ctx.Done()
			for len(arrivals) > 0 {
				_ = (<-arrivals).Close()
			}
		}()
		for {
			conn, err := guardConn(listener.Accept)
			if err != nil {
				return
			}
			select {
			case arrivals <- conn:
				s.Waiters.WakeAll()
			case <-s.ctx.Done():
				_ = conn.Close()
				return
			}
		}
	})
	return nil
}

func (s *proxySocket) accept(t *ceval.Thread, deadline time.Time) (descriptor.File, unix.Sockaddr, error) {
	s.mu.Lock()
	arrivals := s.arrivals
	s.mu.Unlock()
	if arrivals == nil {
		return nil, nil, syscall.EINVAL
	}
	var conn *guardedConn
	if err := s.await(t, deadline, syscall.EAGAIN, func() bool {
		select {
		case conn = <-arrivals:
		default:
		}
		return conn != nil
	}); err != nil {
		return nil, nil, err
	}
	accepted, err := newProxySocket(s.stack, s.family)
	if err != nil {
		_ = conn.Close()
		return nil, nil, err
	}
	accepted.attach(conn)
	return accepted, Sockaddr(s.family, accepted.peer), nil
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
	address, err := s.address(addr)
	if err == nil {
		err = s.startDial(t.Context(), address)
	}
	if err == nil {
		err = s.await(t, deadline, syscall.EINPROGRESS, func() bool { return s.currentPhase() != connecting })
	}
	if err != nil {
		return err
	}
	return s.takeFailure()
}

// startDial dials with the values of ctx, for as long as the socket is open.
func (s *proxySocket) startDial(ctx context.Context, address string) error {
	dial := s.stack.config.Dial
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case dial == nil:
		return syscall.EACCES
	case s.phase == connecting:
		return syscall.EALREADY
	case s.phase == connected:
		return syscall.EISCONN
	case s.listener != nil:
		return syscall.EINVAL
	}
	s.phase = connecting
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(s.ctx, cancel)
	s.stack.fds.Relay(func() {
		conn, err := guardConn(func() (net.Conn, error) { return dial(ctx, "tcp", address) })
		if err != nil {
			err = oscall.Guard(func() error { return refusal(err) }) // which calls the methods of Dial's error
		}
		defer s.Waiters.WakeAll()
		s.mu.Lock()
		defer s.mu.Unlock()
		if err != nil {
			s.phase, s.failure = idle, err
			return
		}
		s.attach(conn)
	})
	return nil
}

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
		number, _ := s.takeFailure().(syscall.Errno)
		result = uint32(number)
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

func (s *proxySocket) Read(t *ceval.Thread, p []byte) (int, error) {
	f, err := s.stream()
	if err != nil {
		return 0, err
	}
	return f.Read(t, p)
}

func (s *proxySocket) Write(t *ceval.Thread, p []byte) (int, error) {
	f, err := s.stream()
	if err != nil {
		return 0, err
	}
	return f.Write(t, p)
}

func (s *proxySocket) Poll(events int16) int16 {
	switch s.currentPhase() {
	case connected:
		return s.OSFile.Poll(events)
	case idle:
		return events&unix.POLLOUT | unix.POLLHUP
	case listening:
		if len(s.arrivals) > 0 {
			return events & unix.POLLIN
		}
	}
	return 0
}

func (s *proxySocket) Close() error {
	s.cancel()
	s.mu.Lock()
	if s.listener != nil {
		_ = oscall.Guard(s.listener.Close)
	}
	if s.phase != connected { // otherwise the relay has data to deliver first
		_ = s.far.Close()
	}
	s.mu.Unlock()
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
