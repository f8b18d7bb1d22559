package vm

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

// Frame is one activation of a code object. The stack reuses it for later calls unless it has escaped.
//
//py:type frame slots=fillFrameSlots
type Frame struct {
	object.Header
	regs     []object.Value `walk:"more" copy:"more"`
	code     *Code
	fn       *Function
	address  uintptr // of the instruction in hand; see pc
	depth    int32   // its place in stack
	previous int32   // in traced code, the offset of the last bytecode instruction begun
	state    frameState

	// namespace is the locals of a module or class body, or the instance that a constructing frame returns.
	namespace object.Value

	stack     *stack     `walk:"shared" copy:"more"` // nil unless it is running or spare
	generator *resumable `walk:"more" copy:"deep"`   // owns the frame until it finishes, but is not kept alive by it
	back      *Frame     // its caller, once it has returned
	extras    *frameExtras
}

type frameState uint8

const (
	calledFromGo  frameState = 1 << iota // returning leaves the loop
	constructing                         // it is __init__, called by the loop on behalf of a class
	resumedByLoop                        // it is a generator's, which a ForIter or Send resumed without leaving the loop
	seen                                 // Python code may refer to it
	tracedBack                           // one traceback refers to it, which forgetTraceback may yet drop
	relays                               // a private generator of its making is behind an iterator such as enumerate

	escaped = seen | tracedBack
)

// frameExtras holds what debuggers attach to a frame.
type frameExtras struct {
	locals                    *object.Dict // names written to f_locals that are not variables
	trace                     object.Value
	noLineEvents, traceOpcode bool
}

func (f *Frame) escape() *Frame {
	f.state |= seen
	return f
}

func (f *Frame) isTraced() bool {
	return f.indexIn(f.code.program) >= uintptr(len(f.code.program.Instrs))
}

// program returns the program that the instruction in hand belongs to.
func (f *Frame) program() *lower.Program {
	if f.isTraced() {
		return &f.code.traced().Program
	}
	return f.code.program
}

// index returns the position of the instruction in hand.
func (f *Frame) index() int { return int(f.indexIn(f.program())) }

func (f *Frame) origin() *lower.Origin { return &f.program().Origins[f.index()] }

// walkMore reports the frame's variables, and its live stack slots unless it has finished.
func (f *Frame) walkMore(w *object.Walker) {
	if f.fn == nil {
		return
	}
	w.Charge(object.SliceSize(f.regs))
	w.Values(f.regs[:f.code.locals])
	f.walkSlots(w)
	if f.stack != nil && f.generator != nil {
		w.Value(f.generator.Value())
	}
}

// walkSlots reports the live stack slots, and makes the others let go of old temporaries, which Go would keep.
func (f *Frame) walkSlots(w *object.Walker) {
	slots := f.regs[f.code.locals:]
	live, stale := f.liveSlots()
	for i, v := range slots[:live] {
		if stale&(1<<uint(i)) == 0 {
			w.Value(v)
		} else if !w.IsSearch() && !f.isUnpacking() {
			slots[i] = object.None
		}
	}
	if w.IsSearch() || f.isUnpacking() {
		return
	}
	for i, v := range slots[live:] {
		if !v.IsNull() {
			slots[live+i] = object.None
		}
	}
}

// liveSlots returns how many stack slots are in use, and as in lower.Origin which of them do not hold their values.
func (f *Frame) liveSlots() (live int, stale uint32) {
	if f.stack != nil || f.generator != nil {
		live, stale = int(f.origin().Depth), f.origin().Stale
	}
	if f.stack == nil && live > 0 && f.pc().Op == lower.Yield {
		live-- // the consumer has taken it
	}
	return live, stale
}

// isUnpacking reports whether the instruction in hand writes its results one by one, to slots that are not yet live.
func (f *Frame) isUnpacking() bool {
	if f.stack == nil {
		return false
	}
	pc := f.pc()
	return pc.Op == lower.Unpack || pc.Op == lower.ForIter && pc.N != 0 || pc.Op == lower.Stack && bytecode.Op(pc.N) == bytecode.UnpackEx
}

// empty makes a spare frame let go of what its last call left in it.
func (f *Frame) empty(w *object.Walker) {
	clear(f.regs)
	f.fn, f.code = nil, nil
	w.Spare(f.Value())
	w.Charge(object.SliceSize(f.regs))
}

