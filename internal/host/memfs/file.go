package memfs

import (
	"math"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/inode"
)

// A File is an open node. Its methods are those of [descriptor.Virtual].
type File struct {
	descriptor.Description
	tree      *Tree
	node      *Node
	isMutable bool

	flags    int
	position int64
	isClosed bool
}

var _ descriptor.Virtual = (*File)(nil)

// Dir returns the directory that is open, or nil if the file is of another kind.
func (f *File) Dir() *Node {
	if f.node.dir == nil {
		return nil
	}
	return f.node
}

func (f *File) isUsable() bool { return !f.isClosed && f.flags&pathOnly == 0 }

// allows reports whether the file is open for O_RDONLY or O_WRONLY.
func (f *File) allows(mode int) bool {
	has := f.flags & unix.O_ACCMODE
	return f.isUsable() && (has == mode || has == unix.O_RDWR)
}

// transfer gives up the turn only for a large copy, since getting it back from a busy thread takes a switch interval.
func transfer(t *ceval.Thread, p []byte, move func([]byte) (int, error)) (n int, err error) {
	if len(p) < 1<<20 {
		return move(p)
	}
	t.Blocking(func() { n, err = move(p) })
	return n, err
}

func (f *File) Read(t *ceval.Thread, p []byte) (int, error)  { return transfer(t, p, f.ReadNow) }
func (f *File) Write(t *ceval.Thread, p []byte) (int, error) { return transfer(t, p, f.WriteNow) }

func (f *File) ReadAt(t *ceval.Thread, p []byte, offset int64) (int, error) {
	return transfer(t, p, func(p []byte) (int, error) { return f.readAtNow(p, offset) })
}

// ReadNow is Read for a goroutine that has no thread.
func (f *File) ReadNow(p []byte) (int, error) {
	f.tree.mu.Lock()
	defer f.tree.mu.Unlock()
	n, err := f.read(p, f.position)
	f.position += int64(n)
	return n, err
}

func (f *File) readAtNow(p []byte, offset int64) (int, error) {
	f.tree.mu.Lock()
	defer f.tree.mu.Unlock()
	return f.read(p, offset)
}

func (f *File) read(p []byte, offset int64) (int, error) {
	switch {
	case offset < 0 || offset > math.MaxInt64-int64(len(p)):
		return 0, syscall.EINVAL
	case !f.allows(unix.O_RDONLY):
		return 0, syscall.EBADF
	case f.node.dir != nil:
		return 0, syscall.EISDIR
	}
	return f.node.data.readAt(p, offset), nil
}

func (f *File) WriteNow(p []byte) (int, error) {
	f.tree.mu.Lock()
	defer f.tree.mu.Unlock()
	offset := f.writingOffset(f.position)
	n, err := f.write(p, offset)
	if n > 0 {
		f.position = offset + int64(n)
	}
	return n, err
}

func (f *File) WriteAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, syscall.EINVAL
	}
	f.tree.mu.Lock()
	defer f.tree.mu.Unlock()
	return f.write(p, f.writingOffset(offset))
}

func (f *File) writingOffset(wanted int64) int64 {
	if f.flags&unix.O_APPEND != 0 {
		return f.node.data.size
	}
	return wanted
}

func (f *File) write(p []byte, offset int64) (int, error) {
	n := f.node
	switch {
	case !f.allows(unix.O_WRONLY):
		return 0, syscall.EBADF
	case len(p) == 0:
		return 0, nil
	case offset > math.MaxInt64-int64(len(p)):
		return 0, syscall.EINVAL
	case offset >= n.largestSize():
		return 0, descriptor.ErrQuota
	}
	p = p[:min(int64(len(p)), n.largestSize()-offset)]
	if err := n.resize(max(n.data.size, offset+int64(len(p)))); err != nil {
		return 0, err
	}
	n.data.writeAt(p, offset)
	return len(p), nil
}

// use calls work with the tree locked, unless the file only stands for its node.
func (f *File) use(work func() error) error {
	f.tree.mu.Lock()
	defer f.tree.mu.Unlock()
	if !f.isUsable() {
		return syscall.EBADF
	}
	return work()
}

// alter is use for a change that the file's access mode has no say in.
func (f *File) alter(work func() error) error {
	if !f.isMutable {
		return syscall.EROFS
	}
	return f.use(work)
}

func (f *File) Seek(_ *ceval.Thread, offset int64, whence int) (position int64, err error) {
	err = f.use(func() error {
		if f.node.dir != nil && whence != unix.SEEK_SET && whence != unix.SEEK_CUR {
			return syscall.EINVAL
		}
		if position, err = descriptor.SeekTarget(f.position, offset, whence, func() (int64, error) { return f.node.data.size, nil }); err == nil {
			f.position = position
		}
		return err
	})
	return position, err
}

func (f *File) Truncate(size int64) error {
	if size < 0 {
		return syscall.EINVAL
	}
	return f.use(func() error {
		if !f.allows(unix.O_WRONLY) {
			return syscall.EINVAL
		}
		return f.node.resize(size)
	})
}

func (f *File) Allocate(offset, length int64) error {
	return f.use(func() error {
		switch {
		case offset < 0 || length <= 0:
			return syscall.EINVAL
		case !f.allows(unix.O_WRONLY):
			return syscall.EBADF
		case offset > math.MaxInt64-length:
			return syscall.EFBIG
		}
		return f.node.resize(max(f.node.data.size, offset+length))
	})
}

func (f *File) Sync() error { return f.use(func() error { return nil }) }

func (f *File) Chmod(mode uint32) error { return f.alter(func() error { return f.node.chmod(mode) }) }

func (f *File) SetTimes(times []unix.Timespec) error {
	return f.alter(func() error {
		f.node.setTimes(times)
		return nil
	})
}

func (f *File) Flags() int {
	f.tree.mu.Lock()
	defer f.tree.mu.Unlock()
	return f.flags
}

func (f *File) SetAppending(appends bool) error {
	return f.use(func() error {
		if f.flags &^= unix.O_APPEND; appends {
			f.flags |= unix.O_APPEND
		}
		return nil
	})
}

func (f *File) Stat() (inode.Stat, error) {
	f.tree.mu.Lock()
	defer f.tree.mu.Unlock()
	return f.node.stat(), nil
}

func (f *File) List() (entries []inode.DirEntry, err error) {
	if f.node.dir == nil {
		return nil, syscall.ENOTDIR
	}
	err = f.use(func() error {
		entries = f.node.list()
		return nil
	})
	return entries, err
}

func (f *File) Capacity() (descriptor.Capacity, error) {
	return descriptor.Capacity{Quota: f.tree.quota, Used: f.tree.Used(), NameCost: nameCost, IsReadOnly: !f.isMutable}, nil
}

func (f *File) Close() error {
	f.tree.mu.Lock()
	defer f.tree.mu.Unlock()
	if f.isClosed {
		return syscall.EBADF
	}
	f.isClosed = true
	f.node.dropLocks(f.State())
	f.node.dropLocks(wholeFile{f})
	f.node.release()
	return nil
}
