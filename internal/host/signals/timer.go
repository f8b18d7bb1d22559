package signals

import (
	"syscall"
	"time"
)

// A Timer names an interval timer, by the number that setitimer(2) has for it.
type Timer int

// The timers.
const (
	// RealTimer counts the time of day, and raises SIGALRM.
	RealTimer Timer = iota
	// VirtualTimer counts the process's CPU time outside the kernel, and raises SIGVTALRM.
	VirtualTimer
	// ProfileTimer counts all of its CPU time, and raises SIGPROF.
	ProfileTimer
	timerCount
)

// cpuTick is the least time between two looks at a CPU clock, which stands still while the process waits.
const cpuTick = 4 * time.Millisecond

var (
	timerSignals = [timerCount]syscall.Signal{syscall.SIGALRM, syscall.SIGVTALRM, syscall.SIGPROF}
	realOrigin   = time.Now()
)

// IsValid reports whether there is such a timer.
func (which Timer) IsValid() bool { return which >= 0 && which < timerCount }

func (which Timer) now() time.Duration {
	if which == RealTimer {
		return time.Since(realOrigin)
	}
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // the arguments are valid
	if which == VirtualTimer {
		return time.Duration(usage.Utime.Nano())
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// A timer is one of Go's, since Go keeps SIGPROF for itself.
type timer struct {
	check           *time.Timer   // nil when it is off
	started         time.Duration // by its clock
	delay, interval time.Duration
}

func (tm *timer) left(which Timer) time.Duration { return tm.delay - (which.now() - tm.started) }

// Timer returns the time until a timer's next signal, or zero, and the interval between later ones.
func (r *Receiver) Timer(which Timer) (delay, interval time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.timers == nil || r.timers[which].check == nil {
		return 0, 0
	}
	tm := &r.timers[which]
	return max(tm.left(which), time.Microsecond), tm.interval
}

// SetTimer raises a timer's signal after delay, and then at each interval. A zero turns either off.
func (r *Receiver) SetTimer(which Timer, delay, interval time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.timers == nil {
		r.timers = new([timerCount]timer)
	}
	r.timers[which].interval = interval
	r.arm(which, delay)
}

// arm sets a timer. The caller holds mu.
func (r *Receiver) arm(which Timer, delay time.Duration) {
	tm := &r.timers[which]
	if tm.check != nil {
		tm.check.Stop()
	}
	if tm.check = nil; delay == 0 {
		return
	}
	if tm.started, tm.delay = which.now(), delay; which != RealTimer {
		delay = max(delay, cpuTick)
	}
	tm.check = time.AfterFunc(delay, func() {
		if r.expire(which) {
			r.arrive(timerSignals[which], false)
		}
	})
}

// expire reports whether a timer is due, and sets it for the next look.
func (r *Receiver) expire(which Timer) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	tm := &r.timers[which]
	if tm.check == nil {
		return false // it was turned off meanwhile
	}
	if left := tm.left(which); left > 0 {
		r.arm(which, left)
		return false
	}
	r.arm(which, tm.interval)
	return true
}

// stopTimers turns every timer off. The caller holds mu.
func (r *Receiver) stopTimers() {
	if r.timers != nil {
		for which := range timerCount {
			r.arm(which, 0)
		}
	}
}
