package greenlet_test

import (
	"context"
	"errors"
	goruntime "runtime"
	"strings"
	"testing"

	_ "github.com/subpy/subpy/ext/greenlet"
	"github.com/subpy/subpy/ext/internal/scripttest"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules"
	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

const prelude = `
import gc, threading
from checks import raises
from greenlet import *
main, log = getcurrent(), []
def pause():
    try: getcurrent().parent.switch()
    finally: log.append('finally')
def started(run=pause):
    g = greenlet(run)
    g.switch()
    return g
`

func newSite(t *testing.T) *scripttest.Site {
	return scripttest.New(t, "greenlet", "from ._greenlet import *")
}

func init() {
	crash := func(*object.Thread, object.Value, []object.Value, *object.Tuple) (object.Value, error) {
		panic("a planted bug")
	}
	modules.Register(modules.Extension{Module: &object.ModuleDef{Name: "planted", Functions: []object.FuncDef{{Name: "crash", Call: crash}}}})
}

// hosted returns a configuration in which the module host has one function, call.
func hosted(t *testing.T, call any) interp.Config {
	t.Helper()
	host, err := interp.NewModule("host", map[string]any{"call": call})
	if err != nil {
		t.Fatal(err)
	}
	return interp.Config{Modules: []*interp.Module{host}}
}

// goroutines counts those of all greenlets in the process.
func goroutines() int {
	stacks := make([]byte, 16<<20)
	return strings.Count(string(stacks[:goruntime.Stack(stacks, true)]), "core.(*tree).live(")
}

func TestGreenletsBehaveAsOnCPython(t *testing.T) { newSite(t).RunScript("testdata/greenlets.py") }

func TestNoGoroutineOutlivesTheInterpreter(t *testing.T) {
	for name, source := range map[string]string{
		"kept":             "kept = [started() for _ in range(3)]",
		"in native code":   "kept = started(lambda: sorted([1, 2], key=lambda _: pause()))",
		"in a generator":   "kept = started(lambda: list(pause() for _ in 'ab'))",
		"in a finalizer":   "class Thing:\n  def __del__(self): pause()\nkept = started(lambda: (Thing() and 0, gc.collect()))",
		"refusing to exit": "def run():\n  while True:\n    try: main.switch()\n    except BaseException: pass\nstarted(run)\ngc.collect()",
		"in a daemon": `
ready = threading.Event()
def work():
    kept = started()
    started(lambda: (ready.set(), threading.Event().wait()))
threading.Thread(target=work, daemon=True).start()
ready.wait()`,
	} {
		t.Run(name, func(t *testing.T) {
			in := newSite(t).Start(interp.Config{}, prelude+source)
			if goroutines() == 0 {
				t.Error("no greenlet is suspended")
			}
			if err := in.Close(); err != nil || goroutines() != 0 {
				t.Errorf("Close returned %v, and left %d goroutines", err, goroutines())
			}
		})
	}
}

func TestNoGoroutineOutlivesItsThread(t *testing.T) {
	newSite(t).Start(interp.Config{}, prelude+`
thread = threading.Thread(target=lambda: log.append(started()))
thread.start()
thread.join()
assert log[0].dead and len(log) == 1`)
	if n := goroutines(); n != 0 {
		t.Errorf("%d goroutines are left", n)
	}
}

func TestSuspendedFinalizerDoesNotHoldUpOthers(t *testing.T) {
	newSite(t).Start(interp.Config{}, prelude+`
class Thing:
    def __del__(self): pause()
kept = started(lambda: (Thing() and 0, gc.collect()))
assert not kept.dead
started()
gc.collect()
assert log == ['finally']`)
}

func TestCancellingStopsGreenlets(t *testing.T) {
	for name, work := range map[string]string{
		"computing": "while True: pass",
		"waiting":   "threading.Event().wait()",
		"switching": "while True: pause()",
		"resisting": "while True:\n    try: greenlet(threading.Event().wait).switch()\n    except BaseException: pass",
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			site := newSite(t)
			in := site.Start(hosted(t, func() { cancel() }), prelude+"import host\nkept = started()\ndef run():\n  host.call()\n  "+work)
			if err := in.Exec(ctx, "g = greenlet(run)\nwhile True: g.switch()"); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, want a cancellation", err)
			}
			site.Exec(in, "assert getcurrent() is main and kept\nkept.switch()\nassert kept.dead")
		})
	}
}

