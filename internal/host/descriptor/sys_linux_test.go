package descriptor_test

import (
	"fmt"
	"os"
	"syscall"
	"testing"

	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/descriptor"
	. "github.com/subpy/subpy/internal/host/hosttest"
)

func TestPipeCannotGrowWithoutBound(t *testing.T) {
	g := NewGuest(t, host.Config{})
	r, w := g.Pipe()
	Check(t, ErrorOf(g.Descriptors.SetPipeSize(w, 1<<17)))
	WantErr(t, ErrorOf(g.Descriptors.SetPipeSize(w, 1<<20+1)), syscall.EPERM)
	size, err := g.Descriptors.PipeSize(r)
	Check(t, err)
	Want(t, size, 1<<17)
}

func TestMountShowsOnlyTheUsersAttributes(t *testing.T) {
	dir := TempTree(t, "file")
	if err := syscall.Setxattr(dir+"/file", "user.colour", []byte("red"), 0); err != nil {
		t.Skip("the temporary folder has no extended attributes: ", err)
	}
	_ = syscall.Setxattr(dir+"/file", "trusted.key", []byte("secret"), 0) // only root can
	for writable, wantErr := range map[bool]error{true: nil, false: syscall.EROFS} {
		g := NewGuest(t, host.Config{Mounts: []host.Mount{{At: "/app", Root: OpenRoot(t, dir), Writable: writable}}})
		f, err := g.Descriptors.Get(g.Open("/app/file", os.O_RDONLY))
		Check(t, err)
		names, err := descriptor.Attributes(f)
		Want(t, fmt.Sprint(names, err), "[user.colour] <nil>")
		WantErr(t, ErrorOf(descriptor.Attribute(f, "trusted.key")), syscall.EPERM)
		WantErr(t, descriptor.SetAttribute(f, "user.colour", []byte("blue"), 0), wantErr)
		Want(t, descriptor.SetAttribute(f, "security.capability", nil, 0) != nil, true)
		Check(t, descriptor.Release(f))
	}
}
