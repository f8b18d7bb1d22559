package wasm_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	_ "github.com/subpy/subpy/ext/wasm"
	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

// A goSite is a runtime whose interpreters can import testdata/goguest.
type goSite struct {
	*runtime.Runtime
	files fstest.MapFS
}

func (goSite) check(t *testing.T, err error) {
	t.Helper()
	if failure, ok := errors.AsType[*interp.Error](err); ok {
		t.Fatal(failure.Traceback())
	} else if err != nil {
		t.Fatal(err)
	}
}

func newGoSite(t *testing.T) (s goSite) {
	built := filepath.Join(t.TempDir(), "goguest.wasm")
	build := exec.CommandContext(t.Context(), "go", "build", "-buildmode=c-shared", "-o", built, "./testdata/goguest")
	build.Env, build.Stderr = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm"), t.Output()
	s.check(t, build.Run())
	s.files = fstest.MapFS{"callbacks.py": {Data: []byte("def square(n): return n * n")}}
	for _, path := range []string{built, "testdata/goguest/wrapper.py"} {
		data, err := os.ReadFile(path)
		s.check(t, err)
		s.files[filepath.Base(path)] = &fstest.MapFile{Data: data}
	}
	lib, err := stdlib.Load()
	s.check(t, err)
	s.Runtime, err = runtime.New(runtime.Config{Stdlib: lib})
	s.check(t, err)
	t.Cleanup(func() { s.check(t, s.Close()) })
	return s
}

func (s goSite) mounted(c interp.Config) interp.Config {
	c.Path, c.Mounts = []string{"/site"}, append(c.Mounts, interp.Mount{At: "/site", FS: s.files})
	return c
}

// start returns an interpreter that has imported the guest and run source.
func (s goSite) start(t *testing.T, c interp.Config, source string) *interp.Interpreter {
	t.Helper()
	in, err := s.NewInterpreter(t.Context(), s.mounted(c))
	s.check(t, err)
	t.Cleanup(func() { s.check(t, in.Close()) })
	s.check(t, in.Exec(t.Context(), "import goguest as go\nfrom wrapper import ask\n"+source))
	return in
}

func TestGoGuest(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a program")
	}
	s := newGoSite(t)
	for name, test := range map[string]func(*testing.T){
		"calls Python":                   s.testCalls,
		"shares a scratch folder":        s.testScratch,
		"reaches only what is granted":   s.testGrants,
		"prints in order":                s.testOutput,
		"is closed during a system call": s.testReentry,
		"has the environment":            s.testEnvironment,
		"is woken by a deadline":         s.testDeadline,
		"raises its panic":               s.testPanic,
		"has its own state in a copy":    s.testCopies,
		"is not copied with files open":  s.testRefusal,
	} {
		t.Run(name, test)
	}
}

func (s goSite) testCalls(t *testing.T) {
	s.start(t, interp.Config{}, "assert go.sum_of_squares(3, -1 << 20) == 9 + (1 << 40)")
}

func (s goSite) testScratch(t *testing.T) {
	scratch := interp.NewScratch(16 << 20)
	s.start(t, interp.Config{Dir: "/tmp", Mounts: []interp.Mount{{At: "/tmp", FS: scratch, Writable: true}}}, `
names = [f'{i:050}' for i in range(300)]  # more than one buffer of entries
for name in names:
    open(name, 'w').write('from Python')
assert ask(go.list_folder, '.').split() == names
assert ask(go.read_file, '/tmp/' + names[0]) == 'from Python'
assert ask(go.write_file, 'relative') == 'written'`)
	if data, err := scratch.ReadFile("relative"); string(data) != "from Go" {
		t.Errorf("the file holds %q, %v", data, err)
	}
}

