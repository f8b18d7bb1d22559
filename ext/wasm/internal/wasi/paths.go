package wasi

import (
	"cmp"
	"strconv"
	"strings"
	"syscall"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/internal/host/inode"
)

// lookupFlags say how the last part of a path is treated.
type lookupFlags uint32

func (l lookupFlags) followsLink() bool { return l&1 != 0 }

// path returns the path of a name in a directory. As "/" is preopened, the name need not stay below that.
func (f *file) path(name string) filesys.Path {
	switch {
	case f.fd != root:
		return filesys.Path{Dir: f.fd, Name: name}
	case name == "":
		return filesys.At(name) // which does not exist
	}
	return filesys.At(rootName + name)
}

// path reads the path for an operation. That could tell whether Python's dropped files have been closed, so they are.
func (g *Guest) path(fd uint32, needed rights, at pointer, size uint32) (filesys.Path, error) {
	collector.BeforeObserving(g.Thread)
	dir, err := g.file(fd, needed)
	if err != nil {
		return filesys.Path{}, err
	}
	name, err := g.name(at, size)
	if err != nil {
		return filesys.Path{}, err
	}
	path := dir.path(name)
	return path, g.hideDescriptors(path)
}

// hideDescriptors fails for a path that goes through /dev/fd to one of Python's own files, however it spells that folder.
func (g *Guest) hideDescriptors(path filesys.Path) error {
	start := 0
	for part := range strings.SplitSeq(path.Name, "/") {
		if number, err := strconv.Atoi(part); err == nil && number > syscall.Stderr {
			parent := filesys.Path{Dir: path.Dir, Name: path.Name[:start] + "."}
			isHidden, err := query(g, func(h *host.Host) (bool, error) { return isDescriptorFolder(h, parent), nil })
			if isHidden {
				return syscall.ENOENT
			}
			if err = cmp.Or(err, g.Thread.Poll()); err != nil {
				return err
			}
		}
		start += len(part) + 1
	}
	return nil
}

func isDescriptorFolder(h *host.Host, path filesys.Path) bool {
	folder, folderErr := h.Files.Stat(filesys.At("/dev/fd"), true)
	st, err := h.Files.Stat(path, true)
	return folderErr == nil && err == nil && st.ID() == folder.ID()
}

// openFlags are the system's flags for the bits of an oflags.
var openFlags = []int{syscall.O_CREAT, syscall.O_DIRECTORY, syscall.O_EXCL, syscall.O_TRUNC}

func flagsToOpen(lookup lookupFlags, openBits uint32, own rights, fdBits uint32) (int, error) {
	flags, err := systemFlags(openFlags, openBits)
	if err != nil {
		return 0, err
	}
	if !lookup.followsLink() {
		flags |= syscall.O_NOFOLLOW
	}
	status, err := systemFlags(fdFlags, fdBits)
	return flags | status | own.accessMode(), err
}

func pathOpen(g *Guest, fd uint32, lookup lookupFlags, at pointer, size, openBits uint32, own, _ rights, fdBits uint32, result pointer) error {
	flags, err := flagsToOpen(lookup, openBits, own, fdBits)
	if err != nil {
		return err
	}
	needed := rightOpen
	if flags&syscall.O_CREAT != 0 {
		needed |= rightCreateFile
	}
	if flags&syscall.O_TRUNC != 0 {
		needed |= rightPathSetSize
	}
	dir, err := g.file(fd, 0)
	if err != nil {
		return err
	}
	path, err := g.path(fd, needed, at, size)
	if err != nil {
		return err
	}
	out, err := g.bytes(result, 4)
	if err != nil {
		return err
	}
	h, f := g.host(), &file{dropped: dir.droppedBelow, droppedBelow: dir.droppedBelow}
	err = collector.RetryIfShort(g.Thread, func() (err error) {
		f.fd, err = h.Files.Open(g.Thread.Sched, path, flags, 0o666)
		return err
	})
	if err != nil {
		return err
	}
	if f.opened = fileAt(h, f.fd); f.opened == nil {
		return syscall.EBADF // an interpreter that shares the table has closed it already
	}
	le.PutUint32(out, g.State.add(f))
	return nil
}

