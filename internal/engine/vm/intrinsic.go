package vm

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
)

func commonConstant(t *object.Thread, which int) object.Value {
	switch which {
	case bytecode.CommonAssertionError:
		return object.AssertionError.Value()
	case bytecode.CommonNotImplementedError:
		return object.NotImplementedError.Value()
	case bytecode.CommonTuple:
		return object.TupleType.Value()
	}
	// Compiled code inlines all() and any() if the global is this very object.
	name := names.all
	if which == bytecode.CommonAny {
		name = names.any
	}
	module := t.Interp.Builtins
	if fn, ok := object.AsBuiltin(module.Get(name).Or(object.None)); ok && fn.Self == module.Value() && fn.Def.Name == name.Text() {
		return fn.Value()
	}
	return t.NewInstance(object.ObjectType) // the name has been rebound, so nothing may match
}

func (f *Frame) intrinsic1(t *object.Thread, which int, v object.Value) (object.Value, error) {
	switch which {
	case bytecode.IntrinsicPrint:
		hook := t.Interp.Sys.Get(names.displayhook)
		if hook.IsNull() {
			return object.Null, t.Errorf(object.RuntimeError, "lost sys.displayhook")
		}
		return t.Call(hook, v)
	case bytecode.IntrinsicImportStar:
		return object.None, f.importStar(t, v)
	case bytecode.IntrinsicStopIterationError:
		return f.convertEscapedStop(t, v), nil
	case bytecode.IntrinsicAsyncGenWrap:
		return f.wrap(t, v), nil
	case bytecode.IntrinsicUnaryPositive:
		return t.Pos(v)
	case bytecode.IntrinsicListToTuple:
		if items, ok := v.ExactItems(); ok {
			return t.Pack(items...), nil
		}
	case bytecode.IntrinsicTypeVar:
		return t.CallImported("_typing", names._typevar, v)
	case bytecode.IntrinsicParamSpec:
		return t.CallImported("_typing", names._paramspec, v)
	case bytecode.IntrinsicTypeVarTuple:
		return t.CallImported("_typing", names._typevartuple, v)
	case bytecode.IntrinsicSubscriptGeneric:
		return t.CallImported("_typing", names._subscript_generic, v)
	case bytecode.IntrinsicTypeAlias:
		if items, ok := v.ExactItems(); ok {
			return t.CallImported("_typing", names._typealias, items...)
		}
	}
	return object.Null, badOperand(t, "the operand of an intrinsic", v)
}

func intrinsic2(t *object.Thread, which int, a, b object.Value) (object.Value, error) {
	switch which {
	case bytecode.IntrinsicPrepReraiseStar:
		if raised, ok := object.AsList(b); ok {
			return t.ReraiseStar(a, raised)
		}
	case bytecode.IntrinsicTypeVarWithBound:
		return t.CallImported("_typing", names._typevar, a, b)
	case bytecode.IntrinsicTypeVarWithConstraints:
		return t.CallImported("_typing", names._typevar, a, object.None, b)
	case bytecode.IntrinsicSetFunctionTypeParams:
		if fn, ok := AsFunction(a); ok {
			return a, fn.setTypeParams(t, b)
		}
	case bytecode.IntrinsicSetTypeParamDefault:
		return t.CallImported("_typing", names._set_default, a, b)
	}
	return object.Null, badOperand(t, "the operand of an intrinsic", a)
}

// convertEscapedStop returns a RuntimeError in place of an exception that would silently end the
// loop that consumes a generator.
func (f *Frame) convertEscapedStop(t *object.Thread, v object.Value) object.Value {
	cause, ok := object.AsException(v)
	if !ok || f.generator == nil {
		return v
	}
	class := object.StopIteration
	if f.generator.Type() == AsyncGeneratorType && v.IsA(object.StopAsyncIteration) {
		class = object.StopAsyncIteration
	}
	if !v.IsA(class) {
		return v
	}
	exc := t.NewException(object.RuntimeError, t.Text(f.generator.kind()+" raised "+class.Name))
	exc.Cause, exc.Context, exc.SuppressContext = cause, cause, true
	return exc.Value()
}
