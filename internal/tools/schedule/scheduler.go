// Package schedule runs the threads of one interpreter in an order that a [Policy] chooses, in virtual time.
//
// One goroutine runs at a time and owns the [Scheduler]. It chooses its successor and wakes it, so
// the same choices give the same run on any number of cores.
package schedule

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/subpy/subpy/ceval"
)

const (
	// stepTime is the virtual time that a step takes, so that a loop which watches the clock ends.
	stepTime = 10 * time.Microsecond
	// quantum is how many steps in a row a thread gets by default, so that one which spins starves no other.
	quantum = 10_000
	// tailSteps is how long background threads go on after Settle.
	tailSteps = 2 * quantum
	// stallJumps is how often the clock jumps before the observer is asked whether the rest are stuck.
	stallJumps = 100
)

var epoch = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// The notes that the scheduler adds to those of the engine.
const (
	Started   = "started"
	Preempted = "preempted"
	Waiting   = "waiting"
	Resumed   = "resumed"
	Exited    = "exited"
	// Stalled says that for a long time threads have run only when a time-out woke them.
	Stalled = "stalled"
	// Stuck says that no thread can run again. The run then ends.
	Stuck = "stuck"
	// TooLong says that the run has used up its steps. It then ends.
	TooLong = "too long"
)

// A Thread is the scheduler's record of a thread.
type Thread struct {
	*ceval.Thread
	// Wait is what it is parked on. What is empty while it can run.
	Wait ceval.Wait
	// Points is how many choices have been made while it was the one running.
	Points int

	isKnown  bool // it has been taken from the inbox before
	isWoken  bool // since it last parked
	priority int  // see ranking
	chosen   chan struct{}
}

// IsParked reports whether t waits.
func (t *Thread) IsParked() bool { return t.Wait.What != "" }

// WaitsOutside reports whether t waits for something other than the interpreter's threads and its clock.
// When that happens is up to the machine, so such a wait ends only with its time-out.
func (t *Thread) WaitsOutside() bool {
	switch t.Wait.What {
	case "io", "poll", "connect", "lookup", "child", "signal", "Go call":
		return true
	}
	return false
}

// A Scheduler implements [ceval.Scheduler] for one run. Until Begin there must be only one thread.
type Scheduler struct {
	policy   Policy
	observe  func(t *Thread, what string, on any)
	abort    func()
	maxSteps int

	steps       atomic.Int64
	skipped     atomic.Int64 // the time that the clock has jumped
	interrupted atomic.Bool
	hasMail     atomic.Bool

	mu    sync.Mutex // guards the next two
	all   []*Thread  // by identifier, from 1
	inbox []*Thread  // made or woken since the last choice

	live         []*Thread // by identifier
	running      *Thread
	point        Point
	streak       int // steps since the last switch
	jumps        int
	settledAt    int // or 0
	progressedAt int
	hasBegun     bool
	isOver       bool
	record       Record
}

// New returns a scheduler that calls observe for each note, on the goroutine that has the turn.
func New(policy Policy, maxSteps int, observe func(t *Thread, what string, on any)) *Scheduler {
	return &Scheduler{policy: policy, maxSteps: maxSteps, observe: observe}
}

// Begin starts to count steps and make choices. To end the run the scheduler calls abort, which must abort the turn.
func (s *Scheduler) Begin(abort func()) {
	s.readInbox()
	s.abort, s.hasBegun, s.running = abort, true, s.live[0]
}

// Progress says that the running thread is getting somewhere. Its quantum and the bound on steps begin again.
func (s *Scheduler) Progress() { s.streak, s.progressedAt = 0, s.Steps() }

// Skip moves the clock on.
func (s *Scheduler) Skip(d time.Duration) { s.skipped.Add(int64(d)) }

// Settle says that only background work is left. The clock no longer jumps, and the run soon ends.
func (s *Scheduler) Settle() { s.settledAt = s.Steps() + 1 }

// Stop ends the run. The threads unwind one at a time, unobserved.
func (s *Scheduler) Stop() {
	if !s.isOver {
		s.isOver = true
		s.abort()
	}
}

// Interrupt has the run end at its next step. Any goroutine may call it.
func (s *Scheduler) Interrupt() { s.interrupted.Store(true) }

