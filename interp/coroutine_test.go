package interp_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"testing"

	"github.com/subpy/subpy/interp"
)

func async(f any) interp.Func { return interp.Func{Go: f, Async: true} }

func TestAsyncCallsAllWaitAtOnceWithoutThreads(t *testing.T) {
	const count = 1000
	var arrived sync.WaitGroup
	arrived.Add(count)
	config := toolsConfig(t, map[string]any{"meet": async(func(i int) int { arrived.Done(); arrived.Wait(); return i })})
	config.Options.X = nil
	in := start(t, config, preamble)
	if got := run[int](t, in, "sum(await asyncio.gather(*map(host.meet, range(1000))))"); got != count*(count-1)/2 {
		t.Errorf("got %d", got)
	}
	if threads := run[int](t, in, "__import__('threading').active_count()"); threads != 1 {
		t.Errorf("it has %d threads", threads)
	}
}

func TestAsyncCallIsACoroutine(t *testing.T) {
	in := startTools(t, map[string]any{
		"pair":    async(func(a int) (int, []int) { return a, []int{a} }),
		"nothing": async(func() {}),
		"panics":  async(func() { panic("oops") }),
		"exits":   async(runtime.Goexit),
	})
	run[any](t, in, `
import gc, threading, warnings
assert await host.pair(1) == (1, [1]) and await host.nothing() is None
async with asyncio.TaskGroup() as group:
    task = group.create_task(host.pair(2))
assert task.result() == (2, [2]) and "pair()" in repr(task), task
assert await asyncio.to_thread(asyncio.run, host.pair(3)) == (3, [3])
call = host.nothing()
assert asyncio.iscoroutine(call) and inspect.isawaitable(call)
await call
with raises(RuntimeError, "cannot reuse"): await call
with raises(TypeError, "want int"): host.pair("x")
with raises(RuntimeError, "oops"): await host.panics()
with raises(RuntimeError, "ended its goroutine"): await host.exits()
with warnings.catch_warnings(record=True, action="always") as seen:
    host.pair(4)
    gc.collect()
assert [str(w.message) for w in seen] == ["coroutine 'pair' was never awaited"], seen`)
	run[any](t, in, `
assert asyncio.run(host.pair(5)) == (5, [5])
with raises(RuntimeError, "no running event loop"): host.nothing().send(None)`)
	if got, err := interp.Call[[]any](t.Context(), in, "host:pair", 6); err != nil || got[0] != 6 {
		t.Errorf("got %v, %v", got, err)
	}
}

// A hang is a tool that reports the end of its context, and then does not return until the test is over.
type hang struct {
	began chan struct{}
	ended chan error
}

func startHanging(t *testing.T) (*interp.Interpreter, hang) {
	h, over := hang{make(chan struct{}, 1), make(chan error, 1)}, make(chan struct{})
	t.Cleanup(func() { close(over) })
	return startTools(t, map[string]any{
		"hang":  async(func(ctx context.Context) { h.began <- struct{}{}; <-ctx.Done(); h.ended <- context.Cause(ctx); <-over }),
		"began": async(func() { <-h.began }),
	}), h
}

func TestCancellingATaskEndsTheContextOfItsTool(t *testing.T) {
	in, h := startHanging(t)
	run[any](t, in, `
task = asyncio.create_task(host.hang())
await host.began()
task.cancel()
with raises(asyncio.CancelledError): await task`)
	if cause := <-h.ended; cause != context.Canceled {
		t.Errorf("got %v", cause)
	}
	run[any](t, in, "with raises(TimeoutError): await asyncio.wait_for(host.hang(), 0.001)")
	<-h.ended
}

