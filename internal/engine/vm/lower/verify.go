package lower

import (
	"errors"
	"fmt"
	"slices"

	"github.com/subpy/subpy/internal/compiler/bytecode"
)

// Limits on one code object.
const (
	maxRegisters = 1 << 20
	maxArguments = 1<<16 - 2
	maxInstrs    = 1 << 24
	// maxWork bounds the slots that the flow analysis may visit, which forged code could make quadratic.
	maxWork = 1 << 28
)

// A fact is what holds before an instruction, on every path to it.
type fact struct {
	reached      bool
	topMayBeNull bool
	handler      int32  // the index of the handler of its exceptions, or -1
	target       int32  // the index of the instruction that it jumps to
	depth        int32  // of the stack
	bound        uint64 // a bit for each of the first locals that is certainly not null
	nullable     uint64 // a bit for each of the first slots that may be null; only if traced
	entry        *state // set if it is the target of a jump or a handler
}

type state struct {
	nullable []bool // for each stack slot, whether it may be null
	bound    uint64
	visited  bool
	queued   bool
}

// A verifier checks the operands of a code object and the flow of its stack.
type verifier struct {
	code           *bytecode.Code
	instrs         []bytecode.Instruction
	facts          []fact
	handlers       []bytecode.Handler // with Target turned into an index
	queue          []int
	maxDepth, work int
	traced         bool // any instruction can raise, by way of a trace function
}

func verify(code *bytecode.Code, traced bool, room *scratch) (*verifier, error) {
	instrs, err := bytecode.AppendDecoded(room.decoded[:0], code)
	if err != nil {
		return nil, err
	}
	if len(instrs) == 0 || len(instrs) > maxInstrs {
		return nil, fmt.Errorf("%d instructions", len(instrs))
	}
	room.decoded = instrs
	v := &verifier{code: code, traced: traced, instrs: instrs, facts: zeroed(&room.facts, len(instrs))}
	if err := v.findTargets(); err != nil {
		return nil, err
	}
	start := state{}
	for i := range ParameterCount(code) {
		start.bound |= localBit(i)
	}
	v.markTarget(0)
	err = v.flowTo(0, &start)
	for err == nil && len(v.queue) > 0 {
		last := len(v.queue) - 1
		next := v.queue[last]
		v.queue = v.queue[:last]
		err = v.flowFrom(next)
	}
	return v, err
}

// ParameterCount returns how many locals of code are parameters.
func ParameterCount(code *bytecode.Code) int {
	n := code.ArgCount + code.KwOnlyArgCount
	for _, flag := range []bytecode.Flags{bytecode.FlagVarArgs, bytecode.FlagVarKeywords} {
		if code.Flags&flag != 0 {
			n++
		}
	}
	return n
}

// FreeCount returns how many locals are free variables. They come last.
func FreeCount(kinds []bytecode.LocalKind) int {
	n := 0
	for _, kind := range kinds {
		if kind&bytecode.KindFree != 0 {
			n++
		}
	}
	return n
}

// CheckHeader checks that the counts of a code object agree with its list of locals.
func CheckHeader(code *bytecode.Code) error {
	locals := len(code.LocalNames)
	switch {
	case code.PosOnlyArgCount < 0 || code.ArgCount < code.PosOnlyArgCount || code.KwOnlyArgCount < 0:
		return errors.New("bad argument counts")
	case len(code.LocalKinds) != locals || locals > maxRegisters:
		return errors.New("bad list of locals")
	case code.ArgCount > locals || code.KwOnlyArgCount > locals || ParameterCount(code)+FreeCount(code.LocalKinds) > locals:
		return errors.New("co_varnames is too small")
	}
	return nil
}

// localBit is 0 for a local whose boundness is not tracked, and so is always checked.
func localBit(local int) uint64 { return 1 << uint(local) }

func (v *verifier) indexAt(offset int) (int, bool) {
	return slices.BinarySearchFunc(v.instrs, offset, func(in bytecode.Instruction, offset int) int { return in.Start - offset })
}

func (v *verifier) markTarget(i int) {
	if v.facts[i].entry == nil {
		v.facts[i].entry = new(state)
	}
}

