package wasi

import (
	"slices"
	"syscall"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/internal/host/inode"
)

// A file is what one of the guest's descriptors refers to.
type file struct {
	// fd is the interpreter's descriptor, or root.
	fd int
	// opened is nil unless the guest opened the file. Python can close any descriptor, and this tells if fd is now another's.
	opened descriptor.File `walk:"shared" copy:"more"`
	// dropped are the rights that the guest has given up, and droppedBelow those of what it opens from here.
	dropped, droppedBelow rights
	// listing is the directory as it was when the guest began to read it.
	listing []inode.DirEntry
}

// root stands for the preopened directory "/", which takes no descriptor.
const root = -1

func (f *file) relinkMore(c *object.Copier) {
	if f.opened != nil {
		c.Refuse("a file that a WebAssembly module has open")
	}
}

// isStream reports whether f is a standard stream, which the guest only borrows.
func (f *file) isStream() bool { return f.opened == nil && f.fd != root }

// isLost reports whether Python has closed a file of the guest's.
func (f *file) isLost(h *host.Host) bool {
	return f.opened != nil && fileAt(h, f.fd) != f.opened
}

// fileAt returns the file of one of the interpreter's descriptors, or nil. It is fit only to compare.
func fileAt(h *host.Host, fd int) descriptor.File {
	f, _ := descriptor.With(h.Descriptors, fd, func(f descriptor.File) (descriptor.File, error) { return f, nil })
	return f
}

func (f *file) close(h *host.Host) error {
	if f.opened == nil || f.isLost(h) {
		return nil
	}
	return h.Descriptors.Close(f.fd)
}

// slot returns the table's entry for a descriptor that is open.
func (s *State) slot(fd uint32) (*file, error) {
	if !s.isStarted {
		s.files, s.isStarted = []*file{{fd: syscall.Stdin}, {fd: syscall.Stdout}, {fd: syscall.Stderr}, {fd: root}}, true
	}
	if int(fd) >= len(s.files) || s.files[fd] == nil {
		return nil, syscall.EBADF
	}
	return s.files[fd], nil
}

// add gives f the lowest free number.
func (s *State) add(f *file) uint32 {
	fd := slices.Index(s.files, nil)
	if fd < 0 {
		fd, s.files = len(s.files), append(s.files, nil)
	}
	s.files[fd] = f
	return uint32(fd)
}

func (g *Guest) host() *host.Host { return g.Thread.Interp.Host }

// file returns the file of a descriptor that still has the needed rights.
func (g *Guest) file(fd uint32, needed rights) (*file, error) {
	f, err := g.State.slot(fd)
	switch {
	case err != nil:
		return nil, err
	case f.isLost(g.host()):
		return nil, syscall.EBADF
	case f.dropped&needed != 0:
		return nil, errNotCapable
	}
	return f, nil
}

// blocking runs op without the turn.
func (g *Guest) blocking(op func(*host.Host) error) error {
	return collector.RetryIfShort(g.Thread, func() (err error) {
		g.Thread.Sched.Blocking(func() { err = op(g.host()) })
		return err
	})
}

// onFile is blocking for an operation on the interpreter's descriptor behind fd.
func (g *Guest) onFile(fd uint32, needed rights, op func(tb *descriptor.Table, fd int) error) error {
	f, err := g.file(fd, needed)
	if err != nil {
		return err
	}
	return g.blocking(func(h *host.Host) error { return op(h.Descriptors, f.fd) })
}

// query runs an operation that may reach a mount. A stop can leave op behind, so it must not touch the guest's memory.
func query[T any](g *Guest, op func(*host.Host) (T, error)) (result T, err error) {
	h := g.host()
	err = collector.RetryIfShort(g.Thread, func() (err error) {
		result, err = filesys.Await(&h.Files, g.Thread.Sched, func() (T, error) { return op(h) })
		return err
	})
	return result, err
}

// change is query for an operation that has no result.
func (g *Guest) change(op func(*host.Host) error) error {
	_, err := query(g, func(h *host.Host) (struct{}, error) { return struct{}{}, op(h) })
	return err
}

func fdClose(g *Guest, fd uint32) error {
	f, err := g.State.slot(fd)
	if err != nil {
		return err
	}
	g.State.files[fd] = nil
	return g.blocking(f.close)
}

func fdRenumber(g *Guest, fd, to uint32) error {
	f, err := g.file(fd, 0)
	if err != nil || fd == to {
		return err
	}
	replaced, err := g.State.slot(to)
	if err != nil {
		return err
	}
	g.State.files[fd], g.State.files[to] = nil, f
	_ = g.blocking(replaced.close) // as with dup2, an error from closing is not reported
	return nil
}

const rootName = "/"

func (g *Guest) checkPreopened(fd uint32) error {
	if f, err := g.file(fd, 0); err != nil || f.fd != root {
		return syscall.EBADF
	}
	return nil
}

func fdPrestatGet(g *Guest, fd uint32, result pointer) error {
	if err := g.checkPreopened(fd); err != nil {
		return err
	}
	const directoryTag = 0
	return g.put(result, le.AppendUint32([]byte{directoryTag, 0, 0, 0}, uint32(len(rootName))))
}

func fdPrestatDirName(g *Guest, fd uint32, name pointer, size uint32) error {
	if err := g.checkPreopened(fd); err != nil {
		return err
	}
	if int(size) < len(rootName) {
		return syscall.ENAMETOOLONG
	}
	return g.put(name, []byte(rootName))
}
