package syntax

import (
	"slices"
	"strconv"
	"strings"

	"github.com/subpy/subpy/internal/algo/numfmt"
	"github.com/subpy/subpy/internal/algo/textops"
	"github.com/subpy/subpy/internal/compiler/bytecode"
)

// Unparse returns source text for e, in the form that "from __future__ import annotations" stores.
// The tree must be well formed and no deeper than MaxDepth.
func Unparse(e Expr) string { return unparseAt(e, precTest) }

func unparseAt(e Expr, context precedence) string {
	var u unparser
	u.expr("", e, context)
	return u.String()
}

type unparser struct{ strings.Builder }

var (
	binarySyntax = [...]struct {
		text string
		prec precedence
	}{
		Add: {" + ", precSum}, Sub: {" - ", precSum}, Mult: {" * ", precTerm}, MatMult: {" @ ", precTerm},
		Div: {" / ", precTerm}, Modulo: {" % ", precTerm}, FloorDiv: {" // ", precTerm}, Pow: {" ** ", precPower},
		LShift: {" << ", precShift}, RShift: {" >> ", precShift},
		BitOr: {" | ", precBitOr}, BitXor: {" ^ ", precBitXor}, BitAnd: {" & ", precBitAnd},
	}
	unaryText   = [...]string{Invert: "~", Not: "not ", UAdd: "+", USub: "-"}
	booleanText = [...]string{And: " and ", Or: " or "}
	compareText = [...]string{
		Eq: " == ", NotEq: " != ", Lt: " < ", LtE: " <= ", Gt: " > ", GtE: " >= ",
		Is: " is ", IsNot: " is not ", In: " in ", NotIn: " not in ",
	}
)

// precedenceOf returns how tightly e binds when it is written without parentheses.
func precedenceOf(e Expr) precedence {
	switch e := e.(type) {
	case *BoolOp:
		if e.Op == Or {
			return precOr
		}
		return precAnd
	case *BinOp:
		return binarySyntax[e.Op].prec
	case *UnaryOp:
		if e.Op == Not {
			return precNot
		}
		return precFactor
	case *Compare:
		return precCompare
	case *Lambda, *IfExp:
		return precTest
	case *Await:
		return precAwait
	case *NamedExpr:
		return precTuple
	case *Tuple:
		if len(e.Elts) == 0 {
			return precNone
		}
		return precTuple
	case *Yield, *YieldFrom, *GeneratorExp:
		return precNone
	}
	return precAtom
}

// expr writes before and then e, in parentheses if it binds less tightly than context.
// It writes nothing if e is nil.
func (u *unparser) expr(before string, e Expr, context precedence) {
	if e == nil {
		return
	}
	u.WriteString(before)
	prec := precedenceOf(e)
	if prec < context {
		u.WriteByte('(')
		defer u.WriteByte(')')
	}
	if prec == precAtom {
		u.primary(e)
	} else {
		u.operation(e, prec)
	}
}

func (u *unparser) list(separator string, elts []Expr, context precedence) {
	for i, e := range elts {
		if i > 0 {
			u.WriteString(separator)
		}
		u.expr("", e, context)
	}
}

func (u *unparser) operation(e Expr, prec precedence) {
	switch e := e.(type) {
	case *BoolOp:
		u.list(booleanText[e.Op], e.Values, prec+1)
	case *BinOp:
		left, right := prec, prec+1
		if e.Op == Pow {
			left, right = right, left
		}
		u.expr("", e.Left, left)
		u.expr(binarySyntax[e.Op].text, e.Right, right)
	case *UnaryOp:
		u.expr(unaryText[e.Op], e.Operand, prec)
	case *Compare:
		u.expr("", e.Left, prec+1)
		for i, op := range e.Ops {
			u.expr(compareText[op], e.Comparators[i], prec+1)
		}
	case *Lambda:
		u.lambda(e)
	case *IfExp:
		u.expr("", e.Body, prec+1)
		u.expr(" if ", e.Test, prec+1)
		u.expr(" else ", e.OrElse, prec)
	case *Await:
		u.expr("await ", e.Value, precAtom)
	case *NamedExpr:
		u.expr("", e.Target, precAtom)
		u.expr(" := ", e.Value, precAtom)
	case *Tuple:
		if u.list(", ", e.Elts, precTest); len(e.Elts) == 1 {
			u.WriteByte(',')
		}
	case *Yield:
		u.WriteString("yield")
		u.expr(" ", e.Value, precTest)
	case *YieldFrom:
		u.expr("yield from ", e.Value, precTest)
	case *GeneratorExp:
		u.comprehension("", e.Elt, e.Generators, "")
	}
}

