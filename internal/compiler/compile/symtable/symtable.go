// Package symtable finds the scopes of a syntax tree, and decides where each name in them lives.
package symtable

import (
	"fmt"
	"strings"

	"github.com/subpy/subpy/internal/compiler/syntax"
)

// Names that the compiler gives a meaning.
const (
	ClassCell              = "__class__"
	ClassDictCell          = "__classdict__"
	ConditionalAnnotations = "__conditional_annotations__"

	// These cannot be written in source.
	IteratorParam   = ".0"
	FormatParam     = ".format"
	DefaultsParam   = ".defaults"
	KwDefaultsParam = ".kwdefaults"
	TypeParamsLocal = ".type_params"
	GenericBase     = ".generic_base"
)

// IsClassCell reports whether name is one of the cells that a class provides to the scopes in it.
func IsClassCell(name string) bool {
	return name == ClassCell || name == ClassDictCell || name == ConditionalAnnotations
}

// Kind is the kind of a scope. The values are those of module _symtable.
type Kind uint8

// The kinds of scope. Lambdas and comprehensions are functions.
const (
	Function Kind = iota
	Class
	Module
	Annotation
	TypeAlias
	TypeParameters
	TypeVariable // the bound, constraints or default of a type parameter
)

// Flags records how a scope uses a name. The values are those of module _symtable.
type Flags uint16

// The bits of Flags.
const (
	DefGlobal    Flags = 1 << 0
	DefLocal     Flags = 1 << 1
	DefParam     Flags = 1 << 2
	DefNonlocal  Flags = 1 << 3
	Use          Flags = 1 << 4
	DefFreeClass Flags = 1 << 6 // passes through a class that has its own name of that spelling
	DefImport    Flags = 1 << 7
	DefAnnot     Flags = 1 << 8
	DefCompIter  Flags = 1 << 9
	DefTypeParam Flags = 1 << 10
	DefCompCell  Flags = 1 << 11 // is a cell of an inlined comprehension

	DefBound = DefLocal | DefParam | DefImport
)

// Binding says where a name lives. The values are those of module _symtable.
type Binding uint8

// The bindings. A name that a scope does not mention is Unresolved there.
const (
	Unresolved Binding = iota
	Local
	GlobalExplicit
	GlobalImplicit
	Free
	Cell
)

// Symbol is a name, after mangling, as one scope sees it.
type Symbol struct {
	Name    string
	Flags   Flags
	Binding Binding
	adopted bool // came from an inlined comprehension, so other inner scopes do not see it
}

// Scope is a module, class or function, or one of the scopes that the compiler adds.
type Scope struct {
	Name        string
	Kind        Kind
	Pos         syntax.Pos
	Symbols     []Symbol // in order of first mention
	Params      []string
	Children    []*Scope // inlined comprehensions are replaced by their own children
	Annotations *Scope   // evaluates the annotations of this scope's variables

	Nested    bool // lies inside a function
	Method    bool
	Generator bool
	Coroutine bool
	Inlined   bool // is a comprehension that runs in its parent's frame
	SeesClass bool // looks names up in the namespace of the class around it

	HasAnnotations            bool
	HasConditionalAnnotations bool
	NeedsClassCell            bool
	NeedsClassDict            bool

	parent     *Scope
	index      map[string]int32 // of Symbols, once there are too many to search
	directives []directive
	// mangled is set where only a generic class's parameters are mangled: in its bases and bounds.
	mangled       map[string]bool
	comprehension string // how errors name this kind of comprehension
	role          string // how errors name a TypeVariable scope
	context
}

// A directive is a global or nonlocal declaration.
type directive struct {
	name string
	pos  syntax.Pos
}

// IsFunctionLike reports whether the scope's locals are slots of a frame, not keys of a namespace.
func (s *Scope) IsFunctionLike() bool { return s.Kind != Class && s.Kind != Module }

const smallScope = 12

// Find returns the symbol for a mangled name, or nil. The pointer lasts until a symbol is added.
func (s *Scope) Find(name string) *Symbol {
	if s.index != nil {
		if i, ok := s.index[name]; ok {
			return &s.Symbols[i]
		}
		return nil
	}
	for i := range s.Symbols {
		if s.Symbols[i].Name == name {
			return &s.Symbols[i]
		}
	}
	return nil
}

// Lookup returns a copy of the symbol for a mangled name, or the zero Symbol.
func (s *Scope) Lookup(name string) Symbol {
	if sym := s.Find(name); sym != nil {
		return *sym
	}
	return Symbol{}
}

// Ensure is Find, but adds a blank symbol if there is none.
func (s *Scope) Ensure(name string) *Symbol {
	if sym := s.Find(name); sym != nil {
		return sym
	}
	if s.Symbols == nil {
		s.Symbols = make([]Symbol, 0, 4)
	}
	if len(s.Symbols) == smallScope {
		s.index = make(map[string]int32, 2*smallScope)
		for i, sym := range s.Symbols {
			s.index[sym.Name] = int32(i)
		}
	}
	if s.index != nil {
		s.index[name] = int32(len(s.Symbols))
	}
	s.Symbols = append(s.Symbols, Symbol{Name: name})
	return &s.Symbols[len(s.Symbols)-1]
}

// Mangle returns name as it is spelled in this scope, where class is the innermost class.
func (s *Scope) Mangle(class, name string) string {
	if s.mangled != nil && !s.mangled[name] {
		return name
	}
	return Mangle(class, name)
}

// Mangle turns a private name, __x, into _class__x.
func Mangle(class, name string) string {
	if !strings.HasPrefix(name, "__") || strings.HasSuffix(name, "__") || strings.Contains(name, ".") {
		return name
	}
	if class = strings.TrimLeft(class, "_"); class == "" {
		return name
	}
	return "_" + class + name
}

// Table holds the scopes of a tree.
type Table struct {
	Top    *Scope
	scopes map[scopeKey]*Scope
}

type scopeKey struct {
	node syntax.Node
	part Part
}

// Part tells apart the scopes that one node opens.
type Part uint8

// The parts of a node. The Body of a type parameter is its bound.
const (
	Body Part = iota
	Signature
	Generics
	Default
)

// Scope returns the scope that a part of node opens.
func (t *Table) Scope(node syntax.Node, part Part) *Scope { return t.scopes[scopeKey{node, part}] }

// Options control Build.
type Options struct {
	Filename          string
	FutureAnnotations bool
	TopLevelAwait     bool
	// Step, if set, is called for each statement and expression. It may panic to end the work.
	Step func()
}

// Build returns the scopes of a tree no deeper than syntax.MaxDepth, or a *syntax.Error.
func Build(tree syntax.Mod, opts Options) (table *Table, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *syntax.Error:
			r.Filename, err = opts.Filename, r
		default:
			panic(r)
		}
	}()
	if opts.Step == nil {
		opts.Step = func() {}
	}
	top := &Scope{Name: "top", Kind: Module}
	c := collector{Options: opts, table: &Table{Top: top, scopes: map[scopeKey]*Scope{}}, scope: top}
	c.root(tree)
	resolve(top, nil)
	return c.table, nil
}

// ErrorAt returns a syntax error that marks pos.
func ErrorAt(pos syntax.Pos, format string, args ...any) *syntax.Error {
	return &syntax.Error{
		Msg:  fmt.Sprintf(format, args...),
		Line: int(pos.Line), Offset: int(pos.Col) + 1,
		EndLine: int(pos.EndLine), EndOffset: int(pos.EndCol) + 1,
	}
}

// fail ends Build.
func fail(pos syntax.Pos, format string, args ...any) { panic(ErrorAt(pos, format, args...)) }
