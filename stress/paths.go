package stress

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/actor"
)

// A root is an entry of sys.path.
type root struct {
	dir         string
	isInstalled bool // it holds the library or installed packages, and not the user's own code
}

func newRoot(dir string) root {
	if name := filepath.Base(dir); dir == actor.LibraryDir || name == "site-packages" || name == "dist-packages" {
		return root{dir, true}
	}
	entries, _ := os.ReadDir(dir) // one that cannot be listed has no modules
	return root{dir, slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasSuffix(e.Name(), ".dist-info") })}
}

// setRoots takes sys.path. Call it before any schedule runs.
func (p *program) setRoots(dirs []string) {
	p.roots = nil
	for _, dir := range dirs {
		p.roots = append(p.roots, newRoot(p.absolute(dir)))
	}
	slices.SortStableFunc(p.roots, func(a, b root) int { return len(b.dir) - len(a.dir) })
}

// split returns the innermost root that has a file, and the rest of its name. That is empty if there is none.
func (p *program) split(file string) (in root, name string) {
	for _, r := range p.roots {
		if name, ok := strings.CutPrefix(file, strings.TrimSuffix(r.dir, "/")+"/"); ok {
			return r, name
		}
	}
	return root{}, ""
}

func (p *program) isTestedFile(file string) bool {
	in, name := p.split(file)
	if !in.isInstalled || file == p.script {
		return filepath.IsAbs(file) // and so not "<string>"
	}
	return p.isNamed(strings.ReplaceAll(strings.TrimSuffix(name, path.Ext(name)), "/", "."))
}

// isNamed reports whether the configuration puts a module under test.
func (p *program) isNamed(module string) bool {
	return slices.ContainsFunc(p.underTest, func(named string) bool { return isWithin(module, named) })
}

func (p *program) isTested(m *module) bool { return p.isNamed(m.name) || p.isTestedFile(m.file) }

// isWithin reports whether module is pkg, or one of its submodules.
func isWithin(module, pkg string) bool {
	return strings.HasPrefix(module, pkg) && (len(module) == len(pkg) || module[len(pkg)] == '.')
}

// parentOf returns "" for a module at the top.
func parentOf(module string) string { return module[:max(strings.LastIndexByte(module, '.'), 0)] }

func topOf(module string) string {
	top, _, _ := strings.Cut(module, ".")
	return top
}

// isExcluded reports whether a pattern matches a module or one of its packages.
func (p *program) isExcluded(module string) bool {
	for ; module != ""; module = parentOf(module) {
		if slices.ContainsFunc(p.config.Exclude, func(pattern string) bool { ok, _ := path.Match(pattern, module); return ok }) {
			return true
		}
	}
	return false
}
