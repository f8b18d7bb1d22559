//go:build conform

package conform

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// Each race is found by subpy stress, and the script from --repro then has to show it on CPython.
func TestStressFindingsHappenOnCPython(t *testing.T) {
	trees, err := filepath.Glob("../stress/testdata/races/*")
	if err != nil || len(trees) == 0 {
		t.Fatal("no trees:", err)
	}
	if testing.Short() {
		t.Skip("the scripts tell a wait from slow work by the clock")
	}
	for _, tree := range trees {
		entries, _ := os.ReadFile(filepath.Join(tree, "entries"))
		if name := filepath.Base(tree); !strings.HasPrefix(name, "clean_") {
			t.Run(name, func(t *testing.T) { reproduce(t, tree, strings.Fields(string(entries))...) })
		}
	}
	t.Run("library", func(t *testing.T) { reproduce(t, t.TempDir(), "xml.sax", "xml.sax.handler") })
	t.Run("stub", func(t *testing.T) {
		reproduce(t, "../stress/testdata/races/package_and_submodule", "--stub", "numpy", "atlas")
	})
}

var foundException = regexp.MustCompile(`^\w+: (\w+Error)\b`)

func reproduce(t *testing.T, dir string, args ...string) {
	script := filepath.Join(t.TempDir(), "repro.py")
	search := exec.CommandContext(t.Context(), os.Getenv("SUBPY"), append([]string{"stress", "--out", t.TempDir(), "--repro", script}, args...)...)
	search.Dir = dir
	report, _ := search.CombinedOutput()
	want := "\nReproduced a hang."
	if match := foundException.FindSubmatch(report); match != nil {
		want = "\n" + string(match[1]) + ":"
	}
	forced := exec.CommandContext(t.Context(), os.Getenv("CPYTHON"), "-S", script)
	if out, _ := forced.CombinedOutput(); forced.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), want) || strings.Contains(string(out), "not forced") {
		t.Errorf("subpy stress printed\n%s\nand CPython\n%s", report, out)
	}
}

func TestStressFindsARaceBehindAFrameworkOnEverySeed(t *testing.T) {
	seeds := 20
	if testing.Short() {
		seeds = 1
	}
	for _, script := range []string{"../stress/testdata/races/late_race/main.py", "testdata/stress/flask_race.py", "testdata/stress/django_race.py"} {
		for seed := range seeds {
			// A longer search begins with the same schedules.
			search := exec.CommandContext(t.Context(), os.Getenv("SUBPY"), "stress", "--out", t.TempDir(), "--schedules", "32", "--seed", strconv.Itoa(seed), script)
			search.Env = append(os.Environ(), "PYTHONPATH="+os.Getenv("PACKAGES"))
			if report, _ := search.CombinedOutput(); !strings.Contains(string(report), "Cause: threads share") || !strings.Contains(string(report), "\n1 finding.") {
				t.Errorf("%s, seed %d:\n%s", script, seed, report)
			}
		}
	}
}
