package network_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host"
	. "github.com/subpy/subpy/internal/host/hosttest"
	"github.com/subpy/subpy/internal/host/network"
)

var errHost = errors.New("the host's own error")

const dialled = "127.0.0.1:80" // which only the test's Dial sees

// A fakeConn has only the methods that its fields give it. The others, such as the deadlines, panic.
type fakeConn struct {
	net.Conn
	reader io.Reader
	writer io.Writer
	close  func() error
	addr   net.Addr
}

func (c *fakeConn) Read(p []byte) (int, error)  { return c.reader.Read(p) }
func (c *fakeConn) Write(p []byte) (int, error) { return c.writer.Write(p) }
func (c *fakeConn) Close() error                { return c.close() }
func (c *fakeConn) LocalAddr() net.Addr         { return c.addr }
func (c *fakeConn) RemoteAddr() net.Addr        { return c.addr }

// fakePipe is net.Pipe with a near end that a test can change.
func fakePipe(t *testing.T) (*fakeConn, net.Conn) {
	near, far := net.Pipe()
	t.Cleanup(func() { _, _ = near.Close(), far.Close() })
	return &fakeConn{reader: near, writer: near, close: near.Close}, far
}

type halfClosingConn struct {
	*fakeConn
	err error
}

func (c halfClosingConn) CloseWrite() error { return c.err }

type transferFunc func([]byte) (int, error)

func (f transferFunc) Read(p []byte) (int, error)  { return f(p) }
func (f transferFunc) Write(p []byte) (int, error) { return f(p) }

// hesitant gives (0, nil) many times before each read of r.
func hesitant(r io.Reader) io.Reader {
	calls := 0
	return transferFunc(func(p []byte) (int, error) {
		if calls++; calls%103 != 0 {
			return 0, nil
		}
		return r.Read(p)
	})
}

func dialling(t *testing.T, maxFiles int, dial func(context.Context) (net.Conn, error)) Guest {
	return NewGuest(t, host.Config{MaxFiles: maxFiles, Network: host.Network{
		Dial: func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx) },
	}})
}

func connect(g Guest) int {
	g.T.Helper()
	fd := socket(g)
	Check(g.T, g.Network.Connect(g.Thread, fd, sockaddr(dialled), Never))
	return fd
}

func connectTo(t *testing.T, conn net.Conn) (Guest, int) {
	g := dialling(t, 0, func(context.Context) (net.Conn, error) { return conn, nil })
	return g, connect(g)
}

// receiveAll returns what comes before the end of the stream, and the error that ends it.
func receiveAll(g Guest, fd int) (text string, _ error) {
	for {
		m := network.Message{Data: make([]byte, 1000)}
		if n, err := g.Network.Receive(g.Thread, fd, &m, Never); n == 0 {
			return text, err
		}
		text += string(m.Data)
	}
}

func TestEveryKindOfReaderDeliversItsDataAndThenItsEnd(t *testing.T) {
	const text = "all of the data"
	ends := map[error]error{
		io.EOF: nil, errHost: syscall.ECONNABORTED, io.ErrUnexpectedEOF: syscall.ECONNRESET, net.ErrClosed: syscall.ECONNABORTED,
		os.ErrDeadlineExceeded: syscall.ETIMEDOUT, syscall.ECONNRESET: syscall.ECONNRESET,
		syscall.EAGAIN: syscall.ECONNABORTED, // which must not read as "try again",
	}
	for name, wrap := range map[string]func(io.Reader) io.Reader{
		"one byte": iotest.OneByteReader, "half": iotest.HalfReader, "data with the error": iotest.DataErrReader, "hesitant": hesitant,
	} {
		for end, number := range ends {
			t.Run(fmt.Sprint(name, ", ", end), func(t *testing.T) {
				conn, _ := fakePipe(t)
				conn.reader = wrap(io.MultiReader(strings.NewReader(text), iotest.ErrReader(end)))
				got, err := receiveAll(connectTo(t, conn))
				Want(t, got, text)
				if WantErr(t, err, number); number != nil {
					WantErr(t, err, end)
				}
			})
		}
	}
}

