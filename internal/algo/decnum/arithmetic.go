package decnum

import "github.com/subpy/subpy/internal/algo/arith"

// Plus returns 0+x.
func (c *Calc) Plus(x Number) Number { return c.Add(Number{exp: x.exp}, x) }

// Minus returns 0-x.
func (c *Calc) Minus(x Number) Number { return c.Subtract(Number{exp: x.exp}, x) }

// Abs returns the magnitude of x.
func (c *Calc) Abs(x Number) Number {
	if x.neg {
		return c.Minus(x)
	}
	return c.Plus(x)
}

// Subtract returns x-y.
func (c *Calc) Subtract(x, y Number) Number { return c.Add(x, y.WithSign(y.neg == y.IsNaN())) }

// Add returns x+y.
func (c *Calc) Add(x, y Number) Number {
	switch {
	case x.kind == Finite && y.kind == Finite:
		if x.exp < y.exp {
			x, y = y, x
		}
		if x.exp-y.exp > wordDigits && !x.IsZero() {
			y = c.standIn(x, y)
		}
		return c.Round(c.sum(x, y))
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case x.kind == Finite:
		return y
	case y.kind == Infinite && x.neg != y.neg:
		return c.invalid()
	}
	return x
}

// standIn replaces a y that is too small to do more than tip the rounding of x+y with one that is cheaper to add.
func (c *Calc) standIn(x, y Number) Number {
	if limit := min(x.exp, c.Adjusted(x)-c.Prec) - 2; c.Adjusted(y) < limit {
		y.exp = limit
		if !y.IsZero() {
			y.coef = word(1)
		}
	}
	return y
}

// align returns the coefficients of x and y at the lesser of their exponents.
func (c *Calc) align(x, y Number) (a, b natural, exp int64) {
	exp = min(x.exp, y.exp)
	return c.pad(x.coef, x.exp-exp), c.pad(y.coef, y.exp-exp), exp
}

// sum returns the exact sum of finite numbers.
func (c *Calc) sum(x, y Number) Number {
	a, b, exp := c.align(x, y)
	if x.neg == y.neg {
		return Number{coef: a.plus(b), exp: exp, neg: x.neg}
	}
	switch a.compare(b) {
	case 1:
		return Number{coef: a.minus(b), exp: exp, neg: x.neg}
	case -1:
		return Number{coef: b.minus(a), exp: exp, neg: y.neg}
	}
	return Number{exp: exp, neg: c.Rounding == Floor}
}

// Product returns x*y without rounding it.
func (c *Calc) Product(x, y Number) Number {
	switch {
	case x.kind == Finite && y.kind == Finite:
		return Number{coef: c.times(x.coef, y.coef), exp: x.exp + y.exp, neg: x.neg != y.neg}
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case x.IsZero() || y.IsZero():
		return c.invalid()
	}
	return infinity(x.neg != y.neg)
}

// Multiply returns x*y.
func (c *Calc) Multiply(x, y Number) Number { return c.Round(c.Product(x, y)) }

// FMA returns x*y+z, rounded once.
func (c *Calc) FMA(x, y, z Number) Number {
	product := c.Product(x, y)
	if c.Status&InvalidOperation != 0 {
		return product
	}
	return c.Add(product, z)
}

// specialQuotient returns x/y if it is not finite.
func (c *Calc) specialQuotient(x, y Number) (Number, bool) {
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y), true
	case x.kind == Infinite && y.kind == Infinite:
		return c.invalid(), true
	case x.IsZero() && y.IsZero():
		return c.fail(DivisionUndefined), true
	}
	c.raiseIf(x.kind == Finite && y.IsZero(), DivisionByZero)
	return infinity(x.neg != y.neg), x.kind == Infinite || y.IsZero()
}

// Divide returns x/y.
func (c *Calc) Divide(x, y Number) Number {
	if q, ok := c.specialQuotient(x, y); ok {
		return q
	}
	neg, ideal := x.neg != y.neg, x.exp-y.exp
	if y.kind == Infinite {
		c.Status |= Clamped
		return Number{exp: c.Etiny(), neg: neg}
	}
	length := c.digits(y.coef)
	shift := max(c.Prec+1+length-c.digits(x.coef), 0)
	divide := func(shift int64) (Number, bool) {
		q, r := c.quoRem(c.pad(x.coef, shift), y.coef)
		return Number{coef: q, exp: ideal - shift, neg: neg}, r.isZero()
	}
	if x.IsZero() {
		return c.Round(Number{exp: ideal, neg: neg})
	}
	// A quotient that ends at all does so within as many places as the divisor has bits.
	if enough := bitsFor(length); enough < shift/2 {
		if q, exact := divide(enough); exact {
			return c.Round(c.trimmedTo(q, ideal))
		}
	}
	q, exact := divide(shift)
	if exact {
		return c.Round(c.trimmedTo(q, ideal))
	}
	return c.roundAbove(q)
}

