package filesys

import (
	"path"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/memfs"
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

// A place is where a path leads.
type place struct {
	volume volume
	mount  *mount // nil outside the mounts
	path   string // absolute and clean, as the interpreter sees it; stale if it starts from a directory that has moved

	// On the real file system, name is relative to dirfd and the kernel resolves it. In a Root it is one
	// entry of dirfd, and the kernel must not follow it. In memory it is one entry of dir.
	// In an fs.FS it is relative to the top.
	name   string
	dirfd  int
	dir    *memfs.Node
	from   string // a guess at the path of dirfd, on the real file system
	follow bool   // the kernel is to follow a final link
	slash  bool   // name had a slash after it, which has yet to be checked
}

func (p place) isReal() bool { return p.volume == realVolume{} }

// onDisk reports whether the place has a dirfd.
func (p place) onDisk() bool { return p.isReal() || p.mount != nil && p.mount.root() != nil }

func (p place) writable() bool { return p.isReal() || p.mount != nil && p.mount.writable }

// editor returns the volume of a place that is writable.
func (p place) editor() editor { return p.volume.(editor) }

// linkFlag returns the flag that says what a system call does with a final link.
func (p place) linkFlag() int {
	if p.follow {
		return 0
	}
	return unix.AT_SYMLINK_NOFOLLOW
}

// join puts a relative name under dir, without cleaning it.
func join(dir, name string) string {
	if path.IsAbs(name) {
		return name
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}

// lookUp calls f with the place of name, which is valid until f returns.
func lookUp[T any](v *View, name Path, end ending, f func(place) (T, error)) (result T, err error) {
	switch {
	case name.Name == "":
		return result, syscall.ENOENT
	case len(name.Name) >= maxPath:
		return result, syscall.ENAMETOOLONG
	case strings.Contains(name.Name, "\x00"):
		return result, syscall.EINVAL
	}
	w := walk{view: v, end: end}
	defer w.release()
	p, err := w.run(name)
	if err != nil {
		return result, err
	}
	return f(p)
}

// visit is lookUp for a call that has no result.
func (v *View) visit(name Path, end ending, f func(place) error) error {
	_, err := lookUp(v, name, end, func(p place) (struct{}, error) { return struct{}{}, f(p) })
	return err
}

// visitReal calls f with the kernel's name for a file on the real file system. Mounts refuse what it does.
func (v *View) visitReal(name Path, end ending, f func(name string) error) error {
	return v.visit(name, end, func(p place) error {
		if !p.isReal() {
			return syscall.EPERM
		}
		return p.withKernelName(f)
	})
}

// withKernelName serves a system call that takes no directory.
func (p place) withKernelName(f func(name string) error) error {
	if p.dirfd == CWD {
		return f(p.name)
	}
	dir, err := realPathOf(p.dirfd, p.from)
	if err != nil {
		return err
	}
	return f(join(dir, p.name))
}

// RealPath returns name as the kernel must be given it. A name that is not on the real file system gives EPERM.
func (v *View) RealPath(name string) (real string, err error) {
	err = v.visitReal(At(name), followLink, func(full string) error {
		real = full
		return nil
	})
	return real, err
}
