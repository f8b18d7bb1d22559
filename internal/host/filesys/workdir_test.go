package filesys_test

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/filesys"
	. "github.com/subpy/subpy/internal/host/hosttest"
)

// onEachDisk runs test in the folder a/b of a tree at dir, which the guest sees at top.
func onEachDisk(t *testing.T, test func(t *testing.T, g Guest, dir, top string)) {
	t.Run("HostFiles", func(t *testing.T) {
		dir := TempTree(t, "a/b/file", "c/other")
		test(t, NewGuest(t, host.Config{RealFS: true, Dir: dir + "/a/b"}), dir, dir)
	})
	t.Run("Root", func(t *testing.T) {
		dir := TempTree(t, "a/b/file", "c/other")
		test(t, NewGuest(t, host.Config{Dir: "/data/a/b", Mounts: []host.Mount{{At: "/data", Root: OpenRoot(t, dir), Writable: true}}}), dir, "/data")
	})
}

func wantWorkingDir(g Guest, want string) {
	g.T.Helper()
	dir, err := g.Files.Getwd()
	Check(g.T, err)
	Want(g.T, dir, want)
}

func TestWorkingDirectoryFollowsARename(t *testing.T) {
	onEachDisk(t, func(t *testing.T, g Guest, dir, top string) {
		Check(t, g.Files.Rename(filesys.At(top+"/a/b"), filesys.At(top+"/c/moved")))
		Check(t, os.Mkdir(dir+"/a/b", 0o777))
		Want(t, g.Contents("file"), "a/b/file")
		Want(t, g.Contents("../other"), "c/other")
		wantWorkingDir(g, top+"/c/moved")

		child := Guest{Host: g.Child(), T: t, Thread: g.Thread}
		defer child.Close()
		Check(t, g.Files.Chdir(".."))
		Check(t, os.Rename(dir+"/c", dir+"/d"))
		Check(t, os.Symlink("d", dir+"/c"))
		wantWorkingDir(g, top+"/d")
		wantWorkingDir(child, top+"/d/moved")
	})
}

func TestDirectoryDescriptorFollowsARename(t *testing.T) {
	onEachDisk(t, func(t *testing.T, g Guest, dir, top string) {
		fd := g.Open(top+"/c", os.O_RDONLY)
		Check(t, os.Rename(dir+"/c", dir+"/a/moved"))
		Check(t, os.Mkdir(dir+"/c", 0o777))
		Check(t, g.Files.Mkdir(filesys.Path{Dir: fd, Name: "made"}, 0o777))
		g.WantListing(top+"/a/moved", "made", "other")
		Check(t, ErrorOf(g.Files.Stat(filesys.Path{Dir: fd, Name: "../b/file"}, true)))
		Check(t, g.Files.Fchdir(fd))
		Check(t, g.Descriptors.Close(fd))
		wantWorkingDir(g, top+"/a/moved")
		WantErr(t, g.Files.Fchdir(g.Open("other", os.O_RDONLY)), syscall.ENOTDIR)
	})
}

func TestRemovedWorkingDirectoryIsNotItsSuccessor(t *testing.T) {
	onEachDisk(t, func(t *testing.T, g Guest, dir, top string) {
		wantWorkingDir(g, top+"/a/b")
		Check(t, os.RemoveAll(dir+"/a"))
		Check(t, os.MkdirAll(dir+"/a/b", 0o777))
		WantErr(t, ErrorOf(g.Files.Getwd()), syscall.ENOENT)
		WantErr(t, g.OpenError("stray", os.O_WRONLY|os.O_CREATE), syscall.ENOENT)
		g.WantListing(".")
		if runtime.GOOS == "linux" { // elsewhere it has no parent
			Check(t, g.Files.Chdir("../.."))
			wantWorkingDir(g, top)
		}
	})
}

func TestDirectoryMovedOutOfAMountHasNoParent(t *testing.T) {
	dir := TempTree(t, "app/sub/inner/file", "secret")
	g := NewGuest(t, host.Config{Mounts: []host.Mount{{At: "/app", Root: OpenRoot(t, dir+"/app"), Writable: true}}})
	Check(t, os.Symlink("../secret", dir+"/app/sub/link"))
	Check(t, g.Files.Chdir("/app/sub"))
	Check(t, os.Rename(dir+"/app/sub", dir+"/sub"))
	for _, name := range []string{"..", "../secret", "inner/../../secret", "link", strings.Repeat("../", 30) + dir + "/secret"} {
		WantErr(t, g.OpenError(name, os.O_RDONLY), syscall.ENOENT)
	}
	WantErr(t, ErrorOf(g.Files.Getwd()), syscall.ENOENT)
}

func openDescriptors(t *testing.T) int {
	entries, err := os.ReadDir("/dev/fd")
	Check(t, err)
	return len(entries)
}

func TestWorkingDirectoryIsOpenOnlyFromFirstUseUntilClose(t *testing.T) {
	onEachDisk(t, func(t *testing.T, g Guest, _, top string) {
		before := openDescriptors(t)
		Want(t, g.Contents(top+"/a/../c/other"), "c/other")
		Want(t, openDescriptors(t), before)
		Check(t, g.Files.Chdir("../../c"))
		Want(t, openDescriptors(t), before+1)
		g.Close()
		Want(t, openDescriptors(t), before)
	})
}

func TestWorkingDirectoriesOfChildrenAreBounded(t *testing.T) {
	const limit = 5
	dir := TempTree(t)
	g := NewGuest(t, host.Config{RealFS: true, MaxFiles: limit})
	Check(t, g.Files.Chdir(dir))
	var err error
	moved := 1
	for ; err == nil && moved <= limit; moved++ {
		child := g.Child()
		defer child.Close()
		err = child.Files.Chdir(dir)
	}
	WantErr(t, err, syscall.EMFILE)
	Want(t, moved, limit+1)
}

func TestProgramCanStartInARealDir(t *testing.T) {
	onEachDisk(t, func(t *testing.T, g Guest, dir, top string) {
		Check(t, g.Files.Rename(filesys.At(top+"/a"), filesys.At(top+"/moved")))
		real, err := g.Files.RealDir(".")
		Check(t, err)
		defer real.Close()
		pwd := exec.CommandContext(t.Context(), "/bin/sh", "-c", "pwd -P")
		pwd.Dir = real.Name
		output, err := pwd.Output()
		Check(t, err)
		Want(t, string(output), dir+"/moved/b\n")
		WantErr(t, ErrorOf(g.Files.RealDir("file")), syscall.ENOTDIR)
	})
	g := NewGuest(t, host.Config{Mounts: []host.Mount{{At: "/app", FS: Tree("file")}}})
	WantErr(t, ErrorOf(g.Files.RealDir("/app")), syscall.ENOTSUP)
	WantErr(t, ErrorOf(g.Files.RealDir(".")), syscall.ENOTSUP)
}
