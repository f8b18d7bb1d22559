package builtins

import (
	"math"

	"github.com/subpy/subpy/internal/algo/arith"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:function abs(x, /)
//py:doc Return the magnitude of a number.
func abs(t *object.Thread, v object.Value) (object.Value, error) { return t.Abs(v) }

//py:function divmod(x, y, /)
//py:doc Return (x // y, x % y).
func divmod(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.OpDivMod, a, b)
}

//py:function pow(base, exp, mod=None)
//py:doc Return base ** exp, reduced modulo mod if that is given.
func pow(t *object.Thread, base, exponent, modulus object.Value) (object.Value, error) {
	return t.PowMod(base, exponent, modulus)
}

//py:function round(number, ndigits=None)
//py:doc Round to ndigits decimal places, or to an integer. A tie goes to the even neighbour.
func round(t *object.Thread, v, digits object.Value) (result object.Value, err error) {
	if digits.IsNone() {
		result, err = t.CallSpecial(v, names.__round__)
	} else {
		result, err = t.CallSpecial(v, names.__round__, digits)
	}
	if result.IsNull() && err == nil {
		err = t.TypeErrorf("type %s doesn't define __round__ method", v.TypeName())
	}
	return result, err
}

//py:function sum(iterable, /, start=0)
//py:doc Return start plus the items of iterable.
func sum(t *object.Thread, iterable, start object.Value) (object.Value, error) {
	switch {
	case start.IsA(object.StrType):
		return object.Null, t.TypeErrorf("sum() can't sum strings [use ''.join(seq) instead]")
	case start.IsA(object.BytesType):
		return object.Null, t.TypeErrorf("sum() can't sum bytes [use b''.join(seq) instead]")
	case start.IsA(object.ByteArrayType):
		return object.Null, t.TypeErrorf("sum() can't sum bytearray [use b''.join(seq) instead]")
	}
	if total := plainSum(t, iterable, start); !total.IsNull() {
		return total, nil
	}
	running, mark := runningSum{total: start}, t.Hold(start)
	defer t.Release(mark)
	for item, err := range t.Items(iterable) {
		if err == nil {
			err = running.add(t, item)
			t.Rehold(mark, running.total)
		}
		if err != nil {
			return object.Null, err
		}
	}
	return running.settle(t), nil
}

// runningSum adds floats and complex numbers with compensation for their rounding errors.
type runningSum struct {
	total object.Value
	lost  complex128
}

func (s *runningSum) add(t *object.Thread, item object.Value) (err error) {
	total := &s.total
	if total.IsSmallInt() && item.IsSmallInt() {
		if n, ok := arith.Add(total.SmallInt(), item.SmallInt()); ok {
			*total = object.Int(n)
			return nil
		}
	}
	x, isReal := plainReal(item)
	switch {
	case isReal && total.IsUnboxedFloat():
		sum, lost := twoSum(total.UnboxedFloat(), x)
		*total, s.lost = object.Float(sum), s.lost+complex(lost, 0)
	case total.Is(object.ComplexType) && (isReal || item.Is(object.ComplexType)):
		z := object.Unchecked[object.Complex](*total).Number()
		im, imLost := imag(z), 0.0
		if !isReal {
			addend := object.Unchecked[object.Complex](item).Number()
			x = real(addend)
			im, imLost = twoSum(im, imag(addend))
		}
		re, reLost := twoSum(real(z), x)
		*total, s.lost = t.NewComplex(complex(re, im)).Value(), s.lost+complex(reLost, imLost)
	default:
		*total, err = t.Binary(object.OpAdd, s.settle(t), item)
	}
	return err
}

func plainReal(v object.Value) (float64, bool) {
	if v.IsSmallInt() || v.IsBool() {
		return float64(v.SmallInt()), true
	}
	return v.UnboxedFloat(), v.IsUnboxedFloat()
}

// twoSum returns a + b, and what rounding took from it.
func twoSum(a, b float64) (sum, lost float64) {
	if math.Abs(a) < math.Abs(b) {
		a, b = b, a
	}
	sum = a + b
	return sum, a - sum + b
}

func restore(x, lost float64) float64 {
	if lost != 0 && arith.IsFinite(lost) {
		return x + lost
	}
	return x
}

// settle returns the total, with what it has lost put back.
func (s *runningSum) settle(t *object.Thread) object.Value {
	total, lost := s.total, s.lost
	s.lost = 0
	switch {
	case lost != 0 && total.IsUnboxedFloat():
		return object.Float(restore(total.UnboxedFloat(), real(lost)))
	case lost != 0 && total.Is(object.ComplexType):
		z := object.Unchecked[object.Complex](total).Number()
		return t.NewComplex(complex(restore(real(z), real(lost)), restore(imag(z), imag(lost)))).Value()
	}
	return total
}
