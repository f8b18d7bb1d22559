package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

func concurrency(n int) func(*interp.Interpreter) int {
	return func(*interp.Interpreter) int { return n }
}

func TestConcurrencyLendsOneInterpreterToSeveralJobs(t *testing.T) {
	rt := newRuntime(t)
	p := newPool(t, rt, runtime.PoolConfig{Size: 1, MaxWaiting: -1, Concurrency: concurrency(2)})
	first, second := occupy(t, p), occupy(t, p)
	wantError(t, "a third job", p.Do(t.Context(), execJob("")), runtime.ErrOverloaded)
	wantError(t, "the first two", errors.Join(first(), second()), nil)
	if _, err := rt.NewPool(t.Context(), runtime.PoolConfig{Concurrency: concurrency(0)}); err == nil {
		t.Error("a pool that can run no job was made")
	}
}

func TestUnfitInterpreterIsReplacedAfterItsOtherJobs(t *testing.T) {
	p := newPool(t, newRuntime(t), runtime.PoolConfig{Size: 1, Concurrency: concurrency(3)})
	_, old := evalIn(t, p, "1")
	finish := occupy(t, p)
	unfit := func(context.Context, *interp.Interpreter) error { return fmt.Errorf("leak: %w", runtime.ErrUnfit) }
	wantError(t, "the job", p.Do(t.Context(), unfit), runtime.ErrUnfit)
	var next *interp.Interpreter
	waiting := enqueue(t.Context(), t, p, func(_ context.Context, in *interp.Interpreter) error {
		next = in
		return nil
	})
	if err := errors.Join(finish(), <-waiting); err != nil || next == old {
		t.Errorf("got %v; lent again: %v", err, next == old)
	}
}

func TestTeardownRunsOnceForEachInterpreter(t *testing.T) {
	for _, c := range []struct {
		name string
		end  func(*runtime.Pool) error
		want string
	}{
		{"Shutdown", func(p *runtime.Pool) error { return p.Shutdown(t.Context()) }, "1: <nil>; 2: <nil>; 3: <nil>; "},
		{"Close", (*runtime.Pool).Close, "1: <nil>; 2: <nil>; 3: interpreter is closed; "},
	} {
		var log journal
		p := newPool(t, newRuntime(t), runtime.PoolConfig{Size: 1, MaxUses: 1, Teardown: func(ctx context.Context, in *interp.Interpreter) error {
			fmt.Fprintf(&log, "%d: %v; ", in.ID(), in.Exec(ctx, "pass"))
			panic("which the pool survives")
		}})
		evalIn(t, p, "1")
		waitUntil(t, "it is replaced", func() bool { return p.Stats().Replacements == 1 })
		if err := errors.Join(p.Reload(t.Context()), c.end(p)); err != nil || log.text.String() != c.want {
			t.Errorf("%s: got %q, %v", c.name, &log.text, err)
		}
	}
}
