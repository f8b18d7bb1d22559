package libm

import "math"

// The fields of an IEEE 754 half-precision float.
const (
	halfSign     = 0x8000
	halfExponent = 0x7C00
	halfFraction = 0x03FF

	fractionGap = 52 - 10 // how many more bits a float64's fraction has
)

// ToHalf rounds f to half precision. It reports false if a finite f is too large.
func ToHalf(f float64) (uint16, bool) {
	bits := math.Float64bits(f)
	sign, size := uint16(bits>>48)&halfSign, math.Abs(f)
	if !isFinite(f) {
		payload := uint16(bits>>fractionGap) & halfFraction
		if payload == 0 && math.IsNaN(f) {
			payload = 0x200
		}
		return sign | halfExponent | payload, true
	}
	_, twos := math.Frexp(max(size, 0x1p-14))
	// The leading bit of a normal number, and any carry from rounding, add to the exponent.
	half := (twos+13)<<10 + int(math.RoundToEven(math.Ldexp(size, 11-twos)))
	return sign | uint16(half), half < halfExponent
}

// FromHalf returns the value of a half-precision float.
func FromHalf(h uint16) float64 {
	sign, fraction := uint64(h&halfSign)<<48, uint64(h&halfFraction)
	exponent := uint64(h&halfExponent) >> 10
	switch h & halfExponent {
	case 0:
		return math.Float64frombits(sign | math.Float64bits(float64(fraction)*0x1p-24))
	case halfExponent:
		exponent = 0x7FF
	default:
		exponent += 1023 - 15
	}
	return math.Float64frombits(sign | exponent<<52 | fraction<<fractionGap)
}
