package flow

import (
	"slices"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/fold"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

type instr struct {
	op      bc.Op
	arg     int32
	pos     syntax.Pos
	target  *block // if hasTarget
	handler *block // where an exception goes
}

func (in *instr) set(op bc.Op, arg int32) { in.op, in.arg = op, arg }
func (in *instr) erase()                  { in.set(bc.Nop, 0) }
func (in *instr) hasTarget() bool         { return in.op.HasJump() || in.op.SetsHandler() }
func (in *instr) endsBlock() bool         { return in.op.HasJump() || in.op.ExitsScope() }

// A block is entered only at its start, and jumps only at its end. Passes may leave it empty.
type block struct {
	instrs []instr
	next   *block // in the layout

	predecessors int
	depth        int    // of the stack on entry
	offset       int    // in code units
	maybeUnbound uint64 // the locals that may be unbound on entry
	visited      bool   // scratch space of walk

	labelled  bool // is or was the target of a jump
	isHandler bool
	pushLasti bool
	cold      bool // is reached only through a handler
}

// lastOp returns Nop for an empty block.
func (b *block) lastOp() bc.Op {
	if len(b.instrs) == 0 {
		return bc.Nop
	}
	return b.last().op
}

// opAt returns Cache, which is never in a block, past the end.
func (b *block) opAt(i int) bc.Op {
	if i >= len(b.instrs) {
		return bc.Cache
	}
	return b.instrs[i].op
}

func (b *block) last() *instr       { return &b.instrs[len(b.instrs)-1] }
func (b *block) fallsThrough() bool { return b.next != nil && b.lastOp().FallsThrough() }

// jumpTarget returns nil if b does not end in a jump.
func (b *block) jumpTarget() *block {
	if !b.lastOp().HasJump() {
		return nil
	}
	return b.last().target
}

// add appends an instruction that cannot raise. CPython leaves it the handler of whichever removed
// instruction last had its place in the block, or none, and the exception table shows that.
func (b *block) add(in instr) {
	if n := len(b.instrs); n < cap(b.instrs) {
		in.handler = b.instrs[:n+1][n].handler
	}
	b.instrs = append(b.instrs, in)
}

func (b *block) insertAfter(other *block) { other.next, b.next = b.next, other }

// skipEmpty returns the first block from b onwards that has instructions, or nil.
func (b *block) skipEmpty() *block {
	for b != nil && len(b.instrs) == 0 {
		b = b.next
	}
	return b
}

type graph struct {
	entry  *block
	consts *constPool
	folder *fold.Folder

	// Memory that is reused from one scope to the next.
	blocks    []block
	starts    []*block
	pending   []*block
	borrows   borrowTracker
	lineTable []byte
}

// split builds the graph. Only a label that is jumped to starts a block.
func (g *graph) split(instrs []instr, labels []int32) {
	g.starts = zeroed(g.starts, len(instrs)+1)
	count := 1
	for i := range instrs {
		if in := &instrs[i]; in.hasTarget() {
			count += 2
		} else if in.endsBlock() {
			count++
		}
	}
	g.blocks = slices.Grow(g.blocks[:0], count)
	g.entry = g.blockAt(0)
	for i := range instrs {
		in := &instrs[i]
		if in.hasTarget() {
			in.target = g.blockAt(int(labels[in.arg-1]))
			in.target.labelled = true
			in.target.isHandler = in.target.isHandler || in.op.SetsHandler()
		}
		if in.endsBlock() && i+1 < len(instrs) {
			g.blockAt(i + 1)
		}
	}
	var next *block
	for start, end := len(instrs)-1, len(instrs); start >= 0; start-- {
		if b := g.starts[start]; b != nil {
			b.instrs, b.next = instrs[start:end:end], next
			next, end = b, start
		}
	}
}

func (g *graph) blockAt(index int) *block {
	if g.starts[index] == nil {
		g.blocks = append(g.blocks, block{})
		g.starts[index] = &g.blocks[len(g.blocks)-1]
	}
	return g.starts[index]
}

// zeroed returns n zero values, in the memory of s if they fit.
func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// walk visits the entry, and then once each block that a visit passes to reach.
func (g *graph) walk(visit func(*block)) {
	for b := g.entry; b != nil; b = b.next {
		b.visited = false
	}
	g.reach(g.entry)
	g.drain(visit)
}

func (g *graph) drain(visit func(*block)) {
	for len(g.pending) > 0 {
		b := g.pending[len(g.pending)-1]
		g.pending = g.pending[:len(g.pending)-1]
		visit(b)
	}
}

// reach schedules b, and reports whether this is the first time.
func (g *graph) reach(b *block) bool {
	if b.visited {
		return false
	}
	b.visited = true
	g.pending = append(g.pending, b)
	return true
}

// removeUnreachable empties the blocks that cannot run, and counts the predecessors of the others.
func (g *graph) removeUnreachable() {
	for b := g.entry; b != nil; b = b.next {
		b.predecessors = 0
	}
	g.entry.predecessors = 1
	g.walk(func(b *block) {
		if b.fallsThrough() {
			b.next.predecessors++
			g.reach(b.next)
		}
		for i := range b.instrs {
			if in := &b.instrs[i]; in.hasTarget() {
				in.target.predecessors++
				g.reach(in.target)
			}
		}
	})
	for b := g.entry; b != nil; b = b.next {
		if b.predecessors == 0 {
			b.instrs, b.isHandler = nil, false
		}
	}
}

// assignHandlers gives each instruction the innermost handler that is set when it runs.
// The pseudo-instructions that open and close a region get none.
func (g *graph) assignHandlers() {
	type region struct {
		handler *block
		outer   *region
	}
	outside := &region{}
	var regions map[*block]*region // on entry, unless outside
	enter := func(b *block, r *region) {
		if g.reach(b) && r != outside {
			regions[b] = r
		}
	}
	g.walk(func(b *block) {
		current, yieldedIn := regions[b], outside
		if current == nil {
			current = outside
		}
		for i := range b.instrs {
			in := &b.instrs[i]
			switch {
			case in.op.SetsHandler():
				if regions == nil {
					regions = map[*block]*region{}
				}
				enter(in.target, current)
				in.target.pushLasti = in.op != bc.SetupFinally
				current = &region{in.target, current}
				continue
			case in.op == bc.PopBlock:
				current = current.outer
				in.erase()
				continue
			case in.op.HasJump():
				enter(in.target, current)
			case in.op == bc.YieldValue:
				yieldedIn = current
			case in.op == bc.Resume && yieldedIn.outer == outside:
				in.arg |= bc.ResumeDepth1
			}
			in.handler = current.handler
		}
		if b.fallsThrough() {
			enter(b.next, current)
		}
	})
}

// measureStack sets the depth of each reachable block, and returns the greatest anywhere.
func (g *graph) measureStack() int {
	greatest := 1 // CPython never records less
	enter := func(b *block, depth int) {
		if g.reach(b) {
			b.depth = depth
		}
		greatest = max(greatest, depth)
	}
	g.walk(func(b *block) {
		depth := b.depth
		for i := range b.instrs {
			in := &b.instrs[i]
			if in.hasTarget() && in.op != bc.EndAsyncFor {
				enter(in.target, depth+in.op.StackEffect(int(in.arg), true))
			}
			depth += in.op.StackEffect(int(in.arg), false)
			greatest = max(greatest, depth)
		}
		if b.fallsThrough() {
			enter(b.next, depth)
		}
	})
	return greatest
}
