package interp_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/subpy/subpy/interp"
)

const generators = `
log = []
def plain(n):
    try:
        for i in range(n):
            log.append(i)
            yield 6 // (2 - i)
    finally: log.append(host.user())

async def concurrent(n):
    task = asyncio.current_task()
    try:
        for i in range(n):
            assert asyncio.current_task() is task
            log.append(i)
            yield await asyncio.sleep(0, 6 // (2 - i))
    finally: log.append(await asyncio.create_task(host.auser()))
`

func startGenerators(t *testing.T) (context.Context, *interp.Interpreter) {
	type key struct{}
	user := func(ctx context.Context) any { return ctx.Value(key{}) }
	in := startTools(t, map[string]any{"user": user, "auser": async(user)})
	run[any](t, in, generators)
	return context.WithValue(t.Context(), key{}, "closed"), in
}

func TestStreamIsLazyAndAlwaysClosesItsGenerator(t *testing.T) {
	base, in := startGenerators(t)
	for _, target := range []string{"plain", "concurrent"} {
		for _, c := range []struct {
			count     int
			leave     string
			want, log string
		}{
			{0, "", "", "[closed]"},
			{2, "", "3 6 ", "[0 1 closed]"},
			{9, "", "3 6 ZeroDivisionError: division by zero", "[0 1 2 closed]"},
			{9, "break", "3 ", "[0 closed]"},
			{9, "panic", "3 ", "[0 closed]"},
			{9, "cancel", "3 context canceled", "[0 closed]"},
		} {
			ctx, cancel := context.WithCancel(base)
			var got strings.Builder
			func() {
				defer func() { _ = recover() }()
				items := 0
				for n, err := range interp.Stream[int](ctx, in, target, c.count) {
					if err != nil {
						fmt.Fprint(&got, err)
						continue
					}
					fmt.Fprint(&got, n, " ")
					if items++; run[int](t, in, "len(log)") != items {
						t.Errorf("%s ran ahead", target)
					}
					switch c.leave {
					case "break":
						return
					case "panic":
						panic(c.leave)
					case "cancel":
						cancel()
					}
				}
			}()
			cancel()
			if log := fmt.Sprint(run[any](t, in, "seen = log[:]; log.clear(); seen")); got.String() != c.want || log != c.log {
				t.Errorf("%s %v gave %q and %s", target, c, &got, log)
			}
		}
	}
}

func collect[T any](ctx context.Context, in *interp.Interpreter, target string, args ...any) (items []T, _ error) {
	for item, err := range interp.Stream[T](ctx, in, target, args...) {
		if err != nil {
			return items, err
		}
		items = append(items, item)
	}
	return items, nil
}

func TestStreamTakesAnyIterable(t *testing.T) {
	ctx, in := startGenerators(t)
	run[any](t, in, `
async def later(): return [(), None]
async def prefetching():
    go = asyncio.Event()
    async def fetch():
        await go.wait()
        return await host.auser()
    task = asyncio.create_task(fetch())
    yield "first"
    go.set()
    yield await task
async def timed():
    async with asyncio.timeout(None) as limit:
        limit.reschedule(asyncio.get_running_loop().time() + 0.001)
        while True: yield 1
`)
	for target, want := range map[string]string{"later": "[[] <nil>]", "prefetching": "[first closed]", "dict": "[]"} {
		if got, err := collect[any](ctx, in, target); fmt.Sprint(got) != want || err != nil {
			t.Errorf("%s gave %v, %v", target, got, err)
		}
	}
	for target, class := range map[string]string{"timed": "TimeoutError", "int": "TypeError", "nothing": "AttributeError"} {
		_, err := collect[any](ctx, in, target)
		_ = wantException(t, err, class)
	}
	_, err := collect[int](ctx, in, "concurrent", 9)
	if e := wantException(t, err, "ZeroDivisionError"); len(e.Frames) != 1 {
		t.Errorf("the traceback is\n%s", e.Traceback())
	}
	if _, err := collect[string](ctx, in, "plain", 2); !errors.As(err, new(*interp.ValueError)) || run[string](t, in, "log[-1]") != "closed" {
		t.Errorf("got %v", err)
	}
}
