package vm

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

// store returns a function that takes the results of a call, and stores the value unless the call failed.
func store(slot *object.Value) func(object.Value, error) error {
	return func(v object.Value, err error) error {
		if err == nil {
			*slot = v
		}
		return err
	}
}

// runOnStack runs a bytecode instruction whose inputs, and then outputs, are in consecutive slots.
func (f *Frame) runOnStack(t *object.Thread, pc *lower.Instr) error {
	op, arg, slots := bytecode.Op(pc.N), int(pc.B), f.regs[pc.A/lower.RegisterSize:]
	result := store(&slots[0])
	switch op {
	case bytecode.StoreSlice:
		return setSlice(t, slots[1], slots[2], slots[3], slots[0])
	case bytecode.DeleteSubscr:
		return t.DelItem(slots[0], slots[1])
	case bytecode.UnaryInvert:
		return result(t.Invert(slots[0]))
	case bytecode.UnpackEx:
		before, after := arg&0xFF, arg>>8
		return unpack(t, slots[0], slots[:before+1+after], before)
	case bytecode.LoadSuperAttr:
		return f.loadSuperAttr(t, arg, slots)
	case bytecode.MakeFunction:
		code, ok := AsCode(slots[0])
		if !ok {
			return badOperand(t, "code", slots[0])
		}
		return result(f.stack.makeFunction(t, code, f.fn.Globals).Value(), nil)
	case bytecode.SetFunctionAttribute:
		fn, ok := AsFunction(slots[1])
		if !ok {
			return badOperand(t, "a function", slots[1])
		}
		return result(slots[1], fn.setAttribute(t, arg, slots[0]))
	case bytecode.LoadCommonConstant:
		return result(commonConstant(t, arg), nil)
	case bytecode.CallIntrinsic1:
		return result(f.intrinsic1(t, arg, slots[0]))
	case bytecode.CallIntrinsic2:
		return result(intrinsic2(t, arg, slots[0], slots[1]))
	case bytecode.ImportName:
		return result(f.importName(t, f.code.name(arg), slots[0], slots[1]))
	case bytecode.ImportFrom:
		return store(&slots[1])(importFrom(t, slots[0], f.code.name(arg)))

	case bytecode.BuildMap, bytecode.BuildSet, bytecode.BuildSlice,
		bytecode.ListExtend, bytecode.SetUpdate, bytecode.DictUpdate, bytecode.DictMerge:
		return runDisplayOp(t, op, arg, slots)
	case bytecode.FormatWithSpec, bytecode.ConvertValue, bytecode.BuildInterpolation, bytecode.BuildTemplate:
		return result(runStringOp(t, op, arg, slots))
	case bytecode.RaiseVarargs, bytecode.PushExcInfo, bytecode.PopExcept, bytecode.CheckExcMatch,
		bytecode.CheckEgMatch, bytecode.LoadSpecial, bytecode.WithExceptStart:
		return f.runExceptionOp(t, op, arg, slots)
	case bytecode.DeleteAttr, bytecode.DeleteGlobal, bytecode.DeleteName, bytecode.DeleteDeref, bytecode.LoadLocals,
		bytecode.LoadFromDictOrGlobals, bytecode.LoadFromDictOrDeref, bytecode.LoadBuildClass, bytecode.SetupAnnotations:
		return f.runVariableOp(t, op, arg, slots)
	case bytecode.GetAiter, bytecode.GetAnext, bytecode.GetYieldFromIter,
		bytecode.EndAsyncFor, bytecode.CleanupThrow:
		return f.runAwaitOp(t, op, arg, slots)
	case bytecode.GetLen, bytecode.MatchMapping, bytecode.MatchSequence, bytecode.MatchKeys, bytecode.MatchClass:
		return runMatchOp(t, op, arg, slots)
	}
	return t.Errorf(object.SystemError, "invalid bytecode: unexpected %v", op)
}

// runDisplayOp runs the instructions that build containers. Those that add to one find it in the
// deepest slot, and their operand arg slots above it.
func runDisplayOp(t *object.Thread, op bytecode.Op, arg int, slots []object.Value) error {
	switch op {
	case bytecode.BuildSlice:
		step := object.None
		if arg == 3 {
			step = slots[2]
		}
		slots[0] = t.NewSlice(slots[0], slots[1], step).Value()
	case bytecode.BuildMap:
		dict := t.NewDictSized(arg)
		defer t.Release(t.Hold(dict.Value()))
		for i := range arg {
			if err := dict.Set(t, slots[2*i], slots[2*i+1]); err != nil {
				return err
			}
		}
		slots[0] = dict.Value()
	case bytecode.BuildSet:
		set := t.NewSmallSet()
		defer t.Release(t.Hold(set.Value()))
		for _, item := range slots[:arg] {
			if err := set.Add(t, item); err != nil {
				return err
			}
		}
		slots[0] = set.Value()
	case bytecode.DictMerge:
		if dict, ok := object.AsDict(slots[3]); ok {
			return mergeKeywords(t, slots[0], dict, slots[3+arg])
		}
		return badOperand(t, "a dict", slots[3])
	default:
		return addToDisplay(t, op, slots[0], slots[arg])
	}
	return nil
}

func addToDisplay(t *object.Thread, op bytecode.Op, container, operand object.Value) error {
	switch typ := container.Type(); {
	case op == bytecode.SetUpdate && typ == object.SetType:
		return object.Unchecked[object.Set](container).Update(t, operand)
	case op == bytecode.ListExtend && typ == object.ListType:
		if !operand.IsIterable() {
			return t.TypeErrorf("Value after * must be an iterable, not %s", operand.TypeName())
		}
		return object.Unchecked[object.List](container).Extend(t, operand)
	case op == bytecode.DictUpdate && typ == object.DictType:
		if !operand.Is(object.DictType) {
			if keys, err := t.LookupAttr(operand, names.keys); err != nil {
				return err
			} else if keys.IsNull() {
				return t.TypeErrorf("'%s' object is not a mapping", operand.TypeName())
			}
		}
		return object.Unchecked[object.Dict](container).Update(t, operand)
	}
	return badOperand(t, "a container", container)
}

// runStringOp runs the instructions of f-strings and t-strings.
func runStringOp(t *object.Thread, op bytecode.Op, arg int, slots []object.Value) (object.Value, error) {
	switch op {
	case bytecode.FormatWithSpec:
		if spec, ok := object.AsStr(slots[1]); ok {
			return valueOf(t.Format(slots[0], spec))
		}
	case bytecode.ConvertValue:
		switch arg {
		case bytecode.ConvertStr:
			return valueOf(t.Str(slots[0]))
		case bytecode.ConvertRepr:
			return valueOf(t.Repr(slots[0]))
		}
		return valueOf(t.ASCII(slots[0]))
	case bytecode.BuildInterpolation:
		conversion := [...]object.Value{object.None, names.s.Value(), names.r.Value(), names.a.Value()}[arg>>2&3]
		spec := object.EmptyStr.Value()
		if arg&1 != 0 {
			spec = slots[2]
		}
		return t.NewInterpolation(slots[0], slots[1], conversion, spec), nil
	case bytecode.BuildTemplate:
		texts, ok := object.AsTuple(slots[0])
		if interpolations, alsoOK := object.AsTuple(slots[1]); ok && alsoOK {
			return t.NewTemplate(texts, interpolations)
		}
	}
	return object.Null, badOperand(t, "part of a string", slots[1])
}
