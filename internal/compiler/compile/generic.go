package compile

import (
	"math/bits"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/symtable"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

// A generic definition runs inside a function of its own, whose variables are the type parameters.

func (c *compiler) enterGenerics(node syntax.Node, name string, line int32) {
	c.enter(c.table.Scope(node, symtable.Generics), "<generic parameters of "+name+">", line)
	c.resume()
}

// runGenerics ends the function and calls it, with arguments that are already on the stack.
func (c *compiler) runGenerics(pos syntax.Pos, args int) {
	c.code.ArgCount = args
	c.makeFunction(pos, c.leave(), 0)
	if args == 0 {
		c.emit(pos, bc.PushNull)
		c.emitArg(pos, bc.Call, 0)
		return
	}
	c.emitArg(pos, bc.Swap, args+1)
	c.emitArg(pos, bc.Call, args-1) // the first argument stands where self would
}

func (c *compiler) genericFunction(node syntax.Node, def *syntax.FunctionDef, attributes int) {
	args := bits.OnesCount(uint(attributes)) // the defaults were evaluated outside
	if args == 2 {
		c.emitArg(def.Pos, bc.Swap, 2)
	}
	c.enterGenerics(node, def.Name, firstLine(def.Pos, def.DecoratorList))
	c.typeParams(def.TypeParams)
	for i := range args {
		c.emitArg(def.Pos, bc.LoadFast, i)
	}
	c.function(node, def, attributes)
	c.emitArg(def.Pos, bc.Swap, 2)
	c.emitArg(def.Pos, bc.CallIntrinsic2, bc.IntrinsicSetFunctionTypeParams)
	c.runGenerics(def.Pos, args)
}

func (c *compiler) genericClass(def *syntax.ClassDef) {
	c.enterGenerics(def, def.Name, firstLine(def.Pos, def.DecoratorList))
	c.class = def.Name
	c.typeParams(def.TypeParams)
	c.storeName(def.Pos, symtable.TypeParamsLocal)
	c.beginClass(def)
	c.loadName(def.Pos, symtable.TypeParamsLocal)
	c.emitArg(def.Pos, bc.CallIntrinsic1, bc.IntrinsicSubscriptGeneric)
	c.storeName(def.Pos, symtable.GenericBase)
	bases := append(def.Bases[:len(def.Bases):len(def.Bases)], &syntax.Name{Pos: def.Pos, ID: symtable.GenericBase})
	c.callWith(def.Pos, arguments{pushed: 2, positional: bases, keywords: def.Keywords})
	c.runGenerics(def.Pos, 0)
}

func (c *compiler) typeAlias(s *syntax.TypeAlias) {
	name, generic := s.Name.(*syntax.Name).ID, len(s.TypeParams) > 0
	if generic {
		c.enterGenerics(s, name, s.Line)
		c.loadConst(s.Pos, bc.Str(name))
		c.typeParams(s.TypeParams)
	} else {
		c.loadConst(s.Pos, bc.Str(name))
		c.loadConst(s.Pos, bc.None{})
	}
	c.lazyValue(s.Pos, c.table.Scope(s, symtable.Body), s.Value, c.expr)
	c.emitArg(s.Pos, bc.BuildTuple, 3)
	c.emitArg(s.Pos, bc.CallIntrinsic1, bc.IntrinsicTypeAlias)
	if generic {
		c.runGenerics(s.Pos, 0)
	}
	c.storeName(s.Pos, name)
}

// lazyValue pushes a function that evaluates value when it is first needed.
func (c *compiler) lazyValue(pos syntax.Pos, scope *symtable.Scope, value syntax.Expr, evaluate func(syntax.Expr)) {
	c.loadConst(pos, bc.Tuple{bc.Int(formatValue)})
	c.enterAnnotate(pos, scope)
	evaluate(value)
	c.emit(pos, bc.ReturnValue)
	c.makeFunction(pos, c.leaveWithNone(), bc.FunctionDefaults)
}

// typeParams binds the type parameters, and pushes a tuple of them.
func (c *compiler) typeParams(params []syntax.TypeParam) {
	seenDefault := false
	for _, param := range params {
		pos := param.Position()
		name, fallback := c.newTypeParam(param)
		if fallback != nil {
			seenDefault = true
			c.lazyValue(fallback.Position(), c.table.Scope(param, symtable.Default), fallback, func(e syntax.Expr) {
				if _, variadic := param.(*syntax.TypeVarTuple); variadic {
					c.unpackedAnnotation(e.Position(), e)
				} else {
					c.expr(e)
				}
			})
			c.emitArg(pos, bc.CallIntrinsic2, bc.IntrinsicSetTypeParamDefault)
		} else if seenDefault {
			c.fail(pos, "non-default type parameter '%s' follows default type parameter", name)
		}
		c.emitArg(pos, bc.Copy, 1)
		c.storeName(pos, name)
	}
	c.emitArg(params[0].Position(), bc.BuildTuple, len(params))
}

// newTypeParam pushes a type parameter that has no default yet.
func (c *compiler) newTypeParam(param syntax.TypeParam) (name string, fallback syntax.Expr) {
	var bound syntax.Expr
	var intrinsic int
	switch param := param.(type) {
	case *syntax.TypeVar:
		name, fallback, intrinsic, bound = param.Name, param.DefaultValue, bc.IntrinsicTypeVar, param.Bound
	case *syntax.ParamSpec:
		name, fallback, intrinsic = param.Name, param.DefaultValue, bc.IntrinsicParamSpec
	case *syntax.TypeVarTuple:
		name, fallback, intrinsic = param.Name, param.DefaultValue, bc.IntrinsicTypeVarTuple
	}
	pos := param.Position()
	c.loadConst(pos, bc.Str(name))
	if bound == nil {
		c.emitArg(pos, bc.CallIntrinsic1, intrinsic)
		return name, fallback
	}
	c.lazyValue(bound.Position(), c.table.Scope(param, symtable.Body), bound, c.expr)
	intrinsic = bc.IntrinsicTypeVarWithBound
	if _, constrained := bound.(*syntax.Tuple); constrained {
		intrinsic = bc.IntrinsicTypeVarWithConstraints
	}
	c.emitArg(pos, bc.CallIntrinsic2, intrinsic)
	return name, fallback
}
