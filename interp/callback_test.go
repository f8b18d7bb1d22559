package interp_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/subpy/subpy/interp"
)

func TestCallableBecomesAGoFunction(t *testing.T) {
	in := start(t, interp.Config{}, "import asyncio\nasync def half(n): return n / 2")
	divide := run[func(int, int) (int, int, error)](t, in, "divmod")
	if q, r, err := divide(7, 2); q != 3 || r != 1 || err != nil {
		t.Errorf("got %d, %d, %v", q, r, err)
	}
	_, _, err := divide(1, 0)
	_ = wantException(t, err, "ZeroDivisionError")
	if got, err := run[func(...int) (int, error)](t, in, "max")(1, 5, 2); got != 5 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
	half := run[func(context.Context, int) (float64, error)](t, in, "half")
	if got, err := half(t.Context(), 3); got != 1.5 || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	for source, want := range map[string]string{"1": "want a callable, got int", "len": "must return an error last"} {
		if _, err := interp.Eval[func(string) int](t.Context(), in, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	in.Close()
	if _, err := half(t.Context(), 3); !errors.Is(err, interp.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestCallbackThatCanReturnNoErrorFailsItsTool(t *testing.T) {
	var stderr strings.Builder
	var kept func(string)
	config := toolsConfig(t, map[string]any{
		"sort": func(items []int, compare func(a, b int) int) []int { slices.SortFunc(items, compare); return items },
		"elsewhere": func(f func()) {
			done := make(chan struct{})
			go func() { defer close(done); f() }()
			<-done
		},
		"on":    func(handler func(string)) { kept = handler },
		"fire":  func(event string) { kept(event) },
		"afire": async(func(event string) { kept(event) }),
	})
	config.Stderr = &stderr
	in := start(t, config, preamble)
	run[any](t, in, `
assert host.sort([1, 3, 2], lambda a, b: b - a) == [3, 2, 1]
with raises(ZeroDivisionError): host.sort([1, 2], lambda a, b: 1 / 0)
with raises(KeyError): host.elsewhere(lambda: {}[0])
events = []
host.on(lambda event: events.append(int(event)))
host.fire("1")
await host.afire("2")`)
	kept("3")
	kept("four")
	if got := run[[]int](t, in, "events"); !slices.Equal(got, []int{1, 2, 3}) || !strings.Contains(stderr.String(), "ValueError") {
		t.Errorf("got %v and %q", got, &stderr)
	}
}

func TestCallableIsLetGoWithItsGoFunction(t *testing.T) {
	in := startTools(t, map[string]any{"use": func(f func() error) error { return f() }})
	run[any](t, in, "import gc, weakref\ndef f(): pass\nref = weakref.ref(f)\nhost.use(f)\ndel f")
	for !run[bool](t, in, "gc.collect(); ref() is None") {
		runtime.GC()
	}
}
