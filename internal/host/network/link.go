package network

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/oscall"
)

const (
	linkBuffer = 32 << 10

	// stallLimit is how long the peer of a closed socket may take nothing, before the rest of its data is dropped.
	// The kernel too gives up on such a peer.
	stallLimit = time.Minute

	// verdictGrace is how long the end of the inbound stream waits for the outcome of a Write in progress.
	verdictGrace = 50 * time.Millisecond
)

// A link carries data both ways between a connection and the far end of a socket pair. The pair cannot carry
// the connection's errors, so the link keeps them until the script meets the end of the stream that they caused.
type link struct {
	conn    *guardedConn
	far     *os.File
	fds     *descriptor.Table
	closed  oscall.Latch  // the script has closed its socket
	writing chan struct{} // holds a token during each Write

	mu                   sync.Mutex
	isHolding            bool // data has left the pair, and the connection has yet to take it
	isSending            bool
	isEnding             bool // the link itself is closing the connection
	forReader, forWriter error
	stall                *time.Timer // runs once the socket is closed
	patience             time.Duration
}

func newLink(conn *guardedConn, far *os.File, st *Stack) *link {
	return &link{
		conn: conn, far: far, fds: st.fds, patience: st.stallLimit,
		closed: make(oscall.Latch), writing: make(chan struct{}, 1), isSending: true,
	}
}

// run returns when the socket is closed, what it sent is delivered, and the connection is closed.
func (l *link) run() {
	var inbound sync.WaitGroup
	inbound.Go(l.carryInbound)
	if l.carryOutbound() && !l.closed.IsSet() {
		l.endOutbound()
	}
	l.edit(func() { l.isSending = false })
	l.fds.NoteDelivery()
	<-l.closed
	l.edit(func() { l.stall.Stop() })
	l.end()
	_ = l.far.Close()
	inbound.Wait()
}

func (l *link) edit(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
}

// release says that the script has closed its socket.
func (l *link) release() {
	l.edit(func() {
		l.stall = time.AfterFunc(l.patience, func() {
			if l.HasUnsent() {
				l.fds.NoteLoss()
			}
			l.edit(func() { l.isSending = false })
			l.fds.NoteDelivery()
			l.end()
		})
		if !l.isHolding { // a program that inherited the socket may use it for long
			l.stall.Stop()
		}
	})
	close(l.closed)
}

func (l *link) end() {
	l.edit(func() { l.isEnding = true })
	_ = l.conn.Close() // like the kernel, it tells nobody what happens after a close
}

// endOutbound passes on the end of the script's data. If the connection has no halves, both were shut down.
func (l *link) endOutbound() {
	if !l.conn.canCloseWrite() {
		l.end()
	} else if err := l.conn.closeWrite(); err != nil {
		l.failOutbound(err)
	}
}

// carryOutbound reports whether it reached the end of the data.
func (l *link) carryOutbound() bool {
	buffer := make([]byte, linkBuffer)
	for {
		n := l.take(buffer)
		if n == 0 {
			return true
		}
		l.writing <- struct{}{}
		_, err := oscall.WriteAll(l.conn.conn, buffer[:n])
		if err != nil {
			l.failOutbound(err)
		}
		<-l.writing
		if err != nil {
			return false
		}
		l.edit(func() { l.hold(false) })
		l.fds.NoteDelivery()
	}
}

// take waits for data from the script. It reads under mu, so that HasUnsent finds each byte in the pair or in hand.
func (l *link) take(buffer []byte) (n int) {
	raw, err := l.far.SyscallConn()
	if err != nil {
		return 0
	}
	_ = raw.Read(func(fd uintptr) bool { // it fails once the pair is closed
		l.edit(func() {
			n, err = oscall.Restarting(func() (int, error) { return unix.Read(int(fd), buffer) })
			l.hold(n > 0)
		})
		return err != syscall.EAGAIN
	})
	return max(n, 0)
}

// hold says whether there is data in hand. The caller holds mu.
func (l *link) hold(isHolding bool) {
	switch l.isHolding = isHolding; {
	case l.stall == nil:
	case isHolding:
		l.stall.Reset(l.patience)
	default:
		l.stall.Stop()
	}
}

// HasUnsent implements [descriptor.Sender].
func (l *link) HasUnsent() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	queued := 0
	l.control(func(fd int) { queued, _ = unix.IoctlGetInt(fd, descriptor.UnreadRequest) })
	return l.isSending && (l.isHolding || int32(queued) > 0)
}

func (l *link) control(call func(fd int)) {
	if raw, err := l.far.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { call(int(fd)) }) // a closed pair needs nothing more
	}
}

func (l *link) shutDown(how int) { l.control(func(fd int) { _ = unix.Shutdown(fd, how) }) }

func (l *link) carryInbound() {
	buffer := make([]byte, linkBuffer)
	var empty oscall.EmptyReads
	for {
		n, err := l.conn.Read(buffer)
		if n > 0 {
			if _, err := l.far.Write(buffer[:n]); err != nil {
				<-l.closed // and then go on reading, since the peer may not take our data until we take its
			}
		}
		var isEnding bool
		switch l.edit(func() { isEnding = l.isEnding }); {
		case isEnding:
		case err == io.EOF:
			l.awaitVerdict()
		case err != nil:
			failure := breakage(err)
			l.record(failure, failure)
			l.shutDown(unix.SHUT_RD)
		default:
			empty.Note(n, err)
			continue
		}
		l.shutDown(unix.SHUT_WR)
		return
	}
}

// awaitVerdict lets a Write in progress fail first. The kernel reports a reset only once, so if a Write gets it, Read gets io.EOF.
func (l *link) awaitVerdict() {
	select {
	case l.writing <- struct{}{}:
		<-l.writing
	case <-time.After(verdictGrace):
	}
}

func (l *link) failOutbound(err error) {
	switch failure := breakage(err); {
	case errors.Is(failure, syscall.EPIPE), errors.Is(failure, syscall.ENOTCONN):
		l.record(nil, failure) // the peer takes no more, but what it has sent may be whole
	case errors.Is(failure, syscall.ECONNRESET):
		l.record(failure, failure) // Read still gives what came before
	default:
		l.record(failure, failure)
		l.shutDown(unix.SHUT_WR) // no answer will come to what was not sent
	}
	l.shutDown(unix.SHUT_RD)
	l.discardOutbound()
}

// discardOutbound empties the pair, which wakes a script that is waiting for room there.
func (l *link) discardOutbound() {
	buffer := make([]byte, linkBuffer)
	l.control(func(fd int) {
		for n := 1; n > 0; {
			n, _ = unix.Read(fd, buffer)
		}
	})
}

// breakage is the failure of a Read or Write.
func breakage(err error) error {
	return oscall.Guard(func() error {
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return oscall.Fail(err, syscall.ECONNRESET)
		}
		return oscall.Fail(err, syscall.ECONNABORTED)
	})
}

// record keeps the first failure in each direction.
func (l *link) record(forReader, forWriter error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.forReader == nil {
		l.forReader = forReader
	}
	if l.forWriter == nil {
		l.forWriter = forWriter
	}
}

// takeFailure returns one of the link's failures, once, or otherwise if there is none.
func (l *link) takeFailure(failure *error, otherwise error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if *failure != nil {
		otherwise, *failure = *failure, nil
	}
	return otherwise
}
