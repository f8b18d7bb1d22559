// Package pki reads X.509 certificates and revocation lists, and judges the chain of a TLS peer.
//
// It follows RFC 5280 and, where that leaves a choice, OpenSSL, on which Python programs are written. Package
// crypto/x509 follows the rules of the public web instead. It passes over constraints that private authorities rely on,
// refuses much of what they issue, and does not check revocation. What this package cannot check, it refuses.
package pki

import (
	"math/big"
	"slices"
	"time"

	"golang.org/x/crypto/cryptobyte/asn1"
)

// maxCertificateSize is the most that crypto/tls takes for a whole chain. It bounds the work on one certificate.
const maxCertificateSize = 256 << 10

// A Certificate is a parsed certificate, which is never changed.
type Certificate struct {
	Raw                 []byte
	Version             int
	Issuer, Subject     Name
	NotBefore, NotAfter time.Time     // zero if unreadable
	AltNames            []GeneralName // nil without the extension
	OCSP, IssuerURLs    []string
	Size                int // roughly, in bytes of memory

	serial    string
	key       publicKey
	signature signature

	critical    map[string]bool // by the identifier of each extension that is present
	malformed   bool            // an extension that verification needs is unreadable or repeated
	isCA        bool
	pathLength  int // -1 if there is no limit
	keyUsage    uint16
	netscape    uint16
	purposes    []string
	keyID       []byte
	authority   authorityID
	constraints nameConstraints
	points      []distributionPoint

	trustedFor, rejectedFor []string // the owner's settings in a TRUSTED CERTIFICATE; nil if there are none
}

// ParseCertificate parses the certificate that der starts with. Raw tells where it ends.
func ParseCertificate(der []byte) (*Certificate, error) { return parseCertificate(der, false) }

func parseCertificate(der []byte, withSettings bool) (*Certificate, error) {
	r := newReader(der)
	whole := r.take(asn1.SEQUENCE)
	if r.failed || len(whole.raw) > maxCertificateSize {
		return nil, ErrMalformed
	}
	c := &Certificate{Raw: slices.Clone(whole.raw), Version: 1, pathLength: -1} // so as not to keep what follows it
	body := c.signature.read(r.inside(element{content: c.Raw}).sequence())
	if body.has(constructed(0)) {
		c.Version += body.enter(constructed(0)).count(asn1.INTEGER)
	}
	c.serial = body.integer(asn1.INTEGER)
	c.signature.declared = body.algorithm()
	c.Issuer = body.name()
	validity := body.sequence()
	c.NotBefore, c.NotAfter = validity.time(), validity.time()
	validity.end()
	c.Subject = body.name()
	c.key = body.publicKey()
	body.optional(primitive(1)) // the unique identifiers
	body.optional(primitive(2))
	if body.has(constructed(3)) {
		c.Size = c.readExtensions(all(body.enter(constructed(3)).sequence(), (*reader).extension))
	}
	body.end()
	if withSettings && r.more() {
		r.require(len(r.rest) <= maxCertificateSize)
		c.readSettings(r.sequence())
	}
	if r.failed {
		return nil, ErrMalformed
	}
	c.Size += 2*len(c.Raw) + elementSize*r.elements
	return c, nil
}

// readSettings parses what "openssl x509 -addtrust" and "-addreject" append to a certificate.
func (c *Certificate) readSettings(r *reader) {
	if r.has(asn1.SEQUENCE) {
		c.trustedFor = all(r.sequence(), (*reader).oid)
	}
	if r.has(constructed(0)) {
		c.rejectedFor = all(r.enter(constructed(0)), (*reader).oid)
	}
}

// Serial returns the serial number, which may be negative.
func (c *Certificate) Serial() *big.Int { return signed(c.serial) }

// ListURLs returns where the issuer publishes revocation lists.
func (c *Certificate) ListURLs() (urls []string) {
	for _, point := range c.points {
		urls = append(urls, valuesOf(URI, point.names)...)
	}
	return urls
}

// IsAuthority reports whether the certificate may issue others, at least as a root. Old roots have no basic constraints.
func (c *Certificate) IsAuthority() bool {
	switch {
	case c.malformed || !c.allows(usageSignCertificates):
		return false
	case c.has(oidBasicConstraints):
		return c.isCA
	}
	return c.Version == 1 && c.isSelfSigned() || c.has(oidKeyUsage) || c.netscape&netscapeAnyCA != 0
}

// MaySign reports whether the key may be used for signatures in a handshake.
func (c *Certificate) MaySign() bool { return c.allows(usageSign) }

// allows reports whether the key may be put to any of some uses.
func (c *Certificate) allows(usage uint16) bool { return !c.has(oidKeyUsage) || c.keyUsage&usage != 0 }

func (c *Certificate) has(extension string) bool {
	_, present := c.critical[extension]
	return present
}

func (c *Certificate) equal(other *Certificate) bool { return slices.Equal(c.Raw, other.Raw) }
func (c *Certificate) isSelfIssued() bool            { return c.Subject.equal(c.Issuer) }
func (c *Certificate) isSelfSigned() bool            { return c.namesAsIssuer(c) }

// namesAsIssuer reports whether c claims to be signed by another certificate's key. It does not check the signature.
func (c *Certificate) namesAsIssuer(issuer *Certificate) bool {
	return c.Issuer.equal(issuer.Subject) && !c.malformed && !issuer.malformed &&
		c.authority.fits(issuer) && c.signature.suits(issuer.key)
}

func (c *Certificate) checkTime(now time.Time) error {
	switch {
	case c.NotBefore.IsZero():
		return badNotBefore
	case now.Before(c.NotBefore):
		return notYetValid
	case c.NotAfter.IsZero():
		return badNotAfter
	case now.After(c.NotAfter):
		return expired
	}
	return nil
}
