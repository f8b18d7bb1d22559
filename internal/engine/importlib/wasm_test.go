package importlib_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/internal/engine/importlib"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules"
	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

// noteRun stands in for a runner. It leaves the module a list of what it was asked to load.
func noteRun(t *object.Thread, m *object.Module, name, file *object.Str) error {
	m.Set(t, t.InternText("runs"), t.NewList([]object.Value{t.Pack(name.Value(), file.Value())}).Value())
	return nil
}

// start returns an interpreter that has some empty files, and /a and /b on its path.
func start(t *testing.T, runner importlib.WasmRunner, files string) *interp.Interpreter {
	lib, err := stdlib.Load()
	if err != nil {
		t.Fatal(err)
	}
	modules.RegisterWasm(runner)
	rt, err := runtime.New(runtime.Config{Stdlib: lib})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { rt.Close() })
	tree := fstest.MapFS{}
	for name := range strings.FieldsSeq(files) {
		tree[name] = &fstest.MapFile{}
	}
	in, err := rt.NewInterpreter(t.Context(), interp.Config{Path: []string{"/a", "/b"}, Mounts: []interp.Mount{{At: "/", FS: tree}}})
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func TestWasmComesFirstOnlyIfItCanBeLoaded(t *testing.T) {
	const locate = `
def locate(statement):
    try:
        exec(statement, found := {})
    except ModuleNotFoundError as e:
        return str(e)
    return found["m"].__file__
`
	refusal := func(name, file string) string {
		return "cannot import '" + name + "' from '" + file + "': it is WebAssembly, which needs the Go program to import " + modules.WasmPackage
	}
	for _, c := range []struct{ files, statement, with, without string }{
		{"a/m.wasm a/m.py a/m.so", "import m", "/a/m.wasm", "/a/m.py"},
		{"a/m.py b/m.wasm", "import m", "/a/m.py", "/a/m.py"},
		{"a/m/__init__.py a/m.wasm", "import m", "/a/m/__init__.py", "/a/m/__init__.py"},
		{"a/m/__init__.py a/m/__init__.wasm", "import m", "/a/m/__init__.wasm", "/a/m/__init__.py"},
		{"a/m.wasm", "import m", "/a/m.wasm", refusal("m", "/a/m.wasm")},
		{"a/p/m.wasm", "from p import m", "/a/p/m.wasm", refusal("p.m", "/a/p/m.wasm")},
	} {
		for i, runner := range []importlib.WasmRunner{noteRun, nil} {
			in, want := start(t, runner, c.files), []string{c.with, c.without}[i]
			if err := in.Exec(t.Context(), locate); err != nil {
				t.Fatal(err)
			}
			if got, err := interp.Call[string](t.Context(), in, "__main__:locate", c.statement); got != want {
				t.Errorf("%q with %q: got %q, %v; want %q", c.statement, c.files, got, err, want)
			}
		}
	}
}

func TestWasmIsAnExtensionToTheLibrary(t *testing.T) {
	err := start(t, noteRun, "a/m.wasm a/p/__init__.wasm a/p/x.py").Exec(t.Context(), `
import _imp, importlib.util, inspect, pkgutil, types
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader

assert EXTENSION_SUFFIXES == _imp.extension_suffixes()
assert EXTENSION_SUFFIXES[0].endswith(".so") and ".wasm" in EXTENSION_SUFFIXES
assert inspect.getmodulename("/a/m.wasm") == "m"
assert [(found.name, found.ispkg) for found in pkgutil.iter_modules(["/a"])] == [("m", False), ("p", True)]

import m, p.x
assert type(m) is types.ModuleType and type(m.__loader__) is ExtensionFileLoader
assert (m.__name__, p.__path__, p.runs) == ("m", ["/a/p"], [("p", "/a/p/__init__.wasm")])
runs = m.runs
assert importlib.reload(m) is m and m.runs is runs

spec = importlib.util.spec_from_file_location("other", "/a/m.wasm")
for create, execute in (importlib.util.module_from_spec, spec.loader.exec_module), (_imp.create_dynamic, _imp.exec_dynamic):
    other = create(spec)
    assert not hasattr(other, "runs")
    execute(other)
    assert other.runs == [("other", "/a/m.wasm")]
`)
	if err != nil {
		t.Fatal(err)
	}
}
