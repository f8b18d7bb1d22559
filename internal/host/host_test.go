package host_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"testing/fstest"

	"go.uber.org/goleak"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A guest is a host with a thread that holds the turn.
type guest struct {
	*host.Host
	t      *testing.T
	thread *ceval.Thread
}

func newGuest(t *testing.T, c host.Config) guest {
	t.Helper()
	h, err := host.New(c)
	check(t, err)
	t.Cleanup(h.Close)
	thread := new(ceval.Turn).NewThread(nil)
	thread.Acquire()
	return guest{h, t, thread}
}

// whenWaiting runs f on another thread as soon as g gives up the turn.
func (g guest) whenWaiting(f func(guest)) {
	other := guest{g.Host, g.t, g.thread.Turn().NewThread(nil)}
	done := make(chan struct{})
	go func() {
		defer close(done)
		other.thread.Acquire()
		defer other.thread.Release()
		f(other)
	}()
	g.t.Cleanup(func() { g.thread.Blocking(func() { <-done }) })
}

func (g guest) cancelWhenWaiting() {
	ctx, cancel := context.WithCancel(context.Background())
	g.thread.SetContext(ctx)
	g.whenWaiting(func(guest) { cancel() })
}

func (g guest) open(name string, flags int) int {
	g.t.Helper()
	fd, err := g.Open(g.thread, host.At(name), flags, 0o666)
	check(g.t, err)
	return fd
}

func (g guest) openError(name string, flags int) error {
	_, err := g.Open(g.thread, host.At(name), flags, 0o666)
	return err
}

// read returns what one read of up to size bytes gives.
func (g guest) read(fd, size int) string {
	g.t.Helper()
	buffer := make([]byte, size)
	n, err := g.Read(g.thread, fd, buffer)
	check(g.t, err)
	return string(buffer[:n])
}

func (g guest) readAll(fd int) (text string) {
	g.t.Helper()
	for {
		more := g.read(fd, 1<<16)
		if more == "" {
			return text
		}
		text += more
	}
}

func (g guest) write(fd int, text string) {
	g.t.Helper()
	n, err := g.Write(g.thread, fd, []byte(text))
	check(g.t, err)
	want(g.t, n, len(text))
}

func (g guest) contents(name string) string {
	g.t.Helper()
	data, err := g.FS().ReadFile(name)
	check(g.t, err)
	return string(data)
}

func (g guest) wantListing(dir string, names ...string) {
	g.t.Helper()
	entries, err := g.ReadDir(host.At(dir))
	check(g.t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name)
	}
	if slices.Sort(got); !slices.Equal(got, names) {
		g.t.Errorf("%s holds %q, want %q", dir, got, names)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func wantErr(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got error %v, want %v", got, want)
	}
}

func errorOf[T any](_ T, err error) error { return err }

// tree returns a file system whose files each hold their own name.
func tree(names ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for _, name := range names {
		fsys[name] = &fstest.MapFile{Data: []byte(name), Mode: 0o644}
	}
	return fsys
}

// tempTree is tree in a temporary folder.
func tempTree(t *testing.T, names ...string) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	check(t, os.CopyFS(dir, tree(names...)))
	return dir
}

func openRoot(t *testing.T, dir string) *os.Root {
	root, err := os.OpenRoot(dir)
	check(t, err)
	t.Cleanup(func() { check(t, root.Close()) })
	return root
}

func TestZeroConfigGrantsNothing(t *testing.T) {
	dir := tempTree(t, "file")
	g := newGuest(t, host.Config{})
	g.wantListing("/")
	wantErr(t, g.openError(dir+"/file", os.O_RDONLY), syscall.ENOENT)
	wantErr(t, g.openError(dir+"/new", os.O_WRONLY|os.O_CREATE), syscall.EROFS)
	wantErr(t, errorOf(g.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)), syscall.EACCES)
	wantErr(t, errorOf(g.Spawn(g.thread, &host.Command{Paths: []string{dir + "/file"}})), syscall.EPERM)
	want(t, len(g.Environ()), 0)
	want(t, g.readAll(0), "")
	g.write(1, "discarded")
}

func TestEnvironmentIsPrivate(t *testing.T) {
	const name = "SUBPY_TEST_VARIABLE"
	env := append(make([]string, 0, 4), name+"=old", "OTHER=1")
	a, b := newGuest(t, host.Config{Env: env}), newGuest(t, host.Config{Env: env})
	child := a.Child()
	defer child.Close()
	check(t, a.Setenv(name, "new"))
	check(t, b.Unsetenv(name))

	for h, value := range map[*host.Host]string{a.Host: "new", b.Host: "", child: "old"} {
		got, set := h.Getenv(name)
		want(t, got, value)
		want(t, set, value != "")
	}
	want(t, env[0], name+"=old")
	want(t, os.Getenv(name), "")
	for _, bad := range [][2]string{{"", "x"}, {"a=b", "x"}, {"a\x00", "x"}, {"a", "x\x00"}} {
		wantErr(t, a.Setenv(bad[0], bad[1]), syscall.EINVAL)
	}
}

func TestWorkingDirectoryIsPrivate(t *testing.T) {
	dir := tempTree(t, "file", "sub/file")
	t.Chdir(dir)
	a, b := newGuest(t, host.Config{RealFS: true}), newGuest(t, host.Config{RealFS: true})
	check(t, a.Chdir("sub"))
	want(t, a.contents("file"), "sub/file")
	want(t, b.contents("file"), "file")
	process, err := os.Getwd()
	check(t, err)
	want(t, process, dir)

	wantErr(t, b.Chdir("file"), syscall.ENOTDIR)
	wantErr(t, b.Chdir("missing"), syscall.ENOENT)
	check(t, os.RemoveAll(dir+"/sub"))
	wantErr(t, errorOf(a.Getwd()), syscall.ENOENT)
}

func TestUmaskIsPrivate(t *testing.T) {
	dir := tempTree(t)
	config := host.Config{RealFS: true, Dir: dir}
	a, b := newGuest(t, config), newGuest(t, config)
	want(t, a.Umask(0o077), 0o022)
	want(t, b.Umask(0), 0o022)
	st, err := a.Fstat(a.open("file", os.O_WRONLY|os.O_CREATE))
	check(t, err)
	want(t, st.Mode, syscall.S_IFREG|0o600)
}
