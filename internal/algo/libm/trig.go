package libm

import (
	"math"
	"math/big"
)

// Pi in three parts.
const (
	piHi  = 0x1.921fb54442d18p1
	piMid = 0x1.1a62633145c07p-53
	piLo  = math.Pi - piHi - piMid
)

// negligible is the size below which x is its own sine, tangent and their inverses.
const negligible = 0x1p-27

// angle is steps*pi/128 + rest, with rest at most half a step.
type angle struct {
	steps uint8
	rest  wide
}

func reduce(x float64) angle {
	if math.Abs(x) > 0x1p32 {
		return reduceHuge(x)
	}
	n := nearest(x * (128 / math.Pi))
	middle := exactProduct(n, -piMid/128)
	rest := exactSum(math.FMA(n, -piHi/128, x), middle.hi)
	rest.lo += math.FMA(n, -piLo/128, middle.lo)
	return angle{uint8(int64(n)), rest}
}

// reduceHuge multiplies by enough digits of 1/pi for any float.
func reduceHuge(x float64) angle {
	const kept = 192 // bits of the fraction of a step
	frac, twos := math.Frexp(x)
	steps, _ := new(big.Int).SetString(inversePi, 16)
	steps.Mul(steps, big.NewInt(int64(frac*0x1p53))).Rsh(steps, uint(1280+53-7-twos-kept))
	whole := new(big.Int).Rsh(steps, kept-1)
	whole.Add(whole, big.NewInt(1)).Rsh(whole, 1)
	rest := new(big.Float).SetInt(steps.Sub(steps, new(big.Int).Lsh(whole, kept)))
	hi, _ := rest.Float64()
	lo, _ := rest.Sub(rest, big.NewFloat(hi)).Float64()
	return angle{
		steps: uint8(whole.And(whole, big.NewInt(255)).Uint64()),
		rest:  wide{hi, lo}.mul(wide{piHi, piMid}).scale(pow2(-7 - kept)),
	}
}

// sin applies sin(a+r) = sin(a) + cos(a)*r + sin(a)*(cos(r)-1) + cos(a)*(sin(r)-r).
func (a angle) sin() wide {
	sin, cos, r := sinTable[a.steps], sinTable[a.steps+64], a.rest.hi
	r2 := r * r
	sinTail := a.rest.lo + r*r2*(-1.0/6+r2*(1.0/120-r2*(1.0/5040)))
	cosTail := r2*(-1.0/2+r2*(1.0/24-r2*(1.0/720))) - r*a.rest.lo
	linear := cos.scale(r)
	sum := orderedSum(sin.hi, linear.hi)
	return orderedSum(sum.hi, (sum.lo+sin.lo+linear.lo)+(cos.hi*sinTail+sin.hi*cosTail))
}

func (a angle) cos() wide { return angle{a.steps + 64, a.rest}.sin() }

// Sin returns the sine of x.
func Sin(x float64) float64 {
	if !isFinite(x) {
		return x - x
	}
	if math.Abs(x) < negligible {
		return x
	}
	return reduce(x).sin().hi
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	if !isFinite(x) {
		return x - x
	}
	return reduce(x).cos().hi
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	if !isFinite(x) {
		return x - x
	}
	if math.Abs(x) < negligible {
		return x
	}
	a := reduce(x)
	return a.sin().div(a.cos()).round()
}

// direction returns the angle of the point (x, y), which has y >= 0 and a moderate distance from the origin.
func direction(y, x wide) float64 {
	origin, clockwise := wide{}, false
	if x.hi < 0 {
		x, origin, clockwise = x.neg(), wide{piHi, piMid}, true
	}
	if y.hi > x.hi {
		x, y, origin, clockwise = y, x, wide{piHi / 2, piMid / 2}, !clockwise
	}
	// Turn the point back by the nearest angle in the table.
	i := int(y.hi/x.hi*64 + 0.5)
	slope := float64(i) / 64
	t := y.add(x.scale(-slope)).div(x.add(y.scale(slope)))
	t2 := t.hi * t.hi
	t.lo += t.hi * t2 * (-1.0/3 + t2*(1.0/5+t2*(-1.0/7+t2*(1.0/9))))
	turn := atanTable[i].add(t)
	if clockwise {
		turn = turn.neg()
	}
	return origin.add(turn).hi
}

// Atan returns the arc tangent of x.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	if x == 0 || y == 0 || !isFinite(x) || !isFinite(y) {
		return math.Atan2(y, x)
	}
	if x > 0 && math.Abs(y) < x*0x1p-60 {
		return y / x
	}
	scale := moderator(max(math.Abs(x), math.Abs(y)))
	return math.Copysign(direction(wide{math.Abs(y) * scale, 0}, wide{x * scale, 0}), y)
}

// moderator returns a power of two that brings x > 0 to where its square neither overflows nor loses bits.
func moderator(x float64) float64 {
	switch {
	case x > 0x1p300:
		return 0x1p-700
	case x < 0x1p-300:
		return 0x1p700
	}
	return 1
}

// otherLeg returns the root of 1 - x*x.
func otherLeg(x float64) wide { return wide{1, 0}.add(exactProduct(x, -x)).sqrt() }

// Asin returns the arc sine of x.
func Asin(x float64) float64 {
	switch size := math.Abs(x); {
	case size < negligible:
		return x
	case size <= 1:
		return math.Copysign(direction(wide{size, 0}, otherLeg(x)), x)
	}
	return NaN()
}

// Acos returns the arc cosine of x.
func Acos(x float64) float64 {
	if math.Abs(x) <= 1 {
		return direction(otherLeg(x), wide{x, 0})
	}
	return NaN()
}
