package interp_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/interp"
)

// cpuBudget is ample for all that the tests do but spin, once their imports are cached.
const cpuBudget = 100 * time.Millisecond

const spinner = `
import _thread, time
def spin():
    while True: pass
def in_thread(f):
    done = _thread.allocate_lock()
    done.acquire()
    _thread.start_new_thread(lambda: (f(), done.release()), ())
    done.acquire()
`

func wantLimit(t *testing.T, err error, limit string) {
	t.Helper()
	if e, ok := errors.AsType[*interp.LimitError](err); !ok || e.Limit != limit {
		t.Fatalf("got %v, want the limit %s", err, limit)
	}
}

func withHost(t *testing.T, c interp.Config, members map[string]any) interp.Config {
	t.Helper()
	m, err := interp.NewModule("host", members)
	if err != nil {
		t.Fatal(err)
	}
	c.Modules = []*interp.Module{m}
	return c
}

func processCPU() time.Duration {
	var ts unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &ts)
	return time.Duration(ts.Nano())
}

func awaitNoThreads(in *interp.Interpreter) {
	for in.Stats().Threads > 0 {
		time.Sleep(time.Millisecond)
	}
}

func TestCPULimitStopsEveryKindOfWork(t *testing.T) {
	for name, source := range map[string]string{
		"loop":         "spin()",
		"caught":       "while True:\n try: spin()\n except BaseException: pass",
		"thread":       "in_thread(spin)",
		"child":        "import _interpreters as i; i.exec(i.create(), 'while True: pass')",
		"nested calls": "import host\nwhile True: host.back()",
		"brief bursts": "while True: time.sleep(1e-6); sum(range(3000))",
		"pbkdf2":       "import _hashlib; _hashlib.pbkdf2_hmac('sha256', b'a', b'b', 2**31 - 1)",
		"compressing":  "import _bz2\nc, data = _bz2.BZ2Compressor(1), bytes(range(256)) * 400\nwhile True: c.compress(data)",
		"unpacking":    "import _bz2\nc = _bz2.BZ2Compressor(1)\ndata = c.compress(bytes(99999)) + c.flush()\nwhile True: _bz2.BZ2Decompressor().decompress(data)",
	} {
		t.Run(name, func(t *testing.T) {
			var in *interp.Interpreter
			back := func(ctx context.Context) error { return in.Exec(ctx, "sum(range(9999))") }
			in = start(t, withHost(t, interp.Config{Limits: interp.Limits{CPU: cpuBudget}}, map[string]any{"back": back}), spinner)
			before := in.Stats().CPU
			wantLimit(t, in.Exec(t.Context(), source), "CPU")
			if used := in.Stats().CPU - before; used < cpuBudget {
				t.Errorf("it was stopped after %v", used)
			}
			awaitNoThreads(in)
			wantAlive(t, in)
		})
	}
}

