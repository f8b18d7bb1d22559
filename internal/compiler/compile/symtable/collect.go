package symtable

import (
	"strings"

	"github.com/subpy/subpy/internal/compiler/syntax"
)

// A collector walks a tree, opening scopes and recording how each uses its names.
type collector struct {
	Options
	table *Table
	scope *Scope
	class string // the innermost class, for mangling
}

// context is where in a scope the collector is.
type context struct {
	inIterable    int // counts the comprehensions whose iterable this is part of
	inTarget      bool
	inConditional bool
	unevaluated   bool // in the annotation of a function's variable
}

// open enters a new scope.
func (c *collector) open(node syntax.Node, part Part, kind Kind, name string, pos syntax.Pos) *Scope {
	outer := c.scope
	s := &Scope{
		Name: name, Kind: kind, Pos: pos, parent: outer,
		Nested:  outer.Nested || outer.IsFunctionLike(),
		Method:  outer.Kind == Class && kind == Function,
		context: context{inIterable: outer.inIterable},
	}
	if kind != Class {
		s.mangled = outer.mangled
	}
	if kind != Annotation || !c.FutureAnnotations { // text refers to nothing
		outer.Children = append(outer.Children, s)
	}
	c.table.scopes[scopeKey{node, part}] = s
	c.scope = s
	if kind == Annotation || kind == TypeVariable || kind == TypeAlias {
		c.define(FormatParam, DefParam|Use, pos)
	}
	return s
}

func (c *collector) close() { c.scope = c.scope.parent }

// seeClass lets the scope just opened look into the class around it, if the condition holds.
func (c *collector) seeClass(condition bool) {
	if condition {
		c.scope.SeesClass = true
		c.define(ClassDictCell, Use, c.scope.Pos)
	}
}

func (c *collector) mangle(name string) string { return c.scope.Mangle(c.class, name) }

func (c *collector) flagsIn(s *Scope, name string) Flags {
	return s.Lookup(s.Mangle(c.class, name)).Flags
}

func (c *collector) define(name string, flags Flags, pos syntax.Pos) {
	if flags&(DefParam|DefLocal|DefImport) != 0 {
		checkAssignable(name, syntax.Store, pos)
	}
	if flags&DefTypeParam != 0 && c.scope.mangled != nil {
		c.scope.mangled[name] = true
	}
	c.defineIn(c.scope, name, flags, pos)
}

func (c *collector) defineIn(s *Scope, name string, flags Flags, pos syntax.Pos) {
	mangled := c.mangle(name)
	sym := s.Ensure(mangled)
	switch repeated := sym.Flags & flags; {
	case repeated&DefParam != 0:
		fail(pos, "duplicate argument '%s' in function definition", name)
	case repeated&DefTypeParam != 0:
		fail(pos, "duplicate type parameter '%s'", name)
	}
	sym.Flags |= flags
	if s.inTarget {
		if sym.Flags&(DefGlobal|DefNonlocal) != 0 {
			fail(pos, "comprehension inner loop cannot rebind assignment expression target '%s'", name)
		}
		sym.Flags |= DefCompIter
	}
	if flags&DefParam != 0 {
		s.Params = append(s.Params, mangled)
	} else if flags&DefGlobal != 0 {
		c.table.Top.Ensure(mangled).Flags |= flags
	}
}

func checkAssignable(name string, ctx syntax.Context, pos syntax.Pos) {
	switch {
	case name != "__debug__":
	case ctx == syntax.Store:
		fail(pos, "cannot assign to __debug__")
	case ctx == syntax.Del:
		fail(pos, "cannot delete __debug__")
	}
}

func (c *collector) root(tree syntax.Mod) {
	switch tree := tree.(type) {
	case *syntax.Module:
		c.stmts(tree.Body)
	case *syntax.Interactive:
		c.stmts(tree.Body)
	case *syntax.Expression:
		c.expr(tree.Body)
	}
}

