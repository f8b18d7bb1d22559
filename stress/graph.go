package stress

import (
	"slices"

	"github.com/subpy/subpy/internal/tools/schedule"
)

// A module is what runs have shown of one.
type module struct {
	name, file string
	imports    []string          // while its body ran, whether or not they were loaded already
	size       schedule.Estimate // of its body, without those of other modules
	isLoaded   bool              // its body has succeeded
	isEarly    bool              // it began before the program had started a thread
}

// A graph has the modules whose bodies have run, and what each imports. The zero value is empty.
type graph struct {
	byName  map[string]*module
	modules []*module // in the order they began
	reaches map[[2]string]map[string]bool
}

func (g *graph) add(m *module) {
	if g.byName == nil {
		g.byName = map[string]*module{}
	}
	g.byName[m.name], g.modules, g.reaches = m, append(g.modules, m), nil
}

func (m *module) noteImport(name string) {
	if !slices.Contains(m.imports, name) {
		m.imports = append(m.imports, name)
	}
}

func (g *graph) merge(other *graph) {
	for _, m := range other.modules {
		known := g.byName[m.name]
		if known == nil {
			g.add(m)
			continue
		}
		for _, name := range m.imports {
			known.noteImport(name)
		}
		known.isLoaded, g.reaches = known.isLoaded || m.isLoaded, nil
	}
}

// reach returns the modules that importing one would run, itself included, once the package after has been imported.
// That may be empty. The result must not be changed.
func (g *graph) reach(from, after string) map[string]bool {
	if known, ok := g.reaches[[2]string{from, after}]; ok {
		return known
	}
	var loaded map[string]bool
	if after != "" {
		loaded = g.reach(after, "")
	}
	found := map[string]bool{}
	for pending := []string{from}; len(pending) > 0; {
		name := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if m := g.byName[name]; m != nil && !found[name] && !loaded[name] {
			found[name], pending = true, append(append(pending, parentOf(name)), m.imports...)
		}
	}
	if g.reaches == nil {
		g.reaches = map[[2]string]map[string]bool{}
	}
	g.reaches[[2]string{from, after}] = found
	return found
}

// commonPackage returns the innermost package that has both modules, or is one of them. It may be empty.
func commonPackage(a, b string) string {
	for a != "" && !isWithin(b, a) {
		a = parentOf(a)
	}
	return a
}

// overlap reports whether two threads could be in the bodies of a and b at once, and whether each then needs the other.
// Both threads wait for the packages that the two have in common, and so for whatever those import.
func (g *graph) overlap(a, b string) (isPossible, aNeedsB, bNeedsA bool) {
	common := commonPackage(a, b)
	fromA, fromB := g.reach(a, common), g.reach(b, common)
	return a != b && fromA[a] && fromB[b], fromA[b], fromB[a]
}

// knot returns the first by name of the modules that need a and that a needs, after a package.
func (g *graph) knot(a, after string) string {
	first := a
	for other := range g.reach(a, after) {
		if other < first && g.reach(other, after)[a] {
			first = other
		}
	}
	return first
}
