package memfs

import (
	"cmp"
	"errors"
	"io/fs"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
)

func heapSize() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// edit opens a file, which it makes if need be, for the length of a call.
func edit(e Entry, f func(*File) error) error {
	file, err := e.Open(unix.O_RDWR|unix.O_CREAT, 0o600, true)
	if err != nil {
		return err
	}
	defer file.Close()
	return f(file)
}

func writing(sizes ...int) func(*File) error {
	return func(f *File) (err error) {
		for _, size := range sizes {
			_, err = f.WriteNow(make([]byte, size))
		}
		return err
	}
}

func TestFullTreeTakesLittleMoreMemoryThanItsQuota(t *testing.T) {
	const quota = 1 << 20
	for name, fill := range map[string]func(Entry) error{
		"empty files": func(e Entry) error { return edit(e, writing()) },
		"links":       func(e Entry) error { return e.Symlink(strings.Repeat("t", 4000)[:1]) },
		"spare room":  func(e Entry) error { return edit(e, writing(20_000, 1)) },
		"new chunks":  func(e Entry) error { return edit(e, writing(chunkSize+1)) },
		"truncated": func(e Entry) error {
			return edit(e, func(f *File) error { return cmp.Or(writing(9000)(f), f.Truncate(1)) })
		},
		"emptied directories": func(e Entry) error {
			err := e.Mkdir(0o700)
			dir, _, _ := e.Follow()
			for i := 0; i < 40 && err == nil; i++ {
				err = Entry{dir, strconv.Itoa(i)}.Mkdir(0)
			}
			for i := 1; i < 40 && err == nil; i++ {
				err = Entry{dir, strconv.Itoa(i)}.Rmdir()
			}
			return err
		},
	} {
		before, tree := heapSize(), New(quota)
		var err error
		for i := 0; err == nil; i++ {
			err = fill(Entry{tree.root, (strconv.Itoa(i) + strings.Repeat("n", 4000))[:maxName]})
		}
		if taken := heapSize() - before; err != descriptor.ErrQuota || taken > quota*5/2 {
			t.Errorf("%s: %v at %d bytes of memory", name, err, taken)
		}
		if err := tree.RemoveAll("."); err != nil || tree.Used() != 0 {
			t.Errorf("%s: %v, and %d bytes are left", name, err, tree.Used())
		}
	}
}

func TestDeepTreeCountsUntilItsBottomIsClosed(t *testing.T) {
	const depth = 50_000
	tree := New(depth * nameCost)
	dir := tree.root
	for (Entry{dir, "d"}).Mkdir(0o700) == nil {
		dir, _, _ = Entry{dir, "d"}.Follow()
	}
	bottom, err := Entry{dir, "."}.Open(unix.O_RDONLY, 0, true)
	if err != nil {
		t.Fatal(err)
	}
	if err := fs.WalkDir(tree, strings.Repeat("d/", 2040)+"d", func(_ string, _ fs.DirEntry, err error) error { return err }); !errors.Is(err, syscall.ENAMETOOLONG) {
		t.Errorf("a walk ended with %v", err)
	}
	if err := tree.RemoveAll("d"); err != nil || tree.Used() != depth*nameCost {
		t.Errorf("%v, with %d bytes used", err, tree.Used())
	}
	if err := bottom.Close(); err != nil || tree.Used() != 0 {
		t.Errorf("%v, with %d bytes used", err, tree.Used())
	}
}

func TestEveryChangeMovesTheTime(t *testing.T) {
	tree := New(1 << 20)
	last := tree.root.mtime
	for i := range 1000 {
		if err := tree.WriteFile(strconv.Itoa(i), nil); err != nil || !tree.root.mtime.After(last) {
			t.Fatalf("change %d: %v at %v", i, err, last)
		}
		last = tree.root.mtime
	}
}

func TestLocksAreBoundedAndEndWithTheirFile(t *testing.T) {
	tree := New(1 << 20)
	var files []*File
	var err error
	for err == nil {
		var f *File
		if f, err = (Entry{tree.root, strconv.Itoa(len(files))}).Open(unix.O_RDWR|unix.O_CREAT, 0o600, true); err == nil {
			files = append(files, f)
		}
		for i := int64(0); i < 20 && err == nil; i++ {
			err = f.SetLock(f.State(), &unix.Flock_t{Type: unix.F_WRLCK, Start: 2 * i, Len: 1})
		}
	}
	for _, f := range files {
		f.Close()
	}
	if err != syscall.ENOLCK || tree.lockCount != 0 {
		t.Errorf("%v, and %d locks are left", err, tree.lockCount)
	}
}

func TestPermissionsBindEveryUserButRoot(t *testing.T) {
	for uid, want := range map[uint32]error{0: nil, 1000: syscall.EACCES} {
		tree := New(1 << 20)
		tree.uid = uid
		file := Entry{tree.root, "file"}
		if err := cmp.Or(edit(file, writing(1)), file.Chmod(0o444), Entry{tree.root, "."}.Chmod(0o500)); err != nil {
			t.Fatal(err)
		}
		for _, got := range []error{edit(file, writing(1)), Entry{tree.root, "new"}.Mkdir(0), file.Unlink()} {
			if got != want {
				t.Errorf("user %d got %v, want %v", uid, got, want)
			}
		}
		top := Entry{tree.root, "."}
		if got := cmp.Or(top.Chmod(0o600), top.Access(unix.F_OK)); got != want {
			t.Errorf("user %d got %v from a directory that may not be searched, want %v", uid, got, want)
		}
	}
}
