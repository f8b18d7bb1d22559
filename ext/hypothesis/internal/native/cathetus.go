package native

import "math"

// cathetus returns the third side of a right triangle with hypotenuse h and side a, or NaN if there is none.
//
//py:function cathetus.cathetus(h, a)
func cathetus(h, a float64) float64 {
	h, a = math.Abs(h), math.Abs(a)
	switch {
	case math.IsInf(h, 0) && !math.IsInf(a, 0):
		return h // as hypot(inf, nan) is inf
	case h < a:
		return math.NaN()
	case h > math.MaxFloat64/2:
		return min(h, math.Sqrt(h-a)*math.Sqrt(h/2+a/2)*math.Sqrt2)
	case h < 0x1p-511 || h >= 0x1p512: // the square would leave the range of floats
		return min(h, math.Sqrt(h-a)*math.Sqrt(h+a))
	}
	return min(h, math.Sqrt((h-a)*(h+a)))
}
