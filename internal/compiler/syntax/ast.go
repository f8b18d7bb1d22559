package syntax

import "github.com/subpy/subpy/internal/compiler/bytecode"

// The tree mirrors Python's ast module node for node and field for field. Each field's tag gives
// its Python name, and says whether it (or, in a list, an element) may be None, which is nil or
// the empty string here.

// MaxDepth bounds the depth of every tree that Parse returns, so walks over one may recurse freely.
const MaxDepth = 30000

// Pos is a range of source text. Lines count from 1 and columns, in UTF-8 bytes, from 0.
// The end is exclusive.
type Pos struct{ Line, Col, EndLine, EndCol int32 }

// Position returns p, which makes every struct that embeds a Pos a Node.
func (p Pos) Position() Pos { return p }

type (
	// Node is any part of the tree that has a position.
	Node interface{ Position() Pos }
	// Mod is the root of a tree.
	Mod interface{ isMod() }
	// Stmt is a statement.
	Stmt interface {
		Node
		isStmt()
	}
	// Expr is an expression.
	Expr interface {
		Node
		isExpr()
	}
	// Pattern is a pattern of a match statement.
	Pattern interface {
		Node
		isPattern()
	}
	// TypeParam is a parameter of a generic function, class or alias.
	TypeParam interface {
		Node
		isTypeParam()
	}
)

// Roots.
type (
	Module struct {
		Body        []Stmt        `ast:"body"`
		TypeIgnores []*TypeIgnore `ast:"type_ignores"`
	}
	Interactive struct {
		Body []Stmt `ast:"body"`
	}
	Expression struct {
		Body Expr `ast:"body"`
	}
	FunctionType struct {
		ArgTypes []Expr `ast:"argtypes"`
		Returns  Expr   `ast:"returns"`
	}
)

