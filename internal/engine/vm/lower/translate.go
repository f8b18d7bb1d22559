package lower

import (
	"math"

	"github.com/subpy/subpy/internal/compiler/bytecode"
)

// translate emits the instructions for one bytecode instruction. Whatever is rare, or costs much
// more than a few moves, runs as a Stack instruction.
func (l *lowerer) translate(in bytecode.Instruction) {
	if l.fuse(in) || l.translateMove(in) || l.translateAccess(in) || l.translateOperator(in) || l.translateControl(in) {
		return
	}
	if in.Op == bytecode.CheckExcMatch {
		in.Arg = int(bit(l.isFollowedBy(1, bytecode.PopJumpIfFalse, bytecode.NotTaken, bytecode.PopTop))) * Discards
	}
	pops := in.Op.Pops(in.Arg)
	l.realize(l.top(pops), len(l.stack))
	l.emit(Instr{Op: Stack, N: uint16(in.Op), A: l.slot(l.top(pops)), B: int32(in.Arg)})
	l.replace(pops, in.Op.Pushes(in.Arg))
}

func (l *lowerer) translateMove(in bytecode.Instruction) bool {
	first, second := in.Arg>>4, in.Arg&15
	switch in.Op {
	case bytecode.Nop, bytecode.NotTaken:
	case bytecode.PopTop:
		l.discard()
	case bytecode.PopIter, bytecode.EndFor: // ForIter has seen to an iterator that it exhausted
		l.replace(1, 0)
		l.lastResult = 0
	case bytecode.PushNull:
		l.push(operand{kind: null})
	case bytecode.LoadConst:
		l.pushConstant(in.Arg)
	case bytecode.LoadSmallInt:
		l.push(operand{number, int32(in.Arg)})
	case bytecode.Copy:
		l.copySlot(l.top(in.Arg))
	case bytecode.Swap:
		l.swapWithTop(l.top(in.Arg))
	case bytecode.EndSend:
		l.produce(2, Instr{Op: Move, B: l.source(l.top(1))})
	case bytecode.LoadFast, bytecode.LoadFastBorrow, bytecode.LoadFastCheck:
		l.loadLocal(in.Arg)
	case bytecode.LoadFastLoadFast, bytecode.LoadFastBorrowLoadFastBorrow:
		l.loadLocal(first)
		l.loadLocal(second)
	case bytecode.StoreFast:
		if o := l.stack[l.top(1)]; o.kind == constant && l.code.Consts[o.value] == (bytecode.None{}) {
			l.replace(1, 0)
			l.dropLocal(in.Arg, 1)
		} else {
			l.storeLocal(in.Arg)
		}
	case bytecode.StoreFastStoreFast:
		l.storeLocal(first)
		l.storeLocal(second)
	case bytecode.StoreFastLoadFast:
		l.storeLocal(first)
		if l.bound &^= localBit(first); !l.facts[l.at].topMayBeNull {
			l.bound |= localBit(first)
		}
		l.loadLocal(second)
	case bytecode.LoadFastAndClear:
		l.push(operand{inRegister, register(in.Arg)})
		l.clearLocal(in.Arg)
	case bytecode.DeleteFast:
		l.loadLocal(in.Arg)
		l.replace(1, 0)
		l.dropLocal(in.Arg, 0)
	default:
		return false
	}
	return true
}

