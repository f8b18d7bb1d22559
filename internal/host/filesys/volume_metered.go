package filesys

import (
	"io"
	"math"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
)

// meteredVolume is a real directory with a quota.
type meteredVolume struct {
	rootVolume
	*ledger
	quota     int64
	isCounted bool // since it was mounted; under the ledger's lock
}

// room returns how many bytes are free, which is negative if the directory is over its quota. It is exact
// if that is less than wanted. The caller holds mu.
func (v *meteredVolume) room(wanted int64) (int64, error) {
	if !v.isCounted || v.quota-v.used < wanted {
		if err := v.recount(v.root); err != nil {
			return 0, err
		}
		v.isCounted = true
	}
	return v.quota - v.used, nil
}

// spend runs an operation that takes some bytes, if there is room. The caller holds mu.
func (v *meteredVolume) spend(bytes int64, operation func() error) error {
	if bytes <= 0 {
		return operation()
	}
	room, err := v.room(bytes)
	if err != nil {
		return err
	} else if room < bytes {
		return descriptor.ErrQuota
	}
	v.used += bytes // even if it fails, which it may do halfway
	return operation()
}

// nameCost returns what making p would count. If it exists or cannot, the operation has an answer of its own.
func (v *meteredVolume) nameCost(p place) int64 {
	if _, err := v.stat(p); err == syscall.ENOENT {
		return diskNameCost
	}
	return 0
}

func (v *meteredVolume) create(p place, operation func() error) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.spend(v.nameCost(p), operation)
}

func (v *meteredVolume) mkdir(p place, perm uint32) error {
	return v.create(p, func() error { return v.rootVolume.mkdir(p, perm|descriptor.CountableDir) })
}

func (v *meteredVolume) symlink(target string, p place) error {
	return v.create(p, func() error { return v.rootVolume.symlink(target, p) })
}

func (v *meteredVolume) link(from, to place) error {
	return v.create(to, func() error { return v.rootVolume.link(from, to) })
}

// These two take the lock so that what nameCost has found is still so when the name is made.

func (v *meteredVolume) unlink(p place) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.rootVolume.unlink(p)
}

func (v *meteredVolume) rmdir(p place) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.rootVolume.rmdir(p)
}

// rename needs no room, but can enlarge a directory for good. So a new name is refused once the quota has been passed.
func (v *meteredVolume) rename(from, to place) error {
	const largestEntry = 512
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.nameCost(to) > 0 {
		if room, err := v.room(0); err != nil {
			return err
		} else if room < 0 {
			return descriptor.ErrQuota
		}
		v.used += largestEntry
	}
	return v.rootVolume.rename(from, to)
}

func (v *meteredVolume) chmod(p place, mode uint32) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if st, err := v.stat(p); err == nil && st.IsDir() {
		mode |= descriptor.CountableDir
	}
	return v.rootVolume.chmod(p, mode)
}

func (v *meteredVolume) open(p place, flags int, perm uint32) (f descriptor.File, err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	var cost int64
	if flags&nameless != 0 {
		cost = diskNameCost
	} else if flags&syscall.O_CREAT != 0 {
		cost = v.nameCost(p)
	}
	if err := v.spend(cost, func() (err error) {
		f, err = v.rootVolume.open(p, flags, perm)
		return err
	}); err != nil {
		return nil, err
	}
	return v.adopt(f), nil
}

// adopt puts a file that has just been opened under the quota. The caller holds mu.
func (v *meteredVolume) adopt(f descriptor.File) descriptor.File {
	real, _ := descriptor.AsOSFile(f)
	real.Metered = true
	switch real.Kind() {
	case syscall.S_IFREG:
		f = &meteredFile{real, v}
	case syscall.S_IFDIR:
	default:
		return f
	}
	v.ledger.open[real] = struct{}{}
	return f
}

func (v *meteredVolume) capacity() (descriptor.Capacity, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	err := v.recount(v.root)
	return descriptor.Capacity{Quota: v.quota, Used: v.used, NameCost: diskNameCost}, err
}

// A meteredFile is an open regular file under a quota. Its methods are those of [descriptor.Bounded].
// As it is no plain OSFile, it is neither given to sendfile(2) nor sent through a socket.
type meteredFile struct {
	*descriptor.OSFile
	volume *meteredVolume
}

