package compile

import (
	"cmp"
	"strings"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/flow"
	"github.com/subpy/subpy/internal/compiler/compile/symtable"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

func (c *compiler) module(tree syntax.Mod) *bc.Code {
	c.enter(c.table.Top, "<module>", 1)
	c.resume()
	var body []syntax.Stmt
	switch tree := tree.(type) {
	case *syntax.Expression:
		c.expr(tree.Body)
		return c.leave()
	case *syntax.Module:
		body = tree.Body
	case *syntax.Interactive:
		body, c.interactive = tree.Body, true
	default:
		c.fail(flow.NoPos(), "a function type cannot be compiled")
	}
	pos := syntax.Pos{Line: 1, EndLine: 1}
	if len(body) > 0 {
		pos = body[0].Position()
	}
	if c.scope.HasConditionalAnnotations {
		c.emit(pos, bc.BuildSet)
		c.emitArg(pos, bc.StoreName, c.names.add(symtable.ConditionalAnnotations))
	}
	if n := len(body) - 1; c.ReturnsLast && n >= 0 {
		if last, ok := body[n].(*syntax.ExprStmt); ok {
			c.namespaceBody(pos, body[:n])
			c.expr(last.Value)
			return c.leave()
		}
	}
	c.namespaceBody(pos, body)
	return c.leaveWithNone()
}

// printsResults reports whether this is the top level of interactive input.
func (c *compiler) printsResults() bool { return c.interactive && c.outer == nil }

// namespaceBody compiles the statements of a module or a class.
func (c *compiler) namespaceBody(pos syntax.Pos, body []syntax.Stmt) {
	if c.futureAnnotations() && c.scope.HasAnnotations {
		c.emit(pos, bc.SetupAnnotations)
	}
	if doc := docstring(body); doc != nil && !c.printsResults() {
		c.loadConst(doc.Pos, cleanDocstring(doc))
		c.storeName(flow.NoPos(), "__doc__")
		body = body[1:]
	}
	c.stmts(body)
	c.defineAnnotate(pos)
}

func (c *compiler) stmts(list []syntax.Stmt) {
	for _, s := range list {
		c.stmt(s)
	}
}

func (c *compiler) stmt(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.ExprStmt:
		c.exprStmt(s)
	case *syntax.Assign:
		c.assign(s)
	case *syntax.AugAssign:
		c.augAssign(s)
	case *syntax.AnnAssign:
		c.annAssign(s)
	case *syntax.Delete:
		c.exprs(s.Targets)
	case *syntax.Return:
		c.returnStmt(s)
	case *syntax.Raise:
		c.raise(s)
	case *syntax.Assert:
		c.assert(s)
	case *syntax.Pass:
		c.emit(s.Pos, bc.Nop)
	case *syntax.Break:
		c.breakStmt(s.Pos)
	case *syntax.Continue:
		c.continueStmt(s.Pos)
	case *syntax.Import:
		c.importStmt(s)
	case *syntax.ImportFrom:
		c.importFrom(s)
	case *syntax.FunctionDef:
		c.functionDef(s, s)
	case *syntax.AsyncFunctionDef:
		c.functionDef(s, (*syntax.FunctionDef)(s))
	case *syntax.ClassDef:
		c.classDef(s)
	case *syntax.TypeAlias:
		c.typeAlias(s)
	case *syntax.Global, *syntax.Nonlocal:
	default:
		c.conditionalDepth++
		c.compound(s)
		c.conditionalDepth--
	}
}

func (c *compiler) compound(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.If:
		c.ifStmt(s)
	case *syntax.While:
		c.while(s)
	case *syntax.For:
		c.forStmt(s)
	case *syntax.AsyncFor:
		c.asyncFor(s)
	case *syntax.With:
		c.with(s.Items, s.Body, false)
	case *syntax.AsyncWith:
		c.with(s.Items, s.Body, true)
	case *syntax.Try:
		c.try(s, c.tryExcept)
	case *syntax.TryStar:
		c.try((*syntax.Try)(s), c.tryExceptStar)
	case *syntax.Match:
		c.match(s)
	}
}

func (c *compiler) exprStmt(s *syntax.ExprStmt) {
	if _, constant := s.Value.(*syntax.Constant); constant && !c.printsResults() {
		c.emit(s.Pos, bc.Nop)
		return
	}
	c.expr(s.Value)
	if c.printsResults() {
		c.emitArg(s.Pos, bc.CallIntrinsic1, bc.IntrinsicPrint)
	}
	c.emit(flow.NoPos(), bc.PopTop)
}

func (c *compiler) assign(s *syntax.Assign) {
	c.expr(s.Value)
	for i, target := range s.Targets {
		if i < len(s.Targets)-1 {
			c.emitArg(s.Pos, bc.Copy, 1)
		}
		c.expr(target)
	}
}

