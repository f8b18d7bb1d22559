package ssl

import (
	"crypto/tls"
	"io"
	"net"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/resumable"
	"github.com/subpy/subpy/internal/host/clocks"
)

// handshakeSize is roughly what a suspended handshake holds, with its goroutine.
const handshakeSize = 64 << 10

// A handshake is one in progress. Until it ends, every method of the tls.Conn would deadlock.
type handshake struct {
	*resumable.Coroutine
	hello      *tls.ClientHelloInfo // set while a server waits for its configuration
	inCallback bool
	config     *tls.Config // the answer to hello; nil refuses the client
	alert      byte        // why it is refused
}

//py:method do_handshake()
func (c *connection) doHandshake(t *object.Thread) error {
	x, err := c.begin(t, "handshake")
	if err == nil {
		err = x.establish()
	}
	if err != nil {
		return err
	}
	return x.flush()
}

// establish completes the handshake, if that is still to do.
func (x *transfer) establish() error {
	for x.state == nil {
		if x.fault != nil {
			return x.fail(x.fault)
		}
		if err := x.advance(x.t); err != nil {
			return err
		}
		if x.fault != nil {
			continue
		}
		if err := x.flush(); err != nil {
			return err
		}
		if x.handshake == nil || x.wire.in.Len() > 0 {
			continue // it is over, or another thread has received meanwhile
		}
		if err := x.receive(); err == io.EOF {
			x.abandon()
			return unexpectedEOF(x.t)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// advance runs the handshake until it needs input or ends.
func (c *connection) advance(t *object.Thread) error {
	if c.handshake == nil {
		if err := c.start(t); err != nil || c.fault != nil {
			return err
		}
	}
	h := c.handshake
	if h.inCallback {
		return condition(t, sslError, codeSSL, "the handshake is waiting for the server name callback")
	}
	for h.Resume() {
		if h.hello == nil {
			return nil
		}
		if err := c.answerHello(t, h); err != nil {
			c.abandon()
			return err
		}
	}
	c.handshake, c.wire.suspend = nil, nil
	t.Untrack(c.Value())
	if h.alert != 0 {
		c.wire.replaceOutput(h.alert)
	}
	if c.fault == nil {
		c.state = new(c.conn.ConnectionState())
		c.context.count(c.isServer, true)
	}
	return c.context.logKeys(t, &c.keyLog)
}

func (c *connection) start(t *object.Thread) error {
	if err := t.Reserve(handshakeSize); err != nil {
		return err
	}
	h := &handshake{}
	if c.isServer {
		c.conn = tls.Server(c.wire, &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			if h.hello = hello; !c.wire.suspend() || h.config == nil {
				return nil, refusal("CALLBACK_FAILED")
			}
			return h.config, nil
		}})
	} else {
		config, err := c.configure(t)
		if err != nil {
			c.fault = err
			return nil //nolint:nilerr // establish reports the fault
		}
		c.conn = tls.Client(c.wire, config)
	}
	h.Coroutine = resumable.NewCoroutine(t, func(suspend func() bool) {
		c.wire.suspend = suspend
		if err := c.conn.Handshake(); c.fault == nil {
			c.fault = err
		}
	})
	c.handshake = h
	c.context.count(c.isServer, false)
	t.Track(c.Value())
	return nil
}

//py:slot Finalize
func (c *connection) finalize(*object.Thread) error {
	c.abandon()
	return nil
}

// abandon ends a handshake that is in progress.
func (c *connection) abandon() {
	if h := c.handshake; h != nil {
		c.fault = net.ErrClosed
		h.Close()
		c.handshake, c.wire.suspend = nil, nil
	}
}

// answerHello lets the server name callback choose a context, and configures the server from that.
func (c *connection) answerHello(t *object.Thread, h *handshake) error {
	hello := h.hello
	h.hello, c.offered = nil, hello.CipherSuites
	if !c.context.onServerName.IsNull() {
		h.inCallback = true
		h.alert = c.askAboutName(t, hello.ServerName)
		h.inCallback = false
		if err := t.Poll(); err != nil || h.alert != 0 {
			return err
		}
	}
	if h.config, c.fault = c.configure(t); c.fault != nil {
		h.alert = alertHandshakeFailure
		return nil
	}
	// Go refuses a client with which it shares no protocol, where OpenSSL goes on without one.
	h.config.NextProtos = slices.DeleteFunc(h.config.NextProtos, func(p string) bool { return !slices.Contains(hello.SupportedProtos, p) })
	if len(h.config.Certificates) == 0 {
		c.fault, h.config, h.alert = refusal("NO_SHARED_CIPHER"), nil, alertHandshakeFailure
	}
	return nil
}

// askAboutName returns the alert with which the callback refuses the client, or 0.
func (c *connection) askAboutName(t *object.Thread, serverName string) byte {
	callback, name := c.context.onServerName, object.None
	var err error
	if serverName != "" {
		if name, err = t.Decode(t.NewBytes(serverName).Value(), "ascii", "strict"); err != nil {
			t.Unraisable(err, "Exception ignored while decoding a server name", object.Null)
			return alertInternalError
		}
	}
	defer t.Release(t.Hold(callback))
	result, err := t.Call(callback, c.owner.Or(c.socket.Or(c.Value())), name, c.context.Value())
	if err != nil {
		t.Unraisable(err, "Exception ignored in the server name callback", callback)
		return alertHandshakeFailure
	}
	if result.IsNone() {
		return 0
	}
	alert, err := t.ToInt(result)
	if err != nil {
		t.Unraisable(err, "Exception ignored in the result of the server name callback", callback)
	}
	if alert <= 0 || alert > 0xff {
		return alertInternalError
	}
	return byte(alert)
}

// configure joins the policy that the connection was made with to the credentials of its present context.
func (c *connection) configure(t *object.Thread) (*tls.Config, error) {
	low, high := c.policy.versions()
	if low > high {
		return nil, refusal("NO_PROTOCOLS_AVAILABLE")
	}
	now := clocks.Now(t.Sched)
	v := verifier{policy: c.policy, trust: c.context.trust, files: t.Interp.Host.Files.FS(), now: now, ofClient: c.isServer, hostname: c.hostname}
	config := &tls.Config{
		MinVersion:                  low,
		MaxVersion:                  high,
		CipherSuites:                make([]uint16, len(c.policy.suites)),
		CurvePreferences:            c.policy.curves,
		Certificates:                c.context.identities,
		NextProtos:                  slices.Clone(c.context.protocols),
		ServerName:                  c.hostname,
		SessionTicketsDisabled:      true,
		DynamicRecordSizingDisabled: true,
		InsecureSkipVerify:          true, // VerifyConnection does it, by the context's rules
		VerifyConnection: func(state tls.ConnectionState) (err error) {
			c.verified, err = v.verify(state.PeerCertificates)
			return err
		},
	}
	for i, s := range c.policy.suites {
		config.CipherSuites[i] = s.id
	}
	if !c.context.keyLogName.IsNull() {
		config.KeyLogWriter = &c.keyLog
	}
	switch c.policy.verifyMode {
	case certOptional:
		config.ClientAuth = tls.RequestClientCert
	case certRequired:
		config.ClientAuth = tls.RequireAnyClientCert
	}
	if own := config.Certificates; len(own) > 0 {
		// OpenSSL offers its certificate whichever authorities the server names.
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &own[0], nil }
	}
	return config, nil
}
