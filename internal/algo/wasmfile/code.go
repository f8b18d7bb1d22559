package wasmfile

import "slices"

// The opcodes that have operands, or that the rewriting needs.
const (
	opUnreachable  = 0x00
	opNop          = 0x01
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opElse         = 0x05
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opDrop         = 0x1a
	opSelect       = 0x1b
	opTypedSelect  = 0x1c
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opLocalTee     = 0x22
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opTableGet     = 0x25
	opTableSet     = 0x26
	opFirstLoad    = 0x28
	opLastStore    = 0x3e
	opMemorySize   = 0x3f
	opMemoryGrow   = 0x40
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opFirstNumeric = 0x45
	opI32LtS       = 0x48
	opI32GtS       = 0x4a
	opI32Add       = 0x6a
	opI32Sub       = 0x6b
	opI32Or        = 0x72
	opI32ShrU      = 0x76
	opLastNumeric  = 0xc4
	opRefNull      = 0xd0
	opRefIsNull    = 0xd1
	opRefFunc      = 0xd2
	opMisc         = 0xfc
	opVector       = 0xfd

	emptyBlock = 0x40
)

// What follows opMisc.
const (
	memoryInit = iota + 8
	dataDrop
	memoryCopy
	memoryFill
	tableInit
	elementDrop
	tableCopy
	tableGrow
	tableSize
	tableFill
)

const vectorConst = 12

// A body is a function that is being rewritten.
type body struct {
	*rewriter
	r   *reader
	out writer

	locals   int // with the parameters; the next is added, and holds the function's depth
	blocks   []block
	opened   int
	loops    []loop // that are open; the first stands for the function
	hasCalls bool
}

type block struct{ isLoop bool }

// A loop is charged, each time round, for its code outside the loops within it.
type loop struct {
	costAt int // where in the output that number goes
	cost   int
}

// smallLeaf is the size of a function that is charged to its caller, if it has no call.
const smallLeaf = 256

func (w *rewriter) function(r *reader) {
	if len(r.data) > maxBodySize {
		r.fail("a function is larger than %d bytes", maxBodySize)
	}
	b := &body{rewriter: w, r: r, locals: len(w.Functions[len(w.Imports)+w.out[codeSection].count].Params), blocks: []block{{}}, loops: []loop{{}}}
	var head writer
	groups := r.count("groups of locals in a function", maxLocals)
	for head.u32(groups + 1); groups > 0; groups-- {
		n := r.u32()
		if b.locals += n; b.locals > maxLocals {
			r.fail("a function has more than %d locals", maxLocals)
		}
		head.u32(n)
		head.bytes(byte(r.valueType()))
	}
	head.bytes(1, byte(I32))
	for len(b.blocks) > 0 {
		left := len(r.data)
		b.instruction()
		b.loops[len(b.loops)-1].cost += left - len(r.data)
	}
	r.finish()
	intricacy := (b.opened + 1) * b.locals
	if w.intricacy += intricacy; b.opened > maxBlocks || intricacy > maxIntricacy || w.intricacy > maxAllIntricacy {
		r.fail("its functions have too many blocks and locals to compile")
	}
	if b.hasCalls || b.loops[0].cost > smallLeaf {
		b.enter(&head)
	}
	w.out[codeSection].add().part(slices.Concat(head.data, b.out.data))
}

func (w *rewriter) added(global int) int { return len(w.Globals) + global }

// enter writes the check at the start of a function.
func (b *body) enter(out *writer) {
	const frame, perLocal = 64, 8
	out.op(opGlobalGet, b.added(depthGlobal))
	out.bytes(opI32Const)
	out.signed(int64(frame + perLocal*b.locals))
	out.bytes(opI32Add)
	out.op(opLocalTee, b.locals)
	out.op(opGlobalGet, b.added(headroomGlobal))
	out.bytes(opI32GtS)
	out.op(opGlobalGet, b.added(fuelGlobal))
	out.bytes(opI32Const)
	out.signed(int64(b.loops[0].cost))
	b.spend(out)
	out.bytes(opI32Or)
	b.tickIf(out)
}

// spend takes the number on the stack from the fuel below it, and leaves whether that has run out.
func (b *body) spend(out *writer) {
	out.bytes(opI32Sub)
	out.op(opGlobalSet, b.added(fuelGlobal))
	out.op(opGlobalGet, b.added(fuelGlobal))
	out.bytes(opI32Const, 0, opI32LtS)
}

func (b *body) tickIf(out *writer) {
	out.bytes(opIf, emptyBlock)
	out.op(opCall, len(b.Imports))
	out.bytes(opEnd)
}

// paddedSize is that of a number that is filled in later.
const paddedSize = 5

func (b *body) open(op byte) {
	r, out := b.r, &b.out
	out.bytes(op)
	if len(r.data) > 0 && r.data[0] == emptyBlock {
		out.bytes(r.byte())
	} else if len(r.data) > 0 && r.data[0]&0xc0 == 0x40 { // a negative number of one byte
		out.bytes(byte(r.valueType()))
	} else {
		out.signed(int64(r.index("type", len(b.types))))
	}
	b.opened++
	if b.blocks = append(b.blocks, block{op == opLoop}); op == opLoop {
		out.op(opGlobalGet, b.added(fuelGlobal))
		out.bytes(opI32Const)
		b.loops = append(b.loops, loop{costAt: len(out.data)})
		out.bytes(make([]byte, paddedSize)...)
		b.spend(out)
		b.tickIf(out)
	}
}

