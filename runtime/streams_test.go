package runtime_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"testing/iotest"
	"time"

	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/interp"
)

var errOfHost = errors.New("not on the tenant's list")

// dialAnywhere gives the script a socket s. Only the test's Dial sees the address.
const dialAnywhere = "import socket\ns = socket.create_connection(('localhost', 80))\n"

func dialWith(dial func() (net.Conn, error)) interp.Config {
	return interp.Config{Network: interp.Network{Dial: func(context.Context, string, string) (net.Conn, error) { return dial() }}}
}

func dialPipe(t *testing.T) (interp.Config, net.Conn) {
	near, far := net.Pipe()
	t.Cleanup(func() { _ = far.Close() })
	return dialWith(func() (net.Conn, error) { return near, nil }), far
}

// dialLoopback returns both ends of a real connection.
func dialLoopback(t *testing.T) (near net.Conn, far *net.TCPConn) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if near, err = net.Dial("tcp", listener.Addr().String()); err == nil {
		far, err = listener.AcceptTCP()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = near.Close(), far.Close() })
	return near, far
}

func wantRaisedFrom(t *testing.T, err error, class string, cause error) {
	t.Helper()
	if e, ok := errors.AsType[*interp.Error](err); !ok || e.Class != class || !errors.Is(err, cause) {
		t.Errorf("got %v, want a %s that wraps %q", err, class, cause)
	}
}

func TestResetIsNoCleanEnd(t *testing.T) {
	rt := newRuntime(t)
	for _, read := range []string{"s.recv(100)", "s.makefile('rb').read()", `
import asyncio
async def read():
    reader, writer = await asyncio.open_connection(sock=s)
    await reader.read()
asyncio.run(read())`} {
		near, far := dialLoopback(t)
		in := newParent(t, rt, dialWith(func() (net.Conn, error) { return near, nil }), dialAnywhere)
		if err := errors.Join(far.SetLinger(0), far.Close()); err != nil {
			t.Fatal(err)
		}
		wantRaisedFrom(t, in.Exec(t.Context(), read), "ConnectionResetError", syscall.ECONNRESET)
	}
}

func TestShutdownWaitsForSentDataToBeDelivered(t *testing.T) {
	rt := newRuntime(t)
	for _, end := range []string{"s.close()", "s.detach()"} {
		config, far := dialPipe(t)
		in := newParent(t, rt, config, dialAnywhere+"s.sendall(bytes(4000))\n"+end)
		received := make(chan []byte, 1)
		go func() {
			time.Sleep(2 * descriptor.LingerGrace) // longer than Close would wait
			data, _ := io.ReadAll(iotest.OneByteReader(far))
			received <- data
		}()
		if err := in.Shutdown(t.Context()); len(<-received) != 4000 || err != nil {
			t.Errorf("after %q data was lost, and Shutdown returned %v", end, err)
		}
	}
}

