package modules

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/subpy/subpy/internal/engine/importlib"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/loader"
)

// An Extension is a native module that an opt-in Go package supplies in place of a C extension.
type Extension struct {
	// Module has the full import name of the compiled file that it replaces, such as "jiter.jiter".
	Module *object.ModuleDef
	// GoPackage is the import path of the package that registers it.
	GoPackage string
	// Imports are the Python modules that its Go code imports, which subpy freeze cannot see.
	// A name that ends in ".*" is a package and all below it.
	Imports []string
	// Distribution is what pip installs to get the compiled file, such as "rpds-py". It is empty
	// for a module of the standard library.
	Distribution string
	// Oldest and Newest bound the releases of Distribution that the module stands in for. Each
	// covers the versions that start with it, so "2.46" covers 2.46.5. An empty one is no bound.
	Oldest, Newest string
}

// StandsInFor reports whether a version of the distribution is within the bounds.
func (e Extension) StandsInFor(version string) bool {
	return compareRelease(version, e.Oldest) >= 0 && compareRelease(version, e.Newest) <= 0
}

// Releases puts the bounds in words.
func (e Extension) Releases() string {
	switch {
	case e.Oldest == "" && e.Newest == "":
		return "every release"
	case e.Oldest == "":
		return "releases up to " + e.Newest
	case e.Newest == "":
		return "releases from " + e.Oldest
	}
	return "releases " + e.Oldest + " to " + e.Newest
}

// compareRelease compares as many numbers of a version as the bound has.
func compareRelease(version, bound string) int {
	want := releaseNumbers(bound)
	padded := append(releaseNumbers(version), make([]int, len(want))...)
	return slices.Compare(padded[:len(want)], want)
}

// releaseNumbers returns those that a version starts with, such as 2, 46 and 0 for "2.46.0rc1".
func releaseNumbers(version string) (numbers []int) {
	suffix := strings.TrimLeft(version, "0123456789.")
	for part := range strings.SplitSeq(strings.TrimSuffix(version, suffix), ".") {
		if n, err := strconv.Atoi(part); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// The registry is filled as the program starts, and no script can reach it.
var registry = struct {
	sync.Mutex
	extensions map[string]Extension
	runWasm    importlib.WasmRunner
}{extensions: map[string]Extension{}}

// Register adds an extension to every runtime that is made afterwards. A package calls it from
// init. It panics if the module's name is malformed or taken.
func Register(e Extension) {
	registry.Lock()
	defer registry.Unlock()
	name := e.Module.Name
	switch earlier, isTaken := registry.extensions[name]; {
	case !loader.IsModuleName(name):
		panic(fmt.Sprintf("subpy: %s registers %q, which is not the name of a module", e.GoPackage, name))
	case slices.Contains(Names(), name):
		panic(fmt.Sprintf("subpy: %s registers module %s, which is built in", e.GoPackage, name))
	case isTaken:
		panic(fmt.Sprintf("subpy: module %s is registered twice, by %s and by %s", name, earlier.GoPackage, e.GoPackage))
	}
	registry.extensions[name] = e
}

// WasmPackage is the import path of the package that calls RegisterWasm.
const WasmPackage = importlib.WasmPackage

// RegisterWasm lets every runtime that is made afterwards load WebAssembly.
func RegisterWasm(run importlib.WasmRunner) {
	registry.Lock()
	defer registry.Unlock()
	registry.runWasm = run
}

// WasmRunner returns what RegisterWasm was given, or nil.
func WasmRunner() importlib.WasmRunner {
	registry.Lock()
	defer registry.Unlock()
	return registry.runWasm
}

// Extensions returns a copy of the registry, by module name.
func Extensions() map[string]Extension {
	registry.Lock()
	defer registry.Unlock()
	return maps.Clone(registry.extensions)
}

// Registered returns the modules of the [Extensions].
func Registered() (defs []*object.ModuleDef) {
	for _, e := range Extensions() {
		defs = append(defs, e.Module)
	}
	return defs
}

// Names names the modules that are always native: those of [All], and import's own.
func Names() []string {
	names := importlib.OwnModules()
	for _, def := range All() {
		names = append(names, def.Name)
	}
	return names
}
