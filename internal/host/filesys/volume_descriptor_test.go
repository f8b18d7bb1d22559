package filesys_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/filesys"
	. "github.com/subpy/subpy/internal/host/hosttest"
)

func devFD(fd int) string { return fmt.Sprint("/dev/fd/", fd) }

func TestDevStreamsAreTheInterpreters(t *testing.T) {
	for _, realFS := range []bool{false, true} {
		var out bytes.Buffer
		g := NewGuest(t, host.Config{RealFS: realFS, Stdin: strings.NewReader("input"), Stdout: &out})
		g.WantListing("/dev/fd", "0", "1", "2")
		Want(t, g.ReadAll(g.Open("/dev/stdin", os.O_RDONLY)), "input")
		fd := g.Open("//dev/./stdout", os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
		g.Write(fd, "one ")
		Check(t, g.Descriptors.Close(fd))
		g.Write(1, "two")
		Want(t, out.String(), "one two")
		WantErr(t, g.OpenError("/dev/stdin", os.O_WRONLY), syscall.EACCES)
		for _, name := range []string{devFD(fd), "/dev/fd/-1", "/dev/fd/01", "/dev/fd/x"} {
			WantErr(t, g.OpenError(name, os.O_RDONLY), syscall.ENOENT)
		}
	}
}

func TestRealLinkToDevStdoutLeadsToTheInterpreters(t *testing.T) {
	var out bytes.Buffer
	dir := TempTree(t)
	Check(t, os.Symlink("/dev/stdout", dir+"/log"))
	g := NewGuest(t, host.Config{RealFS: true, Dir: dir, Stdout: &out})
	g.Write(g.Open("log", os.O_WRONLY|os.O_CREATE|os.O_APPEND), "line")
	Want(t, out.String(), "line")
}

func TestDevStdoutDoesNotEmptyTheHostsFile(t *testing.T) {
	dir := TempTree(t, "log")
	log, err := os.OpenFile(dir+"/log", os.O_WRONLY|os.O_APPEND, 0)
	Check(t, err)
	defer log.Close()
	g := NewGuest(t, host.Config{RealFS: true, Stdout: log})
	g.Write(g.Open("/dev/stdout", os.O_WRONLY|os.O_TRUNC), " line")
	WantErr(t, g.Descriptors.SetStatusFlags(1, 0), syscall.EPERM)
	WantErr(t, g.OpenError("/dev/stdout", os.O_RDONLY), syscall.EACCES)
	Want(t, g.Contents(dir+"/log"), "log line")
}

func TestDevFDGrantsNoMoreThanTheMount(t *testing.T) {
	dir := TempTree(t, "secret", "app/file")
	ForEachMount(t, dir+"/app", func(t *testing.T, g Guest, writable bool) {
		file, top := g.Open("/app/file", os.O_RDONLY), g.Open("/app", os.O_RDONLY)
		Want(t, g.ReadAll(file), "app/file")
		Want(t, g.Contents(devFD(file)), "app/file")
		Want(t, g.OpenError(devFD(file), os.O_WRONLY) == nil, writable)
		WantErr(t, g.Files.Chmod(filesys.At(devFD(file)), 0o4777, true), syscall.EROFS)
		WantErr(t, g.OpenError(devFD(file)+"/", os.O_RDONLY), syscall.ENOTDIR)
		Want(t, g.Contents(devFD(top)+"/file"), "app/file")
		g.WantListing(devFD(top), "file")
		WantErr(t, g.OpenError(devFD(top)+"/../secret", os.O_RDONLY), syscall.ENOENT)
	})
}
