package wasm_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	goruntime "runtime"
	"strings"
	"testing"

	"github.com/subpy/subpy/ext/internal/scripttest"
	_ "github.com/subpy/subpy/ext/wasm"
	. "github.com/subpy/subpy/internal/algo/wasmfile/wasmtest" //nolint:staticcheck // it is a notation
	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

// guest is the module that testdata/guest.py tests. Its first global is a stack pointer, as LLVM's is.
var guest = Module{
	Functions: []Function{
		{From: "host", Name: "callback", Type: "i:i"},
		{From: "host", Name: "pair", Type: ":IF"},
		{Name: "add", Type: "ii:i", Code: "2000 2001 6a"},
		{Name: "swap", Type: "IfF:FfI", Code: "2002 2001 2000"},
		{Name: "load", Type: "i:i", Code: "2000 2d0000"},
		{Name: "store", Type: "ii:", Code: "2000 2001 3a0000"},
		{Name: "grow", Type: "i:i", Code: "2000 4000"},
		{Name: "bump", Type: ":i", Code: "2301 4101 6a 2401 2301"},
		{Name: "call_back", Type: "i:i", Code: "2000 1000"},
		{Name: "forward", Type: ":IF", Code: "1001"},
		{Name: "divide", Type: "ii:i", Code: "2000 2001 6d"},
		{Name: "spin", Type: ":", Code: "4100 1000 1a  0340 0c00 0b"},
		{Name: "descend", Type: "i:i", Code: "2000 45 047f 4100 05 2000 4101 6b 100c 4101 6a 0b"},
		{Name: "branch_out", Type: "i:", Code: "2000 0440 2000 4101 6b 100d 2000 4101 6b 100d 0b"}, // takes ages with no loop
		{Name: "hoard", Type: ":", Code: "0340 4110 4000 417f 47 0d00 0b 00"},
		{Name: "fill_forever", Type: ":", Code: "4100 1000 1a  0340 4100 4100 3f00 4110 74 fc0b00 0c00 0b"},
		{Name: "indirect", Type: "i:i", Code: "4102 4103 2000 110200"},
		{Name: "trap_in_frame", Type: ":", Code: "2300 4110 6b 2400 00"},
		{Name: "stack_pointer", Type: ":i", Code: "2300"},
		{Name: "vector", Type: "v:"},
		{Name: "lanes", Type: ":i", Code: "4107 fd11 4101 fd11 fdae01 fd1b02"},
		{Name: "await_flag", Type: ":i", Code: "4100 1000 1a  0340 4100 2d0000 45 0d00 0b 2301"},
		{Name: "_initialize", Type: ":", Code: "2301 410a 6c 2401"},
		{Type: ":", Code: "4104 2401"},
		{Name: "__name__", Type: ":"},
	},
	Sections: map[byte][]string{
		Tables:   {"70 00 02"},
		Memories: {"00 01"},
		Globals:  {"7f 01 418008 0b", "7f 01 4100 0b", "7c 00 44 0000000000000440 0b"},
		Exports:  {Name("memory") + "02 00", Name("counter") + "03 01", Name("RATIO") + "03 02"},
		Start:    {"17"},
		Elements: {"00 4100 0b 01 02"},
		Data:     {"00 4110 0b" + Name("hello")},
	},
}

func newSite(t *testing.T) *scripttest.Site {
	site := scripttest.New(t, "host", "def callback(n): return n\ndef pair(): return 1, 2")
	site.Write("guest.wasm", string(guest.Bytes()))
	site.Write("guest.py", "raise AssertionError('the fallback was chosen')")
	return site
}

func TestGuestAsAModule(t *testing.T) { newSite(t).RunScript("testdata/guest.py") }

func TestEachInterpreterAndEachCopyHasItsOwnInstance(t *testing.T) {
	site := newSite(t)
	const change = `
import ctypes, guest
guest.grow(2); guest.store(70_000, 1); guest.memory[16:21] = b"howdy"; guest.bump()
view, cell, bump = memoryview(guest.memory), ctypes.c_ubyte.from_buffer(guest.memory, 70_000), guest.bump`
	site.Start(interp.Config{}, change)
	site.RunInCopies(site.Start(interp.Config{}, change), `
assert guest.counter.value == 41 and bump() == 42 and len(guest.memory) == 3 << 16 and guest.memory[16:21] == b"howdy"
guest.grow(50)
guest.store(70_000, guest.load(70_000) + 1)
assert view[70_000] == cell.value == 2 and guest.indirect(0) == 5`)
}