// Steps returns the number of choices so far. Any goroutine may call it.
func (s *Scheduler) Steps() int { return int(s.steps.Load()) }

// Threads returns those that have not exited, oldest first.
func (s *Scheduler) Threads() []*Thread { return s.live }

// Thread returns the record of the thread with an identifier, or nil.
func (s *Scheduler) Thread(id uint64) *Thread {
	s.mu.Lock()
	defer s.mu.Unlock()
	if id == 0 || id > uint64(len(s.all)) {
		return nil
	}
	return s.all[id-1]
}

// Record returns what the run has done.
func (s *Scheduler) Record() Record { return s.record }

// Now implements [ceval.Scheduler].
func (s *Scheduler) Now() time.Time {
	return epoch.Add(time.Duration(s.steps.Load())*stepTime + time.Duration(s.skipped.Load()))
}

// Ready implements [ceval.Scheduler].
func (s *Scheduler) Ready(t *ceval.Thread) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t.ID() > uint64(len(s.all)) {
		s.all = append(s.all, &Thread{Thread: t, chosen: make(chan struct{}, 1)})
	}
	s.inbox = append(s.inbox, s.all[t.ID()-1])
	s.hasMail.Store(true)
}

// Enter implements [ceval.Scheduler].
func (s *Scheduler) Enter(t *ceval.Thread) {
	if t.ID() == 1 { // it enters only before Begin
		return
	}
	thread := s.Thread(t.ID())
	<-thread.chosen
	s.note(thread, Started, nil)
}

// Leave implements [ceval.Scheduler].
func (s *Scheduler) Leave(*ceval.Thread) {
	if !s.hasBegun {
		return
	}
	t := s.running
	s.note(t, Exited, nil)
	s.live = slices.DeleteFunc(s.live, func(other *Thread) bool { return other == t })
	s.readInbox()
	next := s.choose("exit", nil)
	if next == nil && len(s.live) > 0 {
		next = s.live[0] // the run is over, so its wait fails
	}
	if next != nil {
		s.handTo(next)
	}
}

// Step implements [ceval.Scheduler].
func (s *Scheduler) Step(_ *ceval.Thread, what string, on any) {
	if !s.hasBegun {
		return
	}
	t := s.running
	if next := s.choose(what, on); next != nil && next != t {
		s.note(t, Preempted, nil)
		s.handTo(next)
		<-t.chosen
		s.note(t, Resumed, nil)
	}
	if on != nil {
		s.note(t, what, on)
	}
}

// Park implements [ceval.Scheduler].
func (s *Scheduler) Park(_ *ceval.Thread, w ceval.Wait) {
	if !s.hasBegun {
		return
	}
	t := s.running
	s.readInbox()
	t.Wait = w
	if t.isWoken && !t.WaitsOutside() {
		t.Wait, t.isWoken = ceval.Wait{}, false
		return
	}
	s.note(t, Waiting, nil)
	if next := s.choose("wait", nil); next != nil && next != t {
		s.handTo(next)
		<-t.chosen
	}
	t.Wait = ceval.Wait{}
	s.note(t, Resumed, nil)
}

// Note implements [ceval.Scheduler].
func (s *Scheduler) Note(t *ceval.Thread, what string, on any) {
	switch {
	case !s.hasBegun:
	case t == s.running.Thread:
		s.note(s.running, what, on)
	default:
		s.note(s.Thread(t.ID()), what, on)
	}
}

func (s *Scheduler) note(t *Thread, what string, on any) {
	if !s.isOver {
		s.observe(t, what, on)
	}
}

// handTo is the last thing that the calling goroutine does with s.
func (s *Scheduler) handTo(next *Thread) {
	s.running, s.streak = next, 0
	next.chosen <- struct{}{}
}

func (s *Scheduler) readInbox() {
	if !s.hasMail.Load() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.inbox {
		switch {
		case !t.isKnown:
			t.isKnown, s.live = true, append(s.live, t)
		case !t.IsParked():
			t.isWoken = true
		case !t.WaitsOutside():
			t.Wait = ceval.Wait{}
		}
	}
	s.inbox = s.inbox[:0]
	s.hasMail.Store(false)
}
