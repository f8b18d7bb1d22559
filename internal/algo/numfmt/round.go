package numfmt

import (
	"math"
	"math/big"
	"strconv"

	"github.com/subpy/subpy/internal/algo/arith"
)

// Round is round(f, places): the exact value of f is rounded to so many decimal places, ties to even.
func Round(f float64, places int) (float64, error) {
	switch {
	case !arith.IsFinite(f) || places > 323:
		return f, nil
	case places < -308:
		return math.Copysign(0, f), nil
	case places < 0:
		return roundToTens(f, -places)
	}
	if rounded, ok := roundScaled(f, places); ok {
		return rounded, nil
	}
	return strconv.ParseFloat(strconv.FormatFloat(f, 'f', places, 64), 64)
}

// roundScaled rounds without going through text, if 10**places and the rounded multiple of f are exact floats.
func roundScaled(f float64, places int) (float64, bool) {
	scale := math.Pow10(places)
	scaled := float64(f * scale)
	if places > 22 || math.Abs(scaled) >= 1<<52 {
		return 0, false
	}
	whole := math.RoundToEven(scaled)
	if math.Abs(scaled-whole) == 0.5 { // perhaps a tie only because the product was rounded
		if lost := math.FMA(f, scale, -scaled); lost != 0 {
			whole = scaled + math.Copysign(0.5, lost)
		}
	}
	return math.Copysign(whole/scale, f), true
}

// roundToTens rounds f to a multiple of 10**zeros.
func roundToTens(f float64, zeros int) (float64, error) {
	exact := new(big.Rat).SetFloat64(f)
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(zeros)), nil)
	units, err := arith.BigDivNearest(exact.Num(), new(big.Int).Mul(exact.Denom(), unit), nil)
	if err != nil {
		return 0, err
	}
	rounded, err := arith.BigToFloat(units.Mul(units, unit))
	if err != nil {
		return 0, &arith.Error{Kind: arith.OverflowError, Msg: "rounded value too large to represent"}
	}
	return math.Copysign(rounded, f), nil
}
