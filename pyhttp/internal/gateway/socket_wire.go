package gateway

import (
	"errors"
	"io"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxBacklog is how much may wait to be sent on a socket, or to be received from it, before the sender is held up.
	maxBacklog = 64 << 10
	// maxQueuedPongs is how many pongs may join a backlog that is full.
	maxQueuedPongs = 256
)

// errCut stands for io.EOF, which package websocket would take for the end of the message that it is reading.
var errCut = errors.New("the connection ended without a closing handshake")

// A wire is a connection whose Write never waits. So an interpreter can write to it, and a pong can queue behind
// a slow message: package websocket gives up the connection if it cannot write one in five seconds.
type wire struct {
	net.Conn
	onRoom   func()        // called when the backlog is under maxBacklog
	onBroken func()        // called when a write fails
	closed   chan struct{} // once the connection is

	hasEnded atomic.Bool  // a read has failed
	isHeard  atomic.Bool  // something has been read since the last ping
	written  atomic.Int64 // bytes since the last ping
	backlog  atomic.Int64 // bytes that are yet to be written
	pongs    int          // since the backlog was last found short; only a reader uses it

	mu         sync.Mutex
	queue      []byte
	isFlushing bool
	isClosing  bool
}

func (w *wire) Read(p []byte) (int, error) {
	n, err := w.Conn.Read(p)
	if w.isHeard.Store(true); err != nil {
		w.hasEnded.Store(true)
	}
	if errors.Is(err, io.EOF) {
		err = errCut
	}
	return n, err
}

func (w *wire) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.isClosing {
		return 0, net.ErrClosed
	}
	w.queue = append(w.queue, p...)
	w.backlog.Add(int64(len(p)))
	w.startFlush()
	return len(p), nil
}

// mayAnswerPing keeps a client that pings and does not read from growing the backlog.
func (w *wire) mayAnswerPing() bool {
	if w.backlog.Load() < maxBacklog {
		w.pongs = 0
	}
	w.pongs++
	return w.pongs <= maxQueuedPongs
}

// Close ends reads at once, and closes the connection when the backlog has been sent.
func (w *wire) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.isClosing {
		return net.ErrClosed
	}
	w.isClosing = true
	w.startFlush()
	return w.SetReadDeadline(time.Unix(1, 0))
}

// startFlush needs mu.
func (w *wire) startFlush() {
	if !w.isFlushing {
		w.isFlushing = true
		go w.flush()
	}
}

func (w *wire) flush() {
	for {
		w.mu.Lock()
		data, isClosing := w.queue, w.isClosing
		w.queue, w.isFlushing = nil, len(data) > 0
		w.mu.Unlock()
		switch {
		case len(data) > 0:
			w.transmit(data)
		case isClosing:
			_ = w.Conn.Close() // nobody is left to tell
			close(w.closed)
			return
		default:
			return
		}
	}
}

// transmit writes in pieces, so that a client that is slowly taking a large message is seen to be alive.
func (w *wire) transmit(data []byte) {
	for piece := range slices.Chunk(data, maxBacklog) {
		if _, err := w.Conn.Write(piece); err != nil {
			w.onBroken()
			return
		}
		w.written.Add(int64(len(piece)))
		if left := w.backlog.Add(-int64(len(piece))); left < maxBacklog {
			w.onRoom()
		}
	}
}
