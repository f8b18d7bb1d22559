package vm

// The loop resumes generators itself, as it calls functions.

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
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
	f.produce(sent)
	return f
}

// delegate runs a Send, and returns the frame to go on with, which may be the receiver's.
func (s *stack) delegate(t *object.Thread, f *Frame, pc *lower.Instr) (*Frame, error) {
	receiver, sent := *f.base().at(pc.B), *f.base().at(pc.A)
	if g := asResumable(receiver); g != nil {
		if resumed := s.resumeInline(t, g, sent); resumed != nil {
			return resumed, nil
		}
	}
	switch result, returned, err := send(t, receiver, sent); {
	case err != nil:
		return nil, err
	case returned:
		*f.base().at(f.pc().A) = result
		f.jump()
	default:
		f.produce(result)
	}
	return f, nil
}

// finishInline pops a frame that resumeInline pushed and that has returned. It returns the caller, ready to go on.
func (s *stack) finishInline(t *object.Thread, f *Frame, result object.Value) *Frame {
	g := f.generator
	if s.leave(t, f); g.Value().IsPrivate() && f.state&escaped == 0 {
		s.pool.keep(g)
	}
	caller := s.innermost()
	if pc := caller.pc(); pc.Op == lower.Send {
		*caller.base().at(pc.A) = result
	}
	caller.jump()
	return caller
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
			if t.Track(g.Value()); g.Type() != CoroutineType && !g.Value().IsWatched() { // a task that is dropped is in a cycle
				t.Watch(g.Value(), object.RunsCode)
			}
		}
		return
	}
	if f.state&escaped != 0 {
		s.retire(f)
	} else {
		s.recycleRegisters(f.regs)
	}
	g.finish(t)
}
