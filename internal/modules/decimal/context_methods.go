package decimal

import (
	"github.com/subpy/subpy/internal/algo/decnum"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:method exp(x, /)
//py:doc Return e raised to the power of x.
func (c *context) exp(t *object.Thread, x number) (object.Value, error) {
	return c.unary(t, (*calc).Exp, x)
}

//py:method ln(x, /)
//py:doc Return the natural logarithm of x.
func (c *context) ln(t *object.Thread, x number) (object.Value, error) {
	return c.unary(t, (*calc).Ln, x)
}

//py:method log10(x, /)
//py:doc Return the logarithm of x in base ten.
func (c *context) log10(t *object.Thread, x number) (object.Value, error) {
	return c.unary(t, (*calc).Log10, x)
}

//py:method logb(x, /)
//py:doc Return the exponent of the first digit of x.
func (c *context) logb(t *object.Thread, x number) (object.Value, error) {
	return c.unary(t, (*calc).LogB, x)
}

//py:method logical_invert(x, /)
//py:doc Return the digit-wise inversion of x.
func (c *context) logicalInvert(t *object.Thread, x number) (object.Value, error) {
	return c.unary(t, (*calc).Invert, x)
}

//py:method next_minus(x, /)
//py:doc Return the greatest representable number below x.
func (c *context) nextMinus(t *object.Thread, x number) (object.Value, error) {
	return c.unary(t, (*calc).NextMinus, x)
}

//py:method next_plus(x, /)
//py:doc Return the least representable number above x.
func (c *context) nextPlus(t *object.Thread, x number) (object.Value, error) {
	return c.unary(t, (*calc).NextPlus, x)
}

//py:method normalize(x, /)
//py:doc Return x, rounded and without trailing zeros.
func (c *context) normalize(t *object.Thread, x number) (object.Value, error) {
	return c.unary(t, (*calc).Reduce, x)
}

//py:method sqrt(x, /)
//py:doc Return the square root of x.
func (c *context) sqrt(t *object.Thread, x number) (object.Value, error) {
	return c.unary(t, (*calc).Sqrt, x)
}

//py:method abs(x, /)
//py:doc Return the magnitude of x.
func (c *context) abs(t *object.Thread, x number) (object.Value, error) {
	return c.unary(t, (*calc).Abs, x)
}

//py:method minus(x, /)
//py:doc Return 0 - x.
func (c *context) minus(t *object.Thread, x number) (object.Value, error) {
	return c.unary(t, (*calc).Minus, x)
}

//py:method plus(x, /)
//py:doc Return 0 + x.
func (c *context) plus(t *object.Thread, x number) (object.Value, error) {
	return c.unary(t, (*calc).Plus, x)
}

//py:method _apply(x, /)
//py:doc Return x, fitted to the context.
func (c *context) apply(t *object.Thread, x number) (object.Value, error) {
	return c.unary(t, (*calc).Round, x)
}

//py:method to_integral_exact(x, /)
//py:doc Return x rounded to an integer, signalling Inexact and Rounded.
func (c *context) toIntegralExact(t *object.Thread, x number) (object.Value, error) {
	return c.unary(t, (*calc).ToIntegralExact, x)
}

//py:method to_integral_value(x, /)
//py:method to_integral(x, /)
//py:doc Return x rounded to an integer.
func (c *context) toIntegralValue(t *object.Thread, x number) (object.Value, error) {
	return c.unary(t, (*calc).ToIntegral, x)
}

//py:method add(x, y, /)
//py:doc Return x + y.
func (c *context) add(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).Add, x, y)
}

//py:method subtract(x, y, /)
//py:doc Return x - y.
func (c *context) subtract(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).Subtract, x, y)
}

//py:method multiply(x, y, /)
//py:doc Return x * y.
func (c *context) multiply(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).Multiply, x, y)
}

//py:method divide(x, y, /)
//py:doc Return x / y.
func (c *context) divide(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).Divide, x, y)
}

//py:method divide_int(x, y, /)
//py:doc Return the integer part of x / y.
func (c *context) divideInt(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).DivideInteger, x, y)
}

//py:method remainder(x, y, /)
//py:doc Return what divide_int leaves over.
func (c *context) remainder(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).Remainder, x, y)
}

//py:method quantize(x, y, /)
//py:doc Return x rounded to the exponent of y.
func (c *context) quantize(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).Quantize, x, y)
}

//py:method compare(x, y, /)
//py:doc Return -1, 0, 1 or NaN, as x compares with y.
func (c *context) compare(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).Compare, x, y)
}

//py:method compare_signal(x, y, /)
//py:doc Return the result of compare, but signal for any NaN.
func (c *context) compareSignal(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).CompareSignal, x, y)
}

//py:method compare_total(x, y, /)
//py:doc Return -1, 0 or 1, as x compares with y in the total order.
func (c *context) compareTotal(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).CompareTotal, x, y)
}

//py:method compare_total_mag(x, y, /)
//py:doc Return the result of compare_total without regard to signs.
func (c *context) compareTotalMag(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).CompareTotalMag, x, y)
}

//py:method copy_sign(x, y, /)
//py:doc Return x with the sign of y.
func (c *context) copySign(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).CopySign, x, y)
}

//py:method logical_and(x, y, /)
//py:doc Return the digit-wise and of x and y.
func (c *context) logicalAnd(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).And, x, y)
}

//py:method logical_or(x, y, /)
//py:doc Return the digit-wise or of x and y.
func (c *context) logicalOr(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).Or, x, y)
}

//py:method logical_xor(x, y, /)
//py:doc Return the digit-wise exclusive or of x and y.
func (c *context) logicalXor(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).Xor, x, y)
}

