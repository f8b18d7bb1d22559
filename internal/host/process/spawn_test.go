package process_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"go.uber.org/goleak"

	"github.com/subpy/subpy/internal/host"
	. "github.com/subpy/subpy/internal/host/hosttest"
	"github.com/subpy/subpy/internal/host/process"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func shell(g Guest, script string, files map[int]int) int {
	g.T.Helper()
	c, err := g.Process.NewCommand(0)
	Check(g.T, err)
	defer c.Close()
	c.Paths, c.Args = []string{process.Shell}, []string{"sh", "-c", script}
	for target, fd := range files {
		Check(g.T, c.Handover.Give(fd, target))
	}
	pid, err := g.Process.Spawn(g.Thread, c)
	Check(g.T, err)
	return pid
}

func TestChildProcessGetsTheInterpretersView(t *testing.T) {
	dir := TempTree(t)
	g := NewGuest(t, host.Config{RealFS: true, Dir: dir, Env: []string{"WHO=guest"}, Subprocesses: true})
	r, w := g.Pipe()
	pid := shell(g, `echo "$WHO in $(pwd)"; exit 3`, map[int]int{1: w})
	Check(t, g.Descriptors.Close(w))
	Want(t, strings.TrimSpace(g.ReadAll(r)), "guest in "+dir)
	child, err := g.Process.Wait(g.Thread, pid, 0)
	Check(t, err)
	Want(t, child.Status.ExitStatus(), 3)
}

func TestChildProcessBelongsToItsHostAndEndsWithIt(t *testing.T) {
	output, stdout, err := os.Pipe()
	Check(t, err)
	defer output.Close()
	owner := NewGuest(t, host.Config{Subprocesses: true, Stdout: stdout})
	neighbour := NewGuest(t, host.Config{Subprocesses: true})
	r, _ := owner.Pipe()
	pid := shell(owner, "read line; echo survived", map[int]int{0: r})
	Check(t, stdout.Close())
	WantErr(t, ErrorOf(neighbour.Process.Wait(neighbour.Thread, pid, syscall.WNOHANG)), syscall.ECHILD)

	owner.Close()
	n, _ := output.Read(make([]byte, 1))
	Want(t, n, 0)
}
