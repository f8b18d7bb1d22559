package libm

import (
	"errors"
	"math"
)

// Fmod returns the exact remainder of x/y, which has the sign of x.
func Fmod(x, y float64) float64 {
	a, b := math.Abs(x), math.Abs(y)
	if a < b {
		return x
	}
	if q := a / b; q < 0x1p52 { // math.Mod takes one step for each bit of the quotient
		r := math.FMA(-math.Floor(q), b, a)
		if r < 0 {
			r += b
		}
		return math.Copysign(r, x)
	}
	return math.Mod(x, y)
}

// Hypot returns the distance of (x, y) from the origin.
func Hypot(x, y float64) float64 { return Norm([]float64{x, y}) }

// Norm returns the Euclidean length of v. An infinite coordinate outweighs a NaN.
func Norm(v []float64) float64 {
	largest := 0.0
	for _, x := range v {
		if math.IsInf(x, 0) {
			return math.Inf(1)
		}
		largest = max(largest, math.Abs(x))
	}
	scale := moderator(largest)
	var sum wide
	for _, x := range v {
		sum = sum.add(exactProduct(x*scale, x*scale))
	}
	return sum.sqrt().round() / scale
}

// The failures of a Sum, in Python's words.
var (
	ErrSumOverflow   = errors.New("intermediate overflow in fsum")
	ErrSumInfinities = errors.New("-inf + inf in fsum")
)

// Sum adds floats without error, by Shewchuk's method. Its zero value is an empty sum.
type Sum struct {
	partials   []float64 // ascending, with no bits in common
	infinities float64
	nans       float64
}

// Add adds x. It fails with ErrSumOverflow.
func (s *Sum) Add(x float64) error {
	if !isFinite(x) {
		if math.IsNaN(x) {
			s.nans = x
		} else {
			s.infinities += x
		}
		s.partials = s.partials[:0]
		return nil
	}
	kept := s.partials[:0]
	for _, y := range s.partials {
		if math.Abs(x) < math.Abs(y) {
			x, y = y, x
		}
		sum := orderedSum(x, y)
		if x = sum.hi; sum.lo != 0 {
			kept = append(kept, sum.lo)
		}
	}
	if !isFinite(x) {
		return ErrSumOverflow
	}
	if x != 0 {
		kept = append(kept, x)
	}
	s.partials = kept
	return nil
}

// Total returns the sum, correctly rounded. It fails with ErrSumInfinities.
func (s *Sum) Total() (float64, error) {
	if math.IsNaN(s.infinities) {
		return 0, ErrSumInfinities
	}
	if special := s.infinities + s.nans; special != 0 {
		return special, nil
	}
	var sum wide
	n := len(s.partials)
	for ; n > 0 && sum.lo == 0; n-- {
		sum = orderedSum(sum.hi, s.partials[n-1])
	}
	// If the last addition was a tie, the partials that remain decide it.
	if n > 0 && (sum.lo < 0) == (s.partials[n-1] < 0) {
		if other := orderedSum(sum.hi, 2*sum.lo); other.lo == 0 {
			return other.hi, nil
		}
	}
	return sum.hi, nil
}

// Dot adds products in three times the precision of a float. Its zero value is an empty sum.
type Dot struct{ hi, mid, lo float64 }

// Add adds x*y. If the sum would not be finite it changes nothing and reports false.
func (d *Dot) Add(x, y float64) bool {
	product := exactProduct(x, y)
	hi := exactSum(d.hi, product.hi)
	if !isFinite(hi.hi) {
		return false
	}
	small := exactSum(d.mid, product.lo)
	mid := exactSum(small.hi, hi.lo)
	*d = Dot{hi.hi, mid.hi, d.lo + small.lo + mid.lo}
	return true
}

// Total returns the sum.
func (d *Dot) Total() float64 {
	sum := exactSum(d.mid, d.hi)
	return d.lo + sum.lo + sum.hi
}
