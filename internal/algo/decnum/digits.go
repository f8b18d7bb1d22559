package decnum

import "bytes"

// And returns the digit-wise conjunction of numbers made of zeros and ones.
func (c *Calc) And(x, y Number) Number { return c.logical(x, y, func(a, b byte) byte { return a & b }) }

// Or returns the digit-wise disjunction.
func (c *Calc) Or(x, y Number) Number { return c.logical(x, y, func(a, b byte) byte { return a | b }) }

// Xor returns the digit-wise exclusive disjunction.
func (c *Calc) Xor(x, y Number) Number { return c.logical(x, y, func(a, b byte) byte { return a ^ b }) }

// Invert returns the digit-wise negation, to the length of the precision.
func (c *Calc) Invert(x Number) Number {
	if _, ok := c.logicalDigits(x); !ok {
		return c.invalid()
	}
	ones, _ := c.quoRem(c.pow10(c.Prec), word(9))
	return Number{coef: ones.minus(c.lastDigits(x.coef, c.Prec))}
}

func (c *Calc) logicalDigits(x Number) (digits []byte, ok bool) {
	digits = c.appendNatural(nil, x.coef)
	return digits, x.kind == Finite && !x.neg && x.exp == 0 && !bytes.ContainsAny(digits, "23456789")
}

func (c *Calc) logical(x, y Number, combine func(a, b byte) byte) Number {
	long, xOK := c.logicalDigits(x)
	short, yOK := c.logicalDigits(y)
	if !xOK || !yOK {
		return c.invalid()
	}
	if len(long) < len(short) {
		long, short = short, long
	}
	for i := range long {
		var other byte
		if j := i - len(long) + len(short); j >= 0 {
			other = short[j]
		}
		long[i] = '0' + combine(long[i], other)&1
	}
	return Number{coef: c.parseNatural(string(long[max(int64(len(long))-c.Prec, 0):]), "")}
}

// byCount applies an operation whose second operand is a count of places within a limit.
func (c *Calc) byCount(x, y Number, limit int64, apply func(count int64) Number) Number {
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case y.kind != Finite || y.exp != 0 || y.coef.compare(word(uint64(limit))) > 0:
		return c.invalid()
	case x.kind == Infinite:
		return x
	}
	return apply(int64(y.sign()) * int64(y.coef.small))
}

// Shift moves the digits of x to the left by y places.
func (c *Calc) Shift(x, y Number) Number {
	return c.byCount(x, y, c.Prec, func(count int64) Number {
		x.coef = c.shifted(x.coef, count)
		return x
	})
}

func (c *Calc) shifted(n natural, count int64) natural {
	if count >= 0 {
		return c.pad(c.lastDigits(n, c.Prec-count), count)
	}
	high, _ := c.split(c.lastDigits(n, c.Prec), -count)
	return high
}

// Rotate is Shift, but digits that leave at one end return at the other.
func (c *Calc) Rotate(x, y Number) Number {
	return c.byCount(x, y, c.Prec, func(count int64) Number {
		if count < 0 {
			count += c.Prec
		}
		x.coef = c.shifted(x.coef, count).plus(c.shifted(x.coef, count-c.Prec))
		return x
	})
}

// ScaleB returns x * 10**y.
func (c *Calc) ScaleB(x, y Number) Number {
	return c.byCount(x, y, 2*(c.Emax+c.Prec), func(count int64) Number {
		x.exp += count
		return c.Round(x)
	})
}

// LogB returns the exponent of the first digit of x.
func (c *Calc) LogB(x Number) Number {
	switch {
	case x.IsNaN():
		return c.propagate(x, x)
	case x.kind == Infinite:
		return infinity(false)
	case x.IsZero():
		c.Status |= DivisionByZero
		return infinity(true)
	}
	return c.Round(FromInt(c.Adjusted(x)))
}
