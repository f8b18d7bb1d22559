package posix

import "golang.org/x/sys/unix"

func volumeDetails(st *unix.Statfs_t) (fragmentSize, flags, nameMax int64) {
	if st.Flags&unix.MNT_RDONLY != 0 {
		flags |= 1
	}
	if st.Flags&unix.MNT_NOSUID != 0 {
		flags |= 2
	}
	return int64(st.Bsize), flags, unix.NAME_MAX
}
