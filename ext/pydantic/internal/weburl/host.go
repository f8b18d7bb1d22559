package weburl

import (
	"errors"
	"fmt"
	"math"
	"net/netip"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"github.com/subpy/subpy/internal/algo/wtf8"
)

const (
	punycodePrefix = "xn--"
	otherDots      = "。．｡" // which also end a label
	// Punycode takes quadratic time, so an international name has bounds, far above those of the DNS.
	maxLabelLength = 1000 // in code points
	maxDomainSize  = 1 << 16
)

// domains has the settings of the standard's "domain to ASCII".
var domains = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false))

func parseHost(text string, isSpecial bool) (string, error) {
	switch {
	case strings.HasPrefix(text, "["):
		return parseIPv6(text)
	case !isSpecial && strings.ContainsAny(text, forbiddenInHost):
		return "", errHostCharacter
	case !isSpecial:
		return encode(text, controlSet), nil
	}
	domain, ok := domainToASCII(decode(text))
	switch {
	case !ok || forbiddenInDomain.index(domain) >= 0:
		return "", errDomain
	case domain == "":
		return "", ErrEmptyHost
	case endsInNumber(domain):
		return parseIPv4(domain)
	}
	return domain, nil
}

func domainToASCII(domain string) (_ string, ok bool) {
	if wtf8.IsASCII(domain) {
		if domain = strings.ToLower(domain); !strings.Contains(domain, punycodePrefix) {
			return domain, true
		}
	}
	if len(domain) > maxDomainSize {
		return "", false
	}
	for label := range strings.SplitSeq(strings.ToLower(domain), ".") {
		if strings.HasPrefix(label, punycodePrefix) && !wtf8.IsASCII(label) && !strings.ContainsAny(label, otherDots) {
			return "", false
		}
	}
	mapped, err := domains.ToUnicode(domain)
	if err != nil || !utf8.ValidString(domain) || forbiddenInDomain.index(strings.Map(dropNonASCII, mapped)) >= 0 {
		return "", false
	}
	for label := range strings.SplitSeq(mapped, ".") {
		if !wtf8.IsASCII(label) && utf8.RuneCountInString(label) > maxLabelLength {
			return "", false
		}
	}
	domain, err = domains.ToASCII(domain)
	return domain, err == nil
}

func dropNonASCII(r rune) rune {
	if r >= utf8.RuneSelf {
		return -1
	}
	return r
}

func isDigits(text string) bool { return strings.TrimLeft(text, "0123456789") == "" }

func endsInNumber(domain string) bool {
	domain = strings.TrimSuffix(domain, ".")
	last := domain[strings.LastIndexByte(domain, '.')+1:]
	if last == "" || last[0]-'0' > 9 {
		return false
	}
	_, isNumber := ipv4Number(last)
	return isNumber || isDigits(last)
}

// ipv4Number reads a decimal, octal or hexadecimal part. One that is too large saturates.
func ipv4Number(text string) (n uint64, ok bool) {
	base, digits := 10, "0123456789"
	if rest, isHex := strings.CutPrefix(text, "0x"); isHex {
		text, base, digits = "0"+rest, 16, "0123456789abcdef"
	} else if strings.HasPrefix(text, "0") {
		base, digits = 8, "01234567"
	}
	n, err := strconv.ParseUint(text, base, 64)
	return n, err == nil || errors.Is(err, strconv.ErrRange) && strings.TrimLeft(text, digits) == ""
}

func parseIPv4(text string) (string, error) {
	parts := strings.SplitN(strings.TrimSuffix(text, "."), ".", 4)
	var address uint64
	for i, part := range parts {
		limit, shift := uint64(math.MaxUint8), 24-8*i
		if i == len(parts)-1 { // it fills all the bytes that are left
			limit, shift = math.MaxUint32>>(8*i), 0
		}
		n, ok := ipv4Number(part)
		if !ok || n > limit {
			return "", errIPv4
		}
		address |= n << shift
	}
	return netip.AddrFrom4([4]byte{byte(address >> 24), byte(address >> 16), byte(address >> 8), byte(address)}).String(), nil
}

func parseIPv6(text string) (string, error) {
	text, isClosed := strings.CutSuffix(text[1:], "]")
	address, err := netip.ParseAddr(text)
	if !isClosed || err != nil || !address.Is6() || address.Zone() != "" {
		return "", errIPv6
	}
	if b := address.As16(); address.Is4In6() { // which netip would write with dots
		return fmt.Sprintf("[::ffff:%x:%x]", int(b[12])<<8|int(b[13]), int(b[14])<<8|int(b[15])), nil
	}
	return "[" + address.String() + "]", nil
}
