package decimal

import (
	"github.com/subpy/subpy/internal/algo/arith"
	"github.com/subpy/subpy/internal/algo/decnum"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:slot Hash
func (d *decimal) hash(t *object.Thread) (int64, error) {
	x, magnitude := d.number, int64(arith.HashInf)
	var err error
	switch x.Kind() {
	case decnum.SignalingNaN:
		return 0, t.TypeErrorf("Cannot hash a signaling NaN value")
	case decnum.QuietNaN:
		return t.IdentityHash(d.Value()), nil
	case decnum.Finite:
		magnitude, err = evaluate(t, func(k *calc) int64 { return k.Residue(x, arith.HashModulus) })
	case decnum.Infinite:
	}
	if x.IsSigned() {
		magnitude = -magnitude
	}
	return arith.HashInt(magnitude), err
}

//py:slot Compare
func (d *decimal) richCompare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	x := d.number
	y, ok := operand(other)
	if !ok {
		var err error
		if x, y, ok, err = mixedOperands(t, x, other, op); !ok || err != nil {
			return object.NotImplemented, err
		}
	}
	if !x.IsNaN() && !y.IsNaN() {
		order, err := evaluate(t, func(k *calc) int { return k.Order(x, y) })
		return object.Bool(op.Holds(order)), err
	}
	var err error
	if !op.IsEquality() || x.Kind() == decnum.SignalingNaN || y.Kind() == decnum.SignalingNaN {
		err = currentContext(t).signal(t, decnum.InvalidOperation)
	}
	return object.Bool(op.IsEquality() && op.Holds(1)), err
}

// mixedOperands returns numbers that compare as d does with a float, a complex or a rational number.
func mixedOperands(t *object.Thread, d number, other object.Value, op object.CompareOp) (x, y number, ok bool, err error) {
	if z, ok := object.AsComplex(other); ok && op.IsEquality() && imag(z.Number()) == 0 {
		other = object.Float(real(z.Number()))
	}
	if other.IsA(object.FloatType) {
		c := currentContext(t)
		if c.flags |= decnum.FloatOperation; !op.IsEquality() {
			if err := c.signal(t, decnum.FloatOperation); err != nil {
				return x, y, false, err
			}
		}
		y, err = exactValue(t, other)
		return d, y, true, err
	}
	s, err := stateWithClasses(t)
	if err != nil {
		return x, y, false, err
	}
	if ok, err := t.IsInstance(other, s.rational); !ok || err != nil {
		return x, y, false, err
	}
	if y, err = numberAttr(t, other, names.numerator); err != nil || d.Kind() != decnum.Finite {
		return d, y, true, err
	}
	denominator, err := numberAttr(t, other, names.denominator)
	if err == nil {
		x, err = evaluate(t, func(k *calc) number { return k.Product(d, denominator) })
	}
	return x, y, true, err
}

func numberAttr(t *object.Thread, v object.Value, name *object.Str) (number, error) {
	attr, err := t.GetAttr(v, name)
	if err != nil {
		return number{}, err
	}
	return toNumber(t, attr)
}
