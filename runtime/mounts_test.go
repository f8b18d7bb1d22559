package runtime_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/subpy/subpy/interp"
)

// A hookedFS has only the method Open, and its files have no Seek or ReadAt. It tells before of each call.
type hookedFS struct {
	files    fs.FS
	before   func(call string)
	wrap     func(io.Reader) io.Reader
	unlisted bool // its directories have no ReadDir
}

type hookedFile struct {
	file   fs.File
	reader io.Reader
	before func(call string)
}

type hookedDir struct{ hookedFile }

func (h hookedFS) Open(name string) (fs.File, error) {
	if h.before == nil {
		h.before = func(string) {}
	}
	h.before("Open")
	file, err := h.files.Open(name)
	if err != nil {
		return nil, err
	}
	f := hookedFile{file, file, h.before}
	if h.wrap != nil {
		f.reader = h.wrap(file)
	}
	if _, isDir := file.(fs.ReadDirFile); isDir && !h.unlisted {
		return hookedDir{f}, nil
	}
	return f, nil
}

func (f hookedFile) Stat() (fs.FileInfo, error) { f.before("Stat"); return f.file.Stat() }
func (f hookedFile) Read(p []byte) (int, error) { f.before("Read"); return f.reader.Read(p) }
func (f hookedFile) Close() error               { f.before("Close"); return f.file.Close() }

func (d hookedDir) ReadDir(n int) ([]fs.DirEntry, error) {
	d.before("ReadDir")
	return d.file.(fs.ReadDirFile).ReadDir(n)
}

const firstSetting = "LIMIT = 1\n"

func settingsFiles() fstest.MapFS {
	return fstest.MapFS{"settings.py": {Data: []byte(firstSetting + "LIMIT = 2\n")}, "shop/__init__.py": {Data: []byte("OPEN = True")}}
}

func importingFrom(fsys fs.FS) interp.Config {
	return interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", FS: fsys}}}
}

func workingIn(t *testing.T, dir string) interp.Config {
	root, err := os.OpenRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { root.Close() })
	return interp.Config{Dir: "/data", Mounts: []interp.Mount{{At: "/data", Root: root, Writable: true}}}
}

// wantToRun runs statements that make their own assertions.
func wantToRun(t *testing.T, in *interp.Interpreter, source string) {
	t.Helper()
	if err := in.Exec(t.Context(), source); err != nil {
		t.Error(err)
	}
}

type readFunc func([]byte) (int, error)

func (f readFunc) Read(p []byte) (int, error) { return f(p) }

func TestModuleIsWholeHoweverItsMountGivesIt(t *testing.T) {
	rt := newRuntime(t)
	for name, fsys := range map[string]hookedFS{
		"one byte": {wrap: iotest.OneByteReader}, "data with EOF": {wrap: iotest.DataErrReader}, "no ReadDir": {unlisted: true},
		"empty read": {wrap: func(r io.Reader) io.Reader {
			calls := 0
			return readFunc(func(p []byte) (int, error) {
				if calls++; calls == 2 {
					return 0, nil
				}
				return r.Read(p[:min(len(p), len(firstSetting))])
			})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			fsys.files = settingsFiles()
			wantToRun(t, newInterpreter(t, rt, importingFrom(fsys)), `
import settings, shop
assert settings.LIMIT == 2 and shop.OPEN
assert open("/app/settings.py").read().count("LIMIT") == 2`)
		})
	}
}

func TestErrorThatComesWithDataOfAMountIsRaised(t *testing.T) {
	in := newInterpreter(t, newRuntime(t), importingFrom(hookedFS{files: settingsFiles(), wrap: func(r io.Reader) io.Reader {
		r = io.LimitReader(r, int64(len(firstSetting)))
		return readFunc(func(p []byte) (n int, err error) {
			if n, err = r.Read(p); n > 0 {
				err = io.ErrUnexpectedEOF // as the body of an HTTP response does
			}
			return n, err
		})
	}}))
	for _, source := range []string{`open("/app/settings.py").read()`, `list(open("/app/settings.py", "rb"))`, "import settings"} {
		if e, ok := errors.AsType[*interp.Error](in.Exec(t.Context(), source)); !ok || !e.IsInstance("OSError") {
			t.Errorf("%s gave %v, want an OSError", source, e)
		}
	}
}

func TestStopEndsAnyCallOfAStalledMount(t *testing.T) {
	rt := newRuntime(t)
	for source, calls := range map[string][]string{
		"import settings": {"Open", "Stat", "ReadDir", "Read", "Close"},
		`with open("/app/settings.py") as f: f.read()`: {"Open", "Stat", "Read", "Close"},
		`open("/app/settings.py").seek(0, 2)`:          {"Read"},
		`os.listdir("/app")`:                           {"Open", "ReadDir"},
		`os.path.exists("/app/settings.py")`:           {"Stat"},
		`os.chdir("/app/shop")`:                        {"Stat"},
	} {
		for _, stalled := range calls {
			t.Run(source+"/"+stalled, func(t *testing.T) {
				ctx, stop := context.WithCancel(t.Context())
				defer stop()
				var first sync.Mutex // the first call to lock it stalls until the test ends
				first.Lock()
				in := newInterpreter(t, rt, importingFrom(hookedFS{files: settingsFiles(), before: func(call string) {
					if call == stalled && first.TryLock() {
						stop()
						<-t.Context().Done()
					}
				}}))
				wantToRun(t, in, "import os, sys; sys.path_importer_cache.clear()")
				first.Unlock()
				if err := in.Exec(ctx, source+"\nwhile True: pass"); !errors.Is(err, context.Canceled) {
					t.Errorf("got %v", err)
				}
				wantToRun(t, in, "import settings; assert settings.LIMIT == 2")
				in.Close()
			})
		}
	}
}

