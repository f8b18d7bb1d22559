package runtime_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

func counted(calls *atomic.Int64, source string) job {
	return func(ctx context.Context, in *interp.Interpreter) error {
		calls.Add(1)
		return in.Exec(ctx, source)
	}
}

func TestPreloadRunsOnceAndSetupInEachCopy(t *testing.T) {
	var preloads, setups, teardowns atomic.Int64
	rt := newRuntime(t)
	p := newPool(t, rt, runtime.PoolConfig{
		Size: 2, MaxUses: 1,
		Preload: counted(&preloads, "seen = [1]"), Setup: counted(&setups, "seen.append(10)"), Teardown: counted(&teardowns, "pass"),
	})
	for range 5 {
		if got, _ := evalIn(t, p, "seen.append(100) or sum(seen)"); got != 111 {
			t.Errorf("a job saw %d, want 111", got)
		}
	}
	if err := p.Close(); err != nil {
		t.Error(err)
	}
	if preloads.Load() != 1 || setups.Load() < 5 || teardowns.Load() < 5 {
		t.Errorf("%d preloads, %d setups and %d teardowns", preloads.Load(), setups.Load(), teardowns.Load())
	}
	if s := rt.Stats(); s.Templates != 0 || s.Interpreters != 0 {
		t.Errorf("the closed pool left %+v", s)
	}
}

func TestShutdownEndsEveryCopyInGoodOrder(t *testing.T) {
	var setups, teardowns atomic.Int64
	p := newPool(t, newRuntime(t), runtime.PoolConfig{
		Size: 2, MaxUses: 1, Preload: execJob("pass"), Setup: counted(&setups, "pass"),
		Teardown: func(ctx context.Context, _ *interp.Interpreter) error {
			if ctx.Err() == nil {
				teardowns.Add(1)
			}
			return nil
		},
	})
	for range 5 {
		evalIn(t, p, "1")
	}
	if err := p.Shutdown(t.Context()); err != nil || setups.Load() != 7 || teardowns.Load() != 7 {
		t.Errorf("Shutdown returned %v after %d setups and %d teardowns, want 7 of each", err, setups.Load(), teardowns.Load())
	}
}

func TestReloadMakesANewTemplateOrKeepsTheOld(t *testing.T) {
	rt := newRuntime(t)
	app := fstest.MapFS{"prices.py": {Data: []byte("tea = 3")}, "late.py": {Data: []byte("cake = 30")}}
	p := newPool(t, rt, runtime.PoolConfig{
		Size: 1, MaxUses: 1, Preload: execJob("import prices"), Setup: execJob("assert prices.tea"),
		Interpreter: interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", FS: app}}},
	})
	for _, c := range []struct {
		prices, late string
		fails        bool
		want         int
	}{
		{"tea = 4", "cake = 40", false, 44},
		{"tea = coffee", "cake = 50", true, 44},
		{"tea = 0", "cake = 60", true, 44},
		{"tea = 7", "cake = 70", false, 77},
	} {
		waitUntil(t, "the pool is idle", func() bool { return p.Stats().Idle == 1 })
		app["prices.py"].Data, app["late.py"].Data = []byte(c.prices), []byte(c.late)
		if err := p.Reload(t.Context()); (err != nil) != c.fails {
			t.Errorf("%s: Reload returned %v", c.prices, err)
		}
		for range 2 {
			if got, _ := evalIn(t, p, "prices.tea + __import__('late').cake"); got != c.want {
				t.Errorf("%s: got %d, want %d", c.prices, got, c.want)
			}
		}
		if n := rt.Stats().Templates; n != 1 {
			t.Errorf("%s: %d templates are open", c.prices, n)
		}
	}
}

func TestPreloadThatCannotBeCopiedFailsThePool(t *testing.T) {
	rt := newRuntime(t)
	_, err := rt.NewPool(t.Context(), runtime.PoolConfig{
		Preload: execJob("import threading; threading.Thread(target=threading.Event().wait, daemon=True).start()"),
	})
	if !errors.As(err, new(*runtime.CopyError)) {
		t.Errorf("got %v, want a CopyError", err)
	}
	if s := rt.Stats(); s.Templates != 0 || s.Interpreters != 0 {
		t.Errorf("the failure left %+v", s)
	}
}

func TestPoolsShareATemplateAndLeaveItOpen(t *testing.T) {
	rt := newRuntime(t)
	in := must(rt.NewInterpreter(t.Context(), interp.Config{}))
	if err := in.Exec(t.Context(), "layers = [1]"); err != nil {
		t.Fatal(err)
	}
	base := must(rt.NewTemplate(t.Context(), in))
	for want, preload := range map[int]job{1: nil, 11: execJob("layers.append(10)")} {
		p := newPool(t, rt, runtime.PoolConfig{Size: 1, MaxUses: 1, Template: base, Preload: preload})
		for range 2 {
			if got, _ := evalIn(t, p, "sum(layers)"); got != want {
				t.Errorf("got %d, want %d", got, want)
			}
		}
		if err := p.Close(); err != nil || rt.Stats().Templates != 1 {
			t.Errorf("Close returned %v, and left %d templates", err, rt.Stats().Templates)
		}
	}
}
