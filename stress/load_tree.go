package stress

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/subpy/subpy/loader"
)

const (
	loadMount   = "/load" // where interpreters see the tree
	maxLoadCopy = 256 << 20
)

// A loadTree is the temporary folder that a load imports from and disturbs.
type loadTree struct {
	root          *os.Root
	path, modules []string
	isGenerated   bool
	sources       []*loadSource // those that the modules use
	added         atomic.Int64  // how many modules addModule has made
}

// A loadSource is a file that is edited.
type loadSource struct {
	name     string // in the root
	original []byte
	edit     atomic.Int64 // the number of the last one that is complete
}

// loadTime returns the modification time of an edit. Each has a second of its own, since a .pyc file records no less.
func loadTime(edit int64) time.Time { return time.Unix(1e9+edit, 0) }

// newLoadTree copies the folders, or generates modules if none is named.
func newLoadTree(folders, modules []string) (*loadTree, error) {
	dir, err := os.MkdirTemp("", "subpy-load-")
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	t := &loadTree{root: root, modules: modules, isGenerated: len(modules) == 0}
	if t.isGenerated {
		err = t.generate()
	} else {
		err = t.copy(folders)
	}
	if err != nil {
		return nil, errors.Join(err, t.remove())
	}
	return t, nil
}

func (t *loadTree) remove() error { return errors.Join(t.root.Close(), os.RemoveAll(t.root.Name())) }

func (t *loadTree) create(name string, data []byte) error {
	if err := t.root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	return t.root.WriteFile(name, data, 0o600)
}

// copy leaves out hidden folders and .pyc caches. A link to a file becomes a file, so no edit can pass through it.
func (t *loadTree) copy(folders []string) error {
	self, err := t.root.Stat(".")
	if err != nil {
		return err
	}
	var size int64
	for i, folder := range folders {
		from, to := os.DirFS(folder), fmt.Sprint("path", i)
		t.path = append(t.path, path.Join(loadMount, to))
		err := fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			info, err := fs.Stat(from, name)
			switch {
			case errors.Is(err, fs.ErrNotExist): // a broken link
				return nil
			case err != nil:
				return err
			case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "__pycache__" || os.SameFile(info, self)):
				return fs.SkipDir
			case !info.Mode().IsRegular():
				return nil
			}
			if size += info.Size(); size > maxLoadCopy {
				return fmt.Errorf("there is more than %d MiB: name a smaller folder", maxLoadCopy>>20)
			}
			data, err := fs.ReadFile(from, name)
			if err != nil {
				return err
			}
			return t.create(path.Join(to, name), data)
		})
		if err != nil {
			return fmt.Errorf("copying %s: %w", folder, err)
		}
	}
	return nil
}

// generate writes packages that share modules, and a namespace package in two portions. It has no cycle,
// since threads that enter one from both sides can get a _DeadlockError, so no order of imports can fail.
func (t *loadTree) generate() error {
	const packages, members = 4, 4
	files := map[string]string{
		"a/base.py":        "import collections\nPoint = collections.namedtuple('Point', 'x y')\n",
		"a/spread/left.py": "import base\nORIGIN = base.Point(0, 0)\n",
		"b/spread/last.py": "from spread.left import ORIGIN\n",
	}
	t.path, t.modules = []string{loadMount + "/a", loadMount + "/b"}, []string{"spread.last"}
	for p := range packages {
		folder := fmt.Sprintf("%c/pack%d/", "ab"[p%2], p)
		files[folder+"__init__.py"] = "from spread.last import ORIGIN\n"
		for m := range members {
			imports := "from . import ORIGIN\n"
			if m > 0 {
				imports += fmt.Sprintf("from .part%d import Part as Sibling\n", m-1)
			}
			if p > 0 {
				imports += fmt.Sprintf("from pack%d.part%d import Part as Cousin\n", p-1, m)
			}
			files[fmt.Sprintf("%spart%d.py", folder, m)] = imports + "class Part:\n    squares = [n * n + ORIGIN.x for n in range(50)]\n"
		}
		t.modules = append(t.modules, fmt.Sprintf("pack%d.part%d", p, members-1))
	}
	for name, source := range files {
		if err := t.create(name, []byte(source)); err != nil {
			return err
		}
	}
	return nil
}

// track makes the sources among some files, named as interpreters see them, the ones to disturb.
func (t *loadTree) track(files []string) error {
	for _, file := range files {
		name, isInside := strings.CutPrefix(file, loadMount+"/")
		if !isInside || path.Ext(name) != ".py" {
			continue
		}
		original, err := t.root.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) { // as in a zip file
			continue
		} else if err != nil {
			return err
		}
		source := &loadSource{name: name, original: original}
		if err := t.edit(source); err != nil {
			return err
		}
		t.sources = append(t.sources, source)
	}
	return nil
}

func (t *loadTree) anySource() *loadSource { return t.sources[rand.N(len(t.sources))] }

// edit replaces a source with one that ends by recording the edit's number. Only one goroutine may edit.
func (t *loadTree) edit(s *loadSource) error {
	edit, draft := s.edit.Load()+1, s.name+".draft"
	err := errors.Join(
		t.root.WriteFile(draft, fmt.Appendf(nil, "%s\n__subpy_edit__ = %12d\n", s.original, edit), 0o600),
		t.root.Chtimes(draft, time.Time{}, loadTime(edit)),
		t.root.Rename(draft, s.name),
	)
	if err == nil {
		s.edit.Store(edit)
	}
	return err
}

// edits returns the last complete edit of each source, named as interpreters see it.
func (t *loadTree) edits() map[string]int64 {
	edits := make(map[string]int64, len(t.sources))
	for _, s := range t.sources {
		edits[path.Join(loadMount, s.name)] = s.edit.Load()
	}
	return edits
}

// damage spoils a source's .pyc file in place, if it has one. The format has no checksum, so a
// changed byte of code could pass for a valid program: the damage is always of a kind that shows.
func (t *loadTree) damage(s *loadSource) (damaged bool, err error) {
	pyc := loader.Layout{}.CachePath(s.name, "")
	data, err := t.root.ReadFile(pyc)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil || len(data) <= loader.HeaderSize {
		return false, err
	}
	switch rand.N(4) {
	case 0:
		return true, t.root.Remove(pyc)
	case 1:
		data = data[:rand.N(len(data))]
	case 2:
		data[rand.N(4)] = 0 // the magic number
	case 3:
		clear(data[loader.HeaderSize:])
	}
	return true, t.root.WriteFile(pyc, data, 0o600)
}

// addModule puts a new module in place of the last, in a worker's own folder. The folder keeps
// its modification time, so that only invalidation can reveal the module to its finder.
func (t *loadTree) addModule(worker int) (folder, module string, err error) {
	folder, module = fmt.Sprint("new", worker), fmt.Sprint("_subpy_new_", t.added.Add(1))
	return path.Join(loadMount, folder), module, errors.Join(
		t.root.RemoveAll(folder),
		t.create(path.Join(folder, module+".py"), nil),
		t.root.Mkdir(path.Join(folder, "__pycache__"), 0o700),
		t.root.Chtimes(folder, time.Time{}, loadTime(0)),
	)
}
