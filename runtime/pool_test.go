package runtime_test

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

type job = func(context.Context, *interp.Interpreter) error

func newPool(t testing.TB, rt *runtime.Runtime, c runtime.PoolConfig) *runtime.Pool {
	t.Helper()
	p, err := rt.NewPool(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func execJob(source string) job {
	return func(ctx context.Context, in *interp.Interpreter) error { return in.Exec(ctx, source) }
}

// evalIn evaluates an expression in a job, and also returns the interpreter that was lent.
func evalIn(t *testing.T, p *runtime.Pool, expression string) (result int, lent *interp.Interpreter) {
	t.Helper()
	err := p.Do(t.Context(), func(ctx context.Context, in *interp.Interpreter) (err error) {
		lent = in
		result, err = interp.Eval[int](ctx, in, expression)
		return err
	})
	if err != nil {
		t.Error(err)
	}
	return result, lent
}

// occupy starts a job that lasts until finish is called, and then runs a statement.
func occupy(t *testing.T, p *runtime.Pool) (finish func() error) {
	started, release, done := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	go func() {
		done <- p.Do(t.Context(), func(ctx context.Context, in *interp.Interpreter) error {
			close(started)
			<-release
			return in.Exec(ctx, "pass")
		})
	}()
	<-started
	return func() error {
		close(release)
		return <-done
	}
}

func waitUntil(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}

// enqueue starts a job, and returns once it waits.
func enqueue(ctx context.Context, t *testing.T, p *runtime.Pool, j job) <-chan error {
	t.Helper()
	before, done := p.Stats().Waiting, make(chan error, 1)
	go func() { done <- p.Do(ctx, j) }()
	waitUntil(t, "the job waits", func() bool { return p.Stats().Waiting > before })
	return done
}

func wantError(t *testing.T, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// A journal collects text from any goroutine.
type journal struct {
	mu   sync.Mutex
	text strings.Builder
}

func (j *journal) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.Write(p)
}

func (j *journal) String() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.String()
}

func TestPoolReplacesOnlyUnfitInterpreters(t *testing.T) {
	ignoring := func(j job) job {
		return func(ctx context.Context, in *interp.Interpreter) error {
			_ = j(ctx, in)
			return nil
		}
	}
	stopped := func(ctx context.Context, in *interp.Interpreter) error {
		ctx, cancel := context.WithCancel(ctx)
		done := make(chan error)
		go func() {
			done <- in.Exec(ctx, "import _thread, time\n_thread.start_new_thread(time.sleep, (1000,))\nwhile True: pass")
		}()
		waitUntil(t, "the script runs", func() bool { return in.Stats().Threads > 0 })
		cancel()
		return <-done
	}
	for name, c := range map[string]struct {
		job        job
		isReplaced bool
	}{
		"success":               {execJob("pass"), false},
		"exception":             {execJob("1 / 0"), false},
		"limit that was caught": {execJob("try: bytes(1 << 30)\nexcept MemoryError: pass"), false},
		"limit":                 {execJob("bytes(1 << 30)"), true},
		"ignored limit":         {ignoring(execJob("bytes(1 << 30)")), true},
		"stop":                  {stopped, true},
		"ignored stop":          {ignoring(stopped), true},
		"close":                 {func(_ context.Context, in *interp.Interpreter) error { return in.Close() }, true},
		"panic":                 {func(context.Context, *interp.Interpreter) error { panic("job") }, true},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPool(t, newRuntime(t), runtime.PoolConfig{
				Size: 1, Setup: execJob("ready = 1"), Interpreter: interp.Config{Limits: interp.Limits{Memory: 16 << 20}},
			})
			_, before := evalIn(t, p, "ready")
			func() {
				defer func() {
					if panicked := recover() != nil; panicked != (name == "panic") {
						t.Errorf("panic reached the caller: %v", panicked)
					}
				}()
				_ = p.Do(t.Context(), c.job)
			}()
			if _, after := evalIn(t, p, "ready"); (after != before) != c.isReplaced {
				t.Errorf("replaced: got %v, want %v", after != before, c.isReplaced)
			}
		})
	}
}

func TestPoolSkipsAnInterpreterClosedWhileIdle(t *testing.T) {
	rt := newRuntime(t)
	p := newPool(t, rt, runtime.PoolConfig{Size: 1})
	wantError(t, "Destroy", rt.Destroy(rt.IDs()[0]), nil)
	evalIn(t, p, "1")
}

func TestPoolReplacesAfterMaxUses(t *testing.T) {
	for uses, want := range map[int][]int{1: {1, 1, 1, 1}, 3: {1, 2, 3, 1}, 0: {1, 2, 3, 4}} {
		p := newPool(t, newRuntime(t), runtime.PoolConfig{Size: 1, MaxUses: uses, Setup: execJob("n = 0")})
		var got []int
		for range want {
			n, _ := evalIn(t, p, "(n := n + 1)")
			got = append(got, n)
		}
		if !slices.Equal(got, want) {
			t.Errorf("MaxUses %d: got %v, want %v", uses, got, want)
		}
		waitUntil(t, "the next is ready ahead of its job", func() bool { return p.Stats().Idle == 1 })
	}
}

