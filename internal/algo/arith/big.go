package arith

import (
	"math"
	"math/big"
	"math/bits"
)

// math/big cannot be interrupted, so work that is worse than linear is split until each piece takes milliseconds.
const (
	// stepBits is the longest operand of a multiplication or division done in one piece.
	stepBits = 1 << 18
	// narrowBits is the size up to which one operand makes the cost linear in the other.
	narrowBits = 1 << 11
)

func isOneStep(xBits, yBits int) bool {
	return max(xBits, yBits) <= stepBits || min(xBits, yBits) <= narrowBits
}

// split cuts the magnitude of x after its n low words. Both parts share x's memory.
func split(x *big.Int, n int) (hi, lo *big.Int) {
	words := x.Bits()
	n = min(n, len(words))
	return new(big.Int).SetBits(words[n:len(words):len(words)]), new(big.Int).SetBits(words[:n:n])
}

// join returns hi shifted left by n words, plus lo.
func join(hi, lo *big.Int, n int) *big.Int {
	z := new(big.Int).Lsh(hi, uint(n)*bits.UintSize)
	return z.Add(z, lo)
}

// magnitude returns |x|, sharing x's memory.
func magnitude(x *big.Int) *big.Int {
	if x.Sign() >= 0 {
		return x
	}
	return new(big.Int).SetBits(x.Bits())
}

// BigMul returns x*y.
func BigMul(x, y *big.Int, poll Poll) (*big.Int, error) {
	if isOneStep(x.BitLen(), y.BitLen()) {
		return new(big.Int).Mul(x, y), nil
	}
	z, err := karatsuba(x, y, poll)
	if err == nil && x.Sign() != y.Sign() {
		z.Neg(z)
	}
	return z, err
}

// karatsuba multiplies the magnitudes of x and y by halves.
func karatsuba(x, y *big.Int, poll Poll) (*big.Int, error) {
	if err := poll.check(); err != nil {
		return nil, err
	}
	if len(x.Bits()) < len(y.Bits()) {
		x, y = y, x
	}
	n := len(x.Bits()) / 2
	x1, x0 := split(x, n)
	y1, y0 := x1, x0 // math/big squares faster when given one operand twice
	if x != y {
		y1, y0 = split(y, n)
	}
	low, err := BigMul(x0, y0, poll)
	if err != nil {
		return nil, err
	}
	high, err := BigMul(x1, y1, poll)
	if err != nil {
		return nil, err
	}
	if y1.Sign() == 0 {
		middle, err := BigMul(x1, y0, poll)
		if err != nil {
			return nil, err
		}
		return join(middle, low, n), nil
	}
	xSum := new(big.Int).Add(x1, x0)
	ySum := xSum
	if x != y {
		ySum = new(big.Int).Add(y1, y0)
	}
	middle, err := BigMul(xSum, ySum, poll)
	if err != nil {
		return nil, err
	}
	middle.Sub(middle, high).Sub(middle, low)
	return join(join(high, middle, n), low, n), nil
}

// BigDivMod returns x//y and x%y.
func BigDivMod(x, y *big.Int, poll Poll) (q, r *big.Int, err error) {
	if y.Sign() == 0 {
		return nil, nil, ErrZeroDivision
	}
	if q, r, err = quoRem(magnitude(x), magnitude(y), poll); err != nil {
		return nil, nil, err
	}
	if x.Sign() < 0 {
		r.Neg(r)
	}
	if x.Sign() != y.Sign() {
		q.Neg(q)
		if r.Sign() != 0 {
			q.Sub(q, big.NewInt(1))
			r.Add(r, y)
		}
	}
	return q, r, nil
}

