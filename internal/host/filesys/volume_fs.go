package filesys

import (
	"embed"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/inode"
	"github.com/subpy/subpy/internal/host/oscall"
)

// fsVolume is a read-only fs.FS. A [walk] follows its links, because some, os.DirFS among them, follow them anywhere.
type fsVolume struct {
	fsys       fs.FS
	device     uint64
	canStall   bool // its calls may wait for anything, such as a network
	maxFiles   int
	lateCloses atomic.Int32 // files that were closed, but whose Close has yet to return
}

// isPrompt reports whether a file system is known to wait for nothing but memory or a disk.
func isPrompt(fsys fs.FS) bool {
	_, embedded := fsys.(embed.FS)
	return embedded || reflect.TypeOf(fsys) == reflect.TypeOf(os.DirFS(""))
}

// fsErrno is [oscall.Errno] without the numbers that callers would take for a pause in the data and not a failure.
func fsErrno(err error) error {
	if number := oscall.Errno(err); number != syscall.EAGAIN && number != syscall.EINTR && number != syscall.Errno(0) {
		return number
	}
	return syscall.EIO
}

// examine is [walk.examine].
func (v *fsVolume) examine(name, rest string) (target string, err error) {
	if _, hasLinks := v.fsys.(fs.ReadLinkFS); !hasLinks {
		if next, _ := cutName(rest); rest == "" || next != "" && next != ".." {
			return "", nil // the name stays in the path, so the file system will see it
		}
	}
	switch st, err := v.find(name); {
	case err != nil || st.IsDir():
		return "", err
	case !st.IsLink():
		return "", syscall.ENOTDIR
	}
	if target, err = fs.ReadLink(v.fsys, name); err != nil {
		return "", fsErrno(err)
	}
	if target == "" {
		return "", syscall.EIO
	}
	return target, nil
}

func (v *fsVolume) open(p place, flags int, _ uint32) (descriptor.File, error) {
	if writes(flags) {
		return nil, syscall.EROFS
	}
	st, err := v.find(p.name)
	switch {
	case err != nil:
		return nil, err
	case st.IsLink():
		return nil, syscall.ELOOP
	case st.IsDir():
		name := p.name
		return &virtualDir{path: p.path, info: st, list: func() ([]inode.DirEntry, error) { return v.list(name) }}, nil
	case flags&syscall.O_DIRECTORY != 0:
		return nil, syscall.ENOTDIR
	case !st.IsRegular():
		return nil, syscall.EACCES // opening or reading it might never end
	}
	f := &fsFile{stream: fsStream{volume: v, name: p.name, info: st, size: -1}}
	f.Nonblocking.Store(flags&syscall.O_NONBLOCK != 0)
	if err := f.stream.open(); err != nil {
		return nil, err
	}
	return f, nil
}

func (v *fsVolume) stat(p place) (inode.Stat, error) { return v.find(p.name) }

func (v *fsVolume) find(name string) (inode.Stat, error) {
	if !fs.ValidPath(name) {
		return inode.Stat{}, syscall.ENOENT // it is not UTF-8
	}
	stat := fs.Lstat
	if name == "." {
		stat = fs.Stat // the top of the tree may itself be reached through a link
	}
	info, err := stat(v.fsys, name)
	if err != nil {
		return inode.Stat{}, fsErrno(err)
	}
	return inode.FromInfo(info, v.device, name), nil
}

func (v *fsVolume) readlink(p place) (string, error) {
	st, err := v.find(p.name)
	if err != nil {
		return "", err
	}
	if !st.IsLink() {
		return "", syscall.EINVAL
	}
	target, err := fs.ReadLink(v.fsys, p.name)
	return target, fsErrno(err)
}

// list returns all of a directory or none of it. One that has no way to be listed gives ENOTSUP.
func (v *fsVolume) list(name string) ([]inode.DirEntry, error) {
	entries, err := v.readDir(name)
	if err != nil {
		return nil, fsErrno(err)
	}
	return slices.DeleteFunc(inode.DirEntries(entries), func(e inode.DirEntry) bool {
		return e.Name == "" || e.Name == "." || e.Name == ".." || strings.Contains(e.Name, "/") // a walk of the tree would never end
	}), nil
}

func (v *fsVolume) readDir(name string) ([]fs.DirEntry, error) {
	if fsys, ok := v.fsys.(fs.ReadDirFS); ok {
		return fsys.ReadDir(name)
	}
	f, err := v.fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // Nothing was written.
	dir, ok := f.(fs.ReadDirFile)
	if !ok {
		return nil, syscall.ENOTSUP
	}
	entries, err := dir.ReadDir(-1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}
