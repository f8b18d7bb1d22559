package descriptor

import (
	"io"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/inode"
)

// List reads the kernel's entries itself, because package os drops their inode numbers.
func (f *OSFile) List() (entries []inode.DirEntry, err error) {
	if f.Kind() != syscall.S_IFDIR {
		return nil, syscall.ENOTDIR
	}
	f.listing.Lock()
	defer f.listing.Unlock()
	if _, err := f.Seek(nil, 0, io.SeekStart); err != nil {
		return nil, err
	}
	records := make([]byte, 8<<10)
	for {
		n, err := f.Call(func(fd int) (int, error) { return unix.ReadDirent(fd, records) })
		if err != nil && err != syscall.ENOENT { // a removed directory is empty
			return nil, err
		}
		if n == 0 {
			_, err := f.Seek(nil, 0, io.SeekStart) // for a child that has the descriptor too
			return entries, err
		}
		entries = f.appendEntries(entries, records[:n])
	}
}

func (f *OSFile) appendEntries(entries []inode.DirEntry, records []byte) []inode.DirEntry {
	const nameOffset = int(unsafe.Offsetof(unix.Dirent{}.Name))
	for len(records) > nameOffset {
		var head unix.Dirent
		copy(unsafe.Slice((*byte)(unsafe.Pointer(&head)), nameOffset), records)
		size := int(head.Reclen)
		if size <= nameOffset || size > len(records) {
			break
		}
		// The types of entries are those of modes, shifted.
		entry := inode.DirEntry{Name: unix.ByteSliceToString(records[nameOffset:size]), Type: uint32(head.Type) << 12, Inode: head.Ino}
		if records = records[size:]; entry.Name == "." || entry.Name == ".." {
			continue
		}
		if head.Type == unix.DT_UNKNOWN { // some file systems do not say
			var st unix.Stat_t
			if f.Control(func(fd int) error { return unix.Fstatat(fd, entry.Name, &st, unix.AT_SYMLINK_NOFOLLOW) }) == syscall.ENOENT {
				continue
			}
			entry.Type = uint32(st.Mode) & syscall.S_IFMT //nolint:unconvert // Its type varies with the system.
		}
		entries = append(entries, entry)
	}
	return entries
}
