package host_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/subpy/subpy/internal/host"
)

// forEachMount runs test with dir mounted at /app in each possible way.
func forEachMount(t *testing.T, dir string, test func(t *testing.T, g guest, writable bool)) {
	for name, mount := range map[string]host.Mount{
		"fs":        {At: "/app", FS: os.DirFS(dir)},
		"read-only": {At: "/app", Root: openRoot(t, dir)},
		"writable":  {At: "/app", Root: openRoot(t, dir), Writable: true},
	} {
		t.Run(name, func(t *testing.T) {
			test(t, newGuest(t, host.Config{Mounts: []host.Mount{mount}}), mount.Writable)
		})
	}
}

// changes tries each way to change the file at name, and returns the errors.
func (g guest) changes(name string) map[string]error {
	return map[string]error{
		"write":    g.openError(name, os.O_WRONLY),
		"empty":    g.openError(name, os.O_RDONLY|os.O_TRUNC),
		"truncate": g.Truncate(name, 0),
		"chmod":    g.Chmod(host.At(name), 0, true),
		"utimes":   g.Utimes(host.At(name), nil, true),
		"link":     g.Link(host.At(name), host.At("/app/linked"), true),
	}
}

// entryChanges tries each way to change dir, which holds "file", and returns the errors.
func (g guest) entryChanges(dir string) map[string]error {
	file, fresh := host.At(dir+"/file"), host.At(dir+"/new")
	return map[string]error{
		"create":  g.openError(fresh.Name, os.O_WRONLY|os.O_CREATE),
		"mkdir":   g.Mkdir(fresh, 0o777),
		"symlink": g.Symlink("file", fresh),
		"rename":  g.Rename(file, fresh),
		"unlink":  g.Unlink(file),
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
	fsys, root := tree(), openRoot(t, tempTree(t))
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
	g := newGuest(t, host.Config{Mounts: []host.Mount{
		{At: "/srv/app", FS: tree("main.py", "lib/hidden.py"), TreeID: "outer"},
		{At: "/srv/app/lib", FS: tree("util.py"), TreeID: "inner"},
		{At: "/srv/application", FS: tree("other.py")},
	}})
	g.wantListing("/", "srv")
	g.wantListing("/srv", "app", "application")
	g.wantListing("/srv/app", "lib", "main.py")
	g.wantListing("/srv/app/lib", "util.py")
	check(t, g.Chdir("/srv/app/lib"))
	want(t, g.contents("../../application/other.py"), "other.py")
	want(t, g.FS().TreeID("util.py"), "/srv/app/lib\x00inner")
	want(t, g.FS().TreeID("/srv/app"), "") // its listing depends on the other mounts
}

func TestMountHidesTheRealFilesBeneathIt(t *testing.T) {
	dir := tempTree(t, "real", "app/hidden")
	g := newGuest(t, host.Config{RealFS: true, Mounts: []host.Mount{{At: dir + "/app", FS: tree("shown")}}})
	g.wantListing(dir, "app", "real")
	g.wantListing(dir+"/app", "shown")
	wantErr(t, g.Rename(host.At(dir+"/real"), host.At(dir+"/app/real")), syscall.EXDEV)
}

func TestMountReportsPathErrorsAsTheKernelDoes(t *testing.T) {
	dir := tempTree(t, "sub/file")
	check(t, os.Symlink("loop", dir+"/loop"))
	check(t, os.Symlink("../sub/file", dir+"/sub/link"))
	forEachMount(t, dir, func(t *testing.T, g guest, _ bool) {
		want(t, g.contents("/app/sub/link"), "sub/file")
		for name, errno := range map[string]error{
			"":                        syscall.ENOENT,
			"/app/missing":            syscall.ENOENT,
			"/app/sub/file/":          syscall.ENOTDIR,
			"/app/sub/file/x":         syscall.ENOTDIR,
			"/app/loop":               syscall.ELOOP,
			"/app/\x00":               syscall.EINVAL,
			strings.Repeat("x", 5000): syscall.ENAMETOOLONG,
		} {
			wantErr(t, g.openError(name, os.O_RDONLY), errno)
		}
		wantErr(t, g.openError("/app/sub/link", syscall.O_NOFOLLOW), syscall.ELOOP)
		wantErr(t, g.openError("/app/sub/file", syscall.O_DIRECTORY), syscall.ENOTDIR)
		wantErr(t, errorOf(g.Readlink(host.At("/app/sub/file"))), syscall.EINVAL)
		wantErr(t, errorOf(g.FS().ReadFile("/app/sub")), syscall.EISDIR)
	})
}

func TestDotDotDoesNotLeaveAMount(t *testing.T) {
	dir := tempTree(t, "outside", "app/file")
	forEachMount(t, dir+"/app", func(t *testing.T, g guest, _ bool) {
		g.wantListing("/app/..", "app")
		wantErr(t, g.openError("/app/../outside", os.O_RDONLY), syscall.ENOENT)
		wantErr(t, g.openError("/app/../../.."+dir+"/outside", os.O_RDONLY), syscall.ENOENT)
		app := g.open("/app", syscall.O_DIRECTORY)
		wantErr(t, errorOf(g.Stat(host.Path{Dir: app, Name: "file"}, true)), nil)
		wantErr(t, errorOf(g.Stat(host.Path{Dir: app, Name: "../outside"}, true)), syscall.ENOENT)
		wantErr(t, g.Unlink(host.Path{Dir: app, Name: "../outside"}), syscall.EROFS)
	})
}

func TestLinksDoNotLeaveAMount(t *testing.T) {
	dir := tempTree(t, "file", "app/inside")
	for link, target := range map[string]string{"relative": "../file", "absolute": dir + "/file", "up": "..", "chain": "up/file"} {
		check(t, os.Symlink(target, dir+"/app/"+link))
	}
	forEachMount(t, dir+"/app", func(t *testing.T, g guest, writable bool) {
		for _, name := range []string{"/app/relative", "/app/absolute", "/app/up/file", "/app/chain"} {
			wantErr(t, g.openError(name, os.O_RDONLY), syscall.EACCES)
			wantErr(t, errorOf(g.Stat(host.At(name), true)), syscall.EACCES)
			if writable {
				wantAllFail(t, g.changes(name), syscall.EACCES)
			}
		}
		wantErr(t, errorOf(g.ReadDir(host.At("/app/up"))), syscall.EACCES)
		wantErr(t, g.Chdir("/app/up"), syscall.EACCES)
		if writable {
			wantAllFail(t, g.entryChanges("/app/up"), syscall.EACCES)
			wantErr(t, g.Symlink("../file", host.At("/app/new")), syscall.EPERM)
			wantErr(t, g.Symlink(dir, host.At("/app/new")), syscall.EPERM)
		}
	})
}

func TestReadOnlyMountCannotBeChanged(t *testing.T) {
	forEachMount(t, tempTree(t, "file"), func(t *testing.T, g guest, writable bool) {
		if writable {
			wantErr(t, g.Access(host.At("/app/file"), 2, 0), nil)
			return
		}
		wantErr(t, g.Access(host.At("/app/file"), 2, 0), syscall.EROFS)
		wantAllFail(t, g.changes("/app/file"), syscall.EROFS)
		wantAllFail(t, g.entryChanges("/app"), syscall.EROFS)
		fd := g.open("/app/file", os.O_RDONLY)
		wantErr(t, g.Fchmod(fd, 0), syscall.EROFS)
		wantErr(t, g.Futimes(fd, nil), syscall.EROFS)
		want(t, g.readAll(fd), "file")
	})
}

func TestWritableMountChangesItsFolder(t *testing.T) {
	dir := tempTree(t)
	g := newGuest(t, host.Config{Mounts: []host.Mount{{At: "/var/data", Root: openRoot(t, dir), Writable: true}}})
	check(t, g.FS().MkdirAll("/var/data/a/b", 0o777))
	check(t, g.FS().WriteNew("/var/data/a/b/old", []byte("text"), 0o666))
	wantErr(t, g.FS().WriteNew("/var/data/a/b/old", nil, 0o666), syscall.EEXIST)
	check(t, g.FS().Rename("/var/data/a/b/old", "/var/data/new"))
	check(t, g.Rmdir(host.At("/var/data/a/b")))
	check(t, g.Symlink("new", host.At("/var/data/link")))
	check(t, g.Chmod(host.At("/var/data/link"), syscall.S_ISUID|0o700, true))

	info, err := os.Stat(dir + "/new")
	check(t, err)
	want(t, info.Mode(), 0o700)
	want(t, g.contents("/var/data/link"), "text")
	g.wantListing("/var/data/a")
}
