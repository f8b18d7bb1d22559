package libm

import "math"

// Lanczos' approximation with 13 terms, as a rational function, with the parameters that Boost made common:
// gamma(x) = lanczos(x) * (x+g-0.5)**(x-0.5) / e**(x+g-0.5).
const lanczosG = 6.024680040776729583740234375

var (
	lanczosNumerator = [...]float64{
		23531376880.410759688572007674451636754734846804940,
		42919803642.649098768957899047001988850926355848959,
		35711959237.355668049440185451547166705960488635843,
		17921034426.037209699919755754458931112671403265390,
		6039542586.3520280050642916443072979210699388420708,
		1439720407.3117216736632230727949123939715485786772,
		248874557.86205415651146038641322942321632125127801,
		31426415.585400194380614231628318205362874684987640,
		2876370.6289353724412254090516208496135991145378768,
		186056.26539522349504029498971604569928220784236328,
		8071.6720023658162106380029022722506138218516325024,
		210.82427775157934587250973392071336271166969580291,
		2.5066282746310002701649081771338373386264310793408,
	}
	// lanczosDenominator is x(x+1)...(x+11), multiplied out.
	lanczosDenominator = [...]float64{
		0, 39916800, 120543840, 150917976, 105258076, 45995730, 13339535, 2637558, 357423, 32670, 1925, 66, 1,
	}
)

func lanczos(x float64) float64 {
	var num, den float64
	if x < 5 {
		for i := len(lanczosNumerator) - 1; i >= 0; i-- {
			num, den = float64(num*x)+lanczosNumerator[i], float64(den*x)+lanczosDenominator[i]
		}
		return num / den
	}
	for i := range lanczosNumerator { // in powers of 1/x, which cannot overflow
		num, den = num/x+lanczosNumerator[i], den/x+lanczosDenominator[i]
	}
	return num / den
}

// sinPi returns sin(pi*x) for x >= 0, without the error of multiplying a large x by pi.
func sinPi(x float64) float64 {
	x = Fmod(x, 2)
	quarter := math.Round(2 * x)
	rest := math.Pi * (x - quarter/2)
	switch quarter {
	case 1:
		return Cos(rest)
	case 2:
		return -Sin(rest)
	case 3:
		return -Cos(rest)
	}
	return Sin(rest)
}

const (
	// nearPole is the size below which gamma(x) is 1/x.
	nearPole = 1e-20
	// maxExactGamma is the largest integer whose gamma is exactly a float.
	maxExactGamma = 23
)

// Gamma returns the gamma function of x, or a NaN at a pole.
func Gamma(x float64) float64 {
	size, whole := math.Abs(x), x == math.Floor(x)
	switch {
	case whole && x <= 0 || math.IsNaN(x):
		return NaN()
	case whole && x <= maxExactGamma:
		product := 1.0
		for k := 2.0; k < x; k++ {
			product *= k
		}
		return product
	case size < nearPole:
		return 1 / x
	case x > 200:
		return math.Inf(1)
	case x < -200:
		return math.Copysign(0, -sinPi(size))
	}
	base := exactSum(size, lanczosG-0.5)
	correction := -base.lo * lanczosG / base.hi
	power, again := Pow(base.hi, size-0.5), 1.0
	if size >= 140 { // the whole power would overflow before the result does
		power = Pow(base.hi, size/2-0.25)
		again = power
	}
	if x < 0 { // the reflection formula
		r := -math.Pi / sinPi(size) / size * Exp(base.hi) / lanczos(size)
		return (r - float64(correction*r)) / power / again
	}
	r := lanczos(size) / Exp(base.hi)
	return (r + float64(correction*r)) * power * again
}

// Lgamma returns the logarithm of the magnitude of Gamma(x), or infinity at a pole.
func Lgamma(x float64) float64 {
	size, whole := math.Abs(x), x == math.Floor(x)
	switch {
	case !isFinite(x):
		return size
	case whole && x <= 0:
		return math.Inf(1)
	case whole && x <= 2:
		return 0
	case size < nearPole:
		return -Log(size)
	}
	r := Log(lanczos(size)) - lanczosG + float64((size-0.5)*(Log(size+lanczosG-0.5)-1))
	if x < 0 {
		return Log(math.Pi) - Log(math.Abs(sinPi(size))) - Log(size) - r
	}
	return r
}
