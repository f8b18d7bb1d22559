package symtable

import (
	"slices"

	"github.com/subpy/subpy/internal/compiler/syntax"
)

// function collects def, which is node seen as a plain function.
func (c *collector) function(node syntax.Node, def *syntax.FunctionDef, async bool) {
	c.define(def.Name, DefLocal, def.Pos)
	c.defaults(def.Args)
	c.exprs(def.DecoratorList...)
	if len(def.TypeParams) > 0 {
		c.openGenerics(node, def.Name)
		defer c.close()
		c.define(DefaultsParam, DefParam, def.Pos)
		if slices.ContainsFunc(def.Args.KwDefaults, func(e syntax.Expr) bool { return e != nil }) {
			c.define(KwDefaultsParam, DefParam, def.Pos)
		}
		c.typeParams(def.TypeParams)
	}
	c.signature(node, def)
	c.open(node, Body, Function, def.Name, def.Pos).Coroutine = async
	c.params(def.Args)
	c.stmts(def.Body)
	c.close()
}

func (c *collector) defaults(args *syntax.Arguments) {
	c.exprs(args.Defaults...)
	c.exprs(args.KwDefaults...)
}

func (c *collector) params(args *syntax.Arguments) {
	for _, group := range [...][]*syntax.Arg{args.PosOnlyArgs, args.Args, args.KwOnlyArgs, {args.VarArg, args.KwArg}} {
		for _, arg := range group {
			if arg != nil {
				c.define(arg.Arg, DefParam, arg.Pos)
			}
		}
	}
}

func (c *collector) signature(node syntax.Node, def *syntax.FunctionDef) {
	inClass := c.scope.Kind == Class || c.scope.SeesClass
	s := c.open(node, Signature, Annotation, "__annotate__", def.Pos)
	c.seeClass(inClass)
	args := def.Args
	for _, group := range [...][]*syntax.Arg{args.PosOnlyArgs, args.Args, {args.VarArg, args.KwArg}, args.KwOnlyArgs} {
		for _, arg := range group {
			if arg != nil && arg.Annotation != nil {
				s.HasAnnotations = true
				c.expr(arg.Annotation)
			}
		}
	}
	if def.Returns != nil {
		s.HasAnnotations = true
		c.expr(def.Returns)
	}
	c.close()
}

func (c *collector) classDef(def *syntax.ClassDef) {
	c.define(def.Name, DefLocal, def.Pos)
	c.exprs(def.DecoratorList...)
	outerClass, generic := c.class, len(def.TypeParams) > 0
	if generic {
		c.openGenerics(def, def.Name)
		defer c.close()
		c.define(TypeParamsLocal, DefLocal|Use, def.Pos)
		c.define(GenericBase, DefLocal|Use, def.Pos)
		c.class, c.scope.mangled = def.Name, map[string]bool{}
		c.typeParams(def.TypeParams)
	}
	c.exprs(def.Bases...)
	c.keywords(def.Keywords)
	c.open(def, Body, Class, def.Name, def.Pos)
	c.class = def.Name
	if generic {
		c.define("__type_params__", DefLocal, def.Pos)
		c.define(TypeParamsLocal, Use, def.Pos)
	}
	c.stmts(def.Body)
	c.close()
	c.class = outerClass
}

func (c *collector) typeAlias(alias *syntax.TypeAlias) {
	c.expr(alias.Name)
	name, inClass := alias.Name.(*syntax.Name).ID, c.scope.Kind == Class
	if len(alias.TypeParams) > 0 {
		c.openGenerics(alias, name)
		defer c.close()
		c.typeParams(alias.TypeParams)
	}
	c.open(alias, Body, TypeAlias, name, alias.Pos)
	c.seeClass(inClass)
	c.expr(alias.Value)
	c.close()
}

func (c *collector) openGenerics(node syntax.Node, name string) {
	inClass := c.scope.Kind == Class
	c.open(node, Generics, TypeParameters, name, node.Position())
	c.seeClass(inClass)
}

func (c *collector) typeParams(list []syntax.TypeParam) {
	for _, param := range list {
		switch param := param.(type) {
		case *syntax.TypeVar:
			c.typeParam(param.Name, param.Pos)
			role := "a TypeVar bound"
			if _, ok := param.Bound.(*syntax.Tuple); ok {
				role = "a TypeVar constraint"
			}
			c.lazyValue(param, Body, param.Name, param.Bound, role)
			c.lazyValue(param, Default, param.Name, param.DefaultValue, "a TypeVar default")
		case *syntax.TypeVarTuple:
			c.typeParam(param.Name, param.Pos)
			c.lazyValue(param, Default, param.Name, param.DefaultValue, "a TypeVarTuple default")
		case *syntax.ParamSpec:
			c.typeParam(param.Name, param.Pos)
			c.lazyValue(param, Default, param.Name, param.DefaultValue, "a ParamSpec default")
		}
	}
}

func (c *collector) typeParam(name string, pos syntax.Pos) {
	c.define(name, DefTypeParam|DefLocal, pos)
	if name == ClassDictCell {
		fail(pos, "reserved name '%s' cannot be used for type parameter", name)
	}
}

func (c *collector) lazyValue(param syntax.Node, part Part, name string, value syntax.Expr, role string) {
	if value == nil {
		return
	}
	inClass := c.scope.SeesClass
	c.open(param, part, TypeVariable, name, value.Position()).role = role
	c.seeClass(inClass)
	c.expr(value)
	c.close()
}
