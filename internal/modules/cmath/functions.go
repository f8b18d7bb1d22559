package cmath

import (
	"math"

	"github.com/subpy/subpy/internal/algo/arith"
	"github.com/subpy/subpy/internal/algo/libm"
)

// Go's math/cmplx overflows early and loses accuracy near branch points, so these functions use
// Kahan's formulas instead. Each is written for the part of the plane from which symmetry gives
// the rest. Infinities, NaNs and zeros follow C's annex G.

const (
	huge      = math.MaxFloat64 / 4
	sqrtHuge  = 0x1p511
	logHuge   = 708 // exp is finite up to here and a little beyond
	minNormal = 0x1p-1022
	sqrtTiny  = 0x1p-511
)

var inf, nan = math.Inf(1), libm.NaN()

// kernel is a function of x+iy, where y is not negative.
type kernel func(x, y float64) (re, im float64)

// signOf returns -1 or 1. The sign of a NaN means nothing.
func signOf(x float64) float64 {
	if math.Signbit(x) && !math.IsNaN(x) {
		return -1
	}
	return 1
}

// mirrored extends f to the lower half plane.
func mirrored(f kernel, z complex128) complex128 {
	re, im := f(real(z), math.Abs(imag(z)))
	return complex(re, im*signOf(imag(z)))
}

// odd extends an odd f from the first quadrant.
func odd(f kernel, z complex128) complex128 {
	w := mirrored(f, complex(math.Abs(real(z)), imag(z)))
	return complex(real(w)*signOf(real(z)), imag(w))
}

func timesI(z complex128) complex128 { return complex(-imag(z), real(z)) }

// circular turns an odd hyperbolic function into its trigonometric counterpart.
func circular(f kernel, z complex128) complex128 { return -timesI(odd(f, timesI(z))) }

// product is a*b, except that zero times anything is zero.
func product(a, b float64) float64 {
	if a == 0 || b == 0 {
		return math.Copysign(0, signOf(a)*signOf(b))
	}
	return a * b
}

// ellipse returns (a cos angle, b sin angle).
func ellipse(a, b, angle float64) (re, im float64) {
	if math.IsInf(a, 0) && !arith.IsFinite(angle) {
		return inf, nan
	}
	return product(a, libm.Cos(angle)), product(b, libm.Sin(angle))
}

// exponential returns (f(x) cos y, g(x) sin y) for functions that grow as exp does.
func exponential(f, g func(float64) float64, x, y float64) (re, im float64) {
	switch {
	case math.Abs(x) > logHuge && arith.IsFinite(x) && !arith.IsFinite(y):
		return nan, nan
	case math.Abs(x) > logHuge && math.IsInf(f(x), 0): // the products may yet be finite
		re, im = ellipse(f(x-signOf(x)), g(x-signOf(x)), y)
		return re * math.E, im * math.E
	}
	return ellipse(f(x), g(x), y)
}

func exp(x, y float64) (re, im float64)  { return exponential(libm.Exp, libm.Exp, x, y) }
func sinh(x, y float64) (re, im float64) { return exponential(libm.Sinh, libm.Cosh, x, y) }
func cosh(x, y float64) (re, im float64) { return exponential(libm.Cosh, libm.Sinh, x, y) }

func tanh(x, y float64) (re, im float64) {
	switch {
	case x == inf && !arith.IsFinite(y):
		return 1, 0
	case math.IsNaN(x) || !arith.IsFinite(y):
		return product(x, nan), product(y, nan)
	case x > logHuge:
		return 1, product(0, libm.Tan(y))
	}
	tanhX, tanY, sechX := libm.Tanh(x), libm.Tan(y), 1/libm.Cosh(x)
	scale := 1 + (tanhX*tanY)*(tanhX*tanY)
	return tanhX * (1 + tanY*tanY) / scale, tanY / scale * sechX * sechX
}

func sqrt(x, y float64) (re, im float64) {
	var larger float64
	switch a := math.Abs(x); {
	case y == inf:
		return inf, inf
	case a == inf:
		larger = inf
	case a == 0 && y == 0:
		return 0, 0
	case max(a, y) < minNormal:
		larger = math.Sqrt(a*0x1p53+libm.Hypot(a*0x1p53, y*0x1p53)) * 0x1p-27
	default:
		larger = 2 * math.Sqrt(a/8+libm.Hypot(a/8, y/8))
	}
	if x < 0 {
		return y / (2 * larger), larger
	}
	return larger, y / (2 * larger)
}

func isHuge(x, y float64) bool { return math.Abs(x) > huge || y > huge }

func log(x, y float64) (re, im float64) {
	angle := libm.Atan2(y, x)
	long, short := max(math.Abs(x), y), min(math.Abs(x), y)
	switch modulus := libm.Hypot(x, y); {
	case isHuge(x, y):
		return libm.Log(libm.Hypot(x/2, y/2)) + math.Ln2, angle
	case long < minNormal:
		return libm.Log(libm.Hypot(x*0x1p53, y*0x1p53)) - 53*math.Ln2, angle
	case modulus >= 0.71 && modulus <= 1.73: // the logarithm would magnify the error in modulus
		return math.Log1p((long-1)*(long+1)+short*short) / 2, angle
	default:
		return libm.Log(modulus), angle
	}
}

// logOfDouble is what asinh and acosh tend to far from the origin.
func logOfDouble(x, y float64) (re, im float64) {
	return libm.Log(libm.Hypot(x/2, y/2)) + 2*math.Ln2, libm.Atan2(y, x)
}

func asinh(x, y float64) (re, im float64) {
	switch {
	case isHuge(x, y):
		return logOfDouble(x, y)
	case math.IsNaN(x):
		return nan, product(y, nan)
	}
	a, b := sqrt(1+y, x)
	c, d := sqrt(1-y, x)
	return libm.Asinh(a*d + b*c), libm.Atan2(y, a*c+b*d)
}

func acosh(x, y float64) (re, im float64) {
	switch {
	case isHuge(x, y):
		return logOfDouble(x, y)
	case x == 0 && math.IsNaN(y):
		return nan, math.Pi / 2
	}
	a, b := sqrt(x-1, y)
	c, d := sqrt(x+1, y)
	return libm.Asinh(a*c + b*d), 2 * libm.Atan2(b, c)
}

func acos(x, y float64) (re, im float64) {
	im, re = acosh(x, y)
	if math.IsNaN(y) {
		return re, im
	}
	return re, -im
}

func atanh(x, y float64) (re, im float64) {
	switch {
	case math.IsNaN(y) && (x == 0 || x == inf):
		return 0, nan
	case x == inf || y == inf:
		return 0, math.Pi / 2
	case math.IsNaN(x + y):
		return nan, nan
	case max(x, y) > sqrtHuge:
		half := libm.Hypot(x/2, y/2)
		return x / 4 / half / half, math.Pi / 2
	case x == 1 && y == 0:
		return nan, nan // a pole
	case x == 1 && y < sqrtTiny:
		return -libm.Log(math.Sqrt(y) / math.Sqrt2), math.Pi / 4
	}
	return math.Log1p(4*x/((1-x)*(1-x)+y*y)) / 4, libm.Atan2(2*y, (1-x)*(1+x)-y*y) / 2
}
