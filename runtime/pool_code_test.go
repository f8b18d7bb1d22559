package runtime_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

// A deployment is a pool of one interpreter, whose Setup imports the module rules from a real folder.
type deployment struct {
	*runtime.Pool
	t   *testing.T
	dir string
}

// ways are how an interpreter can come to see a folder.
var ways = map[string]func(t *testing.T, dir string) interp.Config{
	"read-only": func(_ *testing.T, dir string) interp.Config {
		return interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", FS: os.DirFS(dir)}}}
	},
	"writable": func(t *testing.T, dir string) interp.Config {
		root, err := os.OpenRoot(dir)
		wantError(t, "opening", err, nil)
		t.Cleanup(func() { root.Close() })
		return interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", Root: root, Writable: true}}}
	},
	"host files": func(_ *testing.T, dir string) interp.Config {
		return interp.Config{HostFiles: true, Options: interp.Options{ScriptDir: dir}}
	},
}

var firstVersion = map[string]string{
	"rules.py":            "version = 1\ndef load(name): return __import__(name, fromlist=['version']).version",
	"late.py":             "version = 1",
	"gone.py":             "version = 1",
	"warns.py":            "version = 1\n'\\d'", // so its loader's methods read it
	"shop/__init__.py":    "",
	"shop/cart.py":        "version = 1",
	"company/team/app.py": "version = 1",
	"stock.txt":           "1",
}

var lateModules = []string{"late", "gone", "warns", "shop.cart", "company.team.app"}

func deploy(t *testing.T, way string) deployment {
	d := deployment{t: t, dir: t.TempDir()}
	for name, text := range firstVersion {
		d.write(name, text)
	}
	config := ways[way](t, d.dir)
	d.Pool = newPool(t, newRuntime(t), runtime.PoolConfig{Size: 1, Interpreter: config, Setup: execJob("import rules")})
	return d
}

func (d deployment) write(name, text string) {
	name = filepath.Join(d.dir, name)
	wantError(d.t, "writing", errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)), nil)
}

func (d deployment) replace() {
	err := d.Do(d.t.Context(), func(context.Context, *interp.Interpreter) error { return runtime.ErrUnfit })
	wantError(d.t, "the job", err, runtime.ErrUnfit)
	waitUntil(d.t, "the replacement is ready", func() bool { return d.Stats().Idle == 1 })
}

func (d deployment) expect(expression string, want int) {
	d.t.Helper()
	if got, _ := evalIn(d.t, d.Pool, expression); got != want {
		d.t.Errorf("%s = %d, want %d", expression, got, want)
	}
}

func (d deployment) expectVersion(want int) {
	d.t.Helper()
	d.expect("rules.version", want)
	for _, name := range lateModules {
		d.expect("rules.load('"+name+"')", want)
	}
}

func (d deployment) failReload() {
	if d.Reload(d.t.Context()) == nil {
		d.t.Fatal("reloaded broken code")
	}
}

func TestFailedReloadLeavesTheLastGoodCode(t *testing.T) {
	for way := range ways {
		t.Run(way, func(t *testing.T) {
			d := deploy(t, way)
			for name := range firstVersion {
				d.write(name, "version = )")
			}
			d.write("stock.txt", "7")
			d.write("late/__init__.py", "version = )")
			d.write("json.py", "version = )")
			wantError(t, "removing", errors.Join(os.Remove(d.dir+"/gone.py"), os.RemoveAll(d.dir+"/shop")), nil)
			d.failReload()
			for range 2 {
				d.expectVersion(1)
				d.expect("__import__('json').loads(open(rules.__file__.replace('rules.py', 'stock.txt')).read())", 7)
				d.replace()
			}
			if failed := d.Stats().FailedReplacements; failed > 0 {
				t.Errorf("%d replacements failed", failed)
			}

			for name, text := range firstVersion {
				d.write(name, text+"\nversion = 2")
			}
			d.write("late/__init__.py", "version = 2")
			wantError(t, "Reload", d.Reload(t.Context()), nil)
			wantError(t, "removing", os.RemoveAll(d.dir), nil)
			d.failReload()
			d.replace()
			d.expectVersion(2)
		})
	}
}

func TestTimeoutsDoNotDrainAPoolWhoseFilesAreBroken(t *testing.T) {
	for way := range ways {
		t.Run(way, func(t *testing.T) {
			d := deploy(t, way)
			d.write("rules.py", "version = )")
			err := d.Do(t.Context(), func(ctx context.Context, in *interp.Interpreter) error {
				ctx, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
				defer cancel()
				return in.Exec(ctx, "while True: pass")
			})
			wantError(t, "spinning", err, context.DeadlineExceeded)
			d.expectVersion(1)
		})
	}
}

func TestOnlyAReloadChangesReadOnlyCode(t *testing.T) {
	d := deploy(t, "read-only")
	for name, text := range firstVersion {
		d.write(name, text+"\nversion = 2")
	}
	d.write("plugin.py", "version = 3")
	d.replace()
	d.expectVersion(1)
	d.expect("rules.load('plugin')", 3)
}

func TestApplicationImportsTheModulesThatItWrites(t *testing.T) {
	for _, way := range []string{"writable", "host files"} {
		d := deploy(t, way)
		wantError(t, way, d.Do(t.Context(), execJob(`
import importlib, late
with open(late.__file__, "w") as file:
    file.write("version = 5")
importlib.reload(late)`)), nil)
		d.expect("late.version", 5)
	}
}

func TestReplacementThatHangsIsTriedAgain(t *testing.T) {
	var setups atomic.Int32
	p := newPool(t, newRuntime(t), runtime.PoolConfig{
		Size: 1, MaxUses: 1, SetupTimeout: 50 * time.Millisecond, TeardownTimeout: time.Millisecond,
		Setup: func(ctx context.Context, in *interp.Interpreter) error {
			if setups.Add(1) == 2 {
				return in.Exec(ctx, "while True: pass")
			}
			return nil
		},
		Teardown: execJob("while True: pass"),
	})
	evalIn(t, p, "1")
	evalIn(t, p, "1")
	if s := p.Stats(); s.FailedReplacements == 0 {
		t.Errorf("statistics %+v", s)
	}
}

func TestReplacingHasDeadlinesByDefault(t *testing.T) {
	left := make(chan time.Duration, 4)
	report := func(ctx context.Context, _ *interp.Interpreter) error {
		deadline, _ := ctx.Deadline()
		left <- time.Until(deadline)
		return nil
	}
	p := newPool(t, newRuntime(t), runtime.PoolConfig{Size: 1, MaxUses: 1, Setup: report, Teardown: report})
	<-left
	evalIn(t, p, "1")
	for _, step := range []string{"Teardown", "Setup"} {
		if d := <-left; d <= 0 || d > time.Minute {
			t.Errorf("%s has %v left", step, d)
		}
	}
}
