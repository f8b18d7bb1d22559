package builtins

import (
	"bytes"
	"strings"

	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

//py:function eval(source, /, globals=None, locals=None)
//py:doc Return the value of an expression, given as text or as a code object.
func eval(t *object.Thread, source, globals, locals object.Value) (object.Value, error) {
	switch _, isDict := object.AsDict(globals); {
	case !locals.IsNone() && !isMapping(locals):
		return object.Null, t.TypeErrorf("locals must be a mapping")
	case !globals.IsNone() && !isDict && isMapping(globals):
		return object.Null, t.TypeErrorf("globals must be a real dict; try eval(expr, {}, mapping)")
	case !globals.IsNone() && !isDict:
		return object.Null, t.TypeErrorf("globals must be a dict")
	}
	code, ok := vm.AsCode(source)
	if ok && code.FreeCount() > 0 {
		return object.Null, t.TypeErrorf("code object passed to eval() may not contain free variables")
	}
	if !ok {
		var err error
		if code, err = compileText(t, "eval", withoutIndent(t, source), syntax.ModeEval); err != nil {
			return object.Null, err
		}
	}
	return run(t, code, globals, locals, nil)
}

//py:function exec(source, /, globals=None, locals=None, *, closure=None)
//py:doc Run statements, given as text or as a code object.
func exec(t *object.Thread, source, globals, locals, closure object.Value) (err error) {
	code, isCode := vm.AsCode(source)
	cells, _ := object.AsTuple(closure)
	switch _, isDict := object.AsDict(globals); {
	case !globals.IsNone() && !isDict:
		return t.TypeErrorf("exec() globals must be a dict, not %s", globals.TypeName())
	case !locals.IsNone() && !isMapping(locals):
		return t.TypeErrorf("locals must be a mapping or None, not %s", locals.TypeName())
	case !isCode && !closure.IsNone():
		return t.TypeErrorf("closure can only be used when source is a code object")
	case !isCode:
		if code, err = compileText(t, "exec", source, syntax.ModeExec); err != nil {
			return err
		}
	case code.FreeCount() == 0 && !closure.IsNone():
		return t.TypeErrorf("cannot use a closure with this code object")
	case code.FreeCount() > 0 && countCells(cells) != code.FreeCount():
		return t.TypeErrorf("code object requires a closure of exactly length %d", code.FreeCount())
	}
	_, err = run(t, code, globals, locals, cells)
	return err
}

func isMapping(v object.Value) bool { return v.Type().Slots.GetItem != nil }

// countCells returns -1 unless closure is a tuple of cells.
func countCells(closure *object.Tuple) int {
	if closure == nil {
		return -1
	}
	for _, cell := range closure.Items {
		if !cell.Is(object.CellType) {
			return -1
		}
	}
	return len(closure.Items)
}

func isText(v object.Value) bool { return v.IsA(object.StrType) || v.Type().Slots.Buffer != nil }

func withoutIndent(t *object.Thread, source object.Value) object.Value {
	if s, ok := object.AsStr(source); ok {
		return t.Text(strings.TrimLeft(s.Text(), " \t"))
	}
	if data, err := t.ToBytes(source); err == nil {
		return t.NewBytes(string(bytes.TrimLeft(data, " \t"))).Value()
	}
	return source
}

func compileText(t *object.Thread, function string, source object.Value, mode syntax.Mode) (*vm.Code, error) {
	if !isText(source) {
		return nil, t.TypeErrorf("%s() arg 1 must be a string, bytes or code object", function)
	}
	opts := frontend.Options(t, "<string>", mode)
	opts.Future = vm.CurrentFlags(t) & futureFlags
	return frontend.Compile(t, source, opts)
}

// run runs code. globals is a dict, or None for the caller's.
func run(t *object.Thread, code *vm.Code, globals, namespace object.Value, closure *object.Tuple) (_ object.Value, err error) {
	dict, explicit := object.AsDict(globals)
	if !explicit {
		if dict = t.Globals(); dict == nil {
			return object.Null, t.TypeErrorf("globals and locals must be given when no Python code is running")
		}
	}
	switch {
	case !namespace.IsNone():
	case explicit:
		namespace = globals
	default:
		if namespace, err = locals(t); err != nil {
			return object.Null, err
		}
	}
	if dict.GetStr(names.__builtins__).IsNull() {
		dict.SetStr(t, names.__builtins__, vm.CurrentBuiltins(t))
	}
	defer t.Release(t.Hold(dict.Value(), namespace))
	if err := t.Audit("exec", code.Value()); err != nil {
		return object.Null, err
	}
	return vm.Exec(t, code, dict, namespace, closure)
}
