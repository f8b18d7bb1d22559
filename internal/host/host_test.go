package host_test

import (
	"os"
	"syscall"
	"testing"

	"go.uber.org/goleak"

	"github.com/subpy/subpy/internal/host"
	. "github.com/subpy/subpy/internal/host/hosttest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestZeroConfigGrantsNothing(t *testing.T) {
	dir := TempTree(t, "file")
	g := NewGuest(t, host.Config{})
	g.WantListing("/")
	WantErr(t, g.OpenError(dir+"/file", os.O_RDONLY), syscall.ENOENT)
	WantErr(t, g.OpenError(dir+"/new", os.O_WRONLY|os.O_CREATE), syscall.EROFS)
	WantErr(t, ErrorOf(g.Network.Socket(g.Thread, syscall.AF_INET, syscall.SOCK_STREAM, 0)), syscall.EACCES)
	WantErr(t, ErrorOf(g.Process.NewCommand(0)), syscall.EPERM)
	Want(t, len(g.Env.All()), 0)
	Want(t, g.ReadAll(0), "")
	g.Write(1, "discarded")
}

func TestSharedTableClosesWithItsLastHost(t *testing.T) {
	g := NewGuest(t, host.Config{})
	child := Guest{Host: g.Child(), T: t, Thread: g.Thread}
	r, w := g.Pipe()
	g.Close()
	g.Close()
	child.Write(w, "still open")
	Want(t, child.Read(r, 99), "still open")
	child.Close()
	WantErr(t, ErrorOf(child.Descriptors.Fstat(r)), syscall.EBADF)
}