func (l *lowerer) translateAccess(in bytecode.Instruction) bool {
	name := in.Op.NameIndex(in.Arg)
	switch in.Op {
	case bytecode.LoadGlobal:
		l.produce(0, Instr{Op: LoadGlobal, C: l.nameSite(name)})
		if in.Arg&1 != 0 {
			l.push(operand{kind: null})
		}
	case bytecode.LoadName:
		l.produce(0, Instr{Op: LoadName, C: l.nameSite(name)})
	case bytecode.StoreGlobal:
		l.consume(1, Instr{Op: StoreGlobal, B: l.source(l.top(1)), C: l.nameSite(name)})
	case bytecode.StoreName:
		l.program.Stores += int(bit(l.nameSites[name] == 0))
		l.consume(1, Instr{Op: StoreName, B: l.source(l.top(1)), C: l.nameSite(name)})
	case bytecode.LoadDeref:
		l.produce(0, Instr{Op: LoadDeref, B: register(in.Arg)})
	case bytecode.StoreDeref:
		l.consume(1, Instr{Op: StoreDeref, A: register(in.Arg), B: l.source(l.top(1))})
	case bytecode.MakeCell:
		l.realizeCopies(register(in.Arg), register(in.Arg), len(l.stack))
		l.emit(Instr{Op: MakeCell, A: register(in.Arg)})
	case bytecode.CopyFreeVars:
		l.realize(0, len(l.stack))
		l.emit(Instr{Op: CopyFreeVars, A: register(l.program.Locals - in.Arg)})
	case bytecode.LoadAttr:
		load := Instr{Op: LoadAttr, B: l.source(l.top(1)), C: l.attrSite(name)}
		if in.Arg&1 != 0 {
			load.Op, load.X = LoadMethod, bit(l.usesTemporaryFile(l.code.Names[name]))
		}
		l.produce(1, load)
		l.replace(0, in.Arg&1)
	case bytecode.StoreAttr:
		l.consume(2, Instr{Op: StoreAttr, A: l.source(l.top(2)), B: l.source(l.top(1)), C: l.attrSite(name)})
	case bytecode.StoreSubscr:
		l.consume(3, Instr{Op: SetItem, A: l.source(l.top(3)), B: l.source(l.top(2)), C: l.source(l.top(1))})
	case bytecode.BuildTuple:
		l.produce(in.Arg, Instr{Op: BuildTuple, B: l.window(in.Arg), C: int32(in.Arg)})
	case bytecode.BuildList:
		l.produce(in.Arg, Instr{Op: BuildList, B: l.window(in.Arg), C: int32(in.Arg)})
	case bytecode.FormatSimple:
		l.produce(1, Instr{Op: Format, B: l.source(l.top(1))})
	case bytecode.BuildString:
		l.produce(in.Arg, Instr{Op: BuildString, B: l.window(in.Arg), C: int32(in.Arg)})
	case bytecode.ListAppend:
		l.consume(1, Instr{Op: ListAppend, B: l.source(l.top(in.Arg + 1)), C: l.source(l.top(1))})
	case bytecode.MapAdd:
		l.consume(2, Instr{Op: DictAdd, A: l.source(l.top(1)), B: l.source(l.top(in.Arg + 2)), C: l.source(l.top(2))})
	case bytecode.SetAdd:
		l.consume(1, Instr{Op: SetAdd, B: l.source(l.top(in.Arg + 1)), C: l.source(l.top(1))})
	case bytecode.BinarySlice:
		l.produce(3, Instr{Op: GetSlice, N: 2, B: l.source(l.top(3)), C: l.window(2)})
	case bytecode.UnpackSequence:
		l.emit(Instr{Op: Unpack, A: l.slot(l.top(1)), B: l.source(l.top(1)), C: int32(in.Arg)})
		l.replace(1, in.Arg)
	default:
		return false
	}
	return true
}

func (l *lowerer) translateOperator(in bytecode.Instruction) bool {
	switch in.Op {
	case bytecode.BinaryOp:
		l.binary(in.Arg)
	case bytecode.CompareOp:
		l.compare(in.Arg)
	case bytecode.IsOp:
		a, b := l.source(l.top(2)), l.source(l.top(1))
		if sense, ok := l.followingTest(); ok {
			l.branch(2, Instr{Op: JumpIfIs, X: sense ^ uint8(in.Arg&1), A: a, B: b}, l.at+1)
			l.at++
		} else {
			l.produce(2, Instr{Op: Is, X: uint8(in.Arg & 1), B: a, C: b})
		}
	case bytecode.ContainsOp:
		l.produce(2, Instr{Op: Contains, X: uint8(in.Arg & 1), B: l.source(l.top(2)), C: l.source(l.top(1))})
	case bytecode.ToBool:
		if sense, ok := l.followingTest(); ok {
			l.branch(1, Instr{Op: JumpIfTruth, X: sense, A: l.source(l.top(1))}, l.at+1)
			l.at++
		} else if l.following() == bytecode.UnaryNot {
			l.produce(1, Instr{Op: ToBool, X: 1, B: l.source(l.top(1))})
			l.at++
		} else {
			l.produce(1, Instr{Op: ToBool, B: l.source(l.top(1))})
		}
	case bytecode.UnaryNot:
		l.produce(1, Instr{Op: ToBool, X: 1, B: l.source(l.top(1))})
	case bytecode.UnaryNegative:
		l.produce(1, Instr{Op: Negate, B: l.source(l.top(1))})
	default:
		return false
	}
	return true
}

