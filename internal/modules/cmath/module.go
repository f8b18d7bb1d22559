// Package cmath is the module cmath.
package cmath

import (
	"math"
	"math/cmplx"

	"github.com/subpy/subpy/internal/algo/arith"
	"github.com/subpy/subpy/internal/algo/libm"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is cmath.
var Module = &object.ModuleDef{
	Name:      "cmath",
	Doc:       "Mathematical functions of complex numbers.",
	Functions: functions,
	Constants: addConstants,
}

func addConstants(add func(string, object.Value)) {
	add("pi", object.SharedFloat(math.Pi))
	add("e", object.SharedFloat(math.E))
	add("tau", object.SharedFloat(2*math.Pi))
	add("inf", object.SharedFloat(inf))
	add("nan", object.SharedFloat(nan))
	add("infj", object.SharedComplex(complex(0, inf)).Value())
	add("nanj", object.SharedComplex(complex(0, nan)).Value())
}

// number is an argument converted to a complex number.
type number = complex128

func toNumber(t *object.Thread, v object.Value) (number, error) { return t.ToComplex(v) }

func domainError(t *object.Thread) error { return t.ValueErrorf("math domain error") }

func rangeError(t *object.Thread) error { return t.Errorf(object.OverflowError, "math range error") }

// checked returns the result w that z gave, unless it shows that the function failed.
func checked(t *object.Thread, z, w complex128) (*object.Complex, error) {
	switch {
	case isNaN(w) && !isNaN(z):
		return nil, domainError(t)
	case isInf(w) && isFinite(z):
		return nil, rangeError(t)
	}
	return t.NewComplex(w), nil
}

//py:function isfinite(z, /)
//py:doc Return whether both parts of z are finite.
func isFinite(z number) bool { return arith.IsFiniteComplex(z) }

//py:function isinf(z, /)
//py:doc Return whether either part of z is an infinity.
func isInf(z number) bool { return cmplx.IsInf(z) }

//py:function isnan(z, /)
//py:doc Return whether either part of z is a NaN.
func isNaN(z number) bool { return math.IsNaN(real(z)) || math.IsNaN(imag(z)) }

func modulus(z complex128) float64 { return libm.Hypot(real(z), imag(z)) }

//py:function isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)
//py:doc Return whether a and b differ by at most abs_tol, or by at most rel_tol times the larger.
func isClose(t *object.Thread, a, b number, relative, absolute float64) (bool, error) {
	switch {
	case relative < 0 || absolute < 0:
		return false, t.ValueErrorf("tolerances must be non-negative")
	case a == b || isInf(a) || isInf(b):
		return a == b, nil
	}
	gap := modulus(a - b)
	return gap <= relative*max(modulus(a), modulus(b)) || gap <= absolute, nil
}

//py:function phase(z, /)
//py:doc Return the angle of z, in radians.
func phase(z number) float64 { return libm.Atan2(imag(z), real(z)) }

//py:function polar(z, /)
//py:doc Return the magnitude and the angle of z.
func polar(t *object.Thread, z number) (object.Value, error) {
	r := modulus(z)
	if r == inf && isFinite(z) {
		return object.Null, rangeError(t)
	}
	return t.Pack(object.Float(r), object.Float(phase(z))), nil
}

//py:function rect(r, phi, /)
//py:doc Return the number of magnitude r and angle phi.
func rect(t *object.Thread, r, angle float64) (*object.Complex, error) {
	if r == 0 && !arith.IsFinite(angle) {
		return t.NewComplex(0), nil
	}
	return checked(t, complex(r, angle), complex(ellipse(r, r, angle)))
}

func logarithm(t *object.Thread, z complex128) (complex128, error) {
	if z == 0 {
		return 0, domainError(t)
	}
	return mirrored(log, z), nil
}

//py:function log(z, base=?, /)
//py:doc Return the logarithm of z to a base, by default e.
func complexLog(t *object.Thread, z number, base object.Value) (*object.Complex, error) {
	numerator, err := logarithm(t, z)
	if err != nil || base.IsNull() {
		return t.NewComplex(numerator), err
	}
	b, err := t.ToComplex(base)
	if err != nil {
		return nil, err
	}
	quotient, err := arith.ComplexDiv(numerator, mirrored(log, b))
	if err != nil || b == 0 {
		return nil, domainError(t)
	}
	return t.NewComplex(quotient), nil
}

//py:function log10(z, /)
//py:doc Return the decimal logarithm of z.
func complexLog10(t *object.Thread, z number) (*object.Complex, error) {
	w, err := logarithm(t, z)
	return t.NewComplex(complex(real(w)/math.Ln10, imag(w)/math.Ln10)), err
}

//py:function sqrt(z, /)
//py:doc Return the square root of z.
func complexSqrt(t *object.Thread, z number) (*object.Complex, error) {
	return checked(t, z, mirrored(sqrt, z))
}

//py:function exp(z, /)
//py:doc Return e to the power z.
func complexExp(t *object.Thread, z number) (*object.Complex, error) {
	return checked(t, z, mirrored(exp, z))
}

//py:function sin(z, /)
//py:doc Return the sine of z.
func complexSin(t *object.Thread, z number) (*object.Complex, error) {
	return checked(t, z, circular(sinh, z))
}

//py:function cos(z, /)
//py:doc Return the cosine of z.
func complexCos(t *object.Thread, z number) (*object.Complex, error) {
	return checked(t, z, mirrored(cosh, timesI(z)))
}

//py:function tan(z, /)
//py:doc Return the tangent of z.
func complexTan(t *object.Thread, z number) (*object.Complex, error) {
	return checked(t, z, circular(tanh, z))
}

//py:function asin(z, /)
//py:doc Return the arc sine of z.
func complexAsin(t *object.Thread, z number) (*object.Complex, error) {
	return checked(t, z, circular(asinh, z))
}

//py:function acos(z, /)
//py:doc Return the arc cosine of z.
func complexAcos(t *object.Thread, z number) (*object.Complex, error) {
	return checked(t, z, mirrored(acos, z))
}

//py:function atan(z, /)
//py:doc Return the arc tangent of z.
func complexAtan(t *object.Thread, z number) (*object.Complex, error) {
	return checked(t, z, circular(atanh, z))
}

//py:function sinh(z, /)
//py:doc Return the hyperbolic sine of z.
func complexSinh(t *object.Thread, z number) (*object.Complex, error) {
	return checked(t, z, odd(sinh, z))
}

//py:function cosh(z, /)
//py:doc Return the hyperbolic cosine of z.
func complexCosh(t *object.Thread, z number) (*object.Complex, error) {
	return checked(t, z, mirrored(cosh, z))
}

//py:function tanh(z, /)
//py:doc Return the hyperbolic tangent of z.
func complexTanh(t *object.Thread, z number) (*object.Complex, error) {
	return checked(t, z, odd(tanh, z))
}

//py:function asinh(z, /)
//py:doc Return the inverse hyperbolic sine of z.
func complexAsinh(t *object.Thread, z number) (*object.Complex, error) {
	return checked(t, z, odd(asinh, z))
}

//py:function acosh(z, /)
//py:doc Return the inverse hyperbolic cosine of z.
func complexAcosh(t *object.Thread, z number) (*object.Complex, error) {
	return checked(t, z, mirrored(acosh, z))
}

//py:function atanh(z, /)
//py:doc Return the inverse hyperbolic tangent of z.
func complexAtanh(t *object.Thread, z number) (*object.Complex, error) {
	return checked(t, z, odd(atanh, z))
}
