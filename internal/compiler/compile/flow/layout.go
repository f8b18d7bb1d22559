package flow

import (
	"slices"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
)

// maxInlinedExit is the length up to which a block that leaves the scope is copied instead of jumped to.
const maxInlinedExit = 4

// inlineJumpTargets replaces a jump by a copy of its target if that is a short exit, or if it has
// no line, so that each copy can take the line of the code before it.
func (g *graph) inlineJumpTargets() {
	for changed := true; changed; {
		changed = false
		for b := g.entry; b != nil; b = b.next {
			jump := b.lastOp()
			if !jump.AlwaysJumps() {
				continue
			}
			target := b.last().target
			lineless := !target.lastOp().FallsThrough() && target.hasNoLine()
			if !lineless && (!target.lastOp().ExitsScope() || len(target.instrs) > maxInlinedExit) {
				continue
			}
			b.last().erase()
			b.instrs = append(b.instrs, target.instrs...)
			if lineless && jump == bc.Jump && b.lastOp() == bc.JumpNoInterrupt {
				b.last().op = bc.Jump // keep the check of the eval breaker
			}
			changed = true
		}
	}
}

// removeJumpsToNext erases jumps that go where control would go anyway, and reports whether there were any.
func (g *graph) removeJumpsToNext() (changed bool) {
	for b := g.entry; b != nil; b = b.next {
		if b.lastOp().AlwaysJumps() && b.last().target.skipEmpty() == b.next.skipEmpty() {
			b.last().erase()
			changed = true
		}
	}
	return changed
}

func (g *graph) removeNopsAndJumps() {
	for changed := true; changed; {
		changed = g.removeNops()
		changed = g.removeJumpsToNext() || changed
	}
}

// markCold finds the blocks that run only after an exception, and reports whether there are any.
func (g *graph) markCold() (found bool) {
	successors := func(b *block) {
		if b.fallsThrough() {
			g.reach(b.next)
		}
		if target := b.jumpTarget(); target != nil {
			g.reach(target)
		}
	}
	g.walk(successors)
	for b := g.entry; b != nil; b = b.next {
		if b.isHandler {
			found = g.reach(b) || found
		}
	}
	g.drain(func(b *block) {
		b.cold = true
		successors(b)
	})
	return found
}

// sinkColdBlocks moves exception handling to the end, out of the way of the usual path.
func (g *graph) sinkColdBlocks() {
	if !g.markCold() {
		return
	}
	for b := g.entry; b != nil; b = b.next {
		if b.cold && b.fallsThrough() && !b.next.cold {
			b.next.labelled = true
			jump := instr{op: bc.JumpNoInterrupt, pos: NoPos(), target: b.next}
			b.insertAfter(&block{instrs: []instr{jump}, cold: true, predecessors: 1})
		}
	}
	var cold *block
	warmEnd, coldEnd := &g.entry, &cold
	for b := g.entry; b != nil; b = b.next {
		if b.cold {
			*coldEnd, coldEnd = b, &b.next
		} else {
			*warmEnd, warmEnd = b, &b.next
		}
	}
	*coldEnd, *warmEnd = nil, cold
	g.removeNopsAndJumps()
}

// expandKeepingJumps rewrites the jumps of "and" and "or", which leave their operand on the stack.
func (g *graph) expandKeepingJumps() {
	for b := g.entry; b != nil; b = b.next {
		switch b.lastOp() {
		case bc.JumpIfFalse:
			b.last().op = bc.PopJumpIfFalse
		case bc.JumpIfTrue:
			b.last().op = bc.PopJumpIfTrue
		default:
			continue
		}
		jump := b.last()
		b.instrs = slices.Insert(b.instrs, len(b.instrs)-1,
			instr{op: bc.Copy, arg: 1, pos: jump.pos, handler: jump.handler},
			instr{op: bc.ToBool, pos: jump.pos, handler: jump.handler})
	}
}

// replacePseudoOps leaves only the pseudo-instructions for jumps, whose direction is not yet known.
func (g *graph) replacePseudoOps() {
	for b := g.entry; b != nil; b = b.next {
		for i := range b.instrs {
			switch in := &b.instrs[i]; in.op {
			case bc.SetupFinally, bc.SetupCleanup, bc.SetupWith:
				in.erase()
			case bc.LoadClosure:
				in.op = bc.LoadFast
			case bc.StoreFastMaybeNull:
				in.op = bc.StoreFast
			}
		}
	}
	g.removeNopsAndJumps()
}

// oppositeBranch returns the conditional jump that is taken when op is not.
func oppositeBranch(op bc.Op) (opposite bc.Op, isBranch bool) {
	switch op {
	case bc.PopJumpIfFalse:
		return bc.PopJumpIfTrue, true
	case bc.PopJumpIfTrue:
		return bc.PopJumpIfFalse, true
	case bc.PopJumpIfNone:
		return bc.PopJumpIfNotNone, true
	case bc.PopJumpIfNotNone:
		return bc.PopJumpIfNone, true
	}
	return op, false
}

// directJumps gives each jump its direction. A branch can only go forwards, so one that goes
// back becomes the opposite branch over a jump.
func (g *graph) directJumps() {
	for b := g.entry; b != nil; b = b.next {
		b.visited = false
	}
	for b := g.entry; b != nil; b = b.next {
		b.visited = true
		if b.jumpTarget() == nil {
			continue
		}
		jump := b.last()
		backward := jump.target.visited
		notTaken := instr{op: bc.NotTaken, pos: jump.pos}
		switch opposite, isBranch := oppositeBranch(jump.op); {
		case isBranch && backward:
			back := instr{op: bc.Jump, pos: jump.pos, target: jump.target}
			jump.op, jump.target = opposite, b.next
			b.insertAfter(&block{instrs: []instr{notTaken, back}, depth: back.target.depth})
		case isBranch:
			b.add(notTaken)
		case jump.op.AlwaysJumps() && !backward:
			jump.op = bc.JumpForward
		case jump.op == bc.Jump:
			jump.op = bc.JumpBackward
		case jump.op == bc.JumpNoInterrupt:
			jump.op = bc.JumpBackwardNoInterrupt
		}
	}
}
