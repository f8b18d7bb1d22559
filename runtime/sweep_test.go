package runtime_test

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

//go:embed testdata/sweep.py
var sweepSource string

//go:embed testdata/unprepared.py
var unpreparedSource string

var (
	sweepSeed   = flag.Int("sweep.seed", 1, "the seed of the arguments")
	sweepRounds = flag.Int("sweep.rounds", 8, "how often each native function is called")
)

// startSweep returns an interpreter with no rights, and the names of what it can call in a module.
func startSweep(t *testing.T, rt *runtime.Runtime, module string) (*interp.Interpreter, []string) {
	in := newInterpreter(t, rt, interp.Config{Limits: interp.Limits{Memory: 64 << 20, Threads: 4, Children: 4, OpenFiles: 64}})
	if err := in.Exec(t.Context(), sweepSource); err != nil {
		t.Fatal(err)
	}
	targets, err := interp.Call[[]string](t.Context(), in, "__main__:prepare", module)
	if err != nil {
		t.Fatal(err)
	}
	return in, targets
}

func TestNativeFunctionsSurviveAwkwardArguments(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes minutes under the race detector")
	}
	rt := newRuntime(t)
	modules, err := interp.Eval[[]string](t.Context(), newInterpreter(t, rt, interp.Config{}), "__import__('sys').builtin_module_names")
	if err != nil {
		t.Fatal(err)
	}
	// A few calls wait or compute for ever. The rest must have time to spare, or the machine's speed would choose what is tried.
	patience := 400*time.Millisecond + time.Duration(*sweepRounds)*time.Millisecond
	for _, module := range modules {
		t.Run(module, func(t *testing.T) {
			in, targets := startSweep(t, rt, module)
			for i, name := range targets {
				ctx, cancel := context.WithTimeout(t.Context(), patience)
				_, err := interp.Call[any](ctx, in, "__main__:sweep", i, *sweepSeed, *sweepRounds)
				cancel()
				if errors.Is(err, interp.ErrInternal) {
					t.Errorf("%s: %v", name, err)
				}
				if err != nil { // whatever went wrong may last, like a profiler that was left on
					t.Logf("%s spoiled the interpreter: %.200v", name, err)
					in.Close()
					in, _ = startSweep(t, rt, module)
				}
			}
			in.Close()
		})
	}
	if panics := rt.Stats().Panics; panics > 0 {
		t.Errorf("%d interpreters panicked", panics)
	}
}

// CPython crashes on this script, so it cannot be among those that both run.
func TestNativeObjectsAreSafeWithoutTheirSetUp(t *testing.T) {
	if err := newInterpreter(t, newRuntime(t), interp.Config{}).Exec(t.Context(), unpreparedSource); err != nil {
		t.Error(err)
	}
}
