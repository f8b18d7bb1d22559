package bytecode

import (
	"bytes"
	"hash/maphash"
	"math"
	"slices"
)

// Equal reports whether a and b are the same constant. Unlike Python's ==, it tells 1 from 1.0
// and 0.0 from -0.0. Code objects are compared as Python does: not by file, qualified name or stack size.
func Equal(a, b Const) bool {
	switch a := a.(type) {
	case BigInt:
		b, ok := b.(BigInt)
		return ok && a.Value.Cmp(b.Value) == 0
	case Float:
		b, ok := b.(Float)
		return ok && math.Float64bits(float64(a)) == math.Float64bits(float64(b))
	case Complex:
		b, ok := b.(Complex)
		return ok && Equal(Float(real(a)), Float(real(b))) && Equal(Float(imag(a)), Float(imag(b)))
	case Tuple:
		b, ok := b.(Tuple)
		return ok && slices.EqualFunc(a, b, Equal)
	case FrozenSet:
		b, ok := b.(FrozenSet)
		return ok && equalSets(a, b)
	case Slice:
		b, ok := b.(Slice)
		return ok && Equal(a.Start, b.Start) && Equal(a.Stop, b.Stop) && Equal(a.Step, b.Step)
	case *Code:
		b, ok := b.(*Code)
		return ok && (a == b || equalCode(a, b))
	}
	return a == b
}

func equalSets(a, b FrozenSet) bool {
	if len(a) != len(b) {
		return false
	}
	seed := maphash.MakeSeed()
	unmatched := make(map[uint64][]Const, len(a))
	for _, item := range a {
		h := Hash(seed, item)
		unmatched[h] = append(unmatched[h], item)
	}
	for _, item := range b {
		h := Hash(seed, item)
		rest := unmatched[h]
		i := slices.IndexFunc(rest, func(c Const) bool { return Equal(c, item) })
		if i < 0 {
			return false
		}
		rest[i] = rest[0]
		unmatched[h] = rest[1:]
	}
	return true
}

func equalCode(a, b *Code) bool {
	return a.Name == b.Name && a.FirstLine == b.FirstLine && a.Flags == b.Flags &&
		a.ArgCount == b.ArgCount && a.PosOnlyArgCount == b.PosOnlyArgCount && a.KwOnlyArgCount == b.KwOnlyArgCount &&
		bytes.Equal(a.Instructions, b.Instructions) &&
		bytes.Equal(a.LineTable, b.LineTable) && bytes.Equal(a.ExceptionTable, b.ExceptionTable) &&
		slices.Equal(a.Names, b.Names) && slices.Equal(a.LocalNames, b.LocalNames) &&
		slices.EqualFunc(a.Consts, b.Consts, Equal)
}

// Hash returns a hash of c that agrees with Equal.
func Hash(seed maphash.Seed, c Const) uint64 {
	mix := func(a, b uint64) uint64 { return maphash.Comparable(seed, [2]uint64{a, b}) }
	var h uint64
	switch c := c.(type) {
	case Str:
		return maphash.String(seed, string(c))
	case Bytes:
		return ^maphash.String(seed, string(c))
	case Int:
		return mix(1, uint64(c))
	case BigInt:
		return maphash.Bytes(seed, c.Value.Bytes()) + uint64(c.Value.Sign())
	case Float:
		return mix(2, math.Float64bits(float64(c)))
	case Complex:
		return mix(mix(3, math.Float64bits(real(c))), math.Float64bits(imag(c)))
	case Bool:
		if c {
			return 4
		}
		return 5
	case Ellipsis:
		return 6
	case Tuple:
		for _, item := range c {
			h = mix(h, Hash(seed, item))
		}
		return mix(7, h)
	case FrozenSet:
		for _, item := range c {
			h += Hash(seed, item)
		}
		return mix(8, h)
	case Slice:
		return mix(mix(Hash(seed, c.Start), Hash(seed, c.Stop)), Hash(seed, c.Step))
	case *Code:
		return mix(maphash.String(seed, c.Name)+uint64(c.FirstLine), maphash.Bytes(seed, c.LineTable))
	}
	return h
}
