// Package math is the module math.
package math

import (
	"math"

	"github.com/subpy/subpy/internal/algo/libm"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is math.
var Module = &object.ModuleDef{
	Name:      "math",
	Doc:       "Mathematical functions of real numbers and integers.",
	Functions: functions,
	Constants: addConstants,
}

func addConstants(add func(string, object.Value)) {
	add("pi", object.SharedFloat(math.Pi))
	add("e", object.SharedFloat(math.E))
	add("tau", object.SharedFloat(2*math.Pi))
	add("inf", object.SharedFloat(math.Inf(1)))
	add("nan", object.SharedFloat(libm.NaN()))
}

func rangeError(t *object.Thread) error { return t.Errorf(object.OverflowError, "math range error") }

func domainError(t *object.Thread) error { return t.ValueErrorf("math domain error") }

// outside reports that a function which expects something else was given x.
func outside(t *object.Thread, expected string, x float64) error {
	return t.ValueErrorf("expected %s, got %s", expected, object.Float(x))
}
