// Package hypothesis stands in for the compiled part of the Python package hypothesis, which is a
// few functions on floats. Without it, pytest cannot start where hypothesis is installed.
//
//	import _ "github.com/subpy/subpy/ext/hypothesis"
package hypothesis

import (
	"github.com/subpy/subpy/ext/hypothesis/internal/native"
	"github.com/subpy/subpy/internal/modules"
)

func init() {
	modules.Register(modules.Extension{
		Module:       native.Module,
		GoPackage:    "github.com/subpy/subpy/ext/hypothesis",
		Imports:      []string{"importlib.metadata"},
		Distribution: "hypothesis",
		Newest:       "6.170",
	})
}
