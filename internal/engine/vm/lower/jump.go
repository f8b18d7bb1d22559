package lower

import (
	"errors"
	"fmt"
	"slices"

	"github.com/subpy/subpy/internal/compiler/bytecode"
)

// A role is what a stack slot is for.
type role uint8

const (
	plainValue role = iota
	loopIterator
	caughtException
	raisePoint
)

// maxJumpDepth is the deepest stack that a debugger can jump from or to.
const maxJumpDepth = 64

// Landing is where a debugger's jump ends.
type Landing struct {
	Step *Step
	// Exceptions lists the dropped slots, topmost first, that hold an exception to restore as the one being handled.
	Exceptions []int
}

// PlanJump finds how to get from a step to the first line with code that is not before line.
// isNull tells whether a slot of the present stack is null.
func (p *Traced) PlanJump(from, line int, isNull func(slot int) bool) (Landing, error) {
	found := -1
	for _, step := range p.Steps[p.First:] {
		if n := p.LineAt(step.Offset); n >= line && (found < 0 || n < found) {
			found = n
		}
	}
	if found < 0 {
		return Landing{}, fmt.Errorf("line %d comes after the current code block", line)
	}
	roles := p.roles()
	if roles[from] == nil {
		return Landing{}, errors.New("stack to deep to analyze")
	}
	best, previous, refusal := -1, -1, errors.New("code may be unreachable")
	for i := p.First; i < len(p.Steps); i++ {
		n := p.LineAt(p.Steps[i].Offset)
		if n == found && n != previous && roles[i] != nil {
			if !p.Steps[i].accepts(roles[i], roles[from], isNull) {
				refusal = explainRefusal(roles[i])
			} else if best < 0 || len(roles[i]) > len(roles[best]) {
				best = i
			}
		}
		if n >= 0 {
			previous = n
		}
	}
	if best < 0 {
		return Landing{}, refusal
	}
	landing := Landing{Step: &p.Steps[best]}
	for slot := len(roles[from]) - 1; slot >= len(roles[best]); slot-- {
		if roles[from][slot] == caughtException {
			landing.Exceptions = append(landing.Exceptions, slot)
		}
	}
	return landing, nil
}

// accepts reports whether the bottom of a stack can serve as the one that s wants.
func (s *Step) accepts(want, have []role, isNull func(int) bool) bool {
	if len(have) < len(want) {
		return false
	}
	for slot, r := range want {
		if r != plainValue && r != have[slot] || isNull(slot) && s.nullable&(1<<slot) == 0 {
			return false
		}
	}
	return true
}

func explainRefusal(want []role) error {
	switch want[len(want)-1] {
	case loopIterator:
		return errors.New("can't jump into the body of a for loop")
	case caughtException:
		return errors.New("can't jump into an 'except' block as there's no exception")
	case raisePoint:
		return errors.New("can't jump into a re-raising block as there's no location")
	}
	return errors.New("incompatible stacks")
}

// roles returns the stack before each step, or nil where that is unreachable or too deep.
func (p *Traced) roles() [][]role {
	stacks := make([][]role, len(p.Steps))
	var pending []int
	reach := func(i int, stack []role) {
		if stacks[i] == nil && len(stack) <= maxJumpDepth {
			stacks[i], pending = stack, append(pending, i)
		}
	}
	reach(0, []role{})
	for len(pending) > 0 {
		i := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		step := &p.Steps[i]
		if step.handler >= 0 {
			h := p.Handlers[step.handler]
			stack := slices.Clone(stacks[i][:int(h.Register)/RegisterSize-p.Locals])
			if h.PushLasti {
				stack = append(stack, raisePoint)
			}
			reach(int(p.Instrs[h.Target].B), append(stack, caughtException))
		}
		after := rolesAfter(step.Instruction, stacks[i])
		if step.Target >= 0 && step.Op != bytecode.EndAsyncFor {
			reach(step.JumpsTo, after)
		}
		if step.Op.FallsThrough() {
			reach(i+1, after)
		}
	}
	return stacks
}

func rolesAfter(in bytecode.Instruction, before []role) []role {
	after := make([]role, len(before)-in.Op.Pops(in.Arg)+in.Op.Pushes(in.Arg))
	copy(after, before)
	switch top := len(after) - 1; in.Op {
	case bytecode.GetIter, bytecode.GetAiter:
		after[top] = loopIterator
	case bytecode.PushExcInfo:
		after[top] = caughtException
	case bytecode.Copy:
		after[top] = after[top-in.Arg]
	case bytecode.Swap:
		after[top], after[top+1-in.Arg] = after[top+1-in.Arg], after[top]
	}
	return after
}
