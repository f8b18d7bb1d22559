package host

import (
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
)

// retryInterval is how often a call is tried again when the system gives no event to wait for,
// as when a FIFO has no reader yet.
const retryInterval = 5 * time.Millisecond

// Open opens a file as open(2) does, and returns a descriptor that is not inheritable.
func (h *Host) Open(t *ceval.Thread, name Path, flags int, perm uint32) (int, error) {
	if h.files.full() {
		return -1, syscall.EMFILE // before a file is created or truncated
	}
	for {
		var f file
		var err error
		var noReader bool
		t.Blocking(func() {
			if f, err = h.open(name, flags, perm); err == syscall.ENXIO && flags&syscall.O_NONBLOCK == 0 {
				st, _ := h.Stat(name, true)
				noReader = st.Type() == syscall.S_IFIFO
			}
		})
		if noReader {
			err = t.Sleep(retryInterval)
		} else if err == nil {
			return h.files.add(f)
		}
		if err != nil {
			return -1, err
		}
	}
}

func (h *Host) open(name Path, flags int, perm uint32) (file, error) {
	p, err := h.locate(name)
	if err != nil {
		return nil, err
	}
	defer p.done()
	f, err := p.volume.open(p, flags, perm&^h.umask.Load())
	if h.isScaffold(p, err) {
		if writes(flags) {
			return nil, syscall.EISDIR
		}
		f, err = &virtualDir{info: scaffoldStat(p)}, nil
	}
	if err != nil {
		return nil, err
	}
	f.state().nonblocking.Store(flags&syscall.O_NONBLOCK != 0)
	if isDir(f) {
		f.state().dirPath = p.path
	}
	return f, nil
}

func isDir(f file) bool {
	if f, ok := f.(*osFile); ok {
		return f.kind() == syscall.S_IFDIR
	}
	_, ok := f.(*virtualDir)
	return ok
}

// Stat describes a file or, unless follow is set, a final symbolic link.
func (h *Host) Stat(name Path, follow bool) (Stat, error) {
	p, err := h.locate(name)
	if err != nil {
		return Stat{}, err
	}
	defer p.done()
	return h.stat(p, follow)
}

func (h *Host) stat(p place, follow bool) (Stat, error) {
	st, err := p.volume.stat(p, follow)
	if h.isScaffold(p, err) {
		return scaffoldStat(p), nil
	}
	return st, err
}

// Readlink returns the target of a symbolic link.
func (h *Host) Readlink(name Path) (string, error) {
	p, err := h.locate(name)
	if err != nil {
		return "", err
	}
	defer p.done()
	target, err := p.volume.readlink(p)
	if h.isScaffold(p, err) {
		return "", syscall.EINVAL
	}
	return target, err
}

// Access checks the R_OK, W_OK and X_OK bits of mode, as faccessat(2) does.
func (h *Host) Access(name Path, mode uint32, flags int) error {
	p, err := h.locate(name)
	if err != nil {
		return err
	}
	defer p.done()
	if p.isReal() {
		if err := unix.Faccessat(p.dirfd, p.name, mode, flags); !h.isScaffold(p, err) {
			return err
		}
	}
	st, err := h.stat(p, flags&unix.AT_SYMLINK_NOFOLLOW == 0)
	if err != nil {
		return err
	}
	if v, ok := p.volume.(*rootVolume); mode&unix.W_OK != 0 && (!ok || !v.writable) {
		return syscall.EROFS
	}
	if owner := st.Mode >> 6; mode&^owner != 0 {
		return syscall.EACCES
	}
	return nil
}

// ReadDir lists a directory, in no particular order.
func (h *Host) ReadDir(name Path) ([]DirEntry, error) {
	dir, err := h.open(name, syscall.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer dir.close() //nolint:errcheck // Nothing was written.
	return h.list(dir)
}

// ReadDirFD lists an open directory from its start.
func (h *Host) ReadDirFD(fd int) ([]DirEntry, error) { return with(h, fd, h.list) }

func (h *Host) list(dir file) ([]DirEntry, error) {
	entries, err := dir.list()
	if err != nil || dir.state().dirPath == "" {
		return entries, err
	}
	for _, name := range h.mountsIn(dir.state().dirPath) {
		if !slices.ContainsFunc(entries, func(e DirEntry) bool { return e.Name == name }) {
			entries = append(entries, DirEntry{Name: name, Type: syscall.S_IFDIR})
		}
	}
	return entries, nil
}

// Getwd returns the working directory, or ENOENT if it is gone.
func (h *Host) Getwd() (string, error) {
	dir := h.workingDir()
	if _, err := h.Stat(At(dir), true); err == syscall.ENOENT {
		return "", err
	}
	return dir, nil
}

// Chdir changes the working directory of this interpreter alone.
func (h *Host) Chdir(name string) error {
	p, err := h.locate(At(name))
	if err != nil {
		return err
	}
	if st, err := h.stat(p, true); err != nil {
		return err
	} else if !st.IsDir() {
		return syscall.ENOTDIR
	}
	if err := h.Access(At(name), unix.X_OK, 0); err != nil {
		return err
	}
	if p.isReal() {
		if resolved, err := filepath.EvalSymlinks(p.name); err == nil { // a scaffold has no real path
			p.path = resolved
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.cwd = p.path
	return nil
}

// Fchdir is Chdir to the path at which a directory was opened.
func (h *Host) Fchdir(fd int) error {
	return h.use(fd, func(f file) error {
		if f.state().dirPath == "" {
			return syscall.ENOTDIR
		}
		return h.Chdir(f.state().dirPath)
	})
}
