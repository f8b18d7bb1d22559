package filesys

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/inode"
	"github.com/subpy/subpy/internal/host/oscall"
)

// realVolume is the machine's whole file system.
type realVolume struct{}

func (realVolume) open(p place, flags int, perm uint32) (descriptor.File, error) {
	fd, err := oscall.Restarting(func() (int, error) {
		return unix.Openat(p.dirfd, p.name, flags|unix.O_CLOEXEC|unix.O_NONBLOCK, perm)
	})
	if err != nil {
		return nil, err
	}
	return opened(&descriptor.OSFile{FD: fd, Unconfined: true, Mutable: true}, flags), nil
}

// opened finishes a file that was opened with O_NONBLOCK, which keeps a FIFO or a device
// from holding up the open beyond the reach of cancellation.
func opened(f *descriptor.OSFile, flags int) *descriptor.OSFile {
	if flags&unix.O_NONBLOCK == 0 {
		_, _ = unix.FcntlInt(uintptr(f.FD), unix.F_SETFL, flags) // it ignores the flags that only open takes, and is refused only where there are no others
	}
	return f
}

func (realVolume) stat(p place, follow bool) (inode.Stat, error) {
	flags := unix.AT_SYMLINK_NOFOLLOW
	if follow {
		flags = 0
	}
	var st unix.Stat_t
	err := unix.Fstatat(p.dirfd, p.name, &st, flags)
	return inode.FromUnix(&st), err
}

func (realVolume) readlink(p place) (string, error) {
	buf := make([]byte, maxPath)
	n, err := unix.Readlinkat(p.dirfd, p.name, buf)
	if err != nil {
		return "", err
	}
	return string(buf[:n]), nil
}

// rootVolume is a real directory, confined by os.Root.
type rootVolume struct {
	root     *os.Root
	writable bool
}

func (v *rootVolume) open(p place, flags int, perm uint32) (descriptor.File, error) {
	if !v.writable && writes(flags) {
		return nil, syscall.EROFS
	}
	// os.Root follows a final link whatever the flags say.
	if flags&syscall.O_NOFOLLOW != 0 {
		if st, err := v.stat(p, false); err == nil && st.IsLink() {
			return nil, syscall.ELOOP
		}
	}
	f, err := v.root.OpenFile(p.name, flags|syscall.O_NONBLOCK|syscall.O_NOCTTY, fs.FileMode(perm).Perm())
	if err != nil {
		return nil, rootErrno(err)
	}
	defer f.Close()
	fd, err := descriptor.Duplicate(int(f.Fd()))
	if err != nil {
		return nil, err
	}
	return opened(&descriptor.OSFile{FD: fd, Mutable: v.writable}, flags), nil
}

// writes reports whether opening with flags can change a file.
func writes(flags int) bool {
	return flags&syscall.O_ACCMODE != syscall.O_RDONLY || flags&(syscall.O_CREAT|syscall.O_TRUNC) != 0
}

func (v *rootVolume) stat(p place, follow bool) (inode.Stat, error) {
	stat := v.root.Lstat
	if follow {
		stat = v.root.Stat
	}
	info, err := stat(p.name)
	if err != nil {
		return inode.Stat{}, rootErrno(err)
	}
	return inode.FromSyscall(info.Sys().(*syscall.Stat_t)), nil
}

func (v *rootVolume) readlink(p place) (string, error) {
	target, err := v.root.Readlink(p.name)
	return target, rootErrno(err)
}

// rootErrno is [oscall.Errno] for os.Root, whose refusal to leave the directory has no number.
func rootErrno(err error) error {
	if number := oscall.Errno(err); number != syscall.EIO {
		return number
	}
	return syscall.EACCES
}
