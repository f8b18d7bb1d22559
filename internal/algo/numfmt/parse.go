package numfmt

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/subpy/subpy/internal/algo/arith"
	"github.com/subpy/subpy/internal/algo/libm"
	"github.com/subpy/subpy/internal/algo/ucd"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// ErrSyntax reports text that is not a number. The caller words the message, which quotes a Python object.
var ErrSyntax = errors.New("invalid number")

// ToASCII prepares a str for the parsers, which know only ASCII: it replaces the digits and spaces of other scripts.
func ToASCII(s string) string {
	if wtf8.IsASCII(s) {
		return s
	}
	var b []byte
	for _, r := range wtf8.Runes(s) {
		switch {
		case r < 0x80:
			b = append(b, byte(r))
		case ucd.IsSpace(r):
			b = append(b, ' ')
		case ucd.IsDecimal(r):
			b = append(b, '0'+byte(ucd.Decimal(r)))
		default:
			return "?"
		}
	}
	return string(b)
}

func isSpace(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }

func trimSpace(s string) string {
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	for s != "" && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

func hasSign(s string) bool { return s != "" && (s[0] == '+' || s[0] == '-') }

func cutSign(s string) (rest string, negative bool) {
	if hasSign(s) {
		return s[1:], s[0] == '-'
	}
	return s, false
}

// hasLetter reports whether s starts with the lower-case letter c in either case.
func hasLetter(s string, c byte) bool { return s != "" && s[0]|lowerBit == c }

// digitValue returns the value of c as a digit, or 36 if it is none.
func digitValue(c byte) int {
	switch {
	case c-'0' <= 9:
		return int(c - '0')
	case c|lowerBit-'a' < 26:
		return int(c|lowerBit-'a') + 10
	}
	return 36
}

// dropUnderscores removes the underscores of s, each of which must stand between two digits.
func dropUnderscores(s string, base int) (string, bool) {
	if strings.IndexByte(s, '_') < 0 {
		return s, true
	}
	for i := range len(s) {
		if s[i] == '_' && (i == 0 || i == len(s)-1 || digitValue(s[i-1]) >= base || digitValue(s[i+1]) >= base) {
			return "", false
		}
	}
	return strings.ReplaceAll(s, "_", ""), true
}

// ParseInt is int(s, base), for a base of 0 or from 2 to 36. large is nil if the result fits in small.
func ParseInt(s string, base int, opts IntOptions) (small int64, large *big.Int, err error) {
	s, negative := cutSign(trimSpace(s))
	s, base, ok := cutBasePrefix(s, base)
	if ok {
		s, ok = dropUnderscores(s, base)
	}
	if !ok || s == "" {
		return 0, nil, ErrSyntax
	}
	for i := range len(s) {
		digit := digitValue(s[i])
		if digit >= base {
			return 0, nil, ErrSyntax
		}
		ok = ok && small < math.MaxInt64/36
		small = small*int64(base) + int64(digit)
	}
	if opts.MaxDigits > 0 && len(s) > opts.MaxDigits && base&(base-1) != 0 {
		return 0, nil, valueError("Exceeds the limit (%d digits) for integer string conversion: value has %d digits; %s",
			opts.MaxDigits, len(s), digitLimitAdvice)
	}
	if !ok {
		return parseLongInt(s, base, negative, opts.Poll)
	}
	if negative {
		small = -small
	}
	return small, nil, nil
}

func parseLongInt(digits string, base int, negative bool, poll arith.Poll) (int64, *big.Int, error) {
	z, err := arith.FromDigits(digits, base, poll)
	if err != nil {
		return 0, nil, err
	}
	if negative {
		z.Neg(z)
	}
	if z.IsInt64() {
		return z.Int64(), nil, nil
	}
	return 0, z, nil
}

// cutBasePrefix removes a prefix such as 0x if it suits base, and settles a base of 0.
func cutBasePrefix(s string, base int) (digits string, settled int, ok bool) {
	if len(s) > 1 && s[0] == '0' {
		if named := verbBase(s[1]); named != 10 && (base == named || base == 0) {
			return strings.TrimPrefix(s[2:], "_"), named, true
		}
		if base == 0 { // C's octal notation is refused
			return s, 10, strings.Trim(s, "0_") == ""
		}
	}
	if base == 0 {
		base = 10
	}
	return s, base, true
}

// verbBase returns the base that a letter names in a prefix or a format.
func verbBase(c byte) int {
	switch c {
	case 'b', 'B':
		return 2
	case 'o', 'O':
		return 8
	case 'x', 'X':
		return 16
	}
	return 10
}

// ParseFloat is float(s). It reports false if s is not a number.
func ParseFloat(s string) (float64, bool) {
	s, ok := dropUnderscores(trimSpace(s), 10)
	if !ok {
		return 0, false
	}
	f, rest, ok := scanFloat(s)
	return f, ok && rest == ""
}

// scanFloat reads the float that s starts with. If there is none, rest is s.
func scanFloat(s string) (f float64, rest string, ok bool) {
	unsigned, negative := cutSign(s)
	if f, rest, ok = scanDecimal(unsigned); !ok {
		if f, rest, ok = scanNonFinite(unsigned); !ok {
			return 0, s, false
		}
	}
	if negative {
		f = -f
	}
	return f, rest, true
}

func scanNonFinite(s string) (f float64, rest string, ok bool) {
	starts := func(word string) bool { return len(s) >= len(word) && strings.EqualFold(s[:len(word)], word) }
	switch {
	case starts("infinity"):
		return math.Inf(1), s[len("infinity"):], true
	case starts("inf"):
		return math.Inf(1), s[len("inf"):], true
	case starts("nan"):
		return libm.NaN(), s[len("nan"):], true
	}
	return 0, s, false
}

func scanDecimal(s string) (f float64, rest string, ok bool) {
	whole, fraction, rest := scanMantissa(s, 10)
	if whole == "" && fraction == "" {
		return 0, s, false
	}
	exp, rest := scanExponent(rest, 'e')
	text := s[:len(s)-len(rest)]
	if len(text) > maxSignificantDigits { // strconv misplaces the point in very long numbers
		digits, point := significantDigits(whole, fraction, maxSignificantDigits)
		text = "0." + digits + "e" + strconv.Itoa(point+exp)
	}
	f, _ = strconv.ParseFloat(text, 64) // out of range gives an infinity, as in Python
	return f, rest, true
}

// scanMantissa reads digits with an optional point among them.
func scanMantissa(s string, base int) (whole, fraction, rest string) {
	cutDigits := func(s string) (string, string) {
		n := 0
		for n < len(s) && digitValue(s[n]) < base {
			n++
		}
		return s[:n], s[n:]
	}
	if whole, rest = cutDigits(s); rest != "" && rest[0] == '.' {
		fraction, rest = cutDigits(rest[1:])
	}
	return whole, fraction, rest
}

// scanExponent reads an optional exponent that starts with the letter mark. A huge one saturates.
func scanExponent(s string, mark byte) (exp int, rest string) {
	if !hasLetter(s, mark) {
		return 0, s
	}
	unsigned, negative := cutSign(s[1:])
	n := countDigits(unsigned)
	if n == 0 {
		return 0, s
	}
	for i := range n {
		exp = min(exp*10+int(unsigned[i]-'0'), math.MaxInt/16)
	}
	if negative {
		exp = -exp
	}
	return exp, unsigned[n:]
}

// significantDigits rewrites whole.fraction as 0.digits shifted left by point places.
// Digits beyond the limit shrink to a single one, which keeps the number from being taken for a tie.
func significantDigits(whole, fraction string, limit int) (digits string, point int) {
	digits = strings.TrimLeft(whole+fraction, "0")
	point = len(digits) - len(fraction)
	if digits = strings.TrimRight(digits, "0"); len(digits) > limit {
		digits = digits[:limit] + "1"
	}
	return digits, point
}

// ErrUnderscore is the ErrSyntax of ParseComplex for a misplaced underscore, which Python words differently.
var ErrUnderscore = errors.New("misplaced underscore")

// ParseComplex is complex(s).
func ParseComplex(s string) (complex128, error) {
	s, ok := dropUnderscores(trimSpace(s), 10)
	if !ok {
		return 0, ErrUnderscore
	}
	if len(s) >= 2 && s[0] == '(' && s[len(s)-1] == ')' {
		s = trimSpace(s[1 : len(s)-1])
	}
	re, rest, ok := scanFloat(s)
	switch {
	case ok && rest == "":
		return complex(re, 0), nil
	case !ok || !hasSign(rest):
		re, rest = 0, s
	}
	im, rest, ok := scanFloat(rest)
	if !ok { // a bare j has a coefficient of one
		var negative bool
		im = 1
		if rest, negative = cutSign(rest); negative {
			im = -1
		}
	}
	if len(rest) != 1 || !hasLetter(rest, 'j') {
		return 0, ErrSyntax
	}
	return complex(re, im), nil
}
