package importlib

import (
	"runtime"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/loader"
)

// extensionSuffixes are CPython's, so that import finds its extensions, to replace or to refuse them.
// WebAssembly's comes last, since build tools take the first for the platform's own.
//
//py:function imp.extension_suffixes()
func extensionSuffixes(t *object.Thread) object.Value {
	list := t.NewList(nil)
	for _, suffix := range append(ExtensionSuffixes(), WasmSuffix) {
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

// createDynamic makes the module for a WebAssembly file, or the native one that replaces a C extension, whose file is never opened.
// Any other extension counts as not found, since that is what packages catch to fall back.
//
//py:function imp.create_dynamic(spec, file=?, /)
func createDynamic(t *object.Thread, spec, _ object.Value) (object.Value, error) {
	r := begin(t)
	name, file := r.attr(spec, names.name), r.attr(spec, names.origin)
	switch def := r.sys.shared.extensions[r.text(name)]; {
	case r.failed():
		return r.end(object.None)
	case hasEnding(file, WasmSuffix) && r.sys.shared.runWasm != nil:
		return r.end(r.newWasmModule(name, file))
	case def != nil:
		return r.end(def.CreateForScript(t).Value())
	case hasEnding(file, WasmSuffix):
		return r.end(r.raiseAbout(object.ModuleNotFoundError, name, file,
			"cannot import %s from %s: it is WebAssembly, which needs the Go program to import "+WasmPackage, name, file))
	}
	return r.end(r.raiseAbout(object.ModuleNotFoundError, name, file,
		"cannot import %s from %s: it is a C extension module, which subpy cannot load", name, file))
}

// namesExtension reports whether an ImportError is about the file of an extension.
func (r *run) namesExtension(failure object.Value) bool {
	file := r.attr(failure, names.path)
	return hasEnding(file, ".so") || hasEnding(file, WasmSuffix)
}

func hasEnding(file object.Value, suffix string) bool {
	name, ok := object.AsStr(file)
	return ok && strings.HasSuffix(name.Text(), suffix)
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
