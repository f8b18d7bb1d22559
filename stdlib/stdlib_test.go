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
	"syscall"
	"testing"
	"testing/fstest"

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

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyThePureLibraryIsKept(t *testing.T) {
	lib, err := embeddedLibrary()
	must(t, err)
	must(t, loader.CheckLibrary(lib), fstest.TestFS(lib, "LICENSE.txt"))
	must(t, fs.WalkDir(lib, ".", func(name string, _ fs.DirEntry, err error) error {
		// go-embed-python adds .gz to the files that it has compressed.
		if ext := filepath.Ext(name); ext == ".so" || ext == ".o" || ext == ".c" || ext == ".gz" || strings.HasPrefix(name, "_sysconfig") {
			t.Errorf("kept %s", name)
		}
		return err
	}))
}

func TestReleaseMatchesGoMod(t *testing.T) {
	mod, err := os.ReadFile("../go.mod")
	must(t, err)
	if !strings.Contains(string(mod), "go-embed-python v0.0.0-"+release) {
		t.Errorf("go.mod does not require release %s", release)
	}
}

var tiny = fstest.MapFS{
	"os.py": {Data: []byte("os")}, "json/__init__.py": {Data: []byte("json")}, "json/tool.py": {Data: []byte("tool")},
	"venv/scripts/activate": {Data: []byte("activate")},
}

func in(dir string) func() (string, error) {
	return func() (string, error) { return filepath.Join(dir, "subpy"), nil }
}

// privateFolder is t.TempDir, whatever the umask.
func privateFolder(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err, os.Chmod(dir, 0o700))
	return dir
}

func expectOriginal(t *testing.T, lib fs.FS) {
	t.Helper()
	for name, want := range tiny {
		if got, err := fs.ReadFile(lib, name); string(got) != string(want.Data) {
			t.Errorf("%s holds %q, %v", name, got, err)
		}
	}
}

func TestSimultaneousFirstRunsAllSucceed(t *testing.T) {
	cache, start := privateFolder(t), make(chan struct{})
	var done sync.WaitGroup
	for range 8 {
		done.Go(func() {
			<-start
			expectOriginal(t, os.DirFS(load(tiny, in(cache)).Dir()))
		})
	}
	close(start)
	done.Wait()
	must(t, fstest.TestFS(load(tiny, in(cache)), "os.py", "json/tool.py"))
}

func TestSoundCopyIsNotWrittenAgain(t *testing.T) {
	cache := privateFolder(t)
	before, err := load(tiny, in(cache)).Stat("os.py")
	must(t, err)
	lib := load(tiny, in(cache))
	must(t, lib.Mend("."))
	if after, err := lib.Stat("os.py"); err != nil || !os.SameFile(before, after) {
		t.Errorf("os.py was replaced: %v", err)
	}
}

func TestLibraryLoadsWithNoWritableFolder(t *testing.T) {
	spare := privateFolder(t)
	if lib := load(tiny, in(os.DevNull), in(spare)); !strings.HasPrefix(lib.Dir(), spare) {
		t.Errorf("the copy is in %q", lib.Dir())
	}
	lib := load(tiny, in(os.DevNull))
	if lib.Dir() != "" || lib.Mend("os.py") == nil {
		t.Errorf("the library claims a copy in %q", lib.Dir())
	}
	expectOriginal(t, lib)
}