// Statements. ExprStmt is ast.Expr.
type (
	FunctionDef struct {
		Pos
		Name          string      `ast:"name"`
		Args          *Arguments  `ast:"args"`
		Body          []Stmt      `ast:"body"`
		DecoratorList []Expr      `ast:"decorator_list"`
		Returns       Expr        `ast:"returns,optional"`
		TypeComment   *string     `ast:"type_comment,optional"`
		TypeParams    []TypeParam `ast:"type_params"`
	}
	AsyncFunctionDef struct {
		Pos
		Name          string      `ast:"name"`
		Args          *Arguments  `ast:"args"`
		Body          []Stmt      `ast:"body"`
		DecoratorList []Expr      `ast:"decorator_list"`
		Returns       Expr        `ast:"returns,optional"`
		TypeComment   *string     `ast:"type_comment,optional"`
		TypeParams    []TypeParam `ast:"type_params"`
	}
	ClassDef struct {
		Pos
		Name          string      `ast:"name"`
		Bases         []Expr      `ast:"bases"`
		Keywords      []*Keyword  `ast:"keywords"`
		Body          []Stmt      `ast:"body"`
		DecoratorList []Expr      `ast:"decorator_list"`
		TypeParams    []TypeParam `ast:"type_params"`
	}
	Return struct {
		Pos
		Value Expr `ast:"value,optional"`
	}
	Delete struct {
		Pos
		Targets []Expr `ast:"targets"`
	}
	Assign struct {
		Pos
		Targets     []Expr  `ast:"targets"`
		Value       Expr    `ast:"value"`
		TypeComment *string `ast:"type_comment,optional"`
	}
	TypeAlias struct {
		Pos
		Name       Expr        `ast:"name"`
		TypeParams []TypeParam `ast:"type_params"`
		Value      Expr        `ast:"value"`
	}
	AugAssign struct {
		Pos
		Target Expr     `ast:"target"`
		Op     Operator `ast:"op"`
		Value  Expr     `ast:"value"`
	}
	AnnAssign struct {
		Pos
		Target     Expr `ast:"target"`
		Annotation Expr `ast:"annotation"`
		Value      Expr `ast:"value,optional"`
		Simple     int  `ast:"simple"` // 1 if Target is a name without parentheses
	}
	For struct {
		Pos
		Target      Expr    `ast:"target"`
		Iter        Expr    `ast:"iter"`
		Body        []Stmt  `ast:"body"`
		OrElse      []Stmt  `ast:"orelse"`
		TypeComment *string `ast:"type_comment,optional"`
	}
	AsyncFor struct {
		Pos
		Target      Expr    `ast:"target"`
		Iter        Expr    `ast:"iter"`
		Body        []Stmt  `ast:"body"`
		OrElse      []Stmt  `ast:"orelse"`
		TypeComment *string `ast:"type_comment,optional"`
	}
	While struct {
		Pos
		Test   Expr   `ast:"test"`
		Body   []Stmt `ast:"body"`
		OrElse []Stmt `ast:"orelse"`
	}
	If struct {
		Pos
		Test   Expr   `ast:"test"`
		Body   []Stmt `ast:"body"`
		OrElse []Stmt `ast:"orelse"`
	}
	With struct {
		Pos
		Items       []*WithItem `ast:"items"`
		Body        []Stmt      `ast:"body"`
		TypeComment *string     `ast:"type_comment,optional"`
	}
	AsyncWith struct {
		Pos
		Items       []*WithItem `ast:"items"`
		Body        []Stmt      `ast:"body"`
		TypeComment *string     `ast:"type_comment,optional"`
	}
	Match struct {
		Pos
		Subject Expr         `ast:"subject"`
		Cases   []*MatchCase `ast:"cases"`
	}
	Raise struct {
		Pos
		Exc   Expr `ast:"exc,optional"`
		Cause Expr `ast:"cause,optional"`
	}
	Try struct {
		Pos
		Body      []Stmt           `ast:"body"`
		Handlers  []*ExceptHandler `ast:"handlers"`
		OrElse    []Stmt           `ast:"orelse"`
		FinalBody []Stmt           `ast:"finalbody"`
	}
	TryStar struct {
		Pos
		Body      []Stmt           `ast:"body"`
		Handlers  []*ExceptHandler `ast:"handlers"`
		OrElse    []Stmt           `ast:"orelse"`
		FinalBody []Stmt           `ast:"finalbody"`
	}
	Assert struct {
		Pos
		Test Expr `ast:"test"`
		Msg  Expr `ast:"msg,optional"`
	}
	Import struct {
		Pos
		Names []*Alias `ast:"names"`
	}
	ImportFrom struct {
		Pos
		Module string   `ast:"module,optional"`
		Names  []*Alias `ast:"names"`
		Level  int      `ast:"level,optional"`
	}
	Global struct {
		Pos
		Names []string `ast:"names"`
	}
	Nonlocal struct {
		Pos
		Names []string `ast:"names"`
	}
	ExprStmt struct {
		Pos
		Value Expr `ast:"value"`
	}
	Pass struct {
		Pos
	}
	Break struct {
		Pos
	}
	Continue struct {
		Pos
	}
)

