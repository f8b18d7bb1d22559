// Package scripttest runs Python in the tests of a core, with nothing installed. The tests must be in the folder ext/NAME.
package scripttest

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

// A Site is a runtime whose interpreters can import one package, and the helpers of the script tests.
type Site struct {
	*runtime.Runtime
	t     *testing.T
	files fstest.MapFS
}

// New returns a site with a package that has only an __init__.py.
func New(t *testing.T, name, initSource string) *Site {
	t.Helper()
	lib, err := stdlib.Load()
	check(t, err)
	rt, err := runtime.New(runtime.Config{Stdlib: lib})
	check(t, err)
	t.Cleanup(func() { _ = rt.Close() }) // a test that cares closes its interpreter itself
	s := &Site{rt, t, fstest.MapFS{name + "/__init__.py": {Data: []byte(initSource)}}}
	s.add("../../testdata/checks.py")
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if failure, ok := errors.AsType[*interp.Error](err); ok {
		t.Fatalf("%v, at %v", failure, failure.Frames)
	} else if err != nil {
		t.Fatal(err)
	}
}

// add puts a file in the site, and returns its path there.
func (s *Site) add(path string) string {
	data, err := os.ReadFile(path)
	check(s.t, err)
	s.files[filepath.Base(path)] = &fstest.MapFile{Data: data}
	return "/site/" + filepath.Base(path)
}

// Write puts a file with the given text in the site.
func (s *Site) Write(path, text string) { s.files[path] = &fstest.MapFile{Data: []byte(text)} }

func (s *Site) mounted(c interp.Config) interp.Config {
	c.Path, c.Mounts, c.Stderr = []string{"/site"}, []interp.Mount{{At: "/site", FS: s.files}}, s.t.Output()
	return c
}

// Start returns an interpreter that has run source.
func (s *Site) Start(c interp.Config, source string) *interp.Interpreter {
	s.t.Helper()
	in, err := s.NewInterpreter(s.t.Context(), s.mounted(c))
	check(s.t, err)
	s.Exec(in, source)
	return in
}

// Exec fails the test unless source succeeds.
func (s *Site) Exec(in *interp.Interpreter, source string) {
	s.t.Helper()
	check(s.t, in.Exec(s.t.Context(), source))
}

// RunScript runs the test_ functions of a file, first as usual and then under -X walkalways.
func (s *Site) RunScript(path string) {
	s.t.Helper()
	source := "import checks\npassed, failed = checks.run_file('" + s.add(path) + "')\nassert passed and not failed"
	for _, options := range [][]string{nil, {"walkalways"}} {
		s.Start(interp.Config{Options: interp.Options{X: options}}, source)
	}
}

// RunInCopies runs source in a lazy copy of an interpreter, in an eager one, and then in the interpreter itself.
func (s *Site) RunInCopies(in *interp.Interpreter, source string) {
	s.t.Helper()
	tpl, err := s.NewTemplate(s.t.Context(), in)
	check(s.t, err)
	defer tpl.Close()
	for _, options := range [][]string{nil, {"eagercopy"}} {
		twin, err := tpl.NewInterpreter(s.t.Context(), s.mounted(interp.Config{Options: interp.Options{X: options}}))
		check(s.t, err)
		s.Exec(twin, source)
		check(s.t, twin.Close())
	}
	s.Exec(in, source)
}
