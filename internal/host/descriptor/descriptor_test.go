package descriptor_test

import (
	"bytes"
	"context"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/descriptor"
	. "github.com/subpy/subpy/internal/host/hosttest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestDescriptorsAreNumberedPerHostFromTheLowestFree(t *testing.T) {
	config := host.Config{Mounts: []host.Mount{{At: "/", FS: Tree("a", "b")}}}
	g, neighbour := NewGuest(t, config), NewGuest(t, config)
	Want(t, g.Open("a", os.O_RDONLY), 3)
	Want(t, g.Open("a", os.O_RDONLY), 4)
	Want(t, neighbour.Open("b", os.O_RDONLY), 3)
	WantErr(t, neighbour.Descriptors.Close(4), syscall.EBADF)
	Check(t, g.Descriptors.Close(3))
	Want(t, neighbour.ReadAll(3), "b")
	Want(t, g.Open("b", os.O_RDONLY), 3)
	for _, fd := range []int{-1, 5, 1 << 40} {
		WantErr(t, ErrorOf(g.Descriptors.Fstat(fd)), syscall.EBADF)
	}
}

func TestDuplicatesShareAPositionAndOutliveTheOriginal(t *testing.T) {
	ForEachMount(t, TempTree(t, "abcdef"), func(t *testing.T, g Guest, _ bool) {
		fd := g.Open("/app/abcdef", os.O_RDONLY)
		duplicate, err := g.Descriptors.Dup(fd)
		Check(t, err)
		Check(t, g.Descriptors.Dup2(fd, 0, true))
		Want(t, g.Read(fd, 2), "ab")
		Check(t, g.Descriptors.Close(fd))
		Want(t, g.Read(duplicate, 2), "cd")
		g.Descriptors.CloseRange(3, 100)
		Want(t, g.ReadAll(0), "ef")
		WantErr(t, g.Descriptors.Close(duplicate), syscall.EBADF)
	})
}

func TestFullTableRefusesWithoutSideEffects(t *testing.T) {
	g := NewGuest(t, host.Config{RealFS: true, Dir: TempTree(t, "file"), MaxFiles: 4})
	_, _, err := g.Descriptors.Pipe()
	WantErr(t, err, syscall.EMFILE)
	Want(t, g.Open("file", os.O_RDONLY), 3)
	WantErr(t, g.OpenError("file", os.O_WRONLY|os.O_TRUNC), syscall.EMFILE)
	WantErr(t, ErrorOf(g.Descriptors.Dup(3)), syscall.EMFILE)
	WantErr(t, g.Descriptors.Dup2(3, 4, false), syscall.EBADF)
	Want(t, g.ReadAll(3), "file")
}

func TestPipeCarriesMoreThanItHolds(t *testing.T) {
	g := NewGuest(t, host.Config{})
	r, w := g.Pipe()
	text := strings.Repeat("0123456789", 30_000)
	g.WhenWaiting(func(writer Guest) {
		writer.Write(w, text)
		Check(t, writer.Descriptors.Close(w))
	})
	Want(t, g.ReadAll(r) == text, true)
}

func TestPipeFailsRatherThanWaitsInVain(t *testing.T) {
	g := NewGuest(t, host.Config{})
	r, w := g.Pipe()
	buffer := make([]byte, 1)
	WantErr(t, ErrorOf(g.Descriptors.Read(g.Thread, w, buffer)), syscall.EBADF)
	WantErr(t, ErrorOf(g.Descriptors.Write(g.Thread, r, buffer)), syscall.EBADF)
	Check(t, g.Descriptors.SetBlocking(r, false))
	WantErr(t, ErrorOf(g.Descriptors.Read(g.Thread, r, buffer)), syscall.EAGAIN)
	Check(t, g.Descriptors.Close(r))
	WantErr(t, ErrorOf(g.Descriptors.Write(g.Thread, w, buffer)), syscall.EPIPE)
}

