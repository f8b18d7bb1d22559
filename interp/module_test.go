package interp_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/subpy/subpy/interp"
)

// startWith returns an interpreter that has imported members as the module host, and run some source.
func startWith(t *testing.T, members map[string]any, source string) *interp.Interpreter {
	t.Helper()
	host, err := interp.NewModule("host", members)
	if err != nil {
		t.Fatal(err)
	}
	return start(t, interp.Config{Modules: []*interp.Module{host}}, "import host\n"+source)
}

func TestModuleOffersFunctionsAndValues(t *testing.T) {
	type options struct {
		Separator string
		Upper     bool
	}
	startWith(t, map[string]any{
		"LIMITS":  map[string]int{"daily": 3},
		"nothing": func() {},
		"divide":  func(_ context.Context, a, b int) (int, int, error) { return a / b, a % b, nil },
		"count":   func(prefix string, rest ...float64) string { return fmt.Sprint(prefix, len(rest)) },
		"adder":   func(a int) func(int) int { return func(b int) int { return a + b } },
		"join":    func(parts []string, o options) string { return fmt.Sprint(strings.Join(parts, o.Separator), o.Upper) },
	}, `
assert host.LIMITS == {"daily": 3} and host.nothing() is None
assert host.divide(7, 2) == (3, 1)
assert (host.count("n"), host.count("n", 1, 2.5)) == ("n0", "n2")
assert host.adder(1)(2) == 3
assert host.join(["a", "b"]) == "abfalse"
assert host.join(["a", "b"], separator="-", upper=True) == host.join(("a", "b"), {"separator": "-", "upper": True}) == "a-btrue"
`)
}

func TestWrongArgumentsForAGoFunctionRaiseTypeError(t *testing.T) {
	type item struct{ Price float64 }
	in := startWith(t, map[string]any{"total": func([]item) {}, "price": func(item) {}}, "")
	for call, want := range map[string]string{
		"host.total()":                 "total() takes 1 argument (0 given)",
		"host.total([], x=1)":          "total() takes no keyword arguments here",
		"host.price(cost=1)":           "price() got an unexpected keyword argument 'cost'",
		"host.total([{'price': 'x'}])": "total().args[0][0].price: want float64, got str",
	} {
		if e := wantException(t, in.Exec(t.Context(), call), "TypeError"); e.Message != want {
			t.Errorf("%s: got %q, want %q", call, e.Message, want)
		}
	}
}

func TestModuleThatPythonCouldNotUseIsRefused(t *testing.T) {
	for name, members := range map[string]map[string]any{
		"a b": nil, "key": {"a-b": 1}, "channel": {"f": func(chan int) {}}, "missing": {"f": (func())(nil)},
	} {
		if _, err := interp.NewModule(name, members); err == nil {
			t.Errorf("module %s was accepted", name)
		}
	}
}

func TestGoFailureBecomesAnExceptionThatKeepsIt(t *testing.T) {
	errOwn := errors.New("out of stock")
	in := startWith(t, map[string]any{
		"plain":  func() error { return fmt.Errorf("ordering: %w", errOwn) },
		"file":   func() error { return &fs.PathError{Op: "open", Path: "x", Err: syscall.ENOENT} },
		"chosen": func() error { return &interp.Error{Class: "Refused", Message: "no", Cause: errOwn} },
		"panics": func() { panic(errOwn) },
		"exits":  runtime.Goexit,
	}, "class Refused(Exception): pass\ndef wrapped():\n try: host.plain()\n except Exception as e: raise KeyError from e")
	for call, want := range map[string]struct {
		class string
		cause error
	}{
		"host.plain()": {"RuntimeError", errOwn}, "host.file()": {"FileNotFoundError", fs.ErrNotExist},
		"host.chosen()": {"Refused", errOwn}, "host.panics()": {"RuntimeError", errOwn}, "wrapped()": {"KeyError", errOwn},
	} {
		if err := wantException(t, in.Exec(t.Context(), call), want.class); !errors.Is(err, want.cause) {
			t.Errorf("%s: %v does not lead to %v", call, err, want.cause)
		}
	}
	_ = wantException(t, in.Exec(t.Context(), "host.exits()"), "RuntimeError")
	wantAlive(t, in)
}

func TestOtherThreadsRunDuringAGoFunction(t *testing.T) {
	meeting := make(chan int)
	startWith(t, map[string]any{"give": func(n int) { meeting <- n }, "take": func() int { return <-meeting }}, `
import _thread
_thread.start_new_thread(host.give, (5,))
assert host.take() == 5
`)
}

func TestStoppingAScriptDoesNotWaitForItsGoFunction(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stuck := make(chan struct{})
	defer close(stuck)
	in := startWith(t, map[string]any{"hang": func() { cancel(); <-stuck }}, "")
	if err := in.Exec(ctx, "host.hang()"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wantAlive(t, in)
}
