package compile

import (
	"github.com/subpy/subpy/internal/algo/wtf8"
	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/flow"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

func (c *compiler) exprs(list []syntax.Expr) {
	for _, e := range list {
		c.expr(e)
	}
}

// expr pushes the value of e or, according to its context, assigns to it or deletes it.
func (c *compiler) expr(e syntax.Expr) {
	switch e := e.(type) {
	case *syntax.Name:
		c.variable(e.Pos, e.ID, e.Ctx)
	case *syntax.Constant:
		c.loadConst(e.Pos, e.Value)
	case *syntax.Attribute:
		c.attribute(e)
	case *syntax.Call:
		c.call(e)
	case *syntax.Subscript:
		c.subscript(e)
	case *syntax.Slice:
		c.slice(e)
	case *syntax.BinOp:
		c.expr(e.Left)
		c.expr(e.Right)
		c.emitArg(e.Pos, bc.BinaryOp, binaryArg(e.Op))
	case *syntax.UnaryOp:
		c.unaryOp(e)
	case *syntax.BoolOp:
		c.boolOp(e)
	case *syntax.Compare:
		c.comparison(e)
	case *syntax.IfExp:
		c.ifExp(e)
	case *syntax.NamedExpr:
		c.expr(e.Value)
		c.emitArg(e.Pos, bc.Copy, 1)
		c.expr(e.Target)
	case *syntax.Lambda:
		c.lambda(e)
	case *syntax.Tuple:
		c.sequence(e.Pos, e.Elts, e.Ctx, bc.BuildTuple)
	case *syntax.List:
		c.sequence(e.Pos, e.Elts, e.Ctx, bc.BuildList)
	case *syntax.Set:
		c.display(e.Pos, bc.BuildSet, 0, e.Elts)
	case *syntax.Dict:
		c.dict(e)
	case *syntax.ListComp:
		c.comprehension(e, comprehension{"<listcomp>", bc.BuildList, bc.ListAppend, e.Generators, nil, e.Elt})
	case *syntax.SetComp:
		c.comprehension(e, comprehension{"<setcomp>", bc.BuildSet, bc.SetAdd, e.Generators, nil, e.Elt})
	case *syntax.DictComp:
		c.comprehension(e, comprehension{"<dictcomp>", bc.BuildMap, bc.MapAdd, e.Generators, e.Key, e.Value})
	case *syntax.GeneratorExp:
		c.comprehension(e, comprehension{"<genexpr>", bc.Nop, bc.YieldValue, e.Generators, nil, e.Elt})
	case *syntax.JoinedStr:
		c.fString(e)
	case *syntax.FormattedValue:
		c.formattedValue(e)
	case *syntax.TemplateStr:
		c.tString(e)
	case *syntax.Interpolation:
		c.interpolation(e)
	case *syntax.Yield:
		c.yieldExpr(e)
	case *syntax.YieldFrom:
		c.yieldFrom(e)
	case *syntax.Await:
		c.expr(e.Value)
		c.await(e.Pos, bc.AwaitExpression)
	case *syntax.Starred:
		if e.Ctx == syntax.Store {
			c.fail(e.Pos, "starred assignment target must be in a list or tuple")
		}
		c.fail(e.Pos, "can't use starred expression here")
	}
}

// exprOrNone pushes None, at pos, for an absent expression.
func (c *compiler) exprOrNone(pos syntax.Pos, e syntax.Expr) {
	if e == nil {
		c.loadConst(pos, bc.None{})
	} else {
		c.expr(e)
	}
}

func (c *compiler) unaryOp(e *syntax.UnaryOp) {
	c.expr(e.Operand)
	switch e.Op {
	case syntax.UAdd:
		c.emitArg(e.Pos, bc.CallIntrinsic1, bc.IntrinsicUnaryPositive)
	case syntax.USub:
		c.emit(e.Pos, bc.UnaryNegative)
	case syntax.Invert:
		c.emit(e.Pos, bc.UnaryInvert)
	case syntax.Not:
		c.emit(e.Pos, bc.ToBool, bc.UnaryNot)
	}
}

func (c *compiler) boolOp(e *syntax.BoolOp) {
	op, end := bc.JumpIfFalse, c.newLabel()
	if e.Op == syntax.Or {
		op = bc.JumpIfTrue
	}
	for i, value := range e.Values {
		if i > 0 {
			c.jump(e.Pos, op, end)
			c.emit(e.Pos, bc.PopTop)
		}
		c.expr(value)
	}
	c.place(end)
}

func (c *compiler) ifExp(e *syntax.IfExp) {
	otherwise := c.newLabel()
	c.jumpIf(e.Test, false, otherwise)
	c.expr(e.Body)
	end := c.jumpAhead(flow.NoPos(), bc.JumpNoInterrupt)
	c.place(otherwise)
	c.expr(e.OrElse)
	c.place(end)
}

// comparisons pushes the result of the last comparison of a chain. After each of the others it
// calls test, with the result on the stack above the operand that the next comparison shares.
func (c *compiler) comparisons(e *syntax.Compare, test func()) {
	c.checkIdentityTest(e)
	c.expr(e.Left)
	last := len(e.Ops) - 1
	for i, op := range e.Ops[:last] {
		c.expr(e.Comparators[i])
		c.emitArg(e.Pos, bc.Swap, 2)
		c.emitArg(e.Pos, bc.Copy, 2)
		c.compare(e.Pos, op)
		test()
	}
	c.expr(e.Comparators[last])
	c.compare(e.Pos, e.Ops[last])
}

func (c *compiler) comparison(e *syntax.Compare) {
	failed := c.newLabel()
	c.comparisons(e, func() {
		c.emitArg(e.Pos, bc.Copy, 1)
		c.branch(e.Pos, false, failed)
		c.emit(e.Pos, bc.PopTop)
	})
	if len(e.Ops) > 1 {
		end := c.jumpAhead(flow.NoPos(), bc.JumpNoInterrupt)
		c.place(failed)
		c.emitArg(e.Pos, bc.Swap, 2)
		c.emit(e.Pos, bc.PopTop)
		c.place(end)
	}
}

func (c *compiler) yieldExpr(e *syntax.Yield) {
	if !c.scope.IsFunctionLike() {
		c.fail(e.Pos, "'yield' outside function")
	}
	c.exprOrNone(e.Pos, e.Value)
	c.yield(e.Pos)
}

func (c *compiler) yieldFrom(e *syntax.YieldFrom) {
	if !c.scope.IsFunctionLike() {
		c.fail(e.Pos, "'yield from' outside function")
	}
	if c.scope.Coroutine {
		c.fail(e.Pos, "'yield from' inside async function")
	}
	c.expr(e.Value)
	c.emit(e.Pos, bc.GetYieldFromIter)
	c.delegate(e.Pos, bc.ResumeAfterYieldFrom)
}

// atAttribute moves the start of pos to the name in e if that is on a later line, so that a
// traceback through a chain of calls shows the right link.
func atAttribute(pos syntax.Pos, e *syntax.Attribute) syntax.Pos {
	if pos.Line == e.EndLine {
		return pos
	}
	pos.Line, pos.Col = e.EndLine, e.EndCol-int32(wtf8.RuneCount(e.Attr))
	if pos.Col < 0 {
		pos.Col, pos.EndCol = -1, -1
	}
	if pos.EndLine = max(pos.Line, pos.EndLine); pos.Line == pos.EndLine {
		pos.EndCol = max(pos.Col, pos.EndCol)
	}
	return pos
}

func (c *compiler) attribute(e *syntax.Attribute) {
	if e.Ctx == syntax.Load && c.superAttribute(e, false) {
		return
	}
	c.expr(e.Value)
	pos, name := atAttribute(e.Pos, e), c.nameIndex(e.Attr)
	switch e.Ctx {
	case syntax.Load:
		c.emitArg(pos, bc.LoadAttr, name<<1)
	case syntax.Store:
		c.noteSelfAttribute(e)
		c.emitArg(pos, bc.StoreAttr, name)
	case syntax.Del:
		c.emitArg(pos, bc.DeleteAttr, name)
	}
}

func (c *compiler) subscript(e *syntax.Subscript) {
	if e.Ctx == syntax.Load {
		c.checkSubscript(e)
	}
	c.expr(e.Value)
	c.subscriptKey(e)
	c.accessItem(e, e.Ctx)
}

// boundsOnly returns the slice in e if its two bounds are used without making an object of them.
func boundsOnly(e *syntax.Subscript) *syntax.Slice {
	if s, ok := e.Slice.(*syntax.Slice); ok && e.Ctx != syntax.Del && s.Step == nil && constantSlice(s) == nil {
		return s
	}
	return nil
}

// subscriptKey pushes what is between the brackets, and returns the number of values.
func (c *compiler) subscriptKey(e *syntax.Subscript) int {
	if s := boundsOnly(e); s != nil {
		c.exprOrNone(s.Pos, s.Lower)
		c.exprOrNone(s.Pos, s.Upper)
		return 2
	}
	c.expr(e.Slice)
	return 1
}

func (c *compiler) accessItem(e *syntax.Subscript, ctx syntax.Context) {
	switch {
	case boundsOnly(e) != nil:
		c.emit(e.Pos, [...]bc.Op{syntax.Load: bc.BinarySlice, syntax.Store: bc.StoreSlice}[ctx])
	case ctx == syntax.Load:
		c.emitArg(e.Pos, bc.BinaryOp, bc.NbSubscr)
	default:
		c.emit(e.Pos, [...]bc.Op{syntax.Store: bc.StoreSubscr, syntax.Del: bc.DeleteSubscr}[ctx])
	}
}

// constantSlice returns nil unless each part of s is absent or a constant.
func constantSlice(s *syntax.Slice) bc.Const {
	parts := [3]bc.Const{bc.None{}, bc.None{}, bc.None{}}
	for i, e := range [...]syntax.Expr{s.Lower, s.Upper, s.Step} {
		if constant, ok := e.(*syntax.Constant); ok {
			parts[i] = constant.Value
		} else if e != nil {
			return nil
		}
	}
	return bc.Slice{Start: parts[0], Stop: parts[1], Step: parts[2]}
}

func (c *compiler) slice(s *syntax.Slice) {
	if constant := constantSlice(s); constant != nil {
		c.loadConst(s.Pos, constant)
		return
	}
	c.exprOrNone(s.Pos, s.Lower)
	c.exprOrNone(s.Pos, s.Upper)
	if s.Step == nil {
		c.emitArg(s.Pos, bc.BuildSlice, 2)
		return
	}
	c.expr(s.Step)
	c.emitArg(s.Pos, bc.BuildSlice, 3)
}
