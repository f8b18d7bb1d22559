package decnum

import (
	"math"
	"math/big"

	"github.com/subpy/subpy/internal/algo/arith"
)

// Power returns x**y.
func (c *Calc) Power(x, y Number) Number {
	if x.IsNaN() || y.IsNaN() {
		return c.propagate(x, y)
	}
	if y.kind == Finite {
		y = c.reduced(y)
	}
	integral := c.isInteger(y)
	neg := x.neg && y.exp == 0 && y.coef.isOdd()
	versusOne := c.orderMagnitudes(x, one())
	shrinks := versusOne < 0 != y.neg
	switch {
	case x.IsZero() && y.IsZero(), x.sign() < 0 && !integral:
		return c.invalid()
	case y.IsZero():
		return one()
	case versusOne == 0 && !integral:
		return c.asInexact(one())
	case x.IsZero() || x.kind == Infinite || y.kind == Infinite:
		if shrinks {
			return Number{neg: neg}
		}
		return infinity(neg)
	}
	x.neg = false
	if integral {
		if result, ok := c.integerPower(x, y, neg); ok {
			return result
		}
	} else if root, n, ok := c.rationalPower(x, y); ok {
		if result, ok := c.integerPower(root, n, false); ok {
			return c.asInexact(result)
		}
	}
	magnitude := c.Adjusted(y) + c.logarithmMagnitude(x)
	return c.roundedExp(magnitude, shrinks, neg, func(places int64) *big.Int {
		extra := bitsFor(max(c.Adjusted(y)+1, 0))
		product := c.Product(FromBig(c.logarithm(x, places+extra)), y)
		return c.lsh(c.Integer(product, Down), -extra)
	})
}

// logarithmMagnitude returns the adjusted exponent of ln x, give or take one. x is not 1.
func (c *Calc) logarithmMagnitude(x Number) int64 {
	tens := c.Adjusted(x)
	if tens == 0 || tens == -1 {
		return c.Adjusted(c.sum(x, FromInt(-1)))
	}
	return c.Adjusted(FromInt(tens))
}

// asInexact gives x the full precision and the conditions of an inexact result, which the
// specification demands of every power whose exponent is not an integer.
func (c *Calc) asInexact(x Number) Number {
	if c.Status&Inexact == 0 {
		x, _ = c.rescale(x, max(c.Adjusted(x)-c.Prec+1, c.Etiny()), Down)
	}
	c.Status |= Inexact | Rounded
	c.raiseIf(c.Status&Subnormal != 0, Underflow)
	return x
}

// integerPower computes x**n by multiplication, unless it is sure to have too many digits to be
// exact or a tie. x is positive.
func (c *Calc) integerPower(x, n Number, neg bool) (Number, bool) {
	count := uint64(farExponent)
	if c.orderMagnitudes(n, FromInt(farExponent)) < 0 {
		count = c.pad(n.coef, n.exp).small
	}
	base := c.reduced(x)
	// The reciprocal of a power of five, the shortest there is, has over a third of its digits.
	if base.coef != word(1) && base.coef.log10()*float64(count) > 3*float64(c.Prec+3) {
		return Number{}, false
	}
	power := Number{coef: base.coef, exp: saturatedProduct(base.exp, count), neg: neg}
	if base.coef != word(1) {
		power.coef = naturalOf(c.bigPow(base.coef.big(), count))
	}
	if n.neg {
		return c.Divide(one(), power), true
	}
	zeros := min(saturatedProduct(base.exp-x.exp, count), max(c.Prec+1-c.digits(power.coef), 0))
	power, _ = c.rescale(power, power.exp-zeros, Down)
	return c.Round(power), true
}

func saturatedProduct(exp int64, count uint64) int64 {
	if product := float64(exp) * float64(count); math.Abs(product) > farExponent {
		return int64(math.Copysign(farExponent, product))
	}
	return exp * int64(count)
}

// rationalPower rewrites x**y as root**n for an integer n, if some decimal root allows that.
func (c *Calc) rationalPower(x, y Number) (root, n Number, ok bool) {
	if y.exp < -64 { // the degree would exceed both the exponent and the length of x
		return root, n, false
	}
	numerator, degree := c.Ratio(y)
	root = c.reduced(x)
	for _, prime := range [...]int64{2, 5} {
		for {
			q, r := c.bigDiv(degree, big.NewInt(prime))
			if r.Sign() != 0 {
				break
			}
			if root.exp%prime != 0 {
				return root, n, false
			}
			if root.coef, ok = c.exactRoot(root.coef.big(), prime); !ok {
				return root, n, false
			}
			degree, root.exp = q, root.exp/prime
		}
	}
	return root, FromBig(numerator), true
}

// exactRoot finds a root of n by Newton's method from above, and reports whether it is exact.
func (c *Calc) exactRoot(n *big.Int, degree int64) (natural, bool) {
	root := c.lsh(big.NewInt(1), int64(n.BitLen())/degree+1)
	for {
		q, r := c.bigDiv(n, c.bigPow(root, uint64(degree-1)))
		if order := q.Cmp(root); order >= 0 {
			return naturalOf(root), order == 0 && r.Sign() == 0
		}
		root = c.bigMul(root, big.NewInt(degree-1))
		root.Add(root, q).Quo(root, big.NewInt(degree))
	}
}

// PowerMod returns x**y % m exactly, for integers.
func (c *Calc) PowerMod(x, y, m Number) Number {
	switch {
	case m.kind == SignalingNaN && x.kind != SignalingNaN:
		return c.propagate(y, m)
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case m.IsNaN():
		return c.propagate(m, m)
	case !c.isInteger(x) || !c.isInteger(y) || !c.isInteger(m),
		y.sign() < 0, m.IsZero(), c.Adjusted(m) >= c.Prec, x.IsZero() && y.IsZero():
		return c.invalid()
	}
	x, y = c.reduced(x), c.reduced(y)
	modulus, ten := c.Integer(m.WithSign(false), Down), big.NewInt(10)
	power := func(base, exp *big.Int) *big.Int { return must(arith.BigModPow(base, exp, modulus, c.Guard.Poll)) }
	result := power(c.bigMul(x.coef.big(), power(ten, big.NewInt(x.exp))), y.coef.big())
	for i := int64(0); i < y.exp && result.BitLen() > 1; i++ {
		check(c.Guard.Poll())
		result = power(result, ten)
	}
	return Number{coef: naturalOf(result), neg: x.neg && y.exp == 0 && y.coef.isOdd()}
}
