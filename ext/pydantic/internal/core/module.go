// Package core puts the module pydantic_core._pydantic_core together from its parts.
package core

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

import (
	"slices"

	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/leaf"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/ext/pydantic/internal/serialize"
	"github.com/subpy/subpy/ext/pydantic/internal/validate"
	"github.com/subpy/subpy/internal/engine/object"
)

// Module is pydantic_core._pydantic_core.
var Module = &object.ModuleDef{
	Name: "pydantic_core._pydantic_core",
	Types: slices.Concat(
		[]*object.Type{schema.ErrorType, schema.UndefinedType},
		// validation
		failure.Types, validate.Types,

		// leaves
		leaf.Types,

		// serialization
		serialize.Types,
	),
	Functions: slices.Concat(
		// validation
		failure.Functions,

		// leaves
		leaf.Functions,

		// serialization
		serialize.Functions(),
	),
	Constants: func(add func(string, object.Value)) {
		add("PydanticUndefined", schema.Undefined)
		add("build_profile", object.SharedStr("release").Value())
		add("build_info", object.SharedStr("profile=release pgo=false").Value())
		add("_recursion_limit", object.Int(validate.MaxVisits))
	},
	Init: complete,
}
