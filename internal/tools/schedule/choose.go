package schedule

import (
	"slices"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/vm"
)

// A Point is a moment at which a thread must be chosen. It is valid only during the call that gets it.
type Point struct {
	// Step counts the points of the run, from 1.
	Step int
	// Current has been running, and is about to do What, with On if that is not nil.
	Current *Thread
	What    string
	On      any
	// Runnable is never empty. Default is Current if that can go on and has not used up
	// its quantum, and otherwise the next in turn.
	Runnable []*Thread
	Default  *Thread
	// IsOverdue says that Current has used up its quantum.
	IsOverdue bool
}

// IsCheckpoint reports whether p is at the eval breaker, and not at an import, a lock or a system call.
func (p *Point) IsCheckpoint() bool { return p.What == "checkpoint" || p.What == vm.StepAfterCall }

// IsContested reports whether Current could go on, and so could another.
func (p *Point) IsContested() bool {
	return len(p.Runnable) > 1 && slices.Contains(p.Runnable, p.Current)
}

// SwitchTo returns the switch that chooses t, which is not the default, at p.
func (p *Point) SwitchTo(t *Thread) Switch {
	return Switch{p.Current.ID(), p.Current.Points, p.What, t.ID(), p.Default == p.Current}
}

// A Switch is a choice other than the default. It is placed by its own thread's count of points,
// so that it keeps its meaning when other switches are dropped.
type Switch struct {
	From     uint64
	Point    int
	Before   string
	To       uint64
	Preempts bool
}

// A Record is what a run did.
type Record struct {
	Switches []Switch
	Steps    int
	// Contested counts the points at which a pre-emption was possible.
	Contested Estimate
	// Digest sums up which thread took which kind of step, in order.
	Digest uint64
}

// Preemptions counts the switches away from a thread that could have gone on.
func Preemptions(switches []Switch) (n int) {
	for _, s := range switches {
		if s.Preempts {
			n++
		}
	}
	return n
}

// choose returns the thread to run next, or nil if the run is over.
func (s *Scheduler) choose(what string, on any) *Thread {
	if s.interrupted.Load() || s.settledAt > 0 && s.Steps() > s.settledAt+tailSteps {
		s.Stop()
	}
	if s.Steps()-s.progressedAt >= s.maxSteps {
		s.end(TooLong)
	}
	if s.isOver {
		return nil
	}
	s.readInbox()
	p, current := &s.point, s.running
	p.Step, p.Current, p.What, p.On = int(s.steps.Add(1)), current, what, on
	current.Points++
	s.count(p)
	for s.listRunnable(); len(p.Runnable) == 0; s.listRunnable() {
		if !s.jump() {
			s.end(Stuck)
		}
		if s.isOver {
			return nil
		}
	}
	if p.IsContested() {
		s.record.Contested.Count(p)
	}
	s.streak++
	if p.IsOverdue = s.streak >= quantum; p.IsOverdue {
		s.streak = 0
	}
	p.Default = current
	if p.IsOverdue || !slices.Contains(p.Runnable, current) {
		next := slices.IndexFunc(p.Runnable, func(t *Thread) bool { return t.ID() > current.ID() })
		p.Default = p.Runnable[max(next, 0)]
	}
	chosen := s.policy.Choose(p)
	if chosen != p.Default {
		s.record.Switches = append(s.record.Switches, p.SwitchTo(chosen))
	}
	return chosen
}

func (s *Scheduler) end(why string) {
	s.note(s.running, why, nil)
	s.Stop()
}

func (s *Scheduler) count(p *Point) {
	const fnvPrime = 1099511628211
	r := &s.record
	r.Steps = p.Step
	r.Digest = (r.Digest ^ p.Current.ID()) * fnvPrime
	if p.IsCheckpoint() {
		return
	}
	for i := range len(p.What) {
		r.Digest = (r.Digest ^ uint64(p.What[i])) * fnvPrime
	}
}

// listRunnable ends the waits whose time is up, and fills in the point's Runnable.
func (s *Scheduler) listRunnable() {
	runnable := s.point.Runnable[:0]
	for _, t := range s.live {
		if !t.Wait.Deadline.IsZero() && !s.Now().Before(t.Wait.Deadline) {
			t.Wait = ceval.Wait{}
		}
		if !t.IsParked() {
			runnable = append(runnable, t)
		}
	}
	s.point.Runnable = runnable
}

// jump moves the clock to the next deadline, and reports whether there is one.
func (s *Scheduler) jump() bool {
	const lifetime = 100 * 365 * 24 * time.Hour // a later deadline stands for never, and would overflow the clock
	var next time.Time
	for _, t := range s.live {
		if deadline := t.Wait.Deadline; !deadline.IsZero() && (next.IsZero() || deadline.Before(next)) {
			next = deadline
		}
	}
	if next.IsZero() || s.settledAt > 0 || next.Sub(epoch) > lifetime {
		return false
	}
	if s.jumps++; s.jumps%stallJumps == 0 {
		s.note(s.running, Stalled, nil)
	}
	s.skipped.Add(int64(next.Sub(s.Now())))
	return true
}
