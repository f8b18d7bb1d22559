package runtime_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

// newParent returns an interpreter that has run source, after importing concurrent.interpreters.
func newParent(t *testing.T, rt *runtime.Runtime, c interp.Config, source string) *interp.Interpreter {
	t.Helper()
	in := newInterpreter(t, rt, c)
	mustExec(t, in, "from concurrent import interpreters\n"+source)
	return in
}

func mustExec(t *testing.T, in *interp.Interpreter, source string) {
	t.Helper()
	if err := in.Exec(t.Context(), source); err != nil {
		t.Fatal(err)
	}
}

func mustRaise(t *testing.T, in *interp.Interpreter, source, text string) {
	t.Helper()
	if err := in.Exec(t.Context(), source); err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("%s: got %v, want %s", source, err, text)
	}
}

func TestFamiliesCannotReachEachOther(t *testing.T) {
	rt := newRuntime(t)
	newParent(t, rt, interp.Config{}, `
import _interpchannels
child, queue, channel = interpreters.create(), interpreters.create_queue(), _interpchannels.create()
assert (child.id, queue.id, channel) == (2, 1, 0)`)
	other := newParent(t, rt, interp.Config{}, `
import _interpchannels
assert interpreters.list_all() == [interpreters.get_main()] == [interpreters.get_current()]`)
	mustRaise(t, other, "interpreters.Interpreter(1)", "InterpreterNotFoundError")
	mustRaise(t, other, "interpreters.Interpreter(2)", "InterpreterNotFoundError")
	mustRaise(t, other, "interpreters.Queue(1)", "QueueNotFoundError")
	mustRaise(t, other, "_interpchannels.recv(0)", "ChannelNotFoundError")
}

func TestChildHasItsCreatorsRightsAndGoModules(t *testing.T) {
	module, err := interp.NewModule("shop", map[string]any{"answer": func() int { return 42 }})
	if err != nil {
		t.Fatal(err)
	}
	in := newParent(t, newRuntime(t), interp.Config{Modules: []*interp.Module{module}}, `
child = interpreters.create()
child.exec("import shop, sys; assert shop.answer() == 42 and 'site' not in sys.modules")`)
	mustRaise(t, in, `child.exec("open('/etc/passwd')")`, "FileNotFoundError")
}

func TestChildrenAndItemsShareTheMemoryLimit(t *testing.T) {
	c := interp.Config{Limits: interp.Limits{Memory: 32 << 20}}
	for name, hoard := range map[string]string{
		"heaps":    `kept.append(interpreters.create()); kept[-1].exec("x = bytes(4 << 20)")`,
		"children": `kept.extend(interpreters.create() for _ in range(100))`,
		"items":    `queue.put(bytes(4 << 20))`,
	} {
		t.Run(name, func(t *testing.T) {
			in := newParent(t, newRuntime(t), c, `
kept, queue = [], interpreters.create_queue()
def hoard():
    try:
        for _ in range(20): `+hoard+`
    finally:
        for child in kept: child.close()
        while queue.qsize(): queue.get()`)
			mustRaise(t, in, "hoard()", "MemoryError")
			mustExec(t, in, "bytes(16 << 20)")
		})
	}
}

func TestDeadlineReachesAGrandchild(t *testing.T) {
	in := newParent(t, newRuntime(t), interp.Config{}, `
child = interpreters.create()
child.exec("from concurrent import interpreters; grandchild = interpreters.create()")`)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := in.Exec(ctx, `child.exec("grandchild.exec('while True: pass')")`); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	mustExec(t, in, `child.exec("grandchild.close()"); child.close()`)
}

const busyChildren = `
import threading, time
busy, threaded = interpreters.create(), interpreters.create()
threaded.exec("import threading; threading.Thread(target=threading.Event().wait).start()")
busy.call_in_thread(exec, "while True: pass", {})
while not busy.is_running(): time.sleep(0.001)`

func TestEndingTheRootEndsBusyChildren(t *testing.T) {
	rt := newRuntime(t)
	newParent(t, rt, interp.Config{}, busyChildren).Close()
	in := newParent(t, rt, interp.Config{}, busyChildren)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := in.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	if ids := rt.IDs(); len(ids) > 0 {
		t.Errorf("%v are left", ids)
	}
}

func TestShutdownDrainsChildrenWithAWarning(t *testing.T) {
	var out, log strings.Builder
	in := newParent(t, newRuntime(t), interp.Config{Stdout: &out, Stderr: &log}, `
child = interpreters.create()
child.exec("import atexit; atexit.register(print, 'bye')")`)
	if err := in.Shutdown(t.Context()); err != nil || out.String() != "bye\n" || !strings.Contains(log.String(), "remaining subinterpreters") {
		t.Errorf("got %v, %q, %q", err, &out, &log)
	}
}

func TestPythonCannotDestroyAChildThatGoRefersTo(t *testing.T) {
	rt := newRuntime(t)
	in := newParent(t, rt, interp.Config{}, "child = interpreters.create()")
	_, release, err := rt.Lookup(in.ID() + 1)
	if err != nil {
		t.Fatal(err)
	}
	mustRaise(t, in, "child.close()", "in use")
	release()
	mustExec(t, in, "child.close()")
}

func TestChildEndsWithTheLastReferenceOfGoOrAScript(t *testing.T) {
	rt := newRuntime(t)
	in := newParent(t, rt, interp.Config{}, "import _interpreters; child = _interpreters.create(reqrefs=True)")
	lookUp := func() func() {
		_, release, err := rt.Lookup(in.ID() + 1)
		if err != nil {
			t.Fatal(err)
		}
		return release
	}
	lookUp()() // before the script has taken its reference
	mustExec(t, in, "_interpreters.incref(child)")
	release := lookUp()
	mustExec(t, in, "for _ in range(3): _interpreters.decref(child)\nassert _interpreters.exec(child, 'pass') is None")
	wantError(t, "after the script gave back more than it took", rt.Destroy(in.ID()+1), runtime.ErrInUse)
	release()
	waitUntil(t, "the child ends", func() bool { return len(rt.IDs()) == 1 })
}

func TestSharedMemoryOutlivesItsOwner(t *testing.T) {
	newParent(t, newRuntime(t), interp.Config{}, `
child, queue = interpreters.create(), interpreters.create_queue()
child.prepare_main(queue=queue)
child.exec("data = bytearray(b'abc'); view = memoryview(data); queue.put(view)")
view = queue.get()
child.exec("view.release(); del data")
child.close()
view[0] = ord('x')
assert view == b'xbc'`)
}
