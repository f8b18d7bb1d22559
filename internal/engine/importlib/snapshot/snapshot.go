// Package snapshot keeps the modules of one version of an application, so that interpreters can still import
// that version after its files have changed. It keeps no other file: those are the application's data.
//
// A snapshot fills in two steps. It notes what imports read while the first interpreters are set up.
// [Snapshot.Complete] then adds the modules that they may import later. After that it never changes.
package snapshot

import (
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"
	"unique"
)

// MaxSize bounds the memory of a snapshot, in bytes. What does not fit is left to the file system.
const MaxSize = 64 << 20

// nameCost is charged for each name that is kept or passed over, so MaxSize also bounds the time that Complete takes.
const nameCost = 512

// FS is what finders and loaders read.
type FS interface {
	Stat(name string) (fs.FileInfo, error)
	ReadDir(name string) ([]fs.DirEntry, error)
	ReadFile(name string) ([]byte, error)
	TreeID(name string) string
}

// A Snapshot stands in for the module files that it has kept. Any goroutine may use it.
//
// Until it is enforced, it yields in two ways to applications that make code as they run: new modules can be
// imported, and a file that the interpreters can write is read as it is.
type Snapshot struct {
	*contents
	isEnforced atomic.Bool
}

type contents struct {
	isWritable func(name string) bool

	mu         sync.RWMutex // guards the rest
	folders    map[string]*folder
	room       int
	isShort    bool // something did not fit
	isComplete bool
}

type folder struct {
	modules map[string]unique.Handle[string] // versions and pools share the text of a file that they have in common
	names   map[string]struct{}              // what can be imported from here, kept or not
	isWhole bool                             // names lacks nothing
}

// New returns an empty snapshot. isWritable reports whether its interpreters can change the file at an absolute path.
func New(isWritable func(name string) bool) *Snapshot {
	return &Snapshot{contents: &contents{isWritable: isWritable, folders: map[string]*folder{}, room: MaxSize}}
}

// Enforce says that the files now hold another version, of which imports must see nothing.
func (s *Snapshot) Enforce() { s.isEnforced.Store(true) }

// Enforced returns a snapshot that has the same contents and is enforced. It leaves s as it is.
func (s *Snapshot) Enforced() *Snapshot {
	other := &Snapshot{contents: s.contents}
	other.Enforce()
	return other
}

// standsIn reports whether what is kept of a file takes precedence over the file.
func (s *Snapshot) standsIn(name string) bool { return s.isEnforced.Load() || !s.isWritable(name) }

// split keeps the spelling of a path, since links make it unsafe to clean.
func split(name string) (dir, base string) {
	slash := strings.LastIndexByte(name, '/')
	return folderKey(name[:max(slash, 0)]), name[slash+1:]
}

// folderKey is empty for the root.
func folderKey(dir string) string { return strings.TrimRight(dir, "/") }

func isModule(base string) bool {
	stem, suffix, _ := strings.Cut(base, ".")
	return stem != "" && (suffix == "py" || suffix == "pyc" || suffix == "wasm")
}

func canBePackage(base string) bool {
	return base != "" && base != "__pycache__" && !strings.ContainsAny(base, ".- ")
}

// charge reports whether there is room for size more bytes, and takes it. It needs mu.
func (c *contents) charge(size int) bool {
	if size > c.room {
		c.isShort = true
		return false
	}
	c.room -= size
	return true
}

// folderAt returns the folder with a key, which it adds if it can. Otherwise it returns nil. It needs mu.
func (c *contents) folderAt(key string) *folder {
	f := c.folders[key]
	if f == nil && !c.isComplete && c.charge(nameCost+len(key)) {
		f = &folder{modules: map[string]unique.Handle[string]{}, names: map[string]struct{}{}}
		c.folders[key] = f
		if dir, base := split(key); base != "" && c.folders[dir] != nil {
			c.folders[dir].names[base] = struct{}{}
		}
	}
	return f
}

// noteSearch records that an import has searched a folder.
func (c *contents) noteSearch(dir string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.folderAt(folderKey(dir))
}

// keep adds the text of a module, in place of any that it had, unless the snapshot is complete or full.
func (c *contents) keep(name string, text []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.isComplete {
		return
	}
	dir, base := split(name)
	f := c.folderAt(dir)
	if f == nil {
		return
	}
	if old, ok := f.modules[base]; ok {
		delete(f.modules, base)
		c.room += nameCost + len(old.Value())
	}
	if c.charge(nameCost + len(text)) {
		f.modules[base], f.names[base] = unique.Make(string(text)), struct{}{}
	}
}

// module returns the text that is kept of a file.
func (c *contents) module(name string) (text string, ok bool) {
	dir, base := split(name)
	c.mu.RLock()
	defer c.mu.RUnlock()
	if f := c.folders[dir]; f != nil {
		if handle, ok := f.modules[base]; ok {
			return handle.Value(), true
		}
	}
	return "", false
}

func (c *contents) hasFolder(name string) bool {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.folders[folderKey(name)] != nil
}

// isNewCode reports whether a path names a module or package that has appeared among those that are kept.
func (c *contents) isNewCode(name string) bool {
	dir, base := split(name)
	c.mu.RLock()
	defer c.mu.RUnlock()
	f := c.folders[dir]
	if f == nil || !f.isWhole || len(f.modules) == 0 {
		return false
	}
	_, isKnown := f.names[base]
	return !isKnown && (isModule(base) || canBePackage(base))
}
