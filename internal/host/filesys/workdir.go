package filesys

import (
	"path"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
)

// directory returns the file of a descriptor, or the working directory for [CWD]. The caller must release it.
// The first working directory is only a name until this opens it.
func (v *View) directory(fd int) (descriptor.File, error) {
	if fd != CWD {
		return v.fds.Get(fd)
	}
	if cwd := v.openedWorkingDir(); cwd != nil {
		return cwd, nil
	}
	dir, err := v.openWorkingDir(At(v.firstDir))
	if err != nil {
		return nil, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.cwd == nil && !v.closed {
		v.cwd = descriptor.Retain(dir)
	}
	return dir, nil
}

func (v *View) openedWorkingDir() descriptor.File {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.cwd == nil {
		return nil
	}
	return descriptor.Retain(v.cwd)
}

// pinWorkingDir opens the first working directory if that can move, before something that may move it.
func (v *View) pinWorkingDir() {
	if m := v.mountOf(path.Clean(v.firstDir)); m == nil && v.realFS || m != nil && m.canChange() {
		if dir, err := v.directory(CWD); err == nil { // a relative path reports the error
			_ = descriptor.Release(dir)
		}
	}
}

// enter opens a directory that may be searched, even if it may not be read.
func (v *View) enter(name Path) (descriptor.File, error) {
	if name.Name != "" {
		name.Name += "/."
	}
	return v.open(name, searchOnly, 0)
}

// openWorkingDir is enter for a directory that stays open, and so must count against the limit on files.
func (v *View) openWorkingDir(name Path) (descriptor.File, error) {
	dir, err := v.enter(name)
	if d, ok := dir.(*diskDir); ok {
		if d.onClose, err = v.fds.CountUnnumbered(); err != nil {
			_ = descriptor.Release(dir)
			return nil, err
		}
	}
	return dir, err
}

// Getwd returns the present path of the working directory, or ENOENT if it has none.
func (v *View) Getwd() (string, error) {
	dir, err := v.directory(CWD)
	if err != nil {
		return "", err
	}
	defer descriptor.Release(dir) //nolint:errcheck // Nothing was written.
	switch d := dir.(type) {
	case *diskDir:
		return d.path()
	case *memoryDir:
		return d.path()
	}
	return dir.(*virtualDir).path, nil
}

// WorkingDir returns the path that the working directory had when it was last looked at. Unlike Getwd it touches no file.
func (v *View) WorkingDir() string {
	v.mu.Lock()
	defer v.mu.Unlock()
	switch d := v.cwd.(type) {
	case *diskDir:
		return *d.guess.Load()
	case *memoryDir:
		if name, err := d.path(); err == nil {
			return name
		}
		return unknownPath(d.mount.at)
	case *virtualDir:
		return d.path
	}
	return v.firstDir
}

// Chdir changes the working directory. The process's changes too only if the view owns the process.
func (v *View) Chdir(name string) error { return v.chdir(At(name)) }

// Fchdir is Chdir to an open directory.
func (v *View) Fchdir(fd int) error {
	if fd == CWD {
		return syscall.EBADF
	}
	return v.chdir(Path{Dir: fd, Name: "."})
}

func (v *View) chdir(name Path) error {
	dir, err := v.openWorkingDir(name)
	if err != nil {
		return err
	}
	if d, ok := dir.(*diskDir); ok && v.ownsProcess {
		_ = unix.Fchdir(d.FD) // it has just been searched
	}
	v.setWorkingDir(dir)
	return nil
}

// setWorkingDir takes over the reference to dir.
func (v *View) setWorkingDir(dir descriptor.File) {
	v.mu.Lock()
	if !v.closed {
		v.cwd, dir = dir, v.cwd
	}
	v.closed = v.cwd == nil
	v.mu.Unlock()
	if dir != nil {
		_ = descriptor.Release(dir) // nothing was written
	}
}

// Close lets go of the working directory.
func (v *View) Close() { v.setWorkingDir(nil) }

// A RealDir is a directory in which another program can start. It must stay open until that has.
type RealDir struct {
	// FD is the kernel's descriptor for it, which is closed on exec.
	FD int
	// Name leads to it, in this process and in a child that has yet to exec.
	// On Linux that is so even if it has been removed.
	Name string

	dir descriptor.File
}

// RealDir opens a directory that may be searched. One that the kernel does not have gives ENOTSUP.
func (v *View) RealDir(name string) (*RealDir, error) {
	dir, err := v.enter(At(name))
	if err != nil {
		return nil, err
	}
	real := &RealDir{dir: dir}
	if d, ok := dir.(*diskDir); !ok {
		err = syscall.ENOTSUP
	} else if real.FD, real.Name = d.FD, descriptor.KernelName(d.FD); unix.Access(real.Name+"/.", unix.F_OK) != nil {
		real.Name, err = realPathOf(d.FD, d.realGuess())
	}
	if err != nil {
		real.Close()
		return nil, err
	}
	return real, nil
}

// realGuess returns the guess as a path on the real file system.
func (d *diskDir) realGuess() string {
	guess := *d.guess.Load()
	if d.mount == nil {
		return guess
	}
	name, _ := below(d.mount.at, guess)
	return join(d.mount.root().Name(), name)
}

// Close closes the directory.
func (d *RealDir) Close() { _ = descriptor.Release(d.dir) } // nothing was written
