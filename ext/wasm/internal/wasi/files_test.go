package wasi

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/subpy/subpy/interp"
)

const readWrite = rightRead | rightWrite

// inEachFolder plays a step in memory and in a real directory.
func inEachFolder(t *testing.T, step func(g *guest, dir int)) {
	folder := must(os.OpenRoot(t.TempDir()))
	defer folder.Close()
	for _, name := range []string{"tmp", "disk"} {
		t.Run(name, func(t *testing.T) {
			config := interp.Config{Mounts: []interp.Mount{{At: "/disk", Root: folder, Writable: true}}}
			run(t, config, "play()", func(g *guest) { step(g, g.open(name, directory, rightReaddir)) })
		})
	}
}

func TestFilesAreReadWrittenAndResized(t *testing.T) {
	inEachFolder(t, func(g *guest, dir int) {
		fd := g.do("path_open", dir, 1, "f", create|exclusive, readWrite, 0, 0, result)
		g.fails(syscall.EEXIST, "path_open", dir, 1, "f", create|exclusive, readWrite, 0, 0, result)
		g.same(g.do("fd_write", fd, []string{"hello", "", " world"}, result), 11)
		g.same(g.do("fd_pwrite", fd, []string{"W", "O"}, 6, result), 2)
		g.same(g.do("fd_tell", fd, result), 11)
		g.same(g.read(fd, 1), "ello WOrld")
		g.same(g.do("fd_seek", fd, -5, 2, result), 6)
		g.same(g.read(fd), "WOrld")
		g.same(g.read(fd), "")
		g.fails(syscall.EINVAL, "fd_seek", fd, 0, 3, result)
		g.do("fd_filestat_set_size", fd, 2)
		g.do("fd_fdstat_set_flags", fd, appending)
		g.do("fd_write", fd, []string{"y"}, result)
		g.same(g.read(fd, 0), "hey")
		g.same(g.do("fd_fdstat_get", fd, result), appending<<16|typeRegular)
		g.do("fd_allocate", fd, 0, 100)
		g.do("fd_advise", fd, 0, 0, 1)
		g.do("fd_sync", fd)
		g.do("fd_datasync", fd)
		g.do("fd_filestat_get", fd, result)
		g.same(g.field(32), uint64(100))
		g.same(g.read(g.do("path_open", dir, 1, "f", truncate, readWrite, 0, 0, result)), "")
		g.do("fd_close", fd)
		g.fails(syscall.EBADF, "fd_close", fd)
	})
}

func TestNamesAreMadeMovedAndRemoved(t *testing.T) {
	inEachFolder(t, func(g *guest, dir int) {
		g.do("path_create_directory", dir, "d")
		g.do("path_open", dir, 1, "f", create, readWrite, 0, 0, result)
		g.do("path_rename", dir, "f", dir, "d/f")
		g.do("path_link", dir, 0, "d/f", dir, "hard")
		g.do("path_symlink", "d/f", dir, "soft")
		g.same(string(g.Memory[8:][:g.do("path_readlink", dir, "soft", 8, 100, result)]), "d/f")
		g.same(g.do("path_readlink", dir, "soft", 8, 2, result), 2)
		g.do("path_filestat_get", dir, 0, "soft", result)
		g.same(g.field(16), uint64(typeLink))
		g.do("path_filestat_get", dir, 1, "soft", result)
		g.same([]uint64{g.field(16), g.field(24)}, []uint64{typeRegular, 2})
		g.fails(syscall.ELOOP, "path_open", dir, 0, "soft", 0, rightRead, 0, 0, result)
		g.fails(syscall.ENOTEMPTY, "path_remove_directory", dir, "d")
		g.do("path_unlink_file", dir, "d/f")
		g.do("path_remove_directory", dir, "d")
		g.fails(syscall.ENOENT, "path_filestat_get", dir, 1, "soft", result)
	})
}

func TestOneTimeIsSetAndTheOtherStays(t *testing.T) {
	inEachFolder(t, func(g *guest, dir int) {
		fd := g.do("path_open", dir, 1, "f", create, readWrite, 0, 0, result)
		g.do("path_filestat_set_times", dir, 1, "f", 5e9+1000, 6e9, timeGiven|timeGiven<<2)
		g.do("fd_filestat_set_times", fd, 0, 7e9, timeGiven<<2)
		g.do("fd_filestat_get", fd, result)
		g.same([]uint64{g.field(40), g.field(48)}, []uint64{5e9 + 1000, 7e9})
		g.fails(syscall.EINVAL, "fd_filestat_set_times", fd, 0, 0, timeGiven|timeNow)
	})
}

// list reads a directory through a buffer that holds one entry and a part of the next.
func (g *guest) list(fd int, each func(name string)) (names []string) {
	for cookie := uint64(0); g.do("fd_readdir", fd, 8, 40, cookie, result) > 0; cookie = g.field(8) {
		names = append(names, string(g.Memory[32:][:le.Uint32(g.Memory[24:])]))
		each(names[len(names)-1])
	}
	slices.Sort(names)
	return names
}

func TestListingMissesNothingWhileItsFilesAreRemoved(t *testing.T) {
	inEachFolder(t, func(g *guest, dir int) {
		for _, name := range []string{"a", "b", "c"} {
			g.do("path_create_directory", dir, name)
		}
		remove := func(name string) { _, _ = g.try("path_remove_directory", dir, name) } // the dots stay
		g.same(g.list(dir, remove), []string{".", "..", "a", "b", "c"})
		g.same(g.list(dir, remove), []string{".", ".."})
		g.same(slices.Contains(g.list(preopen, func(string) {}), "data"), true)
	})
}

