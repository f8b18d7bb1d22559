package filesys

import (
	"path"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
)

// CWD stands for the working directory where a directory descriptor is wanted.
const CWD = unix.AT_FDCWD

// maxPath bounds paths on every volume, as the kernel does on real ones.
const maxPath = 4096

// A Path names a file, relative to the directory open as Dir unless Name is absolute.
type Path struct {
	Dir  int
	Name string
}

// At returns the path of name, relative to the working directory.
func At(name string) Path { return Path{Dir: CWD, Name: name} }

// A place is a path that has been traced to its volume.
type place struct {
	volume volume
	path   string // absolute and clean, as the interpreter sees it

	// In a mount, name is clean and relative to the mount. On the real file system it is left as
	// it was written, relative to dirfd, since only the kernel knows where ".." leads from a link.
	name  string
	dirfd int
	dir   descriptor.File // keeps dirfd open
}

// done releases what the place holds.
func (p place) done() {
	if p.dir != nil {
		_ = descriptor.Release(p.dir)
	}
}

func (p place) isReal() bool { return p.volume == realVolume{} }

// join puts a relative name under dir, without cleaning it.
func join(dir, name string) string {
	if path.IsAbs(name) {
		return name
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}

// locate finds the volume of a path. The caller must call done on the result.
func (v *View) locate(p Path) (place, error) {
	switch {
	case p.Name == "":
		return place{}, syscall.ENOENT
	case len(p.Name) >= maxPath:
		return place{}, syscall.ENAMETOOLONG
	case strings.Contains(p.Name, "\x00"):
		return place{}, syscall.EINVAL
	case p.Dir == CWD || path.IsAbs(p.Name):
		return v.trace(join(v.WorkingDir(), p.Name))
	}
	dir, err := v.fds.Get(p.Dir)
	if err != nil {
		return place{}, err
	}
	defer descriptor.Release(dir) //nolint:errcheck // The table still holds it, or its closer gets no answer anyway.
	if dir.State().DirPath == "" {
		return place{}, syscall.ENOTDIR
	}
	found, err := v.trace(join(dir.State().DirPath, p.Name))
	if f, ok := dir.(*descriptor.OSFile); ok && err == nil && f.Unconfined && found.isReal() {
		found.name, found.dirfd, found.dir = p.Name, f.FD, descriptor.Retain(f)
	}
	return found, err
}

// trace finds the volume of an absolute path.
func (v *View) trace(full string) (place, error) {
	p := place{volume: noVolume{}, path: path.Clean(full), name: full, dirfd: CWD}
	for _, m := range v.mounts {
		name, ok := below(m.at, p.path)
		if !ok {
			continue
		}
		p.volume, p.name = m.volume, name
		// Cleaning has dropped an ending that only a directory may have.
		if strings.HasSuffix(full, "/") || strings.HasSuffix(full, "/.") {
			if st, err := p.volume.stat(p, true); err == nil && !st.IsDir() {
				return place{}, syscall.ENOTDIR
			}
		}
		return p, nil
	}
	if v.realFS {
		p.volume = realVolume{}
	}
	return p, nil
}

// entry calls change with a real directory and a name in it, or fails if p may not be changed.
// In a mount the name has one component, so change stays inside as long as it follows no link.
func (p place) entry(change func(dirfd int, name string) error) error {
	if p.isReal() {
		return change(p.dirfd, p.name)
	}
	rooted, ok := p.volume.(*rootVolume)
	if !ok || !rooted.writable {
		return syscall.EROFS
	}
	parent, err := rooted.root.OpenFile(path.Dir(p.name), syscall.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return rootErrno(err)
	}
	defer parent.Close()
	return change(int(parent.Fd()), path.Base(p.name))
}

// target is entry for a change that may follow a final link. It passes AT_SYMLINK_NOFOLLOW
// to change unless the kernel may do the following.
func (p place) target(follow bool, change func(dirfd int, name string, flags int) error) error {
	flags := unix.AT_SYMLINK_NOFOLLOW
	if follow && p.isReal() {
		flags = 0
	} else if rooted, ok := p.volume.(*rootVolume); ok && follow {
		var err error
		if p.name, err = resolveLinks(rooted.root, p.name, true); err != nil {
			return err
		}
	}
	return p.entry(func(dirfd int, name string) error { return change(dirfd, name, flags) })
}

// RealPath returns name as the kernel must be given it. A name that is not on the real file system gives EPERM.
func (v *View) RealPath(name string) (real string, err error) {
	err = v.visitReal(At(name), func(p place) error {
		real = p.name
		return nil
	})
	return real, err
}
