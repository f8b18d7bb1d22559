package compile

import (
	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/flow"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

// try compiles a try statement, leaving all but its finally clause to withHandlers.
func (c *compiler) try(s *syntax.Try, withHandlers func(*syntax.Try)) {
	if len(s.FinalBody) == 0 {
		withHandlers(s)
		return
	}
	none := flow.NoPos()
	raised := c.jumpAhead(s.Pos, bc.SetupFinally)
	c.pushRegion(region{kind: inTryFinally, pos: s.Pos, finally: s.FinalBody})
	if len(s.Handlers) > 0 {
		withHandlers(s)
	} else {
		c.stmts(s.Body)
	}
	c.emit(none, bc.PopBlock)
	c.popRegion()
	c.stmts(s.FinalBody)
	end := c.jumpAhead(none, bc.JumpNoInterrupt)

	c.place(raised)
	restore := c.beginHandling(none)
	c.within(region{kind: inFinallyRaise, pos: none}, s.FinalBody)
	c.emitArg(none, bc.Reraise, 0)
	c.restoreAndReraise(restore)
	c.place(end)
}

// beginHandling makes the exception on the stack the current one. The label that it returns,
// for a second exception, goes to restoreAndReraise.
func (c *compiler) beginHandling(pos syntax.Pos) flow.Label {
	restore := c.jumpAhead(pos, bc.SetupCleanup)
	c.emit(pos, bc.PushExcInfo)
	return restore
}

func (c *compiler) restoreAndReraise(label flow.Label) {
	none := flow.NoPos()
	c.place(label)
	c.emitArg(none, bc.Copy, 3)
	c.emit(none, bc.PopExcept)
	c.emitArg(none, bc.Reraise, 1)
}

// forget unbinds the variable of an except clause, if it has one, even if the clause deleted it.
func (c *compiler) forget(pos syntax.Pos, name string) {
	if name != "" {
		c.loadConst(pos, bc.None{})
		c.storeName(pos, name)
		c.variable(pos, name, syntax.Del)
	}
}

func (c *compiler) bindException(clause *syntax.ExceptHandler) {
	if clause.Name != "" {
		c.storeName(clause.Pos, clause.Name)
	} else {
		c.emit(clause.Pos, bc.PopTop)
	}
}

// protectedBody compiles the body of a try, and returns the label where its exceptions go.
func (c *compiler) protectedBody(s *syntax.Try) flow.Label {
	raised := c.jumpAhead(s.Pos, bc.SetupFinally)
	c.within(region{kind: inTryExcept, pos: s.Pos}, s.Body)
	c.emit(flow.NoPos(), bc.PopBlock)
	return raised
}

func (c *compiler) tryExcept(s *syntax.Try) {
	none := flow.NoPos()
	raised := c.protectedBody(s)
	c.stmts(s.OrElse)
	end := c.jumpAhead(none, bc.JumpNoInterrupt)

	c.place(raised)
	restore := c.beginHandling(none)
	c.pushRegion(region{kind: inPassive, pos: s.Pos})
	for i, clause := range s.Handlers {
		if clause.Type == nil && i < len(s.Handlers)-1 {
			c.fail(clause.Pos, "default 'except:' must be last")
		}
		c.exceptClause(clause, end)
	}
	c.popRegion()
	c.emitArg(none, bc.Reraise, 0)
	c.restoreAndReraise(restore)
	c.place(end)
}

func (c *compiler) exceptClause(clause *syntax.ExceptHandler, end flow.Label) {
	none := flow.NoPos()
	next, raised := c.newLabel(), c.newLabel()
	if clause.Type != nil {
		c.expr(clause.Type)
		c.emit(clause.Pos, bc.CheckExcMatch)
		c.jump(clause.Pos, bc.PopJumpIfFalse, next)
	}
	c.bindException(clause)
	named := clause.Name != ""
	if named {
		c.jump(clause.Pos, bc.SetupCleanup, raised)
	}
	c.within(region{kind: inExceptClause, pos: clause.Pos, name: clause.Name}, clause.Body)
	if named {
		c.emit(none, bc.PopBlock)
	}
	c.emit(none, bc.PopBlock, bc.PopExcept)
	c.forget(none, clause.Name)
	c.jump(none, bc.JumpNoInterrupt, end)
	if named {
		c.place(raised)
		c.forget(none, clause.Name)
		c.emitArg(none, bc.Reraise, 1)
	}
	c.place(next)
}

// tryExceptStar runs the clauses with three values on the stack: the original exception, a list of
// those that clauses raise, and the part of the original that no clause has matched yet.
func (c *compiler) tryExceptStar(s *syntax.Try) {
	none := flow.NoPos()
	raised := c.protectedBody(s)
	otherwise := c.jumpAhead(none, bc.JumpNoInterrupt)

	c.place(raised)
	restore := c.beginHandling(none)
	c.pushRegion(region{kind: inExceptStar, pos: s.Pos})
	c.emit(s.Handlers[0].Pos, bc.BuildList)
	c.emitArg(s.Handlers[0].Pos, bc.Copy, 2)
	for _, clause := range s.Handlers {
		c.exceptStarClause(clause)
	}
	c.popRegion()
	c.emitArg(none, bc.ListAppend, 1)
	combine := c.jumpAhead(none, bc.JumpNoInterrupt)

	c.place(combine)
	c.emitArg(none, bc.CallIntrinsic2, bc.IntrinsicPrepReraiseStar)
	c.emitArg(none, bc.Copy, 1)
	unhandled := c.jumpAhead(none, bc.PopJumpIfNotNone)
	c.emit(none, bc.PopTop, bc.PopBlock, bc.PopExcept)
	end := c.jumpAhead(none, bc.JumpNoInterrupt)

	c.place(unhandled)
	c.emit(none, bc.PopBlock)
	c.emitArg(none, bc.Swap, 2)
	c.emit(none, bc.PopExcept)
	c.emitArg(none, bc.Reraise, 0)
	c.restoreAndReraise(restore)
	c.place(otherwise)
	c.stmts(s.OrElse)
	c.place(end)
}

func (c *compiler) exceptStarClause(clause *syntax.ExceptHandler) {
	none := flow.NoPos()
	if clause.Type == nil {
		c.fail(clause.Pos, "expected one or more exception types")
	}
	c.expr(clause.Type)
	c.emit(clause.Pos, bc.CheckEgMatch)
	c.emitArg(clause.Pos, bc.Copy, 1)
	unmatched := c.jumpAhead(clause.Pos, bc.PopJumpIfNone)
	c.bindException(clause)
	raised := c.jumpAhead(clause.Pos, bc.SetupCleanup)
	c.within(region{kind: inExceptClause, pos: clause.Pos, name: clause.Name}, clause.Body)
	c.emit(none, bc.PopBlock)
	c.forget(none, clause.Name)
	handled := c.jumpAhead(none, bc.JumpNoInterrupt)

	c.place(raised)
	c.forget(none, clause.Name)
	c.emitArg(none, bc.ListAppend, 3)
	c.emit(none, bc.PopTop) // the offset that raised
	next := c.jumpAhead(none, bc.JumpNoInterrupt)

	c.place(handled)
	c.emit(none, bc.Nop) // takes on the position of the clause's last statement
	c.jump(none, bc.JumpNoInterrupt, next)

	c.place(unmatched)
	c.emit(clause.Pos, bc.PopTop)
	c.place(next)
}

// with compiles a with statement as one nested statement for each item.
// While the body runs, the stack holds __exit__ and its self.
func (c *compiler) with(items []*syntax.WithItem, body []syntax.Stmt, async bool) {
	if len(items) == 0 {
		c.stmts(body)
		return
	}
	item := items[0]
	pos := item.ContextExpr.Position()
	c.expr(item.ContextExpr)
	c.enterContext(pos, async)
	raised := c.jumpAhead(pos, bc.SetupWith)
	kind, endPos := inWith, flow.NoPos()
	if async {
		kind, endPos = inAsyncWith, pos
	}
	c.pushRegion(region{kind: kind, pos: pos})
	if item.OptionalVars != nil {
		c.expr(item.OptionalVars)
	} else {
		c.emit(pos, bc.PopTop)
	}
	c.with(items[1:], body, async)
	c.popRegion()
	c.emit(endPos, bc.PopBlock)
	c.exitContext(pos, async)
	end := c.jumpAhead(pos, bc.Jump)
	c.place(raised)
	c.exitContextRaising(pos, async)
	c.place(end)
}

func (c *compiler) enterContext(pos syntax.Pos, async bool) {
	enter, exit := bc.SpecialEnter, bc.SpecialExit
	if async {
		enter, exit = bc.SpecialAenter, bc.SpecialAexit
	}
	c.emitArg(pos, bc.Copy, 1)
	c.emitArg(pos, bc.LoadSpecial, exit)
	c.emitArg(pos, bc.Swap, 2)
	c.emitArg(pos, bc.Swap, 3)
	c.emitArg(pos, bc.LoadSpecial, enter)
	c.emitArg(pos, bc.Call, 0)
	if async {
		c.await(pos, bc.AwaitAenter)
	}
}

func (c *compiler) exitContext(pos syntax.Pos, async bool) {
	for range 3 {
		c.loadConst(pos, bc.None{})
	}
	c.emitArg(pos, bc.Call, 3)
	if async {
		c.await(pos, bc.AwaitAexit)
	}
	c.emit(pos, bc.PopTop)
}

// exitContextRaising passes the exception to __exit__, and goes on only if that suppresses it.
func (c *compiler) exitContextRaising(pos syntax.Pos, async bool) {
	restore := c.beginHandling(pos)
	c.emit(pos, bc.WithExceptStart)
	if async {
		c.await(pos, bc.AwaitAexit)
	}
	none, suppressed := flow.NoPos(), c.newLabel()
	c.branch(none, true, suppressed)
	c.emitArg(none, bc.Reraise, 2)
	c.place(suppressed)
	c.emit(none, bc.PopTop, bc.PopBlock, bc.PopExcept, bc.PopTop, bc.PopTop, bc.PopTop)
	end := c.jumpAhead(none, bc.JumpNoInterrupt)
	c.restoreAndReraise(restore)
	c.place(end)
}