// Expressions.
type (
	BoolOp struct {
		Pos
		Op     BoolOperator `ast:"op"`
		Values []Expr       `ast:"values"`
	}
	NamedExpr struct {
		Pos
		Target Expr `ast:"target"`
		Value  Expr `ast:"value"`
	}
	BinOp struct {
		Pos
		Left  Expr     `ast:"left"`
		Op    Operator `ast:"op"`
		Right Expr     `ast:"right"`
	}
	UnaryOp struct {
		Pos
		Op      UnaryOperator `ast:"op"`
		Operand Expr          `ast:"operand"`
	}
	Lambda struct {
		Pos
		Args *Arguments `ast:"args"`
		Body Expr       `ast:"body"`
	}
	IfExp struct {
		Pos
		Test   Expr `ast:"test"`
		Body   Expr `ast:"body"`
		OrElse Expr `ast:"orelse"`
	}
	Dict struct {
		Pos
		Keys   []Expr `ast:"keys,optional"` // nil for **value
		Values []Expr `ast:"values"`
	}
	Set struct {
		Pos
		Elts []Expr `ast:"elts"`
	}
	ListComp struct {
		Pos
		Elt        Expr             `ast:"elt"`
		Generators []*Comprehension `ast:"generators"`
	}
	SetComp struct {
		Pos
		Elt        Expr             `ast:"elt"`
		Generators []*Comprehension `ast:"generators"`
	}
	DictComp struct {
		Pos
		Key        Expr             `ast:"key"`
		Value      Expr             `ast:"value"`
		Generators []*Comprehension `ast:"generators"`
	}
	GeneratorExp struct {
		Pos
		Elt        Expr             `ast:"elt"`
		Generators []*Comprehension `ast:"generators"`
	}
	Await struct {
		Pos
		Value Expr `ast:"value"`
	}
	Yield struct {
		Pos
		Value Expr `ast:"value,optional"`
	}
	YieldFrom struct {
		Pos
		Value Expr `ast:"value"`
	}
	Compare struct {
		Pos
		Left        Expr          `ast:"left"`
		Ops         []CmpOperator `ast:"ops"`
		Comparators []Expr        `ast:"comparators"`
	}
	Call struct {
		Pos
		Func     Expr       `ast:"func"`
		Args     []Expr     `ast:"args"`
		Keywords []*Keyword `ast:"keywords"`
	}
	FormattedValue struct {
		Pos
		Value      Expr `ast:"value"`
		Conversion int  `ast:"conversion"` // -1, 's', 'r' or 'a'
		FormatSpec Expr `ast:"format_spec,optional"`
	}
	Interpolation struct {
		Pos
		Value      Expr           `ast:"value"`
		Str        bytecode.Const `ast:"str"`        // the source text of Value
		Conversion int            `ast:"conversion"` // -1, 's', 'r' or 'a'
		FormatSpec Expr           `ast:"format_spec,optional"`
	}
	JoinedStr struct {
		Pos
		Values []Expr `ast:"values"`
	}
	TemplateStr struct {
		Pos
		Values []Expr `ast:"values"`
	}
	Constant struct {
		Pos
		Value bytecode.Const `ast:"value"`
		Kind  string         `ast:"kind,optional"` // "u" for a u"..." literal
	}
	Attribute struct {
		Pos
		Value Expr    `ast:"value"`
		Attr  string  `ast:"attr"`
		Ctx   Context `ast:"ctx"`
	}
	Subscript struct {
		Pos
		Value Expr    `ast:"value"`
		Slice Expr    `ast:"slice"`
		Ctx   Context `ast:"ctx"`
	}
	Starred struct {
		Pos
		Value Expr    `ast:"value"`
		Ctx   Context `ast:"ctx"`
	}
	Name struct {
		Pos
		ID  string  `ast:"id"`
		Ctx Context `ast:"ctx"`
	}
	List struct {
		Pos
		Elts []Expr  `ast:"elts"`
		Ctx  Context `ast:"ctx"`
	}
	Tuple struct {
		Pos
		Elts []Expr  `ast:"elts"`
		Ctx  Context `ast:"ctx"`
	}
	Slice struct {
		Pos
		Lower Expr `ast:"lower,optional"`
		Upper Expr `ast:"upper,optional"`
		Step  Expr `ast:"step,optional"`
	}
)

// Patterns.
type (
	MatchValue struct {
		Pos
		Value Expr `ast:"value"`
	}
	MatchSingleton struct {
		Pos
		Value bytecode.Const `ast:"value"`
	}
	MatchSequence struct {
		Pos
		Patterns []Pattern `ast:"patterns"`
	}
	MatchMapping struct {
		Pos
		Keys     []Expr    `ast:"keys"`
		Patterns []Pattern `ast:"patterns"`
		Rest     string    `ast:"rest,optional"`
	}
	MatchClass struct {
		Pos
		Cls         Expr      `ast:"cls"`
		Patterns    []Pattern `ast:"patterns"`
		KwdAttrs    []string  `ast:"kwd_attrs"`
		KwdPatterns []Pattern `ast:"kwd_patterns"`
	}
	MatchStar struct {
		Pos
		Name string `ast:"name,optional"`
	}
	MatchAs struct {
		Pos
		Pattern Pattern `ast:"pattern,optional"`
		Name    string  `ast:"name,optional"`
	}
	MatchOr struct {
		Pos
		Patterns []Pattern `ast:"patterns"`
	}
)

