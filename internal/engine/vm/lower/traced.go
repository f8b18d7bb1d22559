package lower

import (
	"errors"
	"slices"

	"github.com/subpy/subpy/internal/compiler/bytecode"
)

// Traced is the form of a code object that runs while it is watched. A Probe comes before each
// bytecode instruction, with every slot real. It is immutable.
//
// It fits the frames of the plain program, and its Sites begin with that program's.
type Traced struct {
	Program
	Steps []Step
	// First is the step of the first RESUME. Those before it set the frame up, and have no events.
	First int
	// Bridges says, for each instruction of the plain program, where a frame that is in the middle of
	// it carries on: at a copy, after which the slots are made real and the traced code takes over.
	// It is 0 for an instruction that cannot run other code.
	Bridges []int32
	lines   []int32 // for each code unit
}

// Step is one bytecode instruction.
type Step struct {
	bytecode.Instruction
	Probe      int // an index into Instrs, or -1 if nothing leads here
	JumpsTo    int // an index into Steps
	Depth      int // of the stack
	StartsLine bool
	handler    int32
	nullable   uint64 // as in fact
}

// LineAt returns the line of the instruction at an offset, or -1.
func (p *Traced) LineAt(offset int) int { return int(p.lines[offset/2]) }

// An exit is where the plain program is between two bytecode instructions.
type exit struct {
	last  Instr // the instruction before, as it was until a later store took over its result
	next  int   // the bytecode instruction
	stack []operand
}

// LowerTraced translates code for tracing.
func LowerTraced(code *bytecode.Code) (*Traced, error) {
	plain, err := newLowerer(code, false, new(scratch))
	if err != nil {
		return nil, err
	}
	plain.exits = map[int]exit{}
	plain.run()
	l, err := newLowerer(code, true, new(scratch))
	if err != nil {
		return nil, err
	}
	if l.program.Registers > plain.program.Registers || plain.work > maxWork {
		return nil, errors.New("the stack is too deep")
	}
	l.program.Sites, l.nameSites, l.attrSites = slices.Clone(plain.program.Sites), plain.nameSites, plain.attrSites
	l.run()
	p := &Traced{Bridges: l.bridge(plain), lines: lineTable(code)}
	l.link()
	p.Program = l.program
	p.listSteps(l)
	return p, nil
}

// noteExit records the earliest state after the last instruction emitted.
func (l *lowerer) noteExit() {
	last := len(l.program.Instrs) - 1
	if _, noted := l.exits[last]; noted || last < l.blockStart {
		return
	}
	if l.work += 16 * len(l.stack); l.work <= maxWork {
		l.exits[last] = exit{l.program.Instrs[last], l.at, slices.Clone(l.stack)}
	}
}

// bridge appends the code by which frames leave the plain program.
func (l *lowerer) bridge(plain *lowerer) []int32 {
	targets := map[int]int{}
	for _, j := range plain.jumps {
		targets[j.from] = j.to
	}
	bridges := make([]int32, len(plain.program.Instrs))
	for i, in := range plain.program.Instrs {
		exit, fallsThrough := plain.exits[i]
		target, jumps := targets[i]
		if !fallsThrough && !jumps {
			continue
		}
		if fallsThrough {
			in = exit.last
		}
		bridges[i] = int32(len(l.program.Instrs))
		if jumps {
			l.jumps = append(l.jumps, jump{len(l.program.Instrs), target})
		}
		l.program.Instrs = append(l.program.Instrs, in)
		l.program.Origins = append(l.program.Origins, plain.program.Origins[i])
		if fallsThrough {
			l.at, l.stack, l.realBelow = exit.next, exit.stack, 0
			l.realize(0, len(l.stack))
			l.jumps = append(l.jumps, jump{len(l.program.Instrs), exit.next})
			l.emit(Instr{Op: Jump})
		}
	}
	return bridges
}

func lineTable(code *bytecode.Code) []int32 {
	lines := slices.Repeat([]int32{-1}, len(code.Instructions)/2)
	for r := range code.Lines() {
		for unit := max(r.Start/2, 0); unit < min(r.End/2, len(lines)); unit++ {
			lines[unit] = int32(r.Line)
		}
	}
	return lines
}

// listSteps describes each instruction. A line can start where the number changes, and wherever control can jump to.
func (p *Traced) listSteps(l *lowerer) {
	p.Steps = make([]Step, len(l.instrs))
	p.First = max(slices.IndexFunc(l.instrs, func(in bytecode.Instruction) bool { return in.Op == bytecode.Resume }), 0)
	current, isTarget := -1, false
	for i, in := range l.instrs {
		f := &l.facts[i]
		step := Step{Instruction: in, Probe: -1, JumpsTo: int(f.target), Depth: int(f.depth), handler: f.handler, nullable: f.nullable}
		if f.reached {
			step.Probe = int(l.starts[i])
		}
		isTarget = isTarget || f.entry != nil
		switch in.Op {
		case bytecode.EndFor, bytecode.EndSend, bytecode.PopIter: // what follows stands in for them
		case bytecode.Resume, bytecode.EndAsyncFor:
			isTarget = false
		default:
			if line := p.LineAt(in.Offset); i >= p.First {
				step.StartsLine, current = line >= 0 && (line != current || isTarget), line
			}
			isTarget = false
		}
		p.Steps[i] = step
	}
}
