// Package fold evaluates Python's operators on constants at compile time. A nil result means that
// the operation is left for run time, because it would raise or its result would be large.
package fold

import (
	"hash/maphash"
	"math"
	"math/big"
	"slices"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
)

// CPython's limits on what a repetition, power or shift may produce.
const (
	maxIntBits    = 128
	maxTupleLen   = 256
	maxStrLen     = 4096
	maxTotalItems = 1024
)

// maxWork bounds the bytes that one compilation spends on the other operators. CPython has no such
// limit, so a long chain of concatenations takes it quadratic time and memory.
const maxWork = 64 << 20

// A Folder evaluates binary operators within a budget. The zero value has spent none of it.
type Folder struct{ work int }

// Binary applies an argument of BinaryOp.
func (f *Folder) Binary(op int, x, y bc.Const) bc.Const {
	if f.work += size(x) + size(y); f.work > maxWork {
		return nil
	}
	if op == bc.NbSubscr {
		return subscript(x, y)
	}
	if rank := min(rankOf(x), rankOf(y)); rank != notNumber {
		return arithmetic(op, x, y)
	}
	switch {
	case op == bc.NbAdd:
		return concatenate(x, y)
	case op == bc.NbMultiply && rankOf(x) == rankInt:
		return repeat(y, toBig(x))
	case op == bc.NbMultiply && rankOf(y) == rankInt:
		return repeat(x, toBig(y))
	}
	return nil
}

func size(c bc.Const) int {
	switch c := c.(type) {
	case bc.Str:
		return len(c)
	case bc.Bytes:
		return len(c)
	case bc.Tuple:
		return 16 * len(c)
	case bc.BigInt:
		words := len(c.Value.Bits())
		return words * words // division is quadratic
	}
	return 0
}

// Unary applies UnaryNot, UnaryInvert or UnaryNegative. Any other op stands for unary plus.
func Unary(op bc.Op, x bc.Const) bc.Const {
	if op == bc.UnaryNot {
		return bc.Bool(!Truth(x))
	}
	if op == bc.UnaryInvert {
		if _, deprecated := x.(bc.Bool); deprecated || rankOf(x) != rankInt {
			return nil
		}
		return bc.NewInt(new(big.Int).Not(toBig(x)))
	}
	if op == bc.UnaryNegative {
		return negate(x)
	}
	switch rankOf(x) {
	case notNumber:
		return nil
	case rankInt:
		return bc.NewInt(toBig(x))
	}
	return x
}

func negate(x bc.Const) bc.Const {
	switch x := x.(type) {
	case bc.Bool, bc.Int, bc.BigInt:
		return bc.NewInt(new(big.Int).Neg(toBig(x)))
	case bc.Float:
		return -x
	case bc.Complex:
		return -x
	}
	return nil
}

// Truth is Python's bool.
func Truth(c bc.Const) bool {
	switch c := c.(type) {
	case bc.None:
		return false
	case bc.Bool:
		return bool(c)
	case bc.Int:
		return c != 0
	case bc.Float:
		return c != 0
	case bc.Complex:
		return c != 0
	case bc.Str:
		return c != ""
	case bc.Bytes:
		return c != ""
	case bc.Tuple:
		return len(c) > 0
	case bc.FrozenSet:
		return len(c) > 0
	}
	return true
}

// Set returns the first of each group of equal items.
func Set(items []bc.Const) bc.FrozenSet {
	var seen ValueSet
	return slices.DeleteFunc(items, func(c bc.Const) bool { return !seen.Add(c) })
}

// A ValueSet holds constants that differ by Python's ==, under which 1, 1.0 and True are the same.
type ValueSet struct {
	seed   maphash.Seed
	byHash map[uint64][]bc.Const
}

// Add reports whether c is new.
func (s *ValueSet) Add(c bc.Const) bool {
	if f, ok := c.(bc.Float); ok && math.IsNaN(float64(f)) {
		return true
	}
	if s.byHash == nil {
		s.seed, s.byHash = maphash.MakeSeed(), map[uint64][]bc.Const{}
	}
	c = canonical(c)
	hash := bc.Hash(s.seed, c)
	if slices.ContainsFunc(s.byHash[hash], func(known bc.Const) bool { return bc.Equal(c, known) }) {
		return false
	}
	s.byHash[hash] = append(s.byHash[hash], c)
	return true
}

// canonical returns the same constant for all that are equal in Python.
func canonical(c bc.Const) bc.Const {
	switch c := c.(type) {
	case bc.Bool:
		return bc.NewInt(toBig(c))
	case bc.Float:
		if f := float64(c); f == math.Trunc(f) && !math.IsInf(f, 0) {
			n, _ := big.NewFloat(f).Int(nil)
			return bc.NewInt(n)
		}
	case bc.Complex:
		if imag(c) == 0 {
			return canonical(bc.Float(real(c)))
		}
		if real(c) == 0 {
			return bc.Complex(complex(0, imag(c)))
		}
	case bc.Tuple:
		items := make(bc.Tuple, len(c))
		for i, item := range c {
			items[i] = canonical(item)
		}
		return items
	}
	return c
}
