package symtable

import (
	"slices"

	"github.com/subpy/subpy/internal/compiler/syntax"
)

// exprs skips absent expressions.
func (c *collector) exprs(list ...syntax.Expr) {
	for _, e := range list {
		if e != nil {
			c.expr(e)
		}
	}
}

func (c *collector) operands(e syntax.Expr) {
	syntax.Operands(e, func(operand *syntax.Expr) { c.expr(*operand) })
}

func (c *collector) expr(e syntax.Expr) {
	c.Step()
	switch e := e.(type) {
	case *syntax.Constant:
	case *syntax.Name:
		c.name(e)
	case *syntax.Attribute:
		checkAssignable(e.Attr, e.Ctx, e.Pos)
		c.expr(e.Value)
	case *syntax.Call:
		c.expr(e.Func)
		c.exprs(e.Args...)
		c.keywords(e.Keywords)
	case *syntax.NamedExpr:
		c.namedExpr(e)
	case *syntax.Lambda:
		c.defaults(e.Args)
		c.open(e, Body, Function, "lambda", e.Pos)
		c.params(e.Args)
		c.expr(e.Body)
		c.close()
	case *syntax.GeneratorExp:
		c.comprehension(e, "genexpr", generatorExpression, e.Generators, e.Elt)
	case *syntax.ListComp:
		c.comprehension(e, "listcomp", "list comprehension", e.Generators, e.Elt)
	case *syntax.SetComp:
		c.comprehension(e, "setcomp", "set comprehension", e.Generators, e.Elt)
	case *syntax.DictComp:
		c.comprehension(e, "dictcomp", "dict comprehension", e.Generators, e.Value, e.Key)
	case *syntax.Yield, *syntax.YieldFrom:
		c.forbidInLazyScope("yield expression", e.Position())
		c.operands(e)
		c.scope.Generator = true
		if c.scope.comprehension != "" {
			fail(e.Position(), "'yield' inside %s", c.scope.comprehension)
		}
	case *syntax.Await:
		c.await(e)
	default:
		c.operands(e)
	}
}

func (c *collector) name(e *syntax.Name) {
	switch {
	case c.scope.unevaluated:
	case e.Ctx != syntax.Load:
		checkAssignable(e.ID, e.Ctx, e.Pos)
		c.define(e.ID, DefLocal, e.Pos)
	default:
		c.define(e.ID, Use, e.Pos)
		if e.ID == "super" && c.scope.IsFunctionLike() {
			c.define(ClassCell, Use, e.Pos)
		}
	}
}

func (c *collector) keywords(list []*syntax.Keyword) {
	for _, keyword := range list {
		checkAssignable(keyword.Arg, syntax.Store, keyword.Pos)
	}
	for _, keyword := range list {
		c.expr(keyword.Value)
	}
}

// forbidInLazyScope rejects what would show that annotations and the like run in a scope of their own.
func (c *collector) forbidInLazyScope(what string, pos syntax.Pos) {
	switch c.scope.Kind {
	case Annotation:
		fail(pos, "%s cannot be used within an annotation", what)
	case TypeVariable:
		fail(pos, "%s cannot be used within %s", what, c.scope.role)
	case TypeAlias:
		fail(pos, "%s cannot be used within a type alias", what)
	case TypeParameters:
		fail(pos, "%s cannot be used within the definition of a generic", what)
	}
}

func (c *collector) await(e *syntax.Await) {
	c.forbidInLazyScope("await expression", e.Pos)
	switch {
	case c.atAwaitableTop():
	case !c.scope.IsFunctionLike():
		fail(e.Pos, "'await' outside function")
	case !c.inAsyncDef() && c.scope.comprehension == "":
		fail(e.Pos, "'await' outside async function")
	}
	c.expr(e.Value)
	c.scope.Coroutine = true
}

const generatorExpression = "generator expression"

func (c *collector) comprehension(e syntax.Expr, name, kind string, clauses []*syntax.Comprehension, results ...syntax.Expr) {
	c.iterable(clauses[0].Iter)
	s := c.open(e, Body, Function, name, e.Position())
	s.comprehension = kind
	s.Coroutine = slices.ContainsFunc(clauses, func(clause *syntax.Comprehension) bool { return clause.IsAsync != 0 })
	c.define(IteratorParam, DefParam, s.Pos)
	for i, clause := range clauses {
		s.inTarget = true
		c.expr(clause.Target)
		s.inTarget = false
		if i > 0 {
			c.iterable(clause.Iter)
		}
		c.exprs(clause.Ifs...)
	}
	c.exprs(results...)
	s.Generator = kind == generatorExpression
	c.close()
	if s.Coroutine && !s.Generator {
		if !c.inAsyncDef() && c.scope.comprehension == "" && !c.atAwaitableTop() {
			fail(s.Pos, "asynchronous comprehension outside of an asynchronous function")
		}
		c.scope.Coroutine = true
	}
}

func (c *collector) iterable(e syntax.Expr) {
	c.scope.inIterable++
	c.expr(e)
	c.scope.inIterable--
}

func (c *collector) namedExpr(e *syntax.NamedExpr) {
	c.forbidInLazyScope("named expression", e.Pos)
	if c.scope.inIterable > 0 {
		fail(e.Pos, "assignment expression cannot be used in a comprehension iterable expression")
	}
	if c.scope.comprehension != "" {
		c.bindOutsideComprehension(e.Target.(*syntax.Name))
	}
	c.operands(e)
}

// bindOutsideComprehension makes the target of := a variable of the scope around the comprehension.
func (c *collector) bindOutsideComprehension(target *syntax.Name) {
	const complaint = "assignment expression within a comprehension cannot be used "
	name, pos, owner := target.ID, target.Pos, c.scope
	for ; owner.comprehension != "" || owner.Kind == Annotation; owner = owner.parent {
		if flags := c.flagsIn(owner, name); flags&DefCompIter != 0 && flags&DefLocal != 0 {
			fail(pos, "assignment expression cannot rebind comprehension iteration variable '%s'", name)
		}
	}
	switch owner.Kind {
	case Function:
		if c.flagsIn(owner, name)&DefGlobal != 0 {
			c.direct(name, DefGlobal, pos)
		} else {
			c.direct(name, DefNonlocal, pos)
		}
		c.defineIn(owner, name, DefLocal, pos)
	case Module:
		c.direct(name, DefGlobal, pos)
	case Class:
		fail(pos, complaint+"in a class body")
	case TypeParameters:
		fail(pos, complaint+"within the definition of a generic")
	case TypeAlias:
		fail(pos, complaint+"in a type alias")
	case TypeVariable:
		fail(pos, complaint+"in a TypeVar bound")
	}
}
