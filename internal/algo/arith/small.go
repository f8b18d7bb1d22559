package arith

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// Add returns a+b and whether it fits in an int64.
func Add(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (sum^a)&(sum^b) >= 0
}

// Sub returns a-b and whether it fits in an int64.
func Sub(a, b int64) (int64, bool) {
	diff := a - b
	return diff, (a^b)&(a^diff) >= 0
}

// Mul returns a*b and whether it fits in an int64.
func Mul(a, b int64) (int64, bool) {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	signedHi := int64(hi) - a>>63&b - b>>63&a
	return int64(lo), signedHi == int64(lo)>>63
}

// FloorDiv returns a//b. It reports false if b is zero or the quotient does not fit.
func FloorDiv(a, b int64) (int64, bool) {
	if b == 0 || b == -1 && a == math.MinInt64 {
		return 0, false
	}
	q := a / b
	if a^b < 0 && q*b != a {
		q--
	}
	return q, true
}

// Mod returns a%b, which has the sign of b. It reports false if b is zero.
func Mod(a, b int64) (int64, bool) {
	if b == 0 {
		return 0, false
	}
	r := a % b
	if r != 0 && r^b < 0 {
		r += b
	}
	return r, true
}

// Lsh returns a<<n. It reports false if n is negative or the result may not fit.
func Lsh(a, n int64) (int64, bool) {
	shifted := a << (n & 63)
	return shifted, uint64(n) < 64 && shifted>>(n&63) == a
}

// Rsh returns a>>n. It reports false if n is negative.
func Rsh(a, n int64) (int64, bool) {
	return a >> uint64(n), n >= 0
}

// Pow returns base**exp. It reports false if exp is negative or the result does not fit.
func Pow(base, exp int64) (int64, bool) {
	if exp < 0 {
		return 0, false
	}
	result := int64(1)
	for {
		var ok bool
		if exp&1 != 0 {
			if result, ok = Mul(result, base); !ok {
				return 0, false
			}
		}
		if exp >>= 1; exp == 0 {
			return result, true
		}
		if base, ok = Mul(base, base); !ok {
			return 0, false
		}
	}
}

// ModPow returns pow(base, exp, mod). It reports false unless exp >= 0 and mod > 0.
func ModPow(base, exp, mod int64) (int64, bool) {
	if exp < 0 || mod <= 0 {
		return 0, false
	}
	base, _ = Mod(base, mod)
	m := uint64(mod)
	result, square := 1%m, uint64(base)
	for ; exp != 0; exp >>= 1 {
		if exp&1 != 0 {
			result = mulMod(result, square, m)
		}
		square = mulMod(square, square, m)
	}
	return int64(result), true
}

func mulMod(a, b, m uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	_, r := bits.Div64(hi, lo, m)
	return r
}

// maxExact is the end of the range in which every integer is a float64.
const maxExact = 1 << 53

// IsExactFloat reports whether a lies in the range in which every integer is a float64.
func IsExactFloat(a int64) bool { return uint64(a+maxExact) <= 2*maxExact }

// TrueDiv returns a/b, correctly rounded.
func TrueDiv(a, b int64) (float64, error) {
	if b != 0 && IsExactFloat(a) && IsExactFloat(b) {
		return float64(a) / float64(b), nil
	}
	return BigTrueDiv(big.NewInt(a), big.NewInt(b))
}

// Abs returns the magnitude of a.
func Abs(a int64) uint64 {
	if a < 0 {
		return -uint64(a)
	}
	return uint64(a)
}

// GCD returns the greatest common divisor of a and b.
func GCD(a, b uint64) uint64 {
	if a == 0 || b == 0 {
		return a | b
	}
	twos := bits.TrailingZeros64(a | b)
	a >>= bits.TrailingZeros64(a)
	for b != 0 {
		b >>= bits.TrailingZeros64(b)
		a, b = min(a, b), max(a, b)-min(a, b)
	}
	return a << twos
}

// Sqrt returns the square root of n, rounded down.
func Sqrt(n uint64) uint64 {
	root := min(uint64(math.Sqrt(float64(n))), math.MaxUint32)
	if root*root > n { // n was rounded up on its way to a float
		root--
	}
	return root
}

// CompareFloat compares a with f exactly, giving -1, 0 or 1. f must not be a NaN.
func CompareFloat(a int64, f float64) int {
	switch rounded := float64(a); {
	case rounded < f, f >= 1<<63:
		return -1
	case rounded > f:
		return 1
	}
	return cmp.Compare(a, int64(f))
}

// Truncate returns the integer part of f and whether it fits in an int64.
func Truncate(f float64) (int64, bool) {
	return int64(f), f >= -(1<<63) && f < 1<<63
}
