package interp_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/interp"
)

func TestGoFunctionCallsBackWithItsContext(t *testing.T) {
	var in *interp.Interpreter
	in = startWith(t, map[string]any{
		"again": func(ctx context.Context, n int) (int, error) { return interp.Call[int](ctx, in, "factorial", n) },
	}, "def factorial(n): return n * host.again(n - 1) if n else 1")
	if got, err := interp.Call[int](t.Context(), in, "factorial", 10); got != 3628800 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
	_, err := interp.Call[int](t.Context(), in, "factorial", -1)
	_ = wantException(t, err, "RecursionError")
}

func TestNestedCallCannotShedTheOuterContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var in *interp.Interpreter
	in = startWith(t, map[string]any{
		"cancel": func() { cancel() },
		"spin": func(ctx context.Context) error {
			return in.Exec(context.WithoutCancel(ctx), "try: host.cancel()\nexcept BaseException: pass\nwhile True: pass")
		},
	}, "")
	if err := in.Exec(ctx, "host.spin()"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestGoFunctionMayCloseItsOwnInterpreter(t *testing.T) {
	var in *interp.Interpreter
	in = startWith(t, map[string]any{"quit": func() error { return in.Close() }}, "")
	if err := in.Exec(t.Context(), "host.quit()"); !errors.Is(err, interp.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

// pair returns two interpreters in which host.other runs source in the other one, after before.
func pair(t *testing.T, before func()) (both [2]*interp.Interpreter) {
	for i := range both {
		both[i] = startWith(t, map[string]any{"other": func(ctx context.Context, source string) error {
			before()
			return both[1-i].Exec(ctx, source)
		}}, "")
	}
	return both
}

func TestRequestCycleIsAnErrorThatNamesIt(t *testing.T) {
	both := pair(t, func() {})
	err := both[0].Exec(t.Context(), `host.other("host.other('pass')")`)
	want := fmt.Sprintf("interpreter %d calls interpreter %d calls interpreter %[1]d", both[0].ID(), both[1].ID())
	if !errors.Is(err, interp.ErrCycle) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestInterpretersThatCallEachOtherAtOnceDoNotDeadlock(t *testing.T) {
	var arrived, calls sync.WaitGroup
	arrived.Add(2)
	var errs [2]error
	for i, in := range pair(t, func() { arrived.Done(); arrived.Wait() }) {
		calls.Go(func() { errs[i] = in.Exec(t.Context(), "host.other('pass')") })
	}
	calls.Wait()
	if err := errors.Join(errs[:]...); !errors.Is(err, interp.ErrCycle) {
		t.Errorf("got %v", err)
	}
}

// occupy has an interpreter run source, and returns once that has called host.begun. The function waits for its end.
func occupy(t *testing.T, source string) (*interp.Interpreter, func() error) {
	begun, ended := make(chan struct{}), make(chan error, 1)
	in := startWith(t, map[string]any{"begun": func() { close(begun) }}, "import time, _thread")
	go func() { ended <- in.Exec(t.Context(), source) }()
	<-begun
	return in, func() error { return <-ended }
}

func TestInterruptRaisesKeyboardInterruptOnce(t *testing.T) {
	for _, work := range []string{"while True: pass", "time.sleep(1e6)", "sum(range(10**18))"} {
		in, wait := occupy(t, "try:\n host.begun()\n "+work+"\nexcept KeyboardInterrupt: pass")
		in.Interrupt()
		if err := wait(); err != nil {
			t.Errorf("%s: %v", work, err)
		}
		in.Interrupt()
		wantAlive(t, in)
	}
}

func TestPendingCallRunsInABusyWaitingOrIdleInterpreter(t *testing.T) {
	for _, work := range []string{"while gate.locked(): pass", "gate.acquire()"} {
		in, wait := occupy(t, "gate = _thread.allocate_lock(); gate.acquire(); host.begun()\n"+work)
		_, err := interp.CallPending[any](t.Context(), in, "gate.release")
		if err := errors.Join(err, wait()); err != nil {
			t.Errorf("%s: %v", work, err)
		}
		if got, err := interp.CallPending[int](t.Context(), in, "len", "abc"); got != 3 || err != nil {
			t.Errorf("got %d, %v", got, err)
		}
	}
}

func TestPendingCallsAreBounded(t *testing.T) {
	begun, release := make(chan struct{}), make(chan struct{})
	in := startWith(t, map[string]any{"block": func() { close(begun); <-release }}, "")
	results := make(chan error)
	call := func(target string) {
		_, err := interp.CallPending[any](t.Context(), in, target)
		results <- err
	}
	go call("host.block")
	<-begun
	for range 301 {
		go call("int")
	}
	if err := <-results; !errors.Is(err, ceval.ErrPendingFull) {
		t.Errorf("got %v", err)
	}
	close(release)
	for range 301 {
		if err := <-results; err != nil {
			t.Error(err)
		}
	}
}
