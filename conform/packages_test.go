//go:build conform

package conform

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// sitePackages returns the folder that holds what testdata/packages/packages.txt lists.
func sitePackages(t *testing.T) string { return installed(t, "PACKAGES", "testdata/packages") }

func installed(t *testing.T, variable, listed string) string {
	t.Helper()
	dir := os.Getenv(variable)
	if !filepath.IsAbs(dir) {
		t.Fatalf("%s must be the absolute path of a folder with the packages of %s/packages.txt", variable, listed)
	}
	return dir
}

// A workspace is an empty folder to run programs in, with none of the user's settings.
type workspace struct {
	t        *testing.T
	dir      string
	path     string // PYTHONPATH
	copyMode string // SUBPY_COPY
}

func newWorkspace(t *testing.T, path string) workspace { return workspace{t, t.TempDir(), path, ""} }

// run returns what a program prints, and fails the test unless it succeeds.
func (w workspace) run(program string, args ...string) string {
	w.t.Helper()
	var log bytes.Buffer
	cmd := exec.CommandContext(w.t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = w.dir, &log
	cmd.Env = []string{"PYTHONPATH=" + w.path, "PYTHONUTF8=1", "PATH=" + os.Getenv("PATH"), "PYTHONNOUSERSITE=1", "SUBPY_COPY=" + w.copyMode}
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "TMPDIR"} { // subpy unpacks its library in the cache
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	out, err := cmd.Output()
	if err != nil {
		w.t.Fatalf("%s %q: %v\n%s%s", program, args, err, out, &log)
	}
	return string(out)
}

func TestPackagesPrintWhatTheyDoOnCPython(t *testing.T) { runPackagePrograms(t, "") }

func TestPackagesPrintTheSameInCopies(t *testing.T) {
	for _, mode := range []string{"lazy", "eager"} {
		t.Run(mode, func(t *testing.T) { runPackagePrograms(t, mode) })
	}
}

func TestPackagesLoseNoValueToAWalk(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes minutes")
	}
	runPackagePrograms(t, "", "-X", "walkalways")
}

func runPackagePrograms(t *testing.T, copyMode string, options ...string) {
	runPrograms(t, "testdata/packages/pkg_*.py", sitePackages(t), copyMode, options...)
}

// runPrograms compares what each program prints with its .out file.
func runPrograms(t *testing.T, pattern, packages, copyMode string, options ...string) {
	programs, _ := filepath.Glob(pattern)
	if len(programs) == 0 {
		t.Fatal("there are no programs")
	}
	for _, program := range programs {
		name := filepath.Base(program)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source, err := os.ReadFile(program)
			must(t, err)
			want, err := os.ReadFile(strings.TrimSuffix(program, ".py") + ".out")
			must(t, err)
			w := newWorkspace(t, packages)
			w.copyMode = copyMode
			must(t, os.WriteFile(filepath.Join(w.dir, name), source, 0o600))
			if got := w.run(os.Getenv("SUBPY"), append(slices.Clip(options), name)...); got != string(want) {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

// testOutcome matches a line of pytest --verbose.
var testOutcome = regexp.MustCompile(`(?m)^.*::.* (PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)\b`)

func TestPackagesOwnTestsHaveCPythonsOutcomes(t *testing.T) {
	for name, selection := range map[string][]string{
		"toolz":    {"toolz"},
		"colorama": {"colorama"},
		"tornado":  {"tornado.test.escape_test", "tornado.test.template_test"},
		"networkx": {
			"networkx.classes.tests.test_multidigraph", "networkx.algorithms.traversal", "networkx.utils.tests.test_decorators",
			"-k", "not reference_cycles", // those expect reference counts to free a graph at once
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			outcomes := func(interpreter string) []string {
				args := append([]string{"-m", "pytest", "--verbose", "-p", "no:cacheprovider", "--rootdir", sitePackages(t), "--pyargs"}, selection...)
				lines := testOutcome.FindAllString(newWorkspace(t, sitePackages(t)).run(os.Getenv(interpreter), args...), -1)
				slices.Sort(lines)
				return lines
			}
			got, want := outcomes("SUBPY"), outcomes("CPYTHON")
			for _, line := range want {
				if _, found := slices.BinarySearch(got, line); !found {
					t.Errorf("only on CPython: %s", line)
				}
			}
			if len(got) != len(want) || len(want) == 0 {
				t.Errorf("%d tests ran, and %d on CPython", len(got), len(want))
			}
			t.Logf("%d tests", len(got))
		})
	}
}
