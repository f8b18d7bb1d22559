// Package rpds stands in for rpds.rpds, the compiled core of the Python package rpds-py, whose persistent collections
// jsonschema and referencing use. Import it for its side effect, and install the Python package as usual.
//
//	import _ "github.com/subpy/subpy/ext/rpds"
package rpds

import (
	"github.com/subpy/subpy/ext/rpds/internal/core"
	"github.com/subpy/subpy/internal/modules"
)

func init() {
	modules.Register(modules.Extension{
		Module:    core.Module,
		GoPackage: "github.com/subpy/subpy/ext/rpds",
		Imports:   []string{core.AbstractClasses},

		Distribution: "rpds-py",
		Newest:       "2026.9",
	})
}
