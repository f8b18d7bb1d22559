package snapshot

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// maxBarren is how many levels of folders without a module are searched for a namespace package. More are taken for data.
const maxBarren = 3

// Complete adds the modules in and below the folders of searchPath, and those that imports have searched.
// Of a folder of installed distributions it takes only the packages that were imported, and takes them last.
// It reports whether everything has fitted. If ctx ends, it leaves the rest out.
func (v View) Complete(ctx context.Context, searchPath []string) (hasFitted bool) {
	s := v.snapshot
	s.mu.RLock()
	roots := slices.Concat(searchPath, slices.Sorted(maps.Keys(s.folders)))
	s.mu.RUnlock()
	w := walk{View: v, seen: map[string]bool{}}
	var packages []string
	for _, root := range roots {
		if root = folderKey(root); slices.ContainsFunc(w.installed, func(dir string) bool { return strings.HasPrefix(root, dir+"/") }) {
			packages = append(packages, root)
		} else {
			w.addTree(ctx, root)
		}
	}
	for _, root := range packages {
		w.addTree(ctx, root)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isComplete = true
	return !s.isShort
}

type walk struct {
	View
	seen      map[string]bool
	installed []string // folders such as site-packages
}

// addTree goes breadth first, so that what is left out is what lies deepest. It follows no link to a folder.
func (w *walk) addTree(ctx context.Context, root string) {
	type step struct {
		dir    string
		barren int
	}
	for queue := []step{{root, -1}}; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		dir, barren := queue[0].dir, queue[0].barren+1
		entries := w.list(dir)
		for _, entry := range entries {
			if isModule(entry.Name()) && ctx.Err() == nil {
				barren = 0
				w.addModule(dir + "/" + entry.Name())
			}
		}
		if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return strings.HasSuffix(entry.Name(), ".dist-info") }) {
			w.installed = append(w.installed, dir)
			continue
		}
		for _, entry := range entries {
			if entry.IsDir() && canBePackage(entry.Name()) && barren < maxBarren {
				queue = append(queue, step{dir + "/" + entry.Name(), barren})
			}
		}
	}
}

// list records the names in a folder, and returns its entries. It returns none the second time, or if there is no room.
func (w *walk) list(dir string) []fs.DirEntry {
	name, s := dir+"/", w.snapshot
	if w.seen[dir] || !w.covers(name) || !s.hasRoom(nameCost) {
		return nil
	}
	w.seen[dir] = true
	entries, err := w.FS.ReadDir(name)
	if err != nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.folderAt(dir)
	if f == nil || !s.charge(len(entries)*nameCost) {
		return nil
	}
	for _, entry := range entries {
		if base := entry.Name(); isModule(base) || canBePackage(base) && !entry.Type().IsRegular() {
			f.names[base] = struct{}{}
		}
	}
	f.isWhole = true
	return entries
}

// addModule leaves out a file that cannot be read: an import will meet the error itself.
func (w *walk) addModule(name string) {
	if _, isKept := w.snapshot.module(name); isKept {
		return
	}
	if info, err := w.FS.Stat(name); err == nil && info.Mode().IsRegular() && w.snapshot.hasRoom(info.Size()) {
		_, _ = w.ReadFile(name)
	}
}

// hasRoom notes that the snapshot is short if it has none for size more bytes.
func (c *contents) hasRoom(size int64) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	fits := size <= int64(c.room)
	c.isShort = c.isShort || !fits
	return fits
}
