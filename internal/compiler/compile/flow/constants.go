package flow

import (
	"slices"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/fold"
)

// minFoldedCollection is the size from which a list or set of constants is filled from one constant.
const minFoldedCollection = 3

func (in *instr) loadsConst() bool { return in.op == bc.LoadConst || in.op == bc.LoadSmallInt }

func (g *graph) valueOf(in *instr) bc.Const {
	if in.op == bc.LoadSmallInt {
		return bc.Int(in.arg)
	}
	return g.consts.values[in.arg]
}

// loadSmallInt makes in load c if c fits in its argument.
func (in *instr) loadSmallInt(c bc.Const) bool {
	n, ok := c.(bc.Int)
	if ok = ok && 0 <= n && n <= 255; ok {
		in.set(bc.LoadSmallInt, int32(n))
	}
	return ok
}

func (g *graph) load(in *instr, c bc.Const) {
	if !in.loadSmallInt(c) {
		in.set(bc.LoadConst, int32(g.consts.add(c)))
	}
}

// resolveConstantTests decides the tests whose operand is a constant.
func (g *graph) resolveConstantTests(b *block) {
	var top bc.Const // the top of the stack, if known
	for i := range b.instrs {
		in := &b.instrs[i]
		switch {
		case in.loadsConst():
			top = g.valueOf(in)
			in.loadSmallInt(top)
		case top == nil || !in.copiesTop():
			top = nil
			continue
		}
		switch op := b.opAt(i + 1); op {
		case bc.PopJumpIfFalse, bc.PopJumpIfTrue:
			in.erase()
			b.instrs[i+1].decide(fold.Truth(top) == (op == bc.PopJumpIfTrue))
		case bc.JumpIfFalse, bc.JumpIfTrue:
			b.instrs[i+1].decide(fold.Truth(top) == (op == bc.JumpIfTrue))
		case bc.ToBool:
			in.erase()
			g.load(&b.instrs[i+1], bc.Bool(fold.Truth(top)))
		case bc.IsOp:
			if _, isNone := top.(bc.None); isNone {
				b.branchOnNone(i)
			}
		}
	}
}

func (in *instr) decide(taken bool) {
	if taken {
		in.op = bc.JumpNoInterrupt
	} else {
		in.erase()
	}
}

// branchOnNone merges the None loaded at i, the IsOp after it and a branch on the result.
func (b *block) branchOnNone(i int) {
	at := i + 2
	if b.opAt(at) == bc.ToBool {
		b.instrs[at].erase()
		at++
	}
	op := b.opAt(at)
	if op != bc.PopJumpIfFalse && op != bc.PopJumpIfTrue {
		return
	}
	b.instrs[at].op = bc.PopJumpIfNotNone
	if isNot := b.instrs[i+1].arg != 0; isNot == (op == bc.PopJumpIfFalse) {
		b.instrs[at].op = bc.PopJumpIfNone
	}
	b.instrs[i].erase()
	b.instrs[i+1].erase()
}

// previous returns the index of the last instruction before i that is not a Nop, or -1.
func (b *block) previous(i int) int {
	for i--; i >= 0 && b.instrs[i].op == bc.Nop; i-- {
	}
	return i
}

// operands returns the index of the first of the n instructions before i, if all load constants.
func (b *block) operands(i, n int) (start int, ok bool) {
	for ; n > 0; n-- {
		if i = b.previous(i); i < 0 || !b.instrs[i].loadsConst() {
			return 0, false
		}
	}
	return i, true
}

// takeConsts erases run, lines included, and returns the n constants that it loaded.
func (g *graph) takeConsts(run []instr, n int) []bc.Const {
	values := make([]bc.Const, 0, n)
	for i := range run {
		in := &run[i]
		if in.loadsConst() {
			values = append(values, g.valueOf(in))
		}
		in.eraseWithLine()
	}
	return values
}

