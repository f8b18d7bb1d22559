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

func runChecks(options ...string) func(*testing.T, string) {
	return func(t *testing.T, path string) {
		args := append([]string{"-B"}, options...)
		if got := subpy(append(args, filepath.Join(filepath.Dir(path), "../checks.py"), path)...).run(t); got.status != 0 {
			t.Errorf("status %d\n%s%s", got.status, got.stdout, got.stderr)
		}
	}
}

func TestScriptsPass(t *testing.T) { eachScript(t, runChecks(), "language", "types", "modules") }

func TestScriptsLoseNoValueToAWalk(t *testing.T) {
	eachScript(t, runChecks("-X", "walkalways"), "language", "types", "modules")
}

// compareOutput runs a program in a folder of its own, and compares what it prints with the .out file beside it.
func compareOutput(options ...string) func(*testing.T, string) {
	return func(t *testing.T, path string) {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		want, err := os.ReadFile(strings.TrimSuffix(path, ".py") + ".out")
		if err != nil {
			t.Fatal(err)
		}
		name := filepath.Base(path)
		run := subpy(append(slices.Clip(options), name)...).with(name, string(source))
		shared, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "lib", "*.py")) // modules for the folder's scripts
		for _, module := range shared {
			text, err := os.ReadFile(module)
			if err != nil {
				t.Fatal(err)
			}
			run = run.with(filepath.Base(module), string(text))
		}
		run.check(t, outcome{stdout: string(want)})
	}
}

func TestProgramsPrintWhatCPythonDoes(t *testing.T) { eachScript(t, compareOutput(), "programs") }

func TestImportCasesPrintWhatCPythonDoes(t *testing.T) { eachScript(t, compareOutput(), "cases") }

func TestSystemCasesPrintWhatCPythonDoes(t *testing.T) { eachScript(t, compareOutput(), "system") }

func TestObjectsEndWhenTheyDoOnCPython(t *testing.T) { eachScript(t, compareOutput(), "lifetime") }

func TestProgramsLoseNoValueToAWalk(t *testing.T) {
	eachScript(t, compareOutput("-X", "walkalways"), "programs", "cases")
}
