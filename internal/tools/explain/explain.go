// Package explain says where an import resolves, and why. It runs no Python.
package explain

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/subpy/subpy/finder"
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/modules"
	"github.com/subpy/subpy/loader"
)

// An Entry is a folder or zip file on a search path.
type Entry struct {
	Path string
	Why  string // how it came to be on the path
}

// Settings are what decides an import.
type Settings struct {
	Path           []Entry
	Suffixes       []finder.Suffix
	OptionalFrozen bool
	Loader         loader.Loader[any] // only its options are used
}

type report struct {
	Settings
	strings.Builder
}

func (r *report) printf(format string, args ...any) { fmt.Fprintf(&r.Builder, format, args...) }

// Import explains the import of a dotted name, one package at a time, and reports whether there is a module to load.
func Import(name string, s Settings) (text string, isFound bool) {
	r := &report{Settings: s}
	r.Loader.FS = finder.OS{}
	parts, path := strings.Split(name, "."), s.Path
	for i := range parts {
		step, parent := strings.Join(parts[:i+1], "."), strings.Join(parts[:i], ".")
		if i > 0 && path == nil {
			r.printf("%s: not found, since %s is not a package, unless running %[2]s puts it in sys.modules\n", step, parent)
			return r.String(), false
		}
		var folders []string
		if folders, isFound = r.module(step, path); !isFound {
			break
		}
		path = nil
		for _, folder := range folders {
			path = append(path, Entry{folder, step + ".__path__"})
		}
	}
	return r.String(), isFound
}

// module explains one step, and returns the folders of a package.
func (r *report) module(name string, path []Entry) (folders []string, isFound bool) {
	found, failures := map[string]*finder.Spec{}, map[string]error{}
	var entries []string
	for _, entry := range path {
		found[entry.Path], failures[entry.Path] = r.find(name, entry.Path)
		entries = append(entries, entry.Path)
	}
	extension := modules.Extensions()[name]
	search := finder.PathFinder{
		FindIn:   func(entry, _ string) (*finder.Spec, error) { return found[entry], nil },
		IsNative: func(string) bool { return extension.Module != nil },
	}
	winner, _ := search.Find(name, entries)

	isFound = true
	switch frozen := loader.NewFrozenTable().Find(name, r.OptionalFrozen); {
	case slices.Contains(modules.Names(), name):
		r.printf("%s: built in, which comes before the path\n", name)
		winner = nil
	case frozen != nil:
		r.printf("%s: frozen from the standard library, which comes before the path\n", name)
		if frozen.Package && winner != nil {
			folders = winner.Locations
		}
		winner = nil
	case winner == nil:
		r.printf("%s: not found\n", name)
		isFound = false
	case winner.Kind == finder.Native:
		r.printf("%s: native module from %s, in place of a C extension\n", name, extension.GoPackage)
		folders = winner.Locations
	default:
		r.printf("%s: %s\n", name, describe(winner))
		folders, isFound = winner.Locations, winner.Kind != finder.Extension
	}
	for i, entry := range path {
		r.printf("  %d. %s (%s)\n", i+1, entry.Path, entry.Why)
		if err := failures[entry.Path]; err != nil {
			r.printf("     skipped: %v\n", err)
		} else {
			r.outcome(entry.Path, found[entry.Path], winner)
		}
	}
	return folders, isFound
}

func describe(spec *finder.Spec) string {
	switch {
	case spec.Kind == finder.Namespace:
		return "namespace package in " + strings.Join(spec.Locations, ", ")
	case spec.Kind == finder.Extension:
		return "C extension " + spec.Origin + ", which subpy cannot load"
	case spec.Kind == finder.Wasm:
		return "WebAssembly " + spec.Origin + ", which a Go program loads with " + modules.WasmPackage
	case spec.Locations != nil:
		return "package " + spec.Origin
	}
	return spec.Kind.String() + " module " + spec.Origin
}

// find looks in one entry of the path.
func (r *report) find(name, entry string) (*finder.Spec, error) {
	fsys, err := fileSystem(entry)
	if err != nil {
		return nil, err
	}
	return finder.NewFileFinder(fsys, entry, finder.Options{Suffixes: r.Suffixes}).Find(name)
}

// fileSystem returns the one that holds an entry of the path, which may lead into a zip file.
func fileSystem(entry string) (finder.FS, error) {
	for name := entry; ; name = filepath.Dir(name) {
		switch info, err := os.Stat(name); {
		case err != nil && name != filepath.Dir(name):
			continue
		case err != nil || info.IsDir() && name != entry:
			return nil, errors.New("no such folder")
		case !info.Mode().IsRegular():
			_, err := os.ReadDir(name)
			return finder.OS{}, err
		}
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		return finder.Mount{At: name, FS: files}, err
	}
}

// outcome says what one entry of the path holds.
func (r *report) outcome(entry string, spec, winner *finder.Spec) {
	switch {
	case spec == nil:
		r.printf("     nothing\n")
		return
	case spec.Kind == finder.Namespace && winner != nil && winner.Kind == finder.Namespace:
		r.printf("     used: portion %s\n", spec.Locations[0])
	case spec.Kind == finder.Namespace:
		r.printf("     passed over: %s has no __init__.py\n", spec.Locations[0])
	case winner != nil && spec.Origin == winner.Origin && winner.Kind == finder.Native:
		r.printf("     replaced: %s\n", spec.Origin)
	case winner != nil && spec.Origin == winner.Origin:
		r.printf("     used: %s\n", spec.Origin)
		if _, err := os.Stat(spec.Origin); err == nil && spec.Kind == finder.Source {
			r.printf("     cache: %s %s\n", r.Loader.CachePath(spec.Origin), r.freshness(spec.Origin))
		}
	default:
		r.printf("     shadowed: %s\n", spec.Origin)
	}
	stem := filepath.Join(entry, spec.Name[strings.LastIndexByte(spec.Name, '.')+1:])
	for _, rival := range []string{stem + "/__init__", stem} {
		for _, suffix := range r.Suffixes {
			if _, err := os.Stat(rival + suffix.Text); err == nil && rival+suffix.Text != spec.Origin {
				r.printf("     shadowed: %s\n", rival+suffix.Text)
			}
		}
	}
	if info, err := os.Stat(stem); err == nil && info.IsDir() && spec.Locations == nil {
		r.printf("     passed over: %s has no __init__.py\n", stem)
	}
}

// freshness says whether import would use the cached .pyc file of a source file.
func (r *report) freshness(source string) string {
	switch err := r.Loader.Check(source); {
	case errors.Is(err, fs.ErrNotExist):
		return "does not exist"
	case errors.Is(err, loader.ErrStale):
		return "is stale: the source has changed"
	case err != nil:
		return "is unusable: " + err.Error()
	}
	data, err := os.ReadFile(r.Loader.CachePath(source))
	var header loader.Header
	if err == nil {
		header, err = loader.ParseHeader(data)
	}
	if err == nil {
		_, err = bytecode.Unmarshal(data[loader.HeaderSize:])
	}
	strict := r.Loader
	strict.HashCheck = loader.CheckAlways
	switch {
	case err != nil:
		return "is damaged, and will be rebuilt: " + err.Error()
	case header.Flags&loader.HashBased == 0:
		return "is fresh, by timestamp"
	case strict.Check(source) != nil:
		return "is used though the source has changed, since its hash is not checked"
	}
	return "is fresh, by hash"
}
