package numfmt

import (
	"fmt"
	"math"
	"strconv"

	"github.com/subpy/subpy/internal/algo/arith"
)

// HexFloat returns f.hex().
func HexFloat(f float64) string {
	if !arith.IsFinite(f) {
		return ReprFloat(f)
	}
	sign := ""
	if math.Signbit(f) {
		sign = "-"
	}
	if f == 0 {
		return sign + "0x0.0p+0"
	}
	bits := math.Float64bits(math.Abs(f))
	biased := int(bits >> 52)
	return fmt.Sprintf("%s0x%d.%013xp%+d", sign, min(biased, 1), bits&(1<<52-1), max(biased, 1)-1023)
}

// ParseHexFloat is float.fromhex(s).
func ParseHexFloat(s string) (float64, error) {
	s, negative := cutSign(trimSpace(s))
	f, rest, ok := scanNonFinite(s)
	if !ok {
		f, rest, ok = scanHex(s)
		if math.IsInf(f, 0) {
			return 0, &arith.Error{Kind: arith.OverflowError, Msg: "hexadecimal value too large to represent as a float"}
		}
	}
	if !ok || rest != "" {
		return 0, valueError("invalid hexadecimal floating-point string")
	}
	if negative {
		f = -f
	}
	return f, nil
}

func scanHex(s string) (f float64, rest string, ok bool) {
	if len(s) > 1 && s[0] == '0' && hasLetter(s[1:], 'x') {
		s = s[2:]
	}
	whole, fraction, rest := scanMantissa(s, 16)
	if whole == "" && fraction == "" {
		return 0, s, false
	}
	exp, rest := scanExponent(rest, 'p')
	digits, point := significantDigits(whole, fraction, 15)
	f, _ = strconv.ParseFloat("0x0."+digits+"p"+strconv.Itoa(4*point+exp), 64)
	return f, rest, true
}
