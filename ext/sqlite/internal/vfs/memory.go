package vfs

// chunkSize is small enough for a journal, and lets a large file grow without being copied.
const chunkSize = 16 << 10

// A Store has the named databases in memory that the connections of one interpreter share. The zero value is empty.
type Store struct{ named map[string]*contents }

// contents is the data and the locks of a file in memory.
type contents struct {
	chunks  [][]byte
	size    int64
	users   int
	readers int
	writer  *MemoryFile
}

// A MemoryFile is one connection's view of a file in memory. The data goes when the last view is closed.
type MemoryFile struct {
	*contents
	owner Owner
	store *Store // nil if the file has no name
	name  string
	level Level
}

// InMemory returns an empty file with no name.
func (fs *FS) InMemory() *MemoryFile {
	return &MemoryFile{contents: &contents{users: 1}, owner: fs.Owner}
}

// Open opens a database, which is empty unless another connection has it open.
func (s *Store) Open(owner Owner, name string) *MemoryFile {
	if s.named == nil {
		s.named = map[string]*contents{}
	}
	if s.named[name] == nil {
		s.named[name] = &contents{}
	}
	s.named[name].users++
	return &MemoryFile{contents: s.named[name], owner: owner, store: s, name: name}
}

// Share returns the part of the file's memory that this view answers for.
func (f *MemoryFile) Share() int { return len(f.chunks) * chunkSize / max(f.users, 1) }

func (f *MemoryFile) from(offset int64) []byte { return f.chunks[offset/chunkSize][offset%chunkSize:] }

// Read implements File.
func (f *MemoryFile) Read(p []byte, offset int64) Code {
	for len(p) > 0 && offset < f.size {
		n := copy(p[:min(int64(len(p)), f.size-offset)], f.from(offset))
		p, offset = p[n:], offset+int64(n)
	}
	if clear(p); len(p) > 0 {
		return ShortRead
	}
	return OK
}

// Write implements File.
func (f *MemoryFile) Write(p []byte, offset int64) Code {
	if code := f.Truncate(max(f.size, offset+int64(len(p)))); code != OK {
		return code
	}
	for len(p) > 0 {
		n := copy(f.from(offset), p)
		p, offset = p[n:], offset+int64(n)
	}
	return OK
}

// Truncate implements File.
func (f *MemoryFile) Truncate(size int64) Code {
	count := int((size + chunkSize - 1) / chunkSize)
	if count > len(f.chunks) && !f.owner.Allocate((count-len(f.chunks))*chunkSize) {
		return IONoMemory
	}
	for len(f.chunks) < count {
		f.chunks = append(f.chunks, make([]byte, chunkSize))
	}
	if clear(f.chunks[count:]); size < f.size && size%chunkSize != 0 {
		clear(f.from(size))
	}
	f.chunks, f.size = f.chunks[:count], size
	return OK
}

// Sync implements File.
func (f *MemoryFile) Sync() Code { return OK }

// Size implements File.
func (f *MemoryFile) Size() (int64, Code) { return f.size, OK }

// Lock implements File.
func (f *MemoryFile) Lock(level Level) Code {
	if f.level >= level || f.tryLock(level) || f.owner.FreeLocks() && f.tryLock(level) {
		return OK
	}
	return Busy
}

func (f *MemoryFile) tryLock(level Level) bool {
	switch {
	case level == Shared && f.writer != nil && f.writer.level >= Pending, level > Shared && f.writer != nil && f.writer != f:
		return false
	case level == Shared:
		f.readers++
	case level == Exclusive && f.readers > 1:
		f.writer, f.level = f, Pending
		return false
	default:
		f.writer = f
	}
	f.level = level
	return true
}

// Unlock implements File.
func (f *MemoryFile) Unlock(level Level) Code {
	if f.writer == f {
		f.writer = nil
	}
	if f.level > Unlocked && level == Unlocked {
		f.readers--
	}
	f.level = min(f.level, level)
	return OK
}

// IsReserved implements File.
func (f *MemoryFile) IsReserved() (bool, Code) { return f.writer != nil, OK }

// Close implements File.
func (f *MemoryFile) Close() Code {
	f.Unlock(Unlocked)
	if f.users--; f.users == 0 && f.store != nil {
		delete(f.store.named, f.name)
	}
	return OK
}
