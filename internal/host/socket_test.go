package host_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host"
)

const anyLoopbackPort = "127.0.0.1:0"

func sockaddr(address string) unix.Sockaddr {
	return host.Sockaddr(unix.AF_INET, netip.MustParseAddrPort(address))
}

// echoServer returns the address of a server that sends one client its own data.
func echoServer(t *testing.T) unix.Sockaddr {
	listener, err := net.Listen("tcp", anyLoopbackPort)
	check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			_, _ = io.Copy(conn, conn)
		}
	}()
	return sockaddr(listener.Addr().String())
}

func (g guest) socket() int {
	g.t.Helper()
	fd, err := g.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
	check(g.t, err)
	return fd
}

func (g guest) listen() (int, unix.Sockaddr) {
	g.t.Helper()
	fd := g.socket()
	check(g.t, g.Bind(g.thread, fd, sockaddr(anyLoopbackPort)))
	check(g.t, g.Listen(g.thread, fd, 1))
	addr, err := g.LocalAddr(fd)
	check(g.t, err)
	return fd, addr
}

func forEachNetwork(t *testing.T, test func(*testing.T, guest)) {
	for name, network := range map[string]host.Network{
		"direct":  {Direct: true},
		"proxied": {Dial: new(net.Dialer).DialContext, Listen: new(net.ListenConfig).Listen},
	} {
		t.Run(name, func(t *testing.T) { test(t, newGuest(t, host.Config{Network: network})) })
	}
}

func TestClientTalksToAServer(t *testing.T) {
	forEachNetwork(t, func(t *testing.T, g guest) {
		fd, server := g.socket(), echoServer(t)
		wantErr(t, errorOf(g.PeerAddr(fd)), syscall.ENOTCONN)
		check(t, g.Connect(g.thread, fd, server, never))
		g.write(fd, "hello")
		check(t, g.Shutdown(fd, unix.SHUT_WR))
		want(t, g.readAll(fd), "hello")
	})
}

func TestServerAcceptsAClient(t *testing.T) {
	forEachNetwork(t, func(t *testing.T, g guest) {
		listener, addr := g.listen()
		_, _, err := g.Accept(g.thread, listener, time.Now())
		wantErr(t, err, ceval.ErrTimeout)
		g.whenWaiting(func(client guest) {
			fd := client.socket()
			check(t, client.Connect(client.thread, fd, addr, never))
			client.write(fd, "last words")
			check(t, client.CloseFD(fd))
		})
		want(t, g.poll(listener, unix.POLLIN, never), unix.POLLIN)
		conn, _, err := g.Accept(g.thread, listener, never)
		check(t, err)
		want(t, g.readAll(conn), "last words")
	})
}

func TestCancellationEndsAccept(t *testing.T) {
	forEachNetwork(t, func(t *testing.T, g guest) {
		listener, _ := g.listen()
		g.cancelWhenWaiting()
		_, _, err := g.Accept(g.thread, listener, never)
		wantErr(t, err, context.Canceled)
	})
}

func TestDialDecidesWhatCanBeReached(t *testing.T) {
	refuse := func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("not on the list") }
	g := newGuest(t, host.Config{Network: host.Network{Dial: refuse}})
	wantErr(t, g.Connect(g.thread, g.socket(), echoServer(t), never), syscall.EACCES)
	wantErr(t, g.Bind(g.thread, g.socket(), sockaddr(anyLoopbackPort)), syscall.EACCES)
	wantErr(t, errorOf(g.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)), syscall.EACCES)
	wantErr(t, errorOf(g.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)), syscall.EACCES)
}

func TestSocketPairReachesOnlyItself(t *testing.T) {
	dir := tempTree(t)
	g := newGuest(t, host.Config{RealFS: true})
	a, b, err := g.SocketPair(unix.AF_UNIX, unix.SOCK_DGRAM, 0)
	check(t, err)
	g.write(a, "ping")
	want(t, g.read(b, 99), "ping")
	elsewhere := &unix.SockaddrUnix{Name: dir + "/socket"}
	wantErr(t, g.Bind(g.thread, a, elsewhere), syscall.EACCES)
	wantErr(t, g.Connect(g.thread, a, elsewhere, never), syscall.EACCES)
}
