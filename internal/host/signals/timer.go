package signals

import (
	"syscall"
	"time"
)

// Timer returns the time until the next SIGALRM, or zero, and the interval between later ones.
func (r *Receiver) Timer() (delay, interval time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.due.IsZero() {
		return 0, 0
	}
	return max(time.Until(r.due), time.Microsecond), r.interval
}

// SetTimer raises SIGALRM after delay, and then at each interval. A zero turns either off.
func (r *Receiver) SetTimer(delay, interval time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.interval = interval
	r.arm(delay)
}

// arm sets the timer. The caller holds mu.
func (r *Receiver) arm(delay time.Duration) {
	if r.timer != nil {
		r.timer.Stop()
	}
	r.due = time.Time{}
	if delay > 0 {
		r.due, r.timer = time.Now().Add(delay), time.AfterFunc(delay, r.expire)
	}
}

func (r *Receiver) expire() {
	r.mu.Lock()
	expired := !r.due.IsZero() && !time.Now().Before(r.due) // it may have been set again meanwhile
	if expired {
		r.arm(r.interval)
	}
	r.mu.Unlock()
	if expired {
		r.Raise(syscall.SIGALRM)
	}
}
