package filesys_test

import (
	"os"
	"syscall"
	"testing"

	"go.uber.org/goleak"

	"github.com/subpy/subpy/internal/host"
	. "github.com/subpy/subpy/internal/host/hosttest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestWorkingDirectoryIsPrivate(t *testing.T) {
	dir := TempTree(t, "file", "sub/file")
	t.Chdir(dir)
	a, b := NewGuest(t, host.Config{RealFS: true}), NewGuest(t, host.Config{RealFS: true})
	Check(t, a.Files.Chdir("sub"))
	Want(t, a.Contents("file"), "sub/file")
	Want(t, b.Contents("file"), "file")
	process, err := os.Getwd()
	Check(t, err)
	Want(t, process, dir)

	WantErr(t, b.Files.Chdir("file"), syscall.ENOTDIR)
	WantErr(t, b.Files.Chdir("missing"), syscall.ENOENT)
	Check(t, os.RemoveAll(dir+"/sub"))
	WantErr(t, ErrorOf(a.Files.Getwd()), syscall.ENOENT)
}

func TestUmaskIsPrivate(t *testing.T) {
	dir := TempTree(t)
	config := host.Config{RealFS: true, Dir: dir}
	a, b := NewGuest(t, config), NewGuest(t, config)
	Want(t, a.Files.Umask(0o077), 0o022)
	Want(t, b.Files.Umask(0), 0o022)
	st, err := a.Descriptors.Fstat(a.Open("file", os.O_WRONLY|os.O_CREATE))
	Check(t, err)
	Want(t, st.Mode, syscall.S_IFREG|0o600)
}
