package interp_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	goruntime "runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

func tracebackOf(t *testing.T, err error) string {
	t.Helper()
	return wantException(t, err, "BaseException").Traceback()
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

func TestTracebackReadsAsCPythonPrintsIt(t *testing.T) {
	data, err := os.ReadFile("testdata/tracebacks.txt")
	if err != nil {
		t.Fatal(err)
	}
	bare, err := runtime.New(runtime.Config{}) // with no standard library
	if err != nil {
		t.Fatal(err)
	}
	defer bare.Close()
	for _, entry := range strings.Split(string(data)+"== ", "\n== ")[1:] {
		name, rest, _ := strings.Cut(entry, "\n")
		source, want, isCase := strings.Cut(rest+"\n", "--\n")
		if !isCase {
			continue
		}
		t.Run(name, func(t *testing.T) {
			in, err := bare.NewInterpreter(t.Context(), interp.Config{Options: interp.Options{X: []string{"walkalways"}}})
			if err != nil {
				t.Fatal(err)
			}
			if got := tracebackOf(t, in.Exec(t.Context(), source)); got != want {
				t.Errorf("got:\n%swant:\n%s", got, want)
			}
			if python := os.Getenv("CPYTHON"); python != "" {
				if got, _ := exec.Command(python, "-I", "-c", source).CombinedOutput(); string(got) != want {
					t.Errorf("CPython prints:\n%s", got)
				}
			}
		})
	}
}

func mounting(files fs.FS) interp.Config {
	return interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", FS: files}}}
}

// A watchedFS counts the files that are opened.
type watchedFS struct {
	files  fs.FS
	opened atomic.Int32
}

func (w *watchedFS) Open(name string) (fs.File, error) {
	w.opened.Add(1)
	return w.files.Open(name)
}

func TestSourceFileIsReadOnlyForATraceback(t *testing.T) {
	files := &watchedFS{files: fstest.MapFS{"shop.py": {Data: []byte("# coding: latin-1\r\ndef price(n):\r\n    return '\xe9' + n\r\n")}}}
	in := start(t, mounting(files), "import shop, sys\nbefore = set(sys.modules)")
	files.opened.Store(0)
	_, err := interp.Call[any](t.Context(), in, "shop:price", 1)
	if same, _ := interp.Eval[bool](t.Context(), in, "before == set(sys.modules)"); !same || files.opened.Load() > 0 {
		t.Errorf("an error that nobody printed imported a module, or opened %d files", files.opened.Load())
	}
	in.Close()
	wantIn(t, tracebackOf(t, err), "  File \"/app/shop.py\", line 3, in price\n    return 'é' + n\n           ~~~~^~~\n")
}

func TestTracebackQuotesOnlyFilesThatTheScriptCanRead(t *testing.T) {
	own, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	in := start(t, interp.Config{}, "def fail(name): exec(compile('1 / 0', name, 'exec'))")
	for _, name := range []string{own + "/traceback_test.go", "traceback_test.go"} {
		if text := tracebackOf(t, errorOf(interp.Call[any](t.Context(), in, "fail", name))); strings.Contains(text, "package") {
			t.Errorf("it quotes the host's file:\n%s", text)
		}
	}
}

func TestTracebackQuotesEachPieceOfSource(t *testing.T) {
	in := start(t, interp.Config{}, `
import json, linecache
linecache.cache["<made>"] = (0, None, ["def made(s): return json.loads(s) or 1"], "<made>")
exec(compile("def made(s): return json.loads(s) or 1", "<made>", "exec"))
def first(): made("")`)
	wantIn(t, tracebackOf(t, errorOf(interp.Eval[any](t.Context(), in, " [first()]"))),
		"    [first()]\n     ~~~~~^^\n", `def first(): made("")`, "return json.loads(s) or 1", "raise JSONDecodeError(")
}

func TestErrorKeepsNoneOfAClosedInterpretersHeap(t *testing.T) {
	liveBytes := func() int64 {
		goruntime.GC()
		goruntime.GC()
		var m goruntime.MemStats
		goruntime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	rt, err := runtime.New(runtime.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	before := liveBytes()
	in, err := rt.NewInterpreter(t.Context(), mounting(fstest.MapFS{"m.py": {Data: []byte("data = bytes(64 << 20)\nprint(1)\ndef f(): 1 / 0")}}))
	if err != nil {
		t.Fatal(err)
	}
	_, err = interp.Call[any](t.Context(), in, "m:f")
	in.Close()
	if held := liveBytes() - before; held > 16<<20 {
		t.Errorf("the error keeps %d MiB", held>>20)
	}
	wantIn(t, tracebackOf(t, err), "def f(): 1 / 0")
}

func TestTracebackOfAHostileExceptionIsBounded(t *testing.T) {
	for name, c := range map[string]struct{ source, want string }{
		"str that loops": {`
class E(Exception):
    def __str__(self):
        while True: pass
raise ExceptionGroup("g", [E()] * 15 + [ValueError("plain")])`, "E: <exception str() failed>"},
		"endless notes": {`
class Notes(list):
    def __iter__(self): return iter(int, 1)
e = ValueError()
e.__notes__ = Notes()
raise e`, "0\n0\n...\n"},
		"groups that share members": {`
e = ValueError("x" * 1_000_000)
for _ in range(30): e = ExceptionGroup("g", [e] * 1000)
raise e`, "and 985 more exceptions"},
		"long messages": {`
class E(Exception):
    def __str__(self): return "x" * 1_000_000
raise ExceptionGroup("g", [ExceptionGroup("h", [E()] * 15)] * 3)`, "xxx...\n"},
		"long chain": {`
e = None
for i in range(20_000):
    e, e.__cause__ = ValueError(i), e
raise e`, "[Earlier exceptions omitted]"},
		"deep recursion": {`
import sys
sys.setrecursionlimit(100_000)
def f(): f()
f()`, "[Previous line repeated 999"},
		"deep mutual recursion": {`
import sys
sys.setrecursionlimit(100_000)
def f(): g()
def g(): f()
f()`, "earlier calls omitted]"},
		"long line":       {"def f(): g()\ndef g(): f() # " + strings.Repeat("x", 100_000) + "\nf()", "RecursionError"},
		"forged position": {`raise SyntaxError("m", ("f", 1, -5, "", 1, 1 << 60)) from SyntaxError("n", ("f", 1, 1, "", 1, 1 << 60))`, "SyntaxError: m"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := start(t, interp.Config{}, "")
			text := tracebackOf(t, in.Exec(t.Context(), c.source))
			if wantIn(t, text, c.want); len(text) > 4<<20 {
				t.Errorf("it has %d MiB", len(text)>>20)
			}
			wantAlive(t, in)
		})
	}
}

func TestStopDuringStrIsSeenByTheCaller(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	in := startWith(t, map[string]any{"stop": cancel}, `
class E(Exception):
    def __str__(self):
        host.stop()
        while True: pass`)
	if err := in.Exec(ctx, "raise E"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestTracebackFollowsTheFieldsOfTheError(t *testing.T) {
	made := &interp.Error{Class: "KeyError", Message: "k", Frames: []interp.Frame{{"a.py", 2, "f"}}, Cause: &interp.Error{Class: "OSError"}}
	const want = "OSError\n\nThe above exception was the direct cause of the following exception:\n\n" +
		"Traceback (most recent call last):\n  File \"a.py\", line 2, in f\nKeyError: k\n"
	if got := made.Traceback(); got != want {
		t.Errorf("got:\n%s", got)
	}
	e := wantException(t, start(t, interp.Config{}, "").Exec(t.Context(), "raise ValueError('secret')"), "ValueError")
	if e.Message, e.Frames = "hidden", nil; e.Traceback() != "ValueError: hidden\n" {
		t.Errorf("got:\n%s", e.Traceback())
	}
}

func TestPackageThatLostItsInitGivesHint(t *testing.T) {
	in := start(t, mounting(fstest.MapFS{"shop/tax.py": {}}), "")
	wantIn(t, tracebackOf(t, in.Exec(t.Context(), "from shop import VERSION")), "__init__.py", `"all:"`)
	wantIn(t, tracebackOf(t, errorOf(interp.Call[any](t.Context(), in, "shop:checkout"))), "__init__.py", `"all:"`)
}

func TestGoErrorIsFoundAmongTheMembersOfAGroup(t *testing.T) {
	errOwn := errors.New("out of stock")
	in := startWith(t, map[string]any{"order": func() error { return errOwn }}, `
def caught(f, *args):
    try: f(*args)
    except Exception as e: return e`)
	err := in.Exec(t.Context(), "raise ExceptionGroup('tasks', [caught(host.order), caught(bytes, 1 << 30)])")
	if _, isLimit := errors.AsType[*interp.LimitError](err); !isLimit || !errors.Is(err, errOwn) {
		t.Errorf("got:\n%s", tracebackOf(t, err))
	}
}