// followingTest reports whether a conditional jump follows, and the truth, 0 or 1, on which it is taken.
func (l *lowerer) followingTest() (sense uint8, ok bool) {
	next := l.following()
	if next == bytecode.PopJumpIfTrue {
		return 1, true
	}
	return 0, next == bytecode.PopJumpIfFalse
}

// binaryOps gives the specialised instructions of an operator: for registers, and for a number on the right.
var binaryOps = [bytecode.NbInplace]struct{ general, withNumber Op }{
	bytecode.NbAdd: {Add, AddInt}, bytecode.NbSubtract: {Sub, SubInt}, bytecode.NbMultiply: {Mul, MulInt},
	bytecode.NbTrueDivide: {TrueDiv, 0}, bytecode.NbFloorDivide: {FloorDiv, FloorDivInt}, bytecode.NbRemainder: {Mod, ModInt},
	bytecode.NbAnd: {And, AndInt}, bytecode.NbOr: {Or, 0}, bytecode.NbXor: {Xor, 0}, bytecode.NbRshift: {Binary, RShiftInt},
	bytecode.NbLshift: {Binary, 0}, bytecode.NbPower: {Binary, 0}, bytecode.NbMatrixMultiply: {Binary, 0},
}

func (l *lowerer) binary(arg int) {
	general, withNumber := GetItem, GetItemInt
	if arg != bytecode.NbSubscr {
		ops := binaryOps[arg%bytecode.NbInplace]
		general, withNumber = ops.general, ops.withNumber
	}
	right := l.stack[l.top(1)]
	switch {
	case right.kind != number, withNumber == 0,
		(withNumber == FloorDivInt || withNumber == ModInt) && right.value <= 0,
		withNumber == RShiftInt && uint32(right.value) > 63:
		l.produce(2, Instr{Op: general, X: uint8(arg), B: l.source(l.top(2)), C: l.source(l.top(1))})
	default:
		l.produce(2, Instr{Op: withNumber, X: uint8(arg), B: l.source(l.top(2)), C: right.value})
	}
}

var outcomes = [...]uint16{
	bytecode.CmpLt: Less, bytecode.CmpLe: Less | Equal, bytecode.CmpEq: Equal,
	bytecode.CmpNe: Less | Greater, bytecode.CmpGt: Greater, bytecode.CmpGe: Greater | Equal,
}

func (l *lowerer) compare(arg int) {
	comparison := arg >> bytecode.CmpShift
	in := Instr{X: uint8(comparison), N: outcomes[comparison]}
	if arg&bytecode.CmpToBool != 0 {
		in.X |= CompareToBool
	}
	sense, isTest := l.followingTest()
	if !isTest {
		in.Op, in.B, in.C = Compare, l.source(l.top(2)), l.source(l.top(1))
		l.produce(2, in)
		return
	}
	if sense == 0 {
		in.X, in.N = in.X|CompareNegated, in.N^(Less|Equal|Greater)
	}
	in.A = l.source(l.top(2))
	if right := l.stack[l.top(1)]; right.kind == number {
		in.Op, in.B = JumpIfCompareTo, right.value
	} else {
		in.Op, in.B = JumpIfCompare, l.source(l.top(1))
	}
	l.branch(2, in, l.at+1)
	l.at++
}

