package decnum

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"sync"

	"github.com/subpy/subpy/internal/algo/arith"
)

// natural is an immutable integer that is not negative. It is in large only if it does not fit in small.
type natural struct {
	small uint64
	large *big.Int
}

const (
	wordDigits   = 19 // any integer of this many digits fits in 64 bits
	bitsPerDigit = math.Ln10 / math.Ln2
	briefBits    = 1 << 12 // steps on shorter integers are not worth the Guard's attention
)

var smallPowers = [wordDigits + 1]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// commonPowers holds the powers of ten that everyday precisions need.
var commonPowers = sync.OnceValue(func() []*big.Int {
	powers := []*big.Int{big.NewInt(1)}
	for i := range 127 {
		powers = append(powers, new(big.Int).Mul(powers[i], big.NewInt(10)))
	}
	return powers
})

func word(n uint64) natural { return natural{small: n} }

func naturalOf(n *big.Int) natural {
	if n.IsUint64() {
		return word(n.Uint64())
	}
	return natural{large: n}
}

func (n natural) big() *big.Int {
	if n.large != nil {
		return n.large
	}
	return new(big.Int).SetUint64(n.small)
}

func (n natural) isZero() bool { return n == natural{} }

func (n natural) isOdd() bool { return n.small&1 == 1 || n.large != nil && n.large.Bit(0) == 1 }

func (n natural) compare(m natural) int {
	switch {
	case n.large == nil && m.large == nil:
		return cmp.Compare(n.small, m.small)
	case m.large == nil:
		return 1
	case n.large == nil:
		return -1
	}
	return n.large.Cmp(m.large)
}

func (n natural) plus(m natural) natural {
	if sum, carry := bits.Add64(n.small, m.small, 0); carry == 0 && n.large == nil && m.large == nil {
		return word(sum)
	}
	if x, y, ok := doubles(n, m); ok {
		if sum, fits := x.plus(y); fits {
			return sum.natural()
		}
	}
	return natural{large: new(big.Int).Add(n.big(), m.big())}
}

// minus returns n-m, given that n >= m.
func (n natural) minus(m natural) natural {
	if n.large == nil {
		return word(n.small - m.small)
	}
	if x, y, ok := doubles(n, m); ok {
		return x.minus(y).natural()
	}
	return naturalOf(new(big.Int).Sub(n.large, m.big()))
}

// log10 approximates the logarithm of n, which is not zero.
func (n natural) log10() float64 {
	if n.large == nil {
		return math.Log10(float64(n.small))
	}
	words := n.large.Bits()
	last := len(words) - 1
	top := math.Ldexp(float64(words[last]), bits.UintSize) + float64(words[last-1])
	return math.Log10(top) + float64((last-1)*bits.UintSize)/bitsPerDigit
}

// bitsFor returns enough bits for some decimal digits.
func bitsFor(digits int64) int64 { return int64(min(float64(digits)*bitsPerDigit, 1<<62)) + 1 }

// reserve announces a step that makes an integer of some length.
func (c *Calc) reserve(length int64) {
	if length > briefBits {
		check(c.Guard.ReserveBits(length))
		check(c.Guard.Poll())
	}
}

func (c *Calc) bigMul(x, y *big.Int) *big.Int {
	c.reserve(int64(x.BitLen() + y.BitLen()))
	return must(arith.BigMul(x, y, c.Guard.Poll))
}

// bigDiv rounds towards minus infinity.
func (c *Calc) bigDiv(x, y *big.Int) (q, r *big.Int) {
	c.reserve(int64(x.BitLen()))
	q, r, err := arith.BigDivMod(x, y, c.Guard.Poll)
	check(err)
	return q, r
}

func (c *Calc) bigPow(x *big.Int, n uint64) *big.Int {
	c.reserve(arith.PowBits(x, n))
	return must(arith.BigPow(x, n, c.Guard.Poll))
}

