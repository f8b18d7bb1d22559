package stdlib

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const cacheFolder = "__pycache__"

// sealTime is the modification time of a folder that was found complete. Removing a file changes
// that, so one stat shows that nothing has been lost since.
var sealTime = time.Date(2020, time.January, 1, 0, 0, 0, 0, time.UTC)

// A diskCopy is the library in a folder, which cleaners may empty at any time. Processes share it
// without locks: each file is renamed into place whole, and each process checks what it is about to use.
type diskCopy struct {
	trust
	original fs.FS
	dir      string
}

func openCopy(original fs.FS, cache string) (*diskCopy, error) {
	cache, err := filepath.Abs(cache)
	if err != nil {
		return nil, err
	}
	c := &diskCopy{original: original}
	if c.trust, err = newTrust(); err != nil {
		return nil, err
	}
	if c.dir, err = c.makeFolder(filepath.Join(cache, "python-"+release, libDir), cache); err != nil {
		return nil, err
	}
	return c, c.mend(".")
}

func (c *diskCopy) path(name string) string { return filepath.Join(c.dir, name) }

// mend makes a name and the folders above it sound. Of the names that the original lacks, it checks only those of compiled modules.
func (c *diskCopy) mend(name string) error {
	if name == "." {
		return c.mendRoot()
	}
	if err := c.mend(path.Dir(name)); err != nil {
		return err
	}
	want, err := fs.Stat(c.original, name)
	switch {
	case err == nil && want.IsDir():
		return c.mendFolder(name)
	case err == nil:
		return c.mendFile(name, want)
	case strings.Contains(name, cacheFolder):
		return c.removeIfUnsafe(name)
	}
	return nil
}

// mendModule is mend for a file whose compiled form may be read in its place.
func (c *diskCopy) mendModule(name string) error {
	if err := c.mend(name); err != nil {
		return err
	}
	if info, err := os.Lstat(c.path(path.Join(path.Dir(name), cacheFolder))); err == nil && !c.isSafe(info) {
		return c.fill(path.Dir(name))
	}
	return nil
}

// mendRoot never replaces an unsafe root, since packages may have been installed in it.
func (c *diskCopy) mendRoot() error {
	info, err := os.Lstat(c.dir)
	if err != nil || !info.IsDir() || !c.isSafe(info) {
		_, err := c.makeFolder(c.dir, filepath.Dir(filepath.Dir(c.dir)))
		if err != nil {
			return err
		}
	} else if info.ModTime().Equal(sealTime) {
		return nil
	}
	return c.fill(".")
}

func (c *diskCopy) mendFolder(name string) error {
	info, err := os.Lstat(c.path(name))
	switch {
	case err != nil || !info.IsDir() || !c.isSafe(info):
		if err := c.replaceFolder(name); err != nil {
			return err
		}
	case info.ModTime().Equal(sealTime):
		return nil
	}
	return c.fill(name)
}

// replaceFolder makes a folder, in the place of anything but a safe one.
func (c *diskCopy) replaceFolder(name string) error {
	info, err := lstatOrMkdir(c.path(name))
	if err != nil || info.IsDir() && c.isSafe(info) {
		return err
	}
	if err := os.RemoveAll(c.path(name)); err != nil {
		return err
	}
	_, err = lstatOrMkdir(c.path(name))
	return err
}

func (c *diskCopy) removeIfUnsafe(name string) error {
	if info, err := os.Lstat(c.path(name)); err == nil && !c.isSafe(info) {
		return os.RemoveAll(c.path(name))
	}
	return nil
}

// fill mends all that is in a folder, and seals it.
func (c *diskCopy) fill(folder string) error {
	entries, err := fs.ReadDir(c.original, folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		want, err := entry.Info()
		switch name := path.Join(folder, entry.Name()); {
		case err != nil:
		case want.IsDir():
			err = c.mendFolder(name)
		default:
			err = c.mendFile(name, want)
		}
		if err != nil {
			return err
		}
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return path.Ext(e.Name()) == ".py" }) {
		compiled := path.Join(folder, cacheFolder)
		if err := c.removeIfUnsafe(compiled); err != nil {
			return err
		}
		// Import would make it as open as the umask allows. A read-only copy does without it.
		_ = os.Mkdir(c.path(compiled), 0o755)
	}
	_ = os.Chtimes(c.path(folder), time.Time{}, sealTime) // without a seal, the folder is only checked again
	return nil
}

func (c *diskCopy) mendFile(name string, want fs.FileInfo) error {
	info, err := os.Lstat(c.path(name))
	if err == nil && info.Mode().IsRegular() && info.Size() == want.Size() && c.isSafe(info) {
		return nil
	}
	data, err := fs.ReadFile(c.original, name)
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(c.path(path.Dir(name)), ".new-")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Chmod(0o644), file.Close()); err == nil {
		err = os.Rename(file.Name(), c.path(name))
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

// mendTree mends a folder and those below it. For the whole library it does not go by seals, but checks each file.
func (c *diskCopy) mendTree(folder string) error {
	return fs.WalkDir(c.original, folder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir():
			err = c.mend(name)
		case folder == "." || entry.Name() == "__init__.py":
			err = c.mendModule(name)
		}
		return err
	})
}
