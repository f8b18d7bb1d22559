// Package statistics is the module _statistics: the quantiles of the normal distribution.
package statistics

import (
	"math"

	"github.com/subpy/subpy/internal/algo/libm"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _statistics.
var Module = &object.ModuleDef{Name: "_statistics", Doc: "The native part of module statistics.", Functions: functions}

// A polynomial lists its coefficients from the highest power down.
type polynomial [8]float64

func (p *polynomial) at(x float64) (y float64) {
	for _, c := range p {
		y = float64(y*x) + c // the conversion forbids a fused multiply-add, which rounds differently
	}
	return y
}

// The rational approximations of Wichura's algorithm AS 241.
var (
	centralNumerator = polynomial{
		2.5090809287301226727e+3, 3.3430575583588128105e+4, 6.7265770927008700853e+4, 4.5921953931549871457e+4,
		1.3731693765509461125e+4, 1.9715909503065514427e+3, 1.3314166789178437745e+2, 3.3871328727963666080e+0,
	}
	centralDenominator = polynomial{
		5.2264952788528545610e+3, 2.8729085735721942674e+4, 3.9307895800092710610e+4, 2.1213794301586595867e+4,
		5.3941960214247511077e+3, 6.8718700749205790830e+2, 4.2313330701600911252e+1, 1,
	}
	tailNumerator = polynomial{
		7.74545014278341407640e-4, 2.27238449892691845833e-2, 2.41780725177450611770e-1, 1.27045825245236838258e+0,
		3.64784832476320460504e+0, 5.76949722146069140550e+0, 4.63033784615654529590e+0, 1.42343711074968357734e+0,
	}
	tailDenominator = polynomial{
		1.05075007164441684324e-9, 5.47593808499534494600e-4, 1.51986665636164571966e-2, 1.48103976427480074590e-1,
		6.89767334985100004550e-1, 1.67638483018380384940e+0, 2.05319162663775882187e+0, 1,
	}
	farTailNumerator = polynomial{
		2.01033439929228813265e-7, 2.71155556874348757815e-5, 1.24266094738807843860e-3, 2.65321895265761230930e-2,
		2.96560571828504891230e-1, 1.78482653991729133580e+0, 5.46378491116411436990e+0, 6.65790464350110377720e+0,
	}
	farTailDenominator = polynomial{
		2.04426310338993978564e-15, 1.42151175831644588870e-7, 1.84631831751005468180e-5, 7.86869131145613259100e-4,
		1.48753612908506148525e-2, 1.36929880922735805310e-1, 5.99832206555887937690e-1, 1,
	}
)

//py:function _normal_dist_inv_cdf(p, mu, sigma, /)
//py:doc Return the value below which a normal variable falls with probability p.
func normalQuantile(t *object.Thread, p, mu, sigma float64) (float64, error) {
	if p <= 0 || p >= 1 {
		return 0, t.ValueErrorf("inv_cdf undefined for these parameters")
	}
	return mu + float64(standardQuantile(p)*sigma), nil
}

func standardQuantile(p float64) float64 {
	q := p - 0.5
	if math.Abs(q) <= 0.425 {
		r := 0.180625 - float64(q*q)
		return centralNumerator.at(r) * q / centralDenominator.at(r)
	}
	r := math.Sqrt(-libm.Log(min(p, 1-p)))
	if r <= 5 {
		return math.Copysign(tailNumerator.at(r-1.6)/tailDenominator.at(r-1.6), q)
	}
	return math.Copysign(farTailNumerator.at(r-5)/farTailDenominator.at(r-5), q)
}
