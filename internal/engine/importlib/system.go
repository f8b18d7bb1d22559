// Package importlib is the import statement, and Python's face of packages finder, loader and
// importlock: the modules _imp, _frozen_importlib and _frozen_importlib_external.
//
// Its classes are made for each interpreter, on the first import, so that scripts can patch and
// subclass them. An import then goes through their methods, as it does in CPython. The one short cut
// is that a file loader with nothing overridden works without the turn and shares compiled code.
package importlib

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/subpy/subpy/finder"
	"github.com/subpy/subpy/importlock"
	"github.com/subpy/subpy/internal/engine/importlib/snapshot"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/loader"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Shared is what the interpreters of one runtime have in common. Any goroutine may use it.
type Shared struct {
	Code *loader.Cache[*vm.Body]

	builtins   map[string]*object.ModuleDef
	extensions map[string]*object.ModuleDef
	runWasm    WasmRunner
	wasmAsData string
	frozen     *loader.FrozenTable
	listings   *finder.Listings

	// The machinery's methods need the machinery, and Go takes a direct reference for an initialization cycle.
	buildMachinery func(*run)
}

const maxListings = 1024

// SharedConfig describes a [Shared].
type SharedConfig struct {
	// Builtins are found first. Of two with one name, the later counts.
	Builtins []*object.ModuleDef
	// Frozen is the host's frozen table, which is searched next.
	Frozen []loader.Frozen
	// Extensions are found on the path, in place of the C extensions that have their names.
	Extensions []*object.ModuleDef
	// RunWasm may be nil, if the program cannot load WebAssembly.
	RunWasm WasmRunner
	// WasmAsData, if set, is a folder in and below which a .wasm file is no module.
	WasmAsData string
	// CodeCache is the limit of the code cache, in bytes.
	CodeCache int64
}

// NewShared returns the common state for some interpreters. It fails if the frozen table is malformed.
func NewShared(c SharedConfig) (*Shared, error) {
	if err := loader.CheckFrozen(c.Frozen); err != nil {
		return nil, err
	}
	shared := &Shared{
		Code:       loader.NewCache[*vm.Body](c.CodeCache),
		builtins:   byName(append([]*object.ModuleDef{impModule}, c.Builtins...)),
		extensions: byName(c.Extensions), runWasm: c.RunWasm, wasmAsData: c.WasmAsData,
		frozen:   loader.NewFrozenTable(c.Frozen...),
		listings: finder.NewListings(maxListings),

		buildMachinery: (*run).buildMachinery,
	}
	for _, f := range c.Frozen {
		if shared.builtins[f.Name] != nil {
			return nil, fmt.Errorf("frozen module %q: a native module has that name, and would hide it", f.Name)
		}
	}
	return shared, nil
}

func byName(defs []*object.ModuleDef) map[string]*object.ModuleDef {
	named := make(map[string]*object.ModuleDef, len(defs))
	for _, def := range defs {
		named[def.Name] = def
	}
	return named
}

// OwnModules names the native modules of this package.
func OwnModules() []string {
	return []string{impModule.Name, bootstrapModule.Name, externalModule.Name}
}

// Config is what one interpreter's imports need beyond its settings.Options.
type Config struct {
	// Modules are native modules of this interpreter alone.
	Modules []*object.ModuleDef
	// HashCheck is the option --check-hash-based-pycs.
	HashCheck loader.HashCheck
	// LibraryOnDisk, if set, is the real folder of a standard library that scripts see read-only. Its .pyc files go there.
	LibraryOnDisk string
	// MendLibrary, if set, puts back a file or folder that the real folder of the standard library has lost.
	MendLibrary func(name string) error
	// PreferSource ignores the cached .pyc files of source that may change, since their headers
	// miss an edit that keeps the size within one second. The code cache goes by contents.
	PreferSource bool
	// Snapshot, if not nil, stands in for the module files that it keeps. It needs PreferSource.
	Snapshot *snapshot.Snapshot
	// Audit checks the invariants of importing, for Violations to report.
	Audit bool
}

