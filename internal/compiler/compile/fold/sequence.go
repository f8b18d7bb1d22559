package fold

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/wtf8"
	bc "github.com/subpy/subpy/internal/compiler/bytecode"
)

func concatenate(x, y bc.Const) bc.Const {
	switch x := x.(type) {
	case bc.Str:
		if y, ok := y.(bc.Str); ok {
			return x + y
		}
	case bc.Bytes:
		if y, ok := y.(bc.Bytes); ok {
			return x + y
		}
	case bc.Tuple:
		if y, ok := y.(bc.Tuple); ok {
			return slices.Concat(x, y)
		}
	}
	return nil
}

func repeat(sequence bc.Const, count *big.Int) bc.Const {
	if !count.IsInt64() {
		return nil
	}
	n := int(count.Int64())
	fits := func(length, limit int) bool { return length == 0 || n >= 0 && n <= limit/length }
	switch s := sequence.(type) {
	case bc.Str:
		if fits(wtf8.RuneCount(string(s)), maxStrLen) {
			return bc.Str(strings.Repeat(string(s), max(n, 0)))
		}
	case bc.Bytes:
		if fits(len(s), maxStrLen) {
			return bc.Bytes(strings.Repeat(string(s), max(n, 0)))
		}
	case bc.Tuple:
		if fits(len(s), maxTupleLen) && fits(totalItems(s), maxTotalItems) {
			return slices.Repeat(s, max(n, 0))
		}
	}
	return nil
}

func totalItems(t bc.Tuple) int {
	n := len(t)
	for _, item := range t {
		if inner, ok := item.(bc.Tuple); ok && n <= maxTotalItems {
			n += totalItems(inner)
		}
	}
	return n
}

func subscript(sequence, index bc.Const) bc.Const {
	_, isSlice := index.(bc.Slice)
	switch s := sequence.(type) {
	case bc.Str:
		var runes []rune
		for _, r := range wtf8.Runes(string(s)) {
			runes = append(runes, r)
		}
		if picked, ok := pick(runes, index); ok {
			return bc.Str(wtf8.FromRunes(picked...))
		}
	case bc.Bytes:
		if picked, ok := pick([]byte(s), index); ok && isSlice {
			return bc.Bytes(picked)
		} else if ok {
			return bc.Int(picked[0])
		}
	case bc.Tuple:
		if picked, ok := pick(s, index); ok && isSlice {
			return bc.Tuple(picked)
		} else if ok {
			return picked[0]
		}
	}
	return nil
}

// pick returns the items that an integer or a slice selects.
func pick[T any](items []T, index bc.Const) (picked []T, ok bool) {
	n := len(items)
	s, isSlice := index.(bc.Slice)
	if !isSlice {
		i, ok := toIndex(index, n)
		if !ok || i < -n || i >= n {
			return nil, false
		}
		return []T{items[(i+n)%n]}, true
	}
	step, ok := toIndex(s.Step, 1)
	if !ok || step == 0 {
		return nil, false
	}
	low, high, first, last := 0, n, 0, math.MaxInt32
	if step < 0 {
		low, high, first, last = -1, n-1, math.MaxInt32, math.MinInt32
	}
	start, startOK := toIndex(s.Start, first)
	stop, stopOK := toIndex(s.Stop, last)
	clamp := func(i int) int {
		if i < 0 {
			i += n
		}
		return min(max(i, low), high)
	}
	for i, end := clamp(start), clamp(stop); (end-i)*step > 0; i += step {
		picked = append(picked, items[i])
	}
	return picked, startOK && stopOK
}

// toIndex returns an integer, saturated beyond the length of anything that is folded, or missing for None.
func toIndex(c bc.Const, missing int) (int, bool) {
	if _, isNone := c.(bc.None); isNone || rankOf(c) != rankInt {
		return missing, isNone
	}
	n := toBig(c)
	if n.BitLen() > 31 {
		return n.Sign() * math.MaxInt32, true
	}
	return int(n.Int64()), true
}
