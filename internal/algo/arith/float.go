package arith

import (
	"math"

	"github.com/subpy/subpy/internal/algo/libm"
)

// FloatMod returns x%y, which has the sign of y. y must not be zero.
func FloatMod(x, y float64) float64 {
	r := libm.Fmod(x, y)
	switch {
	case r == 0:
		return math.Copysign(0, y)
	case (r < 0) != (y < 0):
		return r + y
	}
	return r
}

// FloatDivMod returns x//y and x%y. y must not be zero.
func FloatDivMod(x, y float64) (q, r float64) {
	r = libm.Fmod(x, y)
	near := (x - r) / y // an integer, but for rounding
	if r == 0 {
		r = math.Copysign(0, y)
	} else if (r < 0) != (y < 0) {
		r += y
		near--
	}
	if near == 0 {
		return math.Copysign(0, x/y), r
	}
	if q = math.Floor(near); near-q > 0.5 {
		q++
	}
	return q, r
}

// PowIsComplex reports whether x**y is a fractional power of a negative number, which is a job for ComplexPow.
func PowIsComplex(x, y float64) bool {
	return x < 0 && IsFinite(x) && IsFinite(y) && y != math.Floor(y)
}

// FloatPow returns x**y, given that it is real.
func FloatPow(x, y float64) (float64, error) {
	z := libm.Pow(x, y)
	if math.IsInf(z, 0) && IsFinite(x) && IsFinite(y) {
		if x == 0 {
			return 0, ErrZeroPower
		}
		return 0, ErrRange
	}
	return z, nil
}

// IsFinite reports whether f is neither infinite nor a NaN.
func IsFinite(f float64) bool { return f-f == 0 }
