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
	for {
		f, inner := &g.frame, g.relayedTo()
		f.state = f.state&^calledFromGo | resumedByLoop
		s.beginResume(t, g)
		if inner == nil || inner.status != suspended || s.depth >= min(s.quickDepth, len(s.frames)) || t.Turn.Tripped() {
			f.produce(sent)
			return f
		}
		*f.base().at(f.pc().A) = sent
		f.setPC(previous(f.pc()))
		g = inner
	}
}

// relayedTo returns the generator or coroutine that g, once resumed, would at once pass the value to, or nil.
// The Send that does so comes just before the instruction in hand.
func (g *resumable) relayedTo() *resumable {
	pc := g.frame.pc()
	if g.status != suspended || pc.X&lower.YieldRelays == 0 || pc.Op != lower.Yield {
		return nil
	}
	return asResumable(*g.frame.base().at(previous(pc).B))
}

// passUp is called when a frame that the loop resumed has yielded. It suspends the frames below that would only pass the value on.
func (s *stack) passUp(t *object.Thread) {
	for f := s.innermost(); f.state&resumedByLoop != 0 && f.pc().Op == lower.Send; f = s.innermost() {
		yield := next(f.pc())
		if yield.Op != lower.Yield || yield.X&lower.YieldRelays == 0 {
			return
		}
		*f.base().at(yield.B) = object.None
		f.setPC(yield)
		f.generator.status = suspended
		s.depth--
		s.endResume(t, f.generator)
	}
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
		s.recycleFrame(f.regs, f.fn)
	}
	g.finish(t)
}
