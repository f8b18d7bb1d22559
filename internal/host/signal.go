package host

import (
	"math/bits"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
)

// An Action is what happens when a signal arrives.
type Action uint8

// The actions.
const (
	// Default is the system's action, which for most signals ends the process.
	Default Action = iota
	// Ignore drops the signal.
	Ignore
	// Catch records the signal for [Signals.Next], and interrupts the main thread.
	Catch
)

// Signals are the process's signals, as the interpreter that owns the process sees them.
type Signals struct {
	host *Host

	mu       sync.Mutex
	main     *ceval.Thread
	actions  [SignalLimit]Action
	pending  uint64 // bit n-1 is signal n
	wakeupFD int
	incoming chan os.Signal
	done     latch

	timer    *time.Timer
	due      time.Time // zero when the timer is off
	interval time.Duration
}

// Signals returns the process's signals, or nil if the interpreter does not own the process.
func (h *Host) Signals() *Signals { return h.signals }

// SetMain names the thread that caught signals interrupt.
func (s *Signals) SetMain(t *ceval.Thread) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.main = t
}

// Ignored reports whether a signal is ignored, as it may be from the start.
func (s *Signals) Ignored(sig syscall.Signal) bool { return signal.Ignored(sig) }

// SetAction says what a signal does from now on.
func (s *Signals) SetAction(sig syscall.Signal, action Action) error {
	if sig < 1 || sig >= SignalLimit || sig == syscall.SIGKILL || sig == syscall.SIGSTOP {
		return syscall.EINVAL
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.actions[sig] = action
	switch {
	case action == Ignore && sig != syscall.SIGCHLD: // the kernel would discard the children's statuses
		signal.Ignore(sig)
	case action == Default && !terminates(sig):
		signal.Reset(sig)
	default:
		// Go's own default ignores many signals that should end the process.
		signal.Notify(s.listen(), sig)
	}
	return nil
}

// listen returns the channel that signals arrive on. The caller holds mu.
func (s *Signals) listen() chan os.Signal {
	if s.incoming == nil {
		incoming, done := make(chan os.Signal, SignalLimit), make(latch)
		s.incoming, s.done = incoming, done
		go func() {
			defer close(done)
			for sig := range incoming {
				s.Raise(sig.(syscall.Signal))
			}
		}()
	}
	return s.incoming
}

func terminates(sig syscall.Signal) bool {
	switch sig {
	case syscall.SIGCHLD, syscall.SIGCONT, syscall.SIGURG, syscall.SIGWINCH,
		syscall.SIGSTOP, syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU:
		return false
	}
	return true
}

// Raise takes the action for a valid signal before it returns.
func (s *Signals) Raise(sig syscall.Signal) {
	s.mu.Lock()
	action := s.actions[sig]
	s.mu.Unlock()
	switch {
	case action == Catch:
		s.Post(sig)
	case action == Ignore || signal.Ignored(sig):
	case terminates(sig):
		s.Die(sig)
	default:
		_ = syscall.Kill(os.Getpid(), sig) // a process may always signal itself
	}
}

// Post records a valid signal as caught, whatever its action.
func (s *Signals) Post(sig syscall.Signal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending |= 1 << (sig - 1)
	if s.main != nil {
		s.main.Interrupt(ceval.Signal)
	}
	// If the descriptor is full, its reader is awake already.
	_ = s.host.control(s.wakeupFD, syscall.EBADF, func(fd int) error {
		_, err := unix.Write(fd, []byte{byte(sig)})
		return err
	})
}

// Die ends the process by a signal, so that its parent can tell.
func (s *Signals) Die(sig syscall.Signal) {
	restoreDefaultAction(sig)
	_ = syscall.Kill(os.Getpid(), sig)
	time.Sleep(time.Second) // another OS thread may be the one to receive it
	os.Exit(128 + int(sig))
}

// Next takes the lowest caught signal. If more remain, the main thread is interrupted again.
func (s *Signals) Next() (syscall.Signal, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pending == 0 {
		return 0, false
	}
	sig := syscall.Signal(bits.TrailingZeros64(s.pending) + 1)
	if s.pending &= s.pending - 1; s.pending != 0 && s.main != nil {
		s.main.Interrupt(ceval.Signal)
	}
	return sig, true
}

// SetWakeupFD names a non-blocking descriptor that gets the number of each caught signal,
// or -1 for none. It returns the old one.
func (s *Signals) SetWakeupFD(fd int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	fd, s.wakeupFD = s.wakeupFD, fd
	return fd
}

// Timer returns the time until the next SIGALRM, or zero, and the interval between later ones.
func (s *Signals) Timer() (delay, interval time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.due.IsZero() {
		return 0, 0
	}
	return max(time.Until(s.due), time.Microsecond), s.interval
}

// SetTimer raises SIGALRM after delay, and then at each interval. A zero turns either off.
func (s *Signals) SetTimer(delay, interval time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.interval = interval
	s.arm(delay)
}

// arm sets the timer. The caller holds mu.
func (s *Signals) arm(delay time.Duration) {
	if s.timer != nil {
		s.timer.Stop()
	}
	s.due = time.Time{}
	if delay > 0 {
		s.due, s.timer = time.Now().Add(delay), time.AfterFunc(delay, s.expire)
	}
}

func (s *Signals) expire() {
	s.mu.Lock()
	expired := !s.due.IsZero() && !time.Now().Before(s.due) // it may have been set again meanwhile
	if expired {
		s.arm(s.interval)
	}
	s.mu.Unlock()
	if expired {
		s.Raise(syscall.SIGALRM)
	}
}

func (s *Signals) close() {
	s.mu.Lock()
	s.arm(0)
	incoming := s.incoming
	s.incoming = nil
	s.mu.Unlock()
	if incoming != nil {
		signal.Stop(incoming)
		close(incoming)
		<-s.done
	}
}
