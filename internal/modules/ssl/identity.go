package ssl

import (
	"crypto"
	"crypto/tls"
	"crypto/x509"
	"reflect"
	"slices"

	"github.com/subpy/subpy/internal/algo/pki"
	"github.com/subpy/subpy/internal/engine/object"
)

// An identity is a certificate of this end's, the chain behind it, and its private key.
type identity struct {
	chain []*pki.Certificate
	key   crypto.Signer
}

//py:method load_cert_chain(certfile, keyfile=None, password=None)
//py:doc Load this end's certificate, the chain behind it, and its private key.
func (ctx *context) loadChain(t *object.Thread, certFile, keyFile, password object.Value) error {
	if keyFile.IsNone() {
		keyFile = certFile
	}
	if !password.IsNone() && !password.IsCallable() {
		if _, err := passwordText(t, password, "password should be a string or callable"); err != nil {
			return err
		}
	}
	chain, err := ctx.readChain(t, certFile)
	if err != nil {
		return err
	}
	keyText, err := readArgument(t, keyFile, "keyfile")
	if err != nil {
		return err
	}
	key, err := privateKey(t, keyText, password)
	if err != nil {
		return err
	}
	if !key.Public().(interface{ Equal(crypto.PublicKey) bool }).Equal(chain[0].PublicKey()) {
		return failure(t, "X509", "KEY_VALUES_MISMATCH")
	}
	others := slices.DeleteFunc(slices.Clone(ctx.identities), func(other identity) bool { return reflect.TypeOf(other.key) == reflect.TypeOf(key) })
	ctx.identities = append([]identity{{chain, key}}, others...)
	return nil
}

func (ctx *context) readChain(t *object.Thread, name object.Value) ([]*pki.Certificate, error) {
	text, err := readArgument(t, name, "certfile")
	if err != nil {
		return nil, err
	}
	b, err := parsePEM(t, text, pki.Certificates|pki.TrustedCertificates)
	if err == pki.ErrMalformed || err == nil && b.IsEmpty() {
		return nil, badPEM(t, "SSL", pki.ErrMalformed)
	}
	for i, c := range b.Certificates {
		switch level := ctx.policy.securityLevel; {
		case !level.AllowsKey(c) && i == 0:
			return nil, failure(t, "SSL", "EE_KEY_TOO_SMALL")
		case !level.AllowsKey(c):
			return nil, failure(t, "SSL", "CA_KEY_TOO_SMALL")
		case !level.AllowsSignature(c):
			return nil, failure(t, "SSL", "CA_MD_TOO_WEAK")
		}
		t.Charge(c.Size)
	}
	return b.Certificates, err
}

func (own identity) certificate() *tls.Certificate {
	// Go would parse the leaf again, by stricter rules, only to learn its key.
	result := &tls.Certificate{PrivateKey: own.key, Leaf: &x509.Certificate{Raw: own.chain[0].Raw, PublicKey: own.key.Public()}}
	for _, c := range own.chain {
		result.Certificate = append(result.Certificate, c.Raw)
	}
	return result
}

// present runs within the handshake. It returns the first identity that the peer can use, or else the newest.
// A certificate that was loaded alone is sent with those of its issuers that the context trusts.
func (c *connection) present(identities []identity, check func(*tls.Certificate) error) (*tls.Certificate, error) {
	own := identities[max(0, slices.IndexFunc(identities, func(own identity) bool { return check(own.certificate()) == nil }))]
	if len(own.chain) > 1 {
		return own.certificate(), nil
	}
	return onThread(c, func(t *object.Thread) (*tls.Certificate, error) {
		chain, err := c.verifier(t).Complete(own.chain[0])
		if err != nil {
			return nil, err
		}
		return identity{chain, own.key}.certificate(), nil
	})
}
