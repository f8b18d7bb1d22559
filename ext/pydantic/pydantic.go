// Package pydantic supplies pydantic_core._pydantic_core, the compiled core of pydantic 2.12 and 2.13, and so of FastAPI.
// Import it for its effect:
//
//	import _ "github.com/subpy/subpy/ext/pydantic"
//
// The Python files of pydantic and pydantic-core must be on the interpreter's path.
package pydantic

import (
	"github.com/subpy/subpy/ext/pydantic/internal/core"
	"github.com/subpy/subpy/internal/modules"
)

func init() {
	modules.Register(modules.Extension{
		Module:    core.Module,
		GoPackage: "github.com/subpy/subpy/ext/pydantic",
		Imports:   []string{"collections.abc", "copy", "dataclasses", "datetime", "decimal", "enum", "fractions", "ipaddress", "os", "pathlib", "re", "uuid"},

		Distribution: "pydantic-core",
		Oldest:       "2.41",
		Newest:       "2.46",
	})
}
