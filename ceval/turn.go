package ceval

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// defaultSwitchInterval is how long a thread may keep the turn while another wants it.
const defaultSwitchInterval = 5 * time.Millisecond

// The states of a Turn.
const (
	free      = iota
	held      // nobody is queued
	contended // the queue is not empty, so releasing must hand over
)

// A Turn is the right to run in one interpreter. Threads get it in the order they asked.
//
// The zero value is ready to use, and owns no goroutine or timer until two threads compete or it has a [Meter].
// Any goroutine may call its methods. A Turn must not be copied.
type Turn struct {
	Breaker
	timing

	state     atomic.Uint32
	lastID    atomic.Uint64
	interval  atomic.Int64 // zero means defaultSwitchInterval
	aborted   atomic.Pointer[StopError]
	survivor  *Thread // guarded by the turn; see Thread.HaltOthers
	scheduler Scheduler
	waiting   WaitList // every thread inside Wait
	pending   pendingCalls
	urgent    atomic.Bool // a cancelled thread may be in the queue

	mu         sync.Mutex // guards the fields below, and changes to and from contended
	queue      []*Thread
	timer      *time.Timer // trips yield for the head of the queue
	overstayed time.Time   // when the holder first kept a cancelled thread waiting; see Thread.Poll
}

// NewThread returns a thread that does not yet hold the turn. The handler may be nil.
func (tn *Turn) NewThread(h Handler) *Thread {
	t := &Thread{turn: tn, id: tn.lastID.Add(1), handler: h, ctx: context.Background()}
	if tn.scheduler != nil {
		tn.scheduler.Ready(t)
	}
	return t
}

// SwitchInterval returns how long a thread waits for the turn before it asks for it. It starts at 5 ms.
func (tn *Turn) SwitchInterval() time.Duration {
	if d := tn.interval.Load(); d != 0 {
		return time.Duration(d)
	}
	return defaultSwitchInterval
}

// SetSwitchInterval changes the switch interval, to no less than a microsecond.
func (tn *Turn) SetSwitchInterval(d time.Duration) {
	tn.interval.Store(int64(max(d, time.Microsecond)))
}

// Now returns the time that deadlines are measured against, which is virtual under a [Scheduler].
func (tn *Turn) Now() time.Time {
	if tn.scheduler != nil {
		return tn.scheduler.Now()
	}
	return time.Now()
}

// Abort makes every present and future checkpoint and wait fail with a [StopError].
// The first cause is the one that is kept.
func (tn *Turn) Abort(cause error) {
	tn.aborted.CompareAndSwap(nil, &StopError{Cause: cause})
	tn.set(abort)
	tn.waiting.WakeAll()
}

// Resume undoes Abort, so that the last thread left can clean up.
func (tn *Turn) Resume() {
	tn.take(abort)
	tn.aborted.Store(nil)
}

// TryRun calls f with the turn if no thread holds it, and reports whether it did. Threads that want the turn
// wait until f returns. Under a [Scheduler] it does nothing, since that would be no step of a schedule.
func (tn *Turn) TryRun(f func()) bool {
	if tn.scheduler != nil || !tn.state.CompareAndSwap(free, held) {
		return false
	}
	defer tn.release()
	f()
	return true
}

func (tn *Turn) release() {
	if !tn.state.CompareAndSwap(held, free) {
		tn.handOver()
	}
}

// acquireSlow queues t and blocks until the turn is handed to it.
func (tn *Turn) acquireSlow(t *Thread) {
	tn.mu.Lock()
	for tn.state.Load() != contended && !tn.state.CompareAndSwap(held, contended) {
		if tn.state.CompareAndSwap(free, held) {
			tn.mu.Unlock()
			return
		}
	}
	if t.granted == nil {
		t.granted = make(chan struct{}, 1)
	}
	tn.queue = append(tn.queue, t)
	if t.ctx.Err() != nil {
		tn.urgent.Store(true)
		tn.set(yield)
	}
	if len(tn.queue) == 1 {
		tn.startInterval()
	}
	tn.mu.Unlock()
	<-t.granted
}

// handOver passes the turn to the head of the queue. The turn is never free in between,
// so the thread that gave it up cannot snatch it back.
func (tn *Turn) handOver() {
	tn.mu.Lock()
	defer tn.mu.Unlock()
	if len(tn.queue) == 0 {
		panic("ceval: release of a turn that is not held")
	}
	next := tn.queue[0]
	tn.queue = slices.Delete(tn.queue, 0, 1)
	tn.take(yield)
	tn.overstayed = time.Time{}
	if tn.urgent.Load() {
		tn.urgent.Store(slices.ContainsFunc(tn.queue, func(t *Thread) bool { return t.ctx.Err() != nil }))
	}
	if len(tn.queue) == 0 {
		tn.timer.Stop()
		tn.state.Store(held)
	} else {
		tn.startInterval()
	}
	next.granted <- struct{}{}
}

func (tn *Turn) startInterval() {
	interval := tn.SwitchInterval()
	if tn.urgent.Load() {
		interval = min(interval, urgentInterval)
	}
	if tn.timer == nil {
		tn.timer = time.AfterFunc(interval, func() { tn.set(yield) })
		return
	}
	tn.timer.Reset(interval)
}