func TestTracebackDoesWithoutTheSourceOfAStalledMount(t *testing.T) {
	var stalled atomic.Bool
	files := fstest.MapFS{"m.py": {Data: []byte("def fail(): 1 / 0")}}
	in := newInterpreter(t, newRuntime(t), importingFrom(hookedFS{files: files, before: func(string) {
		if stalled.Load() {
			<-t.Context().Done()
		}
	}}))
	wantToRun(t, in, "import m")
	stalled.Store(true)
	e, ok := errors.AsType[*interp.Error](in.Exec(t.Context(), "m.fail()"))
	if !ok || !strings.Contains(e.Traceback(), `"/app/m.py", line 1`) {
		t.Errorf("got %v", e)
	}
}

func TestFileOfAZipMountCanSeekAndBeMapped(t *testing.T) {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	if err := errors.Join(w.AddFS(fstest.MapFS{"digits": {Data: []byte("0123456789")}}), w.Close()); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data.Bytes()), int64(data.Len()))
	if err != nil {
		t.Fatal(err)
	}
	wantToRun(t, newInterpreter(t, newRuntime(t), importingFrom(archive)), `
import mmap
with open("/app/digits", "rb", buffering=0) as file:
    assert [(file.seek(*where), file.read(2)) for where in [(6,), (1,), (-3, 2)]] == [(6, b"67"), (1, b"12"), (7, b"78")]
    assert mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)[:] == b"0123456789"`)
}

func TestCachedBytecodeOfAMountWithoutTimesFollowsEdits(t *testing.T) {
	rt, cache := newRuntime(t), t.TempDir()
	for _, value := range []string{"1", "2"} {
		c := workingIn(t, cache)
		c.Path, c.Mounts = []string{"/app"}, append(c.Mounts, interp.Mount{At: "/app", FS: fstest.MapFS{"m.py": {Data: []byte("X = " + value)}}})
		wantToRun(t, newInterpreter(t, rt, c), `
import os, sys
sys.pycache_prefix, sys.dont_write_bytecode = "/data", False
import m
assert os.path.exists(m.__cached__) and m.X == `+value)
	}
}

func TestLockfExcludesAnotherInterpreter(t *testing.T) {
	rt, c := newRuntime(t), workingIn(t, t.TempDir())
	const lock = "import fcntl; file = open('lock', 'a'); fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)"
	first, second := newInterpreter(t, rt, c), newInterpreter(t, rt, c)
	wantToRun(t, first, lock)
	if e, ok := errors.AsType[*interp.Error](second.Exec(t.Context(), lock)); !ok || !e.IsInstance("BlockingIOError") {
		t.Errorf("the second lock gave %v", e)
	}
	first.Close()
	wantToRun(t, second, lock)
}

func TestDirFDInAMountFollowsARenamedDirectory(t *testing.T) {
	wantToRun(t, newInterpreter(t, newRuntime(t), workingIn(t, t.TempDir())), `
import os
os.mkdir("current")
fd = os.open("current", os.O_RDONLY)
os.rename("current", "previous")
os.mkdir("current")
os.close(os.open("made", os.O_WRONLY | os.O_CREAT, dir_fd=fd))
assert (os.listdir("previous"), os.listdir("current")) == (["made"], [])`)
}

func TestDotDotInAMountIsTheParentOfWhereALinkLeads(t *testing.T) {
	dir := t.TempDir()
	files := fstest.MapFS{"releases/7/file": {}, "releases/notes": {Data: []byte("inner")}, "notes": {Data: []byte("outer")}}
	if err := errors.Join(os.CopyFS(dir, files), os.Symlink("releases/7", filepath.Join(dir, "current"))); err != nil {
		t.Fatal(err)
	}
	wantToRun(t, newInterpreter(t, newRuntime(t), workingIn(t, dir)), `
import os
assert open("current/../notes").read() == open(os.path.realpath("current/../notes")).read() == "inner"`)
}

func TestShutilAndTempfileWorkAcrossMounts(t *testing.T) {
	files := settingsFiles()
	files["link"] = &fstest.MapFile{Data: []byte("settings.py"), Mode: fs.ModeSymlink}
	c := workingIn(t, t.TempDir())
	c.Mounts = append(c.Mounts, interp.Mount{At: "/app", FS: files})
	wantToRun(t, newInterpreter(t, newRuntime(t), c), `
import os, shutil, tempfile
shutil.copytree("/app", "copy", symlinks=True)
shutil.copytree("copy", "again", symlinks=True)
assert open("again/link").read() == open("/app/settings.py").read()
assert shutil.disk_usage(".").total > 0
with tempfile.TemporaryFile(dir="/data") as file:
    assert file.write(b"text") == 4
for folder, _, _ in os.walk("."):
    os.chmod(folder, 0o700)
shutil.rmtree("copy")
assert os.listdir() == ["again"]`)
}
