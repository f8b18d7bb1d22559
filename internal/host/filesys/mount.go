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

	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/inode"
)

// A Mount shows a tree at a path. Exactly one of FS and Root must be set.
// Neither ".." nor a symbolic link leads from a mount to what lies around the tree.
type Mount struct {
	// At is an absolute path. The folders above it need not exist.
	At string
	// FS is a read-only tree.
	FS fs.FS
	// Root is a real directory. It stays its owner's to close, after the interpreter.
	Root *os.Root
	// Writable lets scripts change what is under Root.
	Writable bool
	// Prompt promises that FS waits for nothing but memory or a disk, which makes its calls cheaper.
	Prompt bool
	// TreeID, if set, promises that the tree never changes or stalls, and names it. Interpreters that
	// mount one TreeID at one path share what import has learnt about it.
	TreeID string
}

type mount struct {
	at     string
	volume volume
	treeID string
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
	if rooted, ok := m.volume.(*rootVolume); ok {
		return rooted.root
	}
	return nil
}

func (v *View) canStall() bool {
	return slices.ContainsFunc(v.mounts, func(m mount) bool {
		fsys, ok := m.volume.(*fsVolume)
		return ok && fsys.canStall
	})
}

// A volume is a tree of files that can be read. Only real directories can be changed: see [place.writable].
type volume interface {
	open(p place, flags int, perm uint32) (descriptor.File, error)
	stat(p place) (inode.Stat, error)
	readlink(p place) (string, error)
}

func newMounts(config []Mount, fds *descriptor.Table) ([]mount, error) {
	mounts := make([]mount, 0, len(config))
	for i, m := range config {
		at := path.Clean(m.At)
		var err error
		switch {
		case !path.IsAbs(at):
			err = errors.New("the path is not absolute")
		case (m.FS == nil) == (m.Root == nil):
			err = errors.New("exactly one of FS and Root must be set")
		case m.Writable && m.Root == nil:
			err = errors.New("an fs.FS cannot be writable")
		case m.Writable && m.TreeID != "":
			err = errors.New("a writable tree cannot have a TreeID")
		case slices.ContainsFunc(mounts, func(other mount) bool { return other.at == at }):
			err = errors.New("the path is mounted twice")
		case m.Root != nil:
			mounts = append(mounts, mount{at, &rootVolume{root: m.Root, writable: m.Writable}, m.TreeID})
		default:
			fsys := &fsVolume{fsys: m.FS, device: inode.VirtualDevice + uint64(i) + 1, maxFiles: fds.MaxFiles()}
			fsys.canStall = !m.Prompt && m.TreeID == "" && !isPrompt(m.FS)
			mounts = append(mounts, mount{at, fsys, m.TreeID})
		}
		if err != nil {
			return nil, fmt.Errorf("mount at %q: %w", m.At, err)
		}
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
