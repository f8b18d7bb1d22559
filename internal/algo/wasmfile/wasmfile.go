// Package wasmfile reads a WebAssembly 2.0 binary, and rewrites it so that its host can stop it, weigh it and copy it.
//
// The reading bounds every count and size, since a compiler allocates by them. The result is written afresh, in canonical encodings,
// so that the compiler sees the instructions that this package saw. Checking their types is left to the compiler.
package wasmfile

import "slices"

// Bounds on a file. Most are those that web browsers have agreed on.
const (
	MaxSize = 64 << 20

	maxItems        = 1_000_000 // types, functions or globals
	maxLinks        = 100_000   // imports, exports or segments
	maxValues       = 1000      // parameters or results
	maxLocals       = 50_000
	maxBodySize     = 7_654_321
	maxTables       = 16
	maxTableSize    = 1 << 20
	maxTableGrowth  = 1 << 16
	maxBlocks       = 100_000 // in one function
	maxIntricacy    = 8 << 20 // of one function: its blocks times its locals, by which compiling it grows
	maxAllIntricacy = 256 << 20
)

// TooLarge is the reason for refusing a file of more than MaxSize bytes.
const TooLarge = "it is larger than 64 MiB"

// PageSize is the unit of a memory.
const PageSize = 64 << 10

// WASI is the module that a guest imports system calls from.
const WASI = "wasi_snapshot_preview1"

// What the rewritten binary imports and exports. Every import comes from Host, under its index in decimal. The last is one more
// than the file has: a function with no parameters, called when Fuel is negative or the stack is deeper than Headroom.
// A function is exported under its index, and a global under "g" and its index.
const (
	Host = "host"

	Memory = "memory"
	// Fuel goes down by about one for each byte of code that runs.
	Fuel = "fuel"
	// Depth estimates the bytes of stack in use, as of the last call.
	Depth    = "depth"
	Headroom = "headroom"
)

// A ValueType is the type of a parameter, a result or a global.
type ValueType byte

// The types of number, and the others.
const (
	I32 ValueType = 0x7f
	I64 ValueType = 0x7e
	F32 ValueType = 0x7d
	F64 ValueType = 0x7c

	v128      ValueType = 0x7b
	funcRef   ValueType = 0x70
	externRef ValueType = 0x6f
)

// IsNumber reports whether the type is I32, I64, F32 or F64.
func (t ValueType) IsNumber() bool { return t >= F64 }

// A Signature is the type of a function.
type Signature struct{ Params, Results []ValueType }

// HasOnlyNumbers reports whether all its types are numbers.
func (s Signature) HasOnlyNumbers() bool {
	return !slices.ContainsFunc(slices.Concat(s.Params, s.Results), func(t ValueType) bool { return !t.IsNumber() })
}

// An Import is a function that a file needs. It can import nothing else.
type Import struct {
	Module, Name string
	Signature
}

// A Kind says what an export is.
type Kind byte

// The kinds of export.
const (
	FunctionKind Kind = iota
	TableKind
	MemoryKind
	GlobalKind
)

// An Export is a function, a table, the memory or a global. Its index is that of the original file.
type Export struct {
	Name  string
	Kind  Kind
	Index int
}

// A Global is a variable or a constant.
type Global struct {
	Type      ValueType
	IsMutable bool

	mayBeStackPointer bool // going by its first value
}

// A Segment is data for a new memory.
type Segment struct {
	Offset uint32
	Data   []byte
}

// A File is what the host needs in order to run one.
type File struct {
	// Binary is the rewritten code. It has no start function, and puts no data in its memory.
	Binary []byte

	Imports   []Import
	Exports   []Export
	Functions []Signature // the imports first
	Globals   []Global
	Data      []Segment

	// Start is the function to call once Data is in place, and StackPointer the global of a C-like language's own stack. Either may be -1.
	Start, StackPointer int

	HasMemory          bool
	MinPages, MaxPages int
	// TableSize is how many entries its tables can come to have. ChangesTables says that some instruction writes to one.
	TableSize     int
	ChangesTables bool
}

// Imports returns the modules that a file imports from, apart from WASI.
func Imports(data []byte) (modules []string, err error) {
	f, err := Read(data)
	if err != nil {
		return nil, err
	}
	for _, needed := range f.Imports {
		if needed.Module != WASI {
			modules = append(modules, needed.Module)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(modules))), nil
}
