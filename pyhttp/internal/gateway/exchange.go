package gateway

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/panics"
)

// ErrClientLeft is the error for a request that is given up because nobody waits for its response.
var ErrClientLeft = errors.New("the client has left")

// A Site is what the exchanges of one handler share.
type Site struct {
	Prefix  string
	Timeout time.Duration // none unless it is positive
	MaxBody int64
	// StreamsBodies passes on a body of unknown length as it comes, even to an application that needs the length.
	StreamsBodies bool
	// RunsOnce says that an interpreter serves only one request.
	RunsOnce bool

	MaxMessage   int64         // of a socket; none if it is negative
	PingInterval time.Duration // none unless it is positive
	Origins      []string      // patterns for the other sites whose pages may open a socket

	spooled atomic.Int64 // bytes in all its spools
}

// An Exchange is one request and its response, whatever protocol the application speaks.
// It belongs to whoever holds the interpreter's turn until isOver, and otherwise to ServeHTTP.
type Exchange struct {
	w    http.ResponseWriter
	r    *http.Request
	site *Site

	cancel       context.CancelFunc
	stopWatching func() bool // nil unless the end of the request's context shows that the client is gone

	requestBody
	response
	readErr, writeErr error
	reading, writing  lane
	interrupting      sync.WaitGroup

	hasRun, isOver bool
	wasLeft        bool  // hasLeft, as the response began
	failure        error // what the application raised
	fault          error // the same, if it was fatal
	traceback      string
}

// Begin returns the exchange for a request, and the context of its work. Call [Exchange.End] afterwards.
//
// That context has the values and the deadline of the request's, but a client that leaves does not end it once the
// application has been called. On HTTP/1 it never does: net/http cannot tell a client that has left from one that
// has only finished sending.
func (s *Site) Begin(w http.ResponseWriter, r *http.Request) (*Exchange, context.Context) {
	x := &Exchange{w: w, r: r, site: s, requestBody: newRequestBody(r, s.MaxBody), response: response{length: unknownLength}}
	deadline, hasDeadline := r.Context().Deadline()
	if own := time.Now().Add(s.Timeout); s.Timeout > 0 && (!hasDeadline || own.Before(deadline)) {
		deadline, hasDeadline = own, true
	}
	ctx := context.WithoutCancel(r.Context())
	if hasDeadline {
		ctx, x.cancel = context.WithDeadline(ctx, deadline)
	} else {
		ctx, x.cancel = context.WithCancel(ctx)
	}
	if r.ProtoMajor > 1 || ctx.Value(http.ServerContextKey) == nil {
		x.stopWatching = context.AfterFunc(r.Context(), func() {
			if x.hasLeft() {
				x.cancel()
			}
		})
	}
	return x, ctx
}

// Admit is called just before the application is. It fails if the client is already gone.
func (x *Exchange) Admit() error {
	if x.stopWatching != nil && !x.stopWatching() && x.hasLeft() {
		return ErrClientLeft
	}
	return nil
}

// End releases what the exchange holds.
func (x *Exchange) End() {
	if x.stopWatching != nil {
		x.stopWatching()
	}
	if x.cancel(); x.spool != nil {
		x.spool.close()
	}
}

// hasLeft reports whether the client has left or, unless isGone, perhaps only closed its sending side.
func (x *Exchange) hasLeft() bool { return x.r.Context().Err() == context.Canceled }

func (x *Exchange) isGone() bool { return x.stopWatching != nil && x.hasLeft() }

// A Report says how far a request got.
type Report struct {
	ReadErr, WriteErr error  // from the client, or from middleware
	Panic             error  // one of those, if middleware panicked
	IsAborted         bool   // the panic was http.ErrAbortHandler, so it is no fault
	HasRun            bool   // an interpreter took it
	WasLeft           bool   // the client had closed its side when the response began
	Traceback         string // of what the application raised
}

// Report may be called once the request has been served, or has failed.
func (x *Exchange) Report() Report {
	report := Report{ReadErr: x.readErr, WriteErr: x.writeErr, HasRun: x.hasRun, WasLeft: x.wasLeft, Traceback: x.traceback}
	for _, err := range [...]error{x.writeErr, x.readErr} {
		if caught, ok := err.(*panics.Error); ok {
			report.Panic, report.IsAborted = caught, caught.Value == http.ErrAbortHandler
		}
	}
	return report
}

// checkOpen fails for a script that has kept part of a request beyond its end.
func (x *Exchange) checkOpen(t *object.Thread) error {
	if x.isOver {
		return t.ValueErrorf("the request is over")
	}
	return nil
}

func clientError(t *object.Thread, err error) error {
	if _, isPanic := err.(*panics.Error); isPanic { // the host's stack is not for scripts
		return t.Errorf(object.ConnectionError, "the server has aborted the request")
	}
	return t.Errorf(object.ConnectionError, "%s", err.Error())
}