// onPath makes a change to the file at a path.
func (g *Guest) onPath(fd uint32, needed rights, at pointer, size uint32, op func(*filesys.View, filesys.Path) error) error {
	path, err := g.path(fd, needed, at, size)
	if err != nil {
		return err
	}
	return g.change(func(h *host.Host) error { return op(&h.Files, path) })
}

func pathCreateDirectory(g *Guest, fd uint32, at pointer, size uint32) error {
	return g.onPath(fd, rightCreateDirectory, at, size, func(v *filesys.View, path filesys.Path) error { return v.Mkdir(path, 0o777) })
}

func pathRemoveDirectory(g *Guest, fd uint32, at pointer, size uint32) error {
	return g.onPath(fd, rightRemoveDirectory, at, size, (*filesys.View).Rmdir)
}

func pathUnlinkFile(g *Guest, fd uint32, at pointer, size uint32) error {
	return g.onPath(fd, rightUnlink, at, size, (*filesys.View).Unlink)
}

func pathRename(g *Guest, fromFD uint32, fromAt pointer, fromSize, fd uint32, at pointer, size uint32) error {
	from, err := g.path(fromFD, rightRenameSource, fromAt, fromSize)
	if err != nil {
		return err
	}
	return g.onPath(fd, rightRenameTarget, at, size, func(v *filesys.View, to filesys.Path) error { return v.Rename(from, to) })
}

func pathLink(g *Guest, fromFD uint32, lookup lookupFlags, fromAt pointer, fromSize, fd uint32, at pointer, size uint32) error {
	from, err := g.path(fromFD, rightLinkSource, fromAt, fromSize)
	if err != nil {
		return err
	}
	return g.onPath(fd, rightLinkTarget, at, size, func(v *filesys.View, to filesys.Path) error {
		return v.Link(from, to, lookup.followsLink())
	})
}

func pathSymlink(g *Guest, targetAt pointer, targetSize, fd uint32, at pointer, size uint32) error {
	target, err := g.name(targetAt, targetSize)
	if err != nil {
		return err
	}
	return g.onPath(fd, rightSymlink, at, size, func(v *filesys.View, path filesys.Path) error { return v.Symlink(target, path) })
}

// pathReadlink cuts a target short if the buffer is too small, as readlink(2) does.
func pathReadlink(g *Guest, fd uint32, at pointer, size uint32, buffer pointer, bufferSize uint32, result pointer) error {
	path, err := g.path(fd, rightReadlink, at, size)
	if err != nil {
		return err
	}
	out, err := g.bytes(buffer, bufferSize)
	if err != nil {
		return err
	}
	target, err := query(g, func(h *host.Host) (string, error) { return h.Files.Readlink(path) })
	if err != nil {
		return err
	}
	return g.put32(result, uint32(copy(out, target)))
}

func statOf(path filesys.Path, lookup lookupFlags) func(*host.Host) (inode.Stat, error) {
	return func(h *host.Host) (inode.Stat, error) { return h.Files.Stat(path, lookup.followsLink()) }
}

func pathFilestatGet(g *Guest, fd uint32, lookup lookupFlags, at pointer, size uint32, result pointer) error {
	path, err := g.path(fd, rightPathStat, at, size)
	if err != nil {
		return err
	}
	return g.putStat(result, statOf(path, lookup))
}

func pathFilestatSetTimes(g *Guest, fd uint32, lookup lookupFlags, at pointer, size uint32, atime, mtime uint64, bits uint32) error {
	path, err := g.path(fd, rightPathSetTimes, at, size)
	if err != nil {
		return err
	}
	times, err := g.newTimes(atime, mtime, bits, statOf(path, lookup))
	if err != nil {
		return err
	}
	return g.change(func(h *host.Host) error { return h.Files.Utimes(path, times, lookup.followsLink()) })
}
