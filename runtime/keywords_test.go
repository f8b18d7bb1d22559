package runtime_test

import (
	"context"
	"errors"
	"testing"

	"github.com/subpy/subpy/interp"
)

// One call is short because binding is linear. A linear loop on the same machine is the yardstick for that.
func TestBindingManyKeywordsStopsAtDeadline(t *testing.T) {
	in := newInterpreter(t, newRuntime(t), interp.Config{Limits: interp.Limits{Memory: 64 << 20}})
	if err := in.Exec(t.Context(), `
import time
row = {f"a{i}": i for i in range(40000)}
exec("def f(" + ",".join(reversed(row)) + "): return a0, a39999")
def cost(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start
assert f(**row) == (0, 39999)
ratio = min(cost(lambda: f(**row)) for _ in range(5)) / min(cost(lambda: {k: 0 for k in row}) for _ in range(5))
assert ratio < 50, f"binding takes {ratio:.0f} times as long as a loop over the keywords"`); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), runawayDeadline)
	defer cancel()
	if err := in.Exec(ctx, "while True: f(**row)"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the deadline", err)
	}
}
