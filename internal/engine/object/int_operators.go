package object

import (
	"math"
	"math/big"

	"github.com/subpy/subpy/internal/algo/arith"
)

// smallOperands returns the numbers in a and b if both are ints that fit in 64 bits.
func smallOperands(a, b Value) (x, y int64, ok bool) {
	if a.IsSmallInt() && b.IsSmallInt() {
		return a.SmallInt(), b.SmallInt(), true
	}
	if !areInts(a, b) {
		return 0, 0, false
	}
	x, largeX := a.IntParts()
	y, largeY := b.IntParts()
	return x, y, largeX == nil && largeY == nil
}

func areInts(a, b Value) bool { return a.IsInt() && b.IsInt() }

// bigResult converts what a function of package arith returned.
func (t *Thread) bigResult(n *big.Int, err error) (Value, error) {
	if err != nil {
		return Null, t.ArithError(err)
	}
	return t.BigInt(n), nil
}

// ReserveBits is Reserve for an int of some length.
func (t *Thread) ReserveBits(bits int64) error { return t.ReserveItems(int(bits/8), 1) }

// linearOperator applies a method of big.Int whose result is about as long as the longer operand.
func (t *Thread) linearOperator(a, b Value, apply func(z, x, y *big.Int) *big.Int) (Value, error) {
	if !areInts(a, b) {
		return NotImplemented, nil
	}
	if s, x, y := t.shortOperands(a, b); s != nil {
		return t.copyInt(apply(&s.z, x, y)), nil
	}
	x, y := a.Big(), b.Big()
	if err := t.Reserve(8 * max(len(x.Bits()), len(y.Bits()))); err != nil {
		return Null, err
	}
	return t.BigInt(apply(new(big.Int), x, y)), nil
}

//py:slot int.Add symmetric
func intAdd(t *Thread, a, b Value) (Value, error) {
	if x, y, ok := smallOperands(a, b); ok {
		if n, ok := arith.Add(x, y); ok {
			return Int(n), nil
		}
	}
	return t.linearOperator(a, b, (*big.Int).Add)
}

//py:slot int.Sub symmetric
func intSub(t *Thread, a, b Value) (Value, error) {
	if x, y, ok := smallOperands(a, b); ok {
		if n, ok := arith.Sub(x, y); ok {
			return Int(n), nil
		}
	}
	return t.linearOperator(a, b, (*big.Int).Sub)
}

//py:slot int.And symmetric
func intAnd(t *Thread, a, b Value) (Value, error) {
	if x, y, ok := smallOperands(a, b); ok {
		return Int(x & y), nil
	}
	if b.IsSmallInt() && b.SmallInt() >= 0 && a.IsInt() { // a mask, as in hash functions
		return Int(lowWord(a.Big()) & b.SmallInt()), nil
	}
	return t.linearOperator(a, b, (*big.Int).And)
}

// lowWord returns the lowest 64 bits of x, which is not zero, in two's complement.
func lowWord(x *big.Int) int64 { return int64(x.Bits()[0]) * int64(x.Sign()) }

//py:slot int.Or symmetric
func intOr(t *Thread, a, b Value) (Value, error) {
	if x, y, ok := smallOperands(a, b); ok {
		return Int(x | y), nil
	}
	return t.linearOperator(a, b, (*big.Int).Or)
}

//py:slot int.Xor symmetric
func intXor(t *Thread, a, b Value) (Value, error) {
	if x, y, ok := smallOperands(a, b); ok {
		return Int(x ^ y), nil
	}
	return t.linearOperator(a, b, (*big.Int).Xor)
}

//py:slot int.Mul symmetric
func intMul(t *Thread, a, b Value) (Value, error) {
	if x, y, ok := smallOperands(a, b); ok {
		if n, ok := arith.Mul(x, y); ok {
			return Int(n), nil
		}
	} else if !areInts(a, b) {
		return NotImplemented, nil
	}
	if s, x, y := t.shortOperands(a, b); s != nil {
		return t.copyInt(s.z.Mul(x, y)), nil
	}
	if err := t.ReserveBits(int64(BitLength(a) + BitLength(b))); err != nil {
		return Null, err
	}
	return t.bigResult(arith.BigMul(a.Big(), b.Big(), t.Poll))
}

//py:slot int.FloorDiv symmetric
func intFloorDiv(t *Thread, a, b Value) (Value, error) {
	if x, y, ok := smallOperands(a, b); ok {
		if n, ok := arith.FloorDiv(x, y); ok {
			return Int(n), nil
		}
	} else if !areInts(a, b) {
		return NotImplemented, nil
	}
	if s, x, y := t.shortOperands(a, b); s != nil && y.Sign() != 0 {
		s.divMod(x, y)
		return t.copyInt(&s.z), nil
	}
	quotient, _, err := arith.BigDivMod(a.Big(), b.Big(), t.Poll)
	return t.bigResult(quotient, err)
}

//py:slot int.Mod symmetric
func intMod(t *Thread, a, b Value) (Value, error) {
	if x, y, ok := smallOperands(a, b); ok {
		if n, ok := arith.Mod(x, y); ok {
			return Int(n), nil
		}
	} else if !areInts(a, b) {
		return NotImplemented, nil
	}
	if s, x, y := t.shortOperands(a, b); s != nil && y.Sign() != 0 {
		s.divMod(x, y)
		return t.copyInt(&s.rest), nil
	}
	_, remainder, err := arith.BigDivMod(a.Big(), b.Big(), t.Poll)
	return t.bigResult(remainder, err)
}

