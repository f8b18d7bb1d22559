package loader_test

import (
	"bytes"
	"compress/flate"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/subpy/subpy/finder"
	"github.com/subpy/subpy/loader"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// textCompiler's code is a description of its source.
type textCompiler struct {
	compiles atomic.Int32
	before   func() // runs at the start of each compilation
}

func (c *textCompiler) Compile(source []byte, path string, optimize int) (string, error) {
	c.compiles.Add(1)
	if c.before != nil {
		c.before()
	}
	if string(source) == "?" {
		return "", errors.New("syntax error in " + path)
	}
	return fmt.Sprintf("O%d(%s)", optimize, source), nil
}

func (*textCompiler) Marshal(code, _ string) ([]byte, error) { return []byte("code:" + code), nil }

func (*textCompiler) Unmarshal(data []byte) (string, error) {
	code, ok := strings.CutPrefix(string(data), "code:")
	if !ok {
		return "", errors.New("bad marshal data")
	}
	return code, nil
}

const pycName = "__pycache__/m.cpython-314.pyc"

func withSource(text string) fstest.MapFS {
	return fstest.MapFS{"m.py": {Data: []byte(text), ModTime: time.Unix(100, 0)}}
}

func newLoader(files fs.FS, cache *loader.Cache[string]) *loader.Loader[string] {
	return &loader.Loader[string]{FS: finder.Mount{FS: files}, Compiler: new(textCompiler), Cache: cache}
}

func expectCode(t *testing.T, l *loader.Loader[string], path, want string) {
	t.Helper()
	if got, err := l.LoadSource(t.Context(), path); got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func pyc(h loader.Header, body string) []byte { return append(h.Append(nil), body...) }

func TestPycIsUsedOrRebuilt(t *testing.T) {
	const checked = loader.HashBased | loader.CheckSource
	hash := loader.SourceHash(uint64(loader.Magic), []byte("new"))
	stamp := loader.Header{ModTime: 100, Size: 3}
	for name, c := range map[string]struct {
		pyc     []byte
		check   loader.HashCheck
		rebuilt *loader.Header
	}{
		"fresh timestamp":    {pyc: pyc(stamp, "code:old")},
		"stale time":         {pyc: pyc(loader.Header{ModTime: 101, Size: 3}, "code:old"), rebuilt: &stamp},
		"stale size":         {pyc: pyc(loader.Header{ModTime: 100, Size: 4}, "code:old"), rebuilt: &stamp},
		"empty":              {rebuilt: &stamp},
		"cut header":         {pyc: pyc(stamp, "")[:9], rebuilt: &stamp},
		"unknown flags":      {pyc: pyc(loader.Header{Flags: 5}, "code:old"), rebuilt: &stamp},
		"damaged body":       {pyc: pyc(stamp, "junk"), rebuilt: &stamp},
		"fresh hash":         {pyc: pyc(loader.Header{Flags: checked, Hash: hash}, "code:old")},
		"stale hash":         {pyc: pyc(loader.Header{Flags: checked}, "code:old"), rebuilt: &loader.Header{Flags: checked, Hash: hash}},
		"stale hash, never":  {pyc: pyc(loader.Header{Flags: checked}, "code:old"), check: loader.CheckNever},
		"unchecked":          {pyc: pyc(loader.Header{Flags: 1}, "code:old")},
		"unchecked, always":  {pyc: pyc(loader.Header{Flags: 1}, "code:old"), check: loader.CheckAlways, rebuilt: &loader.Header{Flags: 1, Hash: hash}},
		"unchecked, damaged": {pyc: pyc(loader.Header{Flags: 1}, "junk"), rebuilt: &loader.Header{Flags: 1, Hash: hash}},
	} {
		t.Run(name, func(t *testing.T) {
			files := withSource("new")
			files[pycName] = &fstest.MapFile{Data: c.pyc}
			l := newLoader(files, loader.NewCache[string](1<<20))
			l.HashCheck = c.check
			var saved []byte
			l.Save = func(_, _ string, data []byte) error { saved = data; return nil }

			wantCode, wantSaved := "old", []byte(nil)
			if c.rebuilt != nil {
				wantCode, wantSaved = "O0(new)", pyc(*c.rebuilt, "code:O0(new)")
			}
			expectCode(t, l, "/m.py", wantCode)
			if !bytes.Equal(saved, wantSaved) {
				t.Errorf("saved %q, want %q", saved, wantSaved)
			}
		})
	}
}

func TestSourcelessFileIsNeverCompared(t *testing.T) {
	l := newLoader(fstest.MapFS{
		"good.pyc": {Data: pyc(loader.Header{Flags: 3, Hash: 7}, "code:x")},
		"bad.pyc":  {Data: []byte("XXXX")},
	}, nil)
	if got, err := l.LoadBytecode(t.Context(), "/good.pyc"); got != "x" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := l.LoadBytecode(t.Context(), "/bad.pyc"); !errors.Is(err, loader.ErrMagic) {
		t.Errorf("got %v, want ErrMagic", err)
	}
}

func TestConcurrentSavesLeaveOneWholeFile(t *testing.T) {
	source := filepath.Join(t.TempDir(), "m.py")
	if err := os.WriteFile(source, []byte("x"), 0o400); err != nil {
		t.Fatal(err)
	}
	l := &loader.Loader[string]{FS: finder.OS{}, Compiler: new(textCompiler), Save: loader.SaveTo(finder.OS{})}
	var wg sync.WaitGroup
	for range 16 {
		wg.Go(func() { expectCode(t, l, source, "O0(x)") })
	}
	wg.Wait()
	if err := l.Check(source); err != nil {
		t.Error(err)
	}
	if left, _ := filepath.Glob(l.CachePath(source) + ".*"); len(left) != 0 {
		t.Errorf("left behind: %v", left)
	}
	if info, err := os.Stat(l.CachePath(source)); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v; want mode 0600", info, err)
	}
}

func TestOnlyFileErrorsOfSavingAreIgnored(t *testing.T) {
	l := newLoader(withSource("x"), nil)
	l.Save = func(_, pyc string, _ []byte) error {
		return &fs.PathError{Op: "open", Path: pyc, Err: fs.ErrPermission}
	}
	expectCode(t, l, "/m.py", "O0(x)")
	l.Save = func(string, string, []byte) error { return context.Canceled }
	if _, err := l.LoadSource(t.Context(), "/m.py"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the error from Save", err)
	}
}

func TestCacheKeepsDifferentInputsApart(t *testing.T) {
	cache := loader.NewCache[string](1 << 20)
	forged := withSource("x")
	forged[pycName] = &fstest.MapFile{Data: pyc(loader.Header{ModTime: 100, Size: 1}, "code:forged")}
	expectCode(t, newLoader(forged, cache), "/m.py", "forged")
	expectCode(t, newLoader(withSource("code:forged"), cache), "/m.py", "O0(code:forged)")

	l := newLoader(withSource("x"), cache)
	expectCode(t, l, "/m.py", "O0(x)")
	l.Optimize = 2
	expectCode(t, l, "/m.py", "O2(x)")
}

// libraryFS is immutable under /lib only.
type libraryFS struct{ finder.Mount }

func (libraryFS) TreeID(name string) string {
	if strings.HasPrefix(name, "/lib/") {
		return "library"
	}
	return ""
}

func TestImmutableTreeIsReadOnceAndIgnoresOutsidePycs(t *testing.T) {
	files := fstest.MapFS{
		"lib/m.py":                  {Data: []byte("x")},
		"tmp/lib/m.cpython-314.pyc": {Data: pyc(loader.Header{Flags: loader.HashBased}, "code:forged")},
	}
	l := newLoader(nil, loader.NewCache[string](1<<20))
	l.FS = libraryFS{finder.Mount{FS: files}}
	l.Layout.Prefix = "/tmp"
	expectCode(t, l, "/lib/m.py", "O0(x)")

	clear(files)
	expectCode(t, l, "/lib/m.py", "O0(x)")
	load := func() { _, _ = l.LoadSource(context.Background(), "/lib/m.py") }
	if n := testing.AllocsPerRun(10, load); n != 0 {
		t.Errorf("a warm load makes %v allocations", n)
	}
}

func TestCacheStaysWithinItsLimit(t *testing.T) {
	const limit = 10_000
	cache := loader.NewCache[string](limit)
	for size := 0; size < 2*limit; size += 250 {
		text := strings.Repeat("x", size)
		expectCode(t, newLoader(withSource(text), cache), "/m.py", "O0("+text+")")
		if s := cache.Stats(); s.Size > limit || s.Entries == 0 {
			t.Fatalf("after %d bytes: %+v", size, s)
		}
	}
}

func TestConcurrentLoadsCompileOnceAndCanBeCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		finish := make(chan struct{})
		compiler := &textCompiler{before: func() { <-finish }}
		l := newLoader(withSource("x"), loader.NewCache[string](1<<20))
		l.Compiler = compiler
		var wg sync.WaitGroup
		for range 64 {
			wg.Go(func() { expectCode(t, l, "/m.py", "O0(x)") })
		}
		synctest.Wait()

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := l.LoadSource(ctx, "/m.py"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the deadline", err)
		}
		close(finish)
		wg.Wait()
		if n := compiler.compiles.Load(); n != 1 {
			t.Errorf("compiled %d times", n)
		}
	})
}

