package loader

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/subpy/subpy/internal/archive"
)

// An Archive is a frozen application, as the command subpy freeze writes it. Give
// it to a runtime, or read it as an [fs.FS]: manifest.json describes it, app holds
// the application, and lib, if it is there, the standard library.
//
// A file is decompressed when it is first read, and then kept. Any goroutine may
// use an Archive.
type Archive struct {
	folders *zip.Reader
	files   map[string]*archivedFile
}

// OpenArchive returns the archive in data, which must not change afterwards. It
// refuses one that is damaged, has a newer format than this release knows, or
// would expand to more than 64 MiB plus 100 times its size.
func OpenArchive(data []byte) (*Archive, error) {
	folders, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("frozen archive is damaged, or not an archive: %w", err)
	}
	a := &Archive{folders, make(map[string]*archivedFile, len(folders.File))}
	if err := a.index(archive.MaxExpanded(len(data))); err != nil {
		return nil, err
	}
	// The version comes first, since a newer format may have another checksum.
	if err := a.checkManifest(); err != nil {
		return nil, err
	}
	if !archive.IsSealed(data) {
		return nil, errors.New("frozen archive is damaged: its checksum is wrong")
	}
	return a, nil
}

// maxArchivedName bounds the work of visiting the folders above a file.
const maxArchivedName = 1024

// index lists the files, and checks that they form a tree of at most limit bytes.
func (a *Archive) index(limit uint64) error {
	room, seen := limit, make(map[string]bool, len(a.folders.File))
	for _, f := range a.folders.File {
		name, isFolder := strings.CutSuffix(f.Name, "/")
		switch {
		case !fs.ValidPath(name) || name == "." || strings.Contains(name, `\`) || len(name) > maxArchivedName || seen[name]:
			return fmt.Errorf("frozen archive is damaged: the name %q is invalid or repeated", f.Name)
		case f.Mode().Type()&^fs.ModeDir != 0 || f.Mode().IsDir() != isFolder:
			return fmt.Errorf("frozen archive is damaged: %q is neither a file nor a folder", f.Name)
		case f.UncompressedSize64 > room:
			return fmt.Errorf("frozen archive may be a zip bomb: it expands to more than %d bytes", limit)
		}
		room -= f.UncompressedSize64
		if seen[name] = true; !isFolder {
			a.files[name] = &archivedFile{f.FileInfo(), sync.OnceValues(func() ([]byte, error) { return expand(f) })}
		}
	}
	for name := range seen {
		for dir := path.Dir(name); dir != "." && (a.files[dir] != nil || !seen[dir]); dir = path.Dir(dir) {
			if a.files[dir] != nil {
				return fmt.Errorf("frozen archive is damaged: %q is both a file and a folder", dir)
			}
		}
	}
	return nil
}

func (a *Archive) checkManifest() error {
	file := a.files[archive.ManifestName]
	if file == nil {
		return errors.New("not a frozen archive: it has no " + archive.ManifestName)
	}
	data, err := file.contents()
	if err != nil {
		return err
	}
	var m struct{ Format, Magic uint32 } // the other fields are free to change
	switch err := json.Unmarshal(data, &m); {
	case m.Format > archive.Format:
		return fmt.Errorf("frozen archive has format %d, and this release of subpy reads up to %d: upgrade subpy, or freeze again", m.Format, archive.Format)
	case err != nil:
		return fmt.Errorf("frozen archive is damaged: %s: %w", archive.ManifestName, err)
	case m.Format == 0:
		return errors.New("not a frozen archive: its manifest has no format")
	case m.Magic != Magic:
		return errors.New("frozen archive was not compiled for Python 3.14: freeze again")
	}
	return nil
}

// expand relies on package zip to fail as soon as a file outgrows its stated size.
func expand(f *zip.File) (data []byte, err error) {
	r, err := f.Open()
	if err == nil {
		data, err = io.ReadAll(r)
		err = errors.Join(err, r.Close())
	}
	if err != nil {
		return nil, fmt.Errorf("frozen archive is damaged: %s: %w", f.Name, err)
	}
	return data, nil
}

// Open implements [fs.FS].
func (a *Archive) Open(name string) (fs.File, error) {
	if f := a.files[name]; f != nil {
		return openArchivedFile{io.NewSectionReader(f, 0, f.info.Size()), f.info}, nil
	}
	return a.folders.Open(name)
}

type archivedFile struct {
	info     fs.FileInfo
	contents func() ([]byte, error)
}

func (f *archivedFile) ReadAt(p []byte, offset int64) (int, error) {
	data, err := f.contents()
	if err != nil {
		return 0, err
	}
	return bytes.NewReader(data).ReadAt(p, offset)
}

type openArchivedFile struct {
	*io.SectionReader
	info fs.FileInfo
}

func (f openArchivedFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (openArchivedFile) Close() error                 { return nil }
