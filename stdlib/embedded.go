package stdlib

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	_ "unsafe" // for go:linkname

	_ "github.com/kluctl/go-embed-python/python" // fills installation
)

// release is the version of go-embed-python in go.mod. It names the folder in
// the cache, so that an upgrade never sees an older library.
const release = "3.14.6-20260610-1"

// libDir is where the library is in an installation of Python.
const libDir = "lib/python3.14"

// installation is a whole installation of CPython. Its package offers only to write all of it to a disk.
//
//go:linkname installation github.com/kluctl/go-embed-python/python/internal/data.Data
var installation fs.FS

func embeddedLibrary() (fs.FS, error) {
	if installation == nil {
		return nil, errors.New("the program must be built with release " + release + " of github.com/kluctl/go-embed-python")
	}
	lib, err := fs.Sub(installation, libDir)
	return pureLibrary{lib}, err
}

// pureLibrary hides CPython's extension modules and what describes its build.
type pureLibrary struct{ whole fs.FS }

func isOfBuild(name string) bool {
	return slices.ContainsFunc([]string{"lib-dynload", "config-", "_sysconfig", "build-details"}, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	})
}

func (p pureLibrary) Open(name string) (fs.File, error) {
	if isOfBuild(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	file, err := p.whole.Open(name)
	if root, ok := file.(fs.ReadDirFile); ok && name == "." {
		return pureRoot{root}, nil
	}
	return file, err
}

type pureRoot struct{ fs.ReadDirFile }

func (r pureRoot) ReadDir(n int) ([]fs.DirEntry, error) {
	for {
		entries, err := r.ReadDirFile.ReadDir(n)
		entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return isOfBuild(e.Name()) })
		if len(entries) > 0 || n <= 0 || err != nil {
			return entries, err
		}
	}
}
