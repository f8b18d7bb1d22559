package runtime_test

import (
	"errors"
	goruntime "runtime"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

// newSender returns an interpreter with a queue, and a class Run whose pickle runs source wherever it is opened.
func newSender(t *testing.T, rt *runtime.Runtime, q *interp.Queue, source string) *interp.Interpreter {
	t.Helper()
	bus, err := interp.NewModule("bus", map[string]any{"queue": q})
	if err != nil {
		t.Fatal(err)
	}
	return newParent(t, rt, interp.Config{Modules: []*interp.Module{bus}}, `
import datetime
from bus import queue
class Run:
    def __init__(self, source, **names): self.args = source, names
    def __reduce__(self): return exec, self.args
`+source)
}

func mustGet[T any](t *testing.T, q *interp.Queue) T {
	t.Helper()
	item, err := interp.Get[T](t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	return item
}

func TestSenderCannotChangeWhatGoGetsFromAnother(t *testing.T) {
	rt := newRuntime(t)
	q, want := rt.NewQueue(0), time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC)
	newSender(t, rt, q, `queue.put(Run("import pickle; pickle.loads = lambda data: None"))`)
	newSender(t, rt, q, "queue.put(datetime.date(2020, 1, 2))")
	if err := q.Put(t.Context(), want); err != nil {
		t.Fatal(err)
	}
	mustGet[any](t, q)
	for _, sender := range []string{"the other tenant", "Go"} {
		if got := mustGet[any](t, q); got != want {
			t.Errorf("the item of %s became %v", sender, got)
		}
	}
}

func TestPickleThatGoOpensHasOnlyItsSendersTrust(t *testing.T) {
	rt := newRuntime(t)
	q := rt.NewQueue(0)
	forger := newSender(t, rt, q, `queue.put((queue, Run("queue.put(print)", queue=queue)))`)
	mustGet[[]*interp.Queue](t, q)
	other := newSender(t, rt, q, "")
	mustRaise(t, other, "queue.get_nowait()", "only plain data")

	mustExec(t, forger, `queue.put((queue, Run("queue.get_nowait()", queue=queue)))`)
	mustExec(t, other, "queue.put(datetime.date(2020, 1, 2))")
	_, err := interp.Get[[]*interp.Queue](t.Context(), q)
	if e, ok := errors.AsType[*interp.Error](errors.Unwrap(err)); !ok || e.Message != "only plain data can pass between unrelated interpreters" {
		t.Errorf("got %v, caused by %v", err, errors.Unwrap(err))
	}
}

func TestQueueKeepsFewInterpretersForManySenders(t *testing.T) {
	const senders = 24
	rt := newRuntime(t)
	q := rt.NewQueue(0)
	newSender(t, rt, q, "queue.put(datetime.date(2020, 1, 2))")
	handle, before := mustGet[*interp.Object](t, q), goruntime.NumGoroutine()
	for range senders {
		newSender(t, rt, q, "queue.put(lambda: 1)").Close()
		if _, err := interp.Get[int](t.Context(), q); !errors.As(err, new(*interp.ValueError)) {
			t.Fatal(err)
		}
	}
	if more := goruntime.NumGoroutine() - before; more > senders/2 {
		t.Errorf("%d senders left %d goroutines", senders, more)
	}
	if got, err := interp.Invoke[string](t.Context(), handle, "isoformat"); got != "2020-01-02" {
		t.Errorf("the first item's handle gives %q, %v", got, err)
	}
}
