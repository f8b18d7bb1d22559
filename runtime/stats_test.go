package runtime_test

import (
	"context"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"

	"github.com/subpy/subpy/interp"
)

func TestStatsDescribeABusyInterpreter(t *testing.T) {
	rt := newRuntime(t)
	in := newInterpreter(t, rt, interp.Config{})
	wantError(t, "Exec", in.Exec(t.Context(), "import _thread, time\nkept = bytes(5_000_000)"), nil)
	var group sync.WaitGroup
	group.Go(func() { _ = in.Exec(t.Context(), "_thread.start_new_thread(time.sleep, (1000,))\nwhile True: pass") })
	waitUntil(t, "the thread starts", func() bool { return in.Stats().Threads == 1 })
	group.Go(func() { _ = in.Exec(t.Context(), "pass") })
	waitUntil(t, "the second call waits", func() bool { return in.Stats().Waiting == 1 })

	if s := in.Stats(); !s.Busy || s.Calls != 1 || s.Memory < 5e6 {
		t.Errorf("interpreter: %+v", s)
	}
	if s := rt.Stats(); s.Interpreters != 1 || s.Busy != 1 || s.Waiting != 1 || s.Threads != 1 || s.Calls != 1 || s.Memory < 5e6 {
		t.Errorf("runtime: %+v", s)
	}
	in.Close()
	group.Wait()
	if s := rt.Stats(); s.Interpreters != 0 || s.Started != 1 || s.Calls < 2 || s.Memory != 0 {
		t.Errorf("runtime after Close: %+v", s)
	}
}

func TestStatsCountSharedCode(t *testing.T) {
	rt := newRuntime(t)
	for range 3 {
		wantError(t, "Exec", newInterpreter(t, rt, interp.Config{}).Exec(t.Context(), "import keyword"), nil)
	}
	if s := rt.Stats().CodeCache; s.Misses != 1 || s.Hits != 2 {
		t.Errorf("got %+v", s)
	}
}

func TestProfilesShowTheInterpreterAndItsCaller(t *testing.T) {
	profile := func() string {
		var text strings.Builder
		wantError(t, "profiling", pprof.Lookup("goroutine").WriteTo(&text, 1), nil)
		return text.String()
	}
	in := newInterpreter(t, newRuntime(t), interp.Config{})
	ctx, cancel := context.WithCancel(pprof.WithLabels(t.Context(), pprof.Labels("tenant", "acme")))
	done := make(chan error)
	go func() { done <- in.Exec(ctx, "import time; time.sleep(1000)") }()
	waitUntil(t, "both labels show", func() bool { return strings.Contains(profile(), `{"interpreter":"1", "tenant":"acme"}`) })
	cancel()
	wantError(t, "Exec", <-done, context.Canceled)
	if text := profile(); strings.Contains(text, "acme") || !strings.Contains(text, `{"interpreter":"1"}`) {
		t.Errorf("labels after the call:\n%s", text)
	}
}
