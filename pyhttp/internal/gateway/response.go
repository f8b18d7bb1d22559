package gateway

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/panics"
)

const (
	unknownLength = -1

	// maxDeferred bounds the end of a response that is sent after its interpreter is free for the next request.
	maxDeferred = 256 << 10
)

// A response is what the application has said so far.
type response struct {
	status int // 0 until there is one
	fields []field
	length int64 // as Content-Length declares it
	closes bool  // the connection is not to be used again

	pending      []string  // parts of the body that are not yet sent
	firstParts   [2]string // room for pending, which is enough for most responses
	pendingBytes int
	total        int64 // bytes of the body, sent or pending

	isCommitted bool // the status has gone to the ResponseWriter
	isComplete  bool // the application has given the whole body
}

func (x *Exchange) hasNoBody() bool {
	return x.r.Method == http.MethodHead || x.status == http.StatusNoContent || x.status == http.StatusNotModified
}

// isFull reports whether the body has reached its declared length.
func (x *Exchange) isFull() bool { return x.total == x.length }

// add appends to the body, and drops whatever exceeds its declared length.
func (x *Exchange) add(data string) {
	if x.length != unknownLength {
		data = data[:min(int64(len(data)), x.length-x.total)]
	}
	if x.total += int64(len(data)); data != "" && !x.hasNoBody() {
		if x.pending == nil && !x.isCommitted {
			x.pending = x.firstParts[:0]
		}
		x.pending, x.pendingBytes = append(x.pending, data), x.pendingBytes+len(data)
	}
}

// flush sends a part of the response, after which the application may still read the request.
func (x *Exchange) flush(t *object.Thread) error {
	if x.owesContinue() && !x.reading.isBusy.Load() {
		if err := x.receive(t); err != nil {
			return err
		}
	}
	return x.sendPending(t)
}

// sendPending sends all that there is so far, while t waits.
func (x *Exchange) sendPending(t *object.Thread) error {
	if x.writeErr == nil && x.isGone() {
		x.writeErr = ErrClientLeft // a writer that only collects would never say so
	}
	if x.writeErr != nil {
		return clientError(t, x.writeErr)
	}
	b := x.takePending(x.awaitsClient())
	b.flushes = true
	var failure error
	if err := x.transfer(t, &x.writing, func() { failure = x.transmit(b) }); err != nil || failure == nil {
		return err
	}
	x.writeErr = failure
	return clientError(t, failure)
}

// complete marks the end of the body.
func (x *Exchange) complete(t *object.Thread) error {
	if x.length != unknownLength && !x.isFull() && !x.hasNoBody() {
		return t.ValueErrorf("the body has %d bytes, but Content-Length is %d", x.total, x.length)
	}
	if x.pendingBytes > maxDeferred {
		if err := x.sendPending(t); err != nil {
			return err
		}
	}
	x.isComplete = true
	return nil
}

// A batch is what goes to the ResponseWriter at one time.
type batch struct {
	parts   []string
	isFirst bool // the status and headers go too
	isEarly bool // the request's body is still coming
	flushes bool
}

func (x *Exchange) takePending(isEarly bool) batch {
	b := batch{parts: x.pending, isFirst: !x.isCommitted, isEarly: isEarly}
	if x.pending, x.pendingBytes = nil, 0; b.isFirst {
		x.isCommitted, x.wasLeft = true, x.hasLeft()
	}
	return b
}

// transmit may run on any goroutine, since the status and headers do not change once they are committed.
func (x *Exchange) transmit(b batch) error {
	return panics.Catch(func() error {
		if b.isFirst {
			// Closing keeps net/http from waiting for the rest of the request and discarding it, even behind
			// middleware that hides EnableFullDuplex.
			if x.setHeaders(b.isEarly); b.isEarly {
				x.control((*http.ResponseController).EnableFullDuplex)
			}
			x.w.WriteHeader(x.status)
		}
		for _, part := range b.parts {
			if n, err := io.WriteString(x.w, part); err != nil || n < len(part) {
				return cmp.Or(err, io.ErrShortWrite)
			}
		}
		if !b.flushes {
			return nil
		}
		if err := http.NewResponseController(x.w).Flush(); !errors.Is(err, http.ErrNotSupported) {
			return err
		}
		return nil
	})
}

// Finish sends the rest of a complete response, which is usually all of it.
func (x *Exchange) Finish(ctx context.Context) error {
	return x.transmitWithin(ctx, x.takePending(x.awaitsClient()))
}

// Abandon answers with a bare status. If it is too late for that, or middleware has asked for it, it breaks the connection.
func (x *Exchange) Abandon(status int) {
	if x.isCommitted || x.Report().IsAborted {
		if x.interruptAll(); !x.r.ProtoAtLeast(1, 1) {
			x.control(resetConnection)
		}
		panic(http.ErrAbortHandler)
	}
	if x.awaitsClient() && x.r.ProtoMajor == 1 {
		x.w.Header().Set("Connection", "close") // or net/http would wait for the body before it answers
	}
	if status == http.StatusServiceUnavailable {
		x.w.Header().Set("Retry-After", "1")
	}
	http.Error(x.w, http.StatusText(status), status)
}

// resetConnection is for HTTP/1.0, where an orderly close would pass for the end of the body.
func resetConnection(c *http.ResponseController) error {
	conn, _, err := c.Hijack()
	if err != nil {
		return err
	}
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		err = tcp.SetLinger(0)
	}
	return errors.Join(err, conn.Close())
}
