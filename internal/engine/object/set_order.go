package object

import (
	"cmp"
	"slices"
)

// seededOrder returns the items of s, last first, in an order that is the same in every process.
// It returns nil if the interpreter asks for none, or if the table's order is already such a one.
func (s *Set) seededOrder(t *Thread) *Tuple {
	if t.Interp.Options.SetSeed == 0 {
		return nil
	}
	type rankedKey struct {
		key  Value
		rank int64
	}
	ranked, allNumbers := make([]rankedKey, 0, s.used), true
	for key := range s.All() {
		ranked = append(ranked, rankedKey{key, int64(t.rank(key, 0))})
		allNumbers = allNumbers && isPlainNumber(key)
	}
	if allNumbers {
		return nil
	}
	slices.SortFunc(ranked, func(a, b rankedKey) int { return cmp.Compare(a.rank, b.rank) })
	items := make([]Value, len(ranked))
	for i, e := range ranked {
		items[i] = e.key
	}
	return Unchecked[Tuple](t.Pack(items...))
}

func isPlainNumber(v Value) bool { return v.Is(IntType) || v.Is(FloatType) || v.Is(BoolType) }

// rank stands in for the hash of v, but depends on Options.SetSeed and not on the process. It runs no Python code.
func (t *Thread) rank(v Value, depth int) uint64 {
	const maxDepth = 4
	mix := func(state, n uint64) uint64 { return foldedMultiply(state^n, 0x9E3779B97F4A7C15) + 1 }
	state := t.Interp.Options.SetSeed
	var text string
	switch {
	case isPlainNumber(v):
		hash, _ := t.Hash(v) // it cannot fail
		return mix(state, uint64(hash))
	case v.Is(StrType):
		text = Unchecked[Str](v).Text()
	case v.Is(BytesType):
		text = "b" + Unchecked[Bytes](v).Data()
	case v.Is(TupleType) && depth < maxDepth:
		for _, item := range Unchecked[Tuple](v).Items {
			state = mix(state, t.rank(item, depth+1))
		}
	case v.Is(FrozenSetType) && depth < maxDepth:
		for item := range Unchecked[Set](v).All() {
			state += t.rank(item, depth+1)
		}
	case !v.head.IsShared() || v.head.capacity == isConstantOfImage:
		return mix(^state, uint64(t.Address(v)))
	case v.Is(TypeType): // the identities of shared objects depend on which was asked for first
		text = "<class> " + Unchecked[Type](v).Name
	default:
		text = "<object> " + v.Type().Name
	}
	for i := range len(text) {
		state = mix(state, uint64(text[i]))
	}
	return state
}
