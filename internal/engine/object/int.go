package object

import "math/big"

// BoxedInt is an int that does not fit in 64 bits, or an instance of a subclass of int.
//
//py:type int var=IntType subclassable matchself unboxed
//py:doc An integer of any size.
//py:doc
//py:doc >>> int('ff', 16), int(-2.9)
//py:doc (255, -2)
type BoxedInt struct {
	Header
	small int64
	big   *big.Int `walk:"more" copy:"more"` // nil if the number fits in small; never changed
}

func (i *BoxedInt) walkMore(w *Walker) {
	if i.big != nil {
		w.Charge(SizeOf(i.big) + SliceSize(i.big.Bits()))
	}
}

// IsInt reports whether v is an int, a bool or an instance of another subclass of int.
func (v Value) IsInt() bool { return v.head == &tags.int || v.head.typ.native == IntType }

// IntParts returns the number in v, for which IsInt must hold: in large, which must not be
// changed, if it does not fit in 64 bits, and otherwise in small.
func (v Value) IntParts() (small int64, large *big.Int) {
	if v.head == &tags.int || v.head == &tags.bool {
		return v.SmallInt(), nil
	}
	boxed := Unchecked[BoxedInt](v)
	return boxed.small, boxed.big
}

// BigInt returns n, which must not be changed afterwards, as a Python int.
func (t *Thread) BigInt(n *big.Int) Value {
	if n.IsInt64() {
		return Int(n.Int64())
	}
	if words := n.Bits(); cap(words) > 2*len(words)+16 { // a result has the room of its operands
		n = new(big.Int).Set(n)
	}
	t.Charge(SizeOf(n) + SliceSize(n.Bits()))
	return (&BoxedInt{Header: t.Header(IntType), big: n}).Value()
}

// Uint returns n as a Python int.
func (t *Thread) Uint(n uint64) Value {
	if int64(n) >= 0 {
		return Int(int64(n))
	}
	return t.BigInt(new(big.Int).SetUint64(n))
}

// SharedBigInt is BigInt for a constant that every interpreter may see.
func SharedBigInt(n *big.Int) Value {
	if n.IsInt64() {
		return Int(n.Int64())
	}
	return (&BoxedInt{Header: SharedHeader(IntType), big: n}).Value()
}
