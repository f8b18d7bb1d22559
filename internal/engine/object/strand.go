package object

// A Strand is the part of a thread's state that belongs to one Go stack. A thread that takes turns between several
// stacks, as greenlets do, has one in use and the others set aside. Whoever keeps those must walk them.
//
//py:state root
type Strand struct {
	stack    CallStack
	handling *Handling `walk:"shared"`
	// outermost goes back to its place in the thread, to which handling may lead.
	outermost            Handling
	held, describing     []Value
	nativeDepth          int
	paidDepth            int `walk:"more"`
	writing, nestedCalls int
}

// NewStrand returns the state for a new Go stack, whose Python frames will be those of stack. It fails if there is no memory for that.
func (t *Thread) NewStrand(stack CallStack) (Strand, error) {
	if err := t.Reserve(ThreadSize); err != nil {
		return Strand{}, err
	}
	t.Charge(ThreadSize)
	s := Strand{stack: stack, handling: &t.outermost, paidDepth: depthStep}
	if t.IsAudited() {
		s.paidDepth = 0
	}
	return s, nil
}

// SwitchStrand sets the strand in use aside in from, and takes up the one in to, which it leaves empty.
func (t *Thread) SwitchStrand(from, to *Strand) {
	*from = Strand{
		stack: t.Stack, handling: t.Handling, outermost: t.outermost, held: t.held, describing: t.describing,
		nativeDepth: t.nativeDepth, paidDepth: t.paidDepth, writing: t.Writing, nestedCalls: t.NestedCalls,
	}
	t.Stack, t.Handling, t.outermost, t.held, t.describing = to.stack, to.handling, to.outermost, to.held, to.describing
	t.nativeDepth, t.paidDepth, t.Writing, t.NestedCalls = to.nativeDepth, to.paidDepth, to.writing, to.nestedCalls
	*to = Strand{}
	t.Stack.Succeed(t, from.stack)
}

// Stack returns the Python frames of a strand that is set aside, or nil.
func (s *Strand) Stack() CallStack { return s.stack }

// StackSize estimates the bytes of Go stack that a strand keeps while it is set aside.
func (s *Strand) StackSize() int { return s.paidDepth * bytesPerLevel }

func (s *Strand) walkMore(w *Walker) {
	if w.Charge(s.paidDepth * bytesPerLevel); !w.isSearch {
		clear(s.held[len(s.held):cap(s.held)])
	}
}

// EndStrands calls OnEnd, once.
func (t *Thread) EndStrands() {
	if end := t.OnEnd; end != nil {
		t.OnEnd = nil
		end(t)
	}
}
