package filesys

import (
	"os"
	"path"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/oscall"
)

// maxSteps bounds the work on one path, which links and ".." can multiply. No path without them reaches it.
const maxSteps = 2 * maxPath

// A cursor opens the directories of a Root one level at a time, and follows no link. It goes up by starting
// again, because the kernel's ".." leads out of the Root from a directory that has just been moved.
type cursor struct {
	root  *os.Root
	base  *diskDir // where names count from; nil for the top of root
	steps *int

	top   *os.File
	at    string // the name of fd; empty if there is none
	fd    int
	owned bool // fd is neither top nor base
}

// reach makes fd the directory of a clean, relative name.
func (c *cursor) reach(name string) error {
	rest, ok := below(c.at, name)
	if c.at == "." {
		rest = name
	} else if c.at == "" || !ok {
		if err := c.rewind(); err != nil {
			return err
		}
		rest = name
	}
	for part, rest := cutName(rest); part != ""; part, rest = cutName(rest) {
		if err := c.descend(part); err != nil {
			return err
		}
	}
	return nil
}

func (c *cursor) rewind() (err error) {
	if c.base != nil {
		c.moveTo(c.base.FD, ".", false)
		return nil
	}
	if c.top == nil {
		if c.top, err = c.root.OpenFile(".", searchOnly|syscall.O_NONBLOCK, 0); err != nil {
			return oscall.Errno(err)
		}
	}
	c.moveTo(int(c.top.Fd()), ".", false)
	return nil
}

// descend moves to an entry of fd. A link gives ENOTDIR.
func (c *cursor) descend(name string) error {
	if *c.steps++; *c.steps > maxSteps {
		return syscall.ENAMETOOLONG
	}
	fd, err := openAt(c.fd, name, searchOnly|syscall.O_NOFOLLOW, 0)
	if err == syscall.ELOOP {
		return syscall.ENOTDIR
	}
	if err == nil {
		c.moveTo(fd, path.Join(c.at, name), true)
	}
	return err
}

func (c *cursor) moveTo(fd int, at string, owned bool) {
	if c.owned {
		_ = unix.Close(c.fd) // nothing was written
	}
	c.fd, c.at, c.owned = fd, at, owned
}

func (c *cursor) close() {
	if c.moveTo(-1, "", false); c.top != nil {
		_ = c.top.Close() // nothing was written
	}
}
