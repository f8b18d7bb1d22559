package gateway

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/modules/sys"
)

// NativeObject returns what an [App] serves a WSGI request from. Call [Exchange.Settle] after that.
func (x *Exchange) NativeObject(t *object.Thread) (object.Value, error) {
	r := object.New[responder](t, responderType)
	r.x, x.hasRun = x, true
	return r.Value(), nil
}

// Fault returns the failure of a WSGI request, if that has left its interpreter unfit for another.
func (x *Exchange) Fault() error { return x.fault }

// Settle takes the outcome of the call that served a WSGI request. Unless it returns err, the response is ready
// for [Exchange.Finish], and late is what the application raised after it had given the whole of it.
func (x *Exchange) Settle(outcome error) (late, err error) {
	if x.endTransfers() {
		x.readErr = errInterrupted
	}
	// A framework turns a failed read into a response of its own, which is usually a misleading 500.
	if x.readErr != nil && !x.isCommitted {
		return nil, x.readErr
	}
	if err = cmp.Or(x.failure, outcome); x.isComplete && x.writeErr == nil {
		return err, nil
	}
	return nil, cmp.Or(err, x.writeErr)
}

// run leaves an exception in the exchange, and fails only if the request was stopped.
func (r *responder) run(t *object.Thread, app object.Value) error {
	x := r.x
	defer func() { x.isOver = true }()
	defer t.Release(t.Hold())
	err := r.respond(t, app)
	if err == nil {
		return nil
	}
	exc := t.Exception(err)
	t.Hold(exc.Value())
	withGrace(t, func() {
		x.failure, x.traceback = errors.New(summarize(t, exc)), formatTraceback(t, exc)
		sys.Flush(t)
	})
	if stop, ok := errors.AsType[*ceval.StopError](t.Sched.Err()); ok {
		x.failure = stop.Cause
		return stop
	}
	if isFatal(t, exc) {
		x.fault = x.failure
	}
	return nil
}

// respond calls the application as PEP 3333 says.
func (r *responder) respond(t *object.Thread, app object.Value) error {
	environ, err := newEnviron(t, r.x)
	if err != nil {
		return err
	}
	t.Hold(environ.Value())
	start, err := t.GetAttr(r.Value(), names.start_response)
	if err != nil {
		return err
	}
	result, err := t.Call(app, environ.Value(), start)
	if err != nil {
		return err
	}
	t.Hold(result)
	if blocks, ok := result.ExactItems(); ok {
		return r.sendAll(t, blocks)
	}
	if err = r.stream(t, result); err != nil {
		t.Hold(t.Exception(err).Value())
	}
	withGrace(t, func() {
		if closeErr := closeResult(t, result); err == nil {
			err = closeErr
		} else if closeErr != nil {
			t.Unraisable(closeErr, "Exception ignored while closing a failed response", object.Null)
		}
	})
	return err
}

func closeResult(t *object.Thread, result object.Value) error {
	method, err := t.LookupAttr(result, names.close)
	if err == nil && !method.IsNull() {
		_, err = t.Call(method)
	}
	return err
}

// A responder owns the callables start_response and write of one request.
//
//py:type pyhttp.Responder
type responder struct {
	object.Header
	x       *Exchange `walk:"shared" copy:"more"`
	isTaken bool
}

//py:method start_response(status, headers, exc_info=None)
func (r *responder) startResponse(t *object.Thread, status *object.Str, headers, excInfo object.Value) (object.Value, error) {
	x := r.x
	if err := x.checkOpen(t); err != nil {
		return object.Null, err
	}
	switch {
	case excInfo.IsAbsent() && x.status != 0:
		return object.Null, t.Errorf(object.RuntimeError, "start_response was called again without exc_info")
	case !excInfo.IsAbsent() && x.isCommitted:
		if info, _ := excInfo.ExactItems(); len(info) == 3 {
			return object.Null, t.RaiseValue(info[1])
		}
		return object.Null, t.TypeErrorf("exc_info must be what sys.exc_info() returns")
	}
	code, err := parseStatus(t, status)
	if err != nil {
		return object.Null, err
	}
	h, err := parseHeaders(t, headers)
	if err != nil {
		return object.Null, err
	}
	x.response = h.withStatus(code)
	return t.GetAttr(r.Value(), names.write)
}

