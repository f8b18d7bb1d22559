package flow

import bc "github.com/subpy/subpy/internal/compiler/bytecode"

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
	// written holds when each local was last changed, on a clock that counts instructions
	// and stood at blockStart when this block began.
	written    []int
	blockStart int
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
	t.blockStart += len(b.instrs)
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
		t.overwrite(i, arg)
	case bc.LoadFastAndClear:
		t.overwrite(i, arg)
		t.push(i, arg)
	case bc.StoreFast:
		t.store(i, arg)
	case bc.StoreFastLoadFast:
		t.store(i, arg>>4)
		t.push(i, arg&15)
	case bc.StoreFastStoreFast:
		t.store(i, arg>>4)
		t.store(i, arg&15)
	case bc.Copy:
		t.stack = append(t.stack, t.stack[top+1-int(arg)])
	case bc.Swap:
		t.stack[top], t.stack[top+1-int(arg)] = t.stack[top+1-int(arg)], t.stack[top]
	case bc.EndSend, bc.SetFunctionAttribute:
		result := t.stack[top]
		t.replace(2, 0)
		t.stack = append(t.stack, result)
	case bc.LoadSpecial, bc.PushExcInfo:
		t.stack = append(t.stack[:top], origin{-1, -1}, t.stack[top])
	case bc.LoadAttr, bc.LoadSuperAttr:
		self := t.stack[top]
		t.replace(op.Pops(int(arg)), 1)
		if arg&1 != 0 {
			t.stack = append(t.stack, self)
		}
	case bc.CheckExcMatch, bc.Send:
		t.replace(1, 1)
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
	for _, o := range t.stack[len(t.stack)-pops:] {
		if uint(o.local) < uint(len(t.written)) && t.written[o.local] > t.blockStart+int(o.instr) {
			t.own(o)
		}
	}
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

func (t *borrowTracker) overwrite(i, local int32) {
	for len(t.written) <= int(local) {
		t.written = append(t.written, 0)
	}
	t.written[local] = t.blockStart + int(i)
}

func (t *borrowTracker) store(i, local int32) {
	t.own(t.stack[len(t.stack)-1])
	t.replace(1, 0)
	t.overwrite(i, local)
}
