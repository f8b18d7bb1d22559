package numfmt

import "unicode/utf8"

// number is the text of a number, in the parts that padding and grouping treat differently.
type number struct {
	negative bool
	prefix   string // such as "0x"
	whole    []byte // empty for inf and nan
	point    bool
	fraction []byte
	suffix   []byte // the exponent, the percent sign, "inf" or "nan"
}

// splitFloat divides the text of an unsigned float into its parts.
func splitFloat(text []byte) number {
	end := countDigits(text)
	n := number{whole: text[:end], suffix: text[end:]}
	if n.point = end < len(text) && text[end] == '.'; n.point {
		text = text[end+1:]
		end = countDigits(text)
		n.fraction, n.suffix = text[:end], text[end:]
	}
	return n
}

func (n *number) isZero() bool {
	for _, digits := range [...][]byte{n.whole, n.fraction} {
		for _, c := range digits {
			if c != '0' {
				return false
			}
		}
	}
	return len(n.whole) > 0
}

// appendNumber appends n with its sign, separators and padding.
func (s *Spec) appendNumber(b []byte, n *number) []byte {
	sign := s.signOf(n.negative)
	others := len(sign) + len(n.prefix) + groupedLength(len(n.fraction), s.FractionGrouping, 3) + len(n.suffix)
	if n.point {
		others++
	}
	group := 3
	if s.Type < utf8.RuneSelf && verbBase(byte(s.Type)) != 10 {
		group = 4
	}
	digits := len(n.whole)
	if s.Fill == '0' && s.Align == '=' && s.Grouping != 0 && digits > 0 {
		// Padding zeros are grouped too, and a separator never comes first.
		room := s.Width - others
		digits = max(digits, room-(room-1)/(group+1))
	}
	before, after := s.padding(others + groupedLength(digits, s.Grouping, group))
	if s.Align != '=' {
		b, before = appendRepeated(b, s.Fill, before), 0
	}
	b = appendRepeated(append(append(b, sign...), n.prefix...), s.Fill, before)
	b = appendGrouped(b, n.whole, digits, s.Grouping, group, (digits-1)%group+1)
	if n.point {
		b = appendGrouped(append(b, '.'), n.fraction, len(n.fraction), s.FractionGrouping, 3, 3)
	}
	return appendRepeated(append(b, n.suffix...), s.Fill, after)
}

func (s *Spec) signOf(negative bool) string {
	switch {
	case negative:
		return "-"
	case s.Sign == '+':
		return "+"
	case s.Sign == ' ':
		return " "
	}
	return ""
}

func groupedLength(digits int, separator byte, group int) int {
	if separator == 0 || digits == 0 {
		return digits
	}
	return digits + (digits-1)/group
}

// appendGrouped appends digits, with zeros in front up to count, in groups of which the first may be shorter.
func appendGrouped(b, digits []byte, count int, separator byte, group, first int) []byte {
	if separator == 0 {
		return append(b, digits...)
	}
	left := first
	for i := len(digits) - count; i < len(digits); i++ {
		if left == 0 {
			b, left = append(b, separator), group
		}
		left--
		if i < 0 {
			b = append(b, '0')
		} else {
			b = append(b, digits[i])
		}
	}
	return b
}
