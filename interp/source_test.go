package interp_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

// counter is an endless iterator that keeps count of itself.
type counter struct{ made, open atomic.Int64 }

func (c *counter) count(ctx context.Context) iter.Seq2[int64, error] {
	return func(yield func(int64, error) bool) {
		c.open.Add(1)
		defer c.open.Add(-1)
		for yield(c.made.Add(1), ctx.Err()) {
		}
	}
}

func TestGoIteratorsAreLazyAndStopWhenLeft(t *testing.T) {
	var c counter
	in := startTools(t, map[string]any{
		"count": c.count, "acount": async(c.count), "made": c.made.Load, "open": c.open.Load,
		"letters": slices.Values([]string{"a", "b"}),
		"pairs":   func() iter.Seq2[string, int] { return maps.All(map[string]int{"k": 1}) },
		"none":    func() iter.Seq[int] { return nil },
		"panics":  func() iter.Seq[int] { return func(func(int) bool) { panic("oops") } },
		"fails":   func() iter.Seq2[int, error] { return func(yield func(int, error) bool) { yield(0, errMissing) } },
		"mapped": func(f func(int) (int, error)) iter.Seq2[int, error] {
			return func(yield func(int, error) bool) { _ = yield(f(1)) && yield(f(2)) }
		},
		"Missing": interp.Exception{Is: errMissing},
	})
	run[any](t, in, `
numbers = host.count()
assert host.made() == 0 and [next(numbers), await anext(numbers)] == [1, 2] and host.made() == 2 and host.open() == 1
numbers.close()
assert host.open() == 0 and list(numbers) == [] and [n async for n in numbers] == []
def first():
    for n in host.count(): return n
assert first() == 3 and host.open() == 0
async for n in await host.acount(): break
assert n == 4
assert list(host.letters) == ["a", "b"] and dict(host.pairs()) == {"k": 1} and list(host.none()) == []
assert list(host.mapped(lambda n: -n)) == [n async for n in host.mapped(lambda n: -n)] == [-1, -2]
with raises(RuntimeError, "oops"): list(host.panics())
with raises(host.Missing): [n async for n in host.fails()]
next(host.count())`)
	if open := c.open.Load(); open != 0 {
		t.Errorf("%d are open after the call", open)
	}
}

func TestClosingTheInterpreterStopsItsIterators(t *testing.T) {
	stopped := make(chan struct{})
	in := start(t, interp.Config{}, "def keep(it):\n    global kept; kept = it\n    return next(it)")
	endless := func(yield func(int) bool) {
		defer close(stopped)
		for yield(1) {
		}
	}
	if got, err := interp.Call[int](t.Context(), in, "keep", endless); got != 1 || err != nil {
		t.Fatalf("got %d, %v", got, err)
	}
	rt, _ := shared()
	if _, err := rt.NewTemplate(t.Context(), in); !errors.As(err, new(*runtime.CopyError)) {
		t.Errorf("freezing gave %v", err)
	}
	in.Close()
	<-stopped
}

func TestChannelLosesNothingToATimeOut(t *testing.T) {
	numbers := make(chan int)
	in := startTools(t, map[string]any{
		"numbers": func() <-chan int { return numbers },
		"send":    async(func(n int) { numbers <- n }),
		"end":     func() { close(numbers) },
	})
	run[any](t, in, `
numbers = host.numbers()
for n in range(20):
    taker = asyncio.create_task(anext(numbers))
    await host.send(n)
    taker.cancel()
    try: got = await taker
    except asyncio.CancelledError: got = next(numbers)
    assert got == n
with raises(TimeoutError): await asyncio.wait_for(anext(numbers), 0.001)
host.end()
assert list(numbers) == []`)
}

func TestBlockedStreamsDoNotHoldAStoppedScript(t *testing.T) {
	over := make(chan struct{})
	defer close(over)
	var stop func()
	block := func() { stop(); <-over }
	in := start(t, interp.Config{}, "def write(w): w.write(b'x')")
	for target, arg := range map[string]any{"list": func(func(int) bool) { block() }, "next": blocker(block), "write": blocker(block)} {
		ctx, cancel := context.WithCancel(t.Context())
		stop = cancel
		if _, err := interp.Call[any](ctx, in, target, arg); !errors.Is(err, context.Canceled) {
			t.Errorf("%s gave %v", target, err)
		}
		wantAlive(t, in)
	}
}

type blocker func()

func (b blocker) Read([]byte) (int, error)  { b(); return 0, io.EOF }
func (b blocker) Write([]byte) (int, error) { b(); return 0, io.ErrClosedPipe }

// closeable is a file that counts how often it is closed.
type closeable struct {
	bytes.Buffer
	closed atomic.Int64
}

func (c *closeable) Close() error { c.closed.Add(1); return nil }

func TestReadersAndWritersAreFiles(t *testing.T) {
	var file closeable
	long := strings.Repeat("line é\n", 20_000)
	config := toolsConfig(t, map[string]any{
		"reader":  func() io.Reader { return &file },
		"writer":  func() io.WriteCloser { return &file },
		"both":    func() any { return &file },
		"closed":  file.closed.Load,
		"long":    func() io.Reader { return iotest.DataErrReader(iotest.HalfReader(strings.NewReader(long))) },
		"failing": func() io.Reader { return io.MultiReader(strings.NewReader("ab"), iotest.ErrReader(errMissing)) },
		"Missing": interp.Exception{Is: errMissing},
	})
	config.Options.X = nil
	in := start(t, config, preamble)
	run[any](t, in, `
import csv, io, json, shutil
with host.writer() as w:
    assert w.write(b"a,") == 2 and w.write("é\n") == 2
    json.dump([1], w)
    with raises(io.UnsupportedOperation): w.read()
with raises(ValueError, "closed"): w.write(b"x")
with host.reader() as r:
    assert isinstance(r, io.BufferedIOBase) and not r.writable() and not r.seekable()
    with raises(io.UnsupportedOperation): r.write(b"x")
    with raises(io.UnsupportedOperation): r.raw.write(b"x")
    assert list(csv.reader(io.TextIOWrapper(r, "utf-8"))) == [["a", "é"], ["[1]"]]
with host.both() as both:
    print("back", file=both)
    assert both.readline() == b"back\n"
assert host.closed() == 1
assert host.long().read().decode() == "line é\n" * 20_000 and sum(1 for _ in host.long()) == 20_000
with raises(host.Missing): host.failing().read()
host.writer().write("dropped")`)
	if closed := file.closed.Load(); closed != 2 || file.String() != "dropped" {
		t.Errorf("closed %d times, with %q", closed, file.String())
	}
	file.Reset()
	if _, err := interp.Call[any](t.Context(), in, "shutil:copyfileobj", strings.NewReader(long), &file); err != nil || file.String() != long || file.closed.Load() != 2 {
		t.Errorf("got %v and %d bytes, closed %d times", err, file.Len(), file.closed.Load())
	}
}

type closerFunc struct {
	io.Reader
	close func()
}

func (c closerFunc) Close() error { c.close(); return nil }

func TestFileThatComesTooLateIsClosed(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	late, closed := make(chan struct{}), make(chan struct{})
	in := startTools(t, map[string]any{"open": func() io.ReadCloser { cancel(); <-late; return closerFunc{close: func() { close(closed) }} }})
	if err := in.Exec(ctx, "host.open()"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	close(late)
	<-closed
}
