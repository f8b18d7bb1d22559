package object

import (
	"cmp"
	"math/big"
	"math/bits"

	"github.com/subpy/subpy/internal/algo/arith"
)

//py:slot int.Hash
func intHash(self Value) int64 {
	small, large := self.IntParts()
	if large != nil {
		return arith.HashBig(large)
	}
	return arith.HashInt(small)
}

//py:slot int.Bool
func intTruth(self Value) bool { return self.IntSign() != 0 }

//py:slot int.Compare
func intCompare(self, other Value, op CompareOp) Value {
	if !other.IsInt() {
		return NotImplemented
	}
	return Bool(op.Holds(CompareInts(self, other)))
}

// CompareInts returns -1, 0 or 1 for the order of two values for which IsInt holds.
func CompareInts(a, b Value) int {
	x, largeX := a.IntParts()
	y, largeY := b.IntParts()
	switch {
	case largeX == nil && largeY == nil:
		return cmp.Compare(x, y)
	case largeX == nil:
		return -largeY.Sign()
	case largeY == nil:
		return largeX.Sign()
	}
	return largeX.Cmp(largeY)
}

//py:getter int.imag
func intImag(Value) int { return 0 }

//py:getter int.denominator
func intDenominator(Value) int { return 1 }

//py:method int.is_integer()
//py:doc Return True, as float.is_integer does for a whole number.
func intIsInteger(Value) bool { return true }

//py:method int.as_integer_ratio()
//py:doc Return the integer and 1.
//py:doc
//py:doc >>> (-7).as_integer_ratio()
//py:doc (-7, 1)
func intRatio(t *Thread, self Value) Value { return t.Pack(exactInt(t, self), Int(1)) }

// BitLength returns the number of bits in the magnitude of v, for which IsInt must hold.
//
//py:method int.bit_length()
//py:doc Return the number of bits in the magnitude.
//py:doc
//py:doc >>> (-255).bit_length()
//py:doc 8
func BitLength(v Value) int {
	small, large := v.IntParts()
	if large != nil {
		return large.BitLen()
	}
	return bits.Len64(arith.Abs(small))
}

//py:method int.bit_count()
//py:doc Return the number of ones in the magnitude.
//py:doc
//py:doc >>> (-0b1011).bit_count()
//py:doc 3
func intBitCount(self Value) int {
	small, large := self.IntParts()
	if large != nil {
		return arith.BigOnesCount(large)
	}
	return bits.OnesCount64(arith.Abs(small))
}

//py:method int.__round__(ndigits=None, /)
func intRound(t *Thread, self, digits Value) (Value, error) {
	if digits.IsNone() {
		return exactInt(t, self), nil
	}
	places, err := t.ToSize(digits, nil)
	switch {
	case err != nil:
		return Null, err
	case places >= 0:
		return exactInt(t, self), nil
	case places < -BitLength(self):
		return Int(0), nil
	}
	unit, err := arith.BigPow(big.NewInt(10), uint64(-places), t.Poll)
	if err != nil {
		return Null, err
	}
	units, err := arith.BigDivNearest(self.Big(), unit, t.Poll)
	if err != nil {
		return Null, err
	}
	return t.bigResult(arith.BigMul(units, unit, t.Poll))
}

//py:method int.__getnewargs__()
func intNewArgs(t *Thread, self Value) Value { return t.Pack(exactInt(t, self)) }

//py:method int.__sizeof__()
func intSizeof(self Value) int {
	words := 1
	if _, large := self.IntParts(); large != nil {
		words = len(large.Bits())
	}
	return self.Type().basicSize() + words*IntType.itemSize()
}
