package vm

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

// A pool keeps the parts of finished generators for new ones.
type pool struct {
	registers              [8]spares[[]object.Value] // by size
	generators, coroutines spares[*resumable]        // that were private
	functions              spares[*Function]         // of generator expressions
}

const (
	registersPerClass = 4
	maxSpares         = 32
)

type spares[T any] []T

func (s *spares[T]) put(spare T) {
	if len(*s) < maxSpares {
		*s = append(*s, spare)
	}
}

// take returns the zero T if there is none.
func (s *spares[T]) take() (spare T) {
	if n := len(*s); n > 0 {
		spare, *s = (*s)[n-1], (*s)[:n-1]
	}
	return spare
}

func (s *stack) newRegisters(t *object.Thread, count int) []object.Value {
	class := (count - 1) / registersPerClass
	if s.pool != nil && class < len(s.pool.registers) {
		if regs := s.pool.registers[class].take(); regs != nil {
			return regs
		}
	}
	regs := make([]object.Value, (class+1)*registersPerClass)
	t.Charge(object.SliceSize(regs))
	return regs
}

func (p *pool) sparesOf(typ *object.Type) *spares[*resumable] {
	if typ == CoroutineType {
		return &p.coroutines
	}
	return &p.generators
}

func (p *pool) keep(g *resumable) { p.sparesOf(g.Type()).put(g) }

// newResumable returns a generator or a coroutine that has yet to be given its frame.
func (s *stack) newResumable(t *object.Thread, typ *object.Type) *resumable {
	if s.pool != nil {
		if g := s.pool.sparesOf(typ).take(); g != nil {
			g.status = created
			return g
		}
	}
	if typ == CoroutineType {
		return &(&Coroutine{resumable: resumable{Header: t.Header(typ)}}).resumable
	}
	return &(&Generator{resumable{Header: t.Header(typ)}}).resumable
}

// makeFunction is MAKE_FUNCTION. That of a generator expression is seen only by its generator.
func (s *stack) makeFunction(t *object.Thread, code *Code, globals *object.Dict) *Function {
	if !code.isGeneratorExpression() || s.traced {
		return newFunction(t, code, globals)
	}
	var fn *Function
	if s.pool != nil {
		fn = s.pool.functions.take()
	}
	if fn == nil {
		fn = newFunction(t, code, globals)
		fn.Value().SetPrivate(true)
		return fn
	}
	fn.Code, fn.Globals, fn.name, fn.qualName = code, globals, code.Name(), code.QualName()
	fn.setBuiltins(builtinsOf(t, globals))
	return fn
}

var generatorExpressionName = object.WellKnownName("<genexpr>")

func (c *Code) isGeneratorExpression() bool {
	return c.Name() == generatorExpressionName && c.plainArity == 1 && c.localNames()[0].Text() == ".0"
}

// recycleFrame takes the parts of a generator's frame, which has finished and has not escaped.
func (s *stack) recycleFrame(regs []object.Value, fn *Function) {
	if s.pool == nil {
		s.pool = new(pool)
	}
	if class := len(regs)/registersPerClass - 1; class < len(s.pool.registers) {
		s.pool.registers[class].put(regs)
	}
	if fn.Value().IsPrivate() {
		fn.Closure = nil
		s.pool.functions.put(fn)
	}
}

// drainsResult reports whether the result of the instruction pc goes nowhere but into a for loop, an await or a yield from.
func drainsResult(pc *lower.Instr) bool {
	switch use := next(pc); use.Op {
	case lower.ForIter: // as in any, all and tuple of a generator expression
		return use.B == pc.A
	case lower.GetAwaitable:
		return use.A == pc.A && use.B == pc.A
	case lower.Stack:
		return use.A == pc.A && (bytecode.Op(use.N) == bytecode.GetYieldFromIter || bytecode.Op(use.N) == bytecode.GetAiter)
	}
	return loopsOverResult(pc)
}