func (c *collector) stmts(list []syntax.Stmt) {
	for _, s := range list {
		c.stmt(s)
	}
}

func (c *collector) stmt(s syntax.Stmt) {
	c.Step()
	switch s := s.(type) {
	case *syntax.ExprStmt:
		c.expr(s.Value)
	case *syntax.Assign:
		c.exprs(s.Targets...)
		c.expr(s.Value)
	case *syntax.AugAssign:
		c.exprs(s.Target, s.Value)
	case *syntax.AnnAssign:
		c.annAssign(s)
	case *syntax.Return:
		c.exprs(s.Value)
	case *syntax.Delete:
		c.exprs(s.Targets...)
	case *syntax.Raise:
		c.exprs(s.Exc, s.Cause)
	case *syntax.Assert:
		c.exprs(s.Test, s.Msg)
	case *syntax.FunctionDef:
		c.function(s, s, false)
	case *syntax.AsyncFunctionDef:
		c.function(s, (*syntax.FunctionDef)(s), true)
	case *syntax.ClassDef:
		c.classDef(s)
	case *syntax.TypeAlias:
		c.typeAlias(s)
	case *syntax.Import:
		c.imports(s.Names)
	case *syntax.ImportFrom:
		c.imports(s.Names)
	case *syntax.Global:
		c.declare(s.Names, DefGlobal, "global", s.Pos)
	case *syntax.Nonlocal:
		c.declare(s.Names, DefNonlocal, "nonlocal", s.Pos)
	default:
		was := c.scope.inConditional
		c.scope.inConditional = true
		c.compound(s)
		c.scope.inConditional = was
	}
}

func (c *collector) compound(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.If:
		c.expr(s.Test)
		c.stmts(s.Body)
		c.stmts(s.OrElse)
	case *syntax.While:
		c.expr(s.Test)
		c.stmts(s.Body)
		c.stmts(s.OrElse)
	case *syntax.For:
		c.exprs(s.Target, s.Iter)
		c.stmts(s.Body)
		c.stmts(s.OrElse)
	case *syntax.AsyncFor:
		c.requireAsync("'async for' outside async function", s.Pos)
		c.compound((*syntax.For)(s))
	case *syntax.With:
		for _, item := range s.Items {
			c.exprs(item.ContextExpr, item.OptionalVars)
		}
		c.stmts(s.Body)
	case *syntax.AsyncWith:
		c.requireAsync("'async with' outside async function", s.Pos)
		c.compound((*syntax.With)(s))
	case *syntax.Try:
		c.stmts(s.Body)
		for _, handler := range s.Handlers {
			c.exprs(handler.Type)
			c.bindOptional(handler.Name, handler.Pos)
			c.stmts(handler.Body)
		}
		c.stmts(s.OrElse)
		c.stmts(s.FinalBody)
	case *syntax.TryStar:
		c.compound((*syntax.Try)(s))
	case *syntax.Match:
		c.expr(s.Subject)
		for _, arm := range s.Cases {
			c.patterns(arm.Pattern)
			c.exprs(arm.Guard)
			c.stmts(arm.Body)
		}
	}
}

func (c *collector) atAwaitableTop() bool { return c.TopLevelAwait && c.scope.Kind == Module }

func (c *collector) inAsyncDef() bool { return c.scope.Kind == Function && c.scope.Coroutine }

func (c *collector) requireAsync(complaint string, pos syntax.Pos) {
	if c.atAwaitableTop() {
		c.scope.Coroutine = true
	}
	if !c.scope.Coroutine {
		fail(pos, "%s", complaint)
	}
}

func (c *collector) bindOptional(name string, pos syntax.Pos) {
	if name != "" {
		c.define(name, DefLocal, pos)
	}
}

