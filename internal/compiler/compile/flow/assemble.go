package flow

import (
	"math/bits"
	"slices"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/fold"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

// Frame says how the variables that instructions name are laid out.
type Frame struct {
	Params int // the locals that are bound on entry
	Locals int // the slots that come before the pure cells
	// The slots of the cells and of the free variables. Instructions are emitted with i for Cells[i]
	// and ^i for Frees[i], since more locals and cells may yet turn up.
	Cells, Frees []int
}

// Assemble completes code, whose flags, first line and local kinds must be set, with the
// instructions, constants, stack size and tables. The last instruction must leave the scope.
// It calls poll between passes, which may panic to end the work.
func (b *Builder) Assemble(code *bc.Code, frame Frame, folder *fold.Folder, poll func()) {
	g := &b.graph
	g.consts, g.folder = &b.consts, folder
	g.split(b.instrs, b.labels)
	poll()
	g.assignHandlers()
	poll()
	g.optimize(poll)
	code.Consts = g.usedConsts()
	g.checkUnboundLocals(frame.Locals, frame.Params)
	poll()
	g.pairLocalAccesses()
	g.sinkColdBlocks()
	poll()
	g.inferPositions()
	poll()

	g.expandKeepingJumps()
	code.StackSize = g.measureStack()
	g.placeCells(frame)
	poll()
	g.entry.instrs = slices.Insert(g.entry.instrs, 0, prologue(code)...)
	g.replacePseudoOps()
	g.directJumps()
	poll()
	g.borrowLocals()
	poll()
	g.encode(code)

	b.instrs, b.labels, b.consts = b.instrs[:0], b.labels[:0], constPool{values: b.consts.values[:0]}
}

func (g *graph) optimize(poll func()) {
	g.inlineJumpTargets()
	poll()
	g.removeUnreachable()
	g.inferPositions()
	poll()
	for b := g.entry; b != nil; b = b.next {
		g.resolveConstantTests(b)
		poll()
	}
	for b := g.entry; b != nil; b = b.next {
		g.simplify(b)
		poll()
	}
	g.removeUnusedPushes()
	poll()
	g.removeUnreachable()
	g.removeNopsAndJumps()
	poll()
}

func (g *graph) placeCells(frame Frame) {
	if len(frame.Cells)+len(frame.Frees) == 0 {
		return
	}
	for b := g.entry; b != nil; b = b.next {
		for i := range b.instrs {
			switch in := &b.instrs[i]; {
			case !in.op.HasFree() && in.op != bc.LoadDeref && in.op != bc.LoadClosure:
			case in.arg < 0:
				in.arg = int32(frame.Frees[^in.arg])
			default:
				in.arg = int32(frame.Cells[in.arg])
			}
		}
	}
}

// prologue returns the instructions that set up a frame.
func prologue(code *bc.Code) []instr {
	var list []instr
	var free int32
	for slot, kind := range code.LocalKinds {
		if kind&bc.KindCell != 0 {
			list = append(list, instr{op: bc.MakeCell, arg: int32(slot), pos: NoPos()})
		} else if kind&bc.KindFree != 0 {
			free++
		}
	}
	if free > 0 {
		list = slices.Insert(list, 0, instr{op: bc.CopyFreeVars, arg: free, pos: NoPos()})
	}
	if code.Flags&(bc.FlagGenerator|bc.FlagCoroutine|bc.FlagAsyncGenerator) != 0 {
		pos := syntax.Pos{Line: int32(code.FirstLine), Col: -1, EndLine: int32(code.FirstLine), EndCol: -1}
		list = append(list, instr{op: bc.ReturnGenerator, pos: pos}, instr{op: bc.PopTop, pos: pos})
	}
	return list
}

func (in *instr) prefixes() int { return (bits.Len32(uint32(in.arg)|1) - 1) / 8 }

// units returns the size of in, counted in two-byte code units.
func (in *instr) units() int { return in.prefixes() + 1 + in.op.Caches() }

// sendToEndSend is the distance from a Send to the EndSend of its loop, in code units.
const sendToEndSend = 5

// measure sets the offsets of blocks and the arguments of jumps, and returns the total size.
//
// A jump's size depends on its distance and the reverse, and there can be two solutions. CPython's is
// reached by first taking each argument to be the target's index. Should that not settle, jumps are
// started from nothing, and can then only grow.
func (g *graph) measure() (size int) {
	const patience = 32
	for b := g.entry; b != nil; b = b.next {
		b.offset = size
		size += len(b.instrs)
	}
	g.guessJumps(func(target *block) int { return target.offset })
	for round, resized := 1, true; resized; round++ {
		if round == patience {
			g.guessJumps(func(*block) int { return 0 })
		}
		resized, size = false, 0
		for b := g.entry; b != nil; b = b.next {
			b.offset = size
			for i := range b.instrs {
				size += b.instrs[i].units()
			}
		}
		for b := g.entry; b != nil; b = b.next {
			end := size
			if b.next != nil {
				end = b.next.offset
			}
			resized = b.aimJump(end) || resized
		}
	}
	return size
}

func (g *graph) guessJumps(guess func(target *block) int) {
	for b := g.entry; b != nil; b = b.next {
		if jump := b.finalJump(); jump != nil {
			jump.arg = int32(guess(jump.target))
		}
	}
}

// finalJump returns b's jump, which may by now be followed by NotTaken, or nil.
func (b *block) finalJump() *instr {
	switch op := b.lastOp(); {
	case op.HasJump():
		return b.last()
	case op == bc.NotTaken && len(b.instrs) > 1 && b.instrs[len(b.instrs)-2].op.HasJump():
		return &b.instrs[len(b.instrs)-2]
	}
	return nil
}

// aimJump sets the argument of b's jump, if it has one, and reports whether that changed its size.
func (b *block) aimJump(end int) bool {
	jump := b.finalJump()
	if jump == nil {
		return false
	}
	if jump != b.last() {
		end--
	}
	distance := jump.target.offset - end
	if jump.op == bc.EndAsyncFor {
		distance += sendToEndSend
	}
	before := jump.prefixes()
	jump.arg = int32(max(distance, -distance))
	return jump.prefixes() != before
}

func (g *graph) encode(code *bc.Code) {
	e := encoder{
		out:   make([]byte, 2*g.measure()),
		lines: bc.LineWriter{Table: g.lineTable[:0], Line: int32(code.FirstLine)},
	}
	for b := g.entry; b != nil; b = b.next {
		for i := range b.instrs {
			e.add(&b.instrs[i], b.positionAt(i))
		}
	}
	e.endPosition()
	e.endHandler()
	g.lineTable = e.lines.Table
	code.Instructions, code.LineTable, code.ExceptionTable = e.out, slices.Clone(e.lines.Table), e.handlers
}

// positionAt resolves NextPos.
func (b *block) positionAt(i int) syntax.Pos {
	for b.instrs[i].pos.Line == nextLine {
		if b.instrs[i].endsBlock() {
			return NoPos()
		}
		if i++; i == len(b.instrs) {
			b, i = b.next.skipEmpty(), 0
		}
	}
	return b.instrs[i].pos
}

// An encoder writes instructions, and a table entry whenever the position or the handler changes.
type encoder struct {
	out []byte
	at  int

	lines    bc.LineWriter
	pos      syntax.Pos
	posStart int

	handlers     []byte
	handler      *block
	handlerStart int
}

func (e *encoder) add(in *instr, pos syntax.Pos) {
	if pos != e.pos {
		e.endPosition()
		e.pos = pos
	}
	if in.handler != e.handler {
		e.endHandler()
		e.handler = in.handler
	}
	for n := in.prefixes(); n > 0; n-- {
		e.out[e.at], e.out[e.at+1] = byte(bc.ExtendedArg), byte(in.arg>>(8*n))
		e.at += 2
	}
	e.out[e.at], e.out[e.at+1] = byte(in.op), byte(in.arg)
	e.at += 2 + 2*in.op.Caches()
}

func (e *encoder) endPosition() {
	pos := bc.Position{Line: e.pos.Line, EndLine: e.pos.EndLine, Col: e.pos.Col, EndCol: e.pos.EndCol}
	e.lines.Add(pos, (e.at-e.posStart)/2)
	e.posStart = e.at
}

func (e *encoder) endHandler() {
	if h := e.handler; h != nil {
		entry := bc.Handler{Start: e.handlerStart, End: e.at, Target: 2 * h.offset, Depth: h.depth - 1, PushLasti: h.pushLasti}
		if h.pushLasti {
			entry.Depth--
		}
		e.handlers = bc.AppendHandler(e.handlers, entry)
	}
	e.handlerStart = e.at
}
