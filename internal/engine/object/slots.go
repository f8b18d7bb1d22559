package object

// Slots holds a type's special methods. A nil slot means that the operation is not supported,
// unless its comment says otherwise. The self passed to a slot is always an instance of the type.
type Slots struct {
	New      func(t *Thread, cls *Type, args []Value, keywords *Tuple) (Value, error)
	Init     func(t *Thread, self Value, args []Value, keywords *Tuple) error // nil does nothing
	Call     CallFunc
	Finalize func(t *Thread, self Value) error
	// Dispose follows Finalize for an object that was given to Track. It has no special method, so no subclass can replace it.
	Dispose func(t *Thread, self Value) error
	// HasUnwritten reports whether a built-in stream holds data that it has yet to write, and is not writing.
	HasUnwritten func(self Value) bool

	// Moved is for an object that keeps a slice of another's memory. See [Thread.MoveMemory].
	Moved func(self Value, from, to []byte)

	// Container returns the object whose allocation self is part of, or null.
	Container func(self Value) Value

	// GetAttr is __getattribute__ and GetAttrFallback is __getattr__. Either may return null for
	// a missing attribute. A nil GetAttr or SetAttr is the generic one, which the VM can cache.
	GetAttr         func(t *Thread, self Value, name *Str) (Value, error)
	GetAttrFallback func(t *Thread, self Value, name *Str) (Value, error)
	SetAttr         func(t *Thread, self Value, name *Str, value Value) error         // a null value deletes
	DescrGet        func(t *Thread, self, instance Value, owner *Type) (Value, error) // instance is null on a class
	DescrSet        func(t *Thread, self, instance, value Value) error                // a null value deletes

	Repr    UnaryFunc
	Str     UnaryFunc
	Hash    func(t *Thread, self Value) (int64, error)
	Compare func(t *Thread, self, other Value, op CompareOp) (Value, error)
	Bool    func(t *Thread, self Value) (bool, error)

	Len      func(t *Thread, self Value) (int, error)
	GetItem  BinaryFunc
	SetItem  func(t *Thread, self, key, value Value) error
	DelItem  func(t *Thread, self, key Value) error
	Contains func(t *Thread, self, item Value) (bool, error)
	Buffer   func(t *Thread, self Value, writable bool) (Buffer, error)

	Iter UnaryFunc
	Next UnaryFunc // returns null, or StopIteration, when exhausted
	// NextParts is Next for an iterator of tuples that are unpacked at once, into parts. It makes no
	// tuple. Only the slot of a built-in type may be used.
	NextParts func(t *Thread, self Value, parts []Value) (Step, error)
	Await     UnaryFunc
	AIter     UnaryFunc
	ANext     UnaryFunc

	Index, Int, Float     UnaryFunc
	Neg, Pos, Abs, Invert UnaryFunc

	*Operators
}

// Operators are the slots of arithmetic. Few classes define any, so a class shares its base's until it does.
type Operators struct {
	Binary, Reflected, InPlace [binaryOpCount]BinaryFunc
	PowMod                     func(t *Thread, base, exponent, modulus Value) (Value, error) // any one is self

	// Sequences concatenate and repeat only after both operands have declined + or *.
	Concat, InPlaceConcat BinaryFunc
	Repeat, InPlaceRepeat func(t *Thread, self Value, count int) (Value, error)
}

// A Step is the outcome of NextParts.
type Step uint8

// The outcomes of NextParts.
const (
	Exhausted Step = iota // or it failed
	Stepped
	Declined // its tuples have another length, and nothing was done
)

// CallFunc is the calling convention. The values of keyword arguments end args, and keywords,
// which is nil if there are none, holds their names. The callee must not keep or change args.
type CallFunc = func(t *Thread, self Value, args []Value, keywords *Tuple) (Value, error)

// UnaryFunc is a slot with no operand but self.
type UnaryFunc = func(t *Thread, self Value) (Value, error)

// BinaryFunc is a slot with one operand besides self.
type BinaryFunc = func(t *Thread, self, other Value) (Value, error)

// BinaryOp is an arithmetic operator, numbered as in BINARY_OP.
type BinaryOp uint8

// The binary operators.
const (
	OpAdd BinaryOp = iota
	OpAnd
	OpFloorDiv
	OpLShift
	OpMatMul
	OpMul
	OpMod
	OpOr
	OpPow
	OpRShift
	OpSub
	OpTrueDiv
	OpXor
	OpDivMod
	binaryOpCount
)

// binaryOps spells each operator and its special methods.
var binaryOps = [binaryOpCount]struct {
	symbol, inPlaceSymbol      string
	method, reflected, inPlace *Str
}{
	OpAdd:      {"+", "+=", names.__add__, names.__radd__, names.__iadd__},
	OpAnd:      {"&", "&=", names.__and__, names.__rand__, names.__iand__},
	OpFloorDiv: {"//", "//=", names.__floordiv__, names.__rfloordiv__, names.__ifloordiv__},
	OpLShift:   {"<<", "<<=", names.__lshift__, names.__rlshift__, names.__ilshift__},
	OpMatMul:   {"@", "@=", names.__matmul__, names.__rmatmul__, names.__imatmul__},
	OpMul:      {"*", "*=", names.__mul__, names.__rmul__, names.__imul__},
	OpMod:      {"%", "%=", names.__mod__, names.__rmod__, names.__imod__},
	OpOr:       {"|", "|=", names.__or__, names.__ror__, names.__ior__},
	OpPow:      {"** or pow()", "**=", names.__pow__, names.__rpow__, names.__ipow__},
	OpRShift:   {">>", ">>=", names.__rshift__, names.__rrshift__, names.__irshift__},
	OpSub:      {"-", "-=", names.__sub__, names.__rsub__, names.__isub__},
	OpTrueDiv:  {"/", "/=", names.__truediv__, names.__rtruediv__, names.__itruediv__},
	OpXor:      {"^", "^=", names.__xor__, names.__rxor__, names.__ixor__},
	OpDivMod:   {"divmod()", "", names.__divmod__, names.__rdivmod__, nil},
}

// CompareOp is a comparison, numbered as in COMPARE_OP.
type CompareOp uint8

// The comparisons.
const (
	OpLt CompareOp = iota
	OpLe
	OpEq
	OpNe
	OpGt
	OpGe
)

func (op CompareOp) String() string { return [...]string{"<", "<=", "==", "!=", ">", ">="}[op] }

// Swapped returns the comparison that holds with the operands exchanged.
func (op CompareOp) Swapped() CompareOp {
	return [...]CompareOp{OpGt, OpGe, OpEq, OpNe, OpLt, OpLe}[op]
}

// IsEquality reports whether op is == or !=.
func (op CompareOp) IsEquality() bool { return op == OpEq || op == OpNe }

// Holds reports whether op is true of two values whose three-way comparison gave order.
func (op CompareOp) Holds(order int) bool {
	switch {
	case order < 0:
		return op == OpLt || op == OpLe || op == OpNe
	case order > 0:
		return op == OpGt || op == OpGe || op == OpNe
	}
	return op == OpEq || op == OpLe || op == OpGe
}

// ownOperators gives s a copy of its operators, which it may then change.
func (s *Slots) ownOperators() {
	own := new(Operators)
	if s.Operators != nil {
		*own = *s.Operators
	}
	s.Operators = own
}
