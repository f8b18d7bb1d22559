package bytecode

import "math/big"

// Const is a constant of a code object or of a syntax tree: one of the types below, *Code or *Deferred.
type Const interface{ isConst() }

type (
	None      struct{}
	Ellipsis  struct{}
	Bool      bool
	Int       int64
	BigInt    struct{ Value *big.Int } // never fits in an Int
	Float     float64
	Complex   complex128
	Str       string // in the encoding of package wtf8
	Bytes     string
	Tuple     []Const
	FrozenSet []Const
	Slice     struct{ Start, Stop, Step Const }
)

func (None) isConst()      {}
func (Ellipsis) isConst()  {}
func (Bool) isConst()      {}
func (Int) isConst()       {}
func (BigInt) isConst()    {}
func (Float) isConst()     {}
func (Complex) isConst()   {}
func (Str) isConst()       {}
func (Bytes) isConst()     {}
func (Tuple) isConst()     {}
func (FrozenSet) isConst() {}
func (Slice) isConst()     {}
func (*Code) isConst()     {}

// NewInt returns n as an Int if it fits, and otherwise as a BigInt that keeps the pointer.
func NewInt(n *big.Int) Const {
	if n.IsInt64() {
		return Int(n.Int64())
	}
	return BigInt{n}
}
