package vm

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/object"
)

// stack is a thread's frames. Those past depth are spare: each keeps its registers for the next
// call at that depth, so a call allocates nothing and registers never move.
//
//py:state root
type stack struct {
	frames []*Frame `walk:"more"`
	depth  int
	base   int // the frames of other stacks that count toward the recursion limit; see Branch
	// quickDepth is the depth below which the loop may push a frame itself: the recursion limit, or 0 while traced.
	quickDepth int
	pool       *pool            `walk:"more"`
	slice      *object.Slice    `walk:"more"` // see sliceFor
	plans      *[planCount]plan `walk:"more"` // nil until sites have missed often
	misses     int
	watchers
	// stopsCaught counts the handlers entered since the thread was told to stop.
	stopsCaught int
}

// maxDepth bounds the memory of endless recursion, whatever the recursion limit.
const maxDepth = 1 << 20

func stackOf(t *object.Thread) *stack {
	s, ok := t.Stack.(*stack)
	if !ok {
		s = newStack(t)
	}
	return s
}

func newStack(t *object.Thread) *stack {
	s := &stack{watchers: watchers{monitor: MonitorOf(t)}}
	s.chooseCallPath(t)
	t.Stack = s
	return s
}

func (s *stack) top() *Frame {
	if s.depth == 0 {
		return nil
	}
	return s.frames[s.depth-1]
}

// reserve makes sure that there may be another frame, and that it has a place.
func (s *stack) reserve(t *object.Thread) error {
	if s.base+s.depth >= min(t.Interp.RecursionLimit, maxDepth) {
		return t.Exceeded(limits.Recursion, object.RecursionError, "maximum recursion depth exceeded")
	}
	if s.depth == len(s.frames) {
		s.frames = append(s.frames, s.newFrame(t, 0))
	}
	return nil
}

// newFrame returns a spare frame. If it will need only a few registers, they come in the same allocation.
func (s *stack) newFrame(t *object.Thread, registers int) (f *Frame) {
	switch {
	case registers == 0 || registers > 24:
		f = new(Frame)
	case registers <= 7:
		all := new(inlineFrame[[7]object.Value])
		f, all.regs = &all.Frame, all.array[:]
	case registers <= 12:
		all := new(inlineFrame[[12]object.Value])
		f, all.regs = &all.Frame, all.array[:]
	default:
		all := new(inlineFrame[[24]object.Value])
		f, all.regs = &all.Frame, all.array[:]
	}
	t.Charge(object.SliceSize(f.regs))
	f.Header, f.stack, f.depth = t.Header(FrameType), s, int32(s.depth)
	return f
}

type inlineFrame[Array any] struct {
	Frame
	array Array
}

// enter pushes a frame for a call of fn. self, unless it is null, comes before args.
func (s *stack) enter(t *object.Thread, fn *Function, self object.Value, args []object.Value, keywords *object.Tuple) (*Frame, error) {
	code := fn.Code
	if code.program == nil {
		if err := code.prepare(t); err != nil {
			return nil, err
		}
	}
	if err := s.reserve(t); err != nil {
		return nil, err
	}
	f := s.frames[s.depth]
	if len(f.regs) < code.registers {
		f.regs = make([]object.Value, code.registers+code.registers/4)
		t.Charge(object.SliceSize(f.regs))
	}
	locals := f.regs[:code.locals]
	rest, missing := locals, int(code.plainArity)-len(args)
	if !self.IsNull() && missing > 0 {
		locals[0], rest = self, locals[1:]
		missing--
	} else if !self.IsNull() {
		missing = -1
	}
	if defaults := fn.positionalDefaults(); keywords == nil && uint(missing) <= uint(len(defaults)) {
		fillLocals(rest, args)
		for i, v := range defaults[len(defaults)-missing:] {
			rest[len(args)+i] = v
		}
	} else {
		fillLocals(locals, nil)
		if err := fn.bindArguments(t, locals, self, args, keywords); err != nil {
			return nil, err
		}
		s.frames[s.depth] = f // a walk may have replaced it
	}
	f.fn, f.code = fn, code
	f.setPC(code.start)
	if t.Turn.Tripped() {
		f.setPC(&code.program.Instrs[0])
	}
	if s.traced && s.traces(code) {
		f.startTraced(t)
	}
	s.depth++
	return f, nil
}

