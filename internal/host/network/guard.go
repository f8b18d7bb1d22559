package network

import (
	"net"
	"net/netip"

	"github.com/subpy/subpy/internal/host/oscall"
)

// A guardedConn is a connection of the embedding program, whose panics become errors.
type guardedConn struct {
	conn        net.Conn
	local, peer netip.AddrPort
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

func (c *guardedConn) Read(p []byte) (int, error)  { return oscall.GuardTransfer(c.conn.Read, p) }
func (c *guardedConn) Write(p []byte) (int, error) { return oscall.GuardTransfer(c.conn.Write, p) }
func (c *guardedConn) Close() error                { return oscall.Guard(c.conn.Close) }

// closeWrite ends the outbound half, if the connection can.
func (c *guardedConn) closeWrite() {
	if half, ok := c.conn.(interface{ CloseWrite() error }); ok {
		_ = oscall.Guard(half.CloseWrite)
	}
}
