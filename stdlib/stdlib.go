// Package stdlib supplies CPython's pure-Python standard library, unchanged.
//
// Importing it adds tens of megabytes to a program. Any other copy of the Python 3.14
// library, as an [fs.FS], can take its place.
package stdlib

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// A Library is the standard library: an [fs.FS] whose root holds os.py. Any goroutine may use it.
//
// The program holds the original. A copy on disk lets compiled modules outlast the process, and lets
// scripts that see the real file system find the library there. What that copy loses is put back when it is next used.
type Library struct {
	original fs.FS
	copy     *diskCopy // nil if no folder would do
}

// Load returns the standard library. It keeps a copy in the folder subpy of [os.UserCacheDir], or else in
// subpy-UID of [os.TempDir], and passes over a folder that it cannot write or that another user could change.
// With neither, the library is read from memory. Any number of processes may call it at once.
func Load() (*Library, error) {
	original, err := embeddedLibrary()
	if err != nil {
		return nil, fmt.Errorf("stdlib: %w", err)
	}
	return load(original, userCache, temporaryCache), nil
}

// load keeps the copy in the first of the caches that will do.
func load(original fs.FS, caches ...func() (string, error)) *Library {
	for _, locate := range caches {
		cache, err := locate()
		if err != nil {
			continue
		}
		if c, err := openCopy(original, cache); err == nil {
			return &Library{original, c}
		}
	}
	return &Library{original: original}
}

// Dir returns the folder that holds the copy, or "" if there is none.
func (l *Library) Dir() string {
	if l.copy == nil {
		return ""
	}
	return l.copy.dir
}

// Mend readies a file of the library, or a folder and all below it, to be read from [Library.Dir]. It replaces what is
// missing, cut short or open to other users, and ignores a name that the library does not have. Interpreters
// call it as they import, and Open and Stat do not need it.
func (l *Library) Mend(name string) error {
	info, err := fs.Stat(l.original, name)
	switch {
	case err != nil:
		return nil
	case l.copy == nil:
		return errors.New("stdlib: the standard library has no folder: neither the user's cache folder nor the temporary folder is both writable and safe from other users")
	case info.IsDir():
		err = l.copy.mendTree(name)
	default:
		err = l.copy.mendModule(name)
	}
	if err != nil {
		return fmt.Errorf("stdlib: cannot restore the standard library: %w", err)
	}
	return nil
}

// Open implements [fs.FS].
func (l *Library) Open(name string) (fs.File, error) { return read(l, name, fs.FS.Open) }

// Stat implements [fs.StatFS].
func (l *Library) Stat(name string) (fs.FileInfo, error) { return read(l, name, fs.Stat) }

// read uses the copy if that is sound or can be made so, and otherwise the original.
func read[T any](l *Library, name string, operation func(fs.FS, string) (T, error)) (T, error) {
	if l.copy != nil && fs.ValidPath(name) && l.copy.mend(name) == nil {
		if result, err := operation(os.DirFS(l.copy.dir), name); !errors.Is(err, fs.ErrNotExist) {
			return result, err
		}
	}
	return operation(l.original, name)
}
