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

// A PathFinder finds modules on a search path. One from [NewPathFinder] takes each
// entry for a directory, and keeps one [FileFinder] for it. One that has other
// kinds of entry, as an interpreter's path hooks make, needs only FindIn.
//
// The fields must not change once it is in use.
type PathFinder struct {
	// FindIn looks for a module in one entry of the path. It returns nil if there is none.
	FindIn func(entry, name string) (*Spec, error)

	// IsNative, if not nil, reports whether the program has its own code for the
	// extension with a dotted name. That module is then found as [Native], with or
	// without its file, unless a file that can be loaded is found first.
	IsNative func(name string) bool

	fsys    FS
	opts    Options
	finders Cache[*FileFinder]
}

// NewPathFinder returns a PathFinder whose file finders have the given options.
func NewPathFinder(fsys FS, opts Options) *PathFinder {
	p := &PathFinder{fsys: fsys, opts: opts}
	p.FindIn = func(dir, name string) (*Spec, error) { return p.Finder(dir).Find(name) }
	return p
}

// Finder returns the one finder for dir. It needs a PathFinder from [NewPathFinder].
func (p *PathFinder) Finder(dir string) *FileFinder {
	f, _ := p.finders.Get(dir, func(dir string) (*FileFinder, error) {
		return NewFileFinder(p.fsys, dir, p.opts), nil
	})
	return f
}

// Find looks for the last component of a dotted name on path, which for a
// submodule is its package's Locations. It returns nil if there is no such module.
func (p *PathFinder) Find(name string, path []string) (*Spec, error) {
	return p.FindSeq(name, slices.Values(path))
}

// FindSeq is Find for a path that is read only as far as the search goes.
func (p *PathFinder) FindSeq(name string, path iter.Seq[string]) (*Spec, error) {
	spec, err := Search(name, path, func(entry string) (*Spec, error) { return p.FindIn(entry, name) })
	canLoad := spec != nil && (spec.Kind == Source || spec.Kind == Bytecode || spec.Kind == Wasm)
	if err != nil || canLoad || p.IsNative == nil || !p.IsNative(name) {
		return spec, err
	}
	if spec == nil || spec.Kind == Namespace {
		return &Spec{Name: name, Kind: Native}, nil
	}
	return &Spec{name, Native, spec.Origin, spec.Suffix, spec.Locations}, nil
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
		if parent == nil || parent.Locations == nil {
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
