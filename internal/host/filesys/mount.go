package filesys

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/inode"
	"github.com/subpy/subpy/internal/host/memfs"
)

// A Mount shows a tree at a path. Exactly one of FS and Root must be set.
// Neither ".." nor a symbolic link leads from a mount to what lies around the tree.
type Mount struct {
	// At is an absolute path. The folders above it need not exist.
	At string
	// FS is a tree that is read-only, unless it is a [memfs.Tree].
	FS fs.FS
	// Root is a real directory. It stays its owner's to close, after the interpreter.
	Root *os.Root
	// Writable lets scripts change what is under Root, or in a [memfs.Tree].
	Writable bool
	// Quota, if set, bounds the bytes under a writable Root.
	Quota int64
	// Prompt promises that FS waits for nothing but memory or a disk, which makes its calls cheaper.
	Prompt bool
	// TreeID, if set, promises that the tree never changes or stalls, and names it. Interpreters that
	// mount one TreeID at one path share what import has learnt about it.
	TreeID string
}

type mount struct {
	at       string
	volume   volume
	treeID   string
	writable bool
}

// top returns the path of a mount. The nil mount stands for the real file system.
func (m *mount) top() string {
	if m == nil {
		return "/"
	}
	return m.at
}

// root returns nil for a mount of an fs.FS.
func (m *mount) root() *os.Root {
	switch v := m.volume.(type) {
	case *rootVolume:
		return v.root
	case *meteredVolume:
		return v.root
	}
	return nil
}

// canChange reports whether anyone, through this mount or not, can move its directories.
func (m *mount) canChange() bool {
	_, ok := m.volume.(editor)
	return ok
}

// meter returns nil unless m is a Root with a quota.
func (m *mount) meter() *meteredVolume {
	if m == nil {
		return nil
	}
	v, _ := m.volume.(*meteredVolume)
	return v
}

func (v *View) canStall() bool {
	return slices.ContainsFunc(v.mounts, func(m mount) bool {
		fsys, ok := m.volume.(*fsVolume)
		return ok && fsys.canStall
	})
}

// A volume is a tree of files that can be read.
type volume interface {
	open(p place, flags int, perm uint32) (descriptor.File, error)
	stat(p place) (inode.Stat, error)
	readlink(p place) (string, error)
}

// An editor is a volume that can be changed, where its mount allows: see [place.writable].
type editor interface {
	access(p place, mode uint32, flags int) error
	mkdir(p place, perm uint32) error
	unlink(p place) error
	rmdir(p place) error
	rename(from, to place) error
	link(from, to place) error
	symlink(target string, p place) error
	chmod(p place, mode uint32) error
	setTimes(p place, times []unix.Timespec) error
}

func (m *Mount) check() error {
	tree, isInMemory := m.FS.(*memfs.Tree)
	switch {
	case !path.IsAbs(m.At):
		return errors.New("the path is not absolute")
	case (m.FS == nil) == (m.Root == nil):
		return errors.New("exactly one of FS and Root must be set")
	case isInMemory && tree == nil:
		return errors.New("the Scratch was not made by NewScratch")
	case m.Writable && m.Root == nil && !isInMemory:
		return errors.New("an fs.FS cannot be writable, unless it is a Scratch")
	case m.Writable && m.TreeID != "":
		return errors.New("a writable tree cannot have a TreeID")
	case m.Quota < 0:
		return errors.New("the Quota is negative")
	case m.Quota > 0 && (m.Root == nil || !m.Writable):
		return errors.New("only a writable Root can have a Quota; a Scratch has its own")
	}
	return nil
}

// newVolume returns the volume of the mount with an index.
func (c *Config) newVolume(index int, fds *descriptor.Table) (volume, error) {
	m := &c.Mounts[index]
	if err := m.check(); err != nil {
		return nil, err
	}
	switch tree, isInMemory := m.FS.(*memfs.Tree); {
	case isInMemory:
		return &memoryVolume{tree}, nil
	case m.Quota > 0:
		if c.Ledgers == nil {
			c.Ledgers = new(Ledgers)
		}
		ledger, err := c.Ledgers.of(m.Root)
		return &meteredVolume{rootVolume: rootVolume{root: m.Root}, ledger: ledger, quota: m.Quota}, err
	case m.Root != nil:
		return &rootVolume{root: m.Root}, nil
	}
	canStall := !m.Prompt && m.TreeID == "" && !isPrompt(m.FS)
	return &fsVolume{fsys: m.FS, device: inode.VirtualDevice + uint64(index) + 1, maxFiles: fds.MaxFiles(), canStall: canStall}, nil
}

func (c *Config) newMounts(fds *descriptor.Table) ([]mount, error) {
	mounts := make([]mount, 0, len(c.Mounts))
	for i, m := range c.Mounts {
		at := path.Clean(m.At)
		volume, err := c.newVolume(i, fds)
		if err == nil && slices.ContainsFunc(mounts, func(other mount) bool { return other.at == at }) {
			err = errors.New("the path is mounted twice")
		}
		if err != nil {
			return nil, fmt.Errorf("mount at %q: %w", m.At, err)
		}
		mounts = append(mounts, mount{at, volume, m.TreeID, m.Writable})
	}
	slices.SortFunc(mounts, func(a, b mount) int { return cmp.Compare(len(b.at), len(a.at)) })
	return mounts, nil
}

// below returns name relative to dir, if it is dir or lies inside it. Both are absolute and clean.
func below(dir, name string) (string, bool) {
	rest, ok := strings.CutPrefix(name, dir)
	switch {
	case !ok:
		return "", false
	case rest == "":
		return ".", true
	case dir == "/":
		return rest, true
	}
	return strings.CutPrefix(rest, "/")
}

// mountOf returns the mount that a clean path lies in, going by its text, or nil.
func (v *View) mountOf(name string) *mount {
	for i := range v.mounts {
		if _, ok := below(v.mounts[i].at, name); ok {
			return &v.mounts[i]
		}
	}
	return nil
}

// mountsIn returns the entries of dir that are mount points or lead to one.
func (v *View) mountsIn(dir string) []string {
	var names []string
	for _, m := range v.mounts {
		if rest, ok := below(dir, m.at); ok && rest != "." {
			name, _, _ := strings.Cut(rest, "/")
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// isScaffold reports whether p failed with err only because it is one of the
// folders above a mount, which exist even if no volume has them.
func (v *View) isScaffold(p place, err error) bool {
	return err == syscall.ENOENT && v.leadsToMount(p.path)
}

func (v *View) leadsToMount(dir string) bool { return dir == "/" || len(v.mountsIn(dir)) > 0 }

// noVolume lies wherever nothing is mounted.
type noVolume struct{}

func (noVolume) open(p place, flags int, _ uint32) (descriptor.File, error) {
	if p.path == os.DevNull {
		return new(descriptor.NullFile), nil
	}
	if flags&syscall.O_CREAT != 0 {
		return nil, syscall.EROFS
	}
	return nil, syscall.ENOENT
}

func (noVolume) stat(p place) (inode.Stat, error) {
	if p.path == os.DevNull {
		return new(descriptor.NullFile).Stat()
	}
	return inode.Stat{}, syscall.ENOENT
}

func (noVolume) readlink(place) (string, error) { return "", syscall.ENOENT }

func scaffoldStat(p place) inode.Stat { return inode.Virtual(syscall.S_IFDIR|0o555, p.path) }
