package decnum

// rescale gives the finite x another exponent, and reports whether that changed its value.
func (c *Calc) rescale(x Number, exp int64, mode Rounding) (result Number, inexact bool) {
	drop := exp - x.exp
	x.exp = exp
	if drop <= 0 || x.coef.isZero() {
		x.coef = c.pad(x.coef, -drop)
		return x, false
	}
	versusHalf := -1
	if drop > c.digits(x.coef) {
		x.coef = natural{}
	} else {
		var rest natural
		unit := c.pow10(drop)
		if x.coef, rest = c.quoRem(x.coef, unit); rest.isZero() {
			return x, false
		}
		versusHalf = rest.compare(unit.minus(rest))
	}
	if c.roundsAway(x, versusHalf, mode) {
		x.coef = x.coef.plus(word(1))
	}
	return x, true
}

// roundsAway reports whether x, which has lost digits that were not all zero, is to grow by a unit.
func (c *Calc) roundsAway(x Number, versusHalf int, mode Rounding) bool {
	switch mode {
	case Down:
		return false
	case Ceiling:
		return !x.neg
	case Floor:
		return x.neg
	case HalfUp:
		return versusHalf >= 0
	case HalfDown:
		return versusHalf > 0
	case HalfEven:
		return versusHalf > 0 || versusHalf == 0 && x.coef.isOdd()
	case ZeroFiveUp:
		_, r := c.quoRem(x.coef, word(5))
		return r.isZero()
	default:
		return true
	}
}

// Round fits x to the context. It is the last step of most operations.
func (c *Calc) Round(x Number) Number {
	if x.kind != Finite {
		x.coef = c.lastDigits(x.coef, c.payloadDigits())
		return x
	}
	top := c.Emax
	if c.Clamp {
		top = c.Etop()
	}
	if x.coef.isZero() {
		if exp := min(max(x.exp, c.Etiny()), top); exp != x.exp {
			x.exp = exp
			c.Status |= Clamped
		}
		return x
	}
	adjusted := c.Adjusted(x)
	if least := max(adjusted, c.Emin) - c.Prec + 1; x.exp < least && adjusted <= c.Emax {
		x = c.shorten(x, least, adjusted < c.Emin)
		adjusted = c.Adjusted(x)
	} else if adjusted < c.Emin {
		c.Status |= Subnormal
	}
	if adjusted > c.Emax {
		return c.overflow(x.neg)
	}
	if x.exp > top {
		x, _ = c.rescale(x, top, Down)
		c.Status |= Clamped
	}
	return x
}

// shorten rounds off the digits of x below exp, and raises what that implies.
func (c *Calc) shorten(x Number, exp int64, subnormal bool) Number {
	x, inexact := c.rescale(x, exp, c.Rounding)
	c.Status |= Rounded
	c.raiseIf(inexact, Inexact)
	c.raiseIf(subnormal, Subnormal)
	c.raiseIf(subnormal && inexact, Underflow)
	c.raiseIf(x.coef.isZero(), Clamped)
	if c.digits(x.coef) > c.Prec {
		x, _ = c.rescale(x, exp+1, Down)
	}
	return x
}

func (c *Calc) raiseIf(holds bool, condition Condition) {
	if holds {
		c.Status |= condition
	}
}

func (c *Calc) payloadDigits() int64 {
	if c.Clamp {
		return c.Prec - 1
	}
	return c.Prec
}

func (c *Calc) lastDigits(n natural, count int64) natural {
	_, low := c.split(n, count)
	return low
}

func (c *Calc) overflow(neg bool) Number {
	c.Status |= Overflow | Inexact | Rounded
	if c.roundsAway(Number{coef: word(9), neg: neg}, 1, c.Rounding) {
		return infinity(neg)
	}
	return c.largest(neg)
}

func (c *Calc) largest(neg bool) Number {
	return Number{coef: c.pow10(c.Prec).minus(word(1)), exp: c.Etop(), neg: neg}
}

// roundAbove rounds a number whose magnitude exceeds that of x by less than a unit in its last
// place. x has more digits than the precision.
func (c *Calc) roundAbove(x Number) Number {
	x.coef = c.pad(x.coef, 1).plus(word(1))
	x.exp--
	return c.Round(x)
}

