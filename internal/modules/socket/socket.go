package socket

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/oscall"
)

//py:type _socket.socket subclassable
//py:doc One end of a network connection.
type socket struct {
	object.Header
	fd       int   // -1 once closed
	family   int32 `py:"family"`
	kind     int32 `py:"type"`
	protocol int32 `py:"proto"`
	limit    timeout
}

//py:new socket(*args, **kwargs)
func newSocket(t *object.Thread, cls *object.Type, _ object.Args) *socket {
	s := object.New[socket](t, cls)
	s.fd = -1
	return s
}

//py:init socket(family=-1, type=-1, proto=-1, fileno=None)
func (s *socket) init(t *object.Thread, family, kind, protocol int32, fileno object.Value) error {
	if err := t.Audit("socket.__new__", s.Value(), object.Int(family), object.Int(kind), object.Int(protocol)); err != nil {
		return err
	}
	if !fileno.IsNone() {
		return s.wrap(t, fileno, family, kind, protocol)
	}
	family, kind, protocol = orDefault(family, unix.AF_INET), orDefault(kind, unix.SOCK_STREAM), orDefault(protocol, 0)
	fd, err := collector.NewDescriptor(t, func() (int, error) {
		return t.Interp.Host.Network.Socket(t.Sched, int(family), int(kind&^typeFlags), int(protocol))
	})
	if err != nil {
		return err
	}
	return s.adopt(t, fd, family, kind, protocol)
}

func orDefault(given, otherwise int32) int32 {
	if given == -1 {
		return otherwise
	}
	return given
}

// wrap takes over an open socket, and asks it for what the caller left out.
func (s *socket) wrap(t *object.Thread, fileno object.Value, family, kind, protocol int32) error {
	fd, err := t.ToInt(fileno)
	if err != nil {
		return err
	}
	if fd < 0 {
		return t.ValueErrorf("negative file descriptor")
	}
	addr, err := t.Interp.Host.Network.LocalAddr(fd)
	if err != nil && (family == -1 || err == syscall.EBADF || err == syscall.ENOTSOCK) {
		return t.OSError(err)
	}
	if kind == -1 {
		if kind, err = intOption(t, fd, unix.SOL_SOCKET, unix.SO_TYPE); err != nil {
			return err
		}
	}
	return s.adopt(t, fd, orDefault(family, familyOf(addr)), kind, orDefault(protocol, 0))
}

func (s *socket) adopt(t *object.Thread, fd int, family, kind, protocol int32) error {
	s.fd, s.family, s.kind, s.protocol, s.limit = fd, family, kind&^typeFlags, protocol, stateKey.Get(t).defaultTimeout
	if t.Track(s.Value()); s.hasOwnFinalizer() {
		t.Unwatch(s.Value())
		t.Watch(s.Value(), object.HoldsDescriptor)
	}
	if kind&nonblockingType != 0 {
		s.limit = timeout{isSet: true}
	}
	if s.limit.isSet {
		return s.setTimeout(t, s.limit)
	}
	return nil
}

// deadline is the zero time for a socket that always or never waits.
func (s *socket) deadline(t *object.Thread) time.Time {
	if s.limit.length == 0 {
		return time.Time{}
	}
	return t.Sched.Deadline(s.limit.length)
}

//py:method settimeout(timeout, /)
//py:doc Limit each operation to some seconds. None is no limit, and 0 makes the socket non-blocking.
func (s *socket) setTimeout(t *object.Thread, limit timeout) error {
	s.limit = limit
	return t.OSError(t.Interp.Host.Descriptors.SetBlocking(s.fd, !limit.isSet))
}

//py:getter timeout
//py:method gettimeout()
func (s *socket) getTimeout() object.Value { return s.limit.value() }

//py:method setblocking(flag, /)
//py:doc Act as settimeout(None) if flag is true, and otherwise as settimeout(0).
func (s *socket) setBlocking(t *object.Thread, blocking bool) error {
	return s.setTimeout(t, timeout{isSet: !blocking})
}

//py:method getblocking()
func (s *socket) getBlocking() bool { return !s.limit.isSet || s.limit.length > 0 }

//py:method fileno()
func (s *socket) fileno() int { return s.fd }

//py:method detach()
//py:doc Return the descriptor, and leave the socket closed without closing that.
func (s *socket) detach(t *object.Thread) int {
	fd := s.fd
	s.fd = -1
	if s.hasOwnFinalizer() {
		t.Untrack(s.Value())
	}
	return fd
}

// hasOwnFinalizer reports whether no subclass has replaced __del__.
func (s *socket) hasOwnFinalizer() bool {
	return s.Type().Lookup(names.__del__) == socketType.Lookup(names.__del__)
}

//py:method close()
func (s *socket) close(t *object.Thread) error {
	if s.fd < 0 {
		return nil
	}
	if err := t.Interp.Host.Descriptors.Close(s.detach(t)); err != syscall.ECONNRESET {
		return t.OSError(err)
	}
	return nil
}

//py:slot Finalize
func (s *socket) finalize(t *object.Thread) error {
	if s.fd < 0 {
		return nil
	}
	text, err := t.ReprText(s.Value())
	if err == nil {
		err = t.Warn(object.ResourceWarning, "unclosed %s", text)
	}
	_ = s.close(t) // nobody is left to care
	return err
}

//py:slot Repr
func (s *socket) repr() string {
	return fmt.Sprintf("<socket object, fd=%d, family=%d, type=%d, proto=%d>", s.fd, s.family, s.kind, s.protocol)
}

