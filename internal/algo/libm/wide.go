// Package libm supplies the floating-point functions for which Go's math is not close enough to the C library
// that CPython uses, and the exact sums of Python's math module.
//
// Exp, Exp2, Log, Log2, Pow, Hypot and the trigonometric functions work in extra precision and are correctly
// rounded for more than 99% of arguments, as glibc's are. Log10, the hyperbolic functions and Gamma use the same
// textbook formulas as glibc and CPython, so that they round alike. Special cases are those of C.
//
// A product is converted with float64() wherever fusing it into a sum, as Go does on arm64, would break a formula.
package libm

import "math"

//go:generate sh -c "$CPYTHON generate.py"

// NaN returns C's NAN. Its bits differ from those of math.NaN, as struct.pack would show.
func NaN() float64 { return math.Float64frombits(0x7FF8 << 48) }

func isFinite(x float64) bool { return x-x == 0 }

// wide is the unevaluated sum of a float and a much smaller one.
type wide struct{ hi, lo float64 }

func exactSum(a, b float64) wide {
	sum := a + b
	bPart := sum - a
	return wide{sum, (a - (sum - bPart)) + (b - bPart)}
}

// orderedSum is exactSum for |a| >= |b|, or a == 0.
func orderedSum(a, b float64) wide {
	sum := a + b
	return wide{sum, b - (sum - a)}
}

func exactProduct(a, b float64) wide {
	product := float64(a * b)
	return wide{product, math.FMA(a, b, -product)}
}

func (a wide) round() float64 { return a.hi + a.lo }

func (a wide) neg() wide { return wide{-a.hi, -a.lo} }

func (a wide) add(b wide) wide {
	sum := exactSum(a.hi, b.hi)
	return orderedSum(sum.hi, sum.lo+(a.lo+b.lo))
}

func (a wide) scale(b float64) wide {
	product := exactProduct(a.hi, b)
	return wide{product.hi, math.FMA(a.lo, b, product.lo)}
}

func (a wide) mul(b wide) wide {
	product := a.scale(b.hi)
	return wide{product.hi, math.FMA(a.hi, b.lo, product.lo)}
}

func (a wide) div(b wide) wide {
	q := a.hi / b.hi
	return wide{q, (math.FMA(-q, b.hi, a.hi) + math.FMA(-q, b.lo, a.lo)) / b.hi}
}

func (a wide) sqrt() wide {
	root := math.Sqrt(a.hi)
	if root == 0 {
		return wide{}
	}
	return wide{root, (math.FMA(-root, root, a.hi) + a.lo) / (2 * root)}
}

// pow2 returns 2**n, which must be a normal float.
func pow2(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// nearest rounds |x| < 2**51 to an integer.
func nearest(x float64) float64 { return (x + 0x1.8p52) - 0x1.8p52 }