// truncatedDivision divides the finite x by a y that is not zero, and rounds nothing.
// It reports false if the quotient is longer than the precision.
func (c *Calc) truncatedDivision(x, y Number) (q, r Number, ok bool) {
	q.neg = x.neg != y.neg
	if y.kind == Infinite {
		return q, x, true
	}
	gap := c.Adjusted(x) - c.Adjusted(y)
	if x.IsZero() || gap < 0 {
		r, _ = c.rescale(x, min(x.exp, y.exp), Down)
		return q, r, true
	}
	if gap > c.Prec {
		return q, r, false
	}
	a, b, exp := c.align(x, y)
	r = Number{exp: exp, neg: x.neg}
	q.coef, r.coef = c.quoRem(a, b)
	return q, r, c.digits(q.coef) <= c.Prec
}

// specialRemainder returns x%y if it is a NaN whatever the precision.
func (c *Calc) specialRemainder(x, y Number) (Number, bool) {
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y), true
	case x.IsZero() && y.IsZero():
		return c.fail(DivisionUndefined), true
	case x.kind == Infinite || y.IsZero():
		return c.invalid(), true
	}
	return x, false
}

// DivMod returns the results of DivideInteger and Remainder.
func (c *Calc) DivMod(x, y Number) (q, r Number) {
	if q, ok := c.specialQuotient(x, y); ok {
		r, _ = c.specialRemainder(x, y)
		return q, r
	}
	q, r, ok := c.truncatedDivision(x, y)
	if !ok {
		q = c.fail(DivisionImpossible)
		return q, q
	}
	return c.Round(q), c.Round(r)
}

// DivideInteger returns the integer part of x/y.
func (c *Calc) DivideInteger(x, y Number) Number {
	if q, ok := c.specialQuotient(x, y); ok {
		return q
	}
	q, _, ok := c.truncatedDivision(x, y)
	if !ok {
		return c.fail(DivisionImpossible)
	}
	return c.Round(q)
}

// Remainder returns what DivideInteger leaves over.
func (c *Calc) Remainder(x, y Number) Number { return c.remainder(x, y, false) }

// RemainderNear returns x-y*n for the integer n nearest to x/y.
func (c *Calc) RemainderNear(x, y Number) Number { return c.remainder(x, y, true) }

func (c *Calc) remainder(x, y Number, near bool) Number {
	if r, ok := c.specialRemainder(x, y); ok {
		return r
	}
	q, r, ok := c.truncatedDivision(x, y)
	if ok && near {
		if order := c.orderMagnitudes(c.Product(r, FromInt(2)), y); order > 0 || order == 0 && q.coef.isOdd() {
			r = c.sum(r, y.WithSign(!r.neg))
			ok = c.digits(q.coef.plus(word(1))) <= c.Prec
		}
	}
	if !ok {
		return c.fail(DivisionImpossible)
	}
	return c.Round(r)
}

// Sqrt returns the square root of x, rounded half to even.
func (c *Calc) Sqrt(x Number) Number {
	ideal := x.exp >> 1
	switch {
	case x.IsNaN():
		return c.propagate(x, x)
	case x.IsZero():
		return c.Round(Number{exp: ideal, neg: x.neg})
	case x.neg:
		return c.invalid()
	case x.kind == Infinite:
		return x
	}
	defer c.setRounding(c.setRounding(HalfEven))
	square := c.pad(x.coef, x.exp&1)
	root := c.squareRoot(square)
	if c.times(root, root).compare(square) == 0 {
		return c.Round(Number{coef: root, exp: ideal})
	}
	shift := max(c.Prec+1-c.digits(root), 0)
	return c.roundAbove(Number{coef: c.squareRoot(c.pad(square, 2*shift)), exp: ideal - shift})
}

func (c *Calc) squareRoot(n natural) natural {
	if n.large == nil {
		return word(arith.Sqrt(n.small))
	}
	return naturalOf(must(arith.BigSqrt(n.large, c.Guard.Poll)))
}

func (c *Calc) setRounding(mode Rounding) (old Rounding) {
	old, c.Rounding = c.Rounding, mode
	return old
}