//py:method bind(address, /)
//py:doc Give the socket a local address.
func (s *socket) bind(t *object.Thread, address object.Value) error {
	addr, err := s.address(t, "bind", address)
	if err != nil {
		return err
	}
	return t.OSError(collector.RetryIfBusy(t, func() error { return t.Interp.Host.Network.Bind(t.Sched, s.fd, addr) }))
}

//py:method listen(backlog=128, /)
//py:doc Let the socket accept connections.
func (s *socket) listen(t *object.Thread, backlog int32) error {
	return t.OSError(collector.RetryIfBusy(t, func() error { return t.Interp.Host.Network.Listen(t.Sched, s.fd, int(max(backlog, 0))) }))
}

//py:method _accept()
func (s *socket) accept(t *object.Thread) (object.Value, error) {
	var peer unix.Sockaddr
	fd, err := collector.NewDescriptor(t, func() (fd int, err error) {
		fd, peer, err = t.Interp.Host.Network.Accept(t.Sched, s.fd, s.deadline(t))
		return fd, err
	})
	if err != nil {
		return object.Null, failure(t, err)
	}
	return t.Pack(object.Int(fd), addressValue(t, peer)), nil
}

//py:method connect(address, /)
//py:doc Connect the socket to a remote address.
func (s *socket) connect(t *object.Thread, address object.Value) error {
	addr, err := s.address(t, "connect", address)
	if err != nil {
		return err
	}
	err = t.Interp.Host.Network.Connect(t.Sched, s.fd, addr, s.deadline(t))
	if dialErr, ok := err.(*oscall.Failure); ok {
		if dnsErr, ok := errors.AsType[*net.DNSError](dialErr); ok { // the name was left to Dial
			return resolverErrorOf(dnsErr).raiseFrom(t, err)
		}
	}
	return failure(t, err)
}

//py:method connect_ex(address, /)
//py:doc Connect, but return an error number or 0 instead of raising.
func (s *socket) connectQuietly(t *object.Thread, address object.Value) (int, error) {
	addr, err := s.address(t, "connect", address)
	if err != nil {
		return 0, err
	}
	err = t.Interp.Host.Network.Connect(t.Sched, s.fd, addr, s.deadline(t))
	if errors.Is(err, ceval.ErrTimeout) {
		err = syscall.EAGAIN
	}
	if dialErr, ok := err.(*oscall.Failure); ok {
		t.NoteReportedError(dialErr)
		err = dialErr.Number
	}
	if number, ok := err.(syscall.Errno); ok {
		return int(number), nil
	}
	return 0, err
}

//py:method shutdown(flag, /)
//py:doc End reading (SHUT_RD), writing (SHUT_WR) or both (SHUT_RDWR).
func (s *socket) shutdown(t *object.Thread, how int32) error {
	return t.OSError(t.Interp.Host.Network.Shutdown(s.fd, int(how)))
}

//py:method getsockname()
func (s *socket) localAddress(t *object.Thread) (object.Value, error) {
	addr, err := t.Interp.Host.Network.LocalAddr(s.fd)
	return addressValue(t, addr), t.OSError(err)
}

//py:method getpeername()
func (s *socket) peerAddress(t *object.Thread) (object.Value, error) {
	addr, err := t.Interp.Host.Network.PeerAddr(s.fd)
	return addressValue(t, addr), t.OSError(err)
}

// maxOptionSize bounds the buffer for an option.
const maxOptionSize = 1024

//py:method getsockopt(level, option, buffersize=0, /)
//py:doc Return an option as an integer or, given a size, as bytes.
func (s *socket) option(t *object.Thread, level, name, size int32) (object.Value, error) {
	if size == 0 && level == unix.SOL_SOCKET && name == unix.SO_ERROR {
		pending := t.Interp.Host.Network.TakeFailure(s.fd)
		t.NoteReportedError(pending)
		if number, ok := errors.AsType[syscall.Errno](pending); ok {
			return object.Int(int(number)), nil
		}
	}
	if size == 0 {
		n, err := intOption(t, s.fd, int(level), int(name))
		return object.Int(n), err
	}
	if size < 0 || size > maxOptionSize {
		return object.Null, t.Errorf(object.OSError, "getsockopt buflen out of range")
	}
	value := make([]byte, size)
	n, err := t.Interp.Host.Network.SocketOption(s.fd, int(level), int(name), value)
	return t.AdoptBytes(value[:n]).Value(), t.OSError(err)
}

func intOption(t *object.Thread, fd, level, name int) (int32, error) {
	value := make([]byte, 4)
	_, err := t.Interp.Host.Network.SocketOption(fd, level, name, value)
	return int32(binary.NativeEndian.Uint32(value)), t.OSError(err)
}

//py:method setsockopt(level, option, value, /)
//py:doc Set an option to an integer or to bytes.
func (s *socket) setOption(t *object.Thread, level, name int32, v object.Value) (err error) {
	var value []byte
	if v.HasIndex() {
		var n int32
		n, err = t.ToInt32(v)
		value = binary.NativeEndian.AppendUint32(nil, uint32(n))
	} else {
		value, err = t.ToBytes(v)
	}
	if err != nil {
		return err
	}
	return t.OSError(t.Interp.Host.Network.SetSocketOption(s.fd, int(level), int(name), value))
}

func (s *socket) relinkMore(c *object.Copier) {
	if s.fd >= 0 {
		c.Refuse("an open socket")
	}
}
