package host_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/subpy/subpy/internal/host"
)

func (g guest) shell(script string, files map[int]int) int {
	g.t.Helper()
	pid, err := g.Spawn(g.thread, &host.Command{Paths: []string{"/bin/sh"}, Args: []string{"sh", "-c", script}, Files: files})
	check(g.t, err)
	return pid
}

func TestChildProcessGetsTheInterpretersView(t *testing.T) {
	dir := tempTree(t)
	g := newGuest(t, host.Config{RealFS: true, Dir: dir, Env: []string{"WHO=guest"}, Subprocesses: true})
	r, w := g.pipe()
	pid := g.shell(`echo "$WHO in $(pwd)"; exit 3`, map[int]int{1: w})
	check(t, g.CloseFD(w))
	want(t, strings.TrimSpace(g.readAll(r)), "guest in "+dir)
	child, err := g.Wait(g.thread, pid, 0)
	check(t, err)
	want(t, child.Status.ExitStatus(), 3)
}

func TestChildProcessBelongsToItsHostAndEndsWithIt(t *testing.T) {
	output, stdout, err := os.Pipe()
	check(t, err)
	defer output.Close()
	owner := newGuest(t, host.Config{Subprocesses: true, Stdout: stdout})
	neighbour := newGuest(t, host.Config{Subprocesses: true})
	r, _ := owner.pipe()
	pid := owner.shell("read line; echo survived", map[int]int{0: r})
	check(t, stdout.Close())
	wantErr(t, errorOf(neighbour.Wait(neighbour.thread, pid, syscall.WNOHANG)), syscall.ECHILD)

	owner.Close()
	n, _ := output.Read(make([]byte, 1))
	want(t, n, 0)
}
