package posix

import "golang.org/x/sys/unix"

func volumeDetails(st *unix.Statfs_t) (fragmentSize, flags, nameMax int64) {
	const flagsAreValid = 0x20 // the kernel's own mark
	return st.Frsize, st.Flags &^ flagsAreValid, st.Namelen
}
