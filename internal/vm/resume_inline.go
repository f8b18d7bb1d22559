package vm

// The loop resumes generators itself, as it calls functions, and recycles their registers.

import (
	"github.com/subpy/subpy/internal/object"
	"github.com/subpy/subpy/internal/vm/lower"
)

// resumeInline pushes the frame of g, ready to go on with sent, or returns nil if only resume can.
func (s *stack) resumeInline(t *object.Thread, g *resumable, sent object.Value) *Frame {
	switch {
	case s.depth >= s.quickDepth || s.depth >= len(s.frames):
		return nil
	case g.status == suspended:
	case g.status != created || !sent.IsNone():
		return nil
	case g.Type() == CoroutineType:
		t.Untrack(g.Value()) // it has been awaited
	}
	f := &g.frame
	f.state = f.state&^calledFromGo | resumedByLoop
	s.beginResume(t, g)
	pc := f.pc()
	*f.base().at(pc.A) = sent
	f.setPC(next(pc))
	return f
}

// beginResume pushes the frame of g, for which there is a place.
func (s *stack) beginResume(t *object.Thread, g *resumable) {
	g.displaced = s.borrow(&g.frame)
	g.status, g.handling.Outer, t.Handling = running, t.Handling, &g.handling
}

// endResume undoes beginResume once the frame has been popped, and finishes g unless it has yielded.
func (s *stack) endResume(t *object.Thread, g *resumable) {
	f := &g.frame
	s.frames[s.depth], f.stack, g.displaced = g.displaced, nil, nil
	t.Handling, g.handling.Outer = g.handling.Outer, nil
	if g.status == suspended {
		if f.pc().X&lower.YieldProtected != 0 {
			t.Track(g.Value())
		}
		return
	}
	if f.state&escaped != 0 {
		s.retire(f)
	} else {
		s.recycle(f.regs)
	}
	g.finish(t)
}

// A registerPool keeps the registers of finished generators, by size.
type registerPool [8][][]object.Value

const (
	registersPerClass = 4
	maxPooledPerClass = 32
)

func (s *stack) newRegisters(t *object.Thread, count int) []object.Value {
	class := (count - 1) / registersPerClass
	if s.pool != nil && class < len(s.pool) {
		if n := len(s.pool[class]); n > 0 {
			regs := s.pool[class][n-1]
			s.pool[class] = s.pool[class][:n-1]
			return regs
		}
	}
	regs := make([]object.Value, (class+1)*registersPerClass)
	t.Charge(object.SliceSize(regs))
	return regs
}

func (s *stack) recycle(regs []object.Value) {
	if s.pool == nil {
		s.pool = new(registerPool)
	}
	if class := len(regs)/registersPerClass - 1; class < len(s.pool) && len(s.pool[class]) < maxPooledPerClass {
		s.pool[class] = append(s.pool[class], regs)
	}
}
