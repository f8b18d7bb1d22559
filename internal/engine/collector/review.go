package collector

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
)

// A review is a look at all the watched objects, which a timer asks for while code runs. It ends what only a peer, a
// waiting thread or a fatal signal could tell had not ended. When the code has stopped, so does the timer.
type review struct {
	timer     *time.Timer
	reviewer  atomic.Pointer[ceval.Thread]
	paidUntil time.Time // when the sweeps of reviews will have taken only their share of the time
	isClosed  bool
}

const (
	reviewPeriod = 10 * time.Millisecond
	// timePerReview keeps reviews to 3% of the time.
	timePerReview = 32
	// idleAdvance lets a thread that has nothing else to do sweep for 100 ms before that is paid for.
	idleAdvance = timePerReview * 100 * time.Millisecond
)

// Attend implements object.Collector.
func (c *Collector) Attend(t *object.Thread) { c.remind(t, reviewPeriod) }

// resumeReviews sets the timer, if there is need, now that code is running.
func (c *Collector) resumeReviews(t *object.Thread) {
	if heap := &t.Interp.Heap; !heap.IsAttended && (c.hasCycles || heap.WatchesAny()) {
		c.remind(t, reviewPeriod)
	}
}

// remind has t review the heap after a delay.
func (c *Collector) remind(t *object.Thread, delay time.Duration) {
	if t.Interp.Heap.IsAttended = true; c.isClosed || t.Turn.HasScheduler() {
		return
	}
	c.reviewer.Store(t.Sched)
	if c.timer != nil {
		c.timer.Reset(delay)
		return
	}
	c.timer = time.AfterFunc(delay, func() {
		if c.reviewer.Load().Interrupt(ceval.Review); c.WakeIdle != nil {
			c.WakeIdle()
		}
	})
}

// Review implements object.Collector.
func (c *Collector) Review(t *object.Thread) error {
	c.lookOver(t, t.Sched.IsWaiting())
	return t.Sched.Err()
}

// ReviewIdle is a review by a main thread that is between requests. It reports whether one was due.
func ReviewIdle(t *object.Thread) bool {
	isDue := t.Sched.TakeEvent(ceval.Review)
	if isDue {
		Of(t).lookOver(t, true)
	}
	return isDue
}

func (c *Collector) lookOver(t *object.Thread, isIdle bool) {
	heap, began := &t.Interp.Heap, time.Now()
	if heap.IsAttended = false; c.sweeper != nil || t.Writing > 0 || t.Interp.Finalizing {
		t.Turn.Trip(ceval.Collect) // which sets the timer again if code ever runs
		return
	}
	c.list(t, math.MaxInt, everyConcern)
	lost, _ := t.Unfound(c.suspects, thorough)
	c.suspects = nil // it may be large
	pause := max(reviewPeriod, timePerReview*time.Since(began))
	if len(lost) > 0 || c.hasCycles && c.areCyclesDue(t) || isIdle && heap.IsDue() {
		if debt := c.paidUntil.Sub(began); debt > idleAdvance || debt > 0 && !isIdle {
			c.remind(t, max(pause, debt-idleAdvance)) // by then it may be idle
			return
		}
		c.paidUntil = began.Add(max(c.paidUntil.Sub(began), 0) + timePerReview*c.endDropped(t).Took)
	}
	if isIdle {
		t.Turn.Trip(ceval.Collect)
	} else if c.hasCycles || heap.WatchesAny() {
		c.remind(t, pause)
	}
}

// ThreadEnding ends what a thread has dropped, as that thread ends, and hands its reviews to the main thread.
func ThreadEnding(t *object.Thread) {
	c := Of(t)
	if BeforeObserving(t); c.reviewer.Load() == t.Sched || !t.Interp.Heap.IsAttended {
		c.remind(t.Interp.Threads[0], reviewPeriod)
	}
}

// Close stops the timer for good, since it would keep the interpreter alive.
func Close(t *object.Thread) {
	c := Of(t)
	if c.isClosed = true; c.timer != nil {
		c.timer.Stop()
	}
}
