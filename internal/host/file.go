package host

import (
	"os"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
)

// A file is what a descriptor refers to. Duplicates of a descriptor share one.
type file interface {
	state() *description
	read(t *ceval.Thread, p []byte) (int, error)
	write(t *ceval.Thread, p []byte) (int, error)
	readAt(p []byte, offset int64) (int, error)
	seek(offset int64, whence int) (int64, error)
	stat() (Stat, error)
	list() ([]DirEntry, error)
	// poll returns the POLL bits that hold now. After a call, the description's waiters are
	// woken whenever that may have changed.
	poll(events int16) int16
	close() error
}

// A description is the part that all files have. Its methods are those of a file that can do nothing.
type description struct {
	refs        atomic.Int32 // descriptors, and calls in progress
	nonblocking atomic.Bool
	waiters     ceval.WaitList
	dirPath     string // where it was opened, if it is a directory
}

func (d *description) state() *description                    { return d }
func (*description) read(*ceval.Thread, []byte) (int, error)  { return 0, syscall.EBADF }
func (*description) write(*ceval.Thread, []byte) (int, error) { return 0, syscall.EBADF }
func (*description) readAt([]byte, int64) (int, error)        { return 0, syscall.ESPIPE }
func (*description) seek(int64, int) (int64, error)           { return 0, syscall.ESPIPE }
func (*description) list() ([]DirEntry, error)                { return nil, syscall.ENOTDIR }
func (*description) poll(events int16) int16                  { return events & (unix.POLLIN | unix.POLLOUT) }
func (*description) close() error                             { return nil }

func retain(f file) file {
	f.state().refs.Add(1)
	return f
}

// release drops a reference, and closes the file with the last. A call in progress
// holds one, so a real descriptor is never reused under it.
func release(f file) error {
	if f.state().refs.Add(-1) == 0 {
		return f.close()
	}
	return nil
}

// nullFile is the null device.
type nullFile struct{ description }

func (*nullFile) read(*ceval.Thread, []byte) (int, error)      { return 0, nil }
func (*nullFile) write(_ *ceval.Thread, p []byte) (int, error) { return len(p), nil }
func (*nullFile) seek(int64, int) (int64, error)               { return 0, nil }
func (*nullFile) stat() (Stat, error)                          { return virtualStat(syscall.S_IFCHR|0o666, os.DevNull), nil }
