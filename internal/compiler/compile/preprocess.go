package compile

import (
	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/fold"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

// A preprocessor makes the few changes that are made to the tree, not to instructions.
// As the first pass, it also bounds the depth for the others.
type preprocessor struct {
	*compiler
	simplify bool
	depth    int
	nodes    int
	// Whether these statements would leave a finally clause here.
	returnEscapes, breakEscapes bool
}

// preprocess returns the number of nodes in the tree.
func (c *compiler) preprocess(tree syntax.Mod, simplify bool) int {
	p := preprocessor{compiler: c, simplify: simplify}
	switch tree := tree.(type) {
	case *syntax.Module:
		p.documented(&tree.Body)
	case *syntax.Interactive:
		p.stmts(tree.Body)
	case *syntax.Expression:
		p.expr(&tree.Body)
	}
	return p.nodes
}

func (p *preprocessor) descend() {
	p.step()
	p.nodes++
	if p.depth++; p.depth > syntax.MaxDepth {
		p.giveUp(syntax.TooDeep, "maximum recursion depth exceeded during compilation")
	}
}

// documented processes a body that may have a docstring.
func (p *preprocessor) documented(body *[]syntax.Stmt) {
	documented := docstring(*body) != nil
	if documented && p.Optimize >= 2 {
		documented = false
		if pos := (*body)[0].Position(); len(*body) == 1 {
			pos.EndLine, pos.EndCol = pos.Line, pos.Col+int32(len("pass"))
			(*body)[0] = &syntax.Pass{Pos: pos}
		} else {
			*body = (*body)[1:]
		}
	}
	p.stmts(*body)
	if doc := docstring(*body); doc != nil && !documented {
		first := (*body)[0].(*syntax.ExprStmt)
		first.Value = &syntax.JoinedStr{Pos: first.Pos, Values: []syntax.Expr{doc}}
	}
}

func (p *preprocessor) stmts(list []syntax.Stmt) {
	for _, s := range list {
		p.descend()
		p.stmt(s)
		p.depth--
	}
}

// enclosed processes the statements of a loop or a finally clause.
func (p *preprocessor) enclosed(list []syntax.Stmt, returnEscapes, breakEscapes bool) {
	outerReturn, outerBreak := p.returnEscapes, p.breakEscapes
	p.returnEscapes, p.breakEscapes = returnEscapes, breakEscapes
	p.stmts(list)
	p.returnEscapes, p.breakEscapes = outerReturn, outerBreak
}

func (p *preprocessor) checkEscape(escapes bool, keyword string, pos syntax.Pos) {
	if escapes {
		p.warn(pos, "'%s' in a 'finally' block", keyword)
	}
}

func (p *preprocessor) stmt(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.ExprStmt:
		p.expr(&s.Value)
	case *syntax.Assign:
		p.exprs(s.Targets)
		p.expr(&s.Value)
	case *syntax.AugAssign:
		p.expr(&s.Target)
		p.expr(&s.Value)
	case *syntax.AnnAssign:
		p.expr(&s.Target)
		p.annotation(&s.Annotation)
		p.expr(&s.Value)
	case *syntax.Delete:
		p.exprs(s.Targets)
	case *syntax.Return:
		p.checkEscape(p.returnEscapes, "return", s.Pos)
		p.expr(&s.Value)
	case *syntax.Break:
		p.checkEscape(p.breakEscapes, "break", s.Pos)
	case *syntax.Continue:
		p.checkEscape(p.breakEscapes, "continue", s.Pos)
	case *syntax.Raise:
		p.expr(&s.Exc)
		p.expr(&s.Cause)
	case *syntax.Assert:
		p.expr(&s.Test)
		p.expr(&s.Msg)
	case *syntax.Import:
		p.nodes += len(s.Names)
	case *syntax.ImportFrom:
		p.nodes += len(s.Names)
	case *syntax.TypeAlias:
		p.typeParams(s.TypeParams)
		p.expr(&s.Value)
	default:
		p.compound(s)
	}
}

