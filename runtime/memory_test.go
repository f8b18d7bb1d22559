package runtime_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

const tenantMemory = 32 << 20

var tenant = interp.Config{Limits: interp.Limits{Memory: tenantMemory}}

// expectWithinMemory runs a script that may succeed or reach its limit, but must not keep much more than that limit.
func expectWithinMemory(t *testing.T, source string) {
	t.Helper()
	in := newInterpreter(t, newRuntime(t), tenant)
	defer in.Close()
	before := liveBytes()
	err := in.Exec(t.Context(), "kept = []\n"+source)
	if _, limited := errors.AsType[*interp.LimitError](err); err != nil && !limited {
		t.Fatal(err)
	}
	if held := liveBytes() - before; held > tenantMemory*3/2 {
		t.Errorf("the interpreter holds %d MiB under a limit of %d MiB; the call gave %v", held>>20, tenantMemory>>20, err)
	}
}

func TestGarbageThatIsListedDoesNotPileUp(t *testing.T) {
	for name, drop := range map[string]string{
		"mappings":         "mmap.mmap(-1, 1 << 20)",
		"finalizers":       "Mortal().data = bytes(1 << 20)",
		"weak references":  "x = Plain(); x.data = bytes(1 << 20); kept.append(weakref.ref(x))",
		"classes":          "type('C', (), {'data': bytes(1 << 20)})",
		"interned strings": "sys.intern(f'{i:01000000}')",
	} {
		for _, setting := range []string{"enable", "disable"} {
			t.Run(name+"/gc."+setting, func(t *testing.T) {
				expectWithinMemory(t, `
import gc, mmap, sys, weakref
class Plain: pass
class Mortal:
    def __del__(self): pass
gc.`+setting+`()
for i in range(120): `+drop)
			})
		}
	}
}

func TestCtypesBuffersAreCounted(t *testing.T) {
	expectWithinMemory(t, "import ctypes\nfor _ in range(300): kept.append(ctypes.create_string_buffer(1 << 20))")
}

func TestDeletedPrefixIsFreedOrCounted(t *testing.T) {
	for name, value := range map[string]string{"bytearray": "bytearray(1 << 20)", "list": "[0] * 65536"} {
		t.Run(name, func(t *testing.T) {
			expectWithinMemory(t, "for _ in range(100):\n x = "+value+"\n del x[:-10]\n kept.append(x)")
		})
	}
}

func TestLiteralDoesNotKeepItsWholeSource(t *testing.T) {
	expectWithinMemory(t, `for _ in range(300): kept.append(eval('"a b" #' + "x" * (1 << 18)))`)
}

func TestGrowingContainerFillsMostOfTheLimit(t *testing.T) {
	for name, grow := range map[string]string{
		"bytearray": "x = bytearray()\nwhile True: x += chunk",
		"BytesIO":   "x = io.BytesIO()\nwhile True: x.write(chunk)",
		"StringIO":  "x = io.StringIO()\nwhile True: x.write('x' * 1000)",
		"array":     "x = array.array('b')\nwhile True: x.frombytes(chunk)",
		"list":      "x = []\nwhile True: x.append(0)",
		"dict":      "x = {}\nwhile True: x[len(x)] = 0",
	} {
		t.Run(name, func(t *testing.T) {
			in := newInterpreter(t, newRuntime(t), tenant)
			mustExec(t, in, "import array, io; chunk = bytes(1000)")
			mustRaise(t, in, grow, "MemoryError")
			const usedBytes = "x.tell() if hasattr(x, 'tell') else len(x) * {list: 16, dict: 40}.get(type(x), 1)"
			if used, err := interp.Eval[int](t.Context(), in, usedBytes); used < tenantMemory*85/100 || used > tenantMemory*9/8 || err != nil {
				t.Errorf("it grew to %d MiB under a limit of %d MiB, %v", used>>20, tenantMemory>>20, err)
			}
		})
	}
}

