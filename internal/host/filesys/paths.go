package filesys

import (
	"slices"
	"strings"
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
	release := func(f descriptor.File) {
		if f != nil {
			_ = descriptor.Release(f) // it closes only a file that was never used
		}
	}
	for {
		f, err := await(v, t, func() (descriptor.File, error) {
			f, err := v.open(name, flags, perm)
			if err == syscall.ENXIO && flags&syscall.O_NONBLOCK == 0 {
				if st, _ := v.Stat(name, true); st.Type() == syscall.S_IFIFO {
					return nil, nil // it has no reader yet
				}
			}
			return f, err
		}, release)
		if f != nil {
			defer release(f)
			return v.fds.Add(f)
		}
		if err == nil {
			err = t.Sleep(oscall.RetryInterval)
		}
		if err != nil {
			return -1, err
		}
	}
}

// open returns a file that the caller must release.
func (v *View) open(name Path, flags int, perm uint32) (descriptor.File, error) {
	end := following(flags&syscall.O_NOFOLLOW == 0)
	if flags&syscall.O_CREAT != 0 && (flags&syscall.O_EXCL != 0 || strings.HasSuffix(name.Name, "/")) {
		end = entryOnly
	}
	return lookUp(v, name, end, func(p place) (descriptor.File, error) {
		if target, ok := linkToDescriptor(p); ok {
			return v.open(At(target), flags, perm)
		}
		f, err := p.volume.open(p, flags, perm&^v.CurrentUmask())
		if v.isScaffold(p, err) {
			if writes(flags) {
				return nil, syscall.EISDIR
			}
			f, err = &virtualDir{path: p.path, info: scaffoldStat(p)}, nil
		}
		if err != nil {
			return nil, err
		}
		return descriptor.Retain(f), nil
	})
}

// Stat describes a file or, unless follow is set, a final symbolic link.
func (v *View) Stat(name Path, follow bool) (inode.Stat, error) {
	return lookUp(v, name, following(follow), v.stat)
}

func (v *View) stat(p place) (inode.Stat, error) {
	st, err := p.volume.stat(p)
	if v.isScaffold(p, err) {
		return scaffoldStat(p), nil
	}
	return st, err
}

// Readlink returns the target of a symbolic link.
func (v *View) Readlink(name Path) (string, error) {
	return lookUp(v, name, keepLink, func(p place) (string, error) {
		target, err := p.volume.readlink(p)
		if v.isScaffold(p, err) {
			return "", syscall.EINVAL
		}
		return target, err
	})
}

// Access checks the R_OK, W_OK and X_OK bits of mode, as faccessat(2) does.
func (v *View) Access(name Path, mode uint32, flags int) error {
	return v.visit(name, following(flags&unix.AT_SYMLINK_NOFOLLOW == 0), func(p place) error {
		if volume, ok := p.volume.(editor); ok && (mode&unix.W_OK == 0 || p.writable()) {
			if err := volume.access(p, mode, flags); !v.isScaffold(p, err) {
				return err
			}
		}
		st, err := v.stat(p)
		switch {
		case err != nil:
			return err
		case mode&unix.W_OK != 0 && (p.mount != nil || st.IsDir()):
			return syscall.EROFS
		case mode&^(st.Mode>>6) != 0:
			return syscall.EACCES
		}
		return nil
	})
}

// ReadDir lists a directory, in no particular order.
func (v *View) ReadDir(name Path) ([]inode.DirEntry, error) {
	dir, err := v.open(name, syscall.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer descriptor.Release(dir) //nolint:errcheck // Nothing was written.
	return v.list(dir)
}

// ReadDirFD lists an open directory from its start.
func (v *View) ReadDirFD(fd int) ([]inode.DirEntry, error) { return descriptor.With(v.fds, fd, v.list) }

func (v *View) list(dir descriptor.File) ([]inode.DirEntry, error) {
	entries, err := dir.List()
	if err != nil {
		return nil, err
	}
	var mounted []string
	switch d := v.asDirectory(dir).(type) {
	case *diskDir:
		mounted = v.mountsIn(v.routingPath(d))
	case *memoryDir:
		mounted = v.mountsIn(v.routingPathInMemory(d.mount, d.Dir()))
	case *virtualDir:
		mounted = v.mountsIn(d.path)
	}
	for _, name := range mounted {
		if !slices.ContainsFunc(entries, func(e inode.DirEntry) bool { return e.Name == name }) {
			entries = append(entries, inode.DirEntry{Name: name, Type: syscall.S_IFDIR})
		}
	}
	return entries, nil
}
