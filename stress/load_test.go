package stress

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/stdlib"
)

// briefLoad describes a short load on the module app with a source, or on the generated tree if that is empty.
func briefLoad(t *testing.T, source string) LoadConfig {
	t.Helper()
	library, err := stdlib.Load()
	if err != nil {
		t.Fatal(err)
	}
	c := LoadConfig{Stdlib: library, Duration: 300 * time.Millisecond, Interpreters: 2}
	if source != "" {
		c.Path, c.Modules = []string{t.TempDir()}, []string{"app"}
		if err := os.WriteFile(filepath.Join(c.Path[0], "app.py"), []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

func mustLoad(t *testing.T, c LoadConfig) *LoadReport {
	t.Helper()
	report, err := Load(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func wantLoadViolation(t *testing.T, r *LoadReport, kind string) {
	t.Helper()
	if !slices.ContainsFunc(r.Violations, func(p LoadProblem) bool { return p.Kind == kind }) || !strings.Contains(r.String(), "FAILED") {
		t.Errorf("no violation of %s in:\n%v", kind, r)
	}
}

func TestLoadOnTheGeneratedTreeIsClean(t *testing.T) {
	if r := mustLoad(t, briefLoad(t, "")); len(r.Violations) > 0 || r.Imports == 0 || r.Edits == 0 {
		t.Error(r)
	}
}

func TestLoadLeavesTheCallersFilesAlone(t *testing.T) {
	const source = "open(__file__ + '.log', 'w').close()"
	c, temp := briefLoad(t, source), t.TempDir()
	t.Setenv("TMPDIR", temp)
	if r := mustLoad(t, c); len(r.Violations)+len(r.Errors) > 0 || r.Edits == 0 {
		t.Error(r)
	}
	text, _ := os.ReadFile(filepath.Join(c.Path[0], "app.py"))
	files, _ := os.ReadDir(c.Path[0])
	left, _ := os.ReadDir(temp)
	if string(text) != source || len(files) != 1 || len(left) != 0 {
		t.Errorf("the source is %q, its folder has %v, and the temporary folder has %v", text, files, left)
	}
}

func TestLoadRefusesAModuleThatCannotBeImported(t *testing.T) {
	_, err := Load(t.Context(), briefLoad(t, "import absent"))
	if raised, ok := errors.AsType[*interp.Error](err); !ok || raised.Class != "ModuleNotFoundError" {
		t.Errorf("got %v", err)
	}
}

func TestLoadReportsAModulesErrorsApartFromViolations(t *testing.T) {
	r := mustLoad(t, briefLoad(t, "import threading\nassert threading.current_thread() is threading.main_thread()"))
	if len(r.Violations) > 0 || len(r.Errors) != 1 {
		t.Error(r)
	}
}

func TestLoadNoticesBrokenInvariants(t *testing.T) {
	for kind, source := range map[string]string{
		"locks-free": "import _imp\n_imp.acquire_lock()",
		"body-once": `
import importlib._bootstrap, importlib.util, threading
if threading.current_thread().name != "rival":  # which takes no lock
    rival = threading.Thread(name="rival", target=importlib._bootstrap._load_unlocked, args=[__spec__])
    rival.start()
    rival.join()`,
		"one-finder": `
import sys
from importlib.machinery import FileFinder, PathFinder
def hook(entry):
    sys.path_importer_cache[entry] = FileFinder(entry)
    return FileFinder(entry)
sys.path_hooks.insert(0, hook)
PathFinder.find_spec("absent", ["/load"])
del sys.path_hooks[0]`,
	} {
		t.Run(kind, func(t *testing.T) {
			c := briefLoad(t, source)
			c.Threads = 1
			wantLoadViolation(t, mustLoad(t, c), kind)
		})
	}
}

func TestLoadNoticesStaleCode(t *testing.T) {
	for name, source := range map[string]string{
		"pyc that is never checked": "import py_compile as p\np.compile(__file__, invalidation_mode=p.PycInvalidationMode.UNCHECKED_HASH)",
		"finder that stays valid":   "import importlib\nimportlib.invalidate_caches = lambda: None",
	} {
		t.Run(name, func(t *testing.T) {
			l, err := newLoad(t.Context(), briefLoad(t, source))
			if err != nil {
				t.Fatal(err)
			}
			defer l.close()
			in, err := startLoadInterpreter(t.Context(), l.rt, l.tree)
			if err != nil {
				t.Fatal(err)
			}
			for range 2 {
				_, err := (&loadWorker{load: l}).round(t.Context(), in)
				if err := errors.Join(err, l.tree.edit(l.tree.anySource())); err != nil {
					t.Fatal(err)
				}
			}
			wantLoadViolation(t, &l.tally.report, freshCode)
		})
	}
}

func TestLoadNoticesLeaks(t *testing.T) {
	for _, after := range []LoadUsage{{Goroutines: 1}, {Descriptors: 1}, {Heap: 64 << 20}} {
		var tally loadTally
		tally.checkLeaks(LoadUsage{}, after, 0)
		wantLoadViolation(t, &tally.report, noLeak)
	}
}

func TestLoadPercentilesAreWithinFivePercent(t *testing.T) {
	var tally loadTally
	for n := range int64(1000) {
		tally.addRound([]int64{1000 * (n + 1)})
	}
	for p, want := range map[float64]time.Duration{50: 500_000, 99: 990_000, 100: 1_000_000} {
		if got := tally.percentile(p); got < want || got > want+want/20 {
			t.Errorf("percentile %v is %v, want %v", p, got, want)
		}
	}
}
