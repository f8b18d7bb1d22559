package finder

import (
	"iter"
	"slices"
)

// Search asks find about each path entry in turn. The first module or regular
// package wins. Failing that, all the portions found form one namespace package.
// It returns nil if there is neither.
func Search(name string, path iter.Seq[string], find func(entry string) (*Spec, error)) (*Spec, error) {
	var portions []string
	for entry := range path {
		spec, err := find(entry)
		switch {
		case err != nil:
			return nil, err
		case spec == nil:
		case spec.Kind == Namespace:
			portions = append(portions, spec.Locations...)
		default:
			return spec, nil
		}
	}
	if portions == nil {
		return nil, nil
	}
	return &Spec{Name: name, Kind: Namespace, Locations: portions}, nil
}

// A PathFinder finds modules on lists of directories, keeping one [FileFinder]
// for each directory.
type PathFinder struct {
	fsys    FS
	opts    Options
	finders Cache[*FileFinder]
}

// NewPathFinder returns a PathFinder whose file finders have the given options.
func NewPathFinder(fsys FS, opts Options) *PathFinder {
	return &PathFinder{fsys: fsys, opts: opts}
}

// Finder returns the one finder for dir.
func (p *PathFinder) Finder(dir string) *FileFinder {
	f, _ := p.finders.Get(dir, func(dir string) (*FileFinder, error) {
		return NewFileFinder(p.fsys, dir, p.opts), nil
	})
	return f
}

// Find looks for the last component of a dotted name on path, which for a
// submodule is its package's Locations. It returns nil if there is no such module.
func (p *PathFinder) Find(name string, path []string) (*Spec, error) {
	return Search(name, slices.Values(path), func(dir string) (*Spec, error) {
		return p.Finder(dir).Find(name)
	})
}

// Resolve finds a dotted name from the top-level search path, through each of
// its parent packages. Since it runs no code, it does not see a package's changes
// to its own __path__. It returns nil if there is no such module.
func (p *PathFinder) Resolve(name string, path []string) (*Spec, error) {
	for i := range len(name) {
		if name[i] != '.' {
			continue
		}
		parent, err := p.Find(name[:i], path)
		if parent == nil {
			return nil, err
		}
		path = parent.Locations
	}
	return p.Find(name, path)
}

// Invalidate makes every finder list its directory again.
func (p *PathFinder) Invalidate() {
	for _, f := range p.finders.All() {
		f.Invalidate()
	}
}
