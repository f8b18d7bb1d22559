package decnum

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Format is a parsed specification in Python's format language.
type Format struct {
	// Point, Separator and Groups are as in C's localeconv. The caller sets them if Localized.
	Point, Separator string
	Groups           []byte
	Localized        bool

	fill, align, sign, fractionSeparator string
	verb                                 byte
	width, precision                     int64 // the precision is -1 if absent
	unsignedZero, alternate, zeroPad     bool
}

// A specReader takes a specification apart from its front.
type specReader string

// oneOf takes the next character if it is among some choices.
func (r *specReader) oneOf(choices string) (taken string) {
	if rest := string(*r); rest != "" && strings.IndexByte(choices, rest[0]) >= 0 {
		taken, *r = rest[:1], specReader(rest[1:])
	}
	return taken
}

// count takes a number, which is -1 if there is none, and above MaxPrec if it is too large.
func (r *specReader) count() int64 {
	digits, rest := cutDigits(string(*r))
	if *r = specReader(rest); digits == "" {
		return -1
	}
	n, _ := strconv.ParseInt(digits, 10, 64) // which saturates
	return n
}

// ParseFormat parses a specification. Capitals decides the case of an exponent where that does not.
func ParseFormat(spec string, capitals bool) (f Format, ok bool) {
	// The fill is one character of any kind, which may be a lone surrogate.
	size := 1
	for size < len(spec) && !utf8.RuneStart(spec[size]) {
		size++
	}
	if size < len(spec) && strings.IndexByte("<>=^", spec[size]) >= 0 {
		f.fill, spec = spec[:size], spec[size:]
	}
	r := specReader(spec)
	f.align, f.sign = r.oneOf("<>=^"), strings.TrimPrefix(r.oneOf("-+ "), "-")
	f.unsignedZero, f.alternate, f.zeroPad = r.oneOf("z") != "", r.oneOf("#") != "", r.oneOf("0") != ""
	f.width, f.Separator, f.precision = max(r.count(), 0), r.oneOf(",_"), -1
	if r.oneOf(".") != "" {
		if f.precision, f.fractionSeparator = r.count(), r.oneOf(",_"); f.precision < 0 && f.fractionSeparator == "" {
			return f, false
		}
	}
	f.Point, f.Groups = ".", []byte{3}
	switch verb := r.oneOf("eEfFgGnN%"); {
	case verb == "n" || verb == "N":
		f.verb, f.Localized = verb[0]-'N'+'G', true
	case verb != "":
		f.verb = verb[0]
	case capitals:
		f.verb = 'G'
	default:
		f.verb = 'g'
	}
	return f, r == "" && f.width <= MaxPrec && f.precision <= MaxPrec &&
		(!f.zeroPad || f.align == "") && (!f.Localized || f.Separator == "")
}

// Format writes x, rounding it in the context's mode.
func (c *Calc) Format(x Number, f *Format) string {
	var whole, rest string
	if x.kind == Finite {
		x = c.roundForFormat(x, f)
		x.neg = x.neg && (!f.unsignedZero || !x.IsZero())
		whole, rest = c.formatFinite(x, f)
	} else {
		rest = string(c.Append(nil, x.WithSign(false), Notation{}))
	}
	if f.verb == '%' {
		rest += "%"
	}
	sign := f.sign
	if x.neg {
		sign = "-"
	}
	room := f.width - int64(len(sign)+utf8.RuneCountInString(rest))
	if f.zeroPad && x.kind == Finite {
		return sign + c.group(whole, f, room) + rest
	}
	whole = c.group(whole, f, 0)
	room = max(room-int64(utf8.RuneCountInString(whole)), 0)
	c.reserveText(room, max(len(f.fill), 1))
	fill := func(count int64) string { return strings.Repeat(cmp.Or(f.fill, " "), int(count)) }
	switch f.align {
	case "<":
		return sign + whole + rest + fill(room)
	case "=":
		return sign + fill(room) + whole + rest
	case "^":
		return fill(room/2) + sign + whole + rest + fill(room-room/2)
	}
	return fill(room) + sign + whole + rest
}

func (c *Calc) roundForFormat(x Number, f *Format) Number {
	if f.verb == '%' {
		x.exp += 2
	}
	length := max(f.precision, 1)
	switch f.verb {
	case 'f', 'F', '%':
		if f.precision >= 0 {
			x, _ = c.rescale(x, -f.precision, c.Rounding)
		} else if x.IsZero() {
			x.exp = min(x.exp, 0)
		}
		return x
	case 'e', 'E':
		length = f.precision + 1
	default:
		length = min(length, c.digits(x.coef))
	}
	if f.precision >= 0 && !x.IsZero() {
		for range 2 { // the second pass drops the digit that a carry adds
			x, _ = c.rescale(x, c.Adjusted(x)+1-length, c.Rounding)
		}
	}
	return x
}

// formatFinite returns the digits before the decimal point, and all that follows them.
func (c *Calc) formatFinite(x Number, f *Format) (whole, rest string) {
	var digitRoom, pointedRoom, restRoom [32]byte
	digits := c.appendNatural(digitRoom[:0], x.coef)
	plain := x.exp + int64(len(digits))
	point, scientific := plain, f.verb == 'e' || f.verb == 'E'
	if scientific && x.IsZero() && f.precision >= 0 {
		point = 1 - f.precision
	} else if scientific || (f.verb == 'g' || f.verb == 'G') && !isPlain(x.exp, plain) {
		point = 1
	}
	whole, fraction, _ := strings.Cut(string(c.appendPointed(pointedRoom[:0], digits, point)), ".")
	b := restRoom[:0]
	if fraction != "" || f.alternate {
		b = append(b, f.Point...)
	}
	for len(fraction) > 3 && f.fractionSeparator != "" {
		b, fraction = append(append(b, fraction[:3]...), f.fractionSeparator...), fraction[3:]
	}
	if b = append(b, fraction...); scientific || point != plain {
		b = appendExponent(b, plain-point, f.verb < 'a')
	}
	return whole, string(b)
}

// group puts separators among digits, after adding the leading zeros that fill a width.
func (c *Calc) group(digits string, f *Format, width int64) string {
	const noMoreGroups = 127
	if f.Separator == "" && width <= int64(len(digits)) {
		return digits
	}
	c.reserveText(max(width, int64(len(digits))), 1+len(f.Separator))
	separator := []byte(f.Separator)
	slices.Reverse(separator)
	var reversed []byte
	size, filled, groups := 0, 0, f.Groups
	for i := len(digits) - 1; i >= 0 || width > 0; i-- {
		if filled == size && size > 0 && size < noMoreGroups {
			reversed, filled = append(reversed, separator...), 0
			width -= int64(utf8.RuneCountInString(f.Separator))
		}
		if filled == 0 && len(groups) > 0 && groups[0] != 0 {
			size, groups = int(groups[0]), groups[1:]
		}
		digit := byte('0')
		if i >= 0 {
			digit = digits[i]
		}
		if reversed = append(reversed, digit); len(reversed)%briefBits == 0 {
			check(c.Guard.Poll())
		}
		filled++
		width--
	}
	slices.Reverse(reversed)
	return string(reversed)
}