// Convert fits x to the context as the last step of a conversion, in which a payload is not cut short.
func (c *Calc) Convert(x Number) Number {
	if x.IsNaN() && !x.coef.isZero() && c.digits(x.coef) > c.payloadDigits() {
		return c.fail(ConversionSyntax)
	}
	return c.Round(x)
}

// Exact returns x if some context can hold it as it is, and is otherwise invalid.
func (c *Calc) Exact(x Number) Number {
	if x.exp < MinEtiny || c.Adjusted(x) > MaxEmax {
		return c.invalid()
	}
	return x
}

// propagate returns the result of an operation of which an operand is a NaN.
func (c *Calc) propagate(x, y Number) Number {
	if x.kind != SignalingNaN && (y.kind == SignalingNaN || !x.IsNaN()) {
		x = y
	}
	c.raiseIf(x.kind == SignalingNaN, InvalidOperation)
	x.kind = QuietNaN
	return c.Round(x)
}

// Quantize returns x with the exponent of y.
func (c *Calc) Quantize(x, y Number) Number {
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case x.kind == Infinite && y.kind == Infinite:
		return x
	case x.kind != y.kind || y.exp > c.Emax || y.exp < c.Etiny():
		return c.invalid()
	case x.IsZero():
		return c.Round(Number{exp: y.exp, neg: x.neg})
	case c.Adjusted(x)-y.exp >= c.Prec:
		return c.invalid()
	}
	result, inexact := c.rescale(x, y.exp, c.Rounding)
	if length := c.digits(result.coef); length > c.Prec || y.exp+length-1 > c.Emax {
		return c.invalid()
	}
	c.raiseIf(y.exp > x.exp, Rounded)
	c.raiseIf(inexact, Inexact)
	return c.Round(result)
}

// ToIntegralExact rounds x to an integer.
func (c *Calc) ToIntegralExact(x Number) Number {
	if x.IsNaN() {
		return c.propagate(x, x)
	}
	if x.exp >= 0 {
		return x
	}
	result, inexact := c.rescale(x, 0, c.Rounding)
	c.raiseIf(!x.IsZero(), Rounded)
	c.raiseIf(inexact, Inexact)
	return result
}

// ToIntegral is ToIntegralExact without the conditions Inexact and Rounded.
func (c *Calc) ToIntegral(x Number) Number {
	x = c.ToIntegralExact(x)
	c.Status &^= Inexact | Rounded
	return x
}

// Reduce rounds x and removes its trailing zeros.
func (c *Calc) Reduce(x Number) Number {
	if x.IsNaN() {
		return c.propagate(x, x)
	}
	switch x = c.Round(x); {
	case x.kind == Infinite:
		return x
	case c.Clamp && !x.IsZero():
		return c.trimmedTo(x, c.Etop())
	}
	return c.reduced(x)
}

// NextPlus returns the least number above x.
func (c *Calc) NextPlus(x Number) Number { return c.next(x, false) }

// NextMinus returns the greatest number below x.
func (c *Calc) NextMinus(x Number) Number { return c.next(x, true) }

func (c *Calc) next(x Number, down bool) Number {
	switch {
	case x.IsNaN():
		return c.propagate(x, x)
	case x.kind == Infinite && x.neg == down:
		return x
	case x.kind == Infinite:
		return c.largest(x.neg)
	}
	saved := *c
	c.Status, c.Rounding = 0, Ceiling
	if down {
		c.Rounding = Floor
	}
	result := c.Round(x)
	if c.Status&Inexact == 0 {
		result = c.Add(result, Number{coef: word(1), exp: c.Etiny() - 1, neg: down})
	}
	*c = saved
	return result
}

// NextToward returns the neighbour of x on the side of y.
func (c *Calc) NextToward(x, y Number) Number {
	if x.IsNaN() || y.IsNaN() {
		return c.propagate(x, y)
	}
	order := c.Order(x, y)
	if order == 0 {
		return x.WithSign(y.neg)
	}
	x = c.next(x, order > 0)
	c.raiseIf(x.kind == Infinite, Overflow|Inexact|Rounded)
	if x.kind == Finite && c.Adjusted(x) < c.Emin {
		c.Status |= Underflow | Subnormal | Inexact | Rounded
		c.raiseIf(x.IsZero(), Clamped)
	}
	return x
}
