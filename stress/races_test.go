package stress

import (
	"flag"
	"os"
	"path/filepath"
	"reflect"
	goruntime "runtime"
	"strings"
	"testing"

	"github.com/subpy/subpy/stdlib"
)

var full = flag.Bool("full", false, "search each tree with 20 seeds, and each clean one with 10,000 schedules")

func baseConfig(t *testing.T) Config {
	t.Helper()
	lib, err := stdlib.Load()
	if err != nil {
		t.Fatal(err)
	}
	return Config{Stdlib: lib, Schedules: 40}
}

func words(t *testing.T, file string) []string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(data))
}

// race returns the configuration for a tree in testdata/races.
func race(t *testing.T, name string) Config {
	t.Helper()
	c, dir := baseConfig(t), filepath.Join("testdata", "races", name)
	if entries := words(t, filepath.Join(dir, "entries")); strings.HasSuffix(entries[0], ".py") {
		c.Script = filepath.Join(dir, entries[0])
	} else {
		c.Path, c.Modules = []string{dir}, entries
	}
	return c
}

// written returns the configuration for modules with some sources, given as name, text, name, text.
func written(t *testing.T, sources ...string) Config {
	t.Helper()
	c := baseConfig(t)
	c.Path = []string{t.TempDir()}
	for i := 0; i < len(sources); i += 2 {
		if err := os.WriteFile(filepath.Join(c.Path[0], sources[i]+".py"), []byte(sources[i+1]), 0o666); err != nil {
			t.Fatal(err)
		}
		c.Modules = append(c.Modules, sources[i])
	}
	return c
}

func explored(t *testing.T, c Config) *Report {
	t.Helper()
	report, err := Explore(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// only returns the one finding of a report.
func only(t *testing.T, report *Report, kind Kind) Finding {
	t.Helper()
	if len(report.Findings) != 1 || report.Findings[0].Kind != kind {
		t.Fatalf("want one finding of kind %s, got %+v", kind, report)
	}
	return report.Findings[0]
}

func TestEachTreeGetsItsVerdict(t *testing.T) {
	trees, err := filepath.Glob("testdata/races/*")
	if err != nil || len(trees) == 0 {
		t.Fatal("no trees:", err)
	}
	for _, dir := range trees {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			c, want, seeds := race(t, filepath.Base(dir)), Kind(words(t, dir+"/expect")[0]), uint64(1)
			if *full && want == "clean" {
				c.Schedules = 10_000
			} else if *full {
				seeds = 20
			}
			most := 0
			for c.Seed = range seeds {
				report := explored(t, c)
				// A longer search begins with the same schedules, so a short one is enough if it finds the fault.
				for longer := c; want != "clean" && len(report.Findings) == 0 && longer.Schedules < 1000; {
					longer.Schedules = min(3*longer.Schedules, 1000)
					report = explored(t, longer)
				}
				checkVerdict(t, report, want)
				most = max(most, report.Schedules)
			}
			t.Logf("%d seeds took at most %d schedules", seeds, most)
		})
	}
}

func checkVerdict(t *testing.T, report *Report, want Kind) {
	t.Helper()
	if want != "clean" && len(report.Findings) != 1 || report.Abandoned > 0 {
		t.Errorf("seed %d: want %s, got %+v", report.Seed, want, report)
	}
	for _, f := range report.Findings {
		if f.Kind != want || f.Preemptions > 2 {
			t.Errorf("seed %d: want %s, got %s with %d pre-emptions: %s", report.Seed, want, f.Kind, f.Preemptions, f.Message)
		}
	}
}

func TestEveryStrategyShrinksToOnePreemption(t *testing.T) {
	for _, strategy := range []Strategy{PCT, Random, Exhaustive} {
		c := race(t, "package_and_submodule")
		c.Strategy = strategy
		if f := only(t, explored(t, c), Deadlock); f.Preemptions != 1 {
			t.Errorf("%s: %d pre-emptions", strategy, f.Preemptions)
		}
	}
}

func TestFindingSaysWhoHeldWhatAndWhere(t *testing.T) {
	f := only(t, explored(t, race(t, "lazy_import_under_user_lock")), Deadlock)
	if len(f.Threads) != 2 || f.Fix != fixLockOverImport {
		t.Fatalf("got %+v", f)
	}
	reader, table := f.Threads[0], f.Threads[1]
	if w := reader.Waits; w.Name != "the lock of module 'lake.table'" || w.Holder != "import lake.table" || w.At.Line != 12 {
		t.Errorf("the reader waits for %+v", w)
	}
	held := reader.Holds[len(reader.Holds)-1]
	if held.Name != table.Waits.Name || held.At.Source != "with _lock:" || !strings.HasSuffix(held.At.File, "lake/__init__.py") {
		t.Errorf("the reader holds %+v, and the other waits for %+v", held, table.Waits)
	}
}

func TestReportDoesNotDependOnCores(t *testing.T) {
	defer goruntime.GOMAXPROCS(goruntime.GOMAXPROCS(0))
	for _, strategy := range []Strategy{PCT, Exhaustive} {
		c := race(t, "thread_joined_at_import")
		c.Strategy = strategy
		goruntime.GOMAXPROCS(1)
		one := explored(t, c)
		goruntime.GOMAXPROCS(8)
		many := explored(t, c)
		if many.Elapsed = one.Elapsed; !reflect.DeepEqual(one, many) {
			t.Errorf("%s:\n%+v\n%+v", strategy, one, many)
		}
	}
}

func TestShardsShareOutTheSchedules(t *testing.T) {
	c := race(t, "package_and_submodule")
	whole := explored(t, c)
	var schedules int
	var steps int64
	for i := range 3 {
		c.Shard = Shard{i + 1, 3}
		part := explored(t, c)
		schedules, steps = schedules+part.Schedules, steps+part.Steps
	}
	if schedules != whole.Schedules || steps != whole.Steps {
		t.Errorf("the shards ran %d schedules of %d steps, and the whole search %d of %d", schedules, steps, whole.Schedules, whole.Steps)
	}
}

func TestExhaustiveSearchEnds(t *testing.T) {
	c := written(t, "a", "", "b", "")
	c.Strategy, c.Preemptions, c.Schedules = Exhaustive, 1, 1000
	whole := explored(t, c)
	const unpreempted = 2 // every shard tries these
	sum := -unpreempted
	for i := range 2 {
		c.Shard = Shard{i + 1, 2}
		sum += explored(t, c).Schedules
	}
	if !whole.Exhausted || sum != whole.Schedules {
		t.Errorf("the shards tried %d schedules, and the whole search gave %+v", sum, whole)
	}
	if c.Schedules = 10; explored(t, c).Exhausted {
		t.Error("a search that was cut short claims to be exhausted")
	}
}
