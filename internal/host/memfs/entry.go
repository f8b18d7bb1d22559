package memfs

import (
	"cmp"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/inode"
)

// An Entry is a name in a directory, which need not be in use. The name has no slash, and may be "." but not "..".
type Entry struct {
	Dir  *Node
	Name string
}

// look returns nil if the name is free.
func (e Entry) look() (*Node, error) {
	if err := e.Dir.permit(unix.X_OK); err != nil {
		return nil, err
	}
	return e.Dir.child(e.Name)
}

func (e Entry) find() (*Node, error) {
	n, err := e.look()
	if n == nil && err == nil {
		err = syscall.ENOENT
	}
	return n, err
}

// checkFree says why nothing can be made under the name, if that is so.
func (e Entry) checkFree() error {
	switch n, err := e.look(); {
	case err != nil:
		return err
	case n != nil:
		return syscall.EEXIST
	}
	return e.Dir.permit(unix.W_OK)
}

// checkRemovable says why n, which has the name, cannot lose it to a call that expects a directory or anything else.
func (e Entry) checkRemovable(n *Node, expectsDir bool) error {
	switch err := e.Dir.permit(unix.W_OK); {
	case err != nil:
		return err
	case expectsDir && n.dir == nil:
		return syscall.ENOTDIR
	case !expectsDir && n.dir != nil:
		return syscall.EISDIR
	}
	return nil
}

func checkEmpty(n *Node) error {
	if n.dir != nil && len(n.dir.entries) > 0 {
		return syscall.ENOTEMPTY
	}
	return nil
}

// with calls f with the node that has the name, and with the tree locked.
func (e Entry) with(f func(*Node) error) error {
	e.Dir.tree.mu.Lock()
	defer e.Dir.tree.mu.Unlock()
	n, err := e.find()
	if err != nil {
		return err
	}
	return f(n)
}

// Follow returns a directory, or the target of a link. Anything else gives ENOTDIR.
func (e Entry) Follow() (dir *Node, target string, err error) {
	err = e.with(func(n *Node) error {
		if n.dir != nil {
			dir = n
		} else if target = n.target; target == "" {
			return syscall.ENOTDIR
		}
		return nil
	})
	return dir, target, err
}

// Stat is lstat(2).
func (e Entry) Stat() (st inode.Stat, err error) {
	err = e.with(func(n *Node) error {
		st = n.stat()
		return nil
	})
	return st, err
}

// Readlink is readlink(2).
func (e Entry) Readlink() (string, error) {
	dir, target, err := e.Follow()
	if dir != nil || err == syscall.ENOTDIR {
		err = syscall.EINVAL
	}
	return target, err
}

// Access is access(2).
func (e Entry) Access(mode uint32) error {
	if mode&^7 != 0 {
		return syscall.EINVAL
	}
	return e.with(func(n *Node) error { return n.permit(mode) })
}

// Chmod sets the permission bits.
func (e Entry) Chmod(mode uint32) error { return e.with(func(n *Node) error { return n.chmod(mode) }) }

// SetTimes sets the times of access and modification, or makes them the present if times is nil.
func (e Entry) SetTimes(times []unix.Timespec) error {
	return e.with(func(n *Node) error {
		n.setTimes(times)
		return nil
	})
}

// Mkdir is mkdir(2).
func (e Entry) Mkdir(perm uint32) error { return e.create(syscall.S_IFDIR|perm&0o1777, "") }

// Symlink is symlink(2).
func (e Entry) Symlink(target string) error {
	switch {
	case target == "":
		return syscall.ENOENT
	case len(target) >= maxPath:
		return syscall.ENAMETOOLONG
	}
	return e.create(syscall.S_IFLNK|0o777, target)
}

func (e Entry) create(mode uint32, target string) error {
	e.Dir.tree.mu.Lock()
	defer e.Dir.tree.mu.Unlock()
	err := e.checkFree()
	if err == nil {
		_, err = e.Dir.create(e.Name, mode, target)
	}
	return err
}

// Link is link(2), within one tree.
func (e Entry) Link(to Entry) error {
	return e.with(func(n *Node) error {
		if err := to.checkFree(); err != nil {
			return err
		}
		if n.dir != nil {
			return syscall.EPERM
		}
		if err := n.tree.charge(n.cost()); err != nil {
			return err
		}
		to.Dir.attach(to.Name, n)
		return nil
	})
}

// Unlink is unlink(2).
func (e Entry) Unlink() error { return e.remove(false, syscall.EISDIR) }

// Rmdir is rmdir(2).
func (e Entry) Rmdir() error { return e.remove(true, syscall.EINVAL) }

func (e Entry) remove(expectsDir bool, forDot error) error {
	return e.with(func(n *Node) error {
		if e.Name == "." {
			return forDot
		}
		err := cmp.Or(e.checkRemovable(n, expectsDir), checkEmpty(n))
		if err == nil {
			e.Dir.remove(e.Name)
		}
		return err
	})
}

// Rename is rename(2), within one tree. It needs no room.
func (e Entry) Rename(to Entry) error {
	e.Dir.tree.mu.Lock()
	defer e.Dir.tree.mu.Unlock()
	if err := cmp.Or(e.Dir.permit(unix.X_OK), to.Dir.permit(unix.X_OK)); err != nil {
		return err
	}
	if e.Name == "." || to.Name == "." {
		return syscall.EBUSY
	}
	moved, err := e.find()
	if err != nil {
		return err
	}
	replaced, err := to.look()
	if err != nil || replaced == moved {
		return err
	}
	if err := e.checkMove(moved, to, replaced); err != nil {
		return err
	}
	if replaced != nil {
		to.Dir.remove(to.Name)
	}
	to.Dir.attach(to.Name, e.Dir.detach(e.Name))
	return nil
}

// checkMove makes its checks in the kernel's order. What is replaced may be nil.
func (e Entry) checkMove(moved *Node, to Entry, replaced *Node) error {
	isDir := moved.dir != nil
	switch {
	case moved.holds(to.Dir):
		return syscall.EINVAL
	case replaced != nil && replaced.holds(e.Dir):
		return syscall.ENOTEMPTY
	}
	err := cmp.Or(e.Dir.permit(unix.W_OK), to.Dir.permit(unix.W_OK))
	if replaced != nil {
		err = cmp.Or(err, to.checkRemovable(replaced, isDir))
	}
	if isDir && e.Dir != to.Dir {
		err = cmp.Or(err, moved.permit(unix.W_OK)) // its ".." changes
	}
	if replaced != nil {
		err = cmp.Or(err, checkEmpty(replaced))
	}
	return err
}
