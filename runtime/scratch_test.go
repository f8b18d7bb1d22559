package runtime_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	goruntime "runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
)

const testQuota = 256 << 10

// inTmp returns the configuration of an interpreter that works in a writable mount at /tmp, and can import testdata/scratch.py.
func inTmp(m interp.Mount) interp.Config {
	m.At, m.Writable = "/tmp", true
	return interp.Config{Dir: "/tmp", Path: []string{"/tests"}, Mounts: []interp.Mount{m, {At: "/tests", FS: os.DirFS("testdata")}}}
}

const fileTools = "import errno, fcntl, mmap, os, shutil, tempfile\nfrom scratch import fails, read, write\n"

// forEachQuota runs a test on a Scratch and on a real directory.
func forEachQuota(t *testing.T, quota int64, test func(*testing.T, interp.Config)) {
	t.Run("memory", func(t *testing.T) { test(t, inTmp(interp.Mount{FS: interp.NewScratch(quota)})) })
	t.Run("disk", func(t *testing.T) { test(t, inTmp(interp.Mount{Root: openRoot(t, t.TempDir()), Quota: quota})) })
}

func wantQuotaError(t *testing.T, err error) {
	t.Helper()
	if limit, ok := errors.AsType[*interp.LimitError](err); !ok || limit.Limit != "Quota" {
		t.Errorf("got %v, want the limit Quota", err)
	}
}

func TestLibraryWorksUnderAQuota(t *testing.T) {
	rt := newRuntime(t)
	forEachQuota(t, 16<<20, func(t *testing.T, c interp.Config) {
		wantToRun(t, newInterpreter(t, rt, c), `
import scratch, shutil
assert scratch.run() > 0
assert shutil.disk_usage("/tmp") == (16 << 20, 0, 16 << 20)`)
	})
}

func TestNothingGetsRoundAQuota(t *testing.T) {
	rt := newRuntime(t)
	forEachQuota(t, testQuota, func(t *testing.T, c interp.Config) {
		in := newInterpreter(t, rt, c)
		wantToRun(t, in, fileTools+"def new(i): return os.open(str(i), os.O_RDWR | os.O_CREAT)")
		ways := []string{
			`os.write(fd, bytes(1000))`,
			`os.writev(fd, [bytes(1000)])`,
			`os.pwrite(fd, b"x", 1000 * i)`,
			`os.lseek(fd, 1000, os.SEEK_CUR); os.write(fd, b"x")`,
			`fcntl.fcntl(fd, fcntl.F_SETFL, os.O_APPEND); os.pwrite(fd, bytes(1000), 0)`,
			`os.ftruncate(fd, 1000 * i)`,
			`os.truncate("first", 1000 * i)`,
			`os.ftruncate(fd, 1 << 62)`,
			`shutil.copyfile("source", str(i))`,
			`with open(f"/dev/fd/{fd}", "ab") as again: again.write(bytes(1000))`,
			`os.close(new(i))`,
			`os.mkdir("n" * 250 + str(i))`,
			`os.mkdir("d"); os.chdir("d")`,
			`os.mkdir(str(i)); write(f"{i}/file", "x" * 20_000); os.chmod(str(i), 0)`,
			`os.symlink("t" * 200, str(i))`,
			`os.link("source", str(i))`,
			`os.write(new(i), bytes(20_000)); os.unlink(str(i))`,
			`write("gone", "x" * 20_000); os.open("gone", os.O_RDONLY); os.unlink("gone")`,
			`kept.append(tempfile.TemporaryFile(dir="/tmp")); kept[-1].truncate(20_000)`,
		}
		if goruntime.GOOS == "linux" {
			ways = append(ways, `os.posix_fallocate(fd, 1000 * i, 1000)`, `os.sendfile(fd, source, 0, 1000)`)
		}
		if goruntime.GOOS == "linux" && c.Mounts[0].Root != nil {
			ways = append(ways,
				`kept.append(mmap.mmap(source, 0)); kept[-1].resize(20_000 * i + 1000)`,
				`os.write(fd := new(i), bytes(20_000)); kept.append(mmap.mmap(fd, 1, trackfd=False)); os.close(fd); os.unlink(str(i))`)
		}
		for _, way := range ways {
			t.Run(way, func(t *testing.T) {
				wantQuotaError(t, in.Exec(t.Context(), `
os.mkdir("work")
os.chdir("work")
write("source", "x" * 1000)
fd, source, kept = new("first"), os.open("source", os.O_RDWR), []
for i in range(600):
    `+way))
				wantToRun(t, in, `
assert read("/tmp/work/source").startswith("x" * 1000)
for file in kept: file.close()
os.closerange(3, 1000)
os.chdir("/tmp")
for name in os.listdir("work"):
    if os.path.isdir("work/" + name): os.chmod("work/" + name, 0o700)
shutil.rmtree("work")
assert shutil.disk_usage("/tmp").used == 0`)
			})
		}
	})
}

