package importlib

import (
	"runtime"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/loader"
)

// WasmSuffix ends the name of an extension module in WebAssembly.
const WasmSuffix = ".wasm"

// A WasmRunner gives a new module the exports of a WebAssembly file, as the interpreter sees that.
type WasmRunner func(t *object.Thread, m *object.Module, name, file *object.Str) error

// extensionSuffixes are CPython's, so that import finds its extensions, to replace or to refuse them.
//
//py:function imp.extension_suffixes()
func extensionSuffixes(t *object.Thread) object.Value {
	list := t.NewList(nil)
	for _, suffix := range ExtensionSuffixes() {
		list.Append(t, t.Text(suffix))
	}
	return list.Value()
}

// ExtensionSuffixes returns the endings of CPython's C extensions on this platform.
func ExtensionSuffixes() []string {
	platform := "darwin"
	if runtime.GOOS != "darwin" {
		platform = map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH] + "-linux-gnu"
	}
	return []string{"." + loader.CacheTag + "-" + platform + ".so", ".abi3.so", ".so"}
}

// createDynamic makes the native module that replaces a C extension. The file is never opened.
// Any other extension counts as not found, since that is what packages catch to fall back.
//
//py:function imp.create_dynamic(spec, file=?, /)
func createDynamic(t *object.Thread, spec, _ object.Value) (object.Value, error) {
	r := begin(t)
	name, file := r.attr(spec, names.name), r.attr(spec, names.origin)
	if def := r.sys.shared.extensions[r.text(name)]; def != nil {
		return r.end(def.CreateForScript(t).Value())
	}
	return r.end(r.raiseAbout(object.ModuleNotFoundError, name, file,
		"cannot import %s from %s: it is a C extension module, which subpy cannot load", name, file))
}

// namesExtension reports whether an ImportError is about the file of a C extension.
func (r *run) namesExtension(failure object.Value) bool {
	file, ok := object.AsStr(r.attr(failure, names.path))
	return ok && strings.HasSuffix(file.Text(), ".so")
}

// replacesExtension reports whether a search of path finds a native module for want of a file. A
// top-level one belongs to sys.path, so a tool that searches folders of its own does not find it.
func (r *run) replacesExtension(name string, path object.Value) bool {
	if r.sys.shared.extensions[name] == nil {
		return false
	}
	parent, _ := splitName(name)
	return (parent == "") == (path == r.setting(names.path))
}

// PackageFolder returns the folder of the C extension that m replaces or, if there is no such file,
// the first folder of m's package. It is "" if there is neither. The module's Init may call it.
func PackageFolder(t *object.Thread, m *object.Module) (string, error) {
	r, folder := begin(t), ""
	if file := r.optional(m.Value(), names.__file__); !file.IsNone() {
		folder, _ = splitPath(r.path(file))
	} else if pkg := r.find(r.modules(), r.optional(m.Value(), names.__package__)); !pkg.IsNull() {
		for entry := range r.each(r.lookup(pkg, names.__path__).Or(object.EmptyTuple.Value())) {
			folder = r.path(entry)
			break
		}
	}
	return folder, r.finish()
}

//py:function imp._override_multi_interp_extensions_check(override, /)
func overrideExtensionCheck(t *object.Thread, _ int) (int, error) {
	if !t.Interp.Options.IsChild {
		return 0, t.Errorf(object.RuntimeError, "_imp._override_multi_interp_extensions_check() cannot be used in the main interpreter")
	}
	return 0, nil // every native module suits any interpreter
}
