package object

import (
	"math"

	"github.com/subpy/subpy/internal/algo/arith"
)

// complexResult converts what a function of package arith returned.
func (t *Thread) complexResult(z complex128, err error) (Value, error) {
	if err != nil {
		return Null, t.ArithError(err)
	}
	return t.NewComplex(z).Value(), nil
}

// complexOperand is an operand of complex arithmetic. A real one has no imaginary part at all,
// rather than a zero that would lose the sign of another zero or turn an infinity into a NaN.
type complexOperand struct {
	z      complex128
	isReal bool
}

func (t *Thread) complexOperand(v Value) (complexOperand, bool, error) {
	if c, ok := AsComplex(v); ok {
		return complexOperand{z: c.value}, true, nil
	}
	f, ok, err := t.realOperand(v)
	return complexOperand{complex(f, 0), true}, ok, err
}

func (t *Thread) complexOperator(a, b Value, apply func(x, y complexOperand) (complex128, error)) (Value, error) {
	x, ok, err := t.complexOperand(a)
	if !ok {
		return NotImplemented, err
	}
	y, ok, err := t.complexOperand(b)
	if !ok {
		return NotImplemented, err
	}
	return t.complexResult(apply(x, y))
}

func (x complexOperand) plus(y complexOperand) (complex128, error) {
	switch {
	case x.isReal:
		return complex(real(x.z)+real(y.z), imag(y.z)), nil
	case y.isReal:
		return complex(real(x.z)+real(y.z), imag(x.z)), nil
	}
	return x.z + y.z, nil
}

func (x complexOperand) minus(y complexOperand) (complex128, error) {
	return x.plus(complexOperand{-y.z, y.isReal})
}

func (x complexOperand) times(y complexOperand) (complex128, error) {
	switch {
	case x.isReal:
		return arith.ComplexScale(y.z, real(x.z)), nil
	case y.isReal:
		return arith.ComplexScale(x.z, real(y.z)), nil
	}
	return arith.ComplexMul(x.z, y.z), nil
}

func (x complexOperand) over(y complexOperand) (complex128, error) {
	switch {
	case y.z == 0:
		return 0, arith.ErrZeroDivision
	case x.isReal:
		return arith.RealDivComplex(real(x.z), y.z)
	case y.isReal:
		return complex(real(x.z)/real(y.z), imag(x.z)/real(y.z)), nil
	}
	return arith.ComplexDiv(x.z, y.z)
}

func (x complexOperand) toThe(y complexOperand) (complex128, error) {
	return arith.ComplexPow(x.z, y.z)
}

//py:slot complex.Add symmetric
func complexAdd(t *Thread, a, b Value) (Value, error) {
	return t.complexOperator(a, b, complexOperand.plus)
}

//py:slot complex.Sub symmetric
func complexSub(t *Thread, a, b Value) (Value, error) {
	return t.complexOperator(a, b, complexOperand.minus)
}

//py:slot complex.Mul symmetric
func complexMul(t *Thread, a, b Value) (Value, error) {
	return t.complexOperator(a, b, complexOperand.times)
}

//py:slot complex.TrueDiv symmetric
func complexDiv(t *Thread, a, b Value) (Value, error) {
	return t.complexOperator(a, b, complexOperand.over)
}

//py:slot complex.Pow symmetric
func complexPow(t *Thread, a, b Value) (Value, error) {
	return t.complexOperator(a, b, complexOperand.toThe)
}

//py:slot complex.PowMod
func complexPowMod(t *Thread, base, exponent, _ Value) (Value, error) {
	return t.complexOperator(base, exponent, func(_, _ complexOperand) (complex128, error) {
		return 0, t.ValueErrorf("complex modulo")
	})
}

//py:slot Neg
func (c *Complex) neg(t *Thread) *Complex { return t.NewComplex(-c.value) }

//py:slot Abs
func (c *Complex) abs(t *Thread) (Value, error) { return t.floatResult(arith.ComplexAbs(c.value)) }

//py:slot Bool
func (c *Complex) truth() bool { return c.value != 0 }

//py:slot Compare
func (c *Complex) compare(other Value, op CompareOp) Value {
	if !op.IsEquality() {
		return NotImplemented
	}
	var equal bool
	if right, ok := AsComplex(other); ok {
		equal = c.value == right.value
	} else if f, ok := AsFloat(other); ok {
		equal = c.value == complex(f, 0)
	} else if other.IsInt() {
		equal = imag(c.value) == 0 && !math.IsNaN(real(c.value)) && compareIntToFloat(other, real(c.value)) == 0
	} else {
		return NotImplemented
	}
	return Bool(equal == (op == OpEq))
}

//py:slot Hash
func (c *Complex) hash(t *Thread) int64 {
	return arith.HashComplex(t.hashFloat(real(c.value), c.Value()), t.hashFloat(imag(c.value), c.Value()))
}
