package filesys

import (
	"path"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/inode"
	"github.com/subpy/subpy/internal/host/memfs"
)

// memoryVolume is a tree in memory.
type memoryVolume struct{ tree *memfs.Tree }

func (p place) entry() memfs.Entry { return memfs.Entry{Dir: p.dir, Name: p.name} }

func (*memoryVolume) open(p place, flags int, perm uint32) (descriptor.File, error) {
	if err := p.checkOpening(flags); err != nil {
		return nil, err
	}
	f, err := p.entry().Open(flags, perm, p.writable())
	if err != nil {
		return nil, err
	}
	if f.Dir() != nil {
		return &memoryDir{f, p.mount}, nil
	}
	return f, nil
}

func (*memoryVolume) stat(p place) (inode.Stat, error)         { return p.entry().Stat() }
func (*memoryVolume) readlink(p place) (string, error)         { return p.entry().Readlink() }
func (*memoryVolume) access(p place, mode uint32, _ int) error { return p.entry().Access(mode) }
func (*memoryVolume) mkdir(p place, perm uint32) error         { return p.entry().Mkdir(perm) }
func (*memoryVolume) unlink(p place) error                     { return p.entry().Unlink() }
func (*memoryVolume) rmdir(p place) error                      { return p.entry().Rmdir() }
func (*memoryVolume) rename(from, to place) error              { return from.entry().Rename(to.entry()) }
func (*memoryVolume) link(from, to place) error                { return from.entry().Link(to.entry()) }
func (*memoryVolume) symlink(target string, p place) error     { return p.entry().Symlink(target) }
func (*memoryVolume) chmod(p place, mode uint32) error         { return p.entry().Chmod(mode) }

func (*memoryVolume) setTimes(p place, times []unix.Timespec) error { return p.entry().SetTimes(times) }

// A memoryDir is an open directory of a tree in memory.
type memoryDir struct {
	*memfs.File
	mount *mount
}

// path returns where the directory is now, or ENOENT if it was removed.
func (d *memoryDir) path() (string, error) {
	name, err := d.Dir().Path()
	if err != nil {
		return "", err
	}
	return path.Join(d.mount.at, name), nil
}

// routingPathInMemory is routingPath for a directory of a tree in memory. It is the mount's path only for the top.
func (v *View) routingPathInMemory(m *mount, dir *memfs.Node) string {
	if dir.IsRoot() {
		return m.at
	}
	if len(v.mountsIn(m.at)) > 0 {
		if name, err := dir.Path(); err == nil {
			return path.Join(m.at, name)
		}
	}
	return unknownPath(m.at)
}

// A memoryCursor is a [cursor] in a tree in memory.
type memoryCursor struct {
	base *memfs.Node // where names count from; nil unless the walk is in such a tree
	at   string      // the name of dir; empty if there is none
	dir  *memfs.Node
}

// reach makes dir the directory of a clean, relative name.
func (c *memoryCursor) reach(name string) error {
	if name == c.at {
		return nil
	}
	dir := c.base
	for part, rest := cutName(name); part != ""; part, rest = cutName(rest) {
		var err error
		if dir, _, err = (memfs.Entry{Dir: dir, Name: part}).Follow(); err != nil {
			return err
		} else if dir == nil {
			return syscall.ENOTDIR // it has just become a link
		}
	}
	c.at, c.dir = name, dir
	return nil
}

// enter is reach for the last directory of a path. The kernel says that it may not be searched before it finds any other fault.
func (c *memoryCursor) enter(name string) error {
	if err := c.reach(name); err != nil {
		return err
	}
	return memfs.Entry{Dir: c.dir, Name: "."}.Access(unix.F_OK)
}

// examine is [walk.examine] for an entry of the directory here.
func (c *memoryCursor) examine(here, name string) (target string, err error) {
	if err := c.reach(here); err != nil {
		return "", err
	}
	dir, target, err := memfs.Entry{Dir: c.dir, Name: name}.Follow()
	if dir != nil {
		if c.at, c.dir = name, dir; here != "." {
			c.at = here + "/" + name
		}
	}
	return target, err
}
