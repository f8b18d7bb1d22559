package freeze

import (
	"fmt"
	"maps"
	"os"
	"path"
	"strings"

	"github.com/subpy/subpy/finder"
	"github.com/subpy/subpy/internal/algo/wasmfile"
	"github.com/subpy/subpy/internal/archive"
	"github.com/subpy/subpy/internal/engine/importlib"
	"github.com/subpy/subpy/loader"
)

func isWasm(name string) bool { return path.Ext(name) == importlib.WasmSuffix }

// storeWasm writes a module's WebAssembly file under a name, and adds the Python modules that it imports.
func (f *freezer) storeWasm(m *module, name string) (err error) {
	if f.files[name], err = os.ReadFile(m.Origin); err != nil {
		return err
	}
	imported, fault := wasmfile.Imports(f.files[name])
	if m.hasWasm = fault == nil; !m.hasWasm { // that matters only if it is imported
		m.fault = fmt.Errorf("module %s: %s: %w", m.Name, m.Origin, fault)
	}
	for _, module := range imported {
		m.imports = append(m.imports, statement{module: module, isCertain: true})
		if loader.IsModuleName(module) && module != "__main__" {
			if _, err := f.add(module); err != nil {
				return err
			}
		}
	}
	return nil
}

// fallback returns the file that a program which cannot load WebAssembly imports in m's place, or "".
func (m *module) fallback() string {
	for _, suffix := range []string{".py", ".pyc"} {
		file := strings.TrimSuffix(m.Origin, m.Suffix) + suffix
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			return file
		}
	}
	return ""
}

// dropUnwantedWasm removes the files that were copied as data, but would bring back an excluded module,
// or hide one that came from earlier on the path.
func (f *freezer) dropUnwantedWasm() error {
	maps.DeleteFunc(f.files, func(file string, _ []byte) bool {
		if !isWasm(file) || !isWithin(archive.AppDir, file) {
			return false
		}
		name, isPackage := strings.CutSuffix(moduleAt(strings.TrimSuffix(file, importlib.WasmSuffix)), ".__init__")
		m := f.added[name]
		return f.isExcluded(name) || m != nil && !m.inLibrary && m.Kind != finder.Wasm && isPackage == (m.Locations != nil)
	})
	return nil
}
