package freeze

import (
	"errors"
	"fmt"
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
		if err := f.copyData(folder, path.Join(root, stem)); err != nil {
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
	data, err := os.ReadFile(m.Origin)
	if err != nil {
		return nil, err
	}
	name := path.Join(root, stem) + ".py"
	if m.Kind == finder.Bytecode {
		if _, err := loader.ParseHeader(data); err != nil {
			return nil, fmt.Errorf("%s: %w", m.Origin, err)
		}
		f.files[name+"c"] = data
		return bytecode.Unmarshal(data[loader.HeaderSize:])
	}
	options := compile.Options{Optimize: f.Optimize}
	options.Filename = path.Join(mount, stem) + ".py"
	code, err := compile.Bytes(data, options)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("%s:%d: %s", m.Origin, fault.Line, fault.Msg)
	} else if err != nil {
		return nil, err
	}
	return code, f.storeCode(name, data, code)
}

// storeCode writes the .pyc file of a source file: beside it if sources are kept, and otherwise in its place.
func (f *freezer) storeCode(name string, source []byte, code *bytecode.Code) error {
	body, err := bytecode.Marshal(code)
	if err != nil {
		return err
	}
	pyc := name + "c"
	if f.Sources {
		f.files[name], pyc = source, loader.Layout{}.CachePath(name, "")
	}
	header := loader.Header{Flags: loader.HashBased, Hash: loader.SourceHash(uint64(loader.Magic), source)}
	f.files[pyc] = append(header.Append(nil), body...)
	return nil
}

// notData are the endings of code, and of what only type checkers read.
var notData = []string{".py", ".pyc", ".pyi", ".so"}

// copyData copies the files of a folder that are not code. It leaves out hidden files, virtual
// environments, and the packages within, whose data goes in only if they do.
func (f *freezer) copyData(folder, to string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") || name == cacheFolder || slices.Contains(notData, path.Ext(name)) {
			continue
		}
		from := filepath.Join(folder, name)
		holds := func(name string) bool { return exists(filepath.Join(from, name)) }
		info, err := os.Stat(from) // a loop of links ends in ELOOP
		switch {
		case err != nil:
		case f.Output != nil && os.SameFile(info, f.Output):
		case info.Mode().IsRegular():
			err = f.copyFile(from, path.Join(to, name))
		case info.IsDir() && !holds("__init__.py") && !holds("__init__.pyc") && !holds("pyvenv.cfg") && !f.isExcluded(moduleAt(path.Join(to, name))):
			err = f.copyData(from, path.Join(to, name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// moduleAt returns the name that a folder of the archive would have as a package.
func moduleAt(folder string) string {
	_, below, _ := strings.Cut(folder, "/")
	return strings.ReplaceAll(below, "/", ".")
}
