package object

import (
	"slices"
	"sync/atomic"

	"github.com/subpy/subpy/ceval"
)

// Thread is the state of one Python thread. It belongs to that thread's goroutine.
//
//py:state root
type Thread struct {
	Interp *Interp
	Turn   *ceval.Turn   `walk:"shared"` // Interp.Turn, one load nearer
	Sched  *ceval.Thread `walk:"shared"` // for waiting and blocking

	// Stack is set by the VM when the thread first runs Python code.
	Stack CallStack
	// Handling is the innermost record of an exception being handled.
	Handling *Handling `walk:"shared"`
	// AsyncError is raised at the next checkpoint after ceval.AsyncException.
	AsyncError Value
	// OnSignal runs the handlers of pending signals. Only a main thread has one.
	OnSignal SignalHandler `walk:"shared"`
	// Writing counts the writes of buffered streams that are in progress. No finalizer may interrupt their waits.
	Writing int
	// NestedCalls counts the calls from Go that the strand in use is serving in the middle of other work. They must end in order.
	NestedCalls int
	// OnEnd ends the strands that are set aside, as the thread ends. It does not panic.
	OnEnd func(*Thread) `walk:"opaque"`

	interrupted  atomic.Bool
	ints         *intScratch `walk:"more"`
	digits       []byte      // scratch space for formatting a number
	lastKeywords *Tuple      `walk:"more"` // see keywordsOf
	held         []Value
	describing   []Value
	nativeDepth  int
	paidDepth    int // the depth up to which the Go stack is charged for
	outermost    Handling
	states       []State // indexed by StateKey
}

// CallStack is a thread's Python frames, as package object needs them.
type CallStack interface {
	Walkable
	// Globals returns those of the innermost frame, or nil if there is none.
	Globals() *Dict
	// Site returns a number that stands for the instruction in hand.
	Site() uintptr
	// IsCleaningUp reports whether some frame is in an except clause or a finally block, or is entering or leaving a with statement.
	IsCleaningUp() bool
	// Bequeath gives the main thread that c copies to what it inherits from this one, which has no frames.
	Bequeath(c *Copier)
	// Succeed takes over what belongs to the thread as a whole, from the stack that t has just set aside.
	Succeed(t *Thread, previous CallStack)
	// SuperArgs returns the arguments that super() takes from the innermost frame.
	SuperArgs(t *Thread) (class *Type, self Value, err error)
}

// SignalHandler runs the Python handlers of the signals that have arrived.
type SignalHandler interface {
	HandleSignals(t *Thread) error
}

// Handling records the exception that a thread, or a generator running on it, is handling.
type Handling struct {
	Exception *Exception
	Outer     *Handling `walk:"shared" copy:"reset"`
}

// NewThread adds a thread, which does not yet hold the turn. Call Attach on its goroutine.
func (in *Interp) NewThread() *Thread {
	t := &Thread{Interp: in, Turn: in.Turn, paidDepth: depthStep}
	t.Sched = in.Turn.NewThread(t)
	t.Handling = &t.outermost
	return t
}

// Attach takes the turn, and lists t among the interpreter's threads.
func (t *Thread) Attach() {
	t.Sched.Acquire()
	t.Interp.Threads = append(t.Interp.Threads, t)
	if t.Interp.Heap.audit != nil {
		t.paidDepth = 0
	}
}

// Detach undoes Attach. What only t refers to becomes garbage.
func (t *Thread) Detach() {
	t.EndStrands()
	in := t.Interp
	in.Threads = slices.DeleteFunc(in.Threads, func(other *Thread) bool { return other == t })
	t.Sched.Release()
}

// Handled returns the exception being handled, as sys.exception does, or nil.
func (t *Thread) Handled() *Exception {
	for h := t.Handling; h != nil; h = h.Outer {
		if h.Exception != nil {
			h.Exception.Unseen = false
			return h.Exception
		}
	}
	return nil
}

// Globals returns the globals of the innermost Python frame, or nil if there is none.
func (t *Thread) Globals() *Dict {
	if t.Stack == nil {
		return nil
	}
	return t.Stack.Globals()
}

// Mark is a position in the list of values that a thread holds.
type Mark int

// Hold keeps values reachable for the heap walk, which cannot see Go variables, until Release:
//
//	defer t.Release(t.Hold(result.Value()))
func (t *Thread) Hold(values ...Value) Mark {
	mark := Mark(len(t.held))
	for _, v := range values { // faster than one append for the usual one or two
		t.held = append(t.held, v)
	}
	return mark
}

// HoldError is Hold for the exception in err, if there is one.
func (t *Thread) HoldError(err error) Mark {
	if exc, ok := err.(*Exception); ok {
		return t.Hold(exc.Value())
	}
	return t.Hold()
}

// Rehold puts v in the place of the value that is held at mark.
func (t *Thread) Rehold(mark Mark, v Value) { t.held[mark] = v }

// Release drops everything held since mark.
func (t *Thread) Release(mark Mark) { t.held = t.held[:mark] }

func (t *Thread) heldSince(mark Mark) []Value { return slices.Clip(t.held[mark:]) }

// Poll fails if the thread must stop or memory has run out. Every native loop over user-sized
// data calls it. It keeps the turn and runs no finalizer, so only a signal handler can change objects.
func (t *Thread) Poll() error {
	if t.Turn.Tripped() {
		return t.poll()
	}
	return nil
}

func (t *Thread) poll() error {
	if err := t.Sched.Poll(); err != nil {
		return err
	}
	if err := t.handleSignals(); err != nil {
		return err
	}
	return t.Reserve(0)
}

// Interrupt raises KeyboardInterrupt in t, even while it waits. Any goroutine may call it.
func (t *Thread) Interrupt() {
	t.interrupted.Store(true)
	t.Sched.Interrupt(ceval.Signal)
}

// ForgetInterrupt drops an Interrupt that t has yet to see.
func (t *Thread) ForgetInterrupt() { t.interrupted.Store(false) }

func (t *Thread) handleSignals() error {
	switch {
	case t.interrupted.Swap(false):
		return t.Raise(t.NewException(KeyboardInterrupt))
	case t.OnSignal != nil:
		return t.OnSignal.HandleSignals(t)
	}
	return nil
}

// IsCleaningUp implements ceval.Cleaner.
func (t *Thread) IsCleaningUp() bool { return t.Stack != nil && t.Stack.IsCleaningUp() }

// HandleEvent implements ceval.Handler.
func (t *Thread) HandleEvent(event ceval.Event) error {
	switch event {
	case ceval.Signal:
		return t.handleSignals()
	case ceval.Collect:
		return t.Interp.Collector.Checkpoint(t)
	case ceval.Review:
		return t.Interp.Collector.Review(t)
	case ceval.AsyncException:
		if raised := t.AsyncError; !raised.IsNull() {
			t.AsyncError = Null
			return t.RaiseValue(raised)
		}
	}
	return nil
}

func (t *Thread) walkMore(w *Walker) {
	if w.isSearch {
		return
	}
	clear(t.held[len(t.held):cap(t.held)])
	t.lastKeywords, t.ints = nil, nil
	w.Charge(t.size())
}