func TestFailedReloadLeavesTheLastGoodGuest(t *testing.T) {
	dir := t.TempDir()
	deploy := func(file []byte) {
		if err := os.WriteFile(filepath.Join(dir, "kernel.wasm"), file, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	answer := func(ctx context.Context, in *interp.Interpreter) error {
		return in.Exec(ctx, "import kernel\nassert kernel.answer() == 42")
	}
	deploy(Module{Functions: []Function{{Name: "answer", Type: ":i", Code: "412a"}}}.Bytes())
	config := interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", FS: os.DirFS(dir)}}}
	pool, err := newSite(t).NewPool(t.Context(), runtime.PoolConfig{Size: 1, MaxUses: 1, Interpreter: config, Setup: answer})
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Close()
	if deploy([]byte("damaged")); pool.Reload(t.Context()) == nil {
		t.Fatal("reloaded a damaged file")
	}
	for range 2 { // the second job has a new interpreter
		if err := pool.Do(t.Context(), answer); err != nil {
			t.Error(err)
		}
	}
}

func TestGuestThatChangesItsTablesCannotBeFrozen(t *testing.T) {
	site := newSite(t)
	site.Write("tabled.wasm", string(Module{
		Functions: []Function{{Name: "grow", Type: "i:i", Code: "d070 2000 fc0f00"}},
		Sections:  map[byte][]string{Tables: {"70 00 01"}},
	}.Bytes()))
	in := site.Start(interp.Config{}, "import tabled\nassert tabled.grow(1 << 16) == 1 and tabled.grow(1) == -1")
	if _, err := site.NewTemplate(t.Context(), in); err == nil || !strings.Contains(err.Error(), "changes its tables") {
		t.Errorf("got %v", err)
	}
}

func TestRunawayGuestIsStoppedBesideANeighbourAndTheCollector(t *testing.T) {
	site := newSite(t)
	neighbour := site.Start(interp.Config{}, "import guest")
	began := make(chan struct{})
	signal, err := interp.NewModule("signal_go", map[string]any{"began": func(int) int { began <- struct{}{}; return 0 }})
	if err != nil {
		t.Fatal(err)
	}
	in := site.Start(interp.Config{Modules: []*interp.Module{signal}}, "import guest, host, signal_go\nhost.callback = signal_go.began\nguest.grow(200)")
	for _, source := range []string{"guest.spin()", "signal_go.began(0); guest.branch_out(100)", "guest.fill_forever()"} {
		for _, isInterrupt := range []bool{false, true} {
			ctx, cancel := context.WithCancel(t.Context())
			ended := make(chan error)
			go func() { ended <- in.Exec(ctx, source) }()
			<-began
			for range 3 {
				goruntime.GC() // which would wait for ever for a guest that never came up for air
				site.Exec(neighbour, "assert guest.add(1, 2) == 3")
			}
			want := "Cancelled"
			if isInterrupt {
				want = "KeyboardInterrupt"
				in.Interrupt()
			} else {
				cancel()
			}
			if err := <-ended; err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s gave %v, want %s", source, err, want)
			}
			cancel()
			site.Exec(in, "assert guest.add(1, 2) == 3")
		}
	}
}

func wantLimit(t *testing.T, err error, want string) {
	t.Helper()
	if limit, ok := errors.AsType[*interp.LimitError](err); !ok || limit.Limit != want {
		t.Errorf("got %v, want the limit %s", err, want)
	}
}

func TestGuestObeysTheLimits(t *testing.T) {
	const limit = 32 << 20
	site := newSite(t)
	site.Write("large.wasm", string(Module{Sections: map[byte][]string{Memories: {"00 8104"}}}.Bytes()))
	in := site.Start(interp.Config{Limits: interp.Limits{Memory: limit}}, "import guest\nassert guest.grow(513) == -1")
	wantLimit(t, in.Exec(t.Context(), "import large"), "Memory")
	wantLimit(t, in.Exec(t.Context(), "guest.hoard()"), "Memory")
	size, err := interp.Eval[int64](t.Context(), in, "len(guest.memory)")
	if counted := in.Stats().Memory; err != nil || size > limit+limit/8 || size < limit*3/4 || counted < size { // the bound of Limits.Memory
		t.Errorf("it has %d bytes and counts %d: %v", size, counted, err)
	}
	wantLimit(t, in.Exec(t.Context(), "bytearray(8 << 20)"), "Memory")
	site.Exec(in, "import gc, sys\ndel guest, sys.modules['guest']\ngc.collect()\nbytearray(8 << 20)")

	in = site.Start(interp.Config{Limits: interp.Limits{CPU: 500_000_000}}, "")
	wantLimit(t, in.Exec(t.Context(), "import guest; guest.spin()"), "CPU")
}

func TestBadFileIsAnImportErrorThatSaysWhy(t *testing.T) {
	site := newSite(t)
	needing := func(f Function) []byte { return Module{Functions: []Function{f}}.Bytes() }
	files := map[string][]byte{
		"does not start as a WebAssembly binary":          {},
		"it is cut short, at byte":                        guest.Bytes()[:200],
		"larger than 64 MiB":                              make([]byte, 64<<20+1),
		"cannot pop":                                      needing(Function{Type: ":", Code: "6a"}),
		"env.f, and that module cannot be imported":       needing(Function{From: "env", Name: "f"}),
		"host.g, and that module has no such":             needing(Function{From: "host", Name: "g"}),
		"WASI has no function proc_exit(i64)":             needing(Function{From: "wasi_snapshot_preview1", Name: "proc_exit", Type: "I:"}),
		"it failed as it started: wasm.Trap: unreachable": needing(Function{Name: "_initialize", Code: "00"}),
	}
	for want, file := range files {
		site.Write("bad.wasm", string(file))
		err := site.Start(interp.Config{}, "").Exec(t.Context(), "import bad")
		if e, ok := errors.AsType[*interp.Error](err); !ok || e.Class != "ImportError" || !strings.Contains(e.Message, want) || !strings.Contains(e.Message, "/site/bad.wasm") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