func (l *lowerer) translateControl(in bytecode.Instruction) bool {
	switch in.Op {
	case bytecode.JumpForward:
		l.branch(0, Instr{Op: Jump}, l.at)
	case bytecode.JumpBackward:
		l.branch(0, Instr{Op: Loop}, l.at)
	case bytecode.JumpBackwardNoInterrupt:
		l.branch(0, Instr{Op: LoopQuietly}, l.at)
	case bytecode.PopJumpIfFalse, bytecode.PopJumpIfTrue:
		l.branch(1, Instr{Op: JumpIfTruth, X: bit(in.Op == bytecode.PopJumpIfTrue), A: l.source(l.top(1))}, l.at)
	case bytecode.PopJumpIfNone, bytecode.PopJumpIfNotNone:
		l.branch(1, Instr{Op: JumpIfNone, X: bit(in.Op == bytecode.PopJumpIfNone), A: l.source(l.top(1))}, l.at)
	case bytecode.GetIter:
		l.produce(1, Instr{Op: GetIter, X: bit(l.startsLoop()), B: l.source(l.top(1))})
	case bytecode.GetAwaitable:
		l.produce(1, Instr{Op: GetAwaitable, B: l.source(l.top(1)), C: int32(in.Arg)})
	case bytecode.ForIter:
		step := Instr{Op: ForIter, X: bit(l.ownsIterator()), A: l.slot(len(l.stack)), B: l.slot(l.top(1))}
		if l.following() == bytecode.UnpackSequence && l.instrs[l.at+1].Arg <= math.MaxUint16 {
			step.N = uint16(l.instrs[l.at+1].Arg)
		}
		l.branch(0, step, l.at)
		l.replace(0, 1)
		l.lastResult = len(l.program.Instrs)
	case bytecode.Send:
		l.branch(0, Instr{Op: Send, A: l.slot(l.top(1)), B: l.slot(l.top(2))}, l.at)
	case bytecode.Call:
		l.call(in.Arg)
	case bytecode.CallKw:
		l.realize(l.top(in.Arg+2), len(l.stack))
		l.produce(in.Arg+3, Instr{Op: CallKeywords, N: uint16(in.Arg), B: l.source(l.top(in.Arg + 3)), C: l.slot(l.top(in.Arg + 1))})
	case bytecode.CallFunctionEx:
		l.realize(l.top(2), len(l.stack))
		l.produce(4, Instr{Op: CallUnpacked, B: l.source(l.top(4)), C: l.slot(l.top(2))})
	case bytecode.Resume:
		if in.Arg&bytecode.ResumeWhereMask == bytecode.ResumeAtStart {
			l.emit(Instr{Op: Resume})
		}
	case bytecode.ReturnValue:
		if o := l.stack[l.top(1)]; o.kind == constant {
			l.consume(1, Instr{Op: ReturnConst, B: o.value})
		} else {
			l.consume(1, Instr{Op: Return, B: l.source(l.top(1))})
		}
	case bytecode.ReturnGenerator:
		l.realize(0, len(l.stack))
		l.produce(0, Instr{Op: ReturnGenerator})
	case bytecode.YieldValue:
		l.yield(in.Arg)
	case bytecode.Reraise:
		lasti := l.source(l.top(in.Arg + 1))
		l.consume(1, Instr{Op: Reraise, X: bit(in.Arg > 0), A: lasti, B: l.source(l.top(1))})
	default:
		return false
	}
	return true
}

func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

func (l *lowerer) call(count int) {
	in := Instr{Op: Call, N: uint16(count), B: l.source(l.top(count + 2))}
	if l.stack[l.top(count+1)].kind == null {
		in.C = l.window(count)
	} else {
		l.realize(l.top(count+1), len(l.stack))
		in.Op, in.C = CallMethod, l.slot(l.top(count+1))+RegisterSize
	}
	l.produce(count+2, in)
	l.dropTemporaryFile(in.Op == CallMethod)
}

func (l *lowerer) yield(arg int) {
	in := Instr{Op: Yield, X: YieldProtected}
	if next := l.instrs[l.at+1]; next.Op == bytecode.Resume && next.Arg&bytecode.ResumeDepth1 != 0 {
		in.X = 0
	}
	l.realize(0, l.top(1))
	if arg != 0 && len(l.stack) >= 2 {
		in.X = YieldProtected | YieldDelegates
		l.realize(0, len(l.stack))
	}
	in.B = l.source(l.top(1))
	l.produce(1, in)
}
