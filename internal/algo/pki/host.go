package pki

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

func (v *Verifier) checkHost(chain []*Certificate) error {
	c := chain[0]
	if v.Host == "" {
		return nil
	}
	if address := parseAddress(v.Host); address != nil {
		if !slices.Contains(valuesOf(IPAddress, c.AltNames), string(address)) {
			return AddressMismatch
		}
		return nil
	}
	host := lower(v.Host)
	for _, pattern := range append(valuesOf(DNS, c.AltNames), v.commonNames(c)...) {
		if pattern = lower(pattern); pattern == host || !v.NoWildcards && wildcardCovers(pattern, host) {
			return nil
		}
	}
	return HostMismatch
}

// commonNames returns those that count as host names, which they do only where there is no other.
func (v *Verifier) commonNames(c *Certificate) (names []string) {
	if v.NoCommonName || valuesOf(DNS, c.AltNames) != nil {
		return nil
	}
	for _, a := range c.Subject.attributes(oidCommonName) {
		names = append(names, a.Value)
	}
	return names
}

// parseAddress returns the bytes of an IP address, or nil for a name. Leading zeros do not make it a name.
func parseAddress(host string) []byte {
	if address, err := netip.ParseAddr(host); err == nil && address.Zone() == "" {
		return address.AsSlice()
	}
	var address []byte
	for part := range strings.SplitSeq(host, ".") {
		n, err := strconv.ParseUint(part, 10, 8)
		if err != nil {
			return nil
		}
		address = append(address, byte(n))
	}
	if len(address) != 4 {
		return nil
	}
	return address
}

// wildcardCovers allows a wildcard only as the whole first label before a domain, and only for letters, digits and hyphens.
func wildcardCovers(pattern, host string) bool {
	domain, isWild := strings.CutPrefix(pattern, "*.")
	label, rest, _ := strings.Cut(host, ".")
	return isWild && rest == domain && isDomain(domain) && isPlain(label)
}

// isDomain reports whether a name has two labels or more, each of the form that RFC 1123 allows.
func isDomain(name string) bool {
	for label := range strings.SplitSeq(name, ".") {
		if !isPlain(label) || label[0] == '-' || label[len(label)-1] == '-' {
			return false
		}
	}
	return strings.Contains(name, ".")
}

func isPlain(label string) bool {
	return label != "" && strings.Trim(lower(label), "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}
