package importlib

import (
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

// WasmSuffix ends the name of an extension module in WebAssembly.
const WasmSuffix = ".wasm"

// WasmPackage is the import path of the Go package that provides a [WasmRunner].
const WasmPackage = "github.com/subpy/subpy/ext/wasm"

// A WasmRunner gives a new module the exports of a WebAssembly file, as the interpreter sees that.
type WasmRunner func(t *object.Thread, m *object.Module, name, file *object.Str) error

// wasmModule is the definition of every module in WebAssembly. Having one, each is executed only once.
var wasmModule = &object.ModuleDef{Name: "wasm", Init: runWasm}

func (r *run) newWasmModule(name, file object.Value) object.Value {
	m := wasmModule.CreateForScript(r.t)
	m.Set(r.t, names.__name__, name)
	m.Set(r.t, names.__file__, file)
	return m.Value()
}

func (r *run) isWasmDataIn(dir string) bool {
	top := r.sys.shared.wasmAsData
	return top != "" && strings.HasPrefix(dir+"/", top+"/")
}

func runWasm(t *object.Thread, m *object.Module) error {
	name, hasName := object.AsStr(m.Get(names.__name__).Or(object.None))
	file, hasFile := object.AsStr(m.Get(names.__file__).Or(object.None))
	run := systemKey.Get(t).shared.runWasm
	if !hasName || !hasFile || run == nil {
		return t.Errorf(object.ImportError, "a WebAssembly module needs a str as its __name__ and its __file__")
	}
	defer t.Release(t.Hold(name.Value()))
	t.Hold(file.Value())
	return run(t, m, name, file)
}
