package decnum

import "math/big"

// hugeLogarithm is an adjusted exponent at which e**x is out of the range of every context.
const hugeLogarithm = 20

// Exp returns e**x, rounded half to even.
func (c *Calc) Exp(x Number) Number {
	switch {
	case x.IsNaN():
		return c.propagate(x, x)
	case x.kind == Infinite && x.neg:
		return Number{}
	case x.kind == Infinite:
		return x
	case x.IsZero():
		return one()
	}
	defer c.setRounding(c.setRounding(HalfEven))
	return c.roundedExp(c.Adjusted(x), x.neg, false, func(places int64) *big.Int { return c.toFixed(x, places) })
}

// roundedExp returns e**x, with a minus sign if neg. x is given by its approximations, its sign, and
// a magnitude that is within one of its adjusted exponent.
func (c *Calc) roundedExp(magnitude int64, shrinks, neg bool, x func(places int64) *big.Int) Number {
	switch {
	case magnitude > hugeLogarithm && shrinks:
		return c.Round(Number{coef: word(1), exp: -farExponent, neg: neg})
	case magnitude > hugeLogarithm:
		return c.overflow(neg)
	case magnitude < -c.Prec-4:
		nearOne := Number{coef: c.pow10(c.Prec + 1), exp: -c.Prec - 1, neg: neg}
		if shrinks {
			nearOne.coef = nearOne.coef.minus(word(1))
		}
		return c.roundAbove(nearOne)
	}
	return c.refine(func(places int64) (*big.Int, int64) {
		m, tens := c.exponential(x(places+2*guardPlaces), places)
		if neg {
			m.Neg(m)
		}
		return m, tens
	})
}

// specialLogarithm returns the logarithm of x if that is the same in every base.
func (c *Calc) specialLogarithm(x Number) (Number, bool) {
	switch {
	case x.IsNaN():
		return c.propagate(x, x), true
	case x.IsZero():
		return infinity(true), true
	case x.neg:
		return c.invalid(), true
	case x.kind == Infinite:
		return x, true
	}
	return Number{}, c.Order(x, one()) == 0
}

// Ln returns the natural logarithm of x, rounded half to even.
func (c *Calc) Ln(x Number) Number {
	if result, ok := c.specialLogarithm(x); ok {
		return result
	}
	defer c.setRounding(c.setRounding(HalfEven))
	return c.refine(func(places int64) (*big.Int, int64) { return c.logarithm(x, places), 0 })
}

// Log10 returns the logarithm of x in base ten, rounded half to even.
func (c *Calc) Log10(x Number) Number {
	if result, ok := c.specialLogarithm(x); ok {
		return result
	}
	defer c.setRounding(c.setRounding(HalfEven))
	if x = c.reduced(x); x.coef == word(1) {
		return c.Round(FromInt(x.exp))
	}
	return c.refine(func(places int64) (*big.Int, int64) {
		work := places + guardPlaces
		return c.fixedDiv(c.logarithm(x, work), c.fixedLn10(work), places), 0
	})
}
