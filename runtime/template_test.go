package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

// frozenAfter returns a template of an interpreter that has run source, and that interpreter.
func frozenAfter(t *testing.T, rt *runtime.Runtime, c interp.Config, source string) (*runtime.Template, *interp.Interpreter) {
	t.Helper()
	in := newInterpreter(t, rt, c)
	mustExec(t, in, source)
	return templateFrom(t, rt, in), in
}

func templateFrom(t *testing.T, rt *runtime.Runtime, in *interp.Interpreter) *runtime.Template {
	t.Helper()
	tpl, err := rt.NewTemplate(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	return tpl
}

func startCopy(t *testing.T, tpl *runtime.Template, c interp.Config) *interp.Interpreter {
	t.Helper()
	in, err := tpl.NewInterpreter(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return in
}

var eagerly = interp.Config{Options: interp.Options{X: []string{"eagercopy"}}}

func TestNothingTellsACopyFromItsSource(t *testing.T) {
	for _, options := range [][]string{nil, {"walkalways"}} {
		if options != nil && testing.Short() {
			continue // a minute under the race detector
		}
		rt := newRuntime(t)
		in := newInterpreter(t, rt, interp.Config{Options: interp.Options{X: options}})
		mustExec(t, in, string(must(os.ReadFile("testdata/copies/likeness.py"))))
		tpl := templateFrom(t, rt, in)
		layered := templateFrom(t, rt, startCopy(t, tpl, interp.Config{}))
		for _, name := range must(interp.Eval[[]string](t.Context(), in, "list(observers)")) {
			if options != nil && name == "every_dict_operation" {
				continue // too slow
			}
			t.Run(fmt.Sprint(name, options), func(t *testing.T) {
				expression := fmt.Sprintf("observe(%q)", name)
				want := must(interp.Eval[string](t.Context(), in, expression))
				for kind, twin := range map[string]*interp.Interpreter{
					"lazy": startCopy(t, tpl, interp.Config{}), "eager": startCopy(t, tpl, eagerly), "layered": startCopy(t, layered, interp.Config{}),
				} {
					if got, err := interp.Eval[string](t.Context(), twin, expression); got != want || err != nil {
						from := 0
						for from < min(len(got), len(want))-100 && got[from:from+100] == want[from:from+100] {
							from++
						}
						t.Errorf("the %s copy gives %.300s, %v; want %.300s", kind, got[from:], err, want[from:])
					}
				}
			})
		}
	}
}

func TestCopyKeepsTheTraceHook(t *testing.T) {
	tpl, _ := frozenAfter(t, newRuntime(t), interp.Config{}, `
import sys
calls = []
def traced(): pass
sys.settrace(lambda frame, event, arg: calls.append(frame.f_code.co_name))`)
	wantText(t, startCopy(t, tpl, interp.Config{}), "traced() or calls[-1]", "traced")
}

func TestLayersKeepTheirOwnChanges(t *testing.T) {
	rt := newRuntime(t)
	tpl, source := frozenAfter(t, rt, interp.Config{}, "import json\njson.layers = ['base']")
	for _, layer := range []string{"tenant", "request"} {
		in := startCopy(t, tpl, interp.Config{})
		mustExec(t, in, fmt.Sprintf("json.layers.append(%q)", layer))
		tpl.Close()
		tpl = templateFrom(t, rt, in)
		mustExec(t, in, "json.layers.clear()")
	}
	wantText(t, startCopy(t, tpl, interp.Config{}), "json.dumps(json.layers)", `["base", "tenant", "request"]`)
	wantText(t, source, "json.dumps(json.layers)", `["base"]`)
}

func TestClosedTemplateRefusesCopiesAndSparesThoseItHas(t *testing.T) {
	tpl, source := frozenAfter(t, newRuntime(t), interp.Config{}, "import json")
	in := startCopy(t, tpl, interp.Config{})
	source.Close()
	tpl.Close()
	tpl.Close()
	_, err := tpl.NewInterpreter(t.Context(), interp.Config{})
	wantError(t, "copying", err, interp.ErrClosed)
	wantText(t, in, "json.dumps([1])", "[1]")
}

func TestCancelledContextMakesNoTemplateAndNoCopy(t *testing.T) {
	rt := newRuntime(t)
	tpl, source := frozenAfter(t, rt, interp.Config{}, "word = 'kept'")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := rt.NewTemplate(ctx, source)
	wantError(t, "freezing", err, context.Canceled)
	_, err = tpl.NewInterpreter(ctx, interp.Config{})
	wantError(t, "copying", err, context.Canceled)
	wantText(t, source, "word", "kept")
}

func TestRefusalLeavesTheSourceUsable(t *testing.T) {
	rt := newRuntime(t)
	in := newInterpreter(t, rt, interp.Config{})
	mustExec(t, in, "import threading\nstop = threading.Event()\nworker = threading.Thread(target=stop.wait)\nworker.start()")
	_, err := rt.NewTemplate(t.Context(), in)
	if _, ok := errors.AsType[*runtime.CopyError](err); !ok {
		t.Errorf("got %v, want a CopyError", err)
	}
	mustExec(t, in, "stop.set()\nworker.join()")
	wantText(t, startCopy(t, templateFrom(t, rt, in), interp.Config{}), "str(worker.is_alive())", "False")
}

func TestLongChainsAreCopiedWithoutRecursion(t *testing.T) {
	for _, link := range []string{"[chain]", "(chain,)", "{0: chain, 1: 1, 2: 2, 3: 3}"} {
		length := scaled(200_000)
		tpl, _ := frozenAfter(t, newRuntime(t), interp.Config{}, fmt.Sprintf("chain = None\nfor _ in range(%d): chain = %s", length, link))
		for _, c := range []interp.Config{{}, eagerly} {
			in := startCopy(t, tpl, c)
			mustExec(t, in, "import gc\ngc.collect()\nn = 0\nwhile chain: chain, n = chain[0], n + 1")
			wantText(t, in, "str(n)", fmt.Sprint(length))
		}
	}
}
