package filesys

import (
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/inode"
	"github.com/subpy/subpy/internal/host/oscall"
)

// Open opens a file as open(2) does, and returns a descriptor that is not inheritable.
func (v *View) Open(t *ceval.Thread, name Path, flags int, perm uint32) (int, error) {
	if v.fds.Full() {
		return -1, syscall.EMFILE // before a file is created or truncated
	}
	for {
		var f descriptor.File
		var err error
		var noReader bool
		t.Blocking(func() {
			if f, err = v.open(name, flags, perm); err == syscall.ENXIO && flags&syscall.O_NONBLOCK == 0 {
				st, _ := v.Stat(name, true)
				noReader = st.Type() == syscall.S_IFIFO
			}
		})
		if noReader {
			err = t.Sleep(oscall.RetryInterval)
		} else if err == nil {
			return v.fds.Add(f)
		}
		if err != nil {
			return -1, err
		}
	}
}

func (v *View) open(name Path, flags int, perm uint32) (descriptor.File, error) {
	p, err := v.locate(name)
	if err != nil {
		return nil, err
	}
	defer p.done()
	f, err := p.volume.open(p, flags, perm&^v.currentUmask())
	if v.isScaffold(p, err) {
		if writes(flags) {
			return nil, syscall.EISDIR
		}
		f, err = &virtualDir{info: scaffoldStat(p)}, nil
	}
	if err != nil {
		return nil, err
	}
	f.State().Nonblocking.Store(flags&syscall.O_NONBLOCK != 0)
	if isDir(f) {
		f.State().DirPath = p.path
	}
	return f, nil
}

func isDir(f descriptor.File) bool {
	if f, ok := f.(*descriptor.OSFile); ok {
		return f.Kind() == syscall.S_IFDIR
	}
	_, ok := f.(*virtualDir)
	return ok
}

// Stat describes a file or, unless follow is set, a final symbolic link.
func (v *View) Stat(name Path, follow bool) (inode.Stat, error) {
	p, err := v.locate(name)
	if err != nil {
		return inode.Stat{}, err
	}
	defer p.done()
	return v.stat(p, follow)
}

func (v *View) stat(p place, follow bool) (inode.Stat, error) {
	st, err := p.volume.stat(p, follow)
	if v.isScaffold(p, err) {
		return scaffoldStat(p), nil
	}
	return st, err
}

// Readlink returns the target of a symbolic link.
func (v *View) Readlink(name Path) (string, error) {
	p, err := v.locate(name)
	if err != nil {
		return "", err
	}
	defer p.done()
	target, err := p.volume.readlink(p)
	if v.isScaffold(p, err) {
		return "", syscall.EINVAL
	}
	return target, err
}

// Access checks the R_OK, W_OK and X_OK bits of mode, as faccessat(2) does.
func (v *View) Access(name Path, mode uint32, flags int) error {
	p, err := v.locate(name)
	if err != nil {
		return err
	}
	defer p.done()
	if p.isReal() {
		if err := unix.Faccessat(p.dirfd, p.name, mode, flags); !v.isScaffold(p, err) {
			return err
		}
	}
	st, err := v.stat(p, flags&unix.AT_SYMLINK_NOFOLLOW == 0)
	if err != nil {
		return err
	}
	if rooted, ok := p.volume.(*rootVolume); mode&unix.W_OK != 0 && (!ok || !rooted.writable) {
		return syscall.EROFS
	}
	if owner := st.Mode >> 6; mode&^owner != 0 {
		return syscall.EACCES
	}
	return nil
}

// ReadDir lists a directory, in no particular order.
func (v *View) ReadDir(name Path) ([]inode.DirEntry, error) {
	dir, err := v.open(name, syscall.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close() //nolint:errcheck // Nothing was written.
	return v.list(dir)
}

// ReadDirFD lists an open directory from its start.
func (v *View) ReadDirFD(fd int) ([]inode.DirEntry, error) { return descriptor.With(v.fds, fd, v.list) }

func (v *View) list(dir descriptor.File) ([]inode.DirEntry, error) {
	entries, err := dir.List()
	if err != nil || dir.State().DirPath == "" {
		return entries, err
	}
	for _, name := range v.mountsIn(dir.State().DirPath) {
		if !slices.ContainsFunc(entries, func(e inode.DirEntry) bool { return e.Name == name }) {
			entries = append(entries, inode.DirEntry{Name: name, Type: syscall.S_IFDIR})
		}
	}
	return entries, nil
}
