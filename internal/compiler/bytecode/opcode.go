package bytecode

import "strconv"

//go:generate sh -c "$CPYTHON gen_opcodes.py | gofmt > opcode_table.go"

// Op is an opcode. CPython's specialised and instrumented forms never appear in a Code.
type Op uint16

// NumOps is one more than the highest opcode.
const NumOps = len(opTable)

type opInfo struct {
	name   string
	caches uint8
	traits trait
}

type trait uint8

const (
	hasArg trait = 1 << iota
	hasConst
	hasName
	hasJump
	hasFree
	hasLocal
	hasExc
)

func (op Op) has(t trait) bool { return int(op) < NumOps && opTable[op].traits&t != 0 }

// Valid reports whether op is an opcode or a pseudo-instruction.
func (op Op) Valid() bool { return int(op) < NumOps && opTable[op].name != "" }

// String returns the name that module dis gives op.
func (op Op) String() string {
	if !op.Valid() {
		return "<" + strconv.Itoa(int(op)) + ">"
	}
	return opTable[op].name
}

// Caches returns the number of two-byte cache entries that follow op.
func (op Op) Caches() int {
	if int(op) >= NumOps {
		return 0
	}
	return int(opTable[op].caches)
}

// HasArg reports whether op uses its argument.
func (op Op) HasArg() bool { return op.has(hasArg) }

// HasConst reports whether op's argument indexes Code.Consts.
func (op Op) HasConst() bool { return op.has(hasConst) }

// HasName reports whether op's argument indexes Code.Names. See NameIndex.
func (op Op) HasName() bool { return op.has(hasName) }

// HasJump reports whether op's argument is a distance to another instruction.
// That includes EndAsyncFor, which only points back at its loop's EndSend and never jumps.
func (op Op) HasJump() bool { return op.has(hasJump) }

// HasFree reports whether op is in dis.hasfree: its argument indexes Code.LocalNames and names a cell.
// LoadDeref is not; CPython lists it under HasLocal.
func (op Op) HasFree() bool { return op.has(hasFree) }

// HasLocal reports whether op is in dis.haslocal: its argument indexes Code.LocalNames.
// The superinstructions pack two indexes, the first in the high four bits.
func (op Op) HasLocal() bool { return op.has(hasLocal) }

// SetsHandler reports whether op is a pseudo-instruction that opens a protected region.
func (op Op) SetsHandler() bool { return op.has(hasExc) }

// JumpsBackward reports whether op's distance is counted backwards.
func (op Op) JumpsBackward() bool {
	return op == JumpBackward || op == JumpBackwardNoInterrupt || op == EndAsyncFor
}

// AlwaysJumps reports whether op is an unconditional jump.
func (op Op) AlwaysJumps() bool {
	switch op {
	case Jump, JumpNoInterrupt, JumpForward, JumpBackward, JumpBackwardNoInterrupt:
		return true
	}
	return false
}

// ExitsScope reports whether op returns or raises.
func (op Op) ExitsScope() bool { return op == ReturnValue || op == RaiseVarargs || op == Reraise }

// FallsThrough reports whether the instruction after op can run next.
func (op Op) FallsThrough() bool { return !op.AlwaysJumps() && !op.ExitsScope() }

// NameIndex returns the index into Code.Names within the argument of an op that HasName.
func (op Op) NameIndex(arg int) int {
	switch op {
	case LoadGlobal, LoadAttr:
		return arg >> 1
	case LoadSuperAttr:
		return arg >> 2
	}
	return arg
}

// StackEffect returns the change in stack depth. Only the ops that set a handler depend on jump:
// an exhausted ForIter lands on EndFor with a slot pushed, as if it had produced a value.
func (op Op) StackEffect(arg int, jump bool) int {
	if op.SetsHandler() && !jump {
		return 0
	}
	return op.Pushes(arg) - op.Pops(arg)
}
