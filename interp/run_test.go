package interp_test

import (
	"context"
	"errors"
	"flag"
	"strings"
	"testing"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

// run returns the value of some source, which must not fail.
func run[T any](t *testing.T, in *interp.Interpreter, source string) T {
	t.Helper()
	result, err := interp.Run[T](t.Context(), in, source)
	if e, ok := errors.AsType[*interp.Error](err); ok {
		t.Fatal(e.Traceback())
	} else if err != nil {
		t.Fatal(err)
	}
	return result
}

// startTools returns an interpreter that has imported asyncio, and members as the module host.
func startTools(t *testing.T, members map[string]any) *interp.Interpreter {
	t.Helper()
	return start(t, toolsConfig(t, members), preamble)
}

func toolsConfig(t *testing.T, members map[string]any) interp.Config {
	t.Helper()
	host, err := interp.NewModule("host", members)
	if err != nil {
		t.Fatal(err)
	}
	config := interp.Config{Modules: []*interp.Module{host}, Stderr: t.Output()}
	if *walkAlways {
		config.Options.X = []string{"walkalways"}
	}
	return config
}

var walkAlways = flag.Bool("walkalways", false, "show values that the code for tools fails to hold, as make conform does")

const preamble = `
import asyncio, host, inspect

class raises:
    def __init__(self, kind, text=""): self.kind, self.text = kind, text
    def __enter__(self): return self
    def __exit__(self, kind, error, _):
        self.error = error
        assert isinstance(error, self.kind) and self.text in str(error), repr(error)
        return True
`

func TestRunReturnsItsLastExpression(t *testing.T) {
	in := start(t, interp.Config{}, "import asyncio")
	for source, want := range map[string]any{
		"":                                     nil,
		"x = 6":                                nil,
		"'text'":                               "text",
		"'doc'\n__doc__":                       "doc",
		"a = 1; a + 1":                         2,
		"\uFEFFa = 2\r\na * 2  # note\r\n\r\n": 4,
		"if True:\n    5":                      nil,
		"n: int = 3\nn":                        3,
		"await asyncio.sleep(0, 7)":            7,
		"y = await asyncio.sleep(0, 4)\ny * 2": 8,
		"asyncio.run(asyncio.sleep(0, 9))":     9,
		"async with asyncio.timeout(9): z = 1\nz":             1,
		"async def g(): yield 3\nsum([i async for i in g()])": 3,
	} {
		if got := run[any](t, in, source); got != want {
			t.Errorf("%q gave %v, want %v", source, got, want)
		}
	}
	if !run[bool](t, in, "inspect = __import__('inspect')\nasync def f(): pass\nc = f()\nc.close()\ninspect.iscoroutine(c)") {
		t.Error("the coroutine is not one")
	}
}

func TestStateLastsBetweenRuns(t *testing.T) {
	in := start(t, interp.Config{}, "")
	run[any](t, in, `
import asyncio, contextvars, decimal
user = contextvars.ContextVar("user")
queue = asyncio.Queue()
async def double(): return 2 * await queue.get()
task = asyncio.create_task(double())
user.set("ann")
decimal.getcontext().prec = 3
await asyncio.sleep(0)`)
	if got := run[string](t, in, "await queue.put(21)\nf'{await task} {user.get()} {decimal.Decimal(2) / 3}'"); got != "42 ann 0.667" {
		t.Errorf("got %q", got)
	}
}

func TestTracebackQuotesEachRunAndNoEventLoop(t *testing.T) {
	in := start(t, interp.Config{}, "")
	run[any](t, in, "import asyncio\nasync def share(n):\n    return 10 / n")
	_, err := interp.Run[any](t.Context(), in, "n = 0\nawait share(n)")
	want := `Traceback (most recent call last):
  File "<run 2>", line 2, in <module>
    await share(n)
  File "<run 1>", line 3, in share
    return 10 / n
           ~~~^~~
ZeroDivisionError: division by zero
`
	if got := wantException(t, err, "ZeroDivisionError").Traceback(); got != want {
		t.Errorf("got\n%s", got)
	}
	got := run[[]string](t, in, "import inspect, traceback\ntry: await share(0)\nexcept Exception: text = traceback.format_exc()\ntext, inspect.getsource(share)")
	if !strings.Contains(got[0], "    return 10 / n\n") || got[1] != "async def share(n):\n    return 10 / n\n" {
		t.Errorf("Python sees %q", got)
	}
}

func TestRunThatFailsLeavesTheInterpreterUsable(t *testing.T) {
	var stderr strings.Builder
	in := start(t, interp.Config{Stderr: &stderr}, "import asyncio, gc")
	for source, class := range map[string]string{
		"x = (":                            "SyntaxError",
		"return 1":                         "SyntaxError",
		"def f(): await 1":                 "SyntaxError",
		"await 1":                          "TypeError",
		"await asyncio.sleep(0); exit_now": "NameError",
		"await asyncio.sleep(0); raise SystemExit":                "SystemExit",
		"asyncio.current_task().cancel(); await asyncio.sleep(9)": "asyncio.exceptions.CancelledError",
	} {
		_, err := interp.Run[any](t.Context(), in, source)
		_ = wantException(t, err, class)
		if got := run[int](t, in, "gc.collect(); await asyncio.sleep(0); await asyncio.sleep(0, 1)"); got != 1 || stderr.Len() > 0 {
			t.Errorf("after %q, got %d and %q", source, got, &stderr)
		}
	}
}

func TestRunNeedsNoLibrary(t *testing.T) {
	rt, err := runtime.New(runtime.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	in, err := rt.NewInterpreter(context.Background(), interp.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if got := run[int](t, in, "x = 2\nx * 3"); got != 6 {
		t.Errorf("got %d", got)
	}
}