func TestMemoryIsLimitedUnlessThatIsRefused(t *testing.T) {
	rt := newRuntime(t)
	const overDefault = "import mmap; mmap.mmap(-1, 1025 << 20).close()" // it touches no page
	mustRaise(t, newInterpreter(t, rt, interp.Config{}), overDefault, "MemoryError")
	mustExec(t, newInterpreter(t, rt, interp.Config{Limits: interp.Limits{Memory: -1}}), overDefault)
}

func TestStatsAgreeWithTheLiveHeap(t *testing.T) {
	rt := newRuntime(t)
	const source = "import asyncio\nfor _ in range(10): asyncio.run(asyncio.sleep(0))"
	small := interp.Config{Limits: interp.Limits{Memory: 8 << 20}}
	mustExec(t, newInterpreter(t, rt, small), source) // the runtime answers for the library's code, which this loads
	before := liveBytes()
	in := newInterpreter(t, rt, small)
	for _, step := range []string{source, "for _ in range(1000): bytes(10_000)", "kept = [str(i) for i in range(30_000)]"} {
		mustExec(t, in, step)
		// An interpreter that has gone idle walks its heap once, and the walk's own lists must not count.
		waitUntil(t, "what it reports is within half of what Go holds, after "+step, func() bool {
			reported, live := in.Stats().Memory, liveBytes()-before
			return reported <= live*3/2 && live <= reported*3/2
		})
	}
}

func TestCloseStopsFaulthandlersTimer(t *testing.T) {
	rt := newRuntime(t)
	start := func() {
		in := newInterpreter(t, rt, tenant)
		defer in.Close()
		mustExec(t, in, "import faulthandler; data = bytes(1 << 20); faulthandler.dump_traceback_later(3600, file=2)")
	}
	start()
	before := liveBytes()
	for range 100 {
		start()
	}
	if held := liveBytes() - before; held > 4<<20 {
		t.Errorf("100 closed interpreters still hold %d MiB", held>>20)
	}
}

func TestClosedInterpretersLeaveBoundedCodeCache(t *testing.T) {
	const bound = 8 << 20
	lib, err := stdlib.Load()
	if err != nil {
		t.Fatal(err)
	}
	rt, err := runtime.New(runtime.Config{Stdlib: lib, CodeCache: bound})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	before := liveBytes()
	for i := range 40 {
		var source strings.Builder
		for j := range 300 {
			fmt.Fprintf(&source, "def rule%d_%d(a): return [x + %d for x in a if x.y]\nrule%[1]d_%[2]d([])\n", i, j, j)
		}
		in := newInterpreter(t, rt, withApp(fstest.MapFS{"rules.py": {Data: []byte(source.String())}}))
		mustExec(t, in, "import rules")
		in.Close()
	}
	held, reported := liveBytes()-before, rt.Stats().CodeCache.Size
	if reported > bound || held > reported*5/4 || reported > held*5/4 {
		t.Errorf("the cache holds %d KiB, and reports %d of its %d", held>>10, reported>>10, bound>>10)
	}
}

func TestCatchingMemoryErrorDoesNotRaiseLimit(t *testing.T) {
	for name, hoard := range map[string]string{
		"large objects": "kept.append(bytes(1 << 20))",
		"copies":        "kept.append(sample[:])",
		"small objects": "kept.extend([[i] for i in range(20_000)])",
	} {
		t.Run(name, func(t *testing.T) {
			expectWithinMemory(t, `
sample = [0] * 50_000
for _ in range(100):
    try: `+hoard+`
    except MemoryError: pass`)
		})
	}
}

func TestMemoryErrorCanBeHandledAgainAndAgain(t *testing.T) {
	in := newInterpreter(t, newRuntime(t), tenant)
	err := in.Exec(t.Context(), `
def describe(error): return [f"{error!r} {i}" for i in range(1000)]
reports = []
for _ in range(3):
    chain = None
    try:
        while True: chain = [chain]
    except MemoryError as error:
        reports.append(describe(error))
        chain = None`)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := interp.Eval[int](t.Context(), in, "len(reports)"); got != 3 || err != nil {
		t.Errorf("got %d reports, %v", got, err)
	}
}
