package core

import (
	"net/url"
	"slices"
	"strings"

	"github.com/subpy/subpy/ext/sqlite/internal/vfs"
)

// memoryVFS is the name under which SQLite offers files in memory. Every other name means the interpreter's mounts.
const memoryVFS = "memdb"

// An openFile is zero if its handle is free.
type openFile struct {
	vfs.File
	index *vfs.Index
}

func (f openFile) close() vfs.Code {
	if f.index != nil {
		f.index.Unmap(false)
	}
	if f.File == nil {
		return vfs.OK
	}
	return f.Close()
}

func sizeOf(f vfs.File) int {
	if f, ok := f.(*vfs.MemoryFile); ok {
		return f.Share()
	}
	return 0
}

// redirectSharedMemory rewrites a URI that asks for a database in memory with a shared cache. The library has no
// shared cache, so the connections share a file in memory.
func redirectSharedMemory(uri string) (_ string, isShared bool) {
	rest, isURI := strings.CutPrefix(uri, "file:")
	rest, _, _ = strings.Cut(rest, "#")
	name, query, _ := strings.Cut(rest, "?")
	options, _ := url.ParseQuery(query) // SQLite ignores what it cannot read too
	if !isURI || options.Get("cache") != "shared" || name == "" || options.Get("mode") != "memory" && name != ":memory:" {
		return uri, false
	}
	name, _ = url.PathUnescape(name)
	return "file:/" + url.PathEscape(name) + "?vfs=" + memoryVFS, true
}

// HasFiles reports whether others may be waiting for the connection's locks. It needs no Run.
func (c *Conn) HasFiles() bool {
	return slices.ContainsFunc(c.files, func(f openFile) bool { return f.File != nil })
}

// Stamp returns a number that changes when anyone commits to one of the connection's databases in WAL mode.
func (c *Conn) Stamp() (stamp uint64) {
	for _, f := range c.files {
		if f.index != nil {
			stamp += f.index.Stamp()
		}
	}
	return stamp
}

func (c imports) Xgo_vfs_find(name int32) int32 {
	return truth(slices.Contains([]string{memoryVFS, "unix", "unix-excl", "unix-none"}, string(c.text(name))))
}

func (c *Conn) isInMemory(system int32) bool {
	return string(c.text(c.word(system+vfsName))) == memoryVFS
}

func (c imports) Xgo_full_pathname(system, name, room, result int32) int32 {
	full, code := string(c.text(name)), vfs.OK
	if !c.isInMemory(system) {
		full, code = c.fs.FullName(full)
	}
	if len(full) >= int(room) {
		return int32(vfs.CantOpen)
	}
	copy(c.bytes(result, room), full+"\x00")
	return int32(code)
}

func (c imports) Xgo_access(system, name, _, result int32) int32 {
	exists, code := false, vfs.OK
	if !c.isInMemory(system) {
		exists, code = c.fs.Exists(string(c.text(name)))
	}
	c.setWord(result, truth(exists))
	return int32(code)
}

func (c imports) Xgo_delete(system, name, isDurable int32) int32 {
	if c.isInMemory(system) {
		return 0
	}
	return int32(c.fs.Delete(string(c.text(name)), isDurable != 0))
}

func (c imports) Xgo_open(system, name, file, wanted, granted, hasIndex int32) int32 {
	f, flags, code := c.openFile(c.isInMemory(system), string(c.text(name)), vfs.Flags(wanted))
	if code != vfs.OK {
		return int32(code)
	}
	opened := openFile{File: f}
	if flags&vfs.OpenDatabase != 0 {
		opened.index = vfs.NewIndex(f, &c.memory)
	} else if flags&vfs.OpenWAL != 0 {
		c.keepSynchronous()
	}
	handle := slices.Index(c.files, openFile{})
	if handle < 0 {
		handle, c.files = len(c.files), append(c.files, openFile{})
	}
	c.files[handle] = opened
	c.setWord(file+fileHandle, int32(handle))
	if c.setWord(hasIndex, truth(opened.index != nil)); granted != 0 {
		c.setWord(granted, int32(flags))
	}
	return 0
}

func (c *Conn) openFile(isInMemory bool, name string, flags vfs.Flags) (f vfs.File, _ vfs.Flags, _ vfs.Code) {
	switch isDatabase := flags&vfs.OpenDatabase != 0; {
	case name == "":
		f = c.fs.Temporary()
	case !isInMemory:
		return c.fs.Open(name, flags)
	case isDatabase && c.lent != nil:
		f, c.lent = c.lent, nil
	case isDatabase && name[0] == '/':
		f = c.store.Open(c.client, name)
	default:
		f = c.fs.InMemory()
	}
	return f, flags, vfs.OK
}

func (c *Conn) file(p int32) *openFile { return &c.files[c.word(p+fileHandle)] }

func (c imports) Xgo_close(file int32) int32 {
	closing := *c.file(file)
	*c.file(file) = openFile{}
	return int32(closing.close())
}

func (c imports) Xgo_read(file, p, size int32, offset int64) int32 {
	return int32(c.file(file).Read(c.bytes(p, size), offset))
}

func (c imports) Xgo_write(file, p, size int32, offset int64) int32 {
	return int32(c.file(file).Write(c.bytes(p, size), offset))
}

func (c imports) Xgo_truncate(file int32, size int64) int32 {
	return int32(c.file(file).Truncate(size))
}
func (c imports) Xgo_sync(file, _ int32) int32     { return int32(c.file(file).Sync()) }
func (c imports) Xgo_lock(file, level int32) int32 { return int32(c.file(file).Lock(vfs.Level(level))) }
func (c imports) Xgo_unlock(file, level int32) int32 {
	return int32(c.file(file).Unlock(vfs.Level(level)))
}
func (c imports) Xgo_sector_size(int32) int32 { return 4096 }

func (c imports) Xgo_device_characteristics(int32) int32 {
	const powersafeOverwrite, subpageRead = 0x1000, 0x8000
	return powersafeOverwrite | subpageRead
}

func (c imports) Xgo_file_size(file, result int32) int32 {
	size, code := c.file(file).Size()
	c.setLong(result, size)
	return int32(code)
}

func (c imports) Xgo_check_reserved_lock(file, result int32) int32 {
	isReserved, code := c.file(file).IsReserved()
	c.setWord(result, truth(isReserved))
	return int32(code)
}

func (c imports) Xgo_file_control(file, operation, argument int32) int32 {
	const hasMoved = 20
	if f, ok := c.file(file).File.(*vfs.DiskFile); ok && operation == hasMoved {
		c.setWord(argument, truth(f.HasMoved()))
		return 0
	}
	return int32(vfs.NotFound)
}

func (c imports) Xgo_shm_map(file, region, size, mayExtend, result int32) int32 {
	at, code := c.file(file).index.Map(int(region), int(size), mayExtend != 0)
	c.setWord(result, int32(at))
	return int32(code)
}

func (c imports) Xgo_shm_lock(file, slot, count, flags int32) int32 {
	return int32(c.file(file).index.Lock(slot, count, flags))
}

func (c imports) Xgo_shm_unmap(file, mustDelete int32) int32 {
	c.file(file).index.Unmap(mustDelete != 0)
	return 0
}

func (c imports) Xgo_shm_barrier(int32) { c.fence.Add(1) }
