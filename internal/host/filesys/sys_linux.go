package filesys

import (
	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
)

const (
	// searchOnly opens a directory for paths to start from.
	searchOnly = unix.O_PATH | unix.O_DIRECTORY
	// statOnly opens any file just to describe it.
	statOnly = unix.O_PATH
	// nameless makes a file that has no name.
	nameless = unix.O_TMPFILE &^ unix.O_DIRECTORY
	hasProc  = true
)

// chmodAt is fchmodat(2). Before Linux 6.6 that always follows a link, so the file is pinned and checked first.
func chmodAt(dirfd int, name string, mode uint32, flags int) error {
	if err := unix.Fchmodat(dirfd, name, mode, flags); err != unix.EOPNOTSUPP || flags == 0 {
		return err
	}
	fd, err := openAt(dirfd, name, unix.O_PATH|unix.O_NOFOLLOW, 0)
	if err != nil {
		return err
	}
	pinned := &descriptor.OSFile{FD: fd}
	defer pinned.Close() //nolint:errcheck // Nothing was written.
	if pinned.Kind() == unix.S_IFLNK {
		return unix.EOPNOTSUPP
	}
	return unix.Chmod(descriptor.KernelName(fd), mode)
}
