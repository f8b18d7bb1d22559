package compile

import (
	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/flow"
	"github.com/subpy/subpy/internal/compiler/compile/symtable"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

func (c *compiler) emitArg(pos syntax.Pos, op bc.Op, arg int) {
	if c.budget--; c.budget < 0 {
		c.giveUp(syntax.TooComplex, "Python source too complex to compile")
	}
	c.step()
	c.out.Emit(pos, op, arg)
}

// emit appends instructions that take no argument.
func (c *compiler) emit(pos syntax.Pos, ops ...bc.Op) {
	for _, op := range ops {
		c.emitArg(pos, op, 0)
	}
}

func (c *compiler) newLabel() flow.Label   { return c.out.NewLabel() }
func (c *compiler) place(label flow.Label) { c.out.Place(label) }

// here returns a label for the next instruction.
func (c *compiler) here() flow.Label {
	label := c.newLabel()
	c.place(label)
	return label
}

// jump appends an instruction that jumps or sets a handler.
func (c *compiler) jump(pos syntax.Pos, op bc.Op, target flow.Label) { c.emitArg(pos, op, int(target)) }

// jumpAhead is jump to a new label, which the caller places.
func (c *compiler) jumpAhead(pos syntax.Pos, op bc.Op) flow.Label {
	target := c.newLabel()
	c.jump(pos, op, target)
	return target
}

func (c *compiler) loadConst(pos syntax.Pos, value bc.Const) {
	c.emitArg(pos, bc.LoadConst, c.out.Const(value))
}

func (c *compiler) mangle(name string) string { return c.scope.Mangle(c.class, name) }

// nameIndex returns the index in co_names of a name as written in the source.
func (c *compiler) nameIndex(name string) int { return c.names.add(c.mangle(name)) }

func (c *compiler) loadName(pos syntax.Pos, name string)  { c.variable(pos, name, syntax.Load) }
func (c *compiler) storeName(pos syntax.Pos, name string) { c.variable(pos, name, syntax.Store) }

// variable loads, stores or deletes a variable.
func (c *compiler) variable(pos syntax.Pos, name string, ctx syntax.Context) {
	name = c.mangle(name)
	binding := c.scope.Lookup(name).Binding
	inFunction, inClass := c.scope.IsFunctionLike(), c.scope.Kind == symtable.Class
	switch {
	case binding == symtable.Free || binding == symtable.Cell:
		c.deref(pos, name, binding, ctx)
	case binding == symtable.Local && (inFunction || c.hidden[name]):
		c.emitArg(pos, [...]bc.Op{bc.LoadFast, bc.StoreFast, bc.DeleteFast}[ctx], c.locals.add(name))
	case binding == symtable.GlobalImplicit && ctx == syntax.Load && c.scope.SeesClass:
		c.emitArg(pos, bc.LoadDeref, c.freeIndex(symtable.ClassDictCell))
		c.emitArg(pos, bc.LoadFromDictOrGlobals, c.names.add(name))
	case binding == symtable.GlobalExplicit || binding == symtable.GlobalImplicit && inFunction,
		ctx == syntax.Load && inClass && c.inlinedDepth > 0:
		if ctx == syntax.Load {
			c.emitArg(pos, bc.LoadGlobal, c.names.add(name)<<1)
		} else {
			c.emitArg(pos, [...]bc.Op{syntax.Store: bc.StoreGlobal, syntax.Del: bc.DeleteGlobal}[ctx], c.names.add(name))
		}
	default:
		c.emitArg(pos, [...]bc.Op{bc.LoadName, bc.StoreName, bc.DeleteName}[ctx], c.names.add(name))
	}
}

func (c *compiler) deref(pos syntax.Pos, name string, binding symtable.Binding, ctx syntax.Context) {
	op := [...]bc.Op{bc.LoadDeref, bc.StoreDeref, bc.DeleteDeref}[ctx]
	switch {
	case ctx != syntax.Load:
	case c.scope.Kind == symtable.Class && c.inlinedDepth == 0:
		op = bc.LoadFromDictOrDeref
		c.emit(pos, bc.LoadLocals)
	case c.scope.SeesClass:
		op = bc.LoadFromDictOrDeref
		c.emitArg(pos, bc.LoadDeref, c.freeIndex(symtable.ClassDictCell))
	}
	c.emitArg(pos, op, c.derefIndex(name, binding))
}

func (c *compiler) derefIndex(name string, binding symtable.Binding) int {
	if binding == symtable.Cell {
		return c.cells.add(name)
	}
	return c.freeIndex(name)
}

// captureBinding says whether an inner scope that captures name gets it from a cell or a free variable.
func (c *compiler) captureBinding(name string) symtable.Binding {
	if c.scope.Kind == symtable.Class && symtable.IsClassCell(name) {
		return symtable.Cell
	}
	return c.scope.Lookup(name).Binding
}

// makeFunction turns code into a function. The attributes that are named must be on the stack.
func (c *compiler) makeFunction(pos syntax.Pos, code *bc.Code, attributes int) {
	captures := 0
	for slot, kind := range code.LocalKinds {
		if name := code.LocalNames[slot]; kind&bc.KindFree != 0 {
			c.emitArg(pos, bc.LoadClosure, c.derefIndex(name, c.captureBinding(name)))
			captures++
		}
	}
	if captures > 0 {
		c.emitArg(pos, bc.BuildTuple, captures)
		attributes |= bc.FunctionClosure
	}
	c.loadConst(pos, code)
	c.emit(pos, bc.MakeFunction)
	for _, attribute := range [...]int{bc.FunctionClosure, bc.FunctionAnnotate, bc.FunctionKwDefaults, bc.FunctionDefaults} {
		if attributes&attribute != 0 {
			c.emitArg(pos, bc.SetFunctionAttribute, attribute)
		}
	}
}

// yield suspends the frame with the value on top of the stack.
func (c *compiler) yield(pos syntax.Pos) {
	if c.scope.Generator && c.scope.Coroutine {
		c.emitArg(pos, bc.CallIntrinsic1, bc.IntrinsicAsyncGenWrap)
	}
	c.emit(pos, bc.YieldValue)
	c.emitArg(pos, bc.Resume, bc.ResumeAfterYield)
}

// delegate drives the iterator on top of the stack, and replaces it by its result.
// It returns the label of the loop.
func (c *compiler) delegate(pos syntax.Pos, resume int) flow.Label {
	c.loadConst(pos, bc.None{})
	loop := c.here()
	done := c.jumpAhead(pos, bc.Send)
	thrown := c.jumpAhead(pos, bc.SetupFinally) // throw and close may end the iterator
	c.emitArg(pos, bc.YieldValue, 1)
	c.emit(flow.NoPos(), bc.PopBlock)
	c.emitArg(pos, bc.Resume, resume)
	c.jump(pos, bc.JumpNoInterrupt, loop)
	c.place(thrown)
	c.emit(pos, bc.CleanupThrow)
	c.place(done)
	c.emit(pos, bc.EndSend)
	return loop
}

// await replaces the value on top of the stack by its result. origin is an argument of GetAwaitable.
func (c *compiler) await(pos syntax.Pos, origin int) {
	c.emitArg(pos, bc.GetAwaitable, origin)
	c.delegate(pos, bc.ResumeAfterAwait)
}

// compare applies a comparison operator.
func (c *compiler) compare(pos syntax.Pos, op syntax.CmpOperator) {
	// The outcomes that make a comparison true.
	const unordered, less, greater, equal = 1, 2, 4, 8
	switch op {
	case syntax.Is, syntax.IsNot:
		c.emitArg(pos, bc.IsOp, int(op-syntax.Is))
	case syntax.In, syntax.NotIn:
		c.emitArg(pos, bc.ContainsOp, int(op-syntax.In))
	default:
		c.emitArg(pos, bc.CompareOp, [...]int{
			syntax.Eq:    bc.CmpEq<<bc.CmpShift | equal,
			syntax.NotEq: bc.CmpNe<<bc.CmpShift | unordered | less | greater,
			syntax.Lt:    bc.CmpLt<<bc.CmpShift | less,
			syntax.LtE:   bc.CmpLe<<bc.CmpShift | less | equal,
			syntax.Gt:    bc.CmpGt<<bc.CmpShift | greater,
			syntax.GtE:   bc.CmpGe<<bc.CmpShift | greater | equal,
		}[op])
	}
}

func binaryArg(op syntax.Operator) int {
	return [...]int{
		syntax.Add: bc.NbAdd, syntax.Sub: bc.NbSubtract, syntax.Mult: bc.NbMultiply, syntax.MatMult: bc.NbMatrixMultiply,
		syntax.Div: bc.NbTrueDivide, syntax.FloorDiv: bc.NbFloorDivide, syntax.Modulo: bc.NbRemainder, syntax.Pow: bc.NbPower,
		syntax.LShift: bc.NbLshift, syntax.RShift: bc.NbRshift,
		syntax.BitOr: bc.NbOr, syntax.BitXor: bc.NbXor, syntax.BitAnd: bc.NbAnd,
	}[op]
}

func strTuple(items []string) bc.Tuple {
	tuple := make(bc.Tuple, len(items))
	for i, s := range items {
		tuple[i] = bc.Str(s)
	}
	return tuple
}
