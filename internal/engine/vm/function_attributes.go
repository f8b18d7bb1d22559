package vm

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
)

// assign stores value in field if cast accepts it. If optional, None and del store nil.
func assign[T any](t *object.Thread, field **T, value object.Value, cast func(object.Value) (*T, bool), optional bool, what, want string) error {
	if optional && value.IsAbsent() {
		*field = nil
		return nil
	}
	if !value.IsNull() {
		if converted, ok := cast(value); ok {
			*field = converted
			return nil
		}
	}
	return t.TypeErrorf("%s must be set to a %s", what, want)
}

// Name returns __name__.
//
//py:getter __name__
func (fn *Function) Name() *object.Str { return fn.name }

//py:setter __name__
func (fn *Function) setName(t *object.Thread, v object.Value) error {
	return assign(t, &fn.name, v, object.AsStr, false, "__name__", "string object")
}

// QualName returns __qualname__.
//
//py:getter __qualname__
func (fn *Function) QualName() *object.Str { return fn.qualName }

//py:setter __qualname__
func (fn *Function) setQualName(t *object.Thread, v object.Value) error {
	return assign(t, &fn.qualName, v, object.AsStr, false, "__qualname__", "string object")
}

//py:getter __module__
func (fn *Function) getModule() object.Value {
	switch {
	case fn.module != nil:
		return fn.module.Value()
	case fn.notes != nil:
		return fn.notes.oddModule.Or(object.None)
	}
	return object.None
}

//py:setter __module__
func (fn *Function) setModule(v object.Value) {
	if fn.module, _ = object.AsStr(v.Or(object.None)); fn.module == nil && !v.IsAbsent() || fn.notes != nil {
		fn.noted().oddModule = v
	}
}

//py:getter __doc__
func (fn *Function) getDoc() object.Value {
	if fn.notes != nil && !fn.notes.doc.IsNull() {
		return fn.notes.doc
	}
	if consts := fn.Code.madeConstants(); fn.Code.Flags()&bytecode.FlagHasDocstring != 0 {
		if consts == nil {
			consts = fn.Code.body.parts().consts
		}
		if len(consts) > 0 && !consts[0].IsNull() && consts[0].Is(object.StrType) {
			return consts[0]
		}
	}
	return object.None
}

//py:setter __doc__
func (fn *Function) setDoc(v object.Value) { fn.noted().doc = v.Or(object.None) }

//py:getter __code__
func (fn *Function) getCode() *Code { return fn.Code }

//py:setter __code__
func (fn *Function) setCode(t *object.Thread, v object.Value) error {
	var code *Code
	if err := assign(t, &code, v, AsCode, false, "__code__", "code object"); err != nil {
		return err
	}
	if code.FreeCount() != fn.Code.FreeCount() {
		return t.ValueErrorf("%s() requires a code object with %d free vars, not %d", fn.name, fn.Code.FreeCount(), code.FreeCount())
	}
	if code.Flags()&generatorFlags != fn.Code.Flags()&generatorFlags {
		err := t.Warn(object.DeprecationWarning,
			"Assigning a code object of non-matching type is deprecated (e.g., from a generator to a plain function)")
		if err != nil {
			return err
		}
	}
	fn.getAnnotate(t) // its name comes from the old code
	fn.noted().doc, fn.Code = fn.getDoc(), code
	return nil
}

//py:getter __defaults__
func (fn *Function) getDefaults() *object.Tuple { return fn.Defaults }

//py:setter __defaults__
func (fn *Function) setDefaults(t *object.Thread, v object.Value) error {
	return assign(t, &fn.Defaults, v, object.AsTuple, true, "__defaults__", "tuple object")
}

//py:getter __kwdefaults__
func (fn *Function) getKwDefaults() *object.Dict { return fn.KwDefaults }

//py:setter __kwdefaults__
func (fn *Function) setKwDefaults(t *object.Thread, v object.Value) error {
	return assign(t, &fn.KwDefaults, v, object.AsDict, true, "__kwdefaults__", "dict object")
}

