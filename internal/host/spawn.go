package host

import (
	"io"
	"os"
	"slices"
	"syscall"

	"github.com/subpy/subpy/ceval"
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
func (h *Host) Spawn(t *ceval.Thread, c *Command) (pid int, err error) {
	if !h.subprocesses || c.Umask != nil && !h.process {
		return 0, syscall.EPERM
	}
	t.Blocking(func() { pid, err = h.spawn(c) })
	return pid, err
}

func (h *Host) spawn(c *Command) (int, error) {
	attr := &syscall.ProcAttr{Env: c.Env, Sys: &c.Sys}
	if attr.Env == nil {
		attr.Env = h.Environ()
	}
	var err error
	if attr.Dir, err = h.childDir(c.Dir); err != nil {
		return 0, err
	}
	files := childFiles{relays: &h.files.relays}
	defer files.close()
	if attr.Files, err = files.arrange(h, c); err != nil {
		return 0, err
	}
	if c.Umask != nil {
		defer syscall.Umask(syscall.Umask(int(*c.Umask)))
	}
	pid, err := startFirst(c.Paths, c.Args, attr)
	if err == nil {
		h.children.add(pid, files.drained)
	}
	return pid, err
}

// childDir returns the real directory for a child. A mount has none that a child could be told,
// so from there a child starts where the process is.
func (h *Host) childDir(dir string) (string, error) {
	if dir == "" {
		if p, err := h.locate(At(h.workingDir())); err == nil && p.isReal() {
			if st, err := p.volume.stat(p, true); err == nil && st.IsDir() {
				return p.name, nil
			}
		}
		return "", nil
	}
	err := h.visitReal(At(dir), func(p place) error {
		dir = p.name
		return syscall.Access(dir+"/.", 1)
	})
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
		if attr.Dir != "" {
			full = join(attr.Dir, path)
		}
		err := syscall.Access(full, 0) // far cheaper than a fork that fails
		if err == nil {
			var pid int
			if pid, err = syscall.ForkExec(path, args, attr); err == nil {
				return pid, nil
			}
		}
		if failure == syscall.ENOENT || failure == syscall.ENOTDIR {
			failure = errno(err)
		}
	}
	return 0, failure
}

// childFiles makes real descriptors for a child out of the interpreter's.
type childFiles struct {
	relays  *relays
	real    map[file]int // closed once the child has them
	drained []latch      // set when the child's output has reached its writer
}

// arrange returns the real descriptor for each of the child's numbers.
func (cf *childFiles) arrange(h *Host, c *Command) ([]uintptr, error) {
	sources := map[int]int{}
	for _, fd := range h.files.descriptors(func(fd int, s slot) bool {
		return s.inheritable && (fd <= syscall.Stderr || !c.CloseOthers)
	}) {
		sources[fd] = fd
	}
	for child, fd := range c.Files {
		if child < 0 || child >= h.files.limit {
			return nil, syscall.EBADF
		}
		sources[child] = fd
	}
	const closed = ^uintptr(0)
	fds := []uintptr{closed, closed, closed}
	cf.real = map[file]int{}
	for child, fd := range sources {
		real, err := with(h, fd, cf.realDescriptor)
		if err != nil {
			return nil, err
		}
		fds = append(fds, slices.Repeat([]uintptr{closed}, max(child+1-len(fds), 0))...)
		fds[child] = uintptr(real)
	}
	return fds, nil
}

func (cf *childFiles) realDescriptor(f file) (fd int, err error) {
	if fd, ok := cf.real[f]; ok {
		return fd, nil
	}
	if real, ok := asOSFile(f); ok {
		fd, err = real.call(duplicate)
	} else if w, ok := f.(*writerFile); ok {
		fd, err = cf.pipeTo(w)
	} else {
		// A child cannot share the position of a Go reader, and might take input meant for the script.
		fd, err = syscall.Open(os.DevNull, syscall.O_RDWR|syscall.O_CLOEXEC, 0)
	}
	if err == nil {
		cf.real[f] = fd
	}
	return fd, err
}

// pipeTo returns the writing end of a pipe that empties into w.
func (cf *childFiles) pipeTo(w io.Writer) (int, error) {
	fds, err := pipe()
	if err != nil {
		return -1, err
	}
	_ = syscall.SetNonblock(fds[0], true) // so that closing it ends a Read
	r, drained := os.NewFile(uintptr(fds[0]), "output"), make(latch)
	cf.drained = append(cf.drained, drained)
	cf.relays.start(func() {
		defer close(drained)
		_, _ = io.Copy(w, r) // after a failure the child sees a broken pipe
	}, r)
	return fds[1], nil
}

func (cf *childFiles) close() {
	for _, fd := range cf.real {
		_ = syscall.Close(fd)
	}
}

// Exec replaces the process with a program, which gets the inheritable descriptors.
// It returns only if it fails.
func (h *Host) Exec(path string, args, env []string) error {
	if !h.process || !h.subprocesses {
		return syscall.EPERM
	}
	if env == nil {
		env = h.Environ()
	}
	if err := syscall.Chdir(h.workingDir()); err != nil {
		return err
	}
	files := childFiles{relays: &h.files.relays}
	defer files.close()
	fds, err := files.arrange(h, &Command{})
	if err != nil {
		return err
	}
	return execWith(path, args, env, fds)
}
