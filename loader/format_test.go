package loader_test

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/loader"
)

func TestSourceHashMatchesCPython(t *testing.T) {
	for source, want := range map[string]string{
		"":                           "61f5b7cb653a6aa4",
		"x = 1\n":                    "1db2b6325ca282a7",
		"12345678":                   "0dd57bd520c66b99",
		strings.Repeat("pass\n", 99): "208ea5592b25193e",
	} {
		sum := loader.SourceHash(uint64(loader.Magic), []byte(source))
		if got := hex.EncodeToString(binary.LittleEndian.AppendUint64(nil, sum)); got != want {
			t.Errorf("hash of %q = %s, want %s", source, got, want)
		}
	}
}

func TestHeaderEncoding(t *testing.T) {
	for _, c := range []struct {
		hex  string
		want loader.Header
		err  error
	}{
		{"2b0e0d0a000000000100000002000000", loader.Header{ModTime: 1, Size: 2}, nil},
		{"2b0e0d0a030000000100000002000000", loader.Header{Flags: 3, Hash: 2<<32 | 1}, nil},
		{"2b0e0d0a040000000100000002000000", loader.Header{Flags: 4}, loader.ErrFlags},
		{"2b0e0d0a0000000001000000020000", loader.Header{}, loader.ErrTruncated},
		{"f30d0d0a000000000100000002000000", loader.Header{}, loader.ErrMagic},
		{"2b0e0d", loader.Header{}, loader.ErrMagic},
	} {
		data, _ := hex.DecodeString(c.hex)
		got, err := loader.ParseHeader(data)
		if got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %+v, %v; want %+v, %v", c.hex, got, err, c.want, c.err)
		}
		if again := hex.EncodeToString(got.Append(nil)); err == nil && again != c.hex {
			t.Errorf("%s is written as %s", c.hex, again)
		}
	}
}

func TestCachePaths(t *testing.T) {
	for _, c := range []struct{ prefix, source, level, pyc, back string }{
		{"", "/a/m.py", "", "/a/__pycache__/m.cpython-314.pyc", "/a/m.py"},
		{"", "/m.py", "", "/__pycache__/m.cpython-314.pyc", "/m.py"},
		{"", "m.py", "2", "__pycache__/m.cpython-314.opt-2.pyc", "m.py"},
		{"", "a/../m.pyw", "", "a/../__pycache__/m.cpython-314.pyc", "a/../m.py"},
		{"", "a/m.x.py", "", "a/__pycache__/m.x.cpython-314.pyc", ""},
		{"", "a/m", "", "a/__pycache__/mcpython-314.pyc", ""},
		{"/pre/", "/a/b/m.py", "", "/pre/a/b/m.cpython-314.pyc", "/a/b/m.py"},
	} {
		layout := loader.Layout{Prefix: c.prefix}
		if got := layout.CachePath(c.source, c.level); got != c.pyc {
			t.Errorf("CachePath(%q) = %q, want %q", c.source, got, c.pyc)
		}
		if got, err := layout.SourcePath(c.pyc); got != c.back || (err != nil) != (c.back == "") {
			t.Errorf("SourcePath(%q) = %q, %v; want %q", c.pyc, got, err, c.back)
		}
	}
	if _, err := (loader.Layout{}).SourcePath("/a/m.cpython-314.pyc"); !errors.Is(err, loader.ErrCacheDir) {
		t.Errorf("outside __pycache__: %v", err)
	}
}

func TestOtherLibraryVersionsAreRefused(t *testing.T) {
	for names, want := range map[string]string{
		"README":                   "not a Python standard library",
		"os.py":                    "older than Python 3.14",
		"os.py annotationlib.py":   "",
		"os.pyc annotationlib.pyc": "",
		"os.py annotationlib.py profiling/__init__.py": "newer than Python 3.14",
	} {
		lib := fstest.MapFS{}
		for name := range strings.FieldsSeq(names) {
			lib[name] = &fstest.MapFile{}
		}
		err := loader.CheckLibrary(lib)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", names, err, want)
		}
	}
}
