package interp_test

import (
	"context"
	"errors"
	"testing"

	"github.com/subpy/subpy/interp"
)

func TestKeywordsComeLast(t *testing.T) {
	in := start(t, interp.Config{}, "")
	if got, err := interp.Call[int](t.Context(), in, "int", "ff", interp.Keywords{"base": 16}); got != 255 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}

func TestHandleKeepsAnObjectAliveUntilItIsReleased(t *testing.T) {
	in := start(t, interp.Config{}, `
import gc, weakref
class Counter:
    total = 0
    def __init__(self): global alive; alive = weakref.ref(self)
    def add(self, n): self.total += n
    def __call__(self): return self.total
def is_alive(): gc.collect(); return alive() is not None
`)
	ctx := t.Context()
	counter, err := interp.Call[*interp.Object](ctx, in, "Counter")
	if err != nil {
		t.Fatal(err)
	}
	_, err1 := interp.Invoke[any](ctx, counter, "add", 2)
	_, err2 := interp.Call[any](ctx, in, "Counter.add", counter, 3)
	alive, err3 := interp.Call[bool](ctx, in, "is_alive")
	total, err4 := interp.Invoke[int](ctx, counter, "")
	if err := errors.Join(err1, err2, err3, err4); total != 5 || !alive || err != nil {
		t.Errorf("got %d, %v, %v", total, alive, err)
	}

	_, foreign := interp.Call[any](ctx, start(t, interp.Config{}, ""), "id", counter)
	counter.Release()
	_, released := interp.Invoke[int](ctx, counter, "")
	for _, err := range []error{foreign, released} {
		if _, ok := errors.AsType[*interp.ValueError](err); !ok {
			t.Errorf("got %v", err)
		}
	}
	if alive, err := interp.Call[bool](ctx, in, "is_alive"); alive || err != nil {
		t.Errorf("after Release, got %v, %v", alive, err)
	}
}

func TestGoFunctionCallsAPythonCallback(t *testing.T) {
	startWith(t, map[string]any{"apply": func(ctx context.Context, f *interp.Object, n int) (int, error) {
		defer f.Release()
		return interp.Invoke[int](ctx, f, "", n)
	}}, "assert host.apply(lambda n: n * 2, 21) == 42")
}

func TestAsyncFunctionsRunToTheirEndOnOneLoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	in := startWith(t, map[string]any{"cancel": func() { cancel() }}, `
import asyncio
loops = set()
async def count_loops():
    await asyncio.sleep(0)
    loops.add(asyncio.get_running_loop())
    return len(loops)
async def forever():
    host.cancel()
    await asyncio.Event().wait()
`)
	wantLoops := func(want int) {
		t.Helper()
		if got, err := interp.Call[int](t.Context(), in, "count_loops"); got != want || err != nil {
			t.Errorf("got %d, %v; want %d", got, err, want)
		}
	}
	wantLoops(1)
	wantLoops(1)
	if _, err := interp.Call[any](ctx, in, "forever"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wantLoops(2)
}
