package oscall

import (
	"sync/atomic"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/panics"
)

// asideGrace is how long a thread that must stop still waits for its work. Work that is not stalled
// thus has its effect, and its result, before the thread goes on.
const asideGrace = 10 * time.Millisecond

// Aside is [ceval.Thread.Blocking] for work that may never end. It runs on a goroutine of its own, which
// a thread that must stop leaves behind. The late result then goes to discard, unless that is nil.
// So work must share no memory with its caller, other than through its result.
func Aside[T any](t *ceval.Thread, work func() (T, error), discard func(T)) (T, error) {
	var result T
	var err error
	if t.Turn().HasScheduler() { // which must see one step, whatever the timing
		t.Blocking(func() { result, err = work() })
		return result, err
	}
	var settled atomic.Bool // by the end of the work or by the thread's leaving, whichever is first
	done := GoWaking(t, func() {
		err = panics.Catch(func() (err error) {
			result, err = work()
			return err
		})
		if settled.Swap(true) && err == nil && discard != nil {
			discard(result)
		}
	})
	if stop := t.Wait(ceval.Wait{What: "io", Uninterruptible: true}, done.IsSet); stop != nil {
		t.Blocking(func() { done.Await(asideGrace) })
		if !settled.Swap(true) {
			var none T
			return none, stop
		}
	}
	return result, panics.Resume(err)
}

// Await waits until the latch is set, but no longer than patience, and reports whether it is.
func (l Latch) Await(patience time.Duration) bool {
	select {
	case <-l:
	case <-time.After(patience):
	}
	return l.IsSet()
}
