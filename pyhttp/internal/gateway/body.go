package gateway

import (
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/panics"
)

// maxPrefetch bounds the declared bodies that are read before an interpreter is taken, so that a slow client does not tie one up.
const maxPrefetch = 64 << 10

// readSize is how much of a streamed body is read at a time.
const readSize = 32 << 10

// A requestBody is what the application has yet to take of the request.
type requestBody struct {
	unread    []byte    // received but not yet taken
	body      io.Reader // the rest, or nil
	size      int64     // of the whole, or unknownLength
	spool     *spool    // nil unless the body is read ahead
	isFetched bool      // the client has sent all of it, and any rest is in the spool

	hasBeenAsked bool // a read has ended, so net/http has sent any "100 Continue"
}

func newRequestBody(r *http.Request, limit int64) requestBody {
	size := max(r.ContentLength, unknownLength)
	if size == 0 && r.RequestURI == "" && r.Body != http.NoBody {
		size = unknownLength // as in any request that http.NewRequest made
	}
	if size == 0 || r.Body == nil {
		return requestBody{}
	}
	return requestBody{body: http.MaxBytesReader(nil, r.Body, limit), size: size}
}

// awaitsClient reports whether some of the body may not have arrived.
func (x *Exchange) awaitsClient() bool { return x.body != nil && !x.isFetched }

// hasLength reports whether the application is to be told the body's size.
func (x *Exchange) hasLength() bool {
	return x.size > 0 || x.size == 0 && (x.isFetched || x.r.Header["Content-Length"] != nil)
}

// owesContinue reports whether the client must be asked for the body now, with a read, or never:
// net/http sends "100 Continue" only until the response begins. A refusal does without the body.
func (x *Exchange) owesContinue() bool {
	isUnasked := x.awaitsClient() && !x.hasBeenAsked && x.r.Header.Get("Expect") != ""
	return isUnasked && !x.isCommitted && x.status < http.StatusMultipleChoices
}

// OpenBody reads the request's body now if it is small, or to find its length. PEP 3333 lets an application take a
// body with no length for empty, and Django does. With ASGI it does so only for a multipart form.
func (x *Exchange) OpenBody(ctx context.Context, isASGI bool) error {
	switch {
	case x.size > x.site.MaxBody:
		return &http.MaxBytesError{Limit: x.site.MaxBody}
	case x.body == nil, x.size > maxPrefetch:
		return nil
	case x.size == unknownLength && (x.site.StreamsBodies || isASGI && !x.isMultipartForm()):
		return nil
	}
	return x.fetch(ctx)
}

func (x *Exchange) isMultipartForm() bool {
	return strings.HasPrefix(strings.ToLower(x.r.Header.Get("Content-Type")), "multipart/form-data")
}

// fetch reads the body to its end, which is not where it was declared if middleware decodes it.
func (x *Exchange) fetch(ctx context.Context) error {
	s, body, expected := &spool{site: x.site}, untilDone{ctx, x.body}, x.size
	var failure error
	x.spool = s
	x.reading.start(func() { failure = panics.Catch(func() error { return s.fill(body, expected) }) }, nil)
	select {
	case <-x.reading.done:
		x.reading.isBusy.Store(false)
	case <-ctx.Done():
		x.endTransfers()
		x.readErr = context.Cause(ctx)
		return x.readErr
	}
	if s.fault != nil {
		return s.fault
	}
	if x.readErr = failure; failure == nil {
		x.unread, x.body, x.size, x.isFetched = s.head, s.rest(), int64(len(s.head))+s.size, true
	}
	return failure
}

// An untilDone reader starts no read once its context has ended.
type untilDone struct {
	ctx context.Context
	r   io.Reader
}

func (u untilDone) Read(p []byte) (int, error) {
	if err := u.ctx.Err(); err != nil {
		return 0, err
	}
	return u.r.Read(p)
}

// receive adds what comes next to x.unread, and sets x.body to nil at the end.
func (x *Exchange) receive(t *object.Thread) (err error) {
	if x.readErr != nil {
		return clientError(t, x.readErr)
	}
	if x.unread, err = t.GrowBytes(x.unread, readSize); err != nil {
		return err
	}
	body, room, n := x.body, x.unread[len(x.unread):cap(x.unread)], 0
	var failure error
	switch err := x.transfer(t, &x.reading, func() { n, failure = readBody(body, room) }); {
	case err != nil:
		return err
	case failure == io.EOF:
		x.body = nil
	case failure != nil:
		x.readErr = failure
		return clientError(t, failure)
	}
	x.unread, x.hasBeenAsked = x.unread[:len(x.unread)+n], true
	return nil
}

// readBody is body.Read for a goroutine on which net/http cannot recover.
func readBody(body io.Reader, room []byte) (n int, err error) {
	err = panics.Catch(func() error {
		count, err := body.Read(room)
		n = len(room[:count])
		return err
	})
	return n, err
}
