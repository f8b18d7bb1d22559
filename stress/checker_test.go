package stress

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
)

// Each case takes one safeguard out of the import machinery, which leaves a race that only some schedules show.
func TestBrokenImportIsCaught(t *testing.T) {
	const (
		prelude = "import sys, _frozen_importlib as core, _frozen_importlib_external as external\n"
		load    = "core._load_unlocked(core._find_spec('b', None))"
		// Unlike an import, this asks for a finder without the import lock.
		find         = "external.PathFinder.find_spec('absent', [sys.path[0] + '/.'])"
		unsharedHook = "sys.path_hooks = [external.FileFinder.path_hook(*external._get_supported_file_loaders())]\n"
	)
	for want, test := range map[string]struct{ sound, broken, rival string }{
		"succeeded in two threads": {
			sound:  "with core._ModuleLockManager('b'):\n    if 'b' not in sys.modules: " + load,
			broken: "if 'b' not in sys.modules: " + load,
		},
		"two finders": {sound: find, broken: unsharedHook + find, rival: find},
	} {
		findings := func(source string) []Finding {
			c := written(t, "a", prelude+source, "b", prelude+test.rival)
			c.Strategy, c.Preemptions, c.Schedules = Exhaustive, 1, 120
			return explored(t, c).Findings
		}
		if found := findings(test.sound); len(found) > 0 {
			t.Errorf("%s: the sound import gave %+v", want, found)
		}
		isWanted := func(f Finding) bool { return f.Kind == Invariant && strings.Contains(f.Message, want) }
		if found := findings(test.broken); !slices.ContainsFunc(found, isWanted) {
			t.Errorf("want %q, got %+v", want, found)
		}
	}
}

func TestLockLeftHeld(t *testing.T) {
	f := only(t, explored(t, written(t, "a", "import _imp\n_imp.acquire_lock()")), Invariant)
	if f.Message != "import a ended while it held the import lock" {
		t.Error(f.Message)
	}
}

func TestSerialFailureIsNoRace(t *testing.T) {
	for source, want := range map[string]string{
		"1 / 0":         "ZeroDivisionError",
		"def":           "SyntaxError",
		"import absent": "ModuleNotFoundError",
		"import threading\nthreading.Event().wait()":                       "waits for a condition or event",
		"import threading\nthreading.Thread(target=lambda: [][0]).start()": "IndexError",
		"open(__file__ + '.txt', 'w')":                                     "Read-only file system",
		"import _interpreters\n_interpreters.create()":                     "InterpreterError",
	} {
		c := written(t, "a", source, "b", "print('unseen')")
		report := explored(t, c)
		if f := only(t, report, Serial); !strings.Contains(f.Message, want) || report.Schedules != 0 {
			t.Errorf("%q: got %q after %d schedules", source, f.Message, report.Schedules)
		}
		if files, _ := os.ReadDir(c.Path[0]); len(files) != 2 {
			t.Errorf("%q left %v", source, files)
		}
	}
}

func TestRunThatCannotEndIsAbandoned(t *testing.T) {
	for source, want := range map[string]string{
		"while True: pass":                       ranTooLong,
		"import time\nwhile True: time.sleep(1)": ranTooLong,
		"import os\nos.read(os.pipe()[0], 1)":    waitsOutside,
	} {
		c := written(t, "a", source)
		c.Schedules, c.MaxSteps = 3, 2000
		if r := explored(t, c); r.Abandoned != 3 || len(r.Findings) > 0 || !strings.Contains(r.Notes[0], want) {
			t.Errorf("%q: got %+v", source, r)
		}
	}
}

func TestSpinningThreadDoesNotStarveOthers(t *testing.T) {
	c := written(t, "a", `
import threading
done = []
def work(): done.append(1)
threading.Timer(0.01, work).start()
while not done: pass
`)
	c.Schedules = 10
	if r := explored(t, c); r.Abandoned > 0 || len(r.Findings) > 0 {
		t.Errorf("got %+v", r)
	}
}

func TestCancelledSearchReturnsWhatItHas(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c := race(t, "package_and_submodule")
	c.Schedules, c.Progress = 1e9, func(p Progress) {
		if p.Findings > 0 {
			cancel()
		}
	}
	report, err := Explore(ctx, c)
	if !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	only(t, report, Deadlock)
}

func TestBadConfig(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*Config)
		want   error
	}{
		"no library":     {func(c *Config) { c.Stdlib = nil }, ErrUsage},
		"no entries":     {func(c *Config) { c.Modules = nil }, ErrUsage},
		"both":           {func(c *Config) { c.Script = "a.py" }, ErrUsage},
		"relative name":  {func(c *Config) { c.Modules = []string{".a"} }, ErrUsage},
		"strategy":       {func(c *Config) { c.Strategy = "best" }, ErrUsage},
		"shard":          {func(c *Config) { c.Shard = Shard{3, 2} }, ErrUsage},
		"schedules":      {func(c *Config) { c.Schedules = -1 }, ErrUsage},
		"missing":        {func(c *Config) { c.Modules = []string{"a", "absent.b"} }, ErrNotFound},
		"not a package":  {func(c *Config) { c.Modules = []string{"a.b"} }, ErrNotFound},
		"missing script": {func(c *Config) { c.Modules, c.Script = nil, "absent.py" }, ErrNotFound},
	} {
		c := written(t, "a", "")
		test.change(&c)
		if _, err := Explore(t.Context(), c); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
