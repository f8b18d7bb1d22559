package host_test

import (
	"bytes"
	"context"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host"
)

func (g guest) pipe() (r, w int) {
	g.t.Helper()
	r, w, err := g.Pipe()
	check(g.t, err)
	return r, w
}

// poll returns the events that fd has by the deadline.
func (g guest) poll(fd int, events int16, deadline time.Time) int16 {
	g.t.Helper()
	fds := []host.PollFD{{FD: fd, Events: events}}
	check(g.t, errorOf(g.Poll(g.thread, fds, deadline)))
	return fds[0].Revents
}

var never time.Time

func TestDescriptorsAreNumberedPerHostFromTheLowestFree(t *testing.T) {
	config := host.Config{Mounts: []host.Mount{{At: "/", FS: tree("a", "b")}}}
	g, neighbour := newGuest(t, config), newGuest(t, config)
	want(t, g.open("a", os.O_RDONLY), 3)
	want(t, g.open("a", os.O_RDONLY), 4)
	want(t, neighbour.open("b", os.O_RDONLY), 3)
	wantErr(t, neighbour.CloseFD(4), syscall.EBADF)
	check(t, g.CloseFD(3))
	want(t, neighbour.readAll(3), "b")
	want(t, g.open("b", os.O_RDONLY), 3)
	for _, fd := range []int{-1, 5, 1 << 40} {
		wantErr(t, errorOf(g.Fstat(fd)), syscall.EBADF)
	}
}

func TestDuplicatesShareAPositionAndOutliveTheOriginal(t *testing.T) {
	forEachMount(t, tempTree(t, "abcdef"), func(t *testing.T, g guest, _ bool) {
		fd := g.open("/app/abcdef", os.O_RDONLY)
		duplicate, err := g.Dup(fd)
		check(t, err)
		check(t, g.Dup2(fd, 0, true))
		want(t, g.read(fd, 2), "ab")
		check(t, g.CloseFD(fd))
		want(t, g.read(duplicate, 2), "cd")
		g.CloseRange(3, 100)
		want(t, g.readAll(0), "ef")
		wantErr(t, g.CloseFD(duplicate), syscall.EBADF)
	})
}

func TestFullTableRefusesWithoutSideEffects(t *testing.T) {
	g := newGuest(t, host.Config{RealFS: true, Dir: tempTree(t, "file"), MaxFiles: 4})
	_, _, err := g.Pipe()
	wantErr(t, err, syscall.EMFILE)
	want(t, g.open("file", os.O_RDONLY), 3)
	wantErr(t, g.openError("file", os.O_WRONLY|os.O_TRUNC), syscall.EMFILE)
	wantErr(t, errorOf(g.Dup(3)), syscall.EMFILE)
	wantErr(t, g.Dup2(3, 4, false), syscall.EBADF)
	want(t, g.readAll(3), "file")
}

func TestSharedTableClosesWithItsLastHost(t *testing.T) {
	g := newGuest(t, host.Config{})
	child := guest{g.Child(), t, g.thread}
	r, w := g.pipe()
	g.Close()
	g.Close()
	child.write(w, "still open")
	want(t, child.read(r, 99), "still open")
	child.Close()
	wantErr(t, errorOf(child.Fstat(r)), syscall.EBADF)
}

func TestPipeCarriesMoreThanItHolds(t *testing.T) {
	g := newGuest(t, host.Config{})
	r, w := g.pipe()
	text := strings.Repeat("0123456789", 30_000)
	g.whenWaiting(func(writer guest) {
		writer.write(w, text)
		check(t, writer.CloseFD(w))
	})
	want(t, g.readAll(r) == text, true)
}

func TestPipeFailsRatherThanWaitsInVain(t *testing.T) {
	g := newGuest(t, host.Config{})
	r, w := g.pipe()
	buffer := make([]byte, 1)
	wantErr(t, errorOf(g.Read(g.thread, w, buffer)), syscall.EBADF)
	wantErr(t, errorOf(g.Write(g.thread, r, buffer)), syscall.EBADF)
	check(t, g.SetBlocking(r, false))
	wantErr(t, errorOf(g.Read(g.thread, r, buffer)), syscall.EAGAIN)
	check(t, g.CloseFD(r))
	wantErr(t, errorOf(g.Write(g.thread, w, buffer)), syscall.EPIPE)
}

