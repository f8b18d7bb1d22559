package interpreters

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

//py:function exec(id, code, shared=?, *, restrict=False)
//py:doc Run source, a code object or a function's body in an interpreter's __main__.
//py:doc Return None, or a description of what it raised.
func exec(t *object.Thread, m member, source object.Value, shared *object.Dict, restrict bool) (object.Value, error) {
	if err := m.permit(t, restrict, "exec code for"); err != nil {
		return object.Null, err
	}
	script, err := scriptOf(t, source)
	if err != nil {
		return object.Null, err
	}
	failure, err := inMain(t, m, shared, func(there *object.Thread, globals *object.Dict) error {
		_, err := vm.Exec(there, frontend.NewCode(there, script), globals, object.Null, nil)
		return err
	})
	return failure.value(t), err
}

//py:function run_string(id, script, shared=?, *, restrict=False)
//py:doc The same as exec, for source only.
func runString(t *object.Thread, m member, source *object.Str, shared *object.Dict, restrict bool) (object.Value, error) {
	return exec(t, m, source.Value(), shared, restrict)
}

//py:function run_func(id, func, shared=?, *, restrict=False)
//py:doc The same as exec, for a function or a code object only.
func runFunc(t *object.Thread, m member, fn object.Value, shared *object.Dict, restrict bool) (object.Value, error) {
	if !fn.Is(vm.FunctionType) && !fn.Is(vm.CodeType) {
		return object.Null, t.TypeErrorf("_interpreters.run_func() argument 2 must be a function, not %s", fn.TypeName())
	}
	return exec(t, m, fn, shared, restrict)
}

// scriptOf returns code that takes nothing and returns nothing, in a form that any interpreter can load.
func scriptOf(t *object.Thread, source object.Value) (_ *bytecode.Code, err error) {
	code, isCode := vm.AsCode(source)
	switch fn, isFunction := vm.AsFunction(source); {
	case isFunction:
		code = fn.Code
	case source.IsA(object.StrType), source.HasBuffer():
		if code, err = frontend.Compile(t, source, frontend.Options(t, "<script>", syntax.ModeExec)); err != nil {
			return nil, err
		}
	case !isCode:
		return nil, t.TypeErrorf("unsupported script %s", source)
	}
	script, err := code.Bytecode(t)
	switch {
	case err != nil:
		return nil, err
	case code.FreeCount() > 0:
		return nil, t.ValueErrorf("closures not supported")
	case script.ArgCount+script.KwOnlyArgCount > 0, script.Flags&(bytecode.FlagVarArgs|bytecode.FlagVarKeywords) != 0:
		return nil, t.ValueErrorf("code with args not supported")
	case !returnsOnlyNone(script):
		return nil, t.ValueErrorf("code that returns a value is not a script")
	}
	return script, nil
}

func returnsOnlyNone(code *bytecode.Code) bool {
	instructions, err := bytecode.Decode(code)
	if err != nil || code.Flags&(bytecode.FlagGenerator|bytecode.FlagCoroutine|bytecode.FlagAsyncGenerator) != 0 {
		return false
	}
	afterNone := false
	for _, in := range instructions {
		if in.Op == bytecode.ReturnValue && !afterNone {
			return false
		}
		afterNone = in.Op == bytecode.LoadConst && in.Arg < len(code.Consts) && code.Consts[in.Arg] == bytecode.None{}
	}
	return true
}
