package filesys

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
)

// visit calls f with the place of name.
func (v *View) visit(name Path, f func(place) error) error {
	p, err := v.locate(name)
	if err != nil {
		return err
	}
	defer p.done()
	return f(p)
}

// visitPair calls f with the places of two names, which must be on one volume.
func (v *View) visitPair(a, b Path, f func(a, b place) error) error {
	return v.visit(a, func(a place) error {
		return v.visit(b, func(b place) error {
			if a.volume != b.volume {
				return syscall.EXDEV
			}
			return f(a, b)
		})
	})
}

// visitReal calls f for a name on the real file system. Mounts refuse what it does.
func (v *View) visitReal(name Path, f func(place) error) error {
	return v.visit(name, func(p place) error {
		if !p.isReal() {
			return syscall.EPERM
		}
		return f(p)
	})
}

// Mkdir makes a directory.
func (v *View) Mkdir(name Path, perm uint32) error {
	return v.visit(name, func(p place) error {
		err := p.entry(func(dirfd int, name string) error { return unix.Mkdirat(dirfd, name, perm&^v.currentUmask()) })
		if err == syscall.EROFS {
			// os.makedirs walks through the read-only folders above a writable mount.
			if _, statErr := v.stat(p, false); statErr == nil {
				return syscall.EEXIST
			}
		}
		return err
	})
}

// Unlink removes a name that is not a directory.
func (v *View) Unlink(name Path) error { return v.remove(name, 0) }

// Rmdir removes an empty directory.
func (v *View) Rmdir(name Path) error { return v.remove(name, unix.AT_REMOVEDIR) }

func (v *View) remove(name Path, flags int) error {
	return v.visit(name, func(p place) error {
		return p.entry(func(dirfd int, name string) error { return unix.Unlinkat(dirfd, name, flags) })
	})
}

// Rename moves a file within a volume, replacing what is there.
func (v *View) Rename(from, to Path) error {
	return v.visitPair(from, to, func(from, to place) error {
		return from.entry(func(fromDir int, fromName string) error {
			return to.entry(func(toDir int, toName string) error {
				return unix.Renameat(fromDir, fromName, toDir, toName)
			})
		})
	})
}

// Link gives a file another name on its volume.
func (v *View) Link(from, to Path, follow bool) error {
	return v.visitPair(from, to, func(from, to place) error {
		return from.target(follow, func(fromDir int, fromName string, nofollow int) error {
			flags := unix.AT_SYMLINK_FOLLOW
			if nofollow != 0 {
				flags = 0
			}
			return to.entry(func(toDir int, toName string) error {
				return unix.Linkat(fromDir, fromName, toDir, toName, flags)
			})
		})
	})
}

// Symlink makes a symbolic link. In a mount its target must lie below it, wherever it is later
// moved, so that it cannot mislead other programs that read the directory.
func (v *View) Symlink(target string, name Path) error {
	return v.visit(name, func(p place) error {
		return p.entry(func(dirfd int, name string) error {
			if !p.isReal() && (path.IsAbs(target) || slices.Contains(strings.Split(target, "/"), "..")) {
				return syscall.EPERM
			}
			return unix.Symlinkat(target, dirfd, name)
		})
	})
}

// Chmod changes a file's mode. In a mount only the permission bits can be set.
func (v *View) Chmod(name Path, mode uint32, follow bool) error {
	return v.visit(name, func(p place) error {
		if rooted, ok := p.volume.(*rootVolume); ok && rooted.writable {
			if st, err := rooted.stat(p, follow); err == nil && st.IsLink() {
				return syscall.ENOTSUP
			}
			return rootErrno(rooted.root.Chmod(p.name, fs.FileMode(mode).Perm()))
		}
		return p.target(follow, func(dirfd int, name string, flags int) error {
			return unix.Fchmodat(dirfd, name, mode, flags)
		})
	})
}

// Chown changes the owner of a file on the real file system.
func (v *View) Chown(name Path, uid, gid int, follow bool) error {
	return v.visitReal(name, func(p place) error {
		return p.target(follow, func(dirfd int, name string, flags int) error {
			return unix.Fchownat(dirfd, name, uid, gid, flags)
		})
	})
}

// Utimes sets a file's access and modification times, or makes them the present if times is nil.
func (v *View) Utimes(name Path, times []unix.Timespec, follow bool) error {
	return v.visit(name, func(p place) error {
		return p.target(follow, func(dirfd int, name string, flags int) error {
			return unix.UtimesNanoAt(dirfd, name, times, flags)
		})
	})
}

// Truncate sets a file's size.
func (v *View) Truncate(name string, size int64) error {
	f, err := v.open(At(name), syscall.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // The truncation has its own result.
	return descriptor.Control(f, syscall.EINVAL, func(fd int) error { return unix.Ftruncate(fd, size) })
}

// Mkfifo makes a named pipe on the real file system.
func (v *View) Mkfifo(name string, perm uint32) error {
	return v.visitReal(At(name), func(p place) error { return unix.Mkfifo(p.name, perm&^v.currentUmask()) })
}

// Statfs describes the real file system that holds a file.
func (v *View) Statfs(name string) (st unix.Statfs_t, err error) {
	err = v.visitReal(At(name), func(p place) error { return unix.Statfs(p.name, &st) })
	return st, err
}
