package filesys_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/filesys"
	. "github.com/subpy/subpy/internal/host/hosttest"
)

// changes tries each way to change the file at name, and returns the errors.
func changes(g Guest, name string) map[string]error {
	return map[string]error{
		"write":    g.OpenError(name, os.O_WRONLY),
		"empty":    g.OpenError(name, os.O_RDONLY|os.O_TRUNC),
		"truncate": g.Files.Truncate(name, 0),
		"chmod":    g.Files.Chmod(filesys.At(name), 0, true),
		"utimes":   g.Files.Utimes(filesys.At(name), nil, true),
		"link":     g.Files.Link(filesys.At(name), filesys.At("/app/linked"), true),
	}
}

// entryChanges tries each way to change dir, which holds "file", and returns the errors.
func entryChanges(g Guest, dir string) map[string]error {
	file, fresh := filesys.At(dir+"/file"), filesys.At(dir+"/new")
	return map[string]error{
		"create":  g.OpenError(fresh.Name, os.O_WRONLY|os.O_CREATE),
		"mkdir":   g.Files.Mkdir(fresh, 0o777),
		"symlink": g.Files.Symlink("file", fresh),
		"rename":  g.Files.Rename(file, fresh),
		"unlink":  g.Files.Unlink(file),
	}
}

func wantAllFail(t *testing.T, results map[string]error, want error) {
	t.Helper()
	for operation, err := range results {
		if err != want {
			t.Errorf("%s: got error %v, want %v", operation, err, want)
		}
	}
}

func TestBadMountsAreRefused(t *testing.T) {
	fsys, root := Tree(), OpenRoot(t, TempTree(t))
	for message, mounts := range map[string][]host.Mount{
		"not absolute":         {{At: "app", FS: fsys}},
		"exactly one of":       {{At: "/app", FS: fsys, Root: root}},
		"cannot be writable":   {{At: "/app", FS: fsys, Writable: true}},
		"cannot have a TreeID": {{At: "/app", Root: root, Writable: true, TreeID: "x"}},
		"mounted twice":        {{At: "/app", FS: fsys}, {At: "/app/", FS: fsys}},
	} {
		if _, err := host.New(host.Config{Mounts: mounts}); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got error %v, want one that says %q", err, message)
		}
	}
}

func TestLongestMountWinsAndFoldersLeadToIt(t *testing.T) {
	g := NewGuest(t, host.Config{Mounts: []host.Mount{
		{At: "/srv/app", FS: Tree("main.py", "lib/hidden.py"), TreeID: "outer"},
		{At: "/srv/app/lib", FS: Tree("util.py"), TreeID: "inner"},
		{At: "/srv/application", FS: Tree("other.py")},
	}})
	g.WantListing("/", "srv")
	g.WantListing("/srv", "app", "application")
	g.WantListing("/srv/app", "lib", "main.py")
	g.WantListing("/srv/app/lib", "util.py")
	Check(t, g.Files.Chdir("/srv/app/lib"))
	Want(t, g.Contents("../../application/other.py"), "other.py")
	Want(t, g.Files.FS().TreeID("/srv/app/lib/util.py"), "/srv/app/lib\x00inner")
	Want(t, g.Files.FS().TreeID("/srv/link/../app/lib/util.py"), "")
	Want(t, g.Files.FS().TreeID("/srv/app"), "") // its listing depends on the other mounts
}

func TestMountHidesTheRealFilesBeneathIt(t *testing.T) {
	dir := TempTree(t, "real", "app/hidden")
	g := NewGuest(t, host.Config{RealFS: true, Mounts: []host.Mount{{At: dir + "/app", FS: Tree("shown")}}})
	g.WantListing(dir, "app", "real")
	g.WantListing(dir+"/app", "shown")
	WantErr(t, g.Files.Rename(filesys.At(dir+"/real"), filesys.At(dir+"/app/real")), syscall.EXDEV)
}

func TestMountReportsPathErrorsAsTheKernelDoes(t *testing.T) {
	dir := TempTree(t, "sub/file")
	Check(t, os.Symlink("loop", dir+"/loop"))
	Check(t, os.Symlink("../sub/file", dir+"/sub/link"))
	ForEachMount(t, dir, func(t *testing.T, g Guest, _ bool) {
		Want(t, g.Contents("/app/sub/link"), "sub/file")
		for name, errno := range map[string]error{
			"":                        syscall.ENOENT,
			"/app/missing":            syscall.ENOENT,
			"/app/sub/file/":          syscall.ENOTDIR,
			"/app/sub/file/x":         syscall.ENOTDIR,
			"/app/loop":               syscall.ELOOP,
			"/app/\x00":               syscall.EINVAL,
			strings.Repeat("x", 5000): syscall.ENAMETOOLONG,
		} {
			WantErr(t, g.OpenError(name, os.O_RDONLY), errno)
		}
		WantErr(t, g.OpenError("/app/sub/link", syscall.O_NOFOLLOW), syscall.ELOOP)
		WantErr(t, g.OpenError("/app/sub/file", syscall.O_DIRECTORY), syscall.ENOTDIR)
		WantErr(t, ErrorOf(g.Files.Readlink(filesys.At("/app/sub/file"))), syscall.EINVAL)
		WantErr(t, ErrorOf(g.Files.FS().ReadFile("/app/sub")), syscall.EISDIR)
	})
}

