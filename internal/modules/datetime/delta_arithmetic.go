package datetime

import (
	"math/big"

	"github.com/subpy/subpy/internal/engine/object"
)

func bothDeltas(a, b object.Value) (x, y *delta, ok bool) {
	x, isLeft := asDelta(a)
	y, isRight := asDelta(b)
	return x, y, isLeft && isRight
}

//py:slot timedelta.Add symmetric
func addDeltas(t *object.Thread, a, b object.Value) (object.Value, error) {
	x, y, ok := bothDeltas(a, b)
	if !ok {
		return object.NotImplemented, nil
	}
	return spanOf(x.seconds+y.seconds, x.micros+y.micros).instance(t, deltaType)
}

//py:slot timedelta.Sub symmetric
func subtractDeltas(t *object.Thread, a, b object.Value) (object.Value, error) {
	x, y, ok := bothDeltas(a, b)
	if !ok {
		return object.NotImplemented, nil
	}
	return spanOf(x.seconds-y.seconds, x.micros-y.micros).instance(t, deltaType)
}

//py:slot Neg
func (d *delta) neg(t *object.Thread) (object.Value, error) {
	return d.negated().instance(t, deltaType)
}

//py:slot Pos
func (d *delta) pos(t *object.Thread) (object.Value, error) { return d.instance(t, deltaType) }

//py:slot Abs
func (d *delta) abs(t *object.Thread) (object.Value, error) {
	if d.seconds < 0 {
		return d.neg(t)
	}
	return d.pos(t)
}

func deltaOfInt(t *object.Thread, micros object.Value) (object.Value, error) {
	s, err := spanOfInt(t, micros)
	if err != nil {
		return object.Null, err
	}
	return s.instance(t, deltaType)
}

// apply returns the duration that op makes of d's microseconds and an int.
func (d *delta) apply(t *object.Thread, op object.BinaryOp, n object.Value) (object.Value, error) {
	if !n.IsSmallInt() {
		n = t.BigInt(n.Big()) // a subclass's operators could return anything
	}
	micros, err := t.Binary(op, d.totalValue(t), n)
	if err != nil {
		return object.Null, err
	}
	return deltaOfInt(t, micros)
}

// scale multiplies d by a fraction of ints, and rounds half to even.
func (d *delta) scale(t *object.Thread, numerator, denominator object.Value) (object.Value, error) {
	divisor := t.BigInt(denominator.Big())
	product, err := t.Binary(object.OpMul, d.totalValue(t), t.BigInt(numerator.Big()))
	if err != nil {
		return object.Null, err
	}
	pair, err := t.Binary(object.OpDivMod, product, divisor)
	if err != nil {
		return object.Null, err
	}
	parts, _ := pair.ExactItems()
	quotient := parts[0].Big()
	if order := new(big.Int).Lsh(parts[1].Big(), 1).CmpAbs(divisor.Big()); order > 0 || order == 0 && quotient.Bit(0) == 1 {
		quotient = new(big.Int).Add(quotient, big.NewInt(1))
	}
	return deltaOfInt(t, t.BigInt(quotient))
}

func ratioOf(t *object.Thread, float object.Value) (numerator, denominator object.Value, err error) {
	ratio, err := t.CallMethod(float, names.as_integer_ratio)
	if err != nil {
		return object.Null, object.Null, err
	}
	switch pair, ok := object.AsTuple(ratio); {
	case !ok:
		err = t.TypeErrorf("unexpected return type from as_integer_ratio(): expected tuple, not '%s'", ratio.TypeName())
	case len(pair.Items) != 2:
		err = t.ValueErrorf("as_integer_ratio() must return a 2-tuple")
	case !pair.Items[0].IsInt() || !pair.Items[1].IsInt():
		err = t.TypeErrorf("as_integer_ratio() must return integers")
	default:
		return pair.Items[0], pair.Items[1], nil
	}
	return object.Null, object.Null, err
}

//py:slot Mul RMul
func (d *delta) multiply(t *object.Thread, factor object.Value) (object.Value, error) {
	if factor.IsInt() {
		return d.apply(t, object.OpMul, factor)
	}
	if !factor.IsA(object.FloatType) {
		return object.NotImplemented, nil
	}
	numerator, denominator, err := ratioOf(t, factor)
	if err != nil {
		return object.Null, err
	}
	return d.scale(t, numerator, denominator)
}

//py:slot timedelta.TrueDiv symmetric
func divideDelta(t *object.Thread, a, b object.Value) (object.Value, error) {
	switch x, y, both := bothDeltas(a, b); {
	case both:
		return t.Binary(object.OpTrueDiv, x.totalValue(t), y.totalValue(t))
	case b.IsInt():
		return x.scale(t, object.Int(1), b)
	case b.IsA(object.FloatType):
		numerator, denominator, err := ratioOf(t, b)
		if err != nil {
			return object.Null, err
		}
		return x.scale(t, denominator, numerator)
	}
	return object.NotImplemented, nil
}

//py:slot timedelta.FloorDiv symmetric
func floorDivideDelta(t *object.Thread, a, b object.Value) (object.Value, error) {
	switch x, y, both := bothDeltas(a, b); {
	case both:
		return t.Binary(object.OpFloorDiv, x.totalValue(t), y.totalValue(t))
	case b.IsInt():
		return x.apply(t, object.OpFloorDiv, b)
	}
	return object.NotImplemented, nil
}

//py:slot timedelta.Mod symmetric
func deltaRemainder(t *object.Thread, a, b object.Value) (object.Value, error) {
	x, y, ok := bothDeltas(a, b)
	if !ok {
		return object.NotImplemented, nil
	}
	return x.apply(t, object.OpMod, y.totalValue(t))
}

//py:slot timedelta.DivMod symmetric
func deltaDivMod(t *object.Thread, a, b object.Value) (object.Value, error) {
	remainder, err := deltaRemainder(t, a, b)
	if err != nil || remainder.IsNotImplemented() {
		return remainder, err
	}
	quotient, err := floorDivideDelta(t, a, b)
	return t.Pack(quotient, remainder), err
}
