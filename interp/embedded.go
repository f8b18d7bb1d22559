package interp

import (
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// embeddedFile is the file name of this package's Python code.
const embeddedFile = "<subpy>"

// embeddedCode has what an interpreter has loaded of that code.
//
//py:state
type embeddedCode struct{ globals *object.Dict }

var embeddedCodeKey = object.NewStateKey[embeddedCode]()

// embedded returns a function or class that source defines. It runs the source the first time.
func embedded(t *object.Thread, source string, name *object.Str) (object.Value, error) {
	loaded := embeddedCodeKey.Get(t)
	if loaded.globals == nil {
		loaded.globals = t.NewDict()
		loaded.globals.SetStr(t, names.__name__, names.subpy.Value())
		loaded.globals.SetStr(t, names.__builtins__, t.Interp.Builtins.Value())
	}
	if v := loaded.globals.GetStr(name); !v.IsNull() {
		return v, nil
	}
	text := t.Text(source)
	defer t.Release(t.Hold(text))
	code, err := frontend.Compile(t, text, frontend.Options(t, embeddedFile, syntax.ModeExec))
	if err == nil {
		_, err = vm.Exec(t, code, loaded.globals, object.Null, nil)
	}
	return loaded.globals.GetStr(name).Or(object.None), err
}