func (c *compiler) augAssign(s *syntax.AugAssign) {
	update := func() {
		c.expr(s.Value)
		c.emitArg(s.Pos, bc.BinaryOp, binaryArg(s.Op)+bc.NbInplace)
	}
	switch target := s.Target.(type) {
	case *syntax.Name:
		c.loadName(target.Pos, target.ID)
		update()
		c.storeName(target.Pos, target.ID)
	case *syntax.Attribute:
		c.expr(target.Value)
		c.emitArg(target.Pos, bc.Copy, 1)
		pos := atAttribute(target.Pos, target)
		c.emitArg(pos, bc.LoadAttr, c.nameIndex(target.Attr)<<1)
		update()
		c.emitArg(pos, bc.Swap, 2)
		c.emitArg(pos, bc.StoreAttr, c.nameIndex(target.Attr))
	case *syntax.Subscript:
		c.expr(target.Value)
		operands := 1 + c.subscriptKey(target)
		for range operands {
			c.emitArg(target.Pos, bc.Copy, operands)
		}
		c.accessItem(target, syntax.Load)
		update()
		c.bury(target.Pos, operands+1)
		c.accessItem(target, syntax.Store)
	default:
		c.fail(s.Pos, "illegal expression for augmented assignment")
	}
}

// bury moves the top of the stack down to slot depth, keeping the order of the rest.
func (c *compiler) bury(pos syntax.Pos, depth int) {
	for ; depth > 1; depth-- {
		c.emitArg(pos, bc.Swap, depth)
	}
}

func (c *compiler) raise(s *syntax.Raise) {
	operands := 0
	for _, e := range [...]syntax.Expr{s.Exc, s.Cause} {
		if e != nil {
			c.expr(e)
			operands++
		}
	}
	c.emitArg(s.Pos, bc.RaiseVarargs, operands)
}

func (c *compiler) assert(s *syntax.Assert) {
	tuple, isDisplay := s.Test.(*syntax.Tuple)
	if constant, _ := constantOf[bc.Tuple](s.Test); len(constant) > 0 || isDisplay && len(tuple.Elts) > 0 {
		c.warn(s.Pos, "assertion is always true, perhaps remove parentheses?")
	}
	if c.Optimize > 0 {
		return
	}
	end := c.newLabel()
	c.jumpIf(s.Test, true, end)
	c.emitArg(s.Pos, bc.LoadCommonConstant, bc.CommonAssertionError)
	if s.Msg != nil {
		c.expr(s.Msg)
		c.emitArg(s.Pos, bc.Call, 0)
	}
	c.emitArg(s.Test.Position(), bc.RaiseVarargs, 1)
	c.place(end)
}

func (c *compiler) importStmt(s *syntax.Import) {
	for _, alias := range s.Names {
		c.loadConst(s.Pos, bc.Int(0))
		c.loadConst(s.Pos, bc.None{})
		c.emitArg(s.Pos, bc.ImportName, c.nameIndex(alias.Name))
		top, path, dotted := strings.Cut(alias.Name, ".")
		switch {
		case alias.AsName == "":
			c.storeName(s.Pos, top)
		case dotted:
			c.importSubmoduleAs(s.Pos, path, alias.AsName)
		default:
			c.storeName(s.Pos, alias.AsName)
		}
	}
}

// importSubmoduleAs walks from the top-level package, which is on the stack, down a dotted path.
func (c *compiler) importSubmoduleAs(pos syntax.Pos, path, name string) {
	for i, part := range strings.Split(path, ".") {
		if i > 0 {
			c.emitArg(pos, bc.Swap, 2)
			c.emit(pos, bc.PopTop)
		}
		c.emitArg(pos, bc.ImportFrom, c.names.add(part))
	}
	c.storeName(pos, name)
	c.emit(pos, bc.PopTop)
}

func (c *compiler) importFrom(s *syntax.ImportFrom) {
	c.checkFuturePlace(s)
	names := make(bc.Tuple, len(s.Names))
	for i, alias := range s.Names {
		names[i] = bc.Str(alias.Name)
	}
	c.loadConst(s.Pos, bc.Int(s.Level))
	c.loadConst(s.Pos, names)
	c.emitArg(s.Pos, bc.ImportName, c.nameIndex(s.Module))
	if s.Names[0].Name == "*" {
		c.emitArg(s.Pos, bc.CallIntrinsic1, bc.IntrinsicImportStar)
		c.emit(flow.NoPos(), bc.PopTop)
		return
	}
	for _, alias := range s.Names {
		c.emitArg(s.Pos, bc.ImportFrom, c.nameIndex(alias.Name))
		c.storeName(s.Pos, cmp.Or(alias.AsName, alias.Name))
	}
	c.emit(s.Pos, bc.PopTop)
}