func TestOnlyWhatIsGrantedCanBeReached(t *testing.T) {
	outside := t.TempDir()
	run(t, interp.Config{}, "play()", func(g *guest) {
		g.same(g.read(g.open("data/a.txt", 0, rightRead)), "granted")
		for _, name := range []string{outside, "tmp/../.." + outside, "data/../../" + outside, ""} {
			g.cannotOpen(syscall.ENOENT, name, 0, rightRead)
		}
		g.cannotOpen(syscall.EROFS, "data/a.txt", 0, rightWrite)
		g.fails(syscall.EROFS, "path_unlink_file", preopen, "data/a.txt")
		g.cannotOpen(syscall.ENAMETOOLONG, strings.Repeat("a/", maxPath), 0, rightRead)
		g.cannotOpen(syscall.EINVAL, "data/a.txt\x00", 0, rightRead)
	})
}

func TestPythonsDescriptorsAreOutOfReach(t *testing.T) {
	var out strings.Builder
	run(t, interp.Config{Stdout: &out}, `
assert [posix.open('/data/a.txt', 0), posix.open('/data', 0)] == [3, 4]
play()
print('still open')
posix.close(5)
assert posix.open('/data/a.txt', 0) == 5
play()
assert posix.read(5, 9) == b'granted'`, func(g *guest) {
		g.fails(syscall.EBADF, "fd_tell", 4, result)
		g.same(g.open("tmp/3", create, readWrite), 4)
		for _, name := range []string{"dev/fd/3", "tmp/../dev/./fd//3", "dev/fd/4/a.txt", "dev/fd/03"} {
			g.cannotOpen(syscall.ENOENT, name, 0, rightRead)
		}
		g.fails(syscall.ENOENT, "path_open", g.open("dev/fd", 0, rightRead), 1, "3", 0, rightRead, 0, 0, result)
		g.fails(syscall.ENOTSUP, "fd_fdstat_set_flags", 1, 4)
		g.do("fd_close", 1)
		g.fails(syscall.EBADF, "fd_write", 1, []string{"lost"}, result)
	}, func(g *guest) {
		g.fails(syscall.EBADF, "fd_tell", 4, result)
		g.State.Close(g.Thread)
	})
	if out.String() != "still open\n" {
		t.Errorf("the output is %q", &out)
	}
}

func TestLimitsOnFilesAndSpaceApply(t *testing.T) {
	run(t, interp.Config{Limits: interp.Limits{OpenFiles: 5}}, "play()\nassert posix.open('/data', 0) == 3", func(g *guest) {
		fd := g.open("tmp/f", create, rightWrite)
		g.open("data", 0, rightRead)
		g.cannotOpen(syscall.EMFILE, "data", 0, rightRead)
		written := g.do("fd_write", fd, []string{"a", strings.Repeat("b", 2<<20)}, result)
		g.same(1 < written && written < 1<<20, true)
		g.fails(syscall.ENOSPC, "fd_write", fd, []string{"c"}, result)
		g.State.Close(g.Thread)
	})
}

func TestDroppedPythonFileIsWrittenBeforeGuestLooks(t *testing.T) {
	run(t, interp.Config{}, "files = [open('/tmp/f', 'w')]\nfiles[0].write('late')\nfiles.clear()\nplay()", func(g *guest) {
		g.same(g.read(g.open("tmp/f", 0, rightRead)), "late")
	})
}

func TestRenumberingClosesTheTarget(t *testing.T) {
	run(t, interp.Config{}, "play()\nassert posix.open('/data', 0) == 4", func(g *guest) {
		from, to := g.open("data/a.txt", 0, rightRead), g.open("tmp/f", create, readWrite)
		g.fails(syscall.EBADF, "fd_renumber", from, 100)
		g.do("fd_renumber", from, to)
		g.same(g.read(to), "granted")
		g.fails(syscall.EBADF, "fd_close", from)
	})
}

func TestRightsThatAreGivenUpStayLost(t *testing.T) {
	run(t, interp.Config{}, "play()", func(g *guest) {
		g.do("fd_fdstat_set_rights", preopen, rightOpen, rightTell)
		g.fails(errNotCapable, "fd_fdstat_set_rights", preopen, rightOpen, rightRead)
		g.cannotOpen(errNotCapable, "tmp/f", create, rightWrite)
		fd := g.open("data/a.txt", 0, rightRead)
		g.fails(errNotCapable, "fd_read", fd, []string{"."}, result)
		g.do("fd_fdstat_get", fd, result)
		g.same(rights(g.field(8)), rightTell)
	})
}

func TestOnlyTheRootIsPreopened(t *testing.T) {
	run(t, interp.Config{}, "play()\nassert posix.open('/data', 0) == 3", func(g *guest) {
		g.do("fd_prestat_get", preopen, result)
		g.same(g.field(result), uint64(1<<32))
		g.same(g.do("fd_prestat_dir_name", preopen, result, 1), int('/'))
		g.same(g.do("fd_fdstat_get", preopen, result), typeDirectory)
		g.fails(syscall.EBADF, "fd_prestat_get", 4, result)
		g.fails(syscall.ENOTSOCK, "sock_shutdown", preopen, 1)
	})
}