// Type parameters.
type (
	TypeVar struct {
		Pos
		Name         string `ast:"name"`
		Bound        Expr   `ast:"bound,optional"`
		DefaultValue Expr   `ast:"default_value,optional"`
	}
	ParamSpec struct {
		Pos
		Name         string `ast:"name"`
		DefaultValue Expr   `ast:"default_value,optional"`
	}
	TypeVarTuple struct {
		Pos
		Name         string `ast:"name"`
		DefaultValue Expr   `ast:"default_value,optional"`
	}
)

// Parts of other nodes.
type (
	Comprehension struct {
		Target  Expr   `ast:"target"`
		Iter    Expr   `ast:"iter"`
		Ifs     []Expr `ast:"ifs"`
		IsAsync int    `ast:"is_async"`
	}
	ExceptHandler struct {
		Pos
		Type Expr   `ast:"type,optional"`
		Name string `ast:"name,optional"`
		Body []Stmt `ast:"body"`
	}
	Arguments struct {
		PosOnlyArgs []*Arg `ast:"posonlyargs"`
		Args        []*Arg `ast:"args"`
		VarArg      *Arg   `ast:"vararg,optional"`
		KwOnlyArgs  []*Arg `ast:"kwonlyargs"`
		KwDefaults  []Expr `ast:"kw_defaults,optional"` // one for each of KwOnlyArgs; nil where there is none
		KwArg       *Arg   `ast:"kwarg,optional"`
		Defaults    []Expr `ast:"defaults"`
	}
	Arg struct {
		Pos
		Arg         string  `ast:"arg"`
		Annotation  Expr    `ast:"annotation,optional"`
		TypeComment *string `ast:"type_comment,optional"`
	}
	Keyword struct {
		Pos
		Arg   string `ast:"arg,optional"` // empty for **value
		Value Expr   `ast:"value"`
	}
	Alias struct {
		Pos
		Name   string `ast:"name"`
		AsName string `ast:"asname,optional"`
	}
	WithItem struct {
		ContextExpr  Expr `ast:"context_expr"`
		OptionalVars Expr `ast:"optional_vars,optional"`
	}
	MatchCase struct {
		Pattern Pattern `ast:"pattern"`
		Guard   Expr    `ast:"guard,optional"`
		Body    []Stmt  `ast:"body"`
	}
	TypeIgnore struct {
		Line int    `ast:"lineno"`
		Tag  string `ast:"tag"`
	}
)

// Context says whether an expression is read, assigned or deleted.
type Context uint8

const (
	Load Context = iota
	Store
	Del
)

// String returns the name of the ast class.
func (x Context) String() string {
	return [...]string{"Load", "Store", "Del"}[x]
}

// BoolOperator is the operator of a BoolOp.
type BoolOperator uint8

const (
	And BoolOperator = iota
	Or
)

// String returns the name of the ast class.
func (x BoolOperator) String() string {
	return [...]string{"And", "Or"}[x]
}

// Operator is the operator of a BinOp or an AugAssign.
type Operator uint8

const (
	Add Operator = iota
	Sub
	Mult
	MatMult
	Div
	Modulo // ast.Mod
	Pow
	LShift
	RShift
	BitOr
	BitXor
	BitAnd
	FloorDiv
)

// String returns the name of the ast class.
func (x Operator) String() string {
	return [...]string{"Add", "Sub", "Mult", "MatMult", "Div", "Mod", "Pow", "LShift", "RShift", "BitOr", "BitXor", "BitAnd", "FloorDiv"}[x]
}