func (s goSite) testGrants(t *testing.T) {
	outside := t.TempDir()
	s.check(t, os.Mkdir(filepath.Join(outside, "inside"), 0o700))
	s.check(t, os.WriteFile(filepath.Join(outside, "secret"), nil, 0o600))
	s.check(t, os.WriteFile(filepath.Join(outside, "inside/public"), []byte("granted"), 0o600))
	root, err := os.OpenRoot(filepath.Join(outside, "inside"))
	s.check(t, err)
	t.Cleanup(func() { s.check(t, root.Close()) })
	s.start(t, interp.Config{Env: []string{"OUTSIDE=" + outside}, Mounts: []interp.Mount{{At: "/data", Root: root}}}, `
import os
assert ask(go.read_file, '/data/public') == 'granted'
for path in os.environ['OUTSIDE'] + '/secret', '/data/../secret':
    assert ask(go.read_file, path) == f'open {path}: No such file or directory'
for path in '/data/public', '/data/new', '/site/new':
    assert ask(go.write_file, path) == f'open {path}: Read-only file system'
assert ask(go.list_folder, '/').split() == sorted(os.listdir('/'))`)
}

func (s goSite) testReentry(t *testing.T) {
	s.start(t, interp.Config{}, `
import sys
refusals = []
class Stream:
    def flush(self):
        try:
            go.memory.grow(1000)
        except RuntimeError as error:
            refusals.append(str(error))
sys.stdout = Stream()
ask(go.say, 'text')
sys.stdout = None
assert refusals == ['cannot enter WebAssembly while it is making a system call'], refusals`)
}

func (s goSite) testOutput(t *testing.T) {
	var out strings.Builder
	s.start(t, interp.Config{Stdout: &out, Options: interp.Options{X: []string{"walkalways"}}}, "print(1, end=' '); ask(go.say, '2 '); print(3)")
	if out.String() != "1 2 3\n" {
		t.Errorf("the output is %q", &out)
	}
}

func (s goSite) testEnvironment(t *testing.T) {
	t.Setenv("OF_THE_PROCESS", "hidden")
	s.start(t, interp.Config{Env: []string{"GRANTED=yes"}}, "assert [ask(go.getenv, name) for name in ('GRANTED', 'OF_THE_PROCESS')] == ['yes', '']")
}

func (s goSite) testDeadline(t *testing.T) {
	in := s.start(t, interp.Config{}, "go.sleep(0.001)")
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := in.Exec(ctx, "go.sleep(1e6)"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	s.check(t, in.Exec(t.Context(), "pass"))
}

func (s goSite) testPanic(t *testing.T) {
	var out strings.Builder
	s.start(t, interp.Config{Stderr: &out}, `
try:
    go.fail()
except Exception:
    pass
else:
    raise AssertionError('the guest went on')`)
	if !strings.HasPrefix(out.String(), "panic: a planted bug\n") {
		t.Errorf("the guest wrote %q", &out)
	}
}

func (s goSite) testCopies(t *testing.T) {
	in := s.start(t, interp.Config{}, "assert go.count(7) == 1")
	tpl, err := s.NewTemplate(t.Context(), in)
	s.check(t, err)
	defer tpl.Close()
	const source = "assert [go.count(7), go.count(7)] == [2, 3] and 'def square' in ask(go.read_file, '/site/callbacks.py')"
	for _, options := range [][]string{nil, {"eagercopy"}} {
		copied, err := tpl.NewInterpreter(t.Context(), s.mounted(interp.Config{Options: interp.Options{X: options}}))
		s.check(t, err)
		s.check(t, copied.Exec(t.Context(), source))
		s.check(t, copied.Close())
	}
	s.check(t, in.Exec(t.Context(), source))
}

func (s goSite) testRefusal(t *testing.T) {
	in := s.start(t, interp.Config{}, "assert ask(go.keep_open, '/site/callbacks.py') == 'open'")
	if _, err := s.NewTemplate(t.Context(), in); err == nil || !strings.Contains(err.Error(), "a file that a WebAssembly module has open") {
		t.Errorf("got %v", err)
	}
	s.check(t, in.Exec(t.Context(), "assert ask(go.close_kept) == 'closed'"))
	tpl, err := s.NewTemplate(t.Context(), in)
	s.check(t, err)
	tpl.Close()
}
