// Package freeze gathers an application, its dependencies and the library into an archive.
// It runs none of the code that it reads.
package freeze

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/subpy/subpy/finder"
	"github.com/subpy/subpy/internal/archive"
	"github.com/subpy/subpy/internal/modules"
	"github.com/subpy/subpy/loader"
)

// A LibraryShare says how much of the standard library goes into an archive.
type LibraryShare int

// The shares.
const (
	NeededLibrary LibraryShare = iota
	WholeLibrary
	NoLibrary
)

// Options say what to freeze. Every folder must be absolute.
type Options struct {
	Entries  []string // modules to start from; "p.*" is p and all below it
	Trees    []string // folders that go in whole, and are searched first
	Exclude  []string // modules to leave out, with all below them
	Licenses []string // more files for the folder of licences

	Path     []string // the search path, which includes Library
	Library  string   // where the standard library is
	Suffixes []finder.Suffix
	Output   fs.FileInfo // an earlier archive, which is not data; may be nil

	Share    LibraryShare
	Trim     bool // take only what import statements name, and not whole packages and distributions
	Sources  bool
	Optimize int
}

// A Result is an archive, and what its maker should know about it.
type Result struct {
	Data    []byte
	Modules []string
	Missing []Missing
	// Faults are why modules of the application, which no statement imports, do not compile.
	Faults []error
	// WithSources are the packages that keep their sources unasked, since those may be read as files.
	WithSources []string
	// Extensions must be linked into the program that runs the archive.
	Extensions []modules.Extension
	// Wasm names the modules in WebAssembly, which need that program to link modules.WasmPackage.
	Wasm []string
}

type freezer struct {
	Options
	finder     *finder.PathFinder
	frozen     *loader.FrozenTable
	builtins   []string
	extensions map[string]modules.Extension

	resolved map[string]*module // nil for a name that was not found
	added    map[string]*module
	pending  []*module       // added, but not yet read
	natives  map[string]bool // the built-in modules and extensions that are imported
	files    map[string][]byte

	mapped               []mapping
	distributions, taken []*distribution
	strings              map[string]bool // the constants of the code that was read
	mentioned            map[string]bool // those that may name a module, and are yet to be looked up
	readsSource          map[string]bool // by top-level name
}

// Freeze makes an archive. The same files give the same bytes, wherever and whenever they were written.
func Freeze(o Options) (*Result, error) {
	o.Path = slices.Concat(o.Trees, o.Path)
	f := &freezer{
		Options:  o,
		finder:   finder.NewPathFinder(finder.OS{}, finder.Options{Suffixes: o.Suffixes}),
		frozen:   loader.NewFrozenTable(),
		builtins: modules.Names(), extensions: modules.Extensions(), natives: map[string]bool{},
		resolved: map[string]*module{}, added: map[string]*module{}, files: map[string][]byte{},
		strings: map[string]bool{}, mentioned: map[string]bool{}, readsSource: map[string]bool{},
	}
	f.finder.IsNative = func(name string) bool { return f.extensions[name].Module != nil }
	f.followLinks()
	f.distributions = findDistributions(f.Path)
	for _, step := range []func() error{
		f.addEntries, f.addTrees, f.addLibrary, f.readPending, f.checkEntries, f.widen, f.copyRest, f.dropExtensionStubs,
		f.dropUnwantedWasm, f.copyMetadata, f.addLicenses,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	missing, err := f.findMissing()
	if err != nil {
		return nil, err
	}
	result := &Result{Modules: slices.Sorted(maps.Keys(f.added)), Missing: missing, WithSources: f.keepReadSources()}
	for _, m := range f.applicationModules() {
		if m.hasWasm {
			result.Wasm = append(result.Wasm, m.Name)
		}
		if m.isOwn && m.fault != nil && (m.Kind != finder.Wasm || m.hasWasm) {
			result.Faults = append(result.Faults, m.fault)
		}
	}
	result.Extensions = f.neededExtensions()
	result.Data, err = archive.Write(archive.Manifest{
		Format: archive.Format, Magic: loader.Magic, Optimize: o.Optimize,
		Entries: slices.Sorted(slices.Values(o.Entries)), Modules: result.Modules, Licenses: f.licenses(), Wasm: result.Wasm,
	}, f.files)
	if err != nil {
		return nil, err
	}
	if _, err := loader.OpenArchive(result.Data); err != nil {
		return nil, fmt.Errorf("a runtime would refuse the result: %w", err)
	}
	return result, nil
}

func (f *freezer) addEntries() error { return f.addPatterns(f.Entries) }

func (f *freezer) addTrees() error {
	for _, tree := range f.Trees {
		if err := errors.Join(f.addBelow("", []string{tree}, true), f.copyData(tree, archive.AppDir, false)); err != nil {
			return err
		}
	}
	return nil
}

func (f *freezer) addLibrary() error {
	if f.Share == NoLibrary {
		return nil
	}
	for _, name := range requiredModules {
		if f.isExcluded(name) {
			return fmt.Errorf("cannot exclude %s: a runtime knows the standard library by it", name)
		}
	}
	if err := f.addPatterns(slices.Concat(requiredModules, engineImports)); err != nil {
		return err
	}
	if f.Share == WholeLibrary {
		if err := f.addBelow("", []string{f.Library}, true); err != nil {
			return err
		}
	}
	if err := f.copyFile(filepath.Join(f.Library, "LICENSE.txt"), path.Join(archive.LicenseDir, "python", "LICENSE.txt")); err != nil {
		return fmt.Errorf("the standard library must come with its licence: %w", err)
	}
	return nil
}

// readPending stores each module that was added, which adds those that it imports.
func (f *freezer) readPending() error {
	for len(f.pending) > 0 {
		m := f.pending[0]
		f.pending = f.pending[1:]
		f.takeOwner(m)
		code, err := f.store(m)
		if err == nil && code != nil {
			err = f.follow(m, code)
		}
		if err != nil {
			return fmt.Errorf("module %s: %w", m.Name, err)
		}
	}
	return nil
}

// copyFile stores a file, unless one from earlier on the path has its name.
func (f *freezer) copyFile(from, to string) (err error) {
	if _, isTaken := f.files[to]; !isTaken {
		f.files[to], err = os.ReadFile(from)
	}
	return err
}
