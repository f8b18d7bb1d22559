package flow

import (
	"slices"

	bc "github.com/subpy/subpy/internal/bytecode"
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

// borrowLocals marks the loads whose value is consumed within the block, while the local still holds it.
// Like CPython, it reaches neither handlers nor what lies beyond an empty block.
func (g *graph) borrowLocals() {
	g.walk(func(b *block) {
		g.borrows.scan(b)
		for i := range b.instrs {
			if in := &b.instrs[i]; in.op.HasJump() {
				g.reach(in.target)
			}
		}
		if len(b.instrs) > 0 && b.fallsThrough() {
			g.reach(b.next)
		}
	})
}

// A borrowTracker runs a block on a stack that records where each value came from.
type borrowTracker struct {
	stack []origin
	owned []bool // for each instruction, whether its value needs a reference of its own
}

// An origin is the instruction that loaded a value and the local that it read. Either may be -1.
type origin struct{ instr, local int32 }

func (t *borrowTracker) scan(b *block) {
	t.owned = zeroed(t.owned, len(b.instrs))
	t.stack = t.stack[:0]
	for range b.depth {
		t.push(-1, -1)
	}
	for i := range b.instrs {
		t.step(int32(i), b.instrs[i].op, b.instrs[i].arg)
	}
	for _, left := range t.stack {
		t.own(left)
	}
	for i := range b.instrs {
		switch in := &b.instrs[i]; {
		case t.owned[i]:
		case in.op == bc.LoadFast:
			in.op = bc.LoadFastBorrow
		case in.op == bc.LoadFastLoadFast:
			in.op = bc.LoadFastBorrowLoadFastBorrow
		}
	}
}

func (t *borrowTracker) step(i int32, op bc.Op, arg int32) {
	top := len(t.stack) - 1
	switch op {
	case bc.LoadFast:
		t.push(i, arg)
	case bc.LoadFastLoadFast:
		t.push(i, arg>>4)
		t.push(i, arg&15)
	case bc.DeleteFast:
		t.overwrite(arg)
	case bc.LoadFastAndClear:
		t.overwrite(arg)
		t.push(i, arg)
	case bc.StoreFast:
		t.store(arg)
	case bc.StoreFastLoadFast:
		t.store(arg >> 4)
		t.push(i, arg&15)
	case bc.StoreFastStoreFast:
		t.store(arg >> 4)
		t.store(arg & 15)
	case bc.Copy:
		t.stack = append(t.stack, t.stack[top+1-int(arg)])
	case bc.Swap:
		t.stack[top], t.stack[top+1-int(arg)] = t.stack[top+1-int(arg)], t.stack[top]
	case bc.EndSend, bc.SetFunctionAttribute:
		t.stack = append(t.stack[:top-1], t.stack[top])
	case bc.LoadSpecial, bc.PushExcInfo:
		t.stack = append(t.stack[:top], origin{-1, -1}, t.stack[top])
	case bc.LoadAttr, bc.LoadSuperAttr:
		self := t.stack[top]
		t.replace(op.Pops(int(arg)), 1)
		if arg&1 != 0 {
			t.stack = append(t.stack, self)
		}
	case bc.CheckExcMatch, bc.Send:
		t.stack[top] = origin{-1, -1}
	case bc.ForIter:
		t.push(-1, -1)
	case bc.FormatSimple, bc.GetAnext, bc.GetLen, bc.GetYieldFromIter, bc.ImportFrom,
		bc.MatchKeys, bc.MatchMapping, bc.MatchSequence, bc.WithExceptStart:
		// The operands may stay on the stack. CPython credits a result to the first instruction of
		// the block, which may then own its value for no reason.
		if op.StackEffect(int(arg), false) > 0 {
			t.push(0, -1)
		}
	case bc.DictMerge, bc.DictUpdate, bc.ListAppend, bc.ListExtend, bc.MapAdd, bc.Reraise, bc.SetAdd, bc.SetUpdate:
		t.replace(-op.StackEffect(int(arg), false), 0)
	default:
		t.replace(op.Pops(int(arg)), op.Pushes(int(arg)))
	}
}

func (t *borrowTracker) push(instr, local int32) { t.stack = append(t.stack, origin{instr, local}) }

// replace pops values and pushes results that come from no local.
func (t *borrowTracker) replace(pops, pushes int) {
	t.stack = t.stack[:len(t.stack)-pops]
	for range pushes {
		t.push(-1, -1)
	}
}

func (t *borrowTracker) own(o origin) {
	if o.instr >= 0 {
		t.owned[o.instr] = true
	}
}

func (t *borrowTracker) overwrite(local int32) {
	for _, o := range t.stack {
		if o.local == local {
			t.own(o)
		}
	}
}

func (t *borrowTracker) store(local int32) {
	t.own(t.stack[len(t.stack)-1])
	t.replace(1, 0)
	t.overwrite(local)
}
