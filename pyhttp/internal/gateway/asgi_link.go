package gateway

import (
	"errors"
	"maps"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/sys"
)

// A link is a Task as Python sees it. It turns ASGI's messages into Go values, and enforces their order.
//
//py:type pyhttp.Link
type link struct {
	object.Header
	task *Task `walk:"shared" copy:"more"`

	start      *response `walk:"opaque" copy:"more"` // from http.response.start
	total      int64     // bytes of the response's body
	isHead     bool
	hasBegun   bool // start has been passed on
	isComplete bool // so has the whole response
	isReceived bool // the task has had the whole request
	hasEnded   bool

	// These are for a socket. The fields above then describe a refusal, and isReceived is about websocket.connect.
	offered    []string // subprotocols
	isAccepted bool
	hasClosed  bool // the task has sent websocket.close
	wasCutOff  bool // send has told the task that the client is gone
}

// begin calls a function for the request, so that the work that it starts has the request's context.
//
//py:method begin(function, argument, /)
func (l *link) begin(t *object.Thread, function, argument object.Value) (object.Value, error) {
	defer t.Sched.SetCaller(t.Sched.SetCaller(l.task.caller))
	return t.Call(function, argument)
}

// scope returns None if the request is already over.
//
//py:method scope()
func (l *link) scope(t *object.Thread) *object.Dict {
	task := l.task
	task.mu.Lock()
	defer task.mu.Unlock()
	if task.isDetached {
		return nil
	}
	task.loop.renewLimits(t)
	r, scheme, version, server := task.x.r, names.http, strings.TrimPrefix(task.x.r.Proto, "HTTP/"), object.None
	if r.TLS != nil {
		scheme = names.https
	}
	if r.ProtoMajor > 1 {
		version = strconv.Itoa(r.ProtoMajor)
	}
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr); ok {
		server = addressPair(t, local.String())
	}
	l.isHead = r.Method == http.MethodHead
	const keys = 13
	scope := t.NewDictSized(keys)
	scope.SetStr(t, names.type_, names.http.Value())
	scope.SetStr(t, names.http_version, fromLatin1(t, version))
	scope.SetStr(t, names.scheme, scheme.Value())
	scope.SetStr(t, names.path, fromUTF8(t, task.x.path()))
	scope.SetStr(t, names.raw_path, t.NewBytes(task.x.rawPath()).Value())
	scope.SetStr(t, names.query_string, t.NewBytes(r.URL.RawQuery).Value())
	scope.SetStr(t, names.root_path, fromUTF8(t, task.x.site.Prefix))
	scope.SetStr(t, names.headers, headerPairs(t, task.x))
	scope.SetStr(t, names.client, addressPair(t, r.RemoteAddr))
	scope.SetStr(t, names.server, server)
	if task.socket != nil {
		l.describeSocket(t, scope)
	} else {
		scope.SetStr(t, names.method, fromLatin1(t, r.Method))
	}
	return scope
}

func fromUTF8(t *object.Thread, data string) object.Value {
	return t.Text(strings.ToValidUTF8(data, "\uFFFD"))
}

func addressPair(t *object.Thread, address string) object.Value {
	host, port := splitAddress(address)
	number, err := strconv.Atoi(port)
	if err != nil {
		return object.None
	}
	return t.Pack(fromUTF8(t, host), object.Int(number))
}

func headerPairs(t *object.Thread, x *Exchange) object.Value {
	r := x.r
	pairs := make([]object.Value, 0, len(r.Header)+2)
	add := func(name string, values ...string) {
		for _, value := range values {
			pairs = append(pairs, t.Pack(t.NewBytes(strings.ToLower(name)).Value(), t.NewBytes(value).Value()))
		}
	}
	if r.Host != "" {
		add("host", r.Host)
	}
	sorted := slices.Collect(maps.Keys(r.Header))
	if x.hasLength() {
		sorted = append(sorted, "Content-Length")
	}
	slices.Sort(sorted)
	for _, name := range slices.Compact(sorted) {
		if name != "Content-Length" {
			add(name, r.Header[name]...)
		} else if x.hasLength() {
			add(name, strconv.FormatInt(x.size, 10))
		}
	}
	if x.size == unknownLength {
		add("transfer-encoding", r.TransferEncoding...)
	}
	return t.NewList(pairs).Value()
}

var (
	typeRequest    = object.SharedStr("http.request")
	typeDisconnect = object.SharedStr("http.disconnect")
)

// receive returns None if there is no message yet.
//
//py:method receive()
func (l *link) receive(t *object.Thread) *object.Dict {
	task, x := l.task, l.task.x
	task.mu.Lock()
	defer task.mu.Unlock()
	if task.socket != nil {
		return l.receiveFromSocket(t)
	}
	message := t.NewDict()
	switch {
	case task.isDetached || x.readErr != nil || task.hasLeft && l.isReceived:
		task.isTold = true
		message.SetStr(t, names.type_, typeDisconnect.Value())
		return message
	case l.isReceived:
	case len(x.unread) == 0 && x.body != nil:
		task.read()
	default:
		message.SetStr(t, names.type_, typeRequest.Value())
		message.SetStr(t, names.body, t.AdoptBytes(x.unread).Value())
		message.SetStr(t, names.more_body, object.Bool(x.body != nil))
		x.unread, l.isReceived = nil, x.body == nil
		return message
	}
	task.isAwaited = true
	return nil
}

//py:method is_drained()
func (l *link) isDrained() bool {
	task := l.task
	task.mu.Lock()
	defer task.mu.Unlock()
	isDrained := (!task.isSending || task.isDetached) && (task.socket == nil || task.socket.hasRoom())
	task.isAwaited = task.isAwaited || !isDrained
	return isDrained
}

