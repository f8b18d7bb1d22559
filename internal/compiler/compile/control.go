package compile

import (
	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/flow"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

// jumpIf evaluates e for its truth alone, and jumps if that equals when.
func (c *compiler) jumpIf(e syntax.Expr, when bool, target flow.Label) {
	switch e := e.(type) {
	case *syntax.UnaryOp:
		if e.Op == syntax.Not {
			c.jumpIf(e.Operand, !when, target)
			return
		}
	case *syntax.BoolOp:
		decisive, last := e.Op == syntax.Or, len(e.Values)-1
		end := c.newLabel()
		early := end
		if decisive == when {
			early = target
		}
		for _, value := range e.Values[:last] {
			c.jumpIf(value, decisive, early)
		}
		c.jumpIf(e.Values[last], when, target)
		c.place(end)
		return
	case *syntax.IfExp:
		otherwise := c.newLabel()
		c.jumpIf(e.Test, false, otherwise)
		c.jumpIf(e.Body, when, target)
		end := c.jumpAhead(flow.NoPos(), bc.JumpNoInterrupt)
		c.place(otherwise)
		c.jumpIf(e.OrElse, when, target)
		c.place(end)
		return
	case *syntax.Compare:
		if len(e.Ops) > 1 {
			c.jumpIfChain(e, when, target)
			return
		}
	}
	c.expr(e)
	c.branch(e.Position(), when, target)
}

// branch pops a value, and jumps if its truth equals when.
func (c *compiler) branch(pos syntax.Pos, when bool, target flow.Label) {
	c.emit(pos, bc.ToBool)
	if when {
		c.jump(pos, bc.PopJumpIfTrue, target)
	} else {
		c.jump(pos, bc.PopJumpIfFalse, target)
	}
}

func (c *compiler) jumpIfChain(e *syntax.Compare, when bool, target flow.Label) {
	failed := c.newLabel()
	c.comparisons(e, func() { c.branch(e.Pos, false, failed) })
	c.branch(e.Pos, when, target)
	end := c.jumpAhead(flow.NoPos(), bc.JumpNoInterrupt)
	c.place(failed)
	c.emit(e.Pos, bc.PopTop)
	if !when {
		c.jump(flow.NoPos(), bc.JumpNoInterrupt, target)
	}
	c.place(end)
}

func (c *compiler) ifStmt(s *syntax.If) {
	otherwise, end := c.newLabel(), c.newLabel()
	c.jumpIf(s.Test, false, otherwise)
	c.stmts(s.Body)
	if len(s.OrElse) > 0 {
		c.jump(flow.NoPos(), bc.JumpNoInterrupt, end)
	}
	c.place(otherwise)
	c.stmts(s.OrElse)
	c.place(end)
}

func (c *compiler) while(s *syntax.While) {
	start, finished, end := c.here(), c.newLabel(), c.newLabel()
	c.pushRegion(region{kind: inWhile, pos: s.Pos, start: start, end: end})
	c.jumpIf(s.Test, false, finished)
	c.stmts(s.Body)
	c.jump(flow.NoPos(), bc.Jump, start)
	c.popRegion()
	c.place(finished)
	c.stmts(s.OrElse)
	c.place(end)
}

func (c *compiler) forStmt(s *syntax.For) {
	start, end := c.newLabel(), c.newLabel()
	c.pushRegion(region{kind: inFor, pos: s.Pos, start: start, end: end})
	c.expr(s.Iter)
	c.emit(s.Iter.Position(), bc.GetIter)
	c.place(start)
	finished := c.jumpAhead(s.Iter.Position(), bc.ForIter)
	c.emit(s.Target.Position(), bc.Nop) // so that a tracer sees the target's line
	c.expr(s.Target)
	c.stmts(s.Body)
	c.jump(flow.NoPos(), bc.Jump, start)
	c.place(finished)
	c.emit(flow.NoPos(), bc.EndFor, bc.PopIter)
	c.popRegion()
	c.stmts(s.OrElse)
	c.place(end)
}

func (c *compiler) asyncFor(s *syntax.AsyncFor) {
	c.expr(s.Iter)
	c.emit(s.Iter.Position(), bc.GetAiter)
	start, end := c.here(), c.newLabel()
	c.pushRegion(region{kind: inFor, pos: s.Pos, start: start, end: end})
	finished, send := c.awaitNext(s.Pos)
	c.emit(s.Pos, bc.NotTaken)
	c.expr(s.Target)
	c.stmts(s.Body)
	c.jump(flow.NoPos(), bc.Jump, start)
	c.popRegion()
	c.place(finished)
	c.jump(s.Iter.Position(), bc.EndAsyncFor, send)
	c.stmts(s.OrElse)
	c.place(end)
}

// awaitNext pushes the next item of an asynchronous iterator. The caller places finished
// on an EndAsyncFor that points at send.
func (c *compiler) awaitNext(pos syntax.Pos) (finished, send flow.Label) {
	finished = c.jumpAhead(pos, bc.SetupFinally)
	c.emit(pos, bc.GetAnext)
	send = c.delegate(pos, bc.ResumeAfterAwait)
	c.emit(pos, bc.PopBlock)
	return finished, send
}
