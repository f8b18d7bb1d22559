package numfmt

import (
	"fmt"
	"math"
	"slices"

	"github.com/subpy/subpy/internal/algo/ucd"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// Spec is a parsed format specification:
//
//	[[fill]align][sign]["z"]["#"]["0"][width][grouping]["." [precision][grouping]][type]
//
// Its Append methods allocate whatever the width and precision ask for: check MaxGrowth first.
type Spec struct {
	Fill             rune
	Type             rune // 0 if there is none and no default
	Align            byte // one of <>=^
	Sign             byte // '+', '-', ' ' or 0
	NoNegativeZero   bool
	Alternate        bool
	Grouping         byte // ',', '_' or 0
	FractionGrouping byte
	Width            int
	Precision        int // -1 if there is none

	typeName string
}

// ParseSpec parses the specification for a value whose type has the given name.
// defaultType is 's' for a string, 'd' for an integer and 0 for other numbers.
func ParseSpec(text, typeName string, defaultType rune) (Spec, error) {
	s := Spec{Fill: ' ', Align: '>', Type: defaultType, Precision: -1, typeName: typeName}
	if defaultType == 's' {
		s.Align = '<'
	}
	p := specScanner{rest: text}
	s.scanFlags(&p)
	s.Width = max(p.number(), 0)
	s.Grouping = p.grouping()
	if p.accept(".") != 0 {
		s.Precision = p.number()
		s.FractionGrouping = p.grouping()
		if s.Precision < 0 && s.FractionGrouping == 0 {
			p.fail("Format specifier missing precision")
		}
	}
	if p.err != nil {
		return s, p.err
	}
	if p.rest != "" {
		var size int
		if s.Type, size = wtf8.DecodeRune(p.rest); size != len(p.rest) {
			return s, valueError("Invalid format specifier '%s' for object of type '%s'", text, typeName)
		}
	}
	return s, s.checkGrouping()
}

func (s *Spec) scanFlags(p *specScanner) {
	const alignments = "<>=^"
	var align byte
	hasFill := false
	if p.rest != "" {
		fill, size := wtf8.DecodeRune(p.rest)
		after := specScanner{rest: p.rest[size:]}
		if align = after.accept(alignments); align != 0 {
			s.Fill, hasFill, p.rest = fill, true, after.rest
		} else {
			align = p.accept(alignments)
		}
	}
	s.Sign = p.accept("+- ")
	s.NoNegativeZero = p.accept("z") != 0
	s.Alternate = p.accept("#") != 0
	if !hasFill && p.accept("0") != 0 {
		s.Fill = '0'
		if s.Align == '>' {
			s.Align = '='
		}
	}
	if align != 0 {
		s.Align = align
	}
}

func (s *Spec) checkGrouping() error {
	refused := s.Grouping
	switch s.Type {
	case 0, 'd', 'e', 'E', 'f', 'F', 'g', 'G', '%':
		return nil
	case 'b', 'o', 'x', 'X':
		if refused == '_' {
			return nil
		}
	case 'n':
		if refused == 0 {
			refused = s.FractionGrouping
		}
	}
	if refused == 0 {
		return nil
	}
	return valueError("Cannot specify '%c' with '%s'.", refused, s.printableType())
}

func (s *Spec) printableType() string {
	if s.Type > ' ' && s.Type < 0x80 {
		return string(s.Type)
	}
	return fmt.Sprintf(`\x%x`, s.Type)
}

func (s *Spec) unknownType() error {
	return valueError("Unknown format code '%s' for object of type '%s'", s.printableType(), s.typeName)
}

// specScanner consumes a specification and remembers its first fault.
type specScanner struct {
	rest string
	err  error
}

func (p *specScanner) fail(msg string) {
	if p.err == nil {
		p.err = valueError("%s", msg)
	}
}

// accept consumes and returns the next byte if it is one of set, and returns 0 otherwise.
func (p *specScanner) accept(set string) byte {
	for i := 0; i < len(set) && p.rest != ""; i++ {
		if p.rest[0] == set[i] {
			p.rest = p.rest[1:]
			return set[i]
		}
	}
	return 0
}

// number consumes decimal digits of any script. It returns -1 if there are none.
func (p *specScanner) number() int {
	n := -1
	for p.rest != "" {
		r, size := wtf8.DecodeRune(p.rest)
		if !ucd.IsDecimal(r) {
			break
		}
		digit := ucd.Decimal(r)
		if n > (math.MaxInt-digit)/10 {
			p.fail("Too many decimal digits in format string")
			break
		}
		n, p.rest = max(n, 0)*10+digit, p.rest[size:]
	}
	return n
}

func (p *specScanner) grouping() byte {
	separator := p.accept(",_")
	if separator == ',' && p.accept("_") != 0 || separator == '_' && p.accept(",") != 0 {
		p.fail("Cannot specify both ',' and '_'.")
	}
	return separator
}

// MaxGrowth bounds the bytes that the width and the precision can add to a result.
func (s *Spec) MaxGrowth() int {
	growth := min(s.Width, math.MaxInt/8)
	if s.Fill >= 0x80 {
		growth *= 4
	}
	padsWithZeros := s.Alternate || s.Type|lowerBit == 'e' || s.Type|lowerBit == 'f' || s.Type == '%'
	if padsWithZeros && s.Precision > 0 && s.Precision <= math.MaxInt32 {
		growth += 3 * s.Precision // the two parts of a complex number, and their separators
	}
	return growth
}

// padding returns how many fill characters go before and after n characters.
func (s *Spec) padding(n int) (before, after int) {
	spare := max(s.Width-n, 0)
	switch s.Align {
	case '<':
		return 0, spare
	case '^':
		return spare / 2, spare - spare/2
	}
	return spare, 0
}

// appendRepeated appends n copies of r, or none if n is negative.
func appendRepeated(b []byte, r rune, n int) []byte {
	if n <= 0 {
		return b
	}
	start := len(b)
	b = wtf8.AppendRune(b, r)
	end := start + n*(len(b)-start)
	b = slices.Grow(b, end-len(b))
	for len(b) < end {
		b = append(b, b[start:min(len(b), start+end-len(b))]...)
	}
	return b
}

// AppendString appends text, which has length code points, as str.__format__ does.
func (s *Spec) AppendString(b []byte, text string, length int) ([]byte, error) {
	if s.Type != 's' {
		return nil, s.unknownType()
	}
	if refused := s.numericOption(); refused != "" {
		return nil, valueError("%s not allowed in string format specifier", refused)
	}
	if s.Precision >= 0 && s.Precision < length {
		text, length = text[:wtf8.Offset(text, s.Precision)], s.Precision
	}
	before, after := s.padding(length)
	return appendRepeated(append(appendRepeated(b, s.Fill, before), text...), s.Fill, after), nil
}

// numericOption names the first option that makes sense only for numbers, if there is one.
func (s *Spec) numericOption() string {
	switch {
	case s.Sign == ' ':
		return "Space"
	case s.Sign != 0:
		return "Sign"
	case s.NoNegativeZero:
		return "Negative zero coercion (z)"
	case s.Alternate:
		return "Alternate form (#)"
	case s.Align == '=':
		return "'=' alignment"
	}
	return ""
}
