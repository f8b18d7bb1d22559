// Package memfs is a file system in memory, with a quota. It answers as Linux's tmpfs does, error for error.
//
// As with the kernel's calls that take a directory, an operation names one [Entry] and follows no link: tracing
// paths is the caller's job. A [Tree] is also an fs.FS. Any goroutine may call any method.
package memfs

import (
	"math/rand/v2"
	"os"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/inode"
)

const (
	// nameCost is what a name counts besides the size of its file: about the memory of a node and its entry.
	nameCost = 512

	maxName = 255
	maxPath = 4096
	// maxSize bounds a file, and so its table of chunks, even under a quota that no machine could fill.
	maxSize = 1 << 40
)

// A Tree is a file system. Its files belong to the process's user, whom permissions bind unless that is root.
type Tree struct {
	quota    int64
	device   uint64
	uid, gid uint32
	root     *Node

	mu        sync.Mutex // for what follows, and for every node and open file
	used      int64
	lastInode uint64
	lastTime  time.Time
	lockCount int
}

// New returns an empty tree whose files may count quota bytes.
func New(quota int64) *Tree {
	const devices = 1 << 46 // chosen at random, so that os.path.samefile tells two trees apart
	t := &Tree{
		quota: max(quota, 0), device: inode.VirtualDevice + devices + rand.Uint64N(devices),
		uid: uint32(os.Geteuid()), gid: uint32(os.Getegid()),
	}
	t.root = t.newNode(syscall.S_IFDIR | 0o755)
	t.root.names = 1
	return t
}

// Root returns the top directory.
func (t *Tree) Root() *Node { return t.root }

// Used returns how much of the quota is taken.
func (t *Tree) Used() int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.used
}

func (t *Tree) room() int64 { return t.quota - t.used }

func (t *Tree) charge(bytes int64) error {
	if bytes > t.room() {
		return descriptor.ErrQuota
	}
	t.used += bytes
	return nil
}

// now never gives the same time twice, so that a cache which goes by times sees every change.
func (t *Tree) now() time.Time {
	now := time.Now().Round(0)
	if !now.After(t.lastTime) {
		now = t.lastTime.Add(time.Nanosecond)
	}
	t.lastTime = now
	return now
}

// A Node is a file, a directory or a symbolic link.
//
// It counts nameCost and its whole size once for each of its names, or just once while it is open and has none.
// So neither holes nor hard links make the files of a tree add up to more than the quota.
type Node struct {
	tree                *Tree
	number              uint64
	mode                uint32
	names, opens        int
	atime, mtime, ctime time.Time
	locks               []lock

	data   contents   // of a file
	target string     // of a link
	dir    *directory // nil for the others
}

func (t *Tree) newNode(mode uint32) *Node {
	t.lastInode++
	now := t.now()
	n := &Node{tree: t, number: t.lastInode, mode: mode, atime: now, mtime: now, ctime: now}
	if n.kind() == syscall.S_IFDIR {
		n.dir = new(directory)
	}
	return n
}

func (n *Node) kind() uint32 { return n.mode & syscall.S_IFMT }
func (n *Node) isLink() bool { return n.kind() == syscall.S_IFLNK }
func (n *Node) size() int64  { return n.data.size + int64(len(n.target)) }
func (n *Node) cost() int64  { return nameCost + n.size() }

// copies returns how many times the node counts.
func (n *Node) copies() int64 { return int64(max(n.names, 1)) }

// largestSize returns the size up to which the quota lets a file grow.
func (n *Node) largestSize() int64 { return n.data.size + n.tree.room()/n.copies() }

func (n *Node) resize(size int64) error {
	switch {
	case size > n.largestSize():
		return descriptor.ErrQuota
	case size > maxSize:
		return syscall.EFBIG
	}
	n.tree.used += (size - n.data.size) * n.copies()
	n.data.resize(size)
	n.touch()
	return nil
}

func (n *Node) touch() {
	n.mtime = n.tree.now()
	n.ctime = n.mtime
}

// release undoes one opening. A node with neither a name nor an opening gives its room back.
// A removed directory has held its parent until then, for "..".
func (n *Node) release() {
	for n != nil {
		if n.opens--; n.opens > 0 || n.names > 0 {
			return
		}
		n.tree.used -= n.cost()
		n.data = contents{}
		if n.dir == nil {
			return
		}
		n, n.dir.parent = n.dir.parent, nil
	}
}

// permit checks the R_OK, W_OK and X_OK bits of access.
func (n *Node) permit(access uint32) error {
	granted := n.mode >> 6 & 7
	if n.tree.uid == 0 {
		if granted = unix.R_OK | unix.W_OK; n.dir != nil || n.mode&0o111 != 0 {
			granted |= unix.X_OK
		}
	}
	if access&^granted != 0 {
		return syscall.EACCES
	}
	return nil
}

func (n *Node) stat() inode.Stat {
	st := inode.Stat{
		Mode: n.mode, UID: n.tree.uid, GID: n.tree.gid, Dev: n.tree.device, Ino: n.number, Links: uint64(n.names),
		Size: n.size(), BlockSize: 4096, Blocks: (n.data.size + 511) / 512, Atime: n.atime, Mtime: n.mtime, Ctime: n.ctime,
	}
	if n.dir != nil {
		const entrySize = 20 // as tmpfs pretends
		st.Links, st.Size = uint64(n.names*(2+n.dir.subdirs)), int64(2+len(n.dir.entries))*entrySize
	}
	return st
}

func (n *Node) chmod(mode uint32) error {
	if n.isLink() {
		return syscall.EOPNOTSUPP
	}
	n.mode, n.ctime = n.kind()|mode&0o777, n.tree.now()
	return nil
}

// setTimes sets the times of access and modification, or makes them the present if times is nil.
func (n *Node) setTimes(times []unix.Timespec) {
	n.touch()
	if n.atime = n.mtime; times != nil {
		n.atime, n.mtime = time.Unix(times[0].Unix()), time.Unix(times[1].Unix())
	}
}
