package freeze

import (
	"errors"
	"fmt"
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
}

func topName(name string) string {
	top, _, _ := strings.Cut(name, ".")
	return top
}

func parentName(name string) string { return name[:max(strings.LastIndexByte(name, '.'), 0)] }

func joinName(parent, child string) string { return strings.Trim(parent+"."+child, ".") }

func (f *freezer) isExcluded(name string) bool {
	return slices.ContainsFunc(f.Exclude, func(excluded string) bool {
		return strings.HasPrefix(name+".", strings.TrimSuffix(excluded, ".*")+".")
	})
}

// resolve finds a module as import would. It returns nil if the module is built in, or there is none.
func (f *freezer) resolve(name string) (*module, error) {
	if m, ok := f.resolved[name]; ok || slices.Contains(f.builtins, topName(name)) {
		return m, nil
	}
	search := f.Path
	if f.frozen.Find(topName(name), true) != nil {
		search = []string{f.Library}
	}
	spec, err := f.finder.Resolve(name, search)
	if spec != nil {
		top, _ := f.finder.Find(topName(name), search) // Resolve has just found it
		inLibrary := top.Origin == filepath.Join(f.Library, top.Name+top.Suffix) || slices.Contains(top.Locations, filepath.Join(f.Library, top.Name))
		f.resolved[name] = &module{spec, inLibrary}
	} else {
		f.resolved[name] = nil
	}
	return f.resolved[name], err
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

func (f *freezer) addEntry(pattern string) error {
	if err := f.addPattern(pattern); err != nil {
		return err
	}
	name := strings.TrimSuffix(pattern, ".*")
	if reason := f.whyMissing(name); reason != "" {
		return fmt.Errorf("module %s: %s", name, reason)
	}
	return nil
}

// whyMissing explains why a name that was given to add will fail to import, or returns "".
func (f *freezer) whyMissing(name string) string {
	switch m, parent := f.resolved[name], f.resolved[parentName(name)]; {
	case m != nil && m.Kind == finder.Extension:
		return m.Origin + " is a C extension, which subpy cannot load"
	case m != nil, f.isExcluded(name), slices.Contains(f.builtins, topName(name)), slices.Contains(madeAtRunTime, name):
		return ""
	case parent != nil && parent.Locations == nil:
		return "" // a plain module can only have put it in sys.modules, as os does with os.path
	}
	return "not found"
}

// addBelow adds the modules in the folders of a package, or of the path if pkg is "".
func (f *freezer) addBelow(pkg string, folders []string, isDeep bool) error {
	for _, name := range slices.Sorted(maps.Keys(f.extensions)) { // which may have no file to be listed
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
	if suffix == "py" || suffix == "pyc" {
		return stem, true
	}
	isPunctuation := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return stem, suffix == "" && !strings.ContainsFunc(stem, isPunctuation) && !exists(filepath.Join(folder, stem, "pyvenv.cfg"))
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil || errors.Is(err, fs.ErrPermission)
}