func TestStoppingOrClosingEndsTheContextOfATool(t *testing.T) {
	in, h := startHanging(t)
	ctx, cancel := context.WithCancelCause(t.Context())
	go func() { <-h.began; cancel(errGone) }()
	if _, err := interp.Run[any](ctx, in, "await host.hang()"); !errors.Is(err, errGone) || <-h.ended != errGone {
		t.Errorf("got %v", err)
	}

	ctx, cancel = context.WithCancelCause(t.Context())
	if _, err := interp.Run[any](ctx, in, "task = asyncio.create_task(host.hang()); await host.began()"); err != nil {
		t.Fatal(err)
	}
	cancel(errGone) // too late to stop the call
	if err := in.Close(); err != nil {
		t.Error(err)
	}
	if cause := <-h.ended; cause != interp.ErrClosed {
		t.Errorf("got %v", cause)
	}
}

func TestToolThatEndsBetweenRunsIsHeardInTheNext(t *testing.T) {
	type key struct{}
	release, returning := make(chan struct{}), make(chan struct{})
	in := startTools(t, map[string]any{"user": async(func(ctx context.Context) any { <-release; defer close(returning); return ctx.Value(key{}) })})
	if _, err := interp.Run[any](context.WithValue(t.Context(), key{}, "ann"), in, "task = asyncio.create_task(host.user()); await asyncio.sleep(0)"); err != nil {
		t.Fatal(err)
	}
	close(release)
	<-returning
	wantAlive(t, in)
	if got := run[string](t, in, "await task"); got != "ann" {
		t.Errorf("got %q", got)
	}
}

func TestToolsThatNeverReturnCountTowardsMemory(t *testing.T) {
	over := make(chan struct{})
	defer close(over)
	config := toolsConfig(t, map[string]any{"hang": async(func() { <-over })})
	config.Limits.Memory, config.Options.X = 16<<20, nil
	in := start(t, config, preamble)
	_, err := interp.Run[any](t.Context(), in, `
for count in range(10_000):
    call = host.hang()
    call.send(None)
    call.close()
await asyncio.sleep(0)`)
	if _ = wantException(t, err, "MemoryError"); run[int](t, in, "count") > 16<<20/(8<<10) {
		t.Error("it started too many")
	}
}

func TestResultIsDeliveredWhileAnotherTaskIsAtTheRecursionLimit(t *testing.T) {
	release := make(chan struct{})
	config := toolsConfig(t, map[string]any{"wait": async(func() int { <-release; return 1 }), "release": func() { close(release) }})
	config.Options.X = nil
	run[any](t, start(t, config, preamble), `
import time
task = asyncio.create_task(host.wait())
await asyncio.sleep(0)
def descend():
    try: descend()
    except RecursionError:
        host.release()
        time.sleep(0.01)
descend()
assert await task == 1`)
}

func TestAsyncToolCallsBack(t *testing.T) {
	type key struct{}
	var in *interp.Interpreter
	in = startTools(t, map[string]any{
		"twice": async(func(ctx context.Context, f func(context.Context, string) (string, error)) (string, error) {
			once, err := f(ctx, "")
			if err != nil {
				return "", err
			}
			return f(ctx, once)
		}),
		"user":   async(func(ctx context.Context) any { return ctx.Value(key{}) }),
		"ask":    async(func(ctx context.Context, source string) (any, error) { return interp.Run[any](ctx, in, source) }),
		"direct": async(func(f func() int) int { return f() }),
	})
	got, err := interp.Run[[]any](context.WithValue(t.Context(), key{}, "u"), in, `
async def add_user(text): return text + await host.user()
async def fail(text): raise KeyError(await host.user())
with raises(KeyError, "u"): await host.twice(fail)

began, seen = asyncio.Event(), asyncio.Future()
async def forever(text):
    began.set()
    try: await asyncio.Future()
    except asyncio.CancelledError: seen.set_result("cancelled"); raise
task = asyncio.create_task(host.twice(forever))
await began.wait()
task.cancel()
[await host.twice(lambda text: text + "x"), await host.twice(add_user), await host.ask("await asyncio.sleep(0, 'a')"),
 str(await host.direct(lambda: asyncio.sleep(0, 4))), await seen]`)
	if err != nil || fmt.Sprint(got) != "[xx uu a 4 cancelled]" {
		t.Errorf("got %v, %v", got, err)
	}
}
