package ssl

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/algo/pki"
	"github.com/subpy/subpy/internal/engine/object"
)

// connectionSize is roughly what a tls.Conn holds.
const connectionSize = 48 << 10

//py:type _ssl._SSLSocket var=connectionType
//py:doc One end of a TLS connection, over a socket or two MemoryBIOs.
type connection struct {
	object.Header
	context  *context
	owner    object.Value `py:"owner,writable"`
	isServer bool         `py:"server_side"`
	hostname string
	policy   policy

	socket             object.Value // null with MemoryBIOs
	incoming, outgoing *memoryBIO
	wire               *wire     `walk:"more" copy:"shared"`
	conn               *tls.Conn `walk:"opaque" copy:"shared"`

	handshake *handshake           `walk:"more" copy:"shared"`
	fault     error                // why the handshake failed
	state     *tls.ConnectionState `walk:"opaque" copy:"shared"` // set once it has succeeded
	verified  []*pki.Certificate   `walk:"more" copy:"shared"`
	offered   []uint16             // the client's cipher suites
	keyLog    bytes.Buffer         `walk:"opaque" copy:"reset"` // the secrets of a handshake in progress

	record     []byte // room for the plaintext of one record
	unread     []byte `walk:"shared" copy:"reset"`
	encrypted  int    // how much of an interrupted write is already on the wire
	peerClosed bool
	closed     bool
}

func (c *connection) walkMore(w *object.Walker) {
	w.Charge(connectionSize + c.wire.out.Cap())
	for _, cert := range c.verified {
		w.Charge(cert.Size)
	}
	if c.handshake != nil {
		w.Charge(handshakeSize)
	}
}

//py:method _SSLContext._wrap_socket(sock, server_side, server_hostname=None, *, owner=None, session=None)
func (ctx *context) wrapSocket(t *object.Thread, socket object.Value, isServer bool, hostname, owner, session object.Value) (*connection, error) {
	c, err := ctx.connect(t, isServer, hostname, owner, session)
	if err == nil {
		c.socket = socket
	}
	return c, err
}

//py:method _SSLContext._wrap_bio(incoming, outgoing, server_side, server_hostname=None, *, owner=None, session=None)
func (ctx *context) wrapBIO(t *object.Thread, incoming, outgoing *memoryBIO, isServer bool, hostname, owner, session object.Value) (*connection, error) {
	c, err := ctx.connect(t, isServer, hostname, owner, session)
	if err == nil {
		c.incoming, c.outgoing = incoming, outgoing
	}
	return c, err
}

func (ctx *context) connect(t *object.Thread, isServer bool, hostname, owner, session object.Value) (*connection, error) {
	switch {
	case isServer && ctx.protocol == protocolClient:
		return nil, condition(t, sslError, codeSSL, "Cannot create a server socket with a PROTOCOL_TLS_CLIENT context")
	case !isServer && ctx.protocol == protocolServer:
		return nil, condition(t, sslError, codeSSL, "Cannot create a client socket with a PROTOCOL_TLS_SERVER context")
	case !session.IsNone():
		return nil, t.TypeErrorf("Value is not a SSLSession.")
	}
	name, err := serverName(t, hostname)
	if err == nil && name == "" && !isServer && ctx.policy.checkHostname {
		err = t.ValueErrorf("check_hostname requires server_hostname")
	}
	if err == nil {
		err = t.Reserve(connectionSize)
	}
	if err != nil {
		return nil, err
	}
	c := object.New[connection](t, connectionType)
	t.Untrack(c.Value()) // only a handshake needs finalizing
	c.context, c.policy, c.isServer, c.hostname, c.wire = ctx, ctx.policy, isServer, name, &wire{}
	if !owner.IsNone() {
		c.owner = owner
	}
	return c, nil
}

func serverName(t *object.Thread, v object.Value) (string, error) {
	if v.IsNone() {
		return "", nil
	}
	s, ok := object.AsStr(v)
	switch {
	case !ok:
		return "", t.TypeErrorf("server_hostname must be str, not %s", v.TypeName())
	case strings.Contains(s.Text(), "\x00"):
		return "", t.TypeErrorf("argument must be encoded string without null bytes, not str")
	case s.Text() == "" || s.Text()[0] == '.':
		return "", t.ValueErrorf("server_hostname cannot be an empty string or start with a leading dot.")
	}
	return s.Text(), nil
}

