package memfs

import (
	"maps"
	"slices"
	"strings"
	"syscall"

	"github.com/subpy/subpy/internal/host/inode"
)

type directory struct {
	entries map[string]*Node
	peak    int // of len(entries), which is what the map has memory for
	subdirs int
	parent  *Node // nil for the top
	name    string
}

// child returns an entry of n, which may be ".". It is nil if the name is free to be used.
func (n *Node) child(name string) (*Node, error) {
	switch {
	case n.dir == nil:
		return nil, syscall.ENOTDIR
	case name == ".":
		return n, nil
	case n.names == 0:
		return nil, syscall.ENOENT
	case len(name) > maxName:
		return nil, syscall.ENAMETOOLONG
	}
	return n.dir.entries[name], nil
}

// attach gives child a name in n. The caller has seen to the quota.
func (n *Node) attach(name string, child *Node) {
	d := n.dir
	if d.entries == nil {
		d.entries = map[string]*Node{}
	}
	name = strings.Clone(name) // or it would keep the whole path that it was cut from
	d.entries[name] = child
	d.peak = max(d.peak, len(d.entries))
	if child.names++; child.dir != nil {
		child.dir.parent, child.dir.name = n, name
		d.subdirs++
	}
	n.touch()
	child.ctime = n.ctime
}

// detach undoes attach.
func (n *Node) detach(name string) *Node {
	d := n.dir
	child := d.entries[name]
	if delete(d.entries, name); len(d.entries) <= d.peak/4 { // a map never shrinks
		d.entries, d.peak = maps.Collect(maps.All(d.entries)), len(d.entries)
	}
	if child.names--; child.dir != nil {
		d.subdirs--
	}
	n.touch()
	child.ctime = n.ctime
	return child
}

// create makes a node under a name that is free. The target is that of a link.
func (n *Node) create(name string, mode uint32, target string) (*Node, error) {
	if err := n.tree.charge(nameCost + int64(len(target))); err != nil {
		return nil, err
	}
	child := n.tree.newNode(mode)
	child.target = strings.Clone(target)
	n.attach(name, child)
	return child, nil
}

// remove drops an entry that has none of its own.
func (n *Node) remove(name string) {
	child := n.detach(name)
	if child.names > 0 {
		n.tree.used -= child.cost()
		return
	}
	if child.dir != nil {
		n.opens++
	}
	child.opens++
	child.release()
}

// holds reports whether inner is n or lies below it.
func (n *Node) holds(inner *Node) bool {
	if n.dir == nil {
		return false
	}
	for inner != nil && inner != n {
		inner = inner.dir.parent
	}
	return inner == n
}

// list is sorted, so that a script does the same on every run.
func (n *Node) list() []inode.DirEntry {
	entries := make([]inode.DirEntry, 0, len(n.dir.entries))
	for name, child := range n.dir.entries {
		entries = append(entries, inode.DirEntry{Name: name, Type: child.kind(), Inode: child.number})
	}
	slices.SortFunc(entries, func(a, b inode.DirEntry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}

// IsRoot reports whether n is the top directory.
func (n *Node) IsRoot() bool { return n == n.tree.root }

// Parent returns the directory that holds a directory, or that did. It is nil for the top.
func (n *Node) Parent() (*Node, error) {
	n.tree.mu.Lock()
	defer n.tree.mu.Unlock()
	if n.dir.parent == nil && !n.IsRoot() {
		return nil, syscall.ENOENT
	}
	return n.dir.parent, nil
}

// Path returns the way from the top to a directory, which is empty for the top itself.
func (n *Node) Path() (string, error) {
	n.tree.mu.Lock()
	defer n.tree.mu.Unlock()
	if n.names == 0 {
		return "", syscall.ENOENT
	}
	var names []string
	for length := 0; n.dir.parent != nil; n = n.dir.parent {
		if length += len(n.dir.name) + 1; length >= maxPath {
			return "", syscall.ENAMETOOLONG
		}
		names = append(names, n.dir.name)
	}
	slices.Reverse(names)
	return strings.Join(names, "/"), nil
}