func TestStacksCountTowardTheMemoryLimit(t *testing.T) {
	for name, step := range map[string]string{
		"kept":             "kept.append(started())",
		"refusing to exit": "started(resist)",
	} {
		t.Run(name, func(t *testing.T) {
			const limit, leastStack = 16 << 20, 24 << 10
			in := newSite(t).Start(interp.Config{Limits: interp.Limits{Memory: limit}}, prelude+`
import sys
sys.stderr, kept = None, []
def resist():
    while True:
        try: main.switch()
        except GreenletExit: pass`)
			err := in.Exec(t.Context(), "for _ in range(5000): "+step)
			if failure, ok := errors.AsType[*interp.Error](err); !ok || failure.Class != "MemoryError" {
				t.Errorf("got %v, want a MemoryError", err)
			}
			if n := goroutines(); n == 0 || n > 2*limit/leastStack {
				t.Errorf("%d goroutines are suspended", n)
			}
		})
	}
}

func TestDroppedGreenletsMakeRoom(t *testing.T) {
	newSite(t).Start(interp.Config{Limits: interp.Limits{Memory: 16 << 20}}, prelude+"for _ in range(5000): started()")
}

func TestPanicRetiresOnlyItsInterpreter(t *testing.T) {
	site := newSite(t)
	bystander := site.Start(interp.Config{}, prelude)
	in := site.Start(interp.Config{}, prelude+"import planted\nkept = started()")
	err := in.Exec(t.Context(), "sorted([1], key=lambda _: started(lambda: started(planted.crash)))")
	if err == nil || !strings.Contains(err.Error(), "a planted bug") {
		t.Errorf("got %v, want the panic", err)
	}
	if in.Exec(t.Context(), "pass") == nil {
		t.Error("the interpreter is still in use")
	}
	if in.Close(); goroutines() != 0 {
		t.Errorf("%d goroutines are left", goroutines())
	}
	site.Exec(bystander, "assert greenlet(int).switch() == 0")
}

func TestCallFromGoCannotBeLeftUnfinished(t *testing.T) {
	var in *interp.Interpreter
	site := newSite(t)
	in = site.Start(hosted(t, func(ctx context.Context, source string) error { return in.Exec(ctx, source) }), prelude+"import host")
	site.Exec(in, `
host.call("assert greenlet(int).switch() == 0")
greenlet(host.call).switch("with raises(error, 'call from Go'): main.switch()")`)
}

func TestResumedGreenletWorksForTheCallThatResumesIt(t *testing.T) {
	type user struct{}
	site := newSite(t)
	in := site.Start(hosted(t, func(ctx context.Context) any { return ctx.Value(user{}) }), prelude+`
import host
def serve():
    while True: main.switch(host.call())
g = greenlet(serve)`)
	for _, want := range []string{"ada", "bob"} {
		if got, err := interp.Eval[string](context.WithValue(t.Context(), user{}, want), in, "g.switch()"); got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestTemplatesCopyAllButSuspendedGreenlets(t *testing.T) {
	site := newSite(t)
	in := site.Start(interp.Config{}, prelude+`
main.name, pending, finished, suspended = 'main', greenlet(pause), started(int), started()
settrace(lambda event, pair: log.append(event))`)
	_, err := site.NewTemplate(t.Context(), in)
	if _, ok := errors.AsType[*runtime.CopyError](err); !ok || !strings.Contains(err.Error(), "started and not finished") {
		t.Errorf("got %v, want a refusal", err)
	}
	site.Exec(in, "suspended.switch()\nlog.clear()")
	site.RunInCopies(in, `
assert getcurrent() is main is pending.parent and main.name == 'main' and finished.dead and not pending
pending.switch()
assert pending and log == ['switch', 'switch']`)
	if in.Close(); goroutines() != 0 {
		t.Errorf("%d goroutines are left", goroutines())
	}
}