func TestFailedReadIsReportedOnceInEachDirection(t *testing.T) {
	conn, _ := fakePipe(t)
	conn.reader = iotest.ErrReader(errHost)
	g, fd := connectTo(t, conn)
	WantErr(t, ErrorOf(g.Descriptors.Read(g.Thread, fd, make([]byte, 1))), errHost)
	Want(t, g.Read(fd, 1), "")
	WantErr(t, ErrorOf(g.Descriptors.Write(g.Thread, fd, []byte("x"))), errHost)
	WantErr(t, ErrorOf(g.Descriptors.Write(g.Thread, fd, []byte("x"))), syscall.EPIPE)
}

func TestFailedWriteReachesAScriptThatWaitsForTheAnswer(t *testing.T) {
	for want, write := range map[error]transferFunc{
		errHost:          func(p []byte) (int, error) { return len(p) / 2, errHost },
		io.ErrShortWrite: func([]byte) (int, error) { return 0, nil },
		syscall.EIO:      func([]byte) (int, error) { panic("bug") },
	} {
		conn, _ := fakePipe(t)
		conn.writer = write
		g, fd := connectTo(t, conn)
		g.Write(fd, "request")
		WantErr(t, ErrorOf(receiveAll(g, fd)), want)
	}
}

func TestFailedWriteEndsASendThatWaitsForRoom(t *testing.T) {
	conn, _ := fakePipe(t)
	conn.writer = transferFunc(func([]byte) (int, error) { return 0, syscall.ECONNRESET })
	g, fd := connectTo(t, conn)
	var err error
	for err == nil {
		_, err = g.Network.Send(g.Thread, fd, network.Message{Data: make([]byte, 1<<20)}, Never)
	}
	WantErr(t, err, syscall.ECONNRESET)
}

func TestAnswerOfAPeerThatStoppedReadingIsWhole(t *testing.T) {
	conn, far := fakePipe(t)
	conn.writer = transferFunc(func([]byte) (int, error) {
		go func() { _, _ = io.WriteString(far, "too large"); _ = far.Close() }()
		return 0, syscall.EPIPE
	})
	g, fd := connectTo(t, conn)
	g.Write(fd, "request")
	Want(t, g.ReadAll(fd), "too large")
}

func TestShortWritesLoseNothing(t *testing.T) {
	conn, far := fakePipe(t)
	whole := conn.writer
	conn.writer = transferFunc(func(p []byte) (int, error) { return whole.Write(p[:1]) })
	g, fd := connectTo(t, conn)
	g.Write(fd, "request")
	Check(t, g.Descriptors.Close(fd))
	got, err := io.ReadAll(far)
	Check(t, err)
	Want(t, string(got), "request")
}

func TestConnectionWithoutHalvesCanOnlyBeShutDownWhole(t *testing.T) {
	conn, far := fakePipe(t)
	g, fd := connectTo(t, conn)
	WantErr(t, g.Network.Shutdown(fd, unix.SHUT_WR), syscall.EOPNOTSUPP)
	g.Write(fd, "request")
	Check(t, g.Network.Shutdown(fd, unix.SHUT_RDWR))
	got, err := io.ReadAll(far)
	Check(t, err)
	Want(t, string(got), "request")
	Want(t, g.ReadAll(fd), "")
}

func TestFailedHalfCloseReachesTheScript(t *testing.T) {
	conn, _ := fakePipe(t)
	g, fd := connectTo(t, halfClosingConn{conn, errHost})
	Check(t, g.Network.Shutdown(fd, unix.SHUT_WR))
	WantErr(t, ErrorOf(receiveAll(g, fd)), errHost)
}

func TestOddAddressesGiveWayToTheOneDialled(t *testing.T) {
	for _, addr := range []net.Addr{nil, (*net.TCPAddr)(nil), &net.UnixAddr{Name: "pipe"}, &net.TCPAddr{IP: net.IPv6loopback, Port: 1}} {
		conn, _ := fakePipe(t)
		conn.addr = addr
		g, fd := connectTo(t, conn)
		peer, err := g.Network.PeerAddr(fd)
		Check(t, err)
		got, _ := network.AddrPort(peer)
		Want(t, got.String(), dialled)
	}
}

