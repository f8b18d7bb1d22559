package vm

// A thread can take turns between several stacks of frames. See object.Strand.

import "github.com/subpy/subpy/internal/engine/object"

// Branch returns an empty stack for another strand of t. The frames that t has now count toward its recursion limit.
func Branch(t *object.Thread) object.CallStack {
	s := stackOf(t)
	branch := &stack{base: s.base + s.depth, watchers: watchers{monitor: s.monitor}}
	t.Charge(object.SizeOf(branch))
	return branch
}

// Succeed implements object.CallStack.
func (s *stack) Succeed(t *object.Thread, previous object.CallStack) {
	p := previous.(*stack)
	s.hooks, s.pool, s.plans, s.misses = p.hooks, p.pool, p.plans, p.misses
	p.hooks, p.pool, p.plans = [len(p.hooks)]object.Value{}, nil, nil
	s.watchersChanged(t)
}

// InnermostFrame returns that of a stack, or nil if it is nil or empty.
func InnermostFrame(frames object.CallStack) *Frame {
	if s, ok := frames.(*stack); ok && s.depth > 0 {
		return s.top().escape()
	}
	return nil
}

// Abandon makes a stop go up a stack without entering a handler or reporting an event.
func Abandon(frames object.CallStack) {
	s := frames.(*stack)
	s.stopsCaught, s.muted = maxStopsCaught, true
}
