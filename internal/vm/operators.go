package vm

// The operators' less common paths.

import (
	"math"

	"github.com/subpy/subpy/internal/arith"
	"github.com/subpy/subpy/internal/bytecode"
	"github.com/subpy/subpy/internal/object"
	"github.com/subpy/subpy/internal/vm/lower"
)

func isOrdered(x float64) bool { return !math.IsNaN(x) }

// isHalfWord reports whether n is so small that the product of two such cannot overflow.
func isHalfWord(n int64) bool { return n == int64(int32(n)) }

func floorDivPositive(a, b int64) int64 { return a/b + a%b>>63 }

func modPositive(a, b int64) int64 {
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

func getItem(t *object.Thread, v, key object.Value) (object.Value, error) {
	if v.Is(object.DictType) {
		item, err := object.Unchecked[object.Dict](v).Get(t, key)
		if item.IsNull() && err == nil {
			err = t.KeyError(key)
		}
		return item, err
	}
	return t.GetItem(v, key)
}

func addToDict(t *object.Thread, dict, key, value object.Value) error {
	if !dict.Is(object.DictType) {
		return badOperand(t, "a dict", dict)
	}
	return object.Unchecked[object.Dict](dict).Set(t, key, value)
}

func addToSet(t *object.Thread, set, item object.Value) error {
	if !set.Is(object.SetType) {
		return badOperand(t, "a set", set)
	}
	return object.Unchecked[object.Set](set).Add(t, item)
}

// getSlice is v[start:stop], without a slice object for the usual sequences.
func getSlice(t *object.Thread, v, start, stop object.Value) (object.Value, error) {
	items, isSequence := v.ExactItems()
	length := len(items)
	if v.Is(object.StrType) {
		length, isSequence = object.Unchecked[object.Str](v).Len(), true
	}
	from, fromOK := plainBound(start, 0, length)
	to, toOK := plainBound(stop, length, length)
	switch to = max(from, to); {
	case !isSequence || !fromOK || !toOK || to-from == length && !v.Is(object.ListType):
		return t.GetItem(v, t.NewSlice(start, stop, object.None).Value())
	case v.Is(object.ListType):
		return t.NewListCopy(items[from:to]).Value(), nil
	case v.Is(object.TupleType):
		return t.Pack(items[from:to]...), nil
	}
	return object.Unchecked[object.Str](v).Substring(t, from, to).Value(), nil
}

// setSlice is v[start:stop] = items, without a slice object if a list gets as many items as it loses.
func setSlice(t *object.Thread, v, start, stop, items object.Value) error {
	if replacement, ok := items.ExactItems(); ok && v.Is(object.ListType) {
		list := object.Unchecked[object.List](v).Items
		from, fromOK := plainBound(start, 0, len(list))
		if to, toOK := plainBound(stop, len(list), len(list)); fromOK && toOK && to-from == len(replacement) {
			copy(list[from:], replacement)
			return nil
		}
	}
	return t.SetItem(v, t.NewSlice(start, stop, object.None).Value(), items)
}

func plainBound(v object.Value, omitted, length int) (int, bool) {
	switch n := int(v.SmallInt()); {
	case !v.IsSmallInt():
		return omitted, v.IsNone()
	case n < 0:
		return max(n+length, 0), true
	default:
		return min(n, length), true
	}
}

// nextItem is Thread.Next for a for loop, which checks the eval breaker itself.
func nextItem(t *object.Thread, iterator object.Value) (object.Value, error) {
	if iterator.Is(GeneratorType) {
		item, returned, err := object.Unchecked[resumable](iterator).resume(t, object.None, nil)
		if returned {
			item = object.Null
		}
		return item, err
	}
	next := iterator.Type().Slots.Next
	if next == nil {
		return t.Next(iterator)
	}
	item, err := next(t, iterator)
	if err != nil && object.Matches(err, object.StopIteration) {
		return object.Null, nil
	}
	return item, err
}

// nextParts is nextItem and then Unpack, for a built-in iterator with that slot.
func nextParts(t *object.Thread, iterator object.Value, targets []object.Value) (object.Step, error) {
	step, err := iterator.Type().Slots.NextParts(t, iterator, targets)
	if step == object.Stepped {
		for i, j := 0, len(targets)-1; i < j; i, j = i+1, j-1 {
			targets[i], targets[j] = targets[j], targets[i]
		}
	} else if err != nil && object.Matches(err, object.StopIteration) {
		err = nil
	}
	return step, err
}

// unpack spreads an iterable over targets, last item first. If star is not negative, that many
// items come before a list of the surplus.
func unpack(t *object.Thread, v object.Value, targets []object.Value, star int) error {
	items, ok := v.PlainItems()
	if !ok {
		if !v.IsIterable() {
			return t.TypeErrorf("cannot unpack non-iterable %s object", v.TypeName())
		}
		list := t.MakeList(len(targets))
		list.Items = list.Items[:0]
		defer t.Release(t.Hold(list.Value()))
		for item, err := range t.Items(v) {
			if err != nil {
				return err
			}
			if list.Append(t, item); star < 0 && len(list.Items) > len(targets) {
				break
			}
		}
		items = list.Items
	}
	switch {
	case star < 0 && len(items) > len(targets):
		return tooManyValues(t, v, len(targets))
	case star < 0 && len(items) < len(targets):
		return t.ValueErrorf("not enough values to unpack (expected %d, got %d)", len(targets), len(items))
	case star >= 0 && len(items) < len(targets)-1:
		return t.ValueErrorf("not enough values to unpack (expected at least %d, got %d)", len(targets)-1, len(items))
	case star >= 0:
		after := len(items) - (len(targets) - 1 - star)
		targets[len(targets)-1-star] = t.NewListCopy(items[star:after]).Value()
		storeReversed(targets[:len(items)-after], items[after:])
		items = items[:star]
	}
	storeReversed(targets, items)
	return nil
}

// storeReversed puts items at the end of targets, last first.
func storeReversed(targets, items []object.Value) {
	for i, item := range items {
		targets[len(targets)-1-i] = item
	}
}

func tooManyValues(t *object.Thread, v object.Value, expected int) error {
	if v.Is(object.ListType) || v.Is(object.TupleType) || v.Is(object.DictType) {
		if n, _ := t.Len(v); n > expected { // the length of these cannot fail
			return t.ValueErrorf("too many values to unpack (expected %d, got %d)", expected, n)
		}
	}
	return t.ValueErrorf("too many values to unpack (expected %d)", expected)
}