// Back returns the frame's caller, or nil.
//
//py:getter f_back
func (f *Frame) Back(_ *object.Thread) *Frame {
	if f.stack == nil || f.depth == 0 {
		return f.back
	}
	return f.stack.frames[f.depth-1].escape()
}

// Code returns the code that the frame runs.
//
//py:getter f_code
func (f *Frame) Code() *Code { return f.code }

// Globals returns the frame's globals.
//
//py:getter f_globals
func (f *Frame) Globals() *object.Dict { return f.fn.Globals }

// Builtins returns the mapping in which the frame finds built-in names.
//
//py:getter f_builtins
func (f *Frame) Builtins() object.Value { return f.fn.builtins() }

// Function returns the function whose call made the frame.
func (f *Frame) Function() *Function { return f.fn }

// Offset returns that of the bytecode instruction in hand.
//
//py:getter f_lasti
func (f *Frame) Offset() int { return int(f.origin().Offset) }

// Line returns the line being run, or -1 if the instruction has none.
func (f *Frame) Line() int { return f.code.source().LineAt(f.Offset()) }

//py:getter f_lineno
func (f *Frame) getLine() object.Value { return orNone(f.Line()) }

//py:setter f_lineno
func (f *Frame) setLine(t *object.Thread, v object.Value) error {
	if v.IsNull() {
		return t.Errorf(object.AttributeError, "cannot delete attribute")
	}
	if !v.Is(object.IntType) {
		return t.ValueErrorf("lineno must be an integer")
	}
	line, err := t.ToInt32(v)
	if err != nil {
		return t.ValueErrorf("lineno out of range")
	}
	return f.jumpToLine(t, int(line))
}

//py:getter f_generator
func (f *Frame) getGenerator() object.Value {
	if f.generator == nil {
		return object.None
	}
	return reveal(f.generator.Value())
}

func (f *Frame) extra() *frameExtras {
	if f.extras == nil {
		f.extras = new(frameExtras)
	}
	return f.extras
}

//py:getter f_trace
func (f *Frame) getTrace() object.Value { return f.extra().trace.Or(object.None) }

//py:setter f_trace
func (f *Frame) setTrace(v object.Value) { f.extra().trace = v }

//py:getter f_trace_lines
func (f *Frame) getTraceLines() bool { return !f.extra().noLineEvents }

//py:setter f_trace_lines
func (f *Frame) setTraceLines(on bool) { f.extra().noLineEvents = !on }

//py:getter f_trace_opcodes
func (f *Frame) getTraceOpcodes() bool { return f.extra().traceOpcode }

//py:setter f_trace_opcodes
func (f *Frame) setTraceOpcodes(on bool) { f.extra().traceOpcode = on }

//py:method clear()
func (f *Frame) clearVariables(t *object.Thread) error {
	switch g := f.generator; {
	case f.stack != nil:
		return t.Errorf(object.RuntimeError, "cannot clear an executing frame")
	case g != nil && g.status == suspended:
		return t.Errorf(object.RuntimeError, "cannot clear a suspended frame")
	case g != nil:
		if err := g.finalize(t); err != nil {
			return err
		}
		g.finish(t)
	}
	clear(f.regs)
	f.extras = nil
	return nil
}

//py:slot Repr
func (f *Frame) repr(t *object.Thread) (string, error) {
	return t.Sprintf("<frame at %#x, file %s, line %d, code %s>", t.Address(f.Value()), f.code.Filename.Value(), f.Line(), f.code.Name())
}

// variable returns where the i-th local's value is: in its register, or in the cell there.
func (f *Frame) variable(i int) *object.Value {
	v := &f.regs[i]
	if f.code.source().LocalKinds[i]&(bytecode.KindCell|bytecode.KindFree) != 0 && !v.IsNull() {
		if cell, ok := object.AsCell(*v); ok {
			return &cell.Contents
		}
	}
	return v
}

// localNamespace returns the mapping that LOAD_NAME and its kin use.
func (f *Frame) localNamespace(t *object.Thread) (object.Value, error) {
	switch {
	case f.state&constructing != 0 || f.code.Flags()&bytecode.FlagOptimized != 0 && f.namespace.IsNull():
		return object.Null, t.Errorf(object.SystemError, "no locals found")
	case f.namespace.IsNull():
		return f.fn.Globals.Value(), nil // a function made from a module's code
	}
	return f.namespace, nil
}