//py:slot int.DivMod symmetric
func intDivMod(t *Thread, a, b Value) (Value, error) {
	if x, y, ok := smallOperands(a, b); ok {
		if quotient, ok := arith.FloorDiv(x, y); ok {
			return t.Pack(Int(quotient), Int(x-quotient*y)), nil
		}
	} else if !areInts(a, b) {
		return NotImplemented, nil
	}
	quotient, remainder, err := arith.BigDivMod(a.Big(), b.Big(), t.Poll)
	if err != nil {
		return Null, t.ArithError(err)
	}
	return t.Pack(t.BigInt(quotient), t.BigInt(remainder)), nil
}

//py:slot int.TrueDiv symmetric
func intTrueDiv(t *Thread, a, b Value) (Value, error) {
	if x, y, ok := smallOperands(a, b); ok {
		return t.floatResult(arith.TrueDiv(x, y))
	}
	if !areInts(a, b) {
		return NotImplemented, nil
	}
	return t.floatResult(arith.BigTrueDiv(a.Big(), b.Big()))
}

//py:slot int.LShift symmetric
func intLShift(t *Thread, a, b Value) (Value, error) {
	if x, y, ok := smallOperands(a, b); ok {
		if n, ok := arith.Lsh(x, y); ok {
			return Int(n), nil
		}
	} else if !areInts(a, b) {
		return NotImplemented, nil
	}
	count, large := b.IntParts()
	switch {
	case b.IntSign() < 0:
		return Null, t.ArithError(arith.ErrNegativeShift)
	case a.IntSign() == 0:
		return Int(0), nil
	case large != nil:
		return Null, t.Errorf(OverflowError, "too many digits in integer")
	}
	if s, x, _ := t.shortOperands(a, b); s != nil && count <= 64*shortWords {
		return t.copyInt(s.z.Lsh(x, uint(count))), nil
	}
	if err := t.ReserveItems(BitLength(a)/8+int(count/8), 1); err != nil {
		return Null, err
	}
	return t.BigInt(new(big.Int).Lsh(a.Big(), uint(count))), nil
}

//py:slot int.RShift symmetric
func intRShift(t *Thread, a, b Value) (Value, error) {
	if x, y, ok := smallOperands(a, b); ok {
		if n, ok := arith.Rsh(x, y); ok {
			return Int(n), nil
		}
	} else if !areInts(a, b) {
		return NotImplemented, nil
	}
	count, large := b.IntParts()
	switch {
	case b.IntSign() < 0:
		return Null, t.ArithError(arith.ErrNegativeShift)
	case large != nil:
		return Int(min(a.IntSign(), 0)), nil
	}
	if s, x, _ := t.shortOperands(a, b); s != nil {
		return t.copyInt(s.z.Rsh(x, uint(count))), nil
	}
	return t.BigInt(new(big.Int).Rsh(a.Big(), uint(count))), nil
}

//py:slot int.Pow symmetric
func intPow(t *Thread, a, b Value) (Value, error) {
	if x, y, ok := smallOperands(a, b); ok {
		if n, ok := arith.Pow(x, y); ok {
			return Int(n), nil
		}
	} else if !areInts(a, b) {
		return NotImplemented, nil
	}
	if b.IntSign() < 0 {
		return floatPow(t, a, b)
	}
	base := a.Big()
	exponent, large := b.IntParts()
	if large != nil {
		if base.BitLen() > 1 {
			return Null, t.NoMemory()
		}
		exponent = 2 + int64(large.Bit(0)) // only its parity matters to -1, 0 and 1
	}
	if err := t.ReserveBits(arith.PowBits(base, uint64(exponent))); err != nil {
		return Null, err
	}
	return t.bigResult(arith.BigPow(base, uint64(exponent), t.Poll))
}

//py:slot int.PowMod
func intPowMod(t *Thread, base, exponent, modulus Value) (Value, error) {
	if x, y, ok := smallOperands(base, exponent); ok && modulus.IsSmallInt() {
		if n, ok := arith.ModPow(x, y, modulus.SmallInt()); ok {
			return Int(n), nil
		}
	} else if !areInts(base, exponent) || !modulus.IsInt() {
		return NotImplemented, nil
	}
	return t.bigResult(arith.BigModPow(base.Big(), exponent.Big(), modulus.Big(), t.Poll))
}

//py:slot int.Neg
func intNeg(t *Thread, self Value) Value {
	if small, large := self.IntParts(); large == nil && small != math.MinInt64 {
		return Int(-small)
	}
	return t.BigInt(new(big.Int).Neg(self.Big()))
}

//py:slot int.Abs
func intAbs(t *Thread, self Value) Value {
	if self.IntSign() < 0 {
		return intNeg(t, self)
	}
	return exactInt(t, self)
}

//py:slot int.Invert
func intInvert(t *Thread, self Value) Value {
	small, large := self.IntParts()
	if large != nil {
		return t.BigInt(new(big.Int).Not(large))
	}
	return Int(^small)
}
