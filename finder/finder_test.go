package finder_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"go.uber.org/goleak"

	"github.com/subpy/subpy/finder"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// countingFS counts the calls made to a mount, and can make listing fail.
type countingFS struct {
	finder.Mount
	stats, listings atomic.Int32
	listErr         error
}

func (c *countingFS) Stat(name string) (fs.FileInfo, error) {
	c.stats.Add(1)
	return c.Mount.Stat(name)
}

func (c *countingFS) ReadDir(name string) ([]fs.DirEntry, error) {
	c.listings.Add(1)
	if c.listErr != nil {
		return nil, c.listErr
	}
	return c.Mount.ReadDir(name)
}

func tree(names string) fstest.MapFS {
	files := fstest.MapFS{}
	for name := range strings.FieldsSeq(names) {
		files[name] = &fstest.MapFile{}
	}
	return files
}

// describe gives a spec's origin, or a namespace package's portions.
func describe(spec *finder.Spec, err error) string {
	switch {
	case err != nil:
		return err.Error()
	case spec == nil:
		return "none"
	case spec.Kind == finder.Namespace:
		return "namespace " + strings.Join(spec.Locations, " ")
	}
	return spec.Origin
}

func TestPrecedenceOnAPath(t *testing.T) {
	suffixes := []finder.Suffix{{".so", finder.Extension}, {".py", finder.Source}, {".pyc", finder.Bytecode}}
	for _, c := range []struct{ files, want string }{
		{"a/m/__init__.py a/m.py", "/a/m/__init__.py"},
		{"a/m/__init__.pyc a/m.py", "/a/m/__init__.pyc"},
		{"a/m/x.py a/m.py", "/a/m.py"},
		{"a/m.pyc a/m.py", "/a/m.py"},
		{"a/m.so a/m.py", "/a/m.py"},
		{"a/m/__init__.so a/m/__init__.py", "/a/m/__init__.py"},
		{"a/m.so b/m.py", "/a/m.so"},
		{"a/m/x.py b/m.py", "/b/m.py"},
		{"a/m/x.py b/m/y.py", "namespace /a/m /b/m"},
		{"a/m/__init__.py/x", "namespace /a/m"},
		{"a/m.py/x a/m", "none"},
		{"a b/m.py", "/b/m.py"},
		{"a/M.py a/__pycache__/m.cpython-314.pyc", "none"},
	} {
		for _, id := range []string{"", "immutable"} {
			opts := finder.Options{Suffixes: suffixes, Listings: finder.NewListings(8)}
			p := finder.NewPathFinder(finder.Mount{FS: tree(c.files), ID: id}, opts)
			if got := describe(p.Find("m", []string{"/a", "/b/"})); got != c.want {
				t.Errorf("in %q (id %q): got %s, want %s", c.files, id, got, c.want)
			}
		}
	}
}

