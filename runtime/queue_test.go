package runtime_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
)

func mustCall(t *testing.T, in *interp.Interpreter, target string, args ...any) {
	t.Helper()
	if _, err := interp.Call[any](t.Context(), in, target, args...); err != nil {
		t.Fatal(err)
	}
}

func TestQueueCarriesValuesBothWays(t *testing.T) {
	type job struct {
		Due   time.Time
		Reply *interp.Queue
	}
	rt := newRuntime(t)
	jobs, replies := rt.NewQueue(1), rt.NewQueue(0)
	in := newParent(t, rt, interp.Config{}, `
def work(jobs):
    child = interpreters.create()
    child.call(lambda job: job["reply"].put({"due": job["due"], "reply": job["reply"]}), jobs.get())
    child.close()`)
	sent := job{time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC), replies}
	if err := jobs.Put(t.Context(), sent); err != nil || jobs.Len() != 1 {
		t.Fatal(err, jobs.Len())
	}
	mustCall(t, in, "work", jobs)
	in.Close()
	if got, err := interp.Get[job](t.Context(), replies); err != nil || !got.Due.Equal(sent.Due) || got.Reply != replies {
		t.Errorf("got %v, %v", got, err)
	}
	if ids := rt.IDs(); len(ids) > 0 {
		t.Errorf("%v are listed", ids)
	}
}

func TestQueueThatPythonMadeIsAResult(t *testing.T) {
	in := newParent(t, newRuntime(t), interp.Config{}, "queue = interpreters.create_queue(1); queue.put([1, 2])")
	q, err := interp.Eval[*interp.Queue](t.Context(), in, "queue")
	if err != nil {
		t.Fatal(err)
	}
	put := make(chan error)
	go func() { put <- q.Put(t.Context(), "next") }()
	mustExec(t, in, "assert queue.get() == [1, 2] and queue.get() == 'next'")
	if err := <-put; err != nil {
		t.Error(err)
	}
	q.Close()
	mustRaise(t, in, "queue.get()", "QueueNotFoundError")
}

func TestQueueWaitsEndWithTheContextOrClose(t *testing.T) {
	rt := newRuntime(t)
	empty, full := rt.NewQueue(0), rt.NewQueue(1)
	if err := full.Put(t.Context(), 1); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	wait := func(ctx context.Context, end func(), want error) {
		go func() { ended <- full.Put(ctx, 2) }()
		go func() {
			_, err := interp.Get[int](ctx, empty)
			ended <- err
		}()
		time.AfterFunc(5*time.Millisecond, end)
		for range 2 {
			if err := <-ended; !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	wait(ctx, cancel, context.Canceled)
	wait(t.Context(), func() { rt.Close() }, interp.ErrClosed)
}

func TestTenantsThatShareAQueuePassOnlyData(t *testing.T) {
	rt := newRuntime(t)
	module, err := interp.NewModule("bus", map[string]any{"queue": rt.NewQueue(0)})
	if err != nil {
		t.Fatal(err)
	}
	c := interp.Config{Modules: []*interp.Module{module}}
	newParent(t, rt, c, `
from bus import queue
for item in {"a": [1]}, print, lambda: 1, interpreters.create_queue(), memoryview(b""): queue.put(item)
import _interpqueues; _interpqueues.destroy(queue.id)`)
	in := newParent(t, rt, c, `from bus import queue; assert queue.get() == {"a": [1]}`)
	for range 4 {
		mustRaise(t, in, "queue.get_nowait()", "only plain data")
	}
}

func TestQueueOfAnotherRuntimeIsRefused(t *testing.T) {
	in := newInterpreter(t, newRuntime(t), interp.Config{})
	_, err := interp.Call[string](t.Context(), in, "repr", newRuntime(t).NewQueue(0))
	if !errors.As(err, new(*interp.ValueError)) {
		t.Errorf("got %v", err)
	}
}
