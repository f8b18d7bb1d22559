package arith

import (
	"math"

	"github.com/subpy/subpy/internal/algo/libm"
)

// Python's complex arithmetic follows Annex G of C11: a real operand is not widened to a complex one,
// and a result that is a NaN in both parts is recomputed if it ought to be infinite or zero.

// dot returns a*b + c*d. The conversions stop the compiler from fusing, which would make results vary by machine.
func dot(a, b, c, d float64) float64 { return float64(a*b) + float64(c*d) }

func isInf(f float64) bool { return math.IsInf(f, 0) }

func hasInf(z complex128) bool { return isInf(real(z)) || isInf(imag(z)) }

// IsFiniteComplex reports whether both parts of z are finite.
func IsFiniteComplex(z complex128) bool { return IsFinite(real(z)) && IsFinite(imag(z)) }

func isAllNaN(z complex128) bool { return math.IsNaN(real(z)) && math.IsNaN(imag(z)) }

// direction turns the infinite parts of z into ones and the others into zeros, keeping the signs.
func direction(z complex128) complex128 {
	unit := func(f float64) float64 {
		if isInf(f) {
			return math.Copysign(1, f)
		}
		return math.Copysign(0, f)
	}
	return complex(unit(real(z)), unit(imag(z)))
}

// withoutNaN prepares a factor of a product that is known to be infinite.
func withoutNaN(z complex128) complex128 {
	if hasInf(z) {
		return direction(z)
	}
	zeroNaN := func(f float64) float64 {
		if math.IsNaN(f) {
			return math.Copysign(0, f)
		}
		return f
	}
	return complex(zeroNaN(real(z)), zeroNaN(imag(z)))
}

func product(x, y complex128) complex128 {
	return complex(dot(real(x), real(y), -imag(x), imag(y)), dot(real(x), imag(y), imag(x), real(y)))
}

func conjugate(z complex128) complex128 { return complex(real(z), -imag(z)) }

// ComplexScale returns z*f for a real f.
func ComplexScale(z complex128, f float64) complex128 { return complex(real(z)*f, imag(z)*f) }

// ComplexMul returns x*y.
func ComplexMul(x, y complex128) complex128 {
	z := product(x, y)
	if isAllNaN(z) && (hasInf(x) || hasInf(y) || hasInf(ComplexScale(x, real(y))) || hasInf(ComplexScale(x, imag(y)))) {
		return ComplexScale(product(withoutNaN(x), withoutNaN(y)), math.Inf(1))
	}
	return z
}

// ComplexDiv returns x/y, by Smith's method.
func ComplexDiv(x, y complex128) (complex128, error) {
	if y == 0 {
		return 0, ErrZeroDivision
	}
	a, b, c, d := real(x), imag(x), real(y), imag(y)
	var z complex128
	if math.Abs(c) >= math.Abs(d) {
		ratio := d / c
		scale := dot(c, 1, d, ratio)
		z = complex(dot(a, 1, b, ratio)/scale, dot(b, 1, -a, ratio)/scale)
	} else {
		ratio := c / d
		scale := dot(c, ratio, d, 1)
		z = complex(dot(a, ratio, b, 1)/scale, dot(b, ratio, -a, 1)/scale)
	}
	switch {
	case isAllNaN(z) && hasInf(x) && IsFiniteComplex(y):
		z = ComplexScale(product(direction(x), conjugate(y)), math.Inf(1))
	case isAllNaN(z) && hasInf(y) && IsFiniteComplex(x):
		z = ComplexScale(product(x, conjugate(direction(y))), 0)
	}
	return z, nil
}

// RealDivComplex returns a/y for a real a.
func RealDivComplex(a float64, y complex128) (complex128, error) {
	if y == 0 {
		return 0, ErrZeroDivision
	}
	c, d := real(y), imag(y)
	var z complex128
	if math.Abs(c) >= math.Abs(d) {
		ratio := d / c
		scale := dot(c, 1, d, ratio)
		z = complex(a/scale, -a*ratio/scale)
	} else {
		ratio := c / d
		scale := dot(c, ratio, d, 1)
		z = complex(a*ratio/scale, -a/scale)
	}
	if isAllNaN(z) && hasInf(y) && IsFinite(a) {
		z = ComplexScale(ComplexScale(conjugate(direction(y)), a), 0)
	}
	return z, nil
}

// maxRepeatedPower is the largest whole exponent that is computed by multiplying, which is the more exact way.
const maxRepeatedPower = 100

// ComplexPow returns x**y.
func ComplexPow(x, y complex128) (z complex128, err error) {
	switch n := real(y); {
	case x == 0 && (imag(y) != 0 || n < 0):
		return 0, ErrZeroComplexPower
	case imag(y) == 0 && n == math.Floor(n) && math.Abs(n) <= maxRepeatedPower:
		if z = repeatedPower(x, uint(math.Abs(n))); n <= 0 {
			if z, err = ComplexDiv(1, z); err != nil {
				return 0, ErrZeroComplexPower
			}
		}
	case x != 0:
		z = polarPower(x, y)
	}
	if hasInf(z) {
		return 0, ErrComplexPower
	}
	return z, nil
}

func repeatedPower(x complex128, n uint) complex128 {
	z := complex(1, 0)
	for ; n != 0; n >>= 1 {
		if n&1 != 0 {
			z = ComplexMul(z, x)
		}
		x = ComplexMul(x, x)
	}
	return z
}

func polarPower(x, y complex128) complex128 {
	radius, angle := libm.Hypot(real(x), imag(x)), libm.Atan2(imag(x), real(x))
	length, phase := libm.Pow(radius, real(y)), angle*real(y)
	if imag(y) != 0 {
		length *= libm.Exp(-angle * imag(y))
		phase = dot(angle, real(y), imag(y), libm.Log(radius))
	}
	return complex(length*libm.Cos(phase), length*libm.Sin(phase))
}

// ComplexAbs returns abs(z).
func ComplexAbs(z complex128) (float64, error) {
	r := libm.Hypot(real(z), imag(z))
	if isInf(r) && IsFiniteComplex(z) {
		return 0, ErrComplexAbs
	}
	return r, nil
}
