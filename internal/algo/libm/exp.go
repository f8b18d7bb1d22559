package libm

import "math"

// Constants in two parts. ln2Hi is short enough for its product with any exponent to be exact.
const (
	ln2Hi   = 0x1.62e42fefa38p-1
	ln2Lo   = math.Ln2 - ln2Hi
	log2EHi = 0x1.71547652b82fep0
	log2ELo = math.Log2E - log2EHi
)

// Exp returns e**x.
func Exp(x float64) float64 { return exp(wide{x, 0}) }

// Exp2 returns 2**x.
func Exp2(x float64) float64 { return Pow(2, x) }

func exp(x wide) float64 {
	switch {
	case x.hi > 710:
		return math.Inf(1)
	case x.hi < -746:
		return 0
	case math.IsNaN(x.hi):
		return x.hi
	}
	// With x = n*ln(2)/128 + r, the result is 2**(n/128) * e**r.
	n := nearest(x.hi * (128 / math.Ln2))
	r := math.FMA(n, -ln2Hi/128, x.hi) + math.FMA(n, -ln2Lo/128, x.lo)
	r2 := r * r
	growth := r + r2*((1.0/2+r*(1.0/6))+r2*(1.0/24+r*(1.0/120)+r2*(1.0/720)))
	power, twos := expTable[int(n)&127], int(n)>>7
	y := wide{power.hi, math.FMA(power.hi, growth, power.lo)}
	switch {
	case twos > 1023:
		return y.round() * pow2(twos-1023) * 0x1p1023
	case twos < -1021:
		return roundTiny(y.scale(pow2(twos + 1022)))
	}
	return y.round() * pow2(twos)
}

// roundTiny returns y * 2**-1022, rounded once even if it is subnormal.
func roundTiny(y wide) float64 {
	if y.round() >= 1 {
		return y.round() * 0x1p-1022
	}
	return (wide{1, 0}.add(y).hi - 1) * 0x1p-1022 // above 1, floats are spaced as the subnormals are
}

// logEntry serves the numbers near one point.
type logEntry struct {
	inverse float64 // roughly the point's, in so few bits that x*inverse - 1 is exact
	log     wide    // of 1/inverse
}

// log returns the logarithm of a finite x > 0 to about 68 bits.
func log(x float64) wide {
	twos := 0
	if x < 0x1p-1022 {
		x, twos = x*0x1p52, -52
	}
	const lowest = 0x3FE6A << 44 // the bits of 181/256, about the root of a half
	bits := math.Float64bits(x)
	shift := int64(bits-lowest) >> 52
	m, k := math.Float64frombits(bits-uint64(shift)<<52), float64(twos+int(shift))

	entry := &logTable[int(m*256+0.5)-181]
	r := math.FMA(m, entry.inverse, -1)
	r2 := r * r
	tail := r * r2 * ((1.0/3 - r*(1.0/4)) + r2*((1.0/5-r*(1.0/6))+r2*((1.0/7-r*(1.0/8))+r2*(1.0/9-r*(1.0/10)))))
	square := exactProduct(r, -r/2)
	series := orderedSum(r, square.hi)
	coarse := orderedSum(k*ln2Hi, entry.log.hi)
	sum := exactSum(coarse.hi, series.hi)
	return orderedSum(sum.hi, (k*ln2Lo+entry.log.lo+coarse.lo)+(square.lo+series.lo+tail)+sum.lo)
}

func isPositiveFinite(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	return log(x).hi
}

// Log2 returns the binary logarithm of x.
func Log2(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	return log(x).mul(wide{log2EHi, log2ELo}).round()
}

// Log10 returns the decimal logarithm of x. It is exact for the powers of ten.
func Log10(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	const log2Hi, log2Lo = 0x1.34413509f6p-2, math.Ln2/math.Ln10 - 0x1.34413509f6p-2
	m, twos := math.Frexp(x)
	if twos > 0 { // both terms then have one sign
		m, twos = 2*m, twos-1
	}
	k := float64(twos)
	return k*log2Hi + (float64(k*log2Lo) + float64(math.Log10E*Log(m)))
}

// Pow returns x**y.
func Pow(x, y float64) float64 {
	switch {
	case y == 2:
		return x * x
	case y == 0.5 && x > 0:
		return math.Sqrt(x)
	case x == 0 || !isFinite(x) || !isFinite(y):
		return math.Pow(x, y)
	case x > 0:
		return exp(log(x).scale(y))
	case y != math.Floor(y):
		return NaN()
	case y/2 != math.Floor(y/2):
		return -Pow(-x, y)
	}
	return Pow(-x, y)
}
