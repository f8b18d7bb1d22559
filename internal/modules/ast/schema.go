package ast

import (
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/object"
)

// kind describes one class of the module.
type kind struct {
	index    int
	name     *object.Str
	base     *kind   // nil for AST
	variants []*kind // the subclasses of an abstract class; for an operator, in the order of its constants
	goType   reflect.Type
	fields   []field
	located  bool // instances have lineno and the like

	// Class attributes, all shared.
	doc, fieldNames object.Value
	attributeNames  object.Value // null if inherited
	optionalNames   []*object.Str
}

// form is how a field, or each element of a list, is represented.
type form uint8

const (
	formNode form = iota
	formEnum
	formIdentifier
	formString
	formInt
	formConstant
)

type field struct {
	name           *object.Str
	index          int // in the Go struct
	form           form
	kind           *kind // of a node or an enumeration
	list, optional bool
}

type schema struct {
	kinds  []*kind // bases first
	byType map[reflect.Type]*kind
	load   *kind
}

var positionNames = [...]*object.Str{names.lineno, names.col_offset, names.end_lineno, names.end_col_offset}

var loadSchema = sync.OnceValue(func() *schema {
	s := &schema{byType: map[reflect.Type]*kind{}}
	s.add("AST", nil, nil)
	s.addFamily("mod", reflect.TypeFor[syntax.Mod](), syntax.Module{}, syntax.Interactive{}, syntax.Expression{}, syntax.FunctionType{})
	s.addFamily("stmt", reflect.TypeFor[syntax.Stmt](),
		syntax.FunctionDef{}, syntax.AsyncFunctionDef{}, syntax.ClassDef{}, syntax.Return{}, syntax.Delete{},
		syntax.Assign{}, syntax.TypeAlias{}, syntax.AugAssign{}, syntax.AnnAssign{}, syntax.For{}, syntax.AsyncFor{},
		syntax.While{}, syntax.If{}, syntax.With{}, syntax.AsyncWith{}, syntax.Match{}, syntax.Raise{}, syntax.Try{},
		syntax.TryStar{}, syntax.Assert{}, syntax.Import{}, syntax.ImportFrom{}, syntax.Global{}, syntax.Nonlocal{},
		syntax.ExprStmt{}, syntax.Pass{}, syntax.Break{}, syntax.Continue{},
	)
	s.addFamily("expr", reflect.TypeFor[syntax.Expr](),
		syntax.BoolOp{}, syntax.NamedExpr{}, syntax.BinOp{}, syntax.UnaryOp{}, syntax.Lambda{}, syntax.IfExp{},
		syntax.Dict{}, syntax.Set{}, syntax.ListComp{}, syntax.SetComp{}, syntax.DictComp{}, syntax.GeneratorExp{},
		syntax.Await{}, syntax.Yield{}, syntax.YieldFrom{}, syntax.Compare{}, syntax.Call{}, syntax.FormattedValue{},
		syntax.Interpolation{}, syntax.JoinedStr{}, syntax.TemplateStr{}, syntax.Constant{}, syntax.Attribute{},
		syntax.Subscript{}, syntax.Starred{}, syntax.Name{}, syntax.List{}, syntax.Tuple{}, syntax.Slice{},
	)
	s.addFamily("pattern", reflect.TypeFor[syntax.Pattern](),
		syntax.MatchValue{}, syntax.MatchSingleton{}, syntax.MatchSequence{}, syntax.MatchMapping{},
		syntax.MatchClass{}, syntax.MatchStar{}, syntax.MatchAs{}, syntax.MatchOr{},
	)
	s.addFamily("type_param", reflect.TypeFor[syntax.TypeParam](), syntax.TypeVar{}, syntax.ParamSpec{}, syntax.TypeVarTuple{})
	s.addFamily("excepthandler", reflect.TypeFor[*syntax.ExceptHandler](), syntax.ExceptHandler{})
	s.addFamily("type_ignore", reflect.TypeFor[*syntax.TypeIgnore](), syntax.TypeIgnore{})
	s.load = addEnum(s, "expr_context", syntax.Del).variants[syntax.Load]
	addEnum(s, "boolop", syntax.Or)
	addEnum(s, "operator", syntax.FloorDiv)
	addEnum(s, "unaryop", syntax.USub)
	addEnum(s, "cmpop", syntax.NotIn)
	addProduct[syntax.Comprehension](s, "comprehension")
	addProduct[syntax.Arguments](s, "arguments")
	addProduct[syntax.Arg](s, "arg")
	addProduct[syntax.Keyword](s, "keyword")
	addProduct[syntax.Alias](s, "alias")
	addProduct[syntax.WithItem](s, "withitem")
	addProduct[syntax.MatchCase](s, "match_case")
	for _, k := range s.kinds {
		s.readFields(k)
	}
	for _, k := range s.kinds {
		k.setClassAttributes()
	}
	return s
})

