package stdlib

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"go.uber.org/goleak"

	"github.com/subpy/subpy/loader"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func ExampleLoad() {
	lib, err := Load()
	if err != nil {
		log.Fatal(err)
	}
	modules, _ := fs.Glob(lib, "json/*coder.py")
	fmt.Println(modules)
	// Output: [json/decoder.py json/encoder.py]
}

func TestOnlyThePureLibraryIsKept(t *testing.T) {
	lib, err := load(t.TempDir(), extract)
	if err != nil {
		t.Fatal(err)
	}
	if err := loader.CheckLibrary(lib); err != nil {
		t.Error(err)
	}
	if _, err := lib.Stat("LICENSE.txt"); err != nil {
		t.Error(err)
	}
	err = fs.WalkDir(lib, ".", func(name string, _ fs.DirEntry, err error) error {
		if ext := filepath.Ext(name); ext == ".so" || ext == ".o" || ext == ".c" || strings.HasPrefix(name, "_sysconfig") {
			t.Errorf("kept %s", name)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestReleaseMatchesGoMod(t *testing.T) {
	mod, err := os.ReadFile("../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(mod), "go-embed-python v0.0.0-"+release) {
		t.Errorf("go.mod does not require release %s", release)
	}
}

func extractTiny(dir string) error {
	return os.CopyFS(dir, fstest.MapFS{libDir + "/os.py": {}, "bin/python": {}})
}

func expectOnlyLibrary(t *testing.T, cache string) {
	t.Helper()
	if entries, _ := os.ReadDir(cache); len(entries) != 1 || entries[0].Name() != "python-"+release {
		t.Errorf("the cache holds %v", entries)
	}
}

func TestSimultaneousFirstRunsAllSucceed(t *testing.T) {
	const runs = 4
	cache := t.TempDir()
	var extracting, done sync.WaitGroup
	extracting.Add(runs)
	for range runs {
		done.Go(func() {
			lib, err := load(cache, func(dir string) error {
				extracting.Done()
				extracting.Wait()
				return extractTiny(dir)
			})
			if err == nil {
				err = fstest.TestFS(lib, "os.py")
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	done.Wait()
	expectOnlyLibrary(t, cache)

	if _, err := load(cache, func(string) error { t.Error("extracted again"); return nil }); err != nil {
		t.Error(err)
	}
}

func TestFailedAndKilledRunsLeaveNothing(t *testing.T) {
	cache := t.TempDir()
	killed := filepath.Join(cache, workPrefix+"1")
	if err := errors.Join(extractTiny(killed), os.Chtimes(killed, time.Time{}, time.Unix(1, 0))); err != nil {
		t.Fatal(err)
	}
	full := errors.New("disk full")
	if _, err := load(cache, func(dir string) error { return errors.Join(extractTiny(dir), full) }); !errors.Is(err, full) {
		t.Errorf("got %v, want %v", err, full)
	}
	if _, err := load(cache, extractTiny); err != nil {
		t.Error(err)
	}
	expectOnlyLibrary(t, cache)
}
