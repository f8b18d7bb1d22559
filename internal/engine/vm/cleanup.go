package vm

import "github.com/subpy/subpy/internal/engine/object"

// A thread that is told to stop may first finish its finally blocks and __exit__ methods, for a short time.

// cleanupDepth bounds the frames that are examined at each checkpoint of that time.
const cleanupDepth = 1000

// IsCleaningUp implements object.CallStack.
func (s *stack) IsCleaningUp() bool {
	for i := s.depth - 1; i >= max(s.depth-cleanupDepth, 0); i-- {
		f := s.frames[i]
		units := f.code.body.parts().cleanupUnits()
		if unit := uint(f.origin().Offset / 2); unit < uint(len(units)) && units[unit] {
			return true
		}
	}
	return false
}

func (p *parts) cleanupUnits() []bool {
	if units := p.cleanup.Load(); units != nil {
		return *units
	}
	units := p.source.CleanupUnits()
	p.cleanup.Store(&units)
	return units
}

// maxStopsCaught lets handlers be entered after a thread is told to stop, without letting that go on for ever.
const maxStopsCaught = 10_000

func (s *stack) mayHandle(t *object.Thread) bool {
	if !t.Turn.Tripped() || t.Sched.Err() == nil {
		s.stopsCaught = 0
		return true
	}
	if s.stopsCaught++; s.stopsCaught > maxStopsCaught {
		return false
	}
	t.Sched.CatchStop()
	return true
}

// TraceSuspended adds to exc's traceback the places where a suspended coroutine, and those that it awaits, are waiting.
func TraceSuspended(t *object.Thread, exc *object.Exception, coroutine object.Value) {
	var chain []*resumable
	for v := coroutine; !v.IsNull() && len(chain) < cleanupDepth; {
		g := asResumable(reveal(v))
		if g == nil || g.status != suspended {
			break
		}
		chain, v = append(chain, g), g.delegate()
	}
	exc.Unseen = false
	for i := len(chain) - 1; i >= 0; i-- {
		chain[i].frame.addTraceback(t, exc)
	}
}
