package filesys

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/inode"
	"github.com/subpy/subpy/internal/host/oscall"
)

// maxWholeFile bounds what ReadFile holds in memory. No source or bytecode file comes near it.
const maxWholeFile = 256 << 20

// FS is a view in the shape that packages finder and loader ask for.
// Its methods act as those of package os do, and use no descriptor of the interpreter's.
type FS struct {
	view      *View
	impatient bool
}

// FS returns the files of v.
func (v *View) FS() FS { return FS{view: v} }

// ImpatientFS is FS for a caller that nothing can stop, and that can do without a file.
// Its Stat and ReadFile fail with ETIMEDOUT if a mount is slow to answer.
func (v *View) ImpatientFS() FS { return FS{view: v, impatient: v.canStall()} }

func attempt[T any](f FS, work func() (T, error)) (T, error) {
	if !f.impatient {
		return work()
	}
	const patience = 250 * time.Millisecond
	var result, none T
	var err error
	done := make(oscall.Latch)
	go func() {
		defer close(done)
		err = oscall.Guard(func() (err error) {
			result, err = work()
			return err
		})
	}()
	if !done.Await(patience) {
		return none, syscall.ETIMEDOUT
	}
	return result, err
}

// TreeID identifies the immutable tree that holds name, and is empty if there is none.
// It is empty too for a name that may mean another file in another view: a relative one, or one with "..".
func (f FS) TreeID(name string) string {
	if !path.IsAbs(name) || strings.Contains(name+"/", "/../") {
		return ""
	}
	name = path.Clean(name)
	if m := f.view.mountOf(name); m != nil && m.treeID != "" && len(f.view.mountsIn(name)) == 0 {
		return m.at + "\x00" + m.treeID
	}
	return ""
}

// Stat describes a file, following links.
func (f FS) Stat(name string) (fs.FileInfo, error) {
	info, err := attempt(f, func() (fs.FileInfo, error) { return f.stat(name, true) })
	return info, pathError("stat", name, err)
}

// pathError marks an error as one of the file system, which a loader can do without.
func pathError(op, name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}

func (f FS) stat(name string, follow bool) (fs.FileInfo, error) {
	st, err := f.view.Stat(At(name), follow)
	if err != nil {
		return nil, err
	}
	return inode.Info(path.Base(name), st), nil
}

// ReadDir lists a directory, in no particular order.
func (f FS) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := f.view.ReadDir(At(name))
	if err != nil {
		return nil, err
	}
	converted := make([]fs.DirEntry, len(entries))
	for i, e := range entries {
		converted[i] = &dirEntry{f, name, e}
	}
	return converted, nil
}

// ReadFile returns the contents of a regular file.
func (f FS) ReadFile(name string) ([]byte, error) {
	data, err := attempt(f, func() ([]byte, error) { return f.readFile(name) })
	return data, pathError("read", name, err)
}

func (f FS) readFile(name string) ([]byte, error) {
	opened, err := f.view.open(At(name), syscall.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer descriptor.Release(opened) //nolint:errcheck // Nothing was written.
	st, err := opened.Stat()
	r, readable := opened.(interface{ ReadNow([]byte) (int, error) })
	switch {
	case err != nil:
		return nil, err
	case st.IsDir():
		return nil, syscall.EISDIR
	case !st.IsRegular() || !readable:
		return nil, syscall.EINVAL
	case st.Dev >= inode.VirtualDevice:
		st.Size = min(st.Size, readChunk) // an fs.FS may be wrong about it
	case st.Size > maxWholeFile:
		return nil, syscall.EFBIG
	}
	data := make([]byte, 0, max(st.Size, 0)+1) // the spare byte finds the end without growing
	for len(data) <= maxWholeFile {
		data = slices.Grow(data, 1)
		n, err := r.ReadNow(data[len(data):cap(data)])
		if err != nil {
			return nil, err
		}
		if n == 0 {
			return data, nil
		}
		data = data[:len(data)+n]
	}
	return nil, syscall.EFBIG
}

// MkdirAll makes a directory and any missing above it.
func (f FS) MkdirAll(name string, perm fs.FileMode) error {
	err := f.view.Mkdir(At(name), uint32(perm.Perm()))
	if parent := path.Dir(name); err == syscall.ENOENT && parent != name {
		if err = f.MkdirAll(parent, perm); err == nil {
			err = f.view.Mkdir(At(name), uint32(perm.Perm()))
		}
	}
	if err == syscall.EEXIST {
		if st, statErr := f.view.Stat(At(name), true); statErr == nil && st.IsDir() {
			return nil
		}
	}
	return err
}

// WriteNew writes data to a file that must not exist yet.
func (f FS) WriteNew(name string, data []byte, perm fs.FileMode) error {
	opened, err := f.view.open(At(name), syscall.O_WRONLY|syscall.O_CREAT|syscall.O_EXCL, uint32(perm.Perm()))
	if err != nil {
		return err
	}
	err = writeAll(opened, data)
	if closeErr := descriptor.Release(opened); err == nil {
		err = closeErr
	}
	return err
}

func writeAll(f descriptor.File, data []byte) error {
	for len(data) > 0 {
		n, err := descriptor.WriteNow(f, syscall.EROFS, data)
		if err != nil {
			return err
		}
		data = data[n:]
	}
	return nil
}

// Rename moves a file, replacing what is there.
func (f FS) Rename(from, to string) error { return f.view.rename(At(from), At(to)) }

// Remove removes a file.
func (f FS) Remove(name string) error { return f.view.Unlink(At(name)) }

type dirEntry struct {
	fsys  FS
	dir   string
	entry inode.DirEntry
}

func (e *dirEntry) Name() string               { return e.entry.Name }
func (e *dirEntry) IsDir() bool                { return e.entry.Type == syscall.S_IFDIR }
func (e *dirEntry) Type() fs.FileMode          { return inode.ModeType(e.entry.Type) }
func (e *dirEntry) Info() (fs.FileInfo, error) { return e.fsys.stat(join(e.dir, e.entry.Name), false) }
