// Package signals delivers signals and interval timers to an interpreter. Only the one that owns the process gets
// the process's signals, or can be ended or stopped by one. Any other gets just those that it sends itself.
package signals

import (
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/oscall"
)

// An Action is what happens when a signal arrives.
type Action uint8

// The actions.
const (
	// Unset leaves the signal to the embedding program.
	Unset Action = iota
	// Default is the system's action, which for most signals ends the process.
	Default
	// Ignore drops the signal.
	Ignore
	// Catch records the signal for [Receiver.Next], and interrupts the main thread.
	Catch
)

// A Receiver takes the signals of one interpreter.
type Receiver struct {
	fds         *descriptor.Table
	ownsProcess bool
	// Waiters are woken when a signal is held.
	Waiters ceval.WaitList

	mu       sync.Mutex
	main     *ceval.Thread
	actions  [Limit]Action
	caught   Set
	wakeupFD int
	timers   *[timerCount]timer

	masked   Set // some thread blocks or awaits them
	held     Set // they arrived while masked
	fromSelf Set // of held, those that the interpreter sent

	shields  int // how many calls of Shield are in force
	notified Set // Go passes them to incoming
	incoming chan os.Signal
	done     oscall.Latch
}

// NewReceiver returns a receiver that looks up its wakeup descriptor in fds. It changes no signal's action.
func NewReceiver(fds *descriptor.Table, ownsProcess bool) *Receiver {
	return &Receiver{fds: fds, ownsProcess: ownsProcess, wakeupFD: -1}
}

// OwnsProcess reports whether the receiver gets the signals of the process.
func (r *Receiver) OwnsProcess() bool { return r.ownsProcess }

// SetMain names the thread that caught signals interrupt.
func (r *Receiver) SetMain(t *ceval.Thread) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.main = t
}

// TakeOver gives signals the actions that they have in Python. Go drops many that should end the process,
// and prints its stacks for others.
func (r *Receiver) TakeOver() {
	r.mu.Lock()
	defer r.mu.Unlock()
	ignored := KernelIgnored() | WriteErrors
	// For these, what Go does is right already.
	right := ignored | stopping | harmless | Only(syscall.SIGHUP) | Only(syscall.SIGINT) | Only(syscall.SIGTERM)
	if os.Getenv("GOTRACEBACK") != "" {
		right |= Only(syscall.SIGQUIT)
	}
	for sig := range Changeable.All() {
		if r.actions[sig] = Default; ignored.Has(sig) {
			r.actions[sig] = Ignore
		}
		if !right.Has(sig) {
			r.tellKernel(sig)
		}
	}
}

// Action returns what a valid signal does.
func (r *Receiver) Action(sig syscall.Signal) Action {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.actions[sig]
}

// SetAction says what a signal does from now on.
func (r *Receiver) SetAction(sig syscall.Signal, action Action) error {
	if sig < 1 || !Changeable.Has(sig) {
		return syscall.EINVAL
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if action == Ignore {
		r.held &^= Only(sig)
	}
	if r.actions[sig] != action {
		r.actions[sig] = action
		r.tellKernel(sig)
	}
	return nil
}

// Ignored returns the signals that a program of the interpreter starts by ignoring.
func (r *Receiver) Ignored() Set {
	ignored := KernelIgnored()
	r.mu.Lock()
	defer r.mu.Unlock()
	for sig := range Changeable.All() {
		switch r.actions[sig] {
		case Ignore:
			ignored |= Only(sig)
		case Default, Catch:
			ignored &^= Only(sig)
		case Unset:
		}
	}
	return ignored
}

// Shield leaves the keyboard's signals to a program, as system(3) does, until the result is called.
func (r *Receiver) Shield() (lower func()) {
	add := func(count int) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.shields += count
		for sig := range Keyboard.All() {
			r.tellKernel(sig)
		}
	}
	add(1)
	return func() { add(-1) }
}

// Raise takes the action for a valid signal before it returns, unless the signal is masked.
func (r *Receiver) Raise(sig syscall.Signal) { r.arrive(sig, true) }

func (r *Receiver) arrive(sig syscall.Signal, fromSelf bool) {
	if !r.hold(sig, fromSelf) {
		r.Deliver(sig)
	}
}

// Deliver takes the action for a valid signal, whatever the masks.
func (r *Receiver) Deliver(sig syscall.Signal) {
	r.mu.Lock()
	action, isMasked := r.actions[sig], r.masked.Has(sig)
	r.mu.Unlock()
	switch action {
	case Catch:
		r.Post(sig)
	case Default, Unset:
		r.takeDefaultAction(sig, isMasked)
	case Ignore:
	}
}

// MayRaise reports whether the interpreter may send itself a valid signal. One that would end
// or stop the process is for its owner alone.
func (r *Receiver) MayRaise(sig syscall.Signal) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.ownsProcess || r.actions[sig] == Catch || r.actions[sig] == Ignore || (harmless | r.masked).Has(sig)
}

// Post records a valid signal as caught, whatever its action.
func (r *Receiver) Post(sig syscall.Signal) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.caught |= Only(sig)
	r.interruptMain()
	// If the descriptor is full, its reader is awake already.
	_ = r.fds.Use(r.wakeupFD, func(f descriptor.File) error {
		_, err := descriptor.WriteNow(f, syscall.EBADF, []byte{byte(sig)})
		return err
	})
}

func (r *Receiver) interruptMain() {
	if r.main != nil {
		r.main.Interrupt(ceval.Signal)
	}
}

// Remind interrupts the main thread again, if it has left signals unhandled.
func (r *Receiver) Remind() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.caught|r.held != 0 {
		r.interruptMain()
	}
}

// Next takes the lowest caught signal. If more remain, the main thread is interrupted again.
func (r *Receiver) Next() (syscall.Signal, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.caught == 0 {
		return 0, false
	}
	sig := r.caught.First()
	if r.caught &^= Only(sig); r.caught != 0 {
		r.interruptMain()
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

// Close stops the timers and the receipt of signals.
func (r *Receiver) Close() {
	r.mu.Lock()
	r.stopTimers()
	incoming := r.incoming
	r.incoming = nil
	r.mu.Unlock()
	if incoming != nil {
		signal.Stop(incoming)
		close(incoming)
		<-r.done
	}
}
