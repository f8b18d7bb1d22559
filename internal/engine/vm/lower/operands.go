package lower

import (
	"math"

	"github.com/subpy/subpy/internal/compiler/bytecode"
)

// An operand says where the value of a stack slot is.
type operand struct {
	kind  operandKind
	value int32
}

type operandKind uint8

const (
	inSlot     operandKind = iota // the slot is real
	inRegister                    // value is a local, or a real slot further down
	constant                      // value indexes the constants
	number                        // value is an int
	null
)

func register(index int) int32 { return int32(index * RegisterSize) }

// slot returns the register of a stack slot.
func (l *lowerer) slot(i int) int32 { return register(l.program.Locals + i) }

// top returns the index of the n-th slot from the top, counting from 1.
func (l *lowerer) top(n int) int { return len(l.stack) - n }

func (l *lowerer) push(o operand) {
	l.stack = append(l.stack, inPlace)
	l.set(l.top(1), o)
}

var inPlace = operand{}

func (l *lowerer) set(i int, o operand) {
	l.stack[i] = o
	if o.kind != inSlot {
		l.realBelow = min(l.realBelow, i)
	}
}

// replace pops some slots and pushes real ones.
func (l *lowerer) replace(pops, pushes int) {
	l.stack = l.stack[:len(l.stack)-pops]
	for range pushes {
		l.stack = append(l.stack, inPlace)
	}
}

func (l *lowerer) pushConstant(index int) {
	if n, ok := l.code.Consts[index].(bytecode.Int); ok && n >= math.MinInt32 && n <= math.MaxInt32 {
		l.push(operand{number, int32(n)})
	} else {
		l.push(operand{constant, int32(index)})
	}
}

// copyTo puts the value of slot i in a register.
func (l *lowerer) copyTo(destination int32, i int) {
	switch o := l.stack[i]; o.kind {
	case inSlot:
		l.move(destination, l.slot(i))
	case inRegister:
		l.move(destination, o.value)
	case constant:
		l.emit(Instr{Op: LoadConst, A: destination, B: o.value})
	case number:
		l.emit(Instr{Op: LoadInt, A: destination, B: o.value})
	case null:
		l.emit(Instr{Op: LoadNull, A: destination})
	}
}

// move emits a Move, or makes a pair of the one before.
func (l *lowerer) move(destination, source int32) {
	if n := len(l.program.Instrs); !l.traced && n > l.blockStart && n != l.lastResult && destination <= math.MaxUint16 {
		if last := &l.program.Instrs[n-1]; last.Op == Move {
			last.Op, last.N, last.C = MovePair, uint16(destination), source
			return
		}
	}
	l.emit(Instr{Op: Move, A: destination, B: source})
}

// moveTo is copyTo for a slot that is then dropped. If the last instruction made its value, it is
// told to put it in the destination instead.
func (l *lowerer) moveTo(destination int32, i int) {
	if n := len(l.program.Instrs); l.stack[i].kind == inSlot && n > l.blockStart {
		if last := &l.program.Instrs[n-1]; last.Op <= lastRetargetable && last.A == l.slot(i) && l.lastResult == n {
			last.A, l.lastResult = destination, 0
			return
		}
	}
	l.copyTo(destination, i)
}

// realize makes the slots from start up to end real.
func (l *lowerer) realize(start, end int) {
	for i := max(start, l.realBelow); i < end; i++ {
		if l.stack[i].kind != inSlot {
			l.copyTo(l.slot(i), i)
			l.stack[i] = inPlace
		}
	}
	if start <= l.realBelow {
		l.realBelow = max(l.realBelow, end)
	}
}

// realizeCopies makes real the slots below end that stand on a register from lowest to highest.
func (l *lowerer) realizeCopies(lowest, highest int32, end int) {
	for i := l.realBelow; i < end; i++ {
		if o := l.stack[i]; o.kind == inRegister && o.value >= lowest && o.value <= highest {
			l.realize(i, i+1)
		}
	}
}

// source returns a register that holds the value of slot i.
func (l *lowerer) source(i int) int32 {
	if o := l.stack[i]; o.kind == inRegister {
		return o.value
	}
	l.realize(i, i+1)
	return l.slot(i)
}

// window returns the first of consecutive registers that hold the top n slots.
func (l *lowerer) window(n int) int32 {
	first := l.top(n)
	for i := range n {
		if o := l.stack[first+i]; o.kind != inRegister || o.value != l.stack[first].value+register(i) {
			l.realize(first, first+n)
			return l.slot(first)
		}
	}
	if n == 0 {
		return 0
	}
	return l.stack[first].value
}

// staleSlots returns Origin.Stale for the present stack.
func (l *lowerer) staleSlots() (stale uint32) {
	for i := l.realBelow; i < min(len(l.stack), StaleSlots); i++ {
		if l.stack[i].kind != inSlot {
			stale |= 1 << i
		}
	}
	return stale
}

func (l *lowerer) loadLocal(local int) {
	if l.bound&localBit(local) == 0 {
		l.emit(Instr{Op: CheckBound, B: register(local)})
	}
	l.push(operand{inRegister, register(local)})
}

func (l *lowerer) storeLocal(local int) {
	l.realizeCopies(register(local), register(local), l.top(1))
	l.moveTo(register(local), l.top(1))
	l.replace(1, 0)
}

func (l *lowerer) clearLocal(local int) {
	l.realizeCopies(register(local), register(local), len(l.stack))
	l.emit(Instr{Op: LoadNull, A: register(local)})
}

func (l *lowerer) copySlot(i int) {
	o := l.stack[i]
	if o.kind == inSlot {
		o = operand{inRegister, l.slot(i)}
	}
	l.lastResult = 0 // the slot's value is now needed where it is
	l.push(o)
}

func (l *lowerer) swapWithTop(i int) {
	l.realizeCopies(l.slot(0), math.MaxInt32, len(l.stack))
	top := l.top(1)
	lower, upper := l.stack[i], l.stack[top]
	switch {
	case lower.kind == inSlot && upper.kind == inSlot:
		l.emit(Instr{Op: Swap, A: l.slot(i), B: l.slot(top)})
	case lower.kind == inSlot:
		l.copyTo(l.slot(top), i)
	case upper.kind == inSlot:
		l.moveTo(l.slot(i), top)
	}
	l.set(i, upper)
	l.set(top, lower)
}
