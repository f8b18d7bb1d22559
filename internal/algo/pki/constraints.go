package pki

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/crypto/cryptobyte/asn1"

	"github.com/subpy/subpy/internal/algo/pace"
)

const (
	oidUTF8Mailbox = "1.3.6.1.5.5.7.8.9"

	maxComparisons = 1 << 20 // of one certificate's names with one authority's constraints
)

// nameConstraints limit the names that an authority may certify, as in RFC 5280 section 4.2.1.10.
type nameConstraints struct{ permitted, excluded []subtree }

type subtree struct {
	GeneralName
	hasBounds bool // which the RFC forbids
}

func (r *reader) nameConstraints() (n nameConstraints) {
	r = r.sequence()
	n.permitted = all(r.inside(r.optional(constructed(0))), (*reader).subtree)
	n.excluded = all(r.inside(r.optional(constructed(1))), (*reader).subtree)
	r.end()
	return n
}

func (r *reader) subtree() subtree {
	r = r.sequence()
	s := subtree{GeneralName: r.generalName()}
	hasMinimum := r.has(primitive(0)) && r.integer(primitive(0)) != "\x00"
	s.hasBounds = r.optional(primitive(1)).raw != nil || hasMinimum
	r.end()
	return s
}

// checkConstraints holds each certificate to the constraints of all that are above it.
func (v *Verifier) checkConstraints(chain []*Certificate) error {
	meter := &pace.Meter{Poller: v.Poller}
	for i, c := range slices.Backward(chain) {
		if i > 0 && c.isSelfIssued() {
			continue // an authority's new key
		}
		for _, authority := range slices.Backward(chain[i+1:]) {
			if !authority.has(oidNameConstraints) {
				continue
			}
			if !meter.Spend(c.Size) {
				return meter.Err
			}
			names, err := v.constrainedNames(c, i == 0)
			if err == nil {
				err = authority.constraints.check(names, meter)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// constrainedNames returns every name that a certificate could be taken to stand for.
func (v *Verifier) constrainedNames(c *Certificate, isPeer bool) (names []GeneralName, err error) {
	if !c.Subject.isEmpty() {
		names = append(names, directoryName(c.Subject))
	}
	for _, email := range c.Subject.attributes(oidEmailAddress) {
		if email.tag != asn1.IA5String {
			return nil, badNameSyntax
		}
		names = append(names, GeneralName{Kind: Email, Value: email.Value})
	}
	names = append(names, c.AltNames...)
	if !isPeer {
		return names, nil
	}
	for _, name := range v.commonNames(c) {
		if name = strings.TrimRight(name, "\x00"); strings.Contains(name, "\x00") {
			return nil, badNameSyntax
		}
		if isDomain(strings.ReplaceAll(name, "_", "x")) {
			names = append(names, GeneralName{Kind: DNS, Value: name})
		}
	}
	// OpenSSL leaves this out, so that a wildcard or an odd common name reaches hosts that its authority may not name.
	if v.Host != "" && parseAddress(v.Host) == nil {
		names = append(names, GeneralName{Kind: DNS, Value: v.Host})
	}
	return names, nil
}

func (n nameConstraints) check(names []GeneralName, meter *pace.Meter) error {
	if len(names)*(len(n.permitted)+len(n.excluded)) > maxComparisons {
		return unspecified
	}
	for _, name := range names {
		applies, isPermitted, err := search(n.permitted, name, meter)
		if err != nil {
			return err
		}
		if applies && !isPermitted {
			return notPermitted
		}
		_, isExcluded, err := search(n.excluded, name, meter)
		if err != nil {
			return err
		}
		if isExcluded {
			return excluded
		}
	}
	return nil
}

// search reports whether any of the subtrees is of the name's kind, and whether one holds the name.
func search(subtrees []subtree, name GeneralName, meter *pace.Meter) (applies, found bool, err error) {
	isInternational := name.Form == oidUTF8Mailbox
	if isInternational {
		name.Kind, name.Form = Email, ""
	}
	for _, s := range subtrees {
		switch {
		case !meter.Spend(elementSize + len(name.Value) + len(s.Value)):
			err = meter.Err
		case s.Kind != name.Kind || s.Form != name.Form:
		case s.hasBounds:
			err = subtreeBounds
		case isInternational && strings.Contains(lower(s.Value), "xn--"):
			err = badNameSyntax // the two would have to be put in one encoding
		case !found:
			applies = true
			found, err = s.holds(name.Value)
		}
		if err != nil {
			return false, false, err
		}
	}
	return applies, found, nil
}

func (s subtree) holds(name string) (bool, error) {
	switch s.Kind {
	case Directory:
		return strings.HasPrefix(name, s.Value), nil
	case DNS:
		return s.Value == "" || hostIsIn(name, s.Value) || s.Value[0] != '.' && strings.HasSuffix(lower(name), "."+lower(s.Value)), nil
	case Email:
		return mailboxIsIn(name, s.Value)
	case URI:
		u, err := url.Parse(name)
		if err != nil || u.Scheme == "" || u.Hostname() == "" {
			return false, badNameSyntax
		}
		return hostIsIn(u.Hostname(), s.Value), nil
	case IPAddress:
		return addressIsIn(name, s.Value)
	}
	return false, unknownConstraint
}

// hostIsIn reports whether a host is the base or, if that starts with a dot, is under it.
func hostIsIn(host, base string) bool {
	host, base = lower(host), lower(base)
	return host == base || strings.HasPrefix(base, ".") && strings.HasSuffix(host, base)
}

func mailboxIsIn(mailbox, base string) (bool, error) {
	at, baseAt := strings.LastIndexByte(mailbox, '@'), strings.LastIndexByte(base, '@')
	if at < 0 || strings.Contains(mailbox, "\x00") {
		return false, badNameSyntax
	}
	if baseAt < 0 {
		return hostIsIn(mailbox[at+1:], base), nil
	}
	return (baseAt == 0 || mailbox[:at] == base[:baseAt]) && lower(mailbox[at:]) == lower(base[baseAt:]), nil
}

// addressIsIn reports whether an IP address is in a network, which is an address and then a mask.
func addressIsIn(address, network string) (bool, error) {
	n := len(address)
	if n != 4 && n != 16 || len(network) != 2*4 && len(network) != 2*16 {
		return false, badNameSyntax
	}
	if len(network) != 2*n {
		return false, nil
	}
	for i := range n {
		if (address[i]^network[i])&network[n+i] != 0 {
			return false, nil
		}
	}
	return true, nil
}
