package gateway

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/coder/websocket"

	"github.com/subpy/subpy/internal/engine/object"
)

// maxReason is what a close frame has room for besides its code.
const maxReason = 123

var (
	typeConnect          = object.SharedStr("websocket.connect")
	typeReceive          = object.SharedStr("websocket.receive")
	typeSocketDisconnect = object.SharedStr("websocket.disconnect")
	extensionResponse    = object.SharedStr("websocket.http.response")
)

// describeSocket turns the scope of a request into that of a socket. It needs the task's mu.
func (l *link) describeSocket(t *object.Thread, scope *object.Dict) {
	x, scheme := l.task.x, names.ws
	if x.r.TLS != nil {
		scheme = names.wss
	}
	l.offered = x.tokens(protocolHeader)
	offered := make([]object.Value, len(l.offered))
	for i, name := range l.offered {
		offered[i] = fromUTF8(t, name)
	}
	extensions := t.NewDict()
	extensions.SetStr(t, extensionResponse, t.NewDict().Value())
	scope.SetStr(t, names.type_, names.websocket.Value())
	scope.SetStr(t, names.scheme, scheme.Value())
	scope.SetStr(t, names.subprotocols, t.NewList(offered).Value())
	scope.SetStr(t, names.extensions, extensions.Value())
}

// receiveFromSocket gives the messages that came before a close, and then the close. It needs the task's mu.
func (l *link) receiveFromSocket(t *object.Thread) *object.Dict {
	task, s := l.task, l.task.socket
	c, isClosed := s.closure()
	if c == closedForSilence || !isClosed && task.hasLeft && !l.isAccepted {
		c, isClosed = closedAbnormally, true
	}
	event := t.NewDict()
	switch {
	case !l.isReceived:
		l.isReceived = true
		event.SetStr(t, names.type_, typeConnect.Value())
	case len(s.inbox) > 0 && !l.hasClosed:
		task.loop.renewLimits(t)
		event.SetStr(t, names.type_, typeReceive.Value())
		if m := s.take(); m.kind == websocket.MessageText {
			event.SetStr(t, names.text, t.Text(string(m.data)))
		} else {
			event.SetStr(t, names.bytes, t.AdoptBytes(m.data).Value())
		}
	case isClosed:
		task.isTold = true
		event.SetStr(t, names.type_, typeSocketDisconnect.Value())
		event.SetStr(t, names.code, object.Int(int(c.code)))
		event.SetStr(t, names.reason, t.Text(c.reason))
	default:
		task.isAwaited = true
		return nil
	}
	return event
}

// hasRoom reports whether send need not wait. It needs the task's mu.
func (s *Socket) hasRoom() bool {
	return s.wire == nil || s.wire.backlog.Load() < maxBacklog || s.life.Err() != nil
}

func (l *link) sendToSocket(t *object.Thread, kind *object.Str, message object.Value) error {
	isUndecided, isOpen := l.start == nil && !l.hasBegun, l.isAccepted && !l.hasClosed
	switch text := kind.Text(); {
	case isOpen && text == "websocket.send":
		return l.sendMessage(t, message)
	case isOpen && text == "websocket.close":
		return l.sendClose(t, message)
	case isUndecided && text == "websocket.accept":
		return l.sendAccept(t, message)
	case isUndecided && text == "websocket.close":
		return l.pass(t, part{start: &response{status: http.StatusForbidden}, isLast: true})
	case isUndecided && text == "websocket.http.response.start":
		return l.sendStart(t, message)
	case l.start != nil && !l.isComplete && text == "websocket.http.response.body":
		return l.sendBody(t, message)
	}
	return t.Errorf(object.RuntimeError, "unexpected ASGI message %s: %s", kind.Value(), l.expectation())
}