func TestPollReportsReadiness(t *testing.T) {
	g := NewGuest(t, host.Config{})
	r, w := g.Pipe()
	Want(t, g.Poll(r, unix.POLLIN, time.Now()), 0)
	Want(t, g.Poll(w, unix.POLLOUT, Never), unix.POLLOUT)
	Want(t, g.Poll(99, unix.POLLIN, Never), unix.POLLNVAL)
	g.WhenWaiting(func(writer Guest) { writer.Write(w, "x") })
	Want(t, g.Poll(r, unix.POLLIN, Never), unix.POLLIN)
	Want(t, g.Read(r, 1), "x")
	g.WhenWaiting(func(writer Guest) { Check(t, writer.Descriptors.Close(w)) })
	Want(t, g.Poll(r, unix.POLLIN, Never)&unix.POLLHUP, unix.POLLHUP)
}

func TestCancellationEndsEveryKindOfWait(t *testing.T) {
	big := make([]byte, 1<<20)
	for name, wait := range map[string]func(g Guest, r, w int) error{
		"read pipe":  func(g Guest, r, _ int) error { return ErrorOf(g.Descriptors.Read(g.Thread, r, big)) },
		"write pipe": func(g Guest, _, w int) error { return ErrorOf(g.Descriptors.Write(g.Thread, w, big)) },
		"reader":     func(g Guest, _, _ int) error { return ErrorOf(g.Descriptors.Read(g.Thread, 0, big)) },
		"writer":     func(g Guest, _, _ int) error { return ErrorOf(g.Descriptors.Write(g.Thread, 1, big)) },
		"open FIFO":  func(g Guest, _, _ int) error { return g.OpenError("fifo", os.O_WRONLY) },
		"poll": func(g Guest, r, _ int) error {
			return ErrorOf(g.Descriptors.Poll(g.Thread, []descriptor.PollFD{{FD: r, Events: unix.POLLIN}}, Never))
		},
	} {
		t.Run(name, func(t *testing.T) {
			stdin, stdout := io.Pipe()
			defer stdin.Close()
			g := NewGuest(t, host.Config{RealFS: true, Dir: TempTree(t), Stdin: stdin, Stdout: stdout})
			Check(t, g.Files.Mkfifo("fifo", 0o600))
			r, w := g.Pipe()
			g.CancelWhenWaiting()
			WantErr(t, wait(g, r, w), context.Canceled)
		})
	}
}

func TestGoStreamsStandBehindStdio(t *testing.T) {
	var output bytes.Buffer
	g := NewGuest(t, host.Config{Stdin: strings.NewReader("input"), Stdout: &output, Stderr: &output})
	Want(t, g.Poll(0, unix.POLLIN, Never), unix.POLLIN)
	Want(t, g.Read(0, 2), "in")
	Want(t, g.ReadAll(0), "put")
	g.Write(1, "out, ")
	g.Write(2, "err")
	Want(t, output.String(), "out, err")
}

type panickyStream struct{}

func (panickyStream) Read([]byte) (int, error)  { panic("read") }
func (panickyStream) Write([]byte) (int, error) { panic("write") }

func TestPanicInAGoStreamIsAnIOError(t *testing.T) {
	g := NewGuest(t, host.Config{Stdin: panickyStream{}, Stdout: panickyStream{}})
	WantErr(t, ErrorOf(g.Descriptors.Read(g.Thread, 0, make([]byte, 1))), syscall.EIO)
	WantErr(t, ErrorOf(g.Descriptors.Write(g.Thread, 1, make([]byte, 1))), syscall.EIO)
}

func TestLentFileStaysOpen(t *testing.T) {
	r, w, err := os.Pipe()
	Check(t, err)
	defer r.Close()
	g := NewGuest(t, host.Config{Stdout: w})
	g.Write(1, "script, ")
	Check(t, g.Descriptors.Close(1))
	g.Close()
	Check(t, ErrorOf(w.WriteString("owner")))
	Check(t, w.Close())
	data, err := io.ReadAll(r)
	Check(t, err)
	Want(t, string(data), "script, owner")
}
