package freeze

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/subpy/subpy/finder"
)

// A module is one that was found in a file or folder.
type module struct {
	*finder.Spec
	inLibrary bool
	isOwn     bool // it is the application's, and not an installed distribution's
	isWhole   bool // all below it has been added
	hasWasm   bool // its file is well-formed WebAssembly

	stored  string // the name of its source in the archive
	source  []byte
	imports []statement // with absolute names
	fault   error       // why it does not compile
}

func topName(name string) string {
	top, _, _ := strings.Cut(name, ".")
	return top
}

func parentName(name string) string { return name[:max(strings.LastIndexByte(name, '.'), 0)] }

func lastName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

func joinName(parent, child string) string { return strings.Trim(parent+"."+child, ".") }

func (f *freezer) isExcluded(name string) bool {
	return slices.ContainsFunc(f.Exclude, func(excluded string) bool {
		return strings.HasPrefix(name+".", strings.TrimSuffix(excluded, ".*")+".")
	})
}

// add freezes a module and the packages above it, as far as they exist and are wanted.
// It returns the module if it is in the archive.
func (f *freezer) add(name string) (*module, error) {
	if m := f.added[name]; m != nil || name == "" {
		return m, nil
	}
	if _, err := f.add(parentName(name)); err != nil || f.isExcluded(name) {
		return nil, err
	}
	m, err := f.resolve(name)
	if slices.Contains(f.builtins, name) || m != nil && m.Kind == finder.Native {
		return nil, f.addNative(name)
	}
	if m == nil || m.Kind == finder.Extension || m.inLibrary && f.Share == NoLibrary {
		return nil, err
	}
	f.added[name], f.pending = m, append(f.pending, m)
	return m, nil
}

// addNative adds what a module that is written in Go imports.
func (f *freezer) addNative(name string) error {
	if f.natives[name] {
		return nil
	}
	f.natives[name] = true
	return f.addPatterns(slices.Concat(hiddenImports[name], f.extensions[name].Imports))
}

func (f *freezer) addPatterns(patterns []string) error {
	for _, pattern := range patterns {
		if err := f.addPattern(pattern); err != nil {
			return err
		}
	}
	return nil
}

// addPattern is add for a name that may end in ".*".
func (f *freezer) addPattern(pattern string) error {
	name, isWhole := strings.CutSuffix(pattern, ".*")
	m, err := f.add(name)
	if m != nil && isWhole {
		return f.addBelow(name, m.Locations, true)
	}
	return err
}

// addBelow adds the modules in the folders of a package, or of the path if pkg is "".
func (f *freezer) addBelow(pkg string, folders []string, isDeep bool) error {
	unlisted := slices.Sorted(maps.Keys(f.extensions)) // modules that need have no file in the folders
	for _, to := range f.mapped {
		unlisted = append(unlisted, to.module)
	}
	for _, name := range unlisted {
		if pkg != "" && parentName(name) == pkg {
			if _, err := f.add(name); err != nil {
				return err
			}
		}
	}
	for _, folder := range folders {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			stem, isModule := moduleStem(folder, entry)
			if !isModule || folder == f.Library && stem == "test" {
				continue
			}
			m, err := f.add(joinName(pkg, stem))
			if m != nil && isDeep && slices.Contains(m.Locations, filepath.Join(folder, entry.Name())) {
				err = f.addBelow(m.Name, []string{filepath.Join(folder, entry.Name())}, true)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// moduleStem returns the name by which an entry of a folder would be imported.
func moduleStem(folder string, entry fs.DirEntry) (stem string, ok bool) {
	stem, suffix, _ := strings.Cut(entry.Name(), ".")
	if stem == "" || stem == "__init__" || stem == cacheFolder {
		return "", false
	}
	if suffix == "py" || suffix == "pyc" || suffix == "wasm" {
		return stem, true
	}
	isPunctuation := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return stem, suffix == "" && !strings.ContainsFunc(stem, isPunctuation) && !exists(filepath.Join(folder, stem, "pyvenv.cfg"))
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil || errors.Is(err, fs.ErrPermission)
}
