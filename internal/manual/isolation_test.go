package manual

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
)

// isolationRaised checks that err is a Python exception of some class.
func isolationRaised(t *testing.T, err error, class string) {
	t.Helper()
	if failure, ok := errors.AsType[*interp.Error](err); !ok || failure.Class != class {
		t.Errorf("got %v, want %s", err, class)
	}
}

func TestIsolationShowsOnlyTheMount(t *testing.T) {
	ctx, rt, dir := t.Context(), newRuntime(t), t.TempDir()
	root, err := os.OpenRoot(dir)
	check(t, err)
	defer root.Close()

	in, err := rt.NewInterpreter(ctx, interp.Config{
		Mounts: []interp.Mount{{At: "/data", Root: root, Writable: true, Quota: 10 << 20}},
		Dir:    "/data",
		Env:    []string{"TENANT=7"},
		Limits: interp.Limits{Memory: 64 << 20, CPU: 5 * time.Second, Threads: 8, Children: 4, Output: 1 << 20},
	})
	check(t, err)
	defer in.Close()

	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	err = in.Exec(ctx, "open('report.txt', 'w').write('done')") // writes report.txt in dir
	check(t, err)
	err = in.Exec(ctx, "open('/etc/passwd')") // fails with FileNotFoundError
	isolationRaised(t, err, "FileNotFoundError")
	report, err := fs.ReadFile(root.FS(), "report.txt")
	check(t, err)
	want(t, string(report), "done")
}

func TestIsolationDialDecidesWhatIsReached(t *testing.T) {
	ctx, rt := t.Context(), newRuntime(t)
	listen := func() *net.TCPAddr {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		check(t, err)
		t.Cleanup(func() { listener.Close() })
		return listener.Addr().(*net.TCPAddr)
	}
	granted, other := listen(), listen()
	allowed := granted.String()

	network := interp.Network{
		Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			if address != allowed { // such as "api.example.com:443"
				return nil, errors.New("not allowed") // the script gets PermissionError
			}
			return new(net.Dialer).DialContext(ctx, network, address)
		},
	}
	in, err := rt.NewInterpreter(ctx, interp.Config{Network: network})
	check(t, err)
	check(t, in.Exec(ctx, "import socket\ndef connect(port): socket.create_connection(('127.0.0.1', port)).close()"))
	_, err = interp.Call[any](ctx, in, "connect", granted.Port)
	check(t, err)
	_, err = interp.Call[any](ctx, in, "connect", other.Port)
	isolationRaised(t, err, "PermissionError")
}

func TestIsolationErrorNamesTheLimit(t *testing.T) {
	ctx, w := t.Context(), new(strings.Builder)
	in, err := newRuntime(t).NewInterpreter(ctx, interp.Config{})
	check(t, err)
	err = in.Exec(ctx, "data = bytes(10**10)")
	if limit, ok := errors.AsType[*interp.LimitError](err); ok {
		fmt.Fprintln(w, "the script reached its limit of", limit.Limit) // Memory
	}
	want(t, w.String(), "the script reached its limit of Memory\n")
}

func TestIsolationMemoryIsPassedByAtMostAnEighth(t *testing.T) {
	const limit, size = 8 << 20, 4000
	ctx, rt := t.Context(), newRuntime(t)
	in, err := rt.NewInterpreter(ctx, interp.Config{Limits: interp.Limits{Memory: limit}})
	check(t, err)
	check(t, in.Exec(ctx, `
import gc

def fill(size, first):
    kept = [bytes(size) for _ in range(first)]
    gc.collect()  # measured when nearly full, the heap gets the most room to overshoot
    try:
        while True:
            kept.append(bytes(size))
    except MemoryError:
        return len(kept)
`))
	count, err := interp.Call[int](ctx, in, "fill", size, limit*85/100/size)
	check(t, err)
	if held := count * size; held > limit+limit/8 {
		t.Errorf("held %d bytes under a limit of %d", held, limit)
	}
}

func TestIsolationDeadlineStopsALoop(t *testing.T) {
	ctx := t.Context()
	in, err := newRuntime(t).NewInterpreter(ctx, interp.Config{})
	check(t, err)
	ctx, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
	defer cancel()
	err = in.Exec(ctx, "while True: pass")
	timedOut := errors.Is(err, context.DeadlineExceeded) // true
	want(t, timedOut, true)
}
