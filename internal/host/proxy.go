package host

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
	osFile
	far    *os.File
	host   *Host
	family int
	ctx    context.Context // done once the socket is closed
	cancel context.CancelFunc

	mu          sync.Mutex
	phase       proxyState
	failure     error // of the last connect, until it is reported
	local, peer netip.AddrPort
	listener    net.Listener
	arrivals    chan net.Conn
	options     map[[2]int]uint32
}

func newProxySocket(h *Host, family int) (*proxySocket, error) {
	fds, err := socketPair(unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	_ = unix.SetNonblock(fds[1], true) // so that closing it ends a Read
	s := &proxySocket{osFile: osFile{fd: fds[0]}, far: os.NewFile(uintptr(fds[1]), "socket"), host: h, family: family}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	return s, nil
}

// attach relays between the socket and conn. The caller holds mu, or is the only one to know s.
func (s *proxySocket) attach(conn net.Conn) {
	s.phase, s.local, s.peer = connected, addrPort(conn.LocalAddr()), addrPort(conn.RemoteAddr())
	s.host.files.relays.start(func() {
		var inbound sync.WaitGroup
		inbound.Go(func() {
			_, _ = io.Copy(s.far, conn) // the script sees any failure as the end of the stream
			shutdown(s.far, unix.SHUT_WR)
		})
		_, _ = io.Copy(conn, s.far)
		shutdown(s.far, unix.SHUT_RD)
		if half, ok := conn.(interface{ CloseWrite() error }); ok {
			_ = half.CloseWrite()
		}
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
	listen := s.host.network.Listen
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
	t.Blocking(func() { listener, err = listen(ctx, "tcp", address) })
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

// refusal is errno for Dial and Listen, whose own errors are taken to mean "not allowed".
func refusal(err error) error {
	if number := errno(err); number != syscall.EIO {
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
	listener, arrivals := s.listener, make(chan net.Conn, 1)
	s.phase, s.arrivals = listening, arrivals
	s.host.files.relays.start(func() {
		defer func() {
			<-s.ctx.Done()
			for len(arrivals) > 0 {
				_ = (<-arrivals).Close()
			}
		}()
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			select {
			case arrivals <- conn:
				s.waiters.WakeAll()
			case <-s.ctx.Done():
				_ = conn.Close()
				return
			}
		}
	})
	return nil
}

func (s *proxySocket) accept(t *ceval.Thread, deadline time.Time) (file, unix.Sockaddr, error) {
	s.mu.Lock()
	arrivals := s.arrivals
	s.mu.Unlock()
	if arrivals == nil {
		return nil, nil, syscall.EINVAL
	}
	var conn net.Conn
	if err := s.await(t, deadline, syscall.EAGAIN, func() bool {
		select {
		case conn = <-arrivals:
		default:
		}
		return conn != nil
	}); err != nil {
		return nil, nil, err
	}
	accepted, err := newProxySocket(s.host, s.family)
	if err != nil {
		_ = conn.Close()
		return nil, nil, err
	}
	accepted.attach(conn)
	return accepted, Sockaddr(s.family, accepted.peer), nil
}

// await waits for ready as the socket's mode says, and returns otherwise if that is not at all.
func (s *proxySocket) await(t *ceval.Thread, deadline time.Time, otherwise error, ready func() bool) error {
	if !s.nonblocking.Load() || !deadline.IsZero() {
		return s.waiters.Wait(t, ceval.Wait{What: "io", Deadline: deadline}, ready)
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
	dial := s.host.network.Dial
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
	s.host.files.relays.start(func() {
		conn, err := dial(ctx, "tcp", address)
		defer s.waiters.WakeAll()
		s.mu.Lock()
		defer s.mu.Unlock()
		if err != nil {
			s.phase, s.failure = idle, refusal(err)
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

func (s *proxySocket) stream() (*osFile, error) {
	if s.currentPhase() != connected {
		return nil, syscall.ENOTCONN
	}
	return &s.osFile, nil
}

func (s *proxySocket) read(t *ceval.Thread, p []byte) (int, error) {
	f, err := s.stream()
	if err != nil {
		return 0, err
	}
	return f.read(t, p)
}

func (s *proxySocket) write(t *ceval.Thread, p []byte) (int, error) {
	f, err := s.stream()
	if err != nil {
		return 0, err
	}
	return f.write(t, p)
}

func (s *proxySocket) poll(events int16) int16 {
	switch s.currentPhase() {
	case connected:
		return s.osFile.poll(events)
	case idle:
		return events&unix.POLLOUT | unix.POLLHUP
	case listening:
		if len(s.arrivals) > 0 {
			return events & unix.POLLIN
		}
	}
	return 0
}

func (s *proxySocket) close() error {
	s.cancel()
	s.mu.Lock()
	if s.listener != nil {
		_ = s.listener.Close()
	}
	if s.phase != connected { // otherwise the relay has data to deliver first
		_ = s.far.Close()
	}
	s.mu.Unlock()
	return s.osFile.close()
}

func (s *proxySocket) address(addr unix.Sockaddr) (string, error) {
	if ap, ok := AddrPort(addr); ok {
		if name, ok := s.host.files.aliases.nameOf(ap.Addr()); ok {
			return net.JoinHostPort(name, strconv.Itoa(int(ap.Port()))), nil
		}
		return ap.String(), nil
	}
	return "", syscall.EAFNOSUPPORT
}

// addrPort returns the zero value for an address that is not IP, such as that of a net.Pipe.
func addrPort(addr net.Addr) netip.AddrPort {
	if addr == nil {
		return netip.AddrPort{}
	}
	ap, _ := netip.ParseAddrPort(addr.String())
	return ap
}

// AddrPort returns the address and port of an IP socket address.
func AddrPort(addr unix.Sockaddr) (netip.AddrPort, bool) {
	switch addr := addr.(type) {
	case *unix.SockaddrInet4:
		return netip.AddrPortFrom(netip.AddrFrom4(addr.Addr), uint16(addr.Port)), true
	case *unix.SockaddrInet6:
		return netip.AddrPortFrom(netip.AddrFrom16(addr.Addr), uint16(addr.Port)), true
	}
	return netip.AddrPort{}, false
}

// Sockaddr returns ap as an address of an IP family. One that the family cannot hold becomes all zeros.
func Sockaddr(family int, ap netip.AddrPort) unix.Sockaddr {
	if family == unix.AF_INET6 {
		return &unix.SockaddrInet6{Addr: ap.Addr().As16(), Port: int(ap.Port())}
	}
	addr := &unix.SockaddrInet4{Port: int(ap.Port())}
	if ip := ap.Addr().Unmap(); ip.Is4() {
		addr.Addr = ip.As4()
	}
	return addr
}
