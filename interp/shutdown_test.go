package interp_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
)

func TestShutdownWaitsForThreadsThenRunsExitHandlers(t *testing.T) {
	var out strings.Builder
	in := start(t, interp.Config{Stdout: &out}, `
import atexit, threading
atexit.register(print, "handler")
threading.Thread(target=lambda: (threading.main_thread().join(), print("thread"))).start()
threading.Thread(target=threading.Event().wait, daemon=True).start()
`)
	if err := errors.Join(in.Shutdown(t.Context()), in.Shutdown(t.Context())); err != nil || out.String() != "thread\nhandler\n" {
		t.Errorf("got %q, %v", out.String(), err)
	}
	if err := in.Exec(t.Context(), ""); !errors.Is(err, interp.ErrClosed) {
		t.Errorf("afterwards, got %v", err)
	}
}

func TestShutdownGivesUpWithItsContext(t *testing.T) {
	in := start(t, interp.Config{}, "import threading; threading.Thread(target=threading.Event().wait).start()")
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if err := in.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestCloseAndShutdownAreSafeDuringCalls(t *testing.T) {
	for range 50 {
		in := start(t, interp.Config{}, "import _thread, time; _thread.start_new_thread(time.sleep, (1e6,))")
		var group sync.WaitGroup
		for range 3 {
			group.Go(func() {
				if err := in.Exec(t.Context(), "while True: pass"); !errors.Is(err, interp.ErrClosed) {
					t.Errorf("call: %v", err)
				}
			})
			group.Go(func() { _ = in.Shutdown(t.Context()) })
			group.Go(func() { in.Close() })
		}
		group.Wait()
	}
}
