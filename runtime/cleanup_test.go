package runtime_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/subpy/subpy/interp"
)

// stopInside calls main, which has the call cancelled through host.stop, and returns what it logged and its error.
// The time to clean up is by the clock, so a machine that stalls gets further tries until the log is as wanted.
func stopInside(t *testing.T, source string, want []string) (log []string, err error) {
	t.Helper()
	var cancel context.CancelFunc
	members := map[string]any{
		"stop": func() { cancel() },
		"echo": func(ctx context.Context, text string) (string, error) { return text, ctx.Err() },
	}
	in := startWithHost(t, members, `
log = []
def note(text): log.append(text)
def stop():
    with contextlib.suppress(BaseException): host.stop()
def spin():
    stop()
    while True: pass
`+source)
	for range 20 {
		var ctx context.Context
		ctx, cancel = context.WithCancel(t.Context())
		_, err = interp.Call[any](ctx, in, "main")
		cancel()
		var failure error
		if log, failure = interp.Eval[[]string](t.Context(), in, "[log.pop(0) for _ in log[:]]"); failure != nil {
			t.Fatal(failure)
		}
		if slices.Equal(log, want) {
			break
		}
	}
	return log, err
}

func TestStoppedCallCleansUp(t *testing.T) {
	for name, c := range map[string]struct {
		source string
		want   []string
	}{
		"finally blocks": {`
def main():
    try:
        try: spin()
        finally:
            for word in "a", "b": note(word)
    finally: note("outer")
    note("went on")`, []string{"a", "b", "outer"}},
		"redirect_stdout": {`
import io, sys
def main():
    before = sys.stdout
    try:
        with contextlib.redirect_stdout(io.StringIO()): spin()
    finally: note(str(sys.stdout is before))`, []string{"True"}},
		"contextmanager and Go function": {`
@contextlib.contextmanager
def transaction():
    try: yield
    finally: note(host.echo("rolled back"))
def main():
    with transaction(): spin()`, []string{"rolled back"}},
		"generator of a loop": {`
def rows():
    try: yield 1
    finally: note("closed")
def main():
    for row in rows(): spin()`, []string{"closed"}},
		"stop that comes as a block ends": {`
class Guard:
    def __enter__(self): pass
    def __exit__(self, *exc): note("left")
def main():
    try:
        with Guard():
            try: host.stop()
            except BaseException: pass
    finally: note("done")
    while True: pass`, []string{"left", "done"}},
		"caught stop": {`
def main():
    try: spin()
    except BaseException: note("caught")
    note("went on")`, []string{"caught"}},
		"endless clean-up": {`
def main():
    try: spin()
    finally:
        note("began")
        threading.Event().wait()
        note("went on")`, []string{"began"}},
		"tasks": {`
async def helper():
    try: await asyncio.sleep(1000)
    finally: note("helper")
async def main():
    task = asyncio.create_task(helper())
    await asyncio.sleep(0)
    try: spin()
    finally:
        await asyncio.wait([task])
        note("main")`, []string{"helper", "main"}},
		"asyncio.run": {`
async def wait():
    asyncio.get_running_loop().call_soon(stop)
    try: await asyncio.sleep(1000)
    finally: note("cancelled")
def main(): asyncio.run(wait())`, []string{"cancelled"}},
	} {
		t.Run(name, func(t *testing.T) {
			if log, err := stopInside(t, c.source, c.want); !slices.Equal(log, c.want) || !errors.Is(err, context.Canceled) {
				t.Errorf("got %q, %v; want %q and a cancellation", log, err, c.want)
			}
		})
	}
}

func TestCallThatCatchesItsStopStillFails(t *testing.T) {
	_, err := stopInside(t, `
def main():
    try: spin()
    except BaseException: return "half an answer"`, nil)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v; want a cancellation", err)
	}
}

func TestStopShowsWhereTheCoroutineWas(t *testing.T) {
	for name, source := range map[string]string{
		"waiting":     "async def fetch(): asyncio.get_running_loop().call_soon(stop); await asyncio.sleep(1000)\nasync def main(): await fetch()",
		"computing":   "async def fetch(): spin()\nasync def main(): await fetch()",
		"asyncio.run": "async def fetch(): asyncio.get_running_loop().call_soon(stop); await asyncio.sleep(1000)\ndef main(): asyncio.run(fetch())",
	} {
		t.Run(name, func(t *testing.T) {
			var traceback string
			for try := 0; try < 20 && !strings.Contains(traceback, "in fetch"); try++ {
				_, err := stopInside(t, source, nil)
				e, ok := errors.AsType[*interp.Error](err)
				if !ok {
					t.Fatalf("got %v; want an exception", err)
				}
				traceback = e.Traceback()
			}
			if !strings.Contains(traceback, "in fetch") {
				t.Errorf("the traceback lacks the coroutine:\n%s", traceback)
			}
		})
	}
}
