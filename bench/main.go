// Command bench compares subpy's speed with CPython's.
//
// Usage, from the root of the module:
//
//	go run ./bench -cpython PATH -subpy PATH [-run REGEXP] [-n REPEATS]
//
// It runs each program in bench/programs on both in turn, and fails if their outputs differ. A time is
// the best of the repeats, for the whole process. A ratio is subpy's time over CPython's, so lower is
// faster. CPU time has a ratio of its own, because Go collects garbage on other cores.
//
// Two benchmarks are not part of the mean: lifecycle creates and closes interpreters, and schedules
// races the imports of bench/races.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

type options struct {
	cpython, subpy string
	dir            string
	selected       *regexp.Regexp
	repeats        int
}

func main() {
	o := options{dir: "bench/programs", selected: new(regexp.Regexp)}
	flag.StringVar(&o.cpython, "cpython", "", "the `path` of CPython 3.14")
	flag.StringVar(&o.subpy, "subpy", "", "the `path` of subpy")
	flag.TextVar(o.selected, "run", regexp.MustCompile("."), "run only the benchmarks whose name matches `regexp`")
	flag.IntVar(&o.repeats, "n", 3, "take the best of this many `repeats`")
	flag.Parse()
	if o.cpython == "" || o.subpy == "" || o.repeats < 1 || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := o.run(os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (o options) run(out io.Writer) error {
	programs, err := filepath.Glob(filepath.Join(o.dir, "*.py"))
	if err != nil {
		return err
	}
	if len(programs) == 0 {
		return fmt.Errorf("no programs in %s", o.dir)
	}
	table := report{out: out}
	for _, program := range programs {
		name := strings.TrimSuffix(filepath.Base(program), ".py")
		if !o.selected.MatchString(name) {
			continue
		}
		cpython, subpy, err := o.compare(program)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		table.add(name, cpython, subpy)
	}
	if len(table.wallRatios) > 0 {
		table.finish()
	}
	if o.selected.MatchString(lifecycleName) {
		if err := o.compareLifecycles(out); err != nil {
			return err
		}
	}
	switch {
	case o.selected.MatchString(schedulesName):
		return o.compareSchedules(out)
	case len(table.wallRatios) == 0 && !o.selected.MatchString(lifecycleName):
		return errors.New("no benchmark matches -run")
	}
	return nil
}
