// Package lower verifies bytecode and translates it to register instructions.
//
// Every local and every stack slot has a fixed register: the locals first, then the slots. A
// value that bytecode would push is left where it is, in a local or as a constant, until something
// could change it or needs it in its slot. Slots are real at jump targets, handlers and yields.
//
// A Program never reads a register outside its frame, and never uses a null one as a value,
// whatever bytecode it came from. The VM relies on that in place of bounds and nil checks.
package lower

// Program is the executable form of a code object. It is immutable.
type Program struct {
	Instrs    []Instr
	Origins   []Origin // parallel to Instrs
	Handlers  []Handler
	Sites     []int32 // for each inline cache, the index of its name
	Locals    int
	Registers int
	Stores    int // about how many names the code puts in its namespace
}

// Instr is one instruction. Registers, and jumps, which are relative to the instruction, are
// given in bytes, ready to add to an address.
type Instr struct {
	Op      Op
	X       uint8
	N       uint16
	A, B, C int32
}

// The sizes that operands are scaled by.
const (
	RegisterSize = 16
	InstrSize    = 16
)

// Origin relates an instruction to the bytecode, and says which slots are live while it runs.
type Origin struct {
	Offset  int32  // f_lasti
	Handler int32  // an index into Handlers, or -1
	Depth   int32  // the number of stack slots in use
	Stale   uint32 // a bit for each of the first slots whose register does not hold its value
}

// StaleSlots is how many slots Origin.Stale covers.
const StaleSlots = 32

// Handler says where an exception goes.
type Handler struct {
	Target    int   // an index into Instrs
	Register  int32 // where the exception is put, after the raising instruction's index if PushLasti
	PushLasti bool
}

// Op is an operation. In the comments, A, B and C are registers unless they are said to be something else.
type Op uint8

// The operations. Those up to lastRetargetable read their inputs, then write A, and only if they succeed.
const (
	Move         Op = iota // A = B
	LoadConst              // A = constant number B
	LoadInt                // A = the number B
	LoadGlobal             // A = the global of site C
	LoadName               // A = the name of site C
	LoadDeref              // A = the contents of cell B
	LoadAttr               // A = the attribute of B of site C
	Add                    // A = B + C, and so on; X is the argument of BINARY_OP
	Sub                    //
	Mul                    //
	TrueDiv                //
	FloorDiv               //
	Mod                    //
	And                    //
	Or                     //
	Xor                    //
	Binary                 // any other operator
	AddInt                 // A = B + the number C, and so on
	SubInt                 //
	MulInt                 //
	FloorDivInt            // C is positive
	ModInt                 // C is positive
	AndInt                 //
	RShiftInt              // C is in 0..63
	GetItem                // A = B[C]
	GetItemInt             // A = B[the number C]
	Compare                // A = B op C; X is the comparison and flags, N its Outcomes
	Is                     // A = B is C, negated if X
	Contains               // A = B in C, negated if X
	ToBool                 // A = bool(B), negated if X
	Negate                 // A = -B
	BuildTuple             // A = the tuple of C registers from B; if X, it may be the classes of a call of isinstance
	BuildList              // A = the list of C registers from B
	BuildFor               // A = an empty list, or a dict if X, which will get an item for each of the iterator B
	Format                 // A = format(B)
	BuildString            // A = the C strings from B, joined
	GetAwaitable           // A = what await B delegates to; C is the argument of GET_AWAITABLE
	GetIter                // A = iter(B); if X, only a ForIter with X will see it, so it need not be an object
	ForIter                // A = next(B), or jump by C; if N is not 0, an Unpack of A into N registers follows
	Call                   // A = B(the N registers from C); in every call, X says that the result is discarded
	CallMethod             // as Call, but the register before C is self, or null
	CallKeywords           // as CallMethod, and the register after the arguments names the last of them
	CallUnpacked           // A = B(*the register C, **the next one, which is any mapping, or null)
	GetSlice               // A = B[the slice of the N registers from C]
	Yield                  // A = yield B; X has the Yield flags

	MovePair        // A = B, and then the register N = C
	LoadNull        // A = null
	Drop            // A = null, or None if X, and what A had may end
	CheckBound      // raise if the local B is null
	Swap            // exchange A and B
	StoreGlobal     // the global of site C = B
	StoreName       // the name of site C = B
	StoreDeref      // the contents of cell A = B
	MakeCell        // A = a cell that holds A
	CopyFreeVars    // fill the registers from A with the closure
	LoadMethod      // A and the register after it = the attribute of B of site C, and self or null; if X, the method reads or writes a call's result, which is then dropped
	StoreAttr       // the attribute of B of site C = A
	SetItem         // B[C] = A
	ListAppend      // B.append(C)
	DictAdd         // the dict B gets the key C and the value A
	SetAdd          // the set B gets C
	Unpack          // the C registers from A = the items of B, last first
	Jump            // jump by C
	Loop            // jump back by C, checking the eval breaker
	LoopForIter     // as Loop, to a ForIter
	LoopQuietly     // as Loop, but only a stop is noticed
	JumpIfTruth     // jump by C if bool(A) == X
	JumpIfNone      // jump by C if (A is None) == X
	JumpIfIs        // jump by C if (A is B) == X
	JumpIfCompare   // jump by C if A op B gives one of the Outcomes N; X is the comparison and flags
	JumpIfCompareTo // as JumpIfCompare, with the number B
	Resume          // check the eval breaker
	Return          // return B
	ReturnConst     // return constant number B
	ReturnTuple     // return the tuple of C registers from B
	ReturnGenerator // return a generator that resumes here, with A = None
	Send            // A = B.send(A), jumping by C if B has returned
	Reraise         // raise B again; if X, from the instruction whose index is in A
	Stack           // the bytecode instruction N with argument B, on the slots from A
	Probe           // report the events of step B of a Traced program

	lastRetargetable = Yield
)

// The outcomes of comparing two ordered numbers, as bits of Instr.N.
const (
	Less = 1 << iota
	Equal
	Greater
)

// The parts of X in a comparison.
const (
	ComparisonMask = 7
	CompareToBool  = 8  // the result is converted to bool
	CompareNegated = 16 // the jump is taken if the comparison is false
)

// Discards is the argument of a CHECK_EXC_MATCH whose clause does not name the exception.
const Discards = 1

// The flags in X of a Yield.
const (
	YieldDelegates = 1 << iota // it passes on a value from the iterator in the slot below B
	YieldProtected             // closing the generator here may run its code
	YieldRelays                // it passes on the result of the Send before it, and jumps back there with what it is sent
)