// decrypt waits until there is something to read, or the peer has closed its side.
func (x *transfer) decrypt() error {
	if x.record == nil {
		x.record = make([]byte, maxPlaintext)
	}
	for len(x.unread) == 0 && !x.peerClosed {
		n, err := x.conn.Read(x.record)
		x.unread, x.peerClosed = x.record[:n], err == io.EOF
		if n > 0 || err == nil || x.peerClosed {
			continue
		}
		if !errors.Is(err, errStarved) {
			return x.fail(err)
		}
		_ = x.send() // the answer to a key update can also go with the next write
		switch err := x.receive(); {
		case err == io.EOF && x.policy.options&optionIgnoreEOF != 0:
			x.peerClosed = true
		case err == io.EOF:
			return unexpectedEOF(x.t)
		case err != nil:
			return err
		}
	}
	return nil
}

// take returns up to limit bytes of plaintext, which are valid until the next read.
func (c *connection) take(t *object.Thread, limit int) ([]byte, error) {
	if limit == 0 {
		return nil, nil
	}
	if len(c.unread) == 0 {
		x, err := c.begin(t, "read")
		if err == nil {
			err = x.establish()
		}
		if err == nil {
			err = x.decrypt()
		}
		if err != nil {
			return nil, err
		}
		if len(c.unread) == 0 && c.closed {
			return nil, condition(t, zeroReturnError, codeZeroReturn, "TLS/SSL connection has been closed (EOF)")
		}
	}
	data := c.unread[:min(limit, len(c.unread))]
	c.unread = c.unread[len(data):]
	return data, nil
}

//py:method read(size, buffer=?, /)
//py:doc Return up to size bytes or, given a buffer, read into it and return how much came.
func (c *connection) read(t *object.Thread, size int, into object.Value) (object.Value, error) {
	if into.IsNull() {
		if size < 0 {
			return object.Null, t.ValueErrorf("size should not be negative")
		}
		data, err := c.take(t, size)
		return t.NewBytes(object.ViewString(data)).Value(), err
	}
	defer t.Release(t.Hold())
	buffer, err := object.ToWritable(t, into)
	if err != nil {
		return object.Null, err
	}
	if size <= 0 || size > len(buffer) {
		size = len(buffer)
	}
	data, err := c.take(t, size)
	return object.Int(copy(buffer, data)), err
}

//py:method write(b, /)
//py:doc Send bytes, and return how many went. After SSLWantWriteError, call it again with the same bytes.
func (c *connection) write(t *object.Thread, data []byte) (int, error) {
	x, err := c.begin(t, "write")
	if err == nil {
		err = x.establish()
	}
	if err != nil {
		return 0, err
	}
	done := c.encrypted
	if done > len(data) {
		return 0, failure(t, "SSL", "BAD_LENGTH")
	}
	c.encrypted = 0
	for {
		if err = x.flush(); err == nil && (done == len(data) || x.nonblocking && done > 0) {
			return done, nil
		}
		if err == nil {
			err = t.Poll()
		}
		if err != nil {
			c.encrypted = done
			return 0, err
		}
		n, err := c.conn.Write(data[done:min(len(data), done+maxPlaintext)])
		if err != nil {
			return 0, x.fail(err)
		}
		done += n
	}
}

//py:method shutdown()
//py:doc Exchange closing alerts with the peer, and return the socket.
func (c *connection) shutdown(t *object.Thread) (object.Value, error) {
	if c.state == nil {
		return object.Null, failure(t, "SSL", "SHUTDOWN_WHILE_IN_INIT")
	}
	x, err := c.begin(t, "read")
	if err != nil {
		return object.Null, err
	}
	if err := c.conn.CloseWrite(); err != nil {
		return object.Null, x.fail(err)
	}
	first := !c.closed
	c.closed = true
	if err = x.flush(); err == nil {
		err = x.decrypt()
	}
	if err == nil && !c.peerClosed {
		if first && c.incoming != nil {
			return object.Null, x.wait(unix.POLLIN) // the caller may still read what came before the alert
		}
		err = failure(t, "SSL", "APPLICATION_DATA_AFTER_CLOSE_NOTIFY")
	}
	return c.socket.Or(object.None), err
}

