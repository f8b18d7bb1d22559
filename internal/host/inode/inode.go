// Package inode describes files as stat(2) and readdir(3) do, whether or not the kernel knows them.
package inode

import (
	"hash/fnv"
	"io/fs"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// VirtualDevice is the first device number of files that no kernel knows.
	VirtualDevice = 1 << 48
	blockSize     = 4096
)

// Stat is what stat(2) says about a file.
type Stat struct {
	Mode, UID, GID          uint32
	Dev, Ino, Links, Rdev   uint64
	Size, BlockSize, Blocks int64
	Atime, Mtime, Ctime     time.Time
}

// Type returns the S_IFMT bits of the mode.
func (s *Stat) Type() uint32 { return s.Mode & syscall.S_IFMT }

// IsDir reports whether the file is a directory.
func (s *Stat) IsDir() bool { return s.Type() == syscall.S_IFDIR }

// IsRegular reports whether the file is a regular file.
func (s *Stat) IsRegular() bool { return s.Type() == syscall.S_IFREG }

// IsLink reports whether the file is a symbolic link.
func (s *Stat) IsLink() bool { return s.Type() == syscall.S_IFLNK }

// An ID tells a file from all others.
type ID struct{ device, number uint64 }

// ID returns the identity of the file.
func (s *Stat) ID() ID { return ID{s.Dev, s.Ino} }

// CheckOwnerStays is chown(2) where owners cannot be changed. An id of -1 asks for no change.
func (s *Stat) CheckOwnerStays(uid, gid int) error {
	stays := func(id int, has uint32) bool { return int32(id) == -1 || uint32(id) == has }
	if !stays(uid, s.UID) || !stays(gid, s.GID) {
		return syscall.EPERM
	}
	return nil
}

// A DirEntry is one name in a directory.
type DirEntry struct {
	Name string
	// Type holds the S_IFMT bits of the entry itself, not of what it links to.
	Type uint32
	// Inode is zero if the listing does not give it.
	Inode uint64
}

// FromUnix converts what package unix reports.
//
//nolint:unconvert // The types of the fields vary with the system.
func FromUnix(st *unix.Stat_t) Stat {
	return Stat{
		Mode: uint32(st.Mode), UID: st.Uid, GID: st.Gid,
		Dev: uint64(st.Dev), Ino: st.Ino, Links: uint64(st.Nlink), Rdev: uint64(st.Rdev),
		Size: st.Size, BlockSize: int64(st.Blksize), Blocks: st.Blocks,
		Atime: time.Unix(st.Atim.Unix()), Mtime: time.Unix(st.Mtim.Unix()), Ctime: time.Unix(st.Ctim.Unix()),
	}
}

// FromSyscall converts what package os reports.
//
//nolint:unconvert // The types of the fields vary with the system.
func FromSyscall(st *syscall.Stat_t) Stat {
	atime, mtime, ctime := fileTimes(st)
	return Stat{
		Mode: uint32(st.Mode), UID: st.Uid, GID: st.Gid,
		Dev: uint64(st.Dev), Ino: st.Ino, Links: uint64(st.Nlink), Rdev: uint64(st.Rdev),
		Size: st.Size, BlockSize: int64(st.Blksize), Blocks: st.Blocks,
		Atime: time.Unix(atime.Unix()), Mtime: time.Unix(mtime.Unix()), Ctime: time.Unix(ctime.Unix()),
	}
}

// FromInfo describes a file of an fs.FS, which everybody may read and nobody may write.
func FromInfo(info fs.FileInfo, device uint64, name string) Stat {
	perm := uint32(info.Mode()&0o111) | 0o444
	if info.IsDir() {
		perm = 0o555
	}
	st := Virtual(fileType(info.Mode())|perm, name)
	st.Dev, st.Size, st.Blocks = device, info.Size(), (max(info.Size(), 0)+511)/512
	if mtime := info.ModTime(); !mtime.IsZero() {
		st.Atime, st.Mtime, st.Ctime = mtime, mtime, mtime
	}
	return st
}

// Virtual describes a file that has no inode. Its number comes from its name, so that
// os.path.samefile works.
func Virtual(mode uint32, name string) Stat {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	epoch := time.Unix(0, 0)
	return Stat{
		Mode: mode, Dev: VirtualDevice, Ino: hash.Sum64() >> 1, Links: 1, BlockSize: blockSize,
		Atime: epoch, Mtime: epoch, Ctime: epoch,
	}
}

func fileType(mode fs.FileMode) uint32 {
	switch {
	case mode.IsDir():
		return syscall.S_IFDIR
	case mode&fs.ModeSymlink != 0:
		return syscall.S_IFLNK
	case mode&fs.ModeNamedPipe != 0:
		return syscall.S_IFIFO
	case mode&fs.ModeSocket != 0:
		return syscall.S_IFSOCK
	case mode&fs.ModeCharDevice != 0:
		return syscall.S_IFCHR
	case mode&fs.ModeDevice != 0:
		return syscall.S_IFBLK
	}
	return syscall.S_IFREG
}

// DirEntries converts a listing of package fs.
func DirEntries(entries []fs.DirEntry) []DirEntry {
	converted := make([]DirEntry, len(entries))
	for i, e := range entries {
		converted[i] = DirEntry{Name: e.Name(), Type: fileType(e.Type())}
	}
	return converted
}
