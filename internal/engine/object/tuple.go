package object

// Tuple is a tuple. Items is not changed once Python code can see it.
//
//py:type tuple subclassable sequence matchself generic
//py:doc An immutable sequence.
type Tuple struct {
	Header
	Items []Value

	cachedHash int64 // 0 if unknown; it fits in the slack of Go's size classes
}

func (tp *Tuple) walkMore(w *Walker) { tp.chargeOriginal(w) }

// EmptyTuple is the only empty exact tuple.
var EmptyTuple = &Tuple{Header: SharedHeader(TupleType)}

// MakeTuple returns a tuple of n null items, for the caller to fill. Short ones take one allocation.
func (t *Thread) MakeTuple(n int) *Tuple {
	var tuple *Tuple
	switch n {
	case 0:
		return EmptyTuple
	case 1:
		all := new(inlineTuple[[1]Value])
		tuple, all.Items = &all.Tuple, all.array[:]
	case 2:
		all := new(inlineTuple[[2]Value])
		tuple, all.Items = &all.Tuple, all.array[:]
	case 3:
		all := new(inlineTuple[[3]Value])
		tuple, all.Items = &all.Tuple, all.array[:]
	case 4:
		all := new(inlineTuple[[4]Value])
		tuple, all.Items = &all.Tuple, all.array[:]
	case 5, 6:
		all := new(inlineTuple[[6]Value])
		tuple, all.Items = &all.Tuple, all.array[:n:n]
	case 7, 8, 9, 10:
		all := new(inlineTuple[[10]Value])
		tuple, all.Items = &all.Tuple, all.array[:n:n]
	default:
		tuple = &Tuple{Items: make([]Value, n)}
	}
	tuple.typ = TupleType
	t.Charge(48 + n*ValueSize)
	return tuple
}

type inlineTuple[Array any] struct {
	Tuple
	array Array
}

// NewTuple returns a tuple with a copy of items.
func (t *Thread) NewTuple(items ...Value) *Tuple {
	tuple := t.MakeTuple(len(items))
	for i, item := range items {
		tuple.Items[i] = item
	}
	return tuple
}

// Pack is NewTuple, as a Value.
func (t *Thread) Pack(items ...Value) Value { return t.NewTuple(items...).Value() }

// SharedTuple returns a tuple that every interpreter may see. It keeps items, which must be shared.
func SharedTuple(items ...Value) *Tuple {
	if len(items) == 0 {
		return EmptyTuple
	}
	return &Tuple{Header: SharedHeader(TupleType), Items: items}
}
