package signals

import (
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"github.com/subpy/subpy/internal/host/oscall"
)

// A sigaction has room for the kernel's struct, which starts with the handler.
type sigaction [4]uint64

const (
	sigIgn  = 1
	setSize = 8 // only Linux asks for it
)

// ActionCall prepares the call that gives a signal its default action, or ignores it.
func ActionCall(sig syscall.Signal, ignore bool) oscall.Raw {
	action := new(sigaction)
	if ignore {
		action[0] = sigIgn
	}
	return oscall.NewRaw(sysAction, int(sig), unsafe.Pointer(action), 0, setSize)
}

// MaskCall prepares the call that changes the mask of an OS thread. Either set may be nil.
func MaskCall(how int, set, old *Set) oscall.Raw {
	return oscall.NewRaw(sysMask, how, unsafe.Pointer(set), unsafe.Pointer(old), setSize)
}

// do makes a call that fails only for a bad signal number.
func do(call oscall.Raw) { _, _, _ = call.Do() }

// KernelIgnored returns the signals that the kernel drops, as it would for a program that Go started now.
func KernelIgnored() (ignored Set) {
	old := new(sigaction)
	for sig := range Changeable.All() {
		if do(oscall.NewRaw(sysAction, int(sig), 0, unsafe.Pointer(old), setSize)); old[0] == sigIgn {
			ignored |= Only(sig)
		}
	}
	return ignored
}

// KernelMask returns the signals that Go's threads block, which they have inherited.
func KernelMask() (mask Set) {
	do(MaskCall(Block, nil, &mask))
	return mask & Changeable
}

// tellKernel makes the process treat a signal as its action and the masks require. The caller holds mu.
func (r *Receiver) tellKernel(sig syscall.Signal) {
	action, isMasked := r.actions[sig], r.masked.Has(sig)
	switch {
	case !r.ownsProcess || sig == syscall.SIGPROF: // Go keeps that one for its profiler
	case r.shields > 0 && Keyboard.Has(sig):
		r.ignore(sig)
	case action == Catch:
		r.notify(sig)
	case sig == syscall.SIGURG: // Go pre-empts goroutines with it
		signal.Reset(sig)
	case isMasked && terminalAccess.Has(sig): // with a handler, the kernel would refuse the access again and again
		r.ignore(sig)
	case isMasked || faults.Has(sig):
		r.notify(sig)
	case sig == syscall.SIGCHLD: // if it were ignored, the kernel would discard the children's statuses
		signal.Reset(sig)
	case action == Ignore && WriteErrors.Has(sig): // so that Go can start programs that do not ignore it
		r.notify(sig)
	case action == Ignore:
		r.ignore(sig)
	case r.notified.Has(sig) && !(stopping | WriteErrors).Has(sig):
		// Raise takes the default action. Handing it to the kernel would drop a signal that came meanwhile.
	default:
		r.ignore(sig) // only this makes Go forget its handler, and so install it again when asked
		do(ActionCall(sig, false))
	}
}

func (r *Receiver) ignore(sig syscall.Signal) {
	r.notified &^= Only(sig)
	signal.Ignore(sig)
}

// notify has a signal passed to the receiver.
func (r *Receiver) notify(sig syscall.Signal) {
	if r.incoming == nil {
		incoming, done := make(chan os.Signal, Limit), make(oscall.Latch)
		r.incoming, r.done = incoming, done
		go func() {
			defer close(done)
			for sig := range incoming {
				r.arrive(sig.(syscall.Signal), false)
			}
		}()
	}
	r.notified |= Only(sig)
	signal.Notify(r.incoming, sig)
}

// takeDefaultAction does to the process what the kernel would.
func (r *Receiver) takeDefaultAction(sig syscall.Signal, isMasked bool) {
	switch {
	case !r.ownsProcess || harmless.Has(sig):
	case !stopping.Has(sig):
		r.Die(sig)
	case isMasked:
		raise(syscall.SIGSTOP) // sig itself would come back to the receiver
	default:
		raise(sig)
	}
}

// Die ends the process by a signal, so that its parent can tell.
func (r *Receiver) Die(sig syscall.Signal) {
	runtime.LockOSThread()
	do(ActionCall(sig, false))
	do(MaskCall(Unblock, new(Only(sig)), nil))
	raise(sig)
	time.Sleep(time.Second) // another OS thread may be the one to receive it
	os.Exit(128 + int(sig))
}

// Replacing calls exec, which replaces the process, in such a way that the new program blocks
// mask and ignores what this one does.
func (r *Receiver) Replacing(mask Set, exec func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	r.mu.Lock()
	defer r.mu.Unlock()
	for sig := range ((r.notified | WriteErrors) &^ (faults | harmless)).All() {
		if r.actions[sig] == Ignore {
			r.ignore(sig)
			defer r.tellKernel(sig)
		}
	}
	var old Set
	do(MaskCall(SetMask, &mask, &old))
	defer do(MaskCall(SetMask, &old, nil))
	return exec()
}
