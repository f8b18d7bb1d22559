// Package greenlet stands in for greenlet._greenlet, the compiled core of the Python package greenlet, on which
// SQLAlchemy's asyncio support rests. Import it for its side effect, and install the Python package as usual.
//
//	import _ "github.com/subpy/subpy/ext/greenlet"
//
// Each greenlet that has started and not finished holds a goroutine, and counts as 24 KiB or more toward the memory limit.
// An interpreter may have 100,000 of them, and cannot become a template while it has any.
package greenlet

import (
	"github.com/subpy/subpy/ext/greenlet/internal/core"
	"github.com/subpy/subpy/internal/modules"
)

func init() {
	modules.Register(modules.Extension{
		Module:       core.Module,
		GoPackage:    "github.com/subpy/subpy/ext/greenlet",
		Distribution: "greenlet",
		Newest:       "3.5",
	})
}
