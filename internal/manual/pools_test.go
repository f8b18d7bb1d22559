package manual

import (
	"context"
	"fmt"
	"runtime/pprof"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

func TestPoolsLendAnInterpreterToAJob(t *testing.T) {
	ctx, rt := t.Context(), newRuntime(t)
	app := fstest.MapFS{"rules.py": {Data: []byte("def check(amount): return amount < 100")}} // or any other fs.FS
	config := interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", FS: app}}}

	pool, err := rt.NewPool(ctx, runtime.PoolConfig{
		Interpreter: config,
		Setup:       func(ctx context.Context, in *interp.Interpreter) error { return in.Exec(ctx, "import rules") },
		Size:        2,
		MaxWaiting:  100,
	})
	check(t, err)
	defer pool.Close()

	var allowed bool
	err = pool.Do(ctx, func(ctx context.Context, in *interp.Interpreter) (err error) {
		allowed, err = interp.Call[bool](ctx, in, "rules:check", 42)
		return err
	})
	check(t, err)
	want(t, allowed, true)
}

func TestPoolsGiveEachJobAFreshCopyOfTheLatestCode(t *testing.T) {
	ctx, rt, w := t.Context(), newRuntime(t), new(strings.Builder)
	app := interp.NewScratch(1 << 20)
	check(t, app.WriteFile("rules.py", []byte("seen = ['old']")))
	config := interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", FS: app}}}
	pool, err := rt.NewPool(ctx, runtime.PoolConfig{
		Interpreter: config,
		Preload:     func(ctx context.Context, in *interp.Interpreter) error { return in.Exec(ctx, "import rules") },
		MaxUses:     1,
	})
	check(t, err)
	visit := func() (seen string) {
		check(t, pool.Do(ctx, func(ctx context.Context, in *interp.Interpreter) (err error) {
			seen, err = interp.Run[string](ctx, in, "rules.seen.append('job'); ' '.join(rules.seen)")
			return err
		}))
		return seen
	}
	for range pool.Stats().Size + 1 {
		want(t, visit(), "old job")
	}

	check(t, app.WriteFile("rules.py", []byte("seen = ['new']")))
	err = pool.Reload(ctx)
	check(t, err)
	want(t, visit(), "new job")

	stats := pool.Stats()
	fmt.Fprintln(w, stats.Jobs, "jobs,", stats.Failed, "failed,", stats.Waiting, "waiting")
	want(t, w.String(), fmt.Sprintln(stats.Size+2, "jobs, 0 failed, 0 waiting"))
}

func TestPoolsProfileHasTheLabelsOfTheCall(t *testing.T) {
	ctx, profile := t.Context(), new(strings.Builder)
	host, err := interp.NewModule("host", map[string]any{"profile": func() error { return pprof.Lookup("goroutine").WriteTo(profile, 1) }})
	check(t, err)
	in, err := newRuntime(t).NewInterpreter(ctx, interp.Config{Modules: []*interp.Module{host}})
	check(t, err)
	const source = "import host; host.profile()"
	ctx = pprof.WithLabels(ctx, pprof.Labels("tenant", "acme"))
	err = in.Exec(ctx, source)
	check(t, err)
	want(t, strings.Contains(profile.String(), `{"interpreter":"1", "tenant":"acme"}`), true)
}
