package numfmt

import (
	"math"
	"math/big"
	"strconv"
	"unicode"

	"github.com/subpy/subpy/internal/algo/arith"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// The type 'n' formats as in the C locale, the only one there is.

func (s *Spec) hasFloatType() bool {
	switch s.Type {
	case 'e', 'E', 'f', 'F', 'g', 'G', '%':
		return true
	}
	return false
}

// AppendInt appends n as int.__format__ does.
func (s *Spec) AppendInt(b []byte, n int64) ([]byte, error) {
	if s.hasFloatType() {
		return s.AppendFloat(b, float64(n))
	}
	if err := s.checkInteger(); err != nil {
		return nil, err
	}
	if s.Type == 'c' {
		return s.appendChar(b, n)
	}
	var buf [64]byte
	return s.appendInteger(b, n < 0, strconv.AppendUint(buf[:0], arith.Abs(n), verbBase(byte(s.Type)))), nil
}

// AppendBig is AppendInt for an integer of any size.
func (s *Spec) AppendBig(b []byte, x *big.Int, opts IntOptions) ([]byte, error) {
	if x.IsInt64() {
		return s.AppendInt(b, x.Int64())
	}
	if s.hasFloatType() {
		f, err := arith.BigToFloat(x)
		if err != nil {
			return nil, err
		}
		return s.AppendFloat(b, f)
	}
	if err := s.checkInteger(); err != nil {
		return nil, err
	}
	if s.Type == 'c' {
		return nil, &arith.Error{Kind: arith.OverflowError, Msg: "Python int too large to convert to C long"}
	}
	digits, err := opts.appendDigits(nil, x, verbBase(byte(s.Type)))
	if err != nil {
		return nil, err
	}
	return s.appendInteger(b, x.Sign() < 0, digits), nil
}

func (s *Spec) checkInteger() error {
	switch s.Type {
	case 'b', 'c', 'd', 'n', 'o', 'x', 'X':
	default:
		return s.unknownType()
	}
	switch {
	case s.Precision >= 0:
		return valueError("Precision not allowed in integer format specifier")
	case s.NoNegativeZero:
		return valueError("Negative zero coercion (z) not allowed in integer format specifier")
	case s.Type == 'c' && s.Sign != 0:
		return valueError("Sign not allowed with integer format specifier 'c'")
	case s.Type == 'c' && s.Alternate:
		return valueError("Alternate form (#) not allowed with integer format specifier 'c'")
	}
	return nil
}

func (s *Spec) appendChar(b []byte, n int64) ([]byte, error) {
	if n < 0 || n > unicode.MaxRune {
		return nil, &arith.Error{Kind: arith.OverflowError, Msg: "%c arg not in range(0x110000)"}
	}
	before, after := s.padding(1)
	return appendRepeated(wtf8.AppendRune(appendRepeated(b, s.Fill, before), rune(n)), s.Fill, after), nil
}

func (s *Spec) appendInteger(b []byte, negative bool, digits []byte) []byte {
	n := number{negative: negative, whole: digits}
	if s.Type == 'X' {
		upper(digits)
	}
	if s.Alternate {
		switch s.Type {
		case 'b':
			n.prefix = "0b"
		case 'o':
			n.prefix = "0o"
		case 'x':
			n.prefix = "0x"
		case 'X':
			n.prefix = "0X"
		}
	}
	return s.appendNumber(b, &n)
}

// AppendFloat appends f as float.__format__ does.
func (s *Spec) AppendFloat(b []byte, f float64) ([]byte, error) {
	if err := s.checkFloat(); err != nil {
		return nil, err
	}
	style := s.floatStyle()
	style.pointZero = s.Type == 0
	return s.appendFloat(b, f, style), nil
}

func (s *Spec) checkFloat() error {
	if !s.hasFloatType() && s.Type != 0 && s.Type != 'n' {
		return s.unknownType()
	}
	if s.Precision > math.MaxInt32 {
		return valueError("precision too big")
	}
	return nil
}

func (s *Spec) floatStyle() floatStyle {
	style := floatStyle{verb: byte(s.Type), precision: s.Precision, alternate: s.Alternate}
	switch {
	case s.Type == 0 && s.Precision < 0:
		style.verb = 'r'
	case s.Type == 0 || s.Type == 'n':
		style.verb = 'g'
	case s.Type == '%':
		style.verb = 'f'
	}
	if s.Precision < 0 {
		style.precision = 6
	}
	return style
}

func (s *Spec) appendFloat(b []byte, f float64, style floatStyle) []byte {
	var buf [64]byte
	var n number
	if s.Type == '%' {
		n = splitFloat(append(style.append(buf[:0], f*100), '%'))
	} else {
		n = splitFloat(style.append(buf[:0], f))
	}
	n.negative = isNegative(f) && (!s.NoNegativeZero || !n.isZero())
	return s.appendNumber(b, &n)
}

// AppendComplex appends z as complex.__format__ does.
func (s *Spec) AppendComplex(b []byte, z complex128) ([]byte, error) {
	if s.Type == '%' {
		return nil, s.unknownType()
	}
	switch err := s.checkFloat(); {
	case err != nil:
		return nil, err
	case s.Fill == '0':
		return nil, valueError("Zero padding is not allowed in complex format specifier")
	case s.Align == '=':
		return nil, valueError("'=' alignment flag is not allowed in complex format specifier")
	}
	return s.appendComplex(b, z), nil
}

func (s *Spec) appendComplex(b []byte, z complex128) []byte {
	part, style := *s, s.floatStyle()
	part.Width = 0
	showReal := s.Type != 0 || real(z) != 0 || math.Signbit(real(z))
	bracketed := showReal && s.Type == 0
	text := make([]byte, 0, 64)
	if bracketed {
		text = append(text, '(')
	}
	if showReal {
		text = part.appendFloat(text, real(z), style)
		part.Sign = '+'
	}
	text = append(part.appendFloat(text, imag(z), style), 'j')
	if bracketed {
		text = append(text, ')')
	}
	before, after := s.padding(len(text))
	return appendRepeated(append(appendRepeated(b, s.Fill, before), text...), s.Fill, after)
}
