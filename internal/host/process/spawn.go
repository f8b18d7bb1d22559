package process

import (
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/oscall"
)

// A Command says how to start a program.
type Command struct {
	// Paths are tried in turn, as a search of PATH would.
	Paths []string
	Args  []string
	// Env is the whole environment. Nil means the interpreter's.
	Env []string
	// Dir is the working directory. Empty means the interpreter's.
	Dir string
	// Files maps descriptors of the child to those of the interpreter. Where it is silent the child gets
	// those that are inheritable: all of them, or with CloseOthers only 0 to 2.
	Files       map[int]int
	CloseOthers bool
	// Umask, if set, is the child's. Only the owner of the process can pass one on.
	Umask *uint32
	Sys   syscall.SysProcAttr
}

// A DirError says that a Command failed because of its Dir.
type DirError struct{ Errno syscall.Errno }

func (e DirError) Error() string { return e.Errno.Error() }
func (e DirError) Unwrap() error { return e.Errno }

// Spawn starts a program and returns its process id.
func (v *View) Spawn(t *ceval.Thread, c *Command) (pid int, err error) {
	if !v.maySpawn || c.Umask != nil && !v.Owned() {
		return 0, syscall.EPERM
	}
	t.Blocking(func() { pid, err = v.spawn(c) })
	return pid, err
}

func (v *View) spawn(c *Command) (int, error) {
	attr := &syscall.ProcAttr{Env: c.Env, Sys: &c.Sys}
	if attr.Env == nil {
		attr.Env = v.env.All()
	}
	var err error
	if attr.Dir, err = v.childDir(c.Dir); err != nil {
		return 0, err
	}
	handover := v.fds.Handover()
	defer handover.Close()
	if attr.Files, err = handover.Arrange(c.Files, c.CloseOthers); err != nil {
		return 0, err
	}
	if c.Umask != nil {
		defer syscall.Umask(syscall.Umask(int(*c.Umask)))
	}
	pid, err := startFirst(c.Paths, c.Args, attr)
	if err == nil {
		v.children.add(pid, handover)
	}
	return pid, err
}

// childDir returns the real directory for a child. A mount has none that a child could be told,
// so from there a child starts where the process is.
func (v *View) childDir(dir string) (string, error) {
	if dir == "" {
		if real, err := v.files.RealPath("."); err == nil {
			if info, err := os.Stat(real); err == nil && info.IsDir() {
				return real, nil
			}
		}
		return "", nil
	}
	dir, err := v.files.RealPath(dir)
	if err == nil {
		err = syscall.Access(dir+"/.", unix.X_OK)
	}
	if err != nil {
		return "", DirError{err.(syscall.Errno)}
	}
	return dir, nil
}

// startFirst starts the first path that can be run. Like a shell, it reports the first
// failure that is more than a missing file.
func startFirst(paths, args []string, attr *syscall.ProcAttr) (int, error) {
	var failure error = syscall.ENOENT
	for _, path := range paths {
		full := path
		if attr.Dir != "" && !filepath.IsAbs(path) {
			full = attr.Dir + "/" + path // not cleaned, since only the kernel knows where ".." leads
		}
		err := syscall.Access(full, 0) // far cheaper than a fork that fails
		if err == nil {
			var pid int
			if pid, err = syscall.ForkExec(path, args, attr); err == nil {
				return pid, nil
			}
		}
		if failure == syscall.ENOENT || failure == syscall.ENOTDIR {
			failure = oscall.Errno(err)
		}
	}
	return 0, failure
}
