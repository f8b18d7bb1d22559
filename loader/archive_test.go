package loader_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/internal/archive"
	"github.com/subpy/subpy/loader"
)

var currentManifest = archive.Manifest{Format: archive.Format, Magic: loader.Magic}

func archiveOf(t testing.TB, m archive.Manifest, names ...string) []byte {
	files := map[string][]byte{}
	for _, name := range names {
		if files[name] = nil; !strings.HasSuffix(name, "/") {
			files[name] = []byte("contents of " + name)
		}
	}
	data, err := archive.Write(m, files)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// zipClaiming returns a zip file whose one file says that it has some size.
func zipClaiming(t *testing.T, name string, size uint64) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	if _, err := w.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: size}); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestArchiveIsAFileSystem(t *testing.T) {
	a, err := loader.OpenArchive(archiveOf(t, currentManifest, "app/a.pyc", "app/p/data.txt", "app/empty/"))
	if err != nil {
		t.Fatal(err)
	}
	if err := fstest.TestFS(a, "manifest.json", "app/a.pyc", "app/p/data.txt", "app/empty"); err != nil {
		t.Error(err)
	}
}

func TestBadArchiveIsRefusedWithItsReason(t *testing.T) {
	for reason, data := range map[string][]byte{
		"not an archive":           []byte("print(1)"),
		"has no manifest.json":     zipClaiming(t, "a.py", 0),
		"zip bomb":                 zipClaiming(t, "a.py", 1<<40),
		"damaged: manifest.json":   zipClaiming(t, "manifest.json", 100),
		"has format 2":             archiveOf(t, archive.Manifest{Format: 2}),
		"has no format":            archiveOf(t, archive.Manifest{}),
		"not compiled for":         archiveOf(t, archive.Manifest{Format: 1, Magic: 1}),
		"invalid or repeated":      archiveOf(t, currentManifest, "../a.py"),
		"both a file and a folder": archiveOf(t, currentManifest, "app/a", "app/a/b/c"),
	} {
		if _, err := loader.OpenArchive(data); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want an error with %q", err, reason)
		}
	}
}

func TestAnyChangedOrMissingByteOfAnArchiveIsNoticed(t *testing.T) {
	good := archiveOf(t, currentManifest, "app/a.pyc")
	for i := range good {
		changed := slices.Clone(good)
		changed[i] ^= 1
		for _, data := range [][]byte{changed, good[:i]} {
			if _, err := loader.OpenArchive(data); err == nil {
				t.Errorf("damage at byte %d was not noticed", i)
			}
		}
	}
}

func FuzzArchive(f *testing.F) {
	f.Add(archiveOf(f, currentManifest))
	f.Add(archiveOf(f, currentManifest, "app/a.pyc", "app/p/data.txt", "app/empty/", "lib/os.pyc"))
	f.Fuzz(func(t *testing.T, data []byte) {
		data = slices.Clone(data)
		archive.Seal(data) // or the checksum would stop nearly every input
		a, err := loader.OpenArchive(data)
		if err != nil {
			return
		}
		var total uint64
		err = fs.WalkDir(a, ".", func(name string, _ fs.DirEntry, err error) error {
			contents, _ := fs.ReadFile(a, name) // a file may be damaged, but the tree may not
			total += uint64(len(contents))
			return err
		})
		if err != nil || total > archive.MaxExpanded(len(data)) {
			t.Errorf("read %d bytes, with error %v", total, err)
		}
	})
}
