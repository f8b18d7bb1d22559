package filesys

import (
	"path"
	"path/filepath"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/inode"
)

// A diskDir is an open directory of a Root or of the real file system. It stays the same directory when it is
// renamed or removed, so its path is only a guess, to be checked by whoever needs it.
type diskDir struct {
	*descriptor.OSFile
	mount   *mount // nil on the real file system
	guess   atomic.Pointer[string]
	onClose func()
}

func newDiskDir(f *descriptor.OSFile, m *mount, guess string) *diskDir {
	if len(guess) >= maxPath { // relative names can go on down for ever
		guess = unknownPath(m.top())
	}
	d := &diskDir{OSFile: f, mount: m}
	d.guess.Store(&guess)
	return d
}

// unknownPath returns a guess below dir that is sure to be wrong.
func unknownPath(dir string) string { return join(dir, "\x00") }

func (d *diskDir) Close() error {
	if d.onClose != nil {
		d.onClose()
	}
	if meter := d.mount.meter(); meter != nil {
		meter.forget(d.OSFile)
	}
	return d.OSFile.Close()
}

// Capacity is zero unless the directory lies under a quota.
func (d *diskDir) Capacity() (descriptor.Capacity, error) {
	if meter := d.mount.meter(); meter != nil {
		return meter.capacity()
	}
	return descriptor.Capacity{}, nil
}

// path returns where the directory is now, or ENOENT if it was removed or has left its mount.
func (d *diskDir) path() (found string, err error) {
	if d.mount == nil {
		found, err = realPathOf(d.FD, *d.guess.Load())
	} else {
		found, err = d.mount.pathOf(d.FD, *d.guess.Load())
	}
	if err == nil {
		d.guess.Store(&found)
	}
	return found, err
}

// routingPath returns a path for d that is good enough to tell which mounts lie below it.
func (v *View) routingPath(d *diskDir) string {
	guess := *d.guess.Load()
	if len(v.mountsIn(d.mount.top())) == 0 || d.mount == nil && checkSame(d.FD, CWD, guess) == nil {
		return guess
	}
	if found, err := d.path(); err == nil {
		return found
	}
	return guess
}

// realPathOf returns the path, without links, of a directory on the real file system.
func realPathOf(fd int, guess string) (string, error) {
	found, err := descriptor.KernelPath(fd)
	if err != nil {
		if found, err = filepath.EvalSymlinks(guess); err != nil {
			return "", syscall.ENOENT
		}
	}
	if err := checkSame(fd, CWD, found); err == syscall.ENOENT {
		return "", err // any other error only means that the way there is closed
	}
	return found, nil
}

// pathOf returns the path, without links, of a directory in a Root.
func (m *mount) pathOf(fd int, guess string) (string, error) {
	c := cursor{root: m.root(), steps: new(int)}
	defer c.close()
	check := func(top, full string) (string, error) {
		name, ok := below(top, full)
		if !ok {
			return "", syscall.ENOENT
		}
		err := c.reach(name)
		if err == nil {
			err = checkSame(fd, c.fd, ".")
		}
		if err == syscall.ENOTDIR {
			err = syscall.ENOENT
		}
		return path.Join(m.at, name), err
	}
	if found, err := check(m.at, guess); err == nil {
		return found, nil
	}
	if err := c.reach("."); err != nil {
		return "", err
	}
	top, err := descriptor.KernelPath(c.fd)
	if err != nil {
		return "", err
	}
	full, err := descriptor.KernelPath(fd)
	if err != nil {
		return "", err
	}
	return check(top, full)
}

// checkSame returns ENOENT unless a name in dirfd leads to the file that is open as fd.
func checkSame(fd, dirfd int, name string) error {
	var open, named unix.Stat_t
	if err := unix.Fstat(fd, &open); err != nil {
		return err
	}
	err := unix.Fstatat(dirfd, name, &named, 0)
	if err == syscall.ENOTDIR || err == nil && (open.Dev != named.Dev || open.Ino != named.Ino) {
		return syscall.ENOENT
	}
	return err
}

// A virtualDir is an open directory that no script can move: one of an fs.FS, or a folder that only leads somewhere.
type virtualDir struct {
	descriptor.Description
	path string
	info inode.Stat
	list func() ([]inode.DirEntry, error) // nil if it is empty
}

func (d *virtualDir) Read(*ceval.Thread, []byte) (int, error) { return 0, syscall.EISDIR }

func (d *virtualDir) Stat() (inode.Stat, error) { return d.info, nil }

func (d *virtualDir) List() ([]inode.DirEntry, error) {
	if d.list == nil {
		return nil, nil
	}
	return d.list()
}

// asDirectory returns f as a *diskDir, a *memoryDir or a *virtualDir, or nil if paths cannot start from it.
func (v *View) asDirectory(f descriptor.File) descriptor.File {
	switch f := f.(type) {
	case *diskDir, *memoryDir, *virtualDir:
		return f
	case *descriptor.OSFile:
		if v.realFS && f.Unconfined && f.Kind() == syscall.S_IFDIR { // it was inherited
			return newDiskDir(f, nil, unknownPath("/"))
		}
	}
	return nil
}
