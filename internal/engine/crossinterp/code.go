package crossinterp

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// A function is the marshalled code of a stateless function. It arrives with the globals of __main__.
type function []byte

func (p *packer) function(fn *vm.Function) (piece, error) {
	code, err := fn.Code.Bytecode(p.t)
	if err != nil {
		return nil, err
	}
	data, err := bytecode.Marshal(code)
	if err != nil {
		return nil, p.refuse(fn.Value(), p.t.ValueErrorf("%v", err))
	}
	p.isActive, p.size = true, p.size+int64(len(data))
	return function(data), nil
}

func (p function) open(o *opener) (object.Value, error) {
	t := o.t
	code, err := bytecode.Unmarshal(p)
	if err != nil {
		return object.Null, t.ValueErrorf("%v", err)
	}
	globals, err := MainGlobals(t)
	if err != nil {
		return object.Null, err
	}
	return t.Call(vm.FunctionType.Value(), frontend.NewCode(t, code).Value(), globals.Value())
}

// stateOf names what fn needs besides its code and the built-ins, or returns "" if it is stateless.
func stateOf(t *object.Thread, fn *vm.Function) string {
	switch {
	case fn.Defaults != nil && len(fn.Defaults.Items) > 0:
		return "defaults"
	case fn.KwDefaults != nil && fn.KwDefaults.Len() > 0:
		return "keyword defaults"
	case fn.Code.FreeCount() > 0:
		return "closures"
	}
	code, err := fn.Code.Bytecode(t)
	if err != nil {
		return "such constants"
	}
	instructions, err := bytecode.Decode(code)
	if err != nil {
		return "invalid bytecode"
	}
	for _, in := range instructions {
		if i := in.Arg >> 1; in.Op == bytecode.LoadGlobal && i < len(code.Names) {
			if name := t.InternText(code.Names[i]); !fn.Globals.GetStr(name).IsNull() || t.Interp.Builtins.Get(name).IsNull() {
				return "globals"
			}
		}
	}
	return ""
}
