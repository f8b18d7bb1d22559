package modules_test

import (
	"fmt"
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

// probe returns an extension that shows its package's folder.
func probe(name, goPackage string) modules.Extension {
	showFolder := func(t *object.Thread, m *object.Module) error {
		folder, err := importlib.PackageFolder(t, m)
		m.Set(t, t.InternText("folder"), t.Text(folder))
		return err
	}
	return modules.Extension{Module: &object.ModuleDef{Name: name, Init: showFolder}, GoPackage: goPackage}
}

func init() {
	modules.Register(probe("gadget._core", "example.com/gadget"))
	modules.Register(probe("_gizmo", "example.com/gizmo"))
}

// starter returns a function that starts an interpreter with some empty files, and /a and /b on its path.
func starter(t *testing.T) func(files string) *interp.Interpreter {
	lib, err := stdlib.Load()
	if err != nil {
		t.Fatal(err)
	}
	rt, err := runtime.New(runtime.Config{Stdlib: lib})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { rt.Close() })
	return func(files string) *interp.Interpreter {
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
}

const describe = `
import importlib, sys
def describe(name):
    try:
        m = importlib.import_module(name)
    except ImportError as e:
        return str(e)
    parent, _, child = name.rpartition(".")
    assert (m.__name__, m.__spec__.name, m.__package__, m.__loader__) == (name, name, parent, m.__spec__.loader)
    assert not parent or getattr(sys.modules[parent], child) is m
    assert importlib.reload(m) is m
    assert getattr(m, "__file__", "built-in") == m.__spec__.origin
    return f"{m.__spec__.origin} in {m.folder!r}" if hasattr(m, "folder") else m.__file__
`

func TestExtensionAnswersInPlaceOfItsFile(t *testing.T) {
	const pkg = "a/gadget/__init__.py "
	start, suffix := starter(t), importlib.ExtensionSuffixes()[0]
	for _, c := range []struct{ files, module, want string }{
		{pkg, "gadget._core", "built-in in '/a/gadget'"},
		{pkg + "a/gadget/_core" + suffix, "gadget._core", "/a/gadget/_core" + suffix + " in '/a/gadget'"},
		{pkg + "a/gadget/_core/stubs.pyi", "gadget._core", "built-in in '/a/gadget'"},
		{"a/gadget/x.py b/gadget/_core.so", "gadget._core", "/b/gadget/_core.so in '/b/gadget'"},
		{"", "_gizmo", "built-in in ''"},
		{"a/_gizmo.so b/_gizmo.py", "_gizmo", "/a/_gizmo.so in '/a'"},

		{pkg + "a/gadget/_core.py", "gadget._core", "/a/gadget/_core.py"},
		{pkg + "a/gadget/_core.py a/gadget/_core.so", "gadget._core", "/a/gadget/_core.py"},
		{"b/_gizmo.py", "_gizmo", "/b/_gizmo.py"},

		{"", "gadget._core", "No module named 'gadget'"},
		{"a/gadget.py", "gadget._core", "No module named 'gadget._core'; 'gadget' is not a package"},
		{pkg, "gadget._gizmo", "No module named 'gadget._gizmo'"},
		{"a/_core.so", "_core", "cannot import '_core' from '/a/_core.so': it is a C extension module, which subpy cannot load"},
	} {
		in := start(c.files)
		if err := in.Exec(t.Context(), describe); err != nil {
			t.Fatal(err)
		}
		if got, err := interp.Call[string](t.Context(), in, "__main__:describe", c.module); got != c.want {
			t.Errorf("%s with %q: got %q, %v; want %q", c.module, c.files, got, err, c.want)
		}
	}
}

func TestAnyOtherExtensionIsNotFoundAndSaysWhy(t *testing.T) {
	err := starter(t)("a/gadget/__init__.py a/gadget/_fast.so").Exec(t.Context(), `
for statement in "import gadget._fast", "from gadget import _fast", "from gadget._fast import x":
    try:
        exec(statement)
    except ModuleNotFoundError as e:
        assert (e.name, e.path) == ("gadget._fast", "/a/gadget/_fast.so"), statement
        assert "/a/gadget/_fast.so': it is a C extension module" in str(e), statement
    else:
        raise AssertionError(statement)`)
	if err != nil {
		t.Error(err)
	}
}

func TestExtensionIsNotBuiltInAndEachInterpreterHasItsOwn(t *testing.T) {
	start := starter(t)
	for range 2 {
		err := start("").Exec(t.Context(), `
import _gizmo, _imp, sys
from importlib.machinery import BuiltinImporter, PathFinder
assert "_gizmo" not in sys.builtin_module_names and not _imp.is_builtin("_gizmo")
assert BuiltinImporter.find_spec("_gizmo") is None
assert PathFinder.find_spec("_gizmo", ["/a"]) is None and PathFinder.find_spec("gadget._core") is None
assert not hasattr(_gizmo, "mark")
_gizmo.mark = 1`)
		if err != nil {
			t.Error(err)
		}
	}
}

func TestExtensionStandsInForTheReleasesWithinItsBounds(t *testing.T) {
	bounded := modules.Extension{Oldest: "2.41", Newest: "2.46"}
	for version, want := range map[string]bool{
		"2.41": true, "2.46.15": true, "2.46rc1": true, "2.43.0.post1+local": true,
		"2.40.9": false, "2.47.0": false, "2.5": false, "2.410": false, "2": false, "3.41": false, "": false,
	} {
		if bounded.StandsInFor(version) != want || !(modules.Extension{}).StandsInFor(version) {
			t.Errorf("%q: want %v within the bounds, and true without any", version, want)
		}
	}
}

func TestRegisterRefusesANameThatIsTakenOrMalformed(t *testing.T) {
	for name, want := range map[string]string{
		"_gizmo":  "module _gizmo is registered twice, by example.com/gizmo and by example.com/rival",
		"math":    "example.com/rival registers module math, which is built in",
		"_imp":    "which is built in",
		"gadget.": "not the name of a module",
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %s, want %s", got, want)
				}
			}()
			modules.Register(probe(name, "example.com/rival"))
		})
	}
}
