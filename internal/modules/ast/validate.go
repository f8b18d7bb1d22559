package ast

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/object"
)

// contextOf returns the context that expressions must have in a field of a node that itself has ctx.
func contextOf(k *kind, f *field, ctx syntax.Context) syntax.Context {
	switch node, name := k.name.Text(), f.name.Text(); {
	case node == "Delete":
		return syntax.Del
	case name == "target", name == "targets", name == "optional_vars", node == "TypeAlias" && name == "name":
		return syntax.Store
	case node == "List", node == "Tuple", node == "Starred":
		return ctx
	}
	return syntax.Load
}

// validate checks one node, whose children are valid, for what the parser would never produce.
func validate(t *object.Thread, node any, ctx syntax.Context) error {
	if misplaced := typeFault(node); misplaced != "" {
		return t.TypeErrorf("%s", misplaced)
	}
	var fault string
	switch node := node.(type) {
	case syntax.Expr:
		fault = cmp.Or(contextFault(node, ctx), expressionFault(node))
	case syntax.Stmt:
		fault = statementFault(node)
	case syntax.Pattern:
		fault = patternFault(node)
	default:
		fault = partFault(node)
	}
	if located, ok := node.(syntax.Node); ok {
		fault = cmp.Or(positionFault(located.Position()), fault)
	}
	if fault != "" {
		return t.ValueErrorf("%s", fault)
	}
	return nil
}

// The functions below return a message, or "" if all is well.

func unless(ok bool, fault string) string {
	if ok {
		return ""
	}
	return fault
}

func emptyFault[T any](list []T, field, node string) string {
	if len(list) > 0 {
		return ""
	}
	return "empty " + field + " on " + node
}

func nameFault(names ...string) string {
	for _, name := range names {
		if name == "None" || name == "True" || name == "False" {
			return "identifier field can't represent '" + name + "' constant"
		}
	}
	return ""
}

func positionFault(p syntax.Pos) string {
	switch {
	case p.Line > p.EndLine:
		return fmt.Sprintf("AST node line range (%d, %d) is not valid", p.Line, p.EndLine)
	case p.Line < 0 && p.EndLine != p.Line, p.Col < 0 && p.Col != p.EndCol:
		return fmt.Sprintf("AST node column range (%d, %d) for line range (%d, %d) is not valid", p.Col, p.EndCol, p.Line, p.EndLine)
	case p.Line == p.EndLine && p.Col > p.EndCol:
		return fmt.Sprintf("line %d, column %d-%d is not a valid range", p.Line, p.Col, p.EndCol)
	}
	return ""
}

func is[T any](node any) bool {
	_, ok := node.(T)
	return ok
}

// typeFault finds the targets that must be names and are not.
func typeFault(node any) string {
	switch n := node.(type) {
	case *syntax.NamedExpr:
		return unless(is[*syntax.Name](n.Target), "NamedExpr target isn't a Name")
	case *syntax.AnnAssign:
		return unless(n.Simple == 0 || is[*syntax.Name](n.Target), "AnnAssign with simple non-Name target")
	case *syntax.TypeAlias:
		return unless(is[*syntax.Name](n.Name), "TypeAlias with non-Name name")
	}
	return ""
}

func contextFault(e syntax.Expr, want syntax.Context) string {
	var got syntax.Context
	switch e := e.(type) {
	case *syntax.Name:
		got = e.Ctx
	case *syntax.Attribute:
		got = e.Ctx
	case *syntax.Subscript:
		got = e.Ctx
	case *syntax.Starred:
		got = e.Ctx
	case *syntax.List:
		got = e.Ctx
	case *syntax.Tuple:
		got = e.Ctx
	default:
		if want != syntax.Load {
			return fmt.Sprintf("expression which can't be assigned to in %s context", want)
		}
	}
	if got != want {
		return fmt.Sprintf("expression must have %s context but has %s instead", want, got)
	}
	return ""
}

