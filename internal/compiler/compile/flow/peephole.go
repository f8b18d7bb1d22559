package flow

import (
	bc "github.com/subpy/subpy/internal/compiler/bytecode"
)

// simplify rewrites short runs of instructions. What it removes becomes a Nop, to keep its line.
func (g *graph) simplify(b *block) {
	for i := 0; i < len(b.instrs); i++ {
		in := &b.instrs[i]
		switch in.op {
		case bc.BuildTuple:
			if !b.skipPacking(i) {
				g.foldTuple(b, i)
			}
		case bc.BuildList, bc.BuildSet:
			g.foldCollection(b, i)
		case bc.BinaryOp:
			g.foldBinary(b, i)
		case bc.UnaryNot, bc.CompareOp, bc.IsOp, bc.ContainsOp, bc.ToBool:
			if !b.mergeBoolean(i) && in.op == bc.UnaryNot {
				g.foldUnary(b, i)
			}
		case bc.UnaryInvert, bc.UnaryNegative:
			g.foldUnary(b, i)
		case bc.CallIntrinsic1:
			g.simplifyIntrinsic(b, i)
		case bc.StoreFast:
			if b.opAt(i+1) == bc.StoreFast && b.instrs[i+1].arg == in.arg && b.instrs[i+1].pos.Line == in.pos.Line {
				in.set(bc.PopTop, 0)
			}
		case bc.Swap:
			if in.arg == 1 {
				in.erase()
			}
		case bc.LoadGlobal:
			if b.opAt(i+1) == bc.PushNull && in.arg&1 == 0 {
				in.arg |= 1
				b.instrs[i+1].erase()
			}
		}
	}
	for b.threadJump() {
	}
	b.simplifySwaps()
}

func (g *graph) simplifyIntrinsic(b *block, i int) {
	switch in := &b.instrs[i]; {
	case in.arg == bc.IntrinsicUnaryPositive:
		g.foldUnary(b, i)
	case in.arg == bc.IntrinsicListToTuple && b.opAt(i+1) == bc.GetIter:
		in.erase()
	case in.arg == bc.IntrinsicListToTuple:
		g.foldLongTuple(b, i)
	}
}

// skipPacking avoids building a short tuple only to unpack it.
func (b *block) skipPacking(i int) bool {
	pack := &b.instrs[i]
	if b.opAt(i+1) != bc.UnpackSequence || b.instrs[i+1].arg != pack.arg || pack.arg < 1 || pack.arg > 3 {
		return false
	}
	pack.erase()
	b.instrs[i+1].op = bc.Swap
	return true
}

// mergeBoolean merges a test with the conversion or negation that follows it.
func (b *block) mergeBoolean(i int) bool {
	test, next := &b.instrs[i], b.opAt(i+1)
	switch {
	case next == bc.ToBool && test.op == bc.CompareOp:
		b.instrs[i+1].set(test.op, test.arg|bc.CmpToBool)
	case next == bc.ToBool:
		b.instrs[i+1].set(test.op, test.arg)
	case next == bc.UnaryNot && (test.op == bc.IsOp || test.op == bc.ContainsOp):
		b.instrs[i+1].set(test.op, test.arg^1)
	case next == bc.UnaryNot && test.op == bc.UnaryNot:
		b.instrs[i+1].erase()
	default:
		return false
	}
	test.erase()
	return true
}

// threadJump sends the jump that ends b past a jump that it lands on, and reports whether it did.
func (b *block) threadJump() bool {
	target := b.jumpTarget()
	if target == nil || len(target.instrs) == 0 {
		return false
	}
	jump, onward := b.last(), target.instrs[0]
	op := jump.op
	_, isBranch := oppositeBranch(op)
	keepsOperand := op == bc.JumpIfFalse || op == bc.JumpIfTrue
	switch {
	case onward.op == bc.Jump && op.AlwaysJumps():
		op = bc.Jump
	case onward.op == bc.JumpNoInterrupt && op.AlwaysJumps():
	case onward.op == bc.Jump && (isBranch || keepsOperand):
	case keepsOperand && onward.op == op:
	case keepsOperand && (onward.op == bc.JumpIfFalse || onward.op == bc.JumpIfTrue):
		jump.target = target.next // the opposite test of the same value must fail
		return true
	default:
		return false
	}
	if onward.target == target {
		return false
	}
	jump.erase()
	b.add(instr{op: op, pos: onward.pos, target: onward.target})
	return true
}

