// Package lsprof is the _lsprof module, the engine of cProfile.
package lsprof

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _lsprof.
var Module = &object.ModuleDef{Name: "_lsprof", Types: []*object.Type{profilerType, entryType, subentryType}}