//py:method pending()
//py:doc Return how many bytes are decrypted and not yet read.
func (c *connection) pending() int { return len(c.unread) }

//py:getter context
func (c *connection) getContext() *context { return c.context }

//py:setter context
func (c *connection) setContext(t *object.Thread, v object.Value) error {
	if v.IsNull() || !v.IsA(contextType) {
		return t.TypeErrorf("The value must be a SSLContext")
	}
	c.context = object.Unchecked[context](v)
	return nil
}

//py:getter server_hostname
func (c *connection) serverHostname(t *object.Thread) object.Value { return textOrNone(t, c.hostname) }

//py:getter session
//py:method compression()
func (*connection) nothing() object.Value { return object.None }

//py:setter session
func (*connection) setSession(t *object.Thread, _ object.Value) error {
	return t.TypeErrorf("Value is not a SSLSession.")
}

//py:getter session_reused
func (c *connection) sessionReused() bool { return c.state != nil && c.state.DidResume }

//py:method verify_client_post_handshake()
func (*connection) verifyClientLater(t *object.Thread) error {
	return unsupported(t, "post-handshake authentication")
}

//py:method version()
func (c *connection) version(t *object.Thread) object.Value {
	if c.state == nil {
		return object.None
	}
	return t.Text(versionName(c.state.Version))
}

//py:method selected_alpn_protocol()
func (c *connection) selectedProtocol(t *object.Thread) object.Value {
	if c.state == nil || c.state.NegotiatedProtocol == "" {
		return object.None
	}
	return t.FSDecode(c.state.NegotiatedProtocol)
}

//py:method cipher()
func (c *connection) cipher(t *object.Thread) object.Value {
	for _, s := range c.policy.allSuites() {
		if c.state != nil && s.id == c.state.CipherSuite {
			return s.summary(t)
		}
	}
	return object.None
}

//py:method shared_ciphers()
func (c *connection) sharedCiphers(t *object.Thread) object.Value {
	if c.offered == nil {
		return object.None
	}
	shared := t.NewList(nil)
	for _, s := range c.policy.allSuites() {
		if slices.Contains(c.offered, s.id) {
			shared.Append(t, s.summary(t))
		}
	}
	return shared.Value()
}

//py:method get_channel_binding(cb_type="tls-unique")
func (c *connection) channelBinding(t *object.Thread, kind string) (object.Value, error) {
	if kind != "tls-unique" {
		return object.Null, t.ValueErrorf("'%s' channel binding type not implemented", kind)
	}
	if c.state == nil || c.state.TLSUnique == nil {
		return object.None, nil
	}
	return t.NewBytes(string(c.state.TLSUnique)).Value(), nil
}

//py:method getpeercert(der=False, /)
//py:doc Return the peer's certificate, or None. The dictionary is empty unless the certificate was verified.
func (c *connection) peerCertificate(t *object.Thread, der bool) (object.Value, error) {
	switch {
	case c.state == nil:
		return object.Null, t.ValueErrorf("handshake not done yet")
	case len(c.state.PeerCertificates) == 0:
		return object.None, nil
	case der:
		return t.NewBytes(string(c.state.PeerCertificates[0].Raw)).Value(), nil
	case c.verified == nil:
		return t.NewDict().Value(), nil
	}
	return describe(t, c.verified[0]), nil
}

//py:method get_unverified_chain()
func (c *connection) unverifiedChain(t *object.Thread) (*object.List, error) {
	if c.state == nil {
		return nil, nil
	}
	chain, err := reparse(c.state.PeerCertificates)
	if err != nil {
		return nil, protocolError(t, err)
	}
	return certificateList(t, chain), nil
}

//py:method get_verified_chain()
func (c *connection) verifiedChain(t *object.Thread) *object.List {
	if c.state == nil {
		return nil
	}
	return certificateList(t, c.verified)
}

func (*connection) relinkMore(c *object.Copier) { c.Refuse("a TLS connection") }
