package libm

import "math"

const (
	// oneSided is the size from which e**-x is lost beside e**x.
	oneSided = 22
	// maxExp is about the largest x for which e**x is finite.
	maxExp = 709.78
	// enormous is the size from which 1 is lost beside x*x.
	enormous = 0x1p28
)

// halfExp returns e**x / 2, which is finite for slightly longer than e**x.
func halfExp(x float64) float64 {
	if x < maxExp {
		return Exp(x) / 2
	}
	root := Exp(x / 2)
	return root / 2 * root
}

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	size := math.Abs(x)
	if size >= oneSided {
		return math.Copysign(halfExp(size), x)
	}
	t := math.Expm1(size)
	if size < 1 {
		return math.Copysign((2*t-t*t/(t+1))/2, x)
	}
	return math.Copysign((t+t/(t+1))/2, x)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	switch x = math.Abs(x); {
	case x < math.Ln2/2:
		t := math.Expm1(x)
		return 1 + t*t/(2*(1+t))
	case x < oneSided:
		t := Exp(x)
		return t/2 + 0.5/t
	}
	return halfExp(x)
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	size := math.Abs(x)
	if size >= 1 {
		return math.Copysign(1-2/(math.Expm1(2*size)+2), x)
	}
	t := math.Expm1(-2 * size)
	return math.Copysign(t/(t+2), x)
}

// Asinh returns the inverse hyperbolic sine of x.
func Asinh(x float64) float64 {
	size, square := math.Abs(x), float64(x*x)
	switch {
	case size > enormous:
		return math.Copysign(Log(size)+math.Ln2, x)
	case size > 2:
		return math.Copysign(Log(2*size+1/(math.Sqrt(square+1)+size)), x)
	}
	return math.Copysign(math.Log1p(size+square/(1+math.Sqrt(1+square))), x)
}

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh(x float64) float64 {
	switch {
	case x > enormous:
		return Log(x) + math.Ln2
	case x > 2:
		return Log(2*x - 1/(x+math.Sqrt(float64(x*x)-1)))
	case x < 1:
		return NaN()
	}
	t := x - 1
	return math.Log1p(t + math.Sqrt(2*t+float64(t*t)))
}