func TestClosedSocketDeliversToAPeerThatAnswersAsItReads(t *testing.T) {
	conn, far := fakePipe(t)
	var dialContext context.Context
	g := dialling(t, 0, func(ctx context.Context) (net.Conn, error) { dialContext = ctx; return conn, nil })
	fd := connect(g)
	g.Write(fd, "abcdef")
	Check(t, g.Descriptors.Close(fd))
	for range 3 {
		Check(t, ErrorOf(io.WriteString(far, "noted")))
		Check(t, dialContext.Err())
		Check(t, ErrorOf(io.ReadFull(far, make([]byte, 2))))
	}
	Check(t, g.Descriptors.AwaitDelivery(g.Thread))
	<-dialContext.Done()
	g.Close()
	Want(t, g.Descriptors.HasLostData(), false)
}

func TestStalledPeerOfAClosedSocketIsGivenUp(t *testing.T) {
	conn, _ := fakePipe(t)
	closed := make(chan struct{})
	closePipe := conn.close
	conn.close = func() error { close(closed); return closePipe() }
	g := dialling(t, 0, func(context.Context) (net.Conn, error) { return conn, nil })
	g.Network.SetStallLimit(time.Millisecond)
	fd := connect(g)
	g.Write(fd, "unread")
	g.WhenWaiting(func(g Guest) { Check(t, g.Descriptors.Close(fd)) })
	Check(t, g.Descriptors.AwaitDelivery(g.Thread))
	<-closed
	g.Close()
	Want(t, g.Descriptors.HasLostData(), true)
}

func TestClosedSocketCountsUntilItsConnectionIsClosed(t *testing.T) {
	mayClose := make(chan struct{})
	var closes atomic.Int32
	g := dialling(t, 4, func(context.Context) (net.Conn, error) {
		conn, far := fakePipe(t)
		conn.close = func() error { <-mayClose; closes.Add(1); _ = far.Close(); return errHost }
		return conn, nil
	})
	Check(t, g.Descriptors.Close(connect(g)))
	WantErr(t, ErrorOf(g.Network.Socket(g.Thread, unix.AF_INET, unix.SOCK_STREAM, 0)), syscall.EMFILE)
	close(mayClose)
	for ErrorOf(g.Network.Socket(g.Thread, unix.AF_INET, unix.SOCK_STREAM, 0)) != nil { // it waits
	}
	g.Close()
	Want(t, closes.Load(), 1)
}

type brokenError struct{ error }

func TestErrorsOfDialAndListenKeepTheirCauseAndGetAFittingNumber(t *testing.T) {
	for cause, number := range map[error]syscall.Errno{
		errHost: syscall.EACCES,
		&net.OpError{Err: os.NewSyscallError("connect", syscall.ECONNREFUSED)}: syscall.ECONNREFUSED,
		fmt.Errorf("dial: %w", context.DeadlineExceeded):                       syscall.ETIMEDOUT,
		&net.DNSError{IsNotFound: true}:                                        syscall.EHOSTUNREACH,
		syscall.EINPROGRESS:                                                    syscall.EACCES,
		brokenError{}:                                                          syscall.EIO,
	} {
		g := NewGuest(t, host.Config{Network: host.Network{
			Dial:   func(context.Context, string, string) (net.Conn, error) { return nil, cause },
			Listen: func(context.Context, string, string) (net.Listener, error) { return nil, cause },
		}})
		for _, err := range []error{
			g.Network.Connect(g.Thread, socket(g), sockaddr(dialled), Never), g.Network.Bind(g.Thread, socket(g), sockaddr(dialled)),
		} {
			got, _ := errors.AsType[syscall.Errno](err)
			if Want(t, got, number); number != syscall.EIO {
				WantErr(t, err, cause)
			}
		}
	}
}

