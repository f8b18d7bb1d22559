package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// eachScript runs a parallel subtest for each Python file in some folders of testdata.
func eachScript(t *testing.T, test func(t *testing.T, path string), folders ...string) {
	for _, folder := range folders {
		dir, _ := filepath.Abs(filepath.Join("../../testdata", folder))
		paths, _ := filepath.Glob(filepath.Join(dir, "*.py"))
		if len(paths) == 0 {
			t.Errorf("%s has no scripts", dir)
		}
		for _, path := range paths {
			t.Run(folder+"/"+filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				test(t, path)
			})
		}
	}
}

// A way is how the command is asked to run a script.
type way struct{ options, env []string }

var (
	plainly = way{}
	walking = way{options: []string{"-X", "walkalways"}}
)

func (w way) runChecks(t *testing.T, path string) {
	run := subpy(slices.Concat([]string{"-B"}, w.options, []string{filepath.Join(filepath.Dir(path), "../checks.py"), path})...)
	run.env = append(slices.Clip(w.env), "SUBPY_COPY_SETUP=import checks, sys; checks.load(sys.argv[1])")
	if got := run.run(t); got.status != 0 {
		t.Errorf("status %d\n%s%s", got.status, got.stdout, got.stderr)
	}
}

func TestScriptsPass(t *testing.T) { eachScript(t, plainly.runChecks, "language", "types", "modules") }

func TestScriptsLoseNoValueToAWalk(t *testing.T) {
	eachScript(t, walking.runChecks, "language", "types", "modules")
}

// compareOutput runs a program in a folder of its own, and compares what it prints with the .out file beside it.
func (w way) compareOutput(t *testing.T, path string) {
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want, err := os.ReadFile(strings.TrimSuffix(path, ".py") + ".out")
	if err != nil {
		t.Fatal(err)
	}
	name := filepath.Base(path)
	run := subpy(append(slices.Clip(w.options), name)...).with(name, string(source))
	shared, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "lib", "*.py")) // modules for the folder's scripts
	for _, module := range shared {
		text, err := os.ReadFile(module)
		if err != nil {
			t.Fatal(err)
		}
		run = run.with(filepath.Base(module), string(text))
	}
	run.env = w.env
	run.check(t, outcome{stdout: string(want)})
}

func TestProgramsPrintWhatCPythonDoes(t *testing.T) { eachScript(t, plainly.compareOutput, "programs") }

func TestImportCasesPrintWhatCPythonDoes(t *testing.T) { eachScript(t, plainly.compareOutput, "cases") }

func TestSystemCasesPrintWhatCPythonDoes(t *testing.T) {
	eachScript(t, plainly.compareOutput, "system")
}

func TestObjectsEndWhenTheyDoOnCPython(t *testing.T) {
	eachScript(t, plainly.compareOutput, "lifetime")
}

func TestProgramsLoseNoValueToAWalk(t *testing.T) {
	eachScript(t, walking.compareOutput, "programs", "cases")
}

// inCopies runs a subtest for each kind of copy.
func inCopies(t *testing.T, test func(*testing.T, way)) {
	for _, mode := range []string{"lazy", "eager"} {
		t.Run(mode, func(t *testing.T) { test(t, way{env: []string{"SUBPY_COPY=" + mode}}) })
	}
}

func TestScriptsPassInCopies(t *testing.T) {
	inCopies(t, func(t *testing.T, w way) { eachScript(t, w.runChecks, "language", "types", "modules") })
}

func TestProgramsPrintTheSameInCopies(t *testing.T) {
	inCopies(t, func(t *testing.T, w way) {
		eachScript(t, w.compareOutput, "programs", "cases", "system", "lifetime", "tls", "freeze")
	})
}

func TestScriptsLoseNoValueToAWalkInACopy(t *testing.T) {
	eachScript(t, way{walking.options, []string{"SUBPY_COPY=lazy"}}.runChecks, "types")
}
