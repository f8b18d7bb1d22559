package memfs

import (
	"io/fs"
	"path"
	"strings"
	"syscall"

	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/inode"
)

// This file is the tree as the embedding program sees it. Permissions do not bind that.

// trace returns the entry at the end of a path, and its node or nil. If asked, it makes the directories on the way.
// No link in a tree is absolute or has "..".
func (t *Tree) trace(name string, followsLast, makesDirs bool) (Entry, *Node, error) {
	const maxLinks = 40
	switch {
	case !fs.ValidPath(strings.ToValidUTF8(name, "?")) || strings.Contains(name, "\x00"): // a script may choose any bytes
		return Entry{}, nil, fs.ErrInvalid
	case len(name) >= maxPath: // which also bounds the depth of fs.WalkDir
		return Entry{}, nil, syscall.ENAMETOOLONG
	}
	for dir, links := t.root, 0; ; {
		first, rest, hasMore := strings.Cut(name, "/")
		if first == "" {
			first = "."
		}
		n, err := dir.child(first)
		if n == nil && err == nil && hasMore {
			if err = syscall.ENOENT; makesDirs && first != ".." {
				n, err = dir.create(first, syscall.S_IFDIR|0o755, "")
			}
		}
		switch {
		case err != nil:
			return Entry{}, nil, err
		case n != nil && n.isLink() && (hasMore || followsLast):
			if links++; links > maxLinks {
				return Entry{}, nil, syscall.ELOOP
			}
			name = n.target + name[len(first):]
		case hasMore:
			dir, name = n, rest
		default:
			return Entry{dir, first}, n, nil
		}
	}
}

// visit calls f with the node at a path, and with the tree locked.
func visit[T any](t *Tree, op, name string, followsLast bool, f func(*Node) (T, error)) (result T, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, n, err := t.trace(name, followsLast, false)
	if n != nil {
		result, err = f(n)
	} else if err == nil {
		err = syscall.ENOENT
	}
	return result, pathError(op, name, err)
}

func pathError(op, name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}

// Open implements [fs.FS].
func (t *Tree) Open(name string) (fs.File, error) {
	return visit(t, "open", name, true, func(n *Node) (fs.File, error) {
		return &reader{file: n.open(syscall.O_RDONLY, false), name: name}, nil
	})
}

// ReadFile implements [fs.ReadFileFS].
func (t *Tree) ReadFile(name string) ([]byte, error) {
	return visit(t, "read", name, true, func(n *Node) ([]byte, error) {
		if n.dir != nil {
			return nil, syscall.EISDIR
		}
		data := make([]byte, n.data.size)
		n.data.readAt(data, 0)
		return data, nil
	})
}

// Lstat implements [fs.ReadLinkFS].
func (t *Tree) Lstat(name string) (fs.FileInfo, error) {
	return visit(t, "lstat", name, false, func(n *Node) (fs.FileInfo, error) { return inode.Info(path.Base(name), n.stat()), nil })
}

// ReadLink implements [fs.ReadLinkFS].
func (t *Tree) ReadLink(name string) (string, error) {
	return visit(t, "readlink", name, false, func(n *Node) (string, error) {
		if !n.isLink() {
			return "", fs.ErrInvalid
		}
		return n.target, nil
	})
}

// WriteFile makes or replaces a file in one step, and makes the directories above it. If there is no room, the file stays as it was.
func (t *Tree) WriteFile(name string, data []byte) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return pathError("write", name, t.writeFile(name, data))
}

func (t *Tree) writeFile(name string, data []byte) error {
	e, n, err := t.trace(name, true, true)
	switch {
	case err != nil:
	case n != nil && n.dir != nil:
		err = syscall.EISDIR
	case n == nil && nameCost+int64(len(data)) > t.room():
		err = descriptor.ErrQuota
	case n == nil:
		n, err = e.Dir.create(e.Name, syscall.S_IFREG|0o644, "")
	}
	if err == nil {
		err = n.resize(int64(len(data)))
	}
	if err == nil {
		n.data.writeAt(data, 0)
	}
	return err
}

// RemoveAll removes what is at a path and all below it. The top directory is only emptied. A path that does not exist is no error.
func (t *Tree) RemoveAll(name string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	e, n, err := t.trace(name, false, false)
	if err == syscall.ENOENT {
		return nil
	} else if n == nil {
		return pathError("remove", name, err)
	}
	doomed := []Entry{e} // each after its directory
	for i := 0; i < len(doomed); i++ {
		if n, _ := doomed[i].Dir.child(doomed[i].Name); n.dir != nil {
			for name := range n.dir.entries {
				doomed = append(doomed, Entry{n, name})
			}
		}
	}
	for i := len(doomed) - 1; i >= 0 && doomed[i].Name != "."; i-- {
		doomed[i].Dir.remove(doomed[i].Name)
	}
	return nil
}
