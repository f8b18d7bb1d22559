package manual

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
)

func TestInterpretersAreCalledSideBySide(t *testing.T) {
	ctx, rt := t.Context(), newRuntime(t)
	totals, errs := make([]int, 4), make([]error, 4)
	var group sync.WaitGroup
	for i := range totals {
		in, err := rt.NewInterpreter(ctx, interp.Config{})
		check(t, err)
		defer in.Close()
		group.Go(func() { totals[i], errs[i] = interp.Call[int](ctx, in, "sum", []int{i, 10}) })
	}
	group.Wait() // totals is [10 11 12 13]
	check(t, errors.Join(errs...))
	want(t, fmt.Sprint(totals), "[10 11 12 13]")
}

func TestInterpretersShutdownRunsExitHandlers(t *testing.T) {
	ctx, w := t.Context(), new(strings.Builder)
	in, err := newRuntime(t).NewInterpreter(ctx, interp.Config{Stdout: w})
	check(t, err)
	check(t, in.Exec(ctx, "import atexit; atexit.register(print, 'bye')"))
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	err = in.Shutdown(ctx)
	check(t, err)
	want(t, w.String(), "bye\n")
}

func TestInterpretersAreCalledBackWithTheFunctionsContext(t *testing.T) {
	ctx := t.Context()
	in, err := newRuntime(t).NewInterpreter(ctx, interp.Config{})
	check(t, err)
	twice := func(ctx context.Context, name string, x int) (int, error) {
		y, err := interp.Call[int](ctx, in, name, x) // this ctx, not an outer one
		return 2 * y, err
	}
	err = in.Exec(ctx, "def main(twice): return twice('abs', -21)")
	check(t, err)
	answer, err := interp.Call[int](ctx, in, "main", twice) // 42
	check(t, err)
	want(t, answer, 42)
}

func TestInterpretersWorkFromAQueue(t *testing.T) {
	ctx, rt := t.Context(), newRuntime(t)
	in, err := rt.NewInterpreter(ctx, interp.Config{})
	check(t, err)
	err = in.Exec(ctx, `
def work(jobs, results):
    while (job := jobs.get()) is not None:
        results.put(sum(job))
`)
	check(t, err)
	jobs, results := rt.NewQueue(8), rt.NewQueue(8)
	done := make(chan error, 1)
	go func() {
		_, err := interp.Call[any](ctx, in, "work", jobs, results)
		done <- err
	}()

	err = jobs.Put(ctx, []int{1, 2, 3})
	check(t, err)
	total, err := interp.Get[int](ctx, results) // 6
	check(t, err)
	want(t, total, 6)
	err = jobs.Put(ctx, nil) // ends the loop
	check(t, err)
	err = <-done
	check(t, err)
}

func TestInterpretersAreFoundByID(t *testing.T) {
	ctx, rt, w := t.Context(), newRuntime(t), new(strings.Builder)
	in, err := rt.NewInterpreter(ctx, interp.Config{})
	check(t, err)
	for _, id := range rt.IDs() {
		in, release, err := rt.Lookup(id)
		if err != nil {
			continue // it has just been closed
		}
		fmt.Fprintln(w, id, in.Stats().Calls)
		release()
	}
	err = rt.Destroy(in.ID())
	check(t, err)
	want(t, w.String(), "1 0\n")
	want(t, len(rt.IDs()), 0)
}
