// Package hosttest lets the tests of a host and its parts act as an interpreter would.
package hosttest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/filesys"
)

// A Guest is a host with a thread that holds the turn.
type Guest struct {
	*host.Host
	T      *testing.T
	Thread *ceval.Thread
}

// NewGuest returns a guest that is closed when the test ends.
func NewGuest(t *testing.T, c host.Config) Guest {
	t.Helper()
	h, err := host.New(c)
	Check(t, err)
	t.Cleanup(h.Close)
	thread := new(ceval.Turn).NewThread(nil)
	thread.Acquire()
	return Guest{h, t, thread}
}

// WhenWaiting runs f on another thread as soon as g gives up the turn.
func (g Guest) WhenWaiting(f func(Guest)) {
	other := Guest{g.Host, g.T, g.Thread.Turn().NewThread(nil)}
	done := make(chan struct{})
	go func() {
		defer close(done)
		other.Thread.Acquire()
		defer other.Thread.Release()
		f(other)
	}()
	g.T.Cleanup(func() { g.Thread.Blocking(func() { <-done }) })
}

// CancelWhenWaiting cancels the context of g's thread as soon as that gives up the turn.
func (g Guest) CancelWhenWaiting() {
	ctx, cancel := context.WithCancel(context.Background())
	g.Thread.SetContext(ctx)
	g.WhenWaiting(func(Guest) { cancel() })
}

// Open opens a file that must open.
func (g Guest) Open(name string, flags int) int {
	g.T.Helper()
	fd, err := g.Files.Open(g.Thread, filesys.At(name), flags, 0o666)
	Check(g.T, err)
	return fd
}

// OpenError returns the error from opening a file.
func (g Guest) OpenError(name string, flags int) error {
	_, err := g.Files.Open(g.Thread, filesys.At(name), flags, 0o666)
	return err
}

// Read returns what one read of up to size bytes gives.
func (g Guest) Read(fd, size int) string {
	g.T.Helper()
	buffer := make([]byte, size)
	n, err := g.Descriptors.Read(g.Thread, fd, buffer)
	Check(g.T, err)
	return string(buffer[:n])
}

// ReadAll reads to the end of a file.
func (g Guest) ReadAll(fd int) (text string) {
	g.T.Helper()
	for {
		more := g.Read(fd, 1<<16)
		if more == "" {
			return text
		}
		text += more
	}
}

// Write writes all of text.
func (g Guest) Write(fd int, text string) {
	g.T.Helper()
	n, err := g.Descriptors.Write(g.Thread, fd, []byte(text))
	Check(g.T, err)
	Want(g.T, n, len(text))
}

// Contents returns the text of a file.
func (g Guest) Contents(name string) string {
	g.T.Helper()
	data, err := g.Files.FS().ReadFile(name)
	Check(g.T, err)
	return string(data)
}

// WantListing checks the sorted names in dir.
func (g Guest) WantListing(dir string, names ...string) {
	g.T.Helper()
	entries, err := g.Files.ReadDir(filesys.At(dir))
	Check(g.T, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name)
	}
	if slices.Sort(got); !slices.Equal(got, names) {
		g.T.Errorf("%s holds %q, want %q", dir, got, names)
	}
}

// Check ends the test if err is set.
func Check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Want checks a value.
func Want[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// WantErr checks an error.
func WantErr(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got error %v, want %v", got, want)
	}
}

// ErrorOf drops the result of a call.
func ErrorOf[T any](_ T, err error) error { return err }

// Tree returns a file system whose files each hold their own name.
func Tree(names ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for _, name := range names {
		fsys[name] = &fstest.MapFile{Data: []byte(name), Mode: 0o644}
	}
	return fsys
}

// TempTree is Tree in a temporary folder.
func TempTree(t *testing.T, names ...string) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	Check(t, err)
	Check(t, os.CopyFS(dir, Tree(names...)))
	return dir
}

// OpenRoot opens dir until the test ends.
func OpenRoot(t *testing.T, dir string) *os.Root {
	root, err := os.OpenRoot(dir)
	Check(t, err)
	t.Cleanup(func() { Check(t, root.Close()) })
	return root
}

// Pipe returns the ends of a new pipe.
func (g Guest) Pipe() (r, w int) {
	g.T.Helper()
	r, w, err := g.Descriptors.Pipe()
	Check(g.T, err)
	return r, w
}

// Poll returns the events that fd has by the deadline.
func (g Guest) Poll(fd int, events int16, deadline time.Time) int16 {
	g.T.Helper()
	fds := []descriptor.PollFD{{FD: fd, Events: events}}
	Check(g.T, ErrorOf(g.Descriptors.Poll(g.Thread, fds, deadline)))
	return fds[0].Revents
}

// Never is the deadline of a wait that has none.
var Never time.Time

// ForEachMount runs test with dir mounted at /app in each possible way.
func ForEachMount(t *testing.T, dir string, test func(t *testing.T, g Guest, writable bool)) {
	for name, mount := range map[string]host.Mount{
		"fs":        {At: "/app", FS: os.DirFS(dir)},
		"read-only": {At: "/app", Root: OpenRoot(t, dir)},
		"writable":  {At: "/app", Root: OpenRoot(t, dir), Writable: true},
	} {
		t.Run(name, func(t *testing.T) {
			test(t, NewGuest(t, host.Config{Mounts: []host.Mount{mount}}), mount.Writable)
		})
	}
}
