package object

import (
	"cmp"
	"slices"

	"github.com/subpy/subpy/internal/algo/arith"
)

// RichCompare is a op b, whose result may be any object.
func (t *Thread) RichCompare(op CompareOp, a, b Value) (Value, error) {
	if err := t.Enter(); err != nil {
		return Null, err
	}
	result, err := t.tryCompare(op, a, b)
	t.Leave()
	switch {
	case err != nil || !result.IsNotImplemented():
		return result, err
	case op.IsEquality():
		return Bool((a == b) == (op == OpEq)), nil
	}
	return Null, t.TypeErrorf("'%s' not supported between instances of '%s' and '%s'", op, a.TypeName(), b.TypeName())
}

func (t *Thread) tryCompare(op CompareOp, a, b Value) (Value, error) {
	if left, right := a.head.typ, b.head.typ; left != right && right.IsSubtype(left) {
		a, b, op = b, a, op.Swapped()
	}
	if result, err := a.head.typ.Slots.Compare(t, a, b, op); err != nil || !result.IsNotImplemented() {
		return result, err
	}
	return b.head.typ.Slots.Compare(t, b, a, op.Swapped())
}

// Compare is bool(a op b).
func (t *Thread) Compare(op CompareOp, a, b Value) (bool, error) {
	switch {
	case a.IsSmallInt() && b.IsSmallInt():
		return op.Holds(cmp.Compare(a.SmallInt(), b.SmallInt())), nil
	case a.IsUnboxedFloat() && b.IsUnboxedFloat():
		return op.Holds(cmp.Compare(a.UnboxedFloat(), b.UnboxedFloat())), nil
	case a.Is(StrType) && b.Is(StrType):
		return op.Holds(cmp.Compare(Unchecked[Str](a).text, Unchecked[Str](b).text)), nil
	}
	result, err := t.RichCompare(op, a, b)
	if err != nil || result.IsBool() {
		return result == True, err
	}
	mark := t.Hold(a, b) // the caller may go on to use them
	holds, err := t.Truth(result)
	t.Release(mark)
	return holds, err
}

// Equal is "a is b or a == b", the equality that containers use.
func (t *Thread) Equal(a, b Value) (bool, error) {
	switch {
	case a == b:
		return true, nil
	case a.head == b.head && a.IsSmallInt():
		return false, nil
	case a.Is(StrType) && b.Is(StrType):
		return Unchecked[Str](a).text == Unchecked[Str](b).text, nil
	case a.Is(TupleType) && b.Is(TupleType) && haveSameItems(Unchecked[Tuple](a).Items, Unchecked[Tuple](b).Items):
		return true, nil
	}
	return t.Compare(OpEq, a, b)
}

// haveSameItems is a quick test for short tuples, such as the coordinates that key a dict.
func haveSameItems(a, b []Value) bool { return len(a) <= 8 && slices.Equal(a, b) }

// Truth is bool(v).
func (t *Thread) Truth(v Value) (bool, error) {
	if v.head == &tags.bool || v.head == &tags.int || v.head == &noneHeader {
		return v.bits != 0, nil
	}
	slots := &v.head.typ.Slots
	switch {
	case slots.Bool != nil:
		return slots.Bool(t, v)
	case slots.Len != nil:
		n, err := slots.Len(t, v)
		return n != 0, err
	}
	return true, nil
}

// Hash is hash(v).
func (t *Thread) Hash(v Value) (int64, error) {
	switch {
	case v.Is(StrType):
		return Unchecked[Str](v).Hash(), nil
	case v.IsSmallInt():
		return arith.HashInt(v.SmallInt()), nil
	case v.Is(TypeType):
		return t.IdentityHash(v), nil
	case v.Is(TupleType) && Unchecked[Tuple](v).cachedHash != 0:
		return Unchecked[Tuple](v).cachedHash, nil
	}
	hash := v.head.typ.Slots.Hash
	if hash == nil {
		return 0, t.TypeErrorf("unhashable type: '%s'", v.TypeName())
	}
	if err := t.Enter(); err != nil {
		return 0, err
	}
	h, err := hash(t, v)
	t.Leave()
	return h, err
}

// HashKey is Hash for a value about to be used as role: "a dict key" or "a set element".
func (t *Thread) HashKey(v Value, role string) (int64, error) {
	h, err := t.Hash(v)
	if exc, ok := err.(*Exception); ok && exc.typ == TypeError {
		reason, err := t.StrText(exc.Value())
		if err != nil {
			return 0, err
		}
		return 0, t.TypeErrorf("cannot use '%s' as %s (%s)", v.head.typ.FullName(), role, reason)
	}
	return h, err
}
