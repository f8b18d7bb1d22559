package wasi

import (
	"math"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/clocks"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/internal/host/inode"
)

// The values of a filetype.
const (
	typeUnknown = iota
	typeBlockDevice
	typeCharacterDevice
	typeDirectory
	typeRegular
	_ // a datagram socket, which a mode cannot tell from the next
	typeSocket
	typeLink
)

// fileType converts the S_IFMT bits of a mode.
func fileType(mode uint32) byte {
	switch mode {
	case syscall.S_IFBLK:
		return typeBlockDevice
	case syscall.S_IFCHR:
		return typeCharacterDevice
	case syscall.S_IFDIR:
		return typeDirectory
	case syscall.S_IFREG:
		return typeRegular
	case syscall.S_IFSOCK:
		return typeSocket
	case syscall.S_IFLNK:
		return typeLink
	}
	return typeUnknown
}

// fdFlags are the system's flags for the bits of an fdflags: append, dsync, nonblock, rsync and sync.
var fdFlags = []int{syscall.O_APPEND, syscall.O_DSYNC, syscall.O_NONBLOCK, syscall.O_SYNC, syscall.O_SYNC}

// systemFlags translates each bit of a set of WASI's through a table.
func systemFlags(table []int, bits uint32) (flags int, err error) {
	if bits>>len(table) != 0 {
		return 0, syscall.EINVAL
	}
	for i, flag := range table {
		if bits&(1<<i) != 0 {
			flags |= flag
		}
	}
	return flags, nil
}

func (f *file) stat(h *host.Host) (inode.Stat, error) {
	if f.fd == root {
		return h.Files.Stat(filesys.At(rootName), true)
	}
	return h.Descriptors.Fstat(f.fd)
}

func (f *file) flags(h *host.Host) (int, error) {
	if f.fd == root {
		return syscall.O_RDONLY, nil
	}
	return h.Descriptors.StatusFlags(f.fd)
}

func fdFdstatGet(g *Guest, fd uint32, result pointer) error {
	f, err := g.file(fd, 0)
	if err != nil {
		return err
	}
	st, err := query(g, f.stat)
	if err != nil {
		return err
	}
	flags, err := f.flags(g.host())
	if err != nil {
		return err
	}
	kind, own := fileType(st.Type()), rightsOf(flags)&^f.dropped
	// A terminal is a character device that cannot seek. Standard output passes for one, so that C's library writes each
	// line at once: a module never exits, so what it kept in a buffer would be lost.
	if f.isStream() && f.fd == syscall.Stdout || g.host().Terminals.IsTerminal(f.fd) {
		kind, own = typeCharacterDevice, own&^(rightSeek|rightTell)
	}
	var bits uint16
	for i, flag := range fdFlags {
		if flags&flag == flag {
			bits |= 1 << i
		}
	}
	record := [24]byte{kind}
	le.PutUint16(record[2:], bits)
	le.PutUint64(record[8:], uint64(own))
	le.PutUint64(record[16:], uint64(allRights&^f.droppedBelow))
	return g.put(result, record[:])
}

func fdFdstatSetFlags(g *Guest, fd, bits uint32) error {
	f, err := g.file(fd, rightSetFlags)
	if err != nil {
		return err
	}
	flags, err := systemFlags(fdFlags, bits)
	if err != nil {
		return err
	}
	const settable = syscall.O_APPEND | syscall.O_NONBLOCK
	old, err := f.flags(g.host())
	switch {
	case err != nil || (old^flags)&settable == 0:
		return err
	case f.opened == nil: // Go's runtime would otherwise make Python's own streams non-blocking
		return syscall.ENOTSUP
	}
	return g.host().Descriptors.SetStatusFlags(f.fd, old&^settable|flags&settable)
}

// timestamp returns the nanoseconds since the epoch, or the nearest that a guest can hold.
func timestamp(when time.Time) uint64 {
	switch seconds := when.Unix(); {
	case seconds < 0:
		return 0
	case uint64(seconds) >= math.MaxUint64/uint64(time.Second):
		return math.MaxUint64
	default:
		return uint64(seconds)*uint64(time.Second) + uint64(when.Nanosecond())
	}
}

// putStat stores the filestat that stat finds.
func (g *Guest) putStat(result pointer, stat func(*host.Host) (inode.Stat, error)) error {
	st, err := query(g, stat)
	if err != nil {
		return err
	}
	record := make([]byte, 0, 64)
	for _, field := range [...]uint64{
		st.Dev, st.Ino, uint64(fileType(st.Type())), st.Links, uint64(st.Size),
		timestamp(st.Atime), timestamp(st.Mtime), timestamp(st.Ctime),
	} {
		record = le.AppendUint64(record, field)
	}
	return g.put(result, record)
}

func fdFilestatGet(g *Guest, fd uint32, result pointer) error {
	f, err := g.file(fd, rightStat)
	if err != nil {
		return err
	}
	return g.putStat(result, f.stat)
}

func fdFilestatSetSize(g *Guest, fd uint32, size int64) error {
	return g.onFile(fd, rightSetSize, func(tb *descriptor.Table, fd int) error { return tb.Ftruncate(fd, size) })
}

// An fstflags has these bits for the time of access, and then the same for that of modification.
const (
	timeGiven = 1 << iota
	timeNow
)

// newTimes returns the times to set on a file, as [filesys.View.Utimes] takes them. One that is to stay comes from stat.
func (g *Guest) newTimes(atime, mtime uint64, bits uint32, stat func(*host.Host) (inode.Stat, error)) ([]unix.Timespec, error) {
	const both = timeGiven | timeNow
	switch {
	case bits>>4 != 0 || bits&both == both || bits>>2 == both:
		return nil, syscall.EINVAL
	case bits == timeNow|timeNow<<2:
		return nil, nil // which needs only the right to write
	}
	st, err := query(g, stat)
	choose := func(when time.Time, given uint64, bits uint32) unix.Timespec {
		switch bits & both {
		case timeGiven:
			when = time.Unix(int64(given/1e9), int64(given%1e9))
		case timeNow:
			when = clocks.Now(g.Thread.Sched)
		}
		return unix.Timespec{Sec: when.Unix(), Nsec: int64(when.Nanosecond())}
	}
	return []unix.Timespec{choose(st.Atime, atime, bits), choose(st.Mtime, mtime, bits>>2)}, err
}

func fdFilestatSetTimes(g *Guest, fd uint32, atime, mtime uint64, bits uint32) error {
	f, err := g.file(fd, rightSetTimes)
	if err != nil {
		return err
	}
	times, err := g.newTimes(atime, mtime, bits, f.stat)
	if err != nil {
		return err
	}
	return g.change(func(h *host.Host) error {
		if f.fd == root {
			return h.Files.Utimes(filesys.At(rootName), times, true)
		}
		return h.Descriptors.Futimes(f.fd, times)
	})
}