// quoRem divides x >= 0 by y > 0, and returns new numbers.
func quoRem(x, y *big.Int, poll Poll) (q, r *big.Int, err error) {
	if isOneStep(x.BitLen()-y.BitLen(), y.BitLen()) {
		q, r = new(big.Int).QuoRem(x, y, new(big.Int))
		return q, r, nil
	}
	if err := poll.check(); err != nil {
		return nil, nil, err
	}
	quotientWords := len(x.Bits()) - len(y.Bits())
	if spare := len(y.Bits()) - quotientWords - 3; spare > 0 {
		return quoRemByLeadingWords(x, y, spare, poll)
	}
	// Long division with two digits.
	n := quotientWords / 2
	x1, x0 := split(x, n)
	q1, r, err := quoRem(x1, y, poll)
	if err != nil {
		return nil, nil, err
	}
	q0, r, err := quoRem(join(r, x0, n), y, poll)
	if err != nil {
		return nil, nil, err
	}
	return join(q1, q0, n), r, nil
}

// quoRemByLeadingWords divides when the quotient is so short that the n low words of x and y change it by one at most.
func quoRemByLeadingWords(x, y *big.Int, n int, poll Poll) (q, r *big.Int, err error) {
	x1, x0 := split(x, n)
	y1, y0 := split(y, n)
	if q, r, err = quoRem(x1, y1, poll); err != nil {
		return nil, nil, err
	}
	excess, err := BigMul(q, y0, poll)
	if err != nil {
		return nil, nil, err
	}
	r = join(r, x0, n)
	if r.Sub(r, excess).Sign() < 0 {
		q.Sub(q, big.NewInt(1))
		r.Add(r, y)
	}
	return q, r, nil
}

// BigDivNearest returns x/y rounded to the nearest integer, ties to even. y must be positive.
func BigDivNearest(x, y *big.Int, poll Poll) (*big.Int, error) {
	q, r, err := BigDivMod(x, y, poll)
	if err != nil {
		return nil, err
	}
	if order := r.Lsh(r, 1).Cmp(y); order > 0 || order == 0 && q.Bit(0) == 1 {
		q.Add(q, big.NewInt(1))
	}
	return q, nil
}

// BigTrueDiv returns x/y, correctly rounded.
func BigTrueDiv(x, y *big.Int) (float64, error) {
	if y.Sign() == 0 {
		return 0, ErrZeroDivision
	}
	sign := 1.0
	if (x.Sign() < 0) != (y.Sign() < 0) {
		sign = -1
	}
	scale := x.BitLen() - y.BitLen()
	if scale > 1025 {
		return 0, ErrQuotientRange
	}
	if scale < -1076 || x.Sign() == 0 {
		return math.Copysign(0, sign), nil
	}
	// Find some 60 bits of the quotient, and set the last if anything remains so that it is not taken for a tie.
	scale -= 60
	x, y = magnitude(x), magnitude(y)
	if scale < 0 {
		x = new(big.Int).Lsh(x, uint(-scale))
	} else {
		y = new(big.Int).Lsh(y, uint(scale))
	}
	q, r := new(big.Int).QuoRem(x, y, new(big.Int))
	exact := new(big.Float).SetUint64(q.Uint64() | uint64(r.Sign()))
	f, _ := exact.SetMantExp(exact, scale).Float64()
	if math.IsInf(f, 0) {
		return 0, ErrQuotientRange
	}
	return sign * f, nil
}

// BigSqrt returns the square root of n >= 0, rounded down.
func BigSqrt(n *big.Int, poll Poll) (*big.Int, error) {
	if n.IsUint64() {
		return new(big.Int).SetUint64(Sqrt(n.Uint64())), nil
	}
	// The root of n's upper half is near enough for one step of Newton's method to come within one.
	k := uint(n.BitLen()-1) / 4
	root, err := BigSqrt(new(big.Int).Rsh(n, 2*k), poll)
	if err != nil {
		return nil, err
	}
	one := big.NewInt(1)
	q, _, err := quoRem(new(big.Int).Rsh(n, k), root.Add(root, one), poll)
	if err != nil {
		return nil, err
	}
	root.Lsh(root, k).Add(root, q).Rsh(root, 1)
	square, err := BigMul(root, root, poll)
	if err != nil {
		return nil, err
	}
	if square.Cmp(n) > 0 {
		root.Sub(root, one)
	}
	return root, nil
}

// BigOnesCount returns the number of ones in the magnitude of x.
func BigOnesCount(x *big.Int) int {
	n := 0
	for _, w := range x.Bits() {
		n += bits.OnesCount(uint(w))
	}
	return n
}
