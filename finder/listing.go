package finder

import (
	"errors"
	"io/fs"
	"strings"
	"syscall"

	lru "github.com/hashicorp/golang-lru/v2"
)

// A listing maps the names in a directory to their types. It is never changed.
// It is nil for a directory that has no way to be listed.
type listing map[string]fs.FileMode

// readListing lists dir. What cannot be searched counts as empty, but a passing
// failure, such as running out of descriptors, is an error so that it is not cached.
func readListing(fsys FS, dir string, foldCase bool) (listing, error) {
	entries, err := fsys.ReadDir(dir)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, nil
	}
	if err != nil && !isUnsearchable(fsys, dir, err) {
		return nil, err
	}
	names := make(listing, len(entries))
	for _, e := range entries {
		name := e.Name()
		if foldCase {
			name = strings.ToLower(name)
		}
		names[name] = e.Type()
	}
	return names, nil
}

func isUnsearchable(fsys FS, dir string, err error) bool {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR) {
		return true
	}
	// An fs.FS has no standard error for listing a file.
	info, err := fsys.Stat(dir)
	return err == nil && !info.IsDir()
}

// Listings is a bounded cache of the directories of immutable trees. Finders
// that share one can be created afresh and search those trees with no I/O.
type Listings struct {
	cache *lru.Cache[listingKey, listing]
}

type listingKey struct{ tree, dir string }

// NewListings returns a cache that holds up to size directories, and at least one.
func NewListings(size int) *Listings {
	cache, _ := lru.New[listingKey, listing](max(size, 1)) // fails only for a size below 1
	return &Listings{cache}
}

func (l *Listings) get(fsys FS, tree, dir string) (listing, error) {
	if l == nil {
		return readListing(fsys, dir, false)
	}
	key := listingKey{tree, dir}
	if names, ok := l.cache.Get(key); ok {
		return names, nil
	}
	names, err := readListing(fsys, dir, false)
	if err == nil {
		l.cache.Add(key, names)
	}
	return names, err
}