func (u *unparser) primary(e Expr) {
	switch e := e.(type) {
	case *Name:
		u.WriteString(e.ID)
	case *Constant:
		u.WriteString(e.Kind)
		u.constant(e.Value)
	case *Attribute:
		u.expr("", e.Value, precAtom)
		if isInteger(e.Value) {
			u.WriteByte(' ') // "1.real" would start with a float
		}
		u.WriteString("." + e.Attr)
	case *Subscript:
		u.expr("", e.Value, precAtom)
		u.expr("[", e.Slice, precTuple)
		u.WriteByte(']')
	case *Slice:
		u.expr("", e.Lower, precTest)
		u.WriteByte(':')
		u.expr("", e.Upper, precTest)
		u.expr(":", e.Step, precTest)
	case *Starred:
		u.expr("*", e.Value, precBitOr)
	case *Call:
		u.call(e)
	case *JoinedStr:
		u.WriteString("f" + textops.QuoteStr(formattedText(e.Values...)))
	case *TemplateStr:
		u.WriteString("t" + textops.QuoteStr(formattedText(e.Values...)))
	case *FormattedValue, *Interpolation:
		u.WriteString(formattedText(e))
	default:
		u.display(e)
	}
}

func isInteger(e Expr) bool {
	if c, ok := e.(*Constant); ok {
		switch c.Value.(type) {
		case bytecode.Int, bytecode.BigInt:
			return true
		}
	}
	return false
}

func (u *unparser) display(e Expr) {
	switch e := e.(type) {
	case *List:
		u.WriteByte('[')
		u.list(", ", e.Elts, precTest)
		u.WriteByte(']')
	case *Set:
		u.WriteByte('{')
		if u.list(", ", e.Elts, precTest); len(e.Elts) == 0 {
			u.WriteString("*()")
		}
		u.WriteByte('}')
	case *Dict:
		u.WriteByte('{')
		comma := u.commas()
		for i, key := range e.Keys {
			if comma(); key == nil {
				u.expr("**", e.Values[i], precBitOr)
			} else {
				u.expr("", key, precTest)
				u.expr(": ", e.Values[i], precTest)
			}
		}
		u.WriteByte('}')
	case *ListComp:
		u.comprehension("[", e.Elt, e.Generators, "]")
	case *SetComp:
		u.comprehension("{", e.Elt, e.Generators, "}")
	case *DictComp:
		u.expr("{", e.Key, precTest)
		u.comprehension(": ", e.Value, e.Generators, "}")
	}
}

// commas returns a function that writes a comma on every call but the first.
func (u *unparser) commas() func() {
	separator := ""
	return func() {
		u.WriteString(separator)
		separator = ", "
	}
}

func (u *unparser) comprehension(before string, element Expr, clauses []*Comprehension, after string) {
	u.expr(before, element, precTest)
	for _, clause := range clauses {
		if clause.IsAsync != 0 {
			u.WriteString(" async")
		}
		u.expr(" for ", clause.Target, precTuple)
		u.expr(" in ", clause.Iter, precOr)
		for _, condition := range clause.Ifs {
			u.expr(" if ", condition, precOr)
		}
	}
	u.WriteString(after)
}

func (u *unparser) call(e *Call) {
	u.expr("", e.Func, precAtom)
	if len(e.Args) == 1 && len(e.Keywords) == 0 {
		if generator, ok := e.Args[0].(*GeneratorExp); ok {
			u.expr("", generator, precTest)
			return
		}
	}
	u.WriteByte('(')
	comma := u.commas()
	for _, arg := range e.Args {
		comma()
		u.expr("", arg, precTest)
	}
	for _, keyword := range e.Keywords {
		if comma(); keyword.Arg == "" {
			u.expr("**", keyword.Value, precTest)
		} else {
			u.expr(keyword.Arg+"=", keyword.Value, precTest)
		}
	}
	u.WriteByte(')')
}