// fillLocals sets the first locals to args, and the rest to null. For so few, loops beat copy and clear.
func fillLocals(locals, args []object.Value) {
	for i := range locals {
		if i < len(args) {
			locals[i] = args[i]
		} else {
			locals[i] = object.Value{}
		}
	}
}

// execute runs the frame that enter pushed, for a caller in Go.
func (s *stack) execute(t *object.Thread, f *Frame) (object.Value, error) {
	if err := t.Enter(); err != nil {
		s.leave(t, f)
		return object.Null, err
	}
	f.state |= calledFromGo
	result, err := s.run(t, f, nil)
	t.Leave()
	return result, err
}

// leave pops the innermost frame.
func (s *stack) leave(t *object.Thread, f *Frame) {
	s.depth--
	switch {
	case f.state&resumedByLoop != 0:
		s.endResume(t, f.generator)
	case f.generator != nil: // it was lent to the stack
	case f.state&escaped == 0:
		f.state, f.namespace = 0, object.Null
	default:
		s.retire(f)
		s.frames[s.depth] = s.newFrame(t, f.code.registers)
	}
}

// retire lets a frame that Python code has seen outlive its call, with its variables and its caller.
func (s *stack) retire(f *Frame) {
	if caller := s.top(); caller != nil {
		f.back = caller.escape()
	}
	f.stack = nil
}

// walkMore drops all that is spare, since stale registers keep garbage alive.
func (s *stack) walkMore(w *object.Walker) {
	for _, f := range s.frames[:s.depth] {
		w.Value(f.Value())
	}
	if w.IsSearch() {
		return
	}
	if s.depth < len(s.frames) { // reserve may just have promised this place
		spare := &Frame{Header: s.frames[s.depth].Header, stack: s, depth: int32(s.depth)}
		clear(s.frames[s.depth:])
		s.frames = append(s.frames[:s.depth], spare)
		spare.empty(w)
	}
	s.pool, s.slice, s.plans = nil, nil, nil
}

// Globals implements object.CallStack.
func (s *stack) Globals() *object.Dict {
	if f := s.top(); f != nil {
		return f.Globals()
	}
	return nil
}

// Site implements object.CallStack.
func (s *stack) Site() uintptr {
	if f := s.top(); f != nil {
		return f.address
	}
	return 0
}

// SuperArgs implements object.CallStack.
func (s *stack) SuperArgs(t *object.Thread) (*object.Type, object.Value, error) {
	fail := func(format string, args ...any) (*object.Type, object.Value, error) {
		return nil, object.Null, t.Errorf(object.RuntimeError, "super(): "+format, args...)
	}
	f := s.top()
	if f == nil {
		return fail("no current frame")
	}
	source := f.code.source()
	if source.ArgCount == 0 {
		return fail("no arguments")
	}
	self := *f.variable(0)
	if self.IsNull() {
		return fail("arg[0] deleted")
	}
	for i, kind := range source.LocalKinds {
		if kind&bytecode.KindFree == 0 || source.LocalNames[i] != "__class__" {
			continue
		}
		contents := *f.variable(i)
		if contents.IsNull() {
			return fail("empty __class__ cell")
		}
		class, ok := object.AsType(contents)
		if !ok {
			return fail("__class__ is not a type (%s)", contents.TypeName())
		}
		return class, self, nil
	}
	return fail("__class__ cell not found")
}

// CurrentFrame returns the frame that is depth levels below the innermost, or nil.
func CurrentFrame(t *object.Thread, depth int) *Frame {
	s := stackOf(t)
	if depth >= s.depth {
		return nil
	}
	return s.frames[s.depth-1-max(depth, 0)].escape()
}

// PeekFrame is CurrentFrame for an observer that must leave no mark. The frame is valid only until t runs again.
func PeekFrame(t *object.Thread, depth int) *Frame {
	s, ok := t.Stack.(*stack)
	if !ok || depth >= s.depth {
		return nil
	}
	return s.frames[s.depth-1-depth]
}

// Depth returns the number of Python frames of a thread.
func Depth(t *object.Thread) int { return stackOf(t).depth }

// CurrentFlags returns the flags of the code of the innermost frame, if there is one.
func CurrentFlags(t *object.Thread) bytecode.Flags {
	if f := stackOf(t).top(); f != nil {
		return f.code.Flags()
	}
	return 0
}
