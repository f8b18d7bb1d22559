// Package jiter stands in for jiter.jiter, the compiled core of the Python package jiter, with which the
// clients of several language models parse JSON. Import it for its side effect, and install the Python package as usual.
//
//	import _ "github.com/subpy/subpy/ext/jiter"
package jiter

import (
	"github.com/subpy/subpy/ext/jiter/internal/core"
	"github.com/subpy/subpy/internal/modules"
)

func init() {
	modules.Register(modules.Extension{
		Module:    core.Module,
		GoPackage: "github.com/subpy/subpy/ext/jiter",
		Imports:   []string{"decimal", "os"},

		Distribution: "jiter",
		Newest:       "0.13",
	})
}