func (u *unparser) lambda(e *Lambda) {
	u.WriteString("lambda")
	args, comma := e.Args, u.commas()
	parameter := func(text string, value Expr) {
		comma()
		u.WriteString(text)
		u.expr("=", value, precTest)
	}
	positional := slices.Concat(args.PosOnlyArgs, args.Args)
	if len(positional) > 0 {
		u.WriteByte(' ')
	}
	for i, arg := range positional {
		if n := i - len(positional) + len(args.Defaults); n >= 0 {
			parameter(arg.Arg, args.Defaults[n])
		} else {
			parameter(arg.Arg, nil)
		}
		if i+1 == len(args.PosOnlyArgs) {
			parameter("/", nil)
		}
	}
	if args.VarArg != nil {
		parameter("*"+args.VarArg.Arg, nil)
	} else if len(args.KwOnlyArgs) > 0 {
		parameter("*", nil)
	}
	for i, arg := range args.KwOnlyArgs {
		parameter(arg.Arg, args.KwDefaults[i])
	}
	if args.KwArg != nil {
		parameter("**"+args.KwArg.Arg, nil)
	}
	u.expr(": ", e.Body, precTest)
}

func (u *unparser) constant(value bytecode.Const) {
	switch value := value.(type) {
	case bytecode.None:
		u.WriteString("None")
	case bytecode.Ellipsis:
		u.WriteString("...")
	case bytecode.Bool:
		if value {
			u.WriteString("True")
		} else {
			u.WriteString("False")
		}
	case bytecode.Int:
		u.WriteString(strconv.FormatInt(int64(value), 10))
	case bytecode.BigInt:
		u.WriteString(value.Value.String())
	case bytecode.Float:
		u.WriteString(strings.ReplaceAll(numfmt.ReprFloat(float64(value)), "inf", overflowingLiteral))
	case bytecode.Complex:
		u.WriteString(strings.ReplaceAll(numfmt.ReprComplex(complex128(value)), "inf", overflowingLiteral))
	case bytecode.Str:
		u.WriteString(textops.QuoteStr(string(value)))
	case bytecode.Bytes:
		u.WriteString(textops.QuoteBytes(string(value)))
	case bytecode.Tuple:
		if len(value) == 1 {
			u.constants("(", value, ",)")
		} else {
			u.constants("(", value, ")")
		}
	case bytecode.FrozenSet:
		if len(value) == 0 {
			u.WriteString("frozenset()")
		} else {
			u.constants("frozenset({", value, "})")
		}
	}
}

// overflowingLiteral is how infinity is written in source.
const overflowingLiteral = "1e309"

func (u *unparser) constants(before string, values []bytecode.Const, after string) {
	u.WriteString(before)
	comma := u.commas()
	for _, value := range values {
		comma()
		u.constant(value)
	}
	u.WriteString(after)
}

// formattedText returns what stands between the quotes of an f-string, before any escaping.
func formattedText(parts ...Expr) string {
	var u unparser
	for _, part := range parts {
		switch part := part.(type) {
		case *Constant:
			text, _ := part.Value.(bytecode.Str)
			u.WriteString(strings.ReplaceAll(strings.ReplaceAll(string(text), "{", "{{"), "}", "}}"))
		case *JoinedStr:
			u.WriteString(formattedText(part.Values...))
		case *FormattedValue:
			u.field(unparseAt(part.Value, precOr), part.Conversion, part.FormatSpec)
		case *Interpolation:
			source, _ := part.Str.(bytecode.Str)
			u.field(string(source), part.Conversion, part.FormatSpec)
		}
	}
	return u.String()
}

func (u *unparser) field(source string, conversion int, spec Expr) {
	u.WriteByte('{')
	if strings.HasPrefix(source, "{") {
		u.WriteByte(' ')
	}
	u.WriteString(source)
	if conversion > 0 {
		u.WriteString("!" + string(rune(conversion)))
	}
	if spec != nil {
		u.WriteString(":" + formattedText(spec))
	}
	u.WriteByte('}')
}
