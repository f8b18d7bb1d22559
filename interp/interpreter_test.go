package interp_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"go.uber.org/goleak"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// shared has one code cache for all the tests. It starts no goroutine of its own.
var shared = sync.OnceValues(func() (*runtime.Runtime, error) {
	lib, err := stdlib.Load()
	if err != nil {
		return nil, err
	}
	return runtime.New(runtime.Config{Stdlib: lib})
})

// start returns an interpreter that has run some source.
func start(t *testing.T, c interp.Config, source string) *interp.Interpreter {
	t.Helper()
	rt, err := shared()
	if err != nil {
		t.Fatal(err)
	}
	in, err := rt.NewInterpreter(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { in.Close() })
	if err := in.Exec(t.Context(), source); err != nil {
		t.Fatal(err)
	}
	return in
}

func wantException(t *testing.T, err error, class string) *interp.Error {
	t.Helper()
	e, ok := errors.AsType[*interp.Error](err)
	if !ok || !e.IsInstance(class) {
		t.Fatalf("got %v, want %s", err, class)
	}
	return e
}

func wantAlive(t *testing.T, in *interp.Interpreter) {
	t.Helper()
	if got, err := interp.Eval[int](t.Context(), in, "6 * 7"); got != 42 || err != nil {
		t.Errorf("afterwards, got %d, %v", got, err)
	}
}

func TestOutputArrivesByTheEndOfTheCall(t *testing.T) {
	var out strings.Builder
	start(t, interp.Config{Stdin: strings.NewReader("world\n"), Stdout: &out}, "print('hello', input(), end='')")
	if out.String() != "hello world" {
		t.Errorf("got %q", &out)
	}
}

func TestCallFindsGlobalsBuiltinsAndDottedNames(t *testing.T) {
	in := start(t, interp.Config{}, "class Text:\n size = staticmethod(len)\ndef size(s): return len(s)")
	for _, target := range []string{"size", "len", "Text.size", "__main__:Text.size", "builtins:str.__len__"} {
		if got, err := interp.Call[int](t.Context(), in, target, "four"); got != 4 || err != nil {
			t.Errorf("%s: got %d, %v", target, got, err)
		}
	}
	_, err := interp.Call[int](t.Context(), in, "missing")
	_ = wantException(t, err, "AttributeError")
}

func TestCallsFromManyGoroutinesRunOneAtATime(t *testing.T) {
	in := start(t, interp.Config{}, "import time\nn = 0\ndef bump():\n global n\n seen = n\n time.sleep(0)\n n = seen + 1")
	var group sync.WaitGroup
	for range 50 {
		group.Go(func() {
			if _, err := interp.Call[any](t.Context(), in, "bump"); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if got, _ := interp.Eval[int](t.Context(), in, "n"); got != 50 {
		t.Errorf("n is %d", got)
	}
}

func TestErrorHasClassMessageFramesAndCause(t *testing.T) {
	in := start(t, interp.Config{}, "def look():\n try:\n  {}['k']\n except KeyError as e:\n  raise ValueError('bad') from e")
	e := wantException(t, in.Exec(t.Context(), "look()"), "Exception")
	if want := []interp.Frame{{"<string>", 1, "<module>"}, {"<string>", 5, "look"}}; e.Error() != "ValueError: bad" || !slices.Equal(e.Frames, want) {
		t.Errorf("got %v at %v", e, e.Frames)
	}
	_ = wantException(t, e.Cause, "KeyError")
}

func TestDeadlineStopsAScriptAndLeavesItsInterpreterUsable(t *testing.T) {
	in := start(t, interp.Config{}, "import time")
	for _, source := range []string{
		"while True: pass",
		"while True:\n try:\n  while True: pass\n except BaseException: pass",
		"time.sleep(1000)",
		"sum(iter(int, 1))",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		if err := in.Exec(ctx, source); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v", source, err)
		}
		cancel()
		wantAlive(t, in)
	}
}

func TestHostileInputRaisesAnException(t *testing.T) {
	header := "\x2b\x0e\r\n" + strings.Repeat("\x00", 12)
	files := fstest.MapFS{
		"cut.pyc":     {Data: []byte(header + "\xe3\x00")},
		"garbage.pyc": {Data: []byte(header + "\x01\x02\x03")},
		"foreign.pyc": {Data: []byte("not a pyc file at all")},
		"number.pyc":  {Data: []byte(header + "i\x01\x00\x00\x00")},
	}
	in := start(t, interp.Config{Path: []string{"/"}, Mounts: []interp.Mount{{At: "/", FS: files}}}, "import sys")
	for name, c := range map[string]struct{ source, class string }{
		"syntax error":      {"def f(:", "SyntaxError"},
		"endless recursion": {"def f(): f()\nf()", "RecursionError"},
		"native recursion":  {"sys.setrecursionlimit(10**9)\nclass A:\n def __repr__(s): return repr(s)\nrepr(A())", "RecursionError"},
		"nested data":       {"x = []\nfor _ in range(10**5): x = [x]\nrepr(x)", "RecursionError"},
		"nested brackets":   {strings.Repeat("(", 100_000) + strings.Repeat(")", 100_000), "SyntaxError"},
		"truncated pyc":     {"import cut", "EOFError"},
		"garbage pyc":       {"import garbage", "ValueError"},
		"foreign pyc":       {"import foreign", "ImportError"},
		"pyc of a number":   {"import number", "ImportError"},
		"damaged bytecode":  {"exec(compile('x', '', 'exec').replace(co_code=b'\\x1f\\x00' * 4))", "SystemError"},
	} {
		t.Run(name, func(t *testing.T) {
			_ = wantException(t, in.Exec(t.Context(), c.source), c.class)
			wantAlive(t, in)
		})
	}
}

func TestMemoryLimitRaisesMemoryError(t *testing.T) {
	in := start(t, interp.Config{Limits: interp.Limits{Memory: 8 << 20}}, "def hoard():\n kept = []\n while True: kept.append([0] * 100)")
	for _, source := range []string{"hoard()", "'x' * 10**9"} {
		_ = wantException(t, in.Exec(t.Context(), source), "MemoryError")
		wantAlive(t, in)
	}
}

func TestCloseRunsFinalizersAndCanBeRepeated(t *testing.T) {
	var out strings.Builder
	in := start(t, interp.Config{Stdout: &out}, "class Last:\n def __del__(self): print('bye')\nkept = Last()")
	in.Close()
	in.Close()
	if err := in.Exec(t.Context(), "pass"); out.String() != "bye\n" || err != interp.ErrClosed {
		t.Errorf("got %q, and then %v", &out, err)
	}
}
