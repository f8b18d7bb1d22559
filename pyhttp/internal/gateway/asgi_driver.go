package gateway

import (
	_ "embed"

	"github.com/subpy/subpy/internal/engine/object"
)

//go:embed asgi_driver.py
var asgiDriver string

// A Driver, as an argument, becomes the module that runs an ASGI application's event loop.
// That is kept in sys.modules, so the copies of a template that has it need not compile it or import asyncio.
type Driver struct{}

// NativeObject returns the module, which it loads the first time.
func (Driver) NativeObject(t *object.Thread) (object.Value, error) {
	if module := t.Interp.Modules.GetStr(names._pyhttp_asgi); !module.IsNull() {
		return module, nil
	}
	module, err := t.CallImported("types", names.ModuleType, names._pyhttp_asgi.Value())
	if err != nil {
		return object.Null, err
	}
	t.Hold(module)
	globals, err := t.GetAttr(module, names.__dict__)
	if err != nil {
		return object.Null, err
	}
	code, err := t.CallImported("builtins", names.compile, t.Text(asgiDriver), t.Text("<pyhttp>"), names.exec.Value())
	if err != nil {
		return object.Null, err
	}
	t.Hold(code)
	if _, err = t.CallImported("builtins", names.exec, code, globals); err != nil {
		return object.Null, err
	}
	t.Interp.Modules.SetStr(t, names._pyhttp_asgi, module)
	return module, nil
}