func TestPollReportsReadiness(t *testing.T) {
	g := newGuest(t, host.Config{})
	r, w := g.pipe()
	want(t, g.poll(r, unix.POLLIN, time.Now()), 0)
	want(t, g.poll(w, unix.POLLOUT, never), unix.POLLOUT)
	want(t, g.poll(99, unix.POLLIN, never), unix.POLLNVAL)
	g.whenWaiting(func(writer guest) { writer.write(w, "x") })
	want(t, g.poll(r, unix.POLLIN, never), unix.POLLIN)
	want(t, g.read(r, 1), "x")
	g.whenWaiting(func(writer guest) { check(t, writer.CloseFD(w)) })
	want(t, g.poll(r, unix.POLLIN, never)&unix.POLLHUP, unix.POLLHUP)
}

func TestCancellationEndsEveryKindOfWait(t *testing.T) {
	big := make([]byte, 1<<20)
	for name, wait := range map[string]func(g guest, r, w int) error{
		"read pipe":  func(g guest, r, _ int) error { return errorOf(g.Read(g.thread, r, big)) },
		"write pipe": func(g guest, _, w int) error { return errorOf(g.Write(g.thread, w, big)) },
		"reader":     func(g guest, _, _ int) error { return errorOf(g.Read(g.thread, 0, big)) },
		"writer":     func(g guest, _, _ int) error { return errorOf(g.Write(g.thread, 1, big)) },
		"open FIFO":  func(g guest, _, _ int) error { return g.openError("fifo", os.O_WRONLY) },
		"poll": func(g guest, r, _ int) error {
			return errorOf(g.Poll(g.thread, []host.PollFD{{FD: r, Events: unix.POLLIN}}, never))
		},
	} {
		t.Run(name, func(t *testing.T) {
			stdin, stdout := io.Pipe()
			defer stdin.Close()
			g := newGuest(t, host.Config{RealFS: true, Dir: tempTree(t), Stdin: stdin, Stdout: stdout})
			check(t, g.Mkfifo("fifo", 0o600))
			r, w := g.pipe()
			g.cancelWhenWaiting()
			wantErr(t, wait(g, r, w), context.Canceled)
		})
	}
}

func TestGoStreamsStandBehindStdio(t *testing.T) {
	var output bytes.Buffer
	g := newGuest(t, host.Config{Stdin: strings.NewReader("input"), Stdout: &output, Stderr: &output})
	want(t, g.poll(0, unix.POLLIN, never), unix.POLLIN)
	want(t, g.read(0, 2), "in")
	want(t, g.readAll(0), "put")
	g.write(1, "out, ")
	g.write(2, "err")
	want(t, output.String(), "out, err")
}

type panickyStream struct{}

func (panickyStream) Read([]byte) (int, error)  { panic("read") }
func (panickyStream) Write([]byte) (int, error) { panic("write") }

func TestPanicInAGoStreamIsAnIOError(t *testing.T) {
	g := newGuest(t, host.Config{Stdin: panickyStream{}, Stdout: panickyStream{}})
	wantErr(t, errorOf(g.Read(g.thread, 0, make([]byte, 1))), syscall.EIO)
	wantErr(t, errorOf(g.Write(g.thread, 1, make([]byte, 1))), syscall.EIO)
}

func TestLentFileStaysOpen(t *testing.T) {
	r, w, err := os.Pipe()
	check(t, err)
	defer r.Close()
	g := newGuest(t, host.Config{Stdout: w})
	g.write(1, "script, ")
	check(t, g.CloseFD(1))
	g.Close()
	check(t, errorOf(w.WriteString("owner")))
	check(t, w.Close())
	data, err := io.ReadAll(r)
	check(t, err)
	want(t, string(data), "script, owner")
}
