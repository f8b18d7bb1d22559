package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/loader"
	"github.com/subpy/subpy/runtime"
)

var shop = map[string]string{
	"shop/__init__.py":   "from . import cart\nfrom .parts import *\ndef lazy():\n    import dep, space.inner",
	"shop/cart.py":       "def fail():\n    raise KeyError('no such item')",
	"shop/plugin.py":     "",
	"shop/data/rate.txt": "7",
	"shop/.secret":       "",

	"shop/parts/__init__.py": "__all__ = ['wheel']",
	"shop/parts/wheel.py":    "from ..cart import fail",
	"space/inner.py":         "",
	"unused.py":              "",

	"site/dep.py":                     "",
	"site/dep-1.5.dist-info/METADATA": "Name: dep\nVersion: 1.5\n",
	"site/dep-1.5.dist-info/RECORD":   "dep.py,,\n",
	"site/dep-1.5.dist-info/LICENSE":  "free",
	"site/other-1.0.dist-info/RECORD": "other.py,,\n",
	"probe.py": `
import importlib.metadata, importlib.resources, os, pkgutil, traceback, shop
def run():
    shop.lazy()
    with open(os.path.join(os.path.dirname(shop.__file__), "data", "rate.txt")) as f:
        found = [f.read(), pkgutil.get_data("shop", "data/rate.txt").decode("cp1252")]
    found += [importlib.resources.read_text("shop", "data/rate.txt"), importlib.metadata.version("dep")]
    try:
        shop.wheel.fail()
    except KeyError as e:
        frame = traceback.extract_tb(e.__traceback__)[-1]
        return found + [f"{frame.filename}:{frame.lineno}:{frame.line}"]
`,
}

// frozen freezes shop, in a new folder each time.
func frozen(t *testing.T, args ...string) (*loader.Archive, []byte) {
	t.Helper()
	name := filepath.Join(t.TempDir(), "app.zip")
	if got := (call{files: shop, args: append([]string{"freeze", "-o", name, "--path", "site", "--strict"}, args...)}).run(t); got.status != 0 {
		t.Fatal(got.stderr)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	archive, err := loader.OpenArchive(data)
	if err != nil {
		t.Fatal(err)
	}
	return archive, data
}

func TestFrozenApplicationHasItsDataMetadataAndLibrary(t *testing.T) {
	for flag, line := range map[string]string{"--sources": "raise KeyError('no such item')", "-OO": ""} {
		archive, _ := frozen(t, "probe", "--stdlib=needed", flag)
		rt, err := runtime.New(runtime.Config{Archive: archive})
		if err != nil {
			t.Fatal(err)
		}
		defer rt.Close()
		in, err := rt.NewInterpreter(t.Context(), interp.Config{})
		if err != nil {
			t.Fatal(err)
		}
		got, err := interp.Call[[]string](t.Context(), in, "probe:run")
		if want := []string{"7", "7", "7", "1.5", "/subpy/app/shop/cart.py:2:" + line}; err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("with %s: got %q, %v; want %q", flag, got, err, want)
		}
		manifest, _ := fs.ReadFile(archive, "manifest.json")
		for _, license := range []string{"licenses/python/LICENSE.txt", "app/dep-1.5.dist-info/LICENSE"} {
			if !bytes.Contains(manifest, []byte(license)) {
				t.Errorf("the manifest does not list %s", license)
			}
		}
	}
}

func TestTrimmedArchiveHasOnlyWhatIsAskedFor(t *testing.T) {
	for _, c := range []struct{ args, has, lacks string }{
		{"shop", "app/shop/parts/wheel.pyc app/space/inner.pyc", "app/shop/plugin.pyc app/shop/.secret app/unused.pyc app/other-1.0.dist-info lib"},
		{"shop --include shop.plugin --exclude dep", "app/shop/plugin.pyc", "app/dep.pyc app/dep-1.5.dist-info"},
		{"shop.* --exclude shop.parts --exclude shop.data", "app/shop/plugin.pyc", "app/shop/parts app/shop/data"},
		{"--tree . --license unused.py", "app/unused.pyc app/shop/data/rate.txt licenses/unused.py", "app/unused.py"},
	} {
		archive, _ := frozen(t, strings.Fields("--trim --stdlib none "+c.args)...)
		for names, want := range map[string]bool{c.has: true, c.lacks: false} {
			for name := range strings.FieldsSeq(names) {
				if _, err := fs.Stat(archive, name); (err == nil) != want {
					t.Errorf("freeze %s: has %s is %v", c.args, name, !want)
				}
			}
		}
	}
}

func TestFreezeDoesNotDependOnFolderOrOrder(t *testing.T) {
	_, first := frozen(t, "--stdlib=none", "shop", "unused")
	if _, second := frozen(t, "--stdlib=none", "unused", "shop"); !bytes.Equal(first, second) {
		t.Error("the archives differ")
	}
}

func TestFreezeReportsWhatItCannotTake(t *testing.T) {
	freeze := func(args ...string) call { return subpy(append([]string{"freeze", "-o", "a.zip"}, args...)...) }
	freeze("app", "--strict", "--stdlib=none").with("app.py", "import os.path, collections.abc, fast, gone").with("fast.so", "").
		check(t, outcome{status: 1, stderr: "fast.so is a C extension, which subpy cannot load\nsubpy freeze: app imports gone: not found\n"})
	freeze("app", "--stdlib=none").check(t, outcome{status: 1, stderr: "module app: not found"})
	freeze("app", "--stdlib=none").with("app.py", "\ndef f(:").check(t, outcome{status: 1, stderr: "app.py:2: invalid syntax"})
	freeze("app", "--stdlib=none").with("app/__init__.py", "").with(`app/a\b`, "").check(t, outcome{status: 1, stderr: "is invalid"})
	freeze("app.py").with("app.py", "").check(t, outcome{status: 2, stderr: "not the name of a module"})
	freeze().check(t, outcome{status: 2, stderr: "nothing to freeze"})
}

func TestScriptWithTheNameOfAToolRunsByItsPath(t *testing.T) {
	subpy("./freeze").with("freeze", "print(1)").check(t, outcome{stdout: "1\n"})
	subpy("--", "freeze").with("freeze", "print(1)").check(t, outcome{stdout: "1\n"})
	for _, c := range subcommands {
		subpy(c.name, "--help").with(c.name, "print(1)").check(t, outcome{stdout: c.help})
	}
}
