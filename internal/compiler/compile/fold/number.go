package fold

import (
	"math/big"

	"github.com/subpy/subpy/internal/algo/arith"
	bc "github.com/subpy/subpy/internal/compiler/bytecode"
)

// A rank is a place in the numeric tower.
type rank int

const (
	notNumber rank = iota
	rankInt
	rankFloat
	rankComplex
)

func rankOf(c bc.Const) rank {
	switch c.(type) {
	case bc.Bool, bc.Int, bc.BigInt:
		return rankInt
	case bc.Float:
		return rankFloat
	case bc.Complex:
		return rankComplex
	}
	return notNumber
}

// toBig returns an integer's value, which must not be modified.
func toBig(c bc.Const) *big.Int {
	switch c := c.(type) {
	case bc.BigInt:
		return c.Value
	case bc.Int:
		return big.NewInt(int64(c))
	}
	if Truth(c) {
		return big.NewInt(1)
	}
	return new(big.Int)
}

// toComplex fails for an integer too large for a float.
func toComplex(c bc.Const) (complex128, bool) {
	switch c := c.(type) {
	case bc.Complex:
		return complex128(c), true
	case bc.Float:
		return complex(float64(c), 0), true
	}
	f, err := arith.BigToFloat(toBig(c))
	return complex(f, 0), err == nil
}

func arithmetic(op int, x, y bc.Const) bc.Const {
	rank := max(rankOf(x), rankOf(y))
	if rank == rankInt && (op != bc.NbPower || toBig(y).Sign() >= 0) {
		result := intArithmetic(op, toBig(x), toBig(y))
		_, xIsBool := x.(bc.Bool)
		_, yIsBool := y.(bc.Bool)
		if xIsBool && yIsBool && (op == bc.NbAnd || op == bc.NbOr || op == bc.NbXor) {
			return bc.Bool(Truth(result))
		}
		return result
	}
	a, aFits := toComplex(x)
	b, bFits := toComplex(y)
	switch {
	case !aFits || !bFits:
		return nil
	case op == bc.NbPower && (rank == rankComplex || arith.PowIsComplex(real(a), real(b))):
		return complexResult(arith.ComplexPow(a, b))
	case rank < rankComplex:
		return floatArithmetic(op, real(a), real(b))
	case rankOf(x) < rankComplex:
		return realWithComplex(op, real(a), b)
	case rankOf(y) < rankComplex:
		return complexWithReal(op, a, real(b))
	}
	return complexArithmetic(op, a, b)
}

func intArithmetic(op int, x, y *big.Int) bc.Const {
	z := new(big.Int)
	switch op {
	case bc.NbAdd:
		z.Add(x, y)
	case bc.NbSubtract:
		z.Sub(x, y)
	case bc.NbAnd:
		z.And(x, y)
	case bc.NbOr:
		z.Or(x, y)
	case bc.NbXor:
		z.Xor(x, y)
	case bc.NbMultiply:
		if x.Sign() != 0 && y.Sign() != 0 && x.BitLen()+y.BitLen() > maxIntBits {
			return nil
		}
		z.Mul(x, y)
	case bc.NbTrueDivide, bc.NbFloorDivide, bc.NbRemainder:
		return intDivision(op, x, y)
	case bc.NbPower:
		if x.Sign() != 0 && y.Sign() != 0 && (!y.IsInt64() || int64(x.BitLen()) > maxIntBits/y.Int64()) {
			return nil
		}
		z.Exp(x, y, nil)
	case bc.NbLshift, bc.NbRshift:
		return shift(op, x, y)
	default:
		return nil
	}
	return bc.NewInt(z)
}

func intDivision(op int, x, y *big.Int) bc.Const {
	if y.Sign() == 0 {
		return nil
	}
	if op == bc.NbTrueDivide {
		return floatResult(arith.BigTrueDiv(x, y))
	}
	quotient, remainder, err := arith.BigDivMod(x, y, nil)
	if err != nil {
		return nil
	}
	if op == bc.NbRemainder {
		return bc.NewInt(remainder)
	}
	return bc.NewInt(quotient)
}

func shift(op int, x, y *big.Int) bc.Const {
	if y.Sign() < 0 {
		return nil
	}
	count := max(x.BitLen(), maxIntBits) + 1 // any more has the same outcome
	if y.IsInt64() {
		count = min(count, int(y.Int64()))
	}
	if op == bc.NbRshift {
		return bc.NewInt(new(big.Int).Rsh(x, uint(count)))
	}
	if x.Sign() != 0 && count != 0 && x.BitLen()+count > maxIntBits {
		return nil
	}
	return bc.NewInt(new(big.Int).Lsh(x, uint(count)))
}

func floatArithmetic(op int, x, y float64) bc.Const {
	switch op {
	case bc.NbAdd:
		return bc.Float(x + y)
	case bc.NbSubtract:
		return bc.Float(x - y)
	case bc.NbMultiply:
		return bc.Float(x * y)
	case bc.NbPower:
		return floatResult(arith.FloatPow(x, y))
	}
	if y == 0 {
		return nil
	}
	switch op {
	case bc.NbTrueDivide:
		return bc.Float(x / y)
	case bc.NbRemainder:
		return bc.Float(arith.FloatMod(x, y))
	case bc.NbFloorDivide:
		quotient, _ := arith.FloatDivMod(x, y)
		return bc.Float(quotient)
	}
	return nil
}

func complexArithmetic(op int, x, y complex128) bc.Const {
	switch op {
	case bc.NbAdd:
		return bc.Complex(x + y)
	case bc.NbSubtract:
		return bc.Complex(x - y)
	case bc.NbMultiply:
		return bc.Complex(arith.ComplexMul(x, y))
	case bc.NbTrueDivide:
		return complexResult(arith.ComplexDiv(x, y))
	}
	return nil
}

// A real operand has no imaginary part at all, not a zero one: that shows in signed zeros and infinities.
func complexWithReal(op int, x complex128, y float64) bc.Const {
	switch {
	case op == bc.NbAdd:
		return bc.Complex(complex(real(x)+y, imag(x)))
	case op == bc.NbSubtract:
		return bc.Complex(complex(real(x)-y, imag(x)))
	case op == bc.NbMultiply:
		return bc.Complex(arith.ComplexScale(x, y))
	case op == bc.NbTrueDivide && y != 0:
		return bc.Complex(complex(real(x)/y, imag(x)/y))
	}
	return nil
}

func realWithComplex(op int, x float64, y complex128) bc.Const {
	switch op {
	case bc.NbSubtract:
		return bc.Complex(complex(x-real(y), -imag(y)))
	case bc.NbTrueDivide:
		return complexResult(arith.RealDivComplex(x, y))
	}
	return complexWithReal(op, y, x)
}

func floatResult(f float64, err error) bc.Const {
	if err != nil {
		return nil
	}
	return bc.Float(f)
}

func complexResult(z complex128, err error) bc.Const {
	if err != nil {
		return nil
	}
	return bc.Complex(z)
}
