// Package archive defines and writes the file that subpy freeze makes, which docs/archive.md
// specifies. Package loader reads it.
package archive

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"time"
)

// Format is the version that Write writes, and the newest that can be read.
const Format = 1

// The names at the top of an archive.
const (
	ManifestName = "manifest.json"
	AppDir       = "app"
	LibraryDir   = "lib"
	LicenseDir   = "licenses"
)

// Where an interpreter sees AppDir and LibraryDir.
const (
	AppMount     = "/subpy/app"
	LibraryMount = "/subpy/lib/python3.14"
)

// A Manifest describes an archive. A reader needs only Format, Magic and Wasm.
type Manifest struct {
	Format   int      `json:"format"`
	Magic    uint32   `json:"magic"`
	Optimize int      `json:"optimize"`
	Entries  []string `json:"entries,omitempty"`
	Modules  []string `json:"modules,omitempty"`
	Licenses []string `json:"licenses,omitempty"`
	// Wasm names the modules in WebAssembly. If there are none, a .wasm file is data.
	Wasm []string `json:"wasm,omitempty"`
}

// MaxExpanded returns how many bytes the files of an archive of some size may add up to.
func MaxExpanded(size int) uint64 { return 64<<20 + 100*uint64(size) }

// The zip's comment ends in a checksum of all that comes before the checksum.
const (
	commentPrefix = "subpy-crc32:"
	checksumSize  = 8
)

func checksum(data []byte) []byte {
	return fmt.Appendf(nil, "%08x", crc32.ChecksumIEEE(data[:len(data)-checksumSize]))
}

// Seal overwrites the end of a zip file with its checksum.
func Seal(data []byte) {
	if len(data) >= checksumSize {
		copy(data[len(data)-checksumSize:], checksum(data))
	}
}

// IsSealed reports whether data is as Seal left it.
func IsSealed(data []byte) bool {
	return len(data) >= checksumSize && bytes.HasSuffix(data, checksum(data))
}

// Write returns an archive that depends on nothing but its arguments. A name that ends in a slash is a folder.
func Write(m Manifest, files map[string][]byte) ([]byte, error) {
	manifest, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return nil, err
	}
	all := map[string][]byte{ManifestName: append(manifest, '\n')}
	maps.Copy(all, files)
	var expanded uint64
	for _, data := range all {
		expanded += uint64(len(data))
	}
	data, err := writeZip(all, zip.Deflate)
	if err == nil && expanded > MaxExpanded(len(data)) {
		return writeZip(all, zip.Store) // a reader would take it for a zip bomb
	}
	return data, err
}

func writeZip(files map[string][]byte, method uint16) ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := w.CreateHeader(&zip.FileHeader{Name: name, Method: method, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)})
		if err == nil {
			_, err = file.Write(files[name])
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	if err := w.SetComment(commentPrefix + string(make([]byte, checksumSize))); err != nil {
		return nil, err
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	Seal(out.Bytes())
	return out.Bytes(), nil
}