//py:getter __type_params__
func (fn *Function) getTypeParams() *object.Tuple {
	if fn.notes == nil || fn.notes.typeParams == nil {
		return object.EmptyTuple
	}
	return fn.noted().typeParams
}

//py:setter __type_params__
func (fn *Function) setTypeParams(t *object.Thread, v object.Value) error {
	return assign(t, &fn.noted().typeParams, v, object.AsTuple, false, "__type_params__", "tuple")
}

//py:getter __annotate__
func (fn *Function) getAnnotate(t *object.Thread) object.Value {
	if fn.annotateCode != nil {
		annotate := newFunction(t, fn.annotateCode, fn.Globals)
		annotate.setBuiltins(fn.builtins())
		annotate.Closure, annotate.qualName = fn.annotateClosure, annotateName(t, fn.Code.QualName())
		fn.storeAnnotate(annotate.Value())
	}
	if fn.notes == nil {
		return object.None
	}
	return fn.notes.annotate.Or(object.None)
}

func annotateName(t *object.Thread, owner *object.Str) *object.Str {
	return t.NewStr(owner.Text() + ".__annotate__")
}

func (fn *Function) storeAnnotate(v object.Value) {
	fn.noted().annotate, fn.annotateCode, fn.annotateClosure = v, nil, nil
}

//py:setter __annotate__
func (fn *Function) setAnnotate(t *object.Thread, v object.Value) error {
	switch {
	case v.IsNull():
		return t.TypeErrorf("__annotate__ cannot be deleted")
	case v.IsNone():
		fn.storeAnnotate(object.Null)
	case v.IsCallable():
		fn.storeAnnotate(v)
		fn.notes.annotations = nil
	default:
		return t.TypeErrorf("__annotate__ must be callable or None")
	}
	return nil
}

//py:getter __annotations__
func (fn *Function) getAnnotations(t *object.Thread) (*object.Dict, error) {
	switch {
	case fn.noted().annotations != nil:
	case fn.getAnnotate(t).IsNone():
		fn.noted().annotations = t.NewDict()
	default:
		const valueFormat = 1
		result, err := t.Call(fn.noted().annotate, object.Int(valueFormat))
		if err != nil {
			return nil, err
		}
		dict, ok := object.AsDict(result)
		if !ok {
			return nil, t.TypeErrorf("__annotate__ returned non-dict of type '%s'", result.TypeName())
		}
		fn.noted().annotations = dict
	}
	return fn.noted().annotations, nil
}

//py:setter __annotations__
func (fn *Function) setAnnotations(t *object.Thread, v object.Value) error {
	err := assign(t, &fn.noted().annotations, v, object.AsDict, true, "__annotations__", "dict object")
	if err == nil {
		fn.storeAnnotate(object.Null)
	}
	return err
}

// setAttribute is SET_FUNCTION_ATTRIBUTE.
func (fn *Function) setAttribute(t *object.Thread, which int, v object.Value) error {
	switch which {
	case bytecode.FunctionDefaults:
		return fn.setDefaults(t, v)
	case bytecode.FunctionKwDefaults:
		return fn.setKwDefaults(t, v)
	case bytecode.FunctionAnnotations:
		return fn.setAnnotations(t, v)
	case bytecode.FunctionAnnotate:
		annotate, ok := AsFunction(v)
		if ok && fn.notes == nil && annotate.Globals == fn.Globals && annotate.Defaults == nil && annotate.KwDefaults == nil {
			fn.annotateCode, fn.annotateClosure = annotate.Code, annotate.Closure
			return nil
		}
		if ok {
			annotate.qualName = annotateName(t, fn.qualName)
		}
		return fn.setAnnotate(t, v)
	}
	closure, ok := object.AsTuple(v)
	if !ok {
		return badOperand(t, "a closure", v)
	}
	return fn.setClosure(t, closure)
}