func TestFailuresAreNotCached(t *testing.T) {
	l := newLoader(fstest.MapFS{"a.py": {Data: []byte("?")}, "b.py": {Data: []byte("?")}}, loader.NewCache[string](1<<20))
	l.Compiler = &textCompiler{before: func() { panic("bug") }}
	func() {
		defer func() { _ = recover() }()
		_, _ = l.LoadSource(t.Context(), "/a.py")
	}()
	l.Compiler = new(textCompiler)
	for _, path := range []string{"/a.py", "/b.py"} {
		if _, err := l.LoadSource(t.Context(), path); err == nil || err.Error() != "syntax error in "+path {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestFrozenSearchOrder(t *testing.T) {
	var deflated bytes.Buffer
	w, _ := flate.NewWriter(&deflated, flate.BestSpeed)
	_, _ = w.Write([]byte("code:host's os"))
	_ = w.Close()
	table := loader.NewFrozenTable(
		loader.Frozen{Name: "zipimport", Source: "host's zipimport"},
		loader.Frozen{Name: "os", Code: deflated.Bytes(), Deflated: true},
		loader.Frozen{Name: "site"},
	)
	l := newLoader(fstest.MapFS{"lib/zipimport.py": {Data: []byte("zip")}}, loader.NewCache[string](1<<20))
	for name, want := range map[string]string{"zipimport": "O0(zip)", "os": "host's os"} {
		if got, err := l.LoadFrozen(t.Context(), table.Find(name, false), "/lib"); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
	if _, err := l.LoadFrozen(t.Context(), table.Find("site", true), "/lib"); !errors.Is(err, loader.ErrExcluded) {
		t.Errorf("site: got %v, want ErrExcluded", err)
	}
	want := []string{"_frozen_importlib", "_frozen_importlib_external", "os", "site", "zipimport"}
	if got := slices.Collect(table.Names(false)); !slices.Equal(got, want) {
		t.Errorf("without optional modules: %v", got)
	}
}

func TestFrozenAliases(t *testing.T) {
	table := loader.NewFrozenTable()
	for name, want := range map[string]string{
		"os":                      "os",
		"_frozen_importlib":       "importlib._bootstrap",
		"__phello_alias__":        "__hello__",
		"__phello__.ham":          "__phello__.ham",
		"__phello__.ham.__init__": "<__phello__.ham",
		"__hello_only__":          "",
	} {
		if got := table.Find(name, true).OriginalName(); got != want {
			t.Errorf("%s comes from %q, want %q", name, got, want)
		}
	}
}
