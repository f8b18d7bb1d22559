package math

import (
	"math"

	"github.com/subpy/subpy/internal/algo/arith"
	"github.com/subpy/subpy/internal/algo/libm"
	"github.com/subpy/subpy/internal/engine/object"
)

// What functions expect of their arguments, as error messages put it.
const (
	unitInterval = "a number in range from -1 up to 1"
	finiteInput  = "a finite input"
	awayFromPole = "a noninteger or positive integer"
)

// inDomain checks the result y that x gave, for a function that cannot overflow.
func inDomain(t *object.Thread, x, y float64, expected string) (float64, error) {
	if !arith.IsFinite(y) && (arith.IsFinite(x) || math.IsNaN(y) && !math.IsNaN(x)) {
		return 0, outside(t, expected, x)
	}
	return y, nil
}

// inRange checks the result y that x gave, for a function that can overflow.
func inRange(t *object.Thread, x, y float64) (float64, error) {
	if math.IsInf(y, 0) && arith.IsFinite(x) {
		return 0, rangeError(t)
	}
	return y, nil
}

//py:function sqrt(x, /)
//py:doc Return the square root of x.
func sqrt(t *object.Thread, x float64) (float64, error) {
	return inDomain(t, x, math.Sqrt(x), "a nonnegative input")
}

//py:function cbrt(x, /)
//py:doc Return the cube root of x.
func cbrt(x float64) float64 { return math.Cbrt(x) }

//py:function exp(x, /)
//py:doc Return e to the power x.
func exp(t *object.Thread, x float64) (float64, error) {
	return inRange(t, x, libm.Exp(x))
}

//py:function exp2(x, /)
//py:doc Return 2 to the power x.
func exp2(t *object.Thread, x float64) (float64, error) {
	return inRange(t, x, libm.Exp2(x))
}

//py:function expm1(x, /)
//py:doc Return exp(x) - 1, without losing precision near zero.
func expm1(t *object.Thread, x float64) (float64, error) {
	return inRange(t, x, math.Expm1(x))
}

//py:function log1p(x, /)
//py:doc Return log(1 + x), without losing precision near zero.
func log1p(t *object.Thread, x float64) (float64, error) {
	return inDomain(t, x, math.Log1p(x), "argument value > -1")
}

//py:function sin(x, /)
//py:doc Return the sine of x radians.
func sin(t *object.Thread, x float64) (float64, error) {
	return inDomain(t, x, libm.Sin(x), finiteInput)
}

//py:function cos(x, /)
//py:doc Return the cosine of x radians.
func cos(t *object.Thread, x float64) (float64, error) {
	return inDomain(t, x, libm.Cos(x), finiteInput)
}

//py:function tan(x, /)
//py:doc Return the tangent of x radians.
func tan(t *object.Thread, x float64) (float64, error) {
	return inDomain(t, x, libm.Tan(x), finiteInput)
}

//py:function asin(x, /)
//py:doc Return the arc sine of x, in radians.
func asin(t *object.Thread, x float64) (float64, error) {
	return inDomain(t, x, libm.Asin(x), unitInterval)
}

//py:function acos(x, /)
//py:doc Return the arc cosine of x, in radians.
func acos(t *object.Thread, x float64) (float64, error) {
	return inDomain(t, x, libm.Acos(x), unitInterval)
}

//py:function atan(x, /)
//py:doc Return the arc tangent of x, in radians.
func atan(x float64) float64 { return libm.Atan(x) }

//py:function sinh(x, /)
//py:doc Return the hyperbolic sine of x.
func sinh(t *object.Thread, x float64) (float64, error) {
	return inRange(t, x, libm.Sinh(x))
}

//py:function cosh(x, /)
//py:doc Return the hyperbolic cosine of x.
func cosh(t *object.Thread, x float64) (float64, error) {
	return inRange(t, x, libm.Cosh(x))
}

//py:function tanh(x, /)
//py:doc Return the hyperbolic tangent of x.
func tanh(x float64) float64 { return libm.Tanh(x) }

