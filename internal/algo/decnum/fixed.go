package decnum

import (
	"math"
	"math/big"
	"sync"

	"github.com/subpy/subpy/internal/algo/arith"
)

// This file approximates in binary fixed point: an integer n with a count of places stands for
// n / 2**places. Each function works with extra places, so that its result is within two units.

const guardPlaces = 64

// lsh multiplies n by a power of two, which may be negative.
func (c *Calc) lsh(n *big.Int, count int64) *big.Int {
	if count < 0 {
		return new(big.Int).Rsh(n, uint(-count))
	}
	c.reserve(int64(n.BitLen()) + count)
	return new(big.Int).Lsh(n, uint(count))
}

func (c *Calc) fixedMul(x, y *big.Int, places int64) *big.Int { return c.lsh(c.bigMul(x, y), -places) }

func (c *Calc) fixedDiv(x, y *big.Int, places int64) *big.Int {
	q, _ := c.bigDiv(c.lsh(x, places), y)
	return q
}

// toFixed converts the finite x.
func (c *Calc) toFixed(x Number, places int64) *big.Int {
	x.coef = naturalOf(c.lsh(x.coef.big(), places))
	return c.Integer(x, Down)
}

// fixedExp returns e**x for |x| < 3. It sums the series for a fraction of x, and squares that repeatedly.
func (c *Calc) fixedExp(x *big.Int, places int64) *big.Int {
	halvings := int64(math.Sqrt(float64(places))) + 2
	work := places + halvings + guardPlaces
	x = c.lsh(x, guardPlaces)
	sum := c.lsh(big.NewInt(1), work)
	for term, n := x, int64(2); term.Sign() != 0; n++ {
		sum.Add(sum, term)
		term = c.fixedMul(term, x, work)
		term.Quo(term, big.NewInt(n))
	}
	for range halvings {
		sum = c.fixedMul(sum, sum, work)
	}
	return c.lsh(sum, places-work)
}

// fixedLn returns ln x for 0.1 <= x <= 10. It corrects a rough logarithm g by ln(x/e**g), whose series is short.
func (c *Calc) fixedLn(x *big.Int, places int64) *big.Int {
	const floatPlaces = 52
	work := places + guardPlaces
	var guess *big.Int
	if rough := places / 8; rough > 2*floatPlaces {
		guess = c.lsh(c.fixedLn(c.lsh(x, rough-places), rough), work-rough)
	} else {
		f := math.Ldexp(float64(c.lsh(x, floatPlaces-places).Int64()), -floatPlaces)
		guess = c.lsh(big.NewInt(int64(math.Ldexp(math.Log(f), floatPlaces))), work-floatPlaces)
	}
	x, near := c.lsh(x, guardPlaces), c.fixedExp(guess, work)
	// ln(x/near) = 2 atanh((x-near) / (x+near))
	power := c.fixedDiv(new(big.Int).Sub(x, near), new(big.Int).Add(x, near), work)
	square := c.fixedMul(power, power, work)
	power.Lsh(power, 1)
	for n := int64(1); power.BitLen() > 1; n += 2 {
		guess.Add(guess, new(big.Int).Quo(power, big.NewInt(n)))
		power = c.fixedMul(power, square, work)
	}
	return c.lsh(guess, -guardPlaces)
}

// unguarded allows everything.
type unguarded struct{}

func (unguarded) Poll() error             { return nil }
func (unguarded) ReserveBits(int64) error { return nil }

const commonLn10Places = 1024

var commonLn10 = sync.OnceValue(func() *big.Int {
	c := Calc{Guard: unguarded{}}
	return c.fixedLn(c.lsh(big.NewInt(10), commonLn10Places), commonLn10Places)
})

func (c *Calc) fixedLn10(places int64) *big.Int {
	if places <= commonLn10Places {
		return c.lsh(commonLn10(), places-commonLn10Places)
	}
	return c.fixedLn(c.lsh(big.NewInt(10), places), places)
}

// logarithm returns ln x for any positive finite x.
func (c *Calc) logarithm(x Number, places int64) *big.Int {
	work := places + guardPlaces
	tens := c.Adjusted(x)
	if tens < 0 {
		tens++
	}
	x.exp -= tens
	ln := c.fixedLn(c.toFixed(x, work), work)
	if tens != 0 {
		ln.Add(ln, c.bigMul(c.fixedLn10(work), big.NewInt(tens)))
	}
	return c.lsh(ln, -guardPlaces)
}

// exponential returns e**x as m * 10**tens, for |x| < 2**100. x has 2*guardPlaces more places than m.
func (c *Calc) exponential(x *big.Int, places int64) (m *big.Int, tens int64) {
	q, r := c.bigDiv(x, c.fixedLn10(places+2*guardPlaces))
	tens = int64(q.Sign()) * farExponent
	if q.IsInt64() && arith.Abs(q.Int64()) < farExponent {
		tens = q.Int64()
	}
	return c.fixedExp(c.lsh(r, -2*guardPlaces), places), tens
}

// refine correctly rounds a number that has more digits than the precision plus one. It asks for
// ever closer approximations m * 10**tens, until all that lies within their error rounds alike.
func (c *Calc) refine(approximate func(places int64) (m *big.Int, tens int64)) Number {
	const tolerance = 16
	for digits := c.Prec + 10; ; digits += digits / 2 {
		places := bitsFor(digits)
		c.reserve(places)
		m, tens := approximate(places)
		x := FromBig(c.fixedMul(m, c.pow10(digits).big(), places))
		spare := c.digits(x.coef) - c.Prec - 1
		if spare < 3 {
			continue
		}
		low, _ := c.split(x.coef.minus(word(tolerance)), spare)
		high, _ := c.split(x.coef.plus(word(tolerance)), spare)
		if low.compare(high) == 0 {
			return c.roundAbove(Number{coef: low, exp: tens - digits + spare, neg: x.neg})
		}
	}
}