// removeUnusedPushes drops each constant or copy that is popped at once.
func (g *graph) removeUnusedPushes() {
	for changed := true; changed; {
		changed = false
		var previous *instr
		for b := g.entry; b != nil; b = b.next {
			b.removeNops()
			if b.labelled {
				previous = nil
			}
			for i := range b.instrs {
				in := &b.instrs[i]
				if in.op == bc.PopTop && previous != nil && (previous.loadsConst() || previous.copiesTop()) {
					previous.erase()
					in.erase()
					changed = true
				}
				previous = in
			}
		}
	}
}

func (in *instr) copiesTop() bool { return in.op == bc.Copy && in.arg == 1 }

// simplifySwaps shortens each run of swaps, then does what swaps it can by reordering stores.
func (b *block) simplifySwaps() {
	for i := 0; i < len(b.instrs); i++ {
		if b.instrs[i].op != bc.Swap {
			continue
		}
		end, swaps := i, 0
		for ; b.opAt(end) == bc.Swap || b.opAt(end) == bc.Nop; end++ {
			if b.opAt(end) == bc.Swap {
				swaps++
			}
		}
		if swaps > 1 {
			shortenSwaps(b.instrs[i:end])
			i = end - 1
		}
		for j := i; j >= 0 && b.absorbSwap(j); j-- {
		}
	}
}

// shortenSwaps replaces a run of swaps and Nops by the fewest swaps that permute the stack alike.
func shortenSwaps(run []instr) {
	var source []int32 // for each slot from the top, where its value came from
	for i := range run {
		if n := run[i].arg; run[i].op == bc.Swap {
			for slot := int32(len(source)); slot < n; slot++ {
				source = append(source, slot)
			}
			source[0], source[n-1] = source[n-1], source[0]
		}
		run[i].erase()
	}
	// Each cycle of the permutation is carried round through the top slot. The swaps come out last first.
	const settled = -1
	for first := range source {
		if source[first] == settled || source[first] == int32(first) {
			continue
		}
		for slot := int32(first); slot != settled; {
			if slot != 0 {
				run[len(run)-1].set(bc.Swap, slot+1)
				run = run[:len(run)-1]
			}
			next := source[slot]
			source[slot], slot = settled, next
		}
	}
}

// onlyPops reports whether in consumes one value without running code, so that it can be reordered.
func (in *instr) onlyPops() bool {
	return in.op == bc.StoreFast || in.op == bc.StoreFastMaybeNull || in.op == bc.PopTop
}

func (in *instr) storesSameLocal(other *instr) bool {
	return in.op != bc.PopTop && other.op != bc.PopTop && in.arg == other.arg
}

// absorbSwap replaces a swap at i by exchanging the two instructions that consume the values.
// It reports whether a swap before i could now be absorbed as well.
func (b *block) absorbSwap(i int) bool {
	swap := &b.instrs[i]
	if swap.op != bc.Swap {
		return swap.op == bc.Nop || swap.onlyPops()
	}
	consumers := make([]*instr, 0, 8)
	for j := i + 1; len(consumers) < int(swap.arg); j++ {
		if j == len(b.instrs) {
			return false
		}
		in := &b.instrs[j]
		if len(consumers) > 0 && consumers[0].pos.Line >= 0 && in.pos.Line != consumers[0].pos.Line {
			return false
		}
		if in.onlyPops() {
			consumers = append(consumers, in)
		} else if in.op != bc.Nop {
			return false
		}
	}
	first, last := consumers[0], consumers[len(consumers)-1]
	for _, in := range consumers {
		if in != first && in.storesSameLocal(first) || in != last && in.storesSameLocal(last) {
			return false
		}
	}
	swap.erase()
	*first, *last = *last, *first
	return true
}
