package filesys

import (
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"
	"syscall"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/inode"
	"github.com/subpy/subpy/internal/host/oscall"
)

// maxLinks is how many symbolic links one path may pass through.
const maxLinks = 40

// fsVolume is a read-only fs.FS.
type fsVolume struct {
	fsys   fs.FS
	device uint64
}

// resolve follows links itself, because some file systems, os.DirFS among them, follow them anywhere.
func (v *fsVolume) resolve(name string, follow bool) (string, error) {
	if !fs.ValidPath(name) {
		return "", syscall.ENOENT // it is not UTF-8
	}
	if _, ok := v.fsys.(fs.ReadLinkFS); !ok {
		return name, nil
	}
	return resolveLinks(fsLinks{v.fsys}, name, follow)
}

func (v *fsVolume) open(p place, flags int, _ uint32) (descriptor.File, error) {
	if writes(flags) {
		return nil, syscall.EROFS
	}
	name, st, err := v.find(p.name, flags&syscall.O_NOFOLLOW == 0)
	switch {
	case err != nil:
		return nil, err
	case st.IsLink():
		return nil, syscall.ELOOP
	case st.IsDir():
		return &virtualDir{info: st, fsys: v.fsys, name: name}, nil
	case flags&syscall.O_DIRECTORY != 0:
		return nil, syscall.ENOTDIR
	case !st.IsRegular():
		return nil, syscall.EACCES // opening or reading it might never end
	}
	f, err := v.fsys.Open(name)
	if err != nil {
		return nil, oscall.Errno(err)
	}
	return &fsFile{file: f, info: st}, nil
}

func (v *fsVolume) stat(p place, follow bool) (inode.Stat, error) {
	_, st, err := v.find(p.name, follow)
	return st, err
}

func (v *fsVolume) find(name string, follow bool) (string, inode.Stat, error) {
	name, err := v.resolve(name, follow)
	if err != nil {
		return "", inode.Stat{}, err
	}
	stat := fs.Lstat
	if name == "." {
		stat = fs.Stat // the top of the tree may itself be reached through a link
	}
	info, err := stat(v.fsys, name)
	if err != nil {
		return "", inode.Stat{}, oscall.Errno(err)
	}
	return name, inode.FromInfo(info, v.device, name), nil
}

func (v *fsVolume) readlink(p place) (string, error) {
	name, st, err := v.find(p.name, false)
	if err != nil {
		return "", err
	}
	if !st.IsLink() {
		return "", syscall.EINVAL
	}
	target, err := fs.ReadLink(v.fsys, name)
	return target, oscall.Errno(err)
}

// A linkTree is a tree that may hold symbolic links. *os.Root is one.
type linkTree interface {
	Lstat(name string) (fs.FileInfo, error)
	Readlink(name string) (string, error)
}

type fsLinks struct{ fsys fs.FS }

func (l fsLinks) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(l.fsys, name) }
func (l fsLinks) Readlink(name string) (string, error)   { return fs.ReadLink(l.fsys, name) }

// resolveLinks returns the name without links, but for a final one unless follow is set.
// A link that leads out of the tree gives EACCES.
func resolveLinks(tree linkTree, name string, follow bool) (string, error) {
	resolved, rest := ".", name
	for links := 0; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		next := path.Join(resolved, part)
		if next == ".." {
			return "", syscall.EACCES
		}
		if next == "." || rest == "" && !follow {
			resolved = next
			continue
		}
		info, err := tree.Lstat(next)
		if err != nil {
			return "", oscall.Errno(err)
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			if rest != "" && !info.IsDir() {
				return "", syscall.ENOTDIR
			}
			resolved = next
			continue
		}
		if links++; links > maxLinks {
			return "", syscall.ELOOP
		}
		target, err := tree.Readlink(next)
		if err != nil {
			return "", oscall.Errno(err)
		}
		if path.IsAbs(target) {
			return "", syscall.EACCES
		}
		rest = strings.TrimSuffix(target+"/"+rest, "/")
	}
	return resolved, nil
}

// fsFile is an open regular file of an fs.FS.
type fsFile struct {
	descriptor.Description
	info inode.Stat

	mu   sync.Mutex // an fs.File need not be safe for concurrent use
	file fs.File
}

func (f *fsFile) Read(t *ceval.Thread, p []byte) (n int, err error) {
	t.Blocking(func() { n, err = f.ReadNow(p) })
	return n, err
}

func (f *fsFile) ReadNow(p []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return descriptor.EndOfFile(f.file.Read(p))
}

func (f *fsFile) ReadAt(p []byte, offset int64) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if r, ok := f.file.(io.ReaderAt); ok {
		return descriptor.EndOfFile(r.ReadAt(p, min(offset, f.info.Size)))
	}
	return 0, syscall.ESPIPE
}

func (f *fsFile) Seek(offset int64, whence int) (int64, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	s, ok := f.file.(io.Seeker)
	if !ok {
		return 0, syscall.ESPIPE
	}
	position, err := s.Seek(offset, whence)
	if err != nil {
		return 0, syscall.EINVAL
	}
	return position, nil
}

func (f *fsFile) Stat() (inode.Stat, error) { return f.info, nil }

func (f *fsFile) Close() error { return oscall.Errno(oscall.Guard(f.file.Close)) }

// virtualDir is an open directory of an fs.FS or, if fsys is nil, a folder above a mount.
type virtualDir struct {
	descriptor.Description
	info inode.Stat
	fsys fs.FS
	name string
}

func (d *virtualDir) Read(*ceval.Thread, []byte) (int, error) { return 0, syscall.EISDIR }

func (d *virtualDir) Stat() (inode.Stat, error) { return d.info, nil }

func (d *virtualDir) List() ([]inode.DirEntry, error) {
	if d.fsys == nil {
		return nil, nil
	}
	entries, err := fs.ReadDir(d.fsys, d.name)
	return inode.DirEntries(entries), oscall.Errno(err)
}