func TestEndingWithUndeliveredDataIsReported(t *testing.T) {
	rt := newRuntime(t)
	config, _ := dialPipe(t)
	wantError(t, "Close", newParent(t, rt, config, dialAnywhere+"s.sendall(b'unread')").Close(), interp.ErrUnfinished)

	// The context ends once the interpreter has nothing left to do but deliver.
	config, _ = dialPipe(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	config.Stdout = writerWith(func(p []byte) (int, error) { cancel(); return len(p), nil })
	err := newParent(t, rt, config, dialAnywhere+"s.sendall(b'unread')\nimport atexit\natexit.register(print)").Shutdown(ctx)
	wantError(t, "Shutdown", err, context.Canceled)
	wantError(t, "Shutdown", err, interp.ErrUnfinished)
}

func TestHalfCloseBehindAWrapperRaises(t *testing.T) {
	near, _ := dialLoopback(t)
	in := newParent(t, newRuntime(t), dialWith(func() (net.Conn, error) { return struct{ net.Conn }{near}, nil }), dialAnywhere)
	wantRaisedFrom(t, in.Exec(t.Context(), "s.shutdown(socket.SHUT_WR)"), "OSError", syscall.EOPNOTSUPP)
}

func TestClosedSocketsWithUnsentDataCountAsOpenFiles(t *testing.T) {
	const limit = 16
	dials := 0
	config := dialWith(func() (net.Conn, error) {
		dials++
		near, _ := net.Pipe()
		return near, nil
	})
	config.Limits.OpenFiles = limit
	err := newInterpreter(t, newRuntime(t), config).Exec(t.Context(), `
import socket
for _ in range(100):
    with socket.create_connection(('localhost', 80)) as s:
        s.sendall(b'x')`)
	if e, ok := errors.AsType[*interp.LimitError](err); !ok || e.Limit != "OpenFiles" || dials != limit-3 {
		t.Errorf("got %v after %d connections", err, dials)
	}
}

type writerWith func([]byte) (int, error)

func (f writerWith) Write(p []byte) (int, error) { return f(p) }

func TestErrorsOfTheHostsNetworkAndStreamsReachTheCaller(t *testing.T) {
	unknown := &net.DNSError{IsNotFound: true, UnwrapErr: errOfHost}
	broken := writerWith(func([]byte) (int, error) { return 0, errOfHost })
	rt := newRuntime(t)
	for _, c := range []struct {
		config        interp.Config
		source, class string
	}{
		{dialWith(func() (net.Conn, error) { return nil, errOfHost }), dialAnywhere, "PermissionError"},
		{
			dialWith(func() (net.Conn, error) { return nil, errOfHost }),
			"import asyncio; asyncio.run(asyncio.open_connection('localhost', 80))", "PermissionError",
		},
		{dialWith(func() (net.Conn, error) { return nil, unknown }), dialAnywhere, "socket.gaierror"},
		{
			interp.Config{Network: interp.Network{Listen: func(context.Context, string, string) (net.Listener, error) { return nil, errOfHost }}},
			"import socket; socket.create_server(('127.0.0.1', 0))", "PermissionError",
		},
		{
			interp.Config{Network: interp.Network{Lookup: func(context.Context, string) ([]netip.Addr, error) { return nil, errOfHost }}},
			"import socket; socket.getaddrinfo('shop.test', 80)", "socket.gaierror",
		},
		{interp.Config{Stdin: iotest.ErrReader(errOfHost)}, "input()", "OSError"},
		{interp.Config{Stdout: broken}, "print('text', flush=True)", "OSError"},
		{interp.Config{Stdout: broken}, "print('text')", "OSError"},
	} {
		wantRaisedFrom(t, newInterpreter(t, rt, c.config).Exec(t.Context(), c.source), c.class, errOfHost)
	}
}

func TestCallFailsIfALentFileRefusesItsOutput(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	_ = r.Close()
	err = newInterpreter(t, newRuntime(t), interp.Config{Stdout: w}).Exec(t.Context(), "print('text')")
	wantRaisedFrom(t, err, "BrokenPipeError", syscall.EPIPE)
}

func TestOutputThatAWriterTookInPartIsNotRepeated(t *testing.T) {
	var output strings.Builder
	room := 2
	in := newInterpreter(t, newRuntime(t), interp.Config{Stdout: writerWith(func(p []byte) (int, error) {
		n, _ := output.Write(p[:min(len(p), room)])
		if room -= n; n < len(p) {
			return n, errOfHost
		}
		return n, nil
	})})
	wantError(t, "a call that prints", in.Exec(t.Context(), "print('first')"), errOfHost)
	mustExec(t, in, "silent = True")
	room = 100
	if mustExec(t, in, "print('second')"); output.String() != "first\nsecond\n" {
		t.Errorf("got %q", &output)
	}
}

func TestAsyncioServesThroughDialAndListen(t *testing.T) {
	config := withApp(fstest.MapFS{"page": {Data: []byte(strings.Repeat("0123456789", 100_000))}})
	config.Network = interp.Network{Dial: new(net.Dialer).DialContext, Listen: new(net.ListenConfig).Listen}
	newParent(t, newRuntime(t), config, `
import asyncio
async def answer(reader, writer):
    with open((await reader.read()).decode(), 'rb') as page:
        await asyncio.get_running_loop().sendfile(writer.transport, page)
    writer.close()
async def ask(port):
    reader, writer = await asyncio.open_connection('127.0.0.1', port)
    writer.write(b'/app/page')
    writer.write_eof()
    assert await reader.read() == b'0123456789' * 100_000
    writer.close()
async def main():
    async with await asyncio.start_server(answer, '127.0.0.1', 0) as server:
        await asyncio.gather(*[ask(server.sockets[0].getsockname()[1]) for _ in range(10)])
asyncio.run(main())`)
}

func TestThreadPoolNeedsNoRights(t *testing.T) {
	rt := newRuntime(t)
	for _, config := range []interp.Config{{}, {HostFiles: true}, {Subprocesses: true}, {HostFiles: true, Subprocesses: true}} {
		newParent(t, rt, config, `
import multiprocessing, multiprocessing.pool
with multiprocessing.pool.ThreadPool(2) as pool:
    assert pool.map(abs, [-1, -2, -3]) == [1, 2, 3]
    lock = multiprocessing.Lock()
    assert lock.acquire() and not lock.acquire(timeout=0.001)
    waiting = pool.apply_async(lock.acquire)
    lock.release()
    assert waiting.get()`)
	}
}
