// Command bench compares subpy's speed with CPython's.
//
// Usage, from the root of the module:
//
//	go run ./bench -cpython PATH -subpy PATH -host PATH [-run REGEXP] [-n REPEATS] [-crowd COPIES] [-chart FILE]
//
// It runs each program in bench/programs on both in turn, and fails if their outputs differ. A time is
// the best of the repeats, for the whole process. A ratio is subpy's time over CPython's, so lower is
// faster. CPU time has a ratio of its own, because Go collects garbage on other cores. The programs
// named lib_* spend their time in the library and in packages, and also have a mean of their own.
// The ratio of memory is that of the peak resident sizes. The last column is the CPU time of bench/host,
// which embeds subpy and is to be built with no PGO, over that of the command.
//
// Then come the programs that use packages, the figures of hosting, and how costs grow, under the name
// scaling. Put Flask, Django, sympy, gunicorn, uvicorn and the other packages on PYTHONPATH,
// and wrk on PATH. STACK names the folder that has FastAPI and pydantic, with their compiled files.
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
	cpython, subpy, host string
	meter                []string // a command that does what usage.py does
	suite                string   // a pattern for the programs
	packages             string   // and one for those that use packages
	chart                string
	selected             *regexp.Regexp
	repeats              int
	crowd                int // copies that are alive at once
}

func main() {
	o := options{suite: "bench/programs/*.py", packages: "conform/testdata/packages/*.py", selected: new(regexp.Regexp)}
	flag.StringVar(&o.cpython, "cpython", "", "the `path` of CPython 3.14")
	flag.StringVar(&o.subpy, "subpy", "", "the `path` of subpy")
	flag.StringVar(&o.host, "host", "", "the `path` of the command in bench/host")
	flag.TextVar(o.selected, "run", regexp.MustCompile("."), "run only the benchmarks whose name matches `regexp`")
	flag.IntVar(&o.repeats, "n", 3, "take the best of this many `repeats`")
	flag.IntVar(&o.crowd, "crowd", 10_000, "keep this many `copies` alive in copy_crowd")
	flag.StringVar(&o.chart, "chart", "", "draw the ratios of the programs in this SVG `file`")
	flag.Parse()
	if o.cpython == "" || o.subpy == "" || o.host == "" || o.repeats < 1 || o.crowd < 1 || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	o.meter = []string{o.cpython, "-I", "-S", "bench/usage.py"}
	if err := o.run(os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (o options) run(out io.Writer) error {
	suite, err := o.comparePrograms(out, o.suite, o.cpython, o.subpy, o.host)
	if err != nil {
		return err
	}
	if o.chart != "" {
		if err := os.WriteFile(o.chart, suite.chart(), 0o666); err != nil {
			return err
		}
	}
	packages, err := o.comparePrograms(out, o.packages, o.cpython, o.subpy)
	if err != nil {
		return err
	}
	matched := len(suite.names)+len(packages.names) > 0
	for _, f := range o.figures() {
		if o.selected.MatchString(f.name) {
			matched = true
			if err := o.reportFigure(out, f); err != nil {
				return err
			}
		}
	}
	switch {
	case o.selected.MatchString("scaling"):
		return o.reportScaling(out)
	case !matched:
		return errors.New("no benchmark matches -run")
	}
	return nil
}

// comparePrograms prints a table of the selected programs whose paths match a pattern.
func (o options) comparePrograms(out io.Writer, pattern string, pythons ...string) (*report, error) {
	programs, err := filepath.Glob(pattern)
	if err != nil || len(programs) == 0 {
		return nil, fmt.Errorf("no program matches %s", pattern)
	}
	table := &report{out: out}
	for _, program := range programs {
		name := strings.TrimSuffix(filepath.Base(program), ".py")
		if !o.selected.MatchString(name) {
			continue
		}
		usages, err := o.compare(program, pythons)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		table.add(name, usages...)
	}
	if len(table.names) > 0 {
		table.finish()
		fmt.Fprintln(out)
	}
	return table, nil
}
