package ssl

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"slices"

	"github.com/subpy/subpy/internal/algo/pki"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/resumable"
)

// handshakeSize is roughly what a suspended handshake holds, with its goroutine.
const handshakeSize = 64 << 10

// A handshake is one in progress. Until it ends, every method of the tls.Conn would deadlock.
type handshake struct {
	*resumable.Coroutine
	errand     *errand // set while it waits for one
	inCallback bool
	alert      byte   // why a client's hello is refused
	suite      uint16 // known by the time that the peer is verified
}

// An errand is work that a handshake needs a Python thread for. It may give up the turn, and another thread
// may then run it too. The first to finish resumes the handshake.
type errand struct {
	run func(t *object.Thread) (deliver func(), err error)
}

// onThread suspends the handshake that calls it until the work is done. A refusal or a pki.Fault comes back
// to the handshake. Any other error is raised on the thread, and ends the handshake.
func onThread[T any](c *connection, work func(*object.Thread) (T, error)) (result T, verdict error) {
	c.handshake.errand = &errand{func(t *object.Thread) (func(), error) {
		value, err := work(t)
		switch err.(type) {
		case nil, refusal, pki.Fault:
			return func() { result, verdict = value, err }, nil
		}
		return nil, err
	}}
	if !c.wire.suspend() {
		return result, net.ErrClosed
	}
	return result, verdict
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
	for h.errand != nil || h.Resume() {
		e := h.errand
		if e == nil {
			return nil
		}
		deliver, err := e.run(t)
		if c.handshake != h || h.errand != e {
			return err // another thread has been quicker
		}
		if err != nil {
			c.abandon()
			return err
		}
		deliver()
		h.errand = nil
	}
	c.handshake, c.wire.suspend = nil, nil
	t.Untrack(c.Value())
	if h.alert != 0 {
		c.wire.replaceOutput(h.alert)
	} else if fault, ok := errors.AsType[pki.Fault](c.fault); ok {
		c.rewordAlert(h.suite, fault.Alert())
	}
	if c.fault == nil {
		c.state = new(c.conn.ConnectionState())
		c.context.count(c.isServer, true)
	}
	keys := c.keyLog.Bytes()
	c.keyLog = bytes.Buffer{}
	return c.context.logKeys(t, keys)
}

func (c *connection) start(t *object.Thread) error {
	if err := t.Reserve(handshakeSize); err != nil {
		return err
	}
	h := &handshake{}
	if c.isServer {
		c.conn = tls.Server(c.wire, &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			return onThread(c, func(t *object.Thread) (*tls.Config, error) { return c.answerHello(t, h, hello) })
		}})
	} else {
		config, err := c.configure()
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
func (c *connection) answerHello(t *object.Thread, h *handshake, hello *tls.ClientHelloInfo) (*tls.Config, error) {
	c.offered = hello.CipherSuites
	if !c.context.onServerName.IsNull() {
		h.inCallback = true
		h.alert = c.askAboutName(t, hello.ServerName)
		h.inCallback = false
		if err := t.Poll(); err != nil {
			return nil, err
		}
		if h.alert != 0 {
			return nil, refusal("CALLBACK_FAILED")
		}
	}
	config, err := c.configure()
	if err == nil && len(c.context.identities) == 0 {
		err = refusal("NO_SHARED_CIPHER")
	}
	if err != nil {
		h.alert = alertHandshakeFailure
		return nil, err
	}
	// Go refuses a client with which it shares no protocol, where OpenSSL goes on without one.
	config.NextProtos = slices.DeleteFunc(config.NextProtos, func(p string) bool { return !slices.Contains(hello.SupportedProtos, p) })
	return config, nil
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
func (c *connection) configure() (*tls.Config, error) {
	low, high := c.policy.versions()
	if low > high {
		return nil, refusal("NO_PROTOCOLS_AVAILABLE")
	}
	config := &tls.Config{
		MinVersion:                  low,
		MaxVersion:                  high,
		CipherSuites:                make([]uint16, len(c.policy.suites)),
		CurvePreferences:            c.policy.curves,
		NextProtos:                  slices.Clone(c.context.protocols),
		ServerName:                  c.hostname,
		KeyLogWriter:                &c.keyLog,
		SessionTicketsDisabled:      true,
		DynamicRecordSizingDisabled: true,
		InsecureSkipVerify:          true, // VerifyConnection does it, by the context's rules
		VerifyConnection:            c.verifyPeer,
	}
	for i, s := range c.policy.suites {
		config.CipherSuites[i] = s.id
	}
	switch c.policy.verifyMode {
	case certOptional:
		config.ClientAuth = tls.RequestClientCert
	case certRequired:
		config.ClientAuth = tls.RequireAnyClientCert
	}
	if own := c.context.identities; len(own) > 0 {
		// OpenSSL offers a certificate whichever name the client asks for, and whichever authorities the server names.
		config.GetCertificate = func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
			nameless := *hello
			nameless.ServerName = ""
			return c.present(own, nameless.SupportsCertificate)
		}
		config.GetClientCertificate = func(request *tls.CertificateRequestInfo) (*tls.Certificate, error) {
			request.AcceptableCAs = nil
			return c.present(own, request.SupportsCertificate)
		}
	}
	return config, nil
}
