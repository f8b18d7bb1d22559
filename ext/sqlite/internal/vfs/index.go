package vfs

import (
	"encoding/binary"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/arena"
	"github.com/subpy/subpy/internal/host/descriptor"
)

// The layout of a WAL index. See https://sqlite.org/walformat.html.
const (
	checksumOffset = 40
	firstLockByte  = 120
	writeLockByte  = firstLockByte
	inUseByte      = 128 // every user has a read lock here, so the first knows that the contents are stale
)

// Pages is the part of SQLite's memory into which files are mapped.
type Pages interface {
	Arena() *arena.Arena
	// TakePage returns the offset of an unused page, if there is memory for one.
	TakePage() (at int, ok bool)
	ReturnPage(at int)
}

// An Index is the memory that all users of a database in WAL mode share, through the file that ends in -shm.
type Index struct {
	database   *DiskFile
	memory     Pages
	file       *DiskFile // nil until it is first mapped
	isReadOnly bool
	hasJoined  bool
	pages      []int
}

// NewIndex returns the index of a database, or nil if the database is of a kind that cannot have one.
func NewIndex(database File, memory Pages) *Index {
	f, ok := database.(*DiskFile)
	if !ok || f.table().Control(f.fd, syscall.ENODEV, func(int) error { return nil }) != nil {
		return nil
	}
	return &Index{database: f, memory: memory}
}

func (x *Index) open() Code {
	fs, name := x.database.fs, x.database.name+"-shm"
	permissions := fs.permissionsOf(x.database.name)
	f, err := fs.open(name, syscall.O_RDWR|syscall.O_CREAT, permissions)
	if x.isReadOnly = err != nil; x.isReadOnly {
		if f, err = fs.open(name, syscall.O_RDONLY, 0); err != nil {
			return CantOpen
		}
	}
	f.adopt(permissions)
	x.file = f
	return OK
}

// join marks the index as in use, and empties it if it was not.
func (x *Index) join(f *DiskFile) Code {
	switch kind, code := f.lockOfOthers(inUseByte, 1); {
	case code != OK:
		return code
	case kind == unix.F_WRLCK:
		return Busy
	case kind == unix.F_UNLCK && x.isReadOnly:
		return ReadOnlyCantInit
	case kind == unix.F_UNLCK:
		if code := f.setLock(unix.F_WRLCK, inUseByte, 1); code != OK {
			return code
		}
		if f.Truncate(0) != OK {
			return IOIndexOpen
		}
	}
	return f.setLock(unix.F_RDLCK, inUseByte, 1)
}

// Map returns the address of a region of the index, or 0 if there is no such region and it is not to be made.
func (x *Index) Map(region, size int, mayExtend bool) (at int, code Code) {
	if x.file == nil {
		if code = x.open(); code != OK {
			return 0, code
		}
	}
	if !x.hasJoined {
		if code = x.join(x.file); code != OK {
			return 0, code
		}
		x.hasJoined = true
	}
	if x.isReadOnly {
		code = ReadOnly
	}
	start := region * size
	switch length, failure := x.file.Size(); {
	case failure != OK:
		return 0, IOIndexSize
	case length >= int64(start+size):
	case !mayExtend:
		return 0, code
	case !x.extend(length, int64(start+size)):
		return 0, IOIndexSize
	}
	for len(x.pages) <= start/arena.PageSize {
		if failure := x.mapNextPage(); failure != OK {
			return 0, failure
		}
	}
	return x.pages[start/arena.PageSize] + start%arena.PageSize, code
}

// extend writes to each new block, so that a full disk is an error now and not a fault later.
func (x *Index) extend(from, to int64) bool {
	const block = 4096
	for end := from - from%block + block; end <= to; end += block {
		if x.file.Write([]byte{0}, end-1) != OK {
			return false
		}
	}
	return true
}

// mapNextPage maps from a descriptor of its own. A mapping keeps its file open, and would keep the locks with it.
func (x *Index) mapNextPage() Code {
	mode := syscall.O_RDWR
	if x.isReadOnly {
		mode = syscall.O_RDONLY
	}
	f, err := x.file.fs.open(x.file.name, mode, 0)
	if err != nil {
		return IOIndexMap
	}
	defer f.Close()
	if x.file.HasMoved() {
		return IOIndexMap
	}
	at, ok := x.memory.TakePage()
	if !ok {
		return IONoMemory
	}
	err = f.table().Use(f.fd, func(file descriptor.File) error {
		return x.memory.Arena().Share(at, file, int64(len(x.pages))*arena.PageSize, !x.isReadOnly)
	})
	if err == nil {
		x.pages = append(x.pages, at)
	}
	return IOIndexMap.onError(err)
}

// Lock sets the lock on some of the index's slots. The flags are those of xShmLock.
func (x *Index) Lock(slot, count, flags int32) Code {
	const unlock, shared = 1, 4
	kind, start := int16(unix.F_WRLCK), firstLockByte+int64(slot)
	switch {
	case x.file == nil:
		return IOLock
	case flags&unlock != 0:
		kind = unix.F_UNLCK
	case flags&shared != 0:
		kind = unix.F_RDLCK
	}
	code := x.file.setLock(kind, start, int64(count))
	if code == Busy && start == writeLockByte && x.file.fs.Owner.FreeLocks() { // the others are often busy, and SQLite does without
		code = x.file.setLock(kind, start, int64(count))
	}
	return code
}

// Stamp returns a number that changes with each commit.
func (x *Index) Stamp() uint64 {
	if len(x.pages) == 0 {
		return 0
	}
	return binary.NativeEndian.Uint64(x.memory.Arena().Data[x.pages[0]+checksumOffset:])
}

// Unmap lets go of the index, and removes its file if asked.
func (x *Index) Unmap(mustDelete bool) {
	for _, at := range x.pages {
		if x.memory.Arena().Unshare(at) == nil {
			x.memory.ReturnPage(at)
		}
	}
	if x.pages = nil; x.file == nil {
		return
	}
	if mustDelete {
		x.file.fs.Delete(x.file.name, false)
	}
	x.file.setLock(unix.F_UNLCK, 0, 0)
	x.file.Close()
	x.file, x.hasJoined = nil, false
}