//py:function asinh(x, /)
//py:doc Return the inverse hyperbolic sine of x.
func asinh(x float64) float64 { return libm.Asinh(x) }

//py:function acosh(x, /)
//py:doc Return the inverse hyperbolic cosine of x.
func acosh(t *object.Thread, x float64) (float64, error) {
	return inDomain(t, x, libm.Acosh(x), "argument value not less than 1")
}

//py:function atanh(x, /)
//py:doc Return the inverse hyperbolic tangent of x.
func atanh(t *object.Thread, x float64) (float64, error) {
	return inDomain(t, x, math.Atanh(x), "a number between -1 and 1")
}

//py:function degrees(x, /)
//py:doc Return x radians in degrees.
func degrees(x float64) float64 { return x * (180 / math.Pi) }

//py:function radians(x, /)
//py:doc Return x degrees in radians.
func radians(x float64) float64 { return x * (math.Pi / 180) }

//py:function erf(x, /)
//py:doc Return the error function at x.
func erf(x float64) float64 { return math.Erf(x) }

//py:function erfc(x, /)
//py:doc Return 1 - erf(x), without losing precision for large x.
func erfc(x float64) float64 { return math.Erfc(x) }

//py:function gamma(x, /)
//py:doc Return the gamma function at x.
func gamma(t *object.Thread, x float64) (float64, error) {
	if x <= 0 && x == math.Floor(x) {
		return 0, outside(t, awayFromPole, x)
	}
	return inRange(t, x, libm.Gamma(x))
}

//py:function lgamma(x, /)
//py:doc Return the natural logarithm of the magnitude of gamma(x).
func lgamma(t *object.Thread, x float64) (float64, error) {
	if x <= 0 && x == math.Floor(x) && arith.IsFinite(x) {
		return 0, outside(t, awayFromPole, x)
	}
	return inRange(t, x, libm.Lgamma(x))
}

//py:function atan2(y, x, /)
//py:doc Return the angle of the point (x, y), in radians.
func atan2(y, x float64) float64 { return libm.Atan2(y, x) }

//py:function pow(x, y, /)
//py:doc Return x to the power y, as a float.
func pow(t *object.Thread, x, y float64) (float64, error) {
	switch z := libm.Pow(x, y); {
	case arith.IsFinite(z) || !arith.IsFinite(x) || !arith.IsFinite(y):
		return z, nil
	case math.IsNaN(z) || x == 0:
		return 0, domainError(t)
	}
	return 0, rangeError(t)
}

// logarithm applies a logarithm to v, which may be an int beyond the range of floats.
func logarithm(t *object.Thread, v object.Value, log func(float64) float64) (float64, error) {
	if v.IsInt() {
		if v.IntSign() <= 0 {
			return 0, t.ValueErrorf("expected a positive input")
		}
		if object.BitLength(v) >= maxExponent {
			if fraction, exponent := arith.BigFrexp(v.Big()); exponent > maxExponent {
				return log(fraction) + float64(log(2)*float64(exponent)), nil
			}
		}
	}
	x, err := t.ToFloat(v)
	if err != nil {
		return 0, err
	}
	return inDomain(t, x, log(x), "a positive input")
}

//py:function log(x, base=?, /)
//py:doc Return the logarithm of x to a base, by default e.
func log(t *object.Thread, x, base object.Value) (float64, error) {
	numerator, err := logarithm(t, x, libm.Log)
	if err != nil || base.IsNull() {
		return numerator, err
	}
	denominator, err := logarithm(t, base, libm.Log)
	if err == nil && denominator == 0 {
		err = t.ArithError(arith.ErrZeroDivision)
	}
	return numerator / denominator, err
}

//py:function log2(x, /)
//py:doc Return the binary logarithm of x.
func log2(t *object.Thread, x object.Value) (float64, error) { return logarithm(t, x, libm.Log2) }

//py:function log10(x, /)
//py:doc Return the decimal logarithm of x.
func log10(t *object.Thread, x object.Value) (float64, error) { return logarithm(t, x, libm.Log10) }
