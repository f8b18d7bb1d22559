package finder

import (
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Options configure a finder. The zero value finds .py, then .pyc files.
type Options struct {
	// Suffixes are tried in order, except that those of kind [Extension] come last:
	// they cannot be loaded, so they must not hide a module that can. Nil means .py
	// and .pyc. The finder keeps the slice.
	Suffixes []Suffix

	// FoldCase matches names in any case, as PYTHONCASEOK does. It is of use
	// only on a file system that ignores case too.
	FoldCase bool

	// Listings, if not nil, shares the listings of an [ImmutableFS].
	Listings *Listings
}

// A FileFinder finds modules in one directory. It lists the directory again
// only when its modification time changes or after [FileFinder.Invalidate].
// If listing fails with [errors.ErrUnsupported], it asks for each name instead.
type FileFinder struct {
	fsys FS
	dir  string
	opts Options
	tree string // the immutable tree that holds dir, or ""

	epoch   atomic.Uint64 // counts invalidations
	current atomic.Pointer[snapshot]
	listMu  atomic.Pointer[sync.Mutex] // held while listing, so that concurrent callers list once
}

// A snapshot is a listing and the conditions under which it holds.
type snapshot struct {
	names   listing
	modTime time.Time
	epoch   uint64
}

func (s *snapshot) holds(modTime time.Time, epoch uint64) bool {
	return s != nil && s.epoch == epoch && s.modTime.Equal(modTime)
}

// NewFileFinder returns a finder for dir, which need not exist yet.
// An empty dir means ".".
func NewFileFinder(fsys FS, dir string, opts Options) *FileFinder {
	if dir == "" {
		dir = "."
	}
	if opts.Suffixes == nil {
		opts.Suffixes = []Suffix{{".py", Source}, {".pyc", Bytecode}}
	}
	f := &FileFinder{fsys: fsys, dir: dir, opts: opts}
	f.listMu.Store(new(sync.Mutex))
	if trees, ok := fsys.(ImmutableFS); ok && !opts.FoldCase {
		f.tree = trees.TreeID(dir)
	}
	return f
}

// Dir returns the directory that f searches.
func (f *FileFinder) Dir() string { return f.dir }

// Size estimates the bytes that f holds, apart from a listing that it shares with other finders.
func (f *FileFinder) Size() int {
	const ownSize, entrySize = 256, 64
	size := ownSize + len(f.dir)
	for _, suffix := range f.opts.Suffixes {
		size += entrySize + len(suffix.Text)
	}
	if s := f.current.Load(); s != nil && (f.tree == "" || f.opts.Listings == nil) {
		size += len(s.names) * entrySize
	}
	return size
}

// Invalidate makes the next search list the directory again, without waiting for a listing that has begun.
// It never blocks.
func (f *FileFinder) Invalidate() {
	f.epoch.Add(1)
	f.listMu.Store(new(sync.Mutex))
}

// Listed returns the modification time that the directory had when it was
// listed. If there is no listing, or it has been invalidated, ok is false.
func (f *FileFinder) Listed() (modTime time.Time, ok bool) {
	if s := f.current.Load(); s != nil && s.epoch == f.epoch.Load() {
		return s.modTime, true
	}
	return modTime, false
}

// Find looks for the last component of a dotted name: as a package, then as a
// module, then as a portion of a namespace package. It returns nil if there is none.
func (f *FileFinder) Find(name string) (*Spec, error) {
	names, err := f.list()
	if err != nil {
		return nil, err
	}
	tail := name[strings.LastIndexByte(name, '.')+1:]
	var portion *Spec
	if f.has(names, tail, "", fs.ModeDir) {
		dir := join(f.dir, tail)
		suffix, ok, err := f.findInit(dir)
		if err != nil {
			return nil, err
		}
		if ok {
			return &Spec{name, suffix.Kind, dir + "/__init__" + suffix.Text, suffix.Text, []string{dir}}, nil
		}
		portion = &Spec{Name: name, Kind: Namespace, Locations: []string{dir}}
	}
	if suffix, ok := f.firstSuffix(func(s string) bool { return f.has(names, tail, s, regularFile) }); ok {
		return &Spec{name, suffix.Kind, join(f.dir, tail+suffix.Text), suffix.Text, nil}, nil
	}
	return portion, nil
}

// regularFile is the type of a file that is nothing special.
const regularFile fs.FileMode = 0

// findInit returns the suffix of the __init__ file in dir.
func (f *FileFinder) findInit(dir string) (suffix Suffix, ok bool, err error) {
	exists := func(s string) bool { return f.hasType(dir+"/__init__"+s, regularFile) }
	if f.tree != "" && f.opts.Listings != nil {
		names, err := f.opts.Listings.get(f.fsys, f.tree, dir)
		if err != nil {
			return Suffix{}, false, err
		}
		exists = func(s string) bool {
			typ, ok := names["__init__"+s]
			return ok && typ == regularFile || (ok || names == nil) && f.hasType(dir+"/__init__"+s, regularFile)
		}
	}
	suffix, ok = f.firstSuffix(exists)
	return suffix, ok, nil
}

func (f *FileFinder) firstSuffix(exists func(suffix string) bool) (Suffix, bool) {
	for _, extensions := range [...]bool{false, true} {
		for _, s := range f.opts.Suffixes {
			if (s.Kind == Extension) == extensions && exists(s.Text) {
				return s, true
			}
		}
	}
	return Suffix{}, false
}

// has reports whether the directory has an entry stem+suffix of the wanted type.
func (f *FileFinder) has(names listing, stem, suffix string, want fs.FileMode) bool {
	key := stem
	if f.opts.FoldCase {
		key = strings.ToLower(stem)
	}
	typ, ok := names[key+suffix]
	if !ok && names != nil {
		return false
	}
	if ok && f.tree != "" && typ != fs.ModeSymlink {
		return typ == want
	}
	return f.hasType(join(f.dir, stem+suffix), want)
}

func (f *FileFinder) hasType(name string, want fs.FileMode) bool {
	info, err := f.fsys.Stat(name)
	return err == nil && info.Mode().Type() == want
}

// list returns an up-to-date listing of the directory.
func (f *FileFinder) list() (listing, error) {
	var modTime time.Time
	if f.tree == "" {
		info, err := f.fsys.Stat(f.dir)
		if err != nil {
			f.current.Store(nil)
			return listing{}, nil
		}
		modTime = info.ModTime()
	}
	if s := f.current.Load(); s.holds(modTime, f.epoch.Load()) {
		return s.names, nil
	}

	mu := f.listMu.Load()
	mu.Lock()
	defer mu.Unlock()
	epoch := f.epoch.Load() // read first, so that an invalidation during the listing counts
	if s := f.current.Load(); s.holds(modTime, epoch) {
		return s.names, nil
	}
	names, err := f.read()
	if err == nil {
		f.current.Store(&snapshot{names, modTime, epoch})
	}
	return names, err
}

func (f *FileFinder) read() (listing, error) {
	if f.tree != "" {
		return f.opts.Listings.get(f.fsys, f.tree, f.dir)
	}
	return readListing(f.fsys, f.dir, f.opts.FoldCase)
}
