// Package filesys is an interpreter's tree of files: its mounts, its working directory and umask, and
// every call that takes a path.
//
// Such a call can reach an fs.FS of the embedding program's, which may never answer. A thread makes it through [Await].
package filesys

import (
	"fmt"
	"path"
	"sync"
	"syscall"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/oscall"
)

const defaultUmask = 0o022

// Config says what a [View] shows.
type Config struct {
	// Mounts hide whatever lies beneath them.
	Mounts []Mount
	// Ledgers, if set, is shared with the other views that may mount the same directories with a quota.
	Ledgers *Ledgers
	// RealFS shows the machine's whole file system wherever there is no mount.
	RealFS bool
	// Dir is the first working directory: by default the process's with RealFS, and otherwise "/".
	Dir string
	// OwnsProcess ties the view's umask and working directory to the process's.
	OwnsProcess bool
}

// A View is the tree of files that one interpreter sees.
type View struct {
	fds         *descriptor.Table
	mounts      []mount // longest path first
	firstDir    string  // absolute
	realFS      bool
	ownsProcess bool

	mu     sync.Mutex
	cwd    descriptor.File // nil until firstDir is needed
	closed bool
	umask  uint32
}

// New returns a view that opens files into fds. It must be closed.
// A view that has no mounts and is given only absolute paths, for [View.RealDir], needs no table.
func New(c Config, fds *descriptor.Table) (View, error) {
	mounts, err := c.newMounts(fds)
	if err != nil {
		return View{}, err
	}
	firstDir := "/"
	var cwd descriptor.File
	if c.RealFS && !path.IsAbs(c.Dir) {
		// The process's directory may be gone, or out of reach by its name.
		if firstDir, err = syscall.Getwd(); err != nil {
			firstDir = unknownPath("/")
		}
		if c.Dir == "" && (err != nil || c.OwnsProcess) {
			cwd = openProcessDir(firstDir)
		} else if err != nil {
			return View{}, fmt.Errorf("working directory %q: %w", c.Dir, err)
		}
	}
	if c.Dir != "" {
		firstDir = join(firstDir, c.Dir)
	}
	umask := defaultUmask
	if c.OwnsProcess {
		umask = syscall.Umask(defaultUmask) // setting it is the only way to read it
		syscall.Umask(umask)
	}
	return View{fds: fds, mounts: mounts, firstDir: firstDir, realFS: c.RealFS, ownsProcess: c.OwnsProcess, cwd: cwd, umask: uint32(umask)}, nil
}

// openProcessDir returns the process's working directory, or nil if that may not be searched.
func openProcessDir(guess string) descriptor.File {
	dir, err := openOnDisk(place{volume: realVolume{}, dirfd: CWD, name: ".", path: guess}, searchOnly, 0)
	if err != nil {
		return nil
	}
	return descriptor.Retain(dir)
}

// Child returns a view of the same files, which starts with the same working directory and umask.
func (v *View) Child() View {
	v.pinWorkingDir()
	return View{fds: v.fds, mounts: v.mounts, firstDir: v.firstDir, realFS: v.realFS, cwd: v.openedWorkingDir(), umask: v.CurrentUmask()}
}

// Await runs work, which uses v, without the turn. If a mount can stall, it is [oscall.Aside].
func Await[T any](v *View, t *ceval.Thread, work func() (T, error)) (T, error) {
	return await(v, t, work, nil)
}

func await[T any](v *View, t *ceval.Thread, work func() (T, error), discard func(T)) (result T, err error) {
	if v.canStall() {
		return oscall.Aside(t, work, discard)
	}
	t.Blocking(func() { result, err = work() })
	return result, err
}

// Umask sets the permission bits that new files lack, and returns the old ones.
// The process's own mask applies as well.
func (v *View) Umask(mask uint32) (old uint32) {
	v.mu.Lock()
	defer v.mu.Unlock()
	old, v.umask = v.umask, mask&0o777
	if v.ownsProcess {
		syscall.Umask(int(v.umask))
	}
	return old
}

// CurrentUmask returns the permission bits that new files lack.
func (v *View) CurrentUmask() uint32 {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.umask
}
