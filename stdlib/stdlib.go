// Package stdlib supplies CPython's pure-Python standard library, unchanged.
//
// Importing it adds about 38 MB to a program. Any other copy of the Python 3.14
// library, as an [fs.FS], can take its place.
package stdlib

import (
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/kluctl/go-embed-python/python"
)

// release is the version of go-embed-python in go.mod. It names the folder in
// the cache, so that an upgrade never sees an older library.
const release = "3.14.6-20260610-1"

// libDir is where the library is in an installation of Python.
const libDir = "lib/python3.14"

// A Library is the standard library, in a folder on disk. It is an [fs.FS] whose
// root holds os.py. Any goroutine may use it.
type Library struct {
	dir string
}

// Load returns the standard library. The first call on a machine unpacks it into
// the folder subpy of [os.UserCacheDir], which takes a second or two; later calls
// cost one stat. Any number of processes may make that first call at once.
func Load() (*Library, error) {
	cache, err := cacheDir()
	if err != nil {
		return nil, fmt.Errorf("stdlib: %w", err)
	}
	lib, err := load(filepath.Join(cache, "subpy"), extract)
	if err != nil {
		return nil, fmt.Errorf("stdlib: cannot unpack the standard library into the user's cache folder: %w", err)
	}
	return lib, nil
}

// cacheDir finds the user's cache folder even in an empty environment, such as a service or a child process may have.
func cacheDir() (string, error) {
	dir, err := os.UserCacheDir()
	if err == nil {
		return dir, nil
	}
	account, lookupErr := user.LookupId(strconv.Itoa(os.Getuid()))
	switch {
	case lookupErr != nil || !filepath.IsAbs(account.HomeDir):
		return "", err
	case runtime.GOOS == "darwin":
		return filepath.Join(account.HomeDir, "Library", "Caches"), nil
	}
	return filepath.Join(account.HomeDir, ".cache"), nil
}

// extract writes a whole installation of CPython to dir.
func extract(dir string) error {
	_, err := python.NewEmbeddedPythonWithTmpDir(dir, false)
	return err
}

// Dir returns the folder that holds the library.
func (l *Library) Dir() string { return l.dir }

// Open implements [fs.FS].
func (l *Library) Open(name string) (fs.File, error) { return os.DirFS(l.dir).Open(name) }

// Stat implements [fs.StatFS].
func (l *Library) Stat(name string) (fs.FileInfo, error) { return fs.Stat(os.DirFS(l.dir), name) }
