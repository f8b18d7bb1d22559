// Package numfmt converts numbers to and from text as Python does: repr, the int, float and complex constructors,
// hexadecimal floats, the format specification mini-language and the numeric conversions of the % operator.
//
// Errors that Python would raise are of type *arith.Error.
package numfmt

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/subpy/subpy/internal/algo/arith"
)

func valueError(format string, args ...any) error {
	return &arith.Error{Kind: arith.ValueError, Msg: fmt.Sprintf(format, args...)}
}

// ReprFloat returns repr(f).
func ReprFloat(f float64) string {
	var buf [32]byte
	return string(AppendFloat(buf[:0], f))
}

// AppendFloat appends repr(f).
func AppendFloat(b []byte, f float64) []byte {
	if isNegative(f) {
		b = append(b, '-')
	}
	return floatStyle{verb: 'r', pointZero: true}.append(b, f)
}

// ReprComplex returns repr(z).
func ReprComplex(z complex128) string {
	spec := Spec{Fill: ' ', Align: '>', Precision: -1}
	return string(spec.appendComplex(nil, z))
}

// isNegative reports whether f is shown with a minus sign.
func isNegative(f float64) bool { return math.Signbit(f) && !math.IsNaN(f) }

// IntOptions governs the conversion of long integers.
type IntOptions struct {
	// MaxDigits is sys.get_int_max_str_digits(): zero, or the most digits allowed in a base that is no power of two.
	MaxDigits int
	Poll      arith.Poll
}

const digitLimitAdvice = "use sys.set_int_max_str_digits() to increase the limit"

// AppendBig appends repr(x).
func AppendBig(b []byte, x *big.Int, opts IntOptions) ([]byte, error) {
	if x.Sign() < 0 {
		b = append(b, '-')
	}
	return opts.appendDigits(b, x, 10)
}

func (o IntOptions) appendDigits(b []byte, x *big.Int, base int) ([]byte, error) {
	if base != 10 || o.MaxDigits == 0 {
		return arith.AppendDigits(b, x, base, o.Poll)
	}
	const digitsPerBit = 0.30102                               // just under log10(2)
	if int(float64(x.BitLen()-1)*digitsPerBit) < o.MaxDigits { // or else it is too long for certain
		longer, err := arith.AppendDigits(b, x, base, o.Poll)
		if err != nil || len(longer)-len(b) <= o.MaxDigits {
			return longer, err
		}
	}
	return nil, valueError("Exceeds the limit (%d digits) for integer string conversion; %s", o.MaxDigits, digitLimitAdvice)
}

// floatStyle says how to write the magnitude of a float.
type floatStyle struct {
	verb      byte // one of eEfFgG, or r for the shortest digits that read back the same
	precision int
	alternate bool // keep the decimal point, and the trailing zeros of g
	pointZero bool // make a whole number look like a float
}

// maxSignificantDigits is enough to write any float exactly.
const maxSignificantDigits = 770

func (s floatStyle) append(b []byte, f float64) []byte {
	start := len(b)
	switch f = math.Abs(f); {
	case math.IsNaN(f):
		b = append(b, "nan"...)
	case math.IsInf(f, 0):
		b = append(b, "inf"...)
	default:
		b = s.appendFinite(b, f)
	}
	if s.verb < 'a' {
		upper(b[start:])
	}
	return b
}

func (s floatStyle) appendFinite(b []byte, f float64) []byte {
	start := len(b)
	switch verb := s.verb | lowerBit; {
	case verb == 'g':
		b = s.appendGeneral(b, f)
	case verb != 'r':
		b = strconv.AppendFloat(b, f, verb, s.precision, 64)
	case f == 0 || f >= 1e-4 && f < 1e16:
		b = strconv.AppendFloat(b, f, 'f', -1, 64)
	default:
		b = strconv.AppendFloat(b, f, 'e', -1, 64)
	}
	if !s.pointZero && !s.alternate {
		return b
	}
	switch end := start + countDigits(b[start:]); {
	case end == len(b) && s.pointZero:
		return append(b, ".0"...)
	case end == len(b):
		return append(b, '.')
	case b[end] == 'e' && s.alternate:
		b = append(b[:end+1], b[end:]...)
		b[end] = '.'
	}
	return b
}

// appendGeneral rounds to so many significant digits, and chooses the notation by the size of the result.
func (s floatStyle) appendGeneral(b []byte, f float64) []byte {
	precision := max(s.precision, 1)
	if !s.alternate {
		precision = min(precision, maxSignificantDigits)
	}
	var buf [40]byte
	text := strconv.AppendFloat(buf[:0], f, 'e', precision-1, 64)
	mark := bytes.LastIndexByte(text, 'e')
	exp, _ := strconv.Atoi(string(text[mark+1:]))
	first, rest := text[0], text[min(2, mark):mark]
	if !s.alternate {
		rest = bytes.TrimRight(rest, "0")
	}
	switch {
	case exp < -4 || exp >= precision || s.pointZero && exp == precision-1:
		return append(appendFraction(append(b, first), rest), text[mark:]...)
	case exp < 0:
		b = appendRepeated(append(b, "0."...), '0', -exp-1)
		return append(append(b, first), rest...)
	}
	whole := min(exp, len(rest))
	b = append(append(b, first), rest[:whole]...)
	return appendFraction(appendRepeated(b, '0', exp-whole), rest[whole:])
}

func appendFraction(b, digits []byte) []byte {
	if len(digits) == 0 {
		return b
	}
	return append(append(b, '.'), digits...)
}

// lowerBit turns an ASCII letter into lower case.
const lowerBit = 'a' - 'A'

func upper(b []byte) {
	for i, c := range b {
		if c >= 'a' {
			b[i] = c - lowerBit
		}
	}
}

// countDigits returns the number of decimal digits that text starts with.
func countDigits[T string | []byte](text T) int {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}
