package filesys

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/inode"
	"github.com/subpy/subpy/internal/host/oscall"
)

// onDisk is what the volumes that the kernel serves have in common.
type onDisk struct{}

func (onDisk) stat(p place) (inode.Stat, error) {
	var st unix.Stat_t
	err := unix.Fstatat(p.dirfd, p.name, &st, p.linkFlag())
	return inode.FromUnix(&st), err
}

func (onDisk) readlink(p place) (string, error) { return readlinkAt(p.dirfd, p.name) }

func (onDisk) access(p place, mode uint32, flags int) error {
	return unix.Faccessat(p.dirfd, p.name, mode, flags|p.linkFlag())
}

func (onDisk) mkdir(p place, perm uint32) error     { return unix.Mkdirat(p.dirfd, p.name, perm) }
func (onDisk) unlink(p place) error                 { return unix.Unlinkat(p.dirfd, p.name, 0) }
func (onDisk) rmdir(p place) error                  { return unix.Unlinkat(p.dirfd, p.name, unix.AT_REMOVEDIR) }
func (onDisk) symlink(target string, p place) error { return unix.Symlinkat(target, p.dirfd, p.name) }
func (onDisk) chmod(p place, mode uint32) error     { return chmodAt(p.dirfd, p.name, mode, p.linkFlag()) }

func (onDisk) rename(from, to place) error {
	return unix.Renameat(from.dirfd, from.name, to.dirfd, to.name)
}

func (onDisk) link(from, to place) error {
	flags := 0
	if from.follow {
		flags = unix.AT_SYMLINK_FOLLOW
	}
	return unix.Linkat(from.dirfd, from.name, to.dirfd, to.name, flags)
}

func (onDisk) setTimes(p place, times []unix.Timespec) error {
	return unix.UtimesNanoAt(p.dirfd, p.name, times, p.linkFlag())
}

func readlinkAt(dirfd int, name string) (string, error) {
	var buf [maxPath]byte
	n, err := unix.Readlinkat(dirfd, name, buf[:])
	if err != nil {
		return "", err
	}
	return string(buf[:n]), nil
}

func openAt(dirfd int, name string, flags int, perm uint32) (int, error) {
	return oscall.Restarting(func() (int, error) { return unix.Openat(dirfd, name, flags|unix.O_CLOEXEC, perm) })
}

// openOnDisk opens with O_NONBLOCK, which keeps a FIFO or a device from holding up the open beyond the reach of cancellation.
func openOnDisk(p place, flags int, perm uint32) (descriptor.File, error) {
	flags &^= unix.O_ASYNC // its signal would go to the whole process
	fd, err := openAt(p.dirfd, p.name, flags|unix.O_NONBLOCK, perm)
	if err != nil {
		return nil, err
	}
	if flags&unix.O_NONBLOCK == 0 {
		_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETFL, flags) // it ignores the flags that only open takes, and is refused only where there are no others
	}
	f := &descriptor.OSFile{FD: fd, Unconfined: p.isReal(), Mutable: p.writable()}
	f.Nonblocking.Store(flags&unix.O_NONBLOCK != 0)
	if f.Kind() == syscall.S_IFDIR {
		return newDiskDir(f, p.mount, p.path), nil
	}
	return f, nil
}

// realVolume is the machine's whole file system.
type realVolume struct{ onDisk }

func (realVolume) open(p place, flags int, perm uint32) (descriptor.File, error) {
	return openOnDisk(p, flags, perm)
}

// rootVolume is a real directory, to which a [walk] confines paths.
type rootVolume struct {
	onDisk
	root *os.Root
}

func (*rootVolume) open(p place, flags int, perm uint32) (descriptor.File, error) {
	if err := p.checkOpening(flags); err != nil {
		return nil, err
	}
	return openOnDisk(p, flags|syscall.O_NOFOLLOW|syscall.O_NOCTTY, perm&0o777)
}

// checkOpening makes the checks that a mount's volume cannot.
func (p place) checkOpening(flags int) error {
	switch {
	case !p.writable() && writes(flags):
		return syscall.EROFS
	case p.slash:
		return syscall.EISDIR
	}
	return nil
}

// writes reports whether opening with flags can change a file.
func writes(flags int) bool {
	return flags&syscall.O_ACCMODE != syscall.O_RDONLY || flags&(syscall.O_CREAT|syscall.O_TRUNC) != 0
}
