package lower

import (
	"slices"

	"github.com/subpy/subpy/internal/compiler/bytecode"
)

type lowerer struct {
	*verifier
	program Program

	at    int    // the index of the bytecode instruction in hand
	bound uint64 // as in fact
	stack []operand
	// realBelow is a slot below which all are real, so that a deep stack is not scanned again and again.
	realBelow int

	blockStart int     // the first instruction since the last jump target
	lastResult int     // the length of the program just after the last result that nothing has used yet
	starts     []int32 // where each bytecode instruction's translation starts
	jumps      []jump
	nameSites  []int32       // for each name, 0 or 1 more than the one cache that it has as a global
	attrSites  map[int]int32 // by bytecode instruction; only kept for a traced program
	exits      map[int]exit  // by instruction; only kept for a traced program

	temporaries  []int // the slots of methods whose objects are to be dropped after the call
	fallsThrough bool  // from the last instruction translated
}

type jump struct{ from, to int } // an index into the program, and one into the bytecode

// Lower verifies code and translates it. Of the constants, it looks only at the integers.
func Lower(code *bytecode.Code) (*Program, error) {
	return LowerPolling(code, func() error { return nil })
}

// instrsPerPoll is the number of instructions that LowerPolling translates between polls.
const instrsPerPoll = 4096

// LowerPolling is Lower, but gives up with the error of poll, which it calls only for long code.
func LowerPolling(code *bytecode.Code, poll func() error) (*Program, error) {
	room := scratches.Get().(*scratch)
	defer room.release()
	l, err := newLowerer(code, false, room)
	if err != nil {
		return nil, err
	}
	for l.runUntil(instrsPerPoll); l.at < len(l.instrs); l.runUntil(l.at + instrsPerPoll) {
		if err := poll(); err != nil {
			return nil, err
		}
	}
	l.link()
	return new(l.program), nil
}

// maxDeclaredDepth bounds the trust in co_stacksize, which allows for the handlers that only a trace function's errors reach.
const maxDeclaredDepth = 256

func newLowerer(code *bytecode.Code, traced bool, room *scratch) (*lowerer, error) {
	if err := CheckHeader(code); err != nil {
		return nil, err
	}
	v, err := verify(code, traced, room)
	if err != nil {
		return nil, err
	}
	l := &lowerer{verifier: v, starts: zeroed(&room.starts, len(v.instrs)), nameSites: zeroed(&room.nameSites, len(code.Names))}
	l.program = Program{
		Instrs:    zeroed(&room.instrs, len(v.instrs))[:0],
		Origins:   zeroed(&room.origins, len(v.instrs))[:0],
		Locals:    len(code.LocalNames),
		Registers: len(code.LocalNames) + max(v.maxDepth, min(code.StackSize, maxDeclaredDepth)) + 1, // so that the address of an empty window is valid
	}
	return l, nil
}

func (l *lowerer) run() {
	if l.exits != nil {
		l.attrSites = map[int]int32{}
	}
	l.runUntil(len(l.instrs))
}

// runUntil translates the instructions from the present one up to end.
func (l *lowerer) runUntil(end int) {
	for ; l.at < min(end, len(l.instrs)); l.at++ {
		if !l.facts[l.at].reached {
			continue
		}
		if l.fallsThrough && l.exits != nil {
			l.noteExit()
		}
		l.begin(l.fallsThrough)
		l.translate(l.instrs[l.at])
		if l.fallsThrough = l.instrs[l.at].Op.FallsThrough(); l.fallsThrough && l.traced {
			l.realize(0, len(l.stack))
		}
	}
}

// begin brings the stack into the state that the instruction in hand and its handler expect.
func (l *lowerer) begin(fallsThrough bool) {
	f := &l.facts[l.at]
	if f.entry != nil {
		if fallsThrough {
			l.realize(0, len(l.stack))
		}
		l.stack = append(l.stack[:0], make([]operand, f.depth)...)
		l.realBelow, l.blockStart = len(l.stack), len(l.program.Instrs)
	}
	l.starts[l.at], l.bound = int32(len(l.program.Instrs)), f.bound
	if l.traced {
		l.bound = 0 // a debugger may jump here from anywhere
		l.emit(Instr{Op: Probe, B: int32(l.at)})
	}
	if f.handler >= 0 {
		l.realize(0, l.handlers[f.handler].Depth)
	}
}

func (l *lowerer) emit(in Instr) {
	l.program.Instrs = append(l.program.Instrs, in)
	l.program.Origins = append(l.program.Origins, Origin{
		Offset: int32(l.instrs[l.at].Offset), Handler: l.facts[l.at].handler,
		Depth: int32(len(l.stack)), Stale: l.staleSlots(),
	})
}

// produce emits an instruction that replaces the top pops slots with its result.
func (l *lowerer) produce(pops int, in Instr) {
	in.A = l.slot(l.top(pops))
	l.emit(in)
	l.replace(pops, 1)
	l.lastResult = len(l.program.Instrs)
}

// consume emits an instruction that uses up the top pops slots.
func (l *lowerer) consume(pops int, in Instr) {
	l.emit(in)
	l.replace(pops, 0)
}

// branch emits a jump, which uses up the top pops slots, to the target of the bytecode instruction from.
func (l *lowerer) branch(pops int, in Instr, from int) {
	l.realize(0, l.top(pops))
	l.jumps = append(l.jumps, jump{len(l.program.Instrs), int(l.facts[from].target)})
	l.consume(pops, in)
}

// following returns the next bytecode instruction, if it can be fused with the one in hand.
func (l *lowerer) following() bytecode.Op {
	if next := l.at + 1; !l.traced && next < len(l.instrs) && l.facts[next].entry == nil {
		return l.instrs[next].Op
	}
	return bytecode.Nop
}

func (l *lowerer) newSite(name int) int32 {
	l.program.Sites = append(l.program.Sites, int32(name))
	return int32(len(l.program.Sites) - 1)
}

// attrSite returns the cache of the instruction in hand, which is the same in both programs.
func (l *lowerer) attrSite(name int) int32 {
	site, ok := l.attrSites[l.at]
	if !ok {
		site = l.newSite(name)
	}
	if l.attrSites != nil {
		l.attrSites[l.at] = site
	}
	return site
}

func (l *lowerer) nameSite(name int) int32 {
	if l.nameSites[name] == 0 {
		l.nameSites[name] = 1 + l.newSite(name)
	}
	return l.nameSites[name] - 1
}

// link resolves jumps and handlers.
func (l *lowerer) link() {
	p := &l.program
	for _, j := range l.jumps {
		in, target := &p.Instrs[j.from], int(l.starts[j.to])
		in.C = int32((target - j.from) * InstrSize)
		if in.Op == Loop && p.Instrs[target].Op == ForIter {
			in.Op = LoopForIter
		}
		if in.Op == LoopQuietly && j.from == target+2 {
			send, yield := p.Instrs[target], &p.Instrs[target+1]
			if send.Op == Send && yield.Op == Yield && yield.X&YieldDelegates != 0 && yield.A == send.A && yield.B == send.A {
				yield.X |= YieldRelays
			}
		}
	}
	for _, h := range l.handlers {
		p.Handlers = append(p.Handlers, Handler{Target: int(l.starts[h.Target]), Register: l.slot(h.Depth), PushLasti: h.PushLasti})
	}
	// The VM steps on from the place before the first instruction, which must be inside the allocation.
	p.Instrs, p.Origins = append(make([]Instr, 1, 1+len(p.Instrs)), p.Instrs...)[1:], slices.Clone(p.Origins)
}