// parseStatus drops the reason, since net/http supplies its own.
func parseStatus(t *object.Thread, status *object.Str) (int, error) {
	if text, ok := toLatin1(status); ok && !hasControl(text) && (len(text) == 3 || len(text) > 3 && text[3] == ' ') {
		if code, err := strconv.Atoi(text[:3]); err == nil && code >= http.StatusOK {
			return code, nil
		}
	}
	return 0, t.ValueErrorf("invalid status %s: want a code from 200 to 999 and a reason, such as '200 OK'", strconv.QuoteToASCII(status.Text()))
}

func parseHeaders(t *object.Thread, headers object.Value) (head, error) {
	pairs, ok := headers.ExactItems()
	if list, isList := object.AsList(headers); isList {
		pairs, ok = list.Items, true
	}
	if !ok {
		return head{}, t.TypeErrorf("headers must be a list, not %s", headers.TypeName())
	}
	h := head{length: unknownLength}
	for _, pair := range pairs {
		items, _ := pair.ExactItems()
		if tuple, isTuple := object.AsTuple(pair); isTuple {
			items = tuple.Items
		}
		if len(items) != 2 {
			return head{}, t.TypeErrorf("each header must be a tuple of a name and a value")
		}
		var texts [2]string
		for i, item := range items {
			s, ok := object.AsStr(item)
			if !ok {
				return head{}, t.TypeErrorf("a header's name and value must be str, not %s", item.TypeName())
			}
			if texts[i], ok = toLatin1(s); !ok {
				return head{}, t.ValueErrorf("a header's name and value must be in Latin-1")
			}
		}
		if err := h.add(texts[0], texts[1]); err != nil {
			return head{}, t.ValueErrorf("%s", err.Error())
		}
	}
	return h, nil
}

//py:method write(data, /)
func (r *responder) write(t *object.Thread, data object.Value) error {
	x := r.x
	if err := x.checkOpen(t); err != nil {
		return err
	}
	if x.status == 0 {
		return errNotStarted(t)
	}
	if block, ok := object.AsBytes(data); ok && x.length != unknownLength && int64(len(block.Data())) > x.length-x.total {
		return t.ValueErrorf("the body is longer than its Content-Length of %d", x.length)
	}
	if err := r.add(t, data); err != nil {
		return err
	}
	return x.flush(t)
}

func (r *responder) add(t *object.Thread, v object.Value) error {
	block, ok := object.AsBytes(v)
	if !ok {
		return t.TypeErrorf("the body must be made of bytes, not %s", v.TypeName())
	}
	if block.Data() != "" && r.x.status == 0 {
		return errNotStarted(t)
	}
	r.x.add(block.Data())
	return nil
}

func errNotStarted(t *object.Thread) error {
	return t.Errorf(object.RuntimeError, "the application did not call start_response")
}

// sendAll sends a body that is all at hand, and so has a known length.
func (r *responder) sendAll(t *object.Thread, blocks []object.Value) error {
	x := r.x
	for _, block := range blocks {
		if err := r.add(t, block.Or(object.None)); err != nil { // another thread may have emptied the list
			return err
		}
	}
	// An application may leave out the body of a response to HEAD, which then says nothing of its length.
	if x.length == unknownLength && !x.isCommitted && x.total > 0 {
		x.length = x.total
	}
	return r.complete(t)
}

// stream sends each block before it asks for the next. It asks even when Content-Length is reached, since a generator
// may have work left after its last yield. The usual response of a framework is one such block, and needs no flush.
func (r *responder) stream(t *object.Thread, result object.Value) error {
	x := r.x
	blocks, err := t.Iter(result)
	if err != nil {
		return err
	}
	for t.Hold(blocks); ; {
		block, err := t.Next(blocks)
		if err == nil && !block.IsNull() {
			err = r.add(t, block)
		}
		if err != nil {
			return err
		}
		data, _ := object.AsBytes(block.Or(object.None))
		if data == nil || data.Data() != "" && (x.isComplete || x.hasNoBody()) {
			return r.complete(t) // there is no more, or the rest is not wanted
		}
		if x.isFull() {
			err = r.complete(t)
		}
		if err == nil && x.pendingBytes > 0 && (!x.isComplete || x.isCommitted || result.Is(vm.GeneratorType)) {
			err = x.flush(t)
		}
		if err != nil {
			return err
		}
	}
}

func (r *responder) complete(t *object.Thread) error {
	if r.x.status == 0 {
		return errNotStarted(t)
	}
	return r.x.complete(t)
}