func TestFullMountKeepsItsFilesAndCanBeEmptied(t *testing.T) {
	rt := newRuntime(t)
	forEachQuota(t, testQuota, func(t *testing.T, c interp.Config) {
		wantToRun(t, newInterpreter(t, rt, c), fileTools+`
import sys
write("module.py", "VALUE = 1")
write("old", "")
with open("log", "wb", buffering=0) as log:
    log.write(b"first")
    taken = log.write(bytes(1 << 20))
    with fails(errno.ENOSPC): log.write(b"x")
    assert read("log") == "first" + "\0" * taken and shutil.disk_usage(".").free == 0
    os.pwrite(log.fileno(), b"FIRST", 0)
    with fails(errno.EEXIST): os.mkdir("log")
    os.rename("old", "n" * 255)
    sys.path.append("/tmp")
    import module
    log.truncate(5)
write("new", "x" * 200_000)
assert read("log") == "FIRST" and module.VALUE == 1`)
	})
}

func TestDroppedTemporaryFilesGiveTheirRoomBack(t *testing.T) {
	rt := newRuntime(t)
	forEachQuota(t, testQuota, func(t *testing.T, c interp.Config) {
		wantToRun(t, newInterpreter(t, rt, c), fileTools+`
def use(make):
    file = make()
    file.write(bytes(200_000))
    file.flush()
for make in [tempfile.TemporaryFile] * 3 + [tempfile.NamedTemporaryFile] * 3:
    use(make)`)
	})
}

func TestInterpretersShareAQuotaAndLocks(t *testing.T) {
	rt := newRuntime(t)
	forEachQuota(t, testQuota, func(t *testing.T, c interp.Config) {
		first, second := newInterpreter(t, rt, c), newInterpreter(t, rt, c)
		wantToRun(t, second, fileTools+`shared = open("shared", "w")`)
		wantToRun(t, first, fileTools+`
os.ftruncate(os.open("nameless", os.O_RDWR | os.O_CREAT), 200_000)
os.unlink("nameless")
fcntl.lockf(os.open("shared", os.O_RDWR), fcntl.LOCK_EX)`)
		wantToRun(t, second, `
with fails(errno.ENOSPC): shared.truncate(100_000)
with fails(errno.EAGAIN): fcntl.lockf(shared, fcntl.LOCK_EX | fcntl.LOCK_NB)`)
		first.Close()
		wantToRun(t, second, `shared.truncate(200_000); fcntl.lockf(shared, fcntl.LOCK_EX | fcntl.LOCK_NB)`)
	})
}

func TestDiskQuotaCountsWhatOthersPutThere(t *testing.T) {
	dir := t.TempDir()
	large := filepath.Join(dir, "large")
	if err := os.WriteFile(large, make([]byte, 2*testQuota), 0o600); err != nil {
		t.Fatal(err)
	}
	in := newInterpreter(t, newRuntime(t), inTmp(interp.Mount{Root: openRoot(t, dir), Quota: testQuota}))
	wantQuotaError(t, in.Exec(t.Context(), fileTools+`write("small", "")`))
	if err := os.Remove(large); err != nil {
		t.Fatal(err)
	}
	wantToRun(t, in, `
write("small", "")
if hasattr(os, "setxattr"):
    with fails(errno.ENOTSUP): os.setxattr("small", "user.data", b"uncounted")`)
}

func TestScratchIsAnFSThatOutlivesItsInterpreter(t *testing.T) {
	scratch := interp.NewScratch(testQuota)
	if err := scratch.WriteFile("in/put", []byte("from Go")); err != nil {
		t.Fatal(err)
	}
	in := newInterpreter(t, newRuntime(t), inTmp(interp.Mount{FS: scratch}))
	wantToRun(t, in, fileTools+`
write("out/deep/file", read("in/put"))
os.symlink("deep/file", "out/link")
os.link("in/put", "twin")
os.chmod("out/deep", 0)
with fails(errno.EPERM): os.symlink("../tests", "escape")
with fails(errno.EPERM): os.symlink("/tests", "escape")
with fails(errno.EXDEV): os.link("/tests/scratch.py", "escape")
with open("twin", "r+b") as file, fails(errno.ENODEV): mmap.mmap(file.fileno(), 0)
unclosed = open("unclosed", "w")
unclosed.write("flushed")`)
	in.Close()
	if err := fstest.TestFS(scratch, "in/put", "out/deep/file", "out/link", "twin", "unclosed"); err != nil {
		t.Error(err)
	}
	err := scratch.WriteFile("out/link", make([]byte, testQuota))
	if wantQuotaError(t, err); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v, want ENOSPC", err)
	}
	for name, want := range map[string]string{"out/link": "from Go", "unclosed": "flushed"} {
		if got, err := fs.ReadFile(scratch, name); string(got) != want {
			t.Errorf("%s holds %q, %v", name, got, err)
		}
	}
}

