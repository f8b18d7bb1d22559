package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules"
	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/loader"
	"github.com/subpy/subpy/runtime"
)

// The test binary is also the command, which so has this extension.
func init() {
	modules.Register(modules.Extension{
		Module: &object.ModuleDef{Name: "gadget._core", Init: func(t *object.Thread, _ *object.Module) error {
			_, err := t.Import("gadget.errors")
			return err
		}},
		GoPackage:    "example.com/gadget",
		Imports:      []string{"gadget.errors"},
		Distribution: "gadget", Oldest: "1.0", Newest: "1.4",
	})
}

func TestFreezeFollowsARegisteredExtension(t *testing.T) {
	for _, c := range []struct{ source, other string }{
		{"import gadget._core", "gadget/_core.abi3.so"},
		{"import gadget._core", "gadget/_core.pyi"},
		{"from gadget import _core", "gadget/_core.pyi"},
		{"from gadget import *", "gadget/_core.pyi"},
	} {
		name := filepath.Join(t.TempDir(), "app.zip")
		got := subpy("freeze", "-o", name, "--strict", "--stdlib=none", "app").with("app.py", c.source).
			with("gadget/__init__.py", "__all__ = ['_core']").with("gadget/errors.py", "").with(c.other, "").run(t)
		if got.status != 0 || !strings.Contains(got.stdout, `for module gadget._core, the Go program needs: import _ "example.com/gadget"`) {
			t.Fatalf("%v: got %+v", c, got)
		}
		data, _ := os.ReadFile(name)
		archive, err := loader.OpenArchive(data)
		if err != nil {
			t.Fatal(err)
		}
		if files, _ := fs.Glob(archive, "app/gadget/_core*"); files != nil {
			t.Errorf("%v: the archive has %v", c, files)
		}
		rt, err := runtime.New(runtime.Config{Archive: archive})
		if err != nil {
			t.Fatal(err)
		}
		defer rt.Close()
		in, err := rt.Main()
		if err != nil {
			t.Fatal(err)
		}
		if got, err := interp.Eval[string](t.Context(), in, "__import__('app') and __import__('gadget')._core.__name__"); got != "gadget._core" {
			t.Errorf("%v: got %q, %v", c, got, err)
		}
	}
}

func TestFreezeAsksForSQLiteOnlyIfTheApplicationNamesIt(t *testing.T) {
	for _, c := range []struct {
		source, library string
		want            bool
	}{
		{"import json", "all", false},
		{"import sqlite3.dbapi2", "all", true},
		{"from dbm import sqlite3", "none", true},
		{"__import__('sqlite3')", "none", true},
	} {
		got := subpy("freeze", "-o", "app.zip", "--stdlib", c.library, "app").with("app.py", c.source).run(t)
		if got.status != 0 || strings.Contains(got.stdout, `/ext/sqlite"`) != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestFreezeLeavesNoFolderInPlaceOfAnExtension(t *testing.T) {
	archive := filepath.Join(t.TempDir(), "app.zip")
	got := subpy("freeze", "-o", archive, "--stdlib=none", "vault").installing("vault", "1", "",
		"vault/__init__.py", optionally("import vault._c"), "vault/_c.abi3.so", "", "vault/_c/__init__.pyi", "").run(t)
	if got.status != 0 {
		t.Fatalf("got %+v", got)
	}
	data, _ := os.ReadFile(archive)
	files, err := loader.OpenArchive(data)
	if err != nil {
		t.Fatal(err)
	}
	if names, _ := fs.Glob(files, "app/vault/*"); len(names) != 1 || names[0] != "app/vault/__init__.pyc" {
		t.Errorf("the archive has %v", names)
	}
}

func TestExplainKnowsARegisteredExtension(t *testing.T) {
	withPackage := func() call { return subpy("explain", "gadget._core").with("gadget/__init__.py", "") }
	for _, c := range []struct {
		call
		status int
		want   string
	}{
		{withPackage(), 0, `gadget._core: native module from example.com/gadget.*nothing`},
		{withPackage().with("gadget/_core.so", ""), 0, `gadget._core: native module.*replaced: \S*/_core.so`},
		{withPackage().with("gadget/_core.py", ""), 0, `gadget._core: source module`},
		{subpy("explain", "gadget._core"), 1, `^gadget: not found`},
	} {
		if got := c.run(t); got.status != c.status || !regexp.MustCompile("(?s)"+c.want).MatchString(got.stdout) {
			t.Errorf("with %v: got %+v, want status %d and %s", c.files, got, c.status, c.want)
		}
	}
}
