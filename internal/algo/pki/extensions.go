package pki

import (
	"bytes"

	"golang.org/x/crypto/cryptobyte/asn1"
)

const (
	oidSubjectKeyID       = "2.5.29.14"
	oidKeyUsage           = "2.5.29.15"
	oidAltNames           = "2.5.29.17"
	oidBasicConstraints   = "2.5.29.19"
	oidNameConstraints    = "2.5.29.30"
	oidDistributionPoints = "2.5.29.31"
	oidPolicies           = "2.5.29.32"
	oidPolicyMappings     = "2.5.29.33"
	oidAuthorityKeyID     = "2.5.29.35"
	oidPolicyConstraints  = "2.5.29.36"
	oidExtendedKeyUsage   = "2.5.29.37"
	oidInhibitAnyPolicy   = "2.5.29.54"
	oidAuthorityAccess    = "1.3.6.1.5.5.7.1.1"
	oidAddressBlocks      = "1.3.6.1.5.5.7.1.7"
	oidSystemNumbers      = "1.3.6.1.5.5.7.1.8"
	oidProxy              = "1.3.6.1.5.5.7.1.14"
	oidOCSP               = "1.3.6.1.5.5.7.48.1"
	oidOCSPNoCheck        = "1.3.6.1.5.5.7.48.1.5"
	oidIssuerURL          = "1.3.6.1.5.5.7.48.2"
	oidNetscapeType       = "2.16.840.1.113730.1.1"
)

// Bits of the key usage, and of Netscape's certificate type.
const (
	usageSign             = 1 << 0
	usageEncipherKeys     = 1 << 2
	usageAgreeKeys        = 1 << 4
	usageSignCertificates = 1 << 5
	usageSignLists        = 1 << 6

	netscapeClient = 1 << 0
	netscapeServer = 1 << 1
	netscapeTLSCA  = 1 << 5
	netscapeAnyCA  = 7 << 5
)

// mayBeCritical reports whether verification understands an extension. Policies bind only those who ask for one, and Python cannot.
func mayBeCritical(id string) bool {
	switch id {
	case oidKeyUsage, oidAltNames, oidBasicConstraints, oidNameConstraints, oidDistributionPoints, oidExtendedKeyUsage,
		oidNetscapeType, oidAddressBlocks, oidSystemNumbers, oidProxy, oidOCSPNoCheck,
		oidPolicies, oidPolicyMappings, oidPolicyConstraints, oidInhibitAnyPolicy:
		return true
	}
	return false
}

// readExtensions returns roughly how much memory it has kept. A bad extension does not stop a certificate
// from being loaded or shown, only from being part of a chain.
func (c *Certificate) readExtensions(extensions []extension) (size int) {
	c.critical = make(map[string]bool, len(extensions))
	for _, e := range extensions {
		r := newReader(e.value.content)
		if c.readExtension(e.id, r) && (r.failed || c.has(e.id)) {
			c.malformed = true
		}
		c.critical[e.id] = c.critical[e.id] || e.critical
		size += elementSize * r.elements
	}
	if c.has(oidProxy) && (c.isCA || c.has(oidAltNames)) { // RFC 3820 forbids both
		c.malformed = true
	}
	return size
}

// readExtension reports whether verification depends on the value.
func (c *Certificate) readExtension(id string, r *reader) bool {
	switch id {
	case oidBasicConstraints:
		r = r.sequence()
		if c.isCA = r.flag(asn1.BOOLEAN); r.more() {
			c.pathLength = r.count(asn1.INTEGER)
		}
		r.end()
	case oidKeyUsage:
		c.keyUsage = r.bits(asn1.BIT_STRING)
		r.require(c.keyUsage != 0)
	case oidNetscapeType:
		c.netscape = r.bits(asn1.BIT_STRING)
	case oidExtendedKeyUsage:
		c.purposes = all(r.sequence(), (*reader).oid)
	case oidSubjectKeyID:
		c.keyID = r.take(asn1.OCTET_STRING).content
	case oidAuthorityKeyID:
		c.authority = r.authorityID()
	case oidAltNames:
		if c.AltNames = all(r.sequence(), (*reader).generalName); r.failed {
			c.AltNames = nil
		}
	case oidNameConstraints:
		c.constraints = r.nameConstraints()
	case oidDistributionPoints:
		c.points = all(r.sequence(), func(r *reader) distributionPoint { return r.distributionPoint(c.Issuer) })
	case oidAuthorityAccess:
		c.readAccess(r.sequence())
		return false
	default:
		return false
	}
	return true
}

func (c *Certificate) readAccess(r *reader) {
	for r.more() {
		access := r.sequence()
		switch method, place := access.oid(), access.generalName(); {
		case r.failed || place.Kind != URI:
		case method == oidOCSP:
			c.OCSP = append(c.OCSP, place.Value)
		case method == oidIssuerURL:
			c.IssuerURLs = append(c.IssuerURLs, place.Value)
		}
	}
}

// An authorityID tells apart issuers that have the same name. Any field may be absent.
type authorityID struct {
	keyID  []byte
	issuer []GeneralName // of the issuer's own certificate, as is serial
	serial string
}

func (r *reader) authorityID() (id authorityID) {
	r = r.sequence()
	id.keyID, id.issuer = r.optional(primitive(0)).content, r.generalNames(constructed(1))
	if r.more() {
		id.serial = r.integer(primitive(2))
	}
	r.end()
	return id
}

func (id authorityID) fits(c *Certificate) bool {
	issuers := valuesOf(Directory, id.issuer)
	return (id.keyID == nil || c.keyID == nil || bytes.Equal(id.keyID, c.keyID)) &&
		(id.serial == "" || id.serial == c.serial) &&
		(issuers == nil || issuers[0] == c.Issuer.canonical)
}
