// Package filesys is an interpreter's tree of files: its mounts, its working directory and umask, and
// every call that takes a path.
package filesys

import (
	"path"
	"sync"
	"syscall"

	"github.com/subpy/subpy/internal/host/descriptor"
)

const defaultUmask = 0o022

// Config says what a [View] shows.
type Config struct {
	// Mounts hide whatever lies beneath them.
	Mounts []Mount
	// RealFS shows the machine's whole file system wherever there is no mount.
	RealFS bool
	// Dir is the first working directory: by default the process's with RealFS, and otherwise "/".
	Dir string
	// OwnsUmask ties the view's umask to the process's.
	OwnsUmask bool
}

// A View is the tree of files that one interpreter sees.
type View struct {
	fds       *descriptor.Table
	mounts    []mount // longest path first
	realFS    bool
	ownsUmask bool

	mu    sync.Mutex
	cwd   string // absolute and clean
	umask uint32
}

// New returns a view that opens files into fds.
func New(c Config, fds *descriptor.Table) (View, error) {
	mounts, err := newMounts(c.Mounts)
	if err != nil {
		return View{}, err
	}
	cwd := "/"
	if c.RealFS {
		// A process may start in a directory that is gone; absolute paths still work there.
		if dir, err := syscall.Getwd(); err == nil {
			cwd = dir
		}
	}
	if c.Dir != "" {
		cwd = path.Clean(join(cwd, c.Dir))
	}
	umask := defaultUmask
	if c.OwnsUmask {
		umask = syscall.Umask(defaultUmask) // setting it is the only way to read it
		syscall.Umask(umask)
	}
	return View{fds: fds, mounts: mounts, realFS: c.RealFS, ownsUmask: c.OwnsUmask, cwd: cwd, umask: uint32(umask)}, nil
}

// Child returns a view of the same files, with a copy of the working directory and umask.
func (v *View) Child() View {
	v.mu.Lock()
	defer v.mu.Unlock()
	return View{fds: v.fds, mounts: v.mounts, realFS: v.realFS, cwd: v.cwd, umask: v.umask}
}

// Umask sets the permission bits that new files lack, and returns the old ones.
// The process's own mask applies as well.
func (v *View) Umask(mask uint32) (old uint32) {
	v.mu.Lock()
	defer v.mu.Unlock()
	old, v.umask = v.umask, mask&0o777
	if v.ownsUmask {
		syscall.Umask(int(v.umask))
	}
	return old
}

func (v *View) currentUmask() uint32 {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.umask
}
