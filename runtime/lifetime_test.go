package runtime_test

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime/metrics"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

// A folder is a real directory that an interpreter has as its working directory.
type folder struct {
	*testing.T
	dir    string
	config interp.Config
}

func newFolder(t *testing.T) folder {
	dir := t.TempDir()
	root, err := os.OpenRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { root.Close() })
	return folder{t, dir, interp.Config{Dir: "/data", Mounts: []interp.Mount{{At: "/data", Root: root, Writable: true}}}}
}

func (f folder) start(source string) *interp.Interpreter {
	f.Helper()
	in := newInterpreter(f.T, newRuntime(f.T), f.config)
	if err := in.Exec(f.Context(), source); err != nil {
		f.Fatal(err)
	}
	return in
}

func (f folder) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(f.dir, name)) // a missing file is as wrong as an empty one
	return string(data)
}

func (f folder) unzipped(name string) string {
	reader, err := gzip.NewReader(strings.NewReader(f.read(name)))
	if err != nil {
		return err.Error()
	}
	data, err := io.ReadAll(reader)
	if err != nil {
		return err.Error()
	}
	return string(data)
}

func TestCallerSeesWhatADroppedFileHeld(t *testing.T) {
	f := newFolder(t)
	in := f.start(`
import gzip, json
def save(n): json.dump(n, open("plain", "w"))
def compress(n): gzip.open("packed", "wt").write(n)`)
	for n := range 300 { // more often than any budget pays for
		text := strings.Repeat("x", n)
		_, saving := interp.Call[any](t.Context(), in, "save", text)
		if got := f.read("plain"); got != `"`+text+`"` || saving != nil {
			t.Fatalf("call %d left %q, %v", n, got, saving)
		}
		if n%10 == 0 {
			if _, err := interp.Call[any](t.Context(), in, "compress", text); f.unzipped("packed") != text || err != nil {
				t.Fatalf("call %d left %q, %v", n, f.unzipped("packed"), err)
			}
		}
	}
}

func TestIdleInterpreterClosesADroppedSocket(t *testing.T) {
	f := newFolder(t)
	near, far := net.Pipe()
	defer far.Close()
	f.config.Network.Dial = func(context.Context, string, string) (net.Conn, error) { return near, nil }
	f.start("import socket; socket.create_connection(('127.0.0.1', 1))")
	_ = far.SetDeadline(time.Now().Add(hangGuard))
	if _, err := far.Read(make([]byte, 1)); err != io.EOF {
		t.Errorf("the peer read %v", err)
	}
}