func TestResolveWalksParentPackages(t *testing.T) {
	p := finder.NewPathFinder(finder.Mount{FS: tree("p/q/__init__.py m.py x.py")}, finder.Options{})
	got, err := p.Resolve("p.q", []string{"/"})
	want := &finder.Spec{Name: "p.q", Kind: finder.Source, Origin: "/p/q/__init__.py", Suffix: ".py", Locations: []string{"/p/q"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	for _, name := range []string{"m.x", "absent.x", "p/q", "", "p."} {
		if got := describe(p.Resolve(name, []string{"/"})); got != "none" {
			t.Errorf("%q resolves to %s", name, got)
		}
	}
}

func TestMountHidesWhatIsOutsideIt(t *testing.T) {
	m := finder.Mount{At: "/app", FS: tree("m.py")}
	for _, name := range []string{"/m.py", "/application/m.py", "/app/../m.py"} {
		if _, err := m.ReadFile(name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("reading %s: %v", name, err)
		}
	}
}

func TestListingFollowsModificationTime(t *testing.T) {
	dir := t.TempDir()
	f := finder.NewFileFinder(finder.OS{}, dir, finder.Options{})
	file := filepath.Join(dir, "m.py")
	expectAt := func(seconds int64, want string) {
		t.Helper()
		if err := os.Chtimes(dir, time.Time{}, time.Unix(seconds, 0)); err != nil {
			t.Fatal(err)
		}
		if got := describe(f.Find("m")); got != want {
			t.Errorf("at %d: got %s, want %s", seconds, got, want)
		}
	}
	expectAt(1000, "none")
	if err := os.WriteFile(file, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	expectAt(1000, "none")
	expectAt(999, file)
	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
	expectAt(999, "none")
}

func TestFailedListingIsReportedAndNotCached(t *testing.T) {
	files := &countingFS{Mount: finder.Mount{FS: tree("m.py")}, listErr: syscall.EMFILE}
	f := finder.NewFileFinder(files, "/", finder.Options{})
	if _, err := f.Find("m"); !errors.Is(err, syscall.EMFILE) {
		t.Errorf("got %v, want EMFILE", err)
	}
	files.listErr = nil
	if got := describe(f.Find("m")); got != "/m.py" {
		t.Errorf("after the failure: %s", got)
	}
}

// upperFS ignores case by storing every name in upper case.
type upperFS struct{ finder.Mount }

func (u upperFS) Stat(name string) (fs.FileInfo, error) { return u.Mount.Stat(strings.ToUpper(name)) }

func TestCaseMattersUnlessFolded(t *testing.T) {
	files := upperFS{finder.Mount{FS: tree("SPAM.PY")}}
	for fold, want := range map[bool]string{false: "none", true: "/Spam.py"} {
		f := finder.NewFileFinder(files, "/", finder.Options{FoldCase: fold})
		if got := describe(f.Find("Spam")); got != want {
			t.Errorf("FoldCase %v: got %s, want %s", fold, got, want)
		}
	}
}

func TestWarmImmutableTreeNeedsNoIO(t *testing.T) {
	opts := finder.Options{Listings: finder.NewListings(8)}
	resolve := func(id, names string) (string, int32) {
		files := &countingFS{Mount: finder.Mount{FS: tree(names), ID: id}}
		got := describe(finder.NewPathFinder(files, opts).Resolve("p.m", []string{"/"}))
		return got, files.stats.Load() + files.listings.Load()
	}
	resolve("one", "p/__init__.py p/m.py")
	if got, calls := resolve("one", "p/__init__.py p/m.py"); got != "/p/m.py" || calls != 0 {
		t.Errorf("got %s after %d calls, want /p/m.py after none", got, calls)
	}
	if got, _ := resolve("two", "p/__init__.py"); got != "none" {
		t.Errorf("another tree at the same path sees %s", got)
	}
}

func TestConcurrentSearchesShareOneFinderAndOneListing(t *testing.T) {
	files := &countingFS{Mount: finder.Mount{FS: tree("m.py")}}
	p := finder.NewPathFinder(files, finder.Options{})
	var finders [64]*finder.FileFinder
	var wg sync.WaitGroup
	start := make(chan struct{})
	for i := range finders {
		wg.Go(func() {
			<-start
			finders[i] = p.Finder("/")
			if got := describe(p.Find("m", []string{"/"})); got != "/m.py" {
				t.Errorf("found %s", got)
			}
		})
	}
	close(start)
	wg.Wait()
	for _, f := range finders {
		if f != finders[0] {
			t.Fatal("two finders for one directory")
		}
	}
	if n := files.listings.Load(); n != 1 {
		t.Errorf("%d listings, want 1", n)
	}
	p.Invalidate()
	if got := describe(p.Find("m", []string{"/"})); got != "/m.py" || files.listings.Load() != 2 {
		t.Errorf("after Invalidate: found %s with %d listings, want 2", got, files.listings.Load())
	}
}

func TestCacheKeepsOnlySuccesses(t *testing.T) {
	var cache finder.Cache[int]
	calls := 0
	create := func(string) (int, error) {
		if calls++; calls == 1 {
			return 0, fs.ErrNotExist
		}
		return calls, nil
	}
	for i, want := range []int{0, 2, 2} {
		if got, _ := cache.Get("/a", create); got != want {
			t.Errorf("call %d gave %d, want %d", i, got, want)
		}
	}
	cache.Delete("/a")
	if got, _ := cache.Get("/a", create); got != 3 {
		t.Errorf("after Delete: %d, want 3", got)
	}
}

func TestNativeModuleStandsInOnlyForAnExtension(t *testing.T) {
	opts := finder.Options{Suffixes: []finder.Suffix{{Text: ".so", Kind: finder.Extension}, {Text: ".py"}}}
	for files, want := range map[string]string{
		"p/__init__.py":           "native ",
		"p/__init__.py p/m.so":    "native /p/m.so",
		"p/__init__.py p/m/x.pyi": "native ",
		"p/__init__.py p/m.py":    "source /p/m.py",
		"p.py":                    "none",
		"other.py":                "none",
	} {
		p := finder.NewPathFinder(finder.Mount{FS: tree(files)}, opts)
		p.IsNative = func(name string) bool { return name == "p.m" }
		got := "none"
		spec, err := p.Resolve("p.m", []string{"/"})
		if spec != nil {
			got = spec.Kind.String() + " " + spec.Origin
		}
		if got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", files, got, err, want)
		}
	}
}
