package interp

import (
	"sync"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
)

// A summons has an event loop call a function, when any goroutine says so. Until then it keeps them both alive.
type summons struct {
	bell *bell
	call *Object // a tuple of the loop, the function and its arguments
}

func newSummons(t *object.Thread, loop, fn object.Value, args ...object.Value) *summons {
	table := handleTableKey.Get(t)
	if table.bell == nil {
		table.bell = &bell{turn: t.Turn}
	}
	return &summons{table.bell, newObject(t, t.Pack(append([]object.Value{loop, fn}, args...)...))}
}

// send never waits. Call it or withdraw, once.
func (s *summons) send() { s.bell.post(s) }

func (s *summons) withdraw() { s.call.Release() }

// deliver fails only if it is worth trying again.
func (s *summons) deliver(t *object.Thread) error {
	v, err := s.call.valueIn(t)
	if err != nil {
		return nil
	}
	call := object.Unchecked[object.Tuple](v).Items
	if _, err = t.CallMethod(call[0], names.call_soon_threadsafe, call[1:]...); err != nil {
		defer t.Release(t.HoldError(err))
		if isClosed, _ := t.CallMethod(call[0], names.is_closed); isClosed != object.True {
			return err
		}
	}
	s.withdraw()
	return nil
}

// A bell delivers an interpreter's summonses in a pending call, one for all that are due, since there is room for few of those.
type bell struct {
	turn *ceval.Turn

	mu  sync.Mutex
	due []*summons
}

// retryDelay is the pause after a delivery has failed, as it can at the limit of recursion, memory or pending calls.
const retryDelay = time.Millisecond

func (b *bell) post(due ...*summons) {
	b.mu.Lock()
	defer b.mu.Unlock()
	isRung := len(b.due) > 0
	if b.due = append(b.due, due...); !isRung && b.turn.AddPendingCall(b.answer) != nil {
		b.retry(b.due)
		b.due = nil
	}
}

func (b *bell) retry(due []*summons) { time.AfterFunc(retryDelay, func() { b.post(due...) }) }

func (b *bell) answer(thread *ceval.Thread) error {
	b.mu.Lock()
	due := b.due
	b.due = nil
	b.mu.Unlock()
	for i, s := range due {
		if err := s.deliver(thread.Handler().(*object.Thread)); err != nil {
			if b.retry(due[i:]); object.Matches(err, object.ExceptionType) {
				return nil
			}
			return err // the thread is being interrupted or stopped
		}
	}
	return nil
}

// settle is what a loop calls to resume the task that waits for a future.
//
//py:function loop.settle(future, /)
func settle(t *object.Thread, future object.Value) error {
	isDone, err := t.CallMethod(future, names.done)
	if isDone == object.False {
		_, err = t.CallMethod(future, names.set_result, object.None)
	}
	return err
}