func TestDamageIsMended(t *testing.T) {
	plant := func(name string) error {
		return errors.Join(os.WriteFile(name, []byte("evil"), 0o666), os.Chmod(name, 0o666))
	}
	for name, damage := range map[string]func(dir string) error{
		"lost file":    func(dir string) error { return os.Remove(dir + "/os.py") },
		"lost data":    func(dir string) error { return os.Remove(dir + "/venv/scripts/activate") },
		"lost package": func(dir string) error { return os.RemoveAll(dir + "/json") },
		"lost cache":   func(dir string) error { return os.RemoveAll(filepath.Join(dir, "../../..")) },
		"emptied file": func(dir string) error { return os.Truncate(dir+"/json/__init__.py", 0) },
		"open file":    func(dir string) error { return plant(dir + "/json/tool.py") },
		"open package": func(dir string) error {
			return errors.Join(os.WriteFile(dir+"/json/tool.py", []byte("evil"), 0o644), os.Chmod(dir+"/json", 0o777))
		},
	} {
		t.Run(name, func(t *testing.T) {
			lib := load(tiny, in(privateFolder(t)))
			must(t, damage(lib.Dir()))
			expectOriginal(t, lib)
			expectOriginal(t, os.DirFS(lib.Dir()))

			must(t, damage(lib.Dir()))
			must(t, lib.Mend("."))
			expectOriginal(t, os.DirFS(lib.Dir()))
		})
	}
}

func TestListingHasLostFiles(t *testing.T) {
	lib := load(tiny, in(privateFolder(t)))
	must(t, os.Remove(lib.Dir()+"/json/tool.py"))
	if found, err := fs.Glob(lib, "json/*.py"); len(found) != 2 {
		t.Errorf("got %v, %v", found, err)
	}
}

func TestMendingKeepsInstalledPackages(t *testing.T) {
	cache := privateFolder(t)
	dir := load(tiny, in(cache)).Dir()
	must(t, os.Mkdir(dir+"/site-packages", 0o755), os.Remove(dir+"/os.py"))
	_, err := load(tiny, in(cache)).Stat("site-packages")
	must(t, err)
	expectOriginal(t, os.DirFS(dir))
}

func TestFolderThatOthersCanChangeIsNotUsed(t *testing.T) {
	opened := map[string]func(string) error{"mode": func(dir string) error { return os.Chmod(dir, 0o777) }}
	giveAway := func(dir string) error { return os.Chown(dir, 54321, 54321) }
	if giveAway(t.TempDir()) == nil { // only root may, and not in every user namespace
		opened["owner"] = giveAway
	}
	for how, open := range opened {
		for _, folder := range []string{".", "..", "../..", "../../..", "../../../.."} {
			cache := privateFolder(t)
			running := load(tiny, in(cache))
			dir := running.Dir()
			must(t, os.WriteFile(dir+"/json/tool.py", []byte("evil"), 0o644), open(filepath.Join(dir, folder)))
			if lib := load(tiny, in(cache)); lib.Dir() != "" {
				t.Errorf("with another %s for %s, the copy is in %s", how, folder, lib.Dir())
			}
			if folder == "." {
				expectOriginal(t, running)
			}
		}
	}
}

func TestStickyAndLinkedCachesAreUsed(t *testing.T) {
	shared, home := privateFolder(t), privateFolder(t)
	must(t, os.Chmod(shared, fs.ModeSticky|0o777), os.Symlink(shared, home+"/link"))
	if lib := load(tiny, in(home+"/link")); !strings.HasPrefix(lib.Dir(), shared+"/") {
		t.Errorf("the copy is in %q", lib.Dir())
	}
}

func TestCompiledModulesAreSafeFromOthers(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	lib := load(tiny, in(privateFolder(t)))
	must(t, filepath.Walk(lib.Dir(), func(name string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode()&0o022 != 0 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
		return err
	}))
	const pyc = "__pycache__/os.cpython-314.pyc"
	must(t, os.WriteFile(filepath.Join(lib.Dir(), pyc), nil, 0o666))
	if _, err := lib.Open(pyc); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("opening a file that anyone could have written gave %v", err)
	}
	onDisk := filepath.Join(lib.Dir(), pyc)
	must(t, os.WriteFile(onDisk, nil, 0o644), os.Chmod(filepath.Dir(onDisk), 0o777))
	must(t, lib.Mend("os.py"))
	if _, err := os.Stat(onDisk); err == nil {
		t.Error("a file in a folder that anyone could have written was kept")
	}
}