func (p *preprocessor) compound(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.If:
		p.expr(&s.Test)
		p.stmts(s.Body)
		p.stmts(s.OrElse)
	case *syntax.While:
		p.expr(&s.Test)
		p.enclosed(s.Body, false, false)
		p.stmts(s.OrElse)
	case *syntax.For:
		p.expr(&s.Target)
		p.expr(&s.Iter)
		p.enclosed(s.Body, false, false)
		p.stmts(s.OrElse)
	case *syntax.With:
		for _, item := range s.Items {
			p.expr(&item.ContextExpr)
			p.expr(&item.OptionalVars)
		}
		p.stmts(s.Body)
	case *syntax.Try:
		p.stmts(s.Body)
		for _, handler := range s.Handlers {
			p.expr(&handler.Type)
			p.stmts(handler.Body)
		}
		p.stmts(s.OrElse)
		p.enclosed(s.FinalBody, true, true)
	case *syntax.Match:
		p.expr(&s.Subject)
		for _, arm := range s.Cases {
			p.patterns(arm.Pattern)
			p.expr(&arm.Guard)
			p.stmts(arm.Body)
		}
	case *syntax.FunctionDef:
		p.function(s)
	case *syntax.ClassDef:
		p.exprs(s.Bases)
		for _, keyword := range s.Keywords {
			p.expr(&keyword.Value)
		}
		p.documented(&s.Body)
		p.exprs(s.DecoratorList)
		p.typeParams(s.TypeParams)
	case *syntax.AsyncFunctionDef:
		p.compound((*syntax.FunctionDef)(s))
	case *syntax.AsyncFor:
		p.compound((*syntax.For)(s))
	case *syntax.AsyncWith:
		p.compound((*syntax.With)(s))
	case *syntax.TryStar:
		p.compound((*syntax.Try)(s))
	}
}

func (p *preprocessor) function(s *syntax.FunctionDef) {
	for arg := range annotatedParams(s.Args) {
		p.annotation(&arg.Annotation)
	}
	p.exprs(s.Args.KwDefaults)
	p.exprs(s.Args.Defaults)
	outerReturn, outerBreak := p.returnEscapes, p.breakEscapes
	p.returnEscapes, p.breakEscapes = false, false
	p.documented(&s.Body)
	p.returnEscapes, p.breakEscapes = outerReturn, outerBreak
	p.exprs(s.DecoratorList)
	p.annotation(&s.Returns)
	p.typeParams(s.TypeParams)
}

// annotation leaves alone one that is stored as text.
func (p *preprocessor) annotation(e *syntax.Expr) {
	simplify := p.simplify
	p.simplify = simplify && !p.futureAnnotations()
	p.expr(e)
	p.simplify = simplify
}

func (p *preprocessor) typeParams(list []syntax.TypeParam) {
	for _, param := range list {
		p.nodes++
		switch param := param.(type) {
		case *syntax.TypeVar:
			p.expr(&param.Bound)
			p.expr(&param.DefaultValue)
		case *syntax.ParamSpec:
			p.expr(&param.DefaultValue)
		case *syntax.TypeVarTuple:
			p.expr(&param.DefaultValue)
		}
	}
}

func (p *preprocessor) exprs(list []syntax.Expr) {
	for i := range list {
		p.expr(&list[i])
	}
}

func (p *preprocessor) expr(place *syntax.Expr) {
	p.descend()
	switch e := (*place).(type) {
	case nil, *syntax.Constant:
	case *syntax.Name:
		if p.simplify && e.ID == "__debug__" && e.Ctx == syntax.Load {
			*place = &syntax.Constant{Pos: e.Pos, Value: bc.Bool(p.Optimize == 0)}
		}
	case *syntax.BinOp:
		p.expr(&e.Left)
		p.expr(&e.Right)
		if p.simplify && e.Op == syntax.Modulo {
			*place = percentToFString(e)
		}
	default:
		syntax.Operands(e, p.expr)
	}
	p.depth--
}

func (p *preprocessor) patterns(list ...syntax.Pattern) {
	for _, pattern := range list {
		p.descend()
		switch pattern := pattern.(type) {
		case *syntax.MatchValue:
			p.literal(&pattern.Value)
		case *syntax.MatchMapping:
			for i := range pattern.Keys {
				p.literal(&pattern.Keys[i])
			}
			p.patterns(pattern.Patterns...)
		case *syntax.MatchClass:
			p.expr(&pattern.Cls)
			p.patterns(pattern.Patterns...)
			p.patterns(pattern.KwdPatterns...)
		case *syntax.MatchSequence:
			p.patterns(pattern.Patterns...)
		case *syntax.MatchOr:
			p.patterns(pattern.Patterns...)
		case *syntax.MatchAs:
			p.patterns(pattern.Pattern)
		}
		p.depth--
	}
}

// literal folds the negative and complex numbers of a pattern.
func (p *preprocessor) literal(place *syntax.Expr) {
	p.descend()
	syntax.Operands(*place, p.literal)
	p.depth--
	var value bc.Const
	switch e := (*place).(type) {
	case *syntax.UnaryOp:
		if x, ok := constantOf[bc.Const](e.Operand); ok && e.Op == syntax.USub {
			value = fold.Unary(bc.UnaryNegative, x)
		}
	case *syntax.BinOp:
		x, xOK := constantOf[bc.Const](e.Left)
		y, yOK := constantOf[bc.Const](e.Right)
		if xOK && yOK && (e.Op == syntax.Add || e.Op == syntax.Sub) {
			value = p.folder.Binary(binaryArg(e.Op), x, y)
		}
	}
	if value != nil && p.simplify {
		*place = &syntax.Constant{Pos: (*place).Position(), Value: value}
	}
}