func TestPoolServesWaitersInOrderAndRefusesMore(t *testing.T) {
	p := newPool(t, newRuntime(t), runtime.PoolConfig{Size: 1, MaxWaiting: 5})
	finish := occupy(t, p)
	impatient, giveUp := context.WithCancel(t.Context())
	var order []int
	var results []<-chan error
	for i, ctx := range []context.Context{t.Context(), t.Context(), impatient, t.Context(), t.Context()} {
		results = append(results, enqueue(ctx, t, p, func(context.Context, *interp.Interpreter) error {
			order = append(order, i)
			return nil
		}))
	}
	wantError(t, "one job too many", p.Do(t.Context(), execJob("pass")), runtime.ErrOverloaded)
	giveUp()
	wantError(t, "the job that gave up", <-results[2], context.Canceled)
	wantError(t, "the first job", finish(), nil)
	for _, result := range slices.Delete(results, 2, 3) {
		wantError(t, "a job that waited", <-result, nil)
	}
	if s := p.Stats(); !slices.Equal(order, []int{0, 1, 3, 4}) || s.Jobs != 5 || s.Refused != 1 || s.Idle != 1 {
		t.Errorf("order %v, statistics %+v", order, s)
	}
}

func TestPoolWithoutAQueue(t *testing.T) {
	p := newPool(t, newRuntime(t), runtime.PoolConfig{Size: 1, MaxWaiting: -1})
	finish := occupy(t, p)
	wantError(t, "the second job", p.Do(t.Context(), execJob("pass")), runtime.ErrOverloaded)
	wantError(t, "the first job", finish(), nil)
}

func TestNewPoolLeavesNothingIfItFails(t *testing.T) {
	rt := newRuntime(t)
	var calls atomic.Int32
	for name, c := range map[string]runtime.PoolConfig{
		"size":      {Size: -1},
		"uses":      {MaxUses: -1},
		"exception": {Setup: execJob("import missing")},
		"late panic": {Size: 4, Setup: func(context.Context, *interp.Interpreter) error {
			if calls.Add(1) == 3 {
				panic("setup")
			}
			return nil
		}},
	} {
		_, err := rt.NewPool(t.Context(), c)
		if s := rt.Stats(); err == nil || s.Interpreters != 0 || len(s.Pools) != 0 {
			t.Errorf("%s: got %v, statistics %+v", name, err, s)
		}
	}
}

func TestReloadSeesAnEditThatABytecodeFileWouldHide(t *testing.T) {
	for name, setup := range map[string]string{
		"shared loader":     "import rules",
		"overridden loader": "import sys; sys.addaudithook(lambda *a: None); import rules",
	} {
		t.Run(name, func(t *testing.T) {
			root, err := os.OpenRoot(t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { root.Close() })
			rt := newRuntime(t)
			write := func(source string) {
				path, when := "rules.py", time.Unix(1e9, 0)
				wantError(t, "writing", errors.Join(root.WriteFile(path, []byte(source), 0o600), root.Chtimes(path, when, when)), nil)
			}
			write("version = 1")
			config := interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", Root: root, Writable: true}}}
			wantError(t, "compiling", newInterpreter(t, rt, config).Exec(t.Context(), "import rules; open(rules.__cached__).close()"), nil)
			p := newPool(t, rt, runtime.PoolConfig{Size: 2, Interpreter: config, Setup: execJob(setup)})

			write("version = 2")
			wantError(t, "Reload", p.Reload(t.Context()), nil)
			write("version = )")
			if err := p.Reload(t.Context()); err == nil {
				t.Error("reloaded a syntax error")
			}
			if version, _ := evalIn(t, p, "rules.version"); version != 2 || rt.Stats().Interpreters != 3 {
				t.Errorf("version %d, statistics %+v", version, rt.Stats())
			}
		})
	}
}

func TestReloadLosesNoJob(t *testing.T) {
	rt := newRuntime(t)
	var version atomic.Int64
	p := newPool(t, rt, runtime.PoolConfig{Size: 3, MaxUses: 7, Setup: func(ctx context.Context, in *interp.Interpreter) error {
		_, err := interp.Call[any](ctx, in, "sys:path.insert", 0, version.Load())
		return err
	}})
	finish := occupy(t, p)
	var group sync.WaitGroup
	var done atomic.Bool
	for range 6 {
		group.Go(func() {
			for !done.Load() {
				evalIn(t, p, "1")
			}
		})
	}
	for range 10 {
		want := version.Add(1)
		wantError(t, "Reload", p.Reload(t.Context()), nil)
		if got, _ := evalIn(t, p, "__import__('sys').path[0]"); int64(got) != want {
			t.Errorf("got version %d after reloading %d", got, want)
		}
	}
	done.Store(true)
	group.Wait()
	wantError(t, "the job from before the reloads", finish(), nil)
	waitUntil(t, "the pool has its size", func() bool { return p.Stats().Idle == 3 && rt.Stats().Interpreters == 3 })
}

