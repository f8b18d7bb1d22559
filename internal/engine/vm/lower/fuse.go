package lower

// Patterns of several bytecode instructions, which spare the VM a temporary object.

import "github.com/subpy/subpy/internal/compiler/bytecode"

// fuse translates the instruction in hand, and perhaps some after it, if they form a pattern.
func (l *lowerer) fuse(in bytecode.Instruction) bool {
	switch {
	case in.Op == bytecode.BuildTuple && l.isFollowedBy(1, bytecode.ReturnValue):
		l.at++
		l.consume(in.Arg, Instr{Op: ReturnTuple, B: l.window(in.Arg), C: int32(in.Arg)})
	case in.Op == bytecode.BuildTuple && l.isFollowedBy(1, bytecode.PopTop):
		l.at++
		l.replace(in.Arg, 0)
		l.lastResult = 0
	case in.Op == bytecode.BuildSlice && in.Arg == 3 && l.isFollowedBy(1, bytecode.BinaryOp) && l.instrs[l.at+1].Arg == bytecode.NbSubscr:
		l.at++
		l.produce(4, Instr{Op: GetSlice, N: 3, B: l.source(l.top(4)), C: l.window(3)})
	case in.Op == bytecode.BuildList && in.Arg == 0 && len(l.stack) > 0 && l.startsPlainComprehension(bytecode.ListAppend):
		l.produce(0, Instr{Op: BuildFor, B: l.source(l.top(1))})
	case in.Op == bytecode.BuildMap && in.Arg == 0 && len(l.stack) > 0 && l.startsPlainComprehension(bytecode.MapAdd):
		l.produce(0, Instr{Op: BuildFor, X: 1, B: l.source(l.top(1))})
	case in.Op == bytecode.BuildMap && in.Arg == 1 && l.isFollowedBy(1, bytecode.DictUpdate) && l.instrs[l.at+1].Arg == 1: // as in {**d, k: v}
		l.consume(2, Instr{Op: DictAdd, A: l.source(l.top(1)), B: l.source(l.top(3)), C: l.source(l.top(2))})
		l.at++
	case in.Op == bytecode.BuildTuple && l.isFollowedBy(1, bytecode.Call) && l.instrs[l.at+1].Arg == 2:
		l.realize(l.top(in.Arg+1), l.top(in.Arg)) // so that the Call comes next
		l.produce(in.Arg, Instr{Op: BuildTuple, X: 1, B: l.window(in.Arg), C: int32(in.Arg)})
	case l.passesOnKeywords(0):
		l.loadLocal(l.instrs[l.at+1].Arg)
		l.at += 2
	case in.Op == bytecode.CallIntrinsic1 && in.Arg == bytecode.IntrinsicListToTuple:
		// The call copies the items anyway.
		return l.isFollowedBy(1, bytecode.PushNull, bytecode.CallFunctionEx) || l.isFollowedBy(1, bytecode.BuildMap) && l.passesOnKeywords(1)
	default:
		return false
	}
	return true
}

// isFollowedBy reports whether ops come some distance after the instruction in hand, and can be fused with it.
func (l *lowerer) isFollowedBy(distance int, ops ...bytecode.Op) bool {
	for i, op := range ops {
		at := l.at + distance + i
		if l.traced || at >= len(l.instrs) || l.instrs[at].Op != op || l.facts[at].entry != nil {
			return false
		}
	}
	return true
}

// passesOnKeywords matches the copying of a local that is all the keyword arguments of a call, as in f(**kwargs).
func (l *lowerer) passesOnKeywords(distance int) bool {
	in := l.instrs[l.at+distance:]
	return in[0].Op == bytecode.BuildMap && in[0].Arg == 0 &&
		l.isFollowedBy(distance+1, bytecode.LoadFastBorrow, bytecode.DictMerge, bytecode.CallFunctionEx) && in[2].Arg == 1
}

// maxLookahead keeps the cost of matching linear.
const maxLookahead = 32

func (l *lowerer) ahead(distance int) []bytecode.Instruction {
	start := min(l.at+distance, len(l.instrs))
	return l.instrs[start:min(start+maxLookahead, len(l.instrs))]
}

// startsPlainComprehension reports whether the instruction in hand leads into a loop that does add at each step,
// over the iterator that is now on top. The verifier has shown that an iterator is not null.
func (l *lowerer) startsPlainComprehension(add bytecode.Op) bool {
	if ahead := l.ahead(1); len(ahead) > 2 && ahead[0].Op == bytecode.Swap && ahead[0].Arg == 2 && ahead[1].Op == bytecode.ForIter {
		for i, in := range ahead[2:] {
			if in.Op == bytecode.JumpBackward {
				return ahead[i+1].Op == add
			}
		}
	}
	return false
}

// startsLoop reports whether the GET_ITER in hand is that of a for statement or an inlined comprehension.
func (l *lowerer) startsLoop() bool {
	last := bytecode.GetIter
	for _, in := range l.ahead(1) {
		switch in.Op {
		case bytecode.LoadFastAndClear, bytecode.MakeCell, bytecode.Swap, bytecode.BuildList, bytecode.BuildSet, bytecode.BuildMap:
			last = in.Op
		default:
			return in.Op == bytecode.ForIter && precedesOwnLoop(last) && !l.traced
		}
	}
	return false
}

// ownsIterator reports whether the FOR_ITER in hand may be the one that startsLoop found.
// That of a generator expression is given its iterator, which Python code can replace.
func (l *lowerer) ownsIterator() bool { return l.at > 0 && precedesOwnLoop(l.instrs[l.at-1].Op) }

func precedesOwnLoop(op bytecode.Op) bool { return op == bytecode.GetIter || op == bytecode.Swap }
