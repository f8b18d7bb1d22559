package pki

import (
	"cmp"
	"slices"
	"time"

	"golang.org/x/crypto/cryptobyte/asn1"

	"github.com/subpy/subpy/internal/algo/pace"
)

const (
	oidReason       = "2.5.29.21"
	oidDelta        = "2.5.29.27"
	oidIssuingPoint = "2.5.29.28"
	oidEntryIssuer  = "2.5.29.29"

	reasonRemoved = 8     // the entry takes back an earlier one
	allReasons    = 0x1fe // as the bits of ReasonFlags
)

// A List is a parsed certificate revocation list, which is never changed.
type List struct {
	Raw  []byte
	Size int // roughly, in bytes of memory

	issuer         Name
	authority      authorityID
	signature      signature
	issued, expiry time.Time // zero if unreadable
	expires        bool
	revoked        map[string]struct{} // the serial numbers of the issuer's own certificates

	hasUnknownCritical bool
	isFragment         bool          // it is a delta, is indirect, covers only some reasons, or contradicts itself
	point              []GeneralName // nil unless it is only for certificates that name this distribution point
	onlyUsers, onlyCAs bool
	onlyAttributes     bool
}

// ParseList parses a list of version 1 or 2, and keeps a reference to der.
func ParseList(der []byte, poller pace.Poller) (*List, error) {
	r := newReader(der)
	r.meter.Poller = poller
	whole := r.take(asn1.SEQUENCE)
	l := &List{Raw: whole.raw, revoked: map[string]struct{}{}}
	body := l.signature.read(r.inside(whole))
	body.optional(asn1.INTEGER) // the version
	l.signature.declared = body.algorithm()
	l.issuer, l.issued = body.name(), body.time()
	if l.expires = body.hasTime(); l.expires {
		l.expiry = body.time()
	}
	l.readEntries(body.inside(body.optional(asn1.SEQUENCE)))
	if body.more() {
		l.readExtensions(body.enter(constructed(0)).sequence())
	}
	if body.end(); r.failed {
		return nil, cmp.Or(r.meter.Err, ErrMalformed)
	}
	l.Size = len(der) + elementSize*r.elements/2
	return l, nil
}

func (l *List) readEntries(r *reader) {
	isOwn := true // an entry that names another issuer does so for those that follow too
	for r.more() {
		entry, isRemoved := r.sequence(), false
		serial := entry.integer(asn1.INTEGER)
		entry.time()
		for extensions := entry.inside(entry.optional(asn1.SEQUENCE)); extensions.more(); {
			e := extensions.extension()
			switch value := r.inside(e.value); e.id {
			case oidEntryIssuer:
				isOwn = slices.Contains(valuesOf(Directory, all(value.sequence(), (*reader).generalName)), l.issuer.canonical)
				continue
			case oidReason:
				isRemoved = value.count(asn1.ENUM) == reasonRemoved
			}
			l.hasUnknownCritical = l.hasUnknownCritical || e.critical
		}
		if entry.end(); isOwn && !isRemoved {
			l.revoked[serial] = struct{}{}
		}
	}
}

func (l *List) readExtensions(r *reader) {
	seen := map[string]bool{}
	for r.more() {
		e := r.extension()
		switch value := r.inside(e.value); e.id {
		case oidAuthorityKeyID:
			l.authority = value.authorityID()
		case oidDelta:
			l.isFragment = true
		case oidIssuingPoint:
			l.readIssuingPoint(value.sequence())
		default:
			l.hasUnknownCritical = l.hasUnknownCritical || e.critical
			continue
		}
		r.require(!seen[e.id])
		seen[e.id] = true
	}
}

func (l *List) readIssuingPoint(r *reader) {
	l.point = r.pointNames(r.optional(constructed(0)), l.issuer)
	l.onlyUsers, l.onlyCAs = r.flag(primitive(1)), r.flag(primitive(2))
	someReasons, indirect := r.optional(primitive(3)).raw != nil, r.flag(primitive(4))
	l.onlyAttributes = r.flag(primitive(5))
	r.end()
	contradicts := l.onlyUsers && l.onlyCAs || l.onlyAttributes && (l.onlyUsers || l.onlyCAs)
	l.isFragment = l.isFragment || someReasons || indirect || contradicts
}

// A distributionPoint is a certificate's word on which lists cover it.
type distributionPoint struct {
	names   []GeneralName // nil for any
	reasons uint16
	issuers []GeneralName // nil for the certificate's own
}

func (r *reader) distributionPoint(issuer Name) distributionPoint {
	r = r.sequence()
	name, point := r.optional(constructed(0)), distributionPoint{reasons: allReasons}
	if r.has(primitive(1)) {
		point.reasons &= r.bits(primitive(1))
	}
	point.issuers = r.generalNames(constructed(2))
	r.end()
	r.require(name.raw != nil || len(point.issuers) > 0)
	point.names = r.pointNames(name, issuer)
	return point
}

// pointNames parses the name of a distribution point, which is given in full or relative to an issuer.
func (r *reader) pointNames(e element, issuer Name) []GeneralName {
	if r = r.inside(e); e.raw == nil || r.has(constructed(0)) {
		return r.generalNames(constructed(0))
	}
	const longest = 1 << 10 // each point copies the issuer's name
	_, last := r.enter(constructed(1)).namePart()
	if r.require(len(issuer.canonical) <= longest); r.failed {
		return nil
	}
	return []GeneralName{{Kind: Directory, Value: issuer.canonical + string(last)}}
}

// coverage reports whether c is in the list's scope, and for which reasons of revocation.
func (l *List) coverage(c *Certificate) (reasons uint16, inScope bool) {
	if l.onlyAttributes || l.onlyUsers && c.isCA || l.onlyCAs && !c.isCA {
		return 0, false
	}
	own := map[GeneralName]bool{}
	for _, name := range l.point {
		own[name.key()] = true
	}
	for _, point := range c.points {
		isIssuer := point.issuers == nil || slices.Contains(valuesOf(Directory, point.issuers), l.issuer.canonical)
		if isIssuer && (l.point == nil || point.names == nil || slices.ContainsFunc(point.names, func(n GeneralName) bool { return own[n.key()] })) {
			return point.reasons, true
		}
	}
	if l.point != nil {
		return 0, false
	}
	return allReasons, true
}

func (l *List) checkTime(now time.Time) error {
	switch {
	case l.issued.IsZero():
		return badLastUpdate
	case now.Before(l.issued):
		return listNotYetValid
	case l.expires && l.expiry.IsZero():
		return badNextUpdate
	case l.expires && now.After(l.expiry):
		return listExpired
	}
	return nil
}
