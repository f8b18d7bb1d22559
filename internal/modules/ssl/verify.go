package ssl

import (
	"crypto/ecdsa"
	"crypto/tls"
	"crypto/x509"
	"fmt"

	"github.com/subpy/subpy/internal/algo/pki"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/clocks"
)

// verifier returns the rules for the peer: those that the connection was made with, and the trust of its present context.
func (c *connection) verifier(t *object.Thread) *pki.Verifier {
	p := &c.policy
	v := &pki.Verifier{
		Trusted:      lookup{c.context.trust, t},
		Now:          clocks.Now(t.Sched),
		Purpose:      pki.Server,
		Level:        p.securityLevel,
		Poller:       t,
		Strict:       p.verifyFlags&verifyStrict != 0,
		PartialChain: p.verifyFlags&verifyPartialChain != 0,
		NoWildcards:  p.hostFlags&hostNoWildcards != 0,
		NoCommonName: p.hostFlags&hostNeverCheckSubject != 0,
	}
	if c.isServer {
		v.Purpose = pki.Client
	}
	if p.checkHostname {
		v.Host = c.hostname
	}
	switch p.verifyFlags & verifyCRLChain {
	case verifyCRLLeaf:
		v.Revocation = pki.CheckPeer
	case verifyCRLChain:
		v.Revocation = pki.CheckChain
	}
	return v
}

// verifyPeer runs within the handshake, and fails unless the peer's certificates satisfy the policy.
func (c *connection) verifyPeer(state tls.ConnectionState) error {
	if c.policy.verifyMode == certNone || c.isServer && c.policy.verifyMode == certOptional && len(state.PeerCertificates) == 0 {
		return nil
	}
	if len(state.PeerCertificates) == 0 {
		return refusal("PEER_DID_NOT_RETURN_A_CERTIFICATE")
	}
	c.handshake.suite = state.CipherSuite
	chain, err := onThread(c, func(t *object.Thread) ([]*pki.Certificate, error) {
		presented, err := reparse(state.PeerCertificates)
		if err != nil {
			return nil, err
		}
		return c.verifier(t).Verify(presented)
	})
	if err != nil {
		return err
	}
	_, isECDSA := chain[0].PublicKey().(*ecdsa.PublicKey)
	if isECDSA && !chain[0].MaySign() && !c.isServer && state.Version < tls.VersionTLS13 {
		return refusal("ECC_CERT_NOT_FOR_SIGNING")
	}
	c.verified = chain
	return nil
}

func reparse(certificates []*x509.Certificate) (parsed []*pki.Certificate, err error) {
	parsed = make([]*pki.Certificate, len(certificates))
	for i, c := range certificates {
		if parsed[i], err = pki.ParseCertificate(c.Raw); err != nil {
			return nil, refusal("ASN1_LIB")
		}
	}
	return parsed, nil
}

func verificationFailure(t *object.Thread, fault pki.Fault, host string) error {
	message := fault.Error()
	switch fault {
	case pki.HostMismatch:
		message = fmt.Sprintf("Hostname mismatch, certificate is not valid for '%s'.", host)
	case pki.AddressMismatch:
		message = fmt.Sprintf("IP address mismatch, certificate is not valid for '%s'.", host)
	}
	e := newError(t, verificationError, codeSSL, "SSL", "CERTIFICATE_VERIFY_FAILED", "certificate verify failed: "+message)
	t.SetOwnAttr(e.Value(), names.verify_code, object.Int(fault))
	t.SetOwnAttr(e.Value(), names.verify_message, t.FSDecode(message))
	return t.Raise(e)
}