var _ descriptor.Bounded = (*meteredFile)(nil)

func (f *meteredFile) Write(t *ceval.Thread, p []byte) (n int, err error) {
	t.Blocking(func() { n, err = f.WriteNow(p) })
	return n, err
}

func (f *meteredFile) WriteNow(p []byte) (int, error) {
	f.volume.mu.Lock()
	defer f.volume.mu.Unlock()
	offset, err := f.Seek(nil, 0, io.SeekCurrent)
	if err != nil {
		return 0, err
	}
	n, offset, err := f.write(p, offset) // at an offset, since another thread may move the position meanwhile
	if n > 0 {
		_, err = f.Seek(nil, offset+int64(n), io.SeekStart)
	}
	return n, err
}

func (f *meteredFile) WriteAt(p []byte, offset int64) (int, error) {
	f.volume.mu.Lock()
	defer f.volume.mu.Unlock()
	n, _, err := f.write(p, offset)
	return n, err
}

// write also returns where it wrote, which is the end if the file appends. The caller holds the lock.
func (f *meteredFile) write(p []byte, offset int64) (n int, at int64, err error) {
	size, flags, err := f.extent()
	if err != nil {
		return 0, 0, err
	}
	if flags&unix.O_APPEND != 0 && offset >= 0 {
		offset = size
	}
	if growth := growthOf(size, flags, offset, int64(len(p))); growth > 0 && len(p) > 0 {
		room, err := f.volume.room(growth)
		if err != nil {
			return 0, 0, err
		}
		excess := max(growth-max(room, 0), 0)
		if excess >= int64(len(p)) {
			return 0, 0, descriptor.ErrQuota
		}
		p = p[:int64(len(p))-excess]
		f.volume.used += growth - excess
	}
	n, err = f.Call(func(fd int) (int, error) { return unix.Pwrite(fd, p, offset) })
	return n, offset, err
}

func (f *meteredFile) extent() (size int64, flags int, err error) {
	st, err := f.Stat()
	if err == nil {
		flags, err = unix.FcntlInt(uintptr(f.FD), unix.F_GETFL, 0)
	}
	return st.Size, flags, err
}

// growthOf returns how far a range goes past the end of a file. It is zero where the kernel will refuse the call.
func growthOf(size int64, flags int, offset, length int64) int64 {
	if flags&unix.O_ACCMODE == unix.O_RDONLY || offset < 0 || length < 0 || offset > math.MaxInt64-length {
		return 0
	}
	return offset + length - size
}

// extend runs an operation that makes the file hold a range.
func (f *meteredFile) extend(offset, length int64, operation func() error) error {
	f.volume.mu.Lock()
	defer f.volume.mu.Unlock()
	size, flags, err := f.extent()
	if err != nil {
		return err
	}
	return f.volume.spend(growthOf(size, flags, offset, length), operation)
}

func (f *meteredFile) Truncate(size int64) error {
	return f.extend(0, size, func() error { return unix.Ftruncate(f.FD, size) })
}

func (f *meteredFile) Allocate(offset, length int64) error {
	return f.extend(offset, length, func() error { return descriptor.Allocate(f.FD, offset, length) })
}

func (f *meteredFile) SetAppending(appends bool) error {
	f.volume.mu.Lock()
	defer f.volume.mu.Unlock()
	_, flags, err := f.extent()
	if flags &^= unix.O_APPEND; appends {
		flags |= unix.O_APPEND
	}
	if err == nil {
		_, err = unix.FcntlInt(uintptr(f.FD), unix.F_SETFL, flags)
	}
	return err
}

func (f *meteredFile) Capacity() (descriptor.Capacity, error) { return f.volume.capacity() }

// reopen opens the file afresh, even if it has no name.
func (f *meteredFile) reopen(flags int) (descriptor.File, error) {
	f.volume.mu.Lock()
	defer f.volume.mu.Unlock()
	again, err := reopen(f.OSFile, flags)
	if err != nil {
		return nil, err
	}
	return f.volume.adopt(again), nil
}

func (f *meteredFile) Close() error {
	f.volume.forget(f.OSFile)
	return f.OSFile.Close()
}
