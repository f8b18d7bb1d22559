package compile

import (
	"slices"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/flow"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

// A region is a part of a statement that return, break or continue must clean up after when they leave it.
type region struct {
	kind       regionKind
	pos        syntax.Pos
	start, end flow.Label    // of a loop
	finally    []syntax.Stmt // for inTryFinally
	name       string        // for inExceptClause: the variable that holds the exception
}

type regionKind uint8

const (
	inPassive regionKind = iota // needs no cleaning up, but counts towards maxRegions
	inWhile
	inFor          // the iterator is on the stack
	inTryExcept    // the body of a try that has except clauses
	inTryFinally   // the body of a try that has a finally clause
	inFinallyRaise // a finally clause, run for an exception
	inFinallyValue // a finally clause, run with a value to return on the stack
	inExceptClause
	inExceptStar // cannot be left early
	inWith
	inAsyncWith
)

// maxRegions is CPython's limit on nesting.
const maxRegions = 21

func (c *compiler) pushRegion(r region) {
	if len(c.regions) >= maxRegions {
		c.fail(r.pos, "too many statically nested blocks")
	}
	c.regions = append(c.regions, r)
}

func (c *compiler) popRegion() { c.regions = c.regions[:len(c.regions)-1] }

// repeating reports whether this is the second copy of a finally clause, which must not warn again.
func (u *unit) repeating() bool {
	for ; u != nil; u = u.outer {
		if slices.ContainsFunc(u.regions, func(r region) bool { return r.kind == inFinallyRaise }) {
			return true
		}
	}
	return false
}

// within compiles statements inside a region.
func (c *compiler) within(r region, body []syntax.Stmt) {
	c.pushRegion(r)
	c.stmts(body)
	c.popRegion()
}

// unwind leaves regions from the innermost outwards: all of them, or those inside the innermost loop,
// which it returns. pos is updated to the position for the next instruction.
func (c *compiler) unwind(pos *syntax.Pos, keepTop, stopAtLoop bool) (loop *region) {
	all := c.regions
	defer func() { c.regions = all }()
	for i, r := range slices.Backward(all) {
		if r.kind == inExceptStar {
			c.fail(*pos, "'break', 'continue' and 'return' cannot appear in an except* block")
		}
		if stopAtLoop && (r.kind == inWhile || r.kind == inFor) {
			return &all[i]
		}
		c.regions = all[:i:i] // a finally clause is compiled outside its own region
		c.leaveRegion(r, pos, keepTop)
	}
	return nil
}

// leaveRegion cleans up after r. If keepTop is set, the top of the stack is a value to be returned.
func (c *compiler) leaveRegion(r region, pos *syntax.Pos, keepTop bool) {
	underTop := func(ops ...bc.Op) {
		if keepTop {
			c.emitArg(*pos, bc.Swap, 2)
		}
		c.emit(*pos, ops...)
	}
	switch r.kind {
	case inFor, inFinallyValue:
		underTop(bc.PopTop)
	case inTryExcept:
		c.emit(*pos, bc.PopBlock)
	case inTryFinally:
		c.emit(*pos, bc.PopBlock)
		if keepTop {
			c.within(region{kind: inFinallyValue, pos: *pos}, r.finally)
		} else {
			c.stmts(r.finally)
		}
		*pos = flow.NoPos()
	case inFinallyRaise:
		underTop(bc.PopTop)
		underTop(bc.PopBlock, bc.PopExcept)
	case inExceptClause:
		if r.name != "" {
			c.emit(*pos, bc.PopBlock)
		}
		underTop(bc.PopBlock, bc.PopExcept)
		c.forget(*pos, r.name)
	case inWith, inAsyncWith:
		c.emit(r.pos, bc.PopBlock)
		if keepTop {
			c.bury(r.pos, 3)
		}
		c.exitContext(r.pos, r.kind == inAsyncWith)
		*pos = flow.NoPos()
	}
}

func (c *compiler) returnStmt(s *syntax.Return) {
	if !c.scope.IsFunctionLike() {
		c.fail(s.Pos, "'return' outside function")
	}
	if s.Value != nil && c.scope.Coroutine && c.scope.Generator {
		c.fail(s.Pos, "'return' with value in async generator")
	}
	// A constant is loaded after the cleaning up. Nops let a tracer see the lines in the usual order.
	pos, result := s.Pos, bc.Const(bc.None{})
	if constant, ok := s.Value.(*syntax.Constant); ok {
		pos, result = constant.Pos, constant.Value
		c.emit(pos, bc.Nop)
	} else if s.Value != nil {
		result = nil
		c.expr(s.Value)
	}
	if s.Value == nil || s.Value.Position().Line != s.Line {
		pos = s.Pos
		c.emit(pos, bc.Nop)
	}
	c.unwind(&pos, result == nil, false)
	if result != nil {
		c.loadConst(pos, result)
	}
	c.emit(pos, bc.ReturnValue)
}

func (c *compiler) breakStmt(at syntax.Pos) {
	pos := at
	c.emit(pos, bc.Nop)
	loop := c.unwind(&pos, false, true)
	if loop == nil {
		c.fail(at, "'break' outside loop")
	}
	c.leaveRegion(*loop, &pos, false)
	c.jump(pos, bc.Jump, loop.end)
}

func (c *compiler) continueStmt(at syntax.Pos) {
	pos := at
	c.emit(pos, bc.Nop)
	loop := c.unwind(&pos, false, true)
	if loop == nil {
		c.fail(at, "'continue' not properly in loop")
	}
	c.jump(pos, bc.Jump, loop.start)
}
