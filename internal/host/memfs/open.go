package memfs

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// Open is open(2) with O_NOFOLLOW. Unless the file is mutable, its mode, times and locks cannot be changed through it.
func (e Entry) Open(flags int, perm uint32, isMutable bool) (*File, error) {
	if flags&pathOnly != 0 {
		flags &= pathOnly | unix.O_DIRECTORY
	}
	if flags&unix.O_CREAT != 0 && flags&unix.O_DIRECTORY != 0 ||
		flags&nameless != 0 && (flags&unix.O_DIRECTORY == 0 || flags&unix.O_ACCMODE == unix.O_RDONLY) {
		return nil, syscall.EINVAL
	}
	e.Dir.tree.mu.Lock()
	defer e.Dir.tree.mu.Unlock()
	mode := syscall.S_IFREG | perm&0o777
	n, err := e.look()
	switch {
	case err != nil:
	case n == nil && flags&unix.O_CREAT == 0:
		err = syscall.ENOENT
	case n == nil:
		if err = e.Dir.permit(unix.W_OK); err == nil {
			n, err = e.Dir.create(e.Name, mode, "")
		}
	case flags&nameless != 0:
		n, err = n.createNameless(mode)
	default:
		err = n.prepare(flags)
	}
	if err != nil {
		return nil, err
	}
	return n.open(flags, isMutable), nil
}

// Reopen opens the file afresh, even if it has no name.
func (f *File) Reopen(flags int) (*File, error) {
	f.tree.mu.Lock()
	defer f.tree.mu.Unlock()
	if !f.isMutable && accessFor(flags)&unix.W_OK != 0 {
		return nil, syscall.EROFS
	}
	if err := f.node.prepare(flags); err != nil {
		return nil, err
	}
	return f.node.open(flags, f.isMutable), nil
}

func (n *Node) createNameless(mode uint32) (*Node, error) {
	if n.dir == nil {
		return nil, syscall.ENOTDIR
	}
	err := n.permit(unix.W_OK | unix.X_OK)
	if err == nil {
		err = n.tree.charge(nameCost)
	}
	if err != nil {
		return nil, err
	}
	return n.tree.newNode(mode), nil
}

// prepare checks that a node which exists can be opened, and empties it if asked.
func (n *Node) prepare(flags int) error {
	access := accessFor(flags)
	switch {
	case flags&unix.O_CREAT != 0 && flags&unix.O_EXCL != 0:
		return syscall.EEXIST
	case flags&unix.O_DIRECTORY != 0 && n.dir == nil:
		return syscall.ENOTDIR
	case flags&pathOnly != 0:
		return nil
	case n.isLink():
		return syscall.ELOOP
	case n.dir != nil && (access&unix.W_OK != 0 || flags&unix.O_CREAT != 0):
		return syscall.EISDIR
	}
	if err := n.permit(access); err != nil || flags&unix.O_TRUNC == 0 {
		return err
	}
	return n.resize(0)
}

// accessFor returns the permissions that opening with flags needs.
func accessFor(flags int) (access uint32) {
	if flags&unix.O_ACCMODE != unix.O_WRONLY {
		access |= unix.R_OK
	}
	if flags&unix.O_ACCMODE != unix.O_RDONLY || flags&unix.O_TRUNC != 0 {
		access |= unix.W_OK
	}
	return access
}

func (n *Node) open(flags int, isMutable bool) *File {
	const kept = unix.O_ACCMODE | unix.O_APPEND | unix.O_SYNC | unix.O_DIRECTORY | pathOnly
	n.opens++
	f := &File{tree: n.tree, node: n, flags: flags & kept, isMutable: isMutable}
	f.Nonblocking.Store(flags&unix.O_NONBLOCK != 0)
	return f
}
