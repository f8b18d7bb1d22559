package filesys_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/filesys"
	. "github.com/subpy/subpy/internal/host/hosttest"
)

// maze returns a folder with links of every kind. It lies so deep that a short path stays in the temporary folder.
func maze(t *testing.T) (top, start string) {
	const deep = "1/2/3/4/5/6/7/8"
	top = TempTree(t, deep+"/file", deep+"/a/file", deep+"/a/b/file", deep+"/b/a/file")
	for link, target := range map[string]string{
		"down": "a/b", "a/up": "..", "a/b/across": "../../b/", "alias": "a/file", "a/alias": "up/down/../file", "broken": "new", "loop": "loop",
	} {
		Check(t, os.Symlink(target, filepath.Join(top, deep, link)))
	}
	return top, deep
}

func randomPath(r *rand.Rand) string {
	names := []string{"a", "a", "b", "file", "new", "down", "up", "across", "alias", "broken", "loop", "..", "."}
	parts := make([]string, 1+r.IntN(3))
	for i := range parts {
		parts[i] = names[r.IntN(len(names))]
	}
	return strings.Join(parts, "/") + []string{"", "", "", "/"}[r.IntN(4)]
}

// observe says all that can be learnt about a name without changing anything.
func observe(g Guest, name filesys.Path) string {
	target, _ := g.Files.Stat(name, true)
	own, err := g.Files.Stat(name, false)
	link, linkErr := g.Files.Readlink(name)
	fd, openErr := g.Files.Open(g.Thread, name, os.O_RDONLY, 0)
	text := ""
	if openErr == nil {
		if target.IsRegular() {
			text = g.ReadAll(fd)
		}
		Check(g.T, g.Descriptors.Close(fd))
	}
	entries, listErr := g.Files.ReadDir(name)
	return fmt.Sprint(target.Type(), own.Type(), err, link, linkErr, text, openErr, len(entries), listErr)
}

func TestPathsInAMountLeadWhereTheKernelsDo(t *testing.T) {
	top, start := maze(t)
	ForEachMount(t, top, func(t *testing.T, g Guest, _ bool) {
		kernel := NewGuest(t, host.Config{RealFS: true, Dir: top + "/" + start})
		Check(t, g.Files.Chdir("/app/"+start))
		r := rand.New(rand.NewPCG(1, 2))
		for range 600 {
			name := randomPath(r)
			want := observe(kernel, filesys.At(name))
			for _, spelling := range []string{name, "/app/" + start + "/" + name} {
				if got := observe(g, filesys.At(spelling)); got != want {
					t.Fatalf("%s: got %s, want %s", spelling, got, want)
				}
			}
		}
	})
}

func snapshot(t *testing.T, dir string) (names []string) {
	Check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		names = append(names, name+e.Type().String())
		return err
	}))
	return names
}

func TestChangesInAMountDoWhatTheKernelsDo(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("mounts follow Linux, and other kernels treat a final slash differently")
	}
	create := func(flags int) func(Guest, filesys.Path, filesys.Path) error {
		return func(g Guest, a, _ filesys.Path) error { return g.OpenError(a.Name, os.O_WRONLY|os.O_CREATE|flags) }
	}
	operations := []func(g Guest, a, b filesys.Path) error{
		create(0), create(os.O_EXCL), create(syscall.O_NOFOLLOW),
		func(g Guest, a, _ filesys.Path) error { return g.Files.Mkdir(a, 0o777) },
		func(g Guest, a, _ filesys.Path) error { return g.Files.Rmdir(a) },
		func(g Guest, a, _ filesys.Path) error { return g.Files.Unlink(a) },
		func(g Guest, a, _ filesys.Path) error { return g.Files.Symlink("a", a) },
		func(g Guest, a, b filesys.Path) error { return g.Files.Rename(a, b) },
		func(g Guest, a, b filesys.Path) error { return g.Files.Link(a, b, true) },
		func(g Guest, a, b filesys.Path) error { return g.Files.Link(a, b, false) },
	}
	for seed := range uint64(8) {
		realTop, start := maze(t)
		mountedTop, _ := maze(t)
		kernel := NewGuest(t, host.Config{RealFS: true, Dir: realTop + "/" + start})
		g := NewGuest(t, host.Config{Dir: "/app/" + start, Mounts: []host.Mount{{At: "/app", Root: OpenRoot(t, mountedTop), Writable: true}}})
		r := rand.New(rand.NewPCG(seed, 0))
		for range 300 {
			i, a, b := r.IntN(len(operations)), filesys.At(randomPath(r)), filesys.At(randomPath(r))
			// Where a call is wrong in two ways, either may be reported.
			if got, want := operations[i](g, a, b), operations[i](kernel, a, b); (got == nil) != (want == nil) {
				t.Fatalf("seed %d, operation %d on %s and %s: got %v, want %v", seed, i, a.Name, b.Name, got, want)
			}
		}
		Want(t, fmt.Sprint(snapshot(t, mountedTop)), fmt.Sprint(snapshot(t, realTop)))
	}
}

func TestDotDotAfterARealLinkChoosesTheVolume(t *testing.T) {
	dir := TempTree(t, "releases/7/file", "releases/app/file")
	Check(t, os.Symlink("releases/7", dir+"/current"))
	g := NewGuest(t, host.Config{RealFS: true, Dir: dir, Mounts: []host.Mount{{At: dir + "/app", FS: Tree("file")}}})
	Want(t, g.Contents("current/../app/file"), "releases/app/file")
	Want(t, g.Contents("current/../../app/file"), "file")
	Want(t, g.Contents("app/../current/file"), "releases/7/file")
}

func TestNestedMountIsReachedThroughLinksAndMissingFolders(t *testing.T) {
	dir := TempTree(t, "file", "old/file")
	Check(t, os.Symlink("a/b/lib", dir+"/link"))
	g := NewGuest(t, host.Config{Dir: "/app/old", Mounts: []host.Mount{
		{At: "/app", Root: OpenRoot(t, dir), Writable: true}, {At: "/app/a/b/lib", FS: Tree("util")},
	}})
	Want(t, g.Contents("/app/link/util"), "util")
	Want(t, g.Contents("/app/a/b/../../file"), "file")
	g.WantListing("/app/a/b", "lib")
	Check(t, g.Files.Rename(filesys.At("/app/old"), filesys.At("/app/a")))
	Want(t, g.Contents("b/lib/util"), "util")
	g.WantListing(".", "b", "file")
}

func TestWorkOnOnePathIsBounded(t *testing.T) {
	dir := TempTree(t, strings.Repeat("d/", 200)+"file")
	g := NewGuest(t, host.Config{Mounts: []host.Mount{{At: "/app", Root: OpenRoot(t, dir)}}})
	WantErr(t, g.OpenError("/app/"+strings.Repeat("d/", 200)+strings.Repeat("../d/", 500), os.O_RDONLY), syscall.ENAMETOOLONG)
}
