package vm

// The operators' less common paths.

import (
	"math"

	"github.com/subpy/subpy/internal/algo/arith"
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

func isOrdered(x float64) bool { return !math.IsNaN(x) }

// isHalfWord reports whether n is so small that the product of two such cannot overflow.
func isHalfWord(n int64) bool { return n == int64(int32(n)) }

// floorDivPositive, like modPositive, divides in 32 bits if it can, which many x86 cores do three times as fast.
func floorDivPositive(a, b int64) int64 {
	if (a|b)>>32 == 0 {
		return int64(uint32(a) / uint32(b))
	}
	return a/b + a%b>>63
}

func modPositive(a, b int64) int64 {
	if (a|b)>>32 == 0 {
		return int64(uint32(a) % uint32(b))
	}
	r := a % b
	return r + r>>63&b
}

// outcome compares two numbers without a branch.
func outcome[N int64 | float64](a, b N) uint16 {
	bit := uint16(lower.Equal)
	if a < b {
		bit = lower.Less
	}
	if a > b {
		bit = lower.Greater
	}
	return bit
}

// asFloats converts the operands of float arithmetic: a float, and a float or a small int.
func asFloats(a, b object.Value) (x, y float64, ok bool) {
	switch {
	case a.IsUnboxedFloat() && b.IsSmallInt():
		return a.UnboxedFloat(), float64(b.SmallInt()), true
	case a.IsSmallInt() && b.IsUnboxedFloat():
		return float64(a.SmallInt()), b.UnboxedFloat(), true
	}
	return a.UnboxedFloat(), b.UnboxedFloat(), a.IsUnboxedFloat() && b.IsUnboxedFloat()
}

// binary applies the operator that the argument of BINARY_OP names.
func binary(t *object.Thread, arg uint8, a, b object.Value) (object.Value, error) {
	op, inPlace := object.BinaryOp(arg), arg >= bytecode.NbInplace
	if inPlace {
		op -= bytecode.NbInplace
	}
	if op == object.OpAdd && a.IsSmallInt() && b.IsBool() { // as in counting
		b = object.Int(b.SmallInt())
	}
	if x, y, ok := asFloats(a, b); ok {
		switch {
		case op == object.OpAdd:
			return object.Float(x + y), nil
		case op == object.OpSub:
			return object.Float(x - y), nil
		case op == object.OpMul:
			return object.Float(x * y), nil
		case op == object.OpTrueDiv && y != 0:
			return object.Float(x / y), nil
		}
	}
	switch {
	case op == object.OpAdd && a.Is(object.StrType) && b.Is(object.StrType):
		return valueOf(t.ConcatStr(object.Unchecked[object.Str](a), object.Unchecked[object.Str](b)))
	case op == object.OpMul && a.IsSmallInt() && b.IsSmallInt():
		if n, ok := arith.Mul(a.SmallInt(), b.SmallInt()); ok {
			return object.Int(n), nil
		}
	case inPlace:
		return t.InPlace(op, a, b)
	}
	return t.Binary(op, a, b)
}

func valueOf(s *object.Str, err error) (object.Value, error) {
	if err != nil {
		return object.Null, err
	}
	return s.Value(), nil
}

func negate(t *object.Thread, v object.Value) (object.Value, error) {
	switch {
	case v.IsUnboxedFloat():
		return object.OrderedFloat(-v.UnboxedFloat()), nil
	case v.IsSmallInt() && v.SmallInt() != math.MinInt64:
		return object.Int(-v.SmallInt()), nil
	}
	return t.Neg(v)
}

// compare is the Compare instruction.
func compare(t *object.Thread, pc *lower.Instr, a, b object.Value) (object.Value, error) {
	op := object.CompareOp(pc.X & lower.ComparisonMask)
	switch {
	case a.IsSmallInt() && b.IsSmallInt():
		return object.Bool(pc.N&outcome(a.SmallInt(), b.SmallInt()) != 0), nil
	case pc.X&lower.CompareToBool == 0 && !a.IsUnboxedFloat() && !a.Is(object.StrType), a.Type() != b.Type() && pc.X&lower.CompareToBool == 0:
		return t.RichCompare(op, a, b)
	}
	holds, err := t.Compare(op, a, b)
	return object.Bool(holds), err
}

// isTaken reports whether a comparing jump is taken.
func isTaken(t *object.Thread, pc *lower.Instr, a, b object.Value) (bool, error) {
	op, negated := object.CompareOp(pc.X&lower.ComparisonMask), pc.X&lower.CompareNegated != 0
	switch {
	case op.IsEquality() && a.Is(object.StrType) && b.Is(object.StrType):
		return object.Unchecked[object.Str](a).Equal(object.Unchecked[object.Str](b)) == (op == object.OpEq) != negated, nil
	case a.IsUnboxedFloat() && b.IsSmallInt() && isHalfWord(b.SmallInt()):
		return pc.N&outcome(a.UnboxedFloat(), float64(b.SmallInt())) != 0, nil
	}
	holds, err := t.Compare(op, a, b)
	return holds != negated, err
}

// hasTruth reports whether bool(v) is want.
func hasTruth(t *object.Thread, v object.Value, want bool) (bool, error) {
	if items, ok := v.ExactItems(); ok {
		return len(items) > 0 == want, nil
	}
	truth, err := t.Truth(v)
	return truth == want, err
}
