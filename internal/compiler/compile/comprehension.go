package compile

import (
	"cmp"
	"slices"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/flow"
	"github.com/subpy/subpy/internal/compiler/compile/symtable"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

// A comprehension is any of the three displays, or a generator expression.
type comprehension struct {
	name       string
	build, add bc.Op
	clauses    []*syntax.Comprehension
	key, value syntax.Expr // only a dict has a key
}

// resultPos returns the position of the element, or of the key and value together.
func (comp *comprehension) resultPos() syntax.Pos {
	pos := comp.value.Position()
	if comp.key != nil {
		pos.Line, pos.Col = comp.key.Position().Line, comp.key.Position().Col
	}
	return pos
}

func (c *compiler) comprehension(e syntax.Expr, comp comprehension) {
	if len(comp.clauses) > syntax.MaxDepth {
		c.giveUp(syntax.TooDeep, "maximum recursion depth exceeded during compilation")
	}
	pos, scope := e.Position(), c.table.Scope(e, symtable.Body)
	if scope.Inlined {
		c.iterator(comp.clauses[0])
		c.inlinedComprehension(pos, scope, &comp)
		return
	}
	c.enter(scope, comp.name, pos.Line)
	c.code.ArgCount = 1
	loops := func() {
		c.emitArg(pos, bc.LoadFast, 0)
		c.clause(pos, &comp, 0, 0)
	}
	if scope.Generator {
		c.generatorBody(loops)
	} else {
		c.resume()
		c.emit(pos, comp.build)
		loops()
		c.emit(pos, bc.ReturnValue)
	}
	c.makeFunction(pos, c.leaveWithNone(), 0)
	c.iterator(comp.clauses[0])
	c.emitArg(pos, bc.Call, 0)
	if scope.Coroutine && !scope.Generator {
		c.await(pos, bc.AwaitExpression)
	}
}

func (c *compiler) iterator(clause *syntax.Comprehension) {
	c.expr(clause.Iter)
	if clause.IsAsync != 0 {
		c.emit(clause.Iter.Position(), bc.GetAiter)
	} else {
		c.emit(clause.Iter.Position(), bc.GetIter)
	}
}

// soleItem returns x if the clause is "for name in [x]", the idiom for an assignment.
func soleItem(clause *syntax.Comprehension) syntax.Expr {
	var items []syntax.Expr
	switch iterable := clause.Iter.(type) {
	case *syntax.List:
		items = iterable.Elts
	case *syntax.Tuple:
		items = iterable.Elts
	}
	if len(items) != 1 || isStarred(items[0]) || clause.IsAsync != 0 {
		return nil
	}
	return items[0]
}

// clause compiles the loop of clause i and all within it. The first clause's iterator is already on the
// stack. depth counts the iterators that outer clauses have put above the result.
func (c *compiler) clause(pos syntax.Pos, comp *comprehension, i, depth int) {
	clause := comp.clauses[i]
	if i > 0 {
		if item := soleItem(clause); item != nil {
			c.expr(item)
			c.clauseBody(pos, comp, i, depth)
			return
		}
		c.iterator(clause)
	}
	start := c.here()
	if clause.IsAsync == 0 {
		finished := c.jumpAhead(clause.Iter.Position(), bc.ForIter)
		c.jump(c.clauseBody(pos, comp, i, depth+1), bc.Jump, start)
		c.place(finished)
		c.emit(flow.NoPos(), bc.EndFor, bc.PopIter)
		return
	}
	c.pushRegion(region{kind: inPassive, pos: pos})
	finished, send := c.awaitNext(pos)
	c.jump(c.clauseBody(pos, comp, i, depth+1), bc.Jump, start)
	c.popRegion()
	c.place(finished)
	c.jump(pos, bc.EndAsyncFor, send)
}

// clauseBody assigns the item on the stack and uses it. It returns the position for the jump back.
func (c *compiler) clauseBody(pos syntax.Pos, comp *comprehension, i, depth int) syntax.Pos {
	clause, next := comp.clauses[i], c.newLabel()
	defer c.place(next)
	c.expr(clause.Target)
	for _, condition := range clause.Ifs {
		c.jumpIf(condition, false, next)
	}
	if i+1 < len(comp.clauses) {
		c.clause(pos, comp, i+1, depth)
		return cmp.Or(comp.key, comp.value).Position()
	}
	if comp.key != nil {
		c.expr(comp.key)
	}
	c.expr(comp.value)
	if comp.add == bc.YieldValue {
		c.yield(comp.resultPos())
		c.emit(comp.resultPos(), bc.PopTop)
	} else {
		c.emitArg(comp.resultPos(), comp.add, depth+1)
	}
	return comp.resultPos()
}

// inlinedComprehension runs a comprehension in the current frame. Its variables share slots with
// any of the same name outside, whose values wait on the stack under the result.
func (c *compiler) inlinedComprehension(pos syntax.Pos, scope *symtable.Scope, comp *comprehension) {
	defer c.borrowScope(scope)()
	saved := c.saveVariables(pos, scope)
	var raised flow.Label
	if len(saved) > 0 {
		c.emitArg(pos, bc.Swap, len(saved)+1)
		raised = c.jumpAhead(pos, bc.SetupFinally)
	}
	c.emit(pos, comp.build)
	c.emitArg(pos, bc.Swap, 2)
	c.clause(pos, comp, 0, 0)
	if len(saved) == 0 {
		return
	}
	none := flow.NoPos()
	c.emit(none, bc.PopBlock)
	end := c.jumpAhead(none, bc.JumpNoInterrupt)
	c.place(raised)
	c.emitArg(none, bc.Swap, 2)
	c.emit(none, bc.PopTop)
	c.restoreVariables(pos, saved)
	c.emitArg(none, bc.Reraise, 0)
	c.place(end)
	c.restoreVariables(pos, saved)
}

// isOwnVariable reports whether a symbol of a comprehension is assigned by one of its clauses.
func isOwnVariable(sym symtable.Symbol) bool {
	return sym.Flags&symtable.DefLocal != 0 && sym.Flags&symtable.DefNonlocal == 0
}

// borrowScope makes names resolve as they do in the comprehension, until undo is called.
func (c *compiler) borrowScope(inner *symtable.Scope) (undo func()) {
	u := c.unit
	inClassBody := u.scope.Kind == symtable.Class && u.inlinedDepth == 0
	u.inlinedDepth++
	var outer []symtable.Symbol
	var hidden []string
	for _, sym := range inner.Symbols {
		if sym.Flags&symtable.DefParam != 0 {
			continue
		}
		own := u.scope.Ensure(sym.Name)
		shared := sym.Binding == symtable.Free || sym.Binding == symtable.Cell && own.Binding == symtable.Free
		if inClassBody || sym.Binding != own.Binding && !shared {
			outer = append(outer, *own)
			own.Flags, own.Binding = sym.Flags, sym.Binding
		}
		if (inClassBody || isOwnVariable(sym)) && !u.scope.IsFunctionLike() && !u.hidden[sym.Name] {
			if u.hidden == nil {
				u.hidden = map[string]bool{}
			}
			u.hidden[sym.Name] = true
			hidden = append(hidden, sym.Name)
		}
	}
	return func() {
		u.inlinedDepth--
		for _, sym := range outer {
			*u.scope.Find(sym.Name) = sym
		}
		for _, name := range hidden {
			u.hidden[name] = false
		}
	}
}

// saveVariables pushes what is in the slots that the comprehension uses, and returns those.
func (c *compiler) saveVariables(pos syntax.Pos, inner *symtable.Scope) (slots []int) {
	for _, sym := range inner.Symbols {
		if !isOwnVariable(sym) {
			continue
		}
		slot := c.locals.add(sym.Name)
		slots = append(slots, slot)
		c.emitArg(pos, bc.LoadFastAndClear, slot)
		if sym.Binding == symtable.Cell {
			c.emitArg(pos, bc.MakeCell, c.derefIndex(sym.Name, c.scope.Lookup(sym.Name).Binding))
		}
	}
	return slots
}

func (c *compiler) restoreVariables(pos syntax.Pos, slots []int) {
	c.emitArg(pos, bc.Swap, len(slots)+1)
	for _, slot := range slices.Backward(slots) {
		c.emitArg(pos, bc.StoreFastMaybeNull, slot)
	}
}
