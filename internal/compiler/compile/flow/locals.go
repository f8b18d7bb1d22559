package flow

import (
	"slices"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
)

// trackedLocals is the number of locals that are followed from block to block.
const trackedLocals = 64

// bindsLocal reports whether in uses a local, and whether that is certainly bound afterwards.
func (in *instr) bindsLocal() (uses, bound bool) {
	switch in.op {
	case bc.DeleteFast, bc.LoadFastAndClear, bc.StoreFastMaybeNull:
		return true, false
	case bc.StoreFast, bc.LoadFast, bc.LoadFastCheck:
		return true, true
	}
	return false, false
}

// checkUnboundLocals makes each load of a local that may be unbound a LoadFastCheck.
func (g *graph) checkUnboundLocals(locals, params int) {
	if locals == 0 {
		return
	}
	if locals > trackedLocals {
		g.checkUntrackedLocals(locals)
	}
	for i := params; i < min(locals, trackedLocals); i++ {
		g.entry.maybeUnbound |= 1 << i
	}
	for b := g.entry; b != nil; b = b.next {
		b.visited = false
		g.reach(b)
	}
	slices.Reverse(g.pending)
	g.drain(g.followUnbound)
}

func (g *graph) followUnbound(b *block) {
	b.visited = false // it is scanned again whenever it learns something new
	unbound := b.maybeUnbound
	flowTo := func(next *block) {
		if next != nil && unbound&^next.maybeUnbound != 0 {
			next.maybeUnbound |= unbound
			g.reach(next)
		}
	}
	for i := range b.instrs {
		in := &b.instrs[i]
		flowTo(in.handler)
		uses, bound := in.bindsLocal()
		if !uses || in.arg >= trackedLocals {
			continue
		}
		bit := uint64(1) << in.arg
		if in.op == bc.LoadFast && unbound&bit != 0 {
			in.op = bc.LoadFastCheck
		}
		if unbound |= bit; bound {
			unbound &^= bit
		}
	}
	if b.fallsThrough() {
		flowTo(b.next)
	}
	flowTo(b.jumpTarget())
}

// checkUntrackedLocals trusts the remaining locals only in a block that has already bound them.
func (g *graph) checkUntrackedLocals(locals int) {
	boundIn := make([]*block, locals)
	for b := g.entry; b != nil; b = b.next {
		for i := range b.instrs {
			in := &b.instrs[i]
			uses, bound := in.bindsLocal()
			if !uses || in.arg < trackedLocals {
				continue
			}
			if in.op == bc.LoadFast && boundIn[in.arg] != b {
				in.op = bc.LoadFastCheck
			}
			if boundIn[in.arg] = nil; bound {
				boundIn[in.arg] = b
			}
		}
	}
}

// pairLocalAccesses merges neighbouring loads and stores of the first sixteen locals.
func (g *graph) pairLocalAccesses() {
	for b := g.entry; b != nil; b = b.next {
		for i := 1; i < len(b.instrs); i++ {
			first, second := &b.instrs[i-1], &b.instrs[i]
			var pair bc.Op
			switch {
			case first.op == bc.LoadFast && second.op == bc.LoadFast:
				pair = bc.LoadFastLoadFast
			case first.op == bc.StoreFast && second.op == bc.LoadFast:
				pair = bc.StoreFastLoadFast
			case first.op == bc.StoreFast && second.op == bc.StoreFast:
				pair = bc.StoreFastStoreFast
			default:
				continue
			}
			oneLine := first.pos.Line == second.pos.Line || first.pos.Line < 0 || second.pos.Line < 0
			if oneLine && first.arg < 16 && second.arg < 16 {
				first.set(pair, first.arg<<4|second.arg)
				second.erase()
			}
		}
	}
	g.removeNops()
}