func (in *instr) eraseWithLine() {
	if in.op != bc.Nop {
		in.erase()
		in.pos = NoPos()
	}
}

func (g *graph) foldUnary(b *block, i int) {
	at, ok := b.operands(i, 1)
	if !ok {
		return
	}
	if result := fold.Unary(b.instrs[i].op, g.valueOf(&b.instrs[at])); result != nil {
		b.instrs[at].eraseWithLine()
		g.load(&b.instrs[i], result)
	}
}

func (g *graph) foldBinary(b *block, i int) {
	at, ok := b.operands(i, 2)
	if !ok {
		return
	}
	left, right := &b.instrs[at], &b.instrs[b.previous(i)]
	if result := g.folder.Binary(int(b.instrs[i].arg), g.valueOf(left), g.valueOf(right)); result != nil {
		left.eraseWithLine()
		right.eraseWithLine()
		g.load(&b.instrs[i], result)
	}
}

func (g *graph) foldTuple(b *block, i int) {
	n := int(b.instrs[i].arg)
	if start, ok := b.operands(i, n); ok && n <= StackGuideline {
		g.load(&b.instrs[i], bc.Tuple(g.takeConsts(b.instrs[start:i], n)))
	}
}

// foldLongTuple folds a tuple that was built by appending to a list.
func (g *graph) foldLongTuple(b *block, i int) {
	for at, n := b.previous(i), 0; at >= 0; at, n = b.previous(at), n+1 {
		in := &b.instrs[at]
		if in.op == bc.BuildList && in.arg == 0 {
			g.load(&b.instrs[i], bc.Tuple(g.takeConsts(b.instrs[at:i], n)))
			return
		}
		var ok bool
		if at, ok = b.operands(at, 1); !ok || in.op != bc.ListAppend || in.arg != 1 {
			return
		}
	}
}

// foldCollection fills a list or set of constants from a tuple or frozenset, or uses that in its
// place where it is only searched or iterated over.
func (g *graph) foldCollection(b *block, i int) {
	in := &b.instrs[i]
	op, n := in.op, int(in.arg)
	readOnly := b.opAt(i+1) == bc.GetIter || b.opAt(i+1) == bc.ContainsOp
	if n > StackGuideline || n < minFoldedCollection && !readOnly {
		return
	}
	start, ok := b.operands(i, n)
	if !ok {
		if readOnly && op == bc.BuildList {
			in.op = bc.BuildTuple
		}
		return
	}
	items := g.takeConsts(b.instrs[start:i], n)
	frozen, fill := bc.Const(bc.Tuple(items)), bc.ListExtend
	if op == bc.BuildSet {
		frozen, fill = fold.Set(items), bc.SetUpdate
	}
	if readOnly {
		g.load(in, frozen)
		return
	}
	b.instrs[i-2].set(op, 0)
	b.instrs[i-2].pos = in.pos
	g.load(&b.instrs[i-1], frozen)
	in.set(fill, 1)
}

// usedConsts renumbers the constants that are still loaded, and returns them.
// The first is always kept, since it may be the docstring.
func (g *graph) usedConsts() []bc.Const {
	values := g.consts.values
	if len(values) == 0 {
		return nil
	}
	index := make([]int32, len(values))
	index[0] = 1
	g.eachConstLoad(func(in *instr) { index[in.arg] = 1 })
	kept := values[:0]
	for i, c := range values {
		if index[i] != 0 {
			index[i] = int32(len(kept))
			kept = append(kept, c)
		}
	}
	if len(kept) < len(values) {
		g.eachConstLoad(func(in *instr) { in.arg = index[in.arg] })
	}
	return slices.Clone(kept)
}

func (g *graph) eachConstLoad(visit func(*instr)) {
	for b := g.entry; b != nil; b = b.next {
		for i := range b.instrs {
			if in := &b.instrs[i]; in.op == bc.LoadConst {
				visit(in)
			}
		}
	}
}
