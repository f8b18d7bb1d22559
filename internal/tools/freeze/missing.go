package freeze

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/subpy/subpy/finder"
)

// Missing is a module that the application imports, and that could not be frozen.
type Missing struct{ Module, Importer, Reason string }

// findMissing checks each import of the application's own code. Installed distributions have many that are
// optional, and the library those of other platforms, so there it checks only imports that are sure to run.
// WebAssembly that nothing names is not checked, since it may be data for a browser.
func (f *freezer) findMissing() ([]Missing, error) {
	queue := slices.DeleteFunc(f.applicationModules(), func(m *module) bool {
		return !m.isOwn || m.Kind == finder.Wasm && !slices.Contains(f.Entries, m.Name)
	})
	seen, missing := map[*module]bool{}, map[string]Missing{}
	for ; len(queue) > 0; queue = queue[1:] {
		importer := queue[0]
		for _, s := range importer.imports {
			if !importer.isOwn && !s.isCertain {
				continue
			}
			if reason := f.whyMissing(s.module); reason != "" && missing[s.module].Module == "" {
				missing[s.module] = Missing{s.module, importer.Name, reason}
			}
			for _, m := range f.reachedBy(s) {
				if m.fault != nil {
					return nil, m.fault
				}
				if !seen[m] && !m.inLibrary && (!m.isOwn || m.Kind == finder.Wasm) {
					seen[m], queue = true, append(queue, m)
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(missing), func(a, b Missing) int { return strings.Compare(a.Module, b.Module) }), nil
}

// reachedBy returns the frozen modules that a statement runs.
func (f *freezer) reachedBy(s statement) (reached []*module) {
	for name := s.module; name != ""; name = parentName(name) {
		reached = append(reached, f.added[name])
	}
	for _, item := range s.from {
		reached = append(reached, f.added[joinName(s.module, item)])
	}
	return slices.DeleteFunc(reached, func(m *module) bool { return m == nil })
}

// checkEntries fails unless all that was asked for by name can be imported.
func (f *freezer) checkEntries() error {
	for _, pattern := range f.Entries {
		name := strings.TrimSuffix(pattern, ".*")
		if reason := f.whyMissing(name); reason != "" {
			return fmt.Errorf("module %s: %s", name, reason)
		}
		for _, m := range f.reachedBy(statement{module: name}) {
			if m.fault != nil {
				return m.fault
			}
		}
	}
	return nil
}

// whyMissing explains why a name that was given to add will fail to import, or returns "".
func (f *freezer) whyMissing(name string) string {
	switch m := f.resolved[name]; {
	case m != nil && m.Kind == finder.Extension:
		return m.Origin + " is a C extension, which subpy cannot load"
	case m != nil, f.isExcluded(name), slices.Contains(f.builtins, topName(name)), slices.Contains(madeAtRunTime, name):
		return ""
	}
	for above := parentName(name); above != ""; above = parentName(above) {
		if m := f.resolved[above]; m != nil && m.Locations == nil {
			return "" // a plain module can only have put it in sys.modules, as os does with os.path
		}
	}
	return "not found"
}
