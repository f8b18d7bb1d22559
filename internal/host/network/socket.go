package network

import (
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/oscall"
)

// A socket is a file that may be the kernel's own, or stand on [Config.Dial] and [Config.Listen].
// A deadline makes a non-blocking socket wait until then, and fail with [ceval.ErrTimeout].
type socket interface {
	bind(t *ceval.Thread, addr unix.Sockaddr) error
	listen(t *ceval.Thread, backlog int) error
	accept(t *ceval.Thread, deadline time.Time) (descriptor.File, unix.Sockaddr, error)
	connect(t *ceval.Thread, addr unix.Sockaddr, deadline time.Time) error
	localAddr() (unix.Sockaddr, error)
	peerAddr() (unix.Sockaddr, error)
	option(level, name int, value []byte) (int, error)
	setOption(level, name int, value []byte) error
	// stream returns the real socket that carries the data.
	stream() (*descriptor.OSFile, error)
	shutdown(how int) error
	// endOfStream returns the failure, if any, that made a read of the stream give nothing.
	endOfStream() error
	// sendFailure returns the failure behind the error of a write to the stream.
	sendFailure(err error) error
}

func withSocket[T any](st *Stack, fd int, call func(socket) (T, error)) (T, error) {
	return descriptor.With(st.fds, fd, func(f descriptor.File) (none T, err error) {
		switch f := f.(type) {
		case *proxySocket:
			return call(f)
		case *descriptor.OSFile:
			if f.Kind() == syscall.S_IFSOCK {
				return call(realSocket{f, st})
			}
		}
		return none, syscall.ENOTSOCK
	})
}

func (st *Stack) useSocket(fd int, call func(socket) error) error {
	_, err := withSocket(st, fd, func(s socket) (struct{}, error) { return struct{}{}, call(s) })
	return err
}

// Socket makes a blocking socket that is not inheritable.
func (st *Stack) Socket(t *ceval.Thread, family, kind, protocol int) (int, error) {
	var f descriptor.File
	var err error
	switch {
	case st.config.Direct:
		var fd int
		fd, err = newSocket(family, kind, protocol)
		f = &descriptor.OSFile{FD: fd}
	case st.config.Dial == nil && st.config.Listen == nil,
		family != unix.AF_INET && family != unix.AF_INET6,
		kind != unix.SOCK_STREAM,
		protocol != 0 && protocol != unix.IPPROTO_TCP:
		err = syscall.EACCES
	default:
		if err = st.fds.AwaitRoom(t); err == nil {
			f, err = newProxySocket(st, family)
		}
	}
	if err != nil {
		return -1, err
	}
	return st.fds.Add(f)
}

// SocketPair makes two connected sockets. It needs no right, since they reach only each other.
func (st *Stack) SocketPair(family, kind, protocol int) (int, int, error) {
	if family != unix.AF_UNIX {
		return -1, -1, syscall.EOPNOTSUPP
	}
	fds, err := socketPair(kind, protocol)
	if err != nil {
		return -1, -1, err
	}
	return st.fds.AddPair(&descriptor.OSFile{FD: fds[0]}, &descriptor.OSFile{FD: fds[1]})
}

// Bind gives a socket its address.
func (st *Stack) Bind(t *ceval.Thread, fd int, addr unix.Sockaddr) error {
	return st.useSocket(fd, func(s socket) error { return s.bind(t, addr) })
}

// Listen makes a socket take connections.
func (st *Stack) Listen(t *ceval.Thread, fd, backlog int) error {
	return st.useSocket(fd, func(s socket) error { return s.listen(t, backlog) })
}

// Accept returns the next connection, as a blocking socket, and its peer.
func (st *Stack) Accept(t *ceval.Thread, fd int, deadline time.Time) (conn int, peer unix.Sockaddr, err error) {
	conn, err = withSocket(st, fd, func(s socket) (int, error) {
		if st.fds.Full() {
			return -1, syscall.EMFILE // before a connection is lost
		}
		f, addr, err := s.accept(t, deadline)
		if err != nil {
			return -1, err
		}
		peer = addr
		return st.fds.Add(f)
	})
	return conn, peer, err
}

// Connect connects a socket.
func (st *Stack) Connect(t *ceval.Thread, fd int, addr unix.Sockaddr, deadline time.Time) error {
	return st.useSocket(fd, func(s socket) error { return s.connect(t, addr, deadline) })
}

// LocalAddr returns a socket's own address.
func (st *Stack) LocalAddr(fd int) (unix.Sockaddr, error) {
	return withSocket(st, fd, socket.localAddr)
}

// PeerAddr returns the address that a socket is connected to.
func (st *Stack) PeerAddr(fd int) (unix.Sockaddr, error) { return withSocket(st, fd, socket.peerAddr) }

// SocketOption reads an option into value, and returns its length.
func (st *Stack) SocketOption(fd, level, name int, value []byte) (int, error) {
	return withSocket(st, fd, func(s socket) (int, error) { return s.option(level, name, value) })
}

// TakeFailure returns, and forgets, the error of the embedding program's that SO_ERROR would give as a number.
func (st *Stack) TakeFailure(fd int) (failure error) {
	_ = st.useSocket(fd, func(s socket) error { // what is no socket has none
		if s, ok := s.(*proxySocket); ok {
			failure = s.takePending()
		}
		return nil
	})
	return failure
}

