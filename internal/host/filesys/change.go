package filesys

import (
	"path"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
)

// change calls f with the place of name, if that may be changed.
func (v *View) change(name Path, end ending, f func(place) error) error {
	return v.visit(name, end, func(p place) error {
		if !p.writable() {
			return syscall.EROFS
		}
		return f(p)
	})
}

// changePair calls f with the place of from and the entry to, which must be on one volume.
func (v *View) changePair(from Path, end ending, to Path, f func(from, to place) error) error {
	return v.visit(from, end, func(from place) error {
		return v.visit(to, entryOnly, func(to place) error {
			switch {
			case from.volume != to.volume:
				return syscall.EXDEV
			case !to.writable():
				return syscall.EROFS
			}
			return f(from, to)
		})
	})
}

// refuseSlash returns the error for making anything but a directory at a name that ends in a slash.
func (p place) refuseSlash() error {
	if _, err := p.volume.stat(p); err != nil {
		return err
	}
	return syscall.EEXIST
}

// requireDir returns ENOTDIR if p exists and is not a directory.
func (p place) requireDir() error {
	if st, err := p.volume.stat(p); err == nil && !st.IsDir() {
		return syscall.ENOTDIR
	}
	return nil
}

// Mkdir makes a directory.
func (v *View) Mkdir(name Path, perm uint32) error {
	return v.visit(name, entryOnly, func(p place) error {
		if p.writable() {
			return p.editor().mkdir(p, perm&^v.CurrentUmask())
		}
		if _, err := v.stat(p); err == nil {
			return syscall.EEXIST // os.makedirs walks through the read-only folders above a writable mount
		}
		return syscall.EROFS
	})
}

// Unlink removes a name that is not a directory.
func (v *View) Unlink(name Path) error {
	return v.change(name, entryOnly, func(p place) error {
		if p.slash && p.requireDir() != nil {
			return syscall.ENOTDIR
		}
		return p.editor().unlink(p)
	})
}

// Rmdir removes an empty directory.
func (v *View) Rmdir(name Path) error {
	v.pinWorkingDir()
	return v.change(name, entryOnly, func(p place) error { return p.editor().rmdir(p) })
}

// Rename moves a file within a volume, replacing what is there.
func (v *View) Rename(from, to Path) error {
	v.pinWorkingDir()
	return v.rename(from, to)
}

func (v *View) rename(from, to Path) error {
	return v.changePair(from, entryOnly, to, func(from, to place) error {
		if (from.slash || to.slash) && from.requireDir() != nil {
			return syscall.ENOTDIR
		}
		return to.editor().rename(from, to)
	})
}

// Link gives a file another name on its volume.
func (v *View) Link(from, to Path, follow bool) error {
	return v.changePair(from, following(follow), to, func(from, to place) error {
		if to.slash {
			return to.refuseSlash()
		}
		return to.editor().link(from, to)
	})
}

// Symlink makes a symbolic link. In a mount its target must lie below it, wherever it is later
// moved, so that it cannot mislead other programs that read the directory.
func (v *View) Symlink(target string, name Path) error {
	return v.change(name, entryOnly, func(p place) error {
		switch {
		case p.slash:
			return p.refuseSlash()
		case !p.isReal() && (path.IsAbs(target) || slices.Contains(strings.Split(target, "/"), "..")):
			return syscall.EPERM
		}
		return p.editor().symlink(target, p)
	})
}

// Chmod changes a file's mode. In a mount only the permission bits can be set.
func (v *View) Chmod(name Path, mode uint32, follow bool) error {
	return v.change(name, following(follow), func(p place) error {
		if !p.isReal() {
			mode &= 0o777
		}
		return p.editor().chmod(p, mode)
	})
}

// Chown changes the owner of a file on the real file system.
func (v *View) Chown(name Path, uid, gid int, follow bool) error {
	return v.visit(name, following(follow), func(p place) error {
		if p.isReal() {
			return unix.Fchownat(p.dirfd, p.name, uid, gid, p.linkFlag())
		}
		if !p.writable() {
			return syscall.EPERM
		}
		st, err := v.stat(p)
		if err != nil {
			return err
		}
		return st.CheckOwnerStays(uid, gid) // tarfile asks for no change, and sets neither mode nor time if that fails
	})
}

// Utimes sets a file's access and modification times, or makes them the present if times is nil.
func (v *View) Utimes(name Path, times []unix.Timespec, follow bool) error {
	return v.change(name, following(follow), func(p place) error { return p.editor().setTimes(p, times) })
}

// With calls f with a file that is open only to stand for it: it may not be fit to read.
func With[T any](v *View, name Path, follow bool, f func(descriptor.File) (T, error)) (result T, err error) {
	flags := statOnly
	if !follow {
		flags |= syscall.O_NOFOLLOW
	}
	opened, err := v.open(name, flags, 0)
	if err == syscall.ELOOP && !follow {
		return result, syscall.ENOTSUP // a link that cannot be opened
	} else if err != nil {
		return result, err
	}
	defer descriptor.Release(opened) //nolint:errcheck // The call has its own result.
	return f(opened)
}

// Truncate sets a file's size.
func (v *View) Truncate(name string, size int64) error {
	return v.change(At(name), followLink, func(p place) error {
		if p.isReal() { // by name, since closing a descriptor would drop the process's locks on the file
			return p.withKernelName(func(name string) error { return unix.Truncate(name, size) })
		}
		f, err := p.volume.open(p, syscall.O_WRONLY, 0)
		if err != nil {
			return err
		}
		defer f.Close() //nolint:errcheck // The truncation has its own result.
		return descriptor.Truncate(f, size)
	})
}

// Mkfifo makes a named pipe on the real file system.
func (v *View) Mkfifo(name string, perm uint32) error {
	return v.Mknod(At(name), syscall.S_IFIFO|perm, 0)
}

// Mknod makes a file of any type on the real file system.
func (v *View) Mknod(name Path, mode uint32, device int) error {
	return v.visitReal(name, entryOnly, func(name string) error {
		if mode &^= v.CurrentUmask(); mode&syscall.S_IFMT == syscall.S_IFIFO {
			return unix.Mkfifo(name, mode&^syscall.S_IFMT) // which needs no privilege anywhere
		}
		return unix.Mknod(name, mode, device)
	})
}