func TestBusyScriptClosesADroppedFile(t *testing.T) {
	f := newFolder(t)
	ctx, stop := context.WithTimeout(t.Context(), hangGuard)
	in := f.start("")
	go func() {
		defer stop()
		for ctx.Err() == nil && f.read("note") != "text" {
			time.Sleep(time.Millisecond)
		}
	}()
	if err := in.Exec(ctx, "print('text', end='', file=open('note', 'w'))\nwhile True: pass"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestExitingLeavesDroppedFilesWhole(t *testing.T) {
	f := newFolder(t)
	if err := f.start("import gzip, os").Exec(t.Context(), "gzip.open('packed', 'wt').write('text'); os._exit(0)"); err == nil {
		t.Error("the call succeeded")
	}
	if got := f.unzipped("packed"); got != "text" {
		t.Errorf("the file has %q", got)
	}
}

func TestSlowFinalizersCostCloseNoFile(t *testing.T) {
	f := newFolder(t)
	in := f.start(`
import gzip, time
class Slow:
    def __del__(self): time.sleep(1e6)
before = [Slow() for _ in range(20)]
plain, packed = open("plain", "w"), gzip.open("packed", "wt")
plain.write("text"); packed.write("text")
after = [Slow() for _ in range(20)]`)
	err := in.Close()
	if !errors.Is(err, interp.ErrUnfinished) || !strings.Contains(err.Error(), "Slow was cut short") || in.Close() != err {
		t.Errorf("got %v", err)
	}
	if plain, packed := f.read("plain"), f.unzipped("packed"); plain != "text" || packed != "text" {
		t.Errorf("the files have %q and %q", plain, packed)
	}
}

func TestCloseReportsOnlyWhatWasLost(t *testing.T) {
	for source, want := range map[string]string{
		"file = open('plain', 'w'); file.write('text')":                                     "",
		"class Rude:\n def __del__(self): raise KeyError\nrude = Rude()":                    "",
		"import os; file = open('plain', 'w'); file.write('text'); os.close(file.fileno())": "Bad file descriptor",
	} {
		err := newFolder(t).start(source).Close()
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}

func TestStoppedSweepLeavesFinalizersForLater(t *testing.T) {
	f := newFolder(t)
	ctx, stop := context.WithCancel(t.Context())
	module, err := interp.NewModule("host", map[string]any{"stop": func() { stop() }})
	if err != nil {
		t.Fatal(err)
	}
	f.config.Modules = []*interp.Module{module}
	in := f.start(`
import gc, gzip, host
class Stopper:
    def __del__(self):
        host.stop()
        while True: pass
owner = Stopper()
owner.file = gzip.open("packed", "wt")
owner.file.write("text")`)
	if err := in.Exec(ctx, "del owner; gc.collect()"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if err := in.Close(); err != nil || f.unzipped("packed") != "text" {
		t.Errorf("the file has %q, and Close gave %v", f.unzipped("packed"), err)
	}
}

func TestPoolRunsExitHandlersOfAnInterpreterThatItReplaces(t *testing.T) {
	f := newFolder(t)
	pool, err := newRuntime(t).NewPool(t.Context(), runtime.PoolConfig{Interpreter: f.config, Size: 1, MaxUses: 1})
	if err != nil {
		t.Fatal(err)
	}
	for _, source := range []string{
		"import atexit, threading, time; threading.Thread(target=time.sleep, args=[1e6]).start(); atexit.register(open('log', 'w').write, 'bye')",
		"", // it waits for the replacement
	} {
		if err := pool.Do(t.Context(), func(ctx context.Context, in *interp.Interpreter) error { return in.Exec(ctx, source) }); err != nil {
			t.Fatal(err)
		}
	}
	if got := f.read("log"); got != "bye" {
		t.Errorf("the handler wrote %q", got)
	}
}

func TestFramesKeepNoDeadTemporaries(t *testing.T) {
	for name, source := range map[string]string{
		"suspended generators": `
def sizes():
    size = len(bytes(1 << 20))
    yield size
for _ in range(300):
    kept.append(sizes())
    next(kept[-1])`,
		"yielded values": `
def blocks(): yield bytes(1 << 20)
for _ in range(300):
    kept.append(blocks())
    next(kept[-1])`,
		"finished recursion": `
def total(n):
    info = (n, "a", "b", len(bytes(1 << 20)))
    if n: total(n - 1)
total(300)`,
		"waiting tasks": `
import asyncio
async def wait(event):
    print(1, 2, len(bytes(1 << 20)))
    await event.wait()
async def start():
    kept.extend(asyncio.create_task(wait(asyncio.Event())) for _ in range(300))
    await asyncio.sleep(0)
asyncio.new_event_loop().run_until_complete(start())`,
		"tracebacks": `
def fail(): raise KeyError((1, 2, len(bytes(1 << 20))))
for _ in range(300):
    try: fail()
    except KeyError as error: kept.append(error)`,
	} {
		t.Run(name, func(t *testing.T) {
			in := newInterpreter(t, newRuntime(t), tenant)
			defer in.Close()
			before := liveBytes()
			if err := in.Exec(t.Context(), "kept = []\n"+source); err != nil {
				t.Fatal(err)
			}
			if held := liveBytes() - before; held > tenantMemory*3/2 {
				t.Errorf("the interpreter holds %d MiB under a limit of %d MiB", held>>20, tenantMemory>>20)
			}
		})
	}
}

// Each look at the watched objects starts with a timer, whose function runs on a new goroutine.
func TestIdleInterpreterDoesNoWork(t *testing.T) {
	goroutinesCreated := func() uint64 {
		sample := []metrics.Sample{{Name: "/sched/goroutines-created:goroutines"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	synctest.Test(t, func(t *testing.T) {
		rt, err := runtime.New(runtime.Config{})
		if err != nil {
			t.Fatal(err)
		}
		defer rt.Close()
		mustExec(t, newInterpreter(t, rt, interp.Config{}), `
class Watched:
    def __del__(self): pass
kept, cycle = Watched(), Watched()
cycle.itself = cycle
del cycle`)
		time.Sleep(time.Minute)
		before := goroutinesCreated()
		time.Sleep(24 * time.Hour)
		if created := goroutinesCreated() - before; created > 10 { // Go may start a few of its own
			t.Errorf("%d timers fired in a day of idleness", created)
		}
	})
}