func expressionFault(e syntax.Expr) string {
	const noGenerators = "comprehension with no generators"
	switch e := e.(type) {
	case *syntax.Name:
		return nameFault(e.ID)
	case *syntax.BoolOp:
		return unless(len(e.Values) >= 2, "BoolOp with less than 2 values")
	case *syntax.Dict:
		return unless(len(e.Keys) == len(e.Values), "Dict doesn't have the same number of keys as values")
	case *syntax.Compare:
		return cmp.Or(unless(e.Comparators != nil, "Compare with no comparators"),
			unless(len(e.Comparators) == len(e.Ops), "Compare has a different number of comparators and operands"))
	case *syntax.ListComp:
		return unless(e.Generators != nil, noGenerators)
	case *syntax.SetComp:
		return unless(e.Generators != nil, noGenerators)
	case *syntax.DictComp:
		return unless(e.Generators != nil, noGenerators)
	case *syntax.GeneratorExp:
		return unless(e.Generators != nil, noGenerators)
	}
	return ""
}

func statementFault(s syntax.Stmt) string {
	switch s := s.(type) {
	case *syntax.FunctionDef:
		return emptyFault(s.Body, "body", "FunctionDef")
	case *syntax.AsyncFunctionDef:
		return emptyFault(s.Body, "body", "AsyncFunctionDef")
	case *syntax.ClassDef:
		return emptyFault(s.Body, "body", "ClassDef")
	case *syntax.Delete:
		return emptyFault(s.Targets, "targets", "Delete")
	case *syntax.Assign:
		return emptyFault(s.Targets, "targets", "Assign")
	case *syntax.For:
		return emptyFault(s.Body, "body", "For")
	case *syntax.AsyncFor:
		return emptyFault(s.Body, "body", "AsyncFor")
	case *syntax.While:
		return emptyFault(s.Body, "body", "While")
	case *syntax.If:
		return emptyFault(s.Body, "body", "If")
	case *syntax.With:
		return cmp.Or(emptyFault(s.Items, "items", "With"), emptyFault(s.Body, "body", "With"))
	case *syntax.AsyncWith:
		return cmp.Or(emptyFault(s.Items, "items", "AsyncWith"), emptyFault(s.Body, "body", "AsyncWith"))
	case *syntax.Match:
		return emptyFault(s.Cases, "cases", "Match")
	case *syntax.Raise:
		return unless(s.Exc != nil || s.Cause == nil, "Raise with cause but no exception")
	case *syntax.Try:
		return tryFault(s, "Try")
	case *syntax.TryStar:
		return tryFault((*syntax.Try)(s), "TryStar")
	case *syntax.Import:
		return emptyFault(s.Names, "names", "Import")
	case *syntax.ImportFrom:
		return cmp.Or(unless(s.Level >= 0, "Negative ImportFrom level"), emptyFault(s.Names, "names", "ImportFrom"))
	case *syntax.Global:
		return emptyFault(s.Names, "names", "Global")
	case *syntax.Nonlocal:
		return emptyFault(s.Names, "names", "Nonlocal")
	}
	return ""
}

func tryFault(s *syntax.Try, node string) string {
	return cmp.Or(emptyFault(s.Body, "body", node),
		unless(s.Handlers != nil || s.FinalBody != nil, node+" has neither except handlers nor finalbody"),
		unless(s.Handlers != nil || s.OrElse == nil, node+" has orelse but no except handlers"))
}

func partFault(node any) string {
	switch n := node.(type) {
	case *syntax.Arguments:
		return cmp.Or(unless(len(n.Defaults) <= len(n.PosOnlyArgs)+len(n.Args), "more positional defaults than args on arguments"),
			unless(len(n.KwDefaults) == len(n.KwOnlyArgs), "length of kwonlyargs is not the same as kw_defaults on arguments"))
	case *syntax.ExceptHandler:
		return emptyFault(n.Body, "body", "ExceptHandler")
	case *syntax.MatchCase:
		return cmp.Or(starFault(n.Pattern), emptyFault(n.Body, "body", "match_case"))
	case *syntax.TypeVar:
		return nameFault(n.Name)
	case *syntax.ParamSpec:
		return nameFault(n.Name)
	case *syntax.TypeVarTuple:
		return nameFault(n.Name)
	}
	return ""
}

