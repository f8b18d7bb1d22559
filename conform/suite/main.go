// Command suite runs CPython's test package on CPython and on subpy, and prints the share of CPython's passing
// tests that subpy passes. It fails on a failure that the folder known does not list, and on a listed test that passes.
//
//	suite [flags] [GROUP | MODULE]...
//
// The variable CPYTHON_TESTS names the package's folder, as adapt-cpython-tests leaves it, and CPYTHON the reference.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

var (
	subpy    = flag.String("subpy", "bin/subpy", "the command to test")
	known    = flag.String("known", "conform/suite/known", "the folder of groups and their known failures")
	quick    = flag.Bool("quick", false, "leave out the slow modules")
	jobs     = flag.Int("jobs", 2, "how many modules to run at once")
	lines    = flag.Int("lines", 4, "how many lines of each failure to show")
	copyMode = flag.String("copy", "", "run each module in a lazy or eager copy of a template that has imported it")
	patience = flag.Duration("patience", 2*time.Minute, "how long one test may take")
)

func main() {
	flag.Parse()
	if os.Getenv("CPYTHON_TESTS") == "" {
		fmt.Println("SKIPPED CPython's test package: CPYTHON_TESTS names no folder")
		return
	}
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "suite:", err)
		os.Exit(1)
	}
}

func run(names []string) error {
	executable, err1 := filepath.Abs(*subpy)
	tests, err2 := filepath.Abs(os.Getenv("CPYTHON_TESTS"))
	cache, err3 := os.UserCacheDir()
	groups, err4 := readGroups(*known)
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		return err
	}
	fixtures, err := copyExtensionFixture(os.Getenv("CPYTHON"))
	defer os.RemoveAll(fixtures)
	if err != nil {
		return err
	}
	j := judge{
		subpy:       python{executable, tests + string(filepath.ListSeparator) + fixtures, *patience, *copyMode},
		cpython:     python{os.Getenv("CPYTHON"), tests, 10 * time.Minute, ""},
		cache:       filepath.Join(cache, "subpy-dev", "suite"),
		detailLines: *lines,
	}
	var all score
	for _, g := range choose(groups, names) {
		total, err := scoreGroup(j, g)
		if err != nil {
			return err
		}
		fmt.Printf("%-28s %v\n\n", strings.ToUpper(g.name), total)
		all.add(total)
	}
	if all.surprises > 0 {
		return fmt.Errorf("%d results differ from %s", all.surprises, *known)
	}
	return nil
}

// copyExtensionFixture returns a new folder with the extension that test_importlib looks for on the path. CPython has it in its own library.
func copyExtensionFixture(cpython string) (string, error) {
	dir, err := os.MkdirTemp("", "fixtures")
	if err != nil {
		return "", err
	}
	const script = "import importlib.util, shutil, sys; shutil.copy(importlib.util.find_spec('_testsinglephase').origin, sys.argv[1])"
	if output, err := exec.Command(cpython, "-c", script, dir).CombinedOutput(); err != nil {
		return dir, fmt.Errorf("copying _testsinglephase: %w\n%s", err, output)
	}
	return dir, nil
}

// choose cuts the groups down to the named groups and modules. Modules of no group make one of their own.
func choose(groups []group, names []string) (chosen []group) {
	unknown := slices.Clone(names)
	for _, g := range groups {
		if !*quick {
			g.modules = append(g.modules, g.slow...)
		}
		if len(names) > 0 && !slices.Contains(names, g.name) {
			g.modules = slices.DeleteFunc(g.modules, func(module string) bool { return !slices.Contains(names, module) })
		}
		unknown = slices.DeleteFunc(unknown, func(name string) bool { return name == g.name || slices.Contains(g.modules, name) })
		chosen = append(chosen, g)
	}
	chosen = append(chosen, group{name: "unlisted", modules: unknown})
	return slices.DeleteFunc(chosen, func(g group) bool { return len(g.modules) == 0 })
}

func scoreGroup(j judge, g group) (total score, err error) {
	var mu sync.Mutex // guards total and the output
	var workers errgroup.Group
	workers.SetLimit(*jobs)
	for _, module := range g.modules {
		workers.Go(func() error {
			var report bytes.Buffer
			s, err := j.score(&report, g, module)
			mu.Lock()
			defer mu.Unlock()
			total.add(s)
			fmt.Print(report.String())
			return err
		})
	}
	err = workers.Wait()
	return total, err
}