// UnaryOperator is the operator of a UnaryOp.
type UnaryOperator uint8

const (
	Invert UnaryOperator = iota
	Not
	UAdd
	USub
)

// String returns the name of the ast class.
func (x UnaryOperator) String() string {
	return [...]string{"Invert", "Not", "UAdd", "USub"}[x]
}

// CmpOperator is an operator of a Compare.
type CmpOperator uint8

const (
	Eq CmpOperator = iota
	NotEq
	Lt
	LtE
	Gt
	GtE
	Is
	IsNot
	In
	NotIn
)

// String returns the name of the ast class.
func (x CmpOperator) String() string {
	return [...]string{"Eq", "NotEq", "Lt", "LtE", "Gt", "GtE", "Is", "IsNot", "In", "NotIn"}[x]
}

func (*Module) isMod()       {}
func (*Interactive) isMod()  {}
func (*Expression) isMod()   {}
func (*FunctionType) isMod() {}

func (*FunctionDef) isStmt()      {}
func (*AsyncFunctionDef) isStmt() {}
func (*ClassDef) isStmt()         {}
func (*Return) isStmt()           {}
func (*Delete) isStmt()           {}
func (*Assign) isStmt()           {}
func (*TypeAlias) isStmt()        {}
func (*AugAssign) isStmt()        {}
func (*AnnAssign) isStmt()        {}
func (*For) isStmt()              {}
func (*AsyncFor) isStmt()         {}
func (*While) isStmt()            {}
func (*If) isStmt()               {}
func (*With) isStmt()             {}
func (*AsyncWith) isStmt()        {}
func (*Match) isStmt()            {}
func (*Raise) isStmt()            {}
func (*Try) isStmt()              {}
func (*TryStar) isStmt()          {}
func (*Assert) isStmt()           {}
func (*Import) isStmt()           {}
func (*ImportFrom) isStmt()       {}
func (*Global) isStmt()           {}
func (*Nonlocal) isStmt()         {}
func (*ExprStmt) isStmt()         {}
func (*Pass) isStmt()             {}
func (*Break) isStmt()            {}
func (*Continue) isStmt()         {}

func (*BoolOp) isExpr()         {}
func (*NamedExpr) isExpr()      {}
func (*BinOp) isExpr()          {}
func (*UnaryOp) isExpr()        {}
func (*Lambda) isExpr()         {}
func (*IfExp) isExpr()          {}
func (*Dict) isExpr()           {}
func (*Set) isExpr()            {}
func (*ListComp) isExpr()       {}
func (*SetComp) isExpr()        {}
func (*DictComp) isExpr()       {}
func (*GeneratorExp) isExpr()   {}
func (*Await) isExpr()          {}
func (*Yield) isExpr()          {}
func (*YieldFrom) isExpr()      {}
func (*Compare) isExpr()        {}
func (*Call) isExpr()           {}
func (*FormattedValue) isExpr() {}
func (*Interpolation) isExpr()  {}
func (*JoinedStr) isExpr()      {}
func (*TemplateStr) isExpr()    {}
func (*Constant) isExpr()       {}
func (*Attribute) isExpr()      {}
func (*Subscript) isExpr()      {}
func (*Starred) isExpr()        {}
func (*Name) isExpr()           {}
func (*List) isExpr()           {}
func (*Tuple) isExpr()          {}
func (*Slice) isExpr()          {}

func (*MatchValue) isPattern()     {}
func (*MatchSingleton) isPattern() {}
func (*MatchSequence) isPattern()  {}
func (*MatchMapping) isPattern()   {}
func (*MatchClass) isPattern()     {}
func (*MatchStar) isPattern()      {}
func (*MatchAs) isPattern()        {}
func (*MatchOr) isPattern()        {}

func (*TypeVar) isTypeParam()      {}
func (*ParamSpec) isTypeParam()    {}
func (*TypeVarTuple) isTypeParam() {}
