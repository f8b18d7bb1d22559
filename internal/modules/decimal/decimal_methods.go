package decimal

import (
	"github.com/subpy/subpy/internal/algo/decnum"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:method exp(context=None)
//py:doc Return e raised to the power of the number.
func (d *decimal) exp(t *object.Thread, ctx object.Value) (object.Value, error) {
	return d.unary(t, (*calc).Exp, ctx)
}

//py:method ln(context=None)
//py:doc Return the natural logarithm of the number.
func (d *decimal) ln(t *object.Thread, ctx object.Value) (object.Value, error) {
	return d.unary(t, (*calc).Ln, ctx)
}

//py:method log10(context=None)
//py:doc Return the logarithm of the number in base ten.
func (d *decimal) log10(t *object.Thread, ctx object.Value) (object.Value, error) {
	return d.unary(t, (*calc).Log10, ctx)
}

//py:method logb(context=None)
//py:doc Return the exponent of the first digit of the number.
func (d *decimal) logb(t *object.Thread, ctx object.Value) (object.Value, error) {
	return d.unary(t, (*calc).LogB, ctx)
}

//py:method logical_invert(context=None)
//py:doc Return the digit-wise inversion of the number.
func (d *decimal) logicalInvert(t *object.Thread, ctx object.Value) (object.Value, error) {
	return d.unary(t, (*calc).Invert, ctx)
}

//py:method next_minus(context=None)
//py:doc Return the greatest representable number below the number.
func (d *decimal) nextMinus(t *object.Thread, ctx object.Value) (object.Value, error) {
	return d.unary(t, (*calc).NextMinus, ctx)
}

//py:method next_plus(context=None)
//py:doc Return the least representable number above the number.
func (d *decimal) nextPlus(t *object.Thread, ctx object.Value) (object.Value, error) {
	return d.unary(t, (*calc).NextPlus, ctx)
}

//py:method normalize(context=None)
//py:doc Return the number, rounded and without trailing zeros.
func (d *decimal) normalize(t *object.Thread, ctx object.Value) (object.Value, error) {
	return d.unary(t, (*calc).Reduce, ctx)
}

//py:method sqrt(context=None)
//py:doc Return the square root of the number.
func (d *decimal) sqrt(t *object.Thread, ctx object.Value) (object.Value, error) {
	return d.unary(t, (*calc).Sqrt, ctx)
}

//py:method to_integral_exact(rounding=None, context=None)
//py:doc Return the number rounded to an integer, signalling Inexact and Rounded.
func (d *decimal) toIntegralExact(t *object.Thread, rounding, ctx object.Value) (object.Value, error) {
	return d.withRounding(t, (*calc).ToIntegralExact, rounding, ctx)
}

//py:method to_integral_value(rounding=None, context=None)
//py:method to_integral(rounding=None, context=None)
//py:doc Return the number rounded to an integer.
func (d *decimal) toIntegralValue(t *object.Thread, rounding, ctx object.Value) (object.Value, error) {
	return d.withRounding(t, (*calc).ToIntegral, rounding, ctx)
}

//py:method compare(other, context=None)
//py:doc Return -1, 0, 1 or NaN, as the number compares with other.
func (d *decimal) compare(t *object.Thread, other number, ctx object.Value) (object.Value, error) {
	return d.binary(t, (*calc).Compare, other, ctx)
}

//py:method compare_signal(other, context=None)
//py:doc Return the result of compare, but signal for any NaN.
func (d *decimal) compareSignal(t *object.Thread, other number, ctx object.Value) (object.Value, error) {
	return d.binary(t, (*calc).CompareSignal, other, ctx)
}

//py:method compare_total(other, context=None)
//py:doc Return -1, 0 or 1, as the number compares with other in the total order.
func (d *decimal) compareTotal(t *object.Thread, other number, ctx object.Value) (object.Value, error) {
	return d.binary(t, (*calc).CompareTotal, other, ctx)
}

//py:method compare_total_mag(other, context=None)
//py:doc Return the result of compare_total without regard to signs.
func (d *decimal) compareTotalMag(t *object.Thread, other number, ctx object.Value) (object.Value, error) {
	return d.binary(t, (*calc).CompareTotalMag, other, ctx)
}

//py:method copy_sign(other, context=None)
//py:doc Return the number with the sign of other.
func (d *decimal) copySign(t *object.Thread, other number, ctx object.Value) (object.Value, error) {
	return d.binary(t, (*calc).CopySign, other, ctx)
}

//py:method logical_and(other, context=None)
//py:doc Return the digit-wise and of the number and other.
func (d *decimal) logicalAnd(t *object.Thread, other number, ctx object.Value) (object.Value, error) {
	return d.binary(t, (*calc).And, other, ctx)
}

//py:method logical_or(other, context=None)
//py:doc Return the digit-wise or of the number and other.
func (d *decimal) logicalOr(t *object.Thread, other number, ctx object.Value) (object.Value, error) {
	return d.binary(t, (*calc).Or, other, ctx)
}

//py:method logical_xor(other, context=None)
//py:doc Return the digit-wise exclusive or of the number and other.
func (d *decimal) logicalXor(t *object.Thread, other number, ctx object.Value) (object.Value, error) {
	return d.binary(t, (*calc).Xor, other, ctx)
}

//py:method max(other, context=None)
//py:doc Return the greater of the number and other.
func (d *decimal) max(t *object.Thread, other number, ctx object.Value) (object.Value, error) {
	return d.binary(t, (*calc).Max, other, ctx)
}

//py:method max_mag(other, context=None)
//py:doc Return whichever of the number and other has the greater magnitude.
func (d *decimal) maxMag(t *object.Thread, other number, ctx object.Value) (object.Value, error) {
	return d.binary(t, (*calc).MaxMag, other, ctx)
}

//py:method min(other, context=None)
//py:doc Return the lesser of the number and other.
func (d *decimal) min(t *object.Thread, other number, ctx object.Value) (object.Value, error) {
	return d.binary(t, (*calc).Min, other, ctx)
}

//py:method min_mag(other, context=None)
//py:doc Return whichever of the number and other has the lesser magnitude.
func (d *decimal) minMag(t *object.Thread, other number, ctx object.Value) (object.Value, error) {
	return d.binary(t, (*calc).MinMag, other, ctx)
}

//py:method next_toward(other, context=None)
//py:doc Return the neighbour of the number on the side of other.
func (d *decimal) nextToward(t *object.Thread, other number, ctx object.Value) (object.Value, error) {
	return d.binary(t, (*calc).NextToward, other, ctx)
}

//py:method remainder_near(other, context=None)
//py:doc Return the number less the nearest multiple of other.
func (d *decimal) remainderNear(t *object.Thread, other number, ctx object.Value) (object.Value, error) {
	return d.binary(t, (*calc).RemainderNear, other, ctx)
}

//py:method rotate(other, context=None)
//py:doc Return the number with its digits rotated left by other places.
func (d *decimal) rotate(t *object.Thread, other number, ctx object.Value) (object.Value, error) {
	return d.binary(t, (*calc).Rotate, other, ctx)
}

//py:method scaleb(other, context=None)
//py:doc Return the number with other added to its exponent.
func (d *decimal) scaleb(t *object.Thread, other number, ctx object.Value) (object.Value, error) {
	return d.binary(t, (*calc).ScaleB, other, ctx)
}

//py:method shift(other, context=None)
//py:doc Return the number with its digits shifted left by other places.
func (d *decimal) shift(t *object.Thread, other number, ctx object.Value) (object.Value, error) {
	return d.binary(t, (*calc).Shift, other, ctx)
}

//py:method is_finite()
//py:doc Return whether the number is finite.
func (d *decimal) isFinite() bool { return d.number.Kind() == decnum.Finite }

//py:method is_infinite()
//py:doc Return whether the number is infinite.
func (d *decimal) isInfinite() bool { return d.number.Kind() == decnum.Infinite }

//py:method is_nan()
//py:doc Return whether the number is a NaN.
func (d *decimal) isNan() bool { return d.number.IsNaN() }

//py:method is_qnan()
//py:doc Return whether the number is a quiet NaN.
func (d *decimal) isQnan() bool { return d.number.Kind() == decnum.QuietNaN }

//py:method is_snan()
//py:doc Return whether the number is a signaling NaN.
func (d *decimal) isSnan() bool { return d.number.Kind() == decnum.SignalingNaN }

//py:method is_signed()
//py:doc Return whether the number has a minus sign.
func (d *decimal) isSigned() bool { return d.number.IsSigned() }

//py:method is_zero()
//py:doc Return whether the number is a zero.
func (d *decimal) isZero() bool { return d.number.IsZero() }

//py:method is_normal(context=None)
//py:doc Return whether the number is finite, and neither zero nor subnormal.
func (d *decimal) isNormal(t *object.Thread, ctx object.Value) (bool, error) {
	return ask(t, ctx, (*calc).IsNormal, d.number)
}

//py:method is_subnormal(context=None)
//py:doc Return whether the number is subnormal.
func (d *decimal) isSubnormal(t *object.Thread, ctx object.Value) (bool, error) {
	return ask(t, ctx, (*calc).IsSubnormal, d.number)
}

//py:method number_class(context=None)
//py:doc Return the name of the class of the number.
func (d *decimal) numberClass(t *object.Thread, ctx object.Value) (string, error) {
	return ask(t, ctx, (*calc).Class, d.number)
}

//py:method copy_abs()
//py:doc Return the number without its sign.
func (d *decimal) copyAbs(t *object.Thread) object.Value {
	return newDecimal(t, d.number.WithSign(false))
}

//py:method copy_negate()
//py:doc Return the number with the opposite sign.
func (d *decimal) copyNegate(t *object.Thread) object.Value {
	return newDecimal(t, d.number.WithSign(!d.number.IsSigned()))
}

//py:method radix()
//py:doc Return ten.
func (d *decimal) radix(t *object.Thread) object.Value { return newDecimal(t, decnum.FromInt(10)) }

//py:method is_canonical()
//py:doc Return True: every Decimal is canonical.
func (d *decimal) isCanonical() bool { return true }

//py:method same_quantum(other, context=None)
//py:doc Return whether the number and other have the same exponent.
func (d *decimal) sameQuantum(t *object.Thread, other number, ctx object.Value) (bool, error) {
	_, err := contextOr(t, ctx)
	return d.number.SameQuantum(other), err
}

//py:method adjusted()
//py:doc Return the exponent of the first digit.
func (d *decimal) adjusted(t *object.Thread) (int64, error) {
	return evaluate(t, func(k *calc) int64 { return k.Adjusted(d.number) })
}

//py:method quantize(exp, rounding=None, context=None)
//py:doc Return the number rounded to the exponent of exp.
func (d *decimal) quantize(t *object.Thread, exp number, rounding, ctx object.Value) (object.Value, error) {
	return d.withRounding(t, func(k *calc, x number) number { return k.Quantize(x, exp) }, rounding, ctx)
}

//py:method fma(other, third, context=None)
//py:doc Return the number * other + third, rounded once.
func (d *decimal) fma(t *object.Thread, other, third number, ctx object.Value) (object.Value, error) {
	return d.unary(t, func(k *calc, x number) number { return k.FMA(x, other, third) }, ctx)
}
