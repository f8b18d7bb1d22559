// Package signals delivers the process's signals, and its interval timer, to the interpreter that owns
// the process. No other interpreter has a [Receiver].
package signals

import (
	"math/bits"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/oscall"
)

// An Action is what happens when a signal arrives.
type Action uint8

// The actions.
const (
	// Default is the system's action, which for most signals ends the process.
	Default Action = iota
	// Ignore drops the signal.
	Ignore
	// Catch records the signal for [Receiver.Next], and interrupts the main thread.
	Catch
)

// A Receiver takes the process's signals for the interpreter that owns the process.
type Receiver struct {
	fds *descriptor.Table

	mu       sync.Mutex
	main     *ceval.Thread
	actions  [Limit]Action
	pending  uint64 // bit n-1 is signal n
	wakeupFD int
	incoming chan os.Signal
	done     oscall.Latch

	timer    *time.Timer
	due      time.Time // zero when the timer is off
	interval time.Duration
}

// NewReceiver returns a receiver that looks up its wakeup descriptor in fds. It changes no signal's action.
func NewReceiver(fds *descriptor.Table) *Receiver { return &Receiver{fds: fds, wakeupFD: -1} }

// SetMain names the thread that caught signals interrupt.
func (r *Receiver) SetMain(t *ceval.Thread) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.main = t
}

// Ignored reports whether a signal is ignored, as it may be from the start.
func (r *Receiver) Ignored(sig syscall.Signal) bool { return signal.Ignored(sig) }

// SetAction says what a signal does from now on.
func (r *Receiver) SetAction(sig syscall.Signal, action Action) error {
	if sig < 1 || sig >= Limit || sig == syscall.SIGKILL || sig == syscall.SIGSTOP {
		return syscall.EINVAL
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.actions[sig] = action
	switch {
	case action == Ignore && sig != syscall.SIGCHLD: // the kernel would discard the children's statuses
		signal.Ignore(sig)
	case action == Default && !terminates(sig):
		signal.Reset(sig)
	default:
		// Go's own default ignores many signals that should end the process.
		signal.Notify(r.listen(), sig)
	}
	return nil
}

// listen returns the channel that signals arrive on. The caller holds mu.
func (r *Receiver) listen() chan os.Signal {
	if r.incoming == nil {
		incoming, done := make(chan os.Signal, Limit), make(oscall.Latch)
		r.incoming, r.done = incoming, done
		go func() {
			defer close(done)
			for sig := range incoming {
				r.Raise(sig.(syscall.Signal))
			}
		}()
	}
	return r.incoming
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
func (r *Receiver) Raise(sig syscall.Signal) {
	r.mu.Lock()
	action := r.actions[sig]
	r.mu.Unlock()
	switch {
	case action == Catch:
		r.Post(sig)
	case action == Ignore || signal.Ignored(sig):
	case terminates(sig):
		r.Die(sig)
	default:
		_ = syscall.Kill(os.Getpid(), sig) // a process may always signal itself
	}
}

// Post records a valid signal as caught, whatever its action.
func (r *Receiver) Post(sig syscall.Signal) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pending |= 1 << (sig - 1)
	if r.main != nil {
		r.main.Interrupt(ceval.Signal)
	}
	// If the descriptor is full, its reader is awake already.
	_ = r.fds.Control(r.wakeupFD, syscall.EBADF, func(fd int) error {
		_, err := unix.Write(fd, []byte{byte(sig)})
		return err
	})
}

// Die ends the process by a signal, so that its parent can tell.
func (r *Receiver) Die(sig syscall.Signal) {
	restoreDefaultAction(sig)
	_ = syscall.Kill(os.Getpid(), sig)
	time.Sleep(time.Second) // another OS thread may be the one to receive it
	os.Exit(128 + int(sig))
}

// Next takes the lowest caught signal. If more remain, the main thread is interrupted again.
func (r *Receiver) Next() (syscall.Signal, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pending == 0 {
		return 0, false
	}
	sig := syscall.Signal(bits.TrailingZeros64(r.pending) + 1)
	if r.pending &= r.pending - 1; r.pending != 0 && r.main != nil {
		r.main.Interrupt(ceval.Signal)
	}
	return sig, true
}

// SetWakeupFD names a non-blocking descriptor that gets the number of each caught signal,
// or -1 for none. It returns the old one.
func (r *Receiver) SetWakeupFD(fd int) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	fd, r.wakeupFD = r.wakeupFD, fd
	return fd
}

// Close stops the timer and the receipt of signals.
func (r *Receiver) Close() {
	r.mu.Lock()
	r.arm(0)
	incoming := r.incoming
	r.incoming = nil
	r.mu.Unlock()
	if incoming != nil {
		signal.Stop(incoming)
		close(incoming)
		<-r.done
	}
}
