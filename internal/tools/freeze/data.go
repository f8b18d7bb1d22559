package freeze

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/subpy/subpy/finder"
	"github.com/subpy/subpy/internal/archive"
)

// copyRest copies what is neither a module nor ordinary data: .py files that are templates
// or scripts, and whatever else an installer put beside the code.
func (f *freezer) copyRest() error {
	if f.Trim {
		return nil
	}
	for _, m := range f.applicationModules() {
		if err := f.copyWebFolders(m); err != nil {
			return err
		}
		for _, folder := range m.Locations {
			if err := f.copyData(folder, path.Join(archive.AppDir, strings.ReplaceAll(m.Name, ".", "/")), true); err != nil {
				return err
			}
		}
	}
	for _, d := range f.taken {
		for _, name := range d.files {
			from, to := filepath.Join(d.folder(), name), path.Join(archive.AppDir, name)
			if isCode(name) || path.Ext(name) == ".so" || path.Ext(name) == ".pth" || f.isExcluded(moduleAt(path.Dir(to))) {
				continue
			}
			if info, err := os.Stat(from); err == nil && info.Mode().IsRegular() {
				if err := f.copyFile(from, to); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// dropExtensionStubs removes the folder of stubs that has a C extension's name. Without the extension
// it would be a namespace package, and the import that packages expect to fail would succeed.
func (f *freezer) dropExtensionStubs() error {
	for name, m := range f.resolved {
		if m != nil && m.Kind == finder.Extension {
			folder := path.Join(archive.AppDir, strings.ReplaceAll(name, ".", "/"))
			maps.DeleteFunc(f.files, func(file string, _ []byte) bool { return path.Ext(file) == ".pyi" && isWithin(folder, file) })
		}
	}
	return nil
}

// copyWebFolders copies the folders that web frameworks look for beside an application that is not a package.
func (f *freezer) copyWebFolders(m *module) error {
	if !m.isOwn || m.Locations != nil || parentName(m.Name) != "" {
		return nil
	}
	for _, name := range []string{"static", "templates"} {
		folder := filepath.Join(filepath.Dir(m.Origin), name)
		if info, err := os.Stat(folder); err == nil && info.IsDir() && !f.isExcluded(name) {
			if err := f.copyData(folder, path.Join(archive.AppDir, name), false); err != nil {
				return err
			}
		}
	}
	return nil
}

// keepReadSources keeps the sources that may be read as files, and names the packages that hold them.
func (f *freezer) keepReadSources() (packages []string) {
	for _, m := range f.applicationModules() {
		if name := f.readAsFiles(m); name != "" && m.stored != "" && !f.Sources && !f.Trim {
			f.keepSource(m)
			packages = append(packages, name)
		}
	}
	slices.Sort(packages)
	return slices.Compact(packages)
}

// readAsFiles names the package around a module whose sources may be read, or returns "". That is one that
// reads sources, or a folder in a package that has no __init__.py, which is where templates and scripts are kept.
func (f *freezer) readAsFiles(m *module) string {
	top, parent := f.added[topName(m.Name)], f.added[parentName(m.Name)]
	switch {
	case f.readsSource[topName(m.Name)]:
		return topName(m.Name)
	case m.Locations == nil && top != nil && top.Kind != finder.Namespace && parent != nil && parent.Kind == finder.Namespace:
		return parent.Name
	}
	return ""
}
