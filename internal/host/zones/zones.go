// Package zones is the time-zone database, which every interpreter may read whatever its rights.
package zones

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"
)

// Mount is where an interpreter sees [FS].
const Mount = "/subpy/zoneinfo"

// MachineFolders are where operating systems keep the database, as a search path.
const MachineFolders = "/usr/share/zoneinfo:/usr/lib/zoneinfo:/usr/share/lib/zoneinfo:/etc/zoneinfo"

// packed is release 2025c of IANA's database, which is in the public domain. To update it,
// copy lib/time/zoneinfo.zip from a release of Go.
//
//go:embed zoneinfo.zip
var packed string

var builtIn = sync.OnceValues(func() (*zip.Reader, error) {
	return zip.NewReader(strings.NewReader(packed), int64(len(packed)))
})

// FS has a file for each zone of the built-in database, and nothing else. The machine's
// file for a zone takes precedence, since the system keeps that up to date.
func FS() fs.FS { return database{strings.Split(MachineFolders, ":")} }

// AreOnMachine reports whether the machine has a database of its own.
func AreOnMachine() bool {
	for folder := range strings.SplitSeq(MachineFolders, ":") {
		if _, err := os.Stat(folder + "/Europe/London"); err == nil {
			return true
		}
	}
	return false
}

type database struct{ machineFolders []string }

func (d database) Open(name string) (fs.File, error) {
	all, err := builtIn()
	if err != nil {
		return nil, err
	}
	info, err := fs.Stat(all, name)
	if err != nil || info.IsDir() {
		return all.Open(name)
	}
	data, err := d.read(all, name)
	if err != nil {
		return nil, err
	}
	return &zoneFile{bytes.NewReader(data), info}, nil
}

func (d database) read(all fs.FS, name string) ([]byte, error) {
	for _, folder := range d.machineFolders {
		if data, err := os.ReadFile(path.Join(folder, name)); err == nil && bytes.HasPrefix(data, []byte("TZif")) {
			return data, nil
		}
	}
	return fs.ReadFile(all, name)
}

// A zoneFile can seek, which module zoneinfo needs. It is its own description.
type zoneFile struct {
	*bytes.Reader
	fs.FileInfo
}

func (f *zoneFile) Size() int64                { return f.Reader.Size() }
func (f *zoneFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f *zoneFile) Close() error               { return nil }
