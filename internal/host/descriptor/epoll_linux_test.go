package descriptor_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/descriptor"
	. "github.com/subpy/subpy/internal/host/hosttest"
)

type epoll struct {
	Guest
	fd int
}

func newEpoll(g Guest) epoll {
	fd, err := g.Descriptors.NewEpoll()
	Check(g.T, err)
	return epoll{g, fd}
}

func (e epoll) control(op descriptor.EpollOp, fd int, events uint32) error {
	return e.Descriptors.EpollControl(e.fd, op, fd, events)
}

func (e epoll) add(fd int, events uint32) {
	e.T.Helper()
	Check(e.T, e.control(descriptor.EpollAdd, fd, events))
}

// want asks for one event, and checks it. Zero events mean that there must be none now.
func (e epoll) want(fd int, events uint32) {
	e.T.Helper()
	deadline, want := Never, []descriptor.EpollEvent{{FD: fd, Events: events}}
	if events == 0 {
		deadline, want = time.Now(), nil
	}
	got, err := e.Descriptors.EpollWait(e.Thread, e.fd, 1, deadline)
	Check(e.T, err)
	Want(e.T, fmt.Sprint(got), fmt.Sprint(want))
}

func TestEpollWatchesAGoReaderInEveryMode(t *testing.T) {
	stdin, feed := io.Pipe()
	defer feed.Close()
	e := newEpoll(NewGuest(t, host.Config{Stdin: stdin}))
	e.add(0, unix.EPOLLIN)
	e.want(0, 0)
	e.WhenWaiting(func(Guest) { _, _ = io.WriteString(feed, "a") })
	e.want(0, unix.EPOLLIN)
	e.want(0, unix.EPOLLIN)
	for _, mode := range []uint32{unix.EPOLLONESHOT, unix.EPOLLET} {
		Check(t, e.control(descriptor.EpollModify, 0, unix.EPOLLIN|mode))
		e.want(0, unix.EPOLLIN)
		e.want(0, 0)
	}
	Want(t, e.Read(0, 9), "a")
	Check(t, ErrorOf(io.WriteString(feed, "b")))
	e.want(0, unix.EPOLLIN)
}

func TestEpollGivesEachReadyFileItsTurn(t *testing.T) {
	e := newEpoll(NewGuest(t, host.Config{Stdout: new(strings.Builder), Stderr: new(strings.Builder)}))
	_, w := e.Pipe()
	seen := map[int]bool{}
	for _, fd := range []int{1, 2, w} {
		e.add(fd, unix.EPOLLOUT)
	}
	for range 4 {
		events, err := e.Descriptors.EpollWait(e.Thread, e.fd, 1, Never)
		Check(t, err)
		seen[events[0].FD] = true
	}
	Want(t, len(seen), 3)
}

func TestEpollIsReadableWhileAGoReaderIs(t *testing.T) {
	stdin, feed := io.Pipe()
	defer feed.Close()
	inner := newEpoll(NewGuest(t, host.Config{Stdin: stdin}))
	outer := newEpoll(inner.Guest)
	inner.add(0, unix.EPOLLIN)
	outer.add(inner.fd, unix.EPOLLIN)
	inner.WhenWaiting(func(Guest) { _, _ = io.WriteString(feed, "a") })
	outer.want(inner.fd, unix.EPOLLIN)
	Want(t, inner.Read(0, 9), "a")
	Want(t, inner.Poll(inner.fd, unix.POLLIN, time.Now()), 0)
	WantErr(t, inner.control(descriptor.EpollAdd, outer.fd, unix.EPOLLIN), syscall.ELOOP)
}

func TestEpollFollowsADialledSocketAndAListener(t *testing.T) {
	mayDial := make(chan struct{})
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		<-mayDial
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	e := newEpoll(NewGuest(t, host.Config{Network: host.Network{Dial: dial, Listen: new(net.ListenConfig).Listen}}))
	var fds [2]int
	for i := range fds {
		var err error
		fds[i], err = e.Network.Socket(e.Thread, unix.AF_INET, unix.SOCK_STREAM, 0)
		Check(t, err)
	}
	server, client := fds[0], fds[1]
	Check(t, e.Network.Bind(e.Thread, server, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	Check(t, e.Network.Listen(e.Thread, server, 1))
	addr, err := e.Network.LocalAddr(server)
	Check(t, err)
	Check(t, e.Descriptors.SetBlocking(client, false))
	WantErr(t, e.Network.Connect(e.Thread, client, addr, Never), syscall.EINPROGRESS)
	e.add(client, unix.EPOLLOUT)
	e.want(client, 0)
	close(mayDial)
	e.want(client, unix.EPOLLOUT)
	Check(t, e.control(descriptor.EpollModify, client, unix.EPOLLIN))
	e.add(server, unix.EPOLLIN)
	e.want(server, unix.EPOLLIN)
	conn, _, err := e.Network.Accept(e.Thread, server, Never)
	Check(t, err)
	e.want(server, 0)
	e.Write(conn, "hello")
	e.want(client, unix.EPOLLIN)
}

func TestEpollForgetsALentFileThatTheScriptCloses(t *testing.T) {
	r, w, err := os.Pipe()
	Check(t, err)
	defer r.Close()
	defer w.Close()
	e := newEpoll(NewGuest(t, host.Config{Stdout: w}))
	e.add(1, unix.EPOLLOUT)
	e.want(1, unix.EPOLLOUT)
	Check(t, e.Descriptors.Close(1))
	e.want(1, 0)
}

func TestEpollRefusesFilesThatAreAlwaysReady(t *testing.T) {
	ForEachMount(t, TempTree(t, "file"), func(t *testing.T, g Guest, _ bool) {
		for _, fd := range []int{0, g.Open("/app/file", os.O_RDONLY), g.Open("/app", os.O_RDONLY)} {
			WantErr(t, newEpoll(g).control(descriptor.EpollAdd, fd, unix.EPOLLIN), syscall.EPERM)
		}
	})
}

func TestRegistrationsAreBoundedByTheLimitOnFiles(t *testing.T) {
	const limit = 64
	g := NewGuest(t, host.Config{MaxFiles: limit})
	var pipes []int
	for range limit / 4 {
		r, w := g.Pipe()
		pipes = append(pipes, r, w)
	}
	for registered := 0; ; {
		e := newEpoll(g)
		for _, fd := range pipes {
			if err := e.control(descriptor.EpollAdd, fd, unix.EPOLLIN); err != nil {
				WantErr(t, err, syscall.ENOSPC)
				Want(t, registered, 8*limit)
				Check(t, g.Descriptors.Close(pipes[1]))
				e.add(fd, unix.EPOLLIN)
				return
			}
			registered++
		}
	}
}

func TestCancellationEndsEpollWait(t *testing.T) {
	e := newEpoll(NewGuest(t, host.Config{}))
	e.CancelWhenWaiting()
	WantErr(t, ErrorOf(e.Descriptors.EpollWait(e.Thread, e.fd, 1, Never)), context.Canceled)
}
