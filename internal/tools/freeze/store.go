package freeze

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/subpy/subpy/finder"
	"github.com/subpy/subpy/internal/archive"
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/loader"
)

const cacheFolder = "__pycache__"

// store writes a module and its data, and returns its code if it has any.
func (f *freezer) store(m *module) (*bytecode.Code, error) {
	root, mount := archive.AppDir, archive.AppMount
	if m.inLibrary {
		root, mount = archive.LibraryDir, archive.LibraryMount
	}
	stem := strings.ReplaceAll(m.Name, ".", "/")
	for _, folder := range m.Locations {
		if err := f.copyData(folder, path.Join(root, stem), false); err != nil {
			return nil, err
		}
	}
	if m.Kind == finder.Namespace {
		f.files[path.Join(root, stem)+"/"] = nil
		return nil, nil
	}
	if m.Locations != nil {
		stem += "/__init__"
	}
	origin := m.Origin
	if m.Kind == finder.Wasm {
		if err := f.storeWasm(m, path.Join(root, stem)+m.Suffix); err != nil {
			return nil, err
		}
		if origin = m.fallback(); origin == "" {
			return nil, nil
		}
	}
	return f.storePython(m, origin, path.Join(root, stem)+".py", path.Join(mount, stem)+".py")
}

// storePython writes the source or bytecode in origin. name is that of its source in the archive, and seenAs in an interpreter.
func (f *freezer) storePython(m *module, origin, name, seenAs string) (*bytecode.Code, error) {
	data, err := os.ReadFile(origin)
	if err != nil {
		return nil, err
	}
	if filepath.Ext(origin) == ".pyc" {
		if _, err := loader.ParseHeader(data); err != nil {
			m.fault = fmt.Errorf("module %s: %s: %w", m.Name, origin, err)
			return nil, nil
		}
		f.files[name+"c"] = data
		return bytecode.Unmarshal(data[loader.HeaderSize:])
	}
	options := compile.Options{Optimize: f.Optimize}
	options.Filename = seenAs
	code, err := compile.Bytes(data, options)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		err = fmt.Errorf("module %s: %s:%d: %s", m.Name, origin, fault.Line, fault.Msg)
	}
	if err != nil { // it may be a template, or for another Python; that matters only if it is imported
		f.files[name], m.fault = data, err
		return nil, nil
	}
	m.stored, m.source = name, data
	return code, f.storeCode(m, code)
}

// storeCode writes the .pyc file of a source file, in its place unless sources are kept.
func (f *freezer) storeCode(m *module, code *bytecode.Code) error {
	body, err := bytecode.Marshal(code)
	if err != nil {
		return err
	}
	header := loader.Header{Flags: loader.HashBased, Hash: loader.SourceHash(uint64(loader.Magic), m.source)}
	if f.files[m.stored+"c"] = append(header.Append(nil), body...); f.Sources {
		f.keepSource(m)
	}
	return nil
}

// keepSource stores a module's source, and moves its code to where import looks beside that.
func (f *freezer) keepSource(m *module) {
	f.files[m.stored], f.files[loader.Layout{}.CachePath(m.stored, "")] = m.source, f.files[m.stored+"c"]
	delete(f.files, m.stored+"c")
}

// notData are the endings of code, and of what only type checkers read.
var notData = []string{".py", ".pyc", ".pyi", ".so"}

// copyData copies the files of a folder that are not code. It leaves out hidden files, virtual environments, and
// the packages within, whose data goes in only if they do. With withStrays it also copies .py files that are no module.
func (f *freezer) copyData(folder, to string, withStrays bool) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		from, to := filepath.Join(folder, name), path.Join(to, name)
		isStray := withStrays && f.isStray(to)
		if strings.HasPrefix(name, ".") || name == cacheFolder || slices.Contains(notData, path.Ext(name)) && (path.Ext(name) != ".py" || !isStray) {
			continue
		}
		holds := func(name string) bool { return exists(filepath.Join(from, name)) }
		isPackage := func() bool { return holds("__init__.py") || holds("__init__.pyc") || holds("__init__.wasm") }
		info, err := os.Stat(from) // a loop of links ends in ELOOP
		switch {
		case errors.Is(err, fs.ErrNotExist): // a link to nothing is as good in the archive as it is here
			err = nil
		case err != nil:
		case f.Output != nil && os.SameFile(info, f.Output):
		case info.Mode().IsRegular():
			err = f.copyFile(from, to)
		case info.IsDir() && (isStray || !isPackage()) && !holds("pyvenv.cfg") && !f.isExcluded(moduleAt(to)):
			err = f.copyData(from, to, withStrays)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isStray reports whether a .py file or a folder would be in the archive at a name that no module has claimed or given up.
func (f *freezer) isStray(name string) bool {
	module := strings.TrimSuffix(moduleAt(strings.TrimSuffix(name, ".py")), ".__init__")
	return f.added[module] == nil && !f.isExcluded(module)
}

// moduleAt returns the name that a folder of the archive would have as a package.
func moduleAt(folder string) string {
	_, below, _ := strings.Cut(folder, "/")
	return strings.ReplaceAll(below, "/", ".")
}
