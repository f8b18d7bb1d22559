package memfs

import (
	"io"
	"io/fs"
	"path"
	"syscall"

	"github.com/subpy/subpy/internal/host/inode"
)

// A reader is an open file or directory as an [fs.File].
type reader struct {
	file *File
	name string

	isListed bool
	unlisted []fs.DirEntry
}

func (r *reader) fail(op string, err error) error {
	if err == syscall.EBADF {
		err = fs.ErrClosed
	}
	return pathError(op, r.name, err)
}

func (r *reader) Stat() (fs.FileInfo, error) {
	st, err := r.file.Stat()
	return inode.Info(path.Base(r.name), st), err
}

func (r *reader) Read(p []byte) (int, error) {
	n, err := r.file.ReadNow(p)
	if err == nil && n == 0 && len(p) > 0 {
		return 0, io.EOF
	}
	return n, r.fail("read", err)
}

func (r *reader) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.file.readAtNow(p, offset)
	if err == nil && n < len(p) {
		return n, io.EOF
	}
	return n, r.fail("read", err)
}

func (r *reader) Seek(offset int64, whence int) (int64, error) {
	position, err := r.file.Seek(nil, offset, whence)
	return position, r.fail("seek", err)
}

// ReadDir goes through the entries as they were at its first call.
func (r *reader) ReadDir(count int) ([]fs.DirEntry, error) {
	if err := r.file.use(r.list); err != nil {
		return nil, r.fail("readdir", err)
	}
	if count > 0 && len(r.unlisted) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(r.unlisted) {
		count = len(r.unlisted)
	}
	entries := r.unlisted[:count:count]
	r.unlisted = r.unlisted[count:]
	return entries, nil
}

func (r *reader) list() error {
	n := r.file.node
	if n.dir == nil {
		return syscall.ENOTDIR
	}
	if !r.isListed {
		r.isListed = true
		for _, entry := range n.list() {
			r.unlisted = append(r.unlisted, fs.FileInfoToDirEntry(inode.Info(entry.Name, n.dir.entries[entry.Name].stat())))
		}
	}
	return nil
}

func (r *reader) Close() error { return r.fail("close", r.file.Close()) }