func (v *verifier) findTargets() (err error) {
	for i, in := range v.instrs {
		v.facts[i].handler = -1
		if in.Target >= 0 && in.Op != bytecode.EndAsyncFor {
			target, ok := v.indexAt(in.Target)
			if !ok {
				return fmt.Errorf("%v at offset %d jumps into an instruction", in.Op, in.Offset)
			}
			v.facts[i].target = int32(target)
			v.markTarget(target)
		}
	}
	if v.handlers, err = v.code.Handlers(); err != nil {
		return err
	}
	covered := 0
	for n := range v.handlers {
		h := &v.handlers[n]
		target, ok := v.indexAt(h.Target)
		if !ok || h.Start < covered {
			return errors.New("malformed exception table")
		}
		covered, h.Target = h.End, target
		v.markTarget(target)
		for i, _ := v.indexAt(h.Start); i < len(v.instrs) && v.instrs[i].Start < h.End; i++ {
			v.facts[i].handler = int32(n)
		}
	}
	return nil
}

// flowTo merges s into the state at the target i, and queues i if that has changed.
func (v *verifier) flowTo(i int, s *state) error {
	if v.work += len(s.nullable) + 1; v.work > maxWork {
		return errors.New("too complex")
	}
	entry := v.facts[i].entry
	changed := !entry.visited
	switch {
	case changed:
		v.work += 16 * len(s.nullable) // memory is scarcer than time
		entry.nullable, entry.bound, entry.visited = slices.Clone(s.nullable), s.bound, true
	case len(entry.nullable) != len(s.nullable):
		return fmt.Errorf("the stack depth at offset %d depends on the path", v.instrs[i].Offset)
	}
	for slot, nullable := range s.nullable {
		if nullable && !entry.nullable[slot] {
			entry.nullable[slot], changed = true, true
		}
	}
	if entry.bound&^s.bound != 0 {
		entry.bound, changed = entry.bound&s.bound, true
	}
	v.maxDepth = max(v.maxDepth, len(s.nullable))
	if changed && !entry.queued {
		entry.queued = true
		v.queue = append(v.queue, i)
	}
	return nil
}

// flowFrom follows the instructions from the target i up to the next one.
func (v *verifier) flowFrom(i int) error {
	entry := v.facts[i].entry
	entry.queued = false
	s := &state{nullable: slices.Clone(entry.nullable), bound: entry.bound}
	for {
		in, f := v.instrs[i], &v.facts[i]
		f.reached, f.depth, f.bound = true, int32(len(s.nullable)), s.bound
		f.topMayBeNull = f.depth > 0 && s.nullable[f.depth-1]
		for slot := 0; v.traced && slot < min(len(s.nullable), maxJumpDepth); slot++ {
			f.nullable |= uint64(bit(s.nullable[slot])) << slot
		}
		if err := v.flowToHandler(f, in.Op, in.Arg, s); err != nil {
			return err
		}
		if err := v.step(in, s); err != nil {
			return fmt.Errorf("%v at offset %d: %w", in.Op, in.Offset, err)
		}
		v.maxDepth = max(v.maxDepth, len(s.nullable))
		if err := v.flowToJump(f, in, s); err != nil || !in.Op.FallsThrough() {
			return err
		}
		if i++; i == len(v.instrs) {
			return errors.New("control runs off the end")
		}
		if v.facts[i].entry != nil {
			return v.flowTo(i, s)
		}
	}
}

func (v *verifier) flowToJump(f *fact, in bytecode.Instruction, s *state) error {
	if in.Target < 0 || in.Op == bytecode.EndAsyncFor {
		return nil
	}
	if in.Op == bytecode.ForIter { // an exhausted iterator leaves nothing in the slot of its item
		top := len(s.nullable) - 1
		s.nullable[top] = true
		defer func() { s.nullable[top] = false }()
	}
	return v.flowTo(int(f.target), s)
}

func (v *verifier) flowToHandler(f *fact, op bytecode.Op, arg int, s *state) error {
	if f.handler < 0 {
		return nil
	}
	if op == bytecode.StoreFastLoadFast { // its load may fail after its store
		s = &state{nullable: s.nullable[:max(len(s.nullable)-1, 0)], bound: s.bound &^ localBit(arg>>4)}
	}
	h := v.handlers[f.handler]
	if !v.traced && !canRaise(op) || h.Depth > len(s.nullable) {
		f.handler = -1
		return nil
	}
	var buffer [32]bool
	atHandler := state{nullable: append(append(buffer[:0], s.nullable[:h.Depth]...), false), bound: s.bound}
	if h.PushLasti {
		atHandler.nullable = append(atHandler.nullable, false)
	}
	return v.flowTo(h.Target, &atHandler)
}