func TestLookupGivesPlainAddressesAndKeepsItsError(t *testing.T) {
	answer, failure := []netip.Addr{{}, netip.MustParseAddr("::ffff:127.0.0.1")}, error(nil)
	g := NewGuest(t, host.Config{Network: host.Network{Lookup: func(context.Context, string) ([]netip.Addr, error) { return answer, failure }}})
	got, err := g.Network.LookupHost(g.Thread, "shop.test")
	Check(t, err)
	Want(t, slices.Equal(got, []netip.Addr{answer[1].Unmap()}), true)
	for cause, temporary := range map[error]bool{errHost: false, context.DeadlineExceeded: true, fmt.Errorf("%w", &net.DNSError{IsTemporary: true}): true} {
		failure = cause
		_, err = g.Network.LookupHost(g.Thread, "shop.test")
		WantErr(t, err, cause)
		dnsErr, _ := errors.AsType[*net.DNSError](err)
		Want(t, dnsErr.Temporary(), temporary)
	}
}

// A fakeListener gives its outcomes, each a net.Conn or an error, and then waits to be closed.
type fakeListener struct {
	outcomes []any
	addr     net.Addr
	closed   chan struct{}
	mayClose sync.WaitGroup
}

func newFakeListener(outcomes ...any) *fakeListener {
	return &fakeListener{outcomes: outcomes, closed: make(chan struct{})}
}

func (l *fakeListener) Accept() (net.Conn, error) {
	if len(l.outcomes) == 0 {
		<-l.closed
		return nil, net.ErrClosed
	}
	conn, _ := l.outcomes[0].(net.Conn)
	err, _ := l.outcomes[0].(error)
	l.outcomes = l.outcomes[1:]
	return conn, err
}

func (l *fakeListener) Addr() net.Addr { return l.addr }

func (l *fakeListener) Close() error {
	l.mayClose.Wait()
	close(l.closed)
	return errHost
}

func listening(t *testing.T, listen func() net.Listener) Guest {
	return NewGuest(t, host.Config{Network: host.Network{Listen: func(context.Context, string, string) (net.Listener, error) { return listen(), nil }}})
}

func TestListenerOutlivesFailedAccepts(t *testing.T) {
	conn, _ := fakePipe(t)
	temporary := &net.OpError{Op: "accept", Err: os.NewSyscallError("accept4", syscall.EMFILE)}
	g := listening(t, func() net.Listener { return newFakeListener(temporary, errHost, nil, conn, net.ErrClosed) })
	fd, _ := listen(g)
	for _, want := range []error{errHost, syscall.EIO, nil, syscall.EINVAL} {
		_, _, err := g.Network.Accept(g.Thread, fd, Never)
		WantErr(t, err, want)
	}
}

func TestTemporaryAcceptErrorThatLastsIsReported(t *testing.T) {
	g := listening(t, func() net.Listener { return newFakeListener(slices.Repeat([]any{os.ErrDeadlineExceeded}, 100)...) })
	fd, _ := listen(g)
	_, _, err := g.Network.Accept(g.Thread, fd, Never)
	WantErr(t, err, os.ErrDeadlineExceeded)
}

func TestListenerWithOnlyAPortAndACloseThatBlocks(t *testing.T) {
	l := newFakeListener()
	l.addr = &net.TCPAddr{Port: 8080}
	l.mayClose.Add(1)
	defer l.mayClose.Done()
	g := listening(t, func() net.Listener { return l })
	fd, addr := listen(g)
	got, _ := network.AddrPort(addr)
	Want(t, got.Port(), 8080)
	Check(t, g.Descriptors.Close(fd))
}

func TestCancellationEndsAListenThatBlocks(t *testing.T) {
	l, mayReturn := newFakeListener(), make(chan struct{})
	g := listening(t, func() net.Listener { <-mayReturn; return l })
	fd := socket(g)
	g.CancelWhenWaiting()
	WantErr(t, g.Network.Bind(g.Thread, fd, sockaddr(anyLoopbackPort)), context.Canceled)
	Check(t, g.Descriptors.Close(fd))
	close(mayReturn)
	<-l.closed
}

func TestInterfacesNeedTheMachinesNetwork(t *testing.T) {
	g := NewGuest(t, host.Config{RealFS: true, Network: host.Network{Dial: new(net.Dialer).DialContext}})
	WantErr(t, ErrorOf(g.Network.Interfaces()), syscall.EACCES)
}
