package decnum

import (
	"math"
	"math/big"

	"github.com/subpy/subpy/internal/algo/arith"
)

// Kind tells finite numbers from the special values. Kinds are in the total order of magnitudes.
type Kind uint8

// The kinds.
const (
	Finite Kind = iota
	Infinite
	SignalingNaN
	QuietNaN
)

// Number is coefficient * 10**exponent with a sign, or a special value. The zero Number is 0.
type Number struct {
	coef natural // of a NaN, its payload
	exp  int64   // zero for a special value
	neg  bool
	kind Kind
}

func one() Number { return Number{coef: word(1)} }

func infinity(neg bool) Number { return Number{neg: neg, kind: Infinite} }

// FromInt returns n.
func FromInt(n int64) Number { return Number{coef: word(arith.Abs(n)), neg: n < 0} }

// FromBig returns n, which must not be changed afterwards.
func FromBig(n *big.Int) Number {
	if n.Sign() < 0 {
		return Number{coef: naturalOf(new(big.Int).Neg(n)), neg: true}
	}
	return Number{coef: naturalOf(n)}
}

// FromFloat returns the exact value of f.
func (c *Calc) FromFloat(f float64) Number {
	switch {
	case math.IsNaN(f):
		return Number{kind: QuietNaN}
	case math.IsInf(f, 0):
		return infinity(f < 0)
	}
	mantissa, exp := arith.Decompose(math.Abs(f))
	n := big.NewInt(mantissa)
	if exp >= 0 {
		return Number{coef: naturalOf(n.Lsh(n, uint(exp))), neg: math.Signbit(f)}
	}
	return Number{coef: naturalOf(n.Mul(n, c.bigPow(big.NewInt(5), uint64(-exp)))), exp: int64(exp), neg: f < 0}
}

// Kind returns the kind of x.
func (x Number) Kind() Kind { return x.kind }

// Exponent returns the exponent of x.
func (x Number) Exponent() int64 { return x.exp }

// IsNaN reports whether x is a NaN of either kind.
func (x Number) IsNaN() bool { return x.kind >= SignalingNaN }

// IsZero reports whether x is a zero.
func (x Number) IsZero() bool { return x.kind == Finite && x.coef.isZero() }

// IsSigned reports whether x has a minus sign.
func (x Number) IsSigned() bool { return x.neg }

// WithSign returns x with or without a minus sign.
func (x Number) WithSign(neg bool) Number {
	x.neg = neg
	return x
}

// Size returns the bytes that x holds outside itself.
func (x Number) Size() int {
	if x.coef.large == nil {
		return 0
	}
	return 32 + x.coef.large.BitLen()/8
}

func (x Number) sign() int {
	switch {
	case x.IsZero():
		return 0
	case x.neg:
		return -1
	}
	return 1
}

// Adjusted returns the exponent of the first digit of x, or 0 for a special value.
func (c *Calc) Adjusted(x Number) int64 {
	if x.kind != Finite {
		return 0
	}
	return x.exp + c.digits(x.coef) - 1
}

// IsNormal reports whether x is finite, and neither zero nor subnormal.
func (c *Calc) IsNormal(x Number) bool {
	return x.kind == Finite && !x.IsZero() && c.Adjusted(x) >= c.Emin
}

// IsSubnormal reports whether x is not zero and is less in magnitude than 10**Emin.
func (c *Calc) IsSubnormal(x Number) bool { return x.kind == Finite && !x.IsZero() && !c.IsNormal(x) }

// Class returns the name of the class of x.
func (c *Calc) Class(x Number) string {
	sign := "+"
	if x.neg {
		sign = "-"
	}
	switch {
	case x.IsNaN():
		return specialNames[x.kind]
	case x.kind == Infinite:
		return sign + "Infinity"
	case x.IsZero():
		return sign + "Zero"
	case c.IsNormal(x):
		return sign + "Normal"
	}
	return sign + "Subnormal"
}

// reduced returns the finite x without trailing zeros.
func (c *Calc) reduced(x Number) Number {
	if x.IsZero() {
		return Number{neg: x.neg}
	}
	return c.trimmedTo(x, farExponent)
}

// trimmedTo removes trailing zeros from x, which is not zero, until it has the ideal exponent.
func (c *Calc) trimmedTo(x Number, ideal int64) Number {
	coef, zeros := c.trim(x.coef, max(ideal-x.exp, 0))
	return Number{coef: coef, exp: x.exp + zeros, neg: x.neg}
}

func (c *Calc) isInteger(x Number) bool {
	return x.kind == Finite && (x.exp >= 0 || c.reduced(x).exp >= 0)
}

// Integer returns the finite x rounded to an integer.
func (c *Calc) Integer(x Number, mode Rounding) *big.Int {
	x, _ = c.rescale(x, 0, mode)
	if x.neg {
		return new(big.Int).Neg(x.coef.big())
	}
	return x.coef.big()
}

// Ratio returns the finite x as a fraction in its lowest terms.
func (c *Calc) Ratio(x Number) (numerator, denominator *big.Int) {
	if x = c.reduced(x); x.exp >= 0 {
		return c.Integer(x, Down), big.NewInt(1)
	}
	denominator = c.pow10(-x.exp).big()
	x.exp = 0
	numerator = c.Integer(x, Down)
	common := must(arith.BigGCD(x.coef.big(), denominator, c.Guard.Poll))
	numerator, _ = c.bigDiv(numerator, common)
	denominator, _ = c.bigDiv(denominator, common)
	return numerator, denominator
}

// Residue returns the magnitude of the finite x modulo a prime other than 2 and 5.
func (c *Calc) Residue(x Number, prime int64) int64 {
	exp := x.exp % (prime - 1)
	if exp < 0 {
		exp += prime - 1
	}
	scale, _ := arith.ModPow(10, exp, prime)
	_, r := c.quoRem(x.coef, word(uint64(prime)))
	_, r = c.quoRem(c.times(r, word(uint64(scale))), word(uint64(prime)))
	return int64(r.small)
}

// Unit returns 10**exp.
func Unit(exp int64) Number { return Number{coef: word(1), exp: exp} }

// CopySign returns x with the sign of y.
func (*Calc) CopySign(x, y Number) Number { return x.WithSign(y.neg) }
