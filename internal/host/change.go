package host

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// visit calls f with the place of name.
func (h *Host) visit(name Path, f func(place) error) error {
	p, err := h.locate(name)
	if err != nil {
		return err
	}
	defer p.done()
	return f(p)
}

// visitPair calls f with the places of two names, which must be on one volume.
func (h *Host) visitPair(a, b Path, f func(a, b place) error) error {
	return h.visit(a, func(a place) error {
		return h.visit(b, func(b place) error {
			if a.volume != b.volume {
				return syscall.EXDEV
			}
			return f(a, b)
		})
	})
}

// visitReal calls f for a name on the real file system. Mounts refuse what it does.
func (h *Host) visitReal(name Path, f func(place) error) error {
	return h.visit(name, func(p place) error {
		if !p.isReal() {
			return syscall.EPERM
		}
		return f(p)
	})
}

// Mkdir makes a directory.
func (h *Host) Mkdir(name Path, perm uint32) error {
	return h.visit(name, func(p place) error {
		err := p.entry(func(dirfd int, name string) error { return unix.Mkdirat(dirfd, name, perm&^h.umask.Load()) })
		if err == syscall.EROFS {
			// os.makedirs walks through the read-only folders above a writable mount.
			if _, statErr := h.stat(p, false); statErr == nil {
				return syscall.EEXIST
			}
		}
		return err
	})
}

// Unlink removes a name that is not a directory.
func (h *Host) Unlink(name Path) error { return h.remove(name, 0) }

// Rmdir removes an empty directory.
func (h *Host) Rmdir(name Path) error { return h.remove(name, unix.AT_REMOVEDIR) }

func (h *Host) remove(name Path, flags int) error {
	return h.visit(name, func(p place) error {
		return p.entry(func(dirfd int, name string) error { return unix.Unlinkat(dirfd, name, flags) })
	})
}

// Rename moves a file within a volume, replacing what is there.
func (h *Host) Rename(from, to Path) error {
	return h.visitPair(from, to, func(from, to place) error {
		return from.entry(func(fromDir int, fromName string) error {
			return to.entry(func(toDir int, toName string) error {
				return unix.Renameat(fromDir, fromName, toDir, toName)
			})
		})
	})
}

// Link gives a file another name on its volume.
func (h *Host) Link(from, to Path, follow bool) error {
	return h.visitPair(from, to, func(from, to place) error {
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
func (h *Host) Symlink(target string, name Path) error {
	return h.visit(name, func(p place) error {
		return p.entry(func(dirfd int, name string) error {
			if !p.isReal() && (path.IsAbs(target) || slices.Contains(strings.Split(target, "/"), "..")) {
				return syscall.EPERM
			}
			return unix.Symlinkat(target, dirfd, name)
		})
	})
}

// Chmod changes a file's mode. In a mount only the permission bits can be set.
func (h *Host) Chmod(name Path, mode uint32, follow bool) error {
	return h.visit(name, func(p place) error {
		if v, ok := p.volume.(*rootVolume); ok && v.writable {
			if st, err := v.stat(p, follow); err == nil && st.IsLink() {
				return syscall.ENOTSUP
			}
			return rootErrno(v.root.Chmod(p.name, fs.FileMode(mode).Perm()))
		}
		return p.target(follow, func(dirfd int, name string, flags int) error {
			return unix.Fchmodat(dirfd, name, mode, flags)
		})
	})
}

// Chown changes the owner of a file on the real file system.
func (h *Host) Chown(name Path, uid, gid int, follow bool) error {
	return h.visitReal(name, func(p place) error {
		return p.target(follow, func(dirfd int, name string, flags int) error {
			return unix.Fchownat(dirfd, name, uid, gid, flags)
		})
	})
}

// Utimes sets a file's access and modification times, or makes them the present if times is nil.
func (h *Host) Utimes(name Path, times []unix.Timespec, follow bool) error {
	return h.visit(name, func(p place) error {
		return p.target(follow, func(dirfd int, name string, flags int) error {
			return unix.UtimesNanoAt(dirfd, name, times, flags)
		})
	})
}

// Truncate sets a file's size.
func (h *Host) Truncate(name string, size int64) error {
	f, err := h.open(At(name), syscall.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer f.close() //nolint:errcheck // The truncation has its own result.
	return control(f, syscall.EINVAL, func(fd int) error { return unix.Ftruncate(fd, size) })
}

// Mkfifo makes a named pipe on the real file system.
func (h *Host) Mkfifo(name string, perm uint32) error {
	return h.visitReal(At(name), func(p place) error { return unix.Mkfifo(p.name, perm&^h.umask.Load()) })
}

// Statfs describes the real file system that holds a file.
func (h *Host) Statfs(name string) (st unix.Statfs_t, err error) {
	err = h.visitReal(At(name), func(p place) error { return unix.Statfs(p.name, &st) })
	return st, err
}