//py:method max(x, y, /)
//py:doc Return the greater of x and y.
func (c *context) max(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).Max, x, y)
}

//py:method max_mag(x, y, /)
//py:doc Return whichever of x and y has the greater magnitude.
func (c *context) maxMag(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).MaxMag, x, y)
}

//py:method min(x, y, /)
//py:doc Return the lesser of x and y.
func (c *context) min(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).Min, x, y)
}

//py:method min_mag(x, y, /)
//py:doc Return whichever of x and y has the lesser magnitude.
func (c *context) minMag(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).MinMag, x, y)
}

//py:method next_toward(x, y, /)
//py:doc Return the neighbour of x on the side of y.
func (c *context) nextToward(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).NextToward, x, y)
}

//py:method remainder_near(x, y, /)
//py:doc Return x less the nearest multiple of y.
func (c *context) remainderNear(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).RemainderNear, x, y)
}

//py:method rotate(x, y, /)
//py:doc Return x with its digits rotated left by y places.
func (c *context) rotate(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).Rotate, x, y)
}

//py:method scaleb(x, y, /)
//py:doc Return x with y added to its exponent.
func (c *context) scaleb(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).ScaleB, x, y)
}

//py:method shift(x, y, /)
//py:doc Return x with its digits shifted left by y places.
func (c *context) shift(t *object.Thread, x, y number) (object.Value, error) {
	return c.binary(t, (*calc).Shift, x, y)
}

//py:method is_finite(x, /)
//py:doc Return whether x is finite.
func (c *context) isFinite(x number) bool { return x.Kind() == decnum.Finite }

//py:method is_infinite(x, /)
//py:doc Return whether x is infinite.
func (c *context) isInfinite(x number) bool { return x.Kind() == decnum.Infinite }

//py:method is_nan(x, /)
//py:doc Return whether x is a NaN.
func (c *context) isNan(x number) bool { return x.IsNaN() }

//py:method is_qnan(x, /)
//py:doc Return whether x is a quiet NaN.
func (c *context) isQnan(x number) bool { return x.Kind() == decnum.QuietNaN }

//py:method is_snan(x, /)
//py:doc Return whether x is a signaling NaN.
func (c *context) isSnan(x number) bool { return x.Kind() == decnum.SignalingNaN }

//py:method is_signed(x, /)
//py:doc Return whether x has a minus sign.
func (c *context) isSigned(x number) bool { return x.IsSigned() }

//py:method is_zero(x, /)
//py:doc Return whether x is a zero.
func (c *context) isZero(x number) bool { return x.IsZero() }

//py:method is_normal(x, /)
//py:doc Return whether x is finite, and neither zero nor subnormal.
func (c *context) isNormal(t *object.Thread, x number) (bool, error) {
	return ask(t, c.Value(), (*calc).IsNormal, x)
}

//py:method is_subnormal(x, /)
//py:doc Return whether x is subnormal.
func (c *context) isSubnormal(t *object.Thread, x number) (bool, error) {
	return ask(t, c.Value(), (*calc).IsSubnormal, x)
}

//py:method number_class(x, /)
//py:doc Return the name of the class of x.
func (c *context) numberClass(t *object.Thread, x number) (string, error) {
	return ask(t, c.Value(), (*calc).Class, x)
}

//py:method copy_abs(x, /)
//py:doc Return x without its sign.
func (c *context) copyAbs(t *object.Thread, x number) object.Value {
	return newDecimal(t, x.WithSign(false))
}

//py:method copy_negate(x, /)
//py:doc Return x with the opposite sign.
func (c *context) copyNegate(t *object.Thread, x number) object.Value {
	return newDecimal(t, x.WithSign(!x.IsSigned()))
}

//py:method radix()
//py:doc Return ten.
func (c *context) radix(t *object.Thread) object.Value { return newDecimal(t, decnum.FromInt(10)) }

//py:method is_canonical(x, /)
//py:doc Return True: every Decimal is canonical.
func (c *context) isCanonical(_ *decimal) bool { return true }

//py:method canonical(x, /)
//py:doc Return x itself.
func (c *context) canonical(x *decimal) *decimal { return x }

//py:method copy_decimal(x, /)
//py:doc Return x as a Decimal, without rounding it.
func (c *context) copyDecimal(t *object.Thread, x number) object.Value { return newDecimal(t, x) }

//py:method same_quantum(x, y, /)
//py:doc Return whether x and y have the same exponent.
func (c *context) sameQuantum(x, y number) bool { return x.SameQuantum(y) }

//py:method fma(x, y, z, /)
//py:doc Return x * y + z, rounded once.
func (c *context) fma(t *object.Thread, x, y, z number) (object.Value, error) {
	return c.ternary(t, (*calc).FMA, x, y, z)
}

//py:method divmod(x, y, /)
//py:doc Return the results of divide_int and remainder.
func (c *context) divmod(t *object.Thread, x, y number) (object.Value, error) {
	var q, r number
	err := c.run(t, func(k *calc) { q, r = k.DivMod(x, y) })
	return t.Pack(newDecimal(t, q), newDecimal(t, r)), err
}

//py:method power(a, b, modulo=None)
//py:doc Return a ** b, or exactly a ** b % modulo.
func (c *context) power(t *object.Thread, a, b number, modulo object.Value) (object.Value, error) {
	if modulo.IsNone() {
		return c.binary(t, (*calc).Power, a, b)
	}
	m, err := toNumber(t, modulo)
	if err != nil {
		return object.Value{}, err
	}
	return c.ternary(t, (*calc).PowerMod, a, b, m)
}
