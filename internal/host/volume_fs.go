package host

import (
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"
	"syscall"

	"github.com/subpy/subpy/ceval"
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

func (v *fsVolume) open(p place, flags int, _ uint32) (file, error) {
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
		return nil, errno(err)
	}
	return &fsFile{file: f, info: st}, nil
}

func (v *fsVolume) stat(p place, follow bool) (Stat, error) {
	_, st, err := v.find(p.name, follow)
	return st, err
}

func (v *fsVolume) find(name string, follow bool) (string, Stat, error) {
	name, err := v.resolve(name, follow)
	if err != nil {
		return "", Stat{}, err
	}
	stat := fs.Lstat
	if name == "." {
		stat = fs.Stat // the top of the tree may itself be reached through a link
	}
	info, err := stat(v.fsys, name)
	if err != nil {
		return "", Stat{}, errno(err)
	}
	return name, statFromInfo(info, v.device, name), nil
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
	return target, errno(err)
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
			return "", errno(err)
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
			return "", errno(err)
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
	description
	info Stat

	mu   sync.Mutex // an fs.File need not be safe for concurrent use
	file fs.File
}

func (f *fsFile) read(t *ceval.Thread, p []byte) (n int, err error) {
	t.Blocking(func() { n, err = f.readNow(p) })
	return n, err
}

func (f *fsFile) readNow(p []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return endOfFile(f.file.Read(p))
}

// endOfFile turns the results of an io.Reader into those of read(2).
func endOfFile(n int, err error) (int, error) {
	if n > 0 || err == io.EOF {
		return n, nil
	}
	return 0, errno(err)
}

func (f *fsFile) readAt(p []byte, offset int64) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if r, ok := f.file.(io.ReaderAt); ok {
		return endOfFile(r.ReadAt(p, min(offset, f.info.Size)))
	}
	return 0, syscall.ESPIPE
}

func (f *fsFile) seek(offset int64, whence int) (int64, error) {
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

func (f *fsFile) stat() (Stat, error) { return f.info, nil }

func (f *fsFile) close() error { return errno(f.file.Close()) }

// virtualDir is an open directory of an fs.FS or, if fsys is nil, a folder above a mount.
type virtualDir struct {
	description
	info Stat
	fsys fs.FS
	name string
}

func (d *virtualDir) read(*ceval.Thread, []byte) (int, error) { return 0, syscall.EISDIR }

func (d *virtualDir) stat() (Stat, error) { return d.info, nil }

func (d *virtualDir) list() ([]DirEntry, error) {
	if d.fsys == nil {
		return nil, nil
	}
	entries, err := fs.ReadDir(d.fsys, d.name)
	return dirEntries(entries), errno(err)
}