func TestWaitingIsFree(t *testing.T) {
	const limit = cpuBudget / 2
	wait := func() { time.Sleep(limit + limit/5) }
	config := interp.Config{Limits: interp.Limits{CPU: limit}, Stdout: writerWith(func(p []byte) (int, error) { wait(); return len(p), nil })}
	in := start(t, withHost(t, config, map[string]any{"wait": wait}), spinner+"import host")
	for _, source := range []string{"time.sleep(0.06)", "host.wait()", "in_thread(host.wait)", "print()"} {
		if err := in.Exec(t.Context(), source); err != nil {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestThreadsLeftSpinningAreStopped(t *testing.T) {
	for _, work := range []string{
		"spin",
		"lambda: __import__('_interpreters').exec(__import__('_interpreters').create(), 'while True: pass')",
		"heir",
	} {
		in := start(t, interp.Config{Limits: interp.Limits{CPU: cpuBudget}}, spinner+`
def heir():
    try: spin()
    finally: _thread.start_new_thread(heir, ())
_thread.start_new_thread(`+work+", ())")
		awaitNoThreads(in)
		wantAlive(t, in)
	}
}

func TestWaitingThreadOutlivesACallThatRanOutOfCPU(t *testing.T) {
	in := start(t, interp.Config{Limits: interp.Limits{CPU: cpuBudget}}, spinner+`
import _queue
jobs, results = _queue.SimpleQueue(), _queue.SimpleQueue()
_thread.start_new_thread(lambda: (results.put(None), results.put(jobs.get() * 2)), ())
results.get()`)
	wantLimit(t, in.Exec(t.Context(), "spin()"), "CPU")
	if _, err := interp.CallPending[int](t.Context(), in, "int"); err != nil { // it wakes the thread
		t.Error(err)
	}
	if got, err := interp.Eval[int](t.Context(), in, "jobs.put(21) or results.get()"); got != 42 || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestCompilingAnImportCounts(t *testing.T) {
	source := strings.Repeat("def f(a, b):\n    return [a + b * i for i in range(9) if i]\n", 3000)
	app := fstest.MapFS{"big.py": {Data: []byte(source)}}
	in := start(t, interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", FS: app}}}, "")
	wantShareOfProcess(t, 0.3, []*interp.Interpreter{in}, "import big")
}

// wantShareOfProcess runs source in all the interpreters at once, and compares their CPU time with that of the process.
func wantShareOfProcess(t *testing.T, least float64, all []*interp.Interpreter, source string) {
	t.Helper()
	var counted time.Duration
	for _, in := range all {
		counted -= in.Stats().CPU
	}
	before := processCPU()
	var group sync.WaitGroup
	for _, in := range all {
		group.Go(func() {
			if err := in.Exec(t.Context(), source); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	process := processCPU() - before
	for _, in := range all {
		in.Close()
		counted += in.Stats().CPU
	}
	if share := float64(counted) / float64(process); share < least || share > 1.2 {
		t.Errorf("the interpreters counted %v of the process's %v", counted, process)
	}
}

func TestInterpretersThatCompeteForProcessorsAddUpToTheProcess(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	for _, limit := range []time.Duration{0, time.Hour} {
		var all []*interp.Interpreter
		for range 10 {
			all = append(all, start(t, interp.Config{Limits: interp.Limits{CPU: limit}}, ""))
		}
		wantShareOfProcess(t, 0.5, all, "for i in range(500_000): pass")
	}
}

type pulled func() (int, bool)

func (next pulled) MarshalText() ([]byte, error) {
	n, _ := next()
	return fmt.Append(nil, n), nil
}

// Go ends the process if a goroutine that is pinned for its CPU clock resumes a coroutine.
func TestHostCodeMayResumeCoroutines(t *testing.T) {
	next, stop := iter.Pull(func(yield func(int) bool) { _ = yield(1) && yield(2) && yield(3) })
	defer stop()
	in := start(t, withHost(t, interp.Config{}, map[string]any{"next": next, "quick": interp.Func{Go: next, NonBlocking: true}}),
		"import host\nassert host.next() == (1, True) and host.quick() == (2, True)")
	if got, err := interp.Call[int](t.Context(), in, "int", struct{ pulled }{next}); got != 3 || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestGoCallsAreLimitedForEachCall(t *testing.T) {
	var calls atomic.Int64
	var in *interp.Interpreter
	members := map[string]any{
		"tool": func() { calls.Add(1) },
		"back": func(ctx context.Context) error { calls.Add(1); return in.Exec(ctx, "host.back()") },
	}
	in = start(t, withHost(t, interp.Config{Limits: interp.Limits{GoCalls: 5}}, members), spinner+`
import host
def insist():
    for _ in range(9):
        try: host.tool()
        except RuntimeError: pass`)
	for _, source := range []string{"while True: host.tool()", "insist()", "in_thread(insist)", "host.back()"} {
		calls.Store(0)
		if wantLimit(t, in.Exec(t.Context(), source), "GoCalls"); calls.Load() != 5 {
			t.Errorf("%s made %d calls", source, calls.Load())
		}
		if err := in.Exec(t.Context(), "for _ in range(5): host.tool()"); err != nil {
			t.Error(err)
		}
	}
}
