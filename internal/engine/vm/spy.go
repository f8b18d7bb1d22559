package vm

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

// A Spy follows chosen code for a scheduler. That code runs traced, and offers a switch after each call of
// native code, where CPython checks its eval breaker too. Its methods must run no Python code.
type Spy interface {
	// Follows must always give one answer for a file.
	Follows(code *Code) bool
	// WantsAccesses says whether Access is to be called.
	WantsAccesses() bool
	// Access is called before f makes one.
	Access(t *object.Thread, f *Frame, a Access)
}

// An Access is a read or a write of what another thread might see.
type Access struct {
	// Owner is an object, a cell, or for a global the dict that has it.
	Owner object.Value
	// Name is an attribute or a variable. It is nil for the contents of Owner.
	Name *object.Str

	IsGlobal, IsAtTop bool // the latter if the code is a module's body
	Writes, Removes   bool // the latter of an item
}

// StepAfterCall names the step that follows a call of native code.
const StepAfterCall = "returned"

// SetSpy installs a spy for the interpreter of t, which must be its only thread and be running no code.
func SetSpy(t *object.Thread, spy Spy) {
	MonitorOf(t).spy = spy
	stackOf(t).chooseCallPath(t)
}

// traces reports whether code is to run traced, while events are on.
func (s *stack) traces(code *Code) bool { return s.hasListeners() || s.monitor.spy.Follows(code) }

// afterNativeCall is set in Frame.previous, which is otherwise even.
const afterNativeCall = 1

// inform is the spy's part of a probe.
func (s *stack) inform(t *object.Thread, f *Frame, step *lower.Step, isAfterNativeCall bool) error {
	spy := s.monitor.spy
	if isAfterNativeCall {
		t.Sched.Step(StepAfterCall, nil)
		if err := t.Sched.Err(); err != nil {
			return err
		}
	}
	slots := f.regs[f.code.locals:][:step.Depth]
	switch step.Op {
	case bytecode.Call, bytecode.CallKw, bytecode.CallFunctionEx:
		callee := slots[step.Depth-step.Op.Pops(step.Arg)]
		if callee.Is(object.MethodType) {
			callee = object.Unchecked[object.Method](callee).Func
		}
		if !callee.Is(FunctionType) && spy.Follows(f.code) {
			f.previous |= afterNativeCall
		}
	default:
		if spy.WantsAccesses() && spy.Follows(f.code) {
			if a := f.accessOf(step.Instruction, slots); !a.Owner.IsNull() {
				spy.Access(t, f, a)
			}
		}
	}
	return nil
}

// accessOf returns the zero Access for an instruction that touches only the frame.
func (f *Frame) accessOf(in bytecode.Instruction, slots []object.Value) Access {
	top := func(n int) object.Value { return slots[len(slots)-n] }
	isAtTop := f.namespace == f.fn.Globals.Value()
	global := func(name int) Access {
		return Access{Owner: f.fn.Globals.Value(), Name: f.code.name(name), IsGlobal: true, IsAtTop: isAtTop}
	}
	a := Access{Removes: in.Op == bytecode.DeleteSubscr}
	switch in.Op {
	case bytecode.LoadGlobal:
		a = global(in.Arg >> 1)
	case bytecode.LoadName:
		a = global(in.Arg)
	case bytecode.StoreGlobal, bytecode.DeleteGlobal, bytecode.StoreName, bytecode.DeleteName:
		if isAtTop || in.Op == bytecode.StoreGlobal || in.Op == bytecode.DeleteGlobal {
			a = global(in.Arg)
			a.Writes = true
		}
	case bytecode.LoadAttr:
		a.Owner, a.Name = top(1), f.code.name(in.Arg>>1)
	case bytecode.StoreAttr, bytecode.DeleteAttr:
		a.Owner, a.Name, a.Writes = top(1), f.code.name(in.Arg), true
	case bytecode.LoadDeref, bytecode.StoreDeref:
		a.Owner, a.Name, a.Writes = f.regs[in.Arg], f.code.localNames()[in.Arg], in.Op == bytecode.StoreDeref
	case bytecode.StoreSubscr, bytecode.DeleteSubscr:
		a.Owner, a.Writes = top(2), true
	case bytecode.StoreSlice:
		a.Owner, a.Writes = top(3), true
	case bytecode.ContainsOp, bytecode.GetIter:
		a.Owner = top(1)
	case bytecode.BinaryOp:
		if in.Arg == bytecode.NbSubscr {
			a.Owner = top(2)
		}
	}
	return a
}

// Position returns the line of the instruction in hand, and how many bytes that comes after the line's first.
func (f *Frame) Position() (line, distance int) {
	source, offset := f.code.source(), f.Offset()
	line = source.LineAt(offset)
	first := 0
	for source.LineAt(first) != line {
		first += 2
	}
	return line, offset - first
}

// LineAt returns the line of the instruction at an offset, or -1.
func (c *Code) LineAt(offset int) int { return c.source().LineAt(offset) }