func (c *collector) patterns(list ...syntax.Pattern) {
	for _, p := range list {
		switch p := p.(type) {
		case *syntax.MatchValue:
			c.expr(p.Value)
		case *syntax.MatchSequence:
			c.patterns(p.Patterns...)
		case *syntax.MatchOr:
			c.patterns(p.Patterns...)
		case *syntax.MatchStar:
			c.bindOptional(p.Name, p.Pos)
		case *syntax.MatchAs:
			c.patterns(p.Pattern)
			c.bindOptional(p.Name, p.Pos)
		case *syntax.MatchMapping:
			c.exprs(p.Keys...)
			c.patterns(p.Patterns...)
			c.bindOptional(p.Rest, p.Pos)
		case *syntax.MatchClass:
			c.expr(p.Cls)
			c.patterns(p.Patterns...)
			for i, name := range p.KwdAttrs {
				checkAssignable(name, syntax.Store, p.KwdPatterns[i].Position())
			}
			c.patterns(p.KwdPatterns...)
		}
	}
}

func (c *collector) imports(names []*syntax.Alias) {
	for _, alias := range names {
		name, _, _ := strings.Cut(alias.Name, ".")
		if alias.AsName != "" {
			name = alias.AsName
		}
		if name != "*" {
			c.define(name, DefImport, alias.Pos)
		} else if c.scope.Kind != Module {
			fail(alias.Pos, "import * only allowed at module level")
		}
	}
}

func (c *collector) declare(names []string, flag Flags, keyword string, pos syntax.Pos) {
	for _, name := range names {
		switch flags := c.flagsIn(c.scope, name); {
		case flags&DefParam != 0:
			fail(pos, "name '%s' is parameter and %s", name, keyword)
		case flags&Use != 0:
			fail(pos, "name '%s' is used prior to %s declaration", name, keyword)
		case flags&DefAnnot != 0:
			fail(pos, "annotated name '%s' can't be %s", name, keyword)
		case flags&DefLocal != 0:
			fail(pos, "name '%s' is assigned to before %s declaration", name, keyword)
		}
		c.direct(name, flag, pos)
	}
}

func (c *collector) direct(name string, flag Flags, pos syntax.Pos) {
	c.define(name, flag, pos)
	c.scope.directives = append(c.scope.directives, directive{c.mangle(name), pos})
}

func (c *collector) annAssign(s *syntax.AnnAssign) {
	c.scope.HasAnnotations = true
	switch name, isName := s.Target.(*syntax.Name); {
	case !isName:
		c.expr(s.Target)
	case s.Simple != 0:
		checkAssignable(name.ID, syntax.Store, name.Pos)
		if flags := c.flagsIn(c.scope, name.ID); c.scope.Kind != Module && flags&DefGlobal != 0 {
			fail(s.Pos, "annotated name '%s' can't be global", name.ID)
		} else if c.scope.Kind != Module && flags&DefNonlocal != 0 {
			fail(s.Pos, "annotated name '%s' can't be nonlocal", name.ID)
		}
		c.define(name.ID, DefAnnot|DefLocal, name.Pos)
	case s.Value != nil:
		c.define(name.ID, DefLocal, name.Pos)
	default:
		checkAssignable(name.ID, syntax.Store, name.Pos)
	}
	c.variableAnnotation(s)
	c.exprs(s.Value)
}

func (c *collector) variableAnnotation(s *syntax.AnnAssign) {
	owner := c.scope
	// A module's annotations all count as conditional, since they can be read while it is still running.
	if owner.Kind == Module || owner.Kind == Class && owner.inConditional {
		owner.HasConditionalAnnotations = true
		c.define(ConditionalAnnotations, Use, s.Pos)
	}
	if owner.Annotations == nil {
		owner.Annotations = c.open(s, Signature, Annotation, "__annotate__", s.Annotation.Position())
		owner.NeedsClassDict = owner.Kind == Class && !c.FutureAnnotations
		c.seeClass(owner.NeedsClassDict)
	}
	c.scope = owner.Annotations
	c.scope.unevaluated = owner.Kind == Function
	c.expr(s.Annotation)
	c.close()
}
