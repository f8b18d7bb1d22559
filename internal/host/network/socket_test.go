package network_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host"
	. "github.com/subpy/subpy/internal/host/hosttest"
	"github.com/subpy/subpy/internal/host/network"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const anyLoopbackPort = "127.0.0.1:0"

func sockaddr(address string) unix.Sockaddr {
	return network.Sockaddr(unix.AF_INET, netip.MustParseAddrPort(address))
}

// echoServer returns the address of a server that sends one client its own data.
func echoServer(t *testing.T) unix.Sockaddr {
	listener, err := net.Listen("tcp", anyLoopbackPort)
	Check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			_, _ = io.Copy(conn, conn)
		}
	}()
	return sockaddr(listener.Addr().String())
}

func socket(g Guest) int {
	g.T.Helper()
	fd, err := g.Network.Socket(g.Thread, unix.AF_INET, unix.SOCK_STREAM, 0)
	Check(g.T, err)
	return fd
}

func listen(g Guest) (int, unix.Sockaddr) {
	g.T.Helper()
	fd := socket(g)
	Check(g.T, g.Network.Bind(g.Thread, fd, sockaddr(anyLoopbackPort)))
	Check(g.T, g.Network.Listen(g.Thread, fd, 1))
	addr, err := g.Network.LocalAddr(fd)
	Check(g.T, err)
	return fd, addr
}

func forEachNetwork(t *testing.T, test func(*testing.T, Guest)) {
	for name, network := range map[string]host.Network{
		"direct":  {Direct: true},
		"proxied": {Dial: new(net.Dialer).DialContext, Listen: new(net.ListenConfig).Listen},
	} {
		t.Run(name, func(t *testing.T) { test(t, NewGuest(t, host.Config{Network: network})) })
	}
}

func TestClientTalksToAServer(t *testing.T) {
	forEachNetwork(t, func(t *testing.T, g Guest) {
		fd, server := socket(g), echoServer(t)
		WantErr(t, ErrorOf(g.Network.PeerAddr(fd)), syscall.ENOTCONN)
		Check(t, g.Network.Connect(g.Thread, fd, server, Never))
		g.Write(fd, "hello")
		Check(t, g.Network.Shutdown(fd, unix.SHUT_WR))
		Want(t, g.ReadAll(fd), "hello")
	})
}

func TestServerAcceptsAClient(t *testing.T) {
	forEachNetwork(t, func(t *testing.T, g Guest) {
		listener, addr := listen(g)
		_, _, err := g.Network.Accept(g.Thread, listener, time.Now())
		WantErr(t, err, ceval.ErrTimeout)
		g.WhenWaiting(func(client Guest) {
			fd := socket(client)
			Check(t, client.Network.Connect(client.Thread, fd, addr, Never))
			client.Write(fd, "last words")
			Check(t, client.Descriptors.Close(fd))
		})
		Want(t, g.Poll(listener, unix.POLLIN, Never), unix.POLLIN)
		conn, _, err := g.Network.Accept(g.Thread, listener, Never)
		Check(t, err)
		Want(t, g.ReadAll(conn), "last words")
	})
}

func TestCancellationEndsAccept(t *testing.T) {
	forEachNetwork(t, func(t *testing.T, g Guest) {
		listener, _ := listen(g)
		g.CancelWhenWaiting()
		_, _, err := g.Network.Accept(g.Thread, listener, Never)
		WantErr(t, err, context.Canceled)
	})
}

func TestDialDecidesWhatCanBeReached(t *testing.T) {
	refuse := func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("not on the list") }
	g := NewGuest(t, host.Config{Network: host.Network{Dial: refuse}})
	WantErr(t, g.Network.Connect(g.Thread, socket(g), echoServer(t), Never), syscall.EACCES)
	WantErr(t, g.Network.Bind(g.Thread, socket(g), sockaddr(anyLoopbackPort)), syscall.EACCES)
	WantErr(t, ErrorOf(g.Network.Socket(g.Thread, unix.AF_INET, unix.SOCK_DGRAM, 0)), syscall.EACCES)
	WantErr(t, ErrorOf(g.Network.Socket(g.Thread, unix.AF_UNIX, unix.SOCK_STREAM, 0)), syscall.EACCES)
}

func TestSocketPairReachesOnlyItself(t *testing.T) {
	dir := TempTree(t)
	g := NewGuest(t, host.Config{RealFS: true})
	a, b, err := g.Network.SocketPair(unix.AF_UNIX, unix.SOCK_DGRAM, 0)
	Check(t, err)
	g.Write(a, "ping")
	Want(t, g.Read(b, 99), "ping")
	elsewhere := &unix.SockaddrUnix{Name: dir + "/socket"}
	WantErr(t, g.Network.Bind(g.Thread, a, elsewhere), syscall.EACCES)
	WantErr(t, g.Network.Connect(g.Thread, a, elsewhere, Never), syscall.EACCES)
}
