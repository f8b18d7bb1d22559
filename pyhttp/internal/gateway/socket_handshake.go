package gateway

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/coder/websocket"

	"github.com/subpy/subpy/internal/panics"
)

const protocolHeader = "Sec-Websocket-Protocol"

// ErrCannotUpgrade is the error for a handshake whose connection middleware has put out of reach.
var ErrCannotUpgrade = errors.New("a WebSocket needs a ResponseWriter that has a Hijack or an Unwrap method")

// A HandshakeError is a fault in the request for a WebSocket.
type HandshakeError struct {
	Status int
	error
}

// WantsSocket reports whether the request is for a WebSocket.
func (x *Exchange) WantsSocket() bool {
	has := func(name, token string) bool {
		return slices.ContainsFunc(x.tokens(name), func(each string) bool { return strings.EqualFold(each, token) })
	}
	r := x.r
	return has("Upgrade", "websocket") && has("Connection", "upgrade") &&
		r.Method == http.MethodGet && r.ProtoMajor == 1 && r.ProtoMinor > 0 && x.body == nil
}

// tokens returns the items of a header of the request that is a list.
func (x *Exchange) tokens(name string) (tokens []string) {
	for _, value := range x.r.Header[name] {
		for token := range strings.SplitSeq(value, ",") {
			if token = strings.Trim(token, " \t"); token != "" {
				tokens = append(tokens, token)
			}
		}
	}
	return tokens
}

// checkHandshake rehearses the upgrade, so that the application never sees a request that it could not accept.
func (x *Exchange) checkHandshake() error {
	u := &upgrader{header: http.Header{}}
	if _, err := websocket.Accept(u, x.r, &websocket.AcceptOptions{OriginPatterns: x.site.Origins}); !errors.Is(err, errRehearsal) {
		if version := u.header.Get("Sec-WebSocket-Version"); version != "" {
			x.w.Header().Set("Sec-WebSocket-Version", version)
		}
		return &HandshakeError{u.status, err}
	}
	for w := x.w; ; {
		switch wrapper := w.(type) {
		case http.Hijacker:
			return nil
		case interface{ Unwrap() http.ResponseWriter }:
			w = wrapper.Unwrap()
		default:
			return ErrCannotUpgrade
		}
	}
}

// upgrade takes over the connection, and answers with the headers that middleware and the application have set.
func (s *Socket) upgrade(x *Exchange) error {
	u := &upgrader{}
	err := panics.Catch(func() error {
		x.setHeaders(false)
		u.header = maps.Clone(x.w.Header())
		conn, buffers, err := http.NewResponseController(x.w).Hijack()
		if err == nil {
			u.wire, u.early = s.newWire(conn), buffers.Reader
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("taking over the connection: %w", err)
	}
	x.isCommitted = true
	u.header.Del("Sec-WebSocket-Extensions") // none is implemented
	conn, err := websocket.Accept(u, x.r, &websocket.AcceptOptions{
		OriginPatterns: x.site.Origins, OnPingReceived: func(context.Context, []byte) bool { return u.wire.mayAnswerPing() },
	})
	if err != nil {
		return errors.Join(err, u.wire.Close())
	}
	conn.SetReadLimit(x.site.MaxMessage)
	s.task.change(func() { s.conn, s.wire = conn, u.wire })
	return nil
}

var errRehearsal = errors.New("the handshake was only rehearsed")

// An upgrader is the ResponseWriter that package websocket sees. It writes the answer straight to the wire,
// since middleware may hold back a status until there is a body. With no wire, it rehearses.
type upgrader struct {
	header http.Header
	status int
	wire   *wire
	early  *bufio.Reader // has what the client sent after its request
}

func (u *upgrader) Header() http.Header         { return u.header }
func (u *upgrader) WriteHeader(status int)      { u.status = status }
func (u *upgrader) Write(p []byte) (int, error) { return len(p), nil }

func (u *upgrader) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	if u.wire == nil {
		return nil, nil, errRehearsal
	}
	out := bufio.NewWriter(u.wire)
	_, err := out.WriteString("HTTP/1.1 101 Switching Protocols\r\n")
	err = errors.Join(err, u.header.Write(out))
	_, end := out.WriteString("\r\n")
	return u.wire, bufio.NewReadWriter(u.early, out), errors.Join(err, end, out.Flush())
}