func (c *Calc) pow10(n int64) natural {
	if n <= wordDigits {
		return word(smallPowers[n])
	}
	if powers := commonPowers(); n < int64(len(powers)) {
		return natural{large: powers[n]}
	}
	c.reserve(bitsFor(n))
	return natural{large: new(big.Int).Lsh(c.bigPow(big.NewInt(5), uint64(n)), uint(n))}
}

func (c *Calc) times(n, m natural) natural {
	if high, low := bits.Mul64(n.small, m.small); high == 0 && n.large == nil && m.large == nil {
		return word(low)
	}
	if x, y, ok := doubles(n, m); ok {
		if product, fits := x.times(y); fits {
			return product.natural()
		}
	}
	return naturalOf(c.bigMul(n.big(), m.big()))
}

func (c *Calc) quoRem(n, m natural) (q, r natural) {
	if n.large == nil && m.large == nil {
		return word(n.small / m.small), word(n.small % m.small)
	}
	if x, ok := n.double(); ok && m.large == nil {
		quotient, rest := x.quoRem(m.small)
		return quotient.natural(), word(rest)
	}
	quotient, rest := c.bigDiv(n.big(), m.big())
	return naturalOf(quotient), naturalOf(rest)
}

// pad appends zeros to n.
func (c *Calc) pad(n natural, zeros int64) natural {
	if zeros == 0 || n.isZero() {
		return n
	}
	return c.times(n, c.pow10(zeros))
}

// split separates the last count digits of n from the rest.
func (c *Calc) split(n natural, count int64) (high, low natural) {
	if count >= c.digits(n) {
		return natural{}, n
	}
	return c.quoRem(n, c.pow10(count))
}

// leastDigits returns the digits in an integer of at most maxEstimatedBits bits, or one fewer.
func leastDigits(bitLength int) int { return bitLength * 1233 >> 12 }

const maxEstimatedBits = 400

// digits returns the length of n, which is 1 for zero.
func (c *Calc) digits(n natural) int64 {
	if n.large == nil {
		count := leastDigits(bits.Len64(n.small | 1))
		if n.small|1 >= smallPowers[count] {
			count++
		}
		return int64(count)
	}
	if length := n.large.BitLen(); length <= maxEstimatedBits {
		count := int64(leastDigits(length))
		if n.compare(c.pow10(count)) >= 0 {
			count++
		}
		return count
	}
	estimate := n.log10()
	nearest := math.Round(estimate)
	switch {
	case math.Abs(estimate-nearest) > estimate*1e-14:
		return int64(estimate) + 1
	case n.compare(c.pow10(int64(nearest))) < 0:
		return int64(nearest)
	}
	return int64(nearest) + 1
}

// trim removes up to limit trailing zeros from n, which is not zero, and counts them.
func (c *Calc) trim(n natural, limit int64) (natural, int64) {
	var count int64
	if n.large != nil {
		limit = min(limit, int64(n.large.TrailingZeroBits()))
	}
	for step := limit; n.large != nil && step > 0; step = min((step+1)/2, limit-count) {
		if high, low := c.split(n, step); low.isZero() {
			n, count = high, count+step
		} else if step == 1 {
			break
		}
	}
	for n.large == nil && count < limit && n.small%10 == 0 {
		n.small /= 10
		count++
	}
	return n, count
}

func (c *Calc) appendNatural(b []byte, n natural) []byte {
	if n.large == nil {
		return strconv.AppendUint(b, n.small, 10)
	}
	c.reserve(3 * int64(n.large.BitLen()))
	return append(b, must(arith.AppendDigits(nil, n.large, 10, c.Guard.Poll))...)
}

// parseNatural converts the ASCII digits of high followed by those of low.
func (c *Calc) parseNatural(high, low string) natural {
	if length := len(high) + len(low); length > wordDigits {
		c.reserve(bitsFor(int64(length)))
		return naturalOf(must(arith.FromDigits(high+low, 10, c.Guard.Poll)))
	}
	var n uint64
	for _, part := range [...]string{high, low} {
		for i := range len(part) {
			n = n*10 + uint64(part[i]-'0')
		}
	}
	return word(n)
}
