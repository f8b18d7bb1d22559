package arith

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
)

// BigToFloat returns x, correctly rounded.
func BigToFloat(x *big.Int) (float64, error) {
	frac, exp := BigFrexp(x)
	if exp > 1024 {
		return 0, ErrIntToFloat
	}
	return math.Ldexp(frac, exp), nil
}

// BigFrexp rounds x to frac * 2**exp, with 0.5 <= |frac| < 1 unless x is zero.
func BigFrexp(x *big.Int) (frac float64, exp int) {
	dropped := uint(max(x.BitLen()-63, 0))
	leading := new(big.Int).Rsh(magnitude(x), dropped).Int64()
	if x.TrailingZeroBits() < dropped {
		leading |= 1 // so that it is not taken for a tie
	}
	frac, exp = math.Frexp(float64(leading * int64(x.Sign())))
	return frac, exp + int(dropped)
}

// BigFromFloat returns the integer part of f.
func BigFromFloat(f float64) (*big.Int, error) {
	if n, ok := Truncate(f); ok {
		return big.NewInt(n), nil
	}
	switch {
	case math.IsNaN(f):
		return nil, ErrNaNToInt
	case math.IsInf(f, 0):
		return nil, ErrInfToInt
	}
	mant, exp := Decompose(f)
	z := big.NewInt(mant)
	return z.Lsh(z, uint(exp)), nil
}

// Decompose writes the finite f as mant * 2**exp with mant odd, or both zero.
func Decompose(f float64) (mant int64, exp int) {
	if f == 0 {
		return 0, 0
	}
	frac, exp := math.Frexp(f)
	mant = int64(frac * maxExact)
	twos := bits.TrailingZeros64(uint64(mant))
	return mant >> twos, exp - 53 + twos
}

// BigCompareFloat compares x with f exactly, giving -1, 0 or 1. f must not be a NaN.
func BigCompareFloat(x *big.Int, f float64) int {
	switch {
	case x.IsInt64():
		return CompareFloat(x.Int64(), f)
	case math.IsInf(f, 0):
		return -int(math.Copysign(1, f))
	case math.Abs(f) < 1<<63:
		return x.Sign()
	}
	y, _ := BigFromFloat(f)
	return x.Cmp(y)
}

// PutBytes fills dst with x in two's complement, as int.to_bytes does.
func PutBytes(dst []byte, x *big.Int, littleEndian, signed bool) error {
	negative := x.Sign() < 0
	if negative {
		if !signed {
			return ErrBytesNegative
		}
		x = new(big.Int).Not(x)
	}
	need := x.BitLen()
	if signed && (negative || need > 0) {
		need++
	}
	if need > 8*len(dst) {
		return ErrBytesRange
	}
	x.FillBytes(dst)
	if negative {
		invert(dst)
	}
	if littleEndian {
		slices.Reverse(dst)
	}
	return nil
}

// FromBytes is the inverse of PutBytes.
func FromBytes(src []byte, littleEndian, signed bool) *big.Int {
	if littleEndian || signed {
		src = slices.Clone(src)
	}
	if littleEndian {
		slices.Reverse(src)
	}
	z := new(big.Int)
	if signed && len(src) > 0 && src[0] >= 0x80 {
		invert(src)
		return z.Not(z.SetBytes(src))
	}
	return z.SetBytes(src)
}

func invert(b []byte) {
	for i := range b {
		b[i] = ^b[i]
	}
}

// Digits are converted by halves down to these lengths. math/big's parser is quadratic; its printer is not.
const (
	parseLeafDigits = 1 << 10
	printLeafDigits = 1 << 15
)

// squares returns base**leaf, its square, the square of that and so on, enough to halve a number of so many digits.
func squares(base, leaf, digits int, poll Poll) ([]*big.Int, error) {
	power, err := BigPow(big.NewInt(int64(base)), uint64(leaf), poll)
	powers := []*big.Int{power}
	for err == nil && leaf<<len(powers) < digits {
		power, err = BigMul(power, power, poll)
		powers = append(powers, power)
	}
	return powers, err
}

// FromDigits converts a non-empty run of valid digits in a base from 2 to 36.
func FromDigits(digits string, base int, poll Poll) (*big.Int, error) {
	var powers []*big.Int
	if len(digits) > parseLeafDigits && base&(base-1) != 0 {
		var err error
		if powers, err = squares(base, parseLeafDigits, len(digits), poll); err != nil {
			return nil, err
		}
	}
	return fromDigits(digits, base, powers, poll)
}

func fromDigits(digits string, base int, powers []*big.Int, poll Poll) (*big.Int, error) {
	if len(digits) <= parseLeafDigits {
		z, _ := new(big.Int).SetString(digits, base)
		return z, nil
	}
	if err := poll.check(); err != nil {
		return nil, err
	}
	level := bits.Len(uint(len(digits)-1)/parseLeafDigits) - 1
	lowDigits := parseLeafDigits << level
	hi, err := fromDigits(digits[:len(digits)-lowDigits], base, powers, poll)
	if err != nil {
		return nil, err
	}
	lo, err := fromDigits(digits[len(digits)-lowDigits:], base, powers, poll)
	if err != nil {
		return nil, err
	}
	if powers == nil {
		hi.Lsh(hi, uint(lowDigits*bits.TrailingZeros(uint(base))))
	} else if hi, err = BigMul(hi, powers[level], poll); err != nil {
		return nil, err
	}
	return hi.Add(hi, lo), nil
}

// AppendDigits appends the digits of |x| in base 2, 8, 10 or 16.
func AppendDigits(b []byte, x *big.Int, base int, poll Poll) ([]byte, error) {
	x = magnitude(x)
	digits := x.BitLen()/3 + 1 // an upper bound
	if base != 10 || digits <= printLeafDigits {
		return x.Append(b, base), nil
	}
	powers, err := squares(10, printLeafDigits, digits, poll)
	if err != nil {
		return nil, err
	}
	return appendDecimal(slices.Grow(b, digits), x, 0, powers, poll)
}

// appendDecimal appends x, which is below the square of the last power, with zeros in front up to width.
func appendDecimal(b []byte, x *big.Int, width int, powers []*big.Int, poll Poll) ([]byte, error) {
	if err := poll.check(); err != nil {
		return nil, err
	}
	for len(powers) > 0 && x.Cmp(powers[len(powers)-1]) < 0 {
		powers = powers[:len(powers)-1]
	}
	if len(powers) == 0 {
		digits := x.Append(nil, 10)
		for range width - len(digits) {
			b = append(b, '0')
		}
		return append(b, digits...), nil
	}
	level := len(powers) - 1
	hi, lo, err := quoRem(x, powers[level], poll)
	if err != nil {
		return nil, err
	}
	lowDigits := printLeafDigits << level
	if b, err = appendDecimal(b, hi, width-lowDigits, powers[:level], poll); err != nil {
		return nil, err
	}
	return appendDecimal(b, lo, lowDigits, powers[:level], poll)
}
