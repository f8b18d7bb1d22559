package descriptor

import (
	"os"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/inode"
)

// A File is what a descriptor refers to. Duplicates of a descriptor share one.
type File interface {
	State() *Description
	Read(t *ceval.Thread, p []byte) (int, error)
	Write(t *ceval.Thread, p []byte) (int, error)
	ReadAt(t *ceval.Thread, p []byte, offset int64) (int, error)
	Seek(t *ceval.Thread, offset int64, whence int) (int64, error)
	Stat() (inode.Stat, error)
	List() ([]inode.DirEntry, error)
	// Poll returns the POLL bits that hold now. After a call, the description's Waiters are
	// woken whenever that may have changed.
	Poll(events int16) int16
	Close() error
}

// A Description is the part that all files have. Its methods are those of a file that can do nothing.
type Description struct {
	refs        atomic.Int32 // descriptors, and calls in progress
	Nonblocking atomic.Bool
	Waiters     ceval.WaitList
	observers   observers
}

func (d *Description) State() *Description                            { return d }
func (*Description) Read(*ceval.Thread, []byte) (int, error)          { return 0, syscall.EBADF }
func (*Description) Write(*ceval.Thread, []byte) (int, error)         { return 0, syscall.EBADF }
func (*Description) ReadAt(*ceval.Thread, []byte, int64) (int, error) { return 0, syscall.ESPIPE }
func (*Description) Seek(*ceval.Thread, int64, int) (int64, error)    { return 0, syscall.ESPIPE }
func (*Description) List() ([]inode.DirEntry, error)                  { return nil, syscall.ENOTDIR }
func (*Description) Poll(events int16) int16                          { return events & (unix.POLLIN | unix.POLLOUT) }
func (*Description) Close() error                                     { return nil }

// Retain adds a reference to f, and returns it.
func Retain(f File) File {
	f.State().refs.Add(1)
	return f
}

// Release drops a reference, and closes the file with the last. A call in progress
// holds one, so a real descriptor is never reused under it.
func Release(f File) error {
	if f.State().refs.Add(-1) == 0 {
		f.State().observers.tell(observer.fileClosing)
		return f.Close()
	}
	return nil
}

// NullFile is the null device.
type NullFile struct{ Description }

func (*NullFile) Read(*ceval.Thread, []byte) (int, error)       { return 0, nil }
func (*NullFile) Write(_ *ceval.Thread, p []byte) (int, error)  { return len(p), nil }
func (*NullFile) Seek(*ceval.Thread, int64, int) (int64, error) { return 0, nil }
func (*NullFile) Stat() (inode.Stat, error) {
	return inode.Virtual(syscall.S_IFCHR|0o666, os.DevNull), nil
}
