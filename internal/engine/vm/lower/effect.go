package lower

import (
	"errors"

	"github.com/subpy/subpy/internal/compiler/bytecode"
)

// canRaise is false for instructions that only move values.
func canRaise(op bytecode.Op) bool {
	switch op {
	case bytecode.Nop, bytecode.NotTaken, bytecode.PopTop, bytecode.PopIter, bytecode.EndFor, bytecode.EndSend,
		bytecode.Copy, bytecode.Swap, bytecode.PushNull, bytecode.LoadConst, bytecode.LoadSmallInt,
		bytecode.StoreFast, bytecode.StoreFastStoreFast, bytecode.LoadFastAndClear,
		bytecode.JumpForward, bytecode.ReturnValue:
		return false
	}
	return true
}

// acceptsNull reports whether an input of op, counted from the deepest, may be null.
func acceptsNull(op bytecode.Op, input int) bool {
	switch op {
	case bytecode.PopTop, bytecode.EndFor:
		return true
	case bytecode.Call, bytecode.CallKw, bytecode.DictMerge, bytecode.WithExceptStart:
		return input == 1
	case bytecode.CallFunctionEx:
		return input == 1 || input == 3
	}
	return false
}

// yieldsNull reports whether an output of op, counted from the deepest, may be null.
func yieldsNull(op bytecode.Op, output int) bool {
	switch op {
	case bytecode.PushNull:
		return true
	case bytecode.LoadGlobal, bytecode.LoadAttr, bytecode.LoadSuperAttr, bytecode.LoadSpecial,
		bytecode.DictMerge, bytecode.WithExceptStart:
		return output == 1
	}
	return false
}

// step checks one instruction and applies it to s.
func (v *verifier) step(in bytecode.Instruction, s *state) error {
	if !v.argumentFits(in) {
		return errors.New("bad argument")
	}
	depth, pops, pushes := len(s.nullable), in.Op.Pops(in.Arg), in.Op.Pushes(in.Arg)
	if v.work += pops + pushes; pops > depth || depth-pops+pushes > maxRegisters || v.work > maxWork {
		return errors.New("the stack overflows or underflows")
	}
	first, second := in.Arg>>4, in.Arg&15
	switch in.Op {
	case bytecode.Copy:
		s.nullable = append(s.nullable, s.nullable[depth-in.Arg])
	case bytecode.Swap:
		s.nullable[depth-1], s.nullable[depth-in.Arg] = s.nullable[depth-in.Arg], s.nullable[depth-1]
	case bytecode.LoadFast, bytecode.LoadFastBorrow, bytecode.LoadFastCheck:
		s.load(in.Arg)
	case bytecode.LoadFastLoadFast, bytecode.LoadFastBorrowLoadFastBorrow:
		s.load(first)
		s.load(second)
	case bytecode.StoreFast:
		s.store(in.Arg)
	case bytecode.StoreFastStoreFast:
		s.store(first)
		s.store(second)
	case bytecode.StoreFastLoadFast:
		s.store(first)
		s.load(second)
	case bytecode.LoadFastAndClear:
		s.nullable = append(s.nullable, true)
		s.bound &^= localBit(in.Arg)
	default:
		for input, nullable := range s.nullable[depth-pops:] {
			if nullable && !acceptsNull(in.Op, input) {
				return errors.New("an operand may be null")
			}
		}
		s.nullable = s.nullable[:depth-pops]
		for output := range pushes {
			s.nullable = append(s.nullable, yieldsNull(in.Op, output))
		}
		v.bindLocals(in, s)
	}
	return nil
}

func (v *verifier) bindLocals(in bytecode.Instruction, s *state) {
	switch in.Op {
	case bytecode.DeleteFast:
		s.bound &^= localBit(in.Arg)
	case bytecode.MakeCell:
		s.bound |= localBit(in.Arg)
	case bytecode.CopyFreeVars:
		for local := len(v.code.LocalNames) - in.Arg; local < len(v.code.LocalNames); local++ {
			s.bound |= localBit(local)
		}
	}
}

// load pushes a local, which is checked at run time unless it is certainly bound.
func (s *state) load(local int) {
	s.nullable = append(s.nullable, false)
	s.bound |= localBit(local)
}

func (s *state) store(local int) {
	top := len(s.nullable) - 1
	s.bound |= localBit(local)
	if s.nullable[top] {
		s.bound &^= localBit(local)
	}
	s.nullable = s.nullable[:top]
}

func (v *verifier) argumentFits(in bytecode.Instruction) bool {
	arg, locals := in.Arg, len(v.code.LocalNames)
	switch op := in.Op; op {
	case bytecode.LoadFastLoadFast, bytecode.LoadFastBorrowLoadFastBorrow, bytecode.StoreFastLoadFast, bytecode.StoreFastStoreFast:
		return arg>>4 < locals && arg&15 < locals
	case bytecode.InterpreterExit, bytecode.ExitInitCheck:
		return false // only CPython's own trampolines have them
	case bytecode.Copy, bytecode.ListAppend, bytecode.ListExtend, bytecode.SetAdd, bytecode.SetUpdate,
		bytecode.MapAdd, bytecode.DictUpdate, bytecode.DictMerge:
		return arg >= 1
	case bytecode.Swap:
		return arg >= 2
	case bytecode.BuildSlice:
		return arg == 2 || arg == 3
	case bytecode.RaiseVarargs:
		return arg <= 2
	case bytecode.Call, bytecode.CallKw:
		return arg <= maxArguments
	case bytecode.CopyFreeVars:
		return arg == FreeCount(v.code.LocalKinds)
	case bytecode.BinaryOp:
		return arg <= bytecode.NbSubscr
	case bytecode.CompareOp:
		return arg>>bytecode.CmpShift <= bytecode.CmpGe
	case bytecode.LoadSpecial:
		return arg <= bytecode.SpecialAexit
	case bytecode.LoadCommonConstant:
		return arg <= bytecode.CommonAny
	default:
		switch {
		case op.HasConst():
			return arg < len(v.code.Consts)
		case op.HasName():
			return op.NameIndex(arg) < len(v.code.Names)
		case op.HasLocal() || op.HasFree():
			return arg < locals
		}
	}
	return true
}
