package math

import (
	"math"

	"github.com/subpy/subpy/internal/algo/arith"
	"github.com/subpy/subpy/internal/algo/libm"
	"github.com/subpy/subpy/internal/engine/object"
)

// maxExponent is sys.float_info.max_exp: every finite float is less than 2**maxExponent.
const maxExponent = 1024

//py:function floor(x, /)
//py:doc Return the largest integer that is not above x.
func floor(t *object.Thread, x object.Value) (object.Value, error) {
	return roundWith(t, x, names.__floor__, math.Floor)
}

//py:function ceil(x, /)
//py:doc Return the smallest integer that is not below x.
func ceil(t *object.Thread, x object.Value) (object.Value, error) {
	return roundWith(t, x, names.__ceil__, math.Ceil)
}

func roundWith(t *object.Thread, v object.Value, method *object.Str, round func(float64) float64) (object.Value, error) {
	if !v.IsUnboxedFloat() {
		if result, err := t.CallSpecial(v, method); err != nil || !result.IsNull() {
			return result, err
		}
	}
	x, err := t.ToFloat(v)
	if err != nil {
		return object.Null, err
	}
	return t.Truncate(round(x))
}

//py:function trunc(x, /)
//py:doc Return x rounded towards zero.
func trunc(t *object.Thread, x object.Value) (object.Value, error) {
	result, err := t.CallSpecial(x, names.__trunc__)
	if err == nil && result.IsNull() {
		err = t.TypeErrorf("type %s doesn't define __trunc__ method", x.TypeName())
	}
	return result, err
}

//py:function fabs(x, /)
//py:doc Return the magnitude of x, as a float.
func fabs(x float64) float64 { return math.Abs(x) }

//py:function copysign(x, y, /)
//py:doc Return the magnitude of x with the sign of y.
func copysign(x, y float64) float64 { return math.Copysign(x, y) }

//py:function isfinite(x, /)
//py:doc Return whether x is neither an infinity nor a NaN.
func isFinite(x float64) bool { return arith.IsFinite(x) }

//py:function isinf(x, /)
//py:doc Return whether x is an infinity.
func isInf(x float64) bool { return math.IsInf(x, 0) }

//py:function isnan(x, /)
//py:doc Return whether x is a NaN.
func isNaN(x float64) bool { return math.IsNaN(x) }

//py:function isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)
//py:doc Return whether a and b differ by at most abs_tol, or by at most rel_tol times the larger.
func isClose(t *object.Thread, a, b, relative, absolute float64) (bool, error) {
	switch {
	case relative < 0 || absolute < 0:
		return false, t.ValueErrorf("tolerances must be non-negative")
	case a == b || math.IsInf(a, 0) || math.IsInf(b, 0):
		return a == b, nil
	}
	gap := math.Abs(a - b)
	return gap <= relative*max(math.Abs(a), math.Abs(b)) || gap <= absolute, nil
}

//py:function fmod(x, y, /)
//py:doc Return the remainder of x / y that has the sign of x.
func fmod(t *object.Thread, x, y float64) (float64, error) {
	return checkRemainder(t, x, y, libm.Fmod(x, y))
}

//py:function remainder(x, y, /)
//py:doc Return x minus the nearest multiple of y. A tie goes to the even multiple.
func remainder(t *object.Thread, x, y float64) (float64, error) {
	return checkRemainder(t, x, y, math.Remainder(x, y))
}

func checkRemainder(t *object.Thread, x, y, result float64) (float64, error) {
	if math.IsNaN(result) && !math.IsNaN(x) && !math.IsNaN(y) {
		return 0, domainError(t)
	}
	return result, nil
}

//py:function fma(x, y, z, /)
//py:doc Return x * y + z, rounded only once.
func fma(t *object.Thread, x, y, z float64) (float64, error) {
	result := math.FMA(x, y, z)
	switch {
	case math.IsNaN(result) && !math.IsNaN(x) && !math.IsNaN(y) && !math.IsNaN(z):
		return 0, t.ValueErrorf("invalid operation in fma")
	case math.IsInf(result, 0) && arith.IsFinite(x) && arith.IsFinite(y) && arith.IsFinite(z):
		return 0, t.Errorf(object.OverflowError, "overflow in fma")
	}
	return result, nil
}

//py:function modf(x, /)
//py:doc Return the fractional and the whole part of x, both with its sign.
func modf(t *object.Thread, x float64) object.Value {
	whole, fraction := math.Modf(x)
	if math.IsInf(x, 0) {
		fraction = math.Copysign(0, x)
	}
	return t.Pack(object.Float(fraction), object.Float(whole))
}

//py:function frexp(x, /)
//py:doc Return (m, e) such that x is m * 2**e, and 0.5 <= abs(m) < 1 unless x is zero.
func frexp(t *object.Thread, x float64) object.Value {
	fraction, exponent := math.Frexp(x)
	return t.Pack(object.Float(fraction), object.Int(exponent))
}

//py:function ldexp(x, i, /)
//py:doc Return x * 2**i.
func ldexp(t *object.Thread, x float64, i object.Value) (float64, error) {
	if !i.IsInt() {
		return 0, t.TypeErrorf("Expected an int as second argument to ldexp.")
	}
	exponent, err := t.ToSize(i, nil)
	if err != nil {
		return 0, err
	}
	return inRange(t, x, math.Ldexp(x, min(max(exponent, math.MinInt32), math.MaxInt32)))
}

//py:function ulp(x, /)
//py:doc Return the value of the last bit of x.
func ulp(x float64) float64 {
	x = math.Abs(x)
	switch {
	case !arith.IsFinite(x):
		return x
	case x == math.MaxFloat64:
		return x - math.Nextafter(x, 0)
	}
	return math.Nextafter(x, math.Inf(1)) - x
}

//py:function nextafter(x, y, /, *, steps=None)
//py:doc Return the float that is some steps, by default one, from x towards y.
func nextAfter(t *object.Thread, x, y float64, count object.Value) (float64, error) {
	steps, err := stepCount(t, count)
	switch {
	case err != nil || steps == 0 || math.IsNaN(x):
		return x, err
	case math.IsNaN(y):
		return y, nil
	}
	from, to := rank(x), rank(y)
	if count.IsNone() && x != y { // as in C, a step that ends at zero keeps the sign of x
		return math.Nextafter(x, y), nil
	}
	if uint64(max(from, to)-min(from, to)) <= steps {
		return y, nil
	}
	if to < from {
		steps = -steps
	}
	reached := from + int64(steps)
	if reached == 0 {
		return math.Copysign(0, x), nil
	}
	return math.Copysign(math.Float64frombits(arith.Abs(reached)), float64(reached)), nil
}

func stepCount(t *object.Thread, count object.Value) (uint64, error) {
	if count.IsNone() {
		return 1, nil
	}
	switch steps, err := t.ToBig(count); {
	case err != nil:
		return 0, err
	case steps.Sign() < 0:
		return 0, t.ValueErrorf("steps must be a non-negative integer")
	case steps.IsUint64():
		return steps.Uint64(), nil
	}
	return math.MaxUint64, nil
}

// rank numbers the floats in order, with both zeros at 0.
func rank(x float64) int64 {
	magnitude := int64(math.Float64bits(math.Abs(x)))
	if x < 0 {
		return -magnitude
	}
	return magnitude
}
