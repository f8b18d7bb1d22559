package gateway

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"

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

	pending      []string // parts of the body that are not yet sent
	pendingBytes int
	total        int64 // bytes of the body, sent or pending

	isCommitted bool // the status has gone to the ResponseWriter
	isComplete  bool // the application has given the whole body
	isDuplex    bool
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
		x.pending, x.pendingBytes = append(x.pending, data), x.pendingBytes+len(data)
	}
}

// flush sends all that there is so far, while t waits.
func (x *Exchange) flush(t *object.Thread) error {
	if x.writeErr != nil {
		return clientError(t, x.writeErr)
	}
	x.keepBody()
	status, parts := x.takePending()
	var failure error
	err := x.transfer(t, &x.isWriting, func() {
		failure = panics.Catch(func() error { return sendNow(x.w, status, parts) })
	})
	if err != nil || failure == nil {
		return err
	}
	x.writeErr = failure
	return clientError(t, failure)
}

// keepBody stops the first write from discarding what is left of the request's body.
func (x *Exchange) keepBody() {
	if !x.isCommitted && x.body != nil {
		x.isDuplex = http.NewResponseController(x.w).EnableFullDuplex() == nil
	}
}

// complete marks the end of the body.
func (x *Exchange) complete(t *object.Thread) error {
	if x.length != unknownLength && !x.isFull() && !x.hasNoBody() {
		return t.ValueErrorf("the body has %d bytes, but Content-Length is %d", x.total, x.length)
	}
	if x.pendingBytes > maxDeferred {
		if err := x.flush(t); err != nil {
			return err
		}
	}
	x.isComplete = true
	return nil
}

// takePending returns what there is to send. The first time, it sets the headers and returns the status too.
func (x *Exchange) takePending() (status int, parts []string) {
	parts, x.pending, x.pendingBytes = x.pending, nil, 0
	if x.isCommitted {
		return 0, parts
	}
	x.isCommitted = true
	header := x.w.Header()
	for _, f := range x.fields {
		header[f.name] = append(header[f.name], f.value)
	}
	if _, ok := header["Content-Type"]; !ok {
		header["Content-Type"] = nil // or net/http would guess, and might say HTML
	}
	if x.length != unknownLength {
		header["Content-Length"] = []string{strconv.FormatInt(x.length, 10)}
	}
	return x.status, parts
}

func send(w http.ResponseWriter, status int, parts []string) error {
	if status != 0 {
		w.WriteHeader(status)
	}
	for _, part := range parts {
		if _, err := io.WriteString(w, part); err != nil {
			return err
		}
	}
	return nil
}

func sendNow(w http.ResponseWriter, status int, parts []string) error {
	if err := send(w, status, parts); err != nil {
		return err
	}
	if err := http.NewResponseController(w).Flush(); !errors.Is(err, http.ErrNotSupported) {
		return err
	}
	return nil
}

// Finish sends the rest of a complete response, which is usually all of it.
func (x *Exchange) Finish(ctx context.Context) error {
	status, parts := x.takePending()
	x.writeErr = interruptible(ctx, x.interruptAll, func() error {
		err := send(x.w, status, parts)
		if err == nil && x.isDuplex {
			// In full duplex, net/http drains the body too late to read the connection's next request safely.
			_ = http.NewResponseController(x.w).Flush() // a failure shows when net/http flushes again
			_ = x.r.Body.Close()
		}
		return err
	})
	return x.writeErr
}

// Abandon answers with a bare status or, if it is too late for that, breaks the connection.
func (x *Exchange) Abandon(status int) {
	if x.isCommitted {
		x.interruptAll()
		panic(http.ErrAbortHandler)
	}
	if x.body != nil && x.r.ProtoMajor == 1 {
		x.w.Header().Set("Connection", "close") // or net/http would wait for the body before it answers
	}
	if status == http.StatusServiceUnavailable {
		x.w.Header().Set("Retry-After", "1")
	}
	http.Error(x.w, http.StatusText(status), status)
}
