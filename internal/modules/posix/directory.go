package posix

import (
	"strings"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/internal/host/inode"
)

func readDirectory(t *object.Thread, function string, v object.Value) (path, []inode.DirEntry, error) {
	p := parameter{function: function, name: "path", takesFD: true, takesNone: true, event: audit("os." + function)}
	return query(t, p, v, filesys.CWD, func(h *host.Host, dir *path) ([]inode.DirEntry, error) {
		if dir.isFD {
			return h.Files.ReadDirFD(dir.fd)
		}
		return h.Files.ReadDir(dir.Path)
	})
}

//py:function listdir(path=None)
func listdir(t *object.Thread, v object.Value) (*object.List, error) {
	dir, entries, err := readDirectory(t, "listdir", v)
	items := make([]object.Value, len(entries))
	for i, entry := range entries {
		items[i] = dir.text(t, entry.Name)
	}
	return t.NewList(items), err
}

// A scanner has read the whole directory, so it keeps no descriptor open.
//
//py:type posix.ScandirIterator iterator
type scanner struct {
	object.Header
	entries []*dirEntry
}

//py:function scandir(path=None)
func scandir(t *object.Thread, v object.Value) (*scanner, error) {
	dir, entries, err := readDirectory(t, "scandir", v)
	base, prefix := filesys.CWD, strings.TrimSuffix(dir.Name, "/")+"/"
	if dir.isFD {
		base, prefix = dir.fd, ""
	}
	s := &scanner{Header: t.Header(scannerType), entries: make([]*dirEntry, len(entries))}
	for i, entry := range entries {
		s.entries[i] = &dirEntry{
			Header: t.Header(dirEntryType), name: dir.text(t, entry.Name), path: dir.text(t, prefix+entry.Name),
			dir: dirFD(base), kind: entry.Type, number: entry.Inode,
		}
	}
	return s, err
}

//py:slot Next
func (s *scanner) next() object.Value {
	if len(s.entries) == 0 {
		return object.Null
	}
	entry := s.entries[0]
	s.entries = object.DropFront(s.entries, 1)
	return entry.Value()
}

//py:method close()
func (s *scanner) close() { s.entries = nil }

//py:method __enter__()
func (s *scanner) enter() *scanner { return s }

//py:method __exit__(*args)
func (s *scanner) exit(_ []object.Value) { s.close() }

//py:type posix.DirEntry generic
type dirEntry struct {
	object.Header
	name   object.Value `py:"name"`
	path   object.Value `py:"path"`
	dir    dirFD
	kind   uint32 // the S_IFMT bits of the entry itself
	number uint64 // of the inode; zero if the listing does not give it

	ownStat, targetStat object.Value // null until asked for
}

//py:method stat(*, follow_symlinks=True)
func (e *dirEntry) stat(t *object.Thread, follow bool) (_ object.Value, err error) {
	follow = follow && e.isSymlink()
	cached := &e.ownStat
	if follow {
		cached = &e.targetStat
	}
	if cached.IsNull() {
		*cached, err = statPath(t, byName("stat"), e.path, e.dir, follow)
	}
	return *cached, err
}

func (e *dirEntry) hasKind(t *object.Thread, kind uint32, follow bool) (bool, error) {
	if !follow || !e.isSymlink() {
		return e.kind == kind, nil
	}
	st, err := e.stat(t, true)
	if object.Matches(err, object.FileNotFoundError) {
		return false, nil
	}
	return err == nil && uint32(object.StructFields(st)[0].SmallInt())&unix.S_IFMT == kind, err
}

//py:method is_dir(*, follow_symlinks=True)
func (e *dirEntry) isDir(t *object.Thread, follow bool) (bool, error) {
	return e.hasKind(t, unix.S_IFDIR, follow)
}

//py:method is_file(*, follow_symlinks=True)
func (e *dirEntry) isFile(t *object.Thread, follow bool) (bool, error) {
	return e.hasKind(t, unix.S_IFREG, follow)
}

//py:method is_symlink()
func (e *dirEntry) isSymlink() bool { return e.kind == unix.S_IFLNK }

// isJunction is false because only Windows has junctions.
//
//py:method is_junction()
func (e *dirEntry) isJunction() bool { return false }

//py:method inode()
func (e *dirEntry) inode(t *object.Thread) (object.Value, error) {
	if e.number != 0 {
		return t.Uint(e.number), nil
	}
	st, err := e.stat(t, false)
	if err != nil {
		return object.Null, err
	}
	return object.StructFields(st)[1], nil
}

//py:method __fspath__()
func (e *dirEntry) fspath() object.Value { return e.path }

//py:slot Repr
func (e *dirEntry) repr(t *object.Thread) (string, error) { return t.Sprintf("<DirEntry %s>", e.name) }

func (s *scanner) relinkMore(c *object.Copier) {
	if len(s.entries) > 0 {
		c.Refuse("an open directory")
	}
}
