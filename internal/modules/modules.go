// Package modules lists the native modules, each of which has a package below this one.
package modules

import (
	"github.com/subpy/subpy/internal/modules/collections"
	"github.com/subpy/subpy/internal/modules/contextvars"
	"github.com/subpy/subpy/internal/object"
)

// All returns the modules that every interpreter can import.
func All() []*object.ModuleDef {
	return []*object.ModuleDef{
		collections.Module,
		contextvars.Module,
	}
}