func TestDotDotDoesNotLeaveAMount(t *testing.T) {
	dir := TempTree(t, "outside", "app/file")
	ForEachMount(t, dir+"/app", func(t *testing.T, g Guest, _ bool) {
		g.WantListing("/app/..", "app")
		WantErr(t, g.OpenError("/app/../outside", os.O_RDONLY), syscall.ENOENT)
		WantErr(t, g.OpenError("/app/../../.."+dir+"/outside", os.O_RDONLY), syscall.ENOENT)
		app := g.Open("/app", syscall.O_DIRECTORY)
		WantErr(t, ErrorOf(g.Files.Stat(filesys.Path{Dir: app, Name: "file"}, true)), nil)
		WantErr(t, ErrorOf(g.Files.Stat(filesys.Path{Dir: app, Name: "../outside"}, true)), syscall.ENOENT)
		WantErr(t, g.Files.Unlink(filesys.Path{Dir: app, Name: "../outside"}), syscall.EROFS)
	})
}

func TestLinksDoNotLeaveAMount(t *testing.T) {
	dir := TempTree(t, "file", "app/inside")
	for link, target := range map[string]string{"relative": "../file", "absolute": dir + "/file", "up": "..", "chain": "up/file"} {
		Check(t, os.Symlink(target, dir+"/app/"+link))
	}
	ForEachMount(t, dir+"/app", func(t *testing.T, g Guest, writable bool) {
		for _, name := range []string{"/app/relative", "/app/absolute", "/app/up/file", "/app/chain"} {
			WantErr(t, g.OpenError(name, os.O_RDONLY), syscall.EACCES)
			WantErr(t, ErrorOf(g.Files.Stat(filesys.At(name), true)), syscall.EACCES)
			if writable {
				wantAllFail(t, changes(g, name), syscall.EACCES)
			}
		}
		WantErr(t, ErrorOf(g.Files.ReadDir(filesys.At("/app/up"))), syscall.EACCES)
		WantErr(t, g.Files.Chdir("/app/up"), syscall.EACCES)
		if writable {
			wantAllFail(t, entryChanges(g, "/app/up"), syscall.EACCES)
			WantErr(t, g.Files.Symlink("../file", filesys.At("/app/new")), syscall.EPERM)
			WantErr(t, g.Files.Symlink(dir, filesys.At("/app/new")), syscall.EPERM)
		}
	})
}

func TestReadOnlyMountCannotBeChanged(t *testing.T) {
	ForEachMount(t, TempTree(t, "file"), func(t *testing.T, g Guest, writable bool) {
		if writable {
			WantErr(t, g.Files.Access(filesys.At("/app/file"), 2, 0), nil)
			return
		}
		WantErr(t, g.Files.Access(filesys.At("/app/file"), 2, 0), syscall.EROFS)
		wantAllFail(t, changes(g, "/app/file"), syscall.EROFS)
		wantAllFail(t, entryChanges(g, "/app"), syscall.EROFS)
		fd := g.Open("/app/file", os.O_RDONLY)
		WantErr(t, g.Descriptors.Fchmod(fd, 0), syscall.EROFS)
		WantErr(t, g.Descriptors.Futimes(fd, nil), syscall.EROFS)
		Want(t, g.ReadAll(fd), "file")
	})
}

func TestWritableMountChangesItsFolder(t *testing.T) {
	dir := TempTree(t)
	g := NewGuest(t, host.Config{Mounts: []host.Mount{{At: "/var/data", Root: OpenRoot(t, dir), Writable: true}}})
	Check(t, g.Files.FS().MkdirAll("/var/data/a/b", 0o777))
	Check(t, g.Files.FS().WriteNew("/var/data/a/b/old", []byte("text"), 0o666))
	WantErr(t, g.Files.FS().WriteNew("/var/data/a/b/old", nil, 0o666), syscall.EEXIST)
	Check(t, g.Files.FS().Rename("/var/data/a/b/old", "/var/data/new"))
	Check(t, g.Files.Rmdir(filesys.At("/var/data/a/b")))
	Check(t, g.Files.Symlink("new", filesys.At("/var/data/link")))
	Check(t, g.Files.Chmod(filesys.At("/var/data/link"), syscall.S_ISUID|0o700, true))

	info, err := os.Stat(dir + "/new")
	Check(t, err)
	Want(t, info.Mode(), 0o700)
	Want(t, g.Contents("/var/data/link"), "text")
	g.WantListing("/var/data/a")
}