func (b *body) close() {
	last := len(b.blocks) - 1
	if b.blocks[last].isLoop {
		ended := b.loops[len(b.loops)-1]
		b.loops = b.loops[:len(b.loops)-1]
		for i := range paddedSize {
			b.out.data[ended.costAt+i] = byte(ended.cost>>(7*i)) | 0x80
		}
		b.out.data[ended.costAt+paddedSize-1] &= 0x7f
	}
	b.blocks = b.blocks[:last]
	b.out.bytes(opEnd)
}

func (b *body) instruction() {
	r, out := b.r, &b.out
	switch op := r.byte(); op {
	case opBlock, opLoop, opIf:
		b.open(op)
	case opEnd:
		b.close()
	case opBr, opBrIf:
		b.opened++
		out.op(op, r.index("enclosing block", len(b.blocks)))
	case opBrTable:
		n := r.count("targets in a branch", maxTableSize)
		out.op(op, n)
		for range n + 1 {
			out.u32(r.index("enclosing block", len(b.blocks)))
		}
	case opCall, opCallIndirect:
		b.hasCalls = true
		out.op(opLocalGet, b.locals)
		out.op(opGlobalSet, b.added(depthGlobal))
		out.bytes(op)
		b.operands(op, r, out)
	case opLocalGet, opLocalSet, opLocalTee:
		out.op(op, r.index("local", b.locals))
	case opGlobalGet, opGlobalSet:
		index := r.index("global", len(b.Globals))
		if out.op(op, index); op == opGlobalGet && r.isSubtractingConstant() {
			b.lowered[index] = true
		}
	case opMisc:
		b.miscellaneous()
	default:
		out.bytes(op)
		b.operands(op, r, out)
	}
}

func (r *reader) isSubtractingConstant() bool {
	if len(r.data) == 0 || r.data[0] != opI32Const {
		return false
	}
	ahead := reader{r.data[1:], r.end}
	ahead.signed(32)
	return ahead.byte() == opI32Sub
}

// operands copies those of an instruction that needs nothing added.
func (w *rewriter) operands(op byte, r *reader, out *writer) {
	switch {
	case op >= opFirstNumeric && op <= opLastNumeric:
		return
	case op >= opFirstLoad && op <= opLastStore:
		copyAddress(r, out)
		return
	}
	switch op {
	case opUnreachable, opNop, opElse, opReturn, opDrop, opSelect, opRefIsNull:
	case opCall, opRefFunc:
		out.u32(w.shifted(r.index("function", len(w.Functions))))
	case opCallIndirect:
		out.u32(r.index("type", len(w.types)))
		out.u32(r.index("table", len(w.tables)))
	case opTypedSelect:
		if r.u32() != 1 {
			r.fail("a select has other than one type")
		}
		out.bytes(1, byte(r.valueType()))
	case opTableGet, opTableSet:
		w.ChangesTables = w.ChangesTables || op == opTableSet
		out.u32(r.index("table", len(w.tables)))
	case opMemorySize, opMemoryGrow:
		out.u32(r.index("memory", 1))
	case opI32Const:
		out.signed(r.signed(32))
	case opI64Const:
		out.signed(r.signed(64))
	case opF32Const:
		out.bytes(r.bytes(4)...)
	case opF64Const:
		out.bytes(r.bytes(8)...)
	case opRefNull:
		out.bytes(byte(r.valueType()))
	case opVector:
		copyVector(r, out)
	default:
		r.fail("the instruction %#x is not one of WebAssembly 2.0, so it may need threads, exceptions or tail calls", op)
	}
}

func copyAddress(r *reader, out *writer) {
	out.u32(r.index("alignment of 2 to the power", 5))
	out.u32(r.u32())
}

func copyVector(r *reader, out *writer) {
	op := r.index("vector instruction", 256)
	switch out.u32(op); {
	case op < vectorConst, op == 92, op == 93: // loads and stores
		copyAddress(r, out)
	case op <= 13: // a constant, or the lanes of a shuffle
		out.bytes(r.bytes(16)...)
	case op >= 21 && op <= 34: // one lane
		out.bytes(r.byte())
	case op >= 84 && op <= 91: // one lane, in memory
		copyAddress(r, out)
		out.bytes(r.byte())
	}
}

func (b *body) miscellaneous() {
	r, out := b.r, &b.out
	op, indexes := r.index("instruction 0xfc", tableFill+1), 1
	switch op {
	case memoryInit, memoryCopy, tableInit, tableCopy:
		indexes = 2
		fallthrough
	case memoryFill, tableFill:
		b.spendLength()
	}
	b.ChangesTables = b.ChangesTables || op >= tableInit && op != tableSize && op != elementDrop
	b.growsTables = b.growsTables || op == tableGrow
	for out.op(opMisc, op); op >= memoryInit && indexes > 0; indexes-- {
		out.u32(r.u32())
	}
}

// spendLength charges for an instruction whose last operand is a number of bytes or entries.
func (b *body) spendLength() {
	const bytesPerUnit = 2 // as a power of two
	out := &b.out
	out.op(opGlobalSet, b.added(spareGlobal))
	out.op(opGlobalGet, b.added(spareGlobal))
	out.op(opGlobalGet, b.added(fuelGlobal))
	out.op(opGlobalGet, b.added(spareGlobal))
	out.bytes(opI32Const, bytesPerUnit, opI32ShrU)
	b.spend(out)
	b.tickIf(out)
}
