package decnum

import (
	"strconv"
	"strings"
)

var specialNames = [...]string{Infinite: "Infinity", SignalingNaN: "sNaN", QuietNaN: "NaN"}

func cutSign(s string) (rest string, neg bool) {
	if s != "" && (s[0] == '+' || s[0] == '-') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

func cutDigits(s string) (digits, rest string) {
	i := 0
	for i < len(s) && s[i]-'0' <= 9 {
		i++
	}
	return s[:i], s[i:]
}

// Parse converts ASCII text. The result is yet to go through Convert or Exact.
func (c *Calc) Parse(s string) Number {
	s, neg := cutSign(s)
	whole, s := cutDigits(s)
	var fraction string
	if rest, ok := strings.CutPrefix(s, "."); ok {
		fraction, s = cutDigits(rest)
	} else if whole == "" {
		return c.parseSpecial(strings.ToLower(s), neg)
	}
	exp, ok := parseExponent(s)
	if !ok || whole == "" && fraction == "" {
		return c.fail(ConversionSyntax)
	}
	return Number{coef: c.parseNatural(whole, fraction), exp: exp - int64(len(fraction)), neg: neg}
}

func parseExponent(s string) (exp int64, ok bool) {
	if s == "" || s[0] != 'e' && s[0] != 'E' {
		return 0, s == ""
	}
	s, neg := cutSign(s[1:])
	digits, rest := cutDigits(s)
	exp, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || exp > farExponent {
		exp = farExponent
	}
	if neg {
		exp = -exp
	}
	return exp, digits != "" && rest == ""
}

func (c *Calc) parseSpecial(s string, neg bool) Number {
	if s == "inf" || s == "infinity" {
		return infinity(neg)
	}
	kind := QuietNaN
	if rest, ok := strings.CutPrefix(s, "s"); ok {
		s, kind = rest, SignalingNaN
	}
	s, ok := strings.CutPrefix(s, "nan")
	payload, rest := cutDigits(s)
	if !ok || rest != "" {
		return c.fail(ConversionSyntax)
	}
	return Number{coef: c.parseNatural(payload, ""), neg: neg, kind: kind}
}

// AppendDigits appends the coefficient of x, or its payload if it has one.
func (c *Calc) AppendDigits(b []byte, x Number) []byte {
	if x.IsNaN() && x.coef.isZero() {
		return b
	}
	return c.appendNatural(b, x.coef)
}

// Notation chooses among the ways to write a number.
type Notation struct {
	Engineering bool // the exponent is a multiple of three
	Capitals    bool // the exponent follows E, not e
}

// Append appends the text of x, from which Parse recovers x unless the notation is Engineering.
func (c *Calc) Append(b []byte, x Number, notation Notation) []byte {
	if x.neg {
		b = append(b, '-')
	}
	if x.kind == Infinite {
		return append(b, specialNames[x.kind]...)
	}
	if x.IsNaN() {
		return c.AppendDigits(append(b, specialNames[x.kind]...), x)
	}
	var buffer [wordDigits + 1]byte
	digits := c.appendNatural(buffer[:0], x.coef)
	plain := x.exp + int64(len(digits))
	point := int64(1)
	switch {
	case isPlain(x.exp, plain):
		point = plain
	case notation.Engineering && x.IsZero():
		point = (plain%3+4)%3 - 1
	case notation.Engineering:
		point = (plain%3+5)%3 + 1
	}
	b = c.appendPointed(b, digits, point)
	if point == plain {
		return b
	}
	return appendExponent(b, plain-point, notation.Capitals)
}

// isPlain reports whether a number is written with no exponent, given how many digits would precede its point.
func isPlain(exp, point int64) bool { return exp <= 0 && point > -6 }

// appendPointed appends digits with a decimal point after some of them, or after or before added zeros.
func (c *Calc) appendPointed(b, digits []byte, point int64) []byte {
	switch length := int64(len(digits)); {
	case point <= 0:
		return append(c.appendZeros(append(b, "0."...), -point), digits...)
	case point >= length:
		return c.appendZeros(append(b, digits...), point-length)
	}
	return append(append(append(b, digits[:point]...), '.'), digits[point:]...)
}

func (c *Calc) appendZeros(b []byte, count int64) []byte {
	c.reserveText(count, 1)
	return append(b, strings.Repeat("0", int(count))...)
}

// reserveText announces a text of count pieces of some size.
func (c *Calc) reserveText(count int64, size int) {
	c.reserve(int64(min(8*float64(count)*float64(size), 1<<62)))
}

func appendExponent(b []byte, exp int64, capital bool) []byte {
	letter := byte('e')
	if capital {
		letter = 'E'
	}
	if b = append(b, letter); exp >= 0 {
		b = append(b, '+')
	}
	return strconv.AppendInt(b, exp, 10)
}