func (l *link) expectation() string {
	switch {
	case l.hasClosed || l.isComplete && !l.isAccepted:
		return "the socket has been closed or refused"
	case l.isAccepted:
		return "an open socket takes websocket.send or websocket.close"
	case l.start != nil:
		return "a refusal goes on with websocket.http.response.body"
	}
	return "a socket begins with websocket.accept, websocket.close or websocket.http.response.start"
}

func (l *link) sendAccept(t *object.Thread, message object.Value) error {
	h, err := parseHeaderPairs(t, message)
	if err != nil {
		return err
	}
	chosen, _, err := lookUpText(t, message, names.subprotocol)
	if err != nil {
		return err
	}
	if chosen != "" {
		h.fields = append(slices.DeleteFunc(h.fields, func(f field) bool { return f.name == protocolHeader }), field{protocolHeader, chosen})
	}
	for _, f := range h.fields {
		if f.name == protocolHeader && !slices.Contains(l.offered, f.value) {
			return t.ValueErrorf("the client did not offer the subprotocol %s", fromUTF8(t, f.value))
		}
	}
	accept := &response{status: http.StatusSwitchingProtocols, fields: h.fields, length: unknownLength}
	err = l.pass(t, part{start: accept, isLast: true})
	l.isAccepted = l.isAccepted || err == nil
	return err
}

// lookUpText returns an optional str as UTF-8.
func lookUpText(t *object.Thread, message object.Value, key *object.Str) (text string, isPresent bool, err error) {
	v, err := lookUpOptional(t, message, key)
	if err != nil || v.IsNull() {
		return "", false, err
	}
	s, ok := object.AsStr(v)
	if !ok {
		return "", false, t.TypeErrorf("the %s must be str, not %s", key.Text(), v.TypeName())
	}
	if !utf8.ValidString(s.Text()) {
		_, err = t.Encode(s, "utf-8", "strict") // which says where the surrogate is
	}
	return s.Text(), true, err
}

func parseMessage(t *object.Thread, event object.Value) (message, error) {
	v, err := lookUpOptional(t, event, names.bytes)
	switch {
	case err != nil:
		return message{}, err
	case v.IsNull():
		text, isPresent, err := lookUpText(t, event, names.text)
		if err == nil && !isPresent {
			err = t.ValueErrorf("websocket.send needs bytes or text")
		}
		return message{websocket.MessageText, []byte(text)}, err
	case !v.HasBuffer():
		return message{}, t.TypeErrorf("the bytes must be bytes, not %s", v.TypeName())
	}
	data, err := t.BytesOf(v)
	if err != nil {
		return message{}, err
	}
	return message{websocket.MessageBinary, []byte(data.Data())}, nil
}

func (l *link) sendMessage(t *object.Thread, event object.Value) error {
	m, err := parseMessage(t, event)
	if err != nil {
		return err
	}
	s := l.task.socket
	l.task.mu.Lock()
	conn := s.conn
	l.task.mu.Unlock()
	if conn == nil || s.life.Err() != nil || conn.Write(context.Background(), m.kind, m.data) != nil { // a wire never waits
		return l.cutOff(t)
	}
	return nil
}

func (l *link) sendClose(t *object.Thread, message object.Value) error {
	v, err := lookUpOptional(t, message, names.code)
	if err != nil {
		return err
	}
	code, err := t.ToInt(v.Or(object.Int(int(websocket.StatusNormalClosure))))
	if err != nil {
		return err
	}
	// RFC 6455, section 7.4. 1005 stands for a frame with no code, and 1006 for no frame.
	if (code < 1000 || code > 1014 || code == 1004) && (code < 3000 || code > 4999) {
		return t.ValueErrorf("invalid close code %d", code)
	}
	reason, _, err := lookUpText(t, message, names.reason)
	if err != nil {
		return err
	}
	s := l.task.socket
	if s.life.Err() != nil {
		return l.cutOff(t)
	}
	l.hasClosed = true
	s.end(closure{websocket.StatusCode(code), strings.ToValidUTF8(reason[:min(len(reason), maxReason)], "")})
	return nil
}
