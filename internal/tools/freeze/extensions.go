package freeze

import (
	"maps"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/modules"
)

// neededExtensions returns those that the application may import. One of the library's, such as _sqlite3,
// goes by whether the application names it or its package, since an archive may hold all of the library or none.
func (f *freezer) neededExtensions() (needed []modules.Extension) {
	named := f.namedByApplication()
	for _, name := range slices.Sorted(maps.Keys(f.extensions)) {
		e := f.extensions[name]
		isNeeded := f.natives[name]
		if e.Distribution == "" {
			isNeeded = !f.isExcluded(name) && (named[name] || named[strings.TrimPrefix(name, "_")])
		}
		if isNeeded {
			needed = append(needed, e)
		}
	}
	return needed
}

// namedByApplication returns the entries, the application's strings, and each part of the names that it imports.
func (f *freezer) namedByApplication() map[string]bool {
	named, names := maps.Clone(f.strings), slices.Clone(f.Entries)
	for _, m := range f.applicationModules() {
		for _, s := range m.imports {
			names = append(append(names, s.module), s.from...)
		}
	}
	for _, name := range names {
		for part := range strings.SplitSeq(name, ".") {
			named[part] = true
		}
	}
	return named
}
