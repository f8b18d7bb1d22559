package decnum

import "cmp"

// Order compares numbers that are not NaNs, giving -1, 0 or 1.
func (c *Calc) Order(x, y Number) int {
	sign := x.sign()
	if sign != y.sign() || sign == 0 {
		return cmp.Compare(sign, y.sign())
	}
	return sign * c.orderMagnitudes(x, y)
}

func (c *Calc) orderMagnitudes(x, y Number) int {
	if x.kind != Finite || y.kind != Finite {
		return cmp.Compare(x.kind, y.kind)
	}
	if x.exp == y.exp || x.IsZero() || y.IsZero() {
		return x.coef.compare(y.coef)
	}
	if order := cmp.Compare(c.Adjusted(x), c.Adjusted(y)); order != 0 {
		return order
	}
	a, b, _ := c.align(x, y)
	return a.compare(b)
}

// Compare is Order as an operation.
func (c *Calc) Compare(x, y Number) Number {
	if x.IsNaN() || y.IsNaN() {
		return c.propagate(x, y)
	}
	return FromInt(int64(c.Order(x, y)))
}

// CompareSignal is Compare, for which every NaN is invalid.
func (c *Calc) CompareSignal(x, y Number) Number {
	c.raiseIf(x.IsNaN() || y.IsNaN(), InvalidOperation)
	return c.Compare(x, y)
}

func (c *Calc) totalOrder(x, y Number) int {
	order := 1
	if x.neg == y.neg {
		order = cmp.Or(c.orderMagnitudes(x, y), cmp.Compare(x.exp, y.exp), x.coef.compare(y.coef))
	}
	if x.neg {
		return -order
	}
	return order
}

// CompareTotal compares representations.
func (c *Calc) CompareTotal(x, y Number) Number { return FromInt(int64(c.totalOrder(x, y))) }

// CompareTotalMag is CompareTotal without regard to signs.
func (c *Calc) CompareTotalMag(x, y Number) Number {
	return c.CompareTotal(x.WithSign(false), y.WithSign(false))
}

// Max returns the greater operand.
func (c *Calc) Max(x, y Number) Number { return c.choose(x, y, c.totalOrder(x, y) > 0) }

// Min returns the lesser operand.
func (c *Calc) Min(x, y Number) Number { return c.choose(x, y, c.totalOrder(x, y) < 0) }

// MaxMag returns the operand of greater magnitude.
func (c *Calc) MaxMag(x, y Number) Number {
	return c.choose(x, y, cmp.Or(c.orderMagnitudes(x, y), c.totalOrder(x, y)) > 0)
}

// MinMag returns the operand of lesser magnitude.
func (c *Calc) MinMag(x, y Number) Number {
	return c.choose(x, y, cmp.Or(c.orderMagnitudes(x, y), c.totalOrder(x, y)) < 0)
}

// choose returns the first operand or the second, but prefers any number to a quiet NaN.
func (c *Calc) choose(x, y Number, first bool) Number {
	switch {
	case x.kind == SignalingNaN || y.kind == SignalingNaN || x.IsNaN() && y.IsNaN():
		return c.propagate(x, y)
	case y.IsNaN() || first && !x.IsNaN():
		return c.Round(x)
	}
	return c.Round(y)
}

// SameQuantum reports whether x and y have the same exponent, or are special in the same way.
func (x Number) SameQuantum(y Number) bool {
	return x.IsNaN() && y.IsNaN() || x.kind == y.kind && x.exp == y.exp
}
