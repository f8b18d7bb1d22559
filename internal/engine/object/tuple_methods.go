package object

import (
	"math/bits"
	"slices"

	"github.com/subpy/subpy/internal/algo/arith"
)

//py:new tuple(iterable=(), /)
func tupleNew(t *Thread, cls *Type, iterable Value) (*Tuple, error) {
	plain, err := t.TupleOf(iterable)
	if err != nil || cls == TupleType {
		return plain, err
	}
	derived := New[Tuple](t, cls)
	derived.Items = plain.Items
	return derived, nil
}

//py:slot Repr
func (tp *Tuple) repr(t *Thread) (Value, error) {
	if len(tp.Items) == 1 {
		return t.reprItems(tp.Value(), &tp.Items, "(", ",)")
	}
	return t.reprItems(tp.Value(), &tp.Items, "(", ")")
}

// The primes of xxHash64, whose rounds CPython uses to combine hashes. The order of a set of
// tuples of numbers depends on using the same.
const (
	xxPrime1 uint64 = 11400714785074694791
	xxPrime2 uint64 = 14029467366897019727
	xxPrime5 uint64 = 2870177450012600261
)

// combineHashes folds the hashes of items, then adds a salt.
func (t *Thread) combineHashes(items []Value, salt uint64) (int64, error) {
	sum := xxPrime5
	for _, item := range items {
		hash := arith.HashInt(item.SmallInt())
		if !item.IsSmallInt() {
			var err error
			if hash, err = t.Hash(item); err != nil {
				return 0, err
			}
		}
		sum = bits.RotateLeft64(sum+uint64(hash)*xxPrime2, 31) * xxPrime1
	}
	if hash := int64(sum + salt); hash != -1 {
		return hash, t.Poll()
	}
	return 1546275796, nil
}

//py:slot Hash
func (tp *Tuple) hash(t *Thread) (int64, error) {
	if tp.cachedHash != 0 {
		return tp.cachedHash, nil
	}
	hash, err := t.combineHashes(tp.Items, uint64(len(tp.Items))^xxPrime5^3527539)
	if err == nil && !tp.IsShared() {
		tp.cachedHash = hash
	}
	return hash, err
}

//py:slot Compare
func (tp *Tuple) compare(t *Thread, other Value, op CompareOp) (Value, error) {
	right, ok := AsTuple(other)
	if !ok {
		return NotImplemented, nil
	}
	return t.compareItems(&tp.Items, &right.Items, op)
}

//py:slot Len
func (tp *Tuple) length() int { return len(tp.Items) }

//py:slot Contains
func (tp *Tuple) contains(t *Thread, item Value) (bool, error) {
	return t.containsItem(&tp.Items, item)
}

//py:slot GetItem
func (tp *Tuple) getItem(t *Thread, key Value) (Value, error) {
	if key.Is(SliceType) {
		bounds, err := Unchecked[Slice](key).Bounds(t)
		if err != nil {
			return Null, err
		}
		return tp.Slice(t, bounds.Span(len(tp.Items))).Value(), nil
	}
	i, err := t.itemIndex(key, "tuple")
	if err != nil {
		return Null, err
	}
	if i, ok := WrapIndex(i, len(tp.Items)); ok {
		return tp.Items[i], nil
	}
	return Null, t.Errorf(IndexError, "tuple index out of range")
}

// Slice returns a plain tuple of the items that span selects.
func (tp *Tuple) Slice(t *Thread, span Span) *Tuple {
	if tp.typ == TupleType && span.Step == 1 && span.Count == len(tp.Items) {
		return tp
	}
	result := t.MakeTuple(span.Count)
	copySpan(result.Items, tp.Items, span)
	return result
}

//py:slot Concat
func (tp *Tuple) concat(t *Thread, other Value) (Value, error) {
	right, ok := AsTuple(other)
	switch {
	case !ok:
		return Null, t.TypeErrorf(`can only concatenate tuple (not "%s") to tuple`, other.TypeName())
	case len(tp.Items) == 0 && right.typ == TupleType:
		return other, nil
	case len(right.Items) == 0 && tp.typ == TupleType:
		return tp.Value(), nil
	}
	n := len(tp.Items) + len(right.Items)
	if err := t.ReserveItems(n, ValueSize); err != nil {
		return Null, err
	}
	result := t.MakeTuple(n)
	copy(result.Items[copy(result.Items, tp.Items):], right.Items)
	return result.Value(), nil
}

//py:slot Repeat
func (tp *Tuple) repeat(t *Thread, count int) (Value, error) {
	if count == 1 && tp.typ == TupleType {
		return tp.Value(), nil
	}
	n, err := t.reserveRepeat(len(tp.Items), count)
	if err != nil {
		return Null, err
	}
	result := t.MakeTuple(n)
	return result.Value(), t.fillRepeating(result.Items, tp.Items)
}

//py:method index(value, start=0, stop=sys.maxsize, /)
//py:doc Return the position of the first item that equals value.
func (tp *Tuple) index(t *Thread, value Value, start, stop SearchBound) (int, error) {
	return t.indexOfItem(&tp.Items, value, start, stop, "tuple")
}

//py:method count(value, /)
//py:doc Return the number of items that equal value.
func (tp *Tuple) count(t *Thread, value Value) (int, error) { return t.countItems(&tp.Items, value) }

//py:method __getnewargs__()
func (tp *Tuple) getNewArgs(t *Thread) Value { return t.Pack(t.Pack(tp.Items...)) }

//py:method __sizeof__()
func (tp *Tuple) sizeof() int { return tp.typ.layout.size + SliceSize(slices.Clip(tp.Items)) }