// A system is one interpreter's import state.
//
//py:state
type system struct {
	shared  *Shared             `walk:"shared" copy:"reset"`
	config  Config              `walk:"shared" copy:"reset"`
	library map[string]*vm.Body `walk:"shared" copy:"reset"` // see loadLibrary
	locks   importlock.Set      `walk:"opaque" copy:"reset"`
	audit   audit               `walk:"opaque" copy:"reset"`

	imp            *object.Module // nil until imported
	frozenOverride int            // positive or negative to overrule -X frozen_modules
	timer          importTimer    `copy:"reset"`

	hosted []*object.Module // those of the embedding program that have been made
	// hasForeignMisses says that sys.path_importer_cache came from a template, which may have lacked folders that are here.
	hasForeignMisses bool
}

var systemKey = object.NewStateKey[system]()

// Install gives t's interpreter its import system, and makes the modules that it starts with, of
// which sys must be one. It runs no Python code.
func Install(t *object.Thread, shared *Shared, config Config, first ...*object.ModuleDef) ([]*object.Module, error) {
	s := systemKey.Get(t)
	s.shared, s.config = shared, config
	t.Interp.Importer = s
	modules := make([]*object.Module, len(first))
	for i, def := range first {
		m := def.Create(t)
		t.Interp.Modules.SetStr(t, object.Unchecked[object.Str](m.Get(names.__name__)), m.Value())
		m.Set(t, names.__package__, t.Text(""))
		m.Defer(t, names.__spec__, buildBuiltinSpec)
		m.Defer(t, names.__loader__, buildBuiltinLoader)
		if err := m.Exec(t); err != nil {
			return nil, err
		}
		modules[i] = m
	}
	sys := t.Interp.Sys
	sys.Defer(t, names.meta_path, buildMetaPath)
	sys.Defer(t, names.path_hooks, buildPathHooks)
	sys.Defer(t, names.path_importer_cache, buildImporterCache)
	sys.Defer(t, names.builtin_module_names, buildBuiltinNames)
	return modules, nil
}

// Locks returns the import locks of t's interpreter.
func Locks(t *object.Thread) *importlock.Set { return &systemKey.Get(t).locks }

// Native implements object.Importer. The module is built in, or replaces an extension.
func (s *system) Native(name string) *object.ModuleDef {
	return cmp.Or(s.builtin(name), s.shared.extensions[name])
}

// builtin returns the definition of a built-in module, or nil.
func (s *system) builtin(name string) *object.ModuleDef {
	if i := slices.IndexFunc(s.config.Modules, func(def *object.ModuleDef) bool { return def.Name == name }); i >= 0 {
		return s.config.Modules[i]
	}
	return s.shared.builtins[name]
}

func buildBuiltinSpec(t *object.Thread, m *object.Module) (object.Value, error) {
	r := begin(t)
	return r.end(r.specFromLoader(m.Get(names.__name__).Or(object.None), r.classes().builtinImporter, object.None, object.False))
}

func buildBuiltinLoader(t *object.Thread, _ *object.Module) (object.Value, error) {
	r := begin(t)
	return r.end(r.classes().builtinImporter)
}

func buildMetaPath(t *object.Thread, _ *object.Module) (object.Value, error) {
	r := begin(t)
	c := r.classes()
	return r.end(r.list(c.builtinImporter, c.frozenImporter, c.pathFinder))
}

func buildImporterCache(t *object.Thread, _ *object.Module) (object.Value, error) {
	return t.NewDict().Value(), nil
}

func buildBuiltinNames(t *object.Thread, _ *object.Module) (object.Value, error) {
	s := systemKey.Get(t)
	all := slices.Collect(maps.Keys(s.shared.builtins))
	for _, def := range s.config.Modules {
		all = append(all, def.Name)
	}
	slices.Sort(all)
	var items []object.Value
	for _, name := range slices.Compact(all) {
		items = append(items, t.Text(name))
	}
	return t.Pack(items...), nil
}