// SetSocketOption sets an option.
func (st *Stack) SetSocketOption(fd, level, name int, value []byte) error {
	return st.useSocket(fd, func(s socket) error { return s.setOption(level, name, value) })
}

// Shutdown ends one or both directions of a connection.
func (st *Stack) Shutdown(fd, how int) error {
	return st.useSocket(fd, func(s socket) error { return s.shutdown(how) })
}

// realSocket is a socket of the kernel's. Without [Config.Direct] it is half of a pair, or was
// lent as a standard stream, and may not be pointed at anything else.
type realSocket struct {
	*descriptor.OSFile
	stack *Stack
}

// reach returns addr as the kernel must be given it, if the interpreter may use it.
func (st *Stack) reach(addr unix.Sockaddr) (unix.Sockaddr, error) {
	if !st.config.Direct {
		return nil, syscall.EACCES
	}
	local, ok := addr.(*unix.SockaddrUnix)
	if !ok || local.Name == "" || strings.HasPrefix(local.Name, "\x00") {
		return addr, nil
	}
	name, err := st.files.RealPath(local.Name)
	return &unix.SockaddrUnix{Name: name}, err
}

func (s realSocket) stream() (*descriptor.OSFile, error) { return s.OSFile, nil }
func (realSocket) endOfStream() error                    { return nil }
func (realSocket) sendFailure(err error) error           { return err }

func (s realSocket) shutdown(how int) error {
	return s.Control(func(fd int) error { return unix.Shutdown(fd, how) })
}

func (s realSocket) bind(_ *ceval.Thread, addr unix.Sockaddr) error {
	addr, err := s.stack.reach(addr)
	if err != nil {
		return err
	}
	return s.Control(func(fd int) error { return unix.Bind(fd, addr) })
}

func (s realSocket) listen(_ *ceval.Thread, backlog int) error {
	if !s.stack.config.Direct {
		return syscall.EACCES
	}
	return s.Control(func(fd int) error { return unix.Listen(fd, backlog) })
}

func (s realSocket) accept(t *ceval.Thread, deadline time.Time) (descriptor.File, unix.Sockaddr, error) {
	var peer unix.Sockaddr
	conn, err := s.WhenReady(t, unix.POLLIN, deadline, func(fd int) (conn int, err error) {
		conn, peer, err = acceptSocket(fd)
		return conn, err
	})
	return &descriptor.OSFile{FD: conn}, peer, err
}

func (s realSocket) connect(t *ceval.Thread, addr unix.Sockaddr, deadline time.Time) error {
	addr, err := s.stack.reach(addr)
	if err != nil {
		return err
	}
	blocking := !s.Nonblocking.Load()
	start := func(fd int) error {
		if blocking && unix.SetNonblock(fd, true) == nil {
			defer unix.SetNonblock(fd, false) //nolint:errcheck // It has just worked the other way.
		}
		return unix.Connect(fd, addr)
	}
	// A local listener with a full backlog gives no event to wait for.
	for err = s.Control(start); err == syscall.EAGAIN && blocking; err = s.Control(start) {
		if err := t.Sleep(oscall.RetryInterval); err != nil {
			return err
		}
	}
	if err != syscall.EINPROGRESS || !blocking && deadline.IsZero() {
		return err
	}
	connected := func() bool { return s.Poll(unix.POLLOUT) != 0 }
	if err := s.Waiters.Wait(t, ceval.Wait{What: "connect", Deadline: deadline}, connected); err != nil {
		return err
	}
	result, err := s.Call(func(fd int) (int, error) { return unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_ERROR) })
	if result != 0 {
		return syscall.Errno(result)
	}
	return err
}

func (s realSocket) localAddr() (unix.Sockaddr, error) { return s.addr(unix.Getsockname) }
func (s realSocket) peerAddr() (unix.Sockaddr, error)  { return s.addr(unix.Getpeername) }

func (s realSocket) addr(get func(int) (unix.Sockaddr, error)) (addr unix.Sockaddr, err error) {
	err = s.Control(func(fd int) (err error) {
		addr, err = get(fd)
		return err
	})
	return addr, err
}

func (s realSocket) option(level, name int, value []byte) (int, error) {
	if !s.stack.config.Direct && !isPlainOption(level, name) {
		return 0, syscall.ENOPROTOOPT
	}
	// Package unix wraps getsockopt only for particular types.
	return s.Call(func(fd int) (int, error) {
		size := uint32(len(value))
		_, _, number := syscall.Syscall6(syscall.SYS_GETSOCKOPT, uintptr(fd), uintptr(level), uintptr(name),
			uintptr(unsafe.Pointer(unsafe.SliceData(value))), uintptr(unsafe.Pointer(&size)), 0)
		if number != 0 {
			return 0, number
		}
		return min(int(size), len(value)), nil
	})
}

func (s realSocket) setOption(level, name int, value []byte) error {
	if !s.stack.config.Direct && !isPlainOption(level, name) {
		return syscall.ENOPROTOOPT
	}
	return s.Control(func(fd int) error { return unix.SetsockoptString(fd, level, name, string(value)) })
}

// isPlainOption reports whether an option is safe for any script. Some others hold
// pointers or real descriptors.
func isPlainOption(level, name int) bool {
	switch name {
	case unix.SO_TYPE, unix.SO_ERROR, unix.SO_SNDBUF, unix.SO_RCVBUF, unix.SO_REUSEADDR, unix.SO_KEEPALIVE, unix.SO_ACCEPTCONN:
		return level == unix.SOL_SOCKET
	}
	return false
}