func (s *schema) add(name string, base *kind, goType reflect.Type) *kind {
	k := &kind{index: len(s.kinds), name: object.SharedStr(name), base: base, goType: goType}
	s.kinds = append(s.kinds, k)
	if goType != nil {
		s.byType[goType] = k
	}
	if base != nil && base.base != nil {
		base.variants = append(base.variants, k)
	}
	return k
}

// addFamily adds an abstract class, for the Go type that fields have, and a subclass for each struct.
func (s *schema) addFamily(name string, goType reflect.Type, structs ...any) {
	base := s.add(name, s.kinds[0], goType)
	for _, zero := range structs {
		goType := reflect.TypeOf(zero)
		s.add(strings.TrimSuffix(goType.Name(), "Stmt"), base, goType)
	}
}

func addEnum[E interface {
	~uint8
	fmt.Stringer
}](s *schema, name string, last E) *kind {
	base := s.add(name, s.kinds[0], reflect.TypeFor[E]())
	for value := range last + 1 {
		s.add(value.String(), base, nil)
	}
	return base
}

func addProduct[T any](s *schema, name string) {
	s.byType[reflect.TypeFor[*T]()] = s.add(name, s.kinds[0], reflect.TypeFor[T]())
}

func (s *schema) readFields(k *kind) {
	if k.goType == nil || k.goType.Kind() != reflect.Struct {
		return
	}
	for member := range k.goType.Fields() {
		if member.Anonymous {
			k.located = true
			continue
		}
		name, optional := strings.CutSuffix(member.Tag.Get("ast"), ",optional")
		f, goType := field{name: object.SharedStr(name), index: member.Index[0], optional: optional}, member.Type
		if f.list = goType.Kind() == reflect.Slice; f.list {
			goType = goType.Elem()
		}
		switch f.kind = s.byType[goType]; {
		case goType.Kind() == reflect.Uint8:
			f.form = formEnum
		case f.kind != nil:
			f.form = formNode
		case goType.Kind() == reflect.Int:
			f.form = formInt
		case goType == reflect.TypeFor[bytecode.Const]():
			f.form = formConstant
		case name == "type_comment" || name == "kind" || name == "tag":
			f.form = formString
		default:
			f.form = formIdentifier
		}
		k.fields = append(k.fields, f)
	}
}

// family returns the class that declares k's attributes: its base, unless that is AST.
func (k *kind) family() *kind {
	if k.base != nil && k.base.base != nil {
		return k.base
	}
	return k
}

// hasOptionalEnd reports whether end_lineno and end_col_offset may be None.
func (k *kind) hasOptionalEnd() bool {
	name := k.family().name.Text()
	return name != "pattern" && name != "type_param"
}

func (k *kind) setClassAttributes() {
	var fieldNames, attributeNames []object.Value
	for _, f := range k.fields {
		fieldNames = append(fieldNames, f.name.Value())
		if f.optional && !f.list {
			k.optionalNames = append(k.optionalNames, f.name)
		}
	}
	k.fieldNames, k.doc = object.SharedTuple(fieldNames...).Value(), object.None
	if k.base != nil {
		k.doc = object.SharedStr(k.signature()).Value()
	}
	if k.family() != k {
		return
	}
	if k.located || k.variants != nil && k.variants[0].located {
		for _, name := range positionNames {
			attributeNames = append(attributeNames, name.Value())
		}
		if k.hasOptionalEnd() {
			k.optionalNames = append(k.optionalNames, positionNames[2:]...)
		}
	}
	k.attributeNames = object.SharedTuple(attributeNames...).Value()
}

// signature describes the class in the notation of Python's abstract grammar.
func (k *kind) signature() string {
	var parts []string
	name := k.name.Text()
	for _, variant := range k.variants {
		parts = append(parts, variant.signature())
	}
	for _, f := range k.fields {
		parts = append(parts, f.signature())
	}
	switch {
	case k.fields != nil:
		return name + "(" + strings.Join(parts, ", ") + ")"
	case k.variants == nil:
		return name
	case k.goType.Kind() == reflect.Uint8:
		return name + " = " + strings.Join(parts, " | ")
	}
	return name + " = " + strings.Join(parts, "\n"+strings.Repeat(" ", len(name))+" | ")
}

func (f *field) signature() string {
	text := [...]string{formIdentifier: "identifier", formString: "string", formInt: "int", formConstant: "constant"}[f.form]
	if f.kind != nil {
		text = f.kind.name.Text()
	}
	if f.optional {
		text += "?"
	}
	if f.list {
		text += "*"
	}
	return text + " " + f.name.Text()
}
