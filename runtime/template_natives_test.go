package runtime_test

import (
	_ "embed"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

//go:embed testdata/natives.py
var natives string

func withCertificates(x ...string) interp.Config {
	return interp.Config{
		Mounts:  []interp.Mount{{At: "/certificates", FS: os.DirFS("../testdata/modules/certificates")}},
		Limits:  interp.Limits{Memory: -1},
		Options: interp.Options{X: x},
	}
}

// A lineage is a template, and the interpreter that it was made of.
type lineage struct {
	source   *interp.Interpreter
	template *runtime.Template
}

func newLineage(t *testing.T, c interp.Config, source string) lineage {
	t.Helper()
	rt := newRuntime(t)
	return lineageOf(t, rt, newParent(t, rt, c, source))
}

func lineageOf(t *testing.T, rt *runtime.Runtime, in *interp.Interpreter) lineage {
	t.Helper()
	template, err := rt.NewTemplate(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { template.Close() })
	return lineage{in, template}
}

func (l lineage) copy(t *testing.T, c interp.Config) *interp.Interpreter {
	t.Helper()
	in, err := l.template.NewInterpreter(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func valueIn[T any](t *testing.T, in *interp.Interpreter, expression string) T {
	t.Helper()
	v, err := interp.Eval[T](t.Context(), in, expression)
	if err != nil {
		t.Fatalf("%s: %+v", expression, err)
	}
	return v
}

func TestNativeObjectsGoOnInCopiesAsIfNeverFrozen(t *testing.T) {
	rt := newRuntime(t)
	want := valueIn[map[string]string](t, newParent(t, rt, withCertificates(), natives+"make_all()"), "go_on()")
	check := func(name string, in *interp.Interpreter) {
		got, err := interp.Eval[map[string]string](t.Context(), in, "go_on()")
		if err != nil {
			t.Errorf("%s: %+v", name, err)
			return
		}
		for _, made := range slices.Sorted(maps.Keys(want)) {
			if got[made] != want[made] {
				t.Errorf("%s: %s\n got %s\nwant %s", name, made, got[made], want[made])
			}
		}
	}

	l := lineageOf(t, rt, newParent(t, rt, withCertificates(), natives+"make_all()"))
	var atOnce sync.WaitGroup
	for name, in := range map[string]*interp.Interpreter{
		"the source":        l.source,
		"a lazy copy":       l.copy(t, withCertificates()),
		"another lazy copy": l.copy(t, withCertificates()),
		"an eager copy":     l.copy(t, withCertificates("eagercopy")),
		"a copy of a copy":  lineageOf(t, rt, l.copy(t, withCertificates())).copy(t, withCertificates()),
	} {
		atOnce.Go(func() { check(name, in) })
	}
	atOnce.Wait()
	check("a later copy", l.copy(t, withCertificates()))
}

// refusedCases returns the pairs of REFUSED that can be made on this system.
func refusedCases(t *testing.T, in *interp.Interpreter) [][]string {
	return slices.DeleteFunc(valueIn[[][]string](t, in, "parse(REFUSED)"), func(c []string) bool {
		return goruntime.GOOS != "linux" && strings.Contains(c[0], "epoll")
	})
}

func TestWhatCannotBeCopiedIsRefusedWithItsPath(t *testing.T) {
	rt := newRuntime(t)
	l := lineageOf(t, rt, newParent(t, rt, withCertificates(), natives))
	for _, c := range refusedCases(t, l.source) {
		in := l.copy(t, withCertificates())
		mustCall(t, in, "__main__:make_one", c[0])
		_, err := rt.NewTemplate(t.Context(), in)
		in.Close()
		got, ok := errors.AsType[*runtime.CopyError](err)
		if !ok {
			t.Errorf("%s: got %v, want a refusal", c[0], err)
			continue
		}
		fields := strings.SplitN(c[1], ", ", 3)
		want := runtime.CopyError{Type: fields[1], What: fields[2]}
		if want.Type != "" {
			want.Path = "__main__.obstacle" + fields[0]
		}
		if *got != want {
			t.Errorf("%s:\n got %#v\nwant %#v", c[0], *got, want)
		}
	}
}

func TestEveryNativeTypeHasATemplateCase(t *testing.T) {
	covered := []string{
		// No script can get hold of one of these. The cases for atexit and faulthandler make the first two.
		"atexit._callback", "faulthandler.trigger", "_ssl.SSLSession",
		// This needs a second interpreter, which is refused anyway.
		"_interpreters.CrossInterpreterBufferView",
	}
	if goruntime.GOOS != "linux" {
		covered = append(covered, "select.epoll")
	}
	in := newParent(t, newRuntime(t), withCertificates(), natives+"make_all()")
	covered = append(covered, valueIn[[]string](t, in, "classes_in(kept.values())")...)
	for _, c := range refusedCases(t, in) {
		covered = append(covered, strings.Split(c[1], ", ")[1])
	}

	declaration := regexp.MustCompile(`(?m)^//py:type (\S+)`)
	files := slices.Concat(must(filepath.Glob("../internal/modules/*/*.go")), must(filepath.Glob("../internal/engine/crossinterp/*.go")))
	if len(files) == 0 {
		t.Fatal("the native modules have moved")
	}
	for _, file := range files {
		for _, match := range declaration.FindAllSubmatch(must(os.ReadFile(file)), -1) {
			if name := string(match[1]); !slices.Contains(covered, name) {
				t.Errorf("testdata/natives.py has no case with a %s, from %s", name, file)
			}
		}
	}
}

func TestCopiesHaveTheirOwnEntropy(t *testing.T) {
	l := newLineage(t, interp.Config{}, `
import random, tempfile
own, unused, names = random.Random(), random.Random(), tempfile._get_candidate_names()
random.random(), own.gauss(), next(names)`)
	const draw = "[str(v) for v in (random.random(), own.gauss(), unused.getrandbits(64), next(names))]"
	seen := map[string]bool{}
	for _, in := range []*interp.Interpreter{l.copy(t, interp.Config{}), l.copy(t, interp.Config{}), l.source} {
		for i, drawn := range valueIn[[]string](t, in, draw) {
			if seen[drawn] {
				t.Errorf("draw %d gave %s twice", i, drawn)
			}
			seen[drawn] = true
		}
	}
}

func TestCopiesReadAndWriteOnlyTheirOwnStreams(t *testing.T) {
	l := newLineage(t, interp.Config{Stdin: strings.NewReader("first\nsecret\n")}, `
import sys
input()
log = open(1, 'w', closefd=False)
log.write('unsent')`)
	var output strings.Builder
	mustExec(t, l.copy(t, interp.Config{Stdin: strings.NewReader("own\n"), Stdout: &output}), "log.write(sys.stdin.read()); log.flush()")
	if output.String() != "own\n" {
		t.Errorf("the copy wrote %q", &output)
	}
	mustExec(t, l.source, "assert input() == 'secret'")
}

func TestCopiesHaveTheirOwnTimeZone(t *testing.T) {
	l := newLineage(t, interp.Config{Env: []string{"TZ=Asia/Tokyo"}}, "import time")
	mustExec(t, l.copy(t, interp.Config{Env: []string{"TZ=EST5"}}), "assert (time.tzname[0], time.timezone, time.localtime(0).tm_hour) == ('EST', 18000, 19)")
	mustExec(t, l.copy(t, interp.Config{}), "assert time.timezone == 0")
	mustExec(t, l.source, "assert time.tzname[0] == 'JST'")
}

func TestCopiesKeepTheEventLoopOfCallsWithItsTasks(t *testing.T) {
	rt := newRuntime(t)
	in := newParent(t, rt, interp.Config{}, `
import asyncio
queue = asyncio.Queue()
async def begin():
    global task
    task = asyncio.create_task(queue.get())
    await asyncio.sleep(0)
async def end(item):
    await queue.put(await asyncio.to_thread(str, item))
    assert await task == item`)
	mustCall(t, in, "__main__:begin")
	l := lineageOf(t, rt, in)
	for _, in := range []*interp.Interpreter{l.copy(t, interp.Config{}), l.copy(t, interp.Config{}), l.source} {
		mustCall(t, in, "__main__:end", "item")
	}
	var complaints strings.Builder
	if l.copy(t, interp.Config{Stderr: &complaints}).Close(); strings.Contains(complaints.String(), "Exception") {
		t.Errorf("a copy that never used the loop said %s", &complaints)
	}
}

func TestAChildProcessIsRefused(t *testing.T) {
	rt := newRuntime(t)
	in := newParent(t, rt, interp.Config{HostFiles: true, Subprocesses: true}, "import subprocess; child = subprocess.Popen(['/bin/sh', '-c', ':'])")
	if _, err := rt.NewTemplate(t.Context(), in); err == nil || !strings.Contains(err.Error(), "a child process") {
		t.Fatalf("got %v", err)
	}
	mustExec(t, in, "child.wait()")
	mustExec(t, lineageOf(t, rt, in).copy(t, interp.Config{}), "assert child.poll() == 0")
}
