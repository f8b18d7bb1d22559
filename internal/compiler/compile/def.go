package compile

import (
	"slices"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/flow"
	"github.com/subpy/subpy/internal/compiler/compile/symtable"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

// firstLine returns the line on which a definition starts.
func firstLine(pos syntax.Pos, decorators []syntax.Expr) int32 {
	if len(decorators) > 0 {
		return decorators[0].Position().Line
	}
	return pos.Line
}

func (c *compiler) applyDecorators(decorators []syntax.Expr) {
	for _, decorator := range slices.Backward(decorators) {
		c.emitArg(decorator.Position(), bc.Call, 0)
	}
}

// functionDef compiles def, which is node seen as a plain function.
func (c *compiler) functionDef(node syntax.Node, def *syntax.FunctionDef) {
	c.exprs(def.DecoratorList)
	attributes := c.defaults(def.Pos, def.Args)
	if len(def.TypeParams) > 0 {
		c.genericFunction(node, def, attributes)
	} else {
		c.function(node, def, attributes)
	}
	c.applyDecorators(def.DecoratorList)
	c.storeName(def.Pos, def.Name)
}

// defaults pushes the default values, and returns the function attributes that they make up.
func (c *compiler) defaults(pos syntax.Pos, args *syntax.Arguments) (attributes int) {
	if len(args.Defaults) > 0 {
		c.exprs(args.Defaults)
		c.emitArg(pos, bc.BuildTuple, len(args.Defaults))
		attributes |= bc.FunctionDefaults
	}
	count := 0
	for i, value := range args.KwDefaults {
		if value != nil {
			c.loadConst(pos, bc.Str(c.mangle(args.KwOnlyArgs[i].Arg)))
			c.expr(value)
			count++
		}
	}
	if count > 0 {
		c.emitArg(pos, bc.BuildMap, count)
		attributes |= bc.FunctionKwDefaults
	}
	return attributes
}

func (c *compiler) declareParams(args *syntax.Arguments) {
	c.code.PosOnlyArgCount = len(args.PosOnlyArgs)
	c.code.ArgCount = len(args.PosOnlyArgs) + len(args.Args)
	c.code.KwOnlyArgCount = len(args.KwOnlyArgs)
	if args.VarArg != nil {
		c.code.Flags |= bc.FlagVarArgs
	}
	if args.KwArg != nil {
		c.code.Flags |= bc.FlagVarKeywords
	}
}

// function replaces the attributes on the stack by the function.
func (c *compiler) function(node syntax.Node, def *syntax.FunctionDef, attributes int) {
	attributes |= c.signature(node, def)
	c.enter(c.table.Scope(node, symtable.Body), def.Name, firstLine(def.Pos, def.DecoratorList))
	c.declareParams(def.Args)
	body := def.Body
	if doc := docstring(body); doc != nil {
		c.out.Const(cleanDocstring(doc))
		c.code.Flags |= bc.FlagHasDocstring
		body = body[1:]
	}
	if c.scope.Generator || c.scope.Coroutine {
		c.generatorBody(func() { c.within(region{kind: inPassive}, body) })
	} else {
		c.resume()
		c.stmts(body)
	}
	c.makeFunction(def.Pos, c.leaveWithNone(), attributes)
}

// generatorBody compiles a body so that a StopIteration that escapes from it becomes a RuntimeError.
func (c *compiler) generatorBody(body func()) {
	none := flow.NoPos()
	escaped := c.jumpAhead(none, bc.SetupCleanup)
	c.resume()
	body()
	c.loadConst(none, bc.None{})
	c.emit(none, bc.ReturnValue)
	c.place(escaped)
	c.emitArg(none, bc.CallIntrinsic1, bc.IntrinsicStopIterationError)
	c.emitArg(none, bc.Reraise, 1)
}

func (c *compiler) lambda(e *syntax.Lambda) {
	attributes := c.defaults(e.Pos, e.Args)
	c.enter(c.table.Scope(e, symtable.Body), "<lambda>", e.Line)
	c.declareParams(e.Args)
	c.resume()
	c.expr(e.Body)
	if c.scope.Generator {
		c.makeFunction(e.Pos, c.leave(), attributes)
		return
	}
	c.emit(e.Body.Position(), bc.ReturnValue)
	c.makeFunction(e.Pos, c.leaveWithNone(), attributes)
}

func (c *compiler) classDef(def *syntax.ClassDef) {
	c.exprs(def.DecoratorList)
	if len(def.TypeParams) > 0 {
		c.genericClass(def)
	} else {
		c.beginClass(def)
		c.callWith(def.Pos, arguments{pushed: 2, positional: def.Bases, keywords: def.Keywords})
	}
	c.applyDecorators(def.DecoratorList)
	c.storeName(def.Pos, def.Name)
}

// beginClass pushes __build_class__ and its first two arguments.
func (c *compiler) beginClass(def *syntax.ClassDef) {
	code := c.classBody(def)
	c.emit(def.Pos, bc.LoadBuildClass, bc.PushNull)
	c.makeFunction(def.Pos, code, 0)
	c.loadConst(def.Pos, bc.Str(def.Name))
}

func (c *compiler) classBody(def *syntax.ClassDef) *bc.Code {
	line := firstLine(def.Pos, def.DecoratorList)
	c.enter(c.table.Scope(def, symtable.Body), def.Name, line)
	c.class = def.Name
	c.resume()
	pos := syntax.Pos{Line: line, EndLine: line}
	c.loadName(pos, "__name__")
	c.storeName(pos, "__module__")
	c.loadConst(pos, bc.Str(c.code.QualName))
	c.storeName(pos, "__qualname__")
	c.loadConst(pos, bc.Int(line))
	c.storeName(pos, "__firstlineno__")
	if len(def.TypeParams) > 0 {
		c.loadName(pos, symtable.TypeParamsLocal)
		c.storeName(pos, "__type_params__")
	}
	if c.scope.NeedsClassDict {
		c.emit(pos, bc.LoadLocals)
		c.emitArg(pos, bc.StoreDeref, c.cells.find(symtable.ClassDictCell))
	}
	if c.scope.HasConditionalAnnotations {
		c.emit(pos, bc.BuildSet)
		c.emitArg(pos, bc.StoreDeref, c.cells.find(symtable.ConditionalAnnotations))
	}
	c.namespaceBody(pos, def.Body)
	c.endClassBody()
	return c.leaveWithNone()
}

// endClassBody hands the class's cells to type, which fills them in.
func (c *compiler) endClassBody() {
	none := flow.NoPos()
	slices.Sort(c.selfAttributes)
	c.loadConst(none, strTuple(slices.Compact(c.selfAttributes)))
	c.storeName(none, "__static_attributes__")
	if c.scope.NeedsClassDict {
		c.emitArg(none, bc.LoadClosure, c.cells.find(symtable.ClassDictCell))
		c.storeName(none, "__classdictcell__")
	}
	if c.scope.NeedsClassCell {
		c.emitArg(none, bc.LoadClosure, c.cells.find(symtable.ClassCell))
		c.emitArg(none, bc.Copy, 1)
		c.storeName(none, "__classcell__")
	} else {
		c.loadConst(none, bc.None{})
	}
	c.emit(none, bc.ReturnValue)
}

// noteSelfAttribute records an assignment to an attribute of self, for __static_attributes__.
func (c *compiler) noteSelfAttribute(e *syntax.Attribute) {
	if owner, ok := e.Value.(*syntax.Name); !ok || owner.ID != "self" {
		return
	}
	for u := c.outer; u != nil; u = u.outer {
		if u.scope.Kind == symtable.Class {
			u.selfAttributes = append(u.selfAttributes, e.Attr)
			return
		}
	}
}
