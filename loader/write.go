package loader

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"strconv"
)

// WriteFS is a file system that can hold .pyc files.
type WriteFS interface {
	FS
	MkdirAll(name string, perm fs.FileMode) error
	// WriteNew writes data to a file that must not exist yet.
	WriteNew(name string, data []byte, perm fs.FileMode) error
	Rename(from, to string) error
	Remove(name string) error
}

// WriteAtomic replaces the named file, so that readers see either the old
// contents or the new, even if the process is killed or has rivals.
func WriteAtomic(fsys WriteFS, name string, data []byte, perm fs.FileMode) error {
	temp := name + "." + strconv.FormatUint(rand.Uint64(), 10)
	err := fsys.WriteNew(temp, data, perm&0o666)
	if errors.Is(err, fs.ErrExist) {
		return err // the file is another writer's
	}
	if err == nil {
		err = fsys.Rename(temp, name)
	}
	if err != nil {
		_ = fsys.Remove(temp) // it may never have been made
	}
	return err
}

// CachePerm returns the permissions for the .pyc file of a source file: no more
// readable than the source, and writable by its owner so that it can be renewed.
func CachePerm(fsys FS, source string) fs.FileMode {
	info, err := fsys.Stat(source)
	if err != nil {
		return 0o666
	}
	return info.Mode().Perm() | 0o200
}

// SaveTo returns a function for [Loader.Save] that writes atomically to fsys,
// making directories as needed.
func SaveTo(fsys WriteFS) func(source, pyc string, data []byte) error {
	return func(source, pyc string, data []byte) error {
		dir, _ := splitPath(pyc)
		err := fsys.MkdirAll(dir, 0o777)
		if err == nil {
			err = WriteAtomic(fsys, pyc, data, CachePerm(fsys, source))
		}
		if err != nil {
			return &fs.PathError{Op: "save", Path: pyc, Err: err}
		}
		return nil
	}
}
