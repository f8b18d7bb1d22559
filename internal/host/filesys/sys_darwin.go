package filesys

import "golang.org/x/sys/unix"

const (
	// searchOnly opens a directory for paths to start from.
	searchOnly = unix.O_RDONLY | unix.O_DIRECTORY
	// statOnly opens any file just to describe it.
	statOnly = unix.O_EVTONLY
	// nameless is a flag that only Linux has.
	nameless = 0
	hasProc  = false
)

func chmodAt(dirfd int, name string, mode uint32, flags int) error {
	return unix.Fchmodat(dirfd, name, mode, flags)
}