func TestFailedReplacementsAreRetriedAndLogged(t *testing.T) {
	lib, err := stdlib.Load()
	wantError(t, "Load", err, nil)
	var log journal
	rt, err := runtime.New(runtime.Config{Stdlib: lib, Logger: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	wantError(t, "New", err, nil)
	var attempts atomic.Int32
	p := newPool(t, rt, runtime.PoolConfig{Name: "shop", Size: 1, Setup: func(context.Context, *interp.Interpreter) error {
		if n := attempts.Add(1); n == 2 || n == 3 {
			return errors.New("outage")
		}
		return nil
	}})
	wantError(t, "closing", p.Do(t.Context(), func(_ context.Context, in *interp.Interpreter) error { return in.Close() }), nil)
	evalIn(t, p, "1")
	wantError(t, "Reload", p.Reload(t.Context()), nil)
	if s := p.Stats(); s.FailedReplacements != 2 || s.Replacements != 1 || s.Reloads != 1 {
		t.Errorf("statistics %+v", s)
	}
	wantError(t, "Close", rt.Close(), nil)
	for _, want := range []string{
		`DEBUG msg="interpreter started" interpreter=1`,
		`INFO msg="pool started" pool=shop size=1`,
		`DEBUG msg="interpreter closed" interpreter=1`,
		`WARN msg="replacing an interpreter" pool=shop interpreter=1 uses=1 cause="interpreter is closed"`,
		`ERROR msg="replacement failed" pool=shop error="setting up an interpreter: outage"`,
		`INFO msg="pool reloaded" pool=shop`,
		`INFO msg="pool closed" pool=shop`,
	} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("the log lacks %s:\n%s", want, &log)
		}
	}
}

func TestPoolShutdownServesTheQueueAndRunsExitHandlers(t *testing.T) {
	var out journal
	p := newPool(t, newRuntime(t), runtime.PoolConfig{
		Size: 1, MaxWaiting: 1, Interpreter: interp.Config{Stdout: &out}, Setup: execJob("import atexit; atexit.register(print, 'bye')"),
	})
	finish := occupy(t, p)
	queued, done := enqueue(t.Context(), t, p, execJob("print('served')")), make(chan error)
	go func() { done <- p.Shutdown(t.Context()) }()
	waitUntil(t, "jobs are refused", func() bool { return errors.Is(p.Do(t.Context(), execJob("pass")), interp.ErrClosed) })
	wantError(t, "Reload", p.Reload(t.Context()), interp.ErrClosed)
	wantError(t, "jobs and Shutdown", errors.Join(finish(), <-queued, <-done), nil)
	if out.String() != "served\nbye\n" {
		t.Errorf("output %q", &out)
	}
}

func TestClosingStopsJobsWaitersAndReloads(t *testing.T) {
	expired, cancel := context.WithCancel(t.Context())
	cancel()
	for name, end := range map[string]func(*runtime.Runtime, *runtime.Pool){
		"pool":    func(_ *runtime.Runtime, p *runtime.Pool) { wantError(t, "Close", p.Close(), nil) },
		"runtime": func(rt *runtime.Runtime, _ *runtime.Pool) { wantError(t, "Close", rt.Close(), nil) },
		"shutdown": func(_ *runtime.Runtime, p *runtime.Pool) {
			wantError(t, "Shutdown", p.Shutdown(expired), context.Canceled)
		},
	} {
		t.Run(name, func(t *testing.T) {
			rt := newRuntime(t)
			var setups atomic.Int32
			p := newPool(t, rt, runtime.PoolConfig{Size: 1, Setup: func(ctx context.Context, in *interp.Interpreter) error {
				if setups.Add(1) > 1 {
					return in.Exec(ctx, "while True: pass")
				}
				return nil
			}})
			finish := occupy(t, p)
			queued, reloaded := enqueue(t.Context(), t, p, execJob("pass")), make(chan error)
			go func() { reloaded <- p.Reload(t.Context()) }()
			waitUntil(t, "the reload begins", func() bool { return setups.Load() > 1 })
			end(rt, p)
			if s := rt.Stats(); s.Interpreters != 0 || len(s.Pools) != 0 {
				t.Errorf("statistics %+v", s)
			}
			for _, err := range []error{finish(), <-queued, <-reloaded, p.Do(t.Context(), execJob("pass"))} {
				wantError(t, "after closing", err, interp.ErrClosed)
			}
		})
	}
}

func BenchmarkPool(b *testing.B) {
	for name, uses := range map[string]int{"warm": 0, "fresh": 1} {
		b.Run(name, func(b *testing.B) {
			p := newPool(b, newRuntime(b), runtime.PoolConfig{MaxUses: uses, Setup: execJob("def same(x): return x")})
			b.ReportAllocs()
			for b.Loop() {
				err := p.Do(b.Context(), func(ctx context.Context, in *interp.Interpreter) error {
					_, err := interp.Call[int](ctx, in, "same", 1)
					return err
				})
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
