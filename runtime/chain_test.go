package runtime_test

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"runtime/debug"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
)

//go:embed testdata/chains.py
var chainSource string

var (
	chainLength = flag.Int("chain.length", 300_000, "how many native objects are wrapped around each other")
	everyChain  = flag.Bool("chain.every", false, "try every kind of chain, which takes a minute, and not only those of callables")
)

// Go ends the process when a stack overflows. Counted recursion fits in the smaller stack that this test allows.
func TestChainsOfNativeObjectsDoNotOverflowTheStack(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes minutes under the race detector")
	}
	defer debug.SetMaxStack(debug.SetMaxStack(64 << 20))
	rt := newRuntime(t)
	start := func(t *testing.T) *interp.Interpreter {
		in := newInterpreter(t, rt, interp.Config{Limits: interp.Limits{Memory: 1 << 30}})
		t.Cleanup(func() { in.Close() })
		if err := in.Exec(t.Context(), chainSource); err != nil {
			t.Fatal(err)
		}
		return in
	}
	// A step that takes quadratic time is cut short.
	step := func(t *testing.T, in *interp.Interpreter, patience time.Duration, function string, args ...any) {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		began := time.Now()
		if _, err := interp.Call[any](ctx, in, "__main__:"+function, args...); err != nil && !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("%s%v: %.3000v", function, args, err)
		}
		if elapsed := time.Since(began); elapsed > patience {
			t.Logf("%s%v was stopped after %v", function, args, elapsed)
		}
	}
	chains := "CALLABLES"
	if *everyChain {
		chains = "CHAINS"
	}
	table, err := interp.Eval[struct {
		Chains     []string
		Operations int
	}](t.Context(), start(t), "dict(chains=list("+chains+"), operations=len(OPERATIONS))")
	if err != nil {
		t.Fatal(err)
	}
	t.Run("cycles", func(t *testing.T) { step(t, start(t), hangGuard, "close_cycles") })
	for _, name := range table.Chains {
		t.Run(name, func(t *testing.T) {
			in := start(t)
			step(t, in, 3*time.Second, "build", name, *chainLength)
			for i := range table.Operations {
				step(t, in, time.Second, "operate", i)
			}
		})
	}
}
