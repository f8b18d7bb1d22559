// Package wasm lets Python import WebAssembly files as extension modules. Import it for its side effect.
//
//	import _ "github.com/subpy/subpy/ext/wasm"
//
// NAME.wasm on the path is then the module NAME, whose attributes are the file's exported functions, globals and memory.
// Its code has only the interpreter's rights, and obeys its deadlines and limits.
package wasm

import (
	"github.com/subpy/subpy/ext/wasm/internal/core"
	"github.com/subpy/subpy/internal/modules"
)

func init() { modules.RegisterWasm(core.Run) }
