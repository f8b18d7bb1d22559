package flow

import (
	"slices"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

func (b *block) hasNoLine() bool {
	for i := range b.instrs {
		if b.instrs[i].pos.Line >= 0 {
			return false
		}
	}
	return true
}

// lacksNeededLine reports whether b has no line although a tracer or a traceback may ask for one:
// it leaves the scope, or checks the eval breaker.
func (b *block) lacksNeededLine() bool {
	return b.hasNoLine() && (b.lastOp().ExitsScope() || slices.ContainsFunc(b.instrs, func(in instr) bool {
		return in.op == bc.Jump || in.op == bc.Resume || in.op == bc.Call || in.op == bc.CallFunctionEx
	}))
}

// inferPositions gives instructions without a position that of the instruction that ran before them.
func (g *graph) inferPositions() {
	g.unshareLinelessBlocks()
	for b := g.entry; b != nil; b = b.next {
		if len(b.instrs) == 0 {
			continue
		}
		previous := NoPos()
		for i := range b.instrs {
			if in := &b.instrs[i]; in.pos.Line == noLine {
				in.pos = previous
			} else {
				previous = in.pos
			}
		}
		if b.fallsThrough() {
			b.next.inherit(previous)
		}
		if target := b.jumpTarget(); target != nil {
			for len(target.instrs) == 0 && target.predecessors == 1 {
				target = target.next
			}
			target.inherit(previous)
		}
	}
}

func (b *block) inherit(pos syntax.Pos) {
	if b.predecessors == 1 && len(b.instrs) > 0 && b.instrs[0].pos.Line == noLine {
		b.instrs[0].pos = pos
	}
}

// unshareLinelessBlocks gives each jump to a block that lacks a needed line a copy of its own.
func (g *graph) unshareLinelessBlocks() {
	for b := g.entry; b != nil; b = b.next {
		target := b.jumpTarget().skipEmpty()
		if target == nil || target.predecessors <= 1 || !target.lacksNeededLine() {
			continue
		}
		own := &block{instrs: slices.Clone(target.instrs), predecessors: 1, labelled: true}
		own.instrs[0].pos = b.last().pos
		b.last().target = own
		target.predecessors--
		target.insertAfter(own)
	}
	for b := g.entry; b != nil; b = b.next {
		if len(b.instrs) > 0 && b.fallsThrough() && b.next.lacksNeededLine() {
			b.next.instrs[0].pos = b.last().pos
		}
	}
}

// removeNops reports whether it removed any.
func (g *graph) removeNops() (changed bool) {
	for b := g.entry; b != nil; b = b.next {
		changed = b.removeNops() || changed
	}
	return changed
}

// removeNops keeps only the Nops that are the sole trace of their line.
func (b *block) removeNops() (changed bool) {
	kept, previousLine := 0, int32(noLine)
	for i := range b.instrs {
		in := &b.instrs[i]
		if line := in.pos.Line; in.op == bc.Nop && (line < 0 || line == previousLine || b.passLineOn(i)) {
			continue
		}
		if kept != i {
			b.instrs[kept] = *in
		}
		kept++
		previousLine = in.pos.Line
	}
	changed = kept < len(b.instrs)
	b.instrs = b.instrs[:kept]
	return changed
}

// passLineOn reports whether the instruction after the one at i has its line, or has now been given it.
func (b *block) passLineOn(i int) bool {
	pos := b.instrs[i].pos
	if i+1 < len(b.instrs) {
		next := &b.instrs[i+1]
		if next.pos.Line < 0 {
			next.pos = pos
		}
		return next.pos.Line == pos.Line
	}
	if next := b.next.skipEmpty(); next != nil {
		for i := range next.instrs {
			if in := &next.instrs[i]; in.op != bc.Nop || in.pos.Line >= 0 {
				return in.pos.Line == pos.Line
			}
		}
	}
	return false
}
