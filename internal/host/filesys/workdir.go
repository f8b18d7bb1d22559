package filesys

import (
	"path"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
)

// WorkingDir returns the path of the working directory, whether or not that still exists.
func (v *View) WorkingDir() string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.cwd
}

func (v *View) absolute(name string) string { return path.Clean(join(v.WorkingDir(), name)) }

// Getwd returns the working directory, or ENOENT if it is gone.
func (v *View) Getwd() (string, error) {
	dir := v.WorkingDir()
	if _, err := v.Stat(At(dir), true); err == syscall.ENOENT {
		return "", err
	}
	return dir, nil
}

// Chdir changes the working directory of this interpreter alone.
func (v *View) Chdir(name string) error {
	p, err := v.locate(At(name))
	if err != nil {
		return err
	}
	if st, err := v.stat(p, true); err != nil {
		return err
	} else if !st.IsDir() {
		return syscall.ENOTDIR
	}
	if err := v.Access(At(name), unix.X_OK, 0); err != nil {
		return err
	}
	if p.isReal() {
		if resolved, err := filepath.EvalSymlinks(p.name); err == nil { // a scaffold has no real path
			p.path = resolved
		}
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.cwd = p.path
	return nil
}

// Fchdir is Chdir to the path at which a directory was opened.
func (v *View) Fchdir(fd int) error {
	return v.fds.Use(fd, func(f descriptor.File) error {
		if f.State().DirPath == "" {
			return syscall.ENOTDIR
		}
		return v.Chdir(f.State().DirPath)
	})
}
