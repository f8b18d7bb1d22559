package stress

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// tree writes files, given as name, text, name, text, and returns their folder.
func tree(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		name := filepath.Join(dir, files[i])
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(files[i+1]), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// project returns the configuration for some modules of a tree, whose folder site-packages is that.
func project(t *testing.T, modules string, files ...string) Config {
	t.Helper()
	c, dir := baseConfig(t), tree(t, files...)
	c.Path, c.SitePackages, c.Modules = []string{dir}, []string{filepath.Join(dir, "site-packages")}, strings.Fields(modules)
	if strings.HasSuffix(modules, ".py") {
		c.Script, c.Modules = filepath.Join(dir, modules), nil
	}
	return c
}

const twoThreads = `
threads = [threading.Thread(target=get) for _ in range(2)]
for thread in threads: thread.start()
for thread in threads: thread.join()
assert len(made) == 1
`

func TestRaceAmidLongWorkIsFoundInAFewSchedules(t *testing.T) {
	for state, get := range map[string]string{
		"client":        "global client\n    if client is None:\n        client = made.append(1) or 1",
		"cache":         "if 'key' not in cache:\n        made.append(1)\n        cache['key'] = 1",
		"Holder.shared": "if Holder.shared is None:\n        made.append(1)\n        Holder.shared = 1",
		"Holder.own":    "if holder.own is None:\n        made.append(1)\n        holder.own = 1",
	} {
		c := project(t, "main.py", "main.py", `
import json, logging, threading
client, cache, made = None, {}, []
class Holder: shared = own = None
holder = Holder()
def work():
    for i in range(300): json.dumps(str(i))
def once():
    `+get+`
def get(): work(); once(); work()
`+twoThreads)
		for c.Seed = range uint64(2) {
			c.Schedules = 12
			f := only(t, explored(t, c), Error)
			if f.Cause != "threads share "+state+" without a lock" || f.Preemptions != 1 || !strings.HasPrefix(f.Fix, "Two threads can both pass") {
				t.Errorf("seed %d: got\n%s", c.Seed, f)
			}
		}
	}
}

func TestFindingShowsTheOtherSide(t *testing.T) {
	for name, want := range map[string]struct{ cause, source, fix string }{
		"loaded_flag_set_before_import": {"threads share formats._tried without a lock", "_tried = True", "is set before the work"},
		"sys_modules_rolled_back":       {"sys.modules is rolled back in inspector.py", "sys.modules.pop(name, None)", fixRolledBack},
		"sys_path_restored":             {"sys.path is edited in load() of plugins.py", "sys.path[:] = saved", fixEditedPath},
		"iterating_sys_modules":         {"sys.modules is iterated in scanner.py", "import plugin_csv", "Loop over a copy of sys.modules"},
		"sys_modules_shortcut":          {"module 'provider' is used before its body has ended", "import transport", fixPartial},
		"late_race":                     {"threads share client without a lock", "client = make()", "Two threads can both pass"},
	} {
		findings := explored(t, race(t, name)).Findings
		if len(findings) != 1 {
			t.Fatalf("%s: got %v", name, findings)
		}
		if f := findings[0]; f.Cause != want.cause || f.Change == nil || f.Change.At.Source != want.source || !strings.Contains(f.Fix, want.fix) ||
			f.Change.Thread == f.Threads[0].Name || strings.Contains(f.Change.At.Name, "testdata") {
			t.Errorf("%s: got\n%s", name, f)
		}
	}
}

func TestEachPackageThatImportsItsSubmodulesIsOneFinding(t *testing.T) {
	c := project(t, "pkg",
		"pkg/__init__.py", "from . import a, b, inner", "pkg/a.py", "", "pkg/b.py", "",
		"pkg/inner/__init__.py", "from . import c", "pkg/inner/c.py", "",
		"pkg/lazy/__init__.py", "from .d import X", "pkg/lazy/d.py", "X = 1")
	c.Schedules = 100
	var causes []string
	for _, f := range explored(t, c).Findings {
		causes = append(causes, fmt.Sprint(f.Cause, " ", len(f.Instances) > 3))
		if !slices.IsSortedFunc(f.Instances, func(a, b Instance) int { return b.Count - a.Count }) || f.Instances[0].Message != f.Message {
			t.Errorf("the instances are %+v", f.Instances)
		}
	}
	if want := "[package 'pkg' imports its own submodules true package 'pkg.lazy' imports its own submodules false]"; fmt.Sprint(slices.Sorted(slices.Values(causes))) != want {
		t.Errorf("got %q", causes)
	}
}

func TestModuleThatCannotBeImportedAloneIsSkipped(t *testing.T) {
	c := project(t, "pkg",
		"pkg/__init__.py", "", "pkg/a.py", "import pkg; pkg.ready = True", "pkg/b.py", "",
		"pkg/windows.py", "import winreg", "pkg/exits.py", "raise SystemExit", "pkg/hangs.py", "import threading; threading.Event().wait()",
		"pkg/needs_a.py", "from pkg import ready", "pkg/broken/__init__.py", "def", "pkg/broken/inner.py", "",
		"pkg/spoils.py", "import pkg; pkg.spoilt = 1", "pkg/migrations/__init__.py", "1 / 0", "pkg/unwanted.py", "1 / 0")
	c.Exclude = []string{"*.migrations", "pkg.unwanted"}
	report := explored(t, c)
	var skipped []string
	for _, skip := range report.Skipped {
		skipped = append(skipped, skip.Module)
	}
	if fmt.Sprint(skipped) != "[pkg.broken pkg.exits pkg.hangs pkg.needs_a pkg.windows]" || len(report.Findings) > 0 || report.Coverage.Modules != 4 {
		t.Errorf("got\n%s", report)
	}
}

func TestWhatIsNotUnderTestIsPreloadedUnlessItNeedsTheTarget(t *testing.T) {
	c := project(t, "app other",
		"app.py", "import helper, plain, plugin, threaded, keeps_file, unfreezable, dep.sub", "other.py", "import dep", "helper.py", "",
		"site-packages/plain.py", "import colorsys",
		"site-packages/plugin.py", "import indirect", "site-packages/indirect.py", "import app",
		"site-packages/threaded.py", "import threading; threading.Thread(target=threading.Event().wait, daemon=True).start()",
		"site-packages/keeps_file.py", "file = open(__file__)",
		"site-packages/unfreezable.py", "import zlib; packer = zlib.compressobj(); packer.compress(b'x')",
		"site-packages/dep/__init__.py", "from . import sub", "site-packages/dep/sub.py", "")
	report := explored(t, c)
	for name, want := range map[string]bool{"plain": true, "colorsys": true, "dep.sub": true,
		"app": false, "helper": false, "plugin": false, "indirect": false, "threaded": false, "keeps_file": false, "unfreezable": false} {
		if slices.Contains(report.Preloaded, name) != want {
			t.Errorf("%s is preloaded: %t", name, !want)
		}
	}
	if len(report.Findings) > 0 {
		t.Errorf("got\n%s", report)
	}
	under, without := c, c
	under.UnderTest, without.NoPreload = []string{"dep"}, true
	for _, c := range []Config{under, without} {
		c.Schedules = 100
		report := explored(t, c)
		if f := only(t, report, Deadlock); f.Cause != "package 'dep' imports its own submodules" || slices.Contains(report.Preloaded, "dep") {
			t.Errorf("got\n%s", report)
		} else if again := replayed(t, f.Schedule); again.Findings[0].ID != f.ID {
			t.Errorf("the replay gave\n%s", again)
		}
	}
}

func TestScriptThatNeedsItsOwnOrderOfImportsIsNotPreloaded(t *testing.T) {
	report := explored(t, project(t, "main.py",
		"main.py", "import os; os.environ['MODE'] = 'x'\nimport dep\nassert dep.MODE == 'x'",
		"site-packages/dep.py", "import os; MODE = os.environ.get('MODE')"))
	if len(report.Findings)+len(report.Preloaded) > 0 || len(report.Notes) != 2 ||
		!strings.Contains(report.Notes[0], "Nothing was preloaded") || !strings.Contains(report.Notes[1], "never more than one thread") {
		t.Errorf("got\n%s", report)
	}
}

func TestProgramHasAScratchFolderTheRealPathAndStubs(t *testing.T) {
	c := project(t, "app", "app.py", `
import colorsys, os, sys, tempfile
import from_pth, fast.inner
from fast import Base, FastError, jit
assert hasattr(colorsys, "rgb_to_hsv") and sys.pth_ran
with tempfile.NamedTemporaryFile() as file, open(os.path.expanduser("~/.apprc"), "x"): pass

class Model(Base[int], option=1):
    size: fast.Size | None = fast.inner.zeros((2, 3))[0] + 1
    @jit
    def plain(self): return 1
    @jit(cache=True)
    def tuned(self): return 2
assert Model().plain() + Model().tuned() == 3 and "size" in Model.__annotations__
try: raise FastError("x")
except FastError: pass
`,
		"site-packages/colorsys.py", "", "site-packages/a.pth", "extra\nimport sys; sys.pth_ran = True", "site-packages/extra/from_pth.py", "")
	c.Stubs = []string{"fast"}
	if report := explored(t, c); len(report.Findings) > 0 || !strings.Contains(report.String(), "a mock stood in for fast") {
		t.Errorf("got\n%s", report)
	}
}

func TestBaselineAcceptsAFindingAfterEditsAndNoOther(t *testing.T) {
	const racy = "import threading\nmade, client = [], None\ndef get():\n    global client\n    if client is None:\n        client = made.append(1) or 1\n" + twoThreads
	found := only(t, explored(t, project(t, "main.py", "main.py", racy)), Error)
	data, err := json.Marshal((*Baseline)(nil).With(found, found))
	if err != nil {
		t.Fatal(err)
	}
	baseline, err := ParseBaseline(append([]byte("\uFEFF"), data...))
	if err != nil {
		t.Fatal(err)
	}
	for source, isAccepted := range map[string]bool{"# moved\n\nimport json\n" + racy: true, strings.ReplaceAll(racy, "client", "pool"): false} {
		c := project(t, "main.py", "main.py", source)
		c.Baseline, c.Seed = baseline, 7
		if report := explored(t, c); len(report.Findings)+len(report.Accepted) != 1 || (len(report.Accepted) == 1) != isAccepted {
			t.Errorf("got\n%s", report)
		}
	}
	for text, want := range map[string]string{`[`: "not a baseline", `{}`: "its format", `{"format": "subpy stress baseline", "version": 2}`: "version 2"} {
		if _, err := ParseBaseline([]byte(text)); !errors.Is(err, ErrUsage) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestTimeEndsASearchWithNoError(t *testing.T) {
	c := race(t, "clean_lazy_exports_without_lock")
	c.Schedules, c.Duration = 0, time.Nanosecond
	if report := explored(t, c); report.Schedules > 0 || !strings.Contains(report.String(), "before its first schedule") {
		t.Errorf("got\n%s", report)
	}
}

func TestEndOfATimeSliceCountsAsAPreemption(t *testing.T) {
	f := only(t, explored(t, project(t, "main.py", "main.py", `
import threading
done = []
threading.Thread(target=lambda: [done.append(i) for i in range(30_000)]).start()
assert len(done) in (0, 30_000)`)), Error)
	if f.Preemptions == 0 {
		t.Errorf("got\n%s", f)
	}
}

func TestRaceThatNeedsNoLuckIsStillARace(t *testing.T) {
	const source = "import threading, time\nmade, client = [], None\ndef get():\n    global client\n    if client is None:\n        time.sleep(1)\n        client = made.append(1) or 1\n"
	if f := only(t, explored(t, project(t, "main.py", "main.py", source+twoThreads)), Error); f.Preemptions != 0 || f.Count == 0 || f.Change == nil {
		t.Errorf("got\n%s", f)
	}
}
