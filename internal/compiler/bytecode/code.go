// Package bytecode defines CPython 3.14's code objects: opcodes, constants, line and
// exception tables, and the marshal format. It knows nothing of run-time values.
package bytecode

import "errors"

// Code is a compiled module, class body or function. It is immutable once built.
// Its strings are in the encoding of package wtf8.
type Code struct {
	ArgCount        int // includes the positional-only arguments
	PosOnlyArgCount int
	KwOnlyArgCount  int
	StackSize       int
	Flags           Flags
	Instructions    []byte
	Consts          []Const
	Names           []string
	LocalNames      []string    // arguments, other locals, cells, then free variables
	LocalKinds      []LocalKind // parallel to LocalNames
	Filename        string
	Name            string
	QualName        string
	FirstLine       int
	LineTable       []byte
	ExceptionTable  []byte
}

// Flags is co_flags.
type Flags uint32

// The bits of co_flags.
const (
	FlagOptimized         Flags = 0x1
	FlagNewLocals         Flags = 0x2
	FlagVarArgs           Flags = 0x4
	FlagVarKeywords       Flags = 0x8
	FlagNested            Flags = 0x10
	FlagGenerator         Flags = 0x20
	FlagCoroutine         Flags = 0x80
	FlagIterableCoroutine Flags = 0x100
	FlagAsyncGenerator    Flags = 0x200
	FlagFutureBarry       Flags = 0x400000
	FlagFutureAnnotations Flags = 0x1000000
	FlagHasDocstring      Flags = 0x4000000
	FlagMethod            Flags = 0x8000000
)

// LocalKind says what a slot of a frame holds.
type LocalKind byte

// The bits of a LocalKind.
const (
	KindArgPositional LocalKind = 0x02
	KindArgKeyword    LocalKind = 0x04
	KindArgVariadic   LocalKind = 0x08
	KindHidden        LocalKind = 0x10 // belongs to a comprehension inlined in a module or class body
	KindLocal         LocalKind = 0x20
	KindCell          LocalKind = 0x40
	KindFree          LocalKind = 0x80
)

// Validate checks that the counts in c agree with each other. It does not look at the instructions.
func (c *Code) Validate() error { return c.validate(len(c.LocalNames)) }

func (c *Code) validate(locals int) error {
	if c.PosOnlyArgCount < 0 || c.ArgCount < c.PosOnlyArgCount || c.KwOnlyArgCount < 0 || c.StackSize < 0 ||
		int32(c.Flags) < 0 || locals != len(c.LocalKinds) {
		return errors.New("code: inconsistent counts")
	}
	if len(c.Instructions)%2 != 0 {
		return errors.New("code: co_code is malformed")
	}
	spare := -c.ArgCount - c.KwOnlyArgCount
	for _, flag := range [...]Flags{FlagVarArgs, FlagVarKeywords} {
		if c.Flags&flag != 0 {
			spare--
		}
	}
	for _, kind := range c.LocalKinds {
		if kind&KindLocal != 0 {
			spare++
		}
	}
	if spare < 0 {
		return errors.New("code: co_varnames is too small")
	}
	return nil
}
