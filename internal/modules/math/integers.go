package math

import (
	"math"
	"math/big"

	"github.com/subpy/subpy/internal/algo/arith"
	"github.com/subpy/subpy/internal/engine/object"
)

// foldIntegers combines start with each of some integer-like arguments in turn.
func foldIntegers(t *object.Thread, start object.Value, args []object.Value,
	combine func(t *object.Thread, a, b object.Value) (object.Value, error),
) (object.Value, error) {
	result := start
	for _, arg := range args {
		n, err := t.Index(arg)
		if err != nil {
			return object.Null, err
		}
		if result, err = combine(t, result, n); err != nil {
			return object.Null, err
		}
		if err := t.Poll(); err != nil {
			return object.Null, err
		}
	}
	return result, nil
}

//py:function gcd(*integers)
//py:doc Return the greatest common divisor.
func gcd(t *object.Thread, args []object.Value) (object.Value, error) {
	return foldIntegers(t, object.Int(0), args, gcdOfPair)
}

func gcdOfPair(t *object.Thread, a, b object.Value) (object.Value, error) {
	switch {
	case a.IsSmallInt() && b.IsSmallInt():
		return t.Uint(arith.GCD(arith.Abs(a.SmallInt()), arith.Abs(b.SmallInt()))), nil
	case a == object.Int(0):
		return t.Abs(b)
	}
	divisor, err := arith.BigGCD(a.Big(), b.Big(), t.Poll)
	if err != nil {
		return object.Null, err
	}
	return t.BigInt(divisor), nil
}

//py:function lcm(*integers)
//py:doc Return the least common multiple.
func lcm(t *object.Thread, args []object.Value) (object.Value, error) {
	return foldIntegers(t, object.Int(1), args, lcmOfPair)
}

func lcmOfPair(t *object.Thread, a, b object.Value) (object.Value, error) {
	if a == object.Int(0) {
		return a, nil
	}
	divisor, err := gcdOfPair(t, a, b)
	if err != nil {
		return object.Null, err
	}
	if a, err = t.Binary(object.OpFloorDiv, a, divisor); err != nil {
		return object.Null, err
	}
	if a, err = t.Binary(object.OpMul, a, b); err != nil {
		return object.Null, err
	}
	return t.Abs(a)
}

//py:function isqrt(n, /)
//py:doc Return the square root of an integer, rounded down.
func isqrt(t *object.Thread, v object.Value) (object.Value, error) {
	n, err := t.Index(v)
	switch {
	case err != nil:
		return object.Null, err
	case n.IntSign() < 0:
		return object.Null, t.ValueErrorf("isqrt() argument must be nonnegative")
	case n.IsSmallInt():
		return t.Uint(arith.Sqrt(uint64(n.SmallInt()))), nil
	}
	root, err := arith.BigSqrt(n.Big(), t.Poll)
	if err != nil {
		return object.Null, err
	}
	return t.BigInt(root), nil
}

//py:function factorial(n, /)
//py:doc Return the product of the integers from 1 to n.
func factorial(t *object.Thread, v object.Value) (object.Value, error) {
	n, err := t.Index(v)
	switch {
	case err != nil:
		return object.Null, err
	case n.IntSign() < 0:
		return object.Null, t.ValueErrorf("factorial() not defined for negative values")
	case !n.IsSmallInt():
		return object.Null, tooLarge(t, "factorial() argument should")
	}
	return fallingProduct(t, n, n.SmallInt())
}

func tooLarge(t *object.Thread, subject string) error {
	return t.Errorf(object.OverflowError, "%s not exceed %d", subject, int64(math.MaxInt64))
}

// selection converts the arguments of perm and comb.
func selection(t *object.Thread, total, chosen object.Value) (n, k object.Value, err error) {
	if n, err = t.Index(total); err != nil {
		return n, k, err
	}
	switch k, err = t.Index(chosen); {
	case err != nil:
	case n.IntSign() < 0:
		err = t.ValueErrorf("n must be a non-negative integer")
	case k.IntSign() < 0:
		err = t.ValueErrorf("k must be a non-negative integer")
	}
	return n, k, err
}

//py:function perm(n, k=None, /)
//py:doc Return the number of ways to pick k of n items in order. k is n by default.
func perm(t *object.Thread, total, chosen object.Value) (object.Value, error) {
	if chosen.IsNone() {
		return factorial(t, total)
	}
	n, k, err := selection(t, total, chosen)
	switch {
	case err != nil || object.CompareInts(k, n) > 0:
		return object.Int(0), err
	case !k.IsSmallInt():
		return object.Null, tooLarge(t, "k must")
	}
	return fallingProduct(t, n, k.SmallInt())
}

//py:function comb(n, k, /)
//py:doc Return the number of ways to pick k of n items, in any order.
func comb(t *object.Thread, total, chosen object.Value) (object.Value, error) {
	n, k, err := selection(t, total, chosen)
	if err != nil || object.CompareInts(k, n) > 0 {
		return object.Int(0), err
	}
	rest, err := t.Binary(object.OpSub, n, k)
	if err != nil {
		return object.Null, err
	}
	if object.CompareInts(rest, k) < 0 {
		k = rest
	}
	if !k.IsSmallInt() {
		return object.Null, tooLarge(t, "min(n - k, k) must")
	}
	ordered, err := fallingProduct(t, n, k.SmallInt())
	if err != nil {
		return object.Null, err
	}
	orders, err := fallingProduct(t, k, k.SmallInt())
	if err != nil {
		return object.Null, err
	}
	return t.Binary(object.OpFloorDiv, ordered, orders)
}

// fallingProduct returns the product of the count integers from n down, all of which are positive.
func fallingProduct(t *object.Thread, n object.Value, count int64) (object.Value, error) {
	bits, ok := arith.Mul(count, int64(object.BitLength(n)))
	if !ok {
		return object.Null, t.NoMemory()
	}
	if err := t.ReserveBits(bits); err != nil {
		return object.Null, err
	}
	return productBelow(t, n, 0, count)
}

// productBelow multiplies n-i for i in range(start, stop). It halves the range, since factors of
// like size multiply fastest.
func productBelow(t *object.Thread, n object.Value, start, stop int64) (object.Value, error) {
	switch count := stop - start; {
	case count == 0:
		return object.Int(1), nil
	case n.IsSmallInt() && count*int64(object.BitLength(n)) < 64:
		product := int64(1)
		for i := start; i < stop; i++ {
			product *= n.SmallInt() - i
		}
		return object.Int(product), nil
	case count == 1:
		return t.BigInt(new(big.Int).Sub(n.Big(), big.NewInt(start))), nil
	}
	if err := t.Poll(); err != nil {
		return object.Null, err
	}
	middle := start + (stop-start)/2
	upper, err := productBelow(t, n, start, middle)
	if err != nil {
		return object.Null, err
	}
	lower, err := productBelow(t, n, middle, stop)
	if err != nil {
		return object.Null, err
	}
	return t.Binary(object.OpMul, upper, lower)
}