func starFault(patterns ...syntax.Pattern) string {
	return unless(!slices.ContainsFunc(patterns, func(p syntax.Pattern) bool { return is[*syntax.MatchStar](p) }), "can't use MatchStar here")
}

func captureFault(name string) string {
	return cmp.Or(unless(name != "_", "can't capture name '_' in patterns"), nameFault(name))
}

func patternFault(p syntax.Pattern) string {
	switch p := p.(type) {
	case *syntax.MatchValue:
		return valueFault(p.Value)
	case *syntax.MatchSingleton:
		return unless(isSingleton(p.Value), "MatchSingleton can only contain None, True and False")
	case *syntax.MatchMapping:
		return cmp.Or(unless(len(p.Keys) == len(p.Patterns), "MatchMapping doesn't have the same number of keys as patterns"),
			captureFault(p.Rest), keysFault(p.Keys), starFault(p.Patterns...))
	case *syntax.MatchClass:
		return cmp.Or(unless(len(p.KwdAttrs) == len(p.KwdPatterns), "MatchClass doesn't have the same number of keyword attributes as patterns"),
			unless(isDottedName(p.Cls), "MatchClass cls field can only contain Name or Attribute nodes."),
			nameFault(p.KwdAttrs...), starFault(p.Patterns...), starFault(p.KwdPatterns...))
	case *syntax.MatchStar:
		return captureFault(p.Name)
	case *syntax.MatchAs:
		return cmp.Or(captureFault(p.Name),
			unless(p.Pattern == nil || p.Name != "", "MatchAs must specify a target name if a pattern is given"), starFault(p.Pattern))
	case *syntax.MatchOr:
		return cmp.Or(unless(len(p.Patterns) >= 2, "MatchOr requires at least 2 patterns"), starFault(p.Patterns...))
	}
	return ""
}

func isSingleton(c bytecode.Const) bool { return is[bytecode.None](c) || is[bytecode.Bool](c) }

func isDottedName(e syntax.Expr) bool {
	for is[*syntax.Attribute](e) {
		e = e.(*syntax.Attribute).Value
	}
	return is[*syntax.Name](e)
}

func keysFault(keys []syntax.Expr) string {
	for _, key := range keys {
		if fault := valueFault(key); fault != "" && !isSingleton(constantOf(key)) {
			return fault
		}
	}
	return ""
}

// constantOf returns nil if e is not a constant.
func constantOf(e syntax.Expr) bytecode.Const {
	if c, ok := e.(*syntax.Constant); ok {
		return c.Value
	}
	return nil
}

func isReal(c bytecode.Const) bool {
	return is[bytecode.Int](c) || is[bytecode.BigInt](c) || is[bytecode.Float](c)
}

// negated returns the constant that e negates, or nil.
func negated(e syntax.Expr) bytecode.Const {
	if unary, ok := e.(*syntax.UnaryOp); ok && unary.Op == syntax.USub {
		return constantOf(unary.Operand)
	}
	return nil
}

func valueFault(e syntax.Expr) string {
	var ok bool
	switch e := e.(type) {
	case *syntax.Constant:
		c := e.Value
		return unless(isReal(c) || is[bytecode.Complex](c) || is[bytecode.Str](c) || is[bytecode.Bytes](c),
			"unexpected constant inside of a literal pattern")
	case *syntax.Attribute, *syntax.JoinedStr, *syntax.TemplateStr: // the compiler words the error for the strings
		ok = true
	case *syntax.UnaryOp:
		ok = isReal(negated(e)) || is[bytecode.Complex](negated(e))
	case *syntax.BinOp:
		ok = (e.Op == syntax.Add || e.Op == syntax.Sub) && is[bytecode.Complex](constantOf(e.Right)) &&
			(isReal(constantOf(e.Left)) || isReal(negated(e.Left)))
	}
	return unless(ok, "patterns may only match literals and attribute lookups")
}
