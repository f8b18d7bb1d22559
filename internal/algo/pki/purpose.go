package pki

import "slices"

const (
	oidAnyPurpose = "2.5.29.37.0"

	// Server-gated cryptography marks a server, too.
	oidNetscapeStepUp  = "2.16.840.1.113730.4.1"
	oidMicrosoftStepUp = "1.3.6.1.4.1.311.10.3.3"
)

// A Purpose is the part that a peer plays, as the identifier of its extended key usage.
type Purpose string

// The purposes.
const (
	Server Purpose = "1.3.6.1.5.5.7.3.1"
	Client Purpose = "1.3.6.1.5.5.7.3.2"
)

// settingsOf reports what the owner of the store has said about a certificate, if anything.
func (p Purpose) settingsOf(c *Certificate) (trusted, rejected bool) {
	covers := func(id string) bool { return id == string(p) || id == oidAnyPurpose }
	rejected = slices.ContainsFunc(c.rejectedFor, covers) || c.trustedFor != nil && !slices.ContainsFunc(c.trustedFor, covers)
	return c.trustedFor != nil && !rejected, rejected
}

// isServedBy reports whether a certificate may be used for the purpose, by the peer itself or as an authority.
func (p Purpose) isServedBy(c *Certificate, isPeer bool) bool {
	if trusted, _ := p.settingsOf(c); trusted {
		return true
	}
	names, usage, netscape := []string{string(p)}, uint16(usageSign|usageAgreeKeys), uint16(netscapeClient)
	if p == Server {
		names, usage, netscape = append(names, oidNetscapeStepUp, oidMicrosoftStepUp), usage|usageEncipherKeys, netscapeServer
	}
	// The purpose "any" does not count: RFC 5280 lets an application ask for its own.
	if c.has(oidExtendedKeyUsage) && !slices.ContainsFunc(names, func(id string) bool { return slices.Contains(c.purposes, id) }) {
		return false
	}
	if isPeer {
		return c.allows(usage) && (!c.has(oidNetscapeType) || c.netscape&netscape != 0)
	}
	onlyByNetscape := !c.isCA && !c.has(oidKeyUsage) && c.Version > 1
	return !onlyByNetscape || c.netscape&netscapeTLSCA != 0
}
