package network

import (
	"errors"
	"net"
	"net/netip"
	"sync"
	"syscall"

	"github.com/subpy/subpy/internal/host/oscall"
)

// A guardedConn is a connection of the embedding program, whose panics become errors. It is closed only once.
type guardedConn struct {
	conn        net.Conn
	local, peer netip.AddrPort
	closing     sync.Once
	afterClose  func() // may be nil
}

// guardConn calls a Dial or an Accept.
func guardConn(open func() (net.Conn, error)) (*guardedConn, error) {
	var c guardedConn
	err := oscall.Guard(func() error {
		conn, err := open()
		if err == nil {
			c.conn = conn
			c.local, c.peer = addrPort(conn.LocalAddr()), addrPort(conn.RemoteAddr())
		}
		return err
	})
	if err != nil && c.conn != nil {
		_ = c.Close()
	}
	return &c, err
}

func (c *guardedConn) Read(p []byte) (int, error) { return oscall.GuardTransfer(c.conn.Read, p) }

func (c *guardedConn) Close() (err error) {
	c.closing.Do(func() {
		if err = oscall.Guard(c.conn.Close); c.afterClose != nil {
			c.afterClose()
		}
	})
	return err
}

type halfCloser interface{ CloseWrite() error }

func (c *guardedConn) canCloseWrite() bool {
	_, ok := c.conn.(halfCloser)
	return ok
}

func (c *guardedConn) closeWrite() error { return oscall.Guard(c.conn.(halfCloser).CloseWrite) }

// A guardedListener is to a listener what a guardedConn is to a connection.
type guardedListener struct {
	listener net.Listener
	local    netip.AddrPort
}

// guardListener calls a Listen.
func guardListener(open func() (net.Listener, error)) (*guardedListener, error) {
	var l guardedListener
	err := oscall.Guard(func() error {
		listener, err := open()
		if err == nil {
			l.listener = listener
			l.local = addrPort(listener.Addr())
		}
		return err
	})
	if err != nil && l.listener != nil {
		l.close()
	}
	return &l, err
}

func (l *guardedListener) accept() (*guardedConn, error) { return guardConn(l.listener.Accept) }

// close has nobody to report a failure to.
func (l *guardedListener) close() { _ = oscall.Guard(l.listener.Close) }

// refusal is the failure of a Dial or Listen. An error that says nothing else is taken to mean "not allowed".
func refusal(err error) error {
	return oscall.Guard(func() error {
		if _, ok := errors.AsType[*net.DNSError](err); ok {
			return oscall.Fail(err, syscall.EHOSTUNREACH)
		}
		return oscall.Fail(err, syscall.EACCES)
	})
}

// isTemporary reports whether a failed Accept is worth repeating, by the test that net/http uses.
func isTemporary(err error) (temporary bool) {
	_ = oscall.Guard(func() error {
		e, ok := errors.AsType[interface {
			error
			Temporary() bool
		}](err)
		temporary = ok && e.Temporary()
		return nil
	})
	return temporary
}
