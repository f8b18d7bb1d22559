package object

import (
	"cmp"
	"math"

	"github.com/subpy/subpy/internal/algo/arith"
)

// floatResult converts what a function of package arith returned.
func (t *Thread) floatResult(f float64, err error) (Value, error) {
	if err != nil {
		return Null, t.ArithError(err)
	}
	return Float(f), nil
}

// realOperand converts a float or an int. ok is false for anything else, and after an error.
func (t *Thread) realOperand(v Value) (f float64, ok bool, err error) {
	if f, ok := AsFloat(v); ok || !v.IsInt() {
		return f, ok, nil
	}
	f, err = IntToFloat(t, v)
	return f, err == nil, err
}

func (t *Thread) realOperands(a, b Value) (x, y float64, ok bool, err error) {
	if x, ok, err = t.realOperand(a); ok {
		y, ok, err = t.realOperand(b)
	}
	return x, y, ok, err
}

// divisionOperands is realOperands for an operator whose right operand must not be zero.
func (t *Thread) divisionOperands(a, b Value) (x, y float64, ok bool, err error) {
	if x, y, ok, err = t.realOperands(a, b); ok && y == 0 {
		return 0, 0, false, t.ArithError(arith.ErrZeroDivision)
	}
	return x, y, ok, err
}

//py:slot float.Add symmetric
func floatAdd(t *Thread, a, b Value) (Value, error) {
	x, y, ok, err := t.realOperands(a, b)
	if !ok {
		return NotImplemented, err
	}
	return Float(x + y), nil
}

//py:slot float.Sub symmetric
func floatSub(t *Thread, a, b Value) (Value, error) {
	x, y, ok, err := t.realOperands(a, b)
	if !ok {
		return NotImplemented, err
	}
	return Float(x - y), nil
}

//py:slot float.Mul symmetric
func floatMul(t *Thread, a, b Value) (Value, error) {
	x, y, ok, err := t.realOperands(a, b)
	if !ok {
		return NotImplemented, err
	}
	return Float(x * y), nil
}

//py:slot float.TrueDiv symmetric
func floatTrueDiv(t *Thread, a, b Value) (Value, error) {
	x, y, ok, err := t.divisionOperands(a, b)
	if !ok {
		return NotImplemented, err
	}
	return Float(x / y), nil
}

//py:slot float.FloorDiv symmetric
func floatFloorDiv(t *Thread, a, b Value) (Value, error) {
	x, y, ok, err := t.divisionOperands(a, b)
	if !ok {
		return NotImplemented, err
	}
	quotient, _ := arith.FloatDivMod(x, y)
	return Float(quotient), nil
}

//py:slot float.Mod symmetric
func floatMod(t *Thread, a, b Value) (Value, error) {
	x, y, ok, err := t.divisionOperands(a, b)
	if !ok {
		return NotImplemented, err
	}
	return Float(arith.FloatMod(x, y)), nil
}

//py:slot float.DivMod symmetric
func floatDivMod(t *Thread, a, b Value) (Value, error) {
	x, y, ok, err := t.divisionOperands(a, b)
	if !ok {
		return NotImplemented, err
	}
	quotient, remainder := arith.FloatDivMod(x, y)
	return t.Pack(Float(quotient), Float(remainder)), nil
}

//py:slot float.Pow symmetric
func floatPow(t *Thread, a, b Value) (Value, error) {
	x, y, ok, err := t.realOperands(a, b)
	switch {
	case !ok:
		return NotImplemented, err
	case arith.PowIsComplex(x, y):
		return t.complexResult(arith.ComplexPow(complex(x, 0), complex(y, 0)))
	}
	return t.floatResult(arith.FloatPow(x, y))
}

//py:slot float.PowMod
func floatPowMod(t *Thread, _, _, _ Value) (Value, error) {
	return Null, t.TypeErrorf("pow() 3rd argument not allowed unless all arguments are integers")
}

//py:slot float.Neg
func floatNeg(self Value) float64 { return -floatIn(self) }

//py:slot float.Abs
func floatAbs(self Value) float64 { return math.Abs(floatIn(self)) }

//py:slot float.Bool
func floatTruth(self Value) bool { return floatIn(self) != 0 }

//py:slot float.Compare
func floatCompare(self, other Value, op CompareOp) Value {
	x := floatIn(self)
	y, isFloat := AsFloat(other)
	switch {
	case !isFloat && !other.IsInt():
		return NotImplemented
	case math.IsNaN(x) || math.IsNaN(y):
		return Bool(op == OpNe)
	case isFloat:
		return Bool(op.Holds(cmp.Compare(x, y)))
	}
	return Bool(op.Holds(-compareIntToFloat(other, x)))
}

// compareIntToFloat compares exactly. f must not be a NaN.
func compareIntToFloat(n Value, f float64) int {
	small, large := n.IntParts()
	if large != nil {
		return arith.BigCompareFloat(large, f)
	}
	return arith.CompareFloat(small, f)
}

//py:slot float.Hash
func floatHash(t *Thread, self Value) int64 { return t.hashFloat(floatIn(self), self) }

// hashFloat hashes a float, or a part of a complex number. A NaN takes the identity of its owner.
func (t *Thread) hashFloat(f float64, owner Value) int64 {
	if math.IsNaN(f) {
		return t.IdentityHash(owner)
	}
	return arith.HashFloat(f)
}