func TestScratchIsReadOnlyUnlessWritable(t *testing.T) {
	scratch := interp.NewScratch(testQuota)
	if err := scratch.WriteFile("file", []byte("kept")); err != nil {
		t.Fatal(err)
	}
	c := inTmp(interp.Mount{FS: scratch})
	c.Mounts[0].Writable = false
	wantToRun(t, newInterpreter(t, newRuntime(t), c), fileTools+`
fd = os.open("file", os.O_RDONLY)
for change in [
    lambda: open("file", "a"), lambda: open("new", "w"), lambda: open(f"/dev/fd/{fd}", "w"), lambda: os.mkdir("new"),
    lambda: os.unlink("file"), lambda: os.rename("file", "new"), lambda: os.truncate("file", 0), lambda: os.chmod(fd, 0),
    lambda: os.utime(fd), lambda: os.link("file", "new"), lambda: fcntl.flock(fd, fcntl.LOCK_SH),
]:
    with fails(errno.EROFS): change()
assert read("file") == "kept" and not os.access("file", os.W_OK) and os.statvfs(".").f_flag & os.ST_RDONLY`)
}

func TestMountsInsideAScratchHideWhatIsThere(t *testing.T) {
	c := inTmp(interp.Mount{FS: interp.NewScratch(testQuota)})
	c.Mounts = append(c.Mounts, interp.Mount{At: "/tmp/in/put", FS: fstest.MapFS{"file": {Data: []byte("mounted")}}})
	wantToRun(t, newInterpreter(t, newRuntime(t), c), fileTools+`
os.mkdir("work")
os.chdir("work")
assert sorted(os.listdir("..")) == ["in", "work"] and os.listdir("../in") == ["put"]
assert read("../in/put/file") == read("../../tmp/in/../in/put/file") == "mounted"`)
}

func TestMisplacedQuotasAreRefused(t *testing.T) {
	rt, root := newRuntime(t), openRoot(t, t.TempDir())
	for _, test := range []struct {
		mount interp.Mount
		want  string
	}{
		{interp.Mount{FS: new(interp.Scratch)}, "NewScratch"},
		{interp.Mount{FS: (*interp.Scratch)(nil)}, "NewScratch"},
		{interp.Mount{FS: interp.NewScratch(1), Writable: true, Quota: 1}, "only a writable Root"},
		{interp.Mount{Root: root, Quota: 1}, "only a writable Root"},
		{interp.Mount{Root: root, Writable: true, Quota: -1}, "negative"},
	} {
		test.mount.At = "/tmp"
		if _, err := rt.NewInterpreter(t.Context(), interp.Config{Mounts: []interp.Mount{test.mount}}); !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func TestCopiesOfATemplateHaveTheirOwnScratch(t *testing.T) {
	tpl, _ := frozenAfter(t, newRuntime(t), inTmp(interp.Mount{FS: interp.NewScratch(testQuota)}), fileTools+`
import sys
sys.path.append("/tmp")
write("early.py", "")
import early
tempfile.NamedTemporaryFile().close()`)
	for i := range 2 {
		wantToRun(t, startCopy(t, tpl, inTmp(interp.Mount{FS: interp.NewScratch(testQuota)})), fmt.Sprintf(`
assert os.listdir("/tmp") == []
with tempfile.NamedTemporaryFile() as file: assert file.name.startswith("/tmp/")
write("own.py", "VALUE = %d")
import own
assert own.VALUE == %[1]d`, i))
	}
}

func TestGoReadsWholeFilesWhileInterpretersReplaceThem(t *testing.T) {
	rt, scratch := newRuntime(t), interp.NewScratch(testQuota)
	var writers sync.WaitGroup
	for i := range 2 {
		in := newInterpreter(t, rt, inTmp(interp.Mount{FS: scratch}))
		writers.Go(func() {
			wantToRun(t, in, fmt.Sprintf(`
import os
for _ in range(200):
    with open("log", "a") as log, open("new%d", "w") as new:
        log.write("x")
        new.write("%[1]d" * 1000)
    os.rename(new.name, "shared")`, i))
		})
	}
	for done := false; !done && !t.Failed(); goruntime.Gosched() {
		log, _ := fs.ReadFile(scratch, "log")
		if data, err := fs.ReadFile(scratch, "shared"); err == nil && strings.Count(string(data), string(data[:1])) != 1000 {
			t.Errorf("read %q", data)
		}
		_, err := fs.ReadDir(scratch, ".")
		done = len(log) == 400 || err != nil
	}
	writers.Wait()
}

func TestProgramReadsAndWritesFilesOfAScratch(t *testing.T) {
	c := inTmp(interp.Mount{FS: interp.NewScratch(testQuota)})
	c.Subprocesses, c.Dir = true, "/"
	wantToRun(t, newInterpreter(t, newRuntime(t), c), fileTools+`
import subprocess
write("/tmp/input", "passed on")
with open("/tmp/input") as given, tempfile.TemporaryFile() as taken:
    subprocess.run(["/bin/cat"], stdin=given, stdout=taken, check=True)
    taken.seek(0)
    assert taken.read() == b"passed on"`)
}
