package runtime_test

import (
	"errors"
	"testing"

	"github.com/subpy/subpy/interp"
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
