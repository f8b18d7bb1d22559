package finder

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
)

// FS is the part of a file system that finders need. Unlike an [fs.FS], it
// takes paths as they appear in sys.path, which are usually absolute.
type FS interface {
	Stat(name string) (fs.FileInfo, error)
	ReadDir(name string) ([]fs.DirEntry, error)
}

// An ImmutableFS holds trees that never change, such as a standard library.
// Finders list such a directory once and never stat anything in it.
type ImmutableFS interface {
	FS

	// TreeID identifies the immutable tree that holds name, or returns "" if
	// name can change. An id and a name must mean the same contents in every
	// file system that shares a cache with this one.
	TreeID(name string) string
}

// OS is the operating system's file system. It also suits package loader.
type OS struct{}

// Stat calls [os.Stat].
func (OS) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// ReadDir calls [os.ReadDir].
func (OS) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

// ReadFile calls [os.ReadFile].
func (OS) ReadFile(name string) ([]byte, error) { return os.ReadFile(name) }

// MkdirAll calls [os.MkdirAll].
func (OS) MkdirAll(name string, perm fs.FileMode) error { return os.MkdirAll(name, perm) }

// Rename calls [os.Rename].
func (OS) Rename(from, to string) error { return os.Rename(from, to) }

// Remove calls [os.Remove].
func (OS) Remove(name string) error { return os.Remove(name) }

// WriteNew writes data to a file that must not exist yet.
func (OS) WriteNew(name string, data []byte, perm fs.FileMode) error {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}

// A Mount shows an [fs.FS] at an absolute path. It also suits package loader.
type Mount struct {
	At string // the path of the root of FS; empty means "/"
	FS fs.FS
	ID string // if not empty, promises that FS never changes: see [ImmutableFS]
}

// Stat describes the named file.
func (m Mount) Stat(name string) (fs.FileInfo, error) { return within(m, "stat", name, fs.Stat) }

// ReadDir lists the named directory.
func (m Mount) ReadDir(name string) ([]fs.DirEntry, error) {
	return within(m, "readdir", name, fs.ReadDir)
}

// ReadFile returns the contents of the named file.
func (m Mount) ReadFile(name string) ([]byte, error) { return within(m, "open", name, fs.ReadFile) }

// TreeID returns m.ID, whatever the name.
func (m Mount) TreeID(string) string { return m.ID }

// within applies do to the file of m.FS that name stands for.
func within[T any](m Mount, op, name string, do func(fs.FS, string) (T, error)) (T, error) {
	root, full := path.Join("/", m.At), path.Join("/", name)
	if full == root {
		return do(m.FS, ".")
	}
	if rel, ok := strings.CutPrefix(full, join(root, "")); ok {
		return do(m.FS, rel)
	}
	var none T
	return none, &fs.PathError{Op: op, Path: name, Err: fs.ErrNotExist}
}

// join appends name to dir. It does not clean dir, because a module's __file__
// keeps the spelling of its path entry.
func join(dir, name string) string { return strings.TrimRight(dir, "/") + "/" + name }