//py:method send(message, /)
func (l *link) send(t *object.Thread, message object.Value) error {
	kind, err := t.GetItem(message, names.type_.Value())
	if err != nil {
		return err
	}
	switch text, _ := object.AsStr(kind); {
	case text != nil && l.task.socket != nil:
		return l.sendToSocket(t, text, message)
	case text == nil || l.isComplete:
	case l.start == nil && text.Text() == "http.response.start":
		return l.sendStart(t, message)
	case l.start != nil && text.Text() == "http.response.body":
		return l.sendBody(t, message)
	}
	return t.Errorf(object.RuntimeError, "unexpected ASGI message %s: a response is one http.response.start, and then its body", kind)
}

func (l *link) sendStart(t *object.Thread, message object.Value) error {
	v, err := t.GetItem(message, names.status.Value())
	if err != nil {
		return err
	}
	status, err := t.ToInt(v)
	if err != nil {
		return err
	}
	if status < http.StatusOK || status > 999 {
		return t.ValueErrorf("invalid status %d: want a code from 200 to 999", status)
	}
	h, err := parseHeaderPairs(t, message)
	if err == nil {
		l.start = new(h.withStatus(status))
		l.task.sent.Add(1)
	}
	return err
}

func parseHeaderPairs(t *object.Thread, message object.Value) (head, error) {
	h := head{length: unknownLength}
	headers, err := lookUpOptional(t, message, names.headers)
	if err != nil || headers.IsNull() {
		return h, err
	}
	for item, err := range t.Items(headers) {
		if err != nil {
			return h, err
		}
		pair, err := t.TupleOf(item)
		if err != nil {
			return h, err
		}
		if len(pair.Items) != 2 {
			return h, t.TypeErrorf("each header must be a pair of a name and a value")
		}
		var texts [2]string
		for i, v := range pair.Items {
			data, ok := object.AsBytes(v)
			if !ok {
				return h, t.TypeErrorf("a header's name and value must be bytes, not %s", v.TypeName())
			}
			texts[i] = data.Data()
		}
		if err := h.add(texts[0], texts[1]); err != nil {
			return h, t.ValueErrorf("%s", err.Error())
		}
	}
	return h, nil
}

// lookUpOptional returns Null for a key that is missing or None.
func lookUpOptional(t *object.Thread, message object.Value, key *object.Str) (object.Value, error) {
	v, err := t.LookupItem(message, key.Value())
	if err != nil || v.IsNone() {
		return object.Null, err
	}
	t.Hold(v)
	return v, nil
}

func parsePart(t *object.Thread, message object.Value) (p part, err error) {
	more, err := t.LookupItem(message, names.more_body.Value())
	if err != nil {
		return p, err
	}
	hasMore, err := t.Truth(more.Or(object.False))
	if err != nil {
		return p, err
	}
	p.isLast = !hasMore
	body, err := t.LookupItem(message, names.body.Value())
	if err != nil || body.IsNull() {
		return p, err
	}
	if !body.HasBuffer() {
		return p, t.TypeErrorf("the body must be bytes, not %s", body.TypeName())
	}
	data, err := t.BytesOf(body)
	if err == nil {
		p.data = data.Data()
	}
	return p, err
}

func (l *link) sendBody(t *object.Thread, message object.Value) error {
	p, err := parsePart(t, message)
	if err != nil {
		return err
	}
	start, total := l.start, l.total+int64(len(p.data))
	hasNoBody := l.isHead || start.status == http.StatusNoContent || start.status == http.StatusNotModified
	if start.length != unknownLength && !hasNoBody && (total > start.length || p.isLast && total < start.length) {
		return t.ValueErrorf("the body has %d bytes, but Content-Length is %d", total, start.length)
	}
	if !l.hasBegun {
		if p.start = start; p.isLast && start.length == unknownLength && total > 0 {
			start.length = total
		}
	}
	return l.pass(t, p)
}

// pass hands a part of the response to ServeHTTP.
func (l *link) pass(t *object.Thread, p part) error {
	task := l.task
	task.mu.Lock()
	defer task.mu.Unlock()
	switch {
	case task.isDetached || task.hasLeft && task.isTold:
		task.isTold = true
		return l.cutOff(t)
	case task.isSending || task.isAnswered:
		return t.Errorf(object.RuntimeError, "the connection is in use by another thread")
	}
	l.total, l.hasBegun, l.isComplete = l.total+int64(len(p.data)), true, p.isLast
	task.isSending, task.isAnswered = !p.isLast || len(p.data) > maxDeferred || task.socket != nil, p.isLast
	task.sent.Add(1)
	task.parts <- p
	return nil
}

func (l *link) cutOff(t *object.Thread) error {
	l.wasCutOff = true
	return t.Errorf(object.ConnectionError, "the client has left, or the request is over")
}

//py:method end(error=None, /)
func (l *link) end(t *object.Thread, exc *object.Exception) {
	if l.hasEnded {
		return
	}
	l.hasEnded = true
	task := l.task
	defer close(task.ended)
	switch {
	case exc == nil:
	case task.socket != nil && l.wasCutOff && exc.Value().IsA(object.ConnectionError):
		task.failure = ErrClientLeft // ASGI has a server keep quiet about what its own send raised
	default:
		task.failure, task.traceback = errors.New(summarize(t, exc)), formatTraceback(t, exc)
		if stop := t.Sched.Err(); stop != nil {
			task.failure = stop // the driver catches a stop as it does any exception
		}
	}
	sys.Flush(t)
	if exc != nil && isFatal(t, exc) {
		task.loop.noteFault(task.failure)
	}
}
